"""Runs an audit for a command that asks no questions."""

from typing import TYPE_CHECKING

from auditui.cli.options import ask_to_probe, progress_line

if TYPE_CHECKING:
    from auditui.agents.discovery import Source
    from auditui.model.document import Document

_kept: list[object] = []
"""Freeing an audit takes time, and the process is about to end."""


def audit_document(source: "Source", *, probe: bool = False) -> "Document":
    from auditui.history import store
    from auditui.run import run_audit

    with progress_line() as progress:
        audit = run_audit(
            source, store.load_progress(source).answers.standing, progress, ask_to_probe if probe else None
        )
    _kept[:] = [audit]
    return audit.document
