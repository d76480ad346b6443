"""Relays, rewrites, advisors and stores that have moved: each request counts once, and none is missed in silence."""

import json
import sqlite3
from contextlib import closing

import pytest

from auditui.demo.script import iso, json_lines, put
from auditui.model.usage import Kind
from tests.support.audits import SONNET, at, billed, chat, task
from tests.support.formats import write_opencode
from tests.support.logs import (
    Read,
    claude_log,
    claude_reply,
    claude_user,
    codex_line,
    codex_log,
    codex_usage,
    openclaw_log,
    openclaw_reply,
    openclaw_user,
)


def counted(home):
    totals = Read(home).totals
    return totals.requests, totals.tokens


@pytest.mark.parametrize("asked", ["eu.anthropic.claude-sonnet-4-6-v1", "claude-sonnet-4-6[1m]", "our-gateway-alias"])
def test_a_total_under_the_requested_name_is_not_counted_again(tmp_path, asked):
    total = {asked: {"inputTokens": 1000, "outputTokens": 5}, "claude-haiku-4-5": {"inputTokens": 40}}
    claude_log(tmp_path, claude_reply("a", 1000), {"type": "cost-state", "modelUsage": total})
    assert counted(tmp_path) == (1, 1045)


def test_a_relay_with_one_id_loses_no_request_and_doubles_no_line(tmp_path):
    for name, start in (("one", 0), ("two", 100)):
        first = [claude_reply("relay", 1000, second=start + 1), claude_reply("relay", 1000, second=start + 2)]
        second = [claude_user("More", start + 3), claude_reply("relay", 1200, second=start + 4)]
        claude_log(tmp_path, claude_user("Go", start), *first, *second, name=name)
    assert counted(tmp_path) == (4, 4420)


def test_a_result_between_the_lines_of_one_response_makes_no_second_request(tmp_path):
    result = claude_user([{"type": "tool_result", "tool_use_id": "t", "content": "ok"}], 2)
    claude_log(tmp_path, claude_user("Go"), claude_reply("a", 1000, 1), result, claude_reply("a", 1000, 90, second=3))
    assert counted(tmp_path) == (1, 1090)


def test_an_advisor_is_counted_at_its_own_model(tmp_path):
    steps = [
        {"type": "message", "input_tokens": 1000, "output_tokens": 10},
        {"type": "advisor_message", "model": "claude-opus-4-6", "input_tokens": 1010, "output_tokens": 400},
        {"type": "message", "input_tokens": 1400, "output_tokens": 20},
    ]
    line = claude_reply("a", 2400, 30, usage={"iterations": steps})
    claude_log(tmp_path, claude_user("Go"), line, line)
    ledger = Read(tmp_path).ledger
    by_model = {model: ledger.spend(rows).tokens for model, rows in ledger.by_model(ledger.live).items()}
    assert by_model == {SONNET: 2430, "claude-opus-4-6": 1410}
    assert sorted(ledger.prompt) == [1000, 1010, 1400]


@pytest.mark.parametrize("odd", [None, 7, "text", {"type": "text", "text": {"a": 1}}, {"type": None, "id": 3}])
def test_an_odd_content_block_costs_no_usage(tmp_path, odd):
    claude_log(tmp_path, claude_reply("a", 1000, content=[odd]))
    openclaw_log(tmp_path, openclaw_reply(2000, content=[odd]))
    read = Read(tmp_path)
    assert (read.totals.tokens, sum(entry.lines_skipped for entry in read.coverage)) == (3010, 0)


def test_a_count_that_is_no_number_is_a_skipped_line_and_not_a_zero(tmp_path):
    claude_log(tmp_path, claude_reply("a", 1000), claude_reply("b", "many"))
    read = Read(tmp_path)
    assert (read.totals.tokens, read.coverage[0].lines_skipped) == (1005, 1)


def test_a_rewritten_message_counts_once_on_its_own_day(tmp_path):
    original = openclaw_reply(1000)
    copy = original | {"id": "other", "timestamp": iso(at(2))}
    openclaw_log(tmp_path, openclaw_user("Go"), original, copy)
    assert counted(tmp_path) == (1, 1005)
    openclaw_log(tmp_path, openclaw_user("Go"), copy)
    assert Read(tmp_path).ledger.time.tolist() == [at() + 1]


def test_one_response_id_for_all_loses_no_openclaw_request(tmp_path):
    openclaw_log(tmp_path, *(openclaw_reply(1000, second, responseId="relay") for second in (1, 2)))
    assert counted(tmp_path) == (2, 2010)


@pytest.mark.parametrize(
    "folder",
    [
        "Library/Application Support",
        "AppData/Roaming",
        "AppData/Local/Packages/Claude_x1/LocalCache/Roaming",
        ".config",
    ],
)
def test_desktop_tasks_count_even_with_no_terminal_folder(tmp_path, folder):
    logs = f"{folder}/Claude/local-agent-mode-sessions/org/account/local_1/.claude/projects/p"
    marks = {"entrypoint": "local-agent", "cwd": "/sessions/task-1"}
    claude_log(tmp_path, claude_user("Go", **marks), claude_reply("a", 1000, **marks), folder=logs)
    assert Read(tmp_path).tokens == {"claude-code:interactive:desktop": 1005}


def test_a_desktop_scheduled_task_is_a_job(tmp_path):
    prompt = '<scheduled-task name="inbox" file="/x/SKILL.md">\nCheck the inbox.\n</scheduled-task>'
    claude_log(tmp_path, claude_user(prompt), claude_reply("a", 1000))
    (run,) = Read(tmp_path).runs
    assert (run.kind, run.origin, run.prompt) == (Kind.CRON, "inbox", "Check the inbox.")


def test_a_run_record_counts_as_side_usage_only_where_its_transcript_is_gone(tmp_path):
    openclaw_log(tmp_path, openclaw_user("[cron:j1 digest] Write it."), openclaw_reply(1000), name="kept")
    usage = {"input_tokens": 700, "cache_read_tokens": 200, "output_tokens": 50, "total_tokens": 123}
    record = {"jobId": "j1", "status": "ok", "durationMs": 9000, "model": SONNET, "usage": usage}
    times = {"kept": at(), "gone": at(1)}
    records = [record | {"sessionId": name, "runAtMs": time * 1000} for name, time in times.items()]
    put(tmp_path, ".openclaw/cron/runs/j1.jsonl", json_lines(records))
    read = Read(tmp_path)
    assert (read.tokens, read.totals.requests, len(read.runs)) == ({"openclaw:cron:j1": 1955}, 1, 2)
    assert "1 job run" in read.notes


def newer_opencode(home, table="session_message"):
    """One session in the old tables, of which the first request is copied, and one more in the new table."""
    talk = chat("one", "openai/gpt-5.5", task(at()))
    write_opencode(home, [talk])
    with closing(sqlite3.connect(home / ".local/share/opencode/opencode.db")) as db, db:
        db.execute(f"CREATE TABLE {table} (id, session_id, type, time_created, data)")
        old_id, time, old = db.execute("SELECT id, time_created, data FROM message LIMIT 1 OFFSET 1").fetchone()
        call = {"type": "tool", "name": "bash", "state": {"content": [{"type": "text", "text": "out"}]}}
        model = {"id": "gpt-5.5", "providerID": "openai"}
        for name, moment, tokens in [(old_id, time, json.loads(old)["tokens"]), ("new", at(2) * 1000, {"input": 900})]:
            data = {"time": {"created": moment}, "model": model, "tokens": tokens, "content": [call]}
            db.execute(f"INSERT INTO {table} VALUES (?, 'one', 'assistant', ?, ?)", (name, moment, json.dumps(data)))
    return billed(talk)


def test_opencode_2_is_read_with_its_copies_once(tmp_path):
    requests, tokens = newer_opencode(tmp_path)
    assert counted(tmp_path) == (requests + 1, tokens + 900)
    assert not Read(tmp_path).warnings


def test_a_newer_table_of_messages_is_a_warning(tmp_path):
    newer_opencode(tmp_path, "session_entry_v3")
    assert "active until 2026-06-03" in Read(tmp_path).warnings


def test_usage_under_a_new_name_is_a_warning(tmp_path):
    codex_log(tmp_path, codex_usage(1000), codex_line("usage_v2", 86_400, counts={"input_tokens": 9}))
    assert "active until 2026-06-02" in Read(tmp_path).warnings


@pytest.mark.parametrize(("typed", "is_warned"), [(["Fix it", "And test it"], True), (["/model", "Fix it"], False)])
def test_prompts_long_after_the_last_request_are_a_warning(tmp_path, typed, is_warned):
    claude_log(tmp_path, claude_reply("a", 1000))
    put(tmp_path, ".claude/history.jsonl", json_lines({"display": text, "timestamp": at(3) * 1000} for text in typed))
    assert ("may be missing" in Read(tmp_path).warnings) == is_warned


def test_requests_that_fail_are_no_sign_of_a_new_format(tmp_path):
    failure = openclaw_reply(0, 86_400, usage={"output": 0}, stopReason="error")
    openclaw_log(tmp_path, openclaw_reply(1000), failure)
    assert not Read(tmp_path).warnings
