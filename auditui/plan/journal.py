"""The record of applied fixes: what each one changed, when, and how to put it back."""

import hashlib
import os
from pathlib import Path

import msgspec
from msgspec import Struct

from auditui.model.steps import SetKey
from auditui.scan.disk import Disk
from auditui.settings import data_folder, load_record, write_atomically

FORMAT = 1


class FileChange(Struct):
    path: str
    before: bytes | None
    """None for a file that did not exist."""
    after: str
    """The digest of what the fix left; empty while the agent's own command is writing it."""
    mode: int
    new_folders: list[str] = []
    keys: list[SetKey] = []
    """The keys that were set, which can be put back one by one when the file has changed elsewhere."""


class Record(Struct):
    format: int
    fix: str
    title: str
    home: str
    time: float
    state: str
    """`pending` while it is being applied or undone; one that is found so was interrupted, and is rolled back."""
    watch: list[str]
    files: list[FileChange]
    undo: list[list[str]] = []
    """Commands that take back those that were run."""

    @property
    def path(self) -> Path:
        return folder() / f"{self.time:.6f}-{self.fix}.json"

    def save(self) -> None:
        write_atomically(self.path, msgspec.json.encode(self))


def folder() -> Path:
    return data_folder() / "applied"


def content_digest(content: bytes | None) -> str:
    return "" if content is None else hashlib.sha256(content).hexdigest()[:16]


def read_file(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def file_digest(disk: Disk, name: str) -> str:
    path = disk.path(name)
    return content_digest(read_file(path)) if path and os.access(path, os.R_OK) else ""


def records() -> list[Record]:
    """Oldest first."""
    paths, advice = folder().glob("*.json"), "Move it away to go on."
    found = (load_record(path, Record, FORMAT, "an undo record", advice) for path in paths)
    return sorted(found, key=lambda record: record.time)
