"""systemd timers and their services, with drop-ins."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from zoneinfo import available_timezones

from auditui.jobs.clock import WEEK_DAYS, WeeklyTicks, number_list, schedule_of, week_of
from auditui.jobs.dialects import systemd_words
from auditui.jobs.schedule import rules_of
from auditui.jobs.schedulers.files import names_in, read_text
from auditui.jobs.ticks import DAY_HOURS, DAY_MINUTES, HOUR_MINUTES, WEEK_MINUTES
from auditui.jobs.words import Text, file_output
from auditui.model.entry import Code, Dialect, Output, Scheduler, SchedulerEntry
from auditui.model.errors import Refused
from auditui.model.job import JobText
from auditui.model.schedule import Notation, Rule, Schedule
from auditui.scan.disk import Disk
from auditui.text.words import shell_line
from auditui.wording import say

_USER_FOLDERS = ("~/.config/systemd/user", "/etc/systemd/user", "~/.local/share/systemd/user")
_SYSTEM_FOLDERS = ("/etc/systemd/system",)
"""Strongest first. What packages bring is left out: it calls no agent."""
_INTERVALS = ("OnUnitActiveSec", "OnUnitInactiveSec")
_TRIGGERS = ("OnCalendar", "OnActiveSec", "OnBootSec", "OnStartupSec", *_INTERVALS)
_WEEKDAYS = ("Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat")
_MINUTE_SECONDS = 60
_UNIT_MINUTES = {
    **dict.fromkeys(("", "s", "sec", "second", "seconds"), 1 / _MINUTE_SECONDS),
    **dict.fromkeys(("m", "min", "minute", "minutes"), 1),
    **dict.fromkeys(("h", "hr", "hour", "hours"), HOUR_MINUTES),
    **dict.fromkeys(("d", "day", "days"), DAY_MINUTES),
    **dict.fromkeys(("w", "week", "weeks"), WEEK_MINUTES),
    **dict.fromkeys(("M", "month", "months"), 30.44 * DAY_MINUTES),
    **dict.fromkeys(("y", "year", "years"), 365.25 * DAY_MINUTES),
}


@dataclass(frozen=True)
class _Setting:
    key: str
    value: str
    file: str


def _settings(text: str, section: str, file: str = "") -> list[_Setting]:
    """configparser keeps one value for a key, and systemd needs them all, in order."""
    without_comments = re.sub(r"^[ \t]*[#;].*\n?", "", text, flags=re.MULTILINE)
    settings = []
    current = ""
    for line in map(str.strip, without_comments.replace("\\\n", " ").split("\n")):
        key, equals, value = line.partition("=")
        if line.startswith("["):
            current = line.strip("[]")
        elif equals and current == section:
            settings.append(_Setting(key.strip(), value.strip(), file))
    return settings


def _in_force(settings: list[_Setting], *keys: str) -> list[_Setting]:
    """An empty value takes back all earlier ones of these keys."""
    kept: list[_Setting] = []
    for setting in (setting for setting in settings if setting.key in keys):
        kept = [*kept, setting] if setting.value else []
    return kept


def _last(settings: list[_Setting], key: str) -> str:
    values = _in_force(settings, key)
    return values[-1].value if values else ""


def find(disk: Disk) -> Iterator[SchedulerEntry]:
    for folders in (_USER_FOLDERS, _SYSTEM_FOLDERS):
        listed = [(folder, name) for folder in folders for name in names_in(disk, folder)]
        wants = [f"{folder}/{name}" for folder, name in listed if name.endswith((".wants", ".requires"))]
        enabled = {name for folder in wants for name in names_in(disk, folder)}
        timers = {name for name in enabled | {name for _, name in listed} if name.endswith(".timer")}
        for timer in sorted(name for name in timers if not name.endswith("@.timer")):
            timer_files = _unit_files(disk, folders, timer)
            service = _service_of(timer, timer_files)
            service_files = _unit_files(disk, folders, service)
            for entry in _entries(timer, timer_files, service_files, is_system_wide=folders is _SYSTEM_FOLDERS):
                entry.enabled = timer in enabled
                yield entry


def read_saved(path: Path, text: str) -> list[SchedulerEntry]:
    """What `systemctl cat` prints for a timer and its service, or one of the two files with the other beside it."""
    disk = Disk(path.parent)
    timer = f"{path.stem}.timer"
    timer_files = {"": text} if "[Timer]" in text else _unit_files(disk, ("~",), timer)
    named = re.findall(r"^# (/\S*/)([^/\s]+\.timer)$", text, re.MULTILINE)
    folder, timer = named[0] if named else (f"{path.parent.as_posix()}/", timer)
    service_files = {"": text} if "[Service]" in text else _unit_files(disk, ("~",), _service_of(timer, timer_files))
    if not timer_files or not service_files:
        raise ValueError(say("saved-jobs.half-a-timer"))
    if len(named) > 1:
        raise ValueError(say("saved-jobs.several-timers"))
    if path.suffix in (".timer", ".service") and not named:
        timer_files |= _drop_ins(disk, ("~",), timer)
        service_files |= _drop_ins(disk, ("~",), _service_of(timer, timer_files))
    entries = _entries(timer, timer_files, service_files, is_system_wide=folder.endswith("/systemd/system/"))
    for entry in entries:  # a copy's files are not the ones to edit
        entry.file = ""
        entry.timer_file = ""
    return entries


def _unit_files(disk: Disk, folders: tuple[str, ...], unit: str) -> dict[str, str]:
    """The unit's own file and then its drop-ins, each with its text."""
    template = re.sub(r"@.*\.", "@.", unit)
    for file in (f"{folder}/{name}" for name in (unit, template) for folder in folders):
        text = read_text(disk, file)
        if text:
            return {file: text} | _drop_ins(disk, folders, template, unit)
    return {}


def _drop_ins(disk: Disk, folders: tuple[str, ...], *units: str) -> dict[str, str]:
    by_name: dict[str, str] = {}
    for folder in (f"{folder}/{unit}.d" for folder in reversed(folders) for unit in units):
        by_name |= {name: f"{folder}/{name}" for name in names_in(disk, folder) if name.endswith(".conf")}
    return {by_name[name]: read_text(disk, by_name[name]) for name in sorted(by_name)}


def _merged(files: dict[str, str], section: str) -> list[_Setting]:
    return [setting for file, text in files.items() for setting in _settings(text, section, file)]


def _service_of(timer: str, files: dict[str, str]) -> str:
    return _last(_merged(files, "Timer"), "Unit") or timer.removesuffix(".timer") + ".service"


def _entries(
    timer: str, timer_files: dict[str, str], service_files: dict[str, str], *, is_system_wide: bool
) -> list[SchedulerEntry]:
    triggers = _in_force(_merged(timer_files, "Timer"), *_TRIGGERS)
    service = _merged(service_files, "Service")
    commands = _in_force(service, "ExecStart")
    variables = _variables(timer, service)
    folder = _last(service, "WorkingDirectory").lstrip("-").replace("%h", "~").replace("%i", variables["%i"])
    return [
        SchedulerEntry(
            scheduler=Scheduler.SYSTEMD,
            text="\n".join(dict.fromkeys([*timer_files.values(), *service_files.values()])),
            code=Code(command.value, Dialect.SYSTEMD, variables),
            schedule=_schedule(triggers),
            position=position,
            name=_service_of(timer, timer_files),
            file=commands[-1].file,
            timer=timer,
            timer_file=triggers[-1].file if triggers else "",
            folder=folder or ("/" if is_system_wide else "~"),
            stdin=_stdin(service),
            output=_output(service),
            user=(_last(service, "User") or "root") if is_system_wide else "",
            has_other_commands=len(commands) > 1,
            has_condition=bool(_in_force(service, "ExecCondition")),
        )
        for position, command in enumerate(commands)
    ]


def _variables(timer: str, service: list[_Setting]) -> dict[str, str]:
    variables = {"%i": timer.removesuffix(".timer").partition("@")[-1]}
    for setting in _in_force(service, "Environment"):
        for word in systemd_words(Text.of(setting.value), variables):
            name, _, value = word.value.partition("=")
            variables[name] = value
    return variables


def _stdin(service: list[_Setting]) -> str:
    kind, _, file = _last(service, "StandardInput").replace("%h", "~").partition(":")
    if kind == "file":
        return f"$(cat {file})"
    return "\n".join(setting.value for setting in _in_force(service, "StandardInputText"))


def _output(service: list[_Setting]) -> Output:
    kind, _, file = _last(service, "StandardOutput").partition(":")
    if file:
        return file_output(file)
    return Output("none" if kind == "null" else "journal")


def _schedule(triggers: list[_Setting]) -> Schedule:
    calendars = [_without_zone(setting.value) for setting in triggers if setting.key == "OnCalendar"]
    intervals = [_minutes(setting.value) for setting in triggers if setting.key in _INTERVALS]
    zones = {zone for _, zone in calendars}
    if intervals and not calendars:
        return Schedule(minutes=min(intervals))
    if intervals or len(zones) != 1:  # no one schedule can say when these fire
        return Schedule()
    return schedule_of([Rule(Notation.CALENDAR, expression) for expression, _ in calendars], zones.pop())


def _without_zone(calendar: str) -> tuple[str, str]:
    expression, _, last = calendar.rpartition(" ")
    if expression and last[:1].isalpha() and last in available_timezones():
        return expression.strip(), last
    return calendar, ""


def _minutes(span: str) -> float:
    parts = re.findall(r"(\d+(?:\.\d+)?)\s*([A-Za-z]*)", span)
    return sum(float(amount) * _UNIT_MINUTES.get(unit, 0) for amount, unit in parts)


def write(entry: SchedulerEntry, command: str, schedule: Schedule | None, pause: bool) -> list[JobText]:
    texts = []
    if command != entry.code.text:
        old = [f"ExecStart={setting.value}" for setting in _in_force(_settings(entry.text, "Service"), "ExecStart")]
        new = [*old[: entry.position], f"ExecStart={command}", *old[entry.position + 1 :]]
        texts.append(_drop_in(entry, entry.name, entry.file, old, ["[Service]", "ExecStart=", *new]))
    if schedule:
        triggers = _in_force(_settings(entry.text, "Timer"), *_TRIGGERS)
        old = [f"{setting.key}={setting.value}" for setting in triggers]
        new = _new_triggers(triggers, schedule)
        texts.append(_drop_in(entry, entry.timer, entry.timer_file, old, ["[Timer]", "OnCalendar=", *new]))
    if pause:
        stop = _systemctl(entry, "disable", "--now", entry.timer)
        texts.append(JobText(say("job-text.run"), "", stop, "", "sh"))
    return texts


def _systemctl(entry: SchedulerEntry, *words: str) -> str:
    return shell_line(["sudo", "systemctl", *words] if entry.user else ["systemctl", "--user", *words])


def _drop_in(entry: SchedulerEntry, unit: str, file: str, old: list[str], new: list[str]) -> JobText:
    reload = _systemctl(entry, "daemon-reload")
    if file.endswith(".conf"):  # it could beat the drop-in that `systemctl edit` makes
        where = say("job-text.systemd-drop-in", file=file, reload=reload)
    else:
        where = say("job-text.systemd", edit=_systemctl(entry, "edit", unit), reload=reload)
    return JobText(where, "\n".join(old), "\n".join(new), file, "ini")


def _new_triggers(triggers: list[_Setting], schedule: Schedule) -> list[str]:
    """An empty `OnCalendar=` clears every trigger, so those that stay are given again."""
    kept = [f"{each.key}={each.value}" for each in triggers if each.key not in ("OnCalendar", *_INTERVALS)]
    intervals = dict.fromkeys(setting.key for setting in triggers if setting.key in _INTERVALS)
    if schedule.minutes and intervals:
        return [*kept, *(f"{key}={schedule.minutes:g}min" for key in intervals)]
    week = week_of(rules_of(schedule))
    if week is None:
        raise Refused(say("job-refused.schedule"))
    return [*kept, *(f"OnCalendar={_calendar(part, schedule.zone)}" for part in week.parts())]


def _calendar(week: WeeklyTicks, zone: str) -> str:
    days = "" if len(week.weekdays) == WEEK_DAYS else ",".join(_WEEKDAYS[day] for day in week.weekdays)
    hours = "*" if len(week.hours) == DAY_HOURS else number_list(week.hours, through="..")
    minutes = ",".join(f"{minute:02}" for minute in week.minutes)
    return f"{days} *-*-* {hours}:{minutes}:00 {zone}".strip()
