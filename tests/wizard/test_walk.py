"""The wizard, driven by keys."""

import asyncio
from pathlib import Path

import pytest

from auditui.agents.discovery import Source
from auditui.demo.formats import claude_code, openclaw
from auditui.demo.script import HOME, Step, put
from auditui.history import store
from auditui.report.audit import markdown
from auditui.tui.app import Wizard
from auditui.tui.screens.comparison import ComparisonScreen
from tests.screenshots import press, settle
from tests.support.audits import DATES, SONNET, at, audit, bad_week, chat, contents, job_runs, lines, run, source, task


def drive(chosen, keys, size=(80, 24)):
    """Returns the wizard, its last screen and a picture of that."""

    async def session():
        async with (app := Wizard(chosen)).run_test(size=size) as pilot:
            await settle(pilot)
            await press(pilot, keys)
            return app, app.screen, app.export_screenshot().replace("&#160;", " ")

    return asyncio.run(session())


def exported():
    (file,) = Path.cwd().glob("token-audit-*.md")
    return file.read_text()


@pytest.fixture
def week(tmp_path):
    return source(bad_week(tmp_path))


def test_next_throughout_gives_the_plan_of_report_and_saves_a_baseline(week):
    drive(week, "n n n n n n n n enter")
    assert exported() == markdown(audit(week.homes[0]))
    assert len(store.saved()[0]) == 1


@pytest.mark.parametrize(
    "keys",
    ["2 tab down space", "3 down down down d", "4 down space", "5 minus", "6 down space", "7 down space"],
    ids=lambda keys: keys[0],
)
def test_each_steps_answer_changes_the_exported_plan(week, keys):
    app, *_ = drive(week, f"{keys} e enter")
    default = audit(week.homes[0])
    assert app.audit.plan.weekly_saving != default.plan.weekly_saving
    assert exported() == markdown(app.audit.document) != markdown(default)


def test_an_audit_that_was_quit_resumes_with_its_answers(week):
    first, *_ = drive(week, "6 space q")
    second, *_ = drive(week, "")
    assert second.progress.step == 6
    assert second.answers == first.answers and second.answers.rejected


def test_a_rejected_fix_stays_rejected_and_the_report_lists_it(week):
    best = audit(week.homes[0]).plan.fixes[0]
    drive(week, "7 space q")
    app, *_ = drive(week, "")
    assert [fix.id for fix in app.audit.plan.rejected] == [best.id]
    assert "rejected" in run("report", "--home", week.homes[0], *DATES).stdout


def test_an_export_asks_before_overwriting(week):
    drive(week, "e enter")
    next(Path.cwd().iterdir()).write_text("mine")
    drive(week, "e enter n")
    assert exported() == "mine"
    drive(week, "e enter y")
    assert exported().startswith("# Token audit")


def test_with_a_baseline_the_comparison_comes_first(week):
    drive(week, "7 q")
    assert isinstance(drive(week, "enter")[1], ComparisonScreen)


def test_a_fix_is_copied_applied_and_undone_from_the_plan(tmp_path):
    put(tmp_path, ".openclaw/workspace/AGENTS.md", f"# Shop\nHello.\n\n## Archive\n{lines(200)}")
    before = contents(tmp_path)
    app, *_ = drive(source(tmp_path), "7 c a y u")
    assert "`Archive`" in app.clipboard and contents(tmp_path) == before
    drive(source(tmp_path), "7 a y")
    assert "plain value" not in (tmp_path / ".openclaw/workspace/AGENTS.md").read_text()


def test_an_empty_home_offers_the_demo():
    assert "No agent found" in drive(Source(), "n")[2]
    app, _, picture = drive(Source(), "enter 1")
    assert app.audit.document.demo and "demo" in picture.lower()


def test_log_text_cannot_break_a_screen(tmp_path):
    odd = "[/tmp] [bold \x1b[2J 部署网站 \u202e"
    turn = task(at(), odd, *[Step("shell", odd, lines(3000), True, think=900)] * 5)
    claude_code.write(tmp_path, chat("one", SONNET, turn, project=f"{HOME}/[/x]"))
    *_, picture = drive(source(tmp_path), "1 enter enter escape escape 2 3 4 6 7 question_mark escape 5", (160, 50))
    assert "[/tmp]" in picture and "\x1b" not in picture


def test_the_mouse_moves_between_steps(week):
    async def session():
        async with (app := Wizard(week)).run_test() as pilot:
            await settle(pilot)
            await pilot.click("#start")
            return app.progress.step

    assert asyncio.run(session()) == 1


@pytest.mark.parametrize("step", "16")
def test_a_fleet_is_cut_to_its_dearest_and_the_table_says_so(tmp_path, step):
    runs = [run for n in range(120) for run in job_runs(f"job{n}", lambda _: [Step(say="Stand up.")], 1)]
    openclaw.write_databases(tmp_path, runs, [], {})
    app, _, picture = drive(source(tmp_path), step, (160, 50))
    assert "100 of 120" in picture and len(app.audit.document.scenarios) == 120
