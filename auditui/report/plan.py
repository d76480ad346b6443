"""The plan: one table of its fixes, one of the choices outside it, and each fix as why, do and undo."""

from auditui.model.document import Document
from auditui.model.fixes import Fix, Safety
from auditui.model.steps import Step
from auditui.report import phrases
from auditui.report.markup import fenced, table, text
from auditui.wording import headings, say
from auditui.wording.steps import instructions

_CHOICES_SHOWN = 6
_EVIDENCE_SHOWN = 2
_LONGEST_INLINE_BLOCK = 160
_INDENT = "  "


def fixes_table(document: Document) -> list[str]:
    fixes = document.plan.fixes
    if not fixes:
        return []
    rows = []
    for number, fix in enumerate(fixes, 1):
        basis = phrases.span(fix.range) if fix.range else say(f"basis.{fix.basis}")
        rows.append([str(number), fix.title, phrases.saves_in_short(fix), basis, say(f"safety.{fix.safety}")])
    note = say("report.fixes-note", command=phrases.apply_command(document, "--all"))
    return [f"## {say('report.fixes')}", "", *table(headings("columns.fixes"), rows), text(note), ""]


def choices_table(document: Document) -> list[str]:
    choices = document.plan.open_choices[:_CHOICES_SHOWN]
    if not choices:
        return []
    rows = [[fix.title, phrases.saves_in_short(fix), fix.question or fix.risk] for fix in choices]
    return [
        f"## {say('report.choices')}",
        "",
        say("report.choices-note"),
        "",
        *table(headings("columns.choices"), rows),
    ]


def how_to_fix(document: Document) -> list[str]:
    if not document.plan.fixes:
        return []
    lines = [f"## {say('report.how')}", ""]
    for number, fix in enumerate(document.plan.fixes, 1):
        lines += [f"### {number}. {text(fix.title)}", "", *fix_lines(document, fix)]
    return lines


def fix_lines(document: Document, fix: Fix) -> list[str]:
    why = " ".join(f"{line}." for line in fix.evidence[: _EVIDENCE_SHOWN + 1])
    lines = [item("why", why)]
    if fix.question:
        lines.append(item("ask", f"{fix.question} {fix.risk}"))
    else:
        lines.append(item("risk", fix.risk))
    do = step_lines(fix.steps)
    if fix.then:
        do.append(f"{_INDENT}- {text(fix.then)}")
    if fix.safety is Safety.HABIT:
        lines += [item("do", ""), *do]
    else:
        lines += [item("do", say("report.run-or-by-hand", command=phrases.fix_command(document, fix))), *do]
    return [*lines, item("undo", fix.undo), ""]


def item(label: str, sentence: str) -> str:
    return f"- **{say(f'label.{label}')}** {text(sentence)}".rstrip()


def step_lines(steps: list[Step], indent: str = _INDENT) -> list[str]:
    lines = []
    for step in instructions(steps):
        head = f"{indent}- {text(step.sentence)}"
        if not step.block:
            lines.append(head)
        elif len(step.block) <= _LONGEST_INLINE_BLOCK and step.block.isprintable() and "`" not in step.block:
            lines.append(f"{head} `{step.block}`")
        else:
            lines += [head, *fenced(step.block, step.language, indent + _INDENT)]
    return lines
