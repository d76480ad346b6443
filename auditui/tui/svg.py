"""Lines of a terminal as an SVG image.

Rich's own export fetches a font from the internet, and leaves seams between block characters. Here they are shapes.
"""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby
from typing import NamedTuple

from rich.cells import cell_len
from rich.color import Color
from rich.segment import Segment
from rich.style import Style

from auditui.tui.themes import Palette

_CELL_WIDTH = 9
_CELL_HEIGHT = 20
_BASELINE = 15
_MARGIN = 16
_FONT = "15px 'DejaVu Sans Mono', Menlo, Consolas, monospace"


class _Shape(NamedTuple):
    """In shares of a cell."""

    top: float
    height: float
    width: float = 1


_SHAPES = {block: _Shape(1 - eighths / 8, eighths / 8) for eighths, block in enumerate("▁▂▃▄▅▆▇█", 1)}
_SHAPES |= {"▀": _Shape(0, 0.5), "▏": _Shape(0.125, 0.875, 0.125), "▌": _Shape(0, 1, 0.5), "─": _Shape(0.5, 0.05)}
_SHAPES["│"] = _Shape(0, 1, 0.125)
_WHOLE_CELL = _Shape(0, 1)


def picture(lines: Sequence[Iterable[Segment]], cells: int, palette: Palette) -> str:
    width = cells * _CELL_WIDTH + 2 * _MARGIN
    height = len(lines) * _CELL_HEIGHT + 2 * _MARGIN
    elements = [
        f'<svg xmlns="http://www.w3.org/2000/svg" xml:space="preserve" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}">',
        f"<style>text {{ font: {_FONT}; white-space: pre; }} .bold {{ font-weight: bold; }}</style>",
        f'<rect width="{width}" height="{height}" rx="10" fill="{palette.background}"/>',
        f'<g transform="translate({_MARGIN} {_MARGIN})" shape-rendering="crispEdges">',
    ]
    for row, line in enumerate(lines):
        column = 0
        for segment in Segment.simplify(line):
            elements += _segment(segment, column, row, palette)
            column += segment.cell_length
    return "\n".join([*elements, "</g>", "</svg>", ""])


def _hex(colour: Color | None, default: str) -> str:
    return colour.get_truecolor().hex if colour else default


def _segment(segment: Segment, column: int, row: int, palette: Palette) -> Iterator[str]:
    style = segment.style or Style()
    front = _hex(style.color, palette.text)
    back = _hex(style.bgcolor, palette.background)
    ink = back if style.reverse else front
    paper = front if style.reverse else back
    if paper != palette.background:
        yield _box(_WHOLE_CELL, column, row, segment.cell_length, paper)
    for shape, characters in groupby(segment.text, _SHAPES.get):
        text = "".join(characters)
        if shape:
            yield _box(shape, column, row, len(text), ink)
        elif text.strip():
            indent = len(text) - len(text.lstrip())
            yield _text(text.strip(), column + indent, row, ink, is_bold=bool(style.bold))
        column += cell_len(text)


def _box(shape: _Shape, column: int, row: int, cells: int, colour: str) -> str:
    place = f'x="{column * _CELL_WIDTH}" y="{(row + shape.top) * _CELL_HEIGHT:g}"'
    size = f'width="{cells * shape.width * _CELL_WIDTH:g}" height="{shape.height * _CELL_HEIGHT:g}"'
    return f'<rect {place} {size} fill="{colour}"/>'


def _text(text: str, column: int, row: int, colour: str, *, is_bold: bool) -> str:
    place = f'x="{column * _CELL_WIDTH}" y="{row * _CELL_HEIGHT + _BASELINE}"'
    weight = ' class="bold"' if is_bold else ""
    return f'<text {place} textLength="{cell_len(text) * _CELL_WIDTH}" fill="{colour}"{weight}>{escape(text)}</text>'
