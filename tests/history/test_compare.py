"""Verdicts come from the set-up and from billed tokens."""

import json
from datetime import timedelta

import pytest

from auditui.demo.formats import claude_code, openclaw
from auditui.demo.script import Step, json_lines, put
from auditui.history.compare import compare
from auditui.model.answers import Answers
from auditui.report.comparison import markdown
from auditui.run import run_audit
from tests.support.audits import (
    MONDAY,
    SONNET,
    SUNDAY,
    at,
    audit,
    bad_week,
    chat,
    job_runs,
    run,
    source,
    task,
    write_settings,
)

NEXT_WEEK = (MONDAY + timedelta(7), SUNDAY + timedelta(7))
TOOLS = ("exec", "browser", "canvas", "nodes")


def week(home, *, later=False, runs=168, tools=TOOLS, failing=False, name="digest", **job):
    """An hourly job that has news each time, so that fewer tools is its one good fix."""

    def steps(n):
        return [Step("shell", "sh news.sh", f"item {n}"), Step(say=f"Item {n} is new.", failed=failing)]

    made = job_runs(name, steps, runs, 168 * 60 / max(1, runs), day=7 * later, fixed=1000 + 2400 * len(tools))
    report = {"systemPrompt": {"chars": 3000}, "tools": {"entries": [{"name": t, "schemaChars": 9000} for t in tools]}}
    jobs = [openclaw.job(name, 60, "Run digest.", **job) | {"name": "digest"}] * (job.get("kind") != "deleted")
    openclaw.write_databases(home, made, jobs, {f"agent:main:cron:{name}": report})
    put(home, ".openclaw/openclaw.json", {"meta": {"lastTouchedVersion": "2026.9.6"}})
    return audit(home, *NEXT_WEEK * later)


def verdict(before, after):
    return next(fix for fix in compare(before, after).fixes if fix.check == "cron-full-toolset")


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, "not-applied"),
        ({"runs": 84}, "not-applied"),
        ({"toolsAllow": ["exec"], "tools": TOOLS[:1]}, "worked"),
        ({"toolsAllow": ["exec"], "tools": TOOLS[:1], "name": "recreated"}, "worked"),
        ({"toolsAllow": ["exec"], "tools": TOOLS[:3]}, "partly"),
        ({"toolsAllow": ["exec"]}, "no-effect"),
        ({"toolsAllow": ["exec"], "tools": (*TOOLS, "a", "b")}, "worse"),
        ({"toolsAllow": ["exec"], "runs": 0}, "too-few-runs"),
        ({"toolsAllow": ["exec"], "tools": TOOLS[:1], "failing": True}, "broke-the-job"),
        ({"kind": "deleted", "runs": 0}, "broke-the-job"),
    ],
)
def test_each_verdict(tmp_path, change, expected):
    assert verdict(week(tmp_path / "a"), week(tmp_path / "b", later=True, **change)).verdict == expected


def test_a_quiet_week_is_fewer_runs_and_no_saving(tmp_path):
    result = compare(week(tmp_path / "a"), week(tmp_path / "b", later=True, runs=84))
    assert result.cost.runs == pytest.approx(-result.before.totals.weekly_cost / 2, rel=0.01)
    assert abs(result.cost.size) + abs(result.cost.price) < 0.01 * abs(result.cost.runs)
    assert "worked" not in {fix.verdict for fix in result.fixes}


def test_a_task_that_fires_only_in_an_open_chat_is_not_broken_for_having_no_runs(tmp_path):
    ticks = (task(at(0, n / 2), "Say hello", Step(say="Hello")) for n in range(48))
    records = (record | {"scheduledTaskId": "hello"} for record in claude_code.records(chat("loop", SONNET, *ticks)))
    put(tmp_path, "a/.claude/projects/p/loop.jsonl", json_lines(records))
    claude_code.write(tmp_path / "b", chat())
    assert {fix.verdict for fix in compare(audit(tmp_path / "a"), audit(tmp_path / "b")).fixes} == {"too-few-runs"}


def test_prices_are_held_constant(tmp_path):
    before = week(tmp_path / "a")
    write_settings("prices: {claude-sonnet-4-6: {input: 0.1, output: 0.1}}")
    result = compare(before, week(tmp_path / "b", later=True))
    assert result.after.totals.weekly_cost == pytest.approx(result.before.totals.weekly_cost, rel=0.001)


def test_cheaper_but_worse_is_a_warning(tmp_path):
    result = compare(week(tmp_path / "a"), week(tmp_path / "b", later=True, tools=TOOLS[:1], failing=True))
    assert any("cheaper but worse" in warning for warning in result.warnings)


def test_a_home_compared_with_itself_has_nothing_that_worked(tmp_path):
    document = audit(bad_week(tmp_path))
    assert {fix.verdict for fix in compare(document, document).fixes} == {"not-applied"}


def test_a_job_that_became_a_script_worked_and_the_split_adds_up(tmp_path):
    after = audit(bad_week(tmp_path / "b", fixed=True, first_day=NEXT_WEEK[0]), *NEXT_WEEK)
    result = compare(audit(bad_week(tmp_path / "a")), after, "Answers are as good as before")
    assert {fix.verdict for fix in result.fixes if fix.check == "cron-needs-no-model"} == {"worked"}
    change = result.after.totals.weekly_cost - result.before.totals.weekly_cost
    assert result.cost.runs + result.cost.size + result.cost.price == pytest.approx(change)
    assert "Answers are as good as before" in markdown(result)


def test_a_baseline_serves_after_its_logs_are_gone(tmp_path):
    week(tmp_path)
    assert run("report", "--save", "--home", tmp_path, "--since", MONDAY, "--until", SUNDAY).exit_code == 0
    week(tmp_path, later=True, tools=TOOLS[:1], toolsAllow=["exec"])
    result = json.loads(run("compare", "--format", "json").stdout)
    assert result["before"]["totals"]["runs"] == result["after"]["totals"]["runs"] == 168
    assert "worked" in {fix["verdict"] for fix in result["fixes"]}


def test_a_rejected_fix_gets_no_verdict(tmp_path):
    everything = {fix.id for fix in week(tmp_path).plan.fixes}
    document = run_audit(source(tmp_path), Answers(rejected=everything)).document
    assert not everything & {fix.id for fix in compare(document, document).fixes}
