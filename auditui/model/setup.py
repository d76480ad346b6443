"""How an agent is set up. Paths are written as their owner sees them, such as `~/shop/CLAUDE.md`."""

from typing import Any

from msgspec import Struct, field

from auditui.model.job import Job
from auditui.model.sessions import Sessions
from auditui.model.usage import Action, Kind, LimitReading


class ContextFile(Struct):
    """A file that is loaded into every request, as it is on disk now."""

    path: str
    text: str
    memory: bool = False
    cap: int = 0
    """Characters that are sent, when the file is longer than the agent allows."""
    head: float = 1.0
    """The share of the cap that comes from the start of the file; the rest comes from its end."""
    imported_by: str = ""
    imported_as: str = ""
    """How its importer names it."""
    readers: frozenset[Kind] = frozenset(Kind)
    """The kinds of run that the agent sends it to."""
    project: str = ""
    """The folder in and below which it is loaded; empty for a file that every session gets."""
    other_names: list[str] = []
    """Further paths, through links, under which the agent loads the same file."""

    @property
    def sent(self) -> str:
        if not self.cap:
            return self.text
        head = int(self.cap * self.head)
        return self.text[:head] + self.text[len(self.text) - (self.cap - head) :]


class Skill(Struct):
    """A skill that the user installed."""

    name: str
    path: str
    text: str
    description: str = ""


class Layer(Struct):
    """One settings file. It can hold keys, so it never leaves the process."""

    file: str
    data: dict[str, Any]
    project: str = ""
    """The one project that it holds for; empty for all."""
    managed: bool = False
    """An administrator's, which the user cannot change."""


class Hook(Struct):
    event: str
    command: str
    file: str
    plugin: str = ""


class Server(Struct):
    """An MCP server that is switched on."""

    name: str
    """As the logs spell it."""
    config: str
    scope: str = ""
    command: list[str] = []
    env: dict[str, str] = {}
    filter: str = ""
    """Its list of tools to include, if it has one."""
    tool_count: int = 0
    schemas: dict[str, str] = {}
    """Each tool's schema, once the server has been asked for them."""
    key: str = ""
    """Its name as the settings spell it."""
    files: dict[str, str] = {}
    """The file that defines it for each project that has it on. The empty project stands for all."""
    cwd: str = ""
    """The folder on this machine that the agent would start it in."""

    def serves(self, project: str) -> bool:
        return "" in self.files or project in self.files


class Deferral(Struct, frozen=True):
    """What switching schema deferral on would leave in each request."""

    always: frozenset[str] | None
    """Built-in tools that stay loaded; None means all of them."""
    overhead: int
    per_tool: int = 0


class Traits(Struct):
    """What this agent's levers do, as far as a saving depends on it."""

    deferral: Deferral | None = None
    """Set when this version can defer schemas and does not."""
    caps: dict[Action, str] = {}
    """Which setting caps each kind of tool result."""
    preview_chars: int = 0
    """What is left of a capped shell result, when that is not the cap itself."""
    toolsets: dict[str, str] = {}
    """Tool to toolset, where a job can only pick whole sets."""
    job_always_gets: frozenset[str] = frozenset()
    """Tools that no allow-list removes."""
    job_keeps_builtins: bool = False
    """A job's tool list can leave out servers only."""
    visible_savers: frozenset[str] = frozenset()
    """Savers that leave a mark in the log when they work, so that no mark means idle."""
    light_job_keeps: str = ""
    """A file that is sent even to a job that runs without context files."""
    job_tools_drop_skills: bool = False
    job_tools_drop_system: int = 0
    """Tokens of built-in guidance that go with the tools."""
    chats_follow_edits: bool = False
    """An open chat takes up a change to the set-up with its next turn."""


class Install(Struct):
    """One agent's folder: its sessions and its set-up."""

    agent: str
    root: str
    label: str = ""
    """Tells profiles and second homes apart."""
    title: str = ""
    version: str = ""
    sessions: Sessions = field(default_factory=Sessions)
    files: dict[str, ContextFile] = {}
    skills: dict[str, Skill] = {}
    servers: dict[str, Server] = {}
    jobs: dict[str, Job] = {}
    settings: dict[str, str] = {}
    """Effective values under neutral names: model, effort, tier, and whatever a lever changes."""
    ignored: list[tuple[str, str]] = []
    """Settings that are present and known to do nothing, each with its file."""
    savers: dict[str, str] = {}
    """Installed token savers, each with where it was found."""
    traits: Traits = field(default_factory=Traits)
    home: str = ""
    """What `~` stands for in the logs, such as `/home/anna`."""
    config_file: str = ""
    jobs_file: str = ""
    config: dict[str, Any] = {}
    """The raw settings, for levers. It can hold keys, so it never leaves the process."""
    raw: dict[str, Any] = {}
    """Other settings files that a lever edits, by name."""
    layers: list[Layer] = []
    """Every settings file that exists, weakest first, for the user and for each known project."""
    workspaces: dict[str, str] = {}
    """The folder of each of its own agents, where it runs several. The default one comes first."""
    hooks: list[Hook] = []
    limits: list[LimitReading] = []
    subscription: str = ""
    """The plan that the logs or settings name; empty for an API key, or when unknown."""
    on_windows: bool = False
    quota: list[str] = []
    """What the logs say about a subscription's limits."""
    problems: list[str] = []
    """What could not be read, each as a path and a cause."""
    warnings: list[str] = []
    notes: list[str] = []
    """What the reader has to say about its own figures."""
    hosts: list[str] = []
    """The titles of the agents that ran sessions on this one, and so hold them."""
    hour_cache_set: float | None = None
    """When the settings that ask for a one-hour cache last changed, where the log does not show the lifetime."""
    missing_projects: int = 0
    """Project folders that the logs name and the disk lacks."""
    skipped_lines: int = 0
    has_older_logs: bool = False
    copied_to: str = ""
    """The folder of a copied or mounted home, whose logs end when the copy was made. Empty for this machine's own."""

    @property
    def id(self) -> str:
        return f"{self.agent}/{self.label}" if self.label else self.agent
