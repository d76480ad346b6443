"""Turns a check's proposals into fixes. Every rule that withholds a fix from any check stands here."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from auditui.analysis.arrays import distinct, ratio
from auditui.analysis.job_runs import logged_ticks
from auditui.analysis.outlook import has_stopped, is_projected
from auditui.analysis.replay import Replay, Saving
from auditui.checks.checklist import Entry
from auditui.checks.proposal import Proposal
from auditui.checks.scope import Scope
from auditui.model.amounts import Amount
from auditui.model.drivers import Cause
from auditui.model.errors import Refused
from auditui.model.fixes import Basis, Finding, Fix, Safety
from auditui.model.steps import EditJob, FileStep, Manual, Recipe, RunCommand, SetKey
from auditui.model.targets import Measure, Subject, Target
from auditui.model.usage import PART_BY_KEY, Part
from auditui.plan.public_steps import public_step
from auditui.text.mask import one_line
from auditui.text.size import digest
from auditui.wording import has_template, say
from auditui.wording.steps import how_to_check, how_to_undo

_ID_CHARS = 8
_MOST_OUT_OF_REACH = 0.1
"""Of a saving. It is the error that any prediction may have."""
_GROUP_CHARS = 200


@dataclass(eq=False)
class Offer:
    fix: Fix
    """With its saving alone, and with steps that are safe to export."""
    recipe: Recipe
    """The steps as they must be carried out."""
    proposal: Proposal
    variants: list[Proposal]
    """The same fix with each value that can be chosen."""
    scope: Scope


@dataclass
class Assessment:
    findings: list[Finding] = field(default_factory=list)
    offers: list[Offer] = field(default_factory=list)
    already_cured: set[Cause] = field(default_factory=set)
    """Causes whose one cure is in the settings already."""
    proposed: set[str] = field(default_factory=set)
    """The id of every fix, with those that are withheld. Another value can bring one of them back."""


class _AlreadySet(Refused):
    pass


class FixIds:
    """An id is a check's name and a digest, made longer where two would be the same."""

    def __init__(self) -> None:
        self._owners: dict[str, str] = {}

    def of(self, check: str, install: str, key: str) -> str:
        whole = digest(f"{install}|{key}")
        short = f"{check}-{whole[:_ID_CHARS]}"
        return short if self._owners.setdefault(short, whole) == whole else f"{check}-{whole}"


def assess(scope: Scope, entry: Entry, results: list[Finding | Proposal], base: Replay, ids: FixIds) -> Assessment:
    """Findings that are too small to matter are left out."""
    assessment = Assessment()
    variants: dict[str, list[Proposal]] = {}
    for result in results:
        if isinstance(result, Proposal):
            variants.setdefault(ids.of(entry.id, scope.install.id, result.key), []).append(result)
        elif _is_listed(scope, result.at_stake):
            assessment.findings.append(result)
    assessment.proposed = set(variants)
    for fix_id, own in variants.items():
        proposal = _chosen(own, scope.answers.values.get(fix_id), base)
        saving = base.with_fix(proposal.effects.expected)
        has_no_floor = proposal.is_answered or proposal.is_repair
        if not has_no_floor and not _is_listed(scope, saving.period, proposal.finding.at_stake):
            continue
        finding = replace(proposal.finding, at_stake=_at_stake(scope, proposal, saving))
        assessment.findings.append(finding)
        try:
            recipe = _recipe(scope, proposal, saving, base)
        except Refused as reason:
            finding.note = str(reason)
            if isinstance(reason, _AlreadySet) and len(proposal.causes) == 1:
                assessment.already_cured.update(proposal.causes)
            continue
        finding.fixes = [fix_id]
        fix = _fix(scope, entry, fix_id, proposal, recipe, saving)
        fix.target.share = _predicted_fall(scope, proposal, base, saving.after)
        fix.validate = how_to_check(fix.target, recipe.validator)
        assessment.offers.append(Offer(fix, recipe, proposal, own, scope))
    return assessment


def _is_listed(scope: Scope, *amounts: Amount | None) -> bool:
    sized = [amount for amount in amounts if amount]
    if not sized or not scope.scenarios:
        return True
    floor = scope.checklist.floors.finding_share
    total = scope.ledger.total
    return any(each.tokens > floor * total.tokens or each.weight > floor * total.weight for each in sized)


def _at_stake(scope: Scope, proposal: Proposal, saving: Saving) -> Amount | None:
    if not scope.scenarios:
        return None
    if saving.period.weight > 0:
        return saving.period
    return proposal.finding.at_stake


def can_lose(proposal: Proposal, replay: Replay) -> bool:
    """Whether it costs more than it saves when its assumption turns out badly."""
    period, _ = replay.saving_of(proposal.effects.worst or proposal.effects.expected)
    return period.weight < 0


def _chosen(variants: list[Proposal], wanted: object, base: Replay) -> Proposal:
    """The value that the user chose, or else the first that cannot lose."""
    if len(variants) == 1:
        return variants[0]
    in_order = sorted(variants, key=lambda variant: variant.value != wanted)
    return next((variant for variant in in_order if not can_lose(variant, base)), variants[0])


def _recipe(scope: Scope, proposal: Proposal, saving: Saving, base: Replay) -> Recipe:
    """Raises `Refused` with the reason why there is no fix."""
    if proposal.scenarios and all(scenario.is_off for scenario in proposal.scenarios):
        raise Refused(say("note.job-is-off"))
    is_priced = bool(scope.scenarios) and not proposal.is_repair
    if is_priced and has_stopped(scope.ledger, scope.install, scope.ledger.time[saving.rows]):
        raise Refused(say("note.has-stopped"))
    _refuse_to_weaken_a_job(scope, proposal)
    recipe = proposal.lever()
    if recipe.done:
        raise _AlreadySet(say("note.already-set"))
    recipe.steps = [scope.levers.in_its_file(step) for step in recipe.steps]
    _refuse_what_is_protected(scope, proposal, recipe)
    if proposal.job is None and any(isinstance(step, SetKey) for step in recipe.steps):
        _refuse_a_setting_that_does_not_reach(scope, base, saving)
    if is_priced and (can_lose(proposal, base) or _is_nothing(saving.period)):
        raise Refused(say("note.could-cost-more"))
    if is_priced and _is_nothing(saving.weekly):
        raise Refused(say("note.has-stopped"))
    return recipe


def _refuse_a_setting_that_does_not_reach(scope: Scope, base: Replay, saving: Saving) -> None:
    saved = base.value[saving.rows] - saving.after.value[saving.rows]
    out_of_reach = saved[~scope.follows_settings[saving.rows]].sum()
    if out_of_reach > _MOST_OUT_OF_REACH * abs(saved.sum()):
        raise Refused(say("note.out-of-reach", agent=scope.install.title))


def _is_nothing(saving: Amount) -> bool:
    return saving.weight <= 0 and saving.tokens <= 0


def _refuse_to_weaken_a_job(scope: Scope, proposal: Proposal) -> None:
    if proposal.job is None:
        return
    if scope.is_protected(proposal.job):
        raise Refused(say("note.never-touch", name=proposal.job.name))
    runs = len(logged_ticks(scope.ledger, proposal.scenarios[0]))
    could_weaken = not proposal.is_repair and proposal.safety is not Safety.SAFE
    if could_weaken and runs < scope.checklist.floors.job_runs:
        raise Refused(say("note.few-runs", runs=runs, needed=scope.checklist.floors.job_runs))


def _refuse_what_is_protected(scope: Scope, proposal: Proposal, recipe: Recipe) -> None:
    protected = {scope.levers.real_name(scope.levers.disk.name(file)) for file in scope.never_touch.files}
    edited = [*_files(recipe), *(watch.name for watch in proposal.watch if watch.subject is Subject.FILE)]
    for file in edited:
        if scope.levers.real_name(file) in protected:
            raise Refused(say("note.never-touch", name=file))
    if proposal.reaches_jobs and not _is_habit(recipe):
        for job in filter(scope.is_protected, scope.live_jobs):
            raise Refused(say("note.would-reach", name=job.name))


def _files(recipe: Recipe) -> list[str]:
    return list(dict.fromkeys(step.file for step in recipe.steps if isinstance(step, FileStep)))


def _is_habit(recipe: Recipe) -> bool:
    return all(isinstance(step, Manual) for step in recipe.steps)


def _is_by_hand(scope: Scope, recipe: Recipe) -> bool:
    """The commands for a copied home would act on this machine's agent, so they are never run."""
    disk = scope.levers.disk
    if all(isinstance(step, Manual | EditJob) for step in recipe.steps):
        return True
    has_command = any(isinstance(step, RunCommand) for step in recipe.steps)
    return (has_command and disk.confined) or any(disk.path(file) is None for file in _files(recipe))


def _sentence(proposal: Proposal, name: str, *, is_habit: bool = False) -> str:
    """One of a fix's own sentences, in its form for a habit where it has one. Empty where it has neither."""
    keys = [f"{proposal.wording}.habit-{name}"] if is_habit else []
    keys.append(f"{proposal.wording}.{name}")
    return next((say(key, **proposal.words) for key in keys if has_template(key)), "")


def _doubts(scope: Scope, proposal: Proposal, recipe: Recipe) -> list[str]:
    """What its owner has to know, beyond the fix's own question."""
    doubts = [recipe.question] if recipe.question else []
    shared = [file for file in _files(recipe) if scope.levers.is_shared(file)]
    if shared:
        doubts.append(say("question.shared-files", files=shared))
    if proposal.reaches_jobs and scope.live_jobs and not _is_habit(recipe):
        doubts.append(say("question.reaches-jobs", jobs=[job.name for job in scope.live_jobs]))
    return doubts


def _fix(scope: Scope, entry: Entry, fix_id: str, proposal: Proposal, recipe: Recipe, saving: Saving) -> Fix:
    is_habit = _is_habit(recipe)
    doubts = _doubts(scope, proposal, recipe)
    safety = Safety.ASK if doubts else proposal.safety
    question = " ".join([_sentence(proposal, "question", is_habit=is_habit), *doubts])
    title = _sentence(proposal, "title", is_habit=is_habit)
    if scope.neighbours and not proposal.group:
        title = say("names.with-agent", title=title, agent=scope.install.title)
    runs_seen = len(distinct(scope.ledger.run[saving.rows]))
    assumptions = [_sentence(proposal, "assumption", is_habit=is_habit)] if proposal.effects.worst is not None else []
    if any(is_projected(scope.ledger, scenario) for scenario in proposal.scenarios[:1]):
        assumptions.append(say("note.projected", runs=runs_seen))
    steps = [public_step(step, proposal.job) for step in recipe.steps]
    watch = [each for each in proposal.watch if not (is_habit and each.subject is Subject.SETTING)]
    scenarios = [scenario.id for scenario in proposal.scenarios]
    unknown = Amount(cost=None)
    return Fix(
        id=fix_id,
        check=entry.id,
        agent=scope.install.id,
        subject=proposal.finding.subject,
        title=title,
        group=one_line(proposal.group, _GROUP_CHARS),
        basis=Basis.ESTIMATED if assumptions or not scope.scenarios else Basis.MEASURED,
        saving=saving.period if scope.scenarios else unknown,
        weekly_saving=saving.weekly if scope.scenarios else unknown,
        steps=steps,
        evidence=[proposal.finding.title, *proposal.finding.evidence],
        risk=_sentence(proposal, "risk", is_habit=is_habit),
        minutes=proposal.minutes,
        then=recipe.then,
        validate="",
        undo=how_to_undo(steps),
        target=Target(scenarios, proposal.measure, changes=watch),
        assumption=" ".join(assumptions),
        per_request=proposal.per_request,
        validator=recipe.validator,
        # A gateway rewrites its list of jobs on every tick, so an edit to that finds its job by id instead.
        files={file: scope.levers.file_digest(file) for file in _files(recipe) if file != scope.install.jobs_file},
        safety=Safety.HABIT if is_habit else safety,
        max_delay_minutes=proposal.delay_minutes,
        question=question.strip() if is_habit or safety is Safety.ASK else "",
        standing=proposal.standing,
        step=entry.step,
        job=proposal.job.id if proposal.job else "",
        facts=proposal.finding.facts,
        runs_seen=runs_seen,
        value=proposal.value,
        by_hand=_is_by_hand(scope, recipe),
    )


def _predicted_fall(scope: Scope, proposal: Proposal, before: Replay, after: Replay) -> float:
    """The share by which this fix alone lowers its measure, in its scenarios."""
    ledger = scope.ledger
    rows = ledger.rows(*proposal.scenarios)
    if proposal.measure in (Measure.PRICE, Measure.LIST_PRICE):
        return round(float(ratio((before.value[rows] - after.value[rows]).sum(), ledger.value[rows].sum())), 4)
    part = PART_BY_KEY.get(proposal.measure)
    whole = ledger.tokens
    fall = (before.tokens[rows] - after.tokens[rows]).sum()
    if part in (Part.REASONING, Part.OUTPUT):
        whole = ledger.thinking if part is Part.REASONING else ledger.output - ledger.thinking
        fall = (before.output(rows) - after.output(rows)).sum()
    elif part is not None:
        whole = ledger.part(part).tokens
    return round(min(1.0, float(ratio(fall, whole[rows].sum()))), 4)
