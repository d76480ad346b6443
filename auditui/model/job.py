"""Something that wakes an agent on a schedule."""

from enum import StrEnum
from typing import Any

from msgspec import Struct

from auditui.model.entry import SystemCall
from auditui.model.schedule import Schedule
from auditui.model.usage import Kind


class JobSource(StrEnum):
    AGENT = "agent"
    CRONTAB = "crontab"
    """Any of the system's schedulers."""
    SESSION = "session"
    """Fires only while a chat is open."""
    UNKNOWN = "unknown"
    """The same headless prompt keeps coming, and no schedule that we can see names it."""


class Job(Struct):
    """Something that wakes the agent on a schedule."""

    id: str
    name: str
    schedule: Schedule = Schedule()
    kind: Kind = Kind.CRON
    source: JobSource = JobSource.AGENT
    enabled: bool = True
    prompt: str = ""
    cwd: str = ""
    model: str = ""
    """As the job spells it; empty when it runs on the agent's default."""
    provider: str = ""
    """Set where the agent names the provider apart from the model."""
    effort: str = ""
    tools: list[str] | None = None
    """Its allow-list; None means every tool."""
    light: bool = False
    """Set to run without the context files."""
    gated: bool = False
    """A pre-check decides whether the model is woken."""
    scripted: bool = False
    """Runs without a model."""
    isolated: bool = True
    builtin: bool = False
    skills: list[str] = []
    """Skills that it loads by name."""
    checklist: str | None = None
    """What a heartbeat is told to do, apart from its prompt; None where that cannot be known."""
    delivery: str = ""
    """Where its answer goes, as a kind of place such as `telegram` or `mail`, and never an address."""
    destination: str = ""
    """A digest of the whole address, which tells whether two jobs reach the same place."""
    delivery_fails: bool = False
    """Its latest run did its work, and the answer could not be delivered."""
    changed: float = 0
    """When it was last edited, if the agent records that."""
    error: str = ""
    """Its latest error, from the agent's own history."""
    is_failing: bool = False
    """Its latest run failed, whether or not that woke a model."""
    woken_by: "Job | None" = None
    """For a heartbeat, the job whose events also set it off."""
    call: SystemCall | None = None
    """For a job of the system's scheduler, where and how it calls the agent."""
    raw: dict[str, Any] = {}

    @property
    def state(self) -> str:
        if self.scripted:
            return "script"
        return "on" if self.enabled else "off"


class CallOption(Struct, frozen=True, omit_defaults=True):
    """A flag of the agent's call."""

    flag: str
    value: str | None = None
    adds: bool = False
    """It stands beside earlier uses of the flag, and does not replace them."""


class JobEdit(Struct, omit_defaults=True):
    """An operation on a job's parsed schedule and command. It holds none of the job's own text."""

    options: list[CallOption] = []
    without: list[str] = []
    """Flags to take out, with their values."""
    variables: dict[str, str] = {}
    wrapper: str = ""
    """A script to put in front of the call."""
    schedule: Schedule | None = None
    pause: bool = False


class JobText(Struct, frozen=True):
    """A text for the user to put in place. It is the job's own, so no export holds it."""

    where: str
    """The sentence that says where `new` goes, in the scheduler's own terms."""
    old: str
    new: str
    file: str
    language: str
