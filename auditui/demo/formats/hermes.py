"""Hermes's database, log and jobs."""

import json
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any

from auditui.demo.script import Billed, Conversation, bill, put

GUIDANCE = "You run on Hermes Agent. Use a tool when it helps, and keep to what was asked.\n" * 120
_TOOLS = {"shell": ("terminal", "command"), "read": ("read_file", "path"), "edit": ("patch", "path")}
_COUNTERS = "api_call_count, input_tokens, cache_read_tokens, cache_write_tokens, output_tokens, reasoning_tokens"
_SCHEMA = f"""
    CREATE TABLE sessions (id PRIMARY KEY, source, model, model_config, system_prompt, parent_session_id,
        started_at, title, {_COUNTERS});
    CREATE TABLE session_model_usage (session_id, model, task, first_seen, last_seen, {_COUNTERS});
    CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id, role, content, tool_calls, tool_call_id, timestamp);
    CREATE INDEX by_session ON messages (session_id, timestamp);
"""


def system_prompt(files: dict[str, str]) -> str:
    texts = {path.rpartition("/")[2]: text for path, text in files.items()}
    rule = "═" * 46
    memory = f"{rule}\nMEMORY (your personal notes)\n{rule}\n{texts['MEMORY.md']}\n" if "MEMORY.md" in texts else ""
    return f"{texts.get('SOUL.md', 'You are Hermes Agent.')}\n\n{GUIDANCE}\n{memory}\nConversation started: today"


def job(name: str, expression: str, prompt: str, **fields: Any) -> dict[str, Any]:
    return {
        "id": name,
        "name": name,
        "prompt": prompt,
        "schedule": {"kind": "cron", "expr": expression},
        "enabled": True,
        **fields,
    }


def _session_id(conversation: Conversation) -> str:
    first = conversation.turns[0]
    is_job = first.kind not in ("chat", "subagent")
    return f"cron_{first.kind}_{datetime.fromtimestamp(first.time):%Y%m%d_%H%M%S}" if is_job else conversation.id


def _add(db: sqlite3.Connection, log: list[tuple[float, str]], conversation: Conversation) -> None:
    session, model, first = _session_id(conversation), conversation.model, conversation.turns[0]
    source = {"chat": "telegram", "subagent": "subagent"}.get(first.kind, "cron")

    def row(time: float, role: str, content: str, calls: str | None = None, call_id: str | None = None) -> None:
        db.execute(
            "INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?, ?)", (session, role, content, calls, call_id, time)
        )

    def note(time: float, text: str) -> None:
        log.append((time, f"[{session}] agent.conversation_loop: {text}"))

    billed: list[Billed] = []
    for turn, requests in bill(conversation):
        row(turn.time, "user", turn.prompt)
        note(
            turn.time,
            f"conversation turn: session={session} model={model} "
            f"platform={source} history={len(billed)} msg={turn.prompt[:80]!r}",
        )
        for request in requests:
            step = request.step
            billed.append(request)
            tool, key = _TOOLS.get(step.tool, (step.tool, "query"))
            call = {"id": request.id, "function": {"name": tool, "arguments": json.dumps({key: step.argument})}}
            row(request.time, "assistant", step.say, json.dumps([call]) if step.tool else None)
            cache = f" cache={request.read}/{request.prompt}" * bool(request.read)
            note(
                request.time,
                f"API call #{len(billed)}: model={model} provider=custom "
                f"in={request.prompt} out={request.output}{cache}",
            )
            if step.tool:
                result = json.dumps({"output": step.result, "exit_code": int(step.failed)}, ensure_ascii=False)
                row(request.time + 1, "tool", result, call_id=request.id)
                note(request.time + 1, f"tool {tool} completed (0.10s, {len(result)} chars)")
        note(
            requests[-1].time + 2,
            f"Turn ended: reason=text_response api_calls={len(requests)}/90 budget={len(requests)}/90",
        )
    columns = zip(*((1, r.uncached, r.read, 0, r.output, r.step.think) for r in billed), strict=True)
    totals = [sum(column) for column in columns]
    config = json.dumps({"reasoning_config": {"effort": conversation.effort}})
    facts = (
        session,
        source,
        model,
        config,
        system_prompt(conversation.files),
        conversation.parent or None,
        first.time,
        first.kind,
    )
    db.execute(f"INSERT INTO sessions VALUES ({', '.join('?' * 14)})", (*facts, *totals))
    db.execute(
        f"INSERT INTO session_model_usage VALUES ({', '.join('?' * 11)})",
        (session, model, "", first.time, billed[-1].time, *totals),
    )


def write(home: Path, conversations: Iterable[Conversation], jobs: list[dict[str, Any]], root: str = ".hermes") -> None:
    log: list[tuple[float, str]] = []
    with closing(sqlite3.connect(put(home, f"{root}/state.db", ""))) as db, db:
        db.executescript(_SCHEMA)
        for conversation in conversations:
            _add(db, log, conversation)
    lines = (
        f"{datetime.fromtimestamp(time):%Y-%m-%d %H:%M:%S},000 INFO {text}\n"
        for time, text in sorted(log, key=lambda entry: entry[0])
    )
    put(home, f"{root}/logs/agent.log", "".join(lines))
    put(home, f"{root}/cron/jobs.json", {"jobs": jobs})
