"""Who started a turn, what was added to it, and how it ended."""

from datetime import UTC, datetime

import pytest

from auditui.agents.claude_code.limits import lock_out
from auditui.agents.openclaw.chats import chat_of
from auditui.analysis.naming import project_names, without_addresses
from auditui.demo.script import json_lines, put
from auditui.model.usage import Kind, Part, Starter
from tests.support.audits import at, lines
from tests.support.logs import (
    Read,
    claude_log,
    claude_reply,
    claude_user,
    codex_line,
    codex_log,
    codex_usage,
    codex_user,
    openclaw_log,
    openclaw_reply,
    openclaw_user,
)


def attachment(rendered="", **fields):
    return {"type": "attachment", "attachment": fields, "rendered": [{"content": rendered}] if rendered else None}


def test_a_stop_hook_begins_a_run_of_the_same_chat(tmp_path):
    error = attachment("Blocked.", type="hook_blocking_error", hookEvent="Stop", blockingError={"command": "gate.sh"})
    feedback = claude_user("Stop hook feedback:\nNot yet.", 2, isMeta=True)
    claude_log(tmp_path, claude_user("Go"), claude_reply("a", 1000), feedback, error, claude_reply("b", 1100, second=3))
    runs = [(run.kind, run.starter, run.started_by) for run in Read(tmp_path).runs]
    assert runs == [(Kind.INTERACTIVE, Starter.USUAL, ""), (Kind.INTERACTIVE, Starter.HOOK, "gate.sh")]


def test_hook_output_is_an_item_and_a_tiny_reminder_is_not(tmp_path):
    hook = attachment(type="hook_success", hookEvent="UserPromptSubmit", command="brief.sh", content=lines(50))
    unsent = attachment(type="hook_success", hookEvent="PreToolUse", command="log.sh", content=lines(50))
    tiny = attachment("12 tokens left", type="total_tokens_reminder")
    claude_log(tmp_path, claude_user("Go"), hook, claude_reply("a", 1000), hook, unsent, tiny, claude_reply("b", 1500))
    first, second = Read(tmp_path).items
    assert (first.part, first.name, first.label, first.at) == (Part.CONVERSATION, "UserPromptSubmit", "brief.sh", 0)
    assert (second.at, second.result) == (1, first.result)


def test_nested_subagents_can_be_followed_and_have_roles(tmp_path):
    claude_log(tmp_path, claude_user("Go"), claude_reply("a", 1000))
    folder = ".claude/projects/p/one/subagents"
    for name, meta in (("x", {"agentType": "planner"}), ("y", {"agentType": "Explore", "parentAgentId": "x"})):
        marks = {"isSidechain": True, "agentId": name, "sessionId": "one"}
        records = [claude_user("Look", 2, **marks), claude_reply(name, 500, second=3, **marks)]
        claude_log(tmp_path, *records, name=f"agent-{name}", folder=folder)
        put(tmp_path, f"{folder}/agent-{name}.meta.json", meta)
    read = Read(tmp_path)
    chain = {session.id: (session.parent, session.role) for session in read.ledger.sessions}
    assert chain == {"one": ("", ""), "agent-x": ("one", "planner"), "agent-y": ("agent-x", "Explore")}
    assert read.tokens["claude-code:subagent:subagents@interactive:~/shop"] == 1010


def test_a_subagent_whose_chat_left_no_log_has_a_name_of_its_own(tmp_path):
    claude_log(tmp_path, claude_user("Go"), claude_reply("a", 1000))
    for name, chat in (("x", "one"), ("y", "deleted")):
        marks = {"isSidechain": True, "agentId": name, "sessionId": chat}
        records = [claude_user("Look", 2, **marks), claude_reply(name, 500, second=3, **marks)]
        claude_log(tmp_path, *records, name=f"agent-{name}", folder=f".claude/projects/p/{chat}/subagents")
    names = sorted(scenario.name for scenario in Read(tmp_path).ledger.scenarios)
    assert names == ["shop", "subagents of shop", "subagents of shop (chat not logged)"]


@pytest.mark.parametrize(
    ("text", "starter"),
    [
        ('<codex_internal_context source="goal">Go on.</codex_internal_context>', Starter.GOAL),
        ('<hook_prompt hook_run_id="1">Not yet.</hook_prompt>', Starter.HOOK),
        ("My goal is a faster build.", Starter.USUAL),
    ],
)
def test_codex_turns_that_nobody_typed(tmp_path, text, starter):
    codex_log(tmp_path, codex_user("Go"), codex_usage(1000), codex_user(text, 2), codex_usage(1100, 3))
    assert [(run.kind, run.starter) for run in Read(tmp_path).runs][1:] == [(Kind.INTERACTIVE, starter)]


def test_an_approval_review_is_named(tmp_path):
    codex_log(tmp_path, codex_user("Judge this."), codex_usage(1000), source={"subagent": {"other": "guardian"}})
    (run,) = Read(tmp_path).runs
    assert (run.kind, run.starter, run.name) == (Kind.SUBAGENT, Starter.REVIEWER, "approval reviews")


def test_a_message_from_another_agent_names_it(tmp_path):
    sender = {"kind": "inter_session", "sourceTool": "sessions_send", "sourceSessionKey": "agent:scout:sms:+15550100"}
    openclaw_log(tmp_path, openclaw_user("Thanks!", provenance=sender), openclaw_reply(1000))
    (run,) = Read(tmp_path).runs
    assert (run.starter, run.started_by) == (Starter.AGENT, "scout")


SENT = [{"type": "toolCall", "id": "t", "name": "message", "arguments": {"action": "send"}}]


@pytest.mark.parametrize(
    ("replies", "is_silent"),
    [
        (["NO_REPLY"], True),
        (["All is well. HEARTBEAT_OK"], True),
        (["The disk is full. " * 20 + "HEARTBEAT_OK"], False),
        (["I would say HEARTBEAT_OK, but the disk is full."], False),
        ([SENT, "NO_REPLY"], False),
    ],
)
def test_a_heartbeat_is_silent_only_if_nothing_reaches_the_owner(tmp_path, replies, is_silent):
    events = [openclaw_reply(1000, second, content) for second, content in enumerate(replies, 1)]
    openclaw_log(tmp_path, openclaw_user("[OpenClaw heartbeat poll]"), *events)
    assert [run.silent for run in Read(tmp_path).runs] == [is_silent]


@pytest.mark.parametrize(("record", "ending"), [({"summary": "Here it is."}, (False, True)), ({}, (True, False))])
def test_a_failed_delivery_is_no_failed_run(tmp_path, record, ending):
    openclaw_log(tmp_path, openclaw_user("[cron:j1 digest] Write it."), openclaw_reply(1000))
    record |= {"jobId": "j1", "status": "error", "runAtMs": at() * 1000, "durationMs": 9000}
    put(tmp_path, ".openclaw/cron/runs/j1.jsonl", json_lines([record]))
    assert [(run.failed, run.undelivered) for run in Read(tmp_path).runs] == [ending]


@pytest.mark.parametrize(
    ("notice", "reset"),
    [
        ("You've hit your limit · resets 2pm (UTC)", datetime(2026, 6, 1, 14, tzinfo=UTC)),
        ("You've hit your limit · resets 8am (UTC)", datetime(2026, 6, 2, 8, tzinfo=UTC)),
        ("You've hit your limit · resets 12:30am (Asia/Tokyo)", datetime(2026, 6, 1, 15, 30, tzinfo=UTC)),
        ("You've hit your limit · resets Jan 2, 8am (UTC)", datetime(2027, 1, 2, 8, tzinfo=UTC)),
        ("You've hit your monthly spend limit", None),
    ],
)
def test_a_lock_out_ends_at_the_next_such_time_in_its_zone(notice, reset):
    limit = lock_out(notice, at())
    assert (limit.reached, limit.window_minutes, limit.resets_at) == (True, None, reset and reset.timestamp())


def test_a_limit_is_noted_only_when_it_moves(tmp_path):
    def reading(second, percent):
        window = {"used_percent": percent, "window_minutes": 300, "resets_at": at() + 9000 + second}
        return codex_line("event_msg", second, type="token_count", rate_limits={"primary": window, "plan_type": "plus"})

    codex_log(tmp_path, codex_usage(1000), reading(1, 40), reading(2, 40), reading(3, 100))
    install = Read(tmp_path).install
    assert [(limit.percent, limit.reached) for limit in install.limits] == [(40, False), (100, True)]
    assert install.subscription == "plus"


@pytest.mark.parametrize(
    "key", ["whatsapp:direct:+12025550143", "slack:dm:U04ABCDEF", "matrix:direct:@anna:example.org", "4915112345678"]
)
def test_a_chat_is_named_without_its_address_and_apart_from_others(key):
    chat = chat_of(f"agent:main:{key}", "main", has_siblings=False)
    assert key.rpartition(":")[2][-5:] not in chat.origin + chat.name
    assert chat.origin != chat_of(f"agent:main:{key}9", "main", has_siblings=False).origin


def test_an_ordinary_chat_keeps_the_id_that_saved_audits_know():
    assert chat_of("agent:main:main", "main", has_siblings=False)[1:] == ("main:main", "main chat")


def test_an_address_in_any_name_gives_way_to_a_digest():
    for address in ("+1 202 555 0143", "anna@example.org", "-1001234567890"):
        assert address[-4:] not in without_addresses(f"remind {address} daily")
    assert without_addresses("backup 2026-06-01 of ~/app-20260601") == "backup 2026-06-01 of ~/app-20260601"


def test_projects_of_one_name_are_told_apart_by_the_folder_that_differs():
    names = project_names({"~/tea/web/src", "~/coffee/web/src", "~/tools/src", "~/blog"})
    assert sorted(names.values()) == ["blog", "coffee/web/src", "tea/web/src", "tools/src"]
    assert sorted(project_names({"~/a/x/app", "~/b/x/app"}).values()) == ["a/…/app", "b/…/app"]
