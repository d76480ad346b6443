"""`auditui status`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from auditui.cli.options import emit, format_option, with_source
from auditui.model.errors import AuditError
from auditui.model.levels import Level

if TYPE_CHECKING:
    from auditui.agents.discovery import Source
    from auditui.history.status import Status

_EXIT_CODES = {Level.OK: 0, Level.WARN: 1, Level.CRITICAL: 2, Level.UNKNOWN: 3}
_EXAMPLES = """\b
Examples:
  auditui status --check
  auditui status --out ~/token-status
  auditui status --schedule        how to get a message when the level changes
"""


@click.command(epilog=_EXAMPLES)
@with_source()
@format_option
@click.option(
    "--out",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Also write status.json and latest.md here.",
)
@click.option("--check", is_flag=True, help="Exit with 0 for OK, 1 for WARN, 2 for CRITICAL, 3 for unknown.")
@click.option("--alert", is_flag=True, help="Print one short message if the level has changed, and else nothing.")
@click.option("--schedule", is_flag=True, help="Print the commands that run --alert all day, with no model.")
def status(source: "Source", form: str, out: Path | None, check: bool, alert: bool, schedule: bool) -> None:
    """Show today's tokens against the budgets. With --until, that day's."""
    from auditui.wording import say

    if schedule:
        _show_schedule(source)
        return
    try:
        level = _alert(source, out) if alert else _show(source, form, out)
    except Exception as error:  # an exit status of 1 would read as WARN
        click.echo(say("status.error", cause=_cause(error)), err=True)
        sys.exit(_EXIT_CODES[Level.UNKNOWN] if check else 1)
    if check:
        sys.exit(_EXIT_CODES[level])


def _read(source: "Source", out: Path | None) -> "Status":
    from auditui.history.status import read_status
    from auditui.history.store import as_json
    from auditui.report.status import markdown

    today = read_status(source)
    if out:
        emit(as_json(today), out.expanduser() / "status.json", quiet=True)
        emit(markdown(today), out.expanduser() / "latest.md", quiet=True)
    return today


def _show(source: "Source", form: str, out: Path | None) -> Level:
    from auditui.history.store import as_json
    from auditui.report.status import markdown

    today = _read(source, out)
    if not out or sys.stdout.isatty():  # cron mails whatever a job prints
        emit(markdown(today) if form == "md" else as_json(today), None)
    return today.status


def _alert(source: "Source", out: Path | None) -> Level:
    """A failure is told once, like any other level, and not at every tick."""
    from auditui.history import alerts
    from auditui.report.status import alert_message
    from auditui.wording import say

    try:
        today = _read(source, out)
        level = today.status
        message = alert_message(today)
    except Exception as error:
        level = Level.UNKNOWN
        message = say("alert.failed", cause=_cause(error))
    if alerts.is_news(source, level):
        emit(message + "\n", None)
        alerts.remember(source, level)
    return level


def _show_schedule(source: "Source") -> None:
    from auditui.history.alerts import alert_jobs
    from auditui.report.status import schedule_markdown

    emit(schedule_markdown(alert_jobs(source)), None)


def _cause(error: Exception) -> str:
    """The message of an unexpected error could quote a log."""
    from auditui.wording import say

    if isinstance(error, AuditError | OSError):
        return str(error)
    return say("status.bug", kind=type(error).__name__)
