"""Reads one Hermes root: `state.db` together with `agent.log`."""

import os
import re
import sqlite3
from collections import defaultdict
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import partial
from glob import escape, glob

from auditui.agents.base import dig, string
from auditui.agents.context import TALK_FRAME
from auditui.agents.hermes.agent_log import AgentLog, model_name
from auditui.agents.hermes.prompt import split_prompt, without_date
from auditui.agents.hermes.reconcile import Totals, reconcile, record, stored_turns
from auditui.agents.hermes.turns import Turn
from auditui.agents.recorder import Recorder, apportion, chore, parse_arguments
from auditui.model.usage import Frame, Kind, Request
from auditui.scan.database import columns, open_database, select
from auditui.scan.lines import LINE_LIMIT
from auditui.scan.log import BAD_RECORD, StoreLog

REVIEW = "background review"
_COUNTERS = (
    "api_call_count",
    "input_tokens",
    "cache_read_tokens",
    "cache_write_tokens",
    "output_tokens",
    "reasoning_tokens",
)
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
)
_MESSAGE = ("role", "content", "api_content", "tool_calls", "tool_call_id", "timestamp")
_CRON_ID = re.compile(r"cron_(.+)_\d{8}_\d{6}$")
_ZONE_STEP_SECONDS, _WIDEST_ZONE_SECONDS = 900, 15 * 3600
_MOST_CHORE_RECORDS = 200


def _totals(rows: list[sqlite3.Row]) -> Totals:
    counts = [sum(int(row[name] or 0) for row in rows) for name in _COUNTERS]
    if not all(0 <= count < 10**13 for count in counts):
        raise ValueError("not a token count")
    return Totals(*counts)


class HermesStore(StoreLog):
    platforms: dict[str, str] = {}
    tool_counts: dict[str, int] = {}
    has_model_usage: bool = False

    @classmethod
    def companions(cls, path: str) -> list[str]:
        root = os.path.dirname(path if path.endswith(".db") else os.path.dirname(path))
        return [path + "-wal", *sorted(glob(os.path.join(escape(root), "logs", "agent.log*")), reverse=True)]

    def load(self, since: float) -> None:
        log = AgentLog()
        for path in filter(os.path.isfile, self.companions(self.path)[1:]):
            with open(path, encoding="utf-8", errors="replace") as file:
                log.read(iter(partial(file.readline, LINE_LIMIT), ""))
        self.tool_counts, self.skipped = log.tool_counts, log.skipped
        with ExitStack() as stack:
            db = stack.enter_context(open_database(self.path)) if self.path.endswith(".db") else None
            _Loader(self, log, db if db and columns(db, "sessions") else None).load(since)


class _Loader:
    def __init__(self, store: HermesStore, log: AgentLog, db: sqlite3.Connection | None) -> None:
        self.store, self.log, self.db = store, log, db
        self.rows: dict[str, sqlite3.Row] = {}
        self.usage: dict[str, list[sqlite3.Row]] = defaultdict(list)
        self.last_message: dict[str, float] = {}
        self.frames: dict[str, tuple[Frame, str]] = {}
        if db:
            names = (*_SESSION, *_COUNTERS, "cwd", "billing_provider")
            self.rows = {
                str(row["id"]): row for row in db.execute(select(db, "sessions", *names) + " ORDER BY started_at")
            }
            self.last_message = dict(
                db.execute("SELECT session_id, max(timestamp) FROM messages GROUP BY 1").fetchall()
            )
            store.has_model_usage = bool(columns(db, "session_model_usage"))
            split = ("session_id", "model", "billing_provider", "task", "first_seen", "last_seen", *_COUNTERS)
            for row in db.execute(select(db, "session_model_usage", *split)) if store.has_model_usage else []:
                self.usage[row["session_id"]].append(row)
            thinking = "length(reasoning)" if "reasoning" in columns(db, "messages") else "0"
            self.messages = select(db, "messages", *_MESSAGE).replace(" FROM", f", {thinking} AS reasoning FROM")
            stored = "(SELECT prompt FROM system_prompts WHERE hash = system_prompt_hash)"
            prompt = f"coalesce(system_prompt, {stored})" if columns(db, "system_prompts") else "system_prompt"
            self.prompts = f"SELECT {prompt} FROM sessions WHERE id = ?"

    def load(self, since: float) -> None:
        self._set_clocks()
        for ids in self._conversations():
            turns = [turn for name in ids if name in self.log.sessions for turn in self.log.sessions[name].turns]
            try:
                last = max(
                    *(step.time for turn in turns for step in turn.steps),
                    *(float(self.last_message.get(name) or 0) for name in ids),
                    *(float(row["last_seen"] or 0) for name in ids for row in self.usage[name]),
                    float(self.rows[ids[-1]]["started_at"]) if ids[-1] in self.rows else 0,
                )
                self.store.has_older |= last < since
                if last >= since:
                    self._conversation(ids, sorted(turns, key=lambda turn: turn.time), last)
            except BAD_RECORD:
                self.store.skipped += 1

    def _set_clocks(self) -> None:
        """The log has no time zone. A session's first turn, against its stored start, shows the offset of that day."""
        threads = sorted(
            ((t.turns[0].time, name, t) for name, t in self.log.sessions.items() if t.turns), key=lambda t: t[:2]
        )
        known = []
        for clock, name, thread in threads:
            started = self.rows[name]["started_at"] if name in self.rows else None
            if (
                thread.turns[0].is_first
                and isinstance(started, float | int)
                and abs(clock - started) < _WIDEST_ZONE_SECONDS
            ):
                offset = round((clock - started) / _ZONE_STEP_SECONDS) * _ZONE_STEP_SECONDS
                known += [(clock, offset)] * (abs(clock - started - offset) < 120)
        turns = sorted((turn for _, _, thread in threads for turn in thread.turns), key=lambda turn: turn.time)
        position = 0
        for turn in turns:
            while position + 1 < len(known) and known[position + 1][0] <= turn.time:
                position += 1
            local = datetime.fromtimestamp(turn.time, UTC).replace(tzinfo=None)
            shift = known[position][1] if known else round(turn.time - local.timestamp())
            turn.time -= shift
            for step in turn.steps:
                step.time -= shift

    def _conversations(self) -> list[list[str]]:
        """Compression can move a conversation to a child session, sometimes in the middle of a turn."""
        chains: dict[str, list[str]] = {}
        for name, row in self.rows.items():
            parent = self.rows.get(row["parent_session_id"])
            is_own = "_from" in str(row["model_config"]) or row["source"] == "subagent" != (parent and parent["source"])
            ended = (
                parent
                and parent["end_reason"] == "compression"
                and (parent["ended_at"] or 0) <= (row["started_at"] or 0) + 5
            )
            chain = chains.get(parent["id"]) if parent and ended and not is_own else None
            chains[name] = chain if chain is not None else []
            chains[name].append(name)
        deleted = [[name] for name in self.log.sessions if name not in self.rows]
        return [chain for name, chain in chains.items() if chain[0] == name] + deleted

    def _conversation(self, ids: list[str], turns: list[Turn], last: float) -> None:
        rows = [self.rows[name] for name in ids if name in self.rows]
        usage = [row for name in ids for row in self.usage[name]]
        recorder, totals = Recorder(), _totals(rows)
        session = recorder.session
        session.id, session.started = ids[0], float(rows[0]["started_at"]) if rows else turns[0].time
        chat = [turn for turn in turns if not turn.is_review]
        if rows and self.db:
            query = f"{self.messages} WHERE session_id = ? ORDER BY id"
            stored = stored_turns(row for name in ids for row in self.db.execute(query, (name,)))
            totals.calls = totals.calls or sum(len(turn.steps) for turn in stored)  # early schemas have no count
            used = [
                (float(r["first_seen"] or 0), model_name(r["billing_provider"], r["model"]))
                for r in usage
                if not r["task"]
            ]
            models = sorted(used) or [(0, model_name(rows[0]["billing_provider"], rows[0]["model"]))]
            chat = reconcile(_join_split_turns(chat), stored, totals, models, last)
            prompt = without_date(str(self.db.execute(self.prompts, (ids[0],)).fetchone()[0] or ""))
            if prompt not in self.frames:
                self.frames[prompt] = split_prompt(prompt, self.store.keep) if prompt else ((), "")
            session.frames, session.project = [self.frames[prompt][0]], str(rows[0]["cwd"] or self.frames[prompt][1])
        config = parse_arguments(rows[0]["model_config"]) if rows else {}
        template = Request(
            f"{ids[0]}@{session.started}", 0, "", 0, 0, 0, 0, effort=string(config, "reasoning_config", "effort")
        )
        session.continues = string(config, "_branched_from")
        kind, origin, name = self._kind(ids[0], rows[0] if rows else None, config)
        session.parent = str(rows[0]["parent_session_id"] or "") if kind is Kind.SUBAGENT else ""
        self.store.platforms[session.id] = str(rows[0]["source"]) if rows and kind is Kind.INTERACTIVE else kind.value
        record(recorder, chat, totals, template, kind, origin, name)
        self.store.sessions.append(session)
        self._chores(session.id, usage)
        if not any(row["task"] == "background_review" for row in usage):
            for turn in (turn for turn in turns if turn.is_review):
                review = Recorder()
                review.session.id = template.key = f"{ids[0]}/review@{turn.time}"
                review.session.parent = review.session.continues = session.id
                review.session.started, review.session.project, review.session.frames = (
                    turn.time,
                    session.project,
                    session.frames,
                )
                record(review, [turn], _totals([]), template, Kind.HOUSEKEEPING, "", REVIEW)
                self.store.platforms[review.session.id] = self.store.platforms[session.id]
                self.store.sessions.append(review.session)

    def _kind(self, name: str, row: sqlite3.Row | None, config: object) -> tuple[Kind, str, str]:
        if job := _CRON_ID.match(name):
            return Kind.CRON, job[1], str((row and row["title"]) or job[1]).rsplit(" · ", 1)[0]
        if row is None:
            return Kind.INTERACTIVE, "deleted", "deleted chats"
        # Before `_delegate_from`, a subagent had its parent's source, and no other child was left unmarked.
        unmarked = (
            row["parent_session_id"] and not self.store.has_model_usage and "_from" not in str(row["model_config"])
        )
        if row["source"] == "subagent" or dig(config, "_delegate_from") or unmarked:
            return Kind.SUBAGENT, "", ""
        return Kind.INTERACTIVE, str(row["source"]), f"{row['source']} chats"

    def _chores(self, parent: str, usage: list[sqlite3.Row]) -> None:
        for row in (row for row in usage if row["task"]):
            totals, model = _totals([row]), model_name(row["billing_provider"], row["model"])
            first, last = float(row["first_seen"] or row["last_seen"]), float(row["last_seen"])
            evenly = [1.0] * max(1, min(totals.calls, _MOST_CHORE_RECORDS))
            key = f"{row['session_id']}/{row['task']}/{model}@{first}"
            shares = zip(*(apportion(count, evenly) for count in vars(totals).values()), strict=True)
            requests = [
                Request(
                    key=f"{key}:{n}",
                    time=first + (last - first) * n / max(1, len(evenly) - 1),
                    model=model,
                    fresh=fresh,
                    read=read,
                    write=write,
                    output=output,
                    reasoning=reasoning,
                    calls=max(1, calls),
                )
                for n, (calls, fresh, read, write, output, reasoning) in enumerate(shares)
            ]
            self.store.sessions.append(chore(key, parent, str(row["task"]).replace("_", " "), requests, TALK_FRAME))


def _join_split_turns(turns: list[Turn]) -> list[Turn]:
    """A turn that compression moved to a child session goes on there without an opening line."""
    joined: list[Turn] = []
    for turn in turns:
        if joined and not turn.message:
            joined[-1].steps += turn.steps
            joined[-1].failed, joined[-1].interrupted = turn.failed, turn.interrupted
        else:
            joined.append(turn)
    return joined
