"""The audit as Markdown: what it cost, what to do, and where the money went. The rest folds away."""

from auditui.model.document import Document
from auditui.report import details, phrases
from auditui.report.markup import fenced, table, text
from auditui.report.plan import choices_table, fixes_table, how_to_fix
from auditui.text.words import percent, shell_line
from auditui.wording import headings, say

_DONE_FIRST = 3


def markdown(document: Document) -> str:
    lines = [
        *_opening(document),
        *fixes_table(document),
        *choices_table(document),
        *_drivers(document),
        *how_to_fix(document),
        *_next_week(document),
        *details.sections(document),
    ]
    return "\n".join(lines).rstrip() + "\n"


def _opening(document: Document) -> list[str]:
    paragraphs = [f"# {say('report.demo-title' if document.demo else 'report.title', period=phrases.period(document))}"]
    if document.demo:
        paragraphs.append(f"> {say('summary.demo')}")
    paragraphs += [f"**{text(sentence)}**" for sentence in phrases.limit_sentences(document)]
    paragraphs.append(f"**{text(phrases.cost_sentence(document))}**")
    paragraphs.append(text(phrases.where_sentence(document)))
    for entry in document.coverage:
        for warning in entry.warnings:
            paragraphs.append(f"> **{text(say('report.warning', agent=entry.title))}** {text(warning)}.")
    first = document.plan.fixes[:_DONE_FIRST]
    if first:
        items = (f"{number}. {text(fix.title)}. {text(phrases.saves(fix))}" for number, fix in enumerate(first, 1))
        paragraphs += [say("report.do-first"), "\n".join(items)]
    paragraphs.append(text(" ".join([phrases.plan_sentence(document), *phrases.open_sentences(document)])))
    return [f"{paragraph}\n" for paragraph in paragraphs if paragraph]


def _drivers(document: Document) -> list[str]:
    large = [driver for driver in document.drivers if driver.is_large]
    if not large:
        return []
    rows = []
    for driver in large:
        ending = say(f"ending.{driver.ending}", reason=driver.reason)
        rows.append([driver.title, phrases.short(driver.spend), percent(driver.share), ending])
    lines = [f"## {say('report.drivers')}", "", *table(headings("columns.drivers"), rows)]
    if len(large) < len(document.drivers):
        lines += [say("report.smaller-drivers"), ""]
    return lines


def _next_week(document: Document) -> list[str]:
    if not document.totals.tokens:
        return []
    save = phrases.command(document, "report", "--save")
    return [
        f"## {say('report.in-a-week')}",
        "",
        text(say("report.compare", save=save, day=phrases.recheck_day(document).isoformat())),
        "",
        *fenced(shell_line(["auditui", "compare", *document.source]), "sh"),
        "",
    ]
