"""Bars and charts made of block characters. They scale figures, and work none out."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import accumulate
from typing import NamedTuple

from rich.table import Table
from rich.text import Text

from auditui.model.amounts import Amount
from auditui.model.period import DAYS_A_WEEK
from auditui.model.scenarios import JobWeek
from auditui.report import phrases
from auditui.tui.lines import GAP, Line, fitted, packed, spread
from auditui.wording import say

_EIGHTHS = 8
_HEIGHTS = " ▁▂▃▄▅▆▇█"
_HOURS = 24
_HOURS_A_LABEL = 6
_DAY_LABEL_CELLS = 4
_SHORTEST_BAR = 6
_LARGE = {
    "0": ("█▀█", "█ █", "▀▀▀"),
    "1": ("▀█ ", " █ ", "▀▀▀"),
    "2": ("▀▀█", "█▀▀", "▀▀▀"),
    "3": ("▀▀█", " ▀█", "▀▀▀"),
    "4": ("█ █", "▀▀█", "  ▀"),
    "5": ("█▀▀", "▀▀█", "▀▀▀"),
    "6": ("█▀▀", "█▀█", "▀▀▀"),
    "7": ("▀▀█", "  █", "  ▀"),
    "8": ("█▀█", "█▀█", "▀▀▀"),
    "9": ("█▀█", "▀▀█", "▀▀▀"),
    ".": (" ", " ", "▀"),
    ",": (" ", " ", "▌"),
    "-": ("  ", "▀▀", "  "),
}
"""The top, the middle and the foot of each large character."""
QUIET = Text("■", "main")
NEWS = Text("◆", "strong-accent")
_NO_RUN = Text("·", "faint")


class Bar(NamedTuple):
    label: Text
    size: float
    figure: str
    style: str = "main"


class Headline(NamedTuple):
    figure: str
    caption: str
    style: str = ""


def size_of(amount: Amount, among: Sequence[Amount]) -> float:
    """Its cost, or its tokens where none of them has a cost."""
    return amount.weight if any(each.weight for each in among) else amount.tokens


def bar(share: float, width: int, style: str = "main") -> Text:
    """Anything above zero leaves a mark."""
    cells = round(min(share, 1) * width)
    drawn = "▏" if share > 0 and not cells else "▇" * cells
    return Text(drawn.ljust(width), style)


def bars(rows: Sequence[Bar], width: int) -> list[Line]:
    if not rows:
        return []
    most = max(row.size for row in rows) or 1
    figure_cells = max(len(row.figure) for row in rows)
    room = width - figure_cells - 2 * GAP
    label_cells = min(max(row.label.cell_len for row in rows), room - _SHORTEST_BAR)
    lines: list[Line] = []
    for row in rows:
        drawn = bar(row.size / most, room - label_cells, row.style)
        cells = [fitted(row.label, label_cells), drawn, Text(row.figure.rjust(figure_cells))]
        lines.append(Text(" " * GAP).join(cells))
    return lines


def before_and_after(before: tuple[str, Amount], after: tuple[str, Amount], width: int) -> list[Line]:
    amounts = [amount for _, amount in (before, after)]
    rows = []
    for (label, amount), style in ((before, "main"), (after, "good")):
        rows.append(Bar(Text(label, "muted"), size_of(amount, amounts), phrases.short(amount), style))
    return bars(rows, width)


def stack(pieces: Sequence[tuple[float, str]], width: int) -> Text:
    """Pieces end to end, each as a share of the width and a style."""
    text = Text()
    reached = 0.0
    for share, style in pieces:
        reached += share
        cells = min(width, round(reached * width)) - len(text)
        text.append("▇" * cells, style)
    return text


def _legend_entry(label: Text, style: str) -> Text:
    return Text.assemble(("■ ", style), label, " " * GAP)


def legend(entries: Sequence[tuple[Text, str]], width: int) -> list[Line]:
    """Each label with its style, on as many lines as that takes."""
    return packed((_legend_entry(label, style) for label, style in entries), width)


def on_one_line(entries: Sequence[tuple[Text, str]], width: int) -> int:
    """How many entries the first line of their legend holds."""
    ends = accumulate(_legend_entry(label, style).cell_len for label, style in entries)
    return sum(end <= width for end in ends)


def _large(figure: str, style: str) -> Text:
    """Digits three lines tall. Signs and units stay small, beside their middle."""
    glyphs = []
    for piece in re.findall(r"[-\d.,]|[^-\d.,]+", figure):
        space = " " * len(piece)
        glyphs.append(_LARGE.get(piece, (space, piece, space)))
    return Text("\n".join(" ".join(row) for row in zip(*glyphs, strict=True)), style, no_wrap=True)


def headlines(figures: Sequence[Headline]) -> Table:
    """Large figures side by side. Each caption repeats its figure, for whoever cannot see the shapes."""
    table = Table.grid(padding=(0, 2 * GAP))
    table.add_row(*(_large(each.figure, each.style) for each in figures))
    table.add_row(*(Text.assemble((each.figure, "bold"), (f" {each.caption}", "muted")) for each in figures))
    return table


def week_width(cells_an_hour: int) -> int:
    return _DAY_LABEL_CELLS + _HOURS * cells_an_hour


def week_of_runs(week: JobWeek, cells_an_hour: int) -> list[Line]:
    """A row for each day and a mark for each hour."""
    first_day = date.fromtimestamp(week.start)
    lines: list[Line] = []
    for day in range(DAYS_A_WEEK):
        name = say("dates.weekday", day=first_day + timedelta(days=day))
        line = Text.assemble((name.ljust(_DAY_LABEL_CELLS), "muted"))
        for hour in range(day * _HOURS, (day + 1) * _HOURS):
            line.append(_mark(week, hour)).append(" " * (cells_an_hour - 1))
        lines.append(line)
    labels = (f"{hour:02}:00".ljust(_HOURS_A_LABEL * cells_an_hour) for hour in range(0, _HOURS, _HOURS_A_LABEL))
    lines.append(Text(" " * _DAY_LABEL_CELLS + "".join(labels), "muted"))
    return lines


def _mark(week: JobWeek, hour: int) -> Text:
    if hour >= len(week.runs) or not week.runs[hour]:
        return _NO_RUN
    return NEWS if week.news[hour] else QUIET


class ChartLine(NamedTuple):
    """A height on a chart, with its label."""

    value: float
    label: str


class Chart(NamedTuple):
    values: Sequence[float]
    top: ChartLine
    start: str
    end: str
    """The labels of the two ends."""
    limit: ChartLine | None = None
    """A line across. What rises above it is drawn as waste."""


def area(chart: Chart, width: int, height: int) -> list[Line]:
    """A filled curve. The last line of `height` holds the labels of its ends."""
    rows = max(1, height - 1)
    a_row = (chart.top.value or 1) / rows
    labels = {rows - 1: chart.top.label}
    limit_row = rows
    if chart.limit:
        limit_row = min(rows - 1, round(chart.limit.value / a_row))
        labels[limit_row] = chart.limit.label
    margin = max(map(len, labels.values())) + 1
    columns = width - margin
    heights = [chart.values[column * len(chart.values) // columns] / a_row for column in range(columns)]
    lines: list[Line] = []
    for row in reversed(range(rows)):
        label_style = "strong-accent" if row == limit_row else "muted"
        line = Text.assemble((f"{labels.get(row, '')} ".rjust(margin), label_style))
        for column_height in heights:
            eighths = min(_EIGHTHS, round((column_height - row) * _EIGHTHS))
            if eighths > 0:
                line.append(_HEIGHTS[eighths], "bad" if row >= limit_row else "main")
            elif row == limit_row:
                line.append("▁", "accent")
            else:
                line.append(" " if row else "▁", "faint")
        lines.append(line)
    has_room = len(chart.start) + len(chart.end) < columns
    ends = spread(Text(chart.start if has_room else "", "muted"), Text(chart.end, "muted"), columns)
    return [*lines, Text.assemble(" " * margin, ends)]
