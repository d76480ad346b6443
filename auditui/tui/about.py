"""All that the document says about one thing, and the evidence that can be opened from it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rich.text import Text
from textual.geometry import Size

from auditui.model.document import Coverage, Document
from auditui.model.drivers import Driver, Ending, Limit
from auditui.model.fixes import Experiment, Finding, Fix, Standing
from auditui.model.scenarios import ScenarioRow
from auditui.model.steps import WriteScript
from auditui.model.tables import SessionRow
from auditui.report import phrases
from auditui.tui import illustrations
from auditui.tui.lines import BLANK, Line, bullets, height_of, instruction_lines, plain, section, sentence
from auditui.tui.messages import Explained, Subject
from auditui.wording import say
from auditui.wording import sentence as fact_sentence
from auditui.wording.steps import Instruction, instructions

_PICTURE_CELLS = 84
_PICTURE_LINES = 10
_LEAST_PICTURE_LINES = 5
_MOST_SCENARIOS = 3
_BY_ITSELF = (Standing.OTHER_ROUTE, Standing.SMALL, Standing.REJECTED)
ENDING_STYLES = {
    Ending.FIX: "good",
    Ending.TRADE_OFF: "accent",
    Ending.PRICE_OF_THE_WORK: "muted",
    Ending.CAUSE_UNKNOWN: "bad",
}


class Lead(NamedTuple):
    label: Text
    subject: Subject


def picture_room(room: Size) -> Size:
    return Size(min(room.width, _PICTURE_CELLS), _PICTURE_LINES)


def spaced(lines: list[Line]) -> list[Line]:
    return [BLANK, *lines] if lines else []


def illustrated(lines: list[Line], draw: Callable[[Size], list[Line]], room: Size) -> list[Line]:
    """With a picture under them if all of it is in view, since the top of a chart alone would mislead."""
    left = room.height - height_of(lines, room.width) - 1
    if left < _LEAST_PICTURE_LINES:
        return lines
    picture = draw(picture_room(room).with_height(min(left, _PICTURE_LINES)))
    return lines + spaced(picture) if len(picture) <= left else lines


def is_priced_by_itself(fix: Fix) -> bool:
    return fix.standing in _BY_ITSELF


def saving(fix: Fix) -> Text:
    if is_priced_by_itself(fix):
        return sentence(say("about.by-itself", saves=phrases.saves(fix)), "muted")
    return sentence(phrases.saves(fix), "good")


def steps(fix: Fix) -> list[Line]:
    """As the document has them, without the text of a script."""
    scripts = [step.file for step in fix.steps if isinstance(step, WriteScript)]
    others = instructions([step for step in fix.steps if not isinstance(step, WriteScript)])
    if scripts:
        others.insert(0, Instruction(say("about.scripts", files=scripts)))
    return section(say("about.by-hand" if fix.by_hand else "about.changes"), instruction_lines(others))


def caution(fix: Fix) -> list[Line]:
    question: list[Line] = [sentence(fix.question, "accent")] if fix.question else []
    return [*question, sentence(fix.risk, "muted")]


def afterwards(fix: Fix) -> list[Line]:
    lines = section(say("about.assumes"), [sentence(fix.assumption)] if fix.assumption else [])
    return lines + check_and_undo(fix)


def check_and_undo(fix: Fix) -> list[Line]:
    lines = section(say("about.check"), [sentence(f"{fix.then} {fix.validate}".strip())])
    return lines + section(say("about.undo"), [sentence(fix.undo)])


def with_why(lines: list[Line], fix: Fix, document: Document, room: Size) -> list[Line]:
    why = section(say("about.why"), [bullets(fix.evidence)])
    return illustrated(lines + why, partial(illustrations.of_fix, fix, document), room)


def fix_story(fix: Fix, document: Document, room: Size) -> list[Line]:
    """Everything but its steps."""
    return with_why([sentence(fix.title, "bold"), saving(fix), *spaced(caution(fix))], fix, document, room)


def lines(subject: Explained, document: Document, room: Size) -> list[Line]:
    match subject:
        case Fix():
            return fix_story(subject, document, room) + steps(subject) + afterwards(subject)
        case Finding():
            return _finding(subject)
        case Driver():
            return _driver(subject, document, room)
        case Limit():
            return _limit(subject, room)
        case SessionRow():
            return _session(subject, room)
        case Coverage():
            return _coverage(subject)
        case Experiment():
            return _experiment(subject)


def _finding(finding: Finding) -> list[Line]:
    lines: list[Line] = [sentence(finding.title, "bold")]
    if finding.at_stake:
        lines.append(sentence(say("details.at-stake", amount=phrases.spend(finding.at_stake))))
    if finding.note:
        lines.append(sentence(finding.note, "accent"))
    return [*lines, bullets(finding.evidence)]


def _driver(driver: Driver, document: Document, room: Size) -> list[Line]:
    lines: list[Line] = [
        sentence(driver.title, "bold"),
        sentence(say("about.share", amount=phrases.spend(driver.spend), share=driver.share), "muted"),
        sentence(say(f"ending.{driver.ending}", reason=driver.reason), ENDING_STYLES[driver.ending]),
    ]
    if driver.evidence:
        lines.append(bullets(driver.evidence))
    return illustrated(lines, partial(illustrations.of_driver, driver, document), room)


def _limit(limit: Limit, room: Size) -> list[Line]:
    picture = picture_room(room)
    opening = sentence(phrases.filled_by(limit), "bold")
    return [opening, *spaced(illustrations.filling(limit, picture)), *spaced(illustrations.what_filled(limit, picture))]


def _session(session: SessionRow, room: Size) -> list[Line]:
    figures = say(
        "about.session",
        amount=phrases.spend(session.spend),
        requests=session.requests,
        largest=session.largest_prompt,
        compactions=session.compactions,
    )
    picture = illustrations.growth(session, picture_room(room), title=say("picture.request-sizes"))
    return [plain(session.name, "bold"), sentence(figures), *spaced(picture)]


def scenario_figures(row: ScenarioRow) -> Text:
    each = row.baseline
    values = {"runs": row.runs, "sent": each.input_per_run, "got": each.output_per_run, "cached": each.cache_hit_rate}
    return sentence(say("runs.figures", amount=phrases.spend(row.totals), **values))


def scenario(row: ScenarioRow, room: Size) -> list[Line]:
    return illustrated([plain(row.name, "bold"), scenario_figures(row)], partial(illustrations.of_scenario, row), room)


def _coverage(entry: Coverage) -> list[Line]:
    seen = {"folder": entry.folder, "requests": entry.requests, "first": entry.first_seen, "last": entry.last_seen}
    title = plain(f"{entry.title} {entry.version}".strip(), "bold")
    where = sentence(say("details.seen" if entry.requests else "details.not-seen", **seen), "not bold")
    lines: list[Line] = [Text.assemble(title, " ", where)]
    lines += [sentence(say("about.warning", warning=warning), "bad") for warning in entry.warnings]
    notes = list(entry.notes)
    if entry.lines_skipped:
        notes.append(say("details.skipped", lines=entry.lines_skipped))
    if entry.unpriced_models:
        notes.append(say("details.unpriced", models=entry.unpriced_models))
    if notes:
        lines.append(bullets(notes))
    return lines + section(say("about.never-logged"), [bullets(entry.cannot_see)] if entry.cannot_see else [])


def _experiment(experiment: Experiment) -> list[Line]:
    return [
        sentence(experiment.title, "bold"),
        sentence(phrases.experiment_range(experiment), "good"),
        bullets(experiment.evidence),
        *section(say("about.by-hand"), instruction_lines(instructions(experiment.steps))),
    ]


def leads(subject: Explained, document: Document) -> list[Lead]:
    match subject:
        case Fix():
            return _quoted(subject) + _runs(document, subject.target.scenarios)
        case Finding():
            return _quoted(subject) + _runs(document, [subject.scenario]) + _fixes(document, subject.fixes)
        case Driver():
            return _quoted(subject) + _runs(document, subject.scenarios) + _fixes(document, subject.fixes)
        case Limit():
            return _sessions(subject)
        case SessionRow():
            return [Lead(Text(say("lead.first-run")), subject.place), *_runs(document, [subject.scenario])]
        case Coverage() | Experiment():
            return []


def _quoted(subject: Fix | Finding | Driver) -> list[Lead]:
    return [Lead(sentence(fact_sentence(fact)), fact.place) for fact in subject.facts if fact.place]


def _sessions(limit: Limit) -> list[Lead]:
    found = []
    for session in limit.sessions:
        if session.place:
            found.append(Lead(sentence(say("lead.session", name=session.name, share=session.share)), session.place))
    return found


def _runs(document: Document, ids: list[str]) -> list[Lead]:
    scenarios = illustrations.scenarios_named(document, ids)[:_MOST_SCENARIOS]
    return [Lead(sentence(say("lead.runs", name=row.name)), row) for row in scenarios]


def _fixes(document: Document, ids: list[str]) -> list[Lead]:
    fixes = (fix for fix in document.plan.all_fixes if fix.id in ids)
    return [Lead(sentence(say("lead.fix", title=fix.title)), fix) for fix in fixes]
