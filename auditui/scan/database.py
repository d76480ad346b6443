"""Read-only access to an agent's SQLite files, live ones included."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

_LOCK_WAIT_SECONDS = 2


def _connect(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, timeout=_LOCK_WAIT_SECONDS)
    try:
        db.text_factory = lambda data: data.decode("utf-8", "replace")
        db.row_factory = sqlite3.Row
        db.execute("BEGIN")  # one snapshot for all queries, while the agent goes on writing
        db.execute("SELECT count(*) FROM sqlite_master")
    except sqlite3.Error:
        db.close()
        raise
    return db


@contextmanager
def open_database(path: str | Path) -> Iterator[sqlite3.Connection]:
    path = Path(path)
    with ExitStack() as stack:
        try:
            db = _connect(path)
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY")):
                raise
            # A write-ahead log needs an index file beside it, which a read-only folder refuses.
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            for suffix in ("", "-wal"):
                if os.path.isfile(f"{path}{suffix}"):
                    shutil.copyfile(f"{path}{suffix}", scratch / f"copy{suffix}")
            db = _connect(scratch / "copy")
        yield stack.enter_context(closing(db))


def columns(db: sqlite3.Connection, table: str) -> set[str]:
    """Empty when the table does not exist."""
    return {row[0] for row in db.execute("SELECT name FROM pragma_table_info(?)", (table,))}


def select(db: sqlite3.Connection, table: str, *names: str) -> str:
    """The start of a query in which columns that this version lacks are NULL."""
    present = columns(db, table)
    return f"SELECT {', '.join(name if name in present else f'NULL AS {name}' for name in names)} FROM {table}"
