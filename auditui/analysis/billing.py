"""Every request as a row of billed numbers with its price."""

from collections.abc import Iterator

import numpy as np

from auditui.analysis.arrays import (
    EVERY_ROW,
    Floats,
    Ints,
    Mask,
    Members,
    as_floats,
    distinct,
    ints,
    narrowed,
    ratio,
    without_repeats,
)
from auditui.analysis.grouping import Grouping
from auditui.analysis.prices import FRESH, OUTPUT, READ, REGION_MARKUPS, TOKEN_CLASSES, WRITE, WRITE_1H, Prices
from auditui.analysis.rows import Rows
from auditui.analysis.scenarios import find_scenarios
from auditui.model.period import Period
from auditui.model.requests import Options
from auditui.model.setup import Install
from auditui.text.size import RATIOS, family

_RANKING_DOLLARS_PER_TOKEN = 1e-6
_USUAL_PROPORTIONS = np.array([1, 0.1, 1.25, 2, 5])
"""How a logged cost is divided among the token classes: as most providers price them."""
_FASTER_TIERS = ("fast", "priority")
_LEAST_TIER_MARKUP = 1.4
_SAME_COST = 0.02
_CALL_WRAPPING_TOKENS = 80
"""What a response with a tool call is billed beyond its arguments, on real traffic."""
_SHORT_CACHE_SECONDS = 360
_HOUR_CACHE_SECONDS = 3300


class Bill:
    """Rows are the requests of all sessions, end to end. Copies and requests outside the period have `billed` 0.

    `value` ranks: it is the cost, or for an unpriced model its tokens at the mean price of the rest.
    """

    def __init__(self, grouping: Grouping, period: Period, prices: Prices) -> None:
        self.period = period
        self.prices = prices
        self.scenarios, self.run_scenario = find_scenarios(grouping)
        self.sessions = grouping.sessions
        self.runs = grouping.runs
        self.items = grouping.items
        rows = grouping.rows
        self.size = len(rows.session)
        self.session = rows.session
        self.session_first = rows.session_first
        """The first row of each session."""
        self._read_places(grouping)
        self._read_counts(grouping)
        self._read_routes(rows)
        self._rate_table, self._rate_number = without_repeats(self._price(as_floats(rows.column("logged_cost"))))

    def _read_places(self, grouping: Grouping) -> None:
        column = grouping.rows.column
        self.run = narrowed(self.runs.first[self.session] + column("run"))
        self.scenario: Ints = self.run_scenario[self.run]
        self.time = as_floats(column("time"))
        self.cut: Ints = column("cut").astype(np.int8)
        self.billed = as_floats(grouping.is_billed)

    def _read_counts(self, grouping: Grouping) -> None:
        column = grouping.rows.column
        self.fresh = as_floats(column("fresh"))
        self.read = as_floats(column("read"))
        self.write = as_floats(column("write"))
        self.write_1h = as_floats(np.minimum(column("write_1h"), self.write))
        self.output = grouping.output
        self.reasoning = as_floats(np.minimum(column("reasoning"), self.output))
        self.words = as_floats(column("words"))
        self.calls = as_floats(column("calls"))
        self.is_share: Mask = column("is_share")
        self.prompt = self.fresh + self.read + self.write
        self.tokens = (self.prompt + self.output) * self.billed

    def _read_routes(self, rows: Rows) -> None:
        options = rows.options
        chosen = rows.chosen_options
        self.routes = list(dict.fromkeys((each.model, each.tier) for each in options))
        """Each model and service tier that was used."""
        numbers = {route: number for number, route in enumerate(self.routes)}
        self.route = narrowed(ints(numbers[each.model, each.tier] for each in options)[chosen])
        self._options = options
        self._chosen_options = chosen
        self._searches = as_floats(rows.column("searches"))
        arguments = rows.column("arguments")
        # Where reasoning is not reported, it is the output that the words and the calls do not explain.
        per_estimate = np.array([RATIOS[family(each.model)].json for each in options])[chosen]
        visible = (self.words + arguments) * per_estimate + _CALL_WRAPPING_TOKENS * (arguments > 0)
        unreported = np.where(rows.column("thinks"), np.maximum(1, self.output - visible), 0)
        self.thinking = as_floats(np.where(self.reasoning > 0, self.reasoning, np.minimum(unreported, self.output)))
        """Reasoning as billed, or as estimated where the provider does not report it."""

    def options_at(self, row: int) -> Options:
        """The model, tier and effort as they were logged."""
        options: Options = self._options[self._chosen_options.item(row)]
        return options

    def efforts(self, rows: Ints) -> list[str]:
        """The effort of each of these requests; empty where it is not logged."""
        names = [each.effort for each in self._options]
        return [names[chosen] for chosen in self._chosen_options[rows].tolist()]

    def regions(self, rows: Ints) -> set[str]:
        """The regions to which any of these requests was bound."""
        names = [each.region for each in self._options]
        return {names[chosen] for chosen in distinct(self._chosen_options[rows]).tolist()} - {""}

    def rates(self, rows: Ints | slice = EVERY_ROW) -> Floats:
        """Dollars per token, by request and token class."""
        return self._rate_table.take(self._rate_number[rows], axis=0)

    def rate(self, token_class: int, rows: Ints | slice = EVERY_ROW) -> Floats:
        return self._rate_table[:, token_class][self._rate_number[rows]]

    def _price(self, logged_cost: Floats) -> Floats:
        """Returns the rates of every request."""
        self.has_assumed_hour: Mask = np.zeros(self.size, np.bool_)
        """Its cache write is priced for one hour because the settings ask for that."""
        for install in {scenario.install.id: scenario.install for scenario in self.scenarios}.values():
            if install.hour_cache_set is not None:
                self._assume_hour_cache(install, install.hour_cache_set)
        rates = np.zeros((self.size, TOKEN_CLASSES))
        for model, tier, rows in self._rows_by_route():
            rates[rows] = self.rates_on(model, tier, rows)
        self._find_faster_tiers(rates, logged_cost)
        self._use_logged_costs(rates, logged_cost)
        self.priced: Mask = ~np.isnan(rates[:, FRESH])
        known = float(np.nansum(self.cost_at(rates, EVERY_ROW) * self.billed))
        rates[~self.priced] = float(ratio(known, self.tokens[self.priced].sum())) or _RANKING_DOLLARS_PER_TOKEN
        self.value = self.cost_at(rates, EVERY_ROW) * self.billed
        return rates

    def _rows_by_route(self) -> Iterator[tuple[str, str, Ints]]:
        for (model, tier), rows in zip(list(self.routes), Members(self.route, len(self.routes)), strict=True):
            yield model, tier, rows

    def _assume_hour_cache(self, install: Install, changed: float) -> None:
        """Before the settings last changed, it holds too, unless the cache was mostly cold within the hour."""
        is_own = np.array([scenario.install is install for scenario in self.scenarios])[self.scenario]
        if self.write_1h[is_own].any():  # this version logs the lifetime
            return
        pause = np.diff(self.time, prepend=0)
        pause[self.session_first] = 0
        telling = is_own & (self.time < changed) & (pause > _SHORT_CACHE_SECONDS) & (pause < _HOUR_CACHE_SECONDS)
        cold = telling & (self.read < self.write)
        if cold.sum() > telling.sum() / 2:
            is_own &= self.time >= changed
        self.has_assumed_hour |= is_own & (self.write > 0)
        self.write_1h = np.where(is_own, self.write, self.write_1h)

    def _find_faster_tiers(self, rates: Floats, logged_cost: Floats) -> None:
        """An agent that does not log the tier can still log the cost of it."""
        self.has_inferred_tier: Mask = np.zeros(self.size, np.bool_)
        is_dearer = logged_cost > _LEAST_TIER_MARKUP * self.cost_at(rates, EVERY_ROW)
        if not is_dearer.any():
            return
        for model, logged_tier, route_rows in self._rows_by_route():
            for tier in () if logged_tier else _FASTER_TIERS:
                rows = route_rows[is_dearer[route_rows] & ~self.has_inferred_tier[route_rows]]
                in_tier = self.rates_on(model, tier, rows)
                fits = np.isclose(self.cost_at(in_tier, rows), logged_cost[rows], rtol=_SAME_COST, atol=0)
                if fits.any():
                    if (model, tier) not in self.routes:
                        self.routes.append((model, tier))
                    self.route[rows[fits]] = self.routes.index((model, tier))
                    rates[rows[fits]] = in_tier[fits]
                    self.has_inferred_tier[rows[fits]] = True

    def _use_logged_costs(self, rates: Floats, logged_cost: Floats) -> None:
        """A logged cost of 0 is no price: agents write it for a model that they do not know."""
        self.has_logged_price: Mask = np.isnan(rates[:, FRESH]) & (logged_cost > 0)
        rows = np.flatnonzero(self.has_logged_price)
        usual = np.tile(_USUAL_PROPORTIONS, (len(rows), 1))
        rates[rows] = usual * ratio(logged_cost[rows], self.cost_at(usual, rows))[:, np.newaxis]

    def rates_on(self, model: str, tier: str, rows: Ints) -> Floats:
        """What these requests would pay per token of each class on any model and tier; NaN if it has no price.

        A record of several calls is priced as its mean call, and side usage, whose calls are unknown, as small.
        Surcharges are spread over the request's tokens.
        """
        rates = self.prices.rates(model, tier, self.time[rows], ratio(self.prompt[rows], self.calls[rows]))
        markups = np.array([REGION_MARKUPS.get(each.region, 1.0) for each in self._options])
        rates *= markups[self._chosen_options[rows], np.newaxis]
        if self._searches[rows].any():
            fees = self._searches[rows] * self.prices.card(model, tier, self.time[rows[0]]).per_search
            rates *= 1 + ratio(fees, self.cost_at(rates, rows))[:, np.newaxis]
        return rates

    def uncached_cost_at(self, rates: Floats, rows: Ints | slice) -> Floats:
        hour = self.write_1h[rows]
        writes = (self.write[rows] - hour) * rates[:, WRITE] + hour * rates[:, WRITE_1H]
        return self.fresh[rows] * rates[:, FRESH] + writes

    def cost_at(self, rates: Floats, rows: Ints | slice) -> Floats:
        uncached = self.uncached_cost_at(rates, rows)
        return uncached + self.read[rows] * rates[:, READ] + self.output[rows] * rates[:, OUTPUT]
