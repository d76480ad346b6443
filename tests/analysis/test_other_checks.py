"""Checks of reasoning, skills, memory, subagents and chores, each with a case that must stay silent."""

import sqlite3
from contextlib import closing
from datetime import date

import pytest

from auditui.analysis.replay import Replay
from auditui.demo import texts
from auditui.demo.formats import claude_code, codex, hermes, openclaw
from auditui.demo.script import Step, iso, json_lines, put, size
from tests.support.audits import SONNET, at, audit, chat, findings, fixes, job_runs, lines, task


def week_of(home, prompt, *steps, **fields):
    for day in range(7):
        claude_code.write(home, chat(f"day-{day}", SONNET, task(at(day), prompt, *steps), **fields))
    return audit(home)


@pytest.mark.parametrize(("calls", "is_found"), [(0, True), (12, False)])
def test_high_effort_is_excess_only_on_routine_runs(tmp_path, calls, is_found):
    steps = [*(Step("edit", f"file{n}", "Edited", think=900) for n in range(calls)), Step(say="Yes.", think=900)]
    assert bool(findings(week_of(tmp_path, "Thanks", *steps, effort="high"), "excess-reasoning")) is is_found


@pytest.mark.parametrize(("source", "is_found"), [("headless", True), ("chat", False)])
def test_a_chosen_premium_tier_is_waste_only_where_nobody_waits(tmp_path, source, is_found):
    put(tmp_path, ".codex/config.toml", 'service_tier = "priority"\n')
    first, *rest = codex.records(chat("one", "gpt-5.5", task(at(200), kind=source)))
    applied = {"type": "thread_settings_applied", "thread_settings": {"service_tier": "priority"}}
    event = {"timestamp": iso(at()), "type": "event_msg", "payload": applied}
    put(tmp_path, ".codex/sessions/rollout-one.jsonl", json_lines([first, event, *rest]))
    day = date.fromtimestamp(at(200))  # the price list has this tier from late 2026
    assert [fix.saving.tokens for fix in fixes(audit(tmp_path, day, day), "premium-tier")] == [0] * is_found


@pytest.mark.parametrize(("length", "is_found"), [(300, True), (5, False)])
def test_long_replies_from_a_job(tmp_path, length, is_found):
    runs = job_runs("digest", lambda n: [Step(say=lines(length + n % 3, f"item{n}"))])
    openclaw.write_databases(tmp_path, runs, [openclaw.job("digest", 60, "Run digest.")], {})
    assert bool(findings(audit(tmp_path), "verbose-output")) is is_found


@pytest.mark.parametrize(("length", "is_found"), [(1500, True), (50, False)])
def test_a_skill_body_that_was_loaded(tmp_path, length, is_found):
    file = put(tmp_path, ".claude/skills/orders/SKILL.md", body := f"---\nname: orders\n---\n{lines(length)}")
    document = week_of(tmp_path, "Place the order", Step("read", str(file), body))
    assert [finding.subject for finding in findings(document, "fat-skill")] == ["orders"] * is_found


def test_only_skills_that_were_never_used_are_hidden(tmp_path):
    names = ("orders", "labels", "refunds", "posters", "rota")
    listing = "".join(f"- {name}: {'Explains one procedure of the shop. ' * 20}\n" for name in names)
    for name in names:
        put(tmp_path, f".claude/skills/{name}/SKILL.md", f"---\nname: {name}\n---\nSteps.\n")
    for day in range(7):
        talk = chat(f"day-{day}", SONNET, task(at(day), "Go", Step("read", "skills/orders/SKILL.md", "Steps.")))
        first, *rest = claude_code.records(talk)
        listed = {"type": "attachment", "attachment": {"type": "skill_listing", "content": listing}}
        put(tmp_path, f".claude/projects/p/{talk.id}.jsonl", json_lines([first, listed, *rest]))
    (fix,) = fixes(audit(tmp_path), "unused-skills")
    assert {step.key[-1] for step in fix.steps} == set(names[1:])
    assert fix.saving.tokens == pytest.approx(14 * 0.8 * size(listing, SONNET), rel=0.05)


@pytest.mark.parametrize(("memory", "is_found"), [(texts.JOURNAL, True), (lines(200), False)], ids=["journal", "facts"])
def test_memory_that_is_a_journal(tmp_path, memory, is_found):
    put(tmp_path, ".openclaw/workspace/MEMORY.md", f"# Memory\n- Paper comes on Mondays.\n{memory}")
    assert bool(findings(audit(tmp_path), "memory-as-log")) is is_found


@pytest.mark.parametrize(("prompt", "is_found"), [("How are my tokens today?", True), ("Debug the importer", False)])
def test_a_status_question_that_is_answered_from_raw_logs(tmp_path, prompt, is_found):
    steps = [Step("shell", f"cat sessions/{n}.jsonl", lines(400 + n)) for n in range(3)]
    assert bool(findings(week_of(tmp_path, prompt, *steps), "status-recomputed")) is is_found


@pytest.mark.parametrize(("work", "is_found"), [(5, True), (3000, False)])
def test_subagents_whose_start_dwarfs_their_work(tmp_path, work, is_found):
    document = week_of(tmp_path, "Look", Step("read", "a.py", lines(work)), parent="main", fixed=40_000)
    assert bool(findings(document, "costly-subagents")) is is_found


@pytest.mark.parametrize(("tokens", "is_found"), [(50_000, True), (100, False)])
def test_housekeeping_that_takes_a_real_share(tmp_path, tokens, is_found):
    hermes.write(tmp_path, [chat("one", "gpt-5.5")], [])
    with closing(sqlite3.connect(tmp_path / ".hermes/state.db")) as db, db:
        usage = "INSERT INTO session_model_usage VALUES ('one', 'gpt-5.5', 'background_review', ?, ?, 1, ?, 0, 0, 0, 0)"
        db.execute(usage, (at(0, 11), at(0, 11), tokens))
    assert bool(findings(audit(tmp_path), "housekeeping-overhead")) is is_found


def test_jobs_below_the_floor_are_listed_but_only_checked_for_ignored_settings(tmp_path, monkeypatch):
    replays, after = [], Replay.after
    monkeypatch.setattr(Replay, "after", lambda *arguments: replays.append(1) or after(*arguments))
    large = job_runs("large", lambda n: [Step("shell", f"sh {n}.sh", lines(9000))] * 6 + [Step(say="NO_REPLY")])
    small = [run for n in range(60) for run in job_runs(f"small{n}", lambda n: [Step(say="Stand up.")], 3)]
    jobs = [openclaw.job("large", 60, "Run."), openclaw.job("small0", 60, "Run.", model="anthropic/claude-haiku-4-5")]
    openclaw.write_databases(tmp_path, [*large, *small], jobs, {})
    document = audit(tmp_path)
    assert len(document.scenarios) == 61 and 0 < len(replays) < 30
    assert [(one.check, one.subject) for one in document.findings if "small" in one.subject] == [
        ("ignored-setting", "small0")
    ]
