"""The bill, and ways to group and total its rows."""

from collections.abc import Iterable
from datetime import date
from functools import cached_property

import numpy as np

from auditui.analysis.arrays import (
    EVERY_ROW,
    Floats,
    Ints,
    Mask,
    Members,
    distinct,
    ints,
    joined,
    narrowed,
    numbered,
    sums,
)
from auditui.analysis.billing import Bill
from auditui.analysis.prices import MILLION
from auditui.analysis.scenarios import Scenario
from auditui.model.amounts import Amount, Totals
from auditui.text.mask import one_line

_QUARTER_HOUR = 900
_MODEL_CHARS = 200
_DOLLAR_PLACES = 6
_RANKING_PLACES = 9
"""Values that differ only by rounding rank as equal."""
_NEXT_TO_NOTHING = 1e-9


class Usage(Bill):
    @cached_property
    def live(self) -> Ints:
        """The rows that were paid for in the period."""
        return np.flatnonzero(self.billed)

    @cached_property
    def total(self) -> Amount:
        return self.spend(self.live)

    @cached_property
    def run_time(self) -> Floats:
        return self.runs.column("time")

    def session_start(self, sessions: Ints) -> Floats:
        """The time of the first request, where the log gives no other."""
        started = self.sessions.only(sessions).column("started")
        return np.where(started != 0, started, self.time[self.session_first[sessions]])

    @cached_property
    def _by_scenario(self) -> Members:
        return Members(self.scenario[self.live], len(self.scenarios), self.live)

    @cached_property
    def run_rows(self) -> Members:
        return Members(self.run[self.live], len(self.runs), self.live)

    @cached_property
    def run_first(self) -> Ints:
        """The first row of each run that spent something."""
        first = np.full(len(self.runs), self.size)
        np.minimum.at(first, self.run[self.live], self.live)
        return narrowed(first)

    def is_of(self, scenarios: Iterable[Scenario]) -> Mask:
        """For each row, whether it belongs to one of these."""
        return self._chosen(scenarios)[self.scenario]

    def _chosen(self, scenarios: Iterable[Scenario]) -> Mask:
        chosen = np.zeros(len(self.scenarios), np.bool_)
        chosen[[scenario.index for scenario in scenarios]] = True
        return chosen

    def rows(self, *scenarios: Scenario) -> Ints:
        return np.sort(joined(self._by_scenario[scenario.index] for scenario in scenarios))

    def runs_of(self, scenario: Scenario) -> list[int]:
        """Its runs that spent something, oldest first."""
        runs = distinct(self.run[self._by_scenario[scenario.index]])
        in_order: list[int] = runs[np.argsort(self.run_time[runs], kind="stable")].tolist()
        return in_order

    @cached_property
    def ranked(self) -> list[Scenario]:
        """The scenarios that spent something, dearest first."""
        value = sums(self.scenario, self.value, len(self.scenarios)).round(_RANKING_PLACES)
        tokens = sums(self.scenario, self.tokens, len(self.scenarios))
        spent = [scenario for scenario in self.scenarios if tokens[scenario.index]]
        return sorted(spent, key=lambda scenario: (-value[scenario.index], -tokens[scenario.index], scenario.id))

    def reach(self, column: Floats) -> Floats:
        """For each scenario, the column's total over its helpers and the sessions that it ran in.

        No change to a scenario can save more than that.
        """
        count = len(self.scenarios)
        per_session = sums(self.session, column, len(self.sessions))
        shape = (max(1, len(self.sessions)), max(1, count))
        pairs = distinct(np.ravel_multi_index((self.session, self.scenario), shape))
        sessions, scenarios = np.unravel_index(pairs, shape)
        direct = sums(scenarios, per_session[sessions], count)
        parents = ints(scenario.parent.index if scenario.parent else count for scenario in self.scenarios)
        return direct + sums(parents, direct, count + 1)[:count]

    def amount(self, tokens: Floats, value: Floats, rows: Ints | slice = EVERY_ROW) -> Amount:
        """The total of per-row tokens and values, which are given for `rows` only."""
        priced = self.priced[rows]
        total = float(tokens.sum())
        worth = float(value.sum())
        if priced.all():
            return amount_of(total, worth, 0, worth)
        return amount_of(total, worth, float(tokens[~priced].sum()), float(value[priced].sum()))

    def spend(self, rows: Ints) -> Amount:
        return self.amount(self.tokens[rows], self.value[rows], rows)

    def totals(self, rows: Ints) -> Totals:
        columns = (self.calls, self.fresh, self.read, self.write, self.output, self.reasoning, self.write_1h)
        counts = (int(column[rows].sum()) for column in columns)
        spend = self.spend(rows)
        return Totals(spend.tokens, spend.cost, spend.unpriced_tokens, spend.weight, *counts)

    def by_model(self, rows: Ints) -> dict[str, Ints]:
        """Dearest first."""
        return self._by_name(rows, [model for model, _ in self.routes])

    def by_route(self, rows: Ints) -> dict[str, Ints]:
        """Like `by_model`, with each service tier apart and names that are fit to show."""
        return self._by_name(rows, self._route_names)

    @cached_property
    def _route_names(self) -> list[str]:
        return [one_line(f"{model} ({tier})" if tier else model, _MODEL_CHARS) for model, tier in self.routes]

    def _by_name(self, rows: Ints, route_names: list[str]) -> dict[str, Ints]:
        routes = self.route[rows]
        found: dict[str, Ints] = {}
        for route in distinct(routes).tolist():
            name = route_names[route]
            route_rows = rows[routes == route]
            found[name] = np.sort(np.concatenate([found[name], route_rows])) if name in found else route_rows
        return {name: found[name] for name in sorted(found, key=lambda name: -self.value[found[name]].sum())}

    def mean_rates(self, rows: Ints) -> list[float]:
        """Dollars per million tokens of each class, as these requests paid them."""
        hour = self.write_1h[rows]
        classes = (self.fresh[rows], self.read[rows], self.write[rows] - hour, hour, self.output[rows])
        means = []
        for rates, tokens in zip(self.rates(rows).T, classes, strict=True):
            mean = float(np.average(rates, weights=tokens + _NEXT_TO_NOTHING))
            means.append(round(MILLION * mean, _DOLLAR_PLACES))
        return means

    def by_day(self, rows: Ints) -> dict[date, Ints]:
        """The local days on which something was spent, in order."""
        times = self.time[rows]
        # Every time zone's midnight falls on a quarter of an hour, so one look-up serves all times in it.
        quarters, quarter = numbered(times, _QUARTER_HOUR)
        ordinals = ints(date.fromtimestamp(start).toordinal() for start in quarters.tolist())
        days, day_of_quarter = np.unique(ordinals, return_inverse=True)
        day = day_of_quarter[quarter]
        return dict(zip(map(date.fromordinal, days.tolist()), Members(day, len(days), rows), strict=True))


def amount_of(tokens: float, value: float, unpriced: float, cost: float) -> Amount:
    """The cost is unknown when all of it is on models with no price."""
    is_surcharge = round(tokens) == 0 and value > _NEXT_TO_NOTHING
    is_all_unpriced = round(unpriced) > 0 and round(tokens - unpriced) <= 0
    is_unknown = (is_surcharge or is_all_unpriced) and cost < _NEXT_TO_NOTHING
    known_cost = None if is_unknown else round(cost, _DOLLAR_PLACES)
    return Amount(round(tokens), known_cost, round(unpriced), round(value, _DOLLAR_PLACES))
