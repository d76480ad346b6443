"""Reads one Claude Code transcript.

A response is written as one line per content block, each with the whole usage, and early lines can hold a
placeholder for the output. Logs of 2025 keep subagents inline, as side chains.
"""

import os
import re

from msgspec import Struct

from auditui.agents.base import array, string
from auditui.agents.claude_code.limits import lock_out
from auditui.agents.claude_code.records import Attachment, Block, Line, Message, Shape, Text, Tool
from auditui.agents.recorder import Recorder, epoch
from auditui.model.usage import Frame, Kind, LimitReading, Part, Piece, Request, Starter
from auditui.scan.lines import decode, decoder_of
from auditui.scan.log import LineLog
from auditui.text.mask import excerpt
from auditui.text.size import estimate

DEFERRED_LISTING = "deferred tool names"
WARM_UP = "warm-up"
_LINES = decoder_of(Line)
_TOOLS = decoder_of(Tool)
_NOT_PROMPTS = ("<local-command-", "<bash-", "<system-reminder>", "Caveat: The messages below")
_FOLLOW_UPS = ("<task-notification>", "<bash-notification>")
_TEAMMATE = re.compile(r'<teammate-message(?: teammate_id="([^"]*)")?')
_STOP_HOOK = re.compile(r"(\w*Stop) hook feedback:\s*(?:\[(.+?)\]: )?")
_SPEAKING_EVENTS = ("SessionStart", "UserPromptSubmit")
"""The plain output of other hooks is not sent."""
_SKILL_BODY = re.compile(r"Base directory for this skill: .*?([^/\\\n]+)[/\\]?\n")
_COMMAND = re.compile(r"<command-(?:name|args)>(.*?)</command-", re.DOTALL)
_LISTINGS = {
    "skill_listing": (Part.SKILLS, "skill listing"),
    "deferred_tools_delta": (Part.SYSTEM, DEFERRED_LISTING),
    "agent_listing_delta": (Part.SYSTEM, "agent listing"),
}
_RECENT_RESPONSES = 32
_BULKY = (b'{"type":"api-request-blob"', b'{"type":"file-history-snapshot"')


def _text(content: str | list[Text] | list[Block] | dict[str, object] | None) -> str:
    return (
        content if isinstance(content, str) else "".join(b.text for b in content) if isinstance(content, list) else ""
    )


def _server(tool: str) -> str:
    return tool.split("__")[1] if tool.startswith("mcp__") and tool.count("__") > 1 else ""


class Chain(Recorder):
    """The main conversation of a file, or one side chain."""

    responses: dict[str, int] = {}
    opening: dict[str, Piece] = {}
    """What was attached before the first request, or since a compaction."""
    attaching: bool = True
    framed_with: str | None = None
    skill: str = ""
    last_hook: tuple[str, str] = ("", "")


class Total(Struct, array_like=True):
    fresh: int
    read: int
    write: int
    output: int


class ClaudeLog(LineLog):
    chains: dict[str, Chain] = {}
    chain_of_line: dict[str, str] = {}
    shapes: dict[str, Frame] = {}
    shape_of_request: dict[str, str] = {}
    headless: bool | None = None
    schedules: dict[str, str] = {}
    forked_from: str = ""
    cost_state: dict[str, Total] = {}
    """Cumulative, so only the last one counts."""
    cost_state_after: float = 0
    latest: float = 0
    limits: list[LimitReading] = []

    @staticmethod
    def is_unneeded(line: bytes) -> bool:
        return line.endswith(b'"type":"progress","data":', 0, line.find(b"{", 1)) or line.startswith(_BULKY)

    def feed(self, line: bytes) -> None:
        record = decode(_LINES, line)
        kind = record.type
        if kind == "assistant" and record.message:
            self._response(record, record.message)
        elif kind == "user" and record.message:
            self._user(record, record.message)
        elif kind == "attachment" and record.attachment:
            self._attachment(record, record.attachment)
        elif kind == "system":
            self._system(record)
        elif kind == "api-request" and record.shape_hash:
            self.shape_of_request = dict([*self.shape_of_request.items(), (str(record.id), record.shape_hash)][-8:])
        elif kind == "api-request-shape" and record.shape and record.shape_hash:
            self.shapes[record.shape_hash] = self._shape(record.shape)
        elif kind == "cost-state":
            self.cost_state_after = self.latest
            self.cost_state = {
                model.partition("[")[0]: Total(
                    u.input_tokens or 0,
                    u.cache_read_input_tokens or 0,
                    u.cache_creation_input_tokens or 0,
                    u.output_tokens or 0,
                )
                for model, u in (record.model_usage or {}).items()
            }
        elif kind == "queue-operation" and self.headless is None:
            self.headless = True

    def _chain(self, record: Line) -> Chain:
        key = ""
        if record.is_sidechain:
            key = record.agent_id or self.chain_of_line.get(record.parent_uuid or "") or record.uuid or "side"
            if not record.agent_id:
                self.chain_of_line[record.uuid or ""] = key
        chain = self.chains.get(key)
        if chain is None:
            chain = self.chains[key] = Chain()
            session, stem = chain.session, os.path.basename(self.path).removesuffix(".jsonl")
            session.id = f"{stem}/{key}" if key and not stem.startswith("agent-") else stem
            session.parent = (record.session_id or "") if key else ""
            self.headless = bool(self.headless)
        chain.session.project = chain.session.project or record.cwd or ""
        return chain

    def _response(self, record: Line, message: Message) -> None:
        chain, usage = self._chain(record), message.usage
        if usage is None or message.model == "<synthetic>":
            limit = lock_out(_text(message.content), epoch(record.timestamp)) if record.error == "rate_limit" else None
            if limit and (not self.limits or self.limits[-1].resets_at != limit.resets_at or limit.resets_at is None):
                self.limits.append(limit)
            chain.mark(failed=_text(message.content).startswith("API Error") or None)
            return
        key = message.id or record.request_id or record.uuid or f"{record.timestamp}"
        fresh, read = usage.input_tokens or 0, usage.cache_read_input_tokens or 0
        write, output = usage.cache_creation_input_tokens or 0, usage.output_tokens or 0
        if key in chain.responses:
            request = chain.session.requests[chain.responses[key]]
            request.fresh, request.read = max(request.fresh, fresh), max(request.read, read)
            request.write, request.output = max(request.write, write), max(request.output, output)
        elif fresh or read or write or output:
            request = Request(key, epoch(record.timestamp), message.model or "unknown", fresh, read, write, output)
            self._bill(chain, record, request)
            request.tier = "fast" if usage.speed == "fast" else "priority" if usage.service_tier == "priority" else ""
        else:
            return
        if usage.cache_creation:
            request.write_1h = max(request.write_1h, usage.cache_creation.ephemeral_1h_input_tokens or 0)
        if usage.output_tokens_details:
            request.reasoning = max(request.reasoning, usage.output_tokens_details.thinking_tokens or 0)
        for block in message.content if isinstance(message.content, list) else [Block("text", message.content or "")]:
            if block.type == "tool_use":
                request.arguments += chain.call(block.id, block.name, block.input, _server(block.name))
                chain.skill = chain.open_calls[block.id].skill or chain.skill
                if (run := chain.current) and run.name == WARM_UP and not run.prompt:
                    run.kind, run.name = Kind.SUBAGENT, ""  # 2.0 logs no prompt for either; only a subagent acts
            elif block.type == "text":
                request.words += chain.reply(block.text)
            elif block.type in ("thinking", "redacted_thinking"):
                request.thought = 1

    def _bill(self, chain: Chain, record: Line, request: Request) -> None:
        session = chain.session
        shape = self.shape_of_request.get(record.request_ref or "", chain.framed_with or "")
        if chain.attaching or shape != chain.framed_with:
            sent = self.shapes.get(shape, ())
            chain.use_frame((*sent, *(p for name, p in chain.opening.items() if not (sent and name == "system"))))
            chain.attaching, chain.framed_with = False, shape
        if chain.run < 0 and session.parent:
            chain.begin(Kind.HOUSEKEEPING, request.time, name=WARM_UP)
        chain.bill(request)
        chain.mark(failed=False)
        request.effort = record.effort if isinstance(record.effort, str) else ""
        chain.responses[request.key] = len(session.requests) - 1
        if len(chain.responses) > _RECENT_RESPONSES:
            del chain.responses[next(iter(chain.responses))]
        session.version, self.latest = record.version or "", max(self.latest, request.time)
        if record.request_session_id and record.request_session_id != record.session_id:
            self.forked_from = record.request_session_id
        elif not session.started:
            session.started = request.time

    def _user(self, record: Line, message: Message) -> None:
        chain, text = self._chain(record), message.content or ""
        if isinstance(text, list):
            blocks, text = text, ""
            for block in blocks:
                if block.type == "tool_result":
                    inner = block.content if isinstance(block.content, list) else []
                    images = sum(part.type in ("image", "document") for part in inner)
                    chain.result(block.tool_use_id, _text(block.content), failed=bool(block.is_error), images=images)
                elif block.type in ("image", "document"):
                    chain.attach_images(1)
                elif block.text.startswith(("<system-reminder>", "<ide_")):
                    chain.inject("editor context" if block.text.startswith("<ide_") else "reminder", block.text)
                else:
                    text += block.text
            if not text or blocks[0].type == "tool_result":
                return chain.hear(text)
        return self._words(chain, record, text)

    def _words(self, chain: Chain, record: Line, text: str) -> None:
        """Most user lines are not prompts."""
        if feedback := _STOP_HOOK.match(text):
            chain.go_on(Starter.HOOK, epoch(record.timestamp), text, feedback[2] or "", kind=Kind.INTERACTIVE)
            return chain.inject(feedback[1], text, feedback[2] or "", is_hook=True)
        if record.is_compact_summary:
            return chain.retell(text)
        if text.startswith("<system-reminder>") and text.rstrip().endswith("</system-reminder>"):
            return chain.inject("reminder", text)
        if chain.current and (teammate := _TEAMMATE.match(text)):
            chain.go_on(Starter.AGENT, epoch(record.timestamp), text, teammate[1] or "", kind=Kind.INTERACTIVE)
        elif record.scheduled_task_id or record.turn_origin == "scheduled":
            chain.begin(Kind.CRON, epoch(record.timestamp), text, record.scheduled_task_id or "scheduled", text[:48])
        elif record.is_meta and not text.startswith(_NOT_PROMPTS):
            named = _SKILL_BODY.match(text)
            if skill := (named[1] if named else chain.skill):
                chain.skill = ""
                return chain.insert(Part.SKILLS, skill, text)
        elif text.startswith("[Request interrupted by user"):
            chain.mark(interrupted=True)
        elif chain.current and (record.turn_origin == "task_notification" or text.startswith(_FOLLOW_UPS)):
            chain.resume()
        elif not (record.is_meta or record.is_compact_summary or text.startswith(_NOT_PROMPTS)):
            self._begin(chain, record, text)
        return chain.hear(text)

    def _begin(self, chain: Chain, record: Line, text: str) -> None:
        command = _COMMAND.findall(text) if text.startswith("<command-") else []
        chain.skill = command[0].lstrip("/") if command else ""
        prompt, time = " ".join(command) or text, epoch(record.timestamp)
        if "acompact" in chain.session.id:
            chain.begin(Kind.HOUSEKEEPING, time, name="compaction")
        elif record.is_sidechain and (text == "Warmup" or "aprompt_suggestion" in chain.session.id):
            chain.begin(Kind.HOUSEKEEPING, time, text[:6], name=WARM_UP if text == "Warmup" else "prompt suggestions")
        elif record.is_sidechain:
            chain.begin(Kind.SUBAGENT, time, prompt)
        else:
            headless = record.entrypoint.startswith("sdk") if record.entrypoint else self.headless
            chain.begin(Kind.SCRIPTED if headless else Kind.INTERACTIVE, time, prompt)

    def _system(self, record: Line) -> None:
        chain = self._chain(record)
        if record.subtype == "compact_boundary":
            chain.reset()
            chain.attaching = True
        elif record.subtype == "stop_hook_summary" and (run := chain.current) and run.starter is Starter.HOOK:
            if len(hooks := array(record.hook_infos)) == 1:
                run.started_by = run.started_by or excerpt(string(hooks[0], "command"), 200)
        elif record.subtype == "scheduled_task_fire":
            self.schedules[str(record.task_id)] = str(record.cron or "")

    def _attachment(self, record: Line, attachment: Attachment) -> None:
        chain, kind = self._chain(record), attachment.type
        text = "".join(_text(part.content) for part in record.rendered or [])
        if kind.startswith("hook_"):
            self._hook(chain, attachment, text)
        elif kind == "queued_command":
            chain.hear(text or string(attachment.prompt))
        elif kind in ("file", "edited_text_file", "directory", "selected_lines_in_ide"):
            stored = string(attachment.snippet) or string(attachment.content, "file", "content")
            chain.inject("changed files" if kind == "edited_text_file" else "attached files", text or stored)
        elif kind == "instructions":
            for file in attachment.files:
                if chain.attaching:
                    chain.opening[file.path] = Piece(Part.CONTEXT_FILES, file.path, self.keep(file.content))
                else:
                    chain.insert(Part.CONTEXT_FILES, file.path, file.content)
        elif kind == "nested_memory":
            chain.insert(Part.CONTEXT_FILES, attachment.path, text)
        elif kind == "deferred_tools_record":
            chain.insert(Part.TOOL_SCHEMAS, "schemas loaded on demand", b"".join(attachment.entries).decode())
        elif kind == "prompt_snapshot" and chain.attaching:
            chain.opening["system"] = Piece(Part.SYSTEM, "system prompt", self.keep("".join(attachment.system_prompt)))
        elif kind == "max_turns_reached":
            chain.mark(failed=True)
        elif kind in _LISTINGS and chain.attaching:
            listing = attachment.content if isinstance(attachment.content, str) else "\n".join(attachment.added_lines)
            chain.opening[kind] = Piece(*_LISTINGS[kind], self.keep(listing))
        elif text and chain.attaching and not chain.session.requests:
            chain.opening[kind] = Piece(Part.SYSTEM, "reminders", tokens=round(estimate(text), -1))
        else:
            chain.inject(kind.replace("_", " "), text)

    def _hook(self, chain: Chain, attachment: Attachment, text: str) -> None:
        chain.spot_savers(f"{attachment.content}{attachment.stdout}")
        kind, event = attachment.type, attachment.hook_event or "hook"
        command = string(attachment.command) or string(attachment.blocking_error, "command")
        if kind == "hook_success":
            if "additionalContext" in string(attachment.stdout):
                chain.last_hook = event, excerpt(command, 200)
            text = text or (string(attachment.content) if event in _SPEAKING_EVENTS else "")
        elif kind == "hook_additional_context":
            text = text or "\n".join(map(str, array(attachment.content)))
            command = chain.last_hook[1] if chain.last_hook[0] == event else ""
        elif (
            kind == "hook_blocking_error" and (run := chain.current) and run.starter is Starter.HOOK and "Stop" in event
        ):
            run.started_by = run.started_by or excerpt(command, 200)
        chain.inject(event, text, command, is_hook=True)

    def _shape(self, shape: Shape) -> Frame:
        pieces = [Piece(Part.SYSTEM, "system prompt", self.keep(_text(shape.system)))]
        for schema in shape.tools:
            tool = _TOOLS.decode(schema)
            if not tool.defer_loading:
                text = self.keep(bytes(schema).decode())
                pieces.append(Piece(Part.TOOL_SCHEMAS, tool.name, text, server=_server(tool.name)))
        return tuple(pieces)
