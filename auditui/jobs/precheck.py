"""When a pre-check wakes the model. The scripts take their numbers from `wake_rules`, and `woken` replays them."""

import math
from dataclasses import dataclass

from auditui.jobs.schedule import interval_minutes, sample, wall_clock
from auditui.jobs.ticks import DAY_MINUTES, minute_of_day, minutes_between
from auditui.model.schedule import ActiveHours, Schedule

_MINUTE_SECONDS = 60
_LATE_START_MINUTES = 5
"""A scheduler can start a run this much after its tick."""
_LONG_BREAK_GAPS = 3
"""A break of more usual gaps than this is a night or a weekend."""


@dataclass(frozen=True)
class WakeRules:
    """The model is woken, news or not, inside a window and after the longest sleep."""

    windows: list[ActiveHours]
    """They hold the last tick of each day, and the last before a long break."""
    longest_sleep_seconds: int
    """From the last run that succeeded. It leaves room for the wait until the next tick."""

    def must_wake(self, minute: int, slept_seconds: float) -> bool:
        is_in_window = any(window.start <= minute < window.end for window in self.windows)
        return is_in_window or slept_seconds > self.longest_sleep_seconds


def wake_rules(schedule: Schedule, sleep_minutes: int) -> WakeRules | None:
    """None where the next tick cannot be known, so that no delay can be promised."""
    usual_gap = interval_minutes(schedule)
    if not usual_gap or schedule.active:
        return None
    if schedule.minutes:
        closing = DAY_MINUTES - usual_gap - min(usual_gap, _LATE_START_MINUTES)
        return _rules({ActiveHours(max(0, math.floor(closing)), DAY_MINUTES)}, [usual_gap], sleep_minutes)
    windows = set()
    gaps = []
    for tick, following in sample(schedule).gaps():
        gap = minutes_between(tick, following)
        if following.date() != tick.date():
            windows.add(ActiveHours(minute_of_day(tick), DAY_MINUTES))
        elif gap > _LONG_BREAK_GAPS * usual_gap:
            windows.add(ActiveHours(minute_of_day(tick), minute_of_day(following)))
        else:
            gaps.append(gap)
    return _rules(windows, gaps or [0], sleep_minutes)


def _rules(windows: set[ActiveHours], gaps: list[float], sleep_minutes: int) -> WakeRules:
    # The first skipped tick comes at least one gap after the last run, which leaves that much room for a late start.
    room = min(*gaps, _LATE_START_MINUTES) / 2
    longest_sleep = sleep_minutes - max(gaps) + room
    return WakeRules(sorted(windows, key=lambda window: window.start), round(longest_sleep * _MINUTE_SECONDS))


def woken(
    schedule: Schedule, times: list[float], changed: list[bool], silent: list[bool], sleep_minutes: int, repeats: int
) -> list[bool]:
    """Which of these past runs the pre-check would still have woken.

    `changed` says that a run's look differed from the one before. With no `repeats`, the pre-check reads the answer,
    and rests once that was `silent`. One that cannot read it wakes the model `repeats` more times after each change.
    """
    rules = wake_rules(schedule, sleep_minutes)
    if rules is None:
        return [True for _ in times]
    wakes: list[bool] = []
    last_wake = -math.inf
    owed = 0
    for time, is_changed, is_silent in zip(times, changed, silent, strict=True):
        if is_changed or not wakes:
            owed = 1 + repeats
        wakes.append(owed > 0 or rules.must_wake(minute_of_day(wall_clock(schedule, time)), time - last_wake))
        if wakes[-1]:
            last_wake = time
            owed = max(0, owed - 1)
            if not repeats and not is_silent:
                owed = 1
    return wakes
