"""The times at which a rule fires. They are readings of the schedule's own wall clock, and carry no zone."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import islice, takewhile
from typing import TYPE_CHECKING

from cronsim import CronSim, CronSimError

from auditui.model.schedule import Notation, Rule

if TYPE_CHECKING:
    from oncalendar import BaseIterator

HOUR_MINUTES = 60
DAY_HOURS = 24
DAY_MINUTES = DAY_HOURS * HOUR_MINUTES
WEEK_MINUTES = 7 * DAY_MINUTES
ANY_MONDAY = datetime(2024, 1, 1)
MOST_TICKS = 50_000
"""More than a month of minutes. A rule is followed no further, since one that fires each second would take too long."""
RRULE_MINUTES = {"MINUTELY": 1, "HOURLY": HOUR_MINUTES, "DAILY": DAY_MINUTES, "WEEKLY": WEEK_MINUTES}

_SECOND = timedelta(seconds=1)
_CRON_FIELDS = 5
_LONGEST_MONTH_DAYS = 31
_YEAR_MONTHS = 12
_WEEKLY_RRULE_PARTS = {"FREQ", "INTERVAL", "BYDAY", "BYHOUR", "BYMINUTE", "BYSECOND", "WKST"}
_CRON_ALIASES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


def minute_of_day(time: datetime) -> int:
    return time.hour * HOUR_MINUTES + time.minute


def minutes_between(earlier: datetime, later: datetime) -> float:
    return (later - earlier) / timedelta(minutes=1)


def cron_fields(expression: str) -> list[str]:
    """Five fields, or six with the seconds first. A year after those is left out."""
    return _CRON_ALIASES.get(expression, expression).split()[: _CRON_FIELDS + 1]


def parse_cron(expression: str, start: datetime = ANY_MONDAY) -> CronSim | None:
    try:
        return CronSim(" ".join(cron_fields(expression)).replace("?", "*"), start - _SECOND)
    except CronSimError:
        return None


def rrule_parts(text: str) -> dict[str, str]:
    rule = text.upper().rpartition("RRULE:")[-1]
    return dict(re.findall(r"(\w+)=([^;\s]+)", rule))


def rrule_step_minutes(text: str) -> int:
    """How often the rule starts over; 0 for months and years, and where that cannot be read."""
    parts = rrule_parts(text)
    interval = parts.get("INTERVAL", "1")
    if not interval.isdecimal():
        return 0
    return RRULE_MINUTES.get(parts.get("FREQ", ""), 0) * int(interval)


def repeats_weekly(rule: Rule) -> bool:
    """Whether every week has the same ticks."""
    if rule.notation is Notation.RRULE:
        step = rrule_step_minutes(rule.text)
        return step > 0 and WEEK_MINUTES % step == 0 and set(rrule_parts(rule.text)) <= _WEEKLY_RRULE_PARTS
    parsed = parse_cron(rule.text) if rule.notation is Notation.CRON else _parse_calendar(rule.text, ANY_MONDAY)
    if parsed is None:
        return False
    is_any_date = len(parsed.days) == _LONGEST_MONTH_DAYS and len(parsed.months) == _YEAR_MONTHS
    if isinstance(parsed, CronSim):
        return is_any_date and all(isinstance(weekday, int) for weekday in parsed.weekdays)
    return is_any_date and ANY_MONDAY.year in parsed.years and len(parsed.years) > 1


def ticks_of(rules: Iterable[Rule], start: datetime, end: datetime) -> list[datetime]:
    """In order, from `start` and before `end`. A rule that cannot be read has none."""
    found: set[datetime] = set()
    for rule in rules:
        times = _times(rule, start - timedelta(minutes=rule.repeat_for_minutes))
        repeated = _with_repeats(rule, takewhile(lambda time: time < end, times))
        found.update(islice((time for time in repeated if start <= time < end), MOST_TICKS))
    return sorted(found)


def _with_repeats(rule: Rule, times: Iterable[datetime]) -> Iterator[datetime]:
    repeats = int(rule.repeat_for_minutes // rule.repeat_minutes) if rule.repeat_minutes else 0
    for time in times:
        for number in range(repeats + 1):
            yield time + timedelta(minutes=number * rule.repeat_minutes)


def _times(rule: Rule, start: datetime) -> Iterable[datetime]:
    if rule.notation is Notation.CRON:
        return parse_cron(rule.text, start) or ()
    if rule.notation is Notation.CALENDAR:
        return _parse_calendar(rule.text, start) or ()
    return _rrule_times(rule, start)


def _parse_calendar(expression: str, start: datetime) -> "BaseIterator | None":
    from oncalendar import BaseIterator, OnCalendarError

    try:
        return BaseIterator(expression, start - _SECOND)
    except OnCalendarError:
        return None


def _rrule_times(rule: Rule, start: datetime) -> Iterator[datetime]:
    from dateutil.rrule import rrulestr

    parts = rrule_parts(rule.text)
    if not parts.get("INTERVAL", "1").strip("0"):  # dateutil would never return
        return
    try:
        first = _rrule_start(rule, start)
        text = ";".join(f"{name}={value}" for name, value in parts.items())
        yield from rrulestr(text, dtstart=first, ignoretz=True).xafter(start, inc=True)
    except (ValueError, TypeError, OverflowError):
        return


def _rrule_start(rule: Rule, start: datetime) -> datetime:
    """The rule's own start, moved by whole cycles to just before `start`: dateutil counts up from it."""
    written = re.search(r"DTSTART[^:\n]*:(\d{8}T\d{6})", rule.text.upper())
    first = datetime.fromisoformat(written[1]) if written else ANY_MONDAY
    parts = rrule_parts(rule.text)
    step = rrule_step_minutes(rule.text)
    if "COUNT" in parts or not step:
        return first
    cycle = timedelta(weeks=int(parts.get("INTERVAL", "1")))
    return first + cycle * ((start - first) // cycle)
