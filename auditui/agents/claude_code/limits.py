"""Claude Code logs no share of a limit, only a notice when one is used up."""

import re
from datetime import datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from auditui.model.usage import LimitReading

_RESET = re.compile(
    r"resets?(?: at)? (?:(?P<month>[A-Z][a-z]{2})[a-z]* (?P<day>\d{1,2})(?:, \d{4})?(?:,| at) )?"
    r"(?P<hour>\d{1,2})(?::(?P<minute>\d\d))? ?(?P<half>[ap]m)(?: \((?P<zone>[^)]+)\))?"
)
_RESET_EPOCH = re.compile(r"limit reached\|(\d{10})")
_USED_UP = re.compile(r"hit your|limit reached|out of (?:extra )?usage|resets?\b", re.IGNORECASE)
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_WINDOW_MINUTES = {"5-hour limit": 300, "weekly limit": 10_080}
_LATE_NOTICE = timedelta(minutes=5)
"""A notice can still name a reset that has just passed."""


def lock_out(notice: str, time: float) -> LimitReading | None:
    """None for a passing refusal, such as too many requests a minute."""
    if notice.startswith("API Error") or not _USED_UP.search(notice):
        return None
    named = [minutes for words, minutes in _WINDOW_MINUTES.items() if words in notice.lower()]
    return LimitReading(time, named[0] if named else None, _reset_time(notice, time), None, reached=True)


def _reset_time(notice: str, time: float) -> float | None:
    if stamp := _RESET_EPOCH.search(notice):
        return float(stamp[1])
    found = _RESET.search(notice)
    if found is None:
        return None
    try:
        zone = ZoneInfo(found["zone"]) if found["zone"] else None
        return _next_such_time(found, time, zone).timestamp()
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return None


def _next_such_time(found: re.Match[str], time: float, zone: tzinfo | None) -> datetime:
    earliest = datetime.fromtimestamp(time, zone) - _LATE_NOTICE
    hour = int(found["hour"]) % 12
    if found["half"] == "pm":
        hour += 12
    reset = earliest.replace(hour=hour, minute=int(found["minute"] or 0), second=0, microsecond=0)
    if not found["month"]:
        return reset if reset >= earliest else reset + timedelta(days=1)
    month = _MONTHS.index(found["month"]) + 1
    year = earliest.year if month >= earliest.month else earliest.year + 1
    return reset.replace(year=year, month=month, day=int(found["day"]))
