"""Prices each finding alone, and gives its proposal the steps that this agent offers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec.structs import replace

from auditui.agents import AGENTS
from auditui.analysis.arrays import ratio
from auditui.analysis.replay import Replay
from auditui.checks.case import Case, Found, Proposal
from auditui.checks.checklist import Rule
from auditui.model import remedies
from auditui.model.amounts import Amount
from auditui.model.fixes import Basis, Experiment, Finding, Fix
from auditui.model.steps import Manual, Recipe, RunCommand, Step
from auditui.model.targets import JobField, Measure, Subject, Target, Watch
from auditui.model.usage import PART_BY_KEY, Part
from auditui.plan.wording import how_to_undo, how_to_validate
from auditui.text.mask import excerpt, mask, one_line, printable, with_tilde
from auditui.text.size import digest
from auditui.text.stored import stored_name
from auditui.text.words import fill

SHARED_GROUPS = ("tools", "tool output", "subagents")
"""A fix of a job or a file is named by it; these need their agent's name where there are several."""
_UNDO_ARGUMENT_CHARS = 120
Digests = Callable[[str], str]
"""The digest of a file as it is now; empty when it is absent."""


@dataclass(eq=False)
class Candidate:
    fix: Fix
    """With its saving alone, and steps that are safe to show."""
    steps: list[Step]
    """The steps as they must be carried out."""
    proposal: Proposal
    case: Case


@dataclass
class Judged:
    finding: Finding
    candidate: Candidate | None = None
    experiment: Experiment | None = None


def _is_listed(case: Case, *amounts: Amount | None) -> bool:
    sized = [amount for amount in amounts if amount]
    if not sized or not case.scenarios:
        return True
    floor, ledger = case.checklist.outline.floors.finding_share, case.ledger
    return any(
        (a.tokens and a.tokens >= floor * ledger.total.tokens) or (a.weight and a.weight >= floor * ledger.total.weight)
        for a in sized
    )


def judge(case: Case, rule: Rule, found: Found, base: Replay, digests: Digests) -> Judged | None:
    """None for a finding that is too small to matter."""
    install, proposal = case.install, found.proposal
    after = base.after(proposal.changes) if proposal else base
    saving, weekly = after.saving_over(base) if proposal else (None, None)
    if not (proposal and proposal.asked_for) and not _is_listed(case, saving, found.at_stake):
        return None
    scenario = found.scenario or (proposal.scenarios[0] if proposal and proposal.scenarios else None)
    at_stake = (saving if saving and saving.weight else found.at_stake or saving) if case.scenarios else None
    finding = Finding(
        check=rule.id,
        agent=install.id,
        subject=one_line(found.subject, 200),
        scenario=scenario.id if scenario else "",
        title=found.title,
        evidence=found.evidence,
        at_stake=at_stake,
    )
    levers = AGENTS[install.agent].levers(install)
    if found.trial:
        recipe = levers.recipe(remedies.InstallSaver(found.trial.name))
        trial = found.trial
        if recipe is None:
            return None
        return Judged(
            finding,
            None,
            Experiment(trial.name, install.id, found.title, trial.low, trial.high, found.evidence, recipe.steps),
        )
    subjects = [found.scenario] if found.scenario and found.scenario.name == found.subject else []
    about = proposal.scenarios if proposal else subjects
    if about and all(scenario.is_off for scenario in about):
        finding.note = "This job is now off, so there is nothing left to save."
    elif proposal and saving and weekly:
        remedy = proposal.remedy
        if isinstance(remedy, remedies.JobScript | remedies.JobPrecheck):
            remedy = replace(remedy, command=with_tilde(remedy.command, install.home))
        recipe, habit = levers.recipe(remedy), rule.fixes[proposal.wording].habit
        if proposal.mended or (recipe and recipe.done) or (saving.weight and not weekly.weight):
            finding.note = "Already mended in the set-up."
        elif recipe is None and not habit:
            finding.note = f"{install.title} has no setting for that here."
        else:
            candidate = _candidate(case, rule, finding, proposal, recipe, saving, weekly)
            candidate.fix.target.share = _share(case, proposal, base, after)
            candidate.fix.validate = how_to_validate(candidate.fix.target, candidate.fix.validator)
            # A gateway rewrites its list of jobs on every tick; edits to that find their job by id instead.
            files = {getattr(step, "file", "") for step in candidate.steps} - {"", install.jobs_file}
            candidate.fix.files = {file: digests(file) for file in sorted(files)}
            finding.fixes.append(candidate.fix.id)
            return Judged(finding, candidate)
    return Judged(finding)


def _candidate(
    case: Case, rule: Rule, finding: Finding, proposal: Proposal, recipe: Recipe | None, saving: Amount, weekly: Amount
) -> Candidate:
    wording, install = rule.fixes[proposal.wording], case.install
    values: dict[str, Any] = {**rule.limits, **proposal.values}
    is_habit = recipe is None
    recipe = recipe or Recipe([Manual(wording.habit)])
    basis = Basis.ESTIMATED if not case.scenarios or (is_habit and rule.habit_assumption) else wording.basis
    is_own = proposal.group not in ("", *SHARED_GROUPS)
    title = fill(wording.title, **values) + f" ({one_line(install.title)})" * (case.has_company and not is_own)
    name = f"{rule.id}-{digest(f'{install.id}|{proposal.key}')[:4]}"
    changes = [_watch(case, key) for key in proposal.watch if not is_habit]
    target = Target([scenario.id for scenario in proposal.scenarios], Measure(proposal.measure), changes=changes)
    shown = [_safe(step, install.home) for step in recipe.steps]
    fix = Fix(
        id=name,
        check=rule.id,
        agent=install.id,
        subject=finding.subject,
        title=title,
        group=one_line(proposal.group, 200),
        basis=basis,
        saving=saving if case.scenarios else Amount(cost=None),
        weekly_saving=weekly if case.scenarios else Amount(cost=None),
        steps=shown,
        evidence=[finding.title, *finding.evidence],
        risk=fill(wording.risk, **values),
        minutes=wording.minutes,
        then=recipe.then,
        validate="",
        undo=how_to_undo(name, shown),
        target=target,
        assumption=fill(wording.assumption or rule.habit_assumption * is_habit, **values),
        per_request=proposal.per_request,
        validator=recipe.validator,
    )
    return Candidate(fix, recipe.steps, proposal, case)


def _watch(case: Case, key: str) -> Watch:
    subject, _, name = key.partition("|")
    if subject != Subject.JOB:
        return Watch(Subject(subject), stored_name(name))
    name, _, field = name.rpartition("|")
    ids = (job.id for job in case.install.jobs.values() if name in (job.name, one_line(job.name or job.id, 60)))
    return Watch(Subject.JOB, stored_name(next(ids, name)), JobField(field))


def _share(case: Case, proposal: Proposal, base: Replay, after: Replay) -> float:
    ledger = case.ledger
    rows = ledger.rows(*proposal.scenarios)
    if proposal.measure.endswith("price"):
        return round(float(ratio((base.value - after.value)[rows].sum(), ledger.value[rows].sum())), 4)
    part = PART_BY_KEY.get(proposal.measure)
    whole = ledger.thinking if part is Part.REASONING else ledger.tokens if part is None else ledger.parts[0][part]
    return round(min(1.0, float(ratio((base.tokens - after.tokens)[rows].sum(), whole[rows].sum()))), 4)


def _safe(step: Step, home: str) -> Step:
    """A crontab line or a job's prompt can hold a key, or a whole private message."""

    def cleaned(value: Any, name: str = "") -> Any:
        if isinstance(value, dict):
            return {key: cleaned(inner, key) for key, inner in value.items()}
        if isinstance(value, list | tuple):
            return [cleaned(inner) for inner in value]
        if isinstance(value, str):
            return printable(mask(with_tilde(value, home) if name in ("old", "new", "line", "command") else value))
        return value

    if isinstance(step, RunCommand):
        step = replace(step, undo=[excerpt(word, _UNDO_ARGUMENT_CHARS) for word in step.undo])
    safe: Step = msgspec.convert(cleaned(msgspec.to_builtins(step)), type(step))
    return safe
