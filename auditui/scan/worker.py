"""Parses one log. Runs in a worker process when there is much to read, and in the main one otherwise."""

import gc
import os
import signal
import sqlite3
import threading
from typing import NamedTuple

from auditui.scan.cache import Entry
from auditui.scan.lines import seal, stream
from auditui.scan.log import BAD_RECORD, LineLog, Log, StoreLog
from auditui.text.mask import mask


class Task(NamedTuple):
    reader: type[Log]
    path: str
    stamp: str
    size: int
    modified: float
    since: float = 0
    earlier: Entry | None = None


Result = tuple[Entry, dict[str, str]]
_sent_by_this_worker: set[str] = set()


def parse(task: Task, sent: set[str]) -> Result:
    """`sent` holds the keys of texts that the cache already got from this process."""
    log, offset, mark, stamp = task.reader(path=task.path), 0, 0, task.stamp
    try:
        if isinstance(log, StoreLog):
            log.load(task.since)
        elif isinstance(log, LineLog):
            with open(task.path, "rb", buffering=0) as file:
                earlier = task.earlier
                if earlier and 0 < earlier.offset < task.size and seal(file, earlier.offset) == earlier.seal:
                    resumed = log.unpack(earlier.state, task.path)
                    log, offset = (resumed, earlier.offset) if resumed else (log, 0)
                offset = stream(log, file, offset)
                mark = seal(file, offset)
    except (OSError, sqlite3.Error) as error:
        # No stamp and no offset: a lock or a permission may be gone by the next audit.
        log.problem, stamp, offset = getattr(error, "strerror", None) or str(error), "", 0
    except BAD_RECORD:
        log.problem, offset = "not in a format that this version of auditui knows", 0
    texts = {key: mask(text) for key, text in log.texts.items() if key not in sent}
    sent.update(texts)
    log.texts = {}
    return Entry(os.fsencode(task.path), stamp, offset, mark, log.pack()), texts


def parse_batch(tasks: list[Task]) -> list[Result]:
    return [parse(task, _sent_by_this_worker) for task in tasks]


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
