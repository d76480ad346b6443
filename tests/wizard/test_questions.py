"""Every question reaches the plan."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from auditui.audit import Audit
from auditui.history import store
from auditui.model.answers import Fate
from auditui.model.fixes import Safety
from auditui.report import phrases
from auditui.settings import data_folder
from auditui.tui.walk import routes
from tests.support.audits import write_settings
from tests.wizard.driving import asynchronous, wizard


def planned(user, check, subject=None):
    return [fix for fix in user.plan.fixes if fix.check == check and subject in (None, fix.subject)]


@asynchronous
async def test_every_ask_fix_and_trade_off_is_asked_and_enter_alone_changes_no_figure(demo):
    async with wizard(demo) as user:
        before = user.plan
        wanted = {fix.id for fix in before.fixes if fix.safety is Safety.ASK} | {fix.id for fix in before.open_choices}
        asked = set()
        await user.press("2")
        while user.page == "QuestionPage":
            fix = user.state.fixes[user.state.stop.key]
            assert fix.question.replace("`", "") in user.text
            assert phrases.short(fix.weekly_saving) in user.line_with("Yes. ")
            asked |= {route.id for route in routes(fix, user.state.fixes)}
            await user.press("enter")
        assert user.page == "PlanPage"
        assert asked >= wanted
        assert user.plan.weekly_after.cost == pytest.approx(before.weekly_after.cost)
        assert not user.state.answers.rejected


@asynchronous
async def test_yes_to_a_trade_off_moves_the_week_by_its_price(demo):
    async with wizard(demo) as user:
        await user.ask_about(2, "your everyday work")
        week = user.plan.weekly_after.cost
        price = user.state.fixes[user.state.stop.key].weekly_saving.cost
        await user.press("home enter")
        assert user.plan.weekly_after.cost == pytest.approx(week - price)
        assert f"▸ {phrases.short(user.plan.weekly_after)}" in user.lines[0]
        await user.press("b")
        assert "✓" in user.line_with("Yes. Chat on")


@asynchronous
async def test_no_keeps_every_other_route_out_too(shop):
    async with wizard(shop) as user:
        await user.ask_about(6, "Does uptime-watch have news")
        await user.point_at("Keep it as it is")
        await user.press("enter")
        assert not planned(user, "cron-without-precheck", "uptime-watch")
        assert not planned(user, "cron-too-frequent", "uptime-watch")
        assert planned(user, "cron-without-precheck", "new-orders")


@asynchronous
async def test_another_route_with_another_value_replaces_the_recommended_one(shop):
    async with wizard(shop) as user:
        await user.ask_about(6, "Does uptime-watch have news")
        await user.press("down right enter")
        assert not planned(user, "cron-without-precheck", "uptime-watch")
        [slower] = planned(user, "cron-too-frequent", "uptime-watch")
        assert slower.value == 120
        assert slower.is_answered


@asynchronous
async def test_a_ceiling_is_edited_with_the_arrows_and_priced_as_it_was_shown(demo):
    async with wizard(demo) as user:
        await user.ask_about(3, "May a session be summarised")
        [fix] = planned(user, "long-context")
        lower = max((choice for choice in fix.choices if choice.value < fix.value), key=lambda choice: choice.value)
        assert f"{lower.label} {phrases.short(lower.weekly_saving)}" in user.text
        await user.press("left")
        [fix] = planned(user, "long-context")
        assert fix.value == lower.value
        assert fix.weekly_saving.cost == pytest.approx(lower.weekly_saving.cost)
        assert f"once it reaches {lower.label} tokens" in user.text


@asynchronous
async def test_a_job_question_shows_its_week_its_prompt_and_where_it_delivers(shop):
    async with wizard(shop) as user:
        await user.ask_about(6, "Does new-orders have news")
        assert user.line_with("Mon ").split()[1] == "■" * 9 + "◆■■■◆■■■◆" + "■" * 6
        assert "Tell me about new orders." in user.text
        assert "Sends to telegram" in user.text


@asynchronous
async def test_never_touch_holds_for_later_audits_until_it_is_lifted(shop):
    async with wizard(shop) as user:
        await user.ask_about(6, "Does uptime-watch have news")
        await user.point_at("Never touch it")
        await user.press("enter")
        assert not [fix for fix in user.plan.all_fixes if fix.job == "uptime-watch"]
        assert user.page == "QuestionPage"
        await user.press("7 q")
    async with wizard(shop) as user:
        assert not [fix for fix in user.plan.all_fixes if fix.job == "uptime-watch"]
        await user.press("7")
        await user.point_at("·  uptime-watch")
        await user.press("space")
        assert planned(user, "cron-without-precheck", "uptime-watch")


@asynchronous
async def test_a_step_with_nothing_to_ask_is_passed_over_and_says_so(demo):
    async with wizard(replace(demo, agents=("claude-code",))) as user:
        await user.press("5 b")
        assert user.state.stop.step == 3
        await user.press("n")
        assert user.state.stop.step == 5
        assert "Tools: nothing to ask; the plan has 1 safe fix" in user.text


@asynchronous
async def test_the_tools_step_shows_the_tools_that_jobs_carry(demo):
    write_settings("limits: {schemas-not-deferred: {tokens: 1000000}, unused-tools: {requests: 1000000}}")
    async with wizard(demo, (120, 55)) as user:
        await user.press("4")
        assert "of tools that it never calls" in user.line_with("uptime-watch")


@asynchronous
async def test_a_block_says_move_only_while_the_plan_moves_it(shop):
    async with wizard(shop) as user:
        await user.press("3 tab")
        await user.point_at("Example letters")
        assert not [fix for fix in planned(user, "oversized-context") if "SOUL" in fix.subject]
        assert not user.line_with("▸").endswith("  move")
        await user.press("space")
        [fix] = [fix for fix in planned(user, "oversized-context") if "SOUL" in fix.subject]
        assert [passage.title for passage in fix.steps[0].passages] == ["Example letters"]
        assert user.line_with("▸").endswith("  move")
        await user.press("space")
        assert set(user.state.answers.blocks.values()) == {Fate.KEEP}
        assert user.line_with("▸").endswith("keep")


@asynchronous
async def test_a_server_is_switched_off_kept_or_protected_from_its_table(shop):
    async with wizard(shop) as user:
        await user.press("4 tab")
        await user.point_at("calendar")
        await user.press("x")
        assert "never touch" in user.line_with("▸")
        assert not [fix for fix in user.plan.all_fixes if "calendar" in fix.subject]
        await user.press("x")
        for _ in range(2):
            was_off = "switch off" in user.line_with("▸")
            await user.press("space")
            is_off = any("calendar" in fix.subject for fix in planned(user, "unused-tools"))
            assert is_off != was_off
            assert ("switch off" in user.line_with("▸")) == is_off


@asynchronous
async def test_an_own_question_reaches_the_document(shop):
    write_settings('questions: [{step: 4, ask: "Does anyone read [the] digest?"}]')
    async with wizard(shop) as user:
        await user.ask_about(4, "Does anyone read [the] digest?")
        await user.press("home enter")
        assert user.state.document.questions == {"Does anyone read [the] digest?": "yes"}


@asynchronous
async def test_an_audit_resumes_at_its_question_with_its_answers(shop):
    async with wizard(shop) as user:
        await user.press("6 enter")
        stop = user.state.stop
        chosen = user.state.answers.chosen
        await user.press("q")
    async with wizard(shop) as user:
        assert user.state.stop == stop
        assert user.state.answers.chosen == chosen
        assert len(chosen) == 1


@asynchronous
async def test_answers_of_the_first_release_resume_and_their_short_ids_can_be_taken_back(shop):
    async with wizard(shop) as user:
        [fix] = planned(user, "cron-without-precheck", "uptime-watch")
    stored = json.loads((Path(__file__).parents[1] / "history/stored/answers-1.json").read_text())
    stored["answers"]["rejected"].append(fix.id[:-4])
    [file] = data_folder().glob("answers/*")
    file.write_text(json.dumps(stored))
    async with wizard(shop, resume=False) as user:
        assert user.state.stop.step == 4
        assert [each.id for each in user.plan.rejected] == [fix.id]
        await user.press("7")
        await user.point_at("Wake uptime-watch")
        await user.press("space")
        assert planned(user, "cron-without-precheck", "uptime-watch")
    answers = store.load_progress(shop).answers
    assert answers.rejected == {"unused-tools-1a2b"}
    assert answers.cap_chars == 4000


@asynchronous
async def test_an_answer_that_cannot_be_worked_out_is_taken_back_and_said(shop, monkeypatch):
    async with wizard(shop) as user:
        await user.press("6")
        stop = user.state.stop
        monkeypatch.setattr(Audit, "revised", lambda *_: 1 / 0)
        await user.press("enter")
        assert "Your answer could not be worked into the plan" in user.text
        assert user.state.stop == stop
        assert not user.state.answers.chosen
