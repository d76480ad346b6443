"""Which page shows a stop of the walk, or a thing that was opened."""

from auditui.model.document import Outcome
from auditui.model.fixes import Safety
from auditui.model.quotes import Place
from auditui.model.scenarios import ScenarioRow
from auditui.tui import bars
from auditui.tui.lines import step_name
from auditui.tui.messages import Subject, TableName, Tell
from auditui.tui.page import Page
from auditui.tui.pages.closing import ClosingPage
from auditui.tui.pages.costs import CheckedPage, CostsPage, LimitsPage
from auditui.tui.pages.details import DetailsPage
from auditui.tui.pages.evidence import QuotePage, RunPage, RunsPage
from auditui.tui.pages.overview import OverviewPage
from auditui.tui.pages.plan import PlanPage
from auditui.tui.pages.question import OwnQuestionPage, QuestionPage
from auditui.tui.pages.tables import TablesPage
from auditui.tui.state import State
from auditui.tui.walk import Stop, StopKind, checks_of
from auditui.wording import say

_MOST_BESIDE_A_QUESTION = 2
_ROOMY_LINES = 30
_PAGES = {
    StopKind.OVERVIEW: OverviewPage,
    StopKind.LIMITS: LimitsPage,
    StopKind.COSTS: CostsPage,
    StopKind.CHECKED: CheckedPage,
    StopKind.QUESTION: QuestionPage,
    StopKind.OWN_QUESTION: OwnQuestionPage,
    StopKind.PLAN: PlanPage,
    StopKind.CLOSING: ClosingPage,
}


def page_of_stop(state: State) -> Page:
    return _PAGES[state.stop.kind](state)


def page_of_subject(state: State, subject: Subject) -> Page:
    match subject:
        case TableName():
            return TablesPage(state, subject)
        case ScenarioRow():
            return RunsPage(state, subject)
        case Place() if subject.run is not None:
            return RunPage(state, subject)
        case Place():
            return QuotePage(state, subject, shows_cut=True)
        case _:
            return DetailsPage(state, subject)


def passing_notices(state: State, stop: Stop) -> list[Tell]:
    """For the steps on the way to this stop. In a low terminal, many would take the room of a question's evidence."""
    steps = state.walk.passed_over(state.stop, stop)
    notices = [_passing_notice(state, step) for step in steps]
    if not stop.is_question or len(steps) <= _MOST_BESIDE_A_QUESTION or state.app.size.height >= _ROOMY_LINES:
        return notices
    is_whole = not any(bars.unchecked_reason(state.document, step) for step in steps)
    words = say("passed.several" if is_whole else "passed.several-partly", first=steps[0], last=steps[-1])
    return [Tell(words, "good" if is_whole else "muted")]


def _passing_notice(state: State, step: int) -> Tell:
    """What a step with nothing to ask has checked. Missing data never reads as a pass."""
    name = step_name(step)
    reason = bars.unchecked_reason(state.document, step)
    checks = checks_of(state.document, step)
    found = {row.id for row in checks if row.outcome is Outcome.FINDING}
    findings = sum(finding.check in found for finding in state.document.findings)
    safe = [fix for fix in state.document.plan.fixes if fix.step == step and fix.safety is Safety.SAFE]
    if safe:
        return Tell(say("passed.safe", step=name, fixes=len(safe), number=step))
    if findings:
        return Tell(say("passed.findings", step=name, findings=findings, number=step))
    if reason and any(row.outcome is Outcome.PASS for row in checks):
        return Tell(say("passed.partly", step=name, number=step), "muted")
    if reason:
        return Tell(say("passed.unchecked", step=name, reason=reason), "muted")
    return Tell(say("passed.clean", step=name, checked=say(f"step-checks.{step}")))
