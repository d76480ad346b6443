"""Two periods side by side: the same agents, the same prices, and time as it really passed."""

import json
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from auditui.demo.formats import openclaw
from auditui.demo.script import Step
from auditui.history.compare import compare
from auditui.model.answers import Answers
from auditui.model.errors import AuditError
from auditui.model.period import Period
from auditui.report.comparison import markdown
from auditui.run import run_audit
from tests.history.homes import (
    NEXT_WEEK,
    TOOLS,
    failure,
    first_week,
    second_week,
    silence,
    write_coding,
    write_digest,
    write_stock_job,
)
from tests.support.audits import (
    DATES,
    SONNET,
    at,
    audit,
    bad_week,
    chat,
    job_runs,
    lines,
    run,
    source,
    task,
    write_settings,
)

LATER_DATES = ("--since", NEXT_WEEK[0], "--until", NEXT_WEEK[1])
STEADY_DAYS = 16
HOURS = st.floats(0, STEADY_DAYS * 24)


def write_steady(home, job_minutes, chat_hours, chats_apart):
    """A silent job, chats at the same hours of each day, and chats that follow no clock."""
    talks = job_runs("watch", silence, int(STEADY_DAYS * 1440 / job_minutes), job_minutes, fixed=30_000)
    times = [at(day, hour) for day in range(STEADY_DAYS) for hour in chat_hours]
    times += [at(0, hour + 0.3) for hour in range(0, STEADY_DAYS * 24, chats_apart)] if chats_apart else []
    for number, time in enumerate(times):
        turn = task(time, "Read the log", Step("shell", "cat shop.log", lines(1500)), Step("shell", "ls", "a"))
        talks.append(chat(f"chat-{number}", f"anthropic/{SONNET}", turn, fixed=40_000))
    openclaw.write_files(home, talks, [openclaw.job("watch", job_minutes, "Run watch.")])


@settings(max_examples=10, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    job_minutes=st.sampled_from([60, 150, 360, 1440]),
    chat_hours=st.sets(st.integers(0, 23), max_size=3),
    chats_apart=st.sampled_from([0, 0, 7, 31]),
    cuts=st.lists(st.tuples(HOURS, HOURS, HOURS, HOURS).map(sorted), min_size=3, max_size=3),
)
def test_two_periods_of_one_steady_workload_show_no_saving(job_minutes, chat_hours, chats_apart, cuts):
    with tempfile.TemporaryDirectory() as folder:
        write_steady(Path(folder), job_minutes, chat_hours, chats_apart)
        for hours in cuts:
            periods = [Period(at(0, start), at(0, end) + 1) for start, end in (hours[:2], hours[2:])]
            result = compare(*(run_audit(replace(source(Path(folder)), period=each)).document for each in periods))
            assert result.change.direction in ("same", "unknown")
            assert result.saved.tokens == result.saved.weight == 0
            assert not any(fix.verdict.is_final for fix in result.fixes)
            if not chats_apart and min(period.days for period in periods) > 1.01:
                assert result.after.weekly.tokens == pytest.approx(result.before.weekly.tokens, rel=0.15)


def test_a_quiet_week_is_fewer_runs_and_no_saving(tmp_path):
    result = compare(first_week(tmp_path / "a"), second_week(tmp_path / "b", runs=84))
    assert result.cost.runs == pytest.approx(-result.before.totals.weekly_cost / 2, rel=0.01)
    assert abs(result.cost.size) + abs(result.cost.price) < 0.01 * abs(result.cost.runs)
    assert (result.change.direction, result.change.share) == ("fell", pytest.approx(-0.5, abs=0.01))
    assert result.saved.tokens == 0


def test_a_few_hours_are_not_compared_with_a_week(tmp_path):
    result = compare(first_week(tmp_path / "a"), second_week(tmp_path / "b", runs=4, gap=60))
    assert (result.change.direction, result.change.share) == ("unknown", None)


def test_prices_are_held_constant(tmp_path):
    before = first_week(tmp_path / "a")
    write_settings("prices: {claude-sonnet-4-6: {input: 0.1, output: 0.1}}")
    result = compare(before, second_week(tmp_path / "b"))
    assert result.after.totals.weekly_cost == pytest.approx(before.weekly.cost, rel=0.001)


def test_a_price_that_became_known_is_used_for_both_weeks(tmp_path):
    before = first_week(tmp_path / "a", model="house-model")
    write_settings("prices: {house-model: {input: 2, output: 10}}")
    after = second_week(tmp_path / "b", model="house-model")
    assert before.totals.cost is None
    assert compare(before, after).before.weekly.cost == pytest.approx(after.totals.cost, rel=0.001)


def test_the_week_is_the_audits_own_or_the_difference_is_named(tmp_path):
    by_hand = first_week(tmp_path / "a", runs=3, gap=1)
    result = compare(by_hand, second_week(tmp_path / "b", enabled=False))
    assert result.before.weekly.cost == pytest.approx(by_hand.weekly.cost)
    assert result.before.weekly.tokens == pytest.approx(168 / 3 * result.before.spent.tokens)
    assert (result.before.is_projected, result.after.is_projected) == (True, False)
    assert result.after.stopped.tokens == result.after.weekly.tokens == result.after.spent.tokens
    assert "is projected" in markdown(result) and "have stopped" in markdown(result)


def test_cheaper_but_worse_is_a_warning_and_a_sign(tmp_path):
    result = compare(first_week(tmp_path / "a"), second_week(tmp_path / "b", tools=TOOLS[:1], steps=failure))
    assert any("cheaper but worse" in warning for warning in result.warnings)
    assert [(sign.name, sign.before, sign.after) for sign in result.signs if sign.is_worse] == [("failed", 0, 1)]


def test_a_home_compared_with_itself_has_nothing_that_worked(tmp_path):
    document = audit(bad_week(tmp_path))
    assert {fix.verdict for fix in compare(document, document).fixes} == {"not-applied"}


def test_the_receipt_of_a_week_with_fixes(tmp_path):
    after = audit(bad_week(tmp_path / "b", fixed=True, first_day=NEXT_WEEK[0]), *NEXT_WEEK)
    result = compare(audit(bad_week(tmp_path / "a")), after, "Answers are as good as before")
    change = result.after.totals.weekly_cost - result.before.totals.weekly_cost
    assert result.cost.runs + result.cost.size + result.cost.price == pytest.approx(change)
    assert 0.9 * -change < result.saved.cost <= 1.001 * -change
    assert not any(sign.is_worse for sign in result.signs)
    assert "Answers are as good as before" in markdown(result)


def test_a_rejected_fix_gets_no_verdict(tmp_path):
    everything = {fix.id for fix in first_week(tmp_path).plan.fixes}
    document = run_audit(source(tmp_path), Answers(rejected=everything)).document
    assert everything and not everything & {fix.id for fix in compare(document, document).fixes}


def compared(*options):
    return json.loads(run("compare", "--format", "json", *options).stdout)


def test_a_baseline_is_named_and_serves_after_its_logs_are_gone(tmp_path):
    saved = run("report", "--save", "--home", write_digest(tmp_path), *DATES).stderr
    write_digest(tmp_path, day=7)
    result = compared()
    assert result["before"]["totals"]["runs"] == result["after"]["totals"]["runs"] == 168
    assert result["baseline"]["name"].endswith(".json") and result["baseline"]["name"] in saved
    assert result["baseline"]["name"] in run("compare").stdout


@pytest.mark.parametrize("names_the_home", [False, True])
def test_the_baselines_crontab_and_agents_are_used_again(tmp_path, names_the_home):
    write_coding(write_stock_job(tmp_path), range(14))
    run("report", "--save", "--home", tmp_path, "--crontab", tmp_path / "crontab.txt", "--agent", "codex", *DATES)
    write_stock_job(tmp_path, 7)
    result = compared(*LATER_DATES, *(["--home", tmp_path] if names_the_home else []))
    (job,) = result["scenarios"]
    assert (job["kind"], job["before"]["runs"], job["after"]["runs"]) == ("cron", 168, 168)


def test_one_agent_is_set_against_itself(tmp_path):
    write_stock_job(write_coding(tmp_path, range(14)))
    run("report", "--save", "--home", tmp_path, *DATES)
    result = compared("--agent", "claude-code", *LATER_DATES)
    assert result["before"]["totals"] == result["after"]["totals"]
    assert result["before"]["quality"]["runs"] == 7
    assert "covers that agent" in run("compare", "--agent", "hermes").stderr


def test_audits_of_different_agents_are_refused(tmp_path):
    with pytest.raises(AuditError, match="no agent in common"):
        compare(first_week(tmp_path / "a"), audit(write_coding(tmp_path / "b", range(7))))
