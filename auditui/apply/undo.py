"""Takes applied fixes back, in any order, and keeps whatever was edited since."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from auditui.agents import AGENTS
from auditui.agents.nested import dig
from auditui.apply import commands, files, journal, keys, text
from auditui.apply.drafts import PASS_THROUGH
from auditui.apply.journal import FileChange, JobChange, Record
from auditui.jobs.schedulers import text_in_force
from auditui.model.errors import AuditError
from auditui.scan.disk import Disk
from auditui.text.mask import mask
from auditui.wording import say
from auditui.wording.steps import Instruction, key_name


@dataclass
class Undone:
    kept: list[str] = field(default_factory=list)
    """What is left of the fix, and why. It is undone only if this and `by_hand` are empty."""
    by_hand: list[Instruction] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def is_whole(self) -> bool:
        return not self.kept and not self.by_hand


def _without_fix(change: FileChange, content: bytes | None, kept: list[str]) -> bytes | None:
    """What a file with this content would hold if the fix had never been made."""
    if files.content_digest(content) == change.after or content == change.before:
        return change.before
    if content is None:
        return None
    if change.is_script or not (change.keys or change.written is not None):
        kept.append(say("undo.file-edited", file=change.path))
        return content
    before = text.decode(change.path, change.before)
    if change.keys:
        return _without_keys(change, before, content, kept)
    written = text.decode(change.path, change.written)
    restored = text.rewrite(change.path, content, lambda current: text.take_back(before, written, current))
    return None if change.before is None and not restored.strip() else restored


def _without_keys(change: FileChange, before: str, content: bytes, kept: list[str]) -> bytes | None:
    name = change.path
    current = text.decode(name, content)
    for step in change.keys:
        former = keys.value_at(name, before, step.key)
        current, is_back = keys.take_back(name, step.key, former, step.value, current)
        if not is_back:
            kept.append(say("undo.key-edited", key=key_name(step.key), file=name))
    if change.before is None and keys.same_settings(name, current, ""):
        return None
    return text.rewrite(name, content, lambda _: current)


def _rebase(change: FileChange, later: list[Record]) -> None:
    """Later fixes of the same file must not bring this one back when they are undone."""
    for record in later:
        own = [other for other in record.files if other.path == change.path]
        for other in own:
            with suppress(AuditError):
                other.before = _without_fix(change, other.before, [])
                if other.written is not None:
                    other.written = _without_fix(change, other.written, [])
                    other.after = files.content_digest(other.written)
        heirs = [other for other in record.files if any(map(Path(other.path).is_relative_to, change.new_folders))]
        for other in heirs:
            shared = [folder for folder in change.new_folders if Path(other.path).is_relative_to(folder)]
            other.new_folders += shared
        if own or heirs:
            record.save()


def _disk(record: Record) -> Disk:
    return Disk(Path(record.home), None if record.is_copy else os.environ)


def _undo_job(record: Record, change: JobChange, undone: Undone) -> None:
    stored = AGENTS[record.agent.partition("/")[0]].stored_job(_disk(record), record.root, change.job)
    if stored is None:
        undone.notes.append(say("undo.job-gone"))
    elif record.state == journal.PENDING or dig(stored, *change.key) in (change.before, change.after):
        commands.run(change.undo)
    else:
        undone.kept.append(say("undo.job-edited", key=".".join(change.key)))


def _scheduled_text(record: Record) -> str | None:
    """All that the system's schedulers run now; None where that cannot be seen."""
    if record.is_copy and not record.crontab:
        return None
    return text_in_force(_disk(record), Path(record.crontab) if record.crontab else None)


def _restore(record: Record, change: FileChange, content: bytes | None, undone: Undone) -> None:
    path = Path(change.path)
    if content is not None:
        if files.read(path) != content:
            files.write(path, content, change.mode)
        return
    if path.exists() and _may_still_be_run(record, change, undone):
        if record.system_job:
            files.write(path, PASS_THROUGH, change.mode)
            undone.notes.append(say("undo.pass-through", file=change.path))
        else:
            undone.kept.append(say("undo.script-in-use", file=change.path))
        return
    path.unlink(missing_ok=True)
    Path(f"{path}.seen").unlink(missing_ok=True)  # where the scripts of format 1 keep their last result
    _forget(change, undone)
    for folder in change.new_folders:
        with suppress(OSError):
            os.rmdir(folder)


def _may_still_be_run(record: Record, change: FileChange, undone: Undone) -> bool:
    if record.system_job and change.is_script and record.state == journal.APPLIED:
        scheduled = _scheduled_text(record)
        return scheduled is None or Path(change.path).name in scheduled
    if record.format == 1 and change.path.endswith(".sh"):
        return Path(change.path).name in (_scheduled_text(record) or "")
    return change.is_script and bool(undone.kept)


def _forget(change: FileChange, undone: Undone) -> None:
    if not change.memory:
        return
    pending = Path(change.memory) / "pending"
    if any(pending.glob("*")):
        undone.notes.append(say("undo.pending-news", folder=str(pending)))
    else:
        shutil.rmtree(change.memory, ignore_errors=True)


def _system_job_by_hand(record: Record) -> list[Instruction]:
    """The old text is given only while the job is as this fix left it, since it would wipe out any later edit."""
    job = record.system_job
    if job is None or record.state == journal.PENDING:
        return []
    scheduled = _scheduled_text(record)
    lines = None if scheduled is None else [line.strip() for line in scheduled.splitlines()]

    def is_in_place(wanted: str) -> bool:
        return lines is not None and all(line.strip() in lines for line in wanted.splitlines())

    by_hand = []
    for each in job.texts:
        if is_in_place(each.old) and not is_in_place(each.new):
            continue
        is_latest = lines is None or is_in_place(each.new) or job.undone_down_to_this
        if not is_latest or mask(each.old) != each.old:
            return [Instruction(say("undo.system-job-changed", change=job.summary))]
        by_hand.append(Instruction(each.where, each.old, each.language))
    return by_hand


def _hand_down(record: Record, earlier: list[Record]) -> None:
    """The user now has the text that an earlier fix of the same job gave, whether or not it is in place yet."""
    given_back = {each.old for each in record.system_job.texts} if record.system_job else set()
    for other in earlier:
        if other.system_job and any(each.new in given_back for each in other.system_job.texts):
            other.system_job.undone_down_to_this = True
            other.save()


def _undo(record: Record) -> Undone:
    undone = Undone()
    others = [other for other in journal.records() if other.home == record.home]
    later = [other for other in others if other.time > record.time]
    contents = [_without_fix(change, files.read(Path(change.path)), undone.kept) for change in record.files]
    _run_commands(record, undone)
    undone.by_hand = _system_job_by_hand(record)
    # Text goes back into its file before the file that it was moved to shrinks or is removed.
    growth = [
        len(content or b"") - len(files.read(Path(change.path)) or b"")
        for change, content in zip(record.files, contents, strict=True)
    ]
    for _, change, content in sorted(zip(growth, record.files, contents, strict=True), key=lambda each: -each[0]):
        if _holds_the_only_copy(record, change, contents):
            undone.kept.append(say("undo.only-copy", file=change.path))
            continue
        _rebase(change, later)
        _restore(record, change, content, undone)
    if any(each.block for each in undone.by_hand):
        _hand_down(record, [other for other in others if other.time < record.time])
    record.path.unlink(missing_ok=True)
    return undone


def _holds_the_only_copy(record: Record, change: FileChange, contents: list[bytes | None]) -> bool:
    """Whether this file got text that could not be put back where it came from."""
    if change.keys or change.is_script or _shrank(change):
        return False
    for source, content in zip(record.files, contents, strict=True):
        is_edited_beyond_repair = source.written is None and content != source.before
        if _shrank(source) and (content is None or is_edited_beyond_repair):
            return True
    return False


def _shrank(change: FileChange) -> bool:
    """Whether text was taken out of this file. Format 1 does not say, so there any file that existed counts."""
    if change.keys or change.before is None:
        return False
    return change.written is None or not change.written.startswith(change.before.rstrip())


def _run_commands(record: Record, undone: Undone) -> None:
    """They come first, so that a gateway which is down leaves the fix whole for another try."""
    try:
        for change in reversed(record.jobs):
            _undo_job(record, change, undone)
        for command in record.undo:
            commands.run(command)
    except AuditError:
        if record.state != journal.PENDING:  # else the command that it takes back may never have run
            raise


def undo(record: Record) -> Undone:
    with journal.lock():
        # Undoing another fix of the same file rewrites this one's record.
        fresh = next((each for each in journal.records() if each.path == record.path), None)
        try:
            return _undo(fresh) if fresh else Undone()
        except OSError as error:
            raise AuditError(say("undo.cannot-write", file=str(error.filename), cause=error.strerror)) from None


def roll_back(record: Record) -> None:
    """Removes whatever part of an unfinished fix is there. The caller holds the lock."""
    _undo(record)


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
                    said += [say("undo.rolled-back", fix=record.fix), *_undo(record).kept]
                except (AuditError, OSError) as error:
                    said.append(say("undo.not-rolled-back", fix=record.fix, cause=str(error)))
    return said
