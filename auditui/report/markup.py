"""Markdown in which users' text stays text."""

import re
from collections.abc import Iterable, Sequence

from auditui.text.mask import printable

_SPECIAL = re.compile(
    r"[\\*\[\]|`]|<(?![\d$ ])|^(?:[>#]|[-+](?= ))|&(?=#?\w+;)"
    r"|~(?=~|\S*\s[^~]*\S~)|(?<!\w)_|_(?!\w)|(?<=\w):(?=//)|(?<=www)\.|@(?=\w)"
)
_CODE = re.compile(r"(`[^`]+`)")
_BARE_PIPE = re.compile(r"(?<!\\)\|")
_NUMBER_MARK = ">"
_NARROWEST_COLUMN = 3
_WIDEST_PADDING = 60
_EIGHTHS = " ▏▎▍▌▋▊▉"


def text(sentence: str) -> str:
    """One of our sentences: its code spans stay, and whatever else Markdown could act on is escaped."""
    pieces = _CODE.split(" ".join(printable(sentence).split("\n")))
    return "".join(piece if number % 2 else _SPECIAL.sub(r"\\\g<0>", piece) for number, piece in enumerate(pieces))


def fenced(block: str, language: str = "", indent: str = "") -> list[str]:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", block)), default=0))
    return [f"{indent}{line}".rstrip() for line in [fence + language, *printable(block).split("\n"), fence]]


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    """Padded, so that it also reads well raw. A heading that ends in `>` is for numbers. No rows give no table."""
    body = [[_cell(cell) for cell in row] for row in rows]
    if not body:
        return []
    columns = []
    for number, heading in enumerate(header):
        cells = [_cell(heading.removesuffix(_NUMBER_MARK)), *(row[number] for row in body)]
        columns.append(_column(cells, is_numbers=heading.endswith(_NUMBER_MARK)))
    return [*(f"| {' | '.join(line)} |" for line in zip(*columns, strict=True)), ""]


def _cell(sentence: str) -> str:
    """In a table, a pipe ends the cell even inside a code span."""
    return _BARE_PIPE.sub(r"\\|", text(sentence))


def _column(cells: list[str], *, is_numbers: bool) -> list[str]:
    width = min(max(_NARROWEST_COLUMN, *map(len, cells)), _WIDEST_PADDING)
    heading, *body = (cell.rjust(width) if is_numbers else cell.ljust(width) for cell in cells)
    rule = "-" * (width - 1) + (":" if is_numbers else "-")
    return [heading, rule, *body]


def folded(title: str, lines: list[str]) -> list[str]:
    """No lines give no section."""
    return ["<details>", f"<summary>{title}</summary>", "", *lines, "</details>", ""] if lines else []


def bar(share: float, width: int = 20) -> str:
    """Anything above nothing shows."""
    eighths = round(min(1.0, share) * width * len(_EIGHTHS))
    if eighths <= 0:
        return _EIGHTHS[1] if share > 0 else ""
    full, rest = divmod(eighths, len(_EIGHTHS))
    return ("█" * full + _EIGHTHS[rest]).rstrip()
