"""The minutes, hours and weekdays of a schedule as sets, and cron's way to write them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby, pairwise

from auditui.jobs.ticks import (
    ANY_MONDAY,
    DAY_HOURS,
    HOUR_MINUTES,
    repeats_weekly,
    rrule_parts,
    rrule_step_minutes,
    ticks_of,
)
from auditui.model.schedule import Notation, Rule, Schedule

WEEK_DAYS = 7
_SHORTEST_RANGE = 3
"""Two values read better as a list."""


@dataclass(frozen=True)
class Week:
    """Every combination of these is a tick. Sunday is day 0."""

    minutes: list[int]
    hours: list[int]
    weekdays: list[int]


def week_of(rules: Sequence[Rule]) -> Week | None:
    """None unless the rules fire at the same whole minutes of the same hours, on the same days of each week."""
    if not all(map(repeats_weekly, rules)):
        return None
    ticks = ticks_of(rules, ANY_MONDAY, ANY_MONDAY + timedelta(weeks=1))
    week = Week(
        minutes=sorted({tick.minute for tick in ticks}),
        hours=sorted({tick.hour for tick in ticks}),
        weekdays=sorted({tick.isoweekday() % WEEK_DAYS for tick in ticks}),
    )
    combinations = len(week.minutes) * len(week.hours) * len(week.weekdays)
    whole_minutes = {tick.replace(second=0) for tick in ticks}
    return week if ticks and len(ticks) == len(whole_minutes) == combinations else None


def schedule_of(rules: Sequence[Rule], zone: str = "") -> Schedule:
    """The plainest schedule with these ticks, so that one kind of arithmetic serves every scheduler."""
    if len(rules) == 1 and rules[0].notation is Notation.CRON:
        return Schedule(cron=rules[0].text, zone=zone)
    week = week_of(rules)
    if week is None:
        return Schedule(zone=zone, rules=tuple(rules))
    minutes = cron_field(week.minutes, HOUR_MINUTES)
    hours = cron_field(week.hours, DAY_HOURS)
    weekdays = cron_field(week.weekdays, WEEK_DAYS)
    return Schedule(cron=f"{minutes} {hours} * * {weekdays}", zone=zone)


def rrule_schedule(text: str) -> Schedule:
    """A rule that names no time counts from whenever it was made, which makes it an interval."""
    step = rrule_step_minutes(text)
    if step and set(rrule_parts(text)) <= {"FREQ", "INTERVAL"}:
        return Schedule(minutes=step)
    return schedule_of([Rule(Notation.RRULE, text)]) if text else Schedule()


def even_step(values: Sequence[int]) -> int:
    """The distance between neighbours if it is always the same, else 0."""
    steps = {later - earlier for earlier, later in pairwise(values)}
    return steps.pop() if len(steps) == 1 else 0


def cron_field(values: Collection[int], size: int) -> str:
    """These of the numbers below `size`."""
    ordered = sorted(values)
    step = even_step(ordered)
    if len(ordered) == size:
        return "*"
    if step > 1 and ordered == list(range(0, size, step)) and size % step == 0:
        return f"*/{step}"
    if step > 1 and len(ordered) > _SHORTEST_RANGE:
        return f"{ordered[0]}-{ordered[-1]}/{step}"
    return number_list(ordered, through="-")


def number_list(ordered: Iterable[int], through: str) -> str:
    """Such as `1-5,7`."""
    parts = []
    for _, pairs in groupby(enumerate(ordered), key=_distance_from_place):
        run = [value for _, value in pairs]
        if len(run) >= _SHORTEST_RANGE:
            parts.append(f"{run[0]}{through}{run[-1]}")
        else:
            parts.extend(map(str, run))
    return ",".join(parts)


def _distance_from_place(pair: tuple[int, int]) -> int:
    """The same for all numbers of an unbroken run."""
    place, value = pair
    return value - place
