"""The bill divided by cause, and the limits that it ran into, as the document holds them."""

from enum import StrEnum

from msgspec import Struct

from auditui.model.amounts import Amount
from auditui.model.facts import Fact
from auditui.model.quotes import Place


class Cause(StrEnum):
    JOB = "job"
    SCRIPTS = "scripts"
    SELF_DRIVEN = "self-driven"
    HOUSEKEEPING = "housekeeping"
    TIER = "tier"
    COLD_RESUMES = "cold-resumes"
    CACHE_MISSES = "cache-misses"
    LONG_CONTEXT = "long-context"
    BUILT_IN = "built-in"
    SUBAGENT_STARTS = "subagent-starts"
    SERVERS = "servers"
    CONTEXT_FILES = "context-files"
    SKILLS = "skills"
    READING = "reading"
    COMMANDS = "commands"
    TOOL = "tool"
    IMAGES = "images"
    THINKING = "thinking"
    WRITING = "writing"
    PROMPTS = "prompts"
    INJECTED = "injected"
    UNEXPLAINED = "unexplained"


class Ending(StrEnum):
    FIX = "fix"
    TRADE_OFF = "trade-off"
    PRICE_OF_THE_WORK = "price-of-the-work"
    CAUSE_UNKNOWN = "cause-unknown"


class Driver(Struct):
    """One part of the bill. Drivers do not overlap, and add up to the bill."""

    agent: str
    cause: Cause
    subject: str
    """The job or the tool; empty for the other causes."""
    title: str
    spend: Amount
    share: float
    scenarios: list[str]
    """Where most of it is, largest first."""
    ending: Ending
    reason: str
    """Why it is in order, or what to try next."""
    is_large: bool = False
    """Large enough to be listed, and to need an ending."""
    fixes: list[str] = []
    evidence: list[str] = []
    facts: list[Fact] = []


class Share(Struct):
    name: str
    share: float
    place: Place | None = None


class Limit(Struct):
    """One window of a subscription. What the log does not say is None. Shares are of the logged cost in it."""

    agent: str
    window_minutes: int | None
    resets_at: float | None
    peak_percent: float | None
    reached: bool
    scenarios: list[Share]
    peak_at: float = 0
    """When it ran out, or was fullest."""
    came_close: bool = False
    first_use: float | None = None
    spend: Amount | None = None
    """What the logs show from its start to its peak."""
    sessions: list[Share] = []
    models: list[Share] = []
    efforts: list[Share] = []
    subagent_share: float = 0
    unlogged_share: float | None = None
    """An estimate of how much of the peak was used where these logs do not reach."""
    filling: list[float] = []
    """From its first use to its peak in equal steps of time: the percentage, or else the share of `spend`."""
