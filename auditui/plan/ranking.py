"""Takes the best fix, replays the rest on what remains, and repeats."""

import heapq

from msgspec.structs import replace

from auditui.analysis.replay import Replay
from auditui.checks.checklist import Floors
from auditui.model.amounts import Amount
from auditui.model.answers import Answers
from auditui.model.fixes import Fix, Plan
from auditui.model.steps import EditCrontab
from auditui.plan.candidates import Candidate

_LEAST_PER_REQUEST = 100


def conflict(one: Candidate, other: Candidate) -> bool:
    """A job is replaced, gated or slowed down: one of these, and a replaced job needs no other fix."""
    first, second = one.proposal, other.proposal
    if one is other or first.key != second.key or first.scenarios != second.scenarios or not first.scenarios:
        return False
    return first.replaces_job or second.replaces_job or first.measure == second.measure == "run-count"


def rank(
    candidates: list[Candidate], base: Replay, spend: tuple[Amount, Amount], floors: Floors, answers: Answers
) -> tuple[Plan, Replay]:
    """`spend` is that of the period and that expected in a week. Also returns the ledger as the plan leaves it."""

    def is_worth(candidate: Candidate, saving: Amount, weekly: Amount) -> bool:
        if candidate.fix.id in answers.chosen or candidate.proposal.asked_for:
            return True
        if not candidate.case.scenarios:
            return candidate.fix.per_request >= _LEAST_PER_REQUEST
        is_large = (
            saving.weight >= floors.fix_share * spend[0].weight or weekly.weight >= floors.fix_share * spend[1].weight
        )
        return is_large and weekly.weight >= floors.fix_dollars_a_week

    allowed = [candidate for candidate in candidates if candidate.fix.id not in answers.rejected]
    chosen = [candidate for candidate in allowed if candidate.fix.id in answers.chosen]
    queue = [
        (-candidate.fix.weekly_saving.weight, -candidate.fix.per_request, not candidate.proposal.replaces_job, number)
        for number, candidate in enumerate(allowed)
        if is_worth(candidate, candidate.fix.saving, candidate.fix.weekly_saving)
        and (candidate in chosen or not any(conflict(candidate, other) for other in chosen))
    ]
    heapq.heapify(queue)
    plan, replay = Plan(), base
    taken: list[Candidate] = []
    while queue:
        _, *tie_break, number = heapq.heappop(queue)
        candidate = allowed[number]
        if any(conflict(candidate, other) for other in taken):
            continue
        after = replay.after(candidate.proposal.changes)
        saving, weekly = after.saving_over(replay)
        if not is_worth(candidate, saving, weekly):
            continue
        # A saving only shrinks as others are taken, so one that still beats every stale figure is the best.
        if queue and weekly.weight < -queue[0][0] - 1e-6:
            heapq.heappush(queue, (-weekly.weight, tie_break[0], bool(tie_break[1]), number))
            continue
        taken.append(candidate)
        plan.fixes.append(
            replace(candidate.fix, saving=saving, weekly_saving=weekly) if candidate.case.scenarios else candidate.fix
        )
        replay = after
    plan.saving, plan.weekly_saving = replay.saving_over(base)
    left = sorted((c.fix for c in candidates if c not in taken), key=lambda fix: -fix.weekly_saving.weight)
    plan.fixes = _with_crontab_lines(plan.fixes)
    plan.alternatives = [_with_crontab_lines([fix])[0] for fix in left if fix.id not in answers.rejected]
    plan.rejected = [_with_crontab_lines([fix])[0] for fix in left if fix.id in answers.rejected]
    return plan, replay


def _with_crontab_lines(fixes: list[Fix]) -> list[Fix]:
    """Each edit of a line shows the line with the edits before it, so that the plan can be followed from the top."""
    lines: dict[str, str] = {}

    def edited(step: EditCrontab) -> EditCrontab:
        lines[step.line] = lines.get(step.line, step.line).replace(step.old, step.new, 1)
        return replace(step, line=lines[step.line])

    return [
        replace(fix, steps=[edited(step) if isinstance(step, EditCrontab) else step for step in fix.steps])
        for fix in fixes
    ]
