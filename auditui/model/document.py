"""The audit as one document: the JSON output, a saved audit, and what every report is drawn from.

It holds numbers, names and references to the logs. In its sentences, backticks mark code and nothing else is markup.
"""

from enum import StrEnum

from msgspec import Struct

from auditui.model.amounts import Amount, Totals
from auditui.model.drivers import Driver, Ending, Limit
from auditui.model.fixes import Finding, Plan
from auditui.model.period import Period
from auditui.model.scenarios import Baseline, ScenarioRow
from auditui.model.snapshot import Applied, Snapshot
from auditui.model.tables import BlockRow, ResultRow, ServerRow, SessionRow

FORMAT = 2


class Heavy(Struct):
    """One file, server, skill or tool result among the dearest."""

    part: str
    name: str
    size: int
    times_sent: int
    spend: Amount
    inferred: bool = False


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
    windows: dict[str, Period] = {}
    """For each agent with usage, the part of the period that its logs cover."""
    is_projected: bool = False
    """Much of `weekly` rests on a few days of logs or a few runs."""
    setup: dict[str, Snapshot] = {}
    """Each agent's set-up, to tell later whether a fix was made."""
    applied: list[Applied] = []
    """The fixes that auditui has made in these homes."""
    drivers: list[Driver] = []
    """The bill by cause, largest first."""
    endings: dict[Ending, float] = {}
    """The share of the bill whose drivers end in each way."""
    limits: list[Limit] = []
    conversation: dict[str, Amount] = {}
    """The part `conversation`, by what was said."""
    sessions: list[SessionRow] = []
    """The most expensive ones, as are the results."""
    results: list[ResultRow] = []
    blocks: list[BlockRow] = []
    servers: list[ServerRow] = []
    job_share: float = 0
    """Of the cost, for scheduled jobs and heartbeats with their subagents."""
    price_list: str = ""
    """The edition of the list that priced it."""

    @property
    def at_weekly_rate(self) -> Amount:
        """The period's spend, scaled to seven days."""
        return self.totals.per(max(1, self.days) / 7)
