"""A generated week in the agents' real formats, read by the real readers."""

import shutil
import tempfile
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

from auditui import __version__
from auditui.agents.discovery import Source
from auditui.demo.week import Week
from auditui.model.errors import AuditError
from auditui.model.period import DAYS_A_WEEK, Period
from auditui.settings import cache_folder
from auditui.wording import say

_WEEKS_KEPT = 4
_EDITION = 2
"""Raised when the stories change, so that a week in the cache is written again."""


def demo_source(source: Source) -> Source:
    return _week(source, _last_whole_day(source), fixed=False)


def demo_weeks(source: Source) -> tuple[Source, Source]:
    """A bad week, and the week after it with most fixes made."""
    last_day = _last_whole_day(source)
    before = _week(source, last_day - timedelta(days=DAYS_A_WEEK), fixed=False)
    after = _week(source, last_day, fixed=True)
    return before, after


def _last_whole_day(source: Source) -> date:
    yesterday = date.today() - timedelta(days=1)
    return min(source.period.last_day, yesterday)


def _week(source: Source, last_day: date, *, fixed: bool) -> Source:
    first_day = last_day - timedelta(days=DAYS_A_WEEK - 1)
    period = Period.of_days(first_day, last_day)
    state = "fixed" if fixed else "bad"
    home = cache_folder() / "demo" / f"{__version__}-{_EDITION}-{period.start:.0f}-{state}"
    try:
        if not home.exists():
            _write(home, first_day, fixed)
    except OSError as error:
        if not home.exists():  # else another copy of auditui was quicker
            raise AuditError(say("demo.cannot-write", folder=str(home.parent), cause=error.strerror)) from None
    return replace(source, homes=(home,), period=period, crontab=home / "crontab.txt", demo=True)


def _write(home: Path, first_day: date, fixed: bool) -> None:
    """The home appears whole or not at all."""
    cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    home.parent.mkdir(exist_ok=True)
    oldest_first = sorted(home.parent.iterdir(), key=lambda path: path.stat().st_mtime)
    for stale in oldest_first[:-_WEEKS_KEPT]:
        shutil.rmtree(stale, ignore_errors=True)
    draft = Path(tempfile.mkdtemp(dir=home.parent))
    Week(draft, first_day, fixed).write()
    draft.rename(home)
