"""The minutes, hours and weekdays of a schedule as sets, and cron's way to write them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby, pairwise

from auditui.jobs.ticks import (
    ANY_MONDAY,
    DAY_HOURS,
    HOUR_MINUTES,
    minute_of_day,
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
class WeeklyTicks:
    """A tick at each of these minutes after midnight, on each of these days. Sunday is day 0."""

    times: list[int]
    weekdays: list[int]

    @property
    def hours(self) -> list[int]:
        return sorted({time // HOUR_MINUTES for time in self.times})

    @property
    def minutes(self) -> list[int]:
        return sorted({time % HOUR_MINUTES for time in self.times})

    def parts(self) -> list["WeeklyTicks"]:
        """Each of these has the same minutes in all of its hours, as cron and systemd need."""
        by_minutes: dict[tuple[int, ...], list[int]] = {}
        for hour in self.hours:
            times = [time for time in self.times if time // HOUR_MINUTES == hour]
            by_minutes.setdefault(tuple(time % HOUR_MINUTES for time in times), []).extend(times)
        return [WeeklyTicks(times, self.weekdays) for times in by_minutes.values()]

    def schedule(self, zone: str) -> Schedule:
        weekdays = cron_field(self.weekdays, WEEK_DAYS)
        crons = [
            f"{cron_field(part.minutes, HOUR_MINUTES)} {cron_field(part.hours, DAY_HOURS)} * * {weekdays}"
            for part in self.parts()
        ]
        if len(crons) == 1:
            return Schedule(cron=crons[0], zone=zone)
        return Schedule(zone=zone, rules=tuple(Rule(Notation.CRON, cron) for cron in crons))


def week_of(rules: Sequence[Rule]) -> WeeklyTicks | None:
    """None unless the rules fire at the same times of day on the same days of each week, and at most once a minute."""
    if not all(map(repeats_weekly, rules)):
        return None
    ticks = ticks_of(rules, ANY_MONDAY, ANY_MONDAY + timedelta(weeks=1))
    times = sorted(set(map(minute_of_day, ticks)))
    weekdays = sorted({tick.isoweekday() % WEEK_DAYS for tick in ticks})
    whole_minutes = {tick.replace(second=0) for tick in ticks}
    is_regular = len(ticks) == len(whole_minutes) == len(times) * len(weekdays)
    return WeeklyTicks(times, weekdays) if ticks and is_regular else None


def schedule_of(rules: Sequence[Rule], zone: str = "") -> Schedule:
    """The plainest schedule with these ticks, so that one kind of arithmetic serves every scheduler."""
    if len(rules) == 1 and rules[0].notation is Notation.CRON:
        return Schedule(cron=rules[0].text, zone=zone)
    week = week_of(rules)
    return week.schedule(zone) if week else Schedule(zone=zone, rules=tuple(rules))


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
