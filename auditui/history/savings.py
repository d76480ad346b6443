"""Turns measured falls into weekly amounts. No token is credited twice, and no more than the bill really fell.

Each scenario is shared out by itself, once for its tokens and once for its cost:

1. Each fix claims the share that went with the fall of its measure. Fixes with the same measure divide one fall.
2. The claims are met in the order of the plan, each from what the earlier ones left.
3. If together they exceed the fall in the bill, all shrink alike.
"""

from dataclasses import dataclass
from typing import NamedTuple

from auditui.history.measures import Measurement, ScenarioMeasure
from auditui.history.samples import Sample, figure
from auditui.model.amounts import Amount, total
from auditui.model.fixes import Fix
from auditui.model.targets import Measure

_LEAST_PREDICTION = 0.001
_WHOLE_SIZES = (Measure.REQUEST_SIZE, Measure.RUN_SIZE)
"""Their fall holds that of every part, so their fixes get only what the others leave."""
_WHOLE_TOKENS = (Measure.RUN_COUNT, *_WHOLE_SIZES)
"""These fall as all tokens do. The other measures of tokens are each one part of a request."""
_PRICES = (Measure.PRICE, Measure.LIST_PRICE)


class _Claim(NamedTuple):
    """One fix in one scenario."""

    fix: Fix
    reading: ScenarioMeasure
    relative_price: float
    """Of the tokens that it removes, against the mean. Those from the cache are cheap, and output is not."""

    @property
    def measure(self) -> Measure:
        return self.fix.target.measure

    @property
    def predicted(self) -> float:
        return max(self.fix.target.share, _LEAST_PREDICTION)


@dataclass
class _Left:
    """The shares of one scenario that the fixes so far have left. Cuts within a run add up, and the three multiply."""

    least_size: float
    """A run's size as it was billed. One fix's measure can hold the falls of others, and must not take them again."""
    runs: float = 1
    size: float = 1
    price: float = 1

    def take(self, measure: Measure, share: float) -> float:
        """Returns the share of the whole that this takes away."""
        before = self.runs * self.size * self.price
        if measure is Measure.RUN_COUNT:
            self.runs = max(0, self.runs - share)
        elif measure in _PRICES:
            self.price = max(0, self.price - share)
        else:
            self.size = max(self.least_size, self.size - share)
        return before - self.runs * self.size * self.price


def weekly_savings(measured: list[tuple[Fix, Measurement]]) -> dict[str, Amount]:
    """By fix id. Like its promise, each fix's saving is on top of those before it in the plan."""
    amounts: dict[str, list[Amount]] = {fix.id: [] for fix, _ in measured}
    for claims in _claims_by_scenario(measured):
        sample = claims[0].reading.sample
        week = sample.old.pace
        for claim, token_share, cost_share in zip(claims, _token_shares(claims), _cost_shares(claims), strict=True):
            saved = Amount(round(week.tokens * token_share), weight=week.weight * cost_share)
            amounts[claim.fix.id].append(sample.audits.old_prices.amount(sample.old, saved))
    return {fix_id: total(parts) for fix_id, parts in amounts.items()}


def _claims_by_scenario(measured: list[tuple[Fix, Measurement]]) -> list[list[_Claim]]:
    """Each list is in the order in which its claims are met."""
    by_id: dict[str, list[_Claim]] = {}
    for fix, measurement in measured:
        week = total(reading.sample.old.pace for reading in measurement.readings)
        price = _relative_price(fix.weekly_saving, week)
        for reading in measurement.readings:
            by_id.setdefault(reading.sample.old.id, []).append(_Claim(fix, reading, price))
    return [sorted(claims, key=lambda claim: claim.measure in _WHOLE_SIZES) for claims in by_id.values()]


def _token_shares(claims: list[_Claim]) -> list[float]:
    left = _Left(least_size=min(_size_left(claim.reading.sample) for claim in claims))
    shares = [left.take(claim.measure, _tokens_alone(claim) * _part_of_the_fall(claim, claims)) for claim in claims]
    fall_in_the_bill = 1 - min(claim.reading.tokens_left for claim in claims)
    return _capped(shares, fall_in_the_bill)


def _cost_shares(claims: list[_Claim]) -> list[float]:
    left = _Left(least_size=min(_size_left_in_cost(claim.reading.sample) for claim in claims))
    shares = [left.take(claim.measure, _cost_alone(claim) * _part_of_the_fall(claim, claims)) for claim in claims]
    fall_in_the_bill = 1 - min(claim.reading.cost_left for claim in claims)
    return _capped(shares, fall_in_the_bill)


def _size_left(sample: Sample) -> float:
    return min(1, _ratio(sample, Measure.RUN_SIZE))


def _size_left_in_cost(sample: Sample) -> float:
    """At the earlier model's prices."""
    list_price = _ratio(sample, Measure.LIST_PRICE)
    cheaper_mix = min(1, _ratio(sample, Measure.PRICE) / list_price) if list_price else 1
    return _size_left(sample) * cheaper_mix


def _ratio(sample: Sample, measure: Measure) -> float:
    before = figure(sample.before, measure)
    return figure(sample.after, measure) / before if before else 1


def _part_of_the_fall(claim: _Claim, claims: list[_Claim]) -> float:
    """The logs show one fall for all fixes with the same measure. It is divided as the predictions are."""
    return claim.predicted / sum(other.predicted for other in claims if other.measure is claim.measure)


def _fall(reading: ScenarioMeasure) -> float:
    """As a share of the measure. A rise saves nothing."""
    return 1 - reading.after / reading.before if reading.after < reading.before else 0


def _tokens_alone(claim: _Claim) -> float:
    """The share of the scenario's tokens that went with this fall."""
    if claim.measure in _PRICES:
        return 0
    if claim.measure in _WHOLE_TOKENS:
        return _fall(claim.reading)
    cut_from_a_request = claim.reading.before - claim.reading.after
    if cut_from_a_request <= 0:
        return 0
    before = claim.reading.sample.before
    return cut_from_a_request * before.requests / before.tokens


def _cost_alone(claim: _Claim) -> float:
    """The share of the scenario's cost that went with this fall."""
    if claim.measure in _PRICES or claim.measure in _WHOLE_TOKENS:
        return _fall(claim.reading)
    return _tokens_alone(claim) * claim.relative_price


def _relative_price(part: Amount, whole: Amount) -> float:
    if not part.tokens or not whole.weight:
        return 1
    return (part.weight / part.tokens) / (whole.weight / whole.tokens)


def _capped(shares: list[float], most: float) -> list[float]:
    claimed = sum(shares)
    if claimed <= most:
        return shares
    scale = max(0, most) / claimed if claimed else 0
    return [share * scale for share in shares]
