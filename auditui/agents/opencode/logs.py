"""Reads OpenCode's database. It has tables of credentials, so only sessions, messages, parts and events are read.

OpenCode 2 writes to new tables, and copies the old messages there with their ids. An undone message is deleted, and its
usage is left only among the events.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec

from auditui.agents.opencode.chat import Chat
from auditui.agents.opencode.records import Message, Part
from auditui.agents.recorder import time_if_any
from auditui.model.usage import Kind, Session
from auditui.scan.conversations import Conversation, refresh
from auditui.scan.database import columns, open_database, select
from auditui.scan.decoding import decode, decoder_of
from auditui.scan.log import BAD_RECORD, Log, StoreReader
from auditui.text.size import checksum_of

T = TypeVar("T")
_MESSAGES = decoder_of(Message)
_PARTS = decoder_of(Part)
_SESSION_TABLES = ("session", "session_v2")
_MESSAGE_TABLES = ("message", "session_message")
_KNOWN_TABLES = (*_SESSION_TABLES, *_MESSAGE_TABLES, "part")
_SESSION_COLUMNS = ("id", "parent_id", "directory", "version", "permission", "agent", "time_created", "time_updated")
_OF_A_MESSAGE = frozenset(("session_id", "time_created", "data"))
_UNDONE = """
    SELECT json_extract(data, '$.info.id') AS message, json_extract(data, '$.info'), max(seq) FROM event
    WHERE aggregate_id = ?1 AND type = 'message.updated.1' AND json_valid(data)
    GROUP BY message HAVING message NOT IN (SELECT id FROM message WHERE session_id = ?1)
"""


class OpenCodeLog(Log):
    conversations: list[Conversation[Session]] = []


class OpenCodeReader(StoreReader[OpenCodeLog]):
    LOG = OpenCodeLog

    def load(self, earlier: OpenCodeLog | None) -> OpenCodeLog:
        with open_database(self.path) as db:
            tables = _Tables(self, db)
            known = earlier.conversations if earlier else []
            conversations = refresh(self, tables.stamps(), known, tables.end_of, tables.read)
            self.note_activity(_latest_in_unknown_tables(db))
        return OpenCodeLog(conversations=conversations)


def _latest_in_unknown_tables(db: sqlite3.Connection) -> float:
    latest = 0.0
    for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
        if table not in _KNOWN_TABLES and table.isidentifier() and columns(db, table) >= _OF_A_MESSAGE:
            (time,) = db.execute(f"SELECT max(time_created) FROM {table}").fetchone()
            latest = max(latest, time_if_any(time))
    return latest


class _Tables:
    def __init__(self, reader: OpenCodeReader, db: sqlite3.Connection) -> None:
        self._reader = reader
        self._db = db
        self._columns = {table: columns(db, table) for table in (*_KNOWN_TABLES, "event")}
        self._sessions: dict[str, sqlite3.Row] = {}
        for table in _SESSION_TABLES:
            if self._columns[table]:
                self._sessions |= {str(row["id"]): row for row in db.execute(select(db, table, *_SESSION_COLUMNS))}
        self._ends: dict[str, float] = defaultdict(float)

    def stamps(self) -> dict[str, int]:
        """A row that changes gets a new `time_updated`, as a message does when its usage arrives."""
        states: dict[str, list[Any]] = defaultdict(list)
        for name, row in self._sessions.items():
            states[name].append(tuple(row))
            self._ends[name] = time_if_any(row["time_updated"])
        for table in _MESSAGE_TABLES:
            if not self._columns[table]:
                continue
            changes = "total(time_updated)" if "time_updated" in self._columns[table] else "total(length(data))"
            query = f"SELECT session_id, max(time_created), count(*), {changes} FROM {table} GROUP BY 1"
            for session, latest, *state in self._db.execute(query):
                states[str(session)].append((latest, state))
                self._ends[str(session)] = max(self._ends[str(session)], time_if_any(latest))
        return {name: checksum_of(state) for name, state in states.items()}

    def end_of(self, session: str) -> float:
        return self._ends[session]

    def read(self, session: str) -> list[Session]:
        chat = self._new_chat(session)
        messages = {name: (message, message.content) for name, message in self._newer_messages(session)}
        messages |= {name: (message, parts) for name, message, parts in self._older_messages(session)}
        for name in sorted(messages, key=lambda name: (messages[name][0].time.created, name)):
            message, parts = messages[name]
            try:
                self._feed(chat, message, parts)
            except BAD_RECORD:
                self._reader.skipped += 1
        if not messages and self.end_of(session) > chat.started:  # it was worked on, and its messages are elsewhere
            self._reader.note_activity(self.end_of(session))
        return [chat.finish()] if chat.requests else []

    def _feed(self, chat: Chat, message: Message, parts: list[Part]) -> None:
        billed_before = len(chat.requests)
        chat.feed(message, parts)
        time = time_if_any(message.time.created)
        if len(chat.requests) > billed_before or message.error:
            self._reader.note_answer(time)
        elif message.role == "assistant" and any(part.type == "text" for part in parts):
            self._reader.note_activity(time)

    def _new_chat(self, session: str) -> Chat:
        chat = Chat(id=session)
        row = self._sessions.get(session)
        if row is None:
            return chat
        chat.started = time_if_any(row["time_created"])
        chat.project = str(row["directory"] or "")
        chat.version = str(row["version"] or "")
        if row["parent_id"]:
            chat.kind = Kind.SUBAGENT
            chat.parent = str(row["parent_id"])
            chat.role = str(row["agent"] or "")
        elif '"question"' in str(row["permission"]):  # `opencode run` denies the tools that need a person
            chat.kind = Kind.SCRIPTED
        return chat

    def _rows(self, table: str, query: str, session: str) -> list[sqlite3.Row]:
        return self._db.execute(query, (session,)).fetchall() if self._columns[table] else []

    def _older_messages(self, session: str) -> Iterator[tuple[str, Message, list[Part]]]:
        parts: dict[str, list[Part]] = defaultdict(list)
        for name, data in self._rows(
            "part", "SELECT message_id, data FROM part WHERE session_id = ? ORDER BY id", session
        ):
            if part := self._decoded(_PARTS, data):
                parts[name].append(part)
        rows = self._rows("message", "SELECT id, data FROM message WHERE session_id = ?", session)
        if self._columns["message"]:
            rows += self._rows("event", _UNDONE, session)
        for name, data, *_ in rows:
            if message := self._decoded(_MESSAGES, data):
                yield str(name), message, parts[name]

    def _newer_messages(self, session: str) -> Iterator[tuple[str, Message]]:
        query = "SELECT id, type, data FROM session_message WHERE session_id = ?"
        for name, role, data in self._rows("session_message", query, session):
            if message := self._decoded(_MESSAGES, data):
                message.role = str(role)
                yield str(name), message

    def _decoded(self, decoder: "msgspec.json.Decoder[T]", data: str) -> T | None:
        try:
            return decode(decoder, data)
        except BAD_RECORD:
            self._reader.skipped += 1
            return None
