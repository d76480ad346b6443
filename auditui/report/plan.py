"""The plan as a task list that a person, or their agent, can follow from the top."""

from auditui.model.document import Document
from auditui.model.fixes import Fix
from auditui.model.steps import Step
from auditui.plan.candidates import SHARED_GROUPS
from auditui.wording.steps import instructions
from auditui.report import phrases
from auditui.report.markup import fenced, text
from auditui.text.words import code, count

_INDENT = "  "
_ALTERNATIVES_SHOWN = 4


def step_lines(steps: list[Step], indent: str = "") -> list[str]:
    lines = []
    for number, step in enumerate(instructions(steps), 1):
        lines += [f"{indent}{number}. {text(step.sentence)}", ""]
        lines += [*fenced(step.block, step.language, indent + " " * len(f"{number}. ")), ""] if step.block else []
    return lines


def fix_lines(fix: Fix, said: set[str]) -> list[str]:
    """`said` is the evidence that the fixes above it in its group have given."""
    evidence = [line for line in dict.fromkeys(fix.evidence[1:]) if line not in said]
    said.update(evidence)
    head = f"- [ ] **{text(fix.title)}**: saves {phrases.saves(fix)}, {fix.basis}; {count(fix.minutes, 'minute')}."
    why = [
        f"{_INDENT}{text(fix.evidence[0])}.",
        "",
        *(f"{_INDENT}- {text(line)}" for line in evidence),
        *[""] * bool(evidence),
    ]
    notes = [("Then", fix.then), ("Risk", fix.risk), ("Check", fix.validate), ("Undo", fix.undo)]
    return [
        head,
        "",
        *why,
        *step_lines(fix.steps, _INDENT),
        *(f"{_INDENT}- {name}: {text(note)}" for name, note in notes if note),
        "",
    ]


def grouped(fixes: list[Fix]) -> list[list[Fix]]:
    """Fixes of one job or file stand together, at the place of the best of them."""
    groups: dict[tuple[str, str], list[Fix]] = {}
    for fix in fixes:
        groups.setdefault((fix.agent, fix.group or fix.id), []).append(fix)
    return list(groups.values())


def _heading(group: list[Fix], document: Document) -> str:
    first = group[0]
    is_ours = first.group in SHARED_GROUPS
    name = first.title if not first.group else first.group.capitalize() if is_ours else code(first.group)
    agent = next(entry.title for entry in document.coverage if entry.agent == first.agent)
    return text(name + f" ({agent})" * (len(document.coverage) > 1 and bool(first.group)))


def plan_lines(document: Document) -> list[str]:
    plan = document.plan
    lines = ["## The plan", "", "Each saving is on top of the better fixes, so they add up.", ""] if plan.fixes else []
    for number, group in enumerate(grouped(plan.fixes), 1):
        said: set[str] = set()
        lines += [
            f"### {number}. {_heading(group, document)}",
            "",
            *(line for fix in group for line in fix_lines(fix, said)),
        ]
        others = [
            fix for fix in plan.alternatives if fix.group and (fix.agent, fix.group) == (group[0].agent, group[0].group)
        ]
        if others:
            lines += ["Other routes, each priced alone:", ""]
            lines += [*(_alternative(fix) for fix in others[:_ALTERNATIVES_SHOWN]), ""]
    for experiment in plan.experiments:
        lines += [f"### Experiment, outside the total: {text(experiment.title)}", ""]
        lines += [
            text(" ".join([*experiment.evidence, phrases.experiment_range(experiment)])),
            "",
            *step_lines(experiment.steps),
        ]
    if plan.rejected:
        lines += [
            "### Fixes that you rejected",
            "",
            *(f"- {text(fix.title)}: {phrases.saves(fix)}" for fix in plan.rejected),
            "",
        ]
    return lines


def _alternative(fix: Fix) -> str:
    steps = instructions(fix.steps)
    is_one_command = len(steps) == 1 and steps[0].sentence == "Run:" and not {"\n", "`"} & set(steps[0].block)
    return f"- {text(fix.title)}: {phrases.saves(fix)}. " + (
        f"`{steps[0].block}`" if is_one_command else f"`auditui apply {fix.id} --dry-run` shows how."
    )
