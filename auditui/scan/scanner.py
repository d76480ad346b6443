"""Turns paths into parsed logs: from the cache where it can, and in parallel where it pays."""

import os
import stat
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import TYPE_CHECKING, TypeVar

from auditui.model.errors import AuditError
from auditui.scan.cache import Cache
from auditui.scan.log import Log, StoreLog
from auditui.scan.worker import Result, Task, parse, parse_batch, start_worker

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor

L = TypeVar("L", bound=Log)
Place = tuple[type[Log], str]
"""A reader and the path of a log for it."""
Progress = Callable[[int, int], None]
"""Called with bytes read and bytes known so far. It may raise `Cancelled`."""

PARALLEL_FROM_BYTES = 24 * 2**20
_LEAST_BATCH_BYTES = 2**20
_MOST_BATCH_BYTES = 64 * 2**20
_MOST_WORKERS = 8
_CLOCK_SLACK_SECONDS = 3600
_UNEXPECTED = "it holds values of an unexpected type"


class Scanner:
    def __init__(
        self,
        cache: Cache,
        since: float,
        progress: Progress | None = None,
        meanwhile: Callable[[], object] | None = None,
    ) -> None:
        """`meanwhile` is work for this process while it waits for its workers."""
        self._meanwhile = meanwhile
        self.cache = cache
        self.since = since
        self.passed_over = 0
        """Files that ended before the period."""
        self._progress = progress or (lambda done, total: None)
        self._done = self._total = 0
        self._ready: dict[Place, Log | None] = {}
        """None for a file that ended before the period."""
        self._sent: set[str] = set()
        self._pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> "Scanner":
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            # Batches under way are waited for: a worker that is killed while it answers blocks the pool for ever.
            self._pool.shutdown(cancel_futures=True)

    def read(self, reader: type[L], paths: Iterable[str], *, however_old: bool = False) -> list[L]:
        """The logs that can hold something from the period. One that cannot be read comes back with its `problem`."""
        wanted = [(reader, path) for path in sorted(set(paths))]
        self.read_ahead(wanted, however_old=however_old)
        logs = [self._ready.pop(place) for place in wanted]
        self.passed_over += sum(log is None for log in logs)
        return [log for log in logs if isinstance(log, reader)]

    def read_ahead(self, wanted: Iterable[Place], *, however_old: bool = False) -> None:
        """Parses logs for `read` to hand out. With all agents' logs in one go, no worker waits between two agents."""
        ready, tasks = self._ready, []
        for place in dict.fromkeys(wanted):
            if place not in ready or (however_old and ready[place] is None):
                reader, path = place
                try:
                    task = _task(reader, path, self.since)
                    if however_old or task.modified >= self.since - _CLOCK_SLACK_SECONDS:
                        tasks.append(task)
                    else:
                        ready[place] = None
                except OSError as error:
                    ready[place] = reader(path, problem=error.strerror or str(error))
        # The analysis goes through sessions by time, and is far quicker when they lie in memory in that order.
        tasks.sort(key=attrgetter("modified"))
        for task, (entry, texts) in self._run(list(self._uncached(tasks))):
            self.cache.store_log(entry, texts)
            reader, path = task.reader, task.path
            ready[reader, path] = reader.unpack(entry.state, path) or reader(path, problem=_UNEXPECTED)

    def _uncached(self, tasks: list[Task]) -> Iterator[Task]:
        """Takes from the cache the logs that have not changed, and gives the others what it has of them."""
        for task, entry in zip(tasks, self.cache.logs([os.fsencode(task.path) for task in tasks]), strict=True):
            log = entry and task.reader.unpack(entry.state, task.path)
            if entry and log and entry.stamp == task.stamp:
                self._ready[task.reader, task.path] = log
            else:
                yield task._replace(earlier=entry) if log else task

    def _run(self, tasks: list[Task]) -> Iterator[tuple[Task, Result]]:
        size = sum(_unread(task) for task in tasks)
        self._total += size
        batches = _batches(tasks)
        if size < PARALLEL_FROM_BYTES or len(batches) < (1 if self._meanwhile else 2):
            results: Iterator[list[Result]] = ([parse(task, self._sent) for task in batch] for batch in batches)
        else:
            results = self._in_parallel(batches)
        for batch, parsed in zip(batches, results, strict=True):
            yield from zip(batch, parsed, strict=True)
            self._done += sum(map(_unread, batch))
            self._progress(self._done, self._total)

    def _in_parallel(self, batches: list[list[Task]]) -> Iterator[list[Result]]:
        import multiprocessing
        from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

        if self._pool is None:
            # Forking starts faster, and is safe only on Linux in a process with one thread.
            method = "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
            self._pool = ProcessPoolExecutor(_workers(), multiprocessing.get_context(method), start_worker)
        try:
            results = self._pool.map(parse_batch, batches)
            if self._meanwhile:
                self._meanwhile()
            yield from results
        except BrokenExecutor:
            raise AuditError("A reading process was killed, perhaps for lack of memory. Try fewer --days.") from None


def _task(reader: type[Log], path: str, since: float) -> Task:
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):
        raise OSError("not a regular file")
    task = Task(reader, path, _stamp(status), status.st_size, status.st_mtime)
    if not issubclass(reader, StoreLog):
        return task
    companions = (os.stat(other) for other in reader.companions(path) if os.path.isfile(other))
    files = [status, *(other for other in companions if other.st_size)]
    stamp, size = f"{since} {' '.join(map(_stamp, files))}", sum(file.st_size for file in files)
    return Task(reader, path, stamp, size, max(file.st_mtime for file in files), since)


def _stamp(file: os.stat_result) -> str:
    return f"{file.st_size}:{file.st_mtime_ns}:{file.st_ino}"


def _workers() -> int:
    return min(os.cpu_count() or 1, _MOST_WORKERS)


def _unread(task: Task) -> int:
    read = task.earlier.offset if task.earlier else 0
    return task.size - read if read < task.size else task.size


def _batches(tasks: list[Task]) -> list[list[Task]]:
    """Large files and batches first and small ones last, so that workers seldom wait and all end together."""
    batches: list[list[Task]] = []
    room, left = 0, sum(map(_unread, tasks))
    for task in sorted(tasks, key=lambda task: -(_unread(task) // _LEAST_BATCH_BYTES)):
        if room <= 0:
            batches.append([])
            room = min(max(left // (2 * _workers()), _LEAST_BATCH_BYTES), _MOST_BATCH_BYTES)
        batches[-1].append(task)
        room, left = room - _unread(task), left - _unread(task)
    return batches
