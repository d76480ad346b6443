"""An agent that runs on another: every request counts once, under the job or chat that caused it."""

import sqlite3
from contextlib import closing

import pytest

from auditui.agents.quotes import read_quote
from auditui.demo.formats import hermes
from auditui.demo.script import Step, put
from auditui.model.quotes import Place
from tests.support.audits import at, billed, chat, task
from tests.support.logs import (
    WORKSPACE,
    Read,
    claude_log,
    claude_reply,
    claude_user,
    codex_log,
    codex_usage,
    codex_user,
    openclaw_log,
    openclaw_reply,
    openclaw_user,
)

CHAT = "openclaw:interactive:main:main"
JOB = "openclaw:cron:j1"


def on_claude(home, cwd=WORKSPACE, echoed=(1200, 2000)):
    """A chat turn of two requests, and a job's turn of one, in one session."""
    cli = {"provider": "claude-cli", "api": "cli"}
    chat_turn = [openclaw_user("Hello"), openclaw_reply(echoed[0], 9, **cli)]
    job_turn = [openclaw_user("[cron:j1 digest] Write it.", 3600), openclaw_reply(echoed[1], 3609, **cli)]
    openclaw_log(home, *chat_turn, *job_turn)
    marks = {"entrypoint": "sdk-cli", "cwd": cwd}
    claude_log(
        home,
        claude_user("Hello", 2, **marks),
        claude_reply("a", 1000, second=4),
        claude_reply("b", 1200, second=8),
        claude_user("Write it.", 3602, **marks),
        claude_reply("c", 2000, second=3608),
        name="guest",
    )


@pytest.mark.parametrize("agents", [(), ("openclaw",)])
def test_openclaw_on_claude_code(tmp_path, agents):
    on_claude(tmp_path)
    read = Read(tmp_path, agents=agents)
    assert read.tokens == {CHAT: 2210, JOB: 2005}
    assert not read.warnings


@pytest.mark.parametrize("only_sign", [{"cwd": "/srv/elsewhere"}, {"echoed": (0, 0)}], ids=["numbers", "place"])
def test_one_sign_is_enough_to_tie_the_logs(tmp_path, only_sign):
    on_claude(tmp_path, **only_sign)
    assert Read(tmp_path).tokens == {CHAT: 2210, JOB: 2005}


def test_the_guest_alone_still_shows_its_own_logs(tmp_path):
    on_claude(tmp_path)
    assert Read(tmp_path, agents=("claude-code",)).totals.tokens == 4215


def test_a_session_of_the_guests_own_stays_with_it(tmp_path):
    on_claude(tmp_path)
    claude_log(tmp_path, claude_user("Fix it", 1), claude_reply("own", 7000, second=5))
    assert Read(tmp_path).tokens == {CHAT: 2210, JOB: 2005, "claude-code:interactive:~/shop": 7005}


def test_with_the_guests_log_gone_the_echo_counts_as_a_lower_bound(tmp_path):
    on_claude(tmp_path)
    (tmp_path / ".claude/projects/p/guest.jsonl").unlink()
    read = Read(tmp_path)
    assert read.tokens == {CHAT: 1205, JOB: 2005}
    assert "2 turns ran on another agent" in read.notes


def test_a_hosted_run_is_quoted_from_the_guests_log(tmp_path):
    on_claude(tmp_path)
    quote = read_quote(*Read(tmp_path).sites[0], Place("openclaw", "guest", run=1))
    assert (quote.prompt, quote.line) == ("Write it.", 4)


@pytest.mark.parametrize("root", [".openclaw/agents/main/agent/codex-home", ".codex"])
def test_openclaw_on_codex(tmp_path, root):
    echo = openclaw_reply(1300, 9, idempotencyKey="codex-app-server:thread-one:turn:assistant")
    openclaw_log(tmp_path, openclaw_user("[cron:j1 digest] Write it."), echo)
    codex_log(tmp_path, codex_user("Write it.", 1), codex_usage(1000, 3), codex_usage(1300, 8), root=root)
    assert Read(tmp_path).tokens == {JOB: 2310}


def hermes_turn(home, log):
    talk = chat("one", "gpt-5.5", task(at(), "Hello", Step(say="Hi.")))
    hermes.write(home, [talk], [])
    with closing(sqlite3.connect(home / ".hermes/state.db")) as db:
        (session,) = db.execute("SELECT id FROM sessions").fetchone()
    put(home, ".hermes/logs/agent.log", log.format(session=session))
    return billed(talk)[1]


@pytest.mark.parametrize(
    "log",
    ["2026-06-01 10:00:01,000 INFO [{session}] agent.x: codex app-server thread started: id=thread-o cwd=/x\n", ""],
    ids=["named", "rotated"],
)
def test_hermes_on_codex(tmp_path, log):
    hermes_turn(tmp_path, log)
    codex_log(tmp_path, codex_user("Hello", 1), codex_usage(1000, 3), codex_usage(1300, 8), originator="hermes")
    ((scenario, tokens),) = Read(tmp_path).tokens.items()
    assert (scenario.startswith("hermes:interactive"), tokens) == (True, 2310)


def test_codex_at_the_same_time_as_hermes_takes_nothing_from_it(tmp_path):
    own = hermes_turn(tmp_path, "")
    codex_log(tmp_path, codex_user("Hello", 1), codex_usage(1000, 3), originator="codex_exec", source="exec")
    read = Read(tmp_path)
    assert read.totals.tokens == own + 1005
    assert "another agent" not in read.notes
