"""What a check gives back when it has a cure: the change, its steps, and what it does to the period's requests."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from auditui.analysis.effects import Effect
from auditui.analysis.scenarios import Scenario
from auditui.model.drivers import Cause
from auditui.model.errors import Refused
from auditui.model.fixes import Finding, Safety, Standing, Value
from auditui.model.job import Job
from auditui.model.steps import Recipe
from auditui.model.targets import Measure, Watch


class Effects(NamedTuple):
    """Arithmetic on billed tokens has only `expected`. An estimate also has the two ends of its range."""

    expected: list[Effect]
    worst: list[Effect] | None = None
    best: list[Effect] | None = None


class Assumption(NamedTuple):
    """A number that the logs cannot give."""

    worst: float
    expected: float
    best: float

    @classmethod
    def of_what_is_left(cls, share: float) -> "Assumption":
        """At worst the cut is half as deep as expected, and at best half as much is left."""
        return cls(worst=(1 + share) / 2, expected=share, best=share / 2)

    def effects(self, given: Callable[[float], list[Effect]]) -> Effects:
        return Effects(given(self.expected), given(self.worst), given(self.best))


FOLLOWED = Assumption(worst=0.3, expected=0.6, best=1.0)
"""The share of occasions on which a habit or an instruction is followed."""


class Route(Enum):
    """A job is replaced, or woken less often, in one way only. A replaced job needs no other fix."""

    REPLACES_THE_JOB = auto()
    FEWER_RUNS = auto()


@dataclass
class Proposal:
    """Several with the same `key` are one fix with a choice of `value`. The first of them is the one on offer."""

    finding: Finding
    wording: str
    """Its section in the wording, which has its title, risk, question and assumption. `words` fills those."""
    lever: Callable[[], Recipe]
    effects: Effects
    scenarios: list[Scenario]
    measure: Measure
    causes: tuple[Cause, ...]
    """The drivers that it lowers."""
    safety: Safety = Safety.ASK
    standing: Standing = Standing.PLANNED
    words: dict[str, object] = field(default_factory=dict)
    key: str = ""
    """Tells it from the check's other fixes, and stays the same from one audit to the next."""
    group: str = ""
    watch: list[Watch] = field(default_factory=list)
    minutes: int = 1
    job: Job | None = None
    """The one job that it changes."""
    route: Route | None = None
    reaches_jobs: bool = False
    """It is a setting that can also change what jobs do."""
    is_repair: bool = False
    """It cannot weaken its job, and is worth making even if it saves nothing."""
    delay_minutes: int = 0
    value: Value | None = None
    label: str = ""
    """The value in words."""
    compactions: int | None = None
    per_request: int = 0
    is_answered: bool = False
    """The user's own answers shaped it, so it is no guess and no floor applies."""


def refusal(reason: str) -> Callable[[], Recipe]:
    """The lever of a saving that can be priced and must not be taken."""

    def refuse() -> Recipe:
        raise Refused(reason)

    return refuse


def first_of(*levers: Callable[[], Recipe]) -> Callable[[], Recipe]:
    """A real setting where the agent has one, and else a habit."""

    def lever() -> Recipe:
        for preferred in levers[:-1]:
            try:
                return preferred()
            except Refused:
                continue
        return levers[-1]()

    return lever
