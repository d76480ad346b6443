"""Commands that run `auditui status --alert` on a schedule, with no model."""

import shlex
from dataclasses import dataclass

from auditui.wording import say

NAME = "auditui-alert"
MINUTES = 30


@dataclass(frozen=True)
class AlertJob:
    introduction: str
    commands: list[str]
    """For PowerShell on Windows, and for `sh` or the crontab elsewhere."""


def powershell_word(word: str) -> str:
    return "'" + word.replace("'", "''") + "'"


def system_alert(command: list[str], on_windows: bool) -> AlertJob:
    """For an agent whose own scheduler always wakes a model, or that has none."""
    if on_windows:
        return AlertJob(say("alert.task-scheduler"), _scheduled_task(command))
    line = f"*/{MINUTES} * * * * {shlex.join(command)}".replace("%", r"\%")
    return AlertJob(say("alert.crontab"), [line])


def _scheduled_task(command: list[str]) -> list[str]:
    call = " ".join(map(powershell_word, command))
    script = f"$text = & {call}; if ($text) {{ (New-Object -ComObject WScript.Shell).Popup($text) }}"
    arguments = f'-NoProfile -WindowStyle Hidden -Command "{script}"'
    interval = f"(New-TimeSpan -Minutes {MINUTES})"
    return [
        f"$action = New-ScheduledTaskAction -Execute powershell -Argument {powershell_word(arguments)}",
        f"$trigger = New-ScheduledTaskTrigger -Once -At (Get-Date) -RepetitionInterval {interval}",
        f"Register-ScheduledTask -TaskName {NAME} -Action $action -Trigger $trigger",
    ]
