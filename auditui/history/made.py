"""Whether a fix was really made, from the undo records and from the set-up."""

from dataclasses import dataclass
from enum import IntEnum

from auditui.history import store
from auditui.history.audits import Audits
from auditui.model.fixes import Fix
from auditui.model.snapshot import ItemSnapshot, JobSnapshot, JobState, same_fix
from auditui.model.targets import JobField, Subject, Watch
from auditui.text.size import CHARS_PER_TOKEN
from auditui.text.stored import stored_name

_LEAST_CUT = 0.2
"""A file that lost less than this share of the planned cut was edited for some other reason."""


class Evidence(IntEnum):
    """From weakest to strongest."""

    SAME = 0
    OTHER = 1
    """It changed, but not as planned."""
    UNSURE = 2
    """It looks changed, which is believed only if the logs show the promised fall."""
    MADE = 3


@dataclass(frozen=True)
class Making:
    evidence: Evidence
    time: float = 0
    """0 if unknown."""
    by_auditui: bool = False


def making(audits: Audits, fix: Fix) -> Making:
    seen = {watch: _look(audits, fix, watch) for watch in fix.target.changes}
    applied_at = _applied_at(audits, fix)
    if applied_at and not _is_disproved(seen):
        return Making(Evidence.MADE, applied_at, by_auditui=True)
    # Two fixes can edit one file. The one that auditui made explains the change.
    explained = _changed_by_auditui(audits, fix.agent)
    unexplained = [found for watch, found in seen.items() if watch not in explained]
    return max(unexplained, key=lambda found: (found.evidence, found.time), default=Making(Evidence.SAME))


def _applied_at(audits: Audits, fix: Fix) -> float:
    times = [record.time for record in audits.applied if same_fix(record.fix, fix.id)]
    latest = max(times, default=0)
    return latest if latest >= store.created(audits.before) else 0


def _is_disproved(seen: dict[Watch, Making]) -> bool:
    """A step by hand may be missing, or the edit may have been taken back.

    A setting or a server can be changed in a layer that the snapshot does not show, so it disproves nothing.
    """
    shown_whole = [watch.subject in (Subject.FILE, Subject.JOB) for watch in seen]
    unchanged = [found.evidence is Evidence.SAME for found in seen.values()]
    return bool(seen) and all(shown_whole) and all(unchanged)


def _changed_by_auditui(audits: Audits, agent: str) -> set[Watch]:
    changed: set[Watch] = set()
    for record in audits.applied:
        fix = store.find_fix(audits.before, record.fix)
        if fix and fix.agent == agent and _applied_at(audits, fix):
            changed.update(fix.target.changes)
    return changed


def _look(audits: Audits, fix: Fix, watch: Watch) -> Making:
    """What the two snapshots of the set-up show of one change."""
    old_setup = audits.before.setup[fix.agent]
    new_setup = audits.after.setup[fix.agent]
    name = stored_name(watch.name)
    if watch.subject is Subject.JOB:
        old_job, new_job = audits.job(fix.agent, name)
        if old_job is None or new_job is None:
            return Making(Evidence.UNSURE)
        edited = new_job.edited
        evidence = _job_change(old_job, new_job, watch.field)
    else:
        old = old_setup.item(watch.subject, name)
        new = new_setup.item(watch.subject, name)
        if new is None:  # an audit loads only what the projects of its period use
            return Making(Evidence.UNSURE, 0 if watch.subject is Subject.FILE else new_setup.settings_edited)
        edited = new.edited
        evidence = _item_change(old, new, watch.subject, fix) if old else Evidence.UNSURE
    if _rests_on_a_digest(watch) and old_setup.is_comparable != new_setup.is_comparable:
        evidence = _doubted(evidence, edited, store.seen_until(audits.before))
    return Making(evidence, edited)


def _rests_on_a_digest(watch: Watch) -> bool:
    return watch.subject not in (Subject.FILE, Subject.SKILL) and watch.field not in (JobField.STATE, JobField.GATE)


def _doubted(evidence: Evidence, edited: float, earlier_end: float) -> Evidence:
    """Two versions can read the same set-up differently."""
    if 0 < edited < earlier_end:
        return Evidence.SAME
    return min(evidence, Evidence.UNSURE)


def _item_change(old: ItemSnapshot, new: ItemSnapshot, subject: Subject, fix: Fix) -> Evidence:
    if subject in (Subject.FILE, Subject.SKILL):
        planned_chars = fix.per_request * CHARS_PER_TOKEN / len(fix.target.changes)
        if old.chars - new.chars > _LEAST_CUT * planned_chars:
            return Evidence.MADE
        return Evidence.SAME if old.chars == new.chars else Evidence.OTHER
    if old.digest != new.digest:
        return Evidence.MADE
    if old.projects and old.projects != new.projects:
        return Evidence.UNSURE
    return Evidence.SAME


def _job_change(old: JobSnapshot, new: JobSnapshot, field: JobField | None) -> Evidence:
    if field is None or field is JobField.STATE:
        return _direction(old.state != new.state, new.state is not JobState.ON)
    if field is JobField.GATE:
        return _direction(old.gated != new.gated, new.gated)
    if field is JobField.SCHEDULE and old.runs_per_week and new.runs_per_week:
        return _direction(old.runs_per_week != new.runs_per_week, new.runs_per_week < old.runs_per_week)
    return Evidence.SAME if old.digests.get(field) == new.digests.get(field) else Evidence.MADE


def _direction(has_changed: bool, is_as_planned: bool) -> Evidence:
    if not has_changed:
        return Evidence.SAME
    return Evidence.MADE if is_as_planned else Evidence.OTHER
