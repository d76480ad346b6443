"""The checklist: applying, failing, undoing, and what is kept for the week after."""

import json
import shutil
import threading
from pathlib import Path

from auditui.agents.discovery import Source
from auditui.apply import journal
from auditui.apply.applier import Applier
from auditui.demo.stories import claude_code as claude_story
from auditui.demo.stories import codex as codex_story
from auditui.demo.stories.shop import Shop
from auditui.history import store
from auditui.model.fixes import Safety
from auditui.report import phrases
from auditui.tui.tracker import FixStatus
from tests.support.audits import MONDAY, contents, run
from tests.wizard.conftest import CONFIG, WEEK
from tests.wizard.driving import asynchronous, wizard

ON_DEMAND = "Load tools on demand"
SLOWER_HEARTBEAT = "Run heartbeat every"


def config(home):
    return json.loads((home / CONFIG).read_text())


async def apply(user, words):
    await user.press("7")
    await user.point_at(words)
    await user.press("a y")


@asynchronous
async def test_enter_and_clicks_change_no_decision(shop):
    async with wizard(shop) as user:
        answers = user.state.answers
        await user.press("7 enter escape")
        await user.pilot.click("#rows", offset=(10, 1))
        await user.pilot.click("#rows", offset=(10, 1), times=2)
        await user.settle()
        assert user.page == "DetailsPage"
        await user.press("6")
        await user.pilot.click("#options", offset=(10, 2), times=2)
        await user.settle()
        await user.press("7 a enter space")
        assert user.page == "Confirm"
        assert user.state.answers == answers
    assert journal.records() == []


@asynchronous
async def test_a_fix_is_shown_applied_and_undone(shop, home):
    before = contents(home / ".openclaw")
    async with wizard(shop) as user:
        await user.press("7")
        await user.point_at(SLOWER_HEARTBEAT)
        await user.press("a")
        assert "Can news from heartbeat wait" in user.text
        assert "agents.defaults.heartbeat.every" in user.text
        await user.press("y")
        assert config(home)["agents"]["defaults"]["heartbeat"]["every"] == "120m"
        assert "applied" in user.line_with(SLOWER_HEARTBEAT)
        assert f"1 of {len(user.plan.fixes)} applied" in user.text
        await user.press("space")
        assert "undo it in the plan first" in user.text
        assert not user.plan.rejected
        await user.press("u y")
        assert contents(home / ".openclaw") == before
        await user.press("a y")
        assert len(journal.records()) == 1


@asynchronous
async def test_a_gateway_that_is_down_shows_as_failed_with_its_reason(shop, home, program):
    program("openclaw", "echo 'gateway is not running' >&2; exit 1")
    before = contents(home / ".openclaw")
    async with wizard(shop) as user:
        await apply(user, "Wake uptime-watch")
        assert "failed" in user.line_with("Wake uptime-watch")
        assert "gateway is not running" in user.text
        await user.press("n")
        assert "gateway is not running" in user.text
    assert contents(home / ".openclaw") == before


@asynchronous
async def test_a_file_that_was_edited_fails_until_it_is_read_again(shop, home, program):
    async with wizard(shop) as user:
        (home / CONFIG).write_text(json.dumps(config(home) | {"mine": 1}))
        await apply(user, ON_DEMAND)
        assert "has changed since the audit" in user.text
        await user.press("r")
        assert user.page == "PlanPage"
        await apply(user, ON_DEMAND)
        assert config(home)["mine"] == 1
        assert "toolSearch" not in config(home).get("tools", {})


@asynchronous
async def test_work_in_progress_shows_and_holds_off_quitting(shop, monkeypatch):
    may_finish = threading.Event()
    real = Applier.apply
    monkeypatch.setattr(Applier, "apply", lambda *arguments: may_finish.wait() and real(*arguments))
    async with wizard(shop) as user:
        await user.press("7")
        await user.point_at(ON_DEMAND)
        await user.press("a")
        try:
            await user.hit("y")
            assert "working" in user.line_with(ON_DEMAND)
            await user.hit("q")
            assert "Wait until it is done" in user.text
        finally:
            may_finish.set()
        await user.settle()
        assert "applied" in user.line_with(ON_DEMAND)


@asynchronous
async def test_all_safe_makes_only_the_safe_ones(shop, home):
    claude_story.write(Shop(home, MONDAY, fixed=False))
    async with wizard(shop) as user:
        safe = {fix.id for fix in user.plan.fixes if fix.safety is Safety.SAFE}
        assert 0 < len(safe) < len(user.plan.fixes)
        await user.press("7 A y")
        assert {record.fix for record in journal.records()} == safe
        await user.press("A")
        assert "No safe fix is left" in user.text


@asynchronous
async def test_fixes_of_an_earlier_run_stay_under_watch_and_can_be_undone(shop, home):
    before = contents(home / ".openclaw")
    async with wizard(shop) as user:
        await apply(user, ON_DEMAND)
        await apply(user, SLOWER_HEARTBEAT)
        await user.press("q")
    assert "The baseline is saved" in user.app.return_value
    applied = {record.fix for record in journal.records()}
    async with wizard(shop) as user:
        await user.press("7 q")
    verdicts = {fix["id"]: fix["verdict"] for fix in json.loads(run("compare", "--format", "json").stdout)["fixes"]}
    assert len(applied) == 2
    assert all(verdicts[fix] != "not-applied" for fix in applied)
    async with wizard(shop) as user:
        await user.press("7")
        for title in (ON_DEMAND, SLOWER_HEARTBEAT):
            await user.point_at(f"✓  {title}")
            await user.press("u y")
            assert user.page == "PlanPage"
            assert f"Undone: {title}" in user.text
        assert ON_DEMAND in [fix.title for fix in user.plan.fixes]
    assert contents(home / ".openclaw") == before


@asynchronous
async def test_an_undo_that_keeps_a_later_edit_says_so(shop, home):
    async with wizard(shop) as user:
        await apply(user, SLOWER_HEARTBEAT)
        (home / CONFIG).write_text((home / CONFIG).read_text().replace("120m", "3h"))
        await user.press("u y")
        assert "Not wholly undone" in user.text
        assert config(home)["agents"]["defaults"]["heartbeat"]["every"] == "3h"


@asynchronous
async def test_another_folder_starts_with_nothing_applied_or_rejected(shop, home, tmp_path):
    for name in ("one", "two"):
        shutil.copytree(home / ".openclaw", tmp_path / name / ".openclaw")
    async with wizard(Source((tmp_path / "one",), period=WEEK)) as user:
        await apply(user, ON_DEMAND)
        await user.point_at(SLOWER_HEARTBEAT)
        await user.press("space 0 f")
        await user.enter(str(tmp_path / "two"))
        assert {user.state.tracker.status(fix) for fix in user.plan.fixes} == {FixStatus.WAITING}
        assert not user.plan.rejected
        await apply(user, ON_DEMAND)
    assert sorted(Path(record.home).name for record in journal.records()) == ["one", "two"]


@asynchronous
async def test_a_command_for_a_copied_home_is_given_and_never_run(shop, home, program):
    program("openclaw", f"touch {home}/ran")
    async with wizard(Source((home,), period=WEEK)) as user:
        await apply(user, "Wake uptime-watch")
        assert "your turn" in user.line_with("Wake uptime-watch")
        await user.press("c")
        assert "openclaw cron edit uptime-watch" in user.app.clipboard
    assert not (home / "ran").exists()


@asynchronous
async def test_the_copy_for_an_agent_has_only_the_chosen_fixes_that_are_left(shop):
    async with wizard(shop) as user:
        await apply(user, ON_DEMAND)
        await user.point_at("Wake new-orders")
        await user.press("space y")
        assert user.app.clipboard.count("\n## ") == len(user.plan.fixes) - 1
        assert "Wake `uptime-watch`" in user.app.clipboard
        assert "Wake `new-orders`" not in user.app.clipboard
        assert ON_DEMAND not in user.app.clipboard
        await user.press("Y")
        await user.enter("task.md")
        assert Path("task.md").read_text(encoding="utf-8") == user.app.clipboard


@asynchronous
async def test_export_and_closing_save_one_baseline_with_the_figures_on_screen(shop):
    async with wizard(shop) as user:
        await user.press("7 e")
        await user.enter("plan.md")
        assert phrases.short(user.plan.weekly_saving) in Path("plan.md").read_text(encoding="utf-8")
        await user.press("space n")
        assert f"{phrases.recheck_day(user.state.document):%A}" in user.line_with("Come back on")
        assert "This audit is saved" in user.text
        await user.press("e")
        await user.enter("plan.md")
        assert "Overwrite it?" in user.text
        await user.press("n e")
        await user.enter("plan.md/inside")
        assert "Cannot write" in user.text
        [saved], _ = store.saved()
        assert saved.document.plan.weekly_saving == user.plan.weekly_saving


@asynchronous
async def test_the_demo_shows_a_change_and_stores_nothing(demo):
    before = contents(demo.homes[0])
    async with wizard(demo) as user:
        await user.press("7 A")
        assert "The demo has no agent to change" in user.text
        await user.press("y escape space n q")
    assert contents(demo.homes[0]) == before
    assert store.saved() == ([], [])
    assert store.load_progress(demo) == store.Progress()


@asynchronous
async def test_a_crontab_line_is_left_to_the_user_and_copied_exactly(home):
    codex_story.write(Shop(home, MONDAY, fixed=False))
    async with wizard(Source(period=WEEK, crontab=home / "crontab.txt"), (160, 50)) as user:
        await apply(user, "Run Check the paper stock on")
        assert "your turn" in user.line_with("▸ »")
        assert "0 of" in user.line_with(" applied")
        await user.press("c")
        assert user.app.clipboard.startswith("0 8-19 * * * cd ")
        assert len(user.app.clipboard.splitlines()) == 1
        await user.press("n")
        assert user.app.clipboard in user.text


@asynchronous
async def test_details_never_take_room_that_a_row_needs(demo):
    async with wizard(demo, (100, 50)) as user:
        await user.press("7")
        titles = [fix.title.replace("`", "") for fix in [*user.plan.fixes, *user.plan.open_choices]]
        layouts = set()
        for width in (110, 120, 140, 150, 200):
            await user.pilot.resize_terminal(width, 50)
            await user.settle()
            layouts.add(user.app.screen.query_one("ListAndDetails").has_class("beside"))
            assert [title for title in titles if f"  {title}  " not in "\n".join(user.lines)] == []
        assert layouts == {True, False}
