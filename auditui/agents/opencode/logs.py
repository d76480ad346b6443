"""Reads OpenCode's database. It has tables of credentials, so only sessions, messages, parts and events are read.

Its five token counts are disjoint: `output` is without reasoning. A fork copies messages under new ids and keeps
their times. An undone message is deleted, and its usage is left only among the events.
"""

import sqlite3
from collections import defaultdict
from typing import Any

import msgspec
from msgspec import Struct, field

from auditui.agents.base import dig
from auditui.agents.context import TALK_FRAME
from auditui.agents.recorder import Count, Recorder, epoch
from auditui.model.usage import Kind, Request
from auditui.scan.database import columns, open_database, select
from auditui.scan.lines import decode, decoder_of
from auditui.scan.log import BAD_RECORD, StoreLog

_UNDONE = """
    SELECT json_extract(data, '$.info.id') AS message, json_extract(data, '$.info'), max(seq) FROM event
    WHERE aggregate_id = ?1 AND type = 'message.updated.1' AND json_valid(data)
    GROUP BY message HAVING message NOT IN (SELECT id FROM message WHERE session_id = ?1)
"""


class _Cache(Struct):
    read: Count = 0
    write: Count = 0


class _Tokens(Struct):
    input: Count = 0
    output: Count = 0
    reasoning: Count = 0
    cache: _Cache = field(default_factory=_Cache)


class _Time(Struct):
    created: float


class _Message(Struct):
    role: str
    time: _Time
    tokens: _Tokens = field(default_factory=_Tokens)
    provider: str = field(default="", name="providerID")
    model: str = field(default="unknown", name="modelID")
    variant: str | None = None
    summary: Any = None
    error: Any = None


class _Exit(Struct):
    exit: Any = None


class _State(Struct):
    status: str = ""
    input: Any = None
    output: str | None = None
    error: str | None = None
    metadata: _Exit | None = None


class _Part(Struct):
    type: str = ""
    text: str = ""
    synthetic: bool = False
    tool: str = ""
    mime: str = ""
    state: _State | None = None


_MESSAGES, _PARTS = decoder_of(_Message), decoder_of(_Part)


class OpenCodeStore(StoreLog):
    def load(self, since: float) -> None:
        with open_database(self.path) as db:
            names = ("id", "parent_id", "directory", "version", "permission", "agent", "time_created")
            latest = dict(db.execute("SELECT session_id, max(time_created) FROM message GROUP BY 1").fetchall())
            has_events = bool(columns(db, "event"))
            for row in db.execute(select(db, "session", *names, "time_updated")).fetchall():
                if max(latest.get(row["id"]) or 0, row["time_updated"] or 0) >= since * 1000:
                    self._session(db, row, has_events)
                else:
                    self.has_older = True

    def _session(self, db: sqlite3.Connection, row: sqlite3.Row, has_events: bool) -> None:
        recorder = Recorder()
        session = recorder.session
        session.id, session.parent, session.project = (
            str(row["id"]),
            str(row["parent_id"] or ""),
            str(row["directory"] or ""),
        )
        session.version, session.started = str(row["version"] or ""), float(row["time_created"] or 0) / 1000
        session.role = str(row["agent"] or "") if session.parent else ""
        session.frames = [(), TALK_FRAME]
        is_headless = '"question"' in str(row["permission"])  # `opencode run` denies the tools that need a person
        kind = Kind.SUBAGENT if session.parent else Kind.SCRIPTED if is_headless else Kind.INTERACTIVE
        parts: dict[str, list[_Part]] = defaultdict(list)
        for message_id, data in db.execute(
            "SELECT message_id, data FROM part WHERE session_id = ? ORDER BY id", (session.id,)
        ):
            parts[message_id] += self._decoded(_PARTS, data)
        stored = db.execute("SELECT id, data FROM message WHERE session_id = ?", (session.id,)).fetchall()
        stored += db.execute(_UNDONE, (session.id,)).fetchall() if has_events else []
        messages = [(message, each[0]) for each in stored for message in self._decoded(_MESSAGES, each[1])]
        for message, message_id in sorted(messages, key=lambda pair: (pair[0].time.created, pair[1])):
            try:
                (_prompt if message.role == "user" else _response)(recorder, kind, message, parts[message_id])
            except BAD_RECORD:
                self.skipped += 1
        self.sessions.append(session)

    def _decoded(self, decoder: "msgspec.json.Decoder[Any]", data: str) -> list[Any]:
        try:
            return [decode(decoder, data)]
        except BAD_RECORD:
            self.skipped += 1
            return []


def _prompt(recorder: Recorder, kind: Kind, message: _Message, parts: list[_Part]) -> None:
    files = [part for part in parts if part.type == "file"]
    recorder.inject("attached files" if files else "reminder", "".join(part.text for part in parts if part.synthetic))
    recorder.attach_images(sum(not part.mime.startswith(("text/", "application/x-dir")) for part in files))
    text = "".join(part.text for part in parts if not part.synthetic)
    recorder.hear(text)
    if text or not parts:
        is_quoted = kind is Kind.SCRIPTED and text[:1] == text[-1:] == '"'
        recorder.begin(kind, epoch(message.time.created), text[1:-1].replace('\\"', '"') if is_quoted else text)


def _response(recorder: Recorder, kind: Kind, message: _Message, parts: list[_Part]) -> None:
    tokens, aborted = message.tokens, dig(message.error, "name") == "MessageAbortedError"
    counts = (
        tokens.input or 0,
        tokens.cache.read or 0,
        tokens.cache.write or 0,
        (tokens.output or 0) + (tokens.reasoning or 0),
    )
    recorder.mark(failed=bool(message.error) and not aborted, interrupted=aborted)
    if not any(counts):
        return None
    model = "/".join(filter(None, [message.provider, message.model]))
    request = Request(f"{message.time.created}:{model}:{counts}", epoch(message.time.created), model, *counts)
    request.reasoning, request.effort = tokens.reasoning or 0, message.variant or ""
    text = "".join(part.text for part in parts if part.type == "text")
    if message.summary is True:
        return _compaction(recorder, kind, request, text)
    recorder.bill(request, kind)
    request.words = recorder.reply(text)
    for part in parts:
        if part.type == "tool" and (state := part.state):
            request.arguments += recorder.call("", part.tool, state.input)
            failed = state.status == "error" or bool(state.metadata and state.metadata.exit)
            recorder.result("", state.output or state.error or "", failed=failed)
    if any(part.type == "reasoning" for part in parts):
        request.thought = 1
    return None


def _compaction(recorder: Recorder, kind: Kind, request: Request, summary: str) -> None:
    """It is sent the talk alone, with no tools or files. A job's compaction is part of what the job costs."""
    task = recorder.run
    if kind is Kind.INTERACTIVE:
        recorder.begin(Kind.HOUSEKEEPING, request.time, name="compaction")
    recorder.reset()
    recorder.bill(request, kind).frame = 1
    recorder.reset()
    recorder.retell(summary)
    recorder.run = task
