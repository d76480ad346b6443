"""Reading and replacing the files of an agent's owner."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from auditui.settings import write_atomically

_PERMISSION_BITS = 0o7777
_DIGEST_CHARS = 16


def read(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def content_digest(content: bytes | None) -> str:
    """Undo records hold these, so the method is fixed."""
    return "" if content is None else hashlib.sha256(content).hexdigest()[:_DIGEST_CHARS]


def mode_of(path: Path) -> int:
    return path.stat().st_mode & _PERMISSION_BITS


def missing_folders(path: Path) -> list[Path]:
    """Innermost first."""
    return [folder for folder in path.parents if not os.path.exists(folder)]


def write(path: Path, content: bytes, mode_if_new: int) -> None:
    """A file keeps the permissions that it has now. A new one belongs to its folder's owner, even for root."""
    if path.exists():
        write_atomically(path, content, mode_of(path))
        return
    made = [path, *missing_folders(path)]
    write_atomically(path, content, mode_if_new)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        owner = made[-1].parent.stat()
        for each in made:
            with suppress(OSError):
                os.chown(each, owner.st_uid, owner.st_gid)
