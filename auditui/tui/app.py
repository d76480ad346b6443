"""The wizard: it reads the logs, moves from page to page, and passes on what workers have to say."""

import threading
from collections.abc import Iterable
from concurrent.futures import Future
from functools import partial

from msgspec.structs import replace
from rich.traceback import Traceback
from textual.app import App, SystemCommand
from textual.binding import Binding
from textual.screen import Screen

from auditui.agents.discovery import Source
from auditui.history import store
from auditui.model.errors import AuditError, Cancelled
from auditui.model.setup import Server
from auditui.report.audit import markdown
from auditui.text.mask import one_line
from auditui.text.words import shell_line
from auditui.tui import files, routes, tables, themes
from auditui.tui.background import complain, in_background
from auditui.tui.dialogs import Confirm, Notice
from auditui.tui.lines import plain, step_name
from auditui.tui.messages import Go, Open, OpenText, Read, TableName, Tell
from auditui.tui.page import AuditPage, Page, StopPage
from auditui.tui.pages.closing import farewell
from auditui.tui.pages.evidence import QuotePage
from auditui.tui.pages.question import QuestionPage
from auditui.tui.pages.reading import ReadingPage
from auditui.tui.pages.receipt import ReceiptPage
from auditui.tui.pages.tables import TablesPage
from auditui.tui.reading import Wanted, read
from auditui.tui.state import LoadedAudit, State
from auditui.tui.walk import PLAN_STEP, STEPS, Stop, StopKind
from auditui.wording import say

_COMMAND_CHARS = 400
_STOP_SCREENS = 2
"""The default screen, and the page of the stop on top of it."""


class Wizard(App[str], inherit_bindings=False):
    """Its result is a line to print once the terminal is back."""

    TITLE = "auditui"
    CSS_PATH = "wizard.tcss"
    ALLOW_SELECT = False
    BINDINGS = [
        Binding("n", "next", say("key.next"), show=False),
        Binding("b", "previous", say("key.back")),
        Binding("tab", "tables", say("key.tables")),
        Binding("slash", "tables(True)", say("key.find"), show=False, key_display="/"),
        Binding("e", "export", say("key.export")),
        Binding("0", "go(0)", say("key.jump"), show=False, key_display="0-7"),
        *(Binding(str(step), f"go({step})", show=False) for step in STEPS),
        Binding("r", "read_again", say("key.read-again"), show=False),
        Binding("t", "switch_theme", say("key.theme"), show=False),
        Binding("ctrl+p", "command_palette", say("key.palette"), show=False, priority=True, key_display="ctrl+p"),
        Binding("question_mark", "explain", show=False),
        Binding("q,ctrl+c,ctrl+q", "quit", say("key.quit")),
    ]

    def __init__(self, source: Source, *, probe: bool = False, resume: bool = True) -> None:
        super().__init__()
        self.state: State | None = None
        self._earlier: State | None = None
        self._first = Wanted(source, resumes_period=resume)
        self._probes = probe
        self._reading_stopped = threading.Event()
        self._probe_answer: Future[bool | None] = Future()

    @property
    def page(self) -> Page:
        """The one in view, which may be under a dialog."""
        return next(screen for screen in reversed(self.screen_stack) if isinstance(screen, Page))

    def on_mount(self) -> None:
        for dark in (True, False):
            self.register_theme(themes.textual_theme(dark))
        try:
            self.theme = themes.textual_theme(themes.prefers_dark()).name
        except AuditError as error:
            self.theme = themes.textual_theme(True).name
            complain(self, str(error))
        self._start_reading(self._first)

    def _show(self, page: Page) -> None:
        """In place of all that is open."""
        while len(self.screen_stack) > _STOP_SCREENS:
            self.pop_screen()
        if len(self.screen_stack) == _STOP_SCREENS:
            self.switch_screen(page)
        else:
            self.push_screen(page)

    # Reading

    def on_read(self, message: Read) -> None:
        state = self.state
        source = message.source
        if state and state.tracker.is_busy:
            complain(self, say("notice.busy"))
        elif state and store.homes_of(source.options) == store.homes_of(state.source.options):
            progress = replace(state.progress, is_finished=False)
            if source.period != state.source.period:
                progress.days = message.days
                progress.period = None if message.days else source.period
            self._start_reading(Wanted(source, progress))
        else:
            self._start_reading(Wanted(source))

    def _start_reading(self, wanted: Wanted) -> None:
        self._reading_stopped.set()
        stopped = threading.Event()
        self._reading_stopped = stopped
        self._earlier = self.state or self._earlier
        self.state = None
        page = ReadingPage(wanted.source, can_go_back=self._earlier is not None)
        self._show(page)

        def advance(done: int, total: int) -> None:
            if stopped.is_set():
                raise Cancelled
            self.call_from_thread(page.advance, done, total)

        def finished(reading: LoadedAudit) -> None:
            if not stopped.is_set():
                self._begin(reading, wanted, page.notices)

        consent = self._ask_to_probe if self._probes else None
        in_background(self, partial(read, wanted, advance, consent), finished, page.fail)

    def _ask_to_probe(self, servers: list[Server]) -> bool:
        """It runs in the reading worker, which waits for the answer."""
        self._probe_answer = Future()
        commands = [plain(one_line(shell_line(server.command), _COMMAND_CHARS)) for server in servers]

        def ask() -> None:
            self.push_screen(Confirm(say("dialog.probe"), commands), self._probe_answer.set_result)

        self.call_from_thread(ask)
        return bool(self._probe_answer.result())

    def _begin(self, reading: LoadedAudit, wanted: Wanted, notices: list[Tell]) -> None:
        state = State(self, reading)
        self.state = state
        progress = state.progress
        notices = [*notices, *(Tell(problem, "bad") for problem in reading.problems)]
        stop = state.stop
        if progress.step in STEPS and state.document.totals.tokens:
            stop = state.walk.start_of(progress.step, progress.question)
            if wanted.progress is None:
                notices.append(Tell(say("notice.resumed")))
        if state.source.period != wanted.source.period:
            notices.append(Tell(say("notice.resumed-period")))
        self._go(stop, notices)

    def action_stop_reading(self) -> None:
        self._reading_stopped.set()
        if isinstance(self.page, ReadingPage):
            self.page.fail(say("reading-page.stopped"))

    def action_reopen(self) -> None:
        """After a reading that failed or was stopped."""
        if self._earlier:
            self.state = self._earlier
            self._go(self.state.walk.start_of(self.state.stop.step))

    def action_read_again(self) -> None:
        if self.state:
            self.post_message(Read(self.state.source))

    # Moving

    def _go(self, stop: Stop, notices: Iterable[Tell] = ()) -> None:
        assert self.state
        self.state.stop = stop
        self.state.remember()
        if isinstance(self.screen, QuestionPage) and stop.kind is StopKind.QUESTION:
            self.screen.turn_to(stop)
        else:
            self._show(routes.page_of_stop(self.state))
        for notice in notices:
            self.page.tell(notice)

    def on_go(self, message: Go) -> None:
        self._go(message.to)

    def on_go_on(self) -> None:
        self.action_next()

    def action_next(self) -> None:
        state = self.state
        if state and state.stop.kind is not StopKind.CLOSING:
            stop = state.walk.after(state.stop)
            self._go(stop, routes.passing_notices(state, stop))

    def action_previous(self) -> None:
        if self.state:
            self._go(self.state.walk.before(self.state.stop))

    def action_go(self, step: int) -> None:
        if self.state:
            self._go(self.state.walk.start_of(step))

    def action_tables(self, searches: bool = False) -> None:
        if self.state:
            name = tables.OF_STEP.get(self.state.stop.step, TableName.SCENARIOS)
            self.push_screen(TablesPage(self.state, name, searches=searches))

    def on_open(self, message: Open) -> None:
        if self.state:
            self.push_screen(routes.page_of_subject(self.state, message.subject))

    def on_open_text(self, message: OpenText) -> None:
        if self.state:
            self.push_screen(QuotePage(self.state, message.place, shows_cut=False))

    def on_open_receipt(self) -> None:
        if self.state:
            self.push_screen(ReceiptPage(self.state))

    def on_changed(self) -> None:
        for screen in self.screen_stack:
            if isinstance(screen, Page):
                screen.redraw()

    def on_tell(self, message: Tell) -> None:
        self.page.tell(message)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        match action:
            case "next" | "tables" | "export" | "read_again":
                return isinstance(self.screen, StopPage)
            case "previous":
                return isinstance(self.screen, StopPage) and self.screen.state.stop.kind is not StopKind.OVERVIEW
            case "go":
                return isinstance(self.screen, AuditPage)
            case "reopen":
                return isinstance(self.screen, ReadingPage) and bool(self.screen.problem and self._earlier)
            case "stop_reading":
                return isinstance(self.screen, ReadingPage) and not self.screen.problem
        return True

    # The keys of every page

    def action_explain(self) -> None:
        self.push_screen(Notice(say("dialog.help"), self.page.help_lines()))

    def action_switch_theme(self) -> None:
        dark = not self.current_theme.dark
        self.theme = themes.textual_theme(dark).name
        self.on_changed()
        in_background(self, lambda: themes.prefer(dark=dark), lambda _: None)

    def action_export(self) -> None:
        state = self.state
        if state is None:
            return

        def ask() -> None:
            document = state.document
            name = f"token-audit-{document.created[:10]}.md"
            save = partial(state.save_baseline, self.on_changed)
            files.export(self, say("dialog.export"), name, partial(markdown, document), save)

        state.when_settled(ask)

    async def action_quit(self) -> None:
        state = self.state
        if state and state.tracker.is_busy:
            complain(self, say("notice.busy"))
        elif state and (state.stop.step == PLAN_STEP or state.progress.is_finished):
            state.save_baseline(lambda: self.exit(farewell(state)), self.exit)
        else:
            self.exit(farewell(state) if state else "")

    def on_unmount(self) -> None:
        """Lets the reading worker end."""
        self._reading_stopped.set()
        self._probe_answer.cancel()

    def _fatal_error(self) -> None:
        """Textual 8 prints every local variable after a crash, and those can hold a config or a prompt.

        It has no public setting or hook for that. A test fails if this method is no longer called.
        """
        self.panic(Traceback(show_locals=False))

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        if self.state:
            for step in STEPS:
                title = say("command.step", number=step, name=step_name(step))
                yield SystemCommand(title, say(f"step-why.{step}"), partial(self.action_go, step))
            for name in TableName:
                title = say("command.table", name=say(f"table-name.{name.name.lower()}"))
                yield SystemCommand(title, "", partial(self.on_open, Open(name)))
            yield SystemCommand(say("key.export"), "", self.action_export)
        yield SystemCommand(say("key.theme"), "", self.action_switch_theme)
        yield SystemCommand(say("key.quit"), "", self.action_quit)
