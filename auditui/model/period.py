"""The span of time that an audit covers."""

import time
from datetime import date, datetime, timedelta

from msgspec import Struct

DAY = 86_400.0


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
        return date.fromtimestamp(self.end - 1)
