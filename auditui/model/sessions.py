"""All sessions of one install."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from auditui.model.columns import Compressed, Nested, Records
from auditui.model.requests import Options, Requests
from auditui.model.usage import Item, Run, Session

_PACKED_TOGETHER = 128


class RequestColumn:
    def __init__(self) -> None:
        self.data = Compressed[bytes]()
        self.options: list[tuple[Options, ...]] = []
        self.last_times = array("d")

    def extend(self, values: list[Requests]) -> None:
        self.data.extend([requests.data for requests in values])
        self.options += [requests.options for requests in values]
        self.last_times.extend([requests.last_time for requests in values])

    def __getitem__(self, position: int) -> Requests:
        return Requests(self.data[position], self.options[position])

    def __iter__(self) -> Iterator[Requests]:
        return map(Requests, self.data, self.options)


class PlacedRun(NamedTuple):
    position: int
    """Among all runs of the install."""
    run: Run
    project: str


class Sessions:
    """In the order in which they were added. What it hands out is a copy."""

    def __init__(self, sessions: Iterable[Session] = ()) -> None:
        runs = Records(Run, time=array("d"))
        items = Records(Item, at=array("i"), size=array("d"), chars=array("i"), call=array("Q"), result=array("Q"))
        self._records = Records(
            Session,
            id=Compressed[str](),
            log=Compressed[str](),
            started=array("d"),
            fixed_prompts=[],  # sessions share these as objects, and hashing one with all its pieces is slow
            requests=RequestColumn(),
            runs=Nested(runs),
            items=Nested(items),
        )
        self._waiting: list[Session] = []
        for session in sessions:
            self.append(session)

    def append(self, session: Session) -> None:
        self._waiting.append(session)
        if len(self._waiting) == _PACKED_TOGETHER:
            self._pack()

    def _pack(self) -> None:
        if self._waiting:
            self._records.extend(self._waiting)
            self._waiting = []

    @property
    def records(self) -> Records[Session]:
        self._pack()
        return self._records

    @property
    def requests(self) -> RequestColumn:
        column: RequestColumn = self.records.column("requests")
        return column

    @property
    def runs(self) -> Nested[Run]:
        column: Nested[Run] = self.records.column("runs")
        return column

    @property
    def items(self) -> Nested[Item]:
        column: Nested[Item] = self.records.column("items")
        return column

    def __len__(self) -> int:
        return len(self.records)

    def __iter__(self) -> Iterator[Session]:
        return iter(self.records)

    def with_id(self, session_id: str) -> Session | None:
        for position, known in enumerate(self.records.column("id")):
            if known == session_id:
                return self.records[position]
        return None

    def last_started(self, positions: Iterable[int] | None = None) -> Session | None:
        """Of those at these positions, or of all."""
        return self._latest(range(len(self)) if positions is None else positions, self.records.column("started"))

    def last_used(self, test: Callable[[Session], object] = lambda _: True) -> Session | None:
        """Of those whose pattern passes the test."""
        return self._latest(self.records.where(test), self.requests.last_times)

    def _latest(self, positions: Iterable[int], times: Sequence[float]) -> Session | None:
        position = max(positions, key=times.__getitem__, default=None)
        return None if position is None else self.records[position]

    def runs_where(self, test: Callable[[Run], object]) -> list[PlacedRun]:
        """The test cannot see a run's time."""
        runs = self.runs
        projects = [session.project for session in self.records.examples()]
        found = []
        for position in runs.records.where(test):
            pattern = self.records.pattern[runs.owner_of(position)]
            found.append(PlacedRun(position, runs.records[position], projects[pattern]))
        return found

    def store_runs(self, changed: Iterable[PlacedRun]) -> None:
        """Takes runs back once the set-up has shown which job they belong to."""
        runs = self.runs.records
        for placed in changed:
            runs.change_pattern(placed.position, placed.run)
