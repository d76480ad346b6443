"""A fix's file steps worked out to the last byte, with nothing written yet."""

from collections.abc import Callable
from pathlib import Path

from auditui.apply import files, keys, text
from auditui.apply.journal import FileChange
from auditui.model.errors import AuditError
from auditui.model.steps import AddLine, DeleteText, FileStep, MoveText, ReplaceText, SetKey, WriteScript
from auditui.scan.disk import Disk
from auditui.wording import say

_USUAL_MODE = 0o644
_SCRIPT_MODE = 0o700
_OTHERS_MAY_READ = 0o044


class Drafts:
    def __init__(self, disk: Disk, steps: list[FileStep]) -> None:
        self._disk = disk
        self._by_path: dict[Path, FileChange] = {}
        for step in steps:
            self._add(step)
        for change in self._by_path.values():
            change.after = files.content_digest(change.written)

    @property
    def changes(self) -> list[FileChange]:
        """Files that grow come first: an interrupted move then leaves its text twice, and never nowhere."""
        return sorted(self._by_path.values(), key=lambda change: len(change.written or b"") < len(change.before or b""))

    def _draft(self, name: str) -> FileChange:
        path = self._disk.path(name)
        assert path is not None  # such a fix is to be made by hand
        path = path.resolve()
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
                change = self._edit(step.file, lambda old: keys.apply_step(old, step))
                value = keys.value_at(step.file, text.decode(step.file, change.written), step.key)
                change.keys.append(SetKey(step.file, step.key, value))
            case MoveText():
                self._move(step)
            case DeleteText():
                self._edit(step.file, lambda old: text.cut_passages(step.file, old, step.passages)[0])
            case ReplaceText():
                self._edit(step.file, lambda old: text.replace_whole(step.file, old, step.old, step.new))
            case AddLine():
                self._edit(step.file, lambda old: text.appended(old, step.line, gap="\n"))
            case WriteScript():
                self._write_script(step)

    def _move(self, step: MoveText) -> None:
        source = self._draft(step.file)
        kept, moved = text.cut_passages(step.file, text.decode(step.file, source.written), step.passages)
        self._edit(step.file, lambda _: text.with_pointer(kept, step.pointer))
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


PASS_THROUGH = (
    b'#!/bin/sh\n# Left by `auditui undo` for a job that still names it. It only runs its arguments.\nexec "$@"\n'
)
