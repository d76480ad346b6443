"""The columns of a list, and how wide each may be."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from rich.text import Text

from auditui.tui.lines import GAP

T = TypeVar("T")
_ROOMY_CELLS = 72
"""The main column gets this much before any optional one is shown."""


@dataclass(frozen=True)
class Column(Generic[T]):
    show: Callable[[T], Text]
    title: str = ""
    is_main: bool = False
    """It takes the room that the others leave, and is cut if that is too little."""
    is_second_name: bool = False
    """Where room is short it shares with the main column. No other column is ever cut."""
    is_prose: bool = False
    """It is cut at its end, where a name loses its middle."""
    wraps: bool = False
    """A main column of sentences goes on in the next line, as half a sentence can mean something else."""
    is_number: bool = False
    is_optional: bool = False
    order: Callable[[T], float] | None = None
    """What a column of numbers is sorted by."""

    @property
    def may_be_cut(self) -> bool:
        return self.is_main or self.is_second_name


def share_out(wishes: list[tuple[Column[T], int]], room: int) -> list[tuple[Column[T], int]]:
    """The columns that fit, each with its width. More room never takes anything away from any of them."""
    main_wish = next((cells for column, cells in wishes if column.is_main), 0)
    enough_for_main = min(main_wish, _ROOMY_CELLS)
    shown = _that_fit(wishes, room - enough_for_main)
    main = room - sum(cells + GAP for column, cells in shown if not column.is_main)

    second = next((cells for column, cells in shown if column.is_second_name), 0)
    if second:
        until_both_are_equal = (second - main) // 2
        given_up = max(0, min(enough_for_main - main, until_both_are_equal))
        second -= given_up
        main += given_up

    # Room that an optional column will take once it fits is not lent to the main one.
    widest = main_wish if len(shown) == len(wishes) else enough_for_main
    main = max(1, min(main, widest))
    widths = []
    for column, cells in shown:
        if column.is_main:
            widths.append((column, main))
        elif column.is_second_name:
            widths.append((column, second))
        else:
            widths.append((column, cells))
    return widths


def _that_fit(wishes: list[tuple[Column[T], int]], room: int) -> list[tuple[Column[T], int]]:
    """All but the optional ones from the first that does not fit. `room` is what the main column leaves."""
    room -= sum(cells + GAP for column, cells in wishes if not column.is_main and not column.is_optional)
    shown = []
    for column, cells in wishes:
        if column.is_optional:
            room -= cells + GAP
        if room >= 0 or not column.is_optional:
            shown.append((column, cells))
    return shown
