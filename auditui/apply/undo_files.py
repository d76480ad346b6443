"""Takes back a fix's changes to files.

`without_fix.py` says what each file should hold. This module decides what must stay all the same: the last copy of a
moved text, a script that a job still runs, and an ignore rule that still hides something.
"""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from auditui.apply import files, journal
from auditui.apply.drafts import PASS_THROUGH
from auditui.apply.journal import FileChange, Record
from auditui.apply.undo_jobs import scheduled_text
from auditui.apply.undone import Undone
from auditui.apply.without_fix import take_out_of_record, without_fix
from auditui.settings import data_folder, write_atomically
from auditui.wording import say


class _Reversal(NamedTuple):
    change: FileChange
    present: bytes | None
    wanted: bytes | None
    """What the file would hold without the fix. None for no file."""

    @property
    def growth(self) -> int:
        return len(self.wanted or b"") - len(self.present or b"")


class FileUndo:
    """Works the files out when it is made, and changes them in `write`."""

    def __init__(self, record: Record, later: list[Record], undone: Undone) -> None:
        self._record = record
        self._later = later
        self._undone = undone
        self._reversals = [self._reversal(change) for change in record.files if not change.hides]

    def _reversal(self, change: FileChange) -> _Reversal:
        present = files.read(Path(change.path))
        reverted = without_fix(change, present)
        self._undone.kept += reverted.kept
        return _Reversal(change, present, reverted.content)

    def write(self) -> None:
        # Text goes back into its file before the file that it was moved to shrinks or is removed.
        for reversal in sorted(self._reversals, key=lambda each: each.growth, reverse=True):
            if self._holds_the_only_copy(reversal.change):
                self._undone.kept.append(say("undo.only-copy", file=reversal.change.path))
            else:
                self._restore(reversal)
                self._name_text_left_over(reversal)
        for change in reversed(self._record.files):
            if change.hides:
                self._undo_ignore_rule(change)

    def _holds_the_only_copy(self, change: FileChange) -> bool:
        """Whether this file got text that could not be put back where it came from."""
        if not _got_text(change):
            return False
        sources = [each for each in self._reversals if _lost_text(each.change)]
        return any(source.wanted is None or _is_beyond_repair(source) for source in sources)

    def _name_text_left_over(self, reversal: _Reversal) -> None:
        change = reversal.change
        if _lost_text(change) and _is_beyond_repair(reversal):
            # The record is about to go, and can be the last place that has this text.
            copy = data_folder() / "before" / f"{self._record.path.stem}-{Path(change.path).name}"
            write_atomically(copy, change.before or b"")
            self._undone.kept.append(say("undo.old-text", file=str(copy)))
        has_more_text = reversal.wanted not in (None, change.before)
        if _got_text(change) and has_more_text and self._next_to_edit([change.path]) is None:
            self._undone.notes.append(say("undo.later-text", file=change.path))

    def _next_to_edit(self, paths: list[str]) -> Record | None:
        return next((other for other in self._later if any(each.path in paths for each in other.files)), None)

    def _undo_ignore_rule(self, rule: FileChange) -> None:
        """It stays while a file that it hides differs from before the fix. A later fix of that file takes it over."""
        hidden = [change for change in self._record.files if change.path in rule.hides]
        in_use = [change.path for change in hidden if files.read(Path(change.path)) not in (None, change.before)]
        heir = self._next_to_edit(in_use)
        if heir:
            heir.files.insert(0, rule)
            heir.save()
        elif in_use:
            self._undone.notes.append(say("undo.ignore-rule", file=rule.path))
        else:
            self._restore(self._reversal(rule))

    def _restore(self, reversal: _Reversal) -> None:
        change = reversal.change
        for other in self._later:
            take_out_of_record(change, other)
        if reversal.wanted is None:
            self._remove(change)
        elif reversal.wanted != reversal.present:
            files.write(Path(change.path), reversal.wanted, change.mode)

    def _remove(self, change: FileChange) -> None:
        path = Path(change.path)
        if path.exists() and self._may_still_be_run(change):
            self._leave_script(change)
            return
        path.unlink(missing_ok=True)
        Path(f"{path}.seen").unlink(missing_ok=True)  # where the scripts of format 1 keep their last result
        if change.memory:
            self._remove_memory(Path(change.memory))
        for folder in change.new_folders:
            with suppress(OSError):
                os.rmdir(folder)

    def _leave_script(self, change: FileChange) -> None:
        if self._record.system_job:
            files.write(Path(change.path), PASS_THROUGH, change.mode)
            self._undone.notes.append(say("undo.pass-through", file=change.path))
        else:
            self._undone.kept.append(say("undo.script-in-use", file=change.path))

    def _may_still_be_run(self, change: FileChange) -> bool:
        record = self._record
        name = Path(change.path).name
        if record.system_job and change.is_script and record.state == journal.APPLIED:
            scheduled = scheduled_text(record)
            return scheduled is None or name in scheduled
        if record.format == 1 and name.endswith(".sh"):  # which did not mark its scripts
            return name in (scheduled_text(record) or "")
        # A gateway's job that could not be put back may still name it.
        return change.is_script and bool(self._undone.kept)

    def _remove_memory(self, memory: Path) -> None:
        pending = memory / "pending"
        if any(pending.glob("*")):
            self._undone.notes.append(say("undo.pending-news", folder=str(pending)))
        else:
            shutil.rmtree(memory, ignore_errors=True)


def _lost_text(change: FileChange) -> bool:
    """Whether text was taken out of this file. Format 1 does not say, so there any file that existed counts."""
    if change.keys or change.is_script or change.before is None:
        return False
    return change.written is None or not change.written.startswith(change.before.rstrip())


def _got_text(change: FileChange) -> bool:
    return not (change.keys or change.is_script or _lost_text(change))


def _is_beyond_repair(reversal: _Reversal) -> bool:
    """Format 1 cannot tell its own edit of a text from a later one."""
    return reversal.change.written is None and reversal.wanted != reversal.change.before
