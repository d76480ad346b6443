"""Takes applied fixes back, without discarding anything that was edited since."""

import os
import subprocess
from contextlib import suppress
from functools import partial
from pathlib import Path

from auditui.model.errors import AuditError
from auditui.model.steps import SetKey
from auditui.plan import edits, journal
from auditui.plan.journal import FileChange, Record, content_digest, read_file
from auditui.settings import write_atomically
from auditui.text.mask import one_line
from auditui.text.words import shell_line

_COMMAND_SECONDS = 120


def run_command(argv: list[str]) -> None:
    shown = one_line(shell_line(argv[:4]))
    try:
        done = subprocess.run(
            argv, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", timeout=_COMMAND_SECONDS
        )
    except FileNotFoundError:
        raise AuditError(f"`{argv[0]}` is not on the PATH.") from None
    except subprocess.TimeoutExpired:
        raise AuditError(f"`{shown}` did not finish in {_COMMAND_SECONDS} seconds.") from None
    if done.returncode:
        raise AuditError(f"`{shown}` failed: {one_line(done.stderr or done.stdout, 300)}")


def _restored(file: FileChange) -> bytes | None:
    """What the file should hold without the fix."""
    content = read_file(Path(file.path))
    if content_digest(content) == file.after or content == file.before:
        return file.before
    still_ours = file.keys and all(edits.value_at(file.path, content, step.key) == step.value for step in file.keys)
    if not still_ours:
        raise AuditError(f"{file.path} was edited after the fix. Undo later fixes first, or put it back by hand.")
    return _with_former_keys(file, content)


def _with_former_keys(file: FileChange, content: bytes | None) -> bytes | None:
    for step in file.keys:
        former = SetKey(step.file, step.key, edits.value_at(file.path, file.before, step.key))
        content = edits.rewrite(file.path, content, partial(edits.set_key, step=former))
    return file.before if edits.same_settings(file.path, content, file.before) else content


def _put_back(file: FileChange, content: bytes | None) -> None:
    path = Path(file.path)
    if content is not None:
        if read_file(path) != content:
            write_atomically(path, content, file.mode)
        return
    for leftover in (path, Path(f"{path}.seen")):  # a generated script keeps its last result beside it
        leftover.unlink(missing_ok=True)
    for folder in file.new_folders:
        with suppress(OSError):
            os.rmdir(folder)


def undo(record: Record) -> None:
    contents = [_restored(file) for file in record.files]
    try:
        for command in record.undo:
            run_command(command)
        record.state = "pending"
        record.undo = []
        record.save()
        # Text goes back into its file before the file that it was moved to is removed.
        for file, content in sorted(zip(record.files, contents, strict=True), key=lambda pair: pair[1] is None):
            _put_back(file, content)
        record.path.unlink()
    except OSError as error:
        raise AuditError(f"Cannot write {error.filename}: {error.strerror}. Run `auditui undo` again.") from None


def roll_back(record: Record) -> None:
    """Removes whatever part of an unfinished fix is there."""
    for command in record.undo:
        with suppress(AuditError):  # the command that it takes back may never have run
            run_command(command)
    for file in sorted(record.files, key=lambda file: file.before is None):
        _put_back(file, _restored(file) if file.after else _after_command(file))
    record.path.unlink(missing_ok=True)


def _after_command(file: FileChange) -> bytes | None:
    """The agent's command was cut short, so any of its keys may be set. Other changes are someone else's."""
    with suppress(AuditError):
        return _with_former_keys(file, read_file(Path(file.path)))
    return file.before


def recover() -> list[Record]:
    """Rolls back fixes that a crash left half-done, and returns them."""
    pending = [record for record in journal.records() if record.state == "pending"]
    for record in reversed(pending):
        roll_back(record)
    return pending
