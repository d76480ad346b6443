"""Reads OpenClaw's transcript events, which have one shape in files, archives and databases."""

import re
from typing import Any

from msgspec import Struct, field

from auditui.agents.base import dig, string
from auditui.agents.recorder import Count, Recorder, epoch
from auditui.model.usage import Kind, Request, Starter
from auditui.scan.lines import decode, decoder_of

CRON_WAKE = "cron wake"
"""The origin of a run that a `systemEvent` job set off; the transcript does not say which."""

_CRON = re.compile(r"\[cron:(\S+) ?(.*?)\] ")
_ENVELOPE = re.compile(r"(?:[\w ]+\(untrusted[^\n]*\n```json\n.*?\n```\s*|\[[^\]\n]*\d\d:\d\d[^\]\n]*\] )+", re.DOTALL)
_HEARTBEATS = ("[OpenClaw heartbeat poll]", "Read HEARTBEAT.md if it exists")
_ENVELOPE_CHARS = 4000


class Usage(Struct, rename="camel", gc=False):
    input: Count = 0
    output: Count = 0
    cache_read: Count = 0
    cache_write: Count = 0
    cache_write_1h: Count = field(default=0, name="cacheWrite1h")
    reasoning_tokens: Count = 0


class Block(Struct, gc=False):
    type: str = ""
    text: str = ""
    id: str = ""
    name: str = ""
    arguments: Any = None


class Details(Struct, rename="camel", gc=False):
    exit_code: Any = None


class Message(Struct, rename="camel", gc=False):
    role: str = ""
    content: str | list[Block] | None = None
    provider: str | None = None
    model: str | None = None
    usage: Usage | None = None
    response_id: str | None = None
    stop_reason: str | None = None
    tool_call_id: str | None = None
    is_error: bool | None = False
    details: Details | list[Any] | str | None = None
    provenance: Any = None
    own: Any = field(default=None, name="__openclaw")


class Event(Struct, rename="camel", gc=False):
    type: str = ""
    id: str | None = None
    timestamp: str | float | None = None
    cwd: str | None = None
    message: Message | None = None
    thinking_level: str | None = None
    summary: Any = None
    custom_type: Any = None
    content: Any = None


_EVENTS = decoder_of(Event)


def read_event(line: bytes | str) -> Event:
    return decode(_EVENTS, line)


def _text(content: str | list[Block] | None) -> str:
    return "".join([block.text for block in content]) if isinstance(content, list) else content or ""


def _images(content: str | list[Block] | None) -> int:
    return [block.type for block in content].count("image") if isinstance(content, list) else 0


class Transcript(Recorder):
    effort: str = ""
    announcements: list[int] = []
    """Requests that a finished subagent set off. They are offered a heartbeat's tools."""
    announcing: bool = False

    def feed(self, event: Event) -> None:
        message = event.message
        if event.type == "message" and message:
            if message.role == "assistant":
                self._response(event, message)
            elif message.role == "toolResult":
                failed = bool(message.is_error or (isinstance(message.details, Details) and message.details.exit_code))
                self.result(
                    message.tool_call_id or "", _text(message.content), failed=failed, images=_images(message.content)
                )
            elif message.role == "user":
                self._prompt(epoch(event.timestamp), message)
        elif event.type == "session":
            self.session.id, self.session.project = event.id or self.session.id, event.cwd or ""
            self.session.started = epoch(event.timestamp)
        elif event.type == "thinking_level_change":
            self.effort = event.thinking_level or ""
        elif event.type in ("compaction", "reset"):
            self.reset()
            self.retell(str(event.summary or ""))
        elif event.type == "custom_message" and isinstance(event.content, str):
            self.inject(string(event.custom_type) or "reminder", event.content)

    def _prompt(self, time: float, message: Message) -> None:
        text, source = _text(message.content), string(message.provenance, "sourceTool")
        self.hear(text)
        self.attach_images(_images(message.content))
        self.announcing = source == "subagent_announce" and self.current is not None
        envelope = _ENVELOPE.match(text, 0, _ENVELOPE_CHARS)
        prompt = text[envelope.end() :] if envelope else text
        start = prompt[:_ENVELOPE_CHARS]
        if self.announcing:
            self.resume()
        elif job := _CRON.match(start):
            self.begin(Kind.CRON, time, prompt[job.end() :].partition("\nCurrent time:")[0], job[1], job[2])
        elif source == "cron" or start.startswith("[OpenClaw cron wake]"):
            self.begin(Kind.CRON, time, start, string(message.provenance, "jobId") or CRON_WAKE, CRON_WAKE)
        elif source == "heartbeat" or any(mark in start for mark in _HEARTBEATS):
            self.begin(Kind.HEARTBEAT, time)
        elif "[Subagent Context]" in start:
            self.begin(Kind.SUBAGENT, time, prompt.rpartition("[Subagent Task]")[2].lstrip(": "))
        else:
            self.begin(Kind.INTERACTIVE, time, prompt)
            if source == "sessions_send":
                run = self.session.runs[-1]
                run.starter = Starter.AGENT
                run.started_by = string(message.provenance, "sourceSessionKey").removeprefix("agent:").partition(":")[0]

    def _response(self, event: Event, message: Message) -> None:
        usage = message.usage or Usage()
        tokens = (usage.input or 0, usage.cache_read or 0, usage.cache_write or 0, usage.output or 0)
        if message.own and string(message.own, "runId").startswith("announce:") and not self.announcing:
            self.announcing = True
            self.resume()
        if message.provider != "openclaw":
            self.mark(failed=message.stop_reason == "error", interrupted=message.stop_reason == "aborted")
        if not any(tokens):
            return
        key = message.response_id or f"{event.id}@{event.timestamp}"
        model = message.model or "unknown"
        model = f"{message.provider}/{model}" if message.provider else model
        request = self.bill(Request(key, epoch(event.timestamp), model, *tokens, effort=self.effort))
        request.reasoning, request.write_1h = usage.reasoning_tokens or 0, usage.cache_write_1h or 0
        if self.announcing:
            self.announcements.append(len(self.session.requests) - 1)
        request.words = self.reply(_text(message.content))
        blocks = message.content if isinstance(message.content, list) else []
        for block in blocks:
            if block.type == "toolCall":
                request.arguments += self._call(block)
            elif block.type == "thinking":
                request.thought = 1

    def _call(self, block: Block) -> float:
        name, arguments = block.name, block.arguments
        if name == "tool_call" and string(arguments, "id"):  # a deferred tool
            name, arguments = string(arguments, "id").rpartition(":")[2], dig(arguments, "args")
        return self.call(block.id, name, arguments, name.partition("__")[0] if "__" in name else "")
