"""The record of applied fixes: what each one changed, when, and how to put it back."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from auditui.model.errors import AuditError
from auditui.model.job import JobText
from auditui.model.snapshot import Applied
from auditui.model.steps import SetKey
from auditui.model.targets import Watch
from auditui.settings import data_folder, load_record, write_atomically
from auditui.wording import say

FORMAT = 2
PENDING = "pending"
"""Being applied. A record that is found so was interrupted, and is rolled back."""
APPLIED = "applied"
_LOCK_WAIT_SECONDS = 150


class FileChange(Struct):
    path: str
    before: bytes | None
    """None for a file that did not exist."""
    after: str
    """The digest of what the fix left."""
    mode: int
    new_folders: list[str] = []
    keys: list[SetKey] = []
    """The keys that were set, each with its whole new value."""
    written: bytes | None = None
    """What the fix left. Format 1 has only its digest."""
    is_script: bool = False
    memory: str = ""
    """The folder in which a script keeps what it has seen."""
    hides: list[str] = []
    """For a list of git's ignore rules, the private files that the fix added to it."""


class JobChange(Struct):
    """A field of a gateway's job that the agent's own command changed."""

    job: str
    key: list[str]
    undo: list[str]
    before: Any = None
    after: Any = None


class SystemJobChange(Struct):
    """A job of the system's scheduler, whose new text the user was given to put in place."""

    texts: list[JobText]
    summary: str
    undone_down_to_this: bool = False
    """A later fix of the job was undone, and its user was given these new texts again."""


class Record(Struct):
    format: int
    fix: str
    title: str
    home: str
    time: float
    state: str
    watch: list[str]
    """Only in format 1, in place of `changes`."""
    files: list[FileChange]
    undo: list[list[str]] = []
    """Only in format 1, in place of `jobs`: commands that take back those that were run."""
    changes: list[Watch] = []
    agent: str = ""
    """The install's id."""
    root: str = ""
    jobs: list[JobChange] = []
    system_job: SystemJobChange | None = None
    is_copy: bool = False
    """The home was named with `--home`."""
    crontab: str = ""
    """The file that was named with `--crontab`."""

    @property
    def check(self) -> str:
        return self.fix.rpartition("-")[0]

    @property
    def path(self) -> Path:
        return folder() / f"{self.time:.6f}-{self.fix}.json"

    def is_of(self, home: Path) -> bool:
        return Path(self.home).resolve() == home.expanduser().resolve()

    def save(self) -> None:
        write_atomically(self.path, msgspec.json.encode(self))


def folder() -> Path:
    return data_folder() / "applied"


def read_all() -> tuple[list[Record], list[str]]:
    """The records, oldest first, and what is wrong with those that cannot be read."""
    found = []
    problems = []
    for path in folder().glob("*.json"):
        try:
            found.append(load_record(path, Record, FORMAT, say("own-file.undo-record")))
        except AuditError as error:
            problems.append(str(error))
    return sorted(found, key=lambda record: record.time), problems


def records() -> list[Record]:
    found, _ = read_all()
    return found


def applied_in(homes: Sequence[Path]) -> list[Applied]:
    """The fixes that have been made in these homes, oldest first. No homes stand for this machine's."""
    made = [record for record in records() if record.state == APPLIED]
    return [Applied(record.fix, record.time) for record in made if any(map(record.is_of, homes or [Path.home()]))]


@contextmanager
def lock() -> Iterator[None]:
    """One change at a time. SQLite's lock works on every system, and ends with its process however that ends."""
    try:
        data_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        holder = sqlite3.connect(data_folder() / "apply.lock", timeout=_LOCK_WAIT_SECONDS, isolation_level=None)
        holder.execute("BEGIN EXCLUSIVE")
    except (OSError, sqlite3.Error) as error:
        raise AuditError(say("apply.no-lock", folder=str(data_folder()), cause=str(error))) from None
    with closing(holder):
        yield
