"""What a period comes to in a week."""

from datetime import timedelta

import numpy as np
import pytest

from auditui.agents.discovery import Source
from auditui.analysis.outlook import has_stopped
from auditui.demo.formats import openclaw
from auditui.model.period import Period
from auditui.run import run_audit
from tests.history.homes import failure, first_week, news, silence, write_coding, write_digest
from tests.support.audits import MONDAY, SUNDAY, at, audit, job_runs
from tests.support.logs import Read

SIX_WEEKS = (MONDAY, MONDAY + timedelta(41))


def weekly_tokens(document, agent):
    return sum(row.weekly.tokens for row in document.scenarios if row.agent == agent)


@pytest.mark.parametrize("period", [(MONDAY, SUNDAY), SIX_WEEKS, (MONDAY - timedelta(30), SUNDAY + timedelta(30))])
@pytest.mark.parametrize("write", [write_digest, lambda home: write_coding(home, range(7))], ids=["job", "chats"])
def test_time_outside_the_logs_does_not_thin_out_the_week(tmp_path, write, period):
    document = audit(write(tmp_path), *period)
    assert document.weekly.tokens == pytest.approx(document.totals.tokens, rel=0.01)
    assert document.days == pytest.approx(7, abs=0.1)
    assert not document.is_projected


def test_part_of_a_day_counts_as_a_part(tmp_path):
    document = first_week(tmp_path, runs=30, gap=60)
    assert document.days == pytest.approx(1.25, abs=0.03)
    assert document.scenarios[0].weekly_runs == pytest.approx(168)
    assert (document.is_projected, document.scenarios[0].projected_from_runs) == (True, 30)


def test_a_night_with_no_work_does_not_thin_out_the_day_before(tmp_path):
    write_coding(tmp_path, range(7))
    document = run_audit(Source((tmp_path,), period=Period(at(1, 0), at(2, 6)))).document
    assert (document.days, document.weekly.tokens) == (1.25, pytest.approx(7 * document.totals.tokens))


def test_minutes_of_chat_stand_for_one_day(tmp_path):
    document = audit(write_coding(tmp_path, [0, 0.001, 0.002]))
    assert document.weekly.tokens == pytest.approx(7 * document.totals.tokens)
    assert document.is_projected


def test_monday_to_friday_is_a_whole_week(tmp_path):
    document = audit(write_coding(tmp_path, range(5)))
    assert document.weekly.tokens == pytest.approx(document.totals.tokens)


def test_days_off_count_on_this_machine_where_no_copy_can_have_cut_the_logs(home):
    write_coding(home, [-3, 0])
    document = run_audit(Source(period=Period.of_days(MONDAY, SUNDAY))).document
    assert (document.days, document.weekly.tokens) == (7, pytest.approx(document.totals.tokens))


def test_a_job_that_keeps_office_hours_is_not_projected_round_the_clock(tmp_path):
    runs = [run for day in range(2) for run in job_runs("watch", silence, 12, day=day)]
    openclaw.write_files(tmp_path, runs, [openclaw.job("watch", 60, "Run.")])
    assert audit(tmp_path).scenarios[0].weekly_runs == pytest.approx(7 * 12)


@pytest.mark.parametrize(
    ("job", "weekly_runs"),
    [
        ({"runs": 48, "gap": 60}, 0),
        ({"enabled": False}, 0),
        ({"gone": True}, 0),
        ({"runs": 48, "gap": 60, "updatedAtMs": at(6, 9) * 1000}, 168),
        ({"runs": 2, "gap": 60, "trigger": {"script": "check"}}, 2),
        ({"runs": 1, "minutes": 7 * 1440}, 1),
    ],
)
def test_a_job_is_projected_only_while_it_goes_on(tmp_path, job, weekly_runs):
    (row,) = [row for row in first_week(tmp_path, chats=7, **job).scenarios if row.job]
    assert row.weekly.tokens == pytest.approx(weekly_runs * row.job.tokens_per_run, rel=0.01)
    assert (row.stopped is None) == bool(weekly_runs)


def test_an_agent_that_went_quiet_while_another_logs_on_is_not_projected(tmp_path):
    document = audit(write_coding(write_digest(tmp_path, runs=0, chats=7), range(42)), *SIX_WEEKS)
    assert weekly_tokens(document, "openclaw") == 0
    assert weekly_tokens(document, "claude-code") > 0


def test_a_home_that_was_copied_earlier_has_not_gone_quiet(tmp_path):
    homes = (write_digest(tmp_path / "early"), write_coding(tmp_path / "late", range(42)))
    document = run_audit(Source(homes, period=Period.of_days(*SIX_WEEKS))).document
    assert [row.weekly_runs for row in document.scenarios if row.job and not row.stopped] == [pytest.approx(168)]


@pytest.mark.parametrize(
    ("days", "expected"), [([0], True), ([0, 1, 2], True), ([36], False), ([0, 14, 28], False), ([], False)]
)
def test_a_cause_has_stopped_after_a_week_and_several_of_its_gaps(tmp_path, days, expected):
    result = Read(write_coding(tmp_path, range(42)), first=SIX_WEEKS[0], last=SIX_WEEKS[1])
    assert has_stopped(result.ledger, result.install, np.array([at(day) for day in days])) is expected


def test_a_jobs_runs_are_counted_by_outcome_and_by_hour(tmp_path):
    def steps(number):
        if number >= 334:
            return failure(number)
        return news(number) if number == 21 else silence(number)

    job = first_week(tmp_path, runs=336, minutes=30, steps=steps).scenarios[0].job
    assert (job.id, job.silent, job.delivered, job.failed, job.failed_in_a_row) == ("digest", 333, 1, 2, 2)
    assert (job.week.start, list(job.week.runs)) == (at(0, 0), [2] * 168)
    assert [hour for hour, count in enumerate(job.week.news) if count] == [10]
