"""When a day is not OK, and the message that says so."""

import json
import shlex
from datetime import timedelta

import pytest

from auditui.agents import AGENTS
from auditui.agents.alerts import system_alert
from auditui.demo.script import put
from auditui.history import days
from auditui.model.setup import Install
from tests.history.homes import failure, news, write_coding, write_digest
from tests.support.audits import MONDAY, SUNDAY, audit, findings, run, write_settings

COMMAND = ["auditui", "status", "--alert"]
NINE_MILLION = {"fixed": 300_000, "steps": 29}


def status(home, day=SUNDAY):
    result = run("status", "--home", home, "--until", day, "--check", "--format", "json")
    found = json.loads(result.stdout)
    return found["status"], result.exit_code, [(fault["why"], fault.get("culprit")) for fault in found["faults"]]


def alert(home, day=SUNDAY):
    result = run("status", "--home", home, "--until", day, "--alert")
    assert (result.exit_code, result.stderr) == (0, "")
    return result.stdout


@pytest.mark.parametrize(("sessions", "level"), [(1, "OK"), (4, "OK"), (5, "WARN"), (9, "CRITICAL")])
def test_attended_work_is_judged_against_the_usual_day(tmp_path, sessions, level):
    write_coding(tmp_path, [*range(6), *(6 + n / 100 for n in range(sessions))], **NINE_MILLION)
    assert status(tmp_path)[0] == level
    assert bool(findings(audit(tmp_path), "daily-budget")) == (level != "OK")


def test_a_budget_of_the_users_own_covers_all_work(tmp_path):
    write_coding(tmp_path, range(7), **NINE_MILLION)
    write_settings("budget: {critical_tokens: 5000000}")
    assert status(tmp_path) == ("CRITICAL", 2, [("budget", "shop")])


def test_the_usual_day_is_read_once(tmp_path, monkeypatch):
    write_coding(tmp_path, range(8), **NINE_MILLION)
    status(tmp_path)
    periods = []
    read = days.read_usage
    monkeypatch.setattr(days, "read_usage", lambda source, *rest: periods.append(source.period) or read(source, *rest))
    status(tmp_path)
    status(tmp_path, SUNDAY + timedelta(1))
    assert [(period.first_day, period.days) for period in periods] == [(SUNDAY, 1)]


@pytest.mark.parametrize(
    ("job", "level", "code", "why"),
    [
        ({}, "OK", 0, None),
        ({"steps": failure}, "WARN", 1, "job-fails"),
        ({"steps": failure, "enabled": False}, "OK", 0, None),
        ({"steps": lambda n: failure(n) if n == 144 else news(n), "runs": 145, "gap": 60}, "OK", 0, None),
        ({"payload": {"kind": "command"}, "state": {"lastStatus": "error"}}, "WARN", 1, "job-fails"),
        ({"runs": 0}, "UNKNOWN", 3, "job-unseen"),
        ({"runs": 48, "gap": 60}, "UNKNOWN", 3, "job-unseen"),
        ({"runs": 48, "gap": 60, "trigger": {"script": "check"}}, "OK", 0, None),
    ],
)
def test_a_job_that_fails_or_leaves_no_log(tmp_path, job, level, code, why):
    assert status(write_digest(tmp_path, **job)) == (level, code, [(why, "digest")] if why else [])


@pytest.mark.parametrize(("days_later", "level"), [(2, "OK"), (9, "UNKNOWN")])
def test_a_day_off_is_ok_and_a_long_silence_is_not(tmp_path, days_later, level):
    assert status(write_coding(tmp_path, [0]), MONDAY + timedelta(days_later))[0] == level


@pytest.mark.parametrize(("name", "advice"), [("digets", "Did you mean `digest`?"), ("zzz", "no such job")])
def test_a_budget_for_no_job_is_an_error(tmp_path, name, advice):
    write_settings(f"job_budgets: {{{name}: {{warn_tokens: 1}}}}")
    result = run("status", "--home", write_digest(tmp_path), "--until", SUNDAY, "--check")
    assert (result.exit_code, advice in result.stderr) == (3, True)


def test_a_budget_for_a_project_that_is_idle_today_is_fine(tmp_path):
    write_settings("job_budgets: {shop: {warn_tokens: 1}}")
    assert status(write_coding(write_digest(tmp_path), [-20]))[0] == "OK"


def test_each_change_of_level_is_told_once_with_its_culprit(tmp_path):
    write_digest(tmp_path)
    told = []
    for settings in ("", "budget: {warn_tokens: 1}", "budget: {critical_tokens: 1}", "budget: [", ""):
        write_settings(settings)
        told.append(alert(tmp_path))
        assert alert(tmp_path) == ""
    quiet, warning, critical, broken, mended = told
    assert quiet == ""
    assert "WARN" in warning and "digest" in warning and warning.count("\n") == 1
    assert "CRITICAL" in critical and "OK again" in mended
    assert "UNKNOWN" in broken and "settings.yaml" in broken


def test_each_home_has_its_own_alerts(tmp_path):
    assert (
        alert(write_digest(tmp_path / "a", steps=failure)) == alert(write_digest(tmp_path / "b", steps=failure)) != ""
    )


def test_a_failure_of_the_system_is_unknown_and_not_a_warning(tmp_path, monkeypatch):
    def denied(*_):
        raise PermissionError(13, "Permission denied", "home")

    monkeypatch.setattr("auditui.agents.discovery.find", denied)
    result = run("status", "--check", "--home", tmp_path)
    assert (result.exit_code, "Permission denied" in result.stderr) == (3, True)


@pytest.mark.parametrize(
    ("config", "chat"),
    [
        ({"commands": {"ownerAllowFrom": ["telegram:7"]}}, ["telegram", "--to", "7"]),
        ({"channels": {"telegram": {"allowFrom": [7]}}}, ["telegram", "--to", "7"]),
        ({"channels": {"telegram": {"allowFrom": [7, 8]}}}, ["CHANNEL", "--to", "CHAT_ID"]),
        ({"channels": {"telegram": {"allowFrom": ["*"]}}}, ["CHANNEL", "--to", "CHAT_ID"]),
    ],
)
def test_openclaws_alert_goes_to_the_owner_or_asks(tmp_path, config, chat):
    put(write_digest(tmp_path), ".openclaw/openclaw.json", config)
    (line,) = [
        line for line in run("status", "--schedule", "--home", tmp_path).stdout.splitlines() if "cron add" in line
    ]
    words = shlex.split(line)
    assert json.loads(words[words.index("--command-argv") + 1]) == COMMAND
    assert words[-3:] == chat


@pytest.mark.parametrize("agent", AGENTS)
def test_windows_gets_no_sh_and_no_crontab(agent):
    install = Install(agent, f"~/.{agent}", settings={"storage": "sqlite"})
    own_alert = AGENTS[agent].alert
    job = own_alert(install, COMMAND, True) if own_alert else system_alert(COMMAND, True)
    words = " ".join([job.introduction, *job.commands]).replace("`", " ").split()
    assert "--alert" in job.commands[0] and not {"sh", "crontab", "printf", "mkdir"} & set(words)
