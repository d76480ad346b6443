"""The files and databases in which OpenClaw keeps transcripts, session entries and job history."""

import os
import sqlite3
from itertools import groupby
from typing import Any

import msgspec
from msgspec import Struct

from auditui.agents.base import array, dig, number, string, table
from auditui.agents.openclaw.transcript import Transcript, read_event
from auditui.scan.database import columns, open_database, select
from auditui.scan.lines import decode, zstd
from auditui.scan.log import BAD_RECORD, LineLog, StoreLog
from auditui.text.mask import excerpt

_ANY = msgspec.json.Decoder()
_ERROR_CHARS = 160


class Report(Struct, frozen=True, cache_hash=True):
    """What one run's prompt held, in characters."""

    system: int
    files: tuple[tuple[str, int], ...]
    skills: tuple[tuple[str, int], ...]
    skills_total: int
    tools: tuple[tuple[str, int], ...]
    file_cap: int
    job: str


class Entry(Struct):
    session: str
    key: str
    parent_key: str = ""
    report: int = -1


class Entries(StoreLog):
    """`sessions.json`: the latest session under each key."""

    entries: list[Entry] = []
    reports: list[Report] = []

    def load(self, since: float) -> None:
        with open(self.path, "rb") as file:
            content = file.read()
        for key, entry in decode(_ANY, content).items() if content.strip() else []:
            self.add(key, entry)

    def add(self, key: str, entry: Any) -> None:
        self.entries.append(Entry(string(entry, "sessionId"), key, string(entry, "spawnedBy")))
        if data := table(entry, "systemPromptReport"):
            report = Report(
                system=int(number(data, "systemPrompt", "chars")),
                files=_sizes(array(data, "injectedWorkspaceFiles"), "injectedChars"),
                skills=_sizes(array(data, "skills", "entries"), "blockChars"),
                skills_total=int(number(data, "skills", "promptChars")),
                tools=_sizes(array(data, "tools", "entries"), "summaryChars", "schemaChars"),
                file_cap=int(number(data, "bootstrapMaxChars")),
                job=key.partition(":cron:")[2].partition(":")[0],
            )
            if report not in self.reports:
                self.reports.append(report)
            self.entries[-1].report = self.reports.index(report)


def _sizes(entries: list[Any], *fields: str) -> tuple[tuple[str, int], ...]:
    named = (entry for entry in entries if string(entry, "name") and not dig(entry, "missing"))
    return tuple((entry["name"], int(sum(number(entry, name) for name in fields))) for entry in named)


class TranscriptFile(LineLog):
    transcripts: list[Transcript] = []

    def feed(self, line: bytes) -> None:
        event = read_event(line)
        if event.type == "session" or not self.transcripts:  # a later session can reuse a file
            self.transcripts.append(Transcript())
            self.transcripts[-1].session.id = os.path.basename(self.path).partition(".")[0]
        self.transcripts[-1].feed(event)


class AgentDatabase(Entries):
    """It also holds private keys, so only the tables named here are read."""

    transcripts: list[Transcript] = []
    version: str = ""

    def load(self, since: float) -> None:
        with open_database(self.path) as db:
            if not columns(db, "transcript_events"):  # earlier versions keep only credentials here
                return
            self._entries(db)
            recent = "SELECT session_id FROM transcript_events GROUP BY 1 HAVING max(created_at) >= ?"
            events = select(db, "transcript_events", "session_id", "event_json", "event_zstd")
            self.has_older = bool(
                db.execute("SELECT 1 FROM transcript_events WHERE created_at < ?", (since * 1000,)).fetchone()
            )
            rows = db.execute(f"{events} WHERE session_id IN ({recent}) ORDER BY session_id, seq", (since * 1000,))
            for session, group in groupby(rows, lambda row: row[0]):
                self.transcripts.append(transcript := Transcript())
                transcript.session.id = str(session)
                for _, plain, packed in group:
                    try:
                        transcript.feed(read_event(plain or zstd.decompress(packed)))
                    except (*BAD_RECORD, zstd.ZstdError):
                        self.skipped += 1

    def _entries(self, db: sqlite3.Connection) -> None:
        for name in ("session_windows", "session_transcript_archives"):
            rows = db.execute(select(db, name, "session_id", "session_key", "spawned_by")) if columns(db, name) else []
            self.entries += [Entry(str(session), str(key), str(parent or "")) for session, key, parent in rows]
        if columns(db, "session_nodes"):
            for key, entry in db.execute("SELECT session_key, entry_json FROM session_nodes"):
                try:
                    self.add(str(key), decode(_ANY, entry))
                except BAD_RECORD:
                    self.skipped += 1
        if columns(db, "trajectory_runtime_events"):
            newest = "SELECT event_json FROM trajectory_runtime_events ORDER BY rowid DESC LIMIT 20"
            version = "SELECT max(json_extract(event_json, '$.data.harness.version'))"
            self.version = str(
                db.execute(f"{version} FROM ({newest}) WHERE json_valid(event_json)").fetchone()[0] or ""
            )


class Tick(Struct, array_like=True):
    """One run in a job's own history."""

    job: str
    start: float
    end: float
    failed: bool
    error: str
    undelivered: bool


def _tick(job: str, record: Any) -> Tick:
    start, error = number(record, "runAtMs") / 1000, excerpt(string(record, "error"), _ERROR_CHARS)
    has_error = dig(record, "status") == "error"
    # The work is done once there is a summary. What goes wrong after that, with nothing delivered, is the delivery.
    is_unsent = string(record, "deliveryStatus") not in ("delivered", "not-requested")
    undelivered = bool(string(record, "summary")) and is_unsent and (has_error or bool(dig(record, "deliveryError")))
    end = start + number(record, "durationMs") / 1000
    return Tick(job, start, end, has_error and not undelivered, error, undelivered)


class HistoryFile(LineLog):
    ticks: list[Tick] = []

    def feed(self, line: bytes) -> None:
        record = decode(_ANY, line)
        self.ticks.append(_tick(string(record, "jobId"), record))


class StateDatabase(StoreLog):
    ticks: list[Tick] = []
    reviews: list[tuple[str, float, int, int, int]] = []
    """Key, time, input, cached input and output of each skill review that is still on record."""

    def load(self, since: float) -> None:
        with open_database(self.path) as db:
            queries = {
                "cron_run_logs": "SELECT job_id, entry_json FROM cron_run_logs",
                "task_runs": (
                    "SELECT source_id, detail_json FROM task_runs WHERE runtime = 'cron' AND detail_json NOT NULL"
                ),
            }
            for name, query in queries.items():
                for job, record in db.execute(query) if columns(db, name) & {"entry_json", "detail_json"} else []:
                    try:
                        self.ticks.append(_tick(str(job), decode(_ANY, record)))
                    except BAD_RECORD:
                        self.skipped += 1
            if columns(db, "config_machine_state"):
                query = "SELECT value_json FROM config_machine_state WHERE state_key = 'skills.curatorState'"
                for (state,) in db.execute(query):
                    for key, review in table(decode(_ANY, state), "lastResult", "experienceReviews").items():
                        prompt, cached, output = (
                            int(number(review, "usage", name))
                            for name in ("inputTokens", "cachedInputTokens", "outputTokens")
                        )
                        self.reviews.append(
                            (key, number(review, "attemptedAtMs") / 1000, prompt, min(cached, prompt), output)
                        )
