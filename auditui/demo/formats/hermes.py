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


class _Session:
    """Writes one conversation to the database and to the log."""

    def __init__(self, db: sqlite3.Connection, log: list[tuple[float, str]], conversation: Conversation) -> None:
        self._db = db
        self._log = log
        self._conversation = conversation
        self._id = _session_id(conversation)
        self._source = {"chat": "telegram", "subagent": "subagent"}.get(conversation.turns[0].kind, "cron")
        self._billed: list[Billed] = []

    def write(self) -> None:
        for turn, requests in bill(self._conversation):
            self._message(turn.time, "user", turn.prompt)
            where = f"session={self._id} model={self._conversation.model} platform={self._source}"
            self._note(turn.time, f"conversation turn: {where} history={len(self._billed)} msg={turn.prompt[:80]!r}")
            for request in requests:
                self._request(request)
            calls = f"api_calls={len(requests)}/90 budget={len(requests)}/90"
            self._note(requests[-1].time + 2, f"Turn ended: reason=text_response {calls}")
        self._totals()

    def _message(self, time: float, role: str, text: str, calls: str | None = None, call_id: str | None = None) -> None:
        row = (self._id, role, text, calls, call_id, time)
        self._db.execute("INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?, ?)", row)

    def _note(self, time: float, text: str) -> None:
        self._log.append((time, f"[{self._id}] agent.conversation_loop: {text}"))

    def _request(self, request: Billed) -> None:
        step = request.step
        self._billed.append(request)
        tool, key = _TOOLS.get(step.tool, (step.tool, "query"))
        call = {"id": request.id, "function": {"name": tool, "arguments": json.dumps({key: step.argument})}}
        self._message(request.time, "assistant", step.say, json.dumps([call]) if step.tool else None)
        usage = f"in={request.prompt} out={request.output}"
        if request.read:
            usage += f" cache={request.read}/{request.prompt}"
        model = self._conversation.model
        self._note(request.time, f"API call #{len(self._billed)}: model={model} provider=custom {usage}")
        if step.tool:
            result = json.dumps({"output": step.result, "exit_code": int(step.failed)}, ensure_ascii=False)
            self._message(request.time + 1, "tool", result, call_id=request.id)
            self._note(request.time + 1, f"tool {tool} completed (0.10s, {len(result)} chars)")

    def _totals(self) -> None:
        conversation = self._conversation
        first = conversation.turns[0]
        counts = [(1, each.uncached, each.read, 0, each.output, each.step.think) for each in self._billed]
        totals = [sum(column) for column in zip(*counts, strict=True)]  # in the order of _COUNTERS
        config = json.dumps({"reasoning_config": {"effort": conversation.effort}})
        prompt = system_prompt(conversation.files)
        facts = [self._id, self._source, conversation.model, config, prompt, conversation.parent or None]
        self._insert("sessions", [*facts, first.time, first.kind, *totals])
        self._insert(
            "session_model_usage", [self._id, conversation.model, "", first.time, self._billed[-1].time, *totals]
        )

    def _insert(self, table: str, row: list[Any]) -> None:
        marks = ", ".join("?" for _ in row)
        self._db.execute(f"INSERT INTO {table} VALUES ({marks})", row)


def write(home: Path, conversations: Iterable[Conversation], jobs: list[dict[str, Any]], root: str = ".hermes") -> None:
    log: list[tuple[float, str]] = []
    with closing(sqlite3.connect(put(home, f"{root}/state.db", ""))) as db, db:
        db.executescript(_SCHEMA)
        for conversation in conversations:
            _Session(db, log, conversation).write()
    log.sort(key=lambda entry: entry[0])
    lines = [f"{datetime.fromtimestamp(time):%Y-%m-%d %H:%M:%S},000 INFO {text}\n" for time, text in log]
    put(home, f"{root}/logs/agent.log", "".join(lines))
    put(home, f"{root}/cron/jobs.json", {"jobs": jobs})
