"""What has been worked out before: parsed logs, the texts that they name, token counts and prices.

It is always safe to delete. When it cannot be written, the audit goes on without it.
"""

import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from auditui.model.errors import AuditError
from auditui.text.mask import mask
from auditui.text.size import checksum, digest, text_key
from auditui.wording import say

# Most logs fit into one page of this size. What is asked of every file on every audit lies in a small table of its own.
_SCHEMA = """
    PRAGMA page_size = 16384;
    PRAGMA secure_delete = ON;
    BEGIN;
    CREATE TABLE IF NOT EXISTS logs (id INTEGER UNIQUE, log BLOB);
    CREATE TABLE IF NOT EXISTS stamps (id INTEGER PRIMARY KEY, stamp INTEGER, since REAL);
    CREATE TABLE IF NOT EXISTS paths (id INTEGER UNIQUE, path BLOB);
    CREATE TABLE IF NOT EXISTS bookmarks (id INTEGER PRIMARY KEY, offset INTEGER, seal INTEGER, state BLOB);
    CREATE TABLE IF NOT EXISTS texts (key TEXT PRIMARY KEY, text TEXT);
    CREATE TABLE IF NOT EXISTS text_uses (id INTEGER, key TEXT, PRIMARY KEY (id, key)) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS facts (key TEXT PRIMARY KEY, value BLOB);
    COMMIT;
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


class ParsedLog(NamedTuple):
    path: str
    stamp: int
    since: float
    """The log is whole from this time on."""
    log: bytes
    bookmark: Bookmark | None
    texts: dict[str, str | None]
    """Every text that it names. None stands for one that was handed over before."""


def _encoded(path: str) -> bytes:
    """A path need not be valid Unicode."""
    return path.encode("utf-8", "surrogatepass")


def id_of(path: str) -> int:
    """Halved, since SQLite's integers have a sign."""
    return checksum(_encoded(path)) // 2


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
        self._unwritten_logs: dict[int, ParsedLog] = {}
        self._bytes_since_write = 0
        self._has_new_logs = False

    @property
    def is_empty(self) -> bool:
        return not self._rows("SELECT 1 FROM facts WHERE key LIKE ? LIMIT 1", "tokens:%")

    def _rows(self, query: str, *keys: str | int) -> list[Any]:
        try:
            return self._db.execute(query, keys).fetchall() if self._db else []
        except (sqlite3.Error, UnicodeError):
            return []

    def _with_ids(self, query: str, ids: Sequence[int]) -> list[Any]:
        """Ask for some hundreds at a time."""
        return self._rows(f"{query} WHERE id IN ({', '.join('?' * len(ids))})", *ids)

    def stamps(self, ids: Sequence[int]) -> dict[int, tuple[int, float]]:
        """The stamp and the `since` of those logs that it has."""
        return {key: (stamp, since) for key, stamp, since in self._with_ids("SELECT * FROM stamps", ids)}

    def logs(self, ids: Sequence[int]) -> dict[int, bytes]:
        found = dict(self._with_ids("SELECT * FROM logs", ids))
        if self._unwritten_logs:
            found |= {key: self._unwritten_logs[key].log for key in ids if key in self._unwritten_logs}
        return found

    def bookmark(self, log_id: int) -> Bookmark | None:
        rows = self._rows("SELECT offset, seal, state FROM bookmarks WHERE id = ?", log_id)
        return Bookmark._make(rows[0]) if rows else None

    def store_log(self, entry: ParsedLog) -> None:
        self._unwritten_logs[id_of(entry.path)] = entry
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
                self._write_logs(db, self._unwritten_logs)
                db.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", self._unwritten_facts.items())
            self._unwritten_logs = {}
            self._unwritten_facts = {}

    def close(self) -> None:
        """Windows deletes no file that is open. From here on, what is stored is only kept in memory."""
        self.save()
        if self._db is not None:
            self._db.close()
            self._db = None

    def _write_logs(self, db: sqlite3.Connection, entries: dict[int, ParsedLog]) -> None:
        _delete(db, entries, "bookmarks", "text_uses")
        logs = [(key, entry.log) for key, entry in entries.items()]
        db.executemany("INSERT OR REPLACE INTO logs VALUES (?, ?)", logs)
        stamps = [(key, entry.stamp, entry.since) for key, entry in entries.items()]
        db.executemany("INSERT OR REPLACE INTO stamps VALUES (?, ?, ?)", stamps)
        paths = [(key, _encoded(entry.path)) for key, entry in entries.items()]
        db.executemany("INSERT OR IGNORE INTO paths VALUES (?, ?)", paths)
        bookmarks = [(key, *entry.bookmark) for key, entry in entries.items() if entry.bookmark]
        db.executemany("INSERT INTO bookmarks VALUES (?, ?, ?, ?)", bookmarks)
        uses = [(key, text) for key, entry in entries.items() for text in entry.texts]
        db.executemany("INSERT INTO text_uses VALUES (?, ?)", uses)
        texts = {key: self._texts[key] for _, key in uses if key in self._texts}
        db.executemany("INSERT OR IGNORE INTO texts VALUES (?, ?)", texts.items())

    def forget_deleted(self, exists: Callable[[str], bool]) -> None:
        """What its owner deleted must not live on here."""
        self.save()
        if self._db is None:
            return
        with suppress(sqlite3.Error), self._db as db:
            paths = (path.decode("utf-8", "surrogatepass") for (path,) in db.execute("SELECT path FROM paths"))
            deleted = [id_of(path) for path in paths if not exists(path)]
            if deleted or self._has_new_logs:
                _delete(db, deleted, "logs", "stamps", "paths", "bookmarks", "text_uses")
                db.execute("DELETE FROM texts WHERE key NOT IN (SELECT key FROM text_uses)")


def _delete(db: sqlite3.Connection, ids: Iterable[int], *tables: str) -> None:
    for table in tables:
        if db.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone():
            db.executemany(f"DELETE FROM {table} WHERE id = ?", zip(ids))
