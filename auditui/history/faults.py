"""What keeps a day from being OK however little it cost: jobs that fail, and usage that cannot be seen."""

import time
from difflib import get_close_matches

from msgspec import Struct

from auditui.analysis.scenarios import NAME_CHARS
from auditui.history.days import DayTotals, JobDay, PastDays
from auditui.jobs.schedule import ticks_between
from auditui.model.amounts import Amount
from auditui.model.errors import AuditError
from auditui.model.job import Job, JobSource
from auditui.model.levels import Level, Why
from auditui.model.period import DAY, HOUR, Period
from auditui.model.setup import Install
from auditui.model.snapshot import JobState
from auditui.settings import Budget, settings_file
from auditui.text.mask import one_line
from auditui.wording import say

_QUIET_DAYS = 7
"""With no usage for longer than this, the logs have more likely moved than stopped."""
_RUNS_THAT_SETTLE_IT = 3
_DAYS_OF_NAMES = (7, 60)
"""How far back a name is looked for: first a little, then far."""


class Fault(Struct, rename="camel", omit_defaults=True):
    level: Level
    why: Why
    culprit: str = ""
    """The scenario, job or agent that is most to blame."""
    runs: int = 0
    """That failed."""
    spend: Amount | None = None
    culprit_spend: Amount | None = None
    budget: Budget | None = None
    usual: Amount | None = None


def failing_jobs(installs: list[Install], today: DayTotals, past: PastDays) -> list[Fault]:
    """Yesterday's runs count while today has few, so that the level does not turn OK every midnight."""
    jobs = [(install, job) for install in installs for job in install.jobs.values() if job.enabled]
    if not jobs:
        return []
    todays = _by_job([today])
    yesterdays = _by_job(past.latest(1))
    faults = []
    for install, job in jobs:
        own_today = todays.get((install.id, job.id))
        counted = [own_today]
        if own_today is None or own_today.runs < _RUNS_THAT_SETTLE_IT:
            counted.append(yesterdays.get((install.id, job.id)))
        runs = sum(day.runs for day in counted if day)
        failed = sum(day.failed for day in counted if day)
        if runs and failed == runs and not job.scripted:
            faults.append(Fault(Level.WARN, Why.JOB_FAILS, _name(job), runs=runs))
        elif (own_today is None or job.scripted) and (job.is_failing or job.delivery_fails):
            # A run that fails before it reaches a model logs no usage. Only the agent's own record shows it.
            faults.append(Fault(Level.WARN, Why.JOB_FAILS, _name(job)))
    return sorted(faults, key=lambda fault: -fault.runs)


def _by_job(days: list[DayTotals]) -> dict[tuple[str, str], JobDay]:
    return {(job.agent, job.job): job for day in days for job in day.jobs}


def unseen_usage(installs: list[Install], today: DayTotals, past: PastDays, day: Period) -> list[Fault]:
    faults = []
    for install in installs:
        if install.id not in today.agents:
            job = _job_that_left_no_log(install, past, day)
            if job:
                faults.append(Fault(Level.UNKNOWN, Why.JOB_UNSEEN, _name(job)))
    if not faults and not today.agents and not any(each.agents for each in past.latest(_QUIET_DAYS)):
        faults.append(Fault(Level.UNKNOWN, Why.NO_USAGE))
    return faults


def _job_that_left_no_log(install: Install, past: PastDays, day: Period) -> Job | None:
    jobs = [job for job in install.jobs.values() if _always_wakes_the_model(job)]
    if not jobs:
        return None
    logged_yesterday = any(install.id in each.agents for each in past.latest(1))
    start = day.start if logged_yesterday else day.start - DAY
    end = min(day.end, time.time() - HOUR)  # a run may still be under way
    for job in jobs:
        since = max(start, job.changed)
        if since < end and ticks_between(job.schedule, since, end) >= 1:
            return job
    return None


def _always_wakes_the_model(job: Job) -> bool:
    is_scheduled = job.source not in (JobSource.SESSION, JobSource.UNKNOWN)
    return job.state == JobState.ON and is_scheduled and not job.gated and not job.builtin


def check_budget_names(budgets: dict[str, Budget], installs: list[Install], today: DayTotals, past: PastDays) -> None:
    """A budget under a misspelt name would never warn. One can also be for a project that is idle today."""
    names = today.names | {_name(job) for install in installs for job in install.jobs.values()}
    for days in _DAYS_OF_NAMES:
        if budgets.keys() - names:
            names = names.union(*(day.names for day in past.latest(days)))
    for name in budgets:
        if name not in names:
            raise AuditError(_unknown_name(name, names))


def _unknown_name(name: str, names: set[str]) -> str:
    by_lower_case = {known.lower(): known for known in sorted(names)}
    near = get_close_matches(name.lower(), by_lower_case, n=1)
    near = near or [known for known in by_lower_case if name.lower() in known]
    if near:
        return say("status.budget-near-miss", path=settings_file(), name=name, near=by_lower_case[near[0]])
    return say("status.budget-unknown", path=settings_file(), name=name)


def _name(job: Job) -> str:
    return one_line(job.name or job.id, NAME_CHARS)
