"""Measures what a fix should lower, from billed tokens. A prediction is never a measurement."""

from dataclasses import dataclass

from auditui.history.samples import Sample, figure
from auditui.model.comparison import Reason
from auditui.model.fixes import Fix
from auditui.model.targets import Measure

_STEADY_MEASURES = (Measure.CONTEXT_FILES, Measure.TOOL_SCHEMAS, Measure.SKILLS, Measure.LIST_PRICE)
"""One run shows these. The others vary with the work."""
_FEWEST_RUNS = 2
_FEWEST_RUNS_OF_A_HABIT = 10


@dataclass(frozen=True)
class ScenarioMeasure:
    """The measure in one scenario."""

    sample: Sample
    before: float
    after: float
    runs_left: float
    """The share of its runs that the same work still takes."""

    @property
    def cost_left(self) -> float:
        """The share of its cost that the same work still takes."""
        return self._left(self.sample.before.weight, self.sample.after.weight)

    @property
    def tokens_left(self) -> float:
        return self._left(self.sample.before.tokens, self.sample.after.tokens)

    def _left(self, spent_before: float, spent_after: float) -> float:
        if not self.sample.after.runs:
            return 0
        if not spent_before:
            return 1
        per_run_before = spent_before / self.sample.before.runs
        per_run_after = spent_after / self.sample.after.runs
        return self.runs_left * per_run_after / per_run_before


@dataclass(frozen=True)
class Measurement:
    readings: list[ScenarioMeasure]
    before: float
    after: float
    runs: int
    is_per_task: bool = False

    @property
    def fall(self) -> float:
        return 1 - self.after / self.before

    @property
    def cost_change(self) -> float:
        """Each scenario weighs as it did before, so that another mix of work is not taken for an effect."""
        before = sum(reading.sample.before.weight for reading in self.readings)
        after = sum(reading.sample.before.weight * reading.cost_left for reading in self.readings)
        return after / before - 1 if before else 0


def measure(fix: Fix, samples: list[Sample]) -> Measurement | Reason:
    """Or else why it cannot be measured yet."""
    if fix.target.measure is not Measure.RUN_COUNT:
        return _within_runs(fix, samples)
    if samples and all(sample.old.parent in sample.audits.pairs_by_id for sample in samples):
        return _runs_per_task(samples)
    return _runs_per_day(samples)


def _within_runs(fix: Fix, samples: list[Sample]) -> Measurement | Reason:
    measure = fix.target.measure
    readings = []
    for sample in samples:
        if sample.after.requests:
            before = figure(sample.before, measure)
            after = figure(sample.after, measure)
            readings.append(ScenarioMeasure(sample, before, after, _runs_left_by_set_up(sample)))
    runs = sum(reading.sample.after.runs for reading in readings)
    requests = sum(reading.sample.before.requests for reading in readings)
    before = sum(reading.before * reading.sample.before.requests for reading in readings)
    after = sum(reading.after * reading.sample.before.requests for reading in readings)
    if runs < _fewest_runs(fix) or not before:
        return Reason.FEW_RUNS
    return Measurement(readings, before / requests, after / requests, runs)


def _fewest_runs(fix: Fix) -> int:
    if not fix.target.changes:
        return _FEWEST_RUNS_OF_A_HABIT
    return 1 if fix.target.measure in _STEADY_MEASURES else _FEWEST_RUNS


def _runs_left_by_set_up(sample: Sample) -> float:
    """A quiet week is no saving, so the number of runs counts only for a job whose schedule or pre-check changed."""
    old, new = sample.job
    rates = sample.runs_a_day
    if old is None or new is None or rates is None:
        return 1
    has_new_schedule = bool(old.runs_per_week) and old.runs_per_week != new.runs_per_week
    before, after = rates
    return after / before if before and (has_new_schedule or old.gated != new.gated) else 1


def _runs_per_day(samples: list[Sample]) -> Measurement | Reason:
    readings = []
    expected_runs = 0.0
    for sample in samples:
        rates = sample.runs_a_day
        if rates is None:
            return Reason.UNDER_A_DAY
        before, after = rates
        if before:
            readings.append(ScenarioMeasure(sample, before, after, after / before))
            expected_runs += before * max(1, sample.days)
    if expected_runs < _FEWEST_RUNS:
        return Reason.FEW_RUNS
    return _summed(readings, runs=sum(sample.after.runs for sample in samples), is_per_task=False)


def _runs_per_task(samples: list[Sample]) -> Measurement | Reason:
    """A chore comes with the tasks that set it off, so a week with none of those shows nothing."""
    readings = []
    tasks = 0
    expected_runs = 0.0
    for sample in samples:
        old_parent, new_parent = sample.audits.pairs_by_id[sample.old.parent]
        assert old_parent
        parent = Sample(sample.audits, old_parent, new_parent, sample.since)
        if parent.after.runs:
            before = sample.before.runs / parent.before.runs
            after = sample.after.runs / parent.after.runs
            readings.append(ScenarioMeasure(sample, before, after, after / before))
            tasks += parent.after.runs
            expected_runs += before * parent.after.runs
    if expected_runs < 1:
        return Reason.FEW_RUNS
    return _summed(readings, runs=tasks, is_per_task=True)


def _summed(readings: list[ScenarioMeasure], *, runs: int, is_per_task: bool) -> Measurement:
    before = sum(reading.before for reading in readings)
    after = sum(reading.after for reading in readings)
    return Measurement(readings, before, after, runs, is_per_task)
