"""Takes back a fix's changes to jobs: with the agent's own command, or as a text for the system's scheduler."""

import os
from pathlib import Path
from typing import Any

from auditui.agents import AGENTS
from auditui.agents.nested import dig
from auditui.apply import commands, journal
from auditui.apply.journal import JobChange, Record
from auditui.apply.undone import Undone
from auditui.jobs.schedulers import text_in_force
from auditui.model.errors import AuditError
from auditui.scan.disk import Disk
from auditui.text.mask import mask
from auditui.wording import say
from auditui.wording.steps import Instruction


def _disk(record: Record) -> Disk:
    return Disk(Path(record.home), None if record.is_copy else os.environ)


def run_commands(record: Record, later: list[Record], undone: Undone) -> None:
    for change in reversed(record.jobs):
        _undo_job(record, change, later, undone)
    for command in record.undo:
        _run(command, may_fail=record.state == journal.PENDING)


def _run(command: list[str], *, may_fail: bool) -> None:
    """`may_fail` is for taking back a command that perhaps never ran."""
    try:
        commands.run(command)
    except AuditError:
        if not may_fail:
            raise


def _stored_job(record: Record, change: JobChange) -> dict[str, Any] | None:
    """None for a job that no longer exists."""
    disk = _disk(record)
    agent, _, _ = record.agent.partition("/")
    stored = AGENTS[agent].stored_job(disk, record.root, change.job)
    if stored is None and disk.problems:
        raise AuditError(say("undo.jobs-unreadable", problem=disk.problems[0]))
    return stored


def _undo_job(record: Record, change: JobChange, later: list[Record], undone: Undone) -> None:
    stored = _stored_job(record, change)
    if stored is None:
        undone.notes.append(say("undo.job-gone"))
        return
    key = ".".join(change.key)
    present = dig(stored, *change.key)
    is_unfinished = record.state == journal.PENDING
    was_edited_since = present not in (change.before, change.after)
    if was_edited_since:
        undone.kept.append(say("undo.job-differs", key=key) if is_unfinished else say("undo.job-edited", key=key))
        _hand_to_a_later_fix(record, change, later)
        return
    is_back_already = present == change.before
    _run(change.undo, may_fail=is_unfinished and is_back_already)
    if not is_back_already and dig(_stored_job(record, change), *change.key) == present:
        raise AuditError(say("undo.no-effect", key=key))


def _hand_to_a_later_fix(record: Record, change: JobChange, later: list[Record]) -> None:
    """A later fix of the same field must not bring this one back when it is undone."""
    for other in later:
        for next_change in other.jobs:
            is_same_field = (other.root, next_change.job, next_change.key) == (record.root, change.job, change.key)
            if is_same_field and next_change.before == change.after:
                next_change.before = change.before
                next_change.undo = change.undo
                other.save()
                return


def scheduled_text(record: Record) -> str | None:
    """All that the system's schedulers run now; None where that cannot be seen."""
    if record.is_copy and not record.crontab:
        return None
    return text_in_force(_disk(record), Path(record.crontab) if record.crontab else None)


def system_job_by_hand(record: Record) -> list[Instruction]:
    """The old text is given only while the job is as this fix left it, since it would wipe out any later edit."""
    job = record.system_job
    if job is None or record.state == journal.PENDING:
        return []
    scheduled = scheduled_text(record)
    by_hand = []
    for text in job.texts:
        has_the_fix = _is_in_place(text.new, scheduled)
        if _is_in_place(text.old, scheduled) and not has_the_fix:
            continue
        is_latest = scheduled is None or has_the_fix or job.undone_down_to_this
        has_a_secret = mask(text.old) != text.old
        if not is_latest or has_a_secret:
            return [Instruction(say("undo.system-job-changed", change=job.summary))]
        by_hand.append(Instruction(text.where, text.old, text.language))
    return by_hand


def _is_in_place(text: str, scheduled: str | None) -> bool:
    if scheduled is None:
        return False
    lines = {line.strip() for line in scheduled.splitlines()}
    return all(line.strip() in lines for line in text.splitlines())


def note_text_given_back(record: Record, earlier: list[Record]) -> None:
    """The user has the text that an earlier fix of the same job gave, whether or not it is in place yet."""
    given_back = {each.old for each in record.system_job.texts} if record.system_job else set()
    for other in earlier:
        if other.system_job and any(each.new in given_back for each in other.system_job.texts):
            other.system_job.undone_down_to_this = True
            other.save()
