"""Tells whether a part of the bill that no fix acts on is in order, or needs a closer look."""

from typing import NamedTuple

import numpy as np

from auditui.analysis.cache_misses import find_misses, pattern_of
from auditui.analysis.division import LEAST_MISS_TOKENS, Portion
from auditui.analysis.job_runs import JobRuns
from auditui.analysis.outlook import has_stopped
from auditui.checks.scope import Scope
from auditui.jobs.schedule import interval_minutes
from auditui.model.drivers import Cause, Ending
from auditui.model.period import DAY
from auditui.plan.offers import Assessment
from auditui.wording import say

_MOSTLY = 0.5
_NEARLY_ALL = 0.9
_HALF_A_DAY_MINUTES = 720
_CALM_AFTER_A_BURST = 3 * DAY
_RUN_BY_THEMSELVES = (Cause.HOUSEKEEPING, Cause.SELF_DRIVEN, Cause.SCRIPTS)


class Conclusion(NamedTuple):
    ending: Ending
    reason: str


def _in_order(reason: str) -> Conclusion:
    return Conclusion(Ending.PRICE_OF_THE_WORK, reason)


def _unknown(next_step: str) -> Conclusion:
    return Conclusion(Ending.CAUSE_UNKNOWN, next_step)


def without_a_cure(scope: Scope, portion: Portion, assessment: Assessment) -> Conclusion:
    """It is in order if it is over, or no larger than is usual for its cause."""
    ledger = scope.ledger
    if portion.cause is Cause.JOB:
        return _of_a_job(scope, portion, assessment)
    if has_stopped(ledger, scope.install, ledger.time[portion.rows]):
        return _in_order(say("driver.has-stopped"))
    burst_end = _end_of_a_burst(scope, portion)
    if burst_end:
        return _in_order(say("driver.burst", time=burst_end))
    if _is_usual(scope, portion):
        return _in_order(say(f"driver-{portion.cause}.fine"))
    if portion.cause in assessment.already_cured:
        return _in_order(say("driver.already-set"))
    if portion.cause is Cause.CACHE_MISSES:
        misses = find_misses(ledger, portion.rows, LEAST_MISS_TOKENS)
        return _unknown(say(f"cache-pattern.{pattern_of(ledger, misses)}"))
    return _unknown(say(f"driver-{portion.cause}.unknown", name=portion.subject))


def _is_usual(scope: Scope, portion: Portion) -> bool:
    is_many_small_tools = portion.cause is Cause.TOOL and not portion.subject
    usual = max(scope.checklist.usual_shares[portion.cause], scope.checklist.floors.driver_share)
    return is_many_small_tools or scope.share(portion.spend) <= usual


def _end_of_a_burst(scope: Scope, portion: Portion) -> float | None:
    """When nearly all of it had been spent, if that took under a day and the agent worked on for days without it."""
    if portion.cause not in _RUN_BY_THEMSELVES or not len(portion.rows):
        return None
    ledger = scope.ledger
    rows = portion.rows[np.argsort(ledger.time[portion.rows], kind="stable")]
    spent = np.cumsum(ledger.tokens[rows])
    start = ledger.time[rows[np.searchsorted(spent, (1 - _NEARLY_ALL) * spent[-1])]]
    end = ledger.time[rows[np.searchsorted(spent, _NEARLY_ALL * spent[-1])]]
    is_over = ledger.time[scope.rows].max() - end >= _CALM_AFTER_A_BURST
    return float(end) if is_over and end - start < DAY else None


def _of_a_job(scope: Scope, portion: Portion, assessment: Assessment) -> Conclusion:
    ledger = scope.ledger
    whole = portion.spend.weight
    still_on = [scenario for scenario in portion.scenarios if not scenario.is_off]
    if ledger.value[ledger.rows(*still_on)].sum() <= (1 - _NEARLY_ALL) * whole:
        return _in_order(say("driver-job.is-off"))
    ids = {scenario.id for scenario in still_on}
    for finding in assessment.findings:
        is_most_of_it = finding.at_stake is not None and finding.at_stake.weight > _MOSTLY * whole
        if finding.scenario in ids and finding.subject == portion.subject and finding.note and is_most_of_it:
            return _unknown(say("driver-job.finding", title=finding.title, note=finding.note))
    own = set(still_on)
    jobs = [job for job in scope.jobs if job.scenario in own]
    wasted = [run for job in jobs for run in _runs_in_vain(job)]
    if ledger.value[scope.rows_of_runs(set(wasted))].sum() > _MOSTLY * whole:
        return _unknown(say("driver-job.unknown"))
    if jobs and all(job.job.gated for job in jobs):
        return _in_order(say("driver-job.gated"))
    if jobs and all(map(_runs_seldom, jobs)):
        return _in_order(say("driver-job.seldom"))
    return _in_order(say("driver-job.fine"))


def _runs_seldom(job: JobRuns) -> bool:
    return interval_minutes(job.job.schedule) >= _HALF_A_DAY_MINUTES and not job.outruns_schedule


def _runs_in_vain(job: JobRuns) -> list[int]:
    """A monitor that is silent is doing its job, as long as it is not woken more than it must be."""
    return job.failed if job.job.gated or _runs_seldom(job) else [*job.quiet, *job.failed]
