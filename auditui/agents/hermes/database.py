"""The tables of Hermes's `state.db`, whichever of them and of their columns this version has."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator

from auditui.agents.hermes.turns import COSTS, COUNTERS
from auditui.agents.recorder import time_if_any
from auditui.scan.database import columns, select

_SESSION = (
    "id",
    "source",
    "model",
    "model_config",
    "parent_session_id",
    "started_at",
    "ended_at",
    "end_reason",
    "title",
    "cwd",
    "billing_provider",
)
_USAGE = ("session_id", "model", "billing_provider", "task", "first_seen", "last_seen")
_MESSAGE = ("role", "content", "api_content", "tool_calls", "tool_call_id", "timestamp", "reasoning")
_HANDOFF_SECONDS = 5


class Database:
    """With no connection it is empty, and the log is all there is."""

    def __init__(self, db: sqlite3.Connection | None) -> None:
        self._db = db
        self.sessions: dict[str, sqlite3.Row] = {}
        self.usage: dict[str, list[sqlite3.Row]] = defaultdict(list)
        self.message_states: dict[str, sqlite3.Row] = {}
        self.has_model_usage = False
        self.has_prompt_table = bool(db and columns(db, "system_prompts"))
        if db and columns(db, "sessions"):
            self._read(db)

    def _read(self, db: sqlite3.Connection) -> None:
        for row in db.execute(select(db, "sessions", *_SESSION, *COUNTERS, *COSTS) + " ORDER BY started_at"):
            self.sessions[str(row["id"])] = row
        states = "SELECT session_id, max(timestamp) AS latest, count(*), max(rowid) FROM messages GROUP BY 1"
        self.message_states = {str(row["session_id"]): row for row in db.execute(states)}
        self.has_model_usage = bool(columns(db, "session_model_usage"))
        if self.has_model_usage:
            for row in db.execute(select(db, "session_model_usage", *_USAGE, *COUNTERS, *COSTS)):
                self.usage[str(row["session_id"])].append(row)
        self._messages = select(db, "messages", *_MESSAGE) + " WHERE session_id = ? ORDER BY id"
        prompt = "system_prompt"
        if columns(db, "system_prompts"):
            prompt = "coalesce(system_prompt, (SELECT prompt FROM system_prompts WHERE hash = system_prompt_hash))"
        self._prompt = f"SELECT {prompt} FROM sessions WHERE id = ?"

    def messages(self, ids: list[str]) -> Iterator[sqlite3.Row]:
        assert self._db
        for name in ids:
            yield from self._db.execute(self._messages, (name,))

    def system_prompt(self, session: str) -> str:
        assert self._db
        row = self._db.execute(self._prompt, (session,)).fetchone()
        return str(row[0] or "")

    def state_of(self, session: str) -> list[tuple[object, ...]]:
        """Changes with anything that is stored of the session."""
        rows = [self.sessions.get(session), self.message_states.get(session), *self.usage.get(session, [])]
        return [tuple(row) for row in rows if row]

    def end_of(self, session: str) -> float:
        times = [row["last_seen"] for row in self.usage.get(session, [])]
        if session in self.message_states:
            times.append(self.message_states[session]["latest"])
        if session in self.sessions:
            times.append(self.sessions[session]["started_at"])
        return max(map(time_if_any, times), default=0)

    def conversations(self) -> dict[str, list[str]]:
        """The sessions of each, by the first. Compression can move one to a child session, even within a turn."""
        first_of: dict[str, str] = {}
        conversations: dict[str, list[str]] = defaultdict(list)
        for name, row in self.sessions.items():
            parent = str(row["parent_session_id"])
            goes_on = parent in first_of and _continues(row, self.sessions[parent])
            first_of[name] = first_of[parent] if goes_on else name
            conversations[first_of[name]].append(name)
        return conversations


def has_own_origin(row: sqlite3.Row) -> bool:
    """A branch, a subagent or a reset names where it came from: `_branched_from` and the like."""
    return "_from" in str(row["model_config"])


def _continues(row: sqlite3.Row, parent: sqlite3.Row) -> bool:
    is_new_subagent = row["source"] == "subagent" and parent["source"] != "subagent"
    if has_own_origin(row) or is_new_subagent or parent["end_reason"] != "compression":
        return False
    return time_if_any(parent["ended_at"]) <= time_if_any(row["started_at"]) + _HANDOFF_SECONDS
