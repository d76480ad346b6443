"""Reads one Codex rollout.

Usage comes after the response that it belongs to. Old versions log it only as `token_count` events, which repeat;
new ones add a `token_usage_record`. Cached tokens are inside `input_tokens`.
"""

import re
from functools import lru_cache
from typing import Any

from msgspec import field

from auditui.agents.base import string
from auditui.agents.codex.limits import Meter
from auditui.agents.codex.records import Completed, Info, Line, Payload, Text, Usage
from auditui.agents.context import version_of
from auditui.agents.recorder import Recorder, epoch, parse_arguments
from auditui.model.usage import CONFIGURED_SERVERS, Action, Frame, Kind, Part, Piece, Request, Run, Starter
from auditui.scan.lines import decode, decoder_of
from auditui.scan.log import LineLog
from auditui.text.mask import excerpt
from auditui.text.size import checksum, estimate

AGENTS_BLOCK = "AGENTS.md"
_LINES = decoder_of(Line)
_DEFERRING_MODELS = re.compile(r"gpt-(?:5\.[5-9]|[6-9])")
_PLAN_GUIDANCE = re.compile(r"^## (?:Planning|`update_plan`)\n.*?(?=^## |\Z)", re.DOTALL | re.MULTILINE)
"""Logged, but not sent by versions that offer no plan tool."""
_TAG = re.compile(r"""\s*<([a-zA-Z_ ]+?)(?: \w+="[^"]*")*>""")
_SKILL_ROOT = re.compile(r"^- `(r\d+)` = .*\n", re.MULTILINE)
_SKILL_NAME = re.compile(r"<name>(.*?)</name>")
_AUTOMATION = re.compile(r"^Automation ID: (\S+)|<automation_id>(.*?)</automation_id>", re.MULTILINE)
_EXIT_CODE = re.compile(r'(?:exited with code|Exit code:|"exit_code":) ?(\d+)')
_TALK_TAGS = ("turn_aborted", "subagent_notification", "user_action", "user_shell_command", "image")
BYTES_PER_LIMIT_TOKEN = 4
_HEADER_CHARS = 300
_TEXTS_REMEMBERED = 32  # every session opens with the same few
_UNNEEDED_PAYLOADS = (
    b'{"type":"reasoning"',
    b'{"type":"agent_reasoning',
    b'{"type":"agent_message","message"',  # the event; an item of this type is a message between agents
    b'{"type":"user_message"',
    b'{"type":"task_started"',
    b'{"type":"exec_command_',
    b'{"full":',  # the state of the world
)


def _text(content: list[Text] | str | dict[str, Any] | None) -> str:
    return "".join(part.text for part in content) if isinstance(content, list) else str(content or "")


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


class CodexLog(LineLog):
    recorder: Recorder = field(default_factory=Recorder)
    thread: str = ""
    ancestors: list[str] = []
    kind: Kind = Kind.INTERACTIVE
    own_from: int = 0
    """Lines before this ordinal are a subagent's copy of its parent's history."""
    model: str = "unknown"
    effort: str = ""
    tier: str = ""
    has_records: bool = False
    marks: set[int] = set()
    """Every `token_count` seen, so that repeats here and copies in forks are known."""
    opening: dict[str, Piece] = {}
    attaching: bool = True
    framed_for: str = ""
    response: float = 0
    words: float = 0
    last_had_calls: bool = False
    meter: Meter = field(default_factory=Meter)
    is_reviewer: bool = False

    @staticmethod
    def is_unneeded(line: bytes) -> bool:
        return line.startswith(_UNNEEDED_PAYLOADS, line.find(b"{", 1))

    def feed(self, line: bytes) -> None:
        record = decode(_LINES, line)
        payload, kind = record.payload, record.type
        if payload is None:
            return
        if kind == "response_item":
            self._item(record, payload)
        elif kind == "event_msg":
            self._event(record, payload)
        elif kind == "turn_context":
            self.model, self.effort = payload.model or self.model, payload.effort or ""
        elif kind == "token_usage_record" and payload.usage:
            self.has_records = True
            self._bill(record, payload.response_id or f"{self.thread}@{record.timestamp}", payload.usage, payload.model)
        elif kind == "session_meta":
            self._meta(record, payload)
        elif kind == "compacted":
            self._compacted()

    def _meta(self, record: Line, meta: Payload) -> None:
        if self.thread:
            self.ancestors += [meta.id] if meta.id and meta.id != self.thread else []
            return
        session, started = self.recorder.session, epoch(record.timestamp)
        self.thread = session.id = meta.id or self.path
        session.started, session.project, session.version = started, meta.cwd or "", meta.cli_version or ""
        session.continues = string(meta.history_base, "thread_id")
        self.ancestors = [meta.forked_from_id] if meta.forked_from_id else []
        self.own_from = meta.subagent_history_start_ordinal or 0
        self.attaching = not session.continues
        if isinstance(meta.source, dict) and "subagent" in meta.source:
            self.kind = Kind.SUBAGENT
            self.is_reviewer = string(meta.source, "subagent", "other") == "guardian"
            session.role = (
                string(meta.source, "subagent", "thread_spawn", "agent_role")
                or string(meta.source, "subagent", "other")
                or string(meta.source, "subagent")
            )
            session.parent = meta.parent_thread_id or string(
                meta.source, "subagent", "thread_spawn", "parent_thread_id"
            )
        elif meta.source == "exec":
            self.kind = Kind.SCRIPTED
        base = meta.base_instructions
        if text := base.text if isinstance(base, Text) else base:
            text = _without_plan_guidance(text) if version_of(session.version) >= (0, 170) else text
            self.opening["base"] = Piece(Part.SYSTEM, "system prompt", self.keep(text))

    def _event(self, record: Line, event: Payload) -> None:
        kind = event.type
        if kind == "token_count":
            if event.info:
                self._token_count(record, event.info)
            self.meter.note(event.rate_limits, record.timestamp)
        elif kind == "item_completed" and event.item:
            self._inner_call(event.item)
        elif kind == "thread_settings_applied" and event.thread_settings:
            tier = event.thread_settings.service_tier
            self.tier = tier if tier in ("priority", "fast", "flex") else ""
        elif (record.ordinal or 0) >= self.own_from and kind in ("turn_aborted", "task_complete"):
            self.recorder.mark(failed=bool(event.error), interrupted=kind == "turn_aborted")

    def _token_count(self, record: Line, info: Info) -> None:
        last, total = info.last_token_usage, info.total_token_usage or Usage()
        if last is None:
            return
        mark = hash(last.counts() + total.counts())
        if mark not in self.marks:
            if not self.has_records and last.input_tokens:
                self._bill(record, f"{self.thread}:{mark}", last, None)
            self.marks.add(mark)

    def _bill(self, record: Line, key: str, usage: Usage, model: str | None) -> None:
        prompt, output = usage.input_tokens or 0, usage.output_tokens or 0
        read = min(prompt, usage.cached_input_tokens or 0)
        write = min(prompt - read, usage.cache_write_input_tokens or 0)
        if not prompt and not output:
            return
        request = Request(key, epoch(record.timestamp), model or self.model, prompt - read - write, read, write, output)
        recorder = self.recorder
        if self.attaching or self.framed_for != request.model:
            recorder.use_frame(self._frame(request.model))
            self.attaching, self.framed_for = False, request.model
        recorder.bill(request, self.kind)
        request.reasoning, request.words = usage.reasoning_output_tokens or 0, self.words
        request.effort, request.tier = self.effort, self.tier
        self.last_had_calls = self.response > self.words
        request.arguments = self.response - self.words
        self.response, self.words = 0, 0

    def _frame(self, model: str) -> Frame:
        frame = tuple(self.opening.values())
        if "tools" in self.opening:
            return frame
        current = version_of(self.recorder.session.version) >= (0, 120)
        if current and _DEFERRING_MODELS.match(model):
            return (*frame, Piece(Part.TOOL_SCHEMAS, "built-in tools", tokens=1400, elastic=True))
        builtin = Piece(Part.TOOL_SCHEMAS, "built-in tools", tokens=3825 if current else 2100, elastic=True)
        return (*frame, builtin, CONFIGURED_SERVERS)

    def _compacted(self) -> None:
        recorder = self.recorder
        requests, runs = recorder.session.requests, recorder.session.runs
        if len(requests) > 1 and not self.last_had_calls and self.has_records:
            requests[-1].model = requests[-2].model  # after a switch, the old model compacts and the new one is named
            if runs[requests[-1].run].kind is Kind.INTERACTIVE:
                runs.append(Run(Kind.HOUSEKEEPING, requests[-1].time, name="compaction"))
                requests[-1].run = len(runs) - 1
        recorder.reset()
        self.attaching = True

    def _item(self, record: Line, item: Payload) -> None:
        recorder, kind = self.recorder, item.type
        inherited = self.own_from > (record.ordinal or 0)
        if kind == "message":
            self._message(record, item, inherited)
        elif kind.endswith("_output"):
            self._output(record, item)
        elif kind.endswith("_call") and item.call_id:
            tool, namespace = item.name or kind.removesuffix("_call"), item.namespace or ""
            server = (namespace or tool).split("__")[1] if (namespace or tool).startswith("mcp__") else ""
            arguments = parse_arguments(item.arguments) if isinstance(item.arguments, str) else item.arguments
            size = recorder.call(item.call_id, tool, arguments or item.input, server, unbilled=not inherited)
            if inherited:
                recorder.retold += size
            else:
                self.response += size
        elif kind == "additional_tools":
            self._context("tools", Part.TOOL_SCHEMAS, "built-in tools", bytes(item.tools).decode())
        elif kind == "agent_message":
            if recorder.run < 0 and not inherited:
                recorder.begin(self.kind, epoch(record.timestamp), _text(item.content).partition("Task name: ")[2])
            recorder.hear(_text(item.content))

    def _output(self, record: Line, item: Payload) -> None:
        recorder, call_id = self.recorder, item.call_id or ""
        text, images = _text(item.output) or bytes(item.tools).decode(), 0
        if isinstance(item.output, list):
            images = sum("image" in part.type for part in item.output)
            if record.metadata and record.metadata.fallback_token_limit_override:
                text = text[: BYTES_PER_LIMIT_TOKEN * record.metadata.fallback_token_limit_override]
        body = text.find("Output:\n", 0, _HEADER_CHARS)
        status = _EXIT_CODE.search(text, 0, body if body >= 0 else _HEADER_CHARS)
        call = recorder.open_calls.get(call_id)
        failed = bool(status and status[1] != "0") or bool(call and call.failed)
        recorder.result(call_id, text, failed=failed, core=text[max(body, 0) :], images=images)

    def _inner_call(self, inner: Completed) -> None:
        """Code-mode models call everything through one script; what it ran shows only in these events."""
        call = next(reversed(self.recorder.open_calls.values()), None)
        if call is None or call.name != "exec":
            return
        if inner.type == "CommandExecution" and isinstance(inner.command, list) and inner.command:
            command = "; ".join(filter(None, [call.label, str(inner.command[-1])]))
            call.label, call.call, call.failed = excerpt(command, 200), checksum(command), bool(inner.exit_code)
        elif inner.type == "McpToolCall":
            call.action, call.server, call.name = Action.MCP, str(inner.server), str(inner.tool)

    def _message(self, record: Line, message: Payload, inherited: bool) -> None:
        recorder = self.recorder
        blocks = message.content if isinstance(message.content, list) else [Text("text", message.content or "")]
        if message.role == "assistant":
            if inherited:
                return recorder.retell(_text(blocks))
            size = recorder.reply(_text(blocks))
            self.words, self.response = self.words + size, self.response + size
            return None
        labels = message.labels.content_item_kinds if message.labels else []
        prompt = ""
        for number, block in enumerate(blocks):
            label = labels[number] if number < len(labels) else ""
            recorder.attach_images("image" in block.type)
            if self._self_started(record, label, block.text, inherited):
                continue
            if not self._injected(message.role or "", label, block.text):
                prompt += block.text
        recorder.hear(prompt)
        tag = _TAG.match(prompt)
        if prompt and not inherited and not (tag and tag[1] in _TALK_TAGS):
            self._begin(epoch(record.timestamp), prompt)
        return None

    def _self_started(self, record: Line, label: str, text: str, inherited: bool) -> bool:
        tag = match[1] if (match := _TAG.match(text)) else ""
        if tag == "hook_prompt":
            starter, name = Starter.HOOK, "Stop"
        elif label.startswith("goal.") or tag == "goal_context" or (match and 'source="goal"' in match[0]):
            starter, name = Starter.GOAL, "goal"
        else:
            return False
        run, requests = self.recorder.current, self.recorder.session.requests
        is_waiting = run is not None and not (requests and requests[-1].time >= run.time and not self.last_had_calls)
        if not inherited and not is_waiting:
            self.recorder.go_on(starter, epoch(record.timestamp), text, kind=self.kind)
        self.recorder.inject(name, text, is_hook=True)
        return True

    def _injected(self, role: str, label: str, text: str) -> bool:
        """Books a block that Codex wrote itself; False for the user's own words."""
        tag = match[1] if (match := _TAG.match(text)) else ""
        if text.startswith("# AGENTS.md instructions") or tag == "user_instructions":
            self._context("agents", Part.CONTEXT_FILES, AGENTS_BLOCK, text)
        elif tag == "skill" and (name := _SKILL_NAME.search(text)):
            self.recorder.insert(Part.SKILLS, name[1], text)
        elif tag == "skills_instructions":
            self._context(tag, Part.SKILLS, "skill listing", _with_roots_inline(text))
        elif label == "model.base_instructions":
            self._context("base", Part.SYSTEM, "system prompt", text)
        elif label.startswith("hooks."):
            self.recorder.spot_savers(text)
            self.recorder.inject("hook", text, is_hook=True)
        elif role == "developer" or tag in ("environment_context", "recommended_plugins"):
            self.recorder.spot_savers(text)
            self._context(label or tag or str(checksum(text[:40])), Part.SYSTEM, "system prompt", text)
        else:
            return False
        return True

    def _context(self, key: str, part: Part, name: str, text: str) -> None:
        if not self.attaching:
            at = len(self.recorder.session.items)
            self.recorder.insert(part, name, text)
            self.recorder.session.items[at].skill = ""
        elif len(text) < 1000 and part is Part.SYSTEM:  # differs by day and folder, and is not worth a tokenizer
            self.opening[key] = Piece(part, name, tokens=round(estimate(text), -1))
        else:
            self.opening[key] = Piece(part, name, self.keep(text))

    def _begin(self, time: float, prompt: str) -> None:
        automation = _AUTOMATION.search(prompt, 0, _HEADER_CHARS) if "utomation" in prompt[:_HEADER_CHARS] else None
        if automation and self.kind is not Kind.SUBAGENT:
            job = automation[1] or automation[2]
            self.recorder.begin(Kind.CRON if automation[1] else Kind.HEARTBEAT, time, prompt, job, job)
        elif self.is_reviewer:
            self.recorder.begin(self.kind, time, prompt, name="approval reviews")
            self.recorder.session.runs[-1].starter = Starter.REVIEWER
        else:
            self.recorder.begin(self.kind, time, prompt)
