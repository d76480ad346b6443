"""Step 1: where the tokens went."""

from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text
from textual.binding import Binding
from textual.widget import Widget
from textual.widgets import Static

from auditui.model.scenarios import ScenarioRow
from auditui.model.usage import PART_BY_KEY
from auditui.report import phrases
from auditui.text.mask import one_line
from auditui.text.words import count, money, percent, price, tokens
from auditui.tui.screens.runs import RunsScreen
from auditui.tui.steps.base import Row, StepView
from auditui.tui.table import Column

_BAR = 12
_DAYS = 14
_HEAVIEST = 10


class Scenarios(StepView):
    HELP = """\
A `scenario` is work of one kind and origin: a project's chats, one scheduled job, the heartbeat. A `run` is what one \
prompt or one tick set off.

The bars are by cost, because most tokens are cheap cache reads. The totals are what was billed; the split into parts \
is estimated from how each prompt grew.

The ◆ marks your focus: the dearest chat and the dearest automation. Later steps put those first. Space changes the \
focus and `a` takes everything; the plan covers all scenarios either way. Enter opens a scenario's runs."""
    TITLE = "Scenarios, dearest first"
    FIXES_TITLE = "Budget"
    WIDE_FIXES_HEIGHT = 3
    COLUMNS = (
        Column("Scenario"),
        Column("Kind", 9, optional=True),
        Column("Cost", 8, right=True),
        Column("", 4, right=True),
        Column("", _BAR),
        Column("Tokens", 6, right=True, optional=True),
        Column("Runs", 5, right=True, optional=True),
    )
    BINDINGS = [
        Binding("space", "decide", "Focus"),
        Binding("a", "focus_all", "All"),
        Binding("enter", "runs", "Runs", priority=True),
    ]

    def extra_panes(self) -> list[Widget]:
        self._overview = Static(classes="detail overview")
        self._overview.border_title = "All scenarios together"
        return [self._overview]

    def redraw(self) -> None:
        super().redraw()
        if self.wizard.audit and self.audit.document.scenarios:
            document, look, width = self.audit.document, self.look, (self._overview.size.width or 90) - 1
            heaviest = document.heaviest[:_HEAVIEST]
            items = (
                (
                    one_line(h.name, 44),
                    phrases.share(h.spend, heaviest[0].spend),
                    f"{tokens(h.size)} × {h.times_sent:<6,} {price(h.spend):>8}",
                    look.part(PART_BY_KEY[h.part]),
                )
                for h in heaviest
            )
            title = look.heading("Dearest single items, by size and times sent" * bool(heaviest))
            self._overview.update(Group(look.part_bars(document.parts, width), "", title, look.bars(items, width)))

    def headline(self) -> str:
        return phrases.where_sentence(self.audit.document) or self.nothing_to_fix("")

    def rows(self) -> list[Row]:
        document, look = self.audit.document, self.look
        return [
            (
                row,
                (
                    self.named(row.name, row.id),
                    phrases.KIND_NAMES[row.kind],
                    price(row.totals),
                    percent(phrases.share(row.totals, document.totals)),
                    look.bar(phrases.share(row.totals, document.scenarios[0].totals), _BAR),
                    tokens(row.tokens),
                    f"{row.runs:,}",
                ),
            )
            for row in self.first_of(document.scenarios)
        ]

    def describe(self, row: ScenarioRow) -> RenderableType:
        look, document, base = self.look, self.audit.document, row.baseline
        each = (
            ""
            if base.cost_per_completed_task is None
            else f", {money(base.cost_per_completed_task)} per completed task"
        )
        facts = (
            f"{count(row.runs, 'run')} of {tokens(base.input_per_run)} in and {tokens(base.output_per_run)} out, "
            f"{percent(base.cache_hit_rate)} cached{each}"
        )
        helpers = f"; {price(row.with_helpers)} with its helpers" if row.with_helpers else ""
        most = max(amount.tokens for amount in document.by_day.values())
        days = (
            (day[5:], amount.tokens / most, f"{tokens(amount.tokens)} {price(amount):>8}", "")
            for day, amount in list(document.by_day.items())[-_DAYS:]
        )
        return Group(
            Text.assemble((row.name, "bold"), (f"  {row.agent}, tokens by part", look.muted)),
            look.part_bars(row.parts, self.detail_width),
            look.note(f"{facts}{helpers}."),
            "",
            look.heading("All scenarios, by day"),
            look.bars(days, self.detail_width),
        )

    def decide(self, row: ScenarioRow) -> None:
        focus = self.wizard.focus_ids
        self._set_focus([name for name in focus if name != row.id] if row.id in focus else [*focus, row.id])

    def action_focus_all(self) -> None:
        everything = [row.id for row in self.audit.document.scenarios]
        self._set_focus(None if set(everything) <= set(self.wizard.focus_ids) else everything)

    def _set_focus(self, focus: list[str] | None) -> None:
        self.wizard.progress.focus = focus
        self.wizard.remember()
        self.redraw()

    def open(self, item: Any) -> None:
        self.action_runs()

    def action_runs(self) -> None:
        if row := self.table.selected:
            self.app.push_screen(RunsScreen(self.audit, self.audit.scenario(row.id)))
