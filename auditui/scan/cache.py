"""What has been worked out before: parsed logs, the texts that they name, token counts and prices.

It is always safe to delete. When it cannot be written, the audit goes on without it.
"""

import os
import sqlite3
from collections.abc import Container, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from auditui.model.errors import AuditError
from auditui.text.mask import mask
from auditui.text.size import digest, text_key
from auditui.wording import say

_SCHEMA = """
    PRAGMA secure_delete = ON;
    PRAGMA page_size = 16384;
    CREATE TABLE IF NOT EXISTS logs (path BLOB PRIMARY KEY, stamp TEXT, since REAL, log BLOB);
    CREATE TABLE IF NOT EXISTS bookmarks (path BLOB PRIMARY KEY, offset INTEGER, seal INTEGER, state BLOB);
    CREATE TABLE IF NOT EXISTS texts (key TEXT PRIMARY KEY, text TEXT);
    CREATE TABLE IF NOT EXISTS text_uses (path BLOB, key TEXT, PRIMARY KEY (path, key)) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS facts (key TEXT PRIMARY KEY, value BLOB);
"""
_WAIT_SECONDS = 2
_LARGEST_BYTES = 2**30
_BYTES_PER_WRITE = 4 * 2**20
_CACHED_CODE = ("agents", "analysis", "model", "scan", "text")


class Bookmark(NamedTuple):
    """Where the reading of a growing file stopped."""

    offset: int
    seal: int
    state: bytes


class Entry(NamedTuple):
    path: bytes
    stamp: str
    since: float
    """The log is whole from this time on."""
    log: bytes
    bookmark: Bookmark | None
    texts: dict[str, str | None]
    """Every text that it names. None stands for one that was handed over before."""


def _code_version() -> str:
    """Changes with any edit to the code whose results are cached."""
    package = Path(__file__).parent.parent
    files = sorted(file for folder in _CACHED_CODE for file in (package / folder).rglob("*.py"))
    return digest(repr([(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]))


def _open(folder: Path) -> sqlite3.Connection:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = folder / f"scan-{_code_version()}.sqlite"
    for file in folder.glob("scan-*"):
        if not file.name.startswith(path.name) or file.stat().st_size > _LARGEST_BYTES:
            with suppress(OSError):  # Windows does not delete what another audit has open
                file.unlink()
    path.touch(mode=0o600)
    db = sqlite3.connect(path, timeout=_WAIT_SECONDS, check_same_thread=False)
    try:
        db.executescript(_SCHEMA)
    except sqlite3.DatabaseError as error:
        db.close()
        is_locked = isinstance(error, sqlite3.OperationalError)
        if not is_locked:
            path.unlink()
        raise
    return db


class Cache:
    """Writes are gathered into short transactions, so that two audits at once block each other only briefly."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._db: sqlite3.Connection | None = None
        with suppress(OSError, sqlite3.Error):
            self._db = _open(folder)
        self._texts: dict[str, str] = {}
        self._facts: dict[str, bytes] = {}
        self._unwritten_facts: dict[str, bytes] = {}
        self._unwritten_logs: dict[bytes, Entry] = {}
        self._bytes_since_write = 0
        self._has_new_logs = False

    @property
    def is_empty(self) -> bool:
        return not self._rows("SELECT 1 FROM facts WHERE key LIKE ? LIMIT 1", "tokens:%")

    def _rows(self, query: str, *keys: str | bytes) -> list[Any]:
        try:
            return self._db.execute(query, keys).fetchall() if self._db else []
        except (sqlite3.Error, UnicodeError):
            return []

    def _of_logs(self, columns: str, paths: Sequence[bytes]) -> list[Any]:
        marks = ", ".join("?" * len(paths))
        return self._rows(f"SELECT path, {columns} FROM logs WHERE path IN ({marks})", *paths)

    def stamps(self, paths: Sequence[bytes]) -> dict[bytes, tuple[str, float]]:
        """The stamp and the `since` of those logs that it has. Ask for some hundreds at a time."""
        return {path: (stamp, since) for path, stamp, since in self._of_logs("stamp, since", paths)}

    def logs(self, paths: Sequence[bytes]) -> dict[bytes, bytes]:
        found = dict(self._of_logs("log", paths))
        if self._unwritten_logs:
            found |= {path: self._unwritten_logs[path].log for path in paths if path in self._unwritten_logs}
        return found

    def bookmark(self, path: bytes) -> Bookmark | None:
        rows = self._rows("SELECT offset, seal, state FROM bookmarks WHERE path = ?", path)
        return Bookmark._make(rows[0]) if rows else None

    def store_log(self, entry: Entry) -> None:
        self._unwritten_logs[entry.path] = entry
        self._has_new_logs = True
        for key, text in entry.texts.items():
            if text is not None:
                self._texts[key] = text
        self._bytes_since_write += len(entry.log)
        if self._bytes_since_write > _BYTES_PER_WRITE:  # an interrupted audit keeps what it has read
            self.save()

    def keep(self, text: str) -> str:
        """Holds a text from the disk for this audit, and returns its key."""
        key = text_key(text)
        if key not in self._texts:
            self._texts[key] = mask(text)
        return key

    def text(self, key: str) -> str:
        if key not in self._texts:
            rows = self._rows("SELECT text FROM texts WHERE key = ?", key)
            if not rows:  # going on would book its tokens to something else
                raise AuditError(say("reading.cache-damaged", folder=str(self._folder)))
            self._texts[key] = str(rows[0][0])
        return self._texts[key]

    def fact(self, key: str) -> bytes | None:
        if key not in self._facts:
            rows = self._rows("SELECT value FROM facts WHERE key = ? AND typeof(value) = 'blob'", key)
            if rows:
                self._facts[key] = rows[0][0]
        return self._facts.get(key)

    def store_fact(self, key: str, value: bytes) -> None:
        self._facts[key] = value
        self._unwritten_facts[key] = value

    def save(self) -> None:
        """What cannot be written stays in memory, and is tried again with the next write."""
        self._bytes_since_write = 0
        if self._db is None or not (self._unwritten_logs or self._unwritten_facts):
            return
        with suppress(sqlite3.Error, UnicodeError):
            with self._db as db:
                self._write_logs(db, list(self._unwritten_logs.values()))
                db.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", self._unwritten_facts.items())
            self._unwritten_logs = {}
            self._unwritten_facts = {}

    def _write_logs(self, db: sqlite3.Connection, entries: list[Entry]) -> None:
        _delete(db, [entry.path for entry in entries], "bookmarks", "text_uses")
        logs = [(entry.path, entry.stamp, entry.since, entry.log) for entry in entries]
        db.executemany("INSERT OR REPLACE INTO logs VALUES (?, ?, ?, ?)", logs)
        bookmarks = [(entry.path, *entry.bookmark) for entry in entries if entry.bookmark]
        db.executemany("INSERT INTO bookmarks VALUES (?, ?, ?, ?)", bookmarks)
        uses = [(entry.path, key) for entry in entries for key in entry.texts]
        db.executemany("INSERT INTO text_uses VALUES (?, ?)", uses)
        texts = {key: self._texts[key] for _, key in uses if key in self._texts}
        db.executemany("INSERT OR IGNORE INTO texts VALUES (?, ?)", texts.items())

    def forget_deleted(self, present: Container[str]) -> None:
        """What its owner deleted must not live on here. `present` are paths that are known to exist."""
        self.save()
        if self._db is None:
            return
        with suppress(sqlite3.Error), self._db as db:
            paths = (os.fsdecode(path) for (path,) in db.execute("SELECT path FROM logs"))
            deleted = [os.fsencode(path) for path in paths if path not in present and not os.path.exists(path)]
            if deleted or self._has_new_logs:
                _delete(db, deleted, "logs", "bookmarks", "text_uses")
                db.execute("DELETE FROM texts WHERE key NOT IN (SELECT key FROM text_uses)")


def _delete(db: sqlite3.Connection, paths: list[bytes], *tables: str) -> None:
    for table in tables:
        if db.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone():
            db.executemany(f"DELETE FROM {table} WHERE path = ?", zip(paths))
