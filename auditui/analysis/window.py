"""The time that an agent's logs cover, and what work within it comes to in a week."""

import time
from dataclasses import dataclass
from datetime import date

import numpy as np

from auditui.analysis.arrays import Floats, distinct
from auditui.analysis.scenarios import Scenario
from auditui.analysis.usage import Usage
from auditui.model.period import DAY, DAYS_A_WEEK, WEEK, Period
from auditui.model.setup import Install

_SHORTEST_SECONDS = 60.0
_LATE_FACTOR = 1.5
"""A pause this much longer than the usual one is still only a pause."""
_WORKING_WEEK_DAYS = 4
_SATURDAY = 5


@dataclass(frozen=True)
class Window:
    period: Period
    last_log: float
    """The last time within the audited period at which the home is known to have kept logs."""
    run_times: Floats
    """When the agent's runs started, in order."""


def windows(usage: Usage) -> dict[str, Window]:
    """By install id, for the installs that spent something."""
    scenarios_of: dict[str, list[Scenario]] = {}
    for scenario in usage.ranked:
        scenarios_of.setdefault(scenario.install.id, []).append(scenario)
    installs = [scenarios[0].install for scenarios in scenarios_of.values()]
    run_times = {name: _run_times(usage, scenarios) for name, scenarios in scenarios_of.items()}
    last_logs = {install.id: max(install.sessions.requests.last_times) for install in installs}
    found = {}
    for install in installs:
        same_home = [other.id for other in installs if other.copied_to == install.copied_to]
        last_log = min(usage.period.end, max(last_logs[name] for name in same_home))
        home_times = np.sort(np.concatenate([run_times[name] for name in same_home]))
        own_times = run_times[install.id]
        elapsed = Period(usage.period.start, min(usage.period.end, max(time.time(), last_log)))
        start = _start(install, own_times, elapsed)
        end = _end(last_log, home_times, elapsed)
        period = Period(start, max(end, start + _SHORTEST_SECONDS))
        if not any(scenario.is_job for scenario in scenarios_of[install.id]):
            period = _with_days_off(period, elapsed, install, own_times)
        found[install.id] = Window(period, last_log, own_times)
    return found


def usual_gap(times: Floats) -> float:
    """The length of the pause that a random moment falls in. Bursts of quick runs do not shorten it."""
    gaps = np.sort(np.diff(times))
    if not len(gaps):
        return 0.0
    passed = np.cumsum(gaps)
    return float(gaps[np.searchsorted(passed, passed[-1] / 2)])


def times_a_week(times: Floats, period: Period) -> Floats:
    """How often a week brings each of these moments again.

    Work follows the clock. A period of 30 hours holds some hours of the day twice and the others once, so each moment
    is divided by the number of times that its own hour came round. Less than a day thus stands for one whole day.
    """
    earlier = np.floor((times - period.start) / DAY)
    later = np.ceil((period.end - times) / DAY) - 1
    rounds: Floats = 1 + np.maximum(earlier, 0) + np.maximum(later, 0)
    return DAYS_A_WEEK / rounds


def _run_times(usage: Usage, scenarios: list[Scenario]) -> Floats:
    """A run that began before the period counts from its first request within it."""
    runs = distinct(usage.run[usage.rows(*scenarios)])
    return np.sort(usage.time[usage.run_first[runs]])


def _start(install: Install, run_times: Floats, elapsed: Period) -> float:
    first = float(run_times[0])
    if install.has_older_logs or _is_a_pause(first - elapsed.start, run_times):
        return elapsed.start
    return first - usual_gap(run_times) / 2


def _end(last_log: float, run_times: Floats, elapsed: Period) -> float:
    last = max(last_log, float(run_times[-1]))
    if _is_a_pause(elapsed.end - last, run_times):
        return elapsed.end
    return last + usual_gap(run_times) / 2


def _is_a_pause(seconds: float, run_times: Floats) -> bool:
    """As opposed to a time before the logs begin or after they end."""
    gaps = np.diff(run_times)
    longest_night = float(gaps[gaps < DAY].max(initial=0))
    return seconds <= max(longest_night, _LATE_FACTOR * usual_gap(run_times))


def _with_days_off(period: Period, elapsed: Period, install: Install, run_times: Floats) -> Period:
    """With no job to keep the logs going, a person's days off look like their end."""
    if not install.copied_to and elapsed.end - period.end < WEEK:
        period = Period(period.start, max(period.end, elapsed.end))
    if not _WORKING_WEEK_DAYS <= period.days < DAYS_A_WEEK:
        return period
    if any(date.fromtimestamp(moment).weekday() >= _SATURDAY for moment in run_times.tolist()):
        return period
    # Logs from Monday to Friday are the whole week of someone who takes the weekend off.
    end = min(elapsed.end, period.start + WEEK)
    return Period(max(elapsed.start, end - WEEK), end)
