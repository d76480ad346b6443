"""Chosen fixes as a task for an agent to carry out."""

from auditui.model.document import Document
from auditui.model.fixes import Fix, Safety
from auditui.report import phrases
from auditui.report.markup import text
from auditui.report.plan import item, step_lines
from auditui.wording import say


def markdown(document: Document, fixes: list[Fix]) -> str:
    lines = [f"# {say('for-agent.title')}", "", say("for-agent.rules" if fixes else "for-agent.nothing"), ""]
    if document.demo:
        lines += [f"> {say('summary.demo')}", ""]
    for number, fix in enumerate(fixes, 1):
        lines += [f"## {number}. {text(fix.title)}", "", *_task(document, fix), ""]
    return "\n".join(lines).rstrip() + "\n"


def _task(document: Document, fix: Fix) -> list[str]:
    lines = []
    if fix.safety is not Safety.SAFE and not fix.is_answered:
        lines.append(item("ask-me", f"{fix.question} {fix.risk}".strip()))
    lines += [item("change", ""), *step_lines(fix.steps)]
    if fix.safety is not Safety.HABIT:
        key = "for-agent.shows-it" if fix.by_hand else "for-agent.makes-it"
        lines.append(item("how", say(key, command=phrases.fix_command(document, fix, "--yes"))))
    if fix.then:
        lines.append(item("then", fix.then))
    return [*lines, item("check", fix.validate), item("undo", fix.undo)]
