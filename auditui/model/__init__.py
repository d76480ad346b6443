"""Plain typed records that every other part shares."""
