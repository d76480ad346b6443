"""Dialogs that choose what to audit."""

import os
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

from textual.app import App

from auditui.agents.discovery import Source
from auditui.model.errors import AuditError
from auditui.model.period import Period
from auditui.run import latest_week
from auditui.tui.background import complain, in_background, tell
from auditui.tui.dialogs import Ask, Menu
from auditui.tui.messages import Read
from auditui.wording import say

_USUAL_DAYS = (7, 14, 30, 90, 1)
_YEARS = range(1972, 2100)


def choose_period(app: App[Any], source: Source) -> None:
    if source.demo:
        tell(app, say("notice.demo-period"))
        return
    days_of = {say("period.today") if days == 1 else say("period.days", days=days): days for days in _USUAL_DAYS}
    latest = say("period.latest")
    dates = say("period.dates")

    def chosen(entry: str | None) -> None:
        if entry == latest:
            tell(app, say("notice.looking"))
            in_background(app, lambda: latest_week(source), lambda week: _read_week(app, source, week))
        elif entry == dates:
            _ask_for_dates(app, source)
        elif entry:
            days = days_of[entry]
            app.post_message(Read(replace(source, period=Period.last_days(days)), days))

    app.push_screen(Menu(say("period.title"), [*days_of, latest, dates]), chosen)


def _read_week(app: App[Any], source: Source, week: Period | None) -> None:
    if week:
        app.post_message(Read(replace(source, period=week)))
    else:
        complain(app, say("overview.no-logs"))


def _ask_for_dates(app: App[Any], source: Source) -> None:
    def typed(answer: str | None) -> None:
        if not answer:
            return
        try:
            app.post_message(Read(replace(source, period=period_of(answer))))
        except AuditError as error:
            complain(app, str(error))

    app.push_screen(Ask(say("period.ask"), f"{source.period.first_day} {source.period.last_day}"), typed)


def period_of(typed: str) -> Period:
    """One day, or a first and a last one."""
    try:
        days = [date.fromisoformat(word) for word in typed.split()]
    except ValueError:
        days = []
    if len(days) not in (1, 2) or any(day.year not in _YEARS for day in days):
        raise AuditError(say("period.not-dates", typed=typed))
    return Period.of_days(min(days), max(days))


def choose_folder(app: App[Any], source: Source) -> None:
    def typed(folder: str | None) -> None:
        if folder:
            chosen = Source((Path(os.path.expanduser(folder)),))
            app.post_message(Read(chosen if source.demo else replace(chosen, period=source.period)))

    app.push_screen(Ask(say("dialog.folder")), typed)
