"""How often a job runs."""

from datetime import datetime, timedelta
from functools import cache
from itertools import islice, pairwise, takewhile
from statistics import median
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from auditui.model.job import Schedule
from auditui.model.period import DAY
from auditui.text.words import duration

UNKNOWN_SCHEDULE = "no known schedule"
"""Saved audits hold these words, and verdicts look for them."""
_ALIASES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_ANY_MONDAY = datetime(2024, 1, 1)
_MOST_TICKS = 50_000


def _cron(schedule: Schedule, start: datetime) -> CronSim | None:
    fields = _ALIASES.get(schedule.cron, schedule.cron).replace("?", "*").split()[:6]
    try:
        return CronSim(" ".join(fields), start - timedelta(seconds=1)) if fields else None
    except CronSimError:
        return None


def _ticks(schedule: Schedule, start: datetime, end: datetime) -> list[datetime]:
    return list(islice(takewhile(lambda tick: tick < end, _cron(schedule, start) or ()), _MOST_TICKS))


def ticks_between(schedule: Schedule, start: float, end: float) -> float:
    if schedule.minutes:
        return (end - start) / 60 / schedule.minutes
    try:
        zone = ZoneInfo(schedule.zone) if schedule.zone else None
    except (KeyError, ValueError, OSError):
        zone = None
    first, last = (datetime.fromtimestamp(time, zone).replace(tzinfo=None) for time in (start, end))
    return len(_ticks(schedule, first, last))


@cache
def _sample(schedule: Schedule) -> tuple[list[datetime], int]:
    """A week of ticks, or a year of them for a schedule that names days of the month."""
    fields = _ALIASES.get(schedule.cron, schedule.cron).split()
    days = 7 if set(fields[-3:-1]) <= {"*", "?"} else 364
    return _ticks(schedule, _ANY_MONDAY, _ANY_MONDAY + timedelta(days=days)), days


def runs_per_week(schedule: Schedule) -> float:
    """0 when unknown."""
    if schedule.minutes:
        return 7 * DAY / 60 / schedule.minutes
    ticks, days = _sample(schedule)
    return len(ticks) * 7 / days


def interval_minutes(schedule: Schedule) -> float:
    """The usual gap between runs; 0 when unknown."""
    if schedule.minutes:
        return schedule.minutes
    gaps = [(later - earlier).total_seconds() / 60 for earlier, later in pairwise(_sample(schedule)[0])]
    return median(gaps) if gaps else 0


def in_words(schedule: Schedule) -> str:
    if schedule.minutes:
        return f"every {duration(schedule.minutes * 60)}".replace("every 1 ", "every ")
    cron = _cron(schedule, _ANY_MONDAY)
    words = cron.explain() if cron else schedule.cron or UNKNOWN_SCHEDULE
    return words[0].lower() + words[1:] + f" ({schedule.zone})" * bool(schedule.zone and cron)
