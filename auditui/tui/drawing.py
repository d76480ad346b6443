"""Widgets that show whatever a function draws for the room that they have."""

from collections.abc import Callable, Sequence

from rich.console import Console
from rich.text import Text
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from auditui.tui.lines import Line
from auditui.tui.themes import painter
from auditui.wording import say

Draw = Callable[[Size], Sequence[Line]]


def console_of(widget: Widget) -> Console:
    return painter(widget.app.current_theme.dark)


def paint(line: Line, console: Console, width: int) -> list[Strip]:
    options = console.options.update(width=max(1, width), height=None, overflow="fold")
    return [Strip(segments) for segments in console.render_lines(line, options)]


class _Sheet:
    """Lines at one width. One that needs no wrapping is painted only once it is seen, as a quote has thousands."""

    def __init__(self, lines: Sequence[Line], console: Console, width: int) -> None:
        self.width = width
        self._console = console
        self._rows: list[Text | Strip] = []
        self._painted: dict[int, Strip] = {}
        for line in lines:
            if isinstance(line, Text) and line.cell_len <= width and "\n" not in line.plain:
                self._rows.append(line)
            else:
                self._rows += paint(line, console, width)

    def __len__(self) -> int:
        return len(self._rows)

    def is_heading(self, number: int) -> bool:
        row = self._rows[number]
        return isinstance(row, Text) and row.style == "heading"

    def strip(self, number: int) -> Strip:
        if number >= len(self._rows):
            return Strip.blank(self.width)
        row = self._rows[number]
        if not isinstance(row, Text):
            return row
        if number not in self._painted:
            self._painted[number] = paint(row, self._console, self.width)[0]
        return self._painted[number]


class Caption(Widget):
    """As tall as its lines. The height that it is given to draw for is the terminal's."""

    def __init__(self, draw: Draw, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._draw = draw
        self._room = Size()
        self._sheet: _Sheet | None = None

    def redraw(self) -> None:
        if self._sheet is None:
            return
        height = len(self._sheet)
        self._sheet = None
        self.refresh(layout=len(self._sheet_for(self._room.width)) != height)

    def _sheet_for(self, width: int) -> _Sheet:
        room = Size(width, self.app.size.height)
        if self._sheet is None or room != self._room:
            self._room = room
            self._sheet = _Sheet(self._draw(room), console_of(self), width)
        return self._sheet

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._sheet_for(width))

    def render_line(self, y: int) -> Strip:
        return self._sheet_for(self.size.width).strip(y).apply_style(self.rich_style)


class Pane(ScrollView, can_focus=False):
    """As tall as the layout makes it. It scrolls if its lines are more."""

    def __init__(self, draw: Draw, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._draw = draw
        self._room = Size()
        self._sheet: _Sheet | None = None

    def on_resize(self) -> None:
        if self._room_to_draw() != self._room:
            self.redraw()

    def _room_to_draw(self) -> Size:
        return self.scrollable_content_region.size

    def redraw(self) -> None:
        self._room = self._room_to_draw()
        if self._room:
            self._sheet = _Sheet(self._draw(self._room), console_of(self), self._room.width)
            self.virtual_size = Size(self._room.width, len(self._sheet))
            self.border_title = say("about.more") if len(self._sheet) > self._room.height else None
            self.refresh()

    def start_over(self) -> None:
        """For another subject."""
        self.scroll_to(y=0, animate=False, immediate=True)
        self.redraw()

    def render_line(self, y: int) -> Strip:
        if self._sheet is None:
            return Strip.blank(self.size.width, self.rich_style)
        number = y + self.scroll_offset.y
        is_last_in_view = y == self.size.height - 1 and number < len(self._sheet) - 1
        if is_last_in_view and self._sheet.is_heading(number):  # it would seem to have nothing under it
            return Strip.blank(self.size.width, self.rich_style)
        return self._sheet.strip(number).apply_style(self.rich_style)


class SnugPane(Pane):
    """Where its height is `auto`, it is drawn for its `max-height`, and takes only the lines that it then needs."""

    def _room_to_draw(self) -> Size:
        room = self.scrollable_content_region.size
        return room.with_height(self._most_lines) if self.styles.is_auto_height else room

    @property
    def _most_lines(self) -> int:
        return int(self.styles.max_height.value) if self.styles.max_height else self.app.size.height

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        room = Size(width - self.styles.scrollbar_size_vertical, self._most_lines)
        return len(_Sheet(self._draw(room), console_of(self), room.width))

    def redraw(self) -> None:
        height = self.virtual_size.height
        super().redraw()
        self.refresh(layout=self.virtual_size.height != height)
