"""One scenario before a fix and since it."""

from dataclasses import dataclass
from functools import cached_property

from auditui.history.audits import Audits, JobPair
from auditui.model.period import DAY, DAYS_A_WEEK, Period
from auditui.model.scenarios import ScenarioRow, Tally
from auditui.model.snapshot import JobState
from auditui.model.targets import Measure
from auditui.model.usage import PART_BY_KEY, Part

NEARLY_A_DAY = 0.95
_MILLION = 1e6


@dataclass
class Sample:
    audits: Audits
    old: ScenarioRow
    new: ScenarioRow | None
    since: float
    """When the fix was made; 0 lets every run of the later period count."""

    @cached_property
    def before(self) -> Tally:
        return _added(self.old.tallies, self.audits.old_prices.factor(self.old))

    @cached_property
    def after(self) -> Tally:
        if self.new is None:
            return _added([], 1)
        tallies = [tally for tally in self.new.tallies if tally.start >= self.since]
        return _added(tallies, self.audits.new_prices.factor(self.new))

    @cached_property
    def job(self) -> JobPair:
        if self.old.job is None:
            return JobPair(None, None)
        return self.audits.job(self.old.agent, self.old.job.id)

    @property
    def may_log_nothing(self) -> bool:
        """A job can be alive and never wake the model."""
        job = self.job.new
        return job is not None and (job.gated or job.state is not JobState.ON)

    @property
    def clock_days(self) -> float:
        """From the fix to the end of the later period."""
        return self._days_since_fix(self.audits.later_period)

    @property
    def logged_days(self) -> float:
        """Like `clock_days`, as far as the logs go. A copied home ends with its last log."""
        logged = self.audits.logged(self.old.agent)
        return self._days_since_fix(logged) if logged else 0

    @property
    def days(self) -> float:
        """The time in which its runs were counted."""
        if not self.may_log_nothing:
            return self.logged_days
        if not self.after.runs:
            return self.clock_days
        return max(self.logged_days, min(1, self.clock_days))

    def _days_since_fix(self, period: Period) -> float:
        return max(0, period.end - max(period.start, self.since)) / DAY

    @property
    def is_a_trial(self) -> bool:
        """Both periods are short, as when a job is run by hand before and after a fix. Each then stands for a day."""
        earlier_days = self.audits.earlier_days(self.old.agent)
        if earlier_days >= NEARLY_A_DAY or self.logged_days >= NEARLY_A_DAY:
            return False
        return self.logged_days > earlier_days / 2 or (self.logged_days > 0 and self.may_log_nothing)

    @property
    def runs_a_day(self) -> tuple[float, float] | None:
        """Before and after; None until a whole day has passed, since runs follow the clock."""
        if self.days >= NEARLY_A_DAY:
            return self.old.weekly_runs / DAYS_A_WEEK, self.after.runs / self.days
        if self.is_a_trial:
            return self.before.runs, self.after.runs
        return None


def figure(tally: Tally, measure: Measure) -> float:
    """Any measure but the count of runs."""
    requests = max(1, tally.requests)
    match measure:
        case Measure.PRICE:
            return _MILLION * tally.weight / max(1, tally.tokens)
        case Measure.LIST_PRICE:
            return _MILLION * tally.list_weight / max(1, tally.tokens)
        case Measure.REQUEST_SIZE:
            return tally.tokens / requests
        case Measure.RUN_SIZE:
            return tally.tokens / max(1, tally.runs)
        case _:
            return tally.parts[PART_BY_KEY[measure]] / requests


def _added(tallies: list[Tally], price_factor: float) -> Tally:
    return Tally(
        start=0,
        runs=sum(tally.runs for tally in tallies),
        requests=sum(tally.requests for tally in tallies),
        tokens=sum(tally.tokens for tally in tallies),
        weight=sum(tally.weight for tally in tallies) * price_factor,
        parts=[sum(tally.parts[part] for tally in tallies) for part in Part],
        list_weight=sum(tally.list_weight for tally in tallies) * price_factor,
        failed=sum(tally.failed for tally in tallies),
        undelivered=sum(tally.undelivered for tally in tallies),
        delivered=sum(tally.delivered for tally in tallies),
    )
