"""How often a job runs, and how it can run less often."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import pairwise
from statistics import median
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from auditui.jobs.clock import WEEK_DAYS, WeeklyTicks, cron_field, even_step, week_of
from auditui.jobs.ticks import (
    ANY_MONDAY,
    DAY_HOURS,
    DAY_MINUTES,
    HOUR_MINUTES,
    MOST_TICKS,
    WEEK_MINUTES,
    cron_fields,
    minutes_between,
    parse_cron,
    repeats_weekly,
    ticks_of,
)
from auditui.model.schedule import ActiveHours, Notation, Rule, Schedule
from auditui.text.words import duration, series
from auditui.wording import say

UNKNOWN_SCHEDULE = "no known schedule"
"""Saved audits hold these words, and verdicts look for them."""
_MINUTE_SECONDS = 60
_WEEK = timedelta(weeks=1)
_YEAR = timedelta(weeks=52)
_MOST_LISTED_TIMES = 4
_WORKDAYS = [1, 2, 3, 4, 5]
_KEPT_SAMPLES = 256
"""A sample can hold a week of minutes, and a fleet can have thousands of schedules."""


@dataclass(frozen=True)
class TickSample:
    """A schedule's ticks over a span of time that stands for all others."""

    ticks: list[datetime]
    span: timedelta

    def gaps(self) -> Iterator[tuple[datetime, datetime]]:
        """Each tick with the next one. The first of the next span follows the last."""
        return pairwise([*self.ticks, self.ticks[0] + self.span] if self.ticks else [])


def rules_of(schedule: Schedule) -> tuple[Rule, ...]:
    return (Rule(Notation.CRON, schedule.cron),) if schedule.cron else schedule.rules


def wall_clock(schedule: Schedule, time: float) -> datetime:
    """What the schedule's own clock shows. A zone that does not exist is taken to be the machine's."""
    try:
        zone = ZoneInfo(schedule.zone) if schedule.zone else None
    except (KeyError, ValueError, OSError):
        zone = None
    return datetime.fromtimestamp(time, zone).replace(tzinfo=None)


@lru_cache(_KEPT_SAMPLES)
def sample(schedule: Schedule) -> TickSample:
    """A week of ticks, or a year of them where weeks differ. An interval has no fixed times, and so none."""
    rules = rules_of(schedule)
    if all(map(repeats_weekly, rules)):
        start = ANY_MONDAY
        span = _WEEK
    else:
        start = datetime(datetime.now().year, 1, 1)  # a rule can name its years
        span = _YEAR
    ticks = ticks_of(rules, start, start + span)
    if len(ticks) >= MOST_TICKS:
        span = ticks.pop() - start
    return TickSample(ticks, span)


def _active_minutes(window: ActiveHours | None) -> int:
    if window is None:
        return DAY_MINUTES
    return window.end - window.start if window.end >= window.start else window.end + DAY_MINUTES - window.start


def runs_per_week(schedule: Schedule) -> float:
    """0 when unknown."""
    if schedule.minutes:
        return WEEK_MINUTES / schedule.minutes * _active_minutes(schedule.active) / DAY_MINUTES
    usual = sample(schedule)
    return len(usual.ticks) * (_WEEK / usual.span)


def ticks_between(schedule: Schedule, start: float, end: float) -> float:
    first = wall_clock(schedule, start)
    last = wall_clock(schedule, end)
    if schedule.minutes and schedule.active:
        return (_active_until(schedule.active, last) - _active_until(schedule.active, first)) / schedule.minutes
    if schedule.minutes:
        return (end - start) / _MINUTE_SECONDS / schedule.minutes
    usual = sample(schedule)
    if usual.span != _WEEK:
        return len(ticks_of(rules_of(schedule), first, last))
    return _ticks_until(usual, last) - _ticks_until(usual, first)


def _active_until(window: ActiveHours, time: datetime) -> float:
    """The minutes inside the window since some fixed day."""
    days, since_opening = divmod(minutes_between(ANY_MONDAY, time) - window.start, DAY_MINUTES)
    return days * _active_minutes(window) + min(since_opening, _active_minutes(window))


def _ticks_until(week: TickSample, time: datetime) -> int:
    weeks, rest = divmod(time - ANY_MONDAY, _WEEK)
    return weeks * len(week.ticks) + bisect_left(week.ticks, ANY_MONDAY + rest)


def minutes_after_tick(schedule: Schedule, time: float) -> float:
    """How long ago the last tick was, in whole minutes. Infinite where the times are not fixed, or a day and more."""
    now = wall_clock(schedule, time).replace(second=0, microsecond=0)
    next_minute = now + timedelta(minutes=1)
    usual = sample(schedule)
    if usual.ticks and usual.span == _WEEK:
        weeks, place = divmod(_ticks_until(usual, next_minute) - 1, len(usual.ticks))
        earlier = [usual.ticks[place] + weeks * _WEEK]
    else:
        earlier = ticks_of(rules_of(schedule), now - timedelta(days=1), next_minute)
    waited = minutes_between(earlier[-1], now) if earlier else math.inf
    return math.ceil(waited) if waited < DAY_MINUTES else math.inf


@lru_cache(_KEPT_SAMPLES)
def interval_minutes(schedule: Schedule) -> float:
    """The usual gap between runs; 0 when unknown."""
    if schedule.minutes:
        return schedule.minutes
    usual = sample(schedule)
    pairs = list(pairwise(usual.ticks)) or list(usual.gaps())
    return median(minutes_between(*pair) for pair in pairs) if pairs else 0


def added_delay_minutes(old: Schedule, new: Schedule) -> int:
    """The most that news can come later under the new schedule."""
    if new == old:
        return 0
    if new.minutes:
        # An interval counts from the edit, so its ticks need not meet any of the old ones.
        closed = DAY_MINUTES - _active_minutes(new.active)
        return math.ceil((math.ceil(closed / new.minutes) + 1) * new.minutes)
    later = sample(new)
    ticks = [*later.ticks, later.ticks[0] + later.span]
    last = len(ticks) - 1
    waits = (minutes_between(tick, ticks[min(bisect_left(ticks, tick), last)]) for tick in sample(old).ticks)
    return math.ceil(max(waits, default=0))


@lru_cache(_KEPT_SAMPLES)
def slower(schedule: Schedule, minutes: int) -> Schedule | None:
    """A run every `minutes`, in the same hours and on the same days. None where that cannot be written, or is no less.

    Of several ways it takes the one that delays news least, which keeps the last run before a night or a weekend.
    """
    if not 0 < interval_minutes(schedule) < minutes:
        return None
    if schedule.minutes:
        return replace(schedule, minutes=minutes)
    thinned = _thinned_cron(schedule, minutes) if schedule.cron else _thinned_week(schedule, minutes)
    candidates = [
        candidate
        for candidate in thinned
        if interval_minutes(candidate) == minutes and runs_per_week(candidate) < runs_per_week(schedule)
    ]
    return min(candidates, key=lambda candidate: added_delay_minutes(schedule, candidate), default=None)


def _thinned_week(schedule: Schedule, step: int) -> Iterator[Schedule]:
    week = week_of(schedule.rules)
    if week:
        kept = [time for time in week.times if (week.times[-1] - time) % step == 0]
        yield WeeklyTicks(kept, week.weekdays).schedule(schedule.zone)


def _thinned_cron(schedule: Schedule, step: int) -> Iterator[Schedule]:
    parsed = parse_cron(schedule.cron)
    if parsed is None:
        return
    *seconds, minute, hour, day, month, weekday = cron_fields(schedule.cron)
    if len(parsed.seconds) > 1:
        seconds = [str(min(parsed.seconds))]
    old_minutes = sorted(int(value) for value in parsed.minutes)
    old_hours = sorted(int(value) for value in parsed.hours)
    clocks = []
    if step < HOUR_MINUTES and HOUR_MINUTES % step == 0:
        clocks = [(cron_field(kept, HOUR_MINUTES), hour) for kept in _thinner_minutes(old_minutes, step)]
    elif step % HOUR_MINUTES == 0:
        hours = [cron_field(kept, DAY_HOURS) for kept in _thinner_hours(old_hours, step // HOUR_MINUTES)]
        # Only the first and the last minute can be best: the first keeps the offset, the last ends the day.
        minutes = dict.fromkeys([str(old_minutes[0]), str(old_minutes[-1])])
        clocks = [(kept, kept_hours) for kept_hours in hours for kept in minutes]
    for minute, hour in clocks:
        yield replace(schedule, cron=" ".join([*seconds, minute, hour, day, month, weekday]))


def _thinner_minutes(old: list[int], step: int) -> Iterator[range]:
    fills_the_hour = even_step([*old, old[0] + HOUR_MINUTES]) > 0
    for offset in dict.fromkeys(minute % step for minute in old):
        kept = range(offset, HOUR_MINUTES, step)
        if fills_the_hour or set(kept) <= set(old):
            yield kept


def _thinner_hours(old: list[int], step: int) -> Iterator[list[int]]:
    for offset in dict.fromkeys(hour % step for hour in old):
        yield [hour for hour in old if hour % step == offset]


@lru_cache(_KEPT_SAMPLES)
def in_words(schedule: Schedule) -> str:
    if schedule.minutes and schedule.active:
        words = _every(schedule.minutes, schedule.active)
    elif schedule.minutes:
        return _every(schedule.minutes)
    elif not runs_per_week(schedule):
        return schedule.cron or UNKNOWN_SCHEDULE
    else:
        words = _calendar_in_words(schedule)
    return say("schedule.in-zone", times=words, zone=schedule.zone) if schedule.zone else words


def _calendar_in_words(schedule: Schedule) -> str:
    week = week_of(rules_of(schedule))
    if week:
        return _week_in_words(week)
    parsed = parse_cron(schedule.cron)
    if parsed:
        explained = parsed.explain()
        return explained[0].lower() + explained[1:]
    usual = sample(schedule)
    if usual.span == _YEAR:
        return say("schedule.a-year", runs=len(usual.ticks))
    return say("schedule.a-week", runs=round(runs_per_week(schedule)))


def _week_in_words(week: WeeklyTicks) -> str:
    times = week.times
    is_daily = len(week.weekdays) == WEEK_DAYS
    step = even_step(times)
    if step and step * len(times) == DAY_MINUTES and len(times) > _MOST_LISTED_TIMES:
        words = _every(step)
    elif len(times) <= _MOST_LISTED_TIMES:
        listed = series(map(_time_of_day, times))
        words = say("schedule.at-daily", times=listed) if is_daily else say("schedule.at", times=listed)
    elif step:
        words = _every(step, ActiveHours(times[0], times[-1]))
    else:
        words = say("schedule.a-day", runs=len(times))
    if is_daily:
        return words
    if week.weekdays == _WORKDAYS:
        return say("schedule.on-workdays", times=words)
    days = [ANY_MONDAY + timedelta(days=(weekday - 1) % WEEK_DAYS) for weekday in week.weekdays]
    return say("schedule.on-days", times=words, days=series(f"{day:%A}" for day in sorted(days)))


def _every(minutes: float, hours: ActiveHours | None = None) -> str:
    named = {1: say("schedule.minutely"), HOUR_MINUTES: say("schedule.hourly"), DAY_MINUTES: say("schedule.daily")}
    words = named.get(round(minutes)) if minutes >= 1 else None
    words = words or say("schedule.every", gap=duration(minutes * _MINUTE_SECONDS))
    if hours is None:
        return words
    return say("schedule.in-hours", times=words, start=_time_of_day(hours.start), end=_time_of_day(hours.end))


def _time_of_day(minutes: int) -> str:
    hour, minute = divmod(minutes, HOUR_MINUTES)
    return f"{hour:02}:{minute:02}"
