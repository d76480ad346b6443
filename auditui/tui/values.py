"""The values that a fix can take, each with its price."""

from rich.text import Text

from auditui.model.answers import Answers
from auditui.model.fixes import Choice, Fix
from auditui.report import phrases
from auditui.tui import decisions
from auditui.tui.lines import Line, fitted, packed, plain
from auditui.wording import has_template, say


def _chosen(fix: Fix, answers: Answers) -> Choice | None:
    value = decisions.value_of(answers, fix)
    return next((choice for choice in fix.choices if choice.value == value), None)


def has_other_values(fix: Fix) -> bool:
    return any(choice.value != fix.value for choice in fix.choices)


def _name(fix: Fix) -> str:
    key = f"value-name.{fix.check}"
    return say(key) if has_template(key) else say("value-name.other")


def every_value(fix: Fix, answers: Answers, width: int) -> list[Line]:
    """On as many lines as that takes."""
    if not has_other_values(fix):
        return []
    chosen = _chosen(fix, answers)
    return packed(_pieces(fix, decisions.choices_in_order(fix), chosen), width)


def _pieces(fix: Fix, shown: list[Choice], chosen: Choice | None) -> list[Text]:
    chips = [_chip(choice, is_chosen=choice is chosen) for choice in shown]
    return [Text(f"{_name(fix)} ", "muted"), Text("◂", "key"), *chips, Text("▸", "key")]


def strip(fix: Fix, answers: Answers, width: int) -> list[Line]:
    """One line. Where they do not all fit, those nearest to the chosen one."""
    if not has_other_values(fix):
        return []
    chosen = _chosen(fix, answers)
    shown = decisions.choices_in_order(fix)
    while True:
        line = Text.assemble(*_pieces(fix, shown, chosen))
        if line.cell_len <= width or len(shown) == 1:
            return [fitted(line, width)]
        is_in_first_half = chosen in shown[: (len(shown) + 1) // 2]
        shown = shown[:-1] if is_in_first_half else shown[1:]


def _chip(choice: Choice, *, is_chosen: bool) -> Text:
    if is_chosen:
        return plain(f" {choice.label} {phrases.short(choice.weekly_saving)} ", "badge")
    return Text.assemble(" ", plain(choice.label), (f" {phrases.short(choice.weekly_saving)} ", "muted"))


def ceilings(fix: Fix, answers: Answers) -> list[Line]:
    """A ceiling trades money against compactions, so each value gets a row."""
    chosen = _chosen(fix, answers)
    rows = [[say("ceiling.at"), say("ceiling.saves"), say("ceiling.compactions")]]
    styles = ["heading"]
    for choice in reversed(decisions.choices_in_order(fix)):
        saves = phrases.span(choice.range) if choice.range else phrases.short(choice.weekly_saving)
        rows.append([choice.label, saves, str(choice.compactions)])
        styles.append("strong-accent" if choice is chosen else "")
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        Text("  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)), style)
        for row, style in zip(rows, styles, strict=True)
    ]
