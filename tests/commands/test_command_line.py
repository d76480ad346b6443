"""What the command line promises beyond the audit itself."""

import json
import subprocess
import sys

import pytest

from auditui import __version__
from tests.support.audits import run


def test_the_demo_is_labelled_in_every_output():
    for command in ("report", "compare", "status"):
        assert "demo" in run(command, "--demo").stdout[:200].lower()
        assert json.loads(run(command, "--demo", "--format", "json").stdout)["demo"] is True


def test_without_a_terminal_the_wizard_points_to_report():
    assert "auditui report" in run("--demo").stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("report --home nowhere", "is not a folder"),
        ("report --agent cursor", "Choose from: openclaw"),
        ("report --since 2026-06-09 --until 2026-06-01", "is after the last day"),
        ("report --days 3 --since 2026-06-01", "not both"),
        ("--days 3 report", "after the command"),
        ("compare", "report --save"),
        ("apply nothing --demo --dry-run", "has no fix"),
        ("undo nothing", "No applied fix"),
    ],
)
def test_an_error_names_its_cause(arguments, cause):
    result = run(*arguments.split())
    assert result.exit_code and cause in result.stderr


def test_version_and_examples():
    assert __version__ in run("--version").stdout
    for command in ([], ["report"], ["compare"], ["status"], ["apply"], ["undo"]):
        assert "Examples:" in run(*command, "--help").stdout


def test_shell_completion():
    words = {"_AUDITUI_COMPLETE": "bash_complete", "COMP_WORDS": "auditui report --agent open", "COMP_CWORD": "3"}
    assert run(env=words, prog_name="auditui").stdout.split() == ["plain,openclaw", "plain,opencode"]


@pytest.mark.parametrize("no_color", ["", "1"])
def test_no_color_is_honoured(no_color):
    output = run("apply", "--all", "--dry-run", "--demo", color=True, env={"NO_COLOR": no_color}).stdout
    assert ("\x1b[" in output) == (not no_color)


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [("--version", 0, __version__), ("status --check", 3, "No agent"), ("report", 1, "No agent"), ("-x", 2, "-x")],
)
def test_the_process_ends_with_its_exit_code_and_all_its_output(arguments, code, words):
    ended = subprocess.run([sys.executable, "-m", "auditui", *arguments.split()], capture_output=True, text=True)
    assert ended.returncode == code and words in ended.stdout + ended.stderr


def test_a_folder_that_cannot_be_used_is_named_without_a_traceback(home):
    (home / "file").write_text("")
    result = run("report", "--demo", "-o", home / "file" / "plan.md")
    assert (result.exit_code, "plan.md" in result.stderr) == (1, True)
