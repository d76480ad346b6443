"""The wizard. Nothing else imports Textual."""

import os

from auditui.agents.discovery import Source
from auditui.tui.app import Wizard


def run_wizard(source: Source, *, probe: bool, resume: bool) -> None:
    """With `resume`, a period that was chosen in an unfinished audit replaces that of the source."""
    if os.name == "posix":
        from multiprocessing import resource_tracker

        # Worker processes need it, and it cannot start once Textual has replaced standard error.
        resource_tracker.ensure_running()
    farewell = Wizard(source, probe=probe, resume=resume).run()
    if farewell:
        print(farewell)
