"""Builds a session from a stream of prompts, responses, calls and results. Every reader uses it."""

from datetime import datetime
from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct

from auditui.agents import calls, savers
from auditui.agents.calls import LABEL_CHARS
from auditui.agents.listener import LISTENER
from auditui.model.requests import Cut, Request, Requests
from auditui.model.usage import Action, FixedPrompt, Item, Kind, Part, Run, Session, Starter
from auditui.text import json
from auditui.text.mask import excerpt
from auditui.text.size import CHARS_PER_TOKEN, IMAGE_TOKENS, checksum, estimate

LARGEST_COUNT = 10**13
Count = Annotated[int, Meta(ge=0, le=LARGEST_COUNT)] | None
"""A token count in a log. A negative or absurd one makes the line a bad line."""

PROMPT_CHARS = 300
REPLY_CHARS = 240
_LATEST_TIME = 4e9
"""In epoch seconds, the year 2096. A larger number is in milliseconds."""
_LEAST_INJECTED_TOKENS = 60
"""A smaller reminder is not worth an item of its own."""
_SIGNS_OF_NO_NEWS = ("NO_REPLY", "HEARTBEAT_OK", "[SILENT]", "SILENT")
"""What people tell any agent to answer when it has nothing to say."""
_BACKGROUND = (Kind.HEARTBEAT, Kind.HOUSEKEEPING)


def epoch(stamp: str | float | None) -> float:
    """Seconds, from an ISO time or from epoch seconds or milliseconds."""
    if stamp is None:
        raise ValueError("a record without a time")
    seconds = datetime.fromisoformat(stamp).timestamp() if isinstance(stamp, str) else float(stamp)
    if seconds > _LATEST_TIME:
        seconds /= 1000
    if not 0 < seconds < _LATEST_TIME:
        raise ValueError("not a plausible time")
    return seconds


def time_if_any(stamp: Any) -> float:
    """Like `epoch`, with 0 for a record that has no time."""
    try:
        return epoch(stamp)
    except (ValueError, TypeError, OverflowError):
        return 0


def parse_arguments(text: str | None) -> Any:
    try:
        return json.loads(text or "{}")
    except ValueError:
        return text


class Recorder(Struct):
    """An agent's subclass names its tools, and says what it takes for silence."""

    ACTIONS: ClassVar[dict[str, Action]] = {}
    SKILL_TOOL: ClassVar[str] = ""

    id: str = ""
    started: float = 0
    project: str = ""
    version: str = ""
    parent: str = ""
    continues: str = ""
    role: str = ""
    client: str = ""
    requests: list[Request] = []
    runs: list[Run] = []
    items: list[Item] = []
    fixed_prompts: list[FixedPrompt] = []
    savers: list[str] = []

    run: int = -1
    """The position of the run that is under way."""
    fixed_prompt: int = 0
    last_words: str = ""
    """The run's latest reply. Masking is slow, so it waits until no other can follow."""
    open_calls: dict[str, Item] = {}
    # What the next request will be the first to carry.
    said: float = 0
    reminders: float = 0
    retold: float = 0
    cut: Cut = Cut.NONE

    def finish(self) -> Session:
        self._close_run()
        return Session(
            id=self.id,
            started=self.started or (self.requests[-1].time if self.requests else 0),
            project=self.project,
            version=self.version,
            parent=self.parent,
            continues=self.continues,
            requests=Requests.of(self.requests),
            runs=tuple(self.runs),
            items=tuple(self.items),
            fixed_prompts=tuple(self.fixed_prompts),
            savers=tuple(self.savers),
            role=self.role,
            client=self.client,
        )

    @property
    def current(self) -> Run | None:
        return self.runs[self.run] if self.run >= 0 else None

    def begin(self, kind: Kind, time: float, prompt: str = "", origin: str = "", name: str = "") -> Run:
        run = Run(kind, time, excerpt(prompt, PROMPT_CHARS), origin, excerpt(name, LABEL_CHARS))
        self.runs.append(run)
        self.switch_to(len(self.runs) - 1)
        if listener := LISTENER.get():
            listener.prompt(self.id, self.run, prompt)
        return run

    def go_on(self, starter: Starter, time: float, prompt: str, started_by: str = "", *, kind: Kind) -> None:
        """Begins a turn that nobody asked for. It belongs to the task before it, or else is of this kind."""
        task = self.current or Run(kind, time)
        run = self.begin(task.kind, time, prompt, task.origin, task.name)
        run.starter = starter
        run.started_by = excerpt(started_by, LABEL_CHARS)
        if task.kind is Kind.SCRIPTED:  # a job's runs are known by their prompt
            run.prompt = task.prompt

    def resume(self) -> None:
        """Goes back to the latest task, as when a subagent reports in after a heartbeat."""
        for position in reversed(range(len(self.runs))):
            if self.runs[position].kind not in _BACKGROUND:
                self.switch_to(position)
                return

    def switch_to(self, run: int) -> None:
        self._close_run()
        self.run = run

    def _close_run(self) -> None:
        if self.last_words:
            run = self.runs[self.run]
            run.reply = excerpt(self.last_words, REPLY_CHARS)
            run.silent = self.is_silent(self.last_words)
            self.last_words = ""

    def is_silent(self, reply: str) -> bool:
        """Whether a run that ends with this reply has told its owner nothing."""
        return reply.strip("*`.") in _SIGNS_OF_NO_NEWS

    def mark(self, *, failed: bool | None = None, interrupted: bool = False) -> None:
        if run := self.current:
            if failed is not None:
                run.failed = failed
            run.interrupted |= interrupted

    def use_fixed_prompt(self, fixed_prompt: FixedPrompt) -> None:
        if fixed_prompt not in self.fixed_prompts:
            self.fixed_prompts.append(fixed_prompt)
        self.fixed_prompt = self.fixed_prompts.index(fixed_prompt)

    def hear(self, text: str) -> None:
        self.said += estimate(text)

    def retell(self, text: str) -> None:
        """A summary, or history that was taken over from elsewhere."""
        self.retold += estimate(text)

    def reset(self) -> None:
        self.cut = Cut.RESET
        self.said = self.reminders = self.retold = 0

    def bill(self, request: Request, kind: Kind = Kind.INTERACTIVE) -> Request:
        """`kind` is for a request that no prompt came before."""
        if self.run < 0:
            self.begin(kind, request.time)
        request.run = self.run
        request.fixed_prompt = self.fixed_prompt
        request.said = self.said
        request.reminders = self.reminders
        request.retold = self.retold
        self.said = self.reminders = self.retold = 0
        if self.cut:
            request.cut = self.cut
            self.cut = Cut.NONE
        self.requests.append(request)
        return request

    def reply(self, text: str) -> float:
        """Notes the model's latest words, and returns their size."""
        text = text.strip()
        if text and self.run >= 0:
            self.last_words = text
            if listener := LISTENER.get():
                listener.reply(self.id, self.run, text)
        return estimate(text)

    def call(self, call_id: str, tool: str, arguments: Any, server: str = "", *, unbilled: bool = False) -> float:
        """Notes a tool call, and returns the size of its arguments. `unbilled`: its usage is still to come."""
        encoded = json.dumps(arguments)
        at = len(self.requests) + 1 if unbilled else len(self.requests)
        action = Action.MCP if server else self.ACTIONS.get(tool, Action.OTHER)
        item = calls.unanswered(at, tool, action, arguments, encoded, self.project)
        item.server = server
        if tool == self.SKILL_TOOL:
            item.skill = item.label
        self.open_calls[call_id] = item
        if listener := LISTENER.get():
            listener.call(self.id, call_id, tool, arguments)
        return len(encoded) / CHARS_PER_TOKEN

    def result(
        self, call_id: str, text: str, *, failed: bool = False, core: str | None = None, images: int = 0
    ) -> Item:
        """`core` is the result without wrapping that differs on every call."""
        item = self.open_calls.pop(call_id, None) or Item(len(self.requests), Part.TOOL_RESULTS, 0, "tool")
        item.size = estimate(text) + images * IMAGE_TOKENS + 1  # even an empty result takes some room
        item.chars = len(text)
        item.images = images
        item.failed = failed
        item.result = checksum(text if core is None else core)
        self._add(item, text, call_id)
        return item

    def insert(self, part: Part, name: str, text: str, skill: str = "") -> None:
        """Something that joins the history and belongs to the set-up, such as a skill's body."""
        self._add(Item(len(self.requests), part, estimate(text), name, len(text), skill=skill), text)

    def inject(self, name: str, text: str, command: str = "", *, is_hook: bool = False) -> None:
        """Text that a hook, a plugin or the agent itself added to the conversation."""
        size = estimate(text)
        if size >= _LEAST_INJECTED_TOKENS or (is_hook and text):
            label = excerpt(command, LABEL_CHARS)
            item = Item(len(self.requests), Part.CONVERSATION, size, name, len(text), label, result=checksum(text))
            self._add(item, text)
        else:
            self.reminders += size

    def attach_images(self, count: int) -> None:
        if count:
            size = count * IMAGE_TOKENS
            self._add(Item(len(self.requests), Part.CONVERSATION, size, "attached images", images=count), "")

    def _add(self, item: Item, text: str, call_id: str | None = None) -> None:
        if listener := LISTENER.get():
            listener.item(self.id, len(self.items), text, call_id)
        self.items.append(item)
        saver = savers.at_work_in(item)
        if saver and saver not in self.savers:
            self.savers.append(saver)

    def spot_savers(self, injected: str) -> None:
        self.savers += [saver for saver in savers.announced_in(injected) if saver not in self.savers]
