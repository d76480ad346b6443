"""How much of the audited spend will come again in the next seven days."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from auditui.analysis.arrays import Floats, Ints, Mask, ints, joined, median_of
from auditui.analysis.ledger import Ledger
from auditui.analysis.scenarios import Scenario
from auditui.analysis.window import Window, times_a_week, windows
from auditui.jobs.schedule import interval_minutes, runs_per_week, ticks_between
from auditui.model.job import Job, JobSource
from auditui.model.period import DAY, DAYS_A_WEEK, HOUR, WEEK, Period
from auditui.model.setup import Install
from auditui.model.usage import Kind

_SAME_SIZE = 0.25
"""Fixed prompts that differ by less than this share come from the same set-up."""
_SETTLED_RUNS = 3
_MISSED_GAPS = 3
_FEWEST_DAYS = 0.01
_ENOUGH_DAYS = 5
_ENOUGH_RUNS = 5
_NEARLY_A_DAY = 0.98 * DAY
_STEADY_SECONDS = 3 * HOUR
"""Runs that go on for this long are no burst of trials by hand."""
_START_DELAY_SECONDS = 30
"""A run starts a little after its tick."""
_ON_SCHEDULE = 0.1
_NEARLY_A_GAP = 0.8


@dataclass(frozen=True)
class Outlook:
    windows: dict[str, Window]
    """By install id."""
    pace: Floats
    """For each request, how often a week at the period's pace holds it, whether or not its scenario goes on."""
    is_stopped: Mask
    """By scenario, as are the two below."""
    is_projected: Mask
    runs_counted: Ints


_outlooks: WeakKeyDictionary[Ledger, Outlook] = WeakKeyDictionary()


def outlook(ledger: Ledger) -> Outlook:
    """Worked out once for each ledger."""
    if ledger not in _outlooks:
        _outlooks[ledger] = _Forecast(ledger).outlook()
    return _outlooks[ledger]


def weekly_factors(ledger: Ledger) -> Floats:
    """For each request, how many times it is expected to recur in the coming week."""
    ahead = outlook(ledger)
    return np.where(ahead.is_stopped[ledger.scenario], 0.0, ahead.pace)


def days_seen(ledger: Ledger, install: Install) -> float:
    """The elapsed time that the install's logs cover; 0 without usage. It can be minutes: scale by `weekly_scale`."""
    window = outlook(ledger).windows.get(install.id)
    return max(_FEWEST_DAYS, round(window.period.days, 2)) if window else 0


def weekly_scale(ledger: Ledger, install: Install) -> float:
    """What turns the install's spend in the period into that of a week. Less than a day stands for one day."""
    return DAYS_A_WEEK / max(1, days_seen(ledger, install))


def has_stopped(ledger: Ledger, install: Install, times: Floats) -> bool:
    """Whether something that happened at these times is over, such as a loop that ended weeks before the last log."""
    window = outlook(ledger).windows.get(install.id)
    if window is None or not len(times):
        return False
    return _is_over(np.sort(times), window.last_log, WEEK)


def is_projected(ledger: Ledger, scenario: Scenario) -> bool:
    """Whether its week rests on under five days of logs, or on few runs."""
    return bool(outlook(ledger).is_projected[scenario.index])


def current_runs(ledger: Ledger, scenario: Scenario) -> list[int]:
    """A job's runs since it last changed its model or the size of its prompt. What came before is mended or gone."""
    runs = ledger.runs_of(scenario)
    first_requests = ledger.run_first[runs]
    route = ledger.route[first_requests]
    size = ledger.fixed[first_requests]
    is_same_size = np.abs(size - size[-1]) <= _SAME_SIZE * np.maximum(size, size[-1])
    is_like_latest = (route == route[-1]) & is_same_size
    has_settled = is_like_latest[-_SETTLED_RUNS:].all()
    is_new = not is_like_latest[:-_SETTLED_RUNS].any()
    if has_settled or is_new or len(runs) <= 2 * _SETTLED_RUNS:
        # Runs like the latest count wherever they are, so that one fallback to another model changes nothing.
        return [run for run, is_like in zip(runs, is_like_latest.tolist(), strict=True) if is_like]
    return runs


def _is_over(times: Floats, last_log: float, shortest_silence: float) -> bool:
    silence = last_log - float(times[-1])
    longest_gap = float(np.diff(times).max(initial=0))
    return silence > max(shortest_silence, _MISSED_GAPS * longest_gap)


class _Forecast:
    """Starts from the elapsed time, and puts a job's schedule in its place where the job has one."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._windows = windows(ledger)
        self._pace = np.zeros(ledger.size)
        count = len(ledger.scenarios)
        self._is_stopped = np.zeros(count, np.bool_)
        self._is_projected = np.zeros(count, np.bool_)
        self._runs_counted = np.bincount(ledger.run_scenario[ledger.run_rows.counts > 0], minlength=count)
        self._job_rates: dict[Scenario, float] = {}
        """How often a week holds each of a job's runs."""

    def outlook(self) -> Outlook:
        scenarios = self._ledger.ranked
        for name, window in self._windows.items():
            self._scale_by_time([scenario for scenario in scenarios if scenario.install.id == name], window)
        for scenario in scenarios:
            if scenario.is_job:
                self._follow_job(scenario)
            elif scenario.kind is Kind.SCRIPTED:
                times = self._ledger.run_time[self._ledger.runs_of(scenario)]
                self._is_stopped[scenario.index] |= _is_over(times, self._window(scenario).last_log, WEEK)
        for scenario in scenarios:
            if scenario.parent:
                self._follow_parent(scenario, scenario.parent)
        self._is_projected |= self._runs_counted < _ENOUGH_RUNS
        return Outlook(self._windows, self._pace, self._is_stopped, self._is_projected, self._runs_counted)

    def _window(self, scenario: Scenario) -> Window:
        return self._windows[scenario.install.id]

    def _scale_by_time(self, scenarios: list[Scenario], window: Window) -> None:
        """People move from one project to the next, so their work stops only with the whole agent."""
        rows = self._ledger.rows(*scenarios)
        indexes = ints(scenario.index for scenario in scenarios)
        self._pace[rows] = times_a_week(self._ledger.time[rows], window.period)
        self._is_stopped[indexes] = _is_over(window.run_times, window.last_log, WEEK)
        self._is_projected[indexes] = window.period.days < _ENOUGH_DAYS

    def _follow_job(self, scenario: Scenario) -> None:
        job = scenario.job
        if job is None or scenario.is_off:
            self._is_stopped[scenario.index] = True
            return
        ledger = self._ledger
        window = self._window(scenario)
        times = ledger.run_time[ledger.runs_of(scenario)]
        self._is_stopped[scenario.index] = _job_has_stopped(job, times, window)
        if self._is_stopped[scenario.index]:
            return
        weekly_runs = _weekly_runs(job, times, window)
        runs = current_runs(ledger, scenario)
        self._pace[ledger.rows(scenario)] = 0
        self._pace[joined(ledger.run_rows[run] for run in runs)] = weekly_runs / len(runs)
        self._job_rates[scenario] = weekly_runs / len(times)
        self._runs_counted[scenario.index] = len(runs)
        days_running = (window.period.end - ledger.run_time[runs[0]]) / DAY
        self._is_projected[scenario.index] |= days_running < _ENOUGH_DAYS

    def _follow_parent(self, helper: Scenario, parent: Scenario) -> None:
        self._is_stopped[helper.index] |= self._is_stopped[parent.index] or helper.is_off
        if parent in self._job_rates:
            self._pace[self._ledger.rows(helper)] = self._job_rates[parent]
            self._is_projected[helper.index] |= self._is_projected[parent.index]


def _runs_on_every_tick(job: Job) -> bool:
    return not job.gated and job.source is not JobSource.SESSION and runs_per_week(job.schedule) > 0


def _job_has_stopped(job: Job, times: Floats, window: Window) -> bool:
    if _runs_on_every_tick(job):
        # An edit may have switched it on again.
        quiet_since = max(float(times[-1]), job.changed)
        if window.last_log - quiet_since <= DAY or not _is_over(times, window.last_log, DAY):
            return False
        return ticks_between(job.schedule, quiet_since, window.last_log) > _MISSED_GAPS
    if job.source is JobSource.UNKNOWN:
        return _is_over(times, window.last_log, DAY)
    return _is_over(times, window.last_log, WEEK)


def _weekly_runs(job: Job, times: Floats, window: Window) -> float:
    span = float(times[-1] - times[0])
    if _runs_on_every_tick(job):
        return _scheduled_weekly_runs(job, times) if span >= _NEARLY_A_DAY else runs_per_week(job.schedule)
    is_steady = span >= _STEADY_SECONDS and len(times) >= _SETTLED_RUNS and job.source is not JobSource.SESSION
    if is_steady and window.period.days < 1:
        return len(times) * DAYS_A_WEEK / window.period.days
    return float(times_a_week(times, window.period).sum())


def _scheduled_weekly_runs(job: Job, times: Floats) -> float:
    """The logs correct the schedule: a heartbeat may keep office hours, and other things may set a job off."""
    scheduled = runs_per_week(job.schedule)
    ticks = ticks_between(job.schedule, times[0] + _START_DELAY_SECONDS, times[-1] + _START_DELAY_SECONDS)
    runs_per_tick = (len(times) - 1) / max(1, ticks)
    gaps = np.diff(times)
    if runs_per_tick < 1 - _ON_SCHEDULE:
        margin = median_of(gaps) / 2
        by_the_clock = times_a_week(times, Period(times[0] - margin, times[-1] + margin))
        return min(scheduled, float(by_the_clock.sum()))
    keeps_its_interval = gaps[-1] >= _NEARLY_A_GAP * 60 * interval_minutes(job.schedule)
    if keeps_its_interval or job.changed > times[-1]:  # any extra runs come from an earlier schedule
        return scheduled * min(1, runs_per_tick)
    return scheduled * runs_per_tick
