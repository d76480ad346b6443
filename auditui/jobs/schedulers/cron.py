"""Crontabs: the user's own, and the system's with their user field."""

import re

from auditui.jobs.ticks import parse_cron
from auditui.model.entry import Code, Dialect, Output, Scheduler, SchedulerEntry
from auditui.model.errors import Refused
from auditui.model.job import JobText
from auditui.model.schedule import Schedule
from auditui.wording import say

_TIMES = re.compile(r"(?P<comment>#+\s*)?(?P<times>@\w+|[\d*]\S*(?:\s+\S+){4})\s+")
_USER = re.compile(r"(\S+)\s+")
_SETTING = re.compile(r"""(?P<name>\w+)\s*=\s*(?P<quote>["']?)(?P<value>.*)(?P=quote)""")
_COMMAND = re.compile(r"(?:\\.?|[^%\\])*")
"""cron ends the command at the first bare `%`, and gives it the rest as its input."""
_INPUT_SIGN = re.compile(r"\\%|%")
_LONGEST_COMMAND = 998
"""Debian's and the BSDs' cron refuse a crontab with a longer one."""


def read(text: str, system_file: str = "") -> list[SchedulerEntry]:
    """A line that has been made a comment is an entry that is off."""
    entries = []
    variables: dict[str, str] = {}
    for line in map(str.strip, text.split("\n")):
        setting = _SETTING.fullmatch(line)
        times = _TIMES.match(line)
        if setting:
            variables = variables | {setting["name"]: setting["value"]}
        elif times and (not times["comment"] or parse_cron(times["times"])):
            entries.append(_entry(line, times, variables, system_file))
    return entries


def _entry(line: str, times: re.Match[str], variables: dict[str, str], system_file: str) -> SchedulerEntry:
    user = _USER.match(line, times.end()) if system_file else None
    start = user.end() if user else times.end()
    command = _COMMAND.findall(line, start)[0]
    stdin = line[start + len(command) + 1 :]
    mail_to = variables.get("MAILTO")
    return SchedulerEntry(
        scheduler=Scheduler.CRON,
        text=line,
        code=Code(command, Dialect.CRON, variables),
        schedule=Schedule(cron=" ".join(times["times"].split()), zone=variables.get("CRON_TZ", "")),
        position=start,
        file=system_file,
        enabled=not times["comment"],
        stdin=_INPUT_SIGN.sub(lambda sign: "\n" if sign[0] == "%" else "%", stdin),
        output=Output("none") if mail_to == "" else Output("mail", mail_to or ""),
        user=user[1] if user else "",
    )


def write(entry: SchedulerEntry, command: str, schedule: Schedule | None, pause: bool) -> list[JobText]:
    if len(command.encode()) > _LONGEST_COMMAND >= len(entry.code.text.encode()):
        raise Refused(say("job-refused.line-too-long"))
    end = entry.position + len(entry.code.text)
    line = entry.text[: entry.position] + command + entry.text[end:]
    if schedule:
        line = _with_times(line, schedule)
    if pause:
        line = f"# {line}"
    where = say("job-text.system-crontab", file=entry.file) if entry.file else say("job-text.crontab")
    return [JobText(where, entry.text, line, entry.file, "crontab")]


def _with_times(line: str, schedule: Schedule) -> str:
    times = _TIMES.match(line)
    if times is None or not _TIMES.fullmatch(f"{schedule.cron} "):
        raise Refused(say("job-refused.schedule"))
    return line[: times.start("times")] + schedule.cron + line[times.end("times") :]
