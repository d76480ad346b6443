"""What all pages share: a top line, a body, notices, and the keys that work now."""

from collections.abc import Callable
from typing import TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.geometry import Size
from textual.screen import Screen

from auditui.tui import bars
from auditui.tui.background import in_background
from auditui.tui.drawing import Caption, Pane
from auditui.tui.lines import BLANK, GAP, Line, columns, hanging, sentence
from auditui.tui.messages import Tell
from auditui.tui.rows import RowList
from auditui.tui.state import State
from auditui.wording import say

T = TypeVar("T")
HELP_KEY = Binding("question_mark", "explain", say("key.help"), show=False)
BACK_KEY = Binding("escape,b", "app.pop_screen", say("key.back"), key_display="esc")
_NOTICE_MARKS = {"good": "✓", "bad": "✗", "muted": "-"}
_MOST_NOTICES = 5
_HEIGHTS = ((46, "very-tall"), (36, "tall"), (27, "middling"), (0, "short"))
"""The style sheet's names for a terminal of at least so many lines."""


class Page(Screen[None], inherit_bindings=False):
    HELP = ""
    AUTO_FOCUS = "RowList"
    BINDINGS = [
        Binding("shift+down", "scroll_pane(1)", say("key.scroll-details"), show=False, key_display="shift+↑↓"),
        Binding("shift+up", "scroll_pane(-1)", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._fit()
        self.notices: list[Tell] = []
        self._keys = Caption(self._draw_keys, id="keys")
        self._notices = Caption(self._draw_notices, id="notices")

    def _fit(self) -> None:
        """Textual's own breakpoints come after the first layout, which makes a new page draw twice and flicker."""
        height = next(name for lines, name in _HEIGHTS if self.app.size.height >= lines)
        if not self.has_class(height):
            self.set_classes(height)

    def on_resize(self) -> None:
        self._fit()

    def compose(self) -> ComposeResult:
        self.fill()
        yield Caption(lambda room: [self.top_line(room.width)], id="top")
        with Vertical(id="body"):
            yield from self.body()
        yield self._notices
        yield self._keys

    def top_line(self, width: int) -> Text:
        return bars.BADGE

    def body(self) -> ComposeResult:
        yield from ()

    def fill(self) -> None:
        """Gives its lists their rows."""

    def redraw(self) -> None:
        if not self.is_mounted:
            return
        self.fill()
        for widget in self.walk_children():
            if isinstance(widget, Caption | Pane):
                widget.redraw()
            elif isinstance(widget, RowList):
                widget.refresh()

    def on_moved(self) -> None:
        self.show_row()
        self._keys.redraw()

    def show_row(self) -> None:
        """Redraws what depends on the row under the cursor."""
        for pane in self.query(Pane):
            pane.start_over()

    def on_descendant_focus(self) -> None:
        self._keys.redraw()

    def on_screen_resume(self) -> None:
        self._keys.redraw()  # fewer keys work while a dialog is open

    def load(self, work: Callable[[], T], done: Callable[[T], object], failed: Callable[[str], object]) -> None:
        """Fetches something for this page, and draws it if the page is still open."""

        def loaded(result: T) -> None:
            if self.is_attached:
                done(result)
                self.redraw()

        def not_loaded(reason: str) -> None:
            failed(reason)
            if self.is_attached:
                self.redraw()

        in_background(self.app, work, loaded, not_loaded)

    def tell(self, notice: Tell) -> None:
        self.notices = [*(old for old in self.notices if old.sentence != notice.sentence), notice][-_MOST_NOTICES:]
        self._notices.redraw()

    def clear_notices(self) -> None:
        if self.notices:
            self.notices = []
            self._notices.redraw()

    def _draw_notices(self, room: Size) -> list[Line]:
        rows = []
        for notice in self.notices:
            words = sentence(notice.sentence, "bad" if notice.style == "bad" else "")
            rows.append((Text(_NOTICE_MARKS[notice.style], notice.style), words))
        return [hanging(rows)] if rows else []

    def _working_keys(self) -> list[tuple[str, Binding]]:
        """Those that work now, each with its name, and one for each action."""
        by_action: dict[str, Binding] = {}
        for active in self.active_bindings.values():
            if active.enabled and active.binding.description and not active.binding.system:
                by_action.setdefault(active.binding.action, active.binding)
        return [(self.app.get_key_display(binding), binding) for binding in by_action.values()]

    def help_lines(self) -> list[Line]:
        keys = [(Text(name, "key"), Text(binding.description)) for name, binding in self._working_keys()]
        half = (len(keys) + 1) // 2
        return [sentence(self.HELP), BLANK, columns(hanging(keys[:half], GAP), hanging(keys[half:], GAP))]

    def _draw_keys(self, room: Size) -> list[Line]:
        hints = [bars.key_hint(name, binding) for name, binding in self._working_keys() if binding.show]
        return [bars.keys_line(hints, bars.key_hint("?", HELP_KEY), room.width)]

    def action_scroll_pane(self, direction: int) -> None:
        for pane in self.query(Pane):
            pane.scroll_relative(y=direction * max(1, pane.size.height // 2), animate=False)


class AuditPage(Page):
    """A page about one reading of the logs."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state


class StopPage(AuditPage):
    """A stop of the walk. Other pages open on top of it."""

    def top_line(self, width: int) -> Text:
        return bars.rail(self.state, width)
