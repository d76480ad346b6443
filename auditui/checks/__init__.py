"""Pure functions from evidence to findings, a module per audit step. Each is named after its check's id."""

from collections.abc import Iterable

from auditui.checks import budget, cache, context, cron, loops, reasoning, results, savers, sessions, skills, tools
from auditui.checks.case import Case, Check, Found, NotApplicable
from auditui.checks.checklist import Rule
from auditui.model.document import CheckRow, Outcome

_MODULES = (budget, reasoning, context, skills, tools, results, loops, sessions, cache, cron, savers)


def function_for(check: str) -> Check:
    name = check.replace("-", "_")
    function: Check = next(getattr(module, name) for module in _MODULES if hasattr(module, name))
    return function


def run_check(case: Case, rule: Rule) -> tuple[list[Found], CheckRow]:
    """The outcome is `pass` even with findings, since the floors may yet drop them all."""

    def ended(outcome: Outcome, detail: str = "", found: Iterable[Found] = ()) -> tuple[list[Found], CheckRow]:
        return list(found), CheckRow(rule.id, rule.step, outcome, detail)

    if rule.needs in ("usage", "jobs") and not case.scenarios:
        return ended(Outcome.MISSING_DATA, "no usage in the period")
    if rule.needs == "jobs" and not any(scenario.is_job for scenario in case.scenarios):
        if any(job.enabled and not job.scripted and not job.builtin for job in case.install.jobs.values()):
            return ended(Outcome.MISSING_DATA, "jobs are set up, and none has a logged run")
        return ended(Outcome.NOT_APPLICABLE, "no job woke a model")
    if rule.needs == "files" and not case.install.files:
        if case.install.missing_projects:
            return ended(Outcome.MISSING_DATA, "the project folders are not there, so their files were not checked")
        return ended(Outcome.NOT_APPLICABLE, "no context files")
    try:
        return ended(Outcome.PASS, found=function_for(rule.id)(case, rule))
    except NotApplicable as reason:
        return ended(Outcome.NOT_APPLICABLE, str(reason))
    except Exception as error:  # one broken check must not end the audit; its message could quote a log
        return ended(Outcome.ERROR, f"{type(error).__name__} in the check; please report it")
