"""From sessions to an attributed, priced ledger, and replays of it. Nothing here knows an agent by name."""
