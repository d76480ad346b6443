"""What a file would hold if a fix had never been made. Later edits stay, and no file of an agent's is written."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from auditui.apply import files, keys, text
from auditui.apply.journal import FileChange, Record
from auditui.model.errors import AuditError
from auditui.wording import say
from auditui.wording.steps import key_name

_EMPTY_SETTINGS = "{} \t\n"
"""The characters of a settings file that has neither a key nor a comment."""


class Reverted(NamedTuple):
    content: bytes | None
    """None for no file."""
    kept: tuple[str, ...] = ()
    """What could not be taken back, and why."""


def without_fix(change: FileChange, content: bytes | None) -> Reverted:
    is_as_the_fix_left_it = files.content_digest(content) == change.after
    if is_as_the_fix_left_it or content == change.before:
        return Reverted(change.before)
    if content is None:
        return Reverted(None)
    if change.keys:
        return _without_keys(change, content)
    if change.is_script or change.written is None:
        return Reverted(content, (say("undo.file-edited", file=change.path),))
    return _without_lines(change, content)


def _without_lines(change: FileChange, content: bytes) -> Reverted:
    before = text.decode(change.path, change.before)
    written = text.decode(change.path, change.written)
    restored = text.rewrite(change.path, content, lambda current: text.take_back(before, written, current))
    if change.before is None and not restored.strip():
        return Reverted(None)
    return Reverted(restored)


def _without_keys(change: FileChange, content: bytes) -> Reverted:
    name = change.path
    before = text.decode(name, change.before)
    current = text.decode(name, content)
    kept = []
    for step in change.keys:
        current, is_back = keys.take_back(name, step, before, current)
        if not is_back:
            kept.append(say("undo.key-edited", key=key_name(step.key), file=name))
    if change.before is None and not current.strip(_EMPTY_SETTINGS):
        return Reverted(None, tuple(kept))
    return Reverted(text.rewrite(name, content, lambda _: current), tuple(kept))


def take_out_of_record(change: FileChange, later: Record) -> None:
    """A later fix must not bring this one back when it is undone, and it takes over the folders that both use."""
    is_changed = False
    for other in later.files:
        shared_folders = [folder for folder in change.new_folders if Path(other.path).is_relative_to(folder)]
        if shared_folders:
            other.new_folders += shared_folders
            is_changed = True
        if other.path == change.path:
            with suppress(AuditError):
                _take_out_of_copies(change, other)
            is_changed = True
    if is_changed:
        later.save()


def _take_out_of_copies(change: FileChange, later: FileChange) -> None:
    """A record holds its file as the fix found it and as the fix left it."""
    later.before = without_fix(change, later.before).content
    if later.written is None:
        return
    later.written = without_fix(change, later.written).content
    later.after = files.content_digest(later.written)
    for step in later.keys:
        step.value = keys.value_at(later.path, text.decode(later.path, later.written), step.key)
