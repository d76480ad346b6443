"""OpenClaw's transcripts and jobs, in SQLite as since 2026.7, or in files as before."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from auditui.demo.script import Billed, Conversation, bill, iso, json_lines, put
from auditui.model.columns import zstd

_TOOLS = {"shell": ("exec", "command"), "read": ("read", "path"), "edit": ("edit", "path")}
_COMPRESSED_FROM_BYTES = 2200
_SCHEMA = """
    PRAGMA journal_mode = WAL;
    CREATE TABLE transcript_events (session_id, seq, event_json, created_at, event_zstd, PRIMARY KEY (session_id, seq));
    CREATE TABLE session_windows (session_id, session_key, spawned_by);
    CREATE TABLE session_nodes (session_key PRIMARY KEY, entry_json);
"""


def _response(model: str, request: Billed) -> Iterator[dict[str, Any]]:
    step = request.step
    provider, _, name = model.partition("/")
    tool, key = _TOOLS.get(step.tool, (step.tool, "query"))
    write = request.uncached if "claude" in model else 0
    usage = {
        "input": request.uncached - write,
        "cacheRead": request.read,
        "cacheWrite": write,
        "output": request.output,
    }
    if not write:
        usage["reasoningTokens"] = step.think
    stop_reason = "error" if step.failed else "stop"
    content: list[dict[str, Any]] = []
    if step.think:
        content.append({"type": "thinking"})
    if step.tool:
        stop_reason = "toolUse"
        content.append({"type": "toolCall", "id": request.id, "name": tool, "arguments": {key: step.argument}})
    if step.say:
        content.append({"type": "text", "text": step.say})
    yield {
        "role": "assistant",
        "provider": provider,
        "model": name,
        "responseId": f"resp_{request.id}",
        "stopReason": stop_reason,
        "content": content,
        "usage": usage,
    }
    if step.tool:
        text = [{"type": "text", "text": step.result}]
        yield {
            "role": "toolResult",
            "toolCallId": request.id,
            "content": text,
            "details": {"exitCode": int(step.failed)},
        }


def events(conversation: Conversation) -> Iterator[tuple[float, dict[str, Any]]]:
    def event(time: float, **fields: Any) -> tuple[float, dict[str, Any]]:
        return time, {"timestamp": iso(time), **fields}

    start = conversation.turns[0].time
    yield event(start, type="session", id=conversation.id, cwd=conversation.project)
    yield event(start, type="thinking_level_change", thinkingLevel=conversation.effort)
    for turn, requests in bill(conversation):
        prompts = {
            "chat": turn.prompt,
            "heartbeat": "[OpenClaw heartbeat poll]",
            "subagent": f"[Subagent Context] {turn.prompt}",
        }
        prompt = prompts.get(turn.kind, f"[cron:{turn.kind} {turn.kind}] {turn.prompt}")
        yield event(turn.time, type="message", message={"role": "user", "content": prompt})
        for request in requests:
            yield from (
                event(request.time, type="message", message=message)
                for message in _response(conversation.model, request)
            )


def session_key(conversation: Conversation) -> str:
    kind = conversation.turns[0].kind
    keys = {"chat": "main", "heartbeat": "main:heartbeat", "subagent": f"subagent:{conversation.id}"}
    return "agent:main:" + keys.get(kind, f"cron:{kind}")


def job(name: str, minutes: int, message: str, **payload: Any) -> dict[str, Any]:
    schedule = {"kind": "every", "everyMs": minutes * 60_000}
    turn = {"kind": "agentTurn", "message": message, **payload}
    return {
        "id": name,
        "name": name,
        "enabled": True,
        "schedule": schedule,
        "sessionTarget": "isolated",
        "payload": turn,
    }


def write_files(
    home: Path, conversations: Iterable[Conversation], jobs: list[dict[str, Any]], root: str = ".openclaw"
) -> None:
    for conversation in conversations:
        put(
            home,
            f"{root}/agents/main/sessions/{conversation.id}.jsonl",
            json_lines(event for _, event in events(conversation)),
        )
    put(home, f"{root}/cron/jobs.json", {"jobs": jobs})


def _stored(event: dict[str, Any]) -> tuple[str | None, bytes | None]:
    """An event fills one of two columns: as text, or compressed."""
    text = json.dumps(event)
    if len(text) < _COMPRESSED_FROM_BYTES:
        return text, None
    return None, zstd.compress(text.encode())


def write_databases(
    home: Path, conversations: Iterable[Conversation], jobs: list[dict[str, Any]], reports: dict[str, Any]
) -> None:
    """`reports` holds the prompt report of each session key."""
    with closing(sqlite3.connect(put(home, ".openclaw/agents/main/agent/openclaw-agent.sqlite", ""))) as db, db:
        db.executescript(_SCHEMA)
        for conversation in conversations:
            for number, (time, event) in enumerate(events(conversation)):
                plain, packed = _stored(event)
                db.execute(
                    "INSERT INTO transcript_events VALUES (?, ?, ?, ?, ?)",
                    (conversation.id, number, plain, time * 1000, packed),
                )
            key = session_key(conversation)
            db.execute(
                "INSERT INTO session_windows VALUES (?, ?, ?)", (conversation.id, key, conversation.parent or None)
            )
            entry = json.dumps({"sessionId": conversation.id, "systemPromptReport": reports.get(key)})
            db.execute("INSERT OR REPLACE INTO session_nodes VALUES (?, ?)", (key, entry))
    with closing(sqlite3.connect(put(home, ".openclaw/state/openclaw.sqlite", ""))) as db, db:
        db.execute("CREATE TABLE cron_jobs (job_json)")
        db.executemany("INSERT INTO cron_jobs VALUES (?)", ([json.dumps(each)] for each in jobs))
