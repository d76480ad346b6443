"""The command line. Commands import what they need when they run, so that `--help` and `status` start quickly."""

from auditui.cli.commands import main

__all__ = ["main"]
