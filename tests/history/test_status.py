"""The daily status, on two days of three background jobs before and after a clean-up."""

import json
from datetime import timedelta

import pytest

from auditui.agents.totals import apportion
from auditui.analysis.tokens import count_o200k
from auditui.demo.formats import openclaw
from auditui.demo.script import Step, json_lines, put
from auditui.history.compare import compare
from tests.support.audits import MONDAY, audit, job_runs, run, write_settings

TUESDAY = MONDAY + timedelta(1)
DAYS = {
    MONDAY: {"dashboard": (30, 3_746_428), "watchdog": (45, 565_276), "health": (16, 360_033)},
    TUESDAY: {"dashboard": (15, 191_377), "watchdog": (15, 131_445), "health": (8, 91_192)},
}


def write_day(home, day, jobs):
    for number, (sessions, tokens) in enumerate(jobs.values()):
        runs = job_runs(
            f"job{number}", lambda n: [Step(say="NO_REPLY")], sessions, 1440 / sessions, day=(day - MONDAY).days
        )
        for talk, share in zip(runs, apportion(tokens, [1] * sessions), strict=True):
            events = [event for _, event in openclaw.events(talk)]
            events[-1]["message"]["usage"] = {"input": share - 40, "output": 40}
            put(home, f".openclaw/agents/main/sessions/{talk.id}.jsonl", json_lines(events))
    listed = [
        openclaw.job(f"job{number}", 1440 / sessions, "Run.") | {"name": name}
        for number, (name, (sessions, _)) in enumerate(jobs.items())
    ]
    put(home, ".openclaw/cron/jobs.json", {"jobs": listed})


@pytest.fixture
def server(tmp_path):
    for day, jobs in DAYS.items():
        write_day(tmp_path, day, jobs)
    return tmp_path


def status(home, day, *options):
    return run("status", "--home", home, "--until", day, "--check", *options)


@pytest.mark.parametrize(("day", "level", "code"), [(MONDAY, "WARN", 1), (TUESDAY, "OK", 0)])
def test_each_days_figures_by_job(server, day, level, code):
    assert status(server, day, "--out", server / "out").exit_code == code
    saved = json.loads((server / "out/status.json").read_text())
    assert {name: (own["sessions"], own["tokens"]) for name, own in saved["categories"].items()} == DAYS[day]
    assert (saved["status"], saved["day"], bool(saved["generatedAt"])) == (level, str(day), True)
    assert [saved["sessionCount"], saved["totalTokens"]] == list(map(sum, zip(*DAYS[day].values(), strict=True)))


def test_the_fall_splits_into_fewer_and_smaller_runs(tmp_path):
    audits = []
    for day, jobs in DAYS.items():
        write_day(tmp_path, day, jobs)
        audits.append(audit(tmp_path, day, day))
    result = compare(*audits)
    assert (result.before.totals.tokens, result.after.totals.tokens) == (4_671_737, 414_014)
    assert result.tokens.runs < 0 and result.tokens.size < 0
    assert result.tokens.runs + result.tokens.size + result.tokens.price == pytest.approx(7 * (414_014 - 4_671_737))


@pytest.mark.parametrize(
    "settings", ["budget: {critical_dollars: 0.5}", "job_budgets: {health: {critical_tokens: 90000}}"]
)
def test_budgets_in_dollars_and_by_job(server, settings):
    write_settings(settings)
    assert status(server, TUESDAY).exit_code == 2


def test_the_markdown_stays_under_500_tokens(tmp_path):
    write_day(tmp_path, MONDAY, {f"{number} 监控任务 " * 12: (1, 10_000_000) for number in range(60)})
    assert 100 < count_o200k(status(tmp_path, MONDAY).stdout) < 500


def test_an_unreadable_agent_is_not_ok(tmp_path):
    put(tmp_path, ".hermes/state.db", "junk" * 100)
    assert status(tmp_path, MONDAY).exit_code == 3
