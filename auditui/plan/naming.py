"""Finds the fixes that a user names on the command line."""

from collections.abc import Iterable

from auditui.model.errors import AuditError
from auditui.model.fixes import Fix, Plan
from auditui.model.snapshot import same_fix
from auditui.wording import say


def named(plan: Plan, names: Iterable[str]) -> list[Fix]:
    """A name is a fix's id, or a check, which stands for its fixes in the plan."""
    by_id = {fix.id: fix for name in names for fix in _named(plan, name)}
    return list(by_id.values())


def _named(plan: Plan, name: str) -> list[Fix]:
    of_the_check = [fix for fix in plan.all_fixes if fix.check == name]
    if of_the_check:
        planned = [fix for fix in plan.fixes if fix.check == name]
        if not planned:
            raise AuditError(say("apply.not-in-plan", name=name, others=", ".join(fix.id for fix in of_the_check)))
        return planned
    check, _, _ = name.rpartition("-")
    found = [fix for fix in plan.all_fixes if fix.check == check and same_fix(fix.id, name)]
    if not found:
        raise AuditError(say("apply.unknown", name=name))
    if len(found) > 1:
        raise AuditError(say("apply.ambiguous", name=name, others=", ".join(fix.id for fix in found)))
    return found
