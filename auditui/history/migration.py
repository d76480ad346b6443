"""Turns an audit of format 1 into the typed form that verdicts work from. Nothing else knows the keys of format 1.

Its fingerprint has keys such as `codex|file|~/AGENTS.md`, `codex|config` and `codex|job|NAME|gate`.
"""

from functools import cache

from auditui.model.document import Document
from auditui.model.job import JobSource
from auditui.model.period import DAY, DAYS_A_WEEK, MINUTE, WEEK, Period
from auditui.model.scenarios import JobFacts, ScenarioRow
from auditui.model.snapshot import ItemSnapshot, JobSnapshot, JobState, Snapshot
from auditui.model.targets import JobField, Subject, Watch
from auditui.text.stored import stored_digest

_DIGESTED_FIELDS = (
    JobField.SCHEDULE,
    JobField.TOOLS,
    JobField.LIGHT,
    JobField.ISOLATED,
    JobField.MODEL,
    JobField.EFFORT,
)
_MINUTES_A_DAY = 1440
_ENOUGH_DAYS = 5

JobIds = dict[tuple[str, str], str]
"""By agent and job name."""


def upgrade(document: Document) -> Document:
    """Fills in what format 2 adds. Every field of format 1 stays as it is."""
    if document.format > 1:
        return document
    ids = {(row.agent, row.name): _job_id(row) for row in document.scenarios if row.job}
    document.setup = {entry.agent: _snapshot(document, entry.agent, ids) for entry in document.coverage}
    document.windows = {row.agent: _window(document) for row in document.scenarios}
    document.is_projected = document.days < _ENOUGH_DAYS
    for row in document.scenarios:
        _fill_row(row, document.days)
    for fix in [*document.plan.fixes, *document.plan.alternatives, *document.plan.rejected]:
        fix.target.changes = [_watch(key.removeprefix(f"{fix.agent}|"), fix.agent, ids) for key in fix.target.watch]
    return document


def _job_id(row: ScenarioRow) -> str:
    return row.id.removeprefix(f"{row.agent}:{row.kind}:")


def _watch(key: str, agent: str, ids: JobIds) -> Watch:
    subject, _, name = key.partition("|")
    if subject != Subject.JOB:
        return Watch(Subject(subject), name)
    name, _, field = name.rpartition("|")
    return Watch(Subject.JOB, ids.get((agent, name), name), JobField(field))


def _window(document: Document) -> Period:
    """Format 1 counts whole days, back from the end of the period."""
    return Period(max(document.start, document.end - document.days * DAY), document.end)


def _snapshot(document: Document, agent: str, ids: JobIds) -> Snapshot:
    snapshot = Snapshot(agent.partition("/")[0], edits_known_until=document.end, is_comparable=False)
    job_values: dict[str, dict[str, str]] = {}
    job_edits: dict[str, float] = {}
    for key, value in document.fingerprint.items():
        if not key.startswith(f"{agent}|"):
            continue
        subject, _, name = key.removeprefix(f"{agent}|").partition("|")
        edited = document.changed.get(key, 0)
        if subject == "config":
            snapshot.settings_edited = edited
        elif subject == Subject.JOB:
            name, _, field = name.rpartition("|")
            job_values.setdefault(name, {})[field] = value
            job_edits[name] = max(edited, job_edits.get(name, 0))
        elif subject in (Subject.FILE, Subject.SKILL):
            snapshot.items.setdefault(Subject(subject), {})[name] = ItemSnapshot(chars=int(value), edited=edited)
        else:
            snapshot.items.setdefault(Subject(subject), {})[name] = ItemSnapshot(digest=value, edited=edited)
    for name, values in job_values.items():
        snapshot.jobs[ids.get((agent, name), name)] = _job(name, values, job_edits[name])
    return snapshot


def _job(name: str, values: dict[str, str], edited: float) -> JobSnapshot:
    minutes = _minutes_by_digest().get(values[JobField.SCHEDULE])
    return JobSnapshot(
        name=name,
        state=JobState(values[JobField.STATE]),
        source=JobSource(values.get("source", JobSource.AGENT)),
        is_failing=values["failing"] == "True",
        gated=values[JobField.GATE] == stored_digest("True"),
        runs_per_week=WEEK / MINUTE / minutes if minutes else None,
        digests={field: values[field] for field in _DIGESTED_FIELDS},
        edited=edited,
    )


@cache
def _minutes_by_digest() -> dict[str, int]:
    """An interval can be told from its digest, since there are few of them. A cron expression cannot."""
    found = {}
    for minutes in range(1, _MINUTES_A_DAY + 1):
        for number in (minutes, float(minutes)):
            found[stored_digest(f"Schedule(minutes={number}, cron='', zone='')")] = minutes
    return found


def _fill_row(row: ScenarioRow, days: float) -> None:
    if not row.weekly.tokens:
        row.stopped = row.totals.per(max(1, days) / DAYS_A_WEEK)
    row.weekly_runs = row.runs * row.pace.tokens / max(1, row.tokens)
    row.is_projected = days < _ENOUGH_DAYS
    row.projected_from_runs = row.runs
    if row.job:
        _fill_job(row, row.job)


def _fill_job(row: ScenarioRow, job: JobFacts) -> None:
    job.id = _job_id(row)
    job.failed = row.baseline.failed
    job.silent = min(round(job.silent_share * row.runs), row.runs - job.failed)
    job.delivered = row.runs - job.failed - job.silent
    for tally in row.tallies:  # format 1 does not say which runs those were
        tally.failed = round(job.failed * tally.runs / row.runs)
        tally.delivered = round(job.delivered * tally.runs / row.runs)
