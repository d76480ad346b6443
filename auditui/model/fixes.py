"""Findings, fixes and the plan, as the document holds them."""

from enum import StrEnum

from msgspec import Struct, field

from auditui.model.amounts import Amount
from auditui.model.steps import Step
from auditui.model.targets import Target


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
