"""Every request as a row of billed numbers, with its scenario and its price."""

from collections.abc import Iterable
from datetime import date
from functools import cached_property

import numpy as np

from auditui.analysis.arrays import Floats, Ints, Mask, Members, columns, distinct, floats, ints, joined, ratio, sums
from auditui.analysis.prices import FRESH, OUTPUT, READ, WRITE, WRITE_1H, Prices
from auditui.analysis.scenarios import Grouping, Scenario
from auditui.model.amounts import Amount, Totals
from auditui.model.period import Period
from auditui.text.mask import one_line

_RANKING_DOLLARS_PER_TOKEN = 1e-6
_QUARTER_HOUR = 900


class Usage:
    """Rows are the requests of all sessions, end to end. Copies and requests outside the period have `billed` 0.

    `value` ranks: it is the cost, or for an unpriced model its tokens at the mean price of the rest.
    """

    def __init__(self, grouping: Grouping, period: Period, prices: Prices) -> None:
        self.period, self.prices, self.scenarios = period, prices, grouping.scenarios
        self.sessions = [session for _, session in grouping.sessions]
        self.requests = requests = [request for session in self.sessions for request in session.requests]
        self.runs = [run for session in self.sessions for run in session.runs]
        self.size = len(requests)
        lengths, run_counts = ints(len(s.requests) for s in self.sessions), ints(len(s.runs) for s in self.sessions)
        self.session: Ints = np.repeat(np.arange(len(lengths)), lengths)
        self.run: Ints = (np.cumsum(run_counts) - run_counts)[self.session] + ints([r.run for r in requests])
        self.run_scenario = ints(scenario for scenarios in grouping.run_scenarios for scenario in scenarios)
        self.scenario: Ints = self.run_scenario[self.run]

        counts = columns(
            ((r.fresh, r.read, r.write, r.write_1h, r.output, r.reasoning, r.words, r.thought) for r in requests), 8
        )
        self.fresh, self.read, self.write, hour, self.output, reasoning, self.words, self.thought = counts
        facts = columns(((r.time, r.calls, r.cut, r.spread, r.copy) for r in requests), 5)
        self.time, self.calls, self.cut, self.spread, copy = facts
        self.write_1h, self.reasoning = np.minimum(hour, self.write), np.minimum(reasoning, self.output)
        self.prompt = self.fresh + self.read + self.write
        self.billed: Floats = (period.start <= self.time) * (self.time < period.end) * (1 - copy)
        self.tokens = (self.prompt + self.output) * self.billed

        routes: dict[tuple[str, str], int] = {}
        self.route = ints([routes.setdefault((r.model, r.tier), len(routes)) for r in requests])
        self.routes = list(routes)
        """Each model and service tier that was used."""
        self.rates = np.zeros((self.size, 5))
        for (model, tier), rows in zip(self.routes, Members(self.route, len(routes)), strict=True):
            self.rates[rows] = self.rates_on(model, tier, rows)
        self.priced: Mask = ~np.isnan(self.rates[:, FRESH])
        everything = np.arange(self.size)
        known = float(np.nansum(self.cost_at(self.rates, everything) * self.billed))
        self.rates[~self.priced] = float(ratio(known, self.tokens[self.priced].sum())) or _RANKING_DOLLARS_PER_TOKEN
        self.value = self.cost_at(self.rates, everything) * self.billed

    def rates_on(self, model: str, tier: str, rows: Ints) -> Floats:
        """A record of several calls is priced as its mean call, and side usage, whose calls are unknown, as small."""
        return self.prices.rates(model, tier, self.time[rows], ratio(self.prompt[rows], self.calls[rows]))

    def uncached_cost_at(self, rates: Floats, rows: Ints) -> Floats:
        hour = self.write_1h[rows]
        return (
            self.fresh[rows] * rates[:, FRESH] + (self.write[rows] - hour) * rates[:, WRITE] + hour * rates[:, WRITE_1H]
        )

    def cost_at(self, rates: Floats, rows: Ints) -> Floats:
        return (
            self.uncached_cost_at(rates, rows) + self.read[rows] * rates[:, READ] + self.output[rows] * rates[:, OUTPUT]
        )

    @cached_property
    def live(self) -> Ints:
        """The rows that were paid for in the period."""
        return np.flatnonzero(self.billed)

    @cached_property
    def total(self) -> Amount:
        return self.spend(self.live)

    @cached_property
    def run_time(self) -> Floats:
        return floats(self.runs, "time")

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
        return first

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
        value, tokens = (sums(self.scenario, column, len(self.scenarios)) for column in (self.value, self.tokens))
        spent = [scenario for scenario in self.scenarios if tokens[scenario.index]]
        return sorted(
            spent, key=lambda scenario: (-round(value[scenario.index], 9), -tokens[scenario.index], scenario.id)
        )

    def reach(self, column: Floats) -> Floats:
        """For each scenario, the column's total over its helpers and the sessions that it ran in.

        No change to a scenario can save more than that.
        """
        count, per_session = len(self.scenarios), sums(self.session, column, len(self.sessions))
        sessions, scenarios = np.divmod(distinct(self.session * count + self.scenario), max(1, count))
        own = sums(scenarios, per_session[sessions], count)
        parents = ints(scenario.parent.index if scenario.parent else count for scenario in self.scenarios)
        return own + sums(parents, own, count + 1)[:count]

    def amount(self, tokens: Floats, value: Floats, rows: Ints | slice = slice(None)) -> Amount:
        """The total of per-row tokens and values, which are given for `rows` only."""
        priced = self.priced[rows]
        total, worth = float(tokens.sum()), float(value.sum())
        if priced.all():
            return amount_of(total, worth, 0, worth)
        return amount_of(total, worth, float(tokens[~priced].sum()), float(value[priced].sum()))

    def spend(self, rows: Ints) -> Amount:
        return self.amount(self.tokens[rows], self.value[rows], rows)

    def totals(self, rows: Ints) -> Totals:
        counts = (
            int(column[rows].sum())
            for column in (self.calls, self.fresh, self.read, self.write, self.output, self.reasoning, self.write_1h)
        )
        spend = self.spend(rows)
        return Totals(spend.tokens, spend.cost, spend.unpriced_tokens, spend.weight, *counts)

    def by_model(self, rows: Ints) -> dict[str, Ints]:
        """Dearest first."""
        found: dict[str, Ints] = {}
        for route in distinct(self.route[rows]).tolist():
            model, own = self.routes[route][0], rows[self.route[rows] == route]
            found[model] = np.sort(np.concatenate([found[model], own])) if model in found else own
        return dict(sorted(found.items(), key=lambda entry: -self.value[entry[1]].sum()))

    def by_route(self, rows: Ints) -> dict[str, Ints]:
        """Like `by_model`, with each service tier apart and names that are fit to show."""
        routes = (
            (self.routes[route], rows[self.route[rows] == route]) for route in distinct(self.route[rows]).tolist()
        )
        dearest = sorted(routes, key=lambda entry: -self.value[entry[1]].sum())
        return {one_line(model, 200) + f" ({tier})" * bool(tier): own for (model, tier), own in dearest}

    def mean_rates(self, rows: Ints) -> list[float]:
        """Dollars per million tokens of each class, as these requests paid them."""
        classes = (self.fresh, self.read, self.write - self.write_1h, self.write_1h, self.output)
        weights = (tokens[rows] + 1e-9 for tokens in classes)
        return [round(1e6 * float(np.average(self.rates[rows, n], weights=own)), 6) for n, own in enumerate(weights)]

    def by_day(self, rows: Ints) -> dict[date, Ints]:
        """The local days on which something was spent, in order."""
        times = self.time[rows]
        # Every time zone's midnight falls on a quarter of an hour, so one look-up serves all times in it.
        quarters, quarter = np.unique(times // _QUARTER_HOUR, return_inverse=True)
        ordinals = ints(date.fromtimestamp(start * _QUARTER_HOUR).toordinal() for start in quarters.tolist())
        days, day = np.unique(ordinals[quarter], return_inverse=True)
        return dict(zip(map(date.fromordinal, days.tolist()), Members(day, len(days), rows), strict=True))


def amount_of(tokens: float, value: float, unpriced: float, cost: float) -> Amount:
    """The cost is unknown when all of it is on models with no price."""
    is_unknown = round(unpriced) > 0 and round(tokens - unpriced) <= 0 and cost < 1e-9
    return Amount(round(tokens), None if is_unknown else round(cost, 6), round(unpriced), round(value, 6))
