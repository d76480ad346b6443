"""launchd's property lists."""

import shlex
from itertools import product
from typing import Any

from auditui.jobs.clock import WEEK_DAYS, WeeklyTicks, schedule_of, week_of
from auditui.jobs.schedule import rules_of
from auditui.jobs.ticks import DAY_HOURS
from auditui.jobs.words import file_output
from auditui.model.entry import Code, Dialect, Output, Scheduler, SchedulerEntry
from auditui.model.errors import Refused
from auditui.model.job import JobText
from auditui.model.schedule import Notation, Rule, Schedule
from auditui.text.words import shell_path
from auditui.wording import say

_CRON_ORDER = ("Minute", "Hour", "Day", "Month", "Weekday")
_MINUTE_SECONDS = 60
_DAEMONS = "/Library/LaunchDaemons/"


def _load(data: bytes) -> dict[str, Any]:
    import plistlib
    from xml.parsers.expat import ExpatError

    try:
        job = plistlib.loads(data)
    except (ValueError, ExpatError, LookupError, AttributeError):
        job = None
    if not isinstance(job, dict):
        raise ValueError(say("saved-jobs.bad-plist"))
    return job


def _dump(job: dict[str, Any]) -> str:
    import plistlib

    return plistlib.dumps(job, sort_keys=False).decode()


def read(data: bytes, file: str = "") -> list[SchedulerEntry]:
    """Raises `ValueError` for a damaged file. A job that has no times is no entry."""
    job = _load(data)
    arguments = job.get("ProgramArguments")
    words = [str(word) for word in arguments] if isinstance(arguments, list) else []
    if "Program" in job:
        words = [str(job["Program"]), *words[1:]]
    if not words or not ("StartInterval" in job or "StartCalendarInterval" in job):
        return []
    environment = job.get("EnvironmentVariables")
    variables = {name: str(value) for name, value in environment.items()} if isinstance(environment, dict) else {}
    entry = SchedulerEntry(
        scheduler=Scheduler.LAUNCHD,
        text=_dump(job),
        code=Code(shlex.join(words), Dialect.SHELL, variables),
        schedule=_schedule(job),
        name=str(job.get("Label", "")),
        file=file,
        enabled=job.get("Disabled") is not True,
        folder=str(job.get("WorkingDirectory", "/")),
        stdin=f"$(cat {job['StandardInPath']})" if "StandardInPath" in job else "",
        output=file_output(str(job["StandardOutPath"])) if "StandardOutPath" in job else Output("none"),
        user=str(job.get("UserName", "root")) if file.startswith(_DAEMONS) else "",
    )
    return [entry]


def _schedule(job: dict[str, Any]) -> Schedule:
    seconds = job.get("StartInterval")
    calendar = job.get("StartCalendarInterval")
    if calendar is None:
        return Schedule(minutes=seconds / _MINUTE_SECONDS) if isinstance(seconds, int) and seconds > 0 else Schedule()
    if seconds:  # no one schedule can say when both fire
        return Schedule()
    times = [time for time in (calendar if isinstance(calendar, list) else [calendar]) if isinstance(time, dict)]
    crons = [" ".join(str(time.get(key, "*")) for key in _CRON_ORDER) for time in times]
    return schedule_of([Rule(Notation.CRON, cron) for cron in crons])


def write(entry: SchedulerEntry, command: str, schedule: Schedule | None, pause: bool) -> list[JobText]:
    file = entry.file or f"~/Library/LaunchAgents/{entry.name}.plist"
    launchctl = "sudo launchctl" if entry.user else "launchctl"
    domain = "system" if entry.user else "gui/$(id -u)"
    unload = f"{launchctl} bootout {domain} {shell_path(file)}"
    job = _load(entry.text.encode())
    if command != entry.code.text:
        job["ProgramArguments"] = shlex.split(command)
        job.pop("Program", None)
    if schedule and schedule.minutes:
        job["StartInterval"] = round(schedule.minutes * _MINUTE_SECONDS)
    elif schedule:
        job["StartCalendarInterval"] = _calendar(schedule)
    if pause:
        job["Disabled"] = True
    reload = unload if pause else f"{unload}; {launchctl} bootstrap {domain} {shell_path(file)}"
    return [JobText(say("job-text.launchd", file=file, reload=reload), entry.text, _dump(job), file, "xml")]


def _calendar(schedule: Schedule) -> list[dict[str, int]]:
    week = week_of(rules_of(schedule))
    if week is None:
        raise Refused(say("job-refused.schedule"))
    return [time for part in week.parts() for time in _calendar_times(part)]


def _calendar_times(week: WeeklyTicks) -> list[dict[str, int]]:
    """A key that is left out stands for every value."""
    values = {"Minute": week.minutes}
    if len(week.hours) < DAY_HOURS:
        values = {"Hour": week.hours} | values
    if len(week.weekdays) < WEEK_DAYS:
        values = {"Weekday": week.weekdays} | values
    return [dict(zip(values, time, strict=True)) for time in product(*values.values())]
