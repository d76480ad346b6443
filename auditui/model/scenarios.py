"""The figures of one scenario, as the document holds them."""

from msgspec import Struct

from auditui.model.amounts import Amount, Totals
from auditui.model.usage import Kind


class Baseline(Struct):
    """The measures of a task, where a task is a run."""

    runs: int = 0
    input_per_run: float = 0
    output_per_run: float = 0
    reasoning_per_run: float = 0
    tool_calls_per_run: float = 0
    requests_per_run: float = 0
    cache_hit_rate: float = 0
    cost_per_completed_task: float | None = None
    failed: int = 0
    interrupted: int = 0
    corrections: int = 0
    repeats: int = 0
    failed_calls: int = 0
    seconds_per_run: float = 0


class JobWeek(Struct):
    """A job's last seven days, hour by hour. Each byte is a count, and stops at 255."""

    start: float
    """The local midnight at which the first hour begins."""
    runs: bytes
    news: bytes
    """The runs that had something to report."""


class JobFacts(Struct):
    """Each run is counted in one of `silent`, `failed`, `undelivered` and `delivered`."""

    schedule: str
    state: str
    """`on`, `off`, `removed` or `script`."""
    silent_share: float
    tokens_per_run: float
    monthly: Amount
    tools_called: list[str]
    id: str = ""
    delivery: str = ""
    """The kind of place that its answers go to."""
    silent: int = 0
    failed: int = 0
    undelivered: int = 0
    delivered: int = 0
    failed_in_a_row: int = 0
    """How many of its latest runs failed."""
    last_delivered: float = 0
    week: JobWeek | None = None
    """Only for the most expensive jobs."""


class Tally(Struct, array_like=True):
    """The runs of a scenario that started between two changes to the set-up.

    On most agents a chat keeps the set-up that it opened with, so its runs count from the start of their session.
    """

    start: float
    """When the earlier of the two changes was made; 0 before the first."""
    runs: int
    requests: int
    tokens: int
    weight: float
    parts: list[int]
    list_weight: float
    """Its tokens at their models' plain input prices, which neither the cache nor the share of output moves."""
    failed: int = 0
    undelivered: int = 0
    delivered: int = 0


class ScenarioRow(Struct):
    id: str
    agent: str
    kind: Kind
    name: str
    runs: int
    requests: int
    tokens: int
    cost: float | None
    totals: Totals
    parts: dict[str, int]
    baseline: Baseline
    weekly: Amount
    """What the coming week should cost. Nothing, if it has stopped."""
    models: dict[str, Totals]
    efforts: list[str] = []
    parent: str = ""
    with_helpers: Amount | None = None
    """Its spend together with its subagents and housekeeping."""
    job: JobFacts | None = None
    tallies: list[Tally] = []
    stopped: Amount | None = None
    """If it has stopped: its spend in the period, scaled to a week."""
    weekly_runs: float = 0
    """The runs in `weekly`, or in `stopped`."""
    is_projected: bool = False
    """Its week rests on a few days of logs or a few runs."""
    projected_from_runs: int = 0
    """How many observed runs its week rests on."""
    share: float = 0
    """Of the period's cost."""

    @property
    def weight(self) -> float:
        return self.totals.weight

    @property
    def pace(self) -> Amount:
        """A week at the pace of the period, whether or not it goes on."""
        return self.stopped or self.weekly
