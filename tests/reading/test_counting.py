"""Every request is counted once, with the model that served it."""

import json
import sqlite3
from contextlib import closing
from datetime import date

import pytest

from auditui.demo.formats import claude_code, codex, hermes, openclaw
from auditui.demo.script import Step, iso, json_lines, put
from auditui.model.columns import zstd
from tests.support.audits import SONNET, at, audit, billed, chat, contents, counted, task
from tests.support.formats import MODELS, WRITERS

GPT = "gpt-5.5"


def claude_line(key, output, time=None, model=SONNET, content="Hi", **fields):
    usage = {"input_tokens": 10, "cache_read_input_tokens": 1000, "output_tokens": output}
    message = {"id": key, "model": model, "content": content, "usage": usage}
    return {"type": "assistant", "timestamp": iso(time or at()), "message": message, **fields}


def claude_log(home, *records, name="one"):
    return put(home, f".claude/projects/p/{name}.jsonl", json_lines(records))


def token_count(time, last, total):
    usage = {"last_token_usage": {"input_tokens": last}, "total_token_usage": {"input_tokens": total}}
    return {"timestamp": iso(time), "type": "event_msg", "payload": {"type": "token_count", "info": usage}}


def rollout(home, name, time, events, **meta):
    opening = {"timestamp": iso(time), "type": "session_meta", "payload": {"id": name, **meta}}
    put(home, f".codex/sessions/2026/06/01/rollout-{name}.jsonl", json_lines([opening, *events]))


@pytest.mark.parametrize("form", WRITERS)
def test_each_format_is_counted_to_the_token(tmp_path, form):
    talks = [chat("one", MODELS[form]), chat("two", MODELS[form], task(at(2)))]
    WRITERS[form](tmp_path, talks)
    document = audit(tmp_path)
    assert counted(document) == billed(*talks)
    assert sum(document.parts.values()) == document.totals.tokens
    assert document.baseline.runs == 3
    assert document.parts["tool_results"] > 0
    assert document.totals.cost > 0
    assert not document.coverage[0].warnings


def test_rows_of_one_response_merge_to_their_largest_values(tmp_path):
    claude_log(tmp_path, claude_line("a", 1), claude_line("a", 250), claude_line("a", 3))
    assert counted(audit(tmp_path)) == (1, 1260)


def test_a_request_that_a_resume_copied_counts_once(tmp_path):
    claude_log(tmp_path, claude_line("a", 5))
    claude_log(tmp_path, claude_line("a", 5), claude_line("b", 7, at(1)), name="resumed")
    assert counted(audit(tmp_path)) == (2, 2032)


def test_a_fork_is_charged_only_for_what_its_parent_lacks(tmp_path):
    rollout(tmp_path, "parent", at(), [token_count(at(), 100, 100), token_count(at() + 9, 200, 300)])
    replayed = [token_count(at(1), 100, 100), token_count(at(1), 200, 300)]
    rollout(tmp_path, "fork", at(1), [*replayed, token_count(at(1) + 9, 400, 700)], forked_from_id="parent")
    assert counted(audit(tmp_path)) == (3, 700)


def test_equal_numbers_in_unrelated_sessions_are_two_requests(tmp_path):
    for day, name in enumerate(("one", "two")):
        rollout(tmp_path, name, at(day), [token_count(at(day), 100, 100)])
    assert counted(audit(tmp_path)) == (2, 200)


def test_an_event_that_leaves_the_running_total_is_a_repeat(tmp_path):
    rollout(tmp_path, "one", at(), [token_count(at() + n, 100, total) for n, total in enumerate((100, 100, 200, 200))])
    assert counted(audit(tmp_path)) == (2, 200)


def test_archives_subagents_profiles_and_former_folders_hold_spend(tmp_path):
    talks = [chat(name, GPT) for name in ("packed", "profile")] + [chat(name, f"openai/{GPT}") for name in "ab"]
    plain = codex.write(tmp_path, talks[0])
    put(tmp_path, ".codex/archived_sessions/rollout-x.jsonl.zst", "").write_bytes(zstd.compress(plain.read_bytes()))
    plain.unlink()
    hermes.write(tmp_path, [talks[1]], [], ".hermes/profiles/work")
    openclaw.write_files(tmp_path, [talks[2]], [], ".clawdbot")
    openclaw.write_files(tmp_path, [talks[3]], [])
    reset = tmp_path / ".openclaw/agents/main/sessions/b.jsonl"
    reset.rename(f"{reset}.reset.2026-06-02T00-00-00.000Z")
    claude_code.write(tmp_path, helper := chat("helper", parent="gone"))
    assert counted(audit(tmp_path)) == billed(*talks, helper)


def test_a_migrated_agent_is_read_in_both_stores_and_counted_once(tmp_path):
    old, both, new = (chat(name, f"openai/{GPT}") for name in ("old", "both", "new"))
    openclaw.write_files(tmp_path, [old, both], [])
    openclaw.write_databases(tmp_path, [both, new], [], {})
    assert counted(audit(tmp_path)) == billed(old, both, new)


def test_an_agent_with_no_usage_is_a_warning_and_no_pass(tmp_path):
    put(tmp_path, ".codex/config.toml", "")
    document = audit(tmp_path)
    assert "not a clean bill" in document.coverage[0].warnings[0]
    assert {row.id: row.outcome for row in document.checks}["large-tool-results"] == "missing data"


def test_rows_that_are_only_in_the_write_ahead_log_are_read(tmp_path):
    openclaw.write_databases(tmp_path, [], [], {})
    with closing(sqlite3.connect(tmp_path / ".openclaw/agents/main/agent/openclaw-agent.sqlite")) as agent:
        with agent:
            events = enumerate(openclaw.events(talk := chat("live", f"openai/{GPT}")))
            rows = [(number, json.dumps(event), time * 1000) for number, (time, event) in events]
            agent.executemany("INSERT INTO transcript_events VALUES ('live', ?, ?, ?, NULL)", rows)
        before = contents(tmp_path)
        assert counted(audit(tmp_path)) == billed(talk)
        assert contents(tmp_path) == before


@pytest.mark.parametrize("form", ["codex", "gemini-cli", "opencode", "hermes"])
def test_cached_input_and_reasoning_are_not_added_twice(tmp_path, form):
    talk = chat("one", MODELS[form], task(at(), "Go", Step("shell", "ls", "a", think=400)))
    WRITERS[form](tmp_path, [talk])
    totals = audit(tmp_path).totals
    assert (totals.cache_read, totals.reasoning) == (10_001, 400)
    assert totals.input + totals.output == billed(talk)[1]


def test_notices_and_errors_without_usage_are_not_requests(tmp_path):
    empty = claude_line("b", 0)
    empty["message"]["usage"] = {"input_tokens": 0, "output_tokens": 0}
    claude_log(tmp_path, claude_line("a", 5), empty, claude_line("c", 0, model="<synthetic>"))
    assert counted(audit(tmp_path)) == (1, 1015)


def test_an_unfinished_output_count_is_kept_and_called_a_lower_bound(tmp_path):
    claude_log(tmp_path, claude_line("a", 2, content="word " * 2000))
    document = audit(tmp_path)
    assert document.totals.output == 2
    assert "lower bound" in document.coverage[0].notes[0]


def test_a_lifetime_total_is_spread_over_its_days_and_labelled(tmp_path):
    hermes.write(tmp_path, [talk := chat("long", GPT, task(at(0)), task(at(3)))], [])
    (tmp_path / ".hermes/logs/agent.log").unlink()
    document = audit(tmp_path)
    assert counted(document) == billed(talk)
    assert list(document.by_day) == ["2026-06-01", "2026-06-04"]
    assert "estimated" in document.coverage[0].notes[0]


def test_side_usage_is_what_the_closing_total_has_beyond_the_responses(tmp_path):
    total = {SONNET: {"inputTokens": 510, "cacheReadInputTokens": 1000, "outputTokens": 45}}
    claude_log(tmp_path, claude_line("a", 5), {"type": "cost-state", "modelUsage": total})
    document = audit(tmp_path)
    assert (document.side_usage.tokens, counted(document)) == (540, (1, 1555))


def test_each_request_is_charged_to_the_model_that_served_it(tmp_path):
    put(tmp_path, ".claude/settings.json", {"model": "claude-opus-4-6"})
    claude_log(tmp_path, claude_line("a", 5), claude_line("b", 9, model="claude-haiku-4-5"))
    models = audit(tmp_path).by_model
    assert {model: totals.output for model, totals in models.items()} == {SONNET: 5, "claude-haiku-4-5": 9}


def test_the_period_that_the_logs_really_cover_is_stated(tmp_path):
    claude_log(tmp_path, claude_line("a", 5, at(5)))
    document = audit(tmp_path)
    assert document.coverage[0].first_seen == document.coverage[0].last_seen == "2026-06-06 10:00"


def test_days_are_local(tmp_path, time_zone):
    claude_log(tmp_path, claude_line("a", 5, at(0, 23)))
    time_zone("Asia/Tokyo")
    assert counted(audit(tmp_path, date(2026, 6, 1), date(2026, 6, 1))) == (0, 0)
    assert counted(audit(tmp_path, date(2026, 6, 2), date(2026, 6, 2))) == (1, 1015)


def test_a_log_in_another_zones_clock_lands_on_the_same_day(tmp_path, time_zone):
    time_zone("America/Los_Angeles")
    hermes.write(tmp_path, [talk := chat("one", GPT, task(at(1, 2)))], [])
    time_zone("UTC")
    assert counted(audit(tmp_path, date(2026, 6, 2), date(2026, 6, 2))) == billed(talk)


def test_a_tool_argument_that_looks_like_an_unneeded_record_is_still_counted(tmp_path):
    call = [{"type": "tool_use", "id": "t", "name": "Log", "input": {"type": "progress"}}]
    claude_log(tmp_path, claude_line("a", 5, content=call))
    assert counted(audit(tmp_path)) == (1, 1015)


def test_an_image_is_not_sized_by_its_encoded_length(tmp_path):
    def picture(length):
        result = {"type": "tool_result", "tool_use_id": "t", "content": [{"type": "image", "data": "A" * length}]}
        later = claude_line("b", 5)
        later["message"]["usage"]["input_tokens"] = 3000
        talk = {"type": "user", "timestamp": iso(at()), "message": {"content": "word " * 1000}}
        claude_log(tmp_path, claude_line("a", 5), {"type": "user", "message": {"content": [result]}}, talk, later)
        return audit(tmp_path).parts

    assert picture(100) == picture(2_000_000)
