"""The opening step: which agents were found, for which period, and what cannot be seen."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, Horizontal, Vertical, VerticalScroll
from textual.widgets import Button, DataTable, ProgressBar, Static

from auditui.agents import discovery
from auditui.audit import Audit
from auditui.history import store
from auditui.model.document import Coverage, Document
from auditui.model.errors import AuditError
from auditui.model.period import Period
from auditui.model.setup import Install
from auditui.report import phrases
from auditui.text.mask import one_line
from auditui.text.words import code, count, series
from auditui.tui.host import host_of
from auditui.tui.screens.comparison import ComparisonScreen
from auditui.tui.screens.dialogs import Ask
from auditui.tui.table import Column, Rows

_AGENTS_SHOWN = 12
_PERIODS = (7, 14, 30, 90, 1)


class Sources(Vertical):
    HELP = """\
auditui reads the logs and settings of the agents that it finds. It is offline, calls no model, and changes nothing \
unless you apply a fix.

Costs are `API-equivalent`: what the tokens cost at list prices. On a subscription you do not pay that, but it shows \
what uses your limit up.

Space leaves an agent out, `p` changes the period, and `f` reads another folder, such as a home copied from a server. \
Seven days make a good baseline. Pressing `n` all the way through gives a sound plan."""
    BINDINGS = [
        Binding("space", "toggle", "Toggle"),
        Binding("p", "period", "Period", show=False),
        Binding("f", "folder", "Folder", show=False),
        Binding("c", "compare", "Compare", show=False),
        Binding("escape", "cancel", "Cancel", show=False),
    ]

    def __init__(self, number: int) -> None:
        super().__init__(id=f"step-{number}", classes="step")
        columns = (
            Column("", 3),
            Column("Agent"),
            Column("Folder", 24, optional=True),
            Column("Requests", 9, right=True),
        )
        self.table: Rows[Install] = Rows(*columns, classes="found")
        self.table.border_title = "Agents"
        self.lead, self.detail = Static("Looking for your agents…", classes="lead"), Static()
        self.ahead = Static(classes="detail overview")
        self.ahead.border_title = "The audit ahead"
        self.bar = ProgressBar(show_eta=False)
        self._baselines: list[Document] = []
        self._problem = ""
        self._found: list[Install] = []

    @classmethod
    def prepare(cls, audit: Audit) -> None:
        audit.document  # noqa: B018 - worked out in the reading worker

    def compose(self) -> ComposeResult:
        yield self.lead
        with Horizontal(classes="actions"):
            yield self.bar
            for name, label in (
                ("compare", "Did it work? (c)"),
                ("start", "Start (n)"),
                ("demo", "Try the demo"),
                ("again", "Read again"),
                ("cancel", "Cancel (esc)"),
                ("period", "Period (p)"),
                ("folder", "Folder (f)"),
            ):
                yield Button(
                    label,
                    id=name,
                    compact=True,
                    variant="primary" if name in ("compare", "start", "demo") else "default",
                    classes="hidden",
                )
        with Container(classes="panes"):
            yield Vertical(self.table, self.ahead, classes="lists")
            yield VerticalScroll(self.detail, classes="detail")

    def _offer(self, *names: str) -> None:
        for button in self.query(Button):
            button.set_class(button.id not in names, "hidden")
        self.bar.display = "cancel" in names

    def reading(self) -> None:
        self._problem, self._baselines = "", []
        try:
            self._found = [install for install, _ in discovery.find(replace(host_of(self).source, agents=()))]
        except AuditError:
            self._found = []
        self.bar.update(total=None)
        self._offer("cancel")
        self.redraw()
        self.take_focus()

    def advance(self, done: int, total: int) -> None:
        self.bar.update(total=total, progress=done)

    def failed(self, problem: str) -> None:
        self._problem = problem.replace(
            "Name another folder with --home, or see a sample audit with --demo.", ""
        ).strip()
        self._offer(*(("again", "period", "folder") if self._found else ("demo", "folder")))
        self.redraw()
        self.take_focus()

    def finished(self) -> None:
        self._offer("start", "period", "folder")
        self._find_baselines()

    @work(thread=True, exclusive=True, exit_on_error=False)
    def _find_baselines(self) -> None:
        if found := [audit.document for audit in store.of_source(host_of(self).source)]:
            self.app.call_from_thread(self._offer_comparison, found)

    def _offer_comparison(self, baselines: list[Document]) -> None:
        self._baselines = baselines
        self._offer("compare", "start", "period", "folder")
        self.redraw()
        if host_of(self).progress.step == 0:
            self.take_focus()

    def take_focus(self) -> None:
        (
            self.query_one("#compare") if self._baselines else self.table if self._found else self.query_one("#demo")
        ).focus()

    def _coverage(self, install: Install) -> Coverage | None:
        audit = host_of(self).audit
        return next((entry for entry in audit.document.coverage if entry.agent == install.id), None) if audit else None

    def redraw(self) -> None:
        wizard, look = host_of(self), host_of(self).look
        words = self._problem or (phrases.cost_sentence(wizard.audit.document) if wizard.audit else "Reading the logs…")
        if self._baselines:
            words = (
                f"You saved an audit on {self._baselines[-1].created[:10]}: see first whether its fixes worked. {words}"
            )
        self.lead.update(look.sentence(words, "bold"))
        rows = []
        for install in self._found:
            entry, is_on = self._coverage(install), install.agent in (wizard.source.agents or [install.agent])
            name = Text(one_line(install.title)).append("  ! warning" if entry and entry.warnings else "", look.bad)
            rows.append(
                (install, (look.tick(is_on), name, one_line(install.root), f"{entry.requests:,}" if entry else ""))
            )
        self.table.show(rows)
        self.query_one(".panes").display = bool(rows)
        self.table.styles.height = min(len(rows), _AGENTS_SHOWN) + 3 if self.screen.has_class("wide") else "1fr"
        self.ahead.update(self._outline())
        self._describe()

    def on_resize(self) -> None:
        self.call_after_refresh(self.redraw)

    def _outline(self) -> Table:
        wizard, grid = host_of(self), Table.grid(padding=(1, 2))
        audit, look = wizard.audit, wizard.look
        steps = wizard.outline.steps
        sizes = [""] * len(steps)
        if audit:
            found = Counter(audit.checklist.checks[finding.check].step for finding in audit.document.findings)
            sizes = [*(count(found[n], "finding") for n in range(1, len(steps))), count(len(audit.plan.fixes), "fix")]
        for number, (step, size) in enumerate(zip(steps, sizes, strict=True), 1):
            grid.add_row(
                look.heading(f"{number} {step.title}"),
                Text(step.asks),
                Text(size, look.muted if size[:1] == "0" else look.accent),
            )
        return grid

    @on(DataTable.RowHighlighted)
    def _describe(self) -> None:
        wizard, install = host_of(self), self.table.selected
        look, entry = wizard.look, install and self._coverage(install)
        if not entry:
            self.detail.update(look.note("Nothing has been read from this agent."))
            return
        seen = f"Logs from {entry.first_seen} to {entry.last_seen}." if entry.requests else "No logs in this period."
        parts: list[RenderableType] = [Text(f"{entry.title} {entry.version}", "bold"), look.note(seen)]
        parts += [look.sentence(f"Warning: {warning}.", look.bad) for warning in entry.warnings]
        notes = [
            *entry.notes,
            *[f"{count(entry.lines_skipped, 'unreadable line')} skipped"] * bool(entry.lines_skipped),
        ]
        notes += [f"No price for {series(map(code, entry.unpriced_models))}, so it is ranked by tokens"] * bool(
            entry.unpriced_models
        )
        parts += [
            look.bullets(notes),
            "",
            look.heading("What this agent never writes down"),
            look.bullets(entry.cannot_see),
        ]
        parts += [Text(), look.note(phrases.DEMO_NOTICE)] * wizard.source.demo
        self.detail.update(Group(*parts))

    @on(DataTable.RowSelected)
    def action_toggle(self) -> None:  # type: ignore[override]
        wizard, install = host_of(self), self.table.selected
        names = list(dict.fromkeys(each.agent for each in self._found))
        if install and (
            chosen := [name for name in names if (name in (wizard.source.agents or names)) != (name == install.agent)]
        ):
            wizard.read(replace(wizard.source, agents=() if chosen == names else tuple(chosen)))

    @on(Button.Pressed, "#period")
    def action_period(self) -> None:
        wizard = host_of(self)
        if wizard.source.demo:
            self.notify("The demo has one week.")
            return
        days = (wizard.source.period.last_day - wizard.source.period.first_day).days + 1
        wizard.progress.days = _PERIODS[(_PERIODS.index(days) + 1) % len(_PERIODS)] if days in _PERIODS else _PERIODS[0]
        wizard.read(replace(wizard.source, period=Period.last_days(wizard.progress.days)))

    @on(Button.Pressed, "#folder")
    def action_folder(self) -> None:
        wizard = host_of(self)

        def read(folder: str | None) -> None:
            if folder:
                wizard.read(discovery.Source((Path(folder).expanduser(),), period=wizard.source.period))

        wizard.push_screen(Ask("A home folder, or an agent's own folder:"), read)

    @on(Button.Pressed, "#compare")
    def action_compare(self) -> None:
        if self._baselines:
            self.app.push_screen(ComparisonScreen(self._baselines))

    @on(Button.Pressed, "#cancel")
    def action_cancel(self) -> None:
        if self.bar.display:
            host_of(self).cancel_reading()

    @on(Button.Pressed, "#start")
    def _start(self) -> None:
        host_of(self).go(1)

    @on(Button.Pressed, "#again")
    def _again(self) -> None:
        host_of(self).read(host_of(self).source)

    @on(Button.Pressed, "#demo")
    @work(thread=True, exclusive=True, exit_on_error=False)
    def _demo(self) -> None:
        from auditui.demo import demo_source

        self.app.call_from_thread(host_of(self).read, demo_source(discovery.Source()))
