"""Takes the best fix, replays the rest on what remains, and repeats."""

import heapq
from typing import NamedTuple

from msgspec.structs import replace

from auditui.analysis.arrays import ratio
from auditui.analysis.ledger import Ledger
from auditui.analysis.replay import Replay, Saving
from auditui.checks.checklist import Floors
from auditui.checks.proposal import Effects, Route
from auditui.model.amounts import Amount, total
from auditui.model.answers import Answers
from auditui.model.fixes import Choice, Fix, Plan, Range, Safety, Standing
from auditui.plan.offers import Offer, can_lose

_LEAST_TOKENS_A_REQUEST = 100
"""For an install with no logs, whose fixes have no price."""
_SAME_SAVING = 1e-6


class _Waiting(NamedTuple):
    """An offer in a heap, which gives its smallest entry first."""

    minus_saving: float
    number: int


def exclude_each_other(one: Offer, other: Offer) -> bool:
    first = one.proposal
    second = other.proposal
    if one is other or first.job is None or first.job is not second.job:
        return False
    routes = (first.route, second.route)
    return Route.REPLACES_THE_JOB in routes or routes == (Route.FEWER_RUNS, Route.FEWER_RUNS)


def _range(effects: Effects, replay: Replay) -> Range | None:
    if effects.worst is None or effects.best is None:
        return None
    low, weekly_low = replay.saving_of(effects.worst)
    high, weekly_high = replay.saving_of(effects.best)
    return Range(low, high, weekly_low, weekly_high)


def _priced(offer: Offer, replay: Replay, standing: Standing) -> Fix:
    """The fix, with its range and its choices, on top of what this replay has made."""
    fix = replace(offer.fix, standing=standing)
    if not offer.scope.scenarios:
        return fix
    fix.saving, fix.weekly_saving = replay.saving_of(offer.proposal.effects.expected)
    fix.range = _range(offer.proposal.effects, replay)
    if len(offer.variants) > 1 and standing is not Standing.SMALL:
        fix.choices = _choices(offer, replay)
    return fix


def _choices(offer: Offer, replay: Replay) -> list[Choice]:
    """The values with which it saves something and cannot lose."""
    choices = []
    for variant in offer.variants:
        _, weekly = replay.saving_of(variant.effects.expected)
        if variant.value is None or weekly.weight <= 0 or can_lose(variant, replay):
            continue
        span = _range(variant.effects, replay)
        choices.append(Choice(variant.value, variant.label, weekly, span, variant.delay_minutes, variant.compactions))
    return choices


class _Ranking:
    def __init__(self, ledger: Ledger, base: Replay, floors: Floors, answers: Answers) -> None:
        self._floors = floors
        self._answers = answers
        self._spend = ledger.total
        self.week = base.weekly_spend(ledger.live)
        self.replay = base
        self.taken: dict[Offer, Fix] = {}

    def is_wanted(self, offer: Offer) -> bool:
        return offer.fix.id in self._answers.chosen or offer.proposal.is_answered

    def candidates(self, offers: list[Offer]) -> list[Offer]:
        """Those that the user's answers let into the plan."""
        allowed = [offer for offer in offers if offer.fix.id not in self._answers.rejected]
        wanted = [offer for offer in allowed if self.is_wanted(offer)]
        found = []
        for offer in allowed:
            # A route that the user chose shuts out the others to the same saving, however much better they are.
            is_shut_out = any(exclude_each_other(offer, chosen) for chosen in wanted)
            if offer in wanted or (offer.proposal.standing is Standing.PLANNED and not is_shut_out):
                found.append(offer)
        return found

    def is_worth(self, offer: Offer, period: Amount, weekly: Amount) -> bool:
        if self.is_wanted(offer) or offer.proposal.is_repair:
            return True
        if not offer.scope.scenarios:
            return offer.fix.per_request >= _LEAST_TOKENS_A_REQUEST
        floors = self._floors
        is_large_so_far = period.weight >= floors.fix_share * self._spend.weight
        is_large_ahead = weekly.weight >= floors.fix_share * self.week.weight
        return (is_large_so_far or is_large_ahead) and weekly.weight >= floors.fix_dollars_a_week

    def is_excluded(self, offer: Offer) -> bool:
        return any(exclude_each_other(offer, other) for other in self.taken)

    def on_top(self, offer: Offer) -> Saving | None:
        """None where it adds too little to the fixes that are taken."""
        if self.is_excluded(offer) or not self.is_worth(offer, offer.fix.saving, offer.fix.weekly_saving):
            return None
        saving = self.replay.with_fix(offer.proposal.effects.expected)
        if not self.is_worth(offer, saving.period, saving.weekly):
            return None
        return saving if self.is_wanted(offer) or not can_lose(offer.proposal, self.replay) else None

    def take_best_first(self, offers: list[Offer]) -> None:
        # Of two that save the same, the one that replaces its job comes first, as it leaves nothing to go wrong.
        offers = sorted(
            offers, key=lambda offer: (offer.proposal.route is not Route.REPLACES_THE_JOB, -offer.fix.per_request)
        )
        queue = [_Waiting(-offer.fix.weekly_saving.weight, number) for number, offer in enumerate(offers)]
        heapq.heapify(queue)
        while queue:
            number = heapq.heappop(queue).number
            offer = offers[number]
            saving = self.on_top(offer)
            if saving is None:
                continue
            # A saving only shrinks as others are taken, so one that still beats every earlier figure is the best.
            if queue and saving.weekly.weight < -queue[0].minus_saving - _SAME_SAVING:
                heapq.heappush(queue, _Waiting(-saving.weekly.weight, number))
                continue
            self.taken[offer] = _priced(offer, self.replay, Standing.PLANNED)
            self.taken[offer].is_answered = self.is_wanted(offer)
            self.replay = saving.after

    def left_out(self, offer: Offer, base: Replay) -> Fix:
        if offer.fix.id in self._answers.rejected:
            return _priced(offer, base, Standing.REJECTED)
        if offer.proposal.standing is not Standing.PLANNED and self.on_top(offer):
            return _priced(offer, self.replay, offer.proposal.standing)
        if self.is_worth(offer, offer.fix.saving, offer.fix.weekly_saving):
            return _priced(offer, base, Standing.OTHER_ROUTE)
        return _priced(offer, base, Standing.SMALL)


def rank(offers: list[Offer], ledger: Ledger, base: Replay, floors: Floors, answers: Answers) -> Plan:
    ranking = _Ranking(ledger, base, floors, answers)
    planned = ranking.candidates(offers)
    # A broken job is mended before it is made cheaper, and a habit claims only what no setting saves.
    repairs = [offer for offer in planned if offer.proposal.is_repair]
    rest = [offer for offer in planned if not offer.proposal.is_repair]
    ranking.take_best_first(repairs)
    ranking.take_best_first([offer for offer in rest if offer.fix.safety is not Safety.HABIT])
    ranking.take_best_first([offer for offer in rest if offer.fix.safety is Safety.HABIT])
    left_out = {offer: ranking.left_out(offer, base) for offer in offers if offer not in ranking.taken}
    fixes = ranking.taken | left_out
    _note_other_routes(fixes)
    return _plan(list(fixes.values()), ranking.week, ranking.replay.weekly_spend(ledger.live))


def _plan(fixes: list[Fix], week_before: Amount, week_after: Amount) -> Plan:
    in_order = sorted(fixes, key=lambda fix: (-fix.weekly_saving.weight, -fix.per_request, fix.id))
    planned = [fix for fix in in_order if fix.standing is Standing.PLANNED]
    weekly_saving = total(fix.weekly_saving for fix in planned)
    return Plan(
        fixes=planned,
        alternatives=[fix for fix in in_order if fix.standing not in (Standing.PLANNED, Standing.REJECTED)],
        rejected=[fix for fix in in_order if fix.standing is Standing.REJECTED],
        saving=total(fix.saving for fix in planned),
        weekly_saving=weekly_saving,
        weekly_after=week_after,
        weekly_share=round(float(ratio(weekly_saving.weight, week_before.weight)), 4),
        minutes=sum(fix.minutes for fix in planned),
    )


def _note_other_routes(fixes: dict[Offer, Fix]) -> None:
    by_job: dict[int, list[Offer]] = {}
    for offer in fixes:
        if offer.proposal.job:
            by_job.setdefault(id(offer.proposal.job), []).append(offer)
    for offers in by_job.values():
        for offer in offers:
            fixes[offer].excludes = [other.fix.id for other in offers if exclude_each_other(offer, other)]
