"""The wizard's state, and the way from step to step. Reading and replaying happen in workers."""

import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path

from textual import work
from textual.app import App, ComposeResult, SystemCommand
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import ContentSwitcher, Footer
from textual.worker import Worker, WorkerState

from auditui.agents.discovery import Source
from auditui.audit import Audit
from auditui.checks.checklist import load_outline
from auditui.history import store
from auditui.model.answers import Answers
from auditui.model.errors import AuditError, Cancelled
from auditui.model.period import Period
from auditui.model.setup import Server
from auditui.report.audit import markdown, recheck_day
from auditui.run import run_audit
from auditui.text.mask import one_line
from auditui.text.words import shell_line
from auditui.tui import choices
from auditui.tui.look import DARK, LIGHT, Look
from auditui.tui.rail import Rail
from auditui.tui.screens.dialogs import Confirm, Explanation, export
from auditui.tui.steps import STEPS
from auditui.tui.steps.base import StepView
from auditui.tui.steps.sources import Sources

_LAST = len(STEPS) - 1


class Wizard(App[None]):
    TITLE = "auditui"
    CSS_PATH = "wizard.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (120, "wide")]
    BINDINGS = [
        Binding("n", "next", "Next"),
        Binding("b", "previous", "Back"),
        Binding("e", "export", "Export"),
        Binding("question_mark", "explain", "Explain"),
        Binding("q", "quit", "Quit"),
        Binding("t", "switch_theme", "Light or dark", show=False),
        *(Binding(str(number), f"go({number})", f"Step {number}", show=False) for number in range(len(STEPS))),
    ]

    def __init__(
        self,
        source: Source,
        *,
        probe: bool = False,
        resume_period: bool = True,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        super().__init__()
        self.outline, self._probe, self._clock = load_outline(), probe, clock
        self.progress = store.Progress() if source.demo else store.load_progress(source)
        self.source = (
            replace(source, period=Period.last_days(self.progress.days))
            if resume_period and self.progress.days
            else source
        )
        self._resume_at, self.progress.step = self.progress.step, 0
        self.audit: Audit | None = None
        self.still_open: set[str] = set()
        """Fixes of the last audit that have not worked yet."""
        self.saved_as: Path | None = None
        self._started = clock() - self.progress.seconds
        self._stop_reading, self._revising = threading.Event(), threading.Lock()
        for theme in (DARK, LIGHT):
            self.register_theme(theme)
        self.theme = DARK.name

    @property
    def look(self) -> Look:
        return Look(self.current_theme, self.theme_variables)

    @property
    def answers(self) -> Answers:
        return self.progress.answers

    @property
    def seconds_spent(self) -> float:
        return self._clock() - self._started

    @property
    def focus_ids(self) -> list[str]:
        if self.progress.focus is not None:
            return self.progress.focus
        return choices.default_focus(self.audit) if self.audit else []

    @property
    def view(self) -> StepView | Sources:
        return self._views[self.progress.step]

    def compose(self) -> ComposeResult:
        self._views = [step(number) for number, step in enumerate(STEPS)]
        self._rail, self._switcher = Rail(), ContentSwitcher(self._views[0], initial=self._views[0].id)
        yield from (self._rail, self._switcher, Footer(compact=True, show_command_palette=False))

    def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, lambda _: self.redraw())
        self.set_interval(1, self._rail.refresh)
        self.call_after_refresh(self.read, self.source)

    def redraw(self) -> None:
        self._rail.refresh()
        if self.view.is_mounted:
            self.view.redraw()

    # Reading

    def read(self, source: Source) -> None:
        """Starts over on another source or period."""
        self._stop_reading.set()
        if source.options != self.source.options and (source.homes, source.demo) != (
            self.source.homes,
            self.source.demo,
        ):
            self.progress = store.Progress() if source.demo else store.load_progress(source)
            self.progress.step = 0
        self.source, self.audit, self.saved_as, self._stop_reading = source, None, None, threading.Event()
        self._sources.reading()
        self._rail.refresh()
        self._read(source, self._stop_reading)

    def cancel_reading(self) -> None:
        self._stop_reading.set()
        self._sources.failed("Stopped. Choose fewer agents or days, then read again.")

    @property
    def _sources(self) -> Sources:
        sources = self._views[0]
        assert isinstance(sources, Sources)
        return sources

    @work(thread=True, group="read", exit_on_error=False)
    def _read(self, source: Source, stop: threading.Event) -> None:
        def advance(done: int, total: int) -> None:
            if stop.is_set():
                raise Cancelled
            self.call_from_thread(self._sources.advance, done, total)

        audit = run_audit(source, self.answers, advance, self._ask_to_probe if self._probe else None)
        for step in STEPS:
            step.prepare(audit)
        if not stop.is_set():
            self.call_from_thread(self._audited, audit)

    def _ask_to_probe(self, servers: list[Server]) -> bool:
        answer: Future[bool | None] = Future()
        commands = "\n".join(one_line(shell_line(server.command), 400) for server in servers)
        self.call_from_thread(
            self.push_screen, Confirm("Start these MCP servers to measure their schemas?", commands), answer.set_result
        )
        return bool(answer.result())

    def _audited(self, audit: Audit) -> None:
        self.audit = audit
        self.redraw()
        self._sources.finished()
        for view in self._views:  # now, so that no key has to wait for it
            self.call_later(self._mount, view)
        if self._resume_at:
            self.notify("Resumed where you left off, with your answers.")
            self.go(self._resume_at)
            self._resume_at = 0

    def on_worker_state_changed(self, event: Worker.StateChanged) -> None:
        error = event.worker.error
        if event.state is WorkerState.ERROR and not isinstance(error, Cancelled):
            # Another error's message could quote a log.
            message = (
                str(error)
                if isinstance(error, AuditError)
                else f"Something failed ({type(error).__name__}). `auditui report` shows where."
            )
            self._sources.failed(message) if event.worker.group == "read" else self.complain(message)

    def complain(self, message: str) -> None:
        self.notify(message, severity="error", timeout=12, markup=False)

    # Deciding

    def answer(self, answers: Answers) -> None:
        self.progress.answers = answers
        self.remember()
        self._revise()

    @work(thread=True, group="revise", exit_on_error=False)
    def _revise(self) -> None:
        with self._revising:
            if (audit := self.audit) and audit.answers is not self.answers:
                revised = audit.revised(self.answers)
                revised.document  # noqa: B018 - worked out here, and not while a key waits
                self.call_from_thread(self._revised, audit, revised)

    def _revised(self, audit: Audit, revised: Audit) -> None:
        if self.audit is audit:
            self.audit = revised
            self.redraw()

    def _settled(self) -> Audit | None:
        """The audit under the very latest answers."""
        if self.audit and self.audit.answers is not self.answers:
            self.audit = self.audit.revised(self.answers)
        return self.audit

    def remember(self) -> None:
        if self.source.demo or self.audit is None:
            return
        self.progress.seconds = self.seconds_spent
        try:
            store.save_progress(
                self.source, store.Progress(answers=self.progress.standing) if self.saved_as else self.progress
            )
        except AuditError as error:
            self.complain(str(error))

    def save_baseline(self) -> None:
        if (audit := self._settled()) and not self.source.demo:
            try:
                self.saved_as = store.save(audit.document, over=self.saved_as)
            except AuditError as error:
                self.complain(str(error))
            self.remember()
            self.redraw()

    # Moving

    def go(self, step: int) -> None:
        if self.audit is None and step:
            self.notify("The steps open once the logs have been read.")
        elif len(self.screen_stack) == 1:
            self.progress.step = step
            self.call_next(self._show, self.view)
            self._rail.refresh()
            self.remember()

    async def _mount(self, view: StepView | Sources) -> None:
        if not view.is_mounted:
            await self._switcher.add_content(view)

    async def _show(self, view: StepView | Sources) -> None:
        await self._mount(view)
        self._switcher.current = view.id
        view.redraw()
        view.take_focus()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return len(self.screen_stack) == 1 or action not in ("next", "previous", "go", "export", "explain")

    def action_go(self, step: int) -> None:
        self.go(step)

    def action_next(self) -> None:
        self.go(self.progress.step + 1) if self.progress.step < _LAST else self.action_export()

    def action_previous(self) -> None:
        self.go(max(0, self.progress.step - 1))

    def action_explain(self) -> None:
        self.push_screen(Explanation(self.view.HELP))

    def action_switch_theme(self) -> None:
        self.theme = LIGHT.name if self.current_theme.dark else DARK.name

    def action_export(self) -> None:
        if audit := self._settled():
            export(self, f"token-audit-{audit.document.created[:10]}.md", markdown(audit.document), self.save_baseline)

    async def action_quit(self) -> None:
        self._stop_reading.set()
        self.save_baseline() if self.progress.step == _LAST or self.saved_as else self.remember()
        done = (
            self.saved_as
            and self.audit
            and f"Baseline saved. Run `auditui compare` on {recheck_day(self.audit.document)}."
        )
        self.exit(message=done or None)

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        for number, step in enumerate(self.outline.steps, 1):
            yield SystemCommand(
                f"Step {number}: {step.title}", "Go to this step", lambda number=number: self.go(number)
            )
        yield SystemCommand("Export the plan", "Write it as Markdown", self.action_export)
        yield SystemCommand("Explain this step", "What its figures mean", self.action_explain)
        yield from super().get_system_commands(screen)
