"""Whether a job still does its work after a fix. A broken job is very cheap."""

from auditui.history import store
from auditui.history.samples import Sample
from auditui.model.comparison import Messages, Reason, Unseen
from auditui.model.job import JobSource
from auditui.model.period import DAY, DAYS_A_WEEK
from auditui.model.snapshot import JobSnapshot, JobState
from auditui.model.usage import Kind

_MISSED = 3
"""This many failures in a row, missed ticks or missing messages are no accident."""
_LONG_SILENCE_DAYS = 3
_MISSED_IN_A_LONG_SILENCE = 10


def absence(sample: Sample) -> Reason | None:
    """For a job that the later audit does not find switched on."""
    old, new = sample.job
    if old is None or (new and new.state is not JobState.OFF):
        return None
    if new or _would_be_seen(sample, old):
        return Reason.JOB_GONE
    return Reason.JOB_UNSEEN


def _would_be_seen(sample: Sample, job: JobSnapshot) -> bool:
    """Whether the later audit would have found the job if it were there."""
    if sample.old.kind is Kind.HEARTBEAT or job.source in (JobSource.SESSION, JobSource.UNKNOWN):
        return False  # these are known by their runs
    if job.source is JobSource.AGENT:
        return True
    audits = sample.audits
    earlier = store.source_of(audits.before)
    later = store.source_of(audits.after)
    if later.homes and not later.crontab and (earlier.crontab or not earlier.homes):
        return False
    # A line of the system's scheduler has no id of its own, so an edited one comes back as a new job.
    old_jobs = audits.before.setup[sample.old.agent].jobs
    new_jobs = audits.after.setup[sample.old.agent].jobs
    return not any(job_id not in old_jobs and new.source is job.source for job_id, new in new_jobs.items())


def trouble(sample: Sample) -> Reason | None:
    """For a job that is still there."""
    old, new = sample.job
    if old is None or new is None or new.state is JobState.OFF:
        return None
    if _fails(sample, new):
        return Reason.JOB_STILL_FAILS if _failed_before(sample) else Reason.JOB_FAILS
    if delivery_fails(sample) and not _failed_before(sample) and not _delivery_failed_before(sample):
        return Reason.DELIVERY_FAILS
    if new.state is JobState.SCRIPT:
        return None
    if _misses_its_ticks(sample, new):
        return Reason.JOB_STOPPED
    if _has_fallen_silent(sample):
        return Reason.NO_MESSAGES
    return None


def _fails(sample: Sample, job: JobSnapshot) -> bool:
    after = sample.after
    if job.state is JobState.SCRIPT or not after.runs:
        return job.is_failing
    in_a_row = sample.new.job.failed_in_a_row if sample.new and sample.new.job else 0
    fails_without_the_model = job.gated and job.is_failing and not in_a_row
    return _is_half(after.failed, after.runs) or min(in_a_row, after.failed) >= _MISSED or fails_without_the_model


def _failed_before(sample: Sample) -> bool:
    in_a_row = sample.old.job.failed_in_a_row if sample.old.job else 0
    return _is_half(sample.before.failed, sample.before.runs) or in_a_row >= _MISSED


def delivery_fails(sample: Sample) -> bool:
    after = sample.after
    job = sample.job.new
    if job and job.state is JobState.SCRIPT:
        return job.delivery_fails
    return _is_half(after.undelivered, after.undelivered + after.delivered)


def _delivery_failed_before(sample: Sample) -> bool:
    before = sample.before
    return _is_half(before.undelivered, before.undelivered + before.delivered)


def _is_half(part: int, whole: int) -> bool:
    return part > 0 and 2 * part >= whole


def _misses_its_ticks(sample: Sample, job: JobSnapshot) -> bool:
    if job.gated or job.source is JobSource.SESSION or not job.runs_per_week:
        return False
    if sample.new:
        return sample.new.stopped is not None
    ticks = job.runs_per_week / DAYS_A_WEEK * sample.logged_days
    return sample.logged_days >= 1 and ticks >= _MISSED


def _messages_a_day(sample: Sample) -> float:
    return sample.before.delivered / max(1, sample.audits.earlier_days(sample.old.agent))


def _watched_days(sample: Sample) -> float:
    """A pre-check that swallows all news also ends the logs, so for one the clock counts."""
    return sample.clock_days if sample.may_log_nothing and not sample.is_a_trial else sample.logged_days


def _has_fallen_silent(sample: Sample) -> bool:
    days = _watched_days(sample)
    rate = _messages_a_day(sample)
    if not sample.after.delivered:
        return days >= 1 and rate * days >= _MISSED
    logged = sample.audits.logged(sample.old.agent)
    last_message = sample.new.job.last_delivered if sample.new and sample.new.job else 0
    if not logged or not last_message:
        return False
    silent_days = (logged.end - last_message) / DAY
    return silent_days >= _LONG_SILENCE_DAYS and rate * silent_days >= _MISSED_IN_A_LONG_SILENCE


def messages(sample: Sample) -> Messages:
    expected = round(_messages_a_day(sample) * _watched_days(sample), 1)
    if unseen(sample) is Unseen.SCRIPT:
        return Messages(sample.before.delivered, None, expected, is_worse=False)
    delivered = sample.after.delivered
    is_worse = expected - delivered >= _MISSED and delivered < expected / 2
    return Messages(sample.before.delivered, delivered, expected, is_worse)


def unseen(sample: Sample) -> Unseen | None:
    job = sample.job.new
    if job and job.state is JobState.SCRIPT:
        return Unseen.SCRIPT
    if job and job.gated and not sample.after.runs:
        return Unseen.PRECHECK
    return None
