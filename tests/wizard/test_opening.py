"""The first page, and choosing what to audit."""

import threading
from dataclasses import replace
from datetime import date

import pytest

from auditui.agents.discovery import Source
from auditui.history import store
from auditui.model.errors import AuditError
from auditui.model.period import Period
from auditui.report import phrases
from auditui.run import latest_week
from auditui.settings import data_folder
from auditui.text.words import percent
from auditui.tui import reading
from auditui.tui.choosing import period_of
from tests.support.audits import MONDAY, SONNET, at, chat, task
from tests.wizard.conftest import WEEK, polling_home, small_home
from tests.wizard.driving import asynchronous, wizard

LATER = Period.of_days(date(2026, 8, 1), date(2026, 8, 7))


@asynchronous
async def test_it_opens_on_the_answer_at_80_by_24(demo):
    async with wizard(demo) as user:
        document = user.state.document
        assert f"{phrases.short(document.totals)} spent in 7 days" in user.text
        assert (
            f"{phrases.short(user.plan.weekly_saving)} to save a week ({percent(user.plan.weekly_share)})" in user.text
        )
        assert "You hit the limit of Codex 2 times." in user.text
        assert f"{percent(document.job_share)} went to jobs" in user.text
        for fix in user.plan.fixes[:3]:
            assert phrases.short(fix.weekly_saving) in user.line_with(fix.title.replace("`", ""))
        for driver in document.drivers[:3]:
            assert phrases.short(driver.spend) in user.line_with(driver.title.replace("`", ""))


@asynchronous
async def test_enter_on_the_first_page_drops_no_agent_and_decides_nothing(demo):
    async with wizard(demo) as user:
        answers = user.state.answers
        await user.press("down down down enter")
        assert user.page == "DetailsPage"
        await user.press("escape home enter")
        assert user.page == "LimitsPage"
        assert len(user.state.document.coverage) == 4
        assert user.state.answers == answers


@asynchronous
async def test_old_logs_are_one_key_away(tmp_path):
    async with wizard(replace(small_home(tmp_path), period=LATER)) as user:
        assert "No usage was found for 1 Aug - 7 Aug" in user.text
        assert "The latest logs are from 26 May - 1 Jun" in user.text
        await user.press("enter")
        assert user.state.source.period.last_day == MONDAY
        assert user.state.document.totals.requests == 4


def test_the_latest_week_ends_with_the_last_request(tmp_path):
    source = small_home(tmp_path, chat("old"), chat("new", SONNET, task(at(20))))
    assert latest_week(source) == Period.of_days(date(2026, 6, 15), date(2026, 6, 21))


@asynchronous
async def test_with_no_usage_nothing_is_cleared_and_no_baseline_is_saved(tmp_path):
    async with wizard(replace(small_home(tmp_path), period=LATER)) as user:
        await user.press("n")
        assert user.page == "PlanPage"
        assert "Output: not checked: no usage in the period" in user.text
        assert "✓ Output" not in user.text
        await user.press("n")
        assert "no baseline is saved" in user.text
        await user.press("q")
    assert store.saved() == ([], [])


@asynchronous
async def test_dates_can_be_typed_and_an_unfinished_audit_keeps_them(tmp_path):
    source = replace(small_home(tmp_path), period=LATER)
    async with wizard(source) as user:
        await user.press("p end enter")
        await user.enter("June")
        assert "June is not a period" in user.text
        await user.press("p end enter")
        await user.enter("2026-06-01 2026-06-07")
        assert user.state.source.period == WEEK
    async with wizard(source) as user:
        assert user.state.document.totals.requests == 4
    async with wizard(source, resume=False) as user:
        assert user.state.document.totals.requests == 0


@pytest.mark.parametrize("typed", ["2026-02-30", "1 2", "2026-01-01 2026-01-02 2026-01-03", "0001-01-01", "9999-12-31"])
def test_what_is_no_period_is_refused(typed):
    with pytest.raises(AuditError, match="is not a period"):
        period_of(typed)


@asynchronous
async def test_an_empty_home_offers_another_folder(tmp_path):
    small_home(tmp_path)
    async with wizard(Source(period=WEEK)) as user:
        assert "No agent found" in user.text
        assert "See the demo" in user.text
        await user.press("7 n tab f")
        await user.enter(str(tmp_path / "missing"))
        assert "is not a folder" in user.text
        await user.press("f")
        await user.enter(str(tmp_path))
        assert user.state.document.totals.requests == 4


@asynchronous
async def test_an_agent_can_be_left_out_and_brought_back(demo):
    async with wizard(demo) as user:
        await user.press("g space")
        assert [entry.agent for entry in user.state.document.coverage] == ["claude-code", "codex", "hermes"]
        await user.press("g a")
        assert len(user.state.document.coverage) == 4


@asynchronous
async def test_reading_can_be_stopped_and_started_again(tmp_path, monkeypatch):
    may_go_on = threading.Event()
    run_audit = reading.run_audit
    monkeypatch.setattr(reading, "run_audit", lambda *arguments: may_go_on.wait() and run_audit(*arguments))
    async with wizard(small_home(tmp_path), waits=False) as user:
        await user.hit("escape")
        may_go_on.set()
        await user.settle()
        assert "Reading was stopped" in user.text
        await user.press("r")
        assert user.page == "OverviewPage"


@asynchronous
async def test_an_unexpected_failure_is_shown_without_its_message(tmp_path, monkeypatch):
    def fail(*_):
        raise ValueError("a line of a log")

    monkeypatch.setattr(reading, "run_audit", fail)
    async with wizard(small_home(tmp_path)) as user:
        assert "Something failed (ValueError)" in user.text
        assert "a line of a log" not in user.text


@asynchronous
async def test_the_theme_is_remembered(tmp_path):
    source = small_home(tmp_path)
    async with wizard(source) as user:
        await user.press("t")
    async with wizard(source) as user:
        assert not user.app.current_theme.dark


@asynchronous
async def test_damaged_files_of_our_own_are_reported_and_left_alone(tmp_path):
    source = small_home(tmp_path)
    store.save_progress(source, store.Progress())
    damaged = [*data_folder().glob("answers/*"), data_folder() / "wizard.json"]
    for file in damaged:
        file.write_text("{broken")
    async with wizard(source, (200, 55)) as user:
        assert user.text.count("is damaged") == 2
        await user.press("n t")
    assert [file.read_text() for file in damaged] == ["{broken", "{broken"]


@asynchronous
async def test_servers_are_started_only_after_a_yes(shop, new_program, home):
    new_program("store-mcp", f"touch {home}/started")
    async with wizard(shop, waits=False, probe=True) as user:
        while user.page != "Confirm":
            await user.drawn()
        await user.hit("enter")
        assert "store-mcp" in user.text
        await user.press("n")
        assert user.page == "OverviewPage"
    assert not (home / "started").exists()


@asynchronous
async def test_a_projected_week_never_passes_for_what_was_spent(tmp_path):
    async with wizard(polling_home(tmp_path, "poll", "Look.", runs=21)) as user:
        document = user.state.document
        assert document.weekly.cost > 2 * document.totals.cost
        assert f"{phrases.short(document.totals)} spent in" in user.text
        assert f"A week would cost about {phrases.short(document.weekly)}, projected" in user.text
        await user.press("7")
        assert "projected" in user.lines[0] or "est." in user.lines[0]
        assert "a projected week" in user.text


@asynchronous
async def test_a_tiny_terminal_breaks_no_page(demo):
    async with wizard(demo, (24, 8)) as user:
        await user.press("1 n 3 v escape 5 v escape 6 d escape 7 a escape tab escape n")
        assert user.page == "ClosingPage"


@asynchronous
async def test_a_folder_that_cannot_be_read_does_not_cost_the_open_audit(tmp_path):
    async with wizard(small_home(tmp_path)) as user:
        state = user.state
        await user.press("f")
        await user.enter(str(tmp_path / "typo"))
        await user.press("b")
        assert user.page == "OverviewPage"
        assert user.state is state
