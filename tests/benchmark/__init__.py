"""Times the commands and the wizard: `python -m tests.benchmark`."""
