"""Small windows over a page."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.geometry import Size
from textual.screen import ModalScreen
from textual.widgets import Input

from auditui.tui import bars
from auditui.tui.columns import Column
from auditui.tui.drawing import Caption
from auditui.tui.lines import Line, sentence
from auditui.tui.rows import RowList
from auditui.wording import say

_SCROLL = Binding("down", "", say("key.scroll"), key_display="↑↓")
_CANCEL = Binding("escape", "dismiss", say("key.cancel"), key_display="esc")


def _title(words: str) -> Caption:
    return Caption(lambda _: [sentence(words, "bold")], id="title")


def _hints_line(bindings: Sequence[Binding], width: int) -> list[Line]:
    hints = [bars.key_hint(binding.key_display or binding.key, binding) for binding in bindings]
    return [bars.keys_line(hints, Text(), width)]


def _hints(*bindings: Binding) -> Caption:
    return Caption(lambda room: _hints_line(bindings, room.width), id="hints")


class _Text(VerticalScroll):
    """A dialog's lines. Its `hints` offer to scroll only when some of them are out of view."""

    def __init__(self, lines: Sequence[Line], *bindings: Binding) -> None:
        super().__init__(Caption(lambda _: lines))
        self._keys = bindings
        self.hints = Caption(self._draw_hints, id="hints")

    def _draw_hints(self, room: Size) -> list[Line]:
        return _hints_line([*self._keys, _SCROLL] if self.show_vertical_scrollbar else self._keys, room.width)

    def on_mount(self) -> None:
        self.watch(self, "show_vertical_scrollbar", self.hints.redraw, init=False)


class Notice(ModalScreen[None]):
    """Something to read."""

    BINDINGS = [Binding("escape,enter,q,question_mark", "dismiss")]

    def __init__(self, title: str, lines: Sequence[Line]) -> None:
        super().__init__()
        self._title = title
        self._lines = lines

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield _title(self._title)
            text = _Text(self._lines, Binding("escape", "", say("key.close"), key_display="esc"))
            yield text
            yield text.hints


class Confirm(ModalScreen[bool]):
    """Only `y` says yes, so that a second Enter or a stray click changes nothing."""

    BINDINGS = [Binding("y", "dismiss(True)"), Binding("n,escape", "dismiss(False)")]

    def __init__(self, question: str, lines: Sequence[Line] = (), yes: str = "") -> None:
        super().__init__()
        self._question = question
        self._lines = lines
        self._yes = yes or say("key.yes")

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield _title(self._question)
            text = _Text(self._lines, Binding("y", "", self._yes), Binding("n", "", say("key.no")))
            if self._lines:
                yield text
            yield text.hints


class Ask(ModalScreen[str | None]):
    BINDINGS = [_CANCEL]

    def __init__(self, question: str, suggestion: str = "") -> None:
        super().__init__()
        self._question = question
        self._suggestion = suggestion

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield _title(self._question)
            yield Input(self._suggestion, compact=True)
            yield _hints(Binding("enter", "", say("key.accept")), _CANCEL)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value.strip() or None)


class Menu(ModalScreen[str | None]):
    """Its result is the entry that was chosen."""

    BINDINGS = [_CANCEL, Binding("enter", "choose")]

    def __init__(self, title: str, entries: list[str]) -> None:
        super().__init__()
        self._title = title
        self._entries = entries
        self._rows: RowList[str] = RowList([Column(sentence, is_main=True)])

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield _title(self._title)
            yield self._rows
            yield _hints(Binding("enter", "", say("key.choose")), _CANCEL)

    def on_mount(self) -> None:
        self._rows.show(self._entries)

    def action_choose(self) -> None:
        self.dismiss(self._rows.selected)

    def on_double_clicked(self) -> None:
        self.action_choose()
