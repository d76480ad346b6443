"""When a job runs."""

from enum import StrEnum

from msgspec import Struct


class Notation(StrEnum):
    CRON = "cron"
    CALENDAR = "calendar"
    """systemd's `OnCalendar`."""
    RRULE = "rrule"
    """RFC 5545, with or without a `DTSTART` line."""


class Rule(Struct, frozen=True):
    """One series of times."""

    notation: Notation
    text: str
    repeat_minutes: float = 0
    repeat_for_minutes: float = 0
    """Task Scheduler can follow each time with repeats, up to and including this much later."""


class ActiveHours(Struct, frozen=True):
    """A part of each day, in minutes after midnight. The end is outside it, and can lie on the next day."""

    start: int
    end: int


class Schedule(Struct, frozen=True, omit_defaults=True):
    """A fixed interval, a cron expression, or rules; none of them when it is unknown or fires once."""

    minutes: float = 0
    cron: str = ""
    zone: str = ""
    rules: tuple[Rule, ...] = ()
    """Only for times that no single cron expression can give."""
    active: ActiveHours | None = None
    """The hours outside which an interval's ticks are skipped."""
