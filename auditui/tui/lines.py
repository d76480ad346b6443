"""Pieces of text for the screens. Everything is built as `Text`, so nothing from a log is ever read as markup."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime

from rich.cells import cell_len
from rich.console import Group
from rich.table import Table
from rich.text import Text

from auditui.text.mask import printable
from auditui.tui.themes import painter
from auditui.wording import has_template, say
from auditui.wording.steps import Instruction

Line = Text | Table
"""It is wrapped if it is longer than its pane is wide."""
BLANK = Text()
GAP = 2
"""Cells between two columns."""
_TAB_CELLS = 4
_BLOCK_INDENT = Text("   ")
_AS_EMOJI = "\ufe0f"
"""Terminals disagree on how wide it makes the sign before it, which would shift the columns."""
_RULER = painter(True)
"""It only measures, so its colours do not matter."""


def sentence(words: str, style: str = "") -> Text:
    """One of our own sentences, in which backticks mark code."""
    text = Text(style=style)
    is_code = False
    for piece in printable(words).split("`"):
        text.append(piece, "code" if is_code else None)
        is_code = not is_code
    return text


def plain(words: str, style: str = "") -> Text:
    """A name, or a line of somebody's text, as it is."""
    return Text(printable(words).replace(_AS_EMOJI, "").expandtabs(_TAB_CELLS), style)


def quoted(text: str, style: str = "") -> list[Line]:
    return [plain(line, style) for line in text.splitlines()]


def heading(words: str) -> Text:
    return Text(words.upper(), "heading")


def fitted(text: Text, width: int, *, right: bool = False) -> Text:
    """Exactly this wide."""
    text = shortened(text, width)
    padding = " " * (width - text.cell_len)
    return Text.assemble(padding, text) if right else Text.assemble(text, padding)


def shortened(text: Text, width: int) -> Text:
    """A long text loses its middle, since a path or a session is told apart by its end. A file's name stays."""
    if text.cell_len <= width:
        return text
    end_cells = max(0, width // 2)
    _, slash, file_name = text.plain.rpartition("/")
    if slash and cell_len(file_name) < width:
        end_cells = max(end_cells, cell_len(file_name))
    kept = min(len(text), end_cells)
    while kept and cell_len(text.plain[-kept:]) > end_cells:  # some characters take two cells
        kept -= 1
    end = text[len(text) - kept :]
    start = text.copy()
    start.truncate(max(1, width - end.cell_len), overflow="ellipsis")
    return Text.assemble(start, end)


def _indent_of(text: Text) -> int:
    return len(text) - len(text.plain.lstrip())


def wrapped(text: Text, width: int) -> list[Text]:
    """Further lines are indented a little more than the first, so that they read as its rest."""
    indent = _indent_of(text)
    words = text[indent:]
    first, *_ = words.wrap(_RULER, max(1, width - indent), overflow="fold")
    bracket = first.plain.rfind(" (")
    if bracket > 0 and ")" not in first.plain[bracket:]:  # an agent's name stays in one piece
        first = first[:bracket]
    rest = words[len(first) :]
    rest = rest[_indent_of(rest) :]
    lines = [Text.assemble(" " * indent, first)]
    for line in rest.wrap(_RULER, max(1, width - indent - GAP), overflow="fold"):
        lines.append(Text.assemble(" " * (indent + GAP), line))
    for line in lines:
        line.rstrip()
    return lines


def height_of(lines: Sequence[Line], width: int) -> int:
    return len(_RULER.render_lines(Group(*lines), _RULER.options.update(width=max(1, width)), pad=False))


def spread(left: Text, right: Text, width: int) -> Text:
    space = max(1, width - left.cell_len - right.cell_len)
    return Text.assemble(left, " " * space, right)


def packed(pieces: Iterable[Text], width: int) -> list[Line]:
    """End to end on as many lines as that takes. No piece is broken."""
    lines = [Text()]
    for piece in pieces:
        if lines[-1] and lines[-1].cell_len + piece.cell_len > width:
            lines.append(Text())
        lines[-1].append(piece)
    return list(lines)


def hanging(rows: Iterable[tuple[Text, Text]], gap: int = 1) -> Table:
    """Each text wraps beside its label."""
    table = Table.grid(padding=(0, gap))
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for label, text in rows:
        table.add_row(label, text)
    return table


def bullets(sentences: Iterable[str]) -> Table:
    return hanging((Text("·", "muted"), sentence(words)) for words in sentences)


def side_by_side(*columns: tuple[int, Sequence[Line]]) -> Table:
    """Each column comes with its width."""
    table = Table.grid()
    for width, _ in columns:
        table.add_column(width=width, overflow="fold")
    table.add_row(*(Group(*lines) for _, lines in columns))
    return table


def columns(*tables: Table) -> Table:
    """Side by side, each as wide as it needs."""
    grid = Table.grid(padding=(0, 2 * GAP))
    grid.add_row(*tables)
    return grid


def section(title: str, lines: Sequence[Line]) -> list[Line]:
    return [BLANK, heading(title), *lines] if lines else []


def instruction_lines(instructions: Iterable[Instruction]) -> list[Line]:
    lines: list[Line] = []
    for instruction in instructions:
        lines.append(bullets([instruction.sentence]))
        if instruction.block:
            lines.append(hanging((_BLOCK_INDENT, plain(line, "accent")) for line in instruction.block.splitlines()))
    return lines


def day_span(first: date, last: date) -> str:
    if first == last:
        return say("dates.day", day=first)
    if last.year != date.today().year and first.year == last.year:
        return say("dates.span-of-year", first=first, last=last)
    return say("dates.span", first=first, last=last)


def moment(time: float) -> str:
    return say("dates.moment", time=datetime.fromtimestamp(time))


def step_name(step: int) -> str:
    return say(f"step-name.{step}")


def check_name(check: str) -> str:
    """What it looks for, in words that name nothing of the user's."""
    key = f"check-name.{check}"
    return say(key) if has_template(key) else check
