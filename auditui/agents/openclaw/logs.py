"""The files and databases in which OpenClaw keeps transcripts and session entries."""

import os
import re
import sqlite3
from functools import partial
from typing import Any

from msgspec import Struct

from auditui.agents.nested import array, dig, number, string, table
from auditui.agents.openclaw.records import Event
from auditui.agents.openclaw.transcript import Chat, Transcript
from auditui.agents.recorder import time_if_any
from auditui.model.columns import zstd
from auditui.scan.conversations import Conversation, refresh
from auditui.scan.database import columns, open_database, select
from auditui.scan.decoding import ANY_JSON, decode, decoder_of
from auditui.scan.log import BAD_RECORD, LineReader, Log, StoreReader
from auditui.text.size import checksum_of

_EVENTS = decoder_of(Event)
_JOB_IN_KEY = re.compile(r":cron:([^:]+)")
_VERSION = """
    SELECT max(json_extract(event_json, '$.data.harness.version'))
    FROM (SELECT event_json FROM trajectory_runtime_events ORDER BY rowid DESC LIMIT 20) WHERE json_valid(event_json)
"""
# SQLite reuses the numbers of deleted rows, so a session's last row is looked at too.
_STATES = """
    SELECT session, events, last_seq, last_row, created_at, length(event_json)
    FROM (
        SELECT session_id AS session, count(*) AS events, max(seq) AS last_seq, max(rowid) AS last_row
        FROM transcript_events GROUP BY 1
    ) CROSS JOIN transcript_events ON transcript_events.rowid = last_row
"""
Sizes = tuple[tuple[str, int], ...]


class Report(Struct, frozen=True, cache_hash=True):
    """What one run's prompt held, in characters."""

    system: int
    files: Sizes
    skills: Sizes
    skills_total: int
    tools: Sizes
    file_cap: int
    job: str


class IndexEntry(Struct, array_like=True, gc=False):
    """What OpenClaw's index says of one session."""

    key: str = ""
    parent_key: str = ""
    report: int | None = None
    """Its position among the index's reports."""
    guest_sessions: tuple[str, ...] = ()
    last_used: float = 0
    """0 for a session that has used no tokens."""


class Index(Log):
    entries: dict[str, IndexEntry] = {}
    """By session id."""
    reports: list[Report] = []


class _IndexBuilder:
    def __init__(self) -> None:
        self.entries: dict[str, IndexEntry] = {}
        self.reports: dict[Report, int] = {}

    def add(self, key: str, data: Any) -> None:
        entry = IndexEntry(key, string(data, "spawnedBy"))
        entry.guest_sessions = tuple(filter(None, map(string, table(data, "cliSessionIds").values())))
        if number(data, "totalTokens"):
            entry.last_used = time_if_any(dig(data, "lastInteractionAt") or dig(data, "updatedAt"))
        if report := table(data, "systemPromptReport"):
            entry.report = self.reports.setdefault(_report(key, report), len(self.reports))
        earlier = self.entries.get(string(data, "sessionId"))
        if earlier and entry.report is None:
            entry.report = earlier.report
        self.entries[string(data, "sessionId")] = entry


def _report(key: str, data: dict[str, Any]) -> Report:
    job = _JOB_IN_KEY.search(key)
    return Report(
        system=int(number(data, "systemPrompt", "chars")),
        files=_sizes(array(data, "injectedWorkspaceFiles"), "injectedChars"),
        skills=_sizes(array(data, "skills", "entries"), "blockChars"),
        skills_total=int(number(data, "skills", "promptChars")),
        tools=_sizes(array(data, "tools", "entries"), "summaryChars", "schemaChars"),
        file_cap=int(number(data, "bootstrapMaxChars")),
        job=job[1] if job else "",
    )


def _sizes(entries: list[Any], *fields: str) -> Sizes:
    named = (entry for entry in entries if string(entry, "name") and not dig(entry, "missing"))
    return tuple((entry["name"], int(sum(number(entry, name) for name in fields))) for entry in named)


class IndexReader(StoreReader[Index]):
    """For `sessions.json`: the latest session under each key."""

    LOG = Index

    def load(self, earlier: Index | None) -> Index:
        with open(self.path, "rb") as file:
            content = file.read()
        builder = _IndexBuilder()
        if content.strip():
            for key, data in decode(ANY_JSON, content).items():
                builder.add(key, data)
        return Index(entries=builder.entries, reports=list(builder.reports))


class TranscriptFile(Log):
    transcripts: list[Transcript] = []


class FileReader(LineReader[TranscriptFile]):
    LOG = TranscriptFile
    chats: list[Chat] = []

    def feed(self, line: bytes) -> None:
        event = decode(_EVENTS, line)
        if event.type == "session" or not self.chats:  # a later session can reuse a file
            named = event.id if event.type == "session" else None
            self.chats.append(Chat(id=named or os.path.basename(self.path).partition(".")[0]))
        self.chats[-1].feed(event, self)

    def finish(self) -> TranscriptFile:
        return TranscriptFile(transcripts=[chat.transcript() for chat in self.chats if chat.requests or chat.handovers])


class AgentDatabase(Index):
    conversations: list[Conversation[Transcript]] = []
    version: str = ""


class DatabaseReader(StoreReader[AgentDatabase]):
    """The database also holds private keys, so only the tables named here are read."""

    LOG = AgentDatabase

    def load(self, earlier: AgentDatabase | None) -> AgentDatabase:
        log = AgentDatabase()
        with open_database(self.path) as db:
            self._read_index(db, log)
            if columns(db, "transcript_events"):  # earlier versions keep only credentials here
                states = db.execute(_STATES)
                stamps = {str(session): checksum_of(state) for session, *state in states}
                query = (
                    select(db, "transcript_events", "event_json", "event_zstd") + " WHERE session_id = ? ORDER BY seq"
                )
                known = earlier.conversations if earlier else []
                log.conversations = refresh(self, stamps, known, partial(_end_of, db), partial(self._read, db, query))
            if columns(db, "trajectory_runtime_events"):
                log.version = str(db.execute(_VERSION).fetchone()[0] or "")
        return log

    def _read(self, db: sqlite3.Connection, query: str, session: str) -> list[Transcript]:
        chat = Chat(id=session)
        for plain, packed in db.execute(query, (session,)):
            try:
                chat.feed(decode(_EVENTS, plain or zstd.decompress(packed)), self)
            except (*BAD_RECORD, zstd.ZstdError):
                self.skipped += 1
        return [chat.transcript()] if chat.requests or chat.handovers else []

    def _read_index(self, db: sqlite3.Connection, log: AgentDatabase) -> None:
        builder = _IndexBuilder()
        for name in ("session_windows", "session_transcript_archives"):
            if columns(db, name):
                for session, key, parent in db.execute(select(db, name, "session_id", "session_key", "spawned_by")):
                    builder.entries[str(session)] = IndexEntry(str(key), str(parent or ""))
        if columns(db, "session_nodes"):
            for key, data in db.execute("SELECT session_key, entry_json FROM session_nodes"):
                try:
                    builder.add(str(key), decode(ANY_JSON, data))
                except BAD_RECORD:
                    self.skipped += 1
        log.entries = builder.entries
        log.reports = list(builder.reports)


def _end_of(db: sqlite3.Connection, session: str) -> float:
    (latest,) = db.execute("SELECT max(created_at) FROM transcript_events WHERE session_id = ?", (session,)).fetchone()
    return time_if_any(latest)
