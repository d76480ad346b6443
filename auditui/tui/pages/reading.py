"""The wait while logs are read, and the way on when they cannot be."""

from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.geometry import Size

from auditui.agents.discovery import Source
from auditui.tui import choosing, pictures
from auditui.tui.background import in_background, tell
from auditui.tui.drawing import Pane
from auditui.tui.lines import BLANK, Line, hanging, sentence
from auditui.tui.messages import Read
from auditui.tui.page import Page
from auditui.wording import say

_BAR_CELLS = 48
_MEGABYTE = 1e6


class ReadingPage(Page):
    HELP = say("help.reading")
    BINDINGS = [
        Binding("escape", "app.stop_reading", say("key.stop"), key_display="esc"),
        Binding("d", "demo", say("key.demo")),
        Binding("f", "folder", say("key.folder")),
        Binding("p", "period", say("key.period")),
        Binding("r", "again", say("key.read-again")),
        Binding("b", "app.reopen", say("key.back")),
    ]

    def __init__(self, source: Source, *, can_go_back: bool) -> None:
        super().__init__()
        self._can_go_back = can_go_back
        self.source = source
        self.problem = ""
        self._bytes_read = 0
        self._bytes_known = 0

    def body(self) -> ComposeResult:
        yield Pane(self._draw)

    def advance(self, read: int, known: int) -> None:
        self._bytes_read = read
        self._bytes_known = known
        self.redraw()

    def fail(self, problem: str) -> None:
        self.problem = problem
        self.redraw()

    def _draw(self, room: Size) -> list[Line]:
        if self.problem:
            ways = {"d": say("reading-page.demo"), "f": say("reading-page.folder"), "r": say("reading-page.again")}
            if self._can_go_back:
                ways["b"] = say("reading-page.back")
            keys = hanging(((Text(key, "key"), Text(words)) for key, words in ways.items()), gap=2)
            return [sentence(self.problem, "bold"), BLANK, keys]
        lines: list[Line] = [Text(say("reading-page.title"), "bold"), BLANK]
        if self._bytes_known:
            amount = say("reading-page.amount", read=self._bytes_read / _MEGABYTE, known=self._bytes_known / _MEGABYTE)
            drawn = pictures.bar(self._bytes_read / self._bytes_known, min(_BAR_CELLS, room.width - len(amount) - 1))
            lines += [Text.assemble(drawn, " ", amount), BLANK]
        return [*lines, Text(say("reading-page.promise"), "muted")]

    def action_demo(self) -> None:
        from auditui.demo import demo_source

        tell(self.app, say("notice.writing-demo"))
        in_background(self.app, partial(demo_source, Source()), self._read_the_demo)

    def _read_the_demo(self, demo: Source) -> None:
        self.app.post_message(Read(demo))

    def action_folder(self) -> None:
        choosing.choose_folder(self.app, self.source)

    def action_period(self) -> None:
        choosing.choose_period(self.app, self.source)

    def action_again(self) -> None:
        self.post_message(Read(self.source))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self.problem) or action not in ("demo", "folder", "period", "again")
