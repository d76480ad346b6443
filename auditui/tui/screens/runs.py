"""A scenario's runs, and one run's context as it grows."""

from rich.console import Group
from rich.table import Table
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.screen import Screen
from textual.widgets import DataTable, Footer, Static

from auditui.analysis.closeups import RunLine, dearest_runs, requests_of
from auditui.analysis.scenarios import Scenario
from auditui.audit import Audit
from auditui.model.usage import Part
from auditui.report import phrases
from auditui.text.mask import one_line
from auditui.text.words import code, count, price, tokens, when
from auditui.tui.host import host_of
from auditui.tui.table import Column, Rows

_RUNS, _REQUESTS = 100, 150
_BACK = Binding("escape,b", "dismiss", "Back")


class RunsScreen(Screen[None]):
    BINDINGS = [Binding("enter", "chart", "Chart", priority=True), _BACK]

    def __init__(self, audit: Audit, scenario: Scenario) -> None:
        super().__init__()
        self._audit, self._scenario = audit, scenario
        numbers = (Column("Requests", 8, right=True), Column("Tokens", 6, right=True), Column("Cost", 8, right=True))
        self.table: Rows[RunLine] = Rows(
            Column("Began", 11), Column("Prompt"), *numbers, Column("Ending", 11, optional=True), classes="found"
        )

    def compose(self) -> ComposeResult:
        audit, look = self._audit, host_of(self).look
        lines = dearest_runs(audit.ledger, audit.calls, self._scenario, _RUNS)
        words = (
            f"The dearest run of {code(self._scenario.name)} took "
            f"{phrases.spend(lines[0].spend)} in {count(lines[0].requests, 'request')}."
        )
        self.table.border_title = "Runs, dearest first" + " (demo)" * audit.source.demo
        self.table.show(
            [
                (
                    line,
                    (
                        when(line.run.time)[5:],
                        _prompt(line),
                        f"{line.requests:,}",
                        tokens(line.spend.tokens),
                        price(line.spend),
                        _ending(line),
                    ),
                )
                for line in lines
            ]
        )
        yield from (
            Static(look.sentence(words, "bold"), classes="lead"),
            self.table,
            Footer(compact=True, show_command_palette=False),
        )

    @on(DataTable.RowSelected)
    def action_chart(self) -> None:
        if line := self.table.selected:
            self.app.push_screen(ChartScreen(self._audit, line))


def _prompt(line: RunLine) -> str:
    return one_line(line.run.prompt, 200) or line.run.name or line.run.kind.value


def _ending(line: RunLine) -> str:
    run = line.run
    return "failed" if run.failed else "interrupted" if run.interrupted else "silent" if run.silent else ""


class ChartScreen(Screen[None]):
    BINDINGS = [_BACK]

    def __init__(self, audit: Audit, run: RunLine) -> None:
        super().__init__()
        self._run, self._lines, self._is_demo = run, requests_of(audit.ledger, run.number, _REQUESTS), audit.source.demo
        self.chart = Static()

    def compose(self) -> ComposeResult:
        look, first, last = host_of(self).look, self._lines[0], self._lines[-1]
        words = (
            f"{code(_prompt(self._run))} began at {tokens(first.prompt)} tokens "
            f"and ended at {tokens(last.prompt)}. Each request resends all of it."
        )
        parts = [part for part in Part if any(line.parts.get(part, 0) >= 0.005 * line.prompt for line in self._lines)]
        frame = VerticalScroll(self.chart, classes="detail")
        frame.border_title = "The context of each request" + " (demo)" * self._is_demo
        yield from (
            Static(Group(look.sentence(words, "bold"), look.legend(parts)), classes="lead"),
            frame,
            Footer(compact=True, show_command_palette=False),
        )

    def on_resize(self) -> None:
        look, most = host_of(self).look, max(line.prompt for line in self._lines)
        room = self.size.width - 18
        causes = room * 2 // 5 if any(line.cause for line in self._lines) else 0
        grid = Table.grid(padding=(0, 1))
        grid.add_column(justify="right", style=look.muted, no_wrap=True)
        grid.add_column(justify="right", no_wrap=True)
        grid.add_column(width=room - causes, no_wrap=True)
        grid.add_column(width=causes, no_wrap=True, overflow="ellipsis")
        for line in self._lines:
            cause = (
                Text.assemble((f"{'+' * (line.jump > 0)}{tokens(line.jump)} ", "bold"), one_line(line.cause))
                if line.cause
                else Text()
            )
            grid.add_row(str(line.number), tokens(line.prompt), look.stack(line.parts, most, room - causes), cause)
        self.chart.update(grid)
