"""A list, and the details of the row under its cursor."""

from typing import Any

from textual.containers import Container

from auditui.tui.drawing import Draw, Pane
from auditui.tui.rows import RowList

_SCROLL_BAR_CELLS = 2
_LEAST_LIST_CELLS = 64
"""A short list still keeps its side of the page."""


class ListAndDetails(Container):
    """The details go beside the list only once no row would be cut for it, so a wider terminal never shows less."""

    def __init__(self, rows: RowList[Any], draw: Draw, least_cells: int = 52) -> None:
        """`least_cells` is the narrowest that the details may be beside the list."""
        super().__init__(rows, Pane(draw, id="side"))
        self._rows = rows
        self._least_cells = least_cells
        self.has_details = True
        self.place_details()

    def place_details(self) -> None:
        needed = max(_LEAST_LIST_CELLS, self._rows.natural_width + _SCROLL_BAR_CELLS)
        is_beside = self.has_details and self.app.size.width >= needed + self._least_cells
        self.set_class(is_beside, "beside")
        self.set_class(not is_beside, "stacked")
        self._rows.styles.min_width = needed if is_beside else None

    def on_resize(self) -> None:
        self.place_details()
