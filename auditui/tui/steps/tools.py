"""Step 4: tools that are sent, against tools that are called."""

from typing import NamedTuple

from msgspec.structs import replace
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from textual.binding import Binding

from auditui.analysis.closeups import schemas_sent
from auditui.checks.case import Case
from auditui.checks.tools import ServerUse, is_kept, server_use
from auditui.report import phrases
from auditui.text.mask import one_line
from auditui.text.words import code, percent, price, series, tokens
from auditui.tui import choices
from auditui.tui.steps.base import Row, StepView
from auditui.tui.table import Column

_SCENARIOS = 8


class Line(NamedTuple):
    case: Case
    use: ServerUse


class Tools(StepView):
    HELP = """\
Every tool's description, its `schema`, is sent with every request, whether or not it is called. A few MCP servers can \
outweigh all the real work.

Space keeps or drops a server. A server that was never called in the period is dropped unless you keep it; rare is not \
unused. `~` marks a size that is inferred from the bill, because the agent does not log its schemas; start auditui \
with `--probe-mcp` to measure those.

Where the agent can load schemas on demand, that fix saves most of this and keeps every server."""
    TITLE = "MCP servers"
    COLUMNS = (
        Column("Keep", 4),
        Column("Server"),
        Column("Tokens", 7, right=True),
        Column("Calls", 5, right=True),
        Column("Cost", 8, right=True),
        Column("Agent", 11, optional=True),
    )
    BINDINGS = [Binding("space", "decide", "Keep/drop")]

    def headline(self) -> str:
        findings, document = self.findings(), self.audit.document
        if not findings:
            return self.nothing_to_fix("No tools are sent in vain; there is nothing to fix here.")
        return (
            f"Tool schemas are {percent(phrases.share(document.part_spend['tool_schemas'], document.totals))} "
            f"of the cost. {self.main_finding()}"
        )

    def _is_kept(self, line: Line) -> bool:
        return is_kept(line.case.under(self.wizard.answers), line.use)

    def rows(self) -> list[Row]:
        lines = [
            (Line(case, use), [s.id for s in case.carriers(use.entries)])
            for case in self.audit.cases
            for use in server_use(case)
        ]
        return [
            (
                line,
                (
                    self.look.tick(self._is_kept(line)) if line.use.is_on else Text("off", self.look.muted),
                    self.named(one_line(line.use.name), *carriers),
                    "~" * line.use.inferred + tokens(line.use.tokens),
                    f"{line.use.calls.total():,}",
                    price(line.use.spend),
                    line.case.install.title,
                ),
            )
            for line, carriers in sorted(
                lines, key=lambda pair: (not self.in_focus(*pair[1]), -pair[0].use.spend.weight)
            )
        ]

    def describe(self, line: Line) -> RenderableType:
        audit, look, use = self.audit, self.look, line.use
        table = Table(box=None, header_style=look.muted, pad_edge=False)
        table.add_column("Scenario", no_wrap=True, max_width=max(12, self.detail_width - 40))
        for title in ("Tokens sent", "Calls", "Of all tools"):
            table.add_column(title, justify="right", no_wrap=True)
        carriers = set(line.case.carriers(use.entries))
        for scenario in [each for each in line.case.scenarios if each in carriers][:_SCENARIOS]:
            sent = schemas_sent(audit.ledger, audit.calls, scenario)
            table.add_row(
                Text(scenario.name),
                tokens(sent[use.name][0]),
                f"{sent[use.name][1]:,}",
                tokens(sum(size for size, _ in sent.values())),
            )
        called = f"Called: {series(map(code, use.calls))}." if use.calls else "None of its tools was called."
        return Group(
            Text.assemble((one_line(use.name), "bold"), ("  in each request", look.muted)), table, look.note(called)
        )

    def decide(self, line: Line) -> None:
        if line.use.is_on:
            own = ("unused-tools", line.case.install.id)
            answers = choices.reconsidered(self.audit, self.wizard.answers, lambda fix: (fix.check, fix.agent) == own)
            self.wizard.answer(replace(answers, servers=answers.servers | {line.use.id: not self._is_kept(line)}))
