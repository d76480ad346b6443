"""A span of time, such as the one that an audit covers."""

import time
from datetime import date, datetime, timedelta

from msgspec import Struct

MINUTE = 60
HOUR = 3600.0
DAY = 24 * HOUR
DAYS_A_WEEK = 7
WEEK = DAYS_A_WEEK * DAY


def midnight(day: date) -> float:
    """The start of a local day, in epoch seconds."""
    return datetime(day.year, day.month, day.day).timestamp()


class Period(Struct, frozen=True):
    """From `start` up to but not including `end`, in epoch seconds."""

    start: float
    end: float

    @classmethod
    def of_days(cls, first: date, last: date) -> "Period":
        return cls(midnight(first), midnight(last + timedelta(days=1)))

    @classmethod
    def last_days(cls, count: int) -> "Period":
        today = date.fromtimestamp(time.time())
        return cls.of_days(today - timedelta(days=count - 1), today)

    @property
    def first_day(self) -> date:
        return date.fromtimestamp(self.start)

    @property
    def last_day(self) -> date:
        return date.fromtimestamp(max(self.start, self.end - 1))

    @property
    def days(self) -> float:
        """Elapsed time, so part of a day counts as a part."""
        return (self.end - self.start) / DAY

    def holds(self, moment: float) -> bool:
        return self.start <= moment < self.end

    def days_shared(self, other: "Period") -> float:
        shared = Period(max(self.start, other.start), min(self.end, other.end))
        return max(0.0, shared.days)
