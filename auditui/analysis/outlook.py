"""How much of the audited spend will come again in the next seven days."""

import time

import numpy as np

from auditui.analysis.arrays import Floats
from auditui.analysis.ledger import Ledger
from auditui.analysis.scenarios import Scenario
from auditui.jobs.schedule import interval_minutes, runs_per_week, ticks_between
from auditui.model.job import JobSource
from auditui.model.period import DAY, midnight
from auditui.model.setup import Install

_SAME_SHAPE = 0.25
_SETTLED_RUNS = 3
_MISSED_GAPS = 3


def days_seen(ledger: Ledger, install: Install) -> float:
    """The whole period, or from the first logged day when the logs begin inside it."""
    rows = ledger.rows(*(scenario for scenario in ledger.scenarios if scenario.install is install))
    if not len(rows):
        return 0
    first = next(iter(ledger.by_day(rows[[np.argmin(ledger.time[rows])]])))
    start = ledger.period.start if install.has_older_logs else max(ledger.period.start, midnight(first))
    end = min(ledger.period.end, max(time.time(), float(ledger.time[rows].max())))
    return float(max(1, np.ceil((end - start) / DAY - 0.05)))


def current_runs(ledger: Ledger, scenario: Scenario) -> list[int]:
    """A job's runs since it last changed its model or the size of its prompt. What came before is mended or gone."""
    runs = ledger.runs_of(scenario)
    firsts = ledger.run_first[runs]
    route, fixed = ledger.route[firsts], ledger.fixed[firsts]
    same = (route == route[-1]) & (np.abs(fixed - fixed[-1]) <= _SAME_SHAPE * np.maximum(fixed, fixed[-1]))
    # Runs of the latest shape count wherever they are, so that one fallback to another model changes nothing.
    if same[-_SETTLED_RUNS:].all() or len(runs) <= 2 * _SETTLED_RUNS or not same[:-_SETTLED_RUNS].any():
        return [run for run, is_same in zip(runs, same.tolist(), strict=True) if is_same]
    return runs


def _has_stopped(ledger: Ledger, times: list[float]) -> bool:
    """With no schedule to read, a job is over once it has missed several of its longest gaps."""
    silence = min(ledger.period.end, time.time()) - times[-1]
    return silence > max(DAY, _MISSED_GAPS * float(np.diff(times).max(initial=0)))


def _job_runs_per_week(ledger: Ledger, scenario: Scenario, days: float) -> float:
    job, times = scenario.job, [ledger.runs[run].time for run in ledger.runs_of(scenario)]
    scheduled = runs_per_week(job.schedule) if job and job.source is not JobSource.SESSION else 0
    if job and job.source is JobSource.UNKNOWN and _has_stopped(ledger, times):
        return 0
    if job is None or not scheduled:
        return len(times) * 7 / days
    if times[-1] - times[0] < 0.98 * DAY:
        return len(times) * 7 / days if job.gated else scheduled
    fired = (len(times) - 1) / max(1, ticks_between(job.schedule, times[0] + 30, times[-1] + 30))
    slowed = job.changed > times[-1] or times[-1] - times[-2] >= 0.8 * 60 * interval_minutes(job.schedule)
    return scheduled * (min(1, fired) if slowed else fired)


def weekly_factors(ledger: Ledger) -> Floats:
    """For each request, how many times it is expected to recur in a week."""
    week = np.zeros(ledger.size)
    days = {
        install.id: days_seen(ledger, install) for install in {s.install.id: s.install for s in ledger.ranked}.values()
    }
    rates: dict[int, float] = {}
    for scenario in sorted(ledger.ranked, key=lambda scenario: scenario.parent is not None):
        seen = days[scenario.install.id]
        if scenario.is_off:
            continue
        if scenario.is_job:
            runs, weekly = current_runs(ledger, scenario), _job_runs_per_week(ledger, scenario, seen)
            rates[scenario.index] = weekly / len(ledger.runs_of(scenario))
            week[np.concatenate([ledger.run_rows[run] for run in runs])] = weekly / len(runs)
        else:
            week[ledger.rows(scenario)] = rates.get(scenario.parent.index, 7 / seen) if scenario.parent else 7 / seen
    return week
