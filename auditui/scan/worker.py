"""Parses one log. Runs in a worker process when there is much to read, and in the main one otherwise."""

import gc
import os
import pickle
import signal
import sqlite3
import threading
import time
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from msgspec import DecodeError, msgpack
from msgspec.structs import replace

from auditui.model.period import DAY
from auditui.scan.cache import Bookmark, ParsedLog
from auditui.scan.disk import cause_of
from auditui.scan.lines import seal, stream
from auditui.scan.log import BAD_RECORD, LineReader, Log, Reader, StoreReader
from auditui.text.mask import mask
from auditui.wording import say

T = TypeVar("T")
NO_STAMP = 0
BOOKMARK_FROM_BYTES = 2**18
"""A smaller file is read again in less time than its reader's state takes to store."""
_GROWING_SECONDS = 2 * DAY
"""A log that has rested for longer is seldom taken up again, and is then read once more from its start."""
_STRAY_LINES = 2
_DAMAGED_SHARE = 0.25


class Task(NamedTuple):
    reader: type[Reader[Any]]
    path: str
    stamp: int
    size: int
    since: float = 0
    bookmark: Bookmark | None = None
    earlier_log: bytes | None = None

    @property
    def unread_bytes(self) -> int:
        if self.bookmark and self.bookmark.offset < self.size:
            return self.size - self.bookmark.offset
        return self.size


_sent_by_this_worker: set[str] = set()


def parse(task: Task, sent: set[str]) -> ParsedLog:
    """`sent` holds the keys of texts that the cache already got from this process."""
    reader = _resumed(task) or task.reader(path=task.path)
    stamp = task.stamp
    bookmark = None
    try:
        log, bookmark = _read(reader, task)
    except (OSError, sqlite3.Error) as error:
        log = task.reader.LOG(problem=cause_of(error))
        stamp = NO_STAMP  # a lock or a permission may be gone by the next audit
    except BAD_RECORD:
        log = task.reader.LOG(problem=say("unread.unknown-format"))
    texts = {key: None if text is None or key in sent else mask(text) for key, text in reader.texts.items()}
    sent.update(texts)
    return ParsedLog(task.path, stamp, task.since, msgpack.encode(log), bookmark, texts)


def _resumed(task: Task) -> Reader[Any] | None:
    """The reader as it was at its bookmark, if the file has only grown since."""
    bookmark = task.bookmark
    if bookmark is None or bookmark.offset >= task.size:
        return None
    with suppress(OSError), open(task.path, "rb", buffering=0) as file:
        reader = _unpacked(bookmark.state, task.reader)
        if isinstance(reader, LineReader) and seal(file, bookmark.offset) == bookmark.seal:
            return replace(reader, path=task.path, offset=bookmark.offset)
    return None


def _unpacked(data: bytes | None, shape: type[T]) -> T | None:
    try:
        return msgpack.decode(data, type=shape) if data else None
    except DecodeError:
        return None


def _read(reader: Reader[Any], task: Task) -> tuple[Log, Bookmark | None]:
    bookmark = None
    if isinstance(reader, StoreReader):
        reader.since = task.since
        log: Log = reader.load(_unpacked(task.earlier_log, reader.LOG))
    else:
        assert isinstance(reader, LineReader)
        log, bookmark = _read_lines(reader)
    log.skipped += reader.skipped
    log.problem = reader.problem or log.problem
    log.last_answer = reader.last_answer
    log.last_activity = reader.last_activity
    return log, bookmark


def _read_lines(reader: LineReader[Any]) -> tuple[Log, Bookmark | None]:
    bookmark = None
    with open(reader.path, "rb", buffering=0) as file:
        if reader.offset:
            file.seek(reader.offset)
        stop = stream(reader, file)
        log: Log = reader.finish()
        if stop.offset >= BOOKMARK_FROM_BYTES and time.time() - os.fstat(file.fileno()).st_mtime < _GROWING_SECONDS:
            # A path need not be valid Unicode, and texts are stored apart.
            state = replace(reader, path="", texts=dict.fromkeys(reader.texts))
            bookmark = Bookmark(stop.offset, seal(file, stop.offset), msgpack.encode(state))
    if stop.is_torn:
        log.skipped += 1
    if reader.skipped > max(_STRAY_LINES, _DAMAGED_SHARE * reader.lines):
        log.problem = say("unread.damaged-lines", skipped=reader.skipped, lines=reader.lines)
    return log, bookmark


def parse_batch(tasks: bytes) -> bytes:
    """Tasks and entries wait in pickled form: as objects, a fleet's would take tens of megabytes."""
    return pickle.dumps([parse(task, _sent_by_this_worker) for task in pickle.loads(tasks)])


def start_worker() -> None:
    """Leaves Ctrl-C to the parent, and ends with it however it ends."""
    import multiprocessing  # a worker has it already, and a command without workers is spared it

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()  # readers build large lists and no cycles

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
