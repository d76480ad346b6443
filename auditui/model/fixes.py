"""Findings, fixes and the plan, as the document holds them."""

from enum import StrEnum

from msgspec import Struct, field

from auditui.model.amounts import Amount
from auditui.model.facts import Fact
from auditui.model.steps import Step
from auditui.model.targets import Target

Value = int | str
"""What the user can choose for a fix: a ceiling, an interval, a model."""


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
    facts: list[Fact] = []
    """What each line of the evidence was made from."""
    is_headline: bool = False
    """It explains so much that the opening names it, even with no fix in the plan."""


class Basis(StrEnum):
    MEASURED = "measured"
    ESTIMATED = "estimated"
    EXPERIMENT = "experiment"


class Safety(StrEnum):
    SAFE = "safe"
    """Behaviour is the same by construction."""
    ASK = "ask"
    """It is right only if the user knows something that the logs do not."""
    HABIT = "habit"
    """There is nothing to apply."""


class Standing(StrEnum):
    """Why a fix is inside the plan's total, or not."""

    PLANNED = "planned"
    QUESTION = "question"
    """It rests on a guess, until the user says yes."""
    TRADE_OFF = "trade-off"
    """Cheaper, at a price in quality or convenience."""
    OTHER_ROUTE = "other-route"
    """A planned fix does the same better."""
    SMALL = "small"
    REJECTED = "rejected"


class Range(Struct):
    """The saving if the assumption turns out badly, and if it turns out well."""

    low: Amount
    high: Amount
    weekly_low: Amount
    weekly_high: Amount


class Choice(Struct):
    """One value that a fix can take, priced as the fix is."""

    value: Value
    label: str
    weekly_saving: Amount
    range: Range | None
    max_delay_minutes: int
    compactions: int | None = None
    """How many a ceiling would have added in the period."""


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
    """What the audited period would have cost less."""
    weekly_saving: Amount
    """Projected."""
    steps: list[Step]
    evidence: list[str]
    """Its finding's title, then that finding's evidence."""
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
    safety: Safety = Safety.ASK
    max_delay_minutes: int = 0
    """How much later news can arrive."""
    question: str = ""
    """For an `ask` fix or a trade-off. Yes means: make the fix."""
    standing: Standing = Standing.PLANNED
    step: int = 0
    """The step of the audit that it belongs to."""
    job: str = ""
    facts: list[Fact] = []
    """What each line of the evidence was made from."""
    range: Range | None = None
    runs_seen: int = 0
    """How many runs the weekly saving is projected from."""
    value: Value | None = None
    choices: list[Choice] = []
    excludes: list[str] = []
    """Other routes to the same saving."""
    is_answered: bool = False
    """The user has said yes to it."""
    by_hand: bool = False
    """auditui can make none of its steps here."""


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
    """Largest first. No token is in two of their savings."""
    alternatives: list[Fix] = []
    """Outside the total. A question or a trade-off is priced on top of the plan, and any other by itself."""
    rejected: list[Fix] = []
    experiments: list[Experiment] = []
    weekly_after: Amount = field(default_factory=Amount)
    """The projected week with the plan made."""
    weekly_share: float = 0
    """The weekly saving as a share of the projected week."""
    minutes: int = 0

    @property
    def open_choices(self) -> list[Fix]:
        """The questions and trade-offs that the user has not decided."""
        return [fix for fix in self.alternatives if fix.standing in (Standing.QUESTION, Standing.TRADE_OFF)]

    @property
    def all_fixes(self) -> list[Fix]:
        return [*self.fixes, *self.alternatives, *self.rejected]
