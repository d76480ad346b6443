"""Read-only access to an agent's SQLite files, live ones included.

SQLite makes `-wal` and `-shm` files beside a database even to read it. Left there by another account, they stop the
agent from writing. So a database is opened in the usual way only while both files are there and cannot go away.
"""

import os
import shutil
import sqlite3
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import BinaryIO

from auditui.wording import say

_LOCK_WAIT_SECONDS = 2
_RETRY_SECONDS = 0.01
# From SQLite's description of its file format.
_MODE_OFFSET = 18
_WRITE_AHEAD_MODE = b"\x02"
_SHARED_LOCK_START = 2**30 + 2
_SHARED_LOCK_BYTES = 510


@contextmanager
def open_database(path: str | Path) -> Iterator[sqlite3.Connection]:
    path = Path(path)
    with path.open("rb") as file:
        file.seek(_MODE_OFFSET)
        writes_ahead = file.read(1) == _WRITE_AHEAD_MODE
        is_held = writes_ahead and _hold(file)
        has_log = os.path.isfile(f"{path}-wal")
        if not writes_ahead and not has_log:
            connection = _connected(path, "mode=ro")
        elif is_held and has_log and os.path.isfile(f"{path}-shm"):
            connection = _connected(path, "mode=ro&readonly_shm=1")
        elif has_log:
            connection = _copied(path)
        else:
            connection = _at_rest(path)
        with connection as db:
            yield db


def _hold(file: BinaryIO) -> bool:
    """Takes the lock of a reader. An agent that closes the database then leaves its two files in place."""
    if sys.platform == "win32":  # new files get the folder's rights there, so they lock nobody out
        return True
    import fcntl

    deadline = time.monotonic() + _LOCK_WAIT_SECONDS
    while time.monotonic() < deadline:
        try:
            fcntl.lockf(file, fcntl.LOCK_SH | fcntl.LOCK_NB, _SHARED_LOCK_BYTES, _SHARED_LOCK_START)
        except (BlockingIOError, PermissionError):  # the agent is closing it, or has it all to itself
            time.sleep(_RETRY_SECONDS)
        except OSError:  # this file system has no locks
            return False
        else:
            return True
    return False


@contextmanager
def _connected(path: Path, options: str) -> Iterator[sqlite3.Connection]:
    address = f"{path.absolute().as_uri()}?{options}"
    with closing(sqlite3.connect(address, uri=True, timeout=_LOCK_WAIT_SECONDS)) as db:
        db.text_factory = lambda data: data.decode("utf-8", "replace")
        db.row_factory = sqlite3.Row
        db.execute("BEGIN")  # one snapshot for all queries, while the agent goes on writing
        db.execute("SELECT count(*) FROM sqlite_master")
        yield db


@contextmanager
def _at_rest(path: Path) -> Iterator[sqlite3.Connection]:
    """Nobody has it open, so it is read with no locks. That is sound only if nobody writes meanwhile."""
    before = path.stat().st_mtime_ns
    with _connected(path, "immutable=1") as db:
        yield db
    if path.stat().st_mtime_ns != before:
        raise sqlite3.OperationalError(say("unread.changed-meanwhile"))


@contextmanager
def _copied(path: Path) -> Iterator[sqlite3.Connection]:
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "copy")
        shutil.copyfile(f"{path}-wal", f"{copy}-wal")
        shutil.copyfile(path, copy)
        with _connected(copy, "mode=ro") as db:
            yield db


def columns(db: sqlite3.Connection, table: str) -> set[str]:
    """Empty when the table does not exist."""
    return {row[0] for row in db.execute("SELECT name FROM pragma_table_info(?)", (table,))}


def select(db: sqlite3.Connection, table: str, *names: str) -> str:
    """The start of a query in which columns that this version lacks are NULL."""
    present = columns(db, table)
    chosen = (name if name in present else f"NULL AS {name}" for name in names)
    return f"SELECT {', '.join(chosen)} FROM {table}"
