"""Tasks of Windows's Task Scheduler, as it exports them."""

import re
from datetime import datetime
from typing import TYPE_CHECKING

from auditui.jobs.clock import even_step, schedule_of, week_of
from auditui.jobs.schedule import rules_of
from auditui.jobs.ticks import DAY_MINUTES, HOUR_MINUTES
from auditui.model.entry import Code, Dialect, Output, Scheduler, SchedulerEntry
from auditui.model.errors import Refused
from auditui.model.job import JobText
from auditui.model.schedule import Notation, Rule, Schedule
from auditui.wording import say

if TYPE_CHECKING:
    from xml.dom.minidom import Element

_DURATION = re.compile(r"P(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?")
_DURATION_MINUTES = (DAY_MINUTES, HOUR_MINUTES, 1, 1 / 60)
_MONTHS = "January February March April May June July August September October November December"
_WEEKDAY_LETTERS = 2
_DECLARATION = '<?xml version="1.0" encoding="UTF-16"?>\n'


def _tasks(text: str) -> list["Element"]:
    from xml.dom.minidom import parseString
    from xml.parsers.expat import ExpatError

    # `schtasks /query /xml` prints several documents in a row, each with a declaration that can name another encoding.
    body = re.sub(r"<\?xml[^>]*\?>", "", text)
    try:
        tasks = list(parseString(f"<all>{body}</all>").getElementsByTagName("Task"))
    except ExpatError as error:
        raise ValueError(say("saved-jobs.bad-xml", line=error.lineno)) from None
    if not tasks:
        raise ValueError(say("saved-jobs.no-task"))
    return tasks


def _children(parent: "Element", *path: str) -> list["Element"]:
    """The elements at the end of this path. `*` is any name."""
    found = [parent]
    for name in path:
        below = [(each, child) for each in found for child in each.getElementsByTagName(name)]
        found = [child for each, child in below if child.parentNode is each]
    return found


def _text(parent: "Element", *path: str) -> str:
    return "".join(_own_text(element) for element in _children(parent, *path)[:1])


def _own_text(element: "Element") -> str:
    return "".join(node.nodeValue or "" for node in element.childNodes if node.nodeType != node.COMMENT_NODE).strip()


def read(text: str) -> list[SchedulerEntry]:
    """Raises `ValueError` for a damaged file."""
    entries = []
    for task in _tasks(text):
        actions = _children(task, "Actions", "Exec")
        for position, action in enumerate(actions):
            entry = SchedulerEntry(
                scheduler=Scheduler.TASK_SCHEDULER,
                text=task.toxml(),
                code=Code(f"{_program(action)} {_text(action, 'Arguments')}", Dialect.WINDOWS),
                schedule=_schedule(_timed_triggers(task)),
                position=position,
                name=_text(task, "RegistrationInfo", "URI"),
                enabled=_text(task, "Settings", "Enabled") != "false",
                folder=re.sub("(?i)%USERPROFILE%", "~", _text(action, "WorkingDirectory").strip('"')) or "~",
                output=Output("none"),
                has_other_commands=len(actions) > 1,
            )
            entries.append(entry)
    return entries


def _program(action: "Element") -> str:
    path = _text(action, "Command").strip('"')
    return f'"{path}"'


def _timed_triggers(task: "Element") -> list["Element"]:
    """Those that are on and fire more than once."""
    return [
        trigger
        for trigger in _children(task, "Triggers", "*")
        if _text(trigger, "Enabled") != "false" and not _has_ended(trigger)
        if trigger.tagName == "CalendarTrigger" or _minutes(trigger, "Interval")
    ]


def _has_ended(trigger: "Element") -> bool:
    end = _text(trigger, "EndBoundary")
    return bool(end) and _time(end) < datetime.now()


def _time(text: str) -> datetime:
    """The clock reading as it is written."""
    try:
        return datetime.fromisoformat(text).replace(tzinfo=None, microsecond=0)
    except ValueError:
        raise ValueError(say("saved-jobs.bad-time")) from None


def _minutes(trigger: "Element", name: str) -> float:
    found = _DURATION.fullmatch(_text(trigger, "Repetition", name))
    parts = zip(found.groups("0"), _DURATION_MINUTES, strict=True) if found else ()
    return sum(int(amount) * minutes for amount, minutes in parts)


def _repeats_for_ever(trigger: "Element") -> bool:
    return bool(_minutes(trigger, "Interval")) and not _minutes(trigger, "Duration")


def _schedule(triggers: list["Element"]) -> Schedule:
    if len(triggers) == 1 and _repeats_for_ever(triggers[0]):
        return Schedule(minutes=_minutes(triggers[0], "Interval"))
    if any(trigger.tagName != "CalendarTrigger" or _repeats_for_ever(trigger) for trigger in triggers):
        return Schedule()
    return schedule_of([_rule(trigger) for trigger in triggers])


def _rule(trigger: "Element") -> Rule:
    start = _time(_text(trigger, "StartBoundary"))
    text = f"DTSTART:{start:%Y%m%dT%H%M%S}\nRRULE:{_recurrence(trigger)}"
    return Rule(Notation.RRULE, text, _minutes(trigger, "Interval"), _minutes(trigger, "Duration"))


def _recurrence(trigger: "Element") -> str:
    weekdays = [day.tagName[:_WEEKDAY_LETTERS].upper() for day in _children(trigger, "*", "DaysOfWeek", "*")]
    named = {month.tagName for month in _children(trigger, "*", "Months", "*")}
    months = [str(number) for number, name in enumerate(_MONTHS.split(), 1) if name in named or not named]
    monthly = f"FREQ=MONTHLY;BYMONTH={','.join(months)}"
    if _children(trigger, "ScheduleByWeek"):
        return f"FREQ=WEEKLY;INTERVAL={_text(trigger, '*', 'WeeksInterval') or 1};BYDAY={','.join(weekdays)}"
    if _children(trigger, "ScheduleByMonth"):
        return f"{monthly};BYMONTHDAY={','.join(_ordinals(trigger, 'DaysOfMonth'))}"
    if _children(trigger, "ScheduleByMonthDayOfWeek"):
        return f"{monthly};BYDAY={','.join(week + day for week in _ordinals(trigger, 'Weeks') for day in weekdays)}"
    return f"FREQ=DAILY;INTERVAL={_text(trigger, '*', 'DaysInterval') or 1}"


def _ordinals(trigger: "Element", name: str) -> list[str]:
    return [_own_text(element).replace("Last", "-1") for element in _children(trigger, "*", name, "*")]


def write(entry: SchedulerEntry, command: str, schedule: Schedule | None, pause: bool) -> list[JobText]:
    task = _tasks(entry.text)[0]
    action = _children(task, "Actions", "Exec")[entry.position]
    if not command.startswith(_program(action)):
        raise Refused(say("job-refused.not-exact"))
    if command != entry.code.text:
        _set(action, "Arguments", command.removeprefix(_program(action)).strip())
    if schedule:
        _reschedule(task, schedule)
    if pause:
        _set(_child(task, "Settings"), "Enabled", "false")
    name = entry.name or say("job-text.task-name")
    where = say("job-text.task", command=f'schtasks /Create /TN "{name}" /XML task.xml /F')
    return [JobText(where, entry.text, _DECLARATION + task.toxml(), "", "xml")]


def _child(parent: "Element", name: str) -> "Element":
    """It is made if it is missing."""
    if not _children(parent, name) and parent.ownerDocument:
        parent.appendChild(parent.ownerDocument.createElement(name))
    return _children(parent, name)[0]


def _set(parent: "Element", name: str, text: str) -> None:
    element = _child(parent, name)
    for node in list(element.childNodes):
        element.removeChild(node)
    if element.ownerDocument:
        element.appendChild(element.ownerDocument.createTextNode(text))


def _reschedule(task: "Element", schedule: Schedule) -> None:
    """Only one repeating trigger can be changed, and the result must read back as the schedule that was asked for."""
    triggers = _timed_triggers(task)
    if len(triggers) != 1 or not _minutes(triggers[0], "Interval"):
        raise Refused(say("job-refused.schedule"))
    repetition = _child(triggers[0], "Repetition")
    week = week_of(rules_of(schedule))
    if week:
        step = even_step(week.times)
        hour, minute = divmod(week.times[0], HOUR_MINUTES)
        boundary = re.sub(r"T\d\d:\d\d", f"T{hour:02}:{minute:02}", _text(triggers[0], "StartBoundary"))
        _set(triggers[0], "StartBoundary", boundary)
        _set(repetition, "Interval", f"PT{step}M")
        # The last run must start inside the duration, and not be stopped at once by its end.
        _set(repetition, "Duration", f"PT{week.times[-1] - week.times[0] + step - 1}M")
    else:
        _set(repetition, "Interval", f"PT{schedule.minutes:.0f}M")
    result = _schedule(triggers)
    if result.minutes != schedule.minutes or week_of(rules_of(result)) != week or not (week or schedule.minutes):
        raise Refused(say("job-refused.schedule"))
