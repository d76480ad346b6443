"""The parts of the report that fold away: the tables behind the figures, and what was checked."""

from auditui.model.document import Document, Outcome
from auditui.model.fixes import Finding, Fix, Standing
from auditui.report import figures, phrases
from auditui.report.markup import folded, table, text
from auditui.report.plan import fix_lines, step_lines
from auditui.text.words import code, series
from auditui.wording import headings, say

_FIXES_SHOWN = 12
_FINDINGS_SHOWN = 12
_EVIDENCE_SHOWN = 3


def sections(document: Document) -> list[str]:
    return [
        *folded(say("details.choices"), _choices(document)),
        *folded(say("details.other-fixes"), _other_fixes(document)),
        *folded(say("details.findings"), _findings(document)),
        *folded(say("details.limits"), figures.limits(document)),
        *folded(say("details.scenarios"), figures.scenarios(document)),
        *folded(say("details.parts"), figures.parts(document)),
        *folded(say("details.days"), figures.days_and_models(document)),
        *folded(say("details.rules", rules=len(document.rules)), _rules(document)),
        *folded(say("details.coverage"), _coverage(document)),
        *folded(say("details.assumptions"), _assumptions(document)),
    ]


def _choices(document: Document) -> list[str]:
    lines = []
    for fix in document.plan.open_choices[:_FIXES_SHOWN]:
        lines += [f"**{text(fix.title)}.** {text(phrases.saves(fix))}", "", *fix_lines(document, fix)]
    for experiment in document.plan.experiments:
        evidence = " ".join([*experiment.evidence, phrases.experiment_range(experiment)])
        lines += [f"**{text(experiment.title)}.** {text(evidence)}", "", *step_lines(experiment.steps, ""), ""]
    return lines


def _other_fixes(document: Document) -> list[str]:
    plan = document.plan
    others: list[Fix] = [fix for fix in plan.alternatives if fix.standing in (Standing.OTHER_ROUTE, Standing.SMALL)]
    shown = [*plan.rejected, *others[:_FIXES_SHOWN]]
    if not shown:
        return []
    rows = [[fix.title, phrases.saves_in_short(fix), say(f"standing.{fix.standing}"), f"`{fix.id}`"] for fix in shown]
    note = say("details.other-fixes-note", command=phrases.command(document, "apply", shown[0].id, "--dry-run"))
    return [*table(headings("columns.other-fixes"), rows), text(note), ""]


def _findings(document: Document) -> list[str]:
    """Those with no fix. Findings of one check with the same reason are listed once."""
    alike: dict[tuple[str, str], list[Finding]] = {}
    for finding in document.findings:
        if not finding.fixes:
            alike.setdefault((finding.check, finding.note or finding.title), []).append(finding)
    lines = []
    for finding, *others in list(alike.values())[:_FINDINGS_SHOWN]:
        at_stake = say("details.at-stake", amount=phrases.spend(finding.at_stake)) if finding.at_stake else ""
        lines.append("- " + text(" ".join(filter(None, [f"{finding.title}.", at_stake, finding.note]))))
        lines += [f"  - {text(line)}" for line in finding.evidence[:_EVIDENCE_SHOWN]]
        if others:
            lines.append("  - " + text(say("details.likewise", names=[other.subject for other in others])))
    if len(alike) > _FINDINGS_SHOWN:
        lines.append("- " + say("details.more-findings", findings=len(alike) - _FINDINGS_SHOWN))
    return [*lines, ""] if lines else []


def _rules(document: Document) -> list[str]:
    detail_of_check = {row.id: row.detail for row in document.checks}
    rows = []
    for rule in document.rules:
        detail = detail_of_check[rule.checks[0]]
        if rule.outcome in (Outcome.FINDING, Outcome.ERROR):
            detail = series(map(code, rule.checks))
        rows.append([str(rule.number), rule.title, say(f"outcome-name.{rule.outcome.name.lower()}"), detail])
    lines = table(headings("columns.rules"), rows)
    if document.questions:
        lines += [say("details.own-questions"), ""]
        for question, answer in document.questions.items():
            lines.append(f"- {text(question)} {text(answer) or say('details.not-answered')}")
        lines.append("")
    return lines


def _coverage(document: Document) -> list[str]:
    lines = []
    for entry in document.coverage:
        notes = [*entry.warnings, *entry.notes]
        if entry.lines_skipped:
            notes.append(say("details.skipped", lines=entry.lines_skipped))
        if entry.unpriced_models:
            notes.append(say("details.unpriced", models=entry.unpriced_models))
        if entry.requests:
            notes.append(say("details.never-on-disk", things="; ".join(entry.cannot_see)))
        seen = say(
            "details.seen" if entry.requests else "details.not-seen",
            folder=entry.folder,
            requests=entry.requests,
            first=entry.first_seen,
            last=entry.last_seen,
        )
        lines.append(f"- **{text(f'{entry.title} {entry.version}'.strip())}** {text(seen)}")
        lines += [f"  - {text(note)}." for note in notes]
    return [*lines, ""]


def _assumptions(document: Document) -> list[str]:
    if not document.totals.tokens:
        return []
    sentences = [say("details.prices", edition=document.price_list), say("details.bases"), say("details.week")]
    for number, fix in enumerate(document.plan.fixes, 1):
        if fix.assumption:
            sentences.append(say("details.assumption", number=number, assumption=fix.assumption))
    return [*(f"- {text(sentence)}" for sentence in sentences), ""]
