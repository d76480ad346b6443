"""The report as its reader meets it."""

import json
import re
import shlex

import pytest

from tests.support.audits import DATES, bad_week, run


@pytest.fixture
def source(tmp_path):
    home = bad_week(tmp_path / "a copied home")
    return ["--home", home, "--crontab", home / "crontab.txt", *DATES]


def test_it_opens_on_the_limit_and_three_fixes_and_folds_the_rest_away():
    report = run("report", "--demo").stdout
    opening = report.partition("\n## ")[0]
    assert opening.index("You hit the limit") < opening.index("at API list prices")
    assert re.findall(r"^(\d)\. ", opening, re.MULTILINE) == ["1", "2", "3"]
    unfolded = re.sub(r"<details>.*?</details>", "", report, flags=re.DOTALL)
    assert len(unfolded.strip().splitlines()) < 160
    assert "/home/you" not in report


def test_its_table_has_each_fix_of_the_plan_once(source):
    plan = json.loads(run("report", *source, "--format", "json").stdout)["plan"]
    table = run("report", *source).stdout.partition("## Fixes")[2].partition("\n## ")[0]
    titles = re.findall(r"^\| +\d+ \| (.+?) +\|", table, re.MULTILINE)
    assert titles == [fix["title"] for fix in plan["fixes"]]


def test_its_commands_work_when_pasted(source):
    commands = re.findall(r"`auditui (apply [^`]*--since[^`]*)`", run("report", *source).stdout)
    assert len(commands) > 5
    for command in [*commands[:3], commands[-1]]:
        result = run(*shlex.split(command), "--dry-run")
        assert (result.exit_code, "Risk:" in result.stdout) == (0, True), command


def test_the_form_for_an_agent_has_only_the_chosen_fixes_with_old_and_new_values(source):
    task = run("report", *source, "--format", "agent", "--fix", "long-context").stdout
    assert len(re.findall(r"^## ", task, re.MULTILINE)) == 1
    for part in ("Ask me first:", "`~/.claude/settings.json`", "`autoCompactWindow`", "not set there now", "Check:"):
        assert part in task
