"""Two audits side by side. Money is at the earlier audit's prices, and per week."""

from enum import StrEnum

from msgspec import Struct

from auditui.model.amounts import Amount
from auditui.model.scenarios import Baseline
from auditui.model.targets import Measure
from auditui.model.usage import Kind


class Verdict(StrEnum):
    WORKED = "worked"
    PARTLY = "partly"
    NO_EFFECT = "no-effect"
    WORSE = "worse"
    NOT_APPLIED = "not-applied"
    BROKE_THE_JOB = "broke-the-job"
    TOO_FEW_RUNS = "too-few-runs"

    @property
    def is_final(self) -> bool:
        return self not in (Verdict.NOT_APPLIED, Verdict.TOO_FEW_RUNS)

    @property
    def saves(self) -> bool:
        return self in (Verdict.WORKED, Verdict.PARTLY)


class Reason(StrEnum):
    """Why a fix has its verdict."""

    UNCHANGED = "unchanged"
    CANNOT_TELL = "cannot-tell"
    HABIT_FOUND_AGAIN = "habit-found-again"
    HABIT_NOT_FOUND = "habit-not-found"
    FEW_RUNS = "few-runs"
    UNDER_A_DAY = "under-a-day"
    MADE_AFTER_THE_LOGS = "made-after-the-logs"
    SAME_RUNS = "same-runs"
    JOB_UNSEEN = "job-unseen"
    FELL = "fell"
    DELIVERS_AGAIN = "delivers-again"
    SAME = "same"
    ROSE = "rose"
    COST_ROSE = "cost-rose"
    JOB_FAILS = "job-fails"
    JOB_STILL_FAILS = "job-still-fails"
    JOB_GONE = "job-gone"
    JOB_STOPPED = "job-stopped"
    DELIVERY_FAILS = "delivery-fails"
    NO_MESSAGES = "no-messages"


class Unseen(StrEnum):
    """What the logs cannot show about a job."""

    SCRIPT = "script"
    """It has no transcript, so neither its runs nor its messages can be counted."""
    PRECHECK = "precheck"
    """Its pre-check has not woken the model, so nothing shows that the check runs."""


class Messages(Struct):
    """The answers that a job delivered."""

    before: int
    after: int | None
    """Since the change; None for a script."""
    expected: float
    """What the time since the change would have brought at the earlier rate."""
    is_worse: bool


class FixResult(Struct):
    id: str
    check: str
    agent: str
    subject: str
    title: str
    planned: str
    """When the audit that planned it was made."""
    verdict: Verdict
    why: Reason
    measured_as: Measure
    predicted: float
    promised: Amount
    """In a week: on top of the fixes before it in the plan, or by itself if it was not in the plan."""
    is_in_plan: bool
    measured: float | None = None
    """Like `predicted`, the share by which the measure falls."""
    saved: Amount | None = None
    """In a week with as much work as the earlier one; None until that is measured."""
    before: float | None = None
    after: float | None = None
    is_per_task: bool = False
    """Its runs are counted for each task that sets them off, and not for each day."""
    runs: int = 0
    """How many runs the measurement rests on."""
    cost_change: float | None = None
    """Of the same work, as a share."""
    shared_with: int = 0
    """How many other fixes the same fall belongs to."""
    made_at: float | None = None
    job: str = ""
    """The name of the job that `why` and `messages` are about."""
    messages: Messages | None = None
    unseen: Unseen | None = None
    measure: str = ""
    reason: str = ""
    """`measured_as` and `why`, in words."""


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


class Span(Struct):
    since: str
    until: str
    days: float
    totals: Side
    quality: Baseline
    spent: Amount
    """Observed, in `days`."""
    weekly: Amount
    """A week at that pace."""
    stopped: Amount
    """The part of `weekly` that has stopped. The rest is the audit's own weekly figure."""
    is_projected: bool


class Direction(StrEnum):
    FELL = "fell"
    ROSE = "rose"
    SAME = "same"
    """No further apart than two ordinary weeks can be."""
    UNKNOWN = "unknown"
    """One period has no usage, or under a day of it."""


class Change(Struct):
    """Of the whole weekly spend, whatever caused it."""

    direction: Direction
    share: float | None


class SignName(StrEnum):
    FAILED = "failed"
    INTERRUPTED = "interrupted"
    CORRECTED = "corrected"
    ASKED_AGAIN = "asked-again"
    FAILED_CALLS = "failed-calls"
    RUN_SECONDS = "run-seconds"
    COST_PER_TASK = "cost-per-task"


class Sign(Struct):
    """A sign of quality, for each task."""

    name: SignName
    before: float | None
    after: float | None
    is_worse: bool


class Origin(Struct):
    """The earlier audit."""

    name: str
    """Its file's name; empty if it was not read from a file."""
    created: str
    source: list[str]


class Comparison(Struct):
    format: int
    demo: bool
    baseline: Origin
    before: Span
    after: Span
    change: Change
    promised: Amount
    """In a week, by those fixes of the baseline's plan that have been measured."""
    saved: Amount
    """In a week, by all of the baseline's fixes, in the plan or not."""
    cost: Split | None
    tokens: Split
    scenarios: list[ScenarioChange]
    """The most expensive first."""
    fixes: list[FixResult]
    verdicts: dict[Verdict, int]
    """How many of the plan's fixes have each."""
    other_verdicts: dict[Verdict, int]
    """The same for the fixes that were made outside the plan."""
    signs: list[Sign]
    warnings: list[str]
    note: str = ""
    """The user's own judgement of quality."""
