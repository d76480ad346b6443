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


class JobFacts(Struct):
    schedule: str
    state: str
    """`on`, `off`, `removed` or `script`."""
    silent_share: float
    tokens_per_run: float
    monthly: Amount
    tools_called: list[str]


class Tally(Struct, array_like=True):
    """A scenario's runs in the sessions that started between two changes to the set-up."""

    start: float
    runs: int
    requests: int
    tokens: int
    weight: float
    parts: list[int]
    list_weight: float
    """Its tokens at their models' plain input prices, which neither the cache nor the share of output moves."""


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
    models: dict[str, Totals]
    efforts: list[str] = []
    parent: str = ""
    with_helpers: Amount | None = None
    """Its spend together with its subagents and housekeeping."""
    job: JobFacts | None = None
    tallies: list[Tally] = []

    @property
    def weight(self) -> float:
        return self.totals.weight
