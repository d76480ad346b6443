"""What has been worked out before: parsed logs, the texts that they name, token counts and prices.

It is always safe to delete. When it cannot be written, the audit goes on without it.
"""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from auditui.model.errors import AuditError
from auditui.text.mask import mask
from auditui.text.size import digest, text_key

_SCHEMA = """
    CREATE TABLE IF NOT EXISTS logs (path BLOB PRIMARY KEY, stamp TEXT, offset INTEGER, seal INTEGER, state BLOB);
    CREATE TABLE IF NOT EXISTS texts (key TEXT PRIMARY KEY, text TEXT);
    CREATE TABLE IF NOT EXISTS facts (key TEXT PRIMARY KEY, value BLOB);
"""
_WAIT_SECONDS = 2
_LOGS_PER_QUERY = 100
_LARGEST_BYTES = 2**30
_FIRST_WRITE_BYTES = 2e6


class Entry(NamedTuple):
    path: bytes
    stamp: str
    offset: int
    seal: int
    state: bytes


def _code_version() -> str:
    """Changes with any edit to the code whose results are cached."""
    package = Path(__file__).parent.parent
    folders = ("agents", "analysis", "model", "scan", "text")
    files = sorted(file for folder in folders for file in (package / folder).rglob("*.py"))
    return digest(repr([(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]))


def _open(folder: Path) -> sqlite3.Connection:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = folder / f"scan-{_code_version()}.sqlite"
    for file in folder.glob("scan-*"):
        if not file.name.startswith(path.name) or file.stat().st_size > _LARGEST_BYTES:
            file.unlink()
    path.touch(mode=0o600)
    db = sqlite3.connect(path, timeout=_WAIT_SECONDS, check_same_thread=False)
    try:
        db.executescript("PRAGMA secure_delete = ON; PRAGMA page_size = 16384;" + _SCHEMA)
    except sqlite3.DatabaseError as error:
        db.close()
        if not isinstance(error, sqlite3.OperationalError):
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
        self._new_texts: set[str] = set()
        self._new_logs: list[Entry] = []
        self._pending_bytes, self._write_from_bytes = 0, _FIRST_WRITE_BYTES
        self._new_facts: dict[str, bytes] = {}
        self._unasked: set[bytes] = {row[0] for row in self._rows("SELECT path FROM logs")}

    @property
    def is_empty(self) -> bool:
        return not self._rows("SELECT 1 FROM facts WHERE key LIKE ? LIMIT 1", "tokens:%")

    def _rows(self, query: str, *keys: str | bytes) -> list[Any]:
        try:
            return self._db.execute(query, keys).fetchall() if self._db else []
        except (sqlite3.Error, UnicodeError):
            return []

    def logs(self, paths: list[bytes]) -> Iterator[Entry | None]:
        self._unasked.difference_update(paths)
        for start in range(0, len(paths), _LOGS_PER_QUERY):
            some = paths[start : start + _LOGS_PER_QUERY]
            query = f"SELECT * FROM logs WHERE path IN ({', '.join('?' * len(some))})"
            yield from map({row[0]: Entry._make(row) for row in self._rows(query, *some)}.get, some)

    def store_log(self, entry: Entry, texts: dict[str, str]) -> None:
        self._new_logs.append(entry)
        self._texts |= texts
        self._new_texts |= texts.keys()
        self._pending_bytes += len(entry.state)
        if self._pending_bytes > self._write_from_bytes:  # an interrupted audit keeps what it has read
            self._write()
            self._write_from_bytes *= 1.3  # each write also rewrites an index that keeps growing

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
                raise AuditError(f"The cache is locked or damaged. Try again, or delete {self._folder}.")
            self._texts[key] = str(rows[0][0])
        return self._texts[key]

    def fact(self, key: str) -> bytes | None:
        if key in self._new_facts:
            return self._new_facts[key]
        rows = self._rows("SELECT value FROM facts WHERE key = ?", key)
        return rows[0][0] if rows and isinstance(rows[0][0], bytes) else None

    def store_fact(self, key: str, value: bytes) -> None:
        self._new_facts[key] = value

    def save(self) -> None:
        """A log that its owner deleted must not live on here."""
        unasked, self._unasked = self._unasked, set()
        self._write([path for path in unasked if not os.path.exists(path)])

    def _write(self, vanished: Sequence[bytes] = ()) -> None:
        logs, self._new_logs, self._pending_bytes = self._new_logs, [], 0
        if not self._db or not (logs or vanished or self._new_facts):
            return
        with suppress(sqlite3.Error, UnicodeError):
            with self._db as db:
                db.executemany("DELETE FROM logs WHERE path = ?", ((path,) for path in vanished))
                db.executemany("INSERT OR REPLACE INTO logs VALUES (?, ?, ?, ?, ?)", logs)
                texts = ((key, self._texts[key]) for key in self._new_texts)
                db.executemany("INSERT OR IGNORE INTO texts VALUES (?, ?)", texts)
                db.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", self._new_facts.items())
            self._new_texts = set()  # only now, since a later log can name a text whose write failed
