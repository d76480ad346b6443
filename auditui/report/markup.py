"""Markdown in which users' text stays text."""

import re
from collections.abc import Iterable, Sequence

from auditui.text.mask import printable

_SPECIAL = re.compile(
    r"[\\*\[\]|`]|<(?![\d$ ])|^(?:[>#]|[-+](?= ))|&(?=#?\w+;)"
    r"|~(?=~|\S*\s[^~]*\S~)|(?<!\w)_|_(?!\w)|(?<=\w):(?=//)|(?<=www)\.|@(?=\w)"
)
_CODE = re.compile(r"(`[^`]+`)")
_EIGHTHS = " ▏▎▍▌▋▊▉"


def text(sentence: str) -> str:
    """One of our sentences: its code spans stay, and whatever else Markdown could act on is escaped."""
    pieces = _CODE.split(" ".join(printable(sentence).split("\n")))
    return "".join(piece if number % 2 else _SPECIAL.sub(r"\\\g<0>", piece) for number, piece in enumerate(pieces))


def fenced(block: str, language: str = "", indent: str = "") -> list[str]:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", block)), default=0))
    return [f"{indent}{line}".rstrip() for line in [fence + language, *printable(block).split("\n"), fence]]


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    """Padded, so that it also reads well raw. A heading that ends in `>` is for a column of numbers."""
    cells = [
        [re.sub(r"(?<!\\)\|", r"\\|", text(cell)) for cell in row] for row in [[h.rstrip(">") for h in header], *rows]
    ]
    widths = [max(3, *(len(row[column]) for row in cells)) for column in range(len(header))]
    right = [heading.endswith(">") for heading in header]
    lines = [
        [cell.rjust(width) if r else cell.ljust(width) for cell, width, r in zip(row, widths, right, strict=True)]
        for row in cells
    ]
    lines.insert(1, ["-" * (width - r) + ":" * r for width, r in zip(widths, right, strict=True)])
    return [*(f"| {' | '.join(line)} |" for line in lines), ""]


def bar(share: float, width: int = 20) -> str:
    full, eighths = divmod(round(max(0.0, min(1.0, share)) * width * 8), 8)
    return ("█" * full + _EIGHTHS[eighths]).rstrip() or "▏" * (share > 0)
