"""Spend that nobody asked for: self-driven turns, injected text, subagents and loops."""

import pytest

from auditui.model.fixes import Safety, Standing
from auditui.model.setup import Hook
from auditui.model.usage import Action, Kind, Part, Starter
from tests.checks.build import (
    TASK_COST,
    Chat,
    about,
    at,
    found,
    report,
    saved,
    schema,
    span,
    task,
    the_fix,
    week_of_tasks,
    why_not,
)

SELF_DRIVEN = "self-driven-turns"
SETTINGS = "~/.claude/settings.json"


def pushed_on(starter, turns, started_by="", calls=0):
    """Turn n, from 1, has 10,100 + 100 n tokens."""
    chat = Chat().ask().reply()
    for _ in range(turns):
        chat.ask(starter=starter, started_by=started_by)
        for number in range(calls):
            chat.call(f"make part{number}")
        chat.reply()
    return chat


def test_a_stop_hook_keeps_two_idle_turns_in_a_row():
    fix = the_fix(report([pushed_on(Starter.HOOK, 5, "make check")]), SELF_DRIVEN)
    assert (fix.subject, fix.saving.tokens, fix.steps[0].value) == ("make check", 10_400 + 10_500 + 10_600, "2")


def test_the_stop_hook_that_is_named_is_the_one_that_blocks_most():
    chats = [pushed_on(Starter.HOOK, 1, "make lint"), pushed_on(Starter.HOOK, 8, "make check")]
    chats[0].runs[0].time -= 60
    assert the_fix(report(chats), SELF_DRIVEN).subject == "make check"


@pytest.mark.parametrize("starter", [Starter.HOOK, Starter.GOAL, Starter.AGENT])
def test_turns_that_do_work_are_not_cut(starter):
    assert "did work" in why_not(report([pushed_on(starter, 8, calls=2)], agent="codex"), SELF_DRIVEN)


def test_an_idle_goal_ends_at_its_budget():
    """Each turn counts 200 tokens, so the hundredth reaches 20,000."""
    fix = the_fix(report([pushed_on(Starter.GOAL, 110)], agent="codex", version="0.177.4"), SELF_DRIVEN)
    assert fix.saving.tokens == sum(10_100 + 100 * turn for turn in range(101, 111))
    assert fix.steps[0].value == 20_000


def test_agents_that_answer_each_other_keep_three_exchanges():
    fix = the_fix(report([pushed_on(Starter.AGENT, 5, "scout")]), SELF_DRIVEN)
    assert (fix.subject, fix.safety, fix.saving.tokens) == ("scout", Safety.HABIT, 0.6 * (10_500 + 10_600))


@pytest.mark.parametrize(("reviews", "standing"), [(1, Standing.TRADE_OFF), (3, Standing.PLANNED)])
def test_approval_reviews_enter_the_plan_only_when_they_are_a_large_share(reviews, standing):
    chats = week_of_tasks()
    chats += [Chat(at(n), parent=chats[n].id).ask(starter=Starter.REVIEWER).reply() for n in range(reviews)]
    document = report(chats, agent="codex", version="0.177.4")
    fix = the_fix(document, SELF_DRIVEN)
    assert (fix.standing, fix.saving.cost) == (standing, about(reviews * 0.105))
    assert found(document, "costly-subagents") == []


@pytest.mark.parametrize(("seconds_later", "savings"), [(20, [("notes@market", 20 * 0.105)]), (60, [])])
def test_an_observer_is_known_by_following_the_user(seconds_later, savings):
    chats = [Chat(at(0, hour)).ask().reply() for hour in range(20)]
    chats += [Chat(chat.time + seconds_later, project="~/.notes").ask(kind=Kind.SCRIPTED).reply() for chat in chats]
    hooks = [Hook("PostToolUse", "lint", SETTINGS), Hook("PostToolUse", "observe", SETTINGS, "notes@market")]
    findings = found(report(chats, hooks=hooks), SELF_DRIVEN)
    assert [(finding.subject, about(finding.at_stake.cost)) for finding in findings] == savings


@pytest.mark.parametrize(("tokens", "findings"), [(10_000, 1), (1000, 0)])
def test_housekeeping_is_named_when_it_takes_a_real_share(tokens, findings):
    chore = Chat(at(6), tokens).ask(kind=Kind.HOUSEKEEPING, name="titles").reply()
    assert len(found(report([chore, *week_of_tasks()]), "housekeeping-overhead")) == findings


def with_hook(turns, *, is_same=True, day=0):
    chat = Chat(at(day))
    for number in range(turns):
        text = 1 if is_same else number
        chat.ask().add(Part.CONVERSATION, 1000, "UserPromptSubmit", "", result=text).reply()
    return chat


HOOKS = [Hook("UserPromptSubmit", "make lint", SETTINGS), Hook("Stop", "make check", SETTINGS)]


def test_a_hooks_repeated_text_is_needed_once_in_each_session():
    fix = the_fix(report([with_hook(6), with_hook(6, day=1)], hooks=HOOKS), "injected-text")
    assert (fix.subject, fix.saving.tokens, fix.range) == ("make lint", 2 * 1000 * (5 + 4 + 3 + 2 + 1), None)
    assert SETTINGS in fix.steps[0].text


def test_a_hooks_changing_text_can_only_be_shorter():
    fix = the_fix(report([with_hook(6, is_same=False)], hooks=HOOKS), "injected-text")
    assert (fix.range.low.tokens, fix.saving.tokens, fix.range.high.tokens) == (5250, 10_500, 15_750)


def test_injected_text_that_is_rare_or_has_no_hook_gets_no_fix():
    assert found(report([with_hook(4)], hooks=HOOKS), "injected-text") == []
    assert "No hook" in why_not(report([with_hook(6)]), "injected-text")


def chain(depth):
    chats = [task()]
    for _ in range(depth):
        chats.append(task(parent=chats[-1].id))
    return chats


def test_a_chain_of_subagents_loses_those_that_only_pass_the_task_on():
    fix = the_fix(report(chain(4)), "costly-subagents")
    assert span(fix) == about((0.7 * 3 * TASK_COST, 0.9 * 3 * TASK_COST, 3 * TASK_COST))


def test_subagents_side_by_side_or_two_deep_are_no_chain():
    main = task()
    assert found(report([main, *(task(parent=main.id) for _ in range(5))]), "costly-subagents") == []
    assert found(report(chain(2)), "costly-subagents") == []


def with_helper(work):
    main = task()
    return [main, Chat(parent=main.id, pieces=(schema("browser", 20_000),)).ask().read("a.py", work).reply()]


def test_a_heavy_subagent_is_found_but_no_missing_file_is_edited():
    assert "built-in subagents" in why_not(report(with_helper(400)), "costly-subagents")
    assert found(report(with_helper(5000)), "costly-subagents") == []


def test_a_subagent_that_the_user_defined_can_lose_its_idle_tools(home):
    (home / ".claude/agents").mkdir(parents=True)
    (home / ".claude/agents/scout.md").write_text("Look around.")
    chats = with_helper(400)
    chats[1].role = "scout"
    assert saved(the_fix(report(chats), "costly-subagents")) == about((0.6 * 40_000, 0.6 * 0.22))


def calling(*labels, **call):
    chat = Chat().ask()
    for label in labels:
        chat.call(label, action=Action.EDIT if label.endswith(".py") else Action.SHELL, **call)
    return chat.reply()


@pytest.mark.parametrize("failed", [False, True])
def test_a_loop_keeps_two_attempts(failed):
    """The third and fourth requests go, with 11,100 and 11,600 tokens, and the last loses their results."""
    fix = the_fix(report([calling(*["deploy status"] * 4, result="pending", failed=failed)]), "repeated-calls")
    assert (fix.safety, fix.range.high.tokens) == (Safety.HABIT, 11_100 + 11_600 + 800)


@pytest.mark.parametrize(
    "chat",
    [
        lambda: calling(*["a.py", "pytest"] * 5, result="1 failed"),
        lambda: calling(*["deploy status"] * 5),
        lambda: calling("ls", "ls", result="same"),
    ],
    ids=["tests after edits", "new results", "twice"],
)
def test_work_is_no_loop(chat):
    assert found(report([chat()]), "repeated-calls") == []


@pytest.mark.parametrize(("compactions", "tokens"), [(1, []), (2, [2 * 5000])])
def test_the_same_read_after_each_compaction_is_named(compactions, tokens):
    chat = Chat().ask().read("big.py", 5000, result="same").reply()
    for _ in range(compactions):
        chat.ask().compact().read("big.py", 5000, result="same").reply()
    assert [finding.at_stake.tokens for finding in found(report([chat]), "repeated-calls")] == tokens


@pytest.mark.parametrize(
    ("prompt", "folder", "findings"),
    [("How are my tokens?", "sessions", 1), ("Debug the importer", "sessions", 0), ("Count tokens", "src", 0)],
)
def test_a_question_about_usage_that_is_answered_from_raw_logs(prompt, folder, findings):
    chat = Chat().ask(prompt).call(f"wc {folder}/a", 1900).call(f"wc {folder}/b", 1900).reply()
    assert len(found(report([chat]), "status-recomputed")) == findings
