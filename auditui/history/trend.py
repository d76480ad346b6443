"""Spend week by week, from the saved audits alone, with the fixes that were made."""

from datetime import date, timedelta

from msgspec import Struct

from auditui.apply.journal import applied_in
from auditui.history import store, watch
from auditui.history.store import Saved
from auditui.model.amounts import Amount, total
from auditui.model.comparison import Verdict
from auditui.model.document import FORMAT, Document
from auditui.model.period import DAYS_A_WEEK, Period
from auditui.model.snapshot import same_fix


class Mark(Struct):
    """A fix that was made."""

    id: str
    title: str
    day: date
    verdict: Verdict | None
    """None until a later saved audit gives one."""


class TrendWeek(Struct):
    monday: date
    days: float
    """How much of the week the saved audits cover."""
    spent: Amount
    """Observed, in those days, at the prices of its time."""
    daily: Amount | None
    """Its mean day; None if no audit covers the week."""
    share: float
    """Of the highest mean day."""
    fixes: list[Mark]


class AuditEntry(Struct):
    path: str
    created: str
    since: str
    until: str
    spent: Amount
    fixes: int


class Trend(Struct):
    """Of the audits with the same homes and agents."""

    source: list[str]
    weeks: list[TrendWeek]
    audits: list[AuditEntry]


class History(Struct):
    format: int
    trends: list[Trend]


class _Day(Struct):
    covered: float
    spent: Amount


def history(audits: list[Saved]) -> History:
    groups: dict[tuple[tuple[str, ...], frozenset[str]], list[Saved]] = {}
    for audit in audits:
        homes = tuple(store.homes_of(audit.document.source))
        agents = frozenset(store.source_of(audit.document).agents)
        groups.setdefault((homes, agents), []).append(audit)
    return History(FORMAT, [_trend(group) for group in groups.values()])


def _trend(audits: list[Saved]) -> Trend:
    days = _days([audit.document for audit in audits])
    marks = _marks(audits)
    dates = [*days, *(mark.day for mark in marks)]
    weeks = []
    if dates:
        first = min(dates)
        monday = first - timedelta(days=first.weekday())
        while monday <= max(dates):
            weeks.append(_week(monday, days, marks))
            monday += timedelta(days=DAYS_A_WEEK)
    _set_shares(weeks)
    return Trend(audits[-1].document.source, weeks, [_entry(audit) for audit in audits])


def _days(documents: list[Document]) -> dict[date, _Day]:
    """Of the audits that saw a day, the one that saw most of its spend counts. Agents delete old logs."""
    found: dict[date, _Day] = {}
    for document in documents:
        windows = document.windows.values()
        if not windows:
            continue
        seen = Period(min(window.start for window in windows), max(window.end for window in windows))
        for number in range((seen.last_day - seen.first_day).days + 1):
            day = seen.first_day + timedelta(days=number)
            covered = seen.days_shared(Period.of_days(day, day))
            spent = document.by_day.get(day.isoformat(), Amount())
            known = found.get(day)
            if known is None or (spent.tokens, covered) > (known.spent.tokens, known.covered):
                found[day] = _Day(covered, spent)
    return found


def _marks(audits: list[Saved]) -> list[Mark]:
    source = store.source_of(audits[-1].document)
    applied = [] if source.demo else applied_in(source.homes)
    watched = watch.made_fixes(audits, applied)
    marks = []
    for each in watched:
        if each.is_certain:
            verdict = each.result.verdict if each.result else None
            marks.append(Mark(each.fix.id, each.fix.title, date.fromtimestamp(each.made_at), verdict))
    for record in applied:
        if not source.agents and not any(same_fix(mark.id, record.fix) for mark in marks):
            marks.append(Mark(record.fix, record.fix, date.fromtimestamp(record.time), None))
    return marks


def _week(monday: date, days: dict[date, _Day], marks: list[Mark]) -> TrendWeek:
    dates = [monday + timedelta(days=number) for number in range(DAYS_A_WEEK)]
    seen = [days[day] for day in dates if day in days]
    covered = round(sum(day.covered for day in seen), 2)
    spent = total(day.spent for day in seen if day.spent.tokens)
    daily = spent.per(max(1, covered)) if seen else None
    return TrendWeek(monday, covered, spent, daily, 0, [mark for mark in marks if mark.day in dates])


def _set_shares(weeks: list[TrendWeek]) -> None:
    daily = [week.daily for week in weeks if week.daily]
    most_weight = max((day.weight for day in daily), default=0)
    most_tokens = max((day.tokens for day in daily), default=0)
    for week in weeks:
        if week.daily and most_weight:
            week.share = round(week.daily.weight / most_weight, 4)
        elif week.daily and most_tokens:
            week.share = round(week.daily.tokens / most_tokens, 4)


def _entry(audit: Saved) -> AuditEntry:
    document = audit.document
    spent = total([document.totals])
    return AuditEntry(
        str(audit.path), document.created, document.since, document.until, spent, len(document.plan.fixes)
    )
