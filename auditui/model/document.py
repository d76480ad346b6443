"""The audit as one document: the JSON output, a saved audit, and what every report is drawn from.

It holds numbers, names and short masked excerpts. In its sentences, backticks mark code and nothing else is markup.
"""

from enum import StrEnum

from msgspec import Struct, field

from auditui.model.steps import Step
from auditui.model.usage import Kind

FORMAT = 1


class Amount(Struct):
    tokens: int = 0
    cost: float | None = 0.0
    """API-equivalent dollars for the priced tokens; None when none of them is priced."""
    unpriced_tokens: int = 0
    weight: float = 0.0
    """What it is ranked by: its cost, with unpriced tokens at the mean price of the others."""

    @property
    def is_partly_priced(self) -> bool:
        return self.cost is not None and self.unpriced_tokens > 0.005 * self.tokens

    def per(self, count: float) -> "Amount":
        return Amount(
            round(self.tokens / count),
            self.cost and self.cost / count,
            round(self.unpriced_tokens / count),
            self.weight / count,
        )


class Totals(Amount):
    requests: int = 0
    fresh_input: int = 0
    cache_read: int = 0
    cache_write: int = 0
    output: int = 0
    reasoning: int = 0
    cache_write_1h: int = 0

    @property
    def input(self) -> int:
        return self.fresh_input + self.cache_read + self.cache_write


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


class Heavy(Struct):
    """One file, server, skill or tool result among the dearest."""

    part: str
    name: str
    size: int
    times_sent: int
    spend: Amount
    inferred: bool = False


class Finding(Struct):
    check: str
    agent: str
    subject: str
    scenario: str
    title: str
    evidence: list[str]
    at_stake: Amount | None = None
    note: str = ""
    """Why no fix follows, or that it is mended."""
    fixes: list[str] = []


class Basis(StrEnum):
    MEASURED = "measured"
    ESTIMATED = "estimated"
    EXPERIMENT = "experiment"


class Target(Struct):
    """How a later audit can tell whether a fix was made and what it did."""

    scenarios: list[str]
    measure: str
    """A part, for its tokens per request; or `request-size`, `run-size`, `run-count`, `price` or `list-price`."""
    share: float = 0
    """The fall in that measure that this fix alone predicts."""
    watch: list[str] = []
    """Keys of the fingerprint that making the fix changes."""


class Fix(Struct):
    id: str
    check: str
    agent: str
    subject: str
    title: str
    group: str
    """The job or file that it belongs to."""
    basis: Basis
    saving: Amount
    weekly_saving: Amount
    steps: list[Step]
    evidence: list[str]
    risk: str
    minutes: int
    then: str
    validate: str
    undo: str
    target: Target
    assumption: str = ""
    per_request: int = 0
    """Tokens that it takes out of each request, when there are no logs to price that with."""
    validator: list[str] = []
    files: dict[str, str] = {}
    """A digest of each file that it edits, as of the audit."""


class Experiment(Struct):
    name: str
    agent: str
    title: str
    low: float
    high: float
    """Dollars a week, net of its standing cost."""
    evidence: list[str]
    steps: list[Step]


class Plan(Struct):
    saving: Amount = field(default_factory=Amount)
    weekly_saving: Amount = field(default_factory=Amount)
    fixes: list[Fix] = []
    """In order. Each saving is on top of the fixes before it."""
    alternatives: list[Fix] = []
    """Left out for a better route or for being small. Each saving is that of the fix alone."""
    rejected: list[Fix] = []
    experiments: list[Experiment] = []


class Outcome(StrEnum):
    FINDING = "finding"
    PASS = "pass"
    NOT_APPLICABLE = "not applicable"
    MISSING_DATA = "missing data"
    ERROR = "error"


class CheckRow(Struct):
    id: str
    step: int
    outcome: Outcome
    detail: str = ""


class RuleRow(Struct):
    number: int
    title: str
    outcome: Outcome
    checks: list[str]


class Coverage(Struct):
    agent: str
    title: str
    folder: str
    version: str
    requests: int
    first_seen: str
    last_seen: str
    lines_skipped: int
    unpriced_models: list[str]
    warnings: list[str]
    notes: list[str]
    cannot_see: list[str]


class Document(Struct):
    format: int
    version: str
    created: str
    demo: bool
    since: str
    until: str
    start: float
    end: float
    days: float
    """Days of the period that the logs cover."""
    source: list[str]
    """The options that choose the same homes again."""
    totals: Totals
    side_usage: Totals
    weekly: Amount
    parts: dict[str, int]
    part_spend: dict[str, Amount]
    baseline: Baseline
    by_day: dict[str, Amount]
    by_model: dict[str, Totals]
    rates: dict[str, list[float]]
    """Dollars per million tokens by model: fresh, cache read, cache write, one-hour write, output."""
    scenarios: list[ScenarioRow]
    heaviest: list[Heavy]
    findings: list[Finding]
    plan: Plan
    checks: list[CheckRow]
    rules: list[RuleRow]
    coverage: list[Coverage]
    fingerprint: dict[str, str]
    """The set-up as sizes, counts and digests, to tell later whether a fix was made."""
    context_files: dict[str, int] = {}
    """Tokens that each always-loaded file adds to a request, for installs with no logs to show more."""
    changed: dict[str, float] = {}
    """When keys of the fingerprint changed, where that is known and falls in the period."""
    questions: dict[str, str] = {}
    """The user's own questions, with their answers."""

    @property
    def at_weekly_rate(self) -> Amount:
        """The period's spend, scaled to seven days."""
        return self.totals.per(max(1, self.days) / 7)
