"""The windows of a subscription, and what filled each."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from operator import attrgetter

import numpy as np

from auditui.analysis.arrays import Floats, Ints, ints, largest_first, ratio, running
from auditui.analysis.ledger import Ledger
from auditui.analysis.places import place_of_row
from auditui.model.drivers import Limit, Share
from auditui.model.period import HOUR, MINUTE, WEEK
from auditui.model.setup import Install
from auditui.model.usage import Kind, LimitReading
from auditui.text.mask import one_line
from auditui.wording import say

_SAME_RESET_SECONDS = 90
_SHORT_WINDOW_SECONDS = 5 * HOUR
_LONG_WINDOW_SECONDS = WEEK
"""Where a log gives only the time of the reset, the window is taken to be the shorter of these that reaches back."""
_SHARES_LISTED = 5
_FILLING_STEPS = 48
_PAUSE_SECONDS = 600
_METER_SLACK = 2
"""The meter follows list prices only roughly. A rise up to this many times the expected one counts as explained."""


@dataclass
class _Window:
    minutes: int | None
    resets_at: float | None
    readings: list[LimitReading] = field(default_factory=list)

    def holds(self, reading: LimitReading) -> bool:
        if reading.window_minutes != self.minutes:
            return False
        if reading.resets_at is None or self.resets_at is None:
            is_near = reading.time - self.readings[-1].time < _SHORT_WINDOW_SECONDS
            return reading.resets_at == self.resets_at and is_near
        return abs(reading.resets_at - self.resets_at) <= _SAME_RESET_SECONDS

    @cached_property
    def peak(self) -> LimitReading:
        """The first of its fullest readings. Parallel sessions repeat stale ones."""
        return max(self.readings, key=lambda reading: (reading.reached, reading.percent or 0))

    @property
    def start(self) -> float:
        if self.resets_at is None:
            return self.peak.time - (MINUTE * self.minutes if self.minutes else _SHORT_WINDOW_SECONDS)
        if self.minutes:
            return self.resets_at - MINUTE * self.minutes
        is_short = self.resets_at - self.peak.time <= _SHORT_WINDOW_SECONDS
        return self.resets_at - (_SHORT_WINDOW_SECONDS if is_short else _LONG_WINDOW_SECONDS)


def _windows(readings: list[LimitReading]) -> list[_Window]:
    windows: list[_Window] = []
    # In this order, the readings of one window stand together.
    for reading in sorted(readings, key=lambda each: (each.window_minutes or 0, each.resets_at or 0, each.time)):
        if not windows or not windows[-1].holds(reading):
            windows.append(_Window(reading.window_minutes, reading.resets_at))
        windows[-1].readings.append(reading)
    for window in windows:
        window.readings.sort(key=attrgetter("time"))
    return windows


def find_limits(ledger: Ledger, install: Install, close_percent: float) -> list[Limit]:
    """Oldest first."""
    period = ledger.period
    readings = [reading for reading in install.limits if period.start <= reading.time < period.end]
    if not readings:
        return []
    rows = ledger.rows(*(scenario for scenario in ledger.ranked if scenario.install is install))
    rows = rows[np.argsort(ledger.time[rows], kind="stable")]
    times = ledger.time[rows]
    limits = []
    for window in _windows(readings):
        first, end = np.searchsorted(times, [window.start, window.peak.time + 1])
        limit = _limit(ledger, install, window, rows[first:end])
        limit.came_close = not limit.reached and (limit.peak_percent or 0) >= close_percent
        limits.append(limit)
    return sorted(limits, key=attrgetter("peak_at"))


def _limit(ledger: Ledger, install: Install, window: _Window, rows: Ints) -> Limit:
    peak = window.peak
    limit = Limit(install.id, window.minutes, window.resets_at, peak.percent, peak.reached, [], peak.time)
    if not len(rows):
        limit.unlogged_share = 1.0
        return limit
    limit.first_use = float(ledger.time[rows[0]])
    limit.spend = ledger.spend(rows)
    limit.scenarios = _shares(ledger, rows, ledger.scenario[rows], lambda row: _scenario_name(ledger, row))
    limit.sessions = _shares(ledger, rows, ledger.session[rows], lambda row: session_name(ledger, row))
    limit.models = _shares(ledger, rows, ledger.route[rows], lambda row: _route_name(ledger, row))
    efforts = ledger.efforts(rows)
    if any(efforts):
        numbers = {effort: number for number, effort in enumerate(sorted(set(efforts)))}
        groups = ints(map(numbers.__getitem__, efforts))
        limit.efforts = _shares(ledger, rows, groups, lambda row: one_line(ledger.options_at(row).effort) or "-")
    subagents = [scenario.index for scenario in ledger.ranked if scenario.kind is Kind.SUBAGENT]
    in_subagents = ledger.value[rows][np.isin(ledger.scenario[rows], subagents)].sum()
    limit.subagent_share = round(float(ratio(in_subagents, ledger.value[rows].sum())), 4)
    limit.filling = _filling(ledger, window, rows)
    limit.unlogged_share = _unlogged_share(ledger, window, rows)
    return limit


def _scenario_name(ledger: Ledger, row: int) -> str:
    return ledger.scenarios[int(ledger.scenario[row])].name


def _route_name(ledger: Ledger, row: int) -> str:
    return next(iter(ledger.by_route(ints([row]))))


def session_name(ledger: Ledger, row: int) -> str:
    """A session's title would quote its prompt, so it is called by its scenario and its start."""
    started = ledger.session_start(ledger.session[[row]]).item()
    return say("names.session", scenario=_scenario_name(ledger, row), time=started)


def _shares(ledger: Ledger, rows: Ints, groups: Ints, name: Callable[[int], str]) -> list[Share]:
    _, firsts, group_of = np.unique(groups, return_index=True, return_inverse=True)
    weights = ledger.value[rows] if ledger.value[rows].any() else ledger.tokens[rows]
    shares = ratio(np.bincount(group_of, weights), weights.sum())
    listed = []
    for group in largest_first(shares, _SHARES_LISTED).tolist():
        row = int(rows[firsts[group]])
        listed.append(Share(name(row), round(float(shares[group]), 4), place_of_row(ledger, row)))
    return listed


def _spent_by(ledger: Ledger, rows: Ints, times: Floats) -> Floats:
    spent: Floats = running(ledger.value[rows])[np.searchsorted(ledger.time[rows], times, side="right")]
    return spent


def _rising_percentages(window: _Window) -> tuple[Floats, Floats]:
    """The times of the readings up to the peak, and the highest percentage so far at each."""
    readings = [reading for reading in window.readings if reading.time <= window.peak.time]
    percents = np.maximum.accumulate([reading.percent or 0.0 for reading in readings])
    return np.array([reading.time for reading in readings]), percents


def _filling(ledger: Ledger, window: _Window, rows: Ints) -> list[float]:
    steps = np.linspace(ledger.time[rows[0]], window.peak.time, _FILLING_STEPS)
    if window.peak.percent is None:
        curve = 100 * ratio(_spent_by(ledger, rows, steps), ledger.value[rows].sum())
    else:
        times, percents = _rising_percentages(window)
        curve = percents[np.maximum(np.searchsorted(times, steps, side="right") - 1, 0)]
    return [round(point, 1) for point in curve.tolist()]


def _unlogged_share(ledger: Ledger, window: _Window, rows: Ints) -> float | None:
    """The meter's rises over pauses, beyond what the logged requests explain at this window's own rate."""
    if not window.peak.percent:
        return None
    times, percents = _rising_percentages(window)
    rises = np.diff(percents, prepend=0)
    spent = np.diff(_spent_by(ledger, rows, times), prepend=0)
    after_pause = np.array([True, *(later - earlier > _PAUSE_SECONDS for earlier, later in pairwise(times))])
    if not spent[~after_pause].any():
        return None
    rate = rises[~after_pause].sum() / spent[~after_pause].sum()
    # Percentages are whole numbers, so one point of any rise can be rounding.
    unexplained = np.maximum(rises - _METER_SLACK * rate * spent - 1, 0)[after_pause].sum()
    return round(float(unexplained / window.peak.percent), 2)
