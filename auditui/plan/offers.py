"""Turns a check's proposals into fixes. Every rule that withholds a fix from any check stands here."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from auditui.analysis.job_runs import logged_ticks
from auditui.analysis.outlook import has_stopped
from auditui.analysis.replay import Replay, Saving
from auditui.checks.checklist import CheckEntry
from auditui.checks.proposal import Proposal
from auditui.checks.scope import Scope
from auditui.model.amounts import Amount
from auditui.model.drivers import Cause
from auditui.model.errors import Refused
from auditui.model.fixes import Finding, Fix, Safety
from auditui.model.steps import Recipe, SetKey
from auditui.model.targets import Subject
from auditui.plan.fix_writer import FixWriter, edited_files, is_habit
from auditui.text.size import digest
from auditui.wording import say

_ID_CHARS = 8
_MOST_OUT_OF_REACH = 0.1
"""Of a saving. It is the error that any prediction may have."""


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


def assess(scope: Scope, entry: CheckEntry, results: list[Finding | Proposal], ids: FixIds) -> Assessment:
    """Findings that are too small to matter are left out."""
    assessment = Assessment()
    variants: dict[str, list[Proposal]] = {}
    for result in results:
        if isinstance(result, Proposal):
            fix_id = ids.of(entry.id, scope.install.id, result.key)
            variants.setdefault(fix_id, []).append(result)
        elif _is_listed(scope, result.at_stake):
            assessment.findings.append(result)
    assessment.proposed = set(variants)
    for fix_id, proposals in variants.items():
        proposal = _chosen(proposals, scope.answers.values.get(fix_id), scope.base)
        saving = scope.base.with_fix(proposal.effects.expected)
        has_no_floor = proposal.is_answered or proposal.is_repair
        if not has_no_floor and not _is_listed(scope, saving.period, proposal.finding.at_stake):
            continue
        finding = replace(proposal.finding, at_stake=_at_stake(scope, proposal, saving))
        assessment.findings.append(finding)
        try:
            recipe = _recipe(scope, proposal, saving)
        except Refused as reason:
            finding.note = str(reason)
            if isinstance(reason, _AlreadySet) and len(proposal.causes) == 1:
                assessment.already_cured.update(proposal.causes)
            continue
        finding.fixes = [fix_id]
        fix = FixWriter(scope, proposal, recipe, saving).fix(fix_id, entry)
        assessment.offers.append(Offer(fix, recipe, proposal, proposals, scope))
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


def _recipe(scope: Scope, proposal: Proposal, saving: Saving) -> Recipe:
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
        _refuse_a_setting_that_does_not_reach(scope, saving)
    if is_priced and (can_lose(proposal, scope.base) or _is_nothing(saving.period)):
        raise Refused(say("note.could-cost-more"))
    if is_priced and _is_nothing(saving.weekly):
        raise Refused(say("note.has-stopped"))
    return recipe


def _refuse_a_setting_that_does_not_reach(scope: Scope, saving: Saving) -> None:
    saved = scope.base.value[saving.rows] - saving.after.value[saving.rows]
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
    edited = [*edited_files(recipe), *(watch.name for watch in proposal.watch if watch.subject is Subject.FILE)]
    for file in edited:
        if scope.levers.real_name(file) in protected:
            raise Refused(say("note.never-touch", name=file))
    if proposal.reaches_jobs and not is_habit(recipe):
        for job in filter(scope.is_protected, scope.live_jobs):
            raise Refused(say("note.would-reach", name=job.name))
