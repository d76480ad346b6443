"""A week of each period at the same prices, and where the difference comes from."""

import math
from typing import NamedTuple

from auditui.analysis.baseline import is_mostly_projected
from auditui.history import quality
from auditui.history.audits import Audits
from auditui.history.pairs import Pair, Pricer
from auditui.history.samples import NEARLY_A_DAY
from auditui.model.amounts import Amount, total
from auditui.model.comparison import Change, Direction, ScenarioChange, Side, Span, Split
from auditui.model.document import Document
from auditui.model.scenarios import ScenarioRow

_ORDINARY_CHANGE = 0.05
_RUNS_AT_THE_EDGES = 2
"""Where a period is cut decides whether a run at each of its ends falls inside."""


class WeeklySpend(NamedTuple):
    """Of one scenario, in tokens or in dollars."""

    runs: float = 0
    tokens: float = 0
    spend: float = 0


def span(audits: Audits, document: Document, prices: Pricer) -> Span:
    rows = [row for row in document.scenarios if row.agent in audits.agents]
    figures = quality.of_agents(document, audits.agents)
    spent = total(prices.amount(row, row.totals) for row in rows)
    weekly = total(prices.amount(row, row.pace) for row in rows)
    days = [window.days for agent, window in document.windows.items() if agent in audits.agents]
    return Span(
        since=document.since,
        until=document.until,
        days=round(max(days, default=0), 4),
        totals=_side(figures.runs, spent.tokens, weekly),
        quality=figures,
        spent=spent,
        weekly=weekly,
        stopped=total(prices.amount(row, row.stopped) for row in rows if row.stopped),
        is_projected=is_mostly_projected(rows),
    )


def overall_change(audits: Audits, before: Span, after: Span) -> Change:
    if min(before.days, after.days) < NEARLY_A_DAY or not before.weekly.tokens:
        return Change(Direction.UNKNOWN, None)
    if before.weekly.weight:
        share = after.weekly.weight / before.weekly.weight - 1
    else:  # the models are free
        share = after.weekly.tokens / before.weekly.tokens - 1
    old_rows = [pair.old for pair in audits.pairs if pair.old]
    new_rows = [pair.new for pair in audits.pairs if pair.new]
    doubt = _ORDINARY_CHANGE + _doubt(old_rows) + _doubt(new_rows) * min(1, 1 + share)
    if abs(share) <= doubt:
        return Change(Direction.SAME, round(share, 4))
    return Change(Direction.FELL if share < 0 else Direction.ROSE, round(share, 4))


def _doubt(rows: list[ScenarioRow]) -> float:
    """The share by which a week's figure moves with a run more or less in each scenario."""
    whole = sum(row.pace.weight for row in rows)
    one_run_each = math.hypot(*(row.pace.weight / row.runs for row in rows))
    return _RUNS_AT_THE_EDGES * one_run_each / whole if whole else 0


def scenario_changes(audits: Audits) -> list[ScenarioChange]:
    """The most expensive first."""
    changes = [_scenario_change(audits, pair) for pair in audits.pairs]
    return sorted(changes, key=_largest_weight, reverse=True)


def cost_split(audits: Audits) -> Split:
    """Of all that is priced."""
    return added([_cost_split(audits, pair) for pair in audits.pairs])


def added(splits: list[Split]) -> Split:
    return Split(
        runs=sum(split.runs for split in splits),
        size=sum(split.size for split in splits),
        price=sum(split.price for split in splits),
    )


def _largest_weight(change: ScenarioChange) -> float:
    return max(side.weekly_weight for side in (change.before, change.after) if side)


def _scenario_change(audits: Audits, pair: Pair) -> ScenarioChange:
    row = pair.new or pair.old
    assert row
    before = _side_of(pair.old, audits.old_prices)
    after = _side_of(pair.new, audits.new_prices)
    is_priced = all(side.weekly_cost is not None for side in (before, after) if side)
    return ScenarioChange(
        name=row.name,
        kind=row.kind,
        agent=row.agent,
        before=before,
        after=after,
        cost=_cost_split(audits, pair) if is_priced else None,
        tokens=_split(_week_in_tokens(pair.old), _week_in_tokens(pair.new)),
    )


def _side_of(row: ScenarioRow | None, prices: Pricer) -> Side | None:
    return _side(row.runs, row.tokens, prices.amount(row, row.pace)) if row else None


def _side(runs: int, tokens: int, weekly: Amount) -> Side:
    return Side(runs, tokens, tokens / max(1, runs), weekly.tokens, weekly.cost, weekly.weight)


def _cost_split(audits: Audits, pair: Pair) -> Split:
    return _split(_week_in_dollars(pair.old, audits.old_prices), _week_in_dollars(pair.new, audits.new_prices))


def _week_in_tokens(row: ScenarioRow | None) -> WeeklySpend:
    return WeeklySpend(row.weekly_runs, row.pace.tokens, row.pace.tokens) if row else WeeklySpend()


def _week_in_dollars(row: ScenarioRow | None, prices: Pricer) -> WeeklySpend:
    if row is None:
        return WeeklySpend()
    return WeeklySpend(row.weekly_runs, row.pace.tokens, prices.amount(row, row.pace).cost or 0)


def _split(before: WeeklySpend, after: WeeklySpend) -> Split:
    """First the number of runs at the old size and price, then their size, then the price of a token."""
    if not before.runs or not before.tokens or not after.tokens:
        return Split(runs=after.spend - before.spend)
    at_old_size = before.spend * after.runs / before.runs
    at_old_price = before.spend * after.tokens / before.tokens
    return Split(at_old_size - before.spend, at_old_price - at_old_size, after.spend - at_old_price)
