"""Reads one Claude Code transcript. Logs of 2025 keep subagents inline, as side chains."""

import os

from msgspec import Struct, field
from msgspec.structs import replace

from auditui.agents.calls import server_in
from auditui.agents.claude_code import responses
from auditui.agents.claude_code.chain import DESKTOP_CLIENT, Chain
from auditui.agents.claude_code.limits import lock_out
from auditui.agents.claude_code.records import Attachment, Line, Message, ModelUsage, Shape, Tool, text_of
from auditui.agents.nested import array, string
from auditui.agents.recorder import epoch, time_if_any
from auditui.agents.totals import TALK_PROMPT, chore
from auditui.model.usage import FixedPrompt, LimitReading, Part, Piece, Session
from auditui.scan.decoding import decode, decoder_of
from auditui.scan.log import LineReader, Log
from auditui.text.size import estimate

DEFERRED_LISTING = "deferred tool names"
_MAIN = ""
"""The key of the conversation that is no side chain."""
_LINES = decoder_of(Line)
_TOOLS = decoder_of(Tool)
_LISTINGS = {
    "skill_listing": (Part.SKILLS, "skill listing"),
    "deferred_tools_delta": (Part.SYSTEM, DEFERRED_LISTING),
    "agent_listing_delta": (Part.SYSTEM, "agent listing"),
}
_ATTACHED_FILES = {
    **dict.fromkeys(("file", "directory", "selected_lines_in_ide"), "attached files"),
    "edited_text_file": "changed files",
}
_BULKY = (b'{"type":"api-request-blob"', b'{"type":"file-history-snapshot"')
_RECENT_REQUESTS = 8


class ClosingTotal(Struct):
    """What Claude Code writes when it exits. It is cumulative, so only the last one counts."""

    by_model: dict[str, ModelUsage]
    """By the name that was asked for."""
    time: float
    """That of the last request before it."""


class ClaudeLog(Log):
    main: Session | None = None
    helpers: list[Session] = []
    total: ClosingTotal | None = None
    answered_as: dict[str, str] = {}
    """The model that answered, by the name that was asked for."""
    forked_from: str = ""
    schedules: dict[str, str] = {}
    limits: list[LimitReading] = []

    @property
    def sessions(self) -> list[Session]:
        return [self.main, *self.helpers] if self.main else self.helpers


class ClaudeReader(LineReader[ClaudeLog]):
    LOG = ClaudeLog

    chains: dict[str, Chain] = {}
    chain_of_line: dict[str, str] = {}
    shapes: dict[str, FixedPrompt] = {}
    """The system prompt and tools, by their hash."""
    shape_of_request: dict[str, str] = {}
    opens_with_queue: bool = False
    """Before 2.1, the only mark of a headless run."""
    log: ClaudeLog = field(default_factory=ClaudeLog)

    @staticmethod
    def is_unneeded(line: bytes) -> bool:
        return line.endswith(b'"type":"progress","data":', 0, line.find(b"{", 1)) or line.startswith(_BULKY)

    def finish(self) -> ClaudeLog:
        log = replace(self.log, helpers=[])
        for key, chain in self.chains.items():
            if not chain.requests:
                continue
            if key == _MAIN:
                log.main = chain.finish()
            else:
                log.helpers.append(chain.finish())
            for name, requests in chain.side_requests.items():
                log.helpers.append(chore(f"{chain.id}/{name}", chain.id, name, requests, TALK_PROMPT))
        return log

    def feed(self, line: bytes) -> None:
        record = decode(_LINES, line)
        kind = record.type
        if kind == "assistant" and record.message:
            self._assistant(record, record.message)
        elif kind == "user" and record.message:
            self._chain(record).user(record, record.message)
        elif kind == "attachment" and record.attachment:
            self._attachment(record, record.attachment)
        elif kind == "system":
            self._system(record)
        elif kind == "api-request" and record.shape_hash:
            self.shape_of_request[str(record.id)] = record.shape_hash
            if len(self.shape_of_request) > _RECENT_REQUESTS:
                del self.shape_of_request[next(iter(self.shape_of_request))]
        elif kind == "api-request-shape" and record.shape and record.shape_hash:
            self.shapes[record.shape_hash] = self._shape(record.shape)
        elif kind == "cost-state":
            self.log.total = ClosingTotal(record.model_usage or {}, self.last_answer)
        elif kind == "queue-operation":
            self.opens_with_queue |= not self.chains
        elif kind == "assistant" or b'_tokens"' in line:
            self.note_activity(time_if_any(record.timestamp))

    def _chain(self, record: Line) -> Chain:
        key = _MAIN
        if record.is_sidechain:
            key = record.agent_id or self.chain_of_line.get(record.parent_uuid or "") or record.uuid or "side"
            if not record.agent_id:
                self.chain_of_line[record.uuid or ""] = key
        if key not in self.chains:
            self.chains[key] = self._new_chain(record, key)
        chain = self.chains[key]
        if not chain.project and record.entrypoint != DESKTOP_CLIENT:
            chain.project = record.cwd or ""
        return chain

    def _new_chain(self, record: Line, key: str) -> Chain:
        stem = os.path.basename(self.path).removesuffix(".jsonl")
        chain = Chain(id=stem, headless=self.opens_with_queue, client=record.entrypoint or "")
        if key != _MAIN:
            chain.parent = record.session_id or ""
            if not stem.startswith("agent-"):
                chain.id = f"{stem}/{key}"
        return chain

    def _assistant(self, record: Line, message: Message) -> None:
        chain = self._chain(record)
        usage = message.usage
        if message.model == "<synthetic>":
            self._notice(chain, record, text_of(message.content))
            return
        response = responses.continued(chain, record, message, usage) if usage else None
        if usage is None or (response is None and usage.is_empty):
            self.note_activity(time_if_any(record.timestamp))
            return
        if response is None:
            self._choose_fixed_prompt(chain, record)
            response = responses.first_line(chain, record, message, usage)
            self._note_request(chain, record)
        responses.add_line(chain, response, message, usage)

    def _notice(self, chain: Chain, record: Line, text: str) -> None:
        """Claude Code's own word on a request that failed."""
        self.note_answer(time_if_any(record.timestamp))
        if text.startswith("API Error"):
            chain.mark(failed=True)
        limit = lock_out(text, epoch(record.timestamp)) if record.error == "rate_limit" else None
        if limit is None:
            return
        is_repeat = limit.resets_at and self.log.limits and self.log.limits[-1].resets_at == limit.resets_at
        if not is_repeat:
            self.log.limits.append(limit)

    def _choose_fixed_prompt(self, chain: Chain, record: Line) -> None:
        shape = self.shape_of_request.get(record.request_ref or "", chain.shape or "")
        if chain.is_attaching or shape != chain.shape:
            sent = self.shapes.get(shape, ())
            attached = [piece for kind, piece in chain.attached.items() if not (sent and kind == "prompt_snapshot")]
            chain.use_fixed_prompt((*sent, *attached))
            chain.is_attaching = False
            chain.shape = shape

    def _note_request(self, chain: Chain, record: Line) -> None:
        request = chain.requests[-1]
        self.note_answer(request.time)
        chain.version = record.version or ""
        if record.requested_model:
            self.log.answered_as[record.requested_model] = request.model
        if record.request_session_id and record.request_session_id != record.session_id:
            self.log.forked_from = record.request_session_id
        elif not chain.started:
            chain.started = request.time

    def _system(self, record: Line) -> None:
        chain = self._chain(record)
        if record.subtype == "compact_boundary":
            chain.reset()
            chain.is_attaching = True
        elif record.subtype == "stop_hook_summary" and len(array(record.hook_infos)) == 1:
            chain.name_stop_hook(string(record.hook_infos[0], "command"))
        elif record.subtype == "scheduled_task_fire":
            self.log.schedules[str(record.task_id)] = str(record.cron or "")

    def _attachment(self, record: Line, attachment: Attachment) -> None:
        chain = self._chain(record)
        kind = attachment.type
        text = "".join(text_of(part.content) for part in record.rendered or [])
        if kind.startswith("hook_"):
            chain.hook(attachment, text)
        elif kind == "queued_command":
            chain.hear(text or string(attachment.prompt))
        elif kind in _ATTACHED_FILES:
            stored = string(attachment.snippet) or string(attachment.content, "file", "content")
            chain.inject(_ATTACHED_FILES[kind], text or stored)
        elif kind == "nested_memory":
            chain.insert(Part.CONTEXT_FILES, attachment.path, text)
        elif kind == "deferred_tools_record":
            chain.insert(Part.TOOL_SCHEMAS, "schemas loaded on demand", b"".join(attachment.entries).decode())
        elif kind == "max_turns_reached":
            chain.mark(failed=True)
        elif chain.is_attaching:
            self._attach(chain, attachment, text)
        elif kind == "instructions":
            for file in attachment.files:
                chain.insert(Part.CONTEXT_FILES, file.path, file.content)
        else:
            chain.inject(kind.replace("_", " "), text)

    def _attach(self, chain: Chain, attachment: Attachment, text: str) -> None:
        """What comes before the first request, or just after a compaction, is part of every request."""
        kind = attachment.type
        if kind == "instructions":
            for file in attachment.files:
                chain.attached[file.path] = Piece(Part.CONTEXT_FILES, file.path, self.keep(file.content))
        elif kind == "prompt_snapshot":
            chain.attached[kind] = Piece(Part.SYSTEM, "system prompt", self.keep("".join(attachment.system_prompt)))
        elif kind in _LISTINGS:
            part, name = _LISTINGS[kind]
            listing = string(attachment.content) or "\n".join(attachment.added_lines)
            chain.attached[kind] = Piece(part, name, self.keep(listing))
        elif text and not chain.requests:
            # Rounded, so that sessions which differ only in a date share their fixed prompt.
            chain.attached[kind] = Piece(Part.SYSTEM, "reminders", tokens=round(estimate(text), -1))
        elif kind not in chain.attached:
            chain.inject(kind.replace("_", " "), text)

    def _shape(self, shape: Shape) -> FixedPrompt:
        pieces = [Piece(Part.SYSTEM, "system prompt", self.keep(text_of(shape.system)))]
        for schema in shape.tools:
            tool = _TOOLS.decode(schema)
            if not tool.defer_loading:
                text = self.keep(bytes(schema).decode())
                pieces.append(Piece(Part.TOOL_SCHEMAS, tool.name, text, server=server_in(tool.name)))
        return tuple(pieces)
