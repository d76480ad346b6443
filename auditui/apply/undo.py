"""Takes applied fixes back, in any order, and keeps whatever was edited since."""

from auditui.apply import journal, undo_jobs
from auditui.apply.journal import Record
from auditui.apply.undo_files import FileUndo
from auditui.apply.undone import Undone
from auditui.model.errors import AuditError
from auditui.wording import say


def roll_back(record: Record) -> Undone:
    """Removes whatever part of a fix is there. The caller holds the lock."""
    undone = Undone()
    others = [other for other in journal.records() if other.home == record.home]
    earlier = [other for other in others if other.time < record.time]
    later = [other for other in others if other.time > record.time]
    # Nothing is written until the files are worked out and the commands have run. So a file that cannot be parsed, or
    # a gateway that is down, leaves the fix whole for another try.
    file_undo = FileUndo(record, later, undone)
    undo_jobs.run_commands(record, later, undone)
    undone.by_hand = undo_jobs.system_job_by_hand(record)
    file_undo.write()
    if any(each.block for each in undone.by_hand):
        undo_jobs.note_text_given_back(record, earlier)
    forget(record)
    return undone


def undo(record: Record) -> Undone:
    with journal.lock():
        # Undoing another fix of the same file rewrites this one's record.
        fresh = next((each for each in journal.records() if each.path == record.path), None)
        try:
            return roll_back(fresh) if fresh else Undone()
        except OSError as error:
            raise AuditError(say("undo.cannot-write", file=str(error.filename), cause=error.strerror)) from None


def forget(record: Record) -> None:
    """Drops the record and leaves the fix in place."""
    record.path.unlink(missing_ok=True)


def recover() -> list[str]:
    """Rolls back fixes that a crash left half-done, and says what became of each."""
    if all(record.state != journal.PENDING for record in journal.records()):
        return []
    said = []
    with journal.lock():
        for record in reversed(journal.records()):
            if record.state == journal.PENDING:
                try:
                    said += [say("undo.rolled-back", fix=record.fix), *roll_back(record).kept]
                except (AuditError, OSError) as error:
                    said.append(say("undo.not-rolled-back", fix=record.fix, cause=str(error)))
    return said
