"""Turns paths into parsed logs: from the cache where it can, and in parallel where it pays."""

import os
import pickle
import stat
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any, cast

from msgspec import DecodeError, Struct, msgpack

from auditui.model.errors import AuditError
from auditui.scan.cache import Cache, ParsedLog, id_of
from auditui.scan.disk import cause_of
from auditui.scan.log import L, Log, Reader, StoreReader
from auditui.scan.worker import NO_STAMP, Task, parse, parse_batch, start_worker
from auditui.wording import say

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor

AnyReader = type[Reader[Any]]
Progress = Callable[[int, int], None]
"""Called with bytes read and bytes known so far. It may raise `Cancelled`."""

PARALLEL_FROM_BYTES = 24 * 2**20
_LEAST_BATCH_BYTES = 2**20
_MOST_BATCH_BYTES = 128 * 2**20
"""A worker that ends a batch while this process still loads has to wait, so the first ones take a while."""
_MOST_WORKERS = 8
_LOGS_PER_QUERY = 400
_MANY_LOGS = 20_000
"""Python gives memory back in whole blocks. What is made or loaded beside so many paths would keep theirs in use."""
_CLOCK_SLACK_SECONDS = 3600


class _State(Struct, gc=False):
    stamp: int
    """Changes with the file."""
    size: int
    modified: float


class _Batch(Struct):
    tasks: bytes
    """Pickled."""
    unread_bytes: int


class Scanner:
    """Logs are parsed into the cache, and handed out from there one by one, so that few are in memory at once."""

    def __init__(
        self,
        cache: Cache,
        since: float,
        progress: Progress | None = None,
        meanwhile: Callable[[], object] | None = None,
    ) -> None:
        """`meanwhile` is work for this process while it waits for its workers."""
        self.cache = cache
        self.since = since
        self._meanwhile = meanwhile
        self._progress = progress or (lambda done, total: None)
        self._bytes_read = 0
        self._bytes_known = 0
        self._recent: dict[str, float] = {}
        """The files to hand out, each with the time of its last change."""
        self._older: set[str] = set()
        """Those that ended before the period, and so are left unread."""
        self._problems: dict[str, str] = {}
        self._sent: set[str] = set()
        self._pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> "Scanner":
        return self

    def __exit__(self, *_: object) -> None:
        self._stop_workers()
        self._recent.clear()
        self._older.clear()

    def _stop_workers(self) -> None:
        if self._pool:
            # Batches under way are waited for: a worker that is killed while it answers blocks the pool for ever.
            self._pool.shutdown(cancel_futures=True)
            self._pool = None

    def forget_deleted(self) -> None:
        self.cache.forget_deleted(lambda path: path in self._recent or path in self._older or os.path.exists(path))

    def has_older(self, paths: Iterable[str]) -> bool:
        """Whether any of these was left unread because it ended before the period."""
        return not self._older.isdisjoint(paths)

    def read(self, reader: type[Reader[L]], paths: list[str], *, however_old: bool = False) -> Iterator[L]:
        """The logs that can hold something from the period. One that cannot be read comes with its `problem`."""
        self.read_ahead({reader: paths}, however_old=however_old)
        decoder = msgpack.Decoder(reader.LOG)
        recent = [path for path in paths if path in self._recent]
        for some in _in_groups(sorted(sorted(recent), key=self._recent.__getitem__)):
            keys = list(map(id_of, some))
            stored = self.cache.logs(keys)
            for path, key in zip(some, keys, strict=True):
                log = self._unpack(reader, decoder, path, stored.get(key, b""))
                log.path = path
                yield cast("L", log)

    def _unpack(self, reader: AnyReader, decoder: "msgpack.Decoder[Log]", path: str, stored: bytes) -> Log:
        if path in self._problems:
            return reader.LOG(problem=self._problems[path])
        try:
            return decoder.decode(stored)
        except (DecodeError, TypeError):  # the cache is damaged, or another audit has it locked
            entry = parse(Task(reader, path, NO_STAMP, size=0, since=self.since), self._sent)
            self.cache.store_log(entry)
        try:
            return decoder.decode(entry.log)
        except DecodeError:
            return reader.LOG(problem=say("unread.odd-values"))

    def read_ahead(self, wanted: Mapping[AnyReader, list[str]], *, however_old: bool = False) -> None:
        """Brings the cache up to date. With all agents' logs in one go, no worker waits between two agents."""
        tasks = self._due(wanted, however_old)
        batches = []
        while some := list(islice(tasks, _MANY_LOGS)):
            batches += _batches(sorted(some, key=lambda task: self._recent[task.path]))
        if batches:
            self._run(batches)

    def _due(self, wanted: Mapping[AnyReader, list[str]], however_old: bool) -> Iterator[Task]:
        for reader, paths in wanted.items():
            unseen = [path for path in paths if path not in self._recent and (however_old or path not in self._older)]
            for some in _in_groups(unseen):
                yield from self._tasks(reader, self._look_at(reader, some, however_old))

    def _look_at(self, reader: AnyReader, paths: list[str], however_old: bool) -> dict[str, _State]:
        """The state of those that can hold something from the period."""
        earliest = 0 if however_old else self.since - _CLOCK_SLACK_SECONDS
        companions = reader.companions if issubclass(reader, StoreReader) else None
        states = {}
        for path in paths:
            try:
                state = _state_with(path, companions(path)) if companions else _state_of(path)
            except OSError as error:
                self._problems[path] = cause_of(error)
                self._recent[path] = 0
                continue
            if state.modified >= earliest:
                self._recent[path] = state.modified
                states[path] = state
            else:
                self._older.add(path)
        return states

    def _tasks(self, reader: AnyReader, states: dict[str, _State]) -> Iterator[Task]:
        """One for each log that has changed, with what the cache has of it."""
        is_store = issubclass(reader, StoreReader)
        since = self.since if is_store else 0
        keys = list(map(id_of, states))
        stamps = self.cache.stamps(keys)
        for key, (path, state) in zip(keys, states.items(), strict=True):
            stamp, whole_since = stamps.get(key, (NO_STAMP, 0))
            if stamp == state.stamp and whole_since <= since:
                continue
            task = Task(reader, path, state.stamp, state.size, since)
            if key not in stamps:
                yield task
            elif is_store:
                yield task._replace(earlier_log=self.cache.logs([key]).get(key))
            else:
                yield task._replace(bookmark=self.cache.bookmark(key))

    def _run(self, batches: list[_Batch]) -> None:
        size = sum(batch.unread_bytes for batch in batches)
        self._bytes_known += size
        has_work_for_two = len(batches) > 1 or self._meanwhile is not None
        if size >= PARALLEL_FROM_BYTES and has_work_for_two:
            results = self._in_parallel(batches)
        else:
            results = ([parse(task, self._sent) for task in pickle.loads(batch.tasks)] for batch in batches)
        for batch, entries in zip(batches, results, strict=True):
            for entry in entries:
                self.cache.store_log(entry)
            self._bytes_read += batch.unread_bytes
            self._progress(self._bytes_read, self._bytes_known)
        self._stop_workers()

    def _in_parallel(self, batches: list[_Batch]) -> Iterator[list[ParsedLog]]:
        import multiprocessing
        from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

        # Forking starts faster, and is safe only on Linux in a process with one thread.
        method = "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
        self._pool = ProcessPoolExecutor(_workers(), multiprocessing.get_context(method), start_worker)
        try:
            results = self._pool.map(parse_batch, [batch.tasks for batch in batches])
            if self._meanwhile and len(self._recent) < _MANY_LOGS:
                self._meanwhile()
            yield from map(pickle.loads, results)
        except BrokenExecutor:
            raise AuditError(say("reading.worker-killed")) from None


def _in_groups(paths: list[str]) -> Iterator[list[str]]:
    for start in range(0, len(paths), _LOGS_PER_QUERY):
        yield paths[start : start + _LOGS_PER_QUERY]


def _state_of(path: str) -> _State:
    file = os.stat(path)
    if not stat.S_ISREG(file.st_mode):
        raise OSError(say("unread.not-a-file"))
    return _State(hash((file.st_size, file.st_mtime_ns, file.st_ino)), file.st_size, file.st_mtime)


def _state_with(path: str, companions: list[str]) -> _State:
    others = [_state_of(companion) for companion in companions if os.path.isfile(companion)]
    states = [_state_of(path), *(state for state in others if state.size)]
    stamp = hash(tuple(state.stamp for state in states))
    return _State(stamp, sum(state.size for state in states), max(state.modified for state in states))


def _workers() -> int:
    return min(os.cpu_count() or 1, _MOST_WORKERS)


def _batches(tasks: list[Task]) -> list[_Batch]:
    """Large files and batches first and small ones last, so that workers seldom wait and all end together."""
    batches: list[list[Task]] = []
    room = 0
    size = sum(task.unread_bytes for task in tasks)
    for task in sorted(tasks, key=lambda task: -(task.unread_bytes // _LEAST_BATCH_BYTES)):
        if room <= 0:
            batches.append([])
            half_a_share = size // (2 * _workers())
            room = min(max(half_a_share, _LEAST_BATCH_BYTES), _MOST_BATCH_BYTES)
        batches[-1].append(task)
        room -= task.unread_bytes
        size -= task.unread_bytes
    return [_Batch(pickle.dumps(batch), sum(task.unread_bytes for task in batch)) for batch in batches]
