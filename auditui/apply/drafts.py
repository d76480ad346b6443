"""A fix's file steps worked out to the last byte, with nothing written yet."""

from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec.structs import replace

from auditui.apply import files, keys, text
from auditui.apply.journal import FileChange
from auditui.model.errors import AuditError
from auditui.model.steps import AddLine, DeleteText, FileStep, MoveText, ReplaceText, SetKey, WriteScript
from auditui.scan.disk import Disk
from auditui.wording import say

PASS_THROUGH = (
    b'#!/bin/sh\n# Left by `auditui undo` for a job that still names it. It only runs its arguments.\nexec "$@"\n'
)
_USUAL_MODE = 0o644
_SCRIPT_MODE = 0o700
_OTHERS_MAY_READ = 0o044


class Drafts:
    def __init__(self, disk: Disk, steps: list[FileStep]) -> None:
        self._disk = disk
        self._by_path: dict[Path, FileChange] = {}
        self._deleted: dict[str, str] = {}
        """The text that goes from each file."""
        for step in steps:
            self._add(step)
        for change in self._by_path.values():
            change.after = files.content_digest(change.written)

    @property
    def changes(self) -> list[FileChange]:
        """Files that grow come first: an interrupted move then leaves its text twice, and never nowhere."""
        return sorted(self._by_path.values(), key=lambda change: len(change.written or b"") < len(change.before or b""))

    def refuse_to_delete_a_last_copy(self, loaded_files: Iterable[str]) -> None:
        """The audit saw an original. It can have gone since, by the user's hand or by another agent's fix."""
        if not self._deleted:
            return
        remaining = text.worded_lines("\n".join(map(self._text_afterwards, loaded_files)))
        for name, deleted in self._deleted.items():
            if not text.worded_lines(deleted) <= remaining:
                raise AuditError(say("apply.last-copy", file=name))

    def _text_afterwards(self, name: str) -> str:
        path = self._disk.path(name)
        change = self._by_path.get(path.resolve()) if path else None
        if change:
            return text.decode(name, change.written)
        return self._disk.text(name) or ""

    def _real_path(self, name: str) -> Path:
        path = self._disk.path(name)
        assert path is not None  # such a fix is to be made by hand
        return path.resolve()

    def _draft(self, name: str) -> FileChange:
        path = self._real_path(name)
        if path not in self._by_path:
            before = files.read(path)
            mode = _USUAL_MODE if before is None else files.mode_of(path)
            folders = [str(folder) for folder in files.missing_folders(path)]
            self._by_path[path] = FileChange(str(path), before, "", mode, folders, written=before)
        return self._by_path[path]

    def _edit(self, name: str, edit: Callable[[str], str]) -> FileChange:
        change = self._draft(name)
        change.written = text.rewrite(name, change.written, edit)
        return change

    def _add(self, step: FileStep) -> None:
        match step:
            case SetKey():
                self._set_key(step)
            case MoveText():
                self._move(step)
            case DeleteText():
                self._deleted[step.file] = self._cut(step)
            case ReplaceText():
                self._edit(step.file, lambda old: text.replace_whole(step.file, old, step.old, step.new))
            case AddLine():
                change = self._edit(step.file, lambda old: text.appended(old, step.line, gap="\n"))
                if step.hides:
                    change.hides.append(str(self._real_path(step.hides)))
            case WriteScript():
                self._write_script(step)

    def _set_key(self, step: SetKey) -> None:
        """A key that is set twice is recorded once, with the value that it ends with."""
        change = self._edit(step.file, lambda old: keys.apply_step(old, step))
        value = keys.value_at(step.file, text.decode(step.file, change.written), step.key)
        change.keys = [earlier for earlier in change.keys if earlier.key != step.key]
        change.keys.append(replace(step, value=value, old=None))

    def _cut(self, step: MoveText | DeleteText) -> str:
        present = text.decode(step.file, self._draft(step.file).written)
        kept, cut = text.cut_passages(step.file, present, step.passages)
        self._edit(step.file, lambda _: kept)
        return cut

    def _move(self, step: MoveText) -> None:
        moved = self._cut(step)
        source = self._edit(step.file, lambda kept: text.with_pointer(kept, step.pointer))
        target = self._edit(step.to, lambda old: text.appended(old, moved))
        if target.before is None:
            target.mode = source.mode
        elif target.mode & ~source.mode & _OTHERS_MAY_READ:
            raise AuditError(say("apply.less-private", file=step.to, source=step.file))

    def _write_script(self, step: WriteScript) -> None:
        change = self._draft(step.file)
        if change.before not in (None, step.text.encode(), PASS_THROUGH):
            raise AuditError(say("apply.script-exists", file=step.file))
        memory = self._disk.path(step.memory) if step.memory else None
        change.written = step.text.encode()
        change.mode = _SCRIPT_MODE
        change.is_script = True
        change.memory = str(memory or "")
