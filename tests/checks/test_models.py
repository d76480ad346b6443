"""Models, tiers, effort and wordiness: priced, and left to the user."""

import pytest

from auditui.model.fixes import Standing
from auditui.model.setup import Layer
from tests.checks.build import (
    FLAGSHIP,
    TASK_COST,
    Chat,
    about,
    at,
    found,
    job,
    newsy,
    offered,
    report,
    runs_of,
    saved,
    span,
    task,
    the_fix,
    week_of_tasks,
)


def test_a_smaller_model_is_a_trade_off_with_each_step_down_priced():
    document = report(week_of_tasks(model="gpt-5.5"))
    fix = the_fix(document, "smaller-model")
    bill = 7 * TASK_COST
    assert (fix.standing, fix.value, document.plan.fixes) == (Standing.TRADE_OFF, "gpt-5.6-terra", [])
    assert span(fix) == about((0.35 * bill, 0.5 * bill, 0.5 * bill))
    assert [choice.weekly_saving.cost for choice in fix.choices] == about([0.5 * bill, 0.9 * bill])


def test_only_a_model_that_is_allowed_is_offered():
    layers = [Layer("~/.claude/settings.json", {"availableModels": ["luna"]})]
    assert the_fix(report(week_of_tasks(model="gpt-5.5"), layers=layers), "smaller-model").value == "gpt-5.6-luna"


@pytest.mark.parametrize("model", ["gpt-5.6-luna", "reseller/gpt-5.5"])
def test_no_smaller_model_where_the_route_is_not_known_to_have_one(model):
    assert found(report(week_of_tasks(model=model)), "smaller-model") == []


def long_work(run, number):
    for step in range(6):
        run.call(f"make part{step}")
    run.reply(f"News {number}")


def digest_report(act, **chat):
    digest = job("digest")
    return report(runs_of(digest, act, **chat), digest)


def test_a_routine_job_on_a_flagship_is_a_trade_off():
    fix = the_fix(digest_report(newsy, model=FLAGSHIP), "flagship-on-routine")
    assert (fix.standing, fix.value, fix.job) == (Standing.TRADE_OFF, "openai/gpt-5.6-terra", "digest")
    assert saved(fix) == about((0, 12 * TASK_COST))


@pytest.mark.parametrize("act", [long_work, lambda run, number: run.reply(str(number), words=450)])
def test_a_job_that_does_hard_work_keeps_its_flagship(act):
    assert found(digest_report(act, model=FLAGSHIP), "flagship-on-routine") == []


def test_routine_subagents_on_a_flagship_are_a_trade_off():
    main = task()
    fix = the_fix(report([main, *week_of_tasks(model="gpt-5.5", parent=main.id)]), "flagship-on-routine")
    assert (fix.standing, fix.saving.cost) == (Standing.TRADE_OFF, about(3.5 * TASK_COST))


def test_a_premium_tier_saves_its_surcharge_and_no_tokens():
    fix = the_fix(report([*week_of_tasks(tier="priority"), task()]), "premium-tier")
    assert (fix.standing, saved(fix)) == (Standing.TRADE_OFF, about((0, 7 * TASK_COST)))


def thinking(effort, think=1000, words=100):
    return [Chat(at(day), effort=effort).ask("Thanks").reply(think=think, words=words) for day in range(7)]


@pytest.mark.parametrize(
    ("effort", "words", "lower"), [("high", 100, "medium"), ("max", 100, "medium"), ("max", 400, "high")]
)
def test_less_effort_is_a_trade_off(effort, words, lower):
    fix = the_fix(report(thinking(effort, words=words)), "excess-reasoning")
    assert (fix.standing, fix.steps[0].value) == (Standing.TRADE_OFF, lower)
    assert span(fix) == about((0.2 * 0.35, 0.4 * 0.35, 0.7 * 0.35))


@pytest.mark.parametrize(("effort", "think"), [("medium", 1000), ("high", 90)])
def test_moderate_thinking_gets_silence(effort, think):
    assert found(report(thinking(effort, think)), "excess-reasoning") == []


def test_effort_that_the_settings_already_hold_low_is_not_lowered():
    assert offered(report(thinking(""), settings={"effort": "low"}), "excess-reasoning") == []


def test_a_routine_job_that_thinks_hard():
    document = digest_report(lambda run, number: run.reply(str(number), think=1000), effort="high")
    fix = the_fix(document, "excess-reasoning")
    assert (fix.standing, saved(fix)) == (Standing.TRADE_OFF, about((24 * 600, 24 * 0.03)))


@pytest.mark.parametrize(("words", "tokens"), [(1000, [24 * 300]), (499, [])])
def test_long_replies_from_a_job(words, tokens):
    document = digest_report(lambda run, number: run.reply(str(number), words=words))
    assert [fix.saving.tokens for fix in offered(document, "verbose-output")] == tokens


@pytest.mark.parametrize(("steps", "is_found"), [(20, True), (19, False)])
def test_narration_between_steps(steps, is_found):
    """Step n's 200 words are written once, and sent again by each later request."""
    chat = Chat().ask()
    for _ in range(steps):
        chat.reply(words=200)
    savings = [fix.saving.tokens for fix in offered(report([chat.reply()]), "verbose-output")]
    assert savings == ([0.3 * 200 * (20 + sum(range(21)))] if is_found else [])
