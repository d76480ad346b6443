"""A table that fits its width, and whose rows stand for objects."""

from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from rich.text import Text
from textual.widgets import DataTable

from auditui.text.mask import printable

T = TypeVar("T")
Cell = str | Text
_NARROWEST = 10
_CELL_PADDING = 2


class Column(NamedTuple):
    title: str
    width: int = 0
    """0 takes what the others leave."""
    right: bool = False
    optional: bool = False
    """Dropped, from the right, when the table is too narrow."""
    least: int = 28
    """What the flexible column keeps before any optional one is shown."""


class Rows(DataTable[Text], Generic[T]):
    def __init__(self, *columns: Column, **options: Any) -> None:
        super().__init__(cursor_type="row", cursor_foreground_priority="renderable", **options)
        self._all_columns = columns
        self._listed: list[tuple[T, Sequence[Cell]]] = []
        self._drawn_at = 0

    @property
    def selected(self) -> T | None:
        return self._listed[self.cursor_row][0] if self.cursor_row < len(self._listed) else None

    def show(self, rows: Sequence[tuple[T, Sequence[Cell]]]) -> None:
        """Replaces the rows, and keeps the cursor and the scroll where they were."""
        self._listed = list(rows)
        self._draw()

    def select(self, matches: Any) -> None:
        if (row := next((n for n, (item, _) in enumerate(self._listed) if matches(item)), None)) is not None:
            self.move_cursor(row=row)

    def on_resize(self) -> None:
        if self.size.width != self._drawn_at:
            self._draw()

    def _draw(self) -> None:
        self._drawn_at = self.size.width
        columns = dict(enumerate(self._all_columns))

        def spare() -> int:
            return (self.size.width or 78) - 1 - sum(column.width + _CELL_PADDING for column in columns.values())

        for number in [n for n, column in columns.items() if column.optional][::-1]:
            if spare() < max(column.least for column in columns.values()):
                del columns[number]
        widths = {number: column.width or max(_NARROWEST, spare()) for number, column in columns.items()}
        cursor, scrolled = self.cursor_row, self.scroll_y
        with self.prevent(DataTable.RowHighlighted):
            self.clear(columns=True)
            for number, column in columns.items():
                self.add_column(_fitted(column.title, column, widths[number]), width=widths[number])
            self.add_rows(
                [_fitted(cells[n], column, widths[n]) for n, column in columns.items()] for _, cells in self._listed
            )
            self.move_cursor(row=min(cursor, max(0, len(self._listed) - 1)), scroll=False)
        self.scroll_to(y=scrolled, animate=False)


def _fitted(cell: Cell, column: Column, width: int) -> Text:
    text = cell.copy() if isinstance(cell, Text) else Text(" ".join(printable(cell).split("\n")))
    text.truncate(width, overflow="ellipsis")
    text.justify, text.no_wrap, text.end = "right" if column.right else "left", True, ""
    return text
