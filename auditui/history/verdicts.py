"""What became of each fix: first whether it was made, then whether its jobs still work, and only then what it saved."""

from functools import cached_property

from auditui.history import health, store
from auditui.history.audits import Audits
from auditui.history.made import Evidence, Making, making
from auditui.history.measures import Measurement, measure
from auditui.history.reasons import measure_in_words, reason_in_words
from auditui.history.samples import Sample
from auditui.history.savings import weekly_savings
from auditui.model.amounts import total
from auditui.model.comparison import FixResult, Reason, Verdict
from auditui.model.fixes import Fix
from auditui.model.job import JobSource
from auditui.model.period import Period
from auditui.model.targets import JobField, Subject
from auditui.model.usage import Kind

_WORKED = 0.7
_PARTLY = 0.2
"""Shares of the predicted fall."""
_LEAST_FALL = 0.001
_MEASURE_NOISE = 0.1
_COST_NOISE = 0.02
_OVERLAP_SHARE = 0.2
_CHECKS_THAT_STOP_A_JOB = ("failing-job", "duplicate-job", "empty-heartbeat")


def verdicts(audits: Audits) -> list[FixResult]:
    """For the plan's fixes, and for any other that was made."""
    plan = audits.before.plan
    trials = [_Trial(audits, fix) for fix in plan.fixes if fix.agent in audits.agents]
    for fix in [*plan.alternatives, *plan.rejected]:
        if fix.agent in audits.agents:
            trial = _Trial(audits, fix)
            if _was_made_instead(trial, trials):
                trials.append(trial)
    saving = [(trial.fix, trial.measurement) for trial in trials if trial.measurement and trial.result.verdict.saves]
    savings = weekly_savings(saving)
    for trial in trials:
        result = trial.result
        if result.measured is not None:
            result.saved = savings.get(result.id, total([]))
            result.shared_with = sum(_share_a_fall(trial, other) for other in trials)
        result.measure = measure_in_words(result)
        result.reason = reason_in_words(result)
    return [trial.result for trial in trials]


def _was_made_instead(trial: "_Trial", others: list["_Trial"]) -> bool:
    """A fix outside the plan is judged only if no other fix explains what changed."""
    if trial.making.by_auditui:
        return True
    if trial.making.evidence is Evidence.UNSURE:
        return trial.result.verdict.saves and not any(_share_a_fall(trial, other) for other in others)
    if trial.making.evidence is not Evidence.MADE or trial.result.why is Reason.JOB_GONE:
        return False
    changes = set(trial.fix.target.changes)
    return not any(other.fix.agent == trial.fix.agent and changes & set(other.fix.target.changes) for other in others)


def _share_a_fall(trial: "_Trial", other: "_Trial") -> bool:
    if other is trial or other.result.measured is None:
        return False
    one = trial.fix.target
    two = other.fix.target
    return one.measure is two.measure and not set(one.scenarios).isdisjoint(two.scenarios)


def _changes(fix: Fix, field: JobField) -> bool:
    return any(watch.field is field for watch in fix.target.changes)


def _stops_a_job(fix: Fix) -> bool:
    """On purpose, so that the job's silence is the fix at work."""
    return fix.check in _CHECKS_THAT_STOP_A_JOB and not _changes(fix, JobField.DELIVERY)


class _Trial:
    """One fix while it is judged."""

    def __init__(self, audits: Audits, fix: Fix) -> None:
        self.fix = fix
        self.making: Making = making(audits, fix)
        self.measurement: Measurement | None = None
        self._audits = audits
        self.result = FixResult(
            id=fix.id,
            check=fix.check,
            agent=fix.agent,
            subject=fix.subject,
            title=fix.title,
            planned=audits.before.created,
            verdict=Verdict.NOT_APPLIED,
            why=Reason.UNCHANGED,
            measured_as=fix.target.measure,
            predicted=fix.target.share,
            promised=fix.weekly_saving,
            is_in_plan=any(planned is fix for planned in audits.before.plan.fixes),
        )
        self.result.verdict, self.result.why = self._judge()
        if self.result.verdict is not Verdict.NOT_APPLIED:
            self._add_facts()

    @cached_property
    def _since(self) -> float:
        """When the fix was made, if that is known and divides the later period."""
        made_at = self.making.time
        after = self._audits.after
        is_believed = self.making.by_auditui or made_at < after.setup[self.fix.agent].edits_known_until
        return made_at if is_believed and Period(after.start, after.end).holds(made_at) else 0

    @cached_property
    def _samples(self) -> list[Sample]:
        pairs = (self._audits.pairs_by_id.get(name) for name in self.fix.target.scenarios)
        return [Sample(self._audits, pair.old, pair.new, self._since) for pair in pairs if pair and pair.old]

    @cached_property
    def _own_job(self) -> Sample | None:
        """The job that the fix is about, as opposed to one of the many that a setting reaches."""
        jobs = [sample for sample in self._samples if sample.old.job]
        changes_a_job = any(watch.subject is Subject.JOB for watch in self.fix.target.changes)
        return jobs[0] if len(jobs) == 1 and (changes_a_job or _stops_a_job(self.fix)) else None

    def _judge(self) -> tuple[Verdict, Reason]:
        missing = self._missing_job()
        if missing:
            return missing
        if self.making.evidence < Evidence.UNSURE:
            return Verdict.NOT_APPLIED, self._why_not_made()
        verdict, why = self._job_trouble() or self._effect()
        if self.making.evidence is Evidence.UNSURE and not verdict.saves:
            return Verdict.NOT_APPLIED, Reason.CANNOT_TELL
        if verdict in (Verdict.NO_EFFECT, Verdict.WORSE) and self._may_be_newer_than_the_logs():
            return Verdict.TOO_FEW_RUNS, Reason.MADE_AFTER_THE_LOGS
        return verdict, why

    def _why_not_made(self) -> Reason:
        """A habit leaves no mark in the set-up, and a week without the fault may be luck."""
        if self.fix.target.changes:
            return Reason.UNCHANGED
        findings = self._audits.after.findings
        is_found_again = any((each.check, each.agent) == (self.fix.check, self.fix.agent) for each in findings)
        return Reason.HABIT_FOUND_AGAIN if is_found_again else Reason.HABIT_NOT_FOUND

    def _missing_job(self) -> tuple[Verdict, Reason] | None:
        job = self._own_job
        if job is None or _stops_a_job(self.fix):
            return None
        why = health.absence(job)
        if why is None:
            return None
        if self._plan_stops(job):
            return Verdict.NOT_APPLIED, Reason.UNCHANGED
        if why is Reason.JOB_UNSEEN and job.old.kind is Kind.HEARTBEAT and not self.making.by_auditui:
            # An audit sees a heartbeat's settings only if it has beaten, so nothing shows a change.
            return Verdict.NOT_APPLIED, Reason.CANNOT_TELL
        is_the_systems = job.job.old is not None and job.job.old.source is not JobSource.AGENT
        became_a_plain_line = self.making.by_auditui and _changes(self.fix, JobField.STATE) and is_the_systems
        if why is Reason.JOB_UNSEEN or became_a_plain_line:
            return Verdict.TOO_FEW_RUNS, Reason.JOB_UNSEEN
        return Verdict.BROKE_THE_JOB, why

    def _plan_stops(self, job: Sample) -> bool:
        fixes = self._audits.before.plan.all_fixes
        return any(_stops_a_job(fix) and job.old.id in fix.target.scenarios for fix in fixes)

    def _job_trouble(self) -> tuple[Verdict, Reason] | None:
        if _stops_a_job(self.fix):
            return None
        for sample in self._samples:
            why = health.trouble(sample)
            if why is Reason.JOB_STILL_FAILS and sample is self._own_job:
                return Verdict.NO_EFFECT, why
            if why and why is not Reason.JOB_STILL_FAILS:
                self.result.job = sample.old.name
                return Verdict.BROKE_THE_JOB, why
        return None

    def _effect(self) -> tuple[Verdict, Reason]:
        self.result.runs = sum(sample.after.runs for sample in self._samples)
        if not self._since and self._saw_the_same_runs():
            return Verdict.TOO_FEW_RUNS, Reason.SAME_RUNS
        if self._own_job and _changes(self.fix, JobField.DELIVERY):
            return _delivery_verdict(self._own_job)
        measurement = measure(self.fix, self._samples)
        if isinstance(measurement, Reason):
            return Verdict.TOO_FEW_RUNS, measurement
        self.measurement = measurement
        return _measured_verdict(measurement, max(self.fix.target.share, _LEAST_FALL))

    def _saw_the_same_runs(self) -> bool:
        """Runs from before the fix would hide its effect."""
        audits = self._audits
        earlier = audits.before.windows.get(self.fix.agent)
        later = audits.after.windows.get(self.fix.agent)
        if not earlier or not later or store.homes_of(audits.before.source) != store.homes_of(audits.after.source):
            return False
        return later.days_shared(earlier) > _OVERLAP_SHARE * later.days

    def _may_be_newer_than_the_logs(self) -> bool:
        after = self._audits.after
        if self.making.by_auditui:
            return self.making.time >= after.end
        return after.setup[self.fix.agent].edits_known_until <= self.making.time < after.end

    def _add_facts(self) -> None:
        result = self.result
        if self.making.by_auditui or self._since:
            result.made_at = self.making.time
        if self._own_job:
            result.job = self._own_job.old.name
            result.messages = health.messages(self._own_job)
            result.unseen = health.unseen(self._own_job)
        if self.measurement and result.verdict.is_final:
            result.measured = round(self.measurement.fall, 4)
            result.before = self.measurement.before
            result.after = self.measurement.after
            result.runs = self.measurement.runs
            result.is_per_task = self.measurement.is_per_task
            result.cost_change = round(self.measurement.cost_change, 4)


def _measured_verdict(measurement: Measurement, predicted_fall: float) -> tuple[Verdict, Reason]:
    if measurement.fall < -_MEASURE_NOISE:
        return Verdict.WORSE, Reason.ROSE
    if measurement.fall < _PARTLY * predicted_fall:
        return Verdict.NO_EFFECT, Reason.SAME
    if measurement.cost_change > _COST_NOISE:
        # A job does the same work every time. A person's tasks may just have been larger.
        if all(reading.sample.old.job for reading in measurement.readings):
            return Verdict.WORSE, Reason.COST_ROSE
        return Verdict.NO_EFFECT, Reason.COST_ROSE
    if measurement.fall < _WORKED * predicted_fall:
        return Verdict.PARTLY, Reason.FELL
    return Verdict.WORKED, Reason.FELL


def _delivery_verdict(job: Sample) -> tuple[Verdict, Reason]:
    """Such a fix saves nothing. It is there to make the answers arrive."""
    if health.delivery_fails(job):
        return Verdict.NO_EFFECT, Reason.DELIVERY_FAILS
    if not job.after.delivered:
        return Verdict.TOO_FEW_RUNS, Reason.FEW_RUNS
    return Verdict.WORKED, Reason.DELIVERS_AGAIN
