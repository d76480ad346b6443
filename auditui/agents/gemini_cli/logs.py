"""Reads a Gemini CLI session.

A message is written again as its tool calls progress. `input` includes `cached`, and `output` excludes `thoughts`.
Rewinds and patches are not applied: what they remove was billed.
"""

import os
import re
from typing import Any

import msgspec
from msgspec import Struct, field

from auditui.agents.nested import dig, string
from auditui.agents.recorder import Count, Recorder, epoch, time_if_any
from auditui.model.requests import Request
from auditui.model.usage import Action, Kind, Part, Piece, Session
from auditui.scan.decoding import decode, decoder_of
from auditui.scan.log import BAD_RECORD, LineReader, Log, Reader, StoreReader
from auditui.text import json
from auditui.text.size import checksum, estimate

_SESSION_CONTEXT = re.compile(r"<session_context>.*</session_context>", re.DOTALL)
_HOOK_CONTEXT = re.compile(r"<hook_context>.*?</hook_context>", re.DOTALL)
_ATTACHED_FILES = "--- Content from referenced files ---"
_CONTEXT = re.compile(r"--- Context from: (.+?) ---\n(.*?)--- End of Context from: \1 ---", re.DOTALL)
_IMPORT = re.compile(r"<!-- Imported from: (.+?) -->\n?(.*?)<!-- End of import from: \1 -->", re.DOTALL)
_PROCESS = re.compile(r"Process Group PGID: \d+")
_FAILED = re.compile(r"^Exit Code: [1-9]", re.MULTILINE)
_FOOTER_CHARS = 300
_RECENT_IDS = 64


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
    id: str = ""
    name: str = ""
    args: Any = None
    result: list[_Part] | _Part | str | None = None
    agent_id: str | None = None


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
    if isinstance(content, list):
        return content
    return [content if isinstance(content, _Part) else _Part(content or "")]


class GeminiLog(Log):
    session: Session = field(default_factory=Session)
    roles: dict[str, str] = {}
    """The kind of each subagent that it started, by the subagent's id."""


class _Chat(Recorder):
    ACTIONS = {
        "run_shell_command": Action.SHELL,
        **dict.fromkeys(("read_file", "read_many_files"), Action.READ),
        **dict.fromkeys(("replace", "write_file"), Action.EDIT),
    }
    SKILL_TOOL = "activate_skill"

    kind: Kind = Kind.INTERACTIVE
    roles: dict[str, str] = {}
    seen: list[str] = []
    """The latest ids of prompts, billed responses and calls."""
    last_unbilled: str = ""

    def log(self) -> GeminiLog:
        return GeminiLog(session=self.finish(), roles=self.roles)

    def feed(self, line: _Line, reader: Reader[GeminiLog]) -> None:
        if line.session_id and line.start_time:
            self.id = line.session_id
            self.started = epoch(line.start_time)
            if line.kind == "subagent":
                self.kind = Kind.SUBAGENT
                self.parent = os.path.basename(os.path.dirname(reader.path))
        if line.type == "gemini":
            self._response(line, reader)
        elif line.type == "user" and self._is_new(line.id):
            self._user(line, reader)
        elif line.type == "info" and line.content == "Request cancelled.":
            self.mark(interrupted=True)
        elif line.type == "error":
            self.mark(failed=True)
            reader.note_answer(time_if_any(line.timestamp))
        elif line.tokens:
            reader.note_activity(time_if_any(line.timestamp))
        for message in line.update.messages if line.update else line.messages:
            try:
                self.feed(message, reader)
            except BAD_RECORD:
                reader.skipped += 1

    def _is_new(self, key: str) -> bool:
        if key in self.seen:
            return False
        self.seen = [*self.seen[-_RECENT_IDS:], key]
        return True

    def _response(self, line: _Line, reader: Reader[GeminiLog]) -> None:
        text = "".join(part.text for part in _parts(line.content) if not part.thought)
        tokens = line.tokens
        if tokens is None:  # history that a compression or a resume wrote again
            if line.id != self.last_unbilled:
                self.retell(text)
            self.last_unbilled = line.id
            if line.model:
                reader.note_activity(time_if_any(line.timestamp))
        elif (tokens.input or tokens.output) and line.id not in self.seen:
            request = self.bill(_request(line, tokens), self.kind)
            self._is_new(line.id)
            self.mark(failed=False)
            request.words = self.reply(text)
            reader.note_answer(request.time)
        for call in line.tool_calls:
            self._tool_call(call, is_billed=tokens is not None)

    def _tool_call(self, call: _Call, is_billed: bool) -> None:
        if call.agent_id:
            self.roles[call.agent_id] = string(call.args, "agent_name") or call.name
        if self._is_new(call.id):
            size = self.call(call.id, call.name, call.args)
            if is_billed and self.requests:
                self.requests[-1].arguments += size
            else:
                self.retold += size
        for part in _parts(call.result):
            answer = part.function_response
            if answer and answer.id == call.id and call.id in self.open_calls:
                self._answer(answer)

    def _answer(self, answer: _Response) -> None:
        text = string(answer.response, "output") or string(answer.response, "error")
        text = text or json.dumps(answer.response).decode()
        failed = dig(answer.response, "error") is not None or bool(_FAILED.search(text[-_FOOTER_CHARS:]))
        self.result(answer.id, text, failed=failed, core=_PROCESS.sub("", text))

    def _user(self, line: _Line, reader: Reader[GeminiLog]) -> None:
        parts = _parts(line.content)
        self.attach_images(sum(bool(part.inline_data) for part in parts))
        answers = [part.function_response for part in parts if part.function_response]
        is_retold = self.cut or not self.requests
        for answer in answers:
            if answer.id in self.open_calls or is_retold:
                self._answer(answer)
        if answers:
            return
        text = self._without_additions("".join(part.text for part in parts), reader)
        if "<state_snapshot>" in text:
            self.reset()
            self.retell(text)
        elif text:
            self.begin(self.kind, epoch(line.timestamp), text)
            self.hear(text)

    def _without_additions(self, text: str, reader: Reader[GeminiLog]) -> str:
        """Books what Gemini CLI added to a message, and returns the words of its author."""
        if opening := _SESSION_CONTEXT.search(text):  # a subagent gets it in the same message as its task
            self._context(opening[0], reader)
            text = text.replace(opening[0], "")
        for added in _HOOK_CONTEXT.findall(text):
            self.spot_savers(added)
            self.inject("hook", added, is_hook=True)
            text = text.replace(added, "")
        text, _, attached = text.partition(_ATTACHED_FILES)
        self.inject("attached files", attached)
        return text.strip()

    def _context(self, text: str, reader: Reader[GeminiLog]) -> None:
        # Rounded, so that sessions which differ only in a date share their fixed prompt.
        pieces = [Piece(Part.SYSTEM, "folder listing", tokens=round(estimate(_CONTEXT.sub("", text)), -1))]
        for path, body in _CONTEXT.findall(text):
            pieces.append(Piece(Part.CONTEXT_FILES, path, reader.keep(_IMPORT.sub(r"@\1", body).strip())))
            folder = path.replace("\\", "/").rpartition("/")[0]
            for name, imported in _IMPORT.findall(body):
                whole_name = name if name.startswith(("/", "~")) else f"{folder}/{name}"
                pieces.append(Piece(Part.CONTEXT_FILES, whole_name, reader.keep(imported.strip())))
        self.use_fixed_prompt(tuple(pieces))


def _request(line: _Line, tokens: _Tokens) -> Request:
    prompt = tokens.input or 0
    read = min(tokens.cached or 0, prompt)
    thoughts = tokens.thoughts or 0
    return Request(
        key=checksum(f"{line.id} {prompt}"),
        time=epoch(line.timestamp),
        fresh=prompt - read + (tokens.tool or 0),
        read=read,
        write=0,
        output=(tokens.output or 0) + thoughts,
        reasoning=thoughts,
        model=line.model or "unknown",
    )


class JournalReader(LineReader[GeminiLog]):
    LOG = GeminiLog
    chat: _Chat = field(default_factory=_Chat)

    def feed(self, line: bytes) -> None:
        self.chat.feed(decode(_LINES, line), self)

    def finish(self) -> GeminiLog:
        return self.chat.log()


class DocumentReader(StoreReader[GeminiLog]):
    """For the older form: one object with all messages."""

    LOG = GeminiLog

    def load(self, earlier: GeminiLog | None) -> GeminiLog:
        chat = _Chat()
        with open(self.path, "rb") as file:
            chat.feed(decode(_LINES, file.read()), self)
        return chat.log()
