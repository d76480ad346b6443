"""Evidence, read from its source: a scenario's runs, the requests of one run, and one text in full."""

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.geometry import Size

from auditui.model.quotes import Place, Quote
from auditui.model.scenarios import ScenarioRow
from auditui.model.tables import RequestRow, RunRow
from auditui.report import phrases
from auditui.text.words import tokens
from auditui.tui import about, bars, files, illustrations, pictures, quotes
from auditui.tui.columns import Column
from auditui.tui.drawing import Caption, Pane
from auditui.tui.lines import BLANK, Line, moment, plain, sentence
from auditui.tui.messages import Open, OpenText
from auditui.tui.page import BACK_KEY, AuditPage
from auditui.tui.rows import RowList
from auditui.tui.state import State
from auditui.wording import say

_MOST_RUNS = 200
_MOST_REQUESTS = 120
_BAR_CELLS = 22
_PART_STYLES = {
    "system": "muted",
    "context_files": "hue-3",
    "skills": "hue-6",
    "tool_schemas": "hue-1",
    "conversation": "hue-4",
    "tool_results": "hue-5",
    "unexplained": "faint",
}
_OPEN = Binding("enter", "open", say("key.open"), key_display="enter")
_EDIT = Binding("o", "edit", say("key.edit"))


class RunsPage(AuditPage):
    HELP = say("help.runs")
    BINDINGS = [_OPEN, BACK_KEY]

    def __init__(self, state: State, scenario: ScenarioRow) -> None:
        super().__init__(state)
        self._scenario = scenario
        self._problem = ""
        columns: list[Column[RunRow]] = [
            Column(lambda run: Text(moment(run.time)), say("runs.started"), is_main=True),
            Column(lambda run: Text(phrases.short(run.spend)), say("table.cost"), is_number=True),
            Column(lambda run: Text(tokens(run.spend.tokens)), say("table.tokens"), is_number=True),
            Column(lambda run: Text(f"{run.requests:,}"), say("table.requests"), is_number=True),
            Column(lambda run: Text(f"{run.calls:,}"), say("table.calls"), is_number=True),
            Column(_outcome),
            Column(lambda run: Text(tokens(run.reasoning)), say("runs.thinking"), is_number=True, is_optional=True),
        ]
        self.rows: RowList[RunRow] = RowList(columns)

    def top_line(self, width: int) -> Text:
        return bars.title_line(sentence(say("lead.runs", name=self._scenario.name), "bold"), self.state.document, width)

    def body(self) -> ComposeResult:
        yield Caption(self._draw_opening)
        yield self.rows

    def on_mount(self) -> None:
        self.load(lambda: self.state.audit.runs(self._scenario.id, _MOST_RUNS), self.rows.show, self._failed)

    def _failed(self, reason: str) -> None:
        self._problem = reason

    def _draw_opening(self, room: Size) -> list[Line]:
        row = self._scenario
        picture = illustrations.of_scenario(row, about.picture_room(room))
        lines = [about.scenario_figures(row), *about.spaced(picture)]
        return [*lines, sentence(self._problem, "bad")]

    def action_open(self) -> None:
        if self.rows.selected:
            self.post_message(Open(self.rows.selected.place))

    def on_double_clicked(self) -> None:
        self.action_open()


def _outcome(run: RunRow) -> Text:
    if run.failed:
        return Text(say("runs.failed"), "bad")
    return Text(say("picture.quiet"), "muted") if run.silent else BLANK


class RunPage(AuditPage):
    """A request shows the result that is new in it, or else the run's prompt and answer."""

    HELP = say("help.run")
    BINDINGS = [Binding("enter", "open", say("key.whole-text"), key_display="enter"), _EDIT, BACK_KEY]

    def __init__(self, state: State, place: Place) -> None:
        super().__init__(state)
        self._place = place
        self._requests: list[RequestRow] = []
        self._quotes: dict[Place, Quote | str] = {}
        """A text in place of a quote says why there is none."""
        self._is_loading = False
        columns: list[Column[RequestRow]] = [
            Column(lambda request: Text(str(request.number), "muted"), is_number=True),
            Column(self._bar),
            Column(lambda request: Text(tokens(request.prompt)), is_number=True),
            Column(_news, is_main=True),
        ]
        self.rows: RowList[RequestRow] = RowList(columns, id="requests")

    @property
    def _shown_place(self) -> Place:
        request = self.rows.selected
        return request.place if request and request.place else self._place

    def top_line(self, width: int) -> Text:
        title = say("run.title", requests=self._requests[-1].number) if self._requests else say("run.untitled")
        return bars.title_line(Text(title, "bold"), self.state.document, width)

    def body(self) -> ComposeResult:
        yield Caption(self._draw_legend)
        yield self.rows
        yield Pane(self._draw_quote, id="quote")
        yield Caption(self._draw_source, id="source")

    def on_mount(self) -> None:
        self.load(lambda: self.state.audit.requests(self._place, _MOST_REQUESTS), self._loaded, self._not_loaded)

    def _loaded(self, requests: list[RequestRow]) -> None:
        self._requests = requests
        self.rows.show(requests)
        self._fetch()

    def _not_loaded(self, reason: str) -> None:
        self._quotes[self._place] = reason

    def show_row(self) -> None:
        super().show_row()
        self._fetch()
        self.query_one("#source", Caption).redraw()

    def _fetch(self) -> None:
        """One at a time, as each reads its log again."""
        place = self._shown_place
        if self._is_loading or place in self._quotes:
            return

        def keep(quote: Quote | str) -> None:
            self._is_loading = False
            self._quotes[place] = quote
            self._fetch()

        self._is_loading = True
        self.load(lambda: self.state.audit.quote(place), keep, keep)

    def _bar(self, request: RequestRow) -> Text:
        largest = max(each.prompt for each in self._requests) or 1
        pieces = [(size / largest, _PART_STYLES.get(part, "faint")) for part, size in request.parts.items()]
        return pictures.stack(pieces, _BAR_CELLS)

    def _draw_legend(self, room: Size) -> list[Line]:
        present = [part for part in _PART_STYLES if any(request.parts.get(part) for request in self._requests)]
        entries = [(Text(phrases.part_name(part), "muted"), _PART_STYLES[part]) for part in present]
        return pictures.legend(entries, room.width)

    def _draw_quote(self, room: Size) -> list[Line]:
        quote = self._quotes.get(self._shown_place, say("quote-page.reading"))
        return [sentence(quote, "accent")] if isinstance(quote, str) else quotes.glimpse(quote, room)

    def _draw_source(self, room: Size) -> list[Line]:
        quote = self._quotes.get(self._shown_place)
        return [quotes.source_line(quote, room.width) if isinstance(quote, Quote) else BLANK]

    def action_open(self) -> None:
        self.post_message(OpenText(self._shown_place))

    def on_double_clicked(self) -> None:
        self.action_open()

    def action_edit(self) -> None:
        files.edit(self.app, self.state.audit, self._shown_place)


def _news(request: RequestRow) -> Text:
    if not request.cause:
        return plain(request.result, "muted") if request.number > 1 else Text(say("run.prompt"), "muted")
    jump = f"+{tokens(request.jump)}" if request.jump > 0 else tokens(request.jump)
    text = Text.assemble((jump, "accent"), " ", plain(request.cause))
    if request.times_sent > 1:
        text.append(say("run.sent", times=request.times_sent), "muted")
    return text


class QuotePage(AuditPage):
    HELP = say("help.quote")
    BINDINGS = [
        Binding("down", "scroll_lines(1)", say("key.scroll"), key_display="↑↓"),
        Binding("up", "scroll_lines(-1)", show=False),
        Binding("pagedown,space", "scroll_pane(1)", show=False),
        Binding("pageup", "scroll_pane(-1)", show=False),
        Binding("c", "to_cut", say("key.to-cut")),
        _EDIT,
        BACK_KEY,
    ]

    def __init__(self, state: State, place: Place, *, shows_cut: bool) -> None:
        super().__init__(state)
        self._place = place
        self._quote: Quote | str = say("quote-page.reading")
        self._shows_cut = shows_cut
        self._pane = Pane(self._draw)

    def top_line(self, width: int) -> Text:
        return bars.title_line(plain(self._place.file or say("about.evidence"), "bold"), self.state.document, width)

    def body(self) -> ComposeResult:
        yield self._pane
        yield Caption(self._draw_source, id="source")

    def on_mount(self) -> None:
        self.load(lambda: self.state.audit.quote(self._place), self._keep, self._keep)

    def _keep(self, quote: Quote | str) -> None:
        self._quote = quote

    def _draw(self, room: Size) -> list[Line]:
        if isinstance(self._quote, str):
            return [sentence(self._quote, "accent")]
        return quotes.glimpse(self._quote, room) if self._shows_cut else quotes.whole(self._quote, room.width)

    def _draw_source(self, room: Size) -> list[Line]:
        return [quotes.source_line(self._quote, room.width) if isinstance(self._quote, Quote) else BLANK]

    def action_to_cut(self) -> None:
        self._shows_cut = not self._shows_cut
        self._pane.start_over()

    def action_scroll_lines(self, lines: int) -> None:
        self._pane.scroll_relative(y=lines, animate=False)

    def action_edit(self) -> None:
        if isinstance(self._quote, Quote):
            files.open_in_editor(self.app, self._quote)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "to_cut" or (isinstance(self._quote, Quote) and bool(self._quote.cap_chars))
