"""Reads one Codex rollout.

Old versions log usage only as `token_count` events, which repeat; new ones add a `token_usage_record`. Cached tokens
are inside `input_tokens`.
"""

import os
import re
from functools import lru_cache

from msgspec import field

from auditui.agents.codex.limits import Meter
from auditui.agents.codex.records import Info, Line, Payload, Text, Usage
from auditui.agents.codex.thread import SetUp, Thread
from auditui.agents.context import version_of
from auditui.agents.nested import dig, string
from auditui.agents.recorder import epoch, time_if_any
from auditui.model.requests import Request
from auditui.model.usage import BUILT_IN_TOOLS, CONFIGURED_SERVERS, FixedPrompt, Kind, Part, Piece, Run, Session
from auditui.scan.decoding import decode, decoder_of
from auditui.scan.log import LineReader, Log
from auditui.text.size import checksum, checksum_of, estimate

_LINES = decoder_of(Line)
_DEFERRING_MODELS = re.compile(r"gpt-(?:5\.[5-9]|[6-9])")
_PLAN_GUIDANCE = re.compile(r"^## (?:Planning|`update_plan`)\n.*?(?=^## |\Z)", re.DOTALL | re.MULTILINE)
"""Logged, but not sent by versions that offer no plan tool."""
_NO_PLAN_TOOL_SINCE = (0, 170)
_MORE_TOOLS_SINCE = (0, 120)
# Sizes of the unlogged schemas; the billed remainder scales them.
_DEFERRING_TOOLS = Piece(Part.TOOL_SCHEMAS, BUILT_IN_TOOLS, tokens=1400, is_guessed=True)
_ALL_TOOLS = Piece(Part.TOOL_SCHEMAS, BUILT_IN_TOOLS, tokens=3825, is_guessed=True)
_EARLY_TOOLS = Piece(Part.TOOL_SCHEMAS, BUILT_IN_TOOLS, tokens=2100, is_guessed=True)
_SKILL_ROOT = re.compile(r"^- `(r\d+)` = .*\n", re.MULTILINE)
_USUAL_TIERS = (None, "default", "auto", "standard")
_LOCAL_PROVIDERS = {"oss": "local", "ollama": "ollama", "ollama-chat": "ollama", "lmstudio": "lmstudio"}
_SHORT_BLOCK_CHARS = 1000
"""A shorter block differs by day and folder, and is not worth a tokenizer."""
_TEXTS_REMEMBERED = 32  # every session opens with the same few
_NO_LINE = b"\n\n"
_UNNEEDED_PAYLOADS = (
    b'{"type":"reasoning"',
    b'{"type":"agent_reasoning',
    b'{"type":"agent_message","message"',  # the event; an item of this type is a message between agents
    b'{"type":"user_message"',
    b'{"type":"task_started"',
    b'{"type":"exec_command_',
    b'{"full":',  # the state of the world
)


@lru_cache(maxsize=_TEXTS_REMEMBERED)
def _without_plan_guidance(instructions: str) -> str:
    return _PLAN_GUIDANCE.sub("", instructions)


@lru_cache(maxsize=_TEXTS_REMEMBERED)
def _with_roots_inline(listing: str) -> str:
    """A folder's line is sent only while one of its skills is listed, so it is booked to the first of them."""
    for root in _SKILL_ROOT.finditer(listing):
        entry = f"(file: {root[1]}/"
        if entry in listing:
            listing = listing.replace(root[0], "").replace(entry, f"{root[0].strip()} {entry}", 1)
    return listing


def _after_the_time(line: bytes) -> bytes:
    """The whole line, where its fields are not in the usual order."""
    return line[line.find(b",") :] if line.startswith(b'{"timestamp":') else line


def count_key(thread: str, mark: int) -> int:
    """The key of a request that only a `token_count` records. Unrelated threads can have equal numbers."""
    return checksum(f"{thread} {mark}")


class CodexLog(Log):
    session: Session = field(default_factory=Session)
    ancestors: list[str] = []
    marks: list[int] = []
    """A checksum of every `token_count`, by which its copies in forks are known."""
    meter: Meter = field(default_factory=Meter)


class CodexReader(LineReader[CodexLog]):
    LOG = CodexLog

    thread: Thread = field(default_factory=Thread)
    ancestors: list[str] = []
    marks: set[int] = set()
    meter: Meter = field(default_factory=Meter)
    own_from: int = 0
    """Lines before this ordinal are a subagent's copy of its parent's history."""
    provider: str = ""
    model: str = "unknown"
    effort: str = ""
    tier: str = ""
    has_records: bool = False
    attached: dict[str, Piece] = {}
    is_attaching: bool = True
    prompt_model: str = ""
    last_count: bytes = _NO_LINE
    last_context: bytes = _NO_LINE
    """The latest of each, without its time. Codex writes both again and again with no change."""

    @staticmethod
    def is_unneeded(line: bytes) -> bool:
        return line.startswith(_UNNEEDED_PAYLOADS, line.find(b"{", 1))

    def finish(self) -> CodexLog:
        session = self.thread.finish()
        session.id = session.id or os.path.basename(self.path).encode("utf-8", "replace").decode()
        return CodexLog(session=session, ancestors=self.ancestors, marks=sorted(self.marks), meter=self.meter)

    def feed(self, line: bytes) -> None:
        if line.endswith((self.last_count, self.last_context)):
            return
        record = decode(_LINES, line)
        payload = record.payload
        kind = record.type
        if payload is None:
            return
        if kind == "response_item":
            self._item(record, payload)
        elif kind == "event_msg":
            self._event(record, payload)
            if payload.type == "token_count":
                self.last_count = _after_the_time(line)
        elif kind == "turn_context":
            self.model = payload.model or self.model
            self.effort = payload.effort or ""
            self.last_context = _after_the_time(line)
        elif kind == "token_usage_record" and payload.usage:
            self.has_records = True
            name = payload.response_id or record.timestamp
            key = checksum_of(name, payload.thread_id or self.thread.id, payload.usage.counts())
            self._bill(record, key, payload.usage, payload.model)
        elif kind == "session_meta":
            self._meta(record, payload)
        elif kind == "compacted":
            self._compacted()
        elif b'_tokens"' in line:
            self.note_activity(time_if_any(record.timestamp))

    def _meta(self, record: Line, meta: Payload) -> None:
        thread = self.thread
        if thread.started:  # only the first describes the file
            if meta.id and meta.id != thread.id:
                self.ancestors.append(meta.id)
            return
        thread.started = epoch(record.timestamp)
        thread.id = meta.id or ""
        thread.project = meta.cwd or ""
        thread.version = meta.cli_version or ""
        thread.client = meta.originator or ""
        thread.continues = string(meta.history_base, "thread_id")
        self._read_source(meta)
        self.provider = _LOCAL_PROVIDERS.get(meta.model_provider or "", "")
        self.ancestors = [meta.forked_from_id] if meta.forked_from_id else []
        self.own_from = meta.subagent_history_start_ordinal or 0
        self.is_attaching = not thread.continues
        base = meta.base_instructions
        text = base.text if isinstance(base, Text) else base
        if text:
            if version_of(thread.version) >= _NO_PLAN_TOOL_SINCE:
                text = _without_plan_guidance(text)
            self.attached["base"] = Piece(Part.SYSTEM, "system prompt", self.keep(text))

    def _read_source(self, meta: Payload) -> None:
        thread = self.thread
        subagent = dig(meta.source, "subagent")
        if subagent is not None:
            thread.kind = Kind.SUBAGENT
            thread.parent = meta.parent_thread_id or string(subagent, "thread_spawn", "parent_thread_id")
            thread.role = (
                string(subagent, "thread_spawn", "agent_role") or string(subagent, "other") or string(subagent)
            )
            thread.is_reviewer = thread.role == "guardian" or meta.thread_source == "guardian_review"
        elif meta.source == "exec":
            thread.kind = Kind.SCRIPTED

    def _event(self, record: Line, event: Payload) -> None:
        kind = event.type
        if kind == "token_count":
            if event.info:
                self._token_count(record, event.info)
            self.meter.note(event.rate_limits, record.timestamp)
        elif kind == "item_completed" and event.item:
            self.thread.inner_call(event.item)
        elif kind == "thread_settings_applied" and event.thread_settings:
            tier = event.thread_settings.service_tier
            self.tier = "" if tier in _USUAL_TIERS else str(tier)
            if self.model == "unknown":
                self.model = event.thread_settings.model or self.model
        elif kind in ("turn_aborted", "task_complete") and (record.ordinal or 0) >= self.own_from:
            interrupted = kind == "turn_aborted"
            self.thread.mark(failed=bool(event.error), interrupted=interrupted)
            if event.error or interrupted:
                self.note_answer(time_if_any(record.timestamp))
            elif self.thread.words:  # an answer that no usage has followed
                self.note_activity(time_if_any(record.timestamp))

    def _token_count(self, record: Line, info: Info) -> None:
        last = info.last_token_usage
        if last is None:
            return
        mark = hash(last.counts() + (info.total_token_usage or Usage()).counts())
        if mark not in self.marks:
            if not self.has_records and last.input_tokens:
                self._bill(record, count_key(self.thread.id, mark), last, None)
            self.marks.add(mark)

    def _bill(self, record: Line, key: int, usage: Usage, model: str | None) -> None:
        prompt = usage.input_tokens or 0
        output = usage.output_tokens or 0
        if not prompt and not output:
            return
        read = min(prompt, usage.cached_input_tokens or 0)
        write = min(prompt - read, usage.cache_write_input_tokens or 0)
        model = model or self.model
        thread = self.thread
        request = Request(
            key=key,
            time=epoch(record.timestamp),
            fresh=prompt - read - write,
            read=read,
            write=write,
            output=output,
            reasoning=usage.reasoning_output_tokens or 0,
            words=thread.words,
            arguments=thread.arguments,
            model=f"{self.provider}/{model}" if self.provider else model,
            tier=self.tier,
            effort=self.effort,
        )
        if self.is_attaching or self.prompt_model != model:
            thread.use_fixed_prompt(self._fixed_prompt(model))
            self.is_attaching = False
            self.prompt_model = model
        thread.bill(request, thread.kind)
        thread.has_answered = not thread.arguments
        thread.words = thread.arguments = 0
        self.note_answer(request.time)

    def _fixed_prompt(self, model: str) -> FixedPrompt:
        fixed_prompt = tuple(self.attached.values())
        if "tools" in self.attached:
            return fixed_prompt
        if version_of(self.thread.version) < _MORE_TOOLS_SINCE:
            return (*fixed_prompt, _EARLY_TOOLS, CONFIGURED_SERVERS)
        if _DEFERRING_MODELS.match(model):
            return (*fixed_prompt, _DEFERRING_TOOLS)
        return (*fixed_prompt, _ALL_TOOLS, CONFIGURED_SERVERS)

    def _compacted(self) -> None:
        """Where there are usage records, the request just before this wrote the summary."""
        thread = self.thread
        if len(thread.requests) > 1 and self.has_records and not thread.requests[-1].arguments:
            *_, before, summary = thread.requests
            summary.model = before.model  # after a switch, the old model compacts and the new one is named
            if thread.runs[summary.run].kind is Kind.INTERACTIVE:
                thread.runs.append(Run(Kind.HOUSEKEEPING, summary.time, name="compaction"))
                summary.run = len(thread.runs) - 1
        thread.reset()
        self.is_attaching = True

    def _item(self, record: Line, item: Payload) -> None:
        thread = self.thread
        kind = item.type
        inherited = (record.ordinal or 0) < self.own_from
        if kind == "message":
            for block in thread.message(record, item, inherited):
                self._attach(block)
        elif kind.endswith("_output"):
            thread.tool_output(record, item)
        elif kind.endswith("_call") and item.call_id:
            thread.tool_call(item, inherited)
        elif kind == "additional_tools":
            self._attach(SetUp("tools", Part.TOOL_SCHEMAS, BUILT_IN_TOOLS, bytes(item.tools).decode()))
        elif kind == "agent_message":
            thread.agent_message(record, item, inherited)

    def _attach(self, block: SetUp) -> None:
        """Before the first request, or just after a compaction, it becomes part of every request."""
        text = _with_roots_inline(block.text) if block.part is Part.SKILLS else block.text
        if block.part is Part.SYSTEM:
            self.thread.spot_savers(text)
        if not self.is_attaching:
            self.thread.insert(block.part, block.name, text)
        elif block.part is Part.SYSTEM and len(text) < _SHORT_BLOCK_CHARS:
            self.attached[block.key] = Piece(block.part, block.name, tokens=round(estimate(text), -1))
        else:
            self.attached[block.key] = Piece(block.part, block.name, self.keep(text))
