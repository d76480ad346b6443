"""The week after as a receipt: its lines, and an image of them that names nothing of the user's."""

from rich.text import Text

from auditui.model.comparison import Comparison, Direction, FixResult, Verdict
from auditui.report import comparison as words
from auditui.report import phrases
from auditui.text.words import percent
from auditui.tui import bars, pictures, svg, themes
from auditui.tui.drawing import paint
from auditui.tui.lines import BLANK, GAP, Line, check_name, fitted, heading, sentence, side_by_side
from auditui.tui.pictures import Headline
from auditui.wording import say

_IMAGE_CELLS = 100
_FIGURE_CELLS = 12
_VERDICT_CELLS = 14
_MOST_IN_THE_IMAGE = 20
_MARKS = {
    Verdict.WORKED: Text("✓", "strong-good"),
    Verdict.PARTLY: Text("~", "strong-accent"),
    Verdict.NO_EFFECT: Text("✗", "bad"),
    Verdict.WORSE: Text("!", "strong-bad"),
    Verdict.BROKE_THE_JOB: Text("!", "strong-bad"),
    Verdict.NOT_APPLIED: Text("○", "muted"),
    Verdict.TOO_FEW_RUNS: Text("…", "muted"),
}


def mark(fix: FixResult) -> Text:
    return _MARKS[fix.verdict]


def verdict(fix: FixResult) -> Text:
    return Text(words.verdict_name(fix.verdict), mark(fix).style)


def promised(fix: FixResult) -> Text:
    return Text(phrases.short(fix.promised), "muted")


def saved(fix: FixResult) -> Text:
    return Text(phrases.short(fix.saved), "good" if fix.verdict.saves else "bad") if fix.saved else BLANK


def in_order(comparison: Comparison) -> list[FixResult]:
    """What did harm comes first, and what was not made last."""
    harmful = (Verdict.BROKE_THE_JOB, Verdict.WORSE)
    return sorted(comparison.fixes, key=lambda fix: (fix.verdict not in harmful, fix.verdict is Verdict.NOT_APPLIED))


def opening(comparison: Comparison, width: int, *, is_roomy: bool = True) -> list[Line]:
    """Figures only, so it suits the image too."""
    change = comparison.change
    if change.direction is Direction.UNKNOWN:
        return [sentence(words.headline(comparison), "bold")]
    styles = {Direction.FELL: "good", Direction.ROSE: "bad"}
    caption = say("receipt.same" if change.direction is Direction.SAME else "receipt.change")
    figures = [Headline(words.signed(change.share or 0, percent), caption, styles.get(change.direction, ""))]
    if any(fix.saved for fix in comparison.fixes):
        figures.append(Headline(phrases.short(comparison.promised), say("receipt.promised")))
        figures.append(Headline(phrases.short(comparison.saved), say("receipt.saved"), "good"))
    before = (
        say("receipt.projected-before" if comparison.before.is_projected else "receipt.before"),
        comparison.before.weekly,
    )
    after = (
        say("receipt.projected-after" if comparison.after.is_projected else "receipt.after"),
        comparison.after.weekly,
    )
    gap = [BLANK] if is_roomy else []
    return [pictures.headlines(figures), *gap, *pictures.before_and_after(before, after, width)]


def _signs(rows: list[list[str]]) -> list[Text]:
    name_cells = max(len(name) for name, *_ in rows)
    signs = []
    for name, before, after, warning in rows:
        label = Text(name.ljust(name_cells + GAP), "strong-bad" if warning else "muted")
        signs.append(Text.assemble(label, before, (" ▸ ", "muted"), after, (f" {warning}".rstrip(), "strong-bad")))
    return signs


def quality(comparison: Comparison, width: int) -> list[Line]:
    """In two columns where there is room."""
    rows = words.quality_rows(comparison)
    half = (len(rows) + 1) // 2
    columns = []
    for signs in (_signs(rows[:half]), _signs(rows[half:])):
        columns.append((max(sign.cell_len for sign in signs) + GAP, signs))
    return [side_by_side(*columns)] if sum(cells for cells, _ in columns) <= width else list(_signs(rows))


def quality_in_short(comparison: Comparison) -> Text:
    worse = [name for name, _, _, warning in words.quality_rows(comparison) if warning]
    if worse:
        return Text(say("receipt.signs-worse", signs="; ".join(worse)), "strong-bad")
    if comparison.warnings:
        return sentence(say("about.warning", warning=comparison.warnings[0]), "accent")
    return Text(say("receipt.signs-fine"), "good")


def _nameless_row(label: Text, cells: list[Text]) -> Text:
    *figures, last = cells
    label_cells = _IMAGE_CELLS - len(figures) * _FIGURE_CELLS - _VERDICT_CELLS - GAP
    numbers = (fitted(figure, _FIGURE_CELLS, right=True) for figure in figures)
    return Text.assemble(fitted(label, label_cells), *numbers, " " * GAP, last)


def nameless_lines(comparison: Comparison) -> list[Line]:
    """A fix is called by its check, since its title can hold the name of a job, a file or a model."""
    lines = [*opening(comparison, _IMAGE_CELLS), BLANK]
    titles = [say("receipt.promised-column"), say("receipt.saved-column"), ""]
    if comparison.fixes:
        lines.append(_nameless_row(heading(say("receipt.fix-column")), [heading(title) for title in titles]))
    for fix in in_order(comparison)[:_MOST_IN_THE_IMAGE]:
        label = Text.assemble(mark(fix), " ", check_name(fix.check))
        lines.append(_nameless_row(label, [promised(fix), saved(fix), verdict(fix)]))
    if len(comparison.fixes) > _MOST_IN_THE_IMAGE:
        lines.append(Text(say("receipt.more", fixes=len(comparison.fixes) - _MOST_IN_THE_IMAGE), "muted"))
    foot = say("summary.demo") if comparison.demo else say("receipt.foot")
    return [
        *lines,
        BLANK,
        heading(say("receipt.signs")),
        *quality(comparison, _IMAGE_CELLS),
        BLANK,
        Text(foot, "muted"),
    ]


def image(comparison: Comparison, *, dark: bool) -> str:
    """As SVG."""
    console = themes.painter(dark)
    title = Text.assemble(bars.BADGE, " ", (say("receipt.title"), "bold"))
    strips = [
        strip for line in (title, BLANK, *nameless_lines(comparison)) for strip in paint(line, console, _IMAGE_CELLS)
    ]
    return svg.picture(strips, _IMAGE_CELLS, themes.palette_of(dark))
