"""The command line. Commands import what they need when they run, so that `--help` and `status` start quickly."""

import atexit
import gc
import os
import sys
from contextlib import suppress

from auditui.cli.commands import main

__all__ = ["main", "start"]

_OBJECTS_BETWEEN_COLLECTIONS = 2_000_000
"""Imports and logs make many lasting objects. Collecting at the usual pace takes a fifth of an audit's time."""


def start() -> None:
    """Runs `main` as the whole process, which then ends without freeing an audit's records one by one."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    status: object = None

    @atexit.register  # the first to be registered runs last, after the libraries' own clean-up
    def leave() -> None:
        with suppress(OSError, ValueError):
            sys.stdout.flush()
            sys.stderr.flush()
            if isinstance(status, int):
                os._exit(status)

    try:
        main()
    except SystemExit as end:
        status = end.code
        raise
