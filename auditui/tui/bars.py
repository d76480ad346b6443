"""The line at the top of a page, and the line of keys at its foot."""

from collections.abc import Iterable
from datetime import date

from rich.style import Style
from rich.text import Text
from textual.binding import Binding

from auditui.model.document import Document, Outcome
from auditui.report import phrases
from auditui.tui.lines import GAP, day_span, fitted, plain, spread, step_name
from auditui.tui.state import State
from auditui.tui.walk import PLAN_STEP, STEPS, STEPS_WITH_CHECKS
from auditui.wording import say

BADGE = Text(" auditui ", "badge")
_NOT_CHECKED = (Outcome.MISSING_DATA, Outcome.ERROR)


def title_line(title: Text, document: Document | None, width: int) -> Text:
    mark = Text(say("top.demo") if document and document.demo else "", "accent")
    room = width - BADGE.cell_len - mark.cell_len - GAP
    return Text.assemble(BADGE, " ", fitted(title, room), " ", mark)


def source_line(document: Document, width: int) -> Text:
    days = day_span(date.fromisoformat(document.since), date.fromisoformat(document.until))
    left = Text.assemble(BADGE, " ", (days, "bold"))
    right = Text(say("top.demo-prices"), "accent") if document.demo else Text(say("top.prices"), "muted")
    titles = ", ".join(entry.title for entry in document.coverage)
    agents = plain(f" · {titles}", "muted")
    if left.cell_len + agents.cell_len + GAP + right.cell_len > width:
        agents = plain(f" · {say('top.agents', agents=len(document.coverage))}", "muted")
    return spread(left.append(agents), right, width)


def rail(state: State, width: int) -> Text:
    """The seven steps, and the week's cost as the plan stands. The fullest form that fits."""
    steps = [_step(state, step) for step in STEPS]
    roomy = Text(" " * GAP).join(steps)
    tight = Text(" ").join(steps)
    tightest = Text(" ").join(_step(state, step, gap="") for step in STEPS)
    figure = _week(state.document)
    is_projected = state.document.is_projected
    explained = _with_unit(figure, say("top.projected" if is_projected else "top.a-week"))
    short_unit = say("top.projected-in-short" if is_projected else "top.a-week-in-short")
    brief = _with_unit(figure, short_unit)
    briefest = _with_unit(_week(state.document, only_with_the_plan=True), short_unit)
    marks = Text(" ").join(_step(state, step, is_short=True) for step in STEPS)
    forms = [(Text.assemble(BADGE, " " * GAP, roomy), explained), (roomy, explained), (tight, explained)]
    forms += [(tight, brief), (tightest, brief), (tightest, briefest), (marks, explained)]
    for left, right in forms:
        if left.cell_len + GAP + right.cell_len <= width:
            return spread(left, right, width)
    return spread(marks, brief, width)


def _with_unit(figure: Text, unit: str) -> Text:
    return Text.assemble(figure, (unit, "muted")) if figure else figure


def saves_anything(document: Document) -> bool:
    """A plan can hold only repairs, or only fixes that have no logs to price them."""
    saving = document.plan.weekly_saving
    return bool(document.weekly.tokens) and (saving.weight > 0 or saving.tokens > 0)


def _week(document: Document, *, only_with_the_plan: bool = False) -> Text:
    if not document.weekly.tokens:
        return Text()
    if not saves_anything(document):
        return Text(phrases.short(document.weekly))
    after = phrases.short(document.plan.weekly_after)
    before = "" if only_with_the_plan else f"{phrases.short(document.weekly)} "
    return Text.assemble(before, ("▸ ", "muted"), (after, "strong-good"))


def unchecked_reason(document: Document, step: int) -> str:
    """Why a check of the step could not be made; empty if all were."""
    return next((row.detail for row in document.checks if row.step == step and row.outcome in _NOT_CHECKED), "")


def _step(state: State, step: int, *, gap: str = " ", is_short: bool = False) -> Text:
    questions = state.walk.questions(step)
    name = step_name(step)
    if step == state.stop.step:
        if state.stop in questions and len(questions) > 1:
            name = say("top.position", step=name, number=questions.index(state.stop) + 1, questions=len(questions))
        text = Text(f"●{gap}{name}", "key")
    else:
        text = Text.assemble(_mark(state, step), gap, (str(step) if is_short else name, "muted"))
    text.stylize(Style(meta={"@click": f"app.go({step})"}))
    return text


def _mark(state: State, step: int) -> Text:
    questions = state.walk.questions(step)
    if step != PLAN_STEP and not questions and unchecked_reason(state.document, step):
        return Text("-", "muted")
    is_done = all(map(state.is_answered, questions)) if step in STEPS_WITH_CHECKS else step < state.stop.step
    return Text("✓", "good") if is_done else Text("○", "muted")


def key_hint(key: str, binding: Binding) -> Text:
    hint = Text.assemble((key, "key"), (f" {binding.description}", "muted"))
    hint.stylize(Style(meta={"@click": f"app.simulate_key({binding.key!r})"}))
    return hint


def keys_line(hints: Iterable[Text], last: Text, width: int) -> Text:
    """The first hints, as far as they fit, so that a wider line never lacks one. `last` always fits."""
    line = Text()
    for hint in hints:
        if line.cell_len + hint.cell_len + GAP + last.cell_len > width:
            break
        line.append(hint).append(" " * GAP)
    return Text.assemble(line, " " * (width - line.cell_len - last.cell_len), last)
