"""Two audits side by side. Money is at the earlier audit's prices, and per week."""

from enum import StrEnum

from msgspec import Struct

from auditui.model.scenarios import Baseline
from auditui.model.usage import Kind


class Verdict(StrEnum):
    WORKED = "worked"
    PARTLY = "partly"
    NO_EFFECT = "no-effect"
    WORSE = "worse"
    NOT_APPLIED = "not-applied"
    BROKE_THE_JOB = "broke-the-job"
    TOO_FEW_RUNS = "too-few-runs"


class Side(Struct):
    runs: int
    tokens: int
    tokens_per_run: float
    weekly_tokens: float
    weekly_cost: float | None
    weekly_weight: float


class Split(Struct):
    """A change in weekly spend by cause; below zero is a fall. The three add up to the change."""

    runs: float = 0
    size: float = 0
    price: float = 0


class ScenarioChange(Struct):
    name: str
    kind: Kind
    agent: str
    before: Side | None
    after: Side | None
    cost: Split | None
    tokens: Split


class FixResult(Struct):
    id: str
    check: str
    subject: str
    title: str
    verdict: Verdict
    predicted: float
    measured: float | None
    """Both are the share by which `measure` falls."""
    measure: str
    reason: str
    before: float | None = None
    after: float | None = None


class Span(Struct):
    since: str
    until: str
    days: float
    totals: Side
    quality: Baseline


class Comparison(Struct):
    format: int
    demo: bool
    before: Span
    after: Span
    cost: Split | None
    tokens: Split
    scenarios: list[ScenarioChange]
    fixes: list[FixResult]
    warnings: list[str]
    note: str = ""
    """The user's own judgement of quality."""
