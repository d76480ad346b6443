"""Something that wakes an agent on a schedule."""

from enum import StrEnum
from typing import Any

from msgspec import Struct

from auditui.model.usage import Kind


class Schedule(Struct, frozen=True):
    """A fixed interval, a cron expression, or neither when it is unknown or fires once."""

    minutes: float = 0
    cron: str = ""
    zone: str = ""


class JobSource(StrEnum):
    AGENT = "agent"
    CRONTAB = "crontab"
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
    line: str = ""
    """Its crontab line."""
    call: str = ""
    """The agent's command as it is written in that line or in its wrapper script."""
    wrapper: str = ""
    raw: dict[str, Any] = {}

    @property
    def state(self) -> str:
        return "script" if self.scripted else "on" if self.enabled else "off"


class JobEdit(Struct, omit_defaults=True):
    """An operation on a job's parsed schedule and command. It holds none of the job's own text."""
