"""The trend over weeks as Markdown."""

from auditui.history.trend import History, Mark, Trend, TrendWeek
from auditui.report.comparison import amount_in_words, verdict_name
from auditui.report.markup import bar, fenced, table, text
from auditui.text.words import shell_line
from auditui.wording import say


def markdown(history: History) -> str:
    if not history.trends:
        return say("history.empty") + "\n"
    lines = []
    for trend in history.trends:
        lines += _trend(trend)
    return "\n".join(lines)


def _trend(trend: Trend) -> list[str]:
    title = say("history.title-of", source=shell_line(trend.source)) if trend.source else say("history.title")
    lines = [f"# {text(title)}", ""]
    if trend.weeks:
        header = [
            say("history.week"),
            say("history.days") + ">",
            say("history.spent") + ">",
            say("history.daily") + ">",
            "",
            say("history.fixes"),
        ]
        lines += table(header, map(_week_row, trend.weeks))
    marks = [mark for week in trend.weeks for mark in week.fixes]
    if marks:
        lines += [say("history.made"), "", *(f"- {text(_mark_line(mark))}" for mark in marks), ""]
    listing = []
    for audit in trend.audits:
        spent = amount_in_words(audit.spent)
        listing.append(say("history.audit", since=audit.since, until=audit.until, spent=spent, fixes=audit.fixes))
        listing.append(f"  {audit.path}")
    return [*lines, say("history.saved"), "", *fenced("\n".join(listing)), ""]


def _week_row(week: TrendWeek) -> list[str]:
    fixes = say("history.fixes-made", count=len(week.fixes)) if week.fixes else ""
    if week.daily is None:
        return [week.monday.isoformat(), "0", "", "", say("history.not-covered"), fixes]
    spent = amount_in_words(week.spent)
    return [week.monday.isoformat(), f"{week.days:g}", spent, amount_in_words(week.daily), bar(week.share), fixes]


def _mark_line(mark: Mark) -> str:
    verdict = verdict_name(mark.verdict) if mark.verdict else say("history.no-verdict")
    return say("history.mark", day=mark.day.isoformat(), title=mark.title, verdict=verdict)
