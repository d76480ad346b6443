"""Turns measured falls into weekly amounts. No token is credited twice, and no more than the bill really fell."""

from dataclasses import dataclass
from typing import NamedTuple

from auditui.history.measures import Measurement, Reading
from auditui.history.samples import Sample, figure
from auditui.model.amounts import Amount, total
from auditui.model.fixes import Fix
from auditui.model.targets import Measure

_LEAST_PREDICTION = 0.001
_WHOLE_SIZES = (Measure.REQUEST_SIZE, Measure.RUN_SIZE)
"""Their fall holds that of every part, so their fixes get only what the others leave."""


class Claim(NamedTuple):
    fix: Fix
    reading: Reading
    relative_price: float
    """Of the tokens that it removes, against the mean. Those from the cache are cheap, and output is not."""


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
        elif measure in (Measure.PRICE, Measure.LIST_PRICE):
            self.price = max(0, self.price - share)
        else:
            self.size = max(self.least_size, self.size - share)
        return before - self.runs * self.size * self.price


def weekly_savings(measured: list[tuple[Fix, Measurement]]) -> dict[str, Amount]:
    """By fix id. Like its promise, each fix's saving is on top of those before it in the plan."""
    claims_by_scenario: dict[str, list[Claim]] = {}
    for fix, measurement in measured:
        price = _relative_price(fix.weekly_saving, total(each.sample.old.pace for each in measurement.readings))
        for reading in measurement.readings:
            claims_by_scenario.setdefault(reading.sample.old.id, []).append(Claim(fix, reading, price))
    amounts: dict[str, list[Amount]] = {fix.id: [] for fix, _ in measured}
    for claims in claims_by_scenario.values():
        claims.sort(key=lambda claim: claim.fix.target.measure in _WHOLE_SIZES)
        for claim, amount in zip(claims, _share_out(claims), strict=True):
            amounts[claim.fix.id].append(amount)
    return {fix_id: total(parts) for fix_id, parts in amounts.items()}


def _share_out(claims: list[Claim]) -> list[Amount]:
    """For the fixes of one scenario."""
    sample = claims[0].reading.sample
    tokens_left = _Left(min(_size_left(claim.reading.sample) for claim in claims))
    cost_left = _Left(min(_size_left_in_cost(claim.reading.sample) for claim in claims))
    token_shares = []
    cost_shares = []
    for claim in claims:
        own_part = _part_of_the_fall(claim, claims)
        token_share, cost_share = _shares_alone(claim)
        token_shares.append(tokens_left.take(claim.fix.target.measure, token_share * own_part))
        cost_shares.append(cost_left.take(claim.fix.target.measure, cost_share * own_part))
    token_shares = _capped(token_shares, 1 - min(claim.reading.tokens_left for claim in claims))
    cost_shares = _capped(cost_shares, 1 - min(claim.reading.cost_left for claim in claims))
    week = sample.old.pace
    amounts = []
    for token_share, cost_share in zip(token_shares, cost_shares, strict=True):
        saved = Amount(round(week.tokens * token_share), weight=week.weight * cost_share)
        amounts.append(sample.audits.old_prices.amount(sample.old, saved))
    return amounts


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


def _part_of_the_fall(claim: Claim, claims: list[Claim]) -> float:
    """The logs show one fall for all fixes with the same measure. It is divided as the predictions are."""
    alike = [other.fix for other in claims if other.fix.target.measure is claim.fix.target.measure]
    predicted = sum(max(fix.target.share, _LEAST_PREDICTION) for fix in alike)
    return max(claim.fix.target.share, _LEAST_PREDICTION) / predicted


def _shares_alone(claim: Claim) -> tuple[float, float]:
    """The shares of the scenario's tokens and of its cost that went with this fall."""
    fix, reading, relative_price = claim
    if reading.after >= reading.before:
        return 0, 0
    fall = 1 - reading.after / reading.before
    match fix.target.measure:
        case Measure.PRICE | Measure.LIST_PRICE:
            return 0, fall
        case Measure.RUN_COUNT | Measure.RUN_SIZE | Measure.REQUEST_SIZE:
            return fall, fall
        case _:
            before = reading.sample.before
            token_share = (reading.before - reading.after) * before.requests / before.tokens
            return token_share, token_share * relative_price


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
