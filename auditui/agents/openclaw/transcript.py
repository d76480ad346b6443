"""Reads OpenClaw's transcript events, which have one shape in files, archives and databases."""

import re
from typing import Any

from msgspec import Struct

from auditui.agents.guests import Handover
from auditui.agents.nested import dig, number, string
from auditui.agents.openclaw.records import Block, Event, Message, Usage
from auditui.agents.recorder import Recorder, epoch, time_if_any
from auditui.model.requests import Cut, Request
from auditui.model.usage import Action, Kind, Session, Starter
from auditui.scan.log import Reader
from auditui.text.size import RATIOS, checksum, family

CRON_WAKE = "cron wake"
"""The origin of a run that a `systemEvent` job set off; the transcript does not say which."""

_CRON = re.compile(r"\[cron:(?P<id>\S+) ?(?P<name>.*?)\] ")
_ENVELOPE = re.compile(r"(?:[\w ]+\(untrusted[^\n]*\n```json\n.*?\n```\s*|\[[^\]\n]*\d\d:\d\d[^\]\n]*\] )+", re.DOTALL)
_ENVELOPE_CHARS = 4000
_HEARTBEATS = ("[OpenClaw heartbeat poll]", "Read HEARTBEAT.md if it exists")
_SENDER = re.compile(r"agent:([^:]+)")
_CODEX_TURN = re.compile(r"codex-app-server:([^:]+)")
_GUESTS = {"claude-cli": "claude-code", "codex-cli": "codex", "google-gemini-cli": "gemini-cli"}
_NO_REPLY = "NO_REPLY"
_ALL_WELL = "HEARTBEAT_OK"
_ACKNOWLEDGEMENT_CHARS = 300
"""With more than this beside the mark, the reply is delivered as an alert."""
_AROUND_A_MARK = "*`_ .!\n"
_LONGEST_REQUEST_SECONDS = 3600
"""An event that is stamped longer than this after its message is a copy from a rewrite."""


class Opening(Struct, frozen=True, array_like=True, gc=False):
    """The first request of one kind of run in a session. The position of its opening is a request's fixed prompt."""

    kind: Kind
    job: str
    fixed_tokens: int
    """In o200k tokens and rounded, so that like runs are equal; 0 where its history hides that."""


class Transcript(Struct, array_like=True, gc=False):
    session: Session
    openings: tuple[Opening, ...]
    handovers: tuple[Handover, ...]


def silences(reply: str, kind: Kind) -> bool:
    """Whether OpenClaw keeps this reply from the owner."""
    reply = reply.strip(_AROUND_A_MARK)
    if reply.upper() == _NO_REPLY or (kind is Kind.CRON and reply.endswith(_NO_REPLY)):
        return True
    has_mark = reply.startswith(_ALL_WELL) or reply.endswith(_ALL_WELL)
    if kind is Kind.HEARTBEAT:
        has_mark = has_mark or reply.endswith(_NO_REPLY)
    elif kind is not Kind.CRON:
        return reply == _ALL_WELL
    return has_mark and len(reply) - len(_ALL_WELL) <= _ACKNOWLEDGEMENT_CHARS


class Chat(Recorder):
    ACTIONS = {
        **dict.fromkeys(("exec", "bash"), Action.SHELL),
        "read": Action.READ,
        **dict.fromkeys(("edit", "write", "apply_patch"), Action.EDIT),
    }

    effort: str = ""
    is_announcing: bool = False
    """A finished subagent set the turn off. It is offered a heartbeat's tools."""
    notifies: bool | None = None
    """Whether the run has sent a message through a tool, or has declined to."""
    openings: list[Opening] = []
    handovers: dict[int, Handover] = {}
    """By run."""

    def transcript(self) -> Transcript:
        return Transcript(self.finish(), tuple(self.openings), tuple(self.handovers.values()))

    def is_silent(self, reply: str) -> bool:
        if self.notifies is not None:
            return not self.notifies
        return silences(reply, self.runs[self.run].kind)

    def feed(self, event: Event, reader: Reader[Any]) -> None:
        message = event.message
        if event.type == "message" and message:
            if message.role == "assistant":
                self._response(event, message, reader)
            elif message.role == "toolResult":
                failed = bool(message.is_error or getattr(message.details, "exit_code", None))
                self.result(message.tool_call_id or "", message.text, failed=failed, images=message.images)
            elif message.role == "user":
                self._prompt(_time_of(event, message), message)
        elif event.type == "session":
            self.project = event.cwd or ""
            self.started = epoch(event.timestamp)
        elif event.type == "thinking_level_change":
            self.effort = event.thinking_level or ""
        elif event.type in ("compaction", "reset"):
            self.reset()
            self.retell(string(event.summary))
        elif event.type == "custom_message":
            self.inject(string(event.custom_type) or "reminder", string(event.content))
        elif message and message.usage:
            reader.note_activity(time_if_any(event.timestamp))

    def _prompt(self, time: float, message: Message) -> None:
        text = message.text
        self.hear(text)
        self.attach_images(message.images)
        source = string(message.provenance, "sourceTool")
        self.is_announcing = source == "subagent_announce" and self.current is not None
        if self.is_announcing:
            self.resume()
        else:
            envelope = _ENVELOPE.match(text, 0, _ENVELOPE_CHARS)
            self._begin(time, text[envelope.end() :] if envelope else text, source, message.provenance)
        self.notifies = None

    def _begin(self, time: float, prompt: str, source: str, provenance: Any) -> None:
        start = prompt[:_ENVELOPE_CHARS]
        if job := _CRON.match(start):
            task = prompt[job.end() :].partition("\nCurrent time:")[0]
            self.begin(Kind.CRON, time, task, job["id"], job["name"])
        elif source == "cron" or start.startswith("[OpenClaw cron wake]"):
            self.begin(Kind.CRON, time, prompt, string(provenance, "jobId") or CRON_WAKE, CRON_WAKE)
        elif source == "heartbeat" or any(mark in start for mark in _HEARTBEATS):
            self.begin(Kind.HEARTBEAT, time)
        elif "[Subagent Context]" in start:
            self.begin(Kind.SUBAGENT, time, prompt.rpartition("[Subagent Task]")[2].lstrip(": "))
        else:
            run = self.begin(Kind.INTERACTIVE, time, prompt)
            if source == "sessions_send":
                sender = _SENDER.match(string(provenance, "sourceSessionKey"))
                run.starter = Starter.AGENT
                run.started_by = sender[1] if sender else ""

    def _response(self, event: Event, message: Message, reader: Reader[Any]) -> None:
        if message.own and not self.is_announcing and string(message.own, "runId").startswith("announce:"):
            self.is_announcing = True
            self.resume()
        if message.provider == "openclaw" and not _has_tokens(message.usage):  # its own reply to a command
            return
        failed = message.stop_reason == "error"
        interrupted = message.stop_reason == "aborted"
        self.mark(failed=failed, interrupted=interrupted)
        time = _time_of(event, message)
        text = message.text
        request = None
        if message.usage and _has_tokens(message.usage):
            request = self._bill(_request(event, message, message.usage, time, text))
            request.words = self.reply(text)
            self._blocks(request, message.blocks)
        is_handed_over = self._note_guest(message, time, request)
        if request or failed or interrupted or is_handed_over:
            reader.note_answer(time)
        else:
            reader.note_activity(time)

    def _bill(self, request: Request) -> Request:
        request.effort = self.effort
        self.bill(request)
        run = self.runs[self.run]
        kind = Kind.HEARTBEAT if self.is_announcing else run.kind
        for position, opening in enumerate(self.openings):
            if opening.kind is kind:
                request.fixed_prompt = position
                return request
        has_history = bool(self.openings) and request.cut is not Cut.RESET
        request.fixed_prompt = len(self.openings)
        self.openings.append(Opening(kind, run.origin, 0 if has_history else _fixed_tokens(request)))
        return request

    def _blocks(self, request: Request, blocks: list[Block]) -> None:
        for block in blocks:
            if block.type == "thinking":
                request.thinks = True
            elif block.type == "toolCall":
                request.arguments += self._tool_call(block)

    def _tool_call(self, block: Block) -> float:
        name = block.name or "tool"
        arguments = block.arguments
        if name == "tool_call" and string(arguments, "id"):  # a deferred tool
            name = string(arguments, "id").rpartition(":")[2]
            arguments = dig(arguments, "args")
        if name == "message" and string(arguments, "action") in ("", "send", "broadcast"):
            self._notify(True)
        elif name == "heartbeat_respond":
            self._notify(self.notifies or dig(arguments, "notify") is True)
        server = name.partition("__")[0] if "__" in name else ""
        return self.call(block.id or "", name, arguments, server)

    def _notify(self, notifies: bool) -> None:
        self.notifies = notifies
        self.runs[self.run].silent = not notifies

    def _note_guest(self, message: Message, time: float, request: Request | None) -> bool:
        """Whether the turn ran on another agent."""
        thread = _CODEX_TURN.match(message.idempotency_key) if message.idempotency_key else None
        guest = "codex" if thread else _guest_of(message)
        if not guest or self.run < 0:
            return False
        if request is None:
            self.reply(message.text)
        earlier = self.handovers.get(self.run)
        prompt = earlier.prompt if earlier else 0
        if request:
            prompt = request.prompt
        self.handovers[self.run] = Handover(guest, self.run, time, (thread[1],) if thread else (), prompt)
        return True


def _guest_of(message: Message) -> str:
    """Some of these providers' APIs can also be called directly."""
    if message.api == "cli":
        return _GUESTS.get(message.provider or "", "claude-code")
    return _GUESTS.get(message.provider or "", "") if message.api is None else ""


def _has_tokens(usage: Usage | None) -> bool:
    return usage is not None and bool(usage.input or usage.output or usage.cache_read or usage.cache_write)


def _time_of(event: Event, message: Message) -> float:
    time = epoch(event.timestamp)
    milliseconds = message.timestamp
    if isinstance(milliseconds, float) and milliseconds / 1000 < time - _LONGEST_REQUEST_SECONDS:
        return time_if_any(milliseconds) or time
    return time


def _request(event: Event, message: Message, usage: Usage, time: float, text: str) -> Request:
    """A rewrite gives a message a new event id and time. A relay can give all responses one id."""
    counts = (usage.input or 0, usage.cache_read or 0, usage.cache_write or 0, usage.output or 0)
    moment = message.timestamp or event.timestamp
    if message.response_id or not message.timestamp:
        content = message.response_id or event.id
    else:
        content = text + "".join([block.id or "" for block in message.blocks])
    model = message.model or "unknown"
    return Request(
        checksum(f"{moment} {counts} {content}"),
        time,
        *counts,
        reasoning=usage.reasoning_tokens or 0,
        write_1h=usage.cache_write_1h or 0,
        logged_cost=number(usage.cost.total) if usage.cost else 0,
        model=f"{message.provider}/{model}" if message.provider else model,
    )


def _fixed_tokens(request: Request) -> int:
    prompt = request.prompt / RATIOS[family(request.model)].json
    size = max(1.0, prompt - request.said - request.retold)
    return int(float(f"{size:.2g}"))
