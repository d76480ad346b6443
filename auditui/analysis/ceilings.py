"""Replays sessions under a ceiling on their context, net of what each added compaction costs."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from auditui.analysis.arrays import Floats, Ints, distinct, ints, joined, median_of, narrowed, positions_of, ratio
from auditui.analysis.cache_misses import cached_rate, uncached_rate
from auditui.analysis.effects import AddCost, CutHistory, Effect, Reprice
from auditui.analysis.ledger import Ledger
from auditui.model.compaction import Compaction

_SHRUNK = 0.7
"""A prompt that falls below this share of the one before has lost its history, whatever the log says."""
_FULLEST_RESTART = 0.8
"""A session that starts again nearer to the ceiling than this would compact every few steps."""


class Ceiling(NamedTuple):
    effects: list[Effect]
    compactions: int


@dataclass
class _Stretch:
    """Requests of one session between two of its own compactions."""

    rows: Ints
    prompts: Floats
    largest: float
    fixed: float
    """What no compaction removes."""


class Ceilings:
    def __init__(self, ledger: Ledger, rows: Ints, lowest: float) -> None:
        """`rows` are the requests that the ceiling would hold for. Only stretches that pass `lowest` are kept."""
        self._ledger = ledger
        is_start = ledger.cut > 0
        is_start[1:] |= ledger.session[1:] != ledger.session[:-1]
        is_start[1:] |= ledger.prompt[1:] < _SHRUNK * ledger.prompt[:-1]
        stretch_of = narrowed(np.cumsum(is_start))
        large = rows[(ledger.prompt[rows] > lowest) & (ledger.calls[rows] == 1)]
        usual_fixed = cache(lambda scenario: median_of(ledger.fixed[ledger.scenario == scenario.index]))
        self._stretches = []
        for number in distinct(stretch_of[large]).tolist():
            stretch_rows = ints(positions_of(stretch_of, number))
            scenario = ledger.scenarios[int(ledger.scenario[stretch_rows[0]])]
            # A fork or a resumed chat starts with history that its log lacks, and that is no part of its set-up.
            fixed = min(median_of(ledger.fixed[stretch_rows]), usual_fixed(scenario.parent or scenario))
            self._stretches.append(
                _Stretch(stretch_rows, ledger.prompt[stretch_rows], float(ledger.prompt[stretch_rows].max()), fixed)
            )

    def at(self, ceiling: float, compaction: Compaction) -> Ceiling | None:
        """None when a session could not stay under it."""
        ledger = self._ledger
        dropped = [np.empty(0)]
        points: list[int] = []
        restarts: list[float] = []
        too_long = [stretch for stretch in self._stretches if stretch.largest > ceiling]
        for stretch in too_long:
            restart = max(compaction.restart, stretch.fixed + compaction.summary, compaction.kept_share * ceiling)
            if restart + compaction.reread > _FULLEST_RESTART * ceiling:
                return None
            own_dropped, own_points = self._compact(stretch, ceiling, restart + compaction.reread, compaction)
            dropped.append(own_dropped)
            points += own_points
            restarts += [restart] * len(own_points)
        rows = joined(stretch.rows for stretch in too_long)
        gone = np.minimum(np.concatenate(dropped), ledger.old[rows])
        keep = 1 - ratio(gone, ledger.old[rows])
        added = self._cost(ints(points), np.array(restarts), ceiling, compaction)
        effects: list[Effect] = [CutHistory(rows, keep), added, self._at_lower_prices(rows[gone > 0], gone[gone > 0])]
        return Ceiling(effects, int(ledger.billed[points].sum()))

    def _at_lower_prices(self, rows: Ints, gone: Floats) -> Reprice:
        """Some models charge more for every token of a long prompt."""
        ledger = self._ledger
        as_it_ran = ledger.rates(rows)
        rates = as_it_ran.copy()
        for route in distinct(ledger.route[rows]).tolist():
            is_own = ledger.route[rows] == route
            route_rows = rows[is_own]
            model, tier = ledger.routes[route]
            long = ledger.prices.rates(model, tier, ledger.time[route_rows], ledger.prompt[route_rows])
            short = ledger.prices.rates(model, tier, ledger.time[route_rows], ledger.prompt[route_rows] - gone[is_own])
            rates[is_own] *= np.divide(short, long, out=np.ones_like(long), where=short < long)
        saved = ledger.cost_at(as_it_ran - rates, rows)
        return Reprice(rows, 1 - ratio(saved, ledger.cost_at(as_it_ran, rows)))

    def _compact(
        self, stretch: _Stretch, ceiling: float, smallest: float, compaction: Compaction
    ) -> tuple[Floats, list[int]]:
        """The tokens that each request would no longer carry, and the rows before which it would compact."""
        may_compact = np.ones(len(stretch.rows), np.bool_)
        if compaction.only_between_runs:
            may_compact = np.diff(self._ledger.run[stretch.rows], prepend=-1) != 0
        largest_so_far = np.maximum.accumulate(stretch.prompts * may_compact)
        dropped = np.zeros(len(stretch.rows))
        points = []
        gone = 0.0
        while (position := bisect_right(largest_so_far.data, ceiling + gone)) < len(dropped):
            gone = stretch.prompts.item(position) - smallest
            dropped[position] = gone
            points.append(stretch.rows.item(position))
        dropped = np.minimum(np.maximum.accumulate(dropped), np.maximum(stretch.prompts - smallest, 0))
        return dropped, points

    def _cost(self, rows: Ints, restarts: Floats, ceiling: float, compaction: Compaction) -> AddCost:
        """The requests that write the summary, the cold prompt after it, and the steps that read files again."""
        ledger = self._ledger
        warm = cached_rate(ledger, rows)
        cold = uncached_rate(ledger, rows)
        warm_tokens = compaction.cached_requests * ceiling + compaction.steps * (restarts + compaction.reread / 2)
        cold_tokens = compaction.uncached_requests * ceiling + compaction.reread
        value = warm_tokens * warm + cold_tokens * cold + restarts * (cold - warm)
        value += compaction.summary * ledger.output_price[rows]
        return AddCost(rows, warm_tokens + cold_tokens + compaction.summary, value)
