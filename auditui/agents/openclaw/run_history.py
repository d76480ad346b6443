"""What OpenClaw records about runs apart from their transcripts, which the records outlive."""

import sqlite3
from bisect import bisect_right
from collections import defaultdict
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from auditui.agents.base import Reading
from auditui.agents.nested import dig, number, string, table
from auditui.agents.openclaw.transcript import CRON_WAKE, silences
from auditui.agents.recorder import REPLY_CHARS
from auditui.agents.totals import UNKNOWN_PROMPT, chore
from auditui.model.requests import Request, Requests
from auditui.model.usage import Kind, Run, Session
from auditui.scan.database import columns, open_database
from auditui.scan.decoding import ANY_JSON, decode
from auditui.scan.log import BAD_RECORD, LineReader, Log, StoreReader
from auditui.text.mask import excerpt
from auditui.text.size import checksum_of

_SLACK_SECONDS = 5
_ERROR_CHARS = 160
_MILLISECONDS = 1000
_QUERIES = {
    "cron_run_logs": "SELECT job_id, entry_json FROM cron_run_logs",
    "task_runs": "SELECT source_id, detail_json FROM task_runs WHERE runtime = 'cron' AND detail_json NOT NULL",
}
_REVIEWS = "SELECT value_json FROM config_machine_state WHERE state_key = 'skills.curatorState'"


class Tick(Struct, array_like=True, gc=False):
    """One run in a job's own history."""

    job: str
    start: float
    end: float
    session: str
    failed: bool
    undelivered: bool
    error: str
    summary: str
    silent: bool
    usage: Request | None


class RunLog(Log):
    ticks: list[Tick] = []
    reviews: list[Request] = []
    """The skill reviews that are still on record."""


def _tick(job: str, record: Any) -> Tick:
    start = number(record, "runAtMs") / _MILLISECONDS
    summary = string(record, "summary")
    has_error = dig(record, "status") == "error"
    # The work is done once there is a summary. What goes wrong after that, with nothing delivered, is the delivery.
    is_unsent = string(record, "deliveryStatus") not in ("delivered", "not-requested")
    undelivered = bool(summary) and is_unsent and (has_error or bool(dig(record, "deliveryError")))
    return Tick(
        job=job,
        start=start,
        end=start + number(record, "durationMs") / _MILLISECONDS,
        session=string(record, "sessionId"),
        failed=has_error and not undelivered,
        undelivered=undelivered,
        error=excerpt(string(record, "error"), _ERROR_CHARS),
        summary=excerpt(summary, REPLY_CHARS),
        silent=silences(summary, Kind.CRON) and dig(record, "delivered") is not True,
        usage=_usage(job, start, record),
    )


def _usage(job: str, start: float, record: Any) -> Request | None:
    """`total_tokens` is left alone: in old versions it is only the size of the last prompt."""
    names = ("input_tokens", "cache_read_tokens", "cache_write_tokens", "output_tokens")
    fresh, read, write, output = (int(number(record, "usage", name)) for name in names)
    if not (fresh or read or write or output):
        return None
    model = "/".join(filter(None, [string(record, "provider"), string(record, "model") or "unknown"]))
    return Request(checksum_of(job, start), start, fresh, read, write, output, calls=0, is_share=True, model=model)


class HistoryReader(LineReader[RunLog]):
    LOG = RunLog
    ticks: list[Tick] = []

    def feed(self, line: bytes) -> None:
        record = decode(ANY_JSON, line)
        self.ticks.append(_tick(string(record, "jobId"), record))

    def finish(self) -> RunLog:
        return RunLog(ticks=self.ticks)


class StateReader(StoreReader[RunLog]):
    LOG = RunLog

    def load(self, earlier: RunLog | None) -> RunLog:
        with open_database(self.path) as db:
            reviews = _reviews(db) if columns(db, "config_machine_state") else []
            return RunLog(ticks=self._ticks(db), reviews=reviews)

    def _ticks(self, db: sqlite3.Connection) -> list[Tick]:
        ticks = []
        for name, query in _QUERIES.items():
            if columns(db, name) & {"entry_json", "detail_json"}:
                for job, record in db.execute(query):
                    try:
                        ticks.append(_tick(str(job), decode(ANY_JSON, record)))
                    except BAD_RECORD:
                        self.skipped += 1
        return ticks


def _reviews(db: sqlite3.Connection) -> list[Request]:
    requests = []
    for (state,) in db.execute(_REVIEWS):
        for key, review in table(decode(ANY_JSON, state), "lastResult", "experienceReviews").items():
            time = number(review, "attemptedAtMs") / _MILLISECONDS
            prompt = int(number(review, "usage", "inputTokens"))
            read = min(prompt, int(number(review, "usage", "cachedInputTokens")))
            output = int(number(review, "usage", "outputTokens"))
            if prompt:
                requests.append(Request(checksum_of(key, time), time, prompt - read, read, 0, output, calls=0))
    return requests


class RunHistory:
    """It knows failures that a transcript does not, such as a timeout, and which job woke the main session."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        logs = reading.logs(StateReader, reading.file(f"{reading.root}/state/openclaw.sqlite"))
        logs += reading.logs(HistoryReader, reading.disk.walk(f"{reading.root}/cron/runs", "*.jsonl"))
        self._reviews = [review for log in logs for review in log.reviews]
        ticks = {(tick.job, tick.start): tick for log in logs for tick in log.ticks}  # a migration copies them
        self._ticks = sorted(ticks.values(), key=lambda tick: tick.start)
        self._with_transcript: set[int] = set()
        self._by_job: dict[str, list[Tick]] = defaultdict(list)
        for tick in self._ticks:
            self._by_job[tick.job].append(tick)
            job = reading.install.jobs.get(tick.job)
            if job and dig(job.raw, "payload", "kind") == "systemEvent":
                self._by_job[CRON_WAKE].append(tick)

    def completed(self, run: Run) -> Run:
        """A job's run, with what its record adds."""
        ticks = self._by_job.get(run.origin)
        if not ticks or run.time + _SLACK_SECONDS < ticks[0].start:
            return run
        tick = ticks[bisect_right(ticks, run.time + _SLACK_SECONDS, key=lambda tick: tick.start) - 1]
        if run.time > tick.end + _SLACK_SECONDS:
            return replace(run, origin=tick.job)
        self._with_transcript.add(id(tick))
        failed = run.failed or tick.failed
        return replace(run, origin=tick.job, failed=failed, undelivered=tick.undelivered and not failed)

    def update_jobs(self) -> None:
        for tick in self._ticks:
            if job := self._reading.install.jobs.get(tick.job):
                job.error = tick.error or job.error
                job.is_failing = tick.failed
                job.delivery_fails = tick.undelivered

    def add_lost_runs(self) -> None:
        """Call this once all transcripts are in."""
        reading = self._reading
        since = reading.scanner.since
        lost = [
            (tick, tick.usage)
            for tick in self._ticks
            if tick.usage and id(tick) not in self._with_transcript and not reading.has_session(tick.session)
        ]
        reading.install.has_older_logs |= any(tick.start < since for tick, _ in lost)
        for tick, usage in lost:
            if tick.start >= since:
                reading.add(self._lost_session(tick, usage))

    def _lost_session(self, tick: Tick, usage: Request) -> Session:
        job = self._reading.install.jobs.get(tick.job)
        run = Run(Kind.CRON, tick.start, origin=tick.job, reply=tick.summary, silent=tick.silent, failed=tick.failed)
        run.undelivered = tick.undelivered
        return Session(
            id=tick.session or f"{tick.job}@{tick.start}",
            started=tick.start,
            project=job.cwd if job else "",
            requests=Requests.of([usage]),
            runs=(run,),
            fixed_prompts=(UNKNOWN_PROMPT,),
        )

    def add_reviews(self) -> None:
        """The record names no model. A review replays a chat, so it takes that of the latest request before it."""
        if not self._reviews:
            return
        sessions = self._reading.install.sessions
        chats = [session for session in sessions if session.log and session.runs[0].kind is not Kind.CRON]
        for review in self._reviews:
            earlier = (
                (request.time, session.id, request.model)
                for session in chats
                if session.started <= review.time
                for request in session.requests
                if request.time <= review.time
            )
            _, parent, model = max(earlier, default=(0, "", "unknown"))
            request = replace(review, model=model, is_share=True)
            self._reading.add(chore(f"review@{review.time}", parent, "skill review", [request], UNKNOWN_PROMPT))
