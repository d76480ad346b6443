"""The manual's commands run, and what it lists exists."""

import re
import shlex
from datetime import date, timedelta
from pathlib import Path

import pytest

from auditui.checks.checklist import load_checklist
from auditui.settings import Settings
from tests.support.audits import bad_week, run, write_settings

PROJECT = Path(__file__).parents[2]
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("[!e]*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("auditui ")]


@pytest.mark.parametrize("page", filter(commands, PAGES), ids=lambda page: page.name)
def test_commands_run(page, home, program):
    bad_week(home, first_day=date.today() - timedelta(7))
    program("openclaw", "exit 0")
    program("hermes", "exit 0")
    for arguments in commands(page):
        result = run(*arguments, input="y\n" * 30)
        tells_a_level = "--check" in arguments and "Tokens on" in result.stdout
        assert result.exit_code == 0 or tells_a_level, (arguments, result.output)


def test_the_example_settings_are_valid():
    write_settings(blocks(PROJECT / "docs/commands.md", "yaml")[0])
    assert "Does anyone read the digest?" in run("report", "--demo").stdout


def test_every_check_is_listed():
    page = (PROJECT / "docs/checks.md").read_text(encoding="utf-8")
    assert re.findall(r"^\| \d \| `(.+?)`", page, re.MULTILINE) == list(load_checklist(Settings()).checks)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
