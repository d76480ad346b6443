"""Reads the logs, and all else that the first page needs. It runs in a worker."""

from dataclasses import replace
from typing import NamedTuple

from auditui.agents.discovery import Source
from auditui.history import store
from auditui.model.errors import AuditError
from auditui.model.period import Period
from auditui.run import Consent, latest_week, run_audit
from auditui.scan.scanner import Progress
from auditui.tui.state import LoadedAudit, with_document
from auditui.tui.tracker import FixTracker


class Wanted(NamedTuple):
    source: Source
    progress: store.Progress | None = None
    """None stands for what is stored for these homes."""
    resumes_period: bool = False


def read(wanted: Wanted, advance: Progress, consent: Consent | None) -> LoadedAudit:
    source = wanted.source
    problems = []
    try:
        stored = _stored_progress(source)
    except AuditError as error:
        stored = store.Progress()
        problems.append(str(error))
    progress = wanted.progress or stored
    if wanted.resumes_period:
        source = replace(source, period=_period_of(progress) or source.period)
    audit = with_document(run_audit(source, progress.answers, advance, consent))
    tracker = FixTracker(source)
    saved, unreadable = store.saved()
    return LoadedAudit(
        audit=audit,
        progress=progress,
        tracker=tracker,
        has_baseline=any(each.document.totals.tokens for each in store.of_source(source, saved)),
        latest_week=None if audit.document.totals.tokens else latest_week(source, advance),
        problems=problems + tracker.problems + unreadable,
        may_save=not problems,
    )


def _stored_progress(source: Source) -> store.Progress:
    if source.demo:
        return store.Progress()
    progress = store.load_progress(source)
    return store.Progress(answers=progress.answers.standing) if progress.is_finished else progress


def _period_of(progress: store.Progress) -> Period | None:
    return Period.last_days(progress.days) if progress.days else progress.period
