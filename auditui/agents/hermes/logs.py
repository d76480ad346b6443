"""Reads one Hermes root: `state.db` together with `agent.log`."""

import os
import re
import sqlite3
from contextlib import nullcontext
from functools import partial
from glob import escape, glob
from typing import Any

from msgspec import Struct

from auditui.agents.guests import Handover
from auditui.agents.hermes.agent_log import AgentLog, LoggedSession
from auditui.agents.hermes.chat import Chat
from auditui.agents.hermes.database import Database, has_own_origin
from auditui.agents.hermes.messages import stored_turns
from auditui.agents.hermes.prompt import split_prompt, without_date
from auditui.agents.hermes.reconcile import Models, reconcile
from auditui.agents.hermes.turns import Totals, Turn, model_name
from auditui.agents.nested import dig, string
from auditui.agents.recorder import epoch, parse_arguments, time_if_any
from auditui.agents.totals import TALK_PROMPT, apportion, chore
from auditui.model.requests import Request
from auditui.model.usage import FixedPrompt, Kind, Session
from auditui.scan.conversations import Conversation, all_records, refresh
from auditui.scan.database import open_database
from auditui.scan.lines import LINE_LIMIT
from auditui.scan.log import Log, StoreReader
from auditui.text.harmless import first_words
from auditui.text.size import checksum_of

REVIEW = "background review"
_CRON_ID = re.compile(r"cron_(?P<job>.+)_\d{8}_\d{6}$")
_CODEX_MODELS = re.compile(r"gpt|codex")
_MOST_CHORE_RECORDS = 200


class Transcript(Struct, array_like=True):
    session: Session
    platform: str = ""
    """Which decides the tools that it is offered; empty for a request that has none."""
    handovers: tuple[Handover, ...] = ()


class HermesLog(Log):
    conversations: list[Conversation[Transcript]] = []
    tool_counts: dict[str, int] = {}
    has_model_usage: bool = False
    has_prompt_table: bool = False
    """It marks the versions after 0.19."""


def _log_files(path: str) -> list[str]:
    """Oldest first. `path` is that of the database, or else of the log."""
    root = os.path.dirname(path if path.endswith(".db") else os.path.dirname(path))
    return sorted(filter(os.path.isfile, glob(os.path.join(escape(root), "logs", "agent.log*"))), reverse=True)


class HermesReader(StoreReader[HermesLog]):
    LOG = HermesLog

    @classmethod
    def companions(cls, path: str) -> list[str]:
        return [path + "-wal", *_log_files(path)]

    def load(self, earlier: HermesLog | None) -> HermesLog:
        log = AgentLog()
        for path in _log_files(self.path):
            with open(path, encoding="utf-8", errors="replace") as file:
                log.read(iter(partial(file.readline, LINE_LIMIT), ""))
        self.skipped = log.skipped
        with open_database(self.path) if self.path.endswith(".db") else nullcontext() as db:
            database = Database(db)
            log.set_clocks({name: time_if_any(row["started_at"]) for name, row in database.sessions.items()})
            loader = _Loader(self, log, database)
            known = earlier.conversations if earlier else []
            conversations = refresh(self, loader.stamps(), known, loader.end_of, loader.read)
        for transcript in all_records(conversations):
            for piece in (
                piece for fixed_prompt in transcript.session.fixed_prompts for piece in fixed_prompt if piece.text
            ):
                self.texts.setdefault(piece.text, None)
        return HermesLog(
            conversations=conversations,
            tool_counts=log.tool_counts,
            has_model_usage=database.has_model_usage,
            has_prompt_table=database.has_prompt_table,
        )


class _Loader:
    def __init__(self, reader: HermesReader, log: AgentLog, database: Database) -> None:
        self._reader = reader
        self._log = log
        self._database = database
        deleted = [name for name, session in log.sessions.items() if name not in database.sessions and session.turns]
        self._ids = database.conversations() | {name: [name] for name in deleted}
        self._prompts: dict[str, tuple[FixedPrompt, str]] = {"": ((), "")}

    def _logged(self, first: str) -> list[LoggedSession]:
        return [self._log.sessions[name] for name in self._ids[first] if name in self._log.sessions]

    def _turns(self, first: str) -> list[Turn]:
        return sorted((turn for session in self._logged(first) for turn in session.turns), key=lambda turn: turn.time)

    def stamps(self) -> dict[str, int]:
        stamps = {}
        for first, ids in self._ids.items():
            logged = [(turn.time, len(turn.steps), turn.failed, turn.interrupted) for turn in self._turns(first)]
            last_results = [len(each.last_step.results) for each in self._logged(first) if each.last_step]
            stamps[first] = checksum_of([self._database.state_of(name) for name in ids], logged, last_results)
        return stamps

    def end_of(self, first: str) -> float:
        logged = [step.time for turn in self._turns(first) for step in turn.steps]
        return max([*logged, *map(self._database.end_of, self._ids[first])])

    def read(self, first: str) -> list[Transcript]:
        ids = self._ids[first]
        usage = [row for name in ids for row in self._database.usage.get(name, [])]
        turns = self._turns(first)
        chat = self._read_chat(first, usage, turns)
        row = self._database.sessions.get(first)
        platform = str(row["source"]) if row and chat.kind is Kind.INTERACTIVE else chat.kind.value
        threads = tuple(thread for session in self._logged(first) for thread in session.codex_threads)
        may_be_on_codex = threads or any(_CODEX_MODELS.search(request.model) for request in chat.requests)
        transcripts = [Transcript(chat.finish(), platform, chat.handovers(threads) if may_be_on_codex else ())]
        transcripts += [Transcript(_auxiliary(first, row)) for row in usage if row["task"]]
        if not any(row["task"] == "background_review" for row in usage):
            transcripts += [Transcript(_review(chat, turn), platform) for turn in turns if turn.is_review]
        for transcript in transcripts:
            if transcript.session.requests:
                self._reader.note_answer(transcript.session.requests[-1].time)
        return [transcript for transcript in transcripts if transcript.session.requests or transcript.handovers]

    def _read_chat(self, first: str, usage: list[sqlite3.Row], turns: list[Turn]) -> Chat:
        logged = [turn for turn in turns if not turn.is_review]
        if first not in self._database.sessions:
            chat = self._new_chat(first, None)
            chat.started = turns[0].time
            chat.record(logged, Totals())
            return chat
        rows = [self._database.sessions[name] for name in self._ids[first]]
        chat = self._new_chat(first, rows[0])
        totals = Totals.of(rows)
        stored = stored_turns(self._database.messages(self._ids[first]))
        totals.calls = totals.calls or sum(len(turn.steps) for turn in stored)  # early schemas have no count
        last_reply = max((turn.end for turn in stored if turn.steps), default=0)
        chat.record(reconcile(logged, stored, totals, _models(usage, rows[0]), self.end_of(first)), totals)
        if not chat.requests:
            self._reader.note_activity(time_if_any(last_reply))
        return chat

    def _new_chat(self, first: str, row: sqlite3.Row | None) -> Chat:
        chat = Chat(id=first, origin="deleted", name="deleted chats")
        if row:
            config = parse_arguments(row["model_config"])
            fixed_prompt, folder = self._system_prompt(first)
            chat.fixed_prompts = [fixed_prompt]
            chat.started = epoch(row["started_at"])
            chat.project = str(row["cwd"] or folder)
            chat.effort = string(config, "reasoning_config", "effort")
            chat.continues = string(config, "_branched_from")
            self._place(chat, row, config)
        if job := _CRON_ID.match(first):
            title = str(row["title"] or "") if row else ""
            chat.kind = Kind.CRON
            chat.origin = job["job"]
            chat.name = _job_name(title) or job["job"]
            chat.parent = ""
        return chat

    def _place(self, chat: Chat, row: sqlite3.Row, config: Any) -> None:
        # Before `_delegate_from`, a subagent had its parent's source, and no other child was left unmarked.
        is_unmarked_child = row["parent_session_id"] and not self._database.has_model_usage and not has_own_origin(row)
        if row["source"] == "subagent" or dig(config, "_delegate_from") or is_unmarked_child:
            chat.kind = Kind.SUBAGENT
            chat.origin = chat.name = ""
            chat.parent = str(row["parent_session_id"] or "")
        else:
            chat.origin = str(row["source"])
            chat.name = f"{row['source']} chats"

    def _system_prompt(self, session: str) -> tuple[FixedPrompt, str]:
        prompt = without_date(self._database.system_prompt(session))
        if prompt not in self._prompts:
            self._prompts[prompt] = split_prompt(prompt, self._reader.keep)
        return self._prompts[prompt]


def _models(usage: list[sqlite3.Row], session: sqlite3.Row) -> Models:
    main_loop = [row for row in usage if not row["task"]]
    used = [(time_if_any(row["first_seen"]), model_name(row["billing_provider"], row["model"])) for row in main_loop]
    return sorted(used) or [(0, model_name(session["billing_provider"], session["model"]))]


def _review(chat: Chat, turn: Turn) -> Session:
    review = Chat(
        id=f"{chat.id}/review@{turn.time}",
        started=turn.time,
        project=chat.project,
        parent=chat.id,
        continues=chat.id,
        fixed_prompts=chat.fixed_prompts,
        kind=Kind.HOUSEKEEPING,
        name=REVIEW,
        effort=chat.effort,
    )
    review.record([turn], Totals())
    return review.finish()


def _auxiliary(parent: str, row: sqlite3.Row) -> Session:
    """Calls such as titles and compressions, spread evenly from the first to the last."""
    totals = Totals.of([row])
    model = model_name(row["billing_provider"], row["model"])
    last = epoch(row["last_seen"])
    first = time_if_any(row["first_seen"]) or last
    count = max(1, min(totals.calls, _MOST_CHORE_RECORDS))
    name = f"{row['session_id']}/{row['task']}/{model}@{first}"
    counts = (totals.calls, totals.fresh, totals.read, totals.write, totals.output, totals.reasoning)
    shares = zip(*(apportion(total, [1] * count) for total in counts), strict=True)
    requests = []
    for position, (calls, fresh, read, write, output, reasoning) in enumerate(shares):
        time = first + (last - first) * position / max(1, count - 1)
        request = Request(checksum_of(name, position), time, fresh, read, write, output, reasoning, model=model)
        request.calls = max(1, calls)
        request.is_share = True
        request.logged_cost = totals.cost / count
        requests.append(request)
    return chore(name, parent, str(row["task"]).replace("_", " "), requests, TALK_PROMPT)


def _job_name(title: str) -> str:
    """For a job that has been deleted. A name of several words may be the start of its prompt."""
    name, *_ = title.rsplit(" · ", 1)
    return first_words(name) if " " in name else name
