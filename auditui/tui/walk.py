"""The way through an audit: its stops in order, and which of them are questions."""

from enum import Enum, auto
from typing import NamedTuple

from auditui.model.document import CheckRow, Document
from auditui.model.fixes import Fix, Safety, Standing
from auditui.model.targets import Measure
from auditui.settings import Question

COSTS_STEP = 1
PLAN_STEP = 7
STEPS = range(COSTS_STEP, PLAN_STEP + 1)
STEPS_WITH_CHECKS = range(COSTS_STEP + 1, PLAN_STEP)
_ALSO_OF_STEP = {"cron-full-context": 3, "cron-full-toolset": 4}
"""Checks on jobs that another step is about too, so that it never looks clean while they have findings."""


class StopKind(Enum):
    """In the order in which they come within a step."""

    OVERVIEW = auto()
    LIMITS = auto()
    COSTS = auto()
    CHECKED = auto()
    """A step with nothing to ask. The walk passes over it."""
    QUESTION = auto()
    OWN_QUESTION = auto()
    PLAN = auto()
    CLOSING = auto()


class Stop(NamedTuple):
    step: int
    kind: StopKind
    key: str = ""
    """The id of the fix that is asked about or pointed at, or the user's own question."""

    @property
    def is_question(self) -> bool:
        return self.kind in (StopKind.QUESTION, StopKind.OWN_QUESTION)


OVERVIEW = Stop(0, StopKind.OVERVIEW)
LIMITS = Stop(COSTS_STEP, StopKind.LIMITS)
COSTS = Stop(COSTS_STEP, StopKind.COSTS)
PLAN = Stop(PLAN_STEP, StopKind.PLAN)
CLOSING = Stop(PLAN_STEP, StopKind.CLOSING)


def checks_of(document: Document, step: int) -> list[CheckRow]:
    return [row for row in document.checks if step in (row.step, _ALSO_OF_STEP.get(row.id))]


def needs_an_answer(fix: Fix) -> bool:
    if fix.standing is Standing.PLANNED:
        return fix.safety is Safety.ASK or bool(fix.question)
    return fix.standing in (Standing.QUESTION, Standing.TRADE_OFF)


def routes(fix: Fix, fixes: dict[str, Fix]) -> list[Fix]:
    """The fix, and then the other ways to wake its job less often. Only one of them can be made."""
    if fix.target.measure is not Measure.RUN_COUNT:
        return [fix]
    others = (fixes[other] for other in fix.excludes if other in fixes)
    return [fix, *(other for other in others if other.target.measure is Measure.RUN_COUNT)]


class Walk:
    """Answers bring new questions and retire others, but never change their order."""

    def __init__(self, document: Document, own_questions: list[Question]) -> None:
        self._order = [OVERVIEW, PLAN, CLOSING]
        self._order += [Stop(step, StopKind.CHECKED) for step in STEPS_WITH_CHECKS]
        self._order += [Stop(question.step, StopKind.OWN_QUESTION, question.ask) for question in own_questions]
        self._order.append(COSTS)
        if any(limit.reached or limit.came_close for limit in document.limits):
            self._order.append(LIMITS)
        self._live: set[Stop] = set()
        self.update(document)

    def update(self, document: Document) -> None:
        fixes = {fix.id: fix for fix in document.plan.all_fixes}
        known = (fixes[stop.key] for stop in self._order if stop.kind is StopKind.QUESTION and stop.key in fixes)
        asked = {route.id for fix in known for route in routes(fix, fixes)}
        for fix in fixes.values():
            if fix.id not in asked and needs_an_answer(fix):
                self._order.append(Stop(fix.step, StopKind.QUESTION, fix.id))
                asked.update(route.id for route in routes(fix, fixes))
        self._order.sort(key=lambda stop: (stop.step, stop.kind.value))
        self._live = {stop for stop in self._order if _is_live(stop, fixes, document)}

    def questions(self, step: int | None = None) -> list[Stop]:
        live = (stop for stop in self._order if stop.is_question and stop in self._live)
        return [stop for stop in live if step in (None, stop.step)]

    def after(self, stop: Stop) -> Stop:
        later = self._order[self._position(stop) + 1 :]
        return next((each for each in later if each in self._live), CLOSING)

    def before(self, stop: Stop) -> Stop:
        earlier = self._order[: self._position(stop)]
        return next((each for each in reversed(earlier) if each in self._live), OVERVIEW)

    def _position(self, stop: Stop) -> int:
        return self._order.index(PLAN if stop.kind is StopKind.PLAN else stop)

    def start_of(self, step: int, key: str = "") -> Stop:
        """The question with this key, or else the step's first stop, or else the list of what it checked."""
        in_step = [stop for stop in self._order if stop.step == step]
        live = [stop for stop in in_step if stop in self._live] or in_step
        return next((stop for stop in live if key and stop.key == key), live[0])

    def passed_over(self, start: Stop, end: Stop) -> list[int]:
        """The steps between two stops that have nothing to ask."""
        return [step for step in range(start.step + 1, end.step) if not self.questions(step)]


def _is_live(stop: Stop, fixes: dict[str, Fix], document: Document) -> bool:
    if stop.kind is StopKind.COSTS:
        return bool(document.drivers)
    if stop.kind is not StopKind.QUESTION:
        return stop.kind is not StopKind.CHECKED
    if stop.key not in fixes:
        return False
    its_routes = routes(fixes[stop.key], fixes)
    return any(needs_an_answer(fix) or fix.standing is Standing.REJECTED for fix in its_routes)
