"""How a day is judged."""

from collections.abc import Iterable
from enum import StrEnum


class Level(StrEnum):
    """From best to worst. A fault that is known outranks one that may be hidden."""

    OK = "OK"
    UNKNOWN = "UNKNOWN"
    WARN = "WARN"
    CRITICAL = "CRITICAL"

    @property
    def severity(self) -> int:
        return list(Level).index(self)


def worst(levels: Iterable[Level]) -> Level:
    return max(levels, key=lambda level: level.severity, default=Level.OK)


class Why(StrEnum):
    """What keeps a day from being OK."""

    BUDGET = "budget"
    """All spend together is over the user's budget."""
    JOB_BUDGET = "job-budget"
    UNATTENDED = "unattended"
    """With no budget set, what ran by itself is over the default one."""
    UNUSUAL = "unusual"
    """With no budget set, attended work is several times the user's usual day."""
    JOB_FAILS = "job-fails"
    JOB_UNSEEN = "job-unseen"
    """A job was due, and its agent logged nothing."""
    NO_USAGE = "no-usage"
    UNREADABLE = "unreadable"
