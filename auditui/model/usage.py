"""What the logs say happened. Sizes marked "estimated" are o200k tokens guessed from text length."""

from collections.abc import Sequence
from enum import IntEnum, StrEnum
from sys import intern

from msgspec import Struct, field

from auditui.model.requests import Requests

BUILT_IN_TOOLS = "built-in tools"
"""The name of an agent's own tools together, where its logs do not give them one by one."""


class Part(IntEnum):
    """What a token was spent on. The first seven make up the input."""

    SYSTEM = 0
    CONTEXT_FILES = 1
    SKILLS = 2
    TOOL_SCHEMAS = 3
    CONVERSATION = 4
    TOOL_RESULTS = 5
    UNEXPLAINED = 6
    OUTPUT = 7
    REASONING = 8

    @property
    def key(self) -> str:
        return self.name.lower()


PART_BY_KEY = {part.key: part for part in Part}


class Kind(StrEnum):
    """Who or what set a run off."""

    INTERACTIVE = "interactive"
    CRON = "cron"
    HEARTBEAT = "heartbeat"
    SCRIPTED = "scripted"
    SUBAGENT = "subagent"
    HOUSEKEEPING = "housekeeping"


HELPER_KINDS = (Kind.SUBAGENT, Kind.HOUSEKEEPING)
"""Their runs serve another run."""


class Starter(IntEnum):
    """What began a run, where that was neither a person nor a schedule."""

    USUAL = 0
    HOOK = 1
    """A hook would not let the agent stop."""
    GOAL = 2
    AGENT = 3
    """Another agent's message."""
    REVIEWER = 4
    """The agent's own review of a step, such as an approval."""


class Talk(IntEnum):
    """What the conversation in a prompt is made of."""

    PROMPTS = 0
    THINKING = 1
    TOOL_INPUTS = 2
    REPLIES = 3
    INJECTED = 4
    """Text that hooks, plugins and reminders added."""
    SUMMARIES = 5


class Action(IntEnum):
    """What a tool call does, whatever the agent names the tool."""

    OTHER = 0
    SHELL = 1
    READ = 2
    EDIT = 3
    MCP = 4


class Piece(Struct, frozen=True, array_like=True, gc=False):
    """One thing that every request of a context carries: a file, a listing, a tool's schema."""

    part: Part
    name: str
    text: str = ""
    """The cache's key for its text, when the text is known."""
    tokens: float = 0
    """Its estimated size when only that is known; 0 with no text means unknown."""
    server: str = ""
    is_guessed: bool = False
    """Not logged for this request, so it takes up whatever the billed size leaves over."""


FixedPrompt = tuple[Piece, ...]
"""What every request of a session carries, as far as its reader knows."""

CONFIGURED_SERVERS = Piece(Part.TOOL_SCHEMAS, "configured servers", is_guessed=True)
"""Stands for the schemas of all MCP servers in the set-up, where they are sent and not logged."""


class Item(Struct, array_like=True, gc=False):
    """Something appended to the history: a tool's result, a skill's body, a schema loaded late.

    One whose part is the conversation is injected text: `name` is its hook's event or the kind of reminder, and
    `label` is the hook's command.
    """

    at: int
    """The first request of the session that carried it."""
    part: Part
    size: float
    name: str
    chars: int = 0
    label: str = ""
    """The command or path, masked; it ends in an ellipsis when cut."""
    action: Action = Action.OTHER
    call: int = 0
    """A checksum of the arguments."""
    result: int = 0
    """A checksum of the result, without the agent's wrapping."""
    failed: bool = False
    server: str = ""
    skill: str = ""
    images: int = 0


class Run(Struct, array_like=True, gc=False):
    """What one prompt, job tick or heartbeat set off."""

    kind: Kind
    time: float
    prompt: str = ""
    """A masked excerpt."""
    origin: str = ""
    """The job's id or the chat's key; empty means the session's project."""
    name: str = ""
    reply: str = ""
    """A masked excerpt of the last thing the model said."""
    silent: bool = False
    failed: bool = False
    interrupted: bool = False
    undelivered: bool = False
    """It did its work, and its answer could not be delivered."""
    starter: Starter = Starter.USUAL
    started_by: str = ""
    """The hook's command or the other agent's name, masked."""

    def __post_init__(self) -> None:
        # Thousands of a job's runs can share one copy of these.
        self.prompt = intern(self.prompt)
        self.origin = intern(self.origin)
        self.name = intern(self.name)
        self.reply = intern(self.reply)


class Session(Struct, array_like=True, gc=False):
    """One conversation: each request resends what the ones before it held."""

    id: str = ""
    started: float = 0
    """Of two sessions that hold the same request, the one that started first paid for it."""
    project: str = ""
    version: str = ""
    parent: str = ""
    """The session that started this subagent or chore."""
    continues: str = ""
    """The session whose history this one starts from without copying it."""
    requests: Requests = field(default_factory=Requests)
    runs: Sequence[Run] = ()
    items: Sequence[Item] = ()
    fixed_prompts: tuple[FixedPrompt, ...] = ()
    savers: tuple[str, ...] = ()
    """Token savers seen at work."""
    role: str = ""
    """The agent's name for this kind of subagent."""
    log: str = ""
    """The path on this machine of the file or database that holds it; empty for usage that has no transcript."""
    logged_id: str = ""
    """Its id in the log, where another session of the install has the same one."""
    client: str = ""
    """The program that drove the agent, as the log names it."""
    ran_on: str = ""
    """The agent that made its requests, where that is not the install's own."""


class LimitReading(Struct, array_like=True, gc=False):
    """What a log said about a subscription's limit at one moment. What it does not say is None."""

    time: float
    window_minutes: int | None
    resets_at: float | None
    percent: float | None
    reached: bool
