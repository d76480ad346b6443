"""Takes the best fix, replays the rest on what remains, and repeats."""

import heapq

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
        fix.choices = []
        for variant in offer.variants:
            _, weekly = replay.saving_of(variant.effects.expected)
            if variant.value is not None and weekly.weight > 0 and not can_lose(variant, replay):
                span = _range(variant.effects, replay)
                fix.choices.append(
                    Choice(variant.value, variant.label, weekly, span, variant.delay_minutes, variant.compactions)
                )
    return fix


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
        queue = [(-offer.fix.weekly_saving.weight, number) for number, offer in enumerate(offers)]
        heapq.heapify(queue)
        while queue:
            _, number = heapq.heappop(queue)
            offer = offers[number]
            saving = self.on_top(offer)
            if saving is None:
                continue
            # A saving only shrinks as others are taken, so one that still beats every earlier figure is the best.
            next_best = -queue[0][0] if queue else 0
            if queue and saving.weekly.weight < next_best - _SAME_SAVING:
                heapq.heappush(queue, (-saving.weekly.weight, number))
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
    allowed = [offer for offer in offers if offer.fix.id not in answers.rejected]
    wanted = [offer for offer in allowed if ranking.is_wanted(offer)]
    # A route that the user chose shuts out the others to the same saving, however much better they are.
    allowed = [each for each in allowed if each in wanted or not any(exclude_each_other(each, own) for own in wanted)]
    planned = [offer for offer in allowed if offer.proposal.standing is Standing.PLANNED or offer in wanted]
    # A broken job is mended before it is made cheaper, and a habit claims only what no setting saves.
    repairs = [offer for offer in planned if offer.proposal.is_repair]
    rest = [offer for offer in planned if not offer.proposal.is_repair]
    ranking.take_best_first(repairs)
    ranking.take_best_first([offer for offer in rest if offer.fix.safety is not Safety.HABIT])
    ranking.take_best_first([offer for offer in rest if offer.fix.safety is Safety.HABIT])
    fixes = ranking.taken | {offer: ranking.left_out(offer, base) for offer in offers if offer not in ranking.taken}
    _note_other_routes(fixes)
    in_order = sorted(fixes.values(), key=lambda fix: (-fix.weekly_saving.weight, -fix.per_request, fix.id))
    plan = Plan(
        fixes=[fix for fix in in_order if fix.standing is Standing.PLANNED],
        alternatives=[fix for fix in in_order if fix.standing not in (Standing.PLANNED, Standing.REJECTED)],
        rejected=[fix for fix in in_order if fix.standing is Standing.REJECTED],
        weekly_after=ranking.replay.weekly_spend(ledger.live),
    )
    plan.saving = total(fix.saving for fix in plan.fixes)
    plan.weekly_saving = total(fix.weekly_saving for fix in plan.fixes)
    plan.weekly_share = round(float(ratio(plan.weekly_saving.weight, ranking.week.weight)), 4)
    plan.minutes = sum(fix.minutes for fix in plan.fixes)
    return plan


def _note_other_routes(fixes: dict[Offer, Fix]) -> None:
    by_job: dict[int, list[Offer]] = {}
    for offer in fixes:
        if offer.proposal.job:
            by_job.setdefault(id(offer.proposal.job), []).append(offer)
    for offers in by_job.values():
        for offer in offers:
            fixes[offer].excludes = [other.fix.id for other in offers if exclude_each_other(offer, other)]
