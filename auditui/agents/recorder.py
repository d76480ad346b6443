"""Builds a session from a stream of prompts, responses, calls and results. Every reader uses it."""

import re
import shlex
from datetime import datetime
from functools import lru_cache, partial
from typing import Annotated, Any

from msgspec import Meta, Struct, field

from auditui.agents.listener import LISTENER
from auditui.model.usage import Action, Cut, Frame, Item, Kind, Part, Request, Run, Session, Starter
from auditui.scan.log import deferred
from auditui.text import json
from auditui.text.mask import excerpt
from auditui.text.size import CHARS_PER_TOKEN, IMAGE_TOKENS, checksum, estimate

Count = Annotated[int, Meta(ge=0, le=10**13)] | None
"""A token count in a log. A negative or absurd one makes the line a bad line."""

PROMPT_CHARS = 300
_REPLY_CHARS = 240
_LABEL_CHARS = 200
_LATEST_TIME = 4e9
_LEAST_INJECTED_TOKENS = 60
_ACTIONS = {
    **dict.fromkeys(("bash", "exec", "exec_command", "shell", "shell_command", "terminal"), Action.SHELL),
    **dict.fromkeys(("run_shell_command", "powershell", "write_stdin"), Action.SHELL),
    **dict.fromkeys(("read", "read_file", "read_many_files"), Action.READ),
    **dict.fromkeys(("edit", "multiedit", "write", "write_file", "patch", "apply_patch", "replace"), Action.EDIT),
}
# Looking up a member of an enum is slow enough to show, at once per call or request.
_SHELL, _RESULTS, _UNCUT = Action.SHELL, Part.TOOL_RESULTS, Cut.NONE
_SKILL_TOOLS = ("skill", "skill_view", "activate_skill")
_LABEL_KEYS = ("command", "cmd", "file_path", "path", "filePath", "url", "pattern", "skill", "name")
_SKILL_FILE = re.compile(r"([\w.-]+)[/\\]SKILL\.md")
_SILENCE = ("NO_REPLY", "HEARTBEAT_OK", "[SILENT]", "SILENT")
_SAVER_MARKS = {
    "CAVEMAN MODE ACTIVE": "caveman",
    "PONYTAIL MODE ACTIVE": "ponytail",
    "RTK auto-rewrite": "rtk",
    "<context_window_protection>": "context-mode",
}


def epoch(stamp: str | float | None) -> float:
    """Seconds, from an ISO time or from epoch seconds or milliseconds."""
    if stamp is None:
        raise ValueError("a record without a time")
    seconds = datetime.fromisoformat(stamp).timestamp() if isinstance(stamp, str) else float(stamp)
    seconds = seconds / 1000 if seconds > _LATEST_TIME else seconds
    if not 0 < seconds < _LATEST_TIME:
        raise ValueError("not a plausible time")
    return seconds


def parse_arguments(text: str | None) -> Any:
    try:
        return json.loads(text or "{}")
    except ValueError:
        return text


@lru_cache(maxsize=1024)
def _nature(tool: str, server: str) -> tuple[Action, bool, str]:
    """What a tool does, whether it loads a skill, and the saver that it belongs to."""
    action = Action.MCP if server else _ACTIONS.get(tool.lower(), Action.OTHER)
    return action, tool.lower() in _SKILL_TOOLS, "context-mode" if "ctx_" in tool else ""


def _label(arguments: Any) -> str:
    if isinstance(arguments, dict):
        for key in _LABEL_KEYS:
            if key not in arguments:
                continue
            value = arguments[key]
            if isinstance(value, str):
                return value
            if isinstance(value, list) and value:
                return str(value[-1]) if value[1:2] in (["-c"], ["-lc"]) else shlex.join(map(str, value))
    return ""


class Recorder(Struct):
    session: Session = field(default_factory=Session)
    run: int = -1
    frame: int = 0
    said: float = 0
    reminders: float = 0
    retold: float = 0
    cut: Cut = Cut.NONE
    open_calls: dict[str, Item] = {}

    @property
    def current(self) -> Run | None:
        return self.session.runs[self.run] if self.run >= 0 else None

    def begin(self, kind: Kind, time: float, prompt: str = "", origin: str = "", name: str = "") -> None:
        self.session.runs.append(Run(kind, time, excerpt(prompt, PROMPT_CHARS), origin, excerpt(name, _LABEL_CHARS)))
        self.run = len(self.session.runs) - 1
        if listener := LISTENER.get():
            listener.prompt(self.session.id, self.run, prompt)

    def go_on(self, starter: Starter, time: float, prompt: str, started_by: str = "", *, kind: Kind) -> None:
        """Begins a turn that nobody asked for. It belongs to the task before it, or else is of this kind."""
        task = self.current or Run(kind, time)
        self.begin(task.kind, time, prompt, task.origin, task.name)
        run = self.session.runs[-1]
        run.starter = starter
        run.started_by = excerpt(started_by, _LABEL_CHARS)
        if task.kind is Kind.SCRIPTED:  # a job's runs are known by their prompt
            run.prompt = task.prompt

    def resume(self) -> None:
        """Goes back to the latest task, as when a subagent reports in after a heartbeat."""
        runs = self.session.runs
        background = (Kind.HEARTBEAT, Kind.HOUSEKEEPING)
        self.run = next((n for n in reversed(range(len(runs))) if runs[n].kind not in background), self.run)

    def use_frame(self, frame: Frame) -> None:
        frames = self.session.frames
        if frame not in frames:
            frames.append(frame)
        self.frame = frames.index(frame)

    def hear(self, text: str) -> None:
        """Conversation that the next request will carry."""
        self.said += estimate(text)

    def retell(self, text: str) -> None:
        self.retold += estimate(text)

    def inject(self, name: str, text: str, command: str = "", *, is_hook: bool = False) -> None:
        """Text that a hook, a plugin or the agent itself added to the conversation."""
        size = estimate(text)
        if size < _LEAST_INJECTED_TOKENS and not (is_hook and text):
            self.reminders += size
            return
        label = excerpt(command, _LABEL_CHARS)
        at = len(self.session.requests)
        self._add(Item(at, Part.CONVERSATION, size, name, len(text), label, result=checksum(text)), text)

    def attach_images(self, count: int) -> None:
        if count:
            at = len(self.session.requests)
            self._add(Item(at, Part.CONVERSATION, count * IMAGE_TOKENS, "attached images", images=count), "")

    def _add(self, item: Item, text: str, call_id: str | None = None) -> None:
        if listener := LISTENER.get():
            listener.item(self.session.id, len(self.session.items), text, call_id)
        self.session.items.append(item)

    def reset(self) -> None:
        self.cut = Cut.RESET
        self.said = self.reminders = self.retold = 0

    def bill(self, request: Request, kind: Kind = Kind.INTERACTIVE) -> Request:
        """`kind` is for a request that no prompt came before."""
        if self.run < 0:
            self.begin(kind, request.time)
        request.run, request.frame, request.said, request.cut = self.run, self.frame, self.said, self.cut
        self.session.requests.append(request)
        request.reminders, request.retold = self.reminders, self.retold
        self.said = self.reminders = self.retold = 0
        self.cut = _UNCUT
        return request

    def reply(self, text: str) -> float:
        """Notes the model's latest words, and returns their size."""
        if (run := self.current) and (text := text.strip()):
            run.reply = deferred(partial(excerpt, text, _REPLY_CHARS))
            if listener := LISTENER.get():
                listener.reply(self.session.id, self.run, text)
            run.silent = text.startswith(_SILENCE) or text.endswith(_SILENCE)
        return estimate(text)

    def mark(self, *, failed: bool | None = None, interrupted: bool = False) -> None:
        if run := self.current:
            run.failed = run.failed if failed is None else failed
            run.interrupted |= interrupted

    def call(self, call_id: str, tool: str, arguments: Any, server: str = "", *, unbilled: bool = False) -> float:
        """Notes a tool call, and returns the size of its arguments. `unbilled`: its usage is still to come."""
        session, encoded, label = self.session, json.dumps(arguments), _label(arguments)
        action, loads_skill, saver = _nature(tool, server)
        is_command = label and action is _SHELL
        if is_command:
            folder = arguments.get("workdir")
            if folder and isinstance(folder, str) and folder not in (".", session.project):
                label = f"cd {shlex.quote(folder)} && {label}"
            saver = "rtk" if label.startswith("rtk ") else saver
        if saver:
            session.savers.add(saver)
        shown, call = excerpt(label, _LABEL_CHARS), checksum(label if is_command else encoded)
        skill = shown if loads_skill else ""
        if "SKILL.md" in label and action is not Action.EDIT and (named := _SKILL_FILE.search(label)):
            skill = named[1]
        if listener := LISTENER.get():
            listener.call(session.id, call_id, tool, arguments)
        at = len(session.requests) + unbilled
        self.open_calls[call_id] = Item(at, _RESULTS, 0, tool, 0, shown, action, call, 0, False, server, skill)
        return len(encoded) / CHARS_PER_TOKEN

    def result(
        self, call_id: str, text: str, *, failed: bool = False, core: str | None = None, images: int = 0
    ) -> Item:
        """`core` is the result without wrapping that differs on every call."""
        item = self.open_calls.pop(call_id, None) or Item(len(self.session.requests), Part.TOOL_RESULTS, 0, "tool")
        item.size, item.chars, item.failed = estimate(text) + images * IMAGE_TOKENS + 1, len(text), failed
        item.images = images
        item.result = checksum(text if core is None else core)
        self._add(item, text, call_id)
        return item

    def insert(self, part: Part, name: str, text: str) -> None:
        """Something other than talk or a result that joins the history, such as a skill's body."""
        skill = name if part is Part.SKILLS else ""
        item = Item(len(self.session.requests), part, estimate(text), name, len(text), skill=skill)
        self._add(item, text)
        self.session.savers.update(saver for saver in _SAVER_MARKS.values() if saver == skill)

    def spot_savers(self, injected: str) -> None:
        self.session.savers.update(saver for mark, saver in _SAVER_MARKS.items() if mark in injected)


def apportion(total: int, weights: list[float]) -> list[int]:
    """Whole shares that add up to the total exactly."""
    whole = sum(weights)
    if whole <= 0:
        weights, whole = [1.0] * len(weights), len(weights)
    shares, given, running = [], 0, 0.0
    for weight in weights[:-1]:
        running += weight
        shares.append(min(total, round(total * running / whole)) - given)
        given += shares[-1]
    return [*shares, total - given] if weights else []


def chore(session_id: str, parent: str, name: str, requests: list[Request], frame: Frame) -> Session:
    """Requests that the agent made for itself and kept only the totals of."""
    for number, request in enumerate(requests):
        request.run, request.cut, request.spread = number, Cut.RESET, True
    runs = [Run(Kind.HOUSEKEEPING, request.time, name=name) for request in requests]
    return Session(session_id, requests[0].time, parent=parent, requests=requests, runs=runs, frames=[frame])
