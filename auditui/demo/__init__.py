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
from auditui.model.period import Period
from auditui.settings import cache_folder

_WEEKS_KEPT = 4


def _week(source: Source, last_day: date, *, fixed: bool) -> Source:
    first_day = last_day - timedelta(days=6)
    period, folder = Period.of_days(first_day, last_day), cache_folder() / "demo"
    home = folder / f"{__version__}-{period.start:.0f}{'-fixed' * fixed}"
    try:
        if not home.exists():
            cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.mkdir(exist_ok=True)
            for stale in sorted(folder.iterdir(), key=lambda path: path.stat().st_mtime)[:-_WEEKS_KEPT]:
                shutil.rmtree(stale, ignore_errors=True)
            draft = Path(tempfile.mkdtemp(dir=folder))
            Week(draft, first_day, fixed).write()
            draft.rename(home)
    except OSError as error:
        if not home.exists():  # else another copy of auditui was quicker
            raise AuditError(f"Cannot write the demo to {folder}: {error.strerror}.") from None
    return replace(source, homes=(home,), period=period, crontab=home / "crontab.txt", demo=True)


def _last_whole_day(source: Source) -> date:
    return min(source.period.last_day, date.today() - timedelta(days=1))


def demo_source(source: Source) -> Source:
    return _week(source, _last_whole_day(source), fixed=False)


def demo_weeks(source: Source) -> tuple[Source, Source]:
    """A bad week, and the week after it with most fixes made."""
    last = _last_whole_day(source)
    return _week(source, last - timedelta(days=7), fixed=False), _week(source, last, fixed=True)
