"""When a job counts as broken, and when the logs cannot tell."""

import pytest

from auditui.history import health
from auditui.model.comparison import Messages, Reason, Unseen
from auditui.model.job import JobSource
from auditui.model.period import DAY, Period
from auditui.model.snapshot import JobSnapshot, JobState
from tests.checks.build import at
from tests.history.weeks import RUNS, sample

ALL = range(RUNS)
NO_RUNS = {"count": 0}
COPY = ["--home", "copy"]
COPY_WITH_CRONTAB = [*COPY, "--crontab", "crontab.txt"]


def crontab_line_that_left():
    line = sample(after=NO_RUNS)
    line.audits.before.setup["openclaw"].jobs["digest"].source = JobSource.CRONTAB
    line.audits.after.setup["openclaw"].jobs.clear()
    return line


@pytest.mark.parametrize(
    ("earlier", "later", "reason"),
    [
        ([], [], Reason.JOB_GONE),
        ([], COPY, Reason.JOB_UNSEEN),
        (COPY, COPY, Reason.JOB_GONE),
        (COPY_WITH_CRONTAB, COPY, Reason.JOB_UNSEEN),
        (COPY_WITH_CRONTAB, COPY_WITH_CRONTAB, Reason.JOB_GONE),
    ],
)
def test_a_line_is_gone_only_if_the_later_audit_looked_where_the_earlier_did(earlier, later, reason):
    line = crontab_line_that_left()
    line.audits.before.source = earlier
    line.audits.after.source = later
    assert (health.absence(line), health.trouble(line)) == (reason, None)


@pytest.mark.parametrize(
    ("source", "is_new", "reason"),
    [
        (JobSource.CRONTAB, True, Reason.JOB_UNSEEN),
        (JobSource.CRONTAB, False, Reason.JOB_GONE),
        (JobSource.AGENT, True, Reason.JOB_GONE),
    ],
)
def test_only_a_new_line_of_the_same_scheduler_can_be_the_edited_one(source, is_new, reason):
    line = crontab_line_that_left()
    other = JobSnapshot("other", JobState.ON, source)
    line.audits.after.setup["openclaw"].jobs["other"] = other
    if not is_new:
        line.audits.before.setup["openclaw"].jobs["other"] = other
    assert health.absence(line) is reason


def test_a_paused_job_is_not_said_to_fail():
    assert health.trouble(sample(after={"failed": ALL}, state=JobState.OFF)) is None


@pytest.mark.parametrize(
    ("after", "job", "reason"),
    [
        (NO_RUNS, {"is_failing": True}, Reason.JOB_FAILS),
        ({}, {"is_failing": True, "state": JobState.SCRIPT}, Reason.JOB_FAILS),
        ({"failed": ALL}, {"state": JobState.SCRIPT}, None),
        ({}, {"is_failing": True, "gated": True}, Reason.JOB_FAILS),
        ({"failed": [41]}, {"is_failing": True, "gated": True}, None),
        ({}, {"is_failing": True}, None),
        ({}, {"gated": True}, None),
    ],
    ids=["no run", "a script", "before the script", "a pre-check", "one run behind it", "good runs", "all is well"],
)
def test_the_schedulers_word_on_a_failure_counts_where_no_run_can_show_it(after, job, reason):
    assert health.trouble(sample(after=after, **job)) is reason


def test_one_failure_in_two_runs_is_half():
    assert health.trouble(sample(after={"count": 2, "failed": [0]})) is Reason.JOB_FAILS


@pytest.mark.parametrize(
    ("failed_before", "reason"),
    [(range(39, 42), Reason.JOB_STILL_FAILS), (range(40, 42), Reason.JOB_FAILS), (range(21), Reason.JOB_STILL_FAILS)],
    ids=["the last three", "the last two", "half"],
)
def test_a_fix_is_not_blamed_for_a_job_that_was_failing(failed_before, reason):
    assert health.trouble(sample({"failed": failed_before}, {"failed": ALL})) is reason


@pytest.mark.parametrize(("delivery_fails", "reason"), [(True, Reason.DELIVERY_FAILS), (False, None)])
def test_a_scripts_delivery_is_known_from_its_scheduler(delivery_fails, reason):
    script = sample({"news": ALL}, NO_RUNS, state=JobState.SCRIPT, delivery_fails=delivery_fails)
    assert health.trouble(script) is reason


def test_a_few_answers_lost_before_do_not_excuse_losing_all():
    assert health.trouble(sample({"news": ALL, "lost": range(5)}, {"news": ALL, "lost": ALL})) is Reason.DELIVERY_FAILS


@pytest.mark.parametrize(
    ("days", "job", "reason"),
    [
        (1, {"runs_per_week": 21}, Reason.JOB_STOPPED),
        (1, {"runs_per_week": 20}, None),
        (0.9, {"runs_per_week": 168}, None),
        (3, {"runs_per_week": 7}, Reason.JOB_STOPPED),
        (7, {"runs_per_week": None}, None),
        (7, {"gated": True}, None),
        (7, {"source": JobSource.SESSION}, None),
    ],
)
def test_a_job_has_stopped_after_a_day_and_three_ticks_that_should_have_left_a_run(days, job, reason):
    assert health.trouble(sample(after=NO_RUNS, days=days, **job)) is reason


@pytest.mark.parametrize(
    ("sent_before", "days", "reason"), [(21, 1, Reason.NO_MESSAGES), (20, 1, None), (42, 0.9, None)]
)
def test_a_job_is_silent_after_a_day_and_three_missing_messages(sent_before, days, reason):
    assert health.trouble(sample({"news": range(sent_before)}, {"count": 5}, days=days)) is reason


@pytest.mark.parametrize(("gated", "reason", "expected"), [(True, Reason.NO_MESSAGES, 42), (False, None, 1.5)])
def test_a_pre_check_that_swallows_all_news_is_caught_though_the_logs_end(gated, reason, expected):
    quiet = sample({"news": ALL}, {"count": 1}, logged_days=0.25, gated=gated)
    assert (health.trouble(quiet), health.messages(quiet).expected) == (reason, expected)


def test_a_trial_by_hand_is_not_silent_for_the_days_that_passed_after_it():
    trial = sample({"count": 2, "news": ALL}, {"count": 1}, logged_days=0.25, gated=True)
    trial.audits.before.windows["openclaw"] = Period(at(0, 0), at(0, 6))
    assert (health.trouble(trial), health.messages(trial).expected) == (None, 0.5)


@pytest.mark.parametrize(
    ("sent_before", "silent_days", "reason"), [(42, 3, Reason.NO_MESSAGES), (14, 5, Reason.NO_MESSAGES), (13, 5, None)]
)
def test_messages_that_end_count_after_three_days_and_ten_missing(sent_before, silent_days, reason):
    ended = sample({"news": range(sent_before)}, {"news": [0]})
    ended.new.job.last_delivered = at(14, 0) - silent_days * DAY
    ended.audits.after.windows["codex"] = Period(at(7, 0), at(21, 0))  # another agent's logs do not lengthen it
    assert health.trouble(ended) is reason


def test_an_audit_that_kept_no_time_of_the_last_message_shows_no_silence():
    older = sample({"news": ALL}, {"news": [0]})
    older.new.job.last_delivered = 0
    assert health.trouble(older) is None


@pytest.mark.parametrize(("before", "after", "is_worse"), [(4, 1, True), (3, 1, False), (8, 4, False), (9, 4, True)])
def test_fewer_messages_are_worse_from_three_missing_and_under_half(before, after, is_worse):
    messages = health.messages(sample({"news": range(before)}, {"news": range(after)}))
    assert messages == Messages(before, after, before, is_worse)


def test_a_scripts_messages_are_unknown_and_not_zero():
    script = sample({"news": ALL}, NO_RUNS, state=JobState.SCRIPT)
    assert (health.unseen(script), health.messages(script)) == (Unseen.SCRIPT, Messages(42, None, 42, is_worse=False))


@pytest.mark.parametrize(("gated", "runs", "unseen"), [(True, 0, Unseen.PRECHECK), (True, 1, None), (False, 0, None)])
def test_a_pre_check_is_unseen_until_it_wakes_the_model(gated, runs, unseen):
    assert health.unseen(sample(after={"count": runs}, gated=gated)) is unseen
