"""Reads a Gemini CLI session.

A message is written again as its tool calls progress. `input` includes `cached`, and `output` excludes `thoughts`.
Rewinds and patches are not applied: what they remove was billed.
"""

import os
import re
from typing import Any

import msgspec
from msgspec import Struct, field

from auditui.agents.base import string
from auditui.agents.recorder import Count, Recorder, epoch
from auditui.model.usage import Kind, Part, Piece, Request
from auditui.scan.lines import decode, decoder_of
from auditui.scan.log import BAD_RECORD, LineLog, StoreLog
from auditui.text import json
from auditui.text.size import estimate

_SESSION_CONTEXT = re.compile(r"<session_context>.*</session_context>", re.DOTALL)
_CONTEXT = re.compile(r"--- Context from: (.+?) ---\n(.*?)--- End of Context from: \1 ---", re.DOTALL)
_IMPORT = re.compile(r"<!-- Imported from: (.+?) -->\n?(.*?)<!-- End of import from: \1 -->", re.DOTALL)
_PROCESS = re.compile(r"Process Group PGID: \d+")
_FAILED = re.compile(r"^Exit Code: [1-9]", re.MULTILINE)
_RECENT_MESSAGES = 64


class _Tokens(Struct):
    input: Count = 0
    output: Count = 0
    cached: Count = 0
    thoughts: Count = 0
    tool: Count = 0


class _Response(Struct):
    id: str = ""
    response: Any = None


class _Part(Struct, rename="camel"):
    text: str = ""
    thought: bool = False
    function_response: _Response | None = None
    inline_data: msgspec.Raw = msgspec.Raw()


class _Call(Struct, rename="camel"):
    agent_id: str | None = None
    id: str = ""
    name: str = ""
    args: Any = None
    result: list[_Part] | _Part | str | None = None


class _Update(Struct):
    messages: "list[_Line]" = []


class _Line(Struct, rename="camel"):
    id: str = ""
    type: str = ""
    timestamp: str | None = None
    content: str | list[_Part] | _Part | None = None
    tokens: _Tokens | None = None
    model: str | None = None
    tool_calls: list[_Call] = []
    session_id: str = ""
    start_time: str | None = None
    kind: str = ""
    messages: "list[_Line]" = []
    update: _Update | None = field(default=None, name="$set")


_LINES = decoder_of(_Line)


def _parts(content: str | list[_Part] | _Part | None) -> list[_Part]:
    return content if isinstance(content, list) else [content if isinstance(content, _Part) else _Part(content or "")]


class Chat(Recorder):
    kind: Kind = Kind.INTERACTIVE
    roles: dict[str, str] = {}
    seen: list[str] = []
    """The latest ids of messages and calls."""

    def feed(self, line: _Line, log: "GeminiJournal | GeminiDocument") -> None:
        if line.session_id and line.start_time:
            self.session.id, self.session.started = line.session_id, epoch(line.start_time)
            if line.kind == "subagent":
                self.kind, self.session.parent = Kind.SUBAGENT, os.path.basename(os.path.dirname(log.path))
        if line.type == "gemini":
            self._response(line)
        elif line.type == "user" and self._is_new(line.id):
            self._user(line, log)
        elif line.type == "info" and line.content == "Request cancelled.":
            self.mark(interrupted=True)
        elif line.type == "error":
            self.mark(failed=True)
        for message in line.update.messages if line.update else line.messages:
            try:
                self.feed(message, log)
            except BAD_RECORD:
                log.skipped += 1

    def _is_new(self, key: str) -> bool:
        if key in self.seen:
            return False
        self.seen = [*self.seen[-_RECENT_MESSAGES:], key]
        return True

    def _response(self, line: _Line) -> None:
        text, tokens = "".join(part.text for part in _parts(line.content) if not part.thought), line.tokens
        if tokens is None:  # history that a compression or a resume wrote again
            self.retold += estimate(text) * self._is_new(f"text:{line.id}")
        elif (tokens.input or tokens.output) and line.id not in self.seen:
            read, thoughts = min(tokens.cached or 0, tokens.input or 0), tokens.thoughts or 0
            fresh = (tokens.input or 0) - read + (tokens.tool or 0)
            request = Request(
                key=line.id,
                time=epoch(line.timestamp),
                model=line.model or "unknown",
                fresh=fresh,
                read=read,
                write=0,
                output=(tokens.output or 0) + thoughts,
                reasoning=thoughts,
            )
            self._is_new(line.id)
            self.bill(request, self.kind)
            self.mark(failed=False)
            request.words = self.reply(text)
        for call in line.tool_calls:
            if call.agent_id:
                self.roles[call.agent_id] = string(call.args, "agent_name") or call.name
            if self._is_new(call.id):
                size = self.call(call.id, call.name, call.args)
                if tokens and self.session.requests:
                    self.session.requests[-1].arguments += size
                else:
                    self.retold += size
            if call.id in self.open_calls:
                self._results(
                    [
                        part
                        for part in _parts(call.result)
                        if part.function_response and part.function_response.id == call.id
                    ]
                )

    def _results(self, parts: list[_Part]) -> None:
        for answer in (part.function_response for part in parts):
            # Before the first request, or after a compression, it is history that was written again.
            if answer and (answer.id in self.open_calls or self.cut or not self.session.requests):
                body = answer.response if isinstance(answer.response, dict) else {}
                text = body.get("output") or body.get("error")
                text = text if isinstance(text, str) else json.dumps(answer.response).decode()
                self.result(
                    answer.id,
                    text,
                    failed="error" in body or bool(_FAILED.search(text[-300:])),
                    core=_PROCESS.sub("", text),
                )

    def _user(self, line: _Line, log: "GeminiJournal | GeminiDocument") -> None:
        parts = _parts(line.content)
        text = "".join(part.text for part in parts)
        self.attach_images(sum(bool(part.inline_data) for part in parts))
        if any(part.function_response for part in parts):
            self._results(parts)
            return
        if opening := _SESSION_CONTEXT.search(text):  # a subagent gets it in the same message as its task
            self._context(opening[0], log)
            text = text.replace(opening[0], "").strip()
        for added in re.findall(r"<hook_context>.*?</hook_context>", text, re.DOTALL):
            self.spot_savers(added)
            self.inject("hook", added, is_hook=True)
            text = text.replace(added, "").strip()
        text, _, attached = text.partition("--- Content from referenced files ---")
        self.inject("attached files", attached)
        if "<state_snapshot>" in text:
            self.reset()
            self.retell(text)
        elif text:
            self.begin(self.kind, epoch(line.timestamp), text)
            self.hear(text)

    def _context(self, text: str, log: "GeminiJournal | GeminiDocument") -> None:
        pieces = [Piece(Part.SYSTEM, "folder listing", tokens=round(estimate(_CONTEXT.sub("", text)), -1))]
        for path, body in _CONTEXT.findall(text):
            pieces.append(Piece(Part.CONTEXT_FILES, path, log.keep(_IMPORT.sub(r"@\1", body).strip())))
            folder = path.replace("\\", "/").rpartition("/")[0]
            for name, imported in _IMPORT.findall(body):
                pieces.append(
                    Piece(
                        Part.CONTEXT_FILES, name if name[:1] in "/~" else f"{folder}/{name}", log.keep(imported.strip())
                    )
                )
        self.use_frame(tuple(pieces))


class GeminiJournal(LineLog):
    chat: Chat = field(default_factory=Chat)

    def feed(self, line: bytes) -> None:
        self.chat.feed(decode(_LINES, line), self)


class GeminiDocument(StoreLog):
    """The older form: one object with all messages."""

    chat: Chat = field(default_factory=Chat)

    def load(self, since: float) -> None:
        with open(self.path, "rb") as file:
            self.chat.feed(decode(_LINES, file.read()), self)
