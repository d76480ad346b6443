"""How the user's decisions become answers. Each function returns new answers and changes nothing."""

from collections.abc import Callable

from msgspec.structs import replace

from auditui.audit import Audit
from auditui.model.answers import Answers
from auditui.model.fixes import Fix
from auditui.model.usage import Kind
from auditui.plan.ranking import conflict

ROUTES = {
    "script": ("cron-needs-no-model",),
    "pre-check": ("cron-without-precheck",),
    "rarer": ("cron-too-frequent",),
    "pause": ("failing-job",),
}
LIGHTER, LEAVE = "lighter", "leave"


def is_on(audit: Audit, answers: Answers, fix: str) -> bool:
    """The answers can be ahead of the plan while that is being worked out."""
    return fix not in answers.rejected and (fix in answers.chosen or any(each.id == fix for each in audit.plan.fixes))


def switched(audit: Audit, answers: Answers, fixes: list[str], *, on: bool) -> Answers:
    if not on:
        return replace(answers, rejected=answers.rejected | set(fixes), chosen=answers.chosen - set(fixes))
    own = [candidate for candidate in audit.candidates if candidate.fix.id in fixes]
    rivals = {other.fix.id for other in audit.candidates for candidate in own if conflict(candidate, other)}
    return replace(answers, rejected=answers.rejected - set(fixes), chosen=(answers.chosen - rivals) | set(fixes))


def reconsidered(audit: Audit, answers: Answers, concerns: Callable[[Fix], bool]) -> Answers:
    """Deciding on the details of a rejected fix takes the rejection back."""
    return replace(answers, rejected=answers.rejected - {fix.id for fix in audit.plan.rejected if concerns(fix)})


def route_of(fix: Fix) -> str:
    return next((route for route, checks in ROUTES.items() if fix.check in checks), LIGHTER)


def routes(fixes: list[Fix]) -> list[str]:
    """The routes that a job's fixes offer, the most thorough first."""
    offered = {route_of(fix) for fix in fixes}
    return [*(route for route in (*ROUTES, LIGHTER) if route in offered), LEAVE]


def current_route(audit: Audit, answers: Answers, fixes: list[Fix]) -> str:
    taken = {route_of(fix) for fix in fixes if is_on(audit, answers, fix.id)}
    return next(route for route in routes(fixes) if route in taken or route == LEAVE)


def routed(answers: Answers, fixes: list[Fix], route: str) -> Answers:
    """A gated or rarer job can still be made lighter, so those fixes stay open to the plan."""
    own = {fix.id for fix in fixes}
    chosen = {fix.id for fix in fixes if route_of(fix) == route}
    open_to_plan = {fix.id for fix in fixes if route_of(fix) == LIGHTER and route != LEAVE}
    return replace(
        answers,
        chosen=(answers.chosen - own) | chosen,
        rejected=(answers.rejected - own) | (own - chosen - open_to_plan),
    )


def default_focus(audit: Audit) -> list[str]:
    """The dearest interactive scenario and the dearest automated one."""
    rows = audit.document.scenarios
    kinds = ((Kind.INTERACTIVE,), (Kind.CRON, Kind.HEARTBEAT, Kind.SCRIPTED))
    return [found for wanted in kinds if (found := next((row.id for row in rows if row.kind in wanted), None))]
