"""A list with a cursor. Only the rows in view are drawn, so its length costs nothing."""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Generic, TypeVar

from rich.text import Text
from textual.binding import Binding
from textual.events import Click
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from auditui.tui.columns import Column, share_out
from auditui.tui.drawing import console_of, paint
from auditui.tui.lines import GAP, fitted, wrapped

T = TypeVar("T")
_CURSOR = "▸ "
_ROWS_MEASURED = 120
_SCROLL_BAR_CELLS = 1
"""Always left free, so that no row changes when the bar appears."""


@dataclass(frozen=True)
class Heading:
    """A line between rows, which the cursor passes over."""

    text: Text


class Moved(Message):
    """The cursor is on another row."""


class DoubleClicked(Message):
    pass


class RowList(ScrollView, Generic[T], can_focus=True, inherit_bindings=False):
    BINDINGS = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "turn(-1)", show=False),
        Binding("pagedown", "turn(1)", show=False),
        Binding("home", "first", show=False),
        Binding("end", "last", show=False),
    ]

    def __init__(self, columns: Sequence[Column[T]], key: Callable[[T], Hashable] = id, *, id: str = "rows") -> None:
        """`key` finds a row again when the rows change."""
        super().__init__(id=id)
        self.columns = columns
        self.items: Sequence[T | Heading] = []
        self._key = key
        self._cursor = 0
        self._natural = [len(column.title) for column in columns]
        self._sentences: dict[int, Text] = {}
        """What the column that wraps shows, by the number of each measured row."""
        self._wrapped: dict[int, list[Text]] = {}
        self._first_lines: Sequence[int] = [0]
        """Of each row, and of what would come after the last."""

    @property
    def selected(self) -> T | None:
        item = self.items[self._cursor] if self._cursor < len(self.items) else None
        return None if isinstance(item, Heading) else item

    @property
    def natural_width(self) -> int:
        """At which nothing is cut."""
        return len(_CURSOR) + sum(cells + GAP for cells in self._natural if cells) - GAP

    @property
    def _title_lines(self) -> int:
        return 1 if any(column.title for column in self.columns) else 0

    def show(self, items: Sequence[T | Heading], *, on: Hashable = None) -> None:
        """The cursor goes to the row with the key `on`, or else stays with its row."""
        if on is None and self.selected is not None:
            on = self._key(self.selected)
        self.items = items
        found = (n for n, item in enumerate(items) if not isinstance(item, Heading) and self._key(item) == on)
        self._cursor = self._nearest_row(next(found, self._cursor), 1)
        self._measure()
        self._lay_out()

    def _lay_out(self) -> None:
        self._wrapped = self._wrap(self.size.width)
        self._first_lines = range(len(self.items) + 1)
        if self._wrapped:
            heights = (len(self._wrapped.get(number, ())) or 1 for number in range(len(self.items)))
            self._first_lines = list(accumulate(heights, initial=0))
        height = self._first_lines[-1] + self._title_lines
        self.refresh(layout=height != self.virtual_size.height)
        self.virtual_size = Size(0, height)
        self._keep_in_view()

    def _wrap(self, width: int) -> dict[int, list[Text]]:
        """The lines of each sentence that needs several."""
        if not width or not self._sentences:
            return {}
        room = next((cells for column, cells in self._widths(width) if column.wraps), width)
        return {number: wrapped(text, room) for number, text in self._sentences.items() if text.cell_len > room}

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        further_lines = sum(len(lines) - 1 for lines in self._wrap(width).values())
        return self._title_lines + len(self.items) + further_lines

    def _measure(self) -> None:
        sample = {n: item for n, item in enumerate(self.items[:_ROWS_MEASURED]) if not isinstance(item, Heading)}
        self._natural = []
        self._sentences = {}
        for column in self.columns:
            texts = {number: column.show(item) for number, item in sample.items()}
            self._natural.append(max([len(column.title), *(text.cell_len for text in texts.values())]))
            if column.wraps:
                self._sentences = texts

    def _widths(self, width: int) -> list[tuple[Column[T], int]]:
        measured = [(column, cells) for column, cells in zip(self.columns, self._natural, strict=True) if cells]
        return share_out(measured, width - len(_CURSOR) - _SCROLL_BAR_CELLS)

    def _line(self, show: Callable[[Column[T]], Text], width: int) -> Text:
        cells = [(column, show(column), cells) for column, cells in self._widths(width)]
        # A row beyond the measured ones can have a longer figure. The main column makes room for it.
        excess = sum(max(0, text.cell_len - room) for column, text, room in cells if not column.may_be_cut)
        pieces = []
        for column, text, room in cells:
            cell_width = room if column.may_be_cut else max(room, text.cell_len)
            if column.is_main:
                cell_width = max(1, cell_width - excess)
            if column.is_prose or column.wraps:
                text = text.copy()
                text.truncate(cell_width, overflow="ellipsis")
            pieces.append(fitted(text, cell_width, right=column.is_number))
        return Text(" " * GAP).join(pieces)

    def _text(self, y: int, width: int) -> Text:
        indent = " " * len(_CURSOR)
        if y < self._title_lines:
            return Text.assemble(indent, self._line(lambda column: Text(column.title, "heading"), width))
        number = self._number_at(y)
        if number >= len(self.items):
            return Text()
        item = self.items[number]
        if isinstance(item, Heading):
            return Text.assemble(indent, item.text)
        part = y - self._title_lines + self.scroll_offset.y - self._first_lines[number]

        def cell(column: Column[T]) -> Text:
            if column.wraps and number in self._wrapped:
                return self._wrapped[number][part]
            return Text() if part else column.show(item)

        line = self._line(cell, width)
        if number != self._cursor:
            return Text.assemble(indent, line)
        return Text.assemble((indent if part else _CURSOR, "key"), line, " " * width, style="cursor")

    def render_line(self, y: int) -> Strip:
        width = self.scrollable_content_region.width
        text = self._text(y, self.size.width)
        text.truncate(width)
        return paint(text, console_of(self), width)[0].apply_style(self.rich_style)

    def _number_at(self, y: int) -> int:
        return bisect_right(self._first_lines, y - self._title_lines + self.scroll_offset.y) - 1

    def _nearest_row(self, wanted: int, direction: int) -> int:
        """The first row from there in this direction, or else in the other."""
        wanted = max(0, min(wanted, len(self.items) - 1))
        for step in (direction, -direction):
            number = wanted
            while 0 <= number < len(self.items):
                if not isinstance(self.items[number], Heading):
                    return number
                number += step
        return wanted

    def _go(self, wanted: int, direction: int) -> None:
        number = self._nearest_row(wanted, direction)
        if number != self._cursor:
            self._cursor = number
            self._keep_in_view()
            self.refresh()
            self.post_message(Moved())

    def _keep_in_view(self) -> None:
        """With the line above it, which may be its heading."""
        if self.size and self._cursor < len(self.items):
            top = max(0, self._first_lines[self._cursor] - 1)
            lines = Region(0, top, 1, self._first_lines[self._cursor + 1] - top + self._title_lines)
            self.scroll_to_region(lines, animate=False, immediate=True, force=True)

    def on_resize(self) -> None:
        self._lay_out()

    def action_move(self, direction: int) -> None:
        self._go(self._cursor + direction, direction)

    def action_turn(self, direction: int) -> None:
        self._go(self._cursor + direction * (self.size.height - 1), direction)

    def action_first(self) -> None:
        self._go(0, 1)

    def action_last(self) -> None:
        self._go(len(self.items), -1)

    def on_click(self, event: Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None or offset.y < self._title_lines:
            return
        number = self._number_at(offset.y)
        if number < len(self.items) and not isinstance(self.items[number], Heading):
            self._go(number, 1)
            if event.chain > 1:
                self.post_message(DoubleClicked())
