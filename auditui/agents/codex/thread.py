"""What the model sees in a Codex thread: messages, calls and their outputs."""

import re
from typing import Any

from msgspec import Struct

from auditui.agents.calls import LABEL_CHARS, server_in
from auditui.agents.codex.records import Completed, Line, Payload, Text
from auditui.agents.recorder import Recorder, epoch, parse_arguments
from auditui.model.usage import Action, Kind, Part, Starter
from auditui.text.mask import excerpt
from auditui.text.size import checksum

AGENTS_BLOCK = "AGENTS.md"
BYTES_PER_LIMIT_TOKEN = 4
_TAG = re.compile(r'\s*<(?P<name>[a-zA-Z_ ]+?)(?: \w+="[^"]*")*>')
_SKILL_NAME = re.compile(r"<name>(.*?)</name>")
_AUTOMATION = re.compile(
    r"^Automation ID: (?P<job>\S+)|<automation_id>(?P<heartbeat>.*?)</automation_id>", re.MULTILINE
)
_EXIT_CODE = re.compile(r'xit(?:ed with code| code:|_code":) ?(\d+)')  # a fixed start is quick to search for
_NOT_PROMPTS = ("turn_aborted", "subagent_notification", "user_action", "user_shell_command", "image")
_HEADER_CHARS = 300
_NAMING_CHARS = 40
"""A block with no label and no tag is known again by this much of its start."""


class SetUp(Struct):
    """A block that Codex wrote itself, as part of its set-up."""

    key: str
    """A later block with the same key takes its place."""
    part: Part
    name: str
    text: str


def text_of(content: list[Text] | str | dict[str, Any] | None) -> str:
    if isinstance(content, list):
        return "".join([part.text or "" for part in content])
    return str(content or "")


def _tag_of(text: str) -> str:
    found = _TAG.match(text)
    return found["name"] if found else ""


def _set_up_block(role: str, label: str, text: str) -> SetUp | None:
    tag = _tag_of(text)
    if text.startswith("# AGENTS.md instructions") or tag == "user_instructions":
        return SetUp("agents", Part.CONTEXT_FILES, AGENTS_BLOCK, text)
    if tag == "skills_instructions":
        return SetUp(tag, Part.SKILLS, "skill listing", text)
    if label == "model.base_instructions":
        return SetUp("base", Part.SYSTEM, "system prompt", text)
    if role == "developer" or tag in ("environment_context", "recommended_plugins"):
        return SetUp(label or tag or str(checksum(text[:_NAMING_CHARS])), Part.SYSTEM, "system prompt", text)
    return None


class Thread(Recorder):
    """Usage comes after the response that it belongs to, so the response's sizes wait here."""

    ACTIONS = {
        **dict.fromkeys(("exec", "exec_command", "shell", "shell_command", "write_stdin"), Action.SHELL),
        "read_file": Action.READ,
        "apply_patch": Action.EDIT,
    }

    kind: Kind = Kind.INTERACTIVE
    is_reviewer: bool = False
    words: float = 0
    arguments: float = 0
    has_answered: bool = True
    """The latest response called no tool, so the turn was over."""

    def message(self, record: Line, message: Payload, inherited: bool) -> list[SetUp]:
        """Returns the blocks that belong to the set-up."""
        blocks = message.content if isinstance(message.content, list) else [Text("text", message.content)]
        if message.role == "assistant":
            if inherited:
                self.retell(text_of(blocks))
            else:
                self.words += self.reply(text_of(blocks))
            return []
        labels = message.labels.content_item_kinds if message.labels else []
        set_up = []
        prompt = ""
        for position, block in enumerate(blocks):
            label = labels[position] if position < len(labels) else ""
            text = block.text or ""
            if "image" in block.type:
                self.attach_images(1)
            elif self._injects(record, label, text, inherited):
                self.spot_savers(text)
            elif known := _set_up_block(message.role or "", label, text):
                set_up.append(known)
            else:
                prompt += text
        self.hear(prompt)
        if prompt and not inherited and _tag_of(prompt) not in _NOT_PROMPTS:
            self._prompt(epoch(record.timestamp), prompt)
        return set_up

    def _injects(self, record: Line, label: str, text: str, inherited: bool) -> bool:
        """Books a block that a skill, a hook or a goal added; False for any other."""
        tag = _TAG.match(text)
        name = tag["name"] if tag else ""
        if name == "skill" and (skill := _SKILL_NAME.search(text)):
            self.insert(Part.SKILLS, skill[1], text, skill[1])
        elif name == "hook_prompt":
            self._push_on(Starter.HOOK, "Stop", record, text, inherited)
        elif label.startswith("goal.") or name == "goal_context" or (tag and 'source="goal"' in tag[0]):
            self._push_on(Starter.GOAL, "goal", record, text, inherited)
        elif label.startswith("hooks."):
            self.inject("hook", text, is_hook=True)
        else:
            return False
        return True

    def _push_on(self, starter: Starter, name: str, record: Line, text: str, inherited: bool) -> None:
        """Within a turn that is under way, it only adds text."""
        run = self.current
        if not inherited and (run is None or self.has_answered or run.interrupted or run.failed):
            self.go_on(starter, epoch(record.timestamp), text, kind=self.kind)
            self.has_answered = False
        self.inject(name, text, is_hook=True)

    def _prompt(self, time: float, prompt: str) -> None:
        self.has_answered = False
        automation = None
        if self.kind is not Kind.SUBAGENT and "utomation" in prompt[:_HEADER_CHARS]:
            automation = _AUTOMATION.search(prompt, 0, _HEADER_CHARS)
        if automation and automation["job"]:
            self.begin(Kind.CRON, time, prompt, automation["job"], automation["job"])
        elif automation:
            self.begin(Kind.HEARTBEAT, time, prompt, automation["heartbeat"], automation["heartbeat"])
        elif self.is_reviewer:
            self.begin(self.kind, time, prompt, name="approval reviews").starter = Starter.REVIEWER
        else:
            self.begin(self.kind, time, prompt)

    def agent_message(self, record: Line, item: Payload, inherited: bool) -> None:
        """From another thread. A subagent's first one is its task."""
        text = text_of(item.content)
        if self.run < 0 and not inherited:
            self.begin(self.kind, epoch(record.timestamp), text.partition("Task name: ")[2])
        self.hear(text)

    def tool_call(self, item: Payload, inherited: bool) -> None:
        tool = item.name or item.type.removesuffix("_call")
        arguments = parse_arguments(item.arguments) if isinstance(item.arguments, str) else item.arguments
        server = server_in(item.namespace or tool)
        size = self.call(item.call_id or "", tool, arguments or item.input, server, unbilled=not inherited)
        if inherited:
            self.retold += size
        else:
            self.arguments += size

    def tool_output(self, record: Line, item: Payload) -> None:
        call_id = item.call_id or ""
        text = text_of(item.output) or bytes(item.tools).decode()
        images = 0
        if isinstance(item.output, list):
            images = sum("image" in part.type for part in item.output)
            limit = record.metadata.fallback_token_limit_override if record.metadata else None
            if limit:  # more is stored than was sent
                text = text[: BYTES_PER_LIMIT_TOKEN * limit]
        body = text.find("Output:\n", 0, _HEADER_CHARS)
        status = _EXIT_CODE.search(text, 0, body if body >= 0 else _HEADER_CHARS)
        call = self.open_calls.get(call_id)
        failed = bool(status and status[1] != "0") or bool(call and call.failed)
        self.result(call_id, text, failed=failed, core=text[max(body, 0) :], images=images)

    def inner_call(self, inner: Completed) -> None:
        """Code-mode models call everything through one script; what it ran shows only in these events."""
        call = next(reversed(self.open_calls.values()), None)
        if call is None or call.name != "exec":
            return
        if inner.type == "CommandExecution" and isinstance(inner.command, list) and inner.command:
            command = str(inner.command[-1])
            if call.label:
                command = f"{call.label}; {command}"
            call.label = excerpt(command, LABEL_CHARS)
            call.call = checksum(command)
            call.failed = bool(inner.exit_code)
        elif inner.type == "McpToolCall":
            call.action = Action.MCP
            call.server = str(inner.server)
            call.name = str(inner.tool)
