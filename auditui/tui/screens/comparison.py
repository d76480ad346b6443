"""Did the last audit's fixes work?"""

import time

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, Vertical, VerticalScroll
from textual.screen import Screen
from textual.widgets import DataTable, Footer, Static

from auditui.history import store
from auditui.history.compare import compare
from auditui.model.amounts import Amount
from auditui.model.comparison import Comparison, FixResult, Side, Verdict
from auditui.model.document import Document
from auditui.report import comparison as words
from auditui.report import phrases
from auditui.run import run_audit
from auditui.text.mask import one_line
from auditui.tui.host import host_of
from auditui.tui.look import detail_width
from auditui.tui.screens.dialogs import Ask, export
from auditui.tui.table import Column, Rows

_TREND = 12


class ComparisonScreen(Screen[None]):
    BINDINGS = [
        Binding("n", "go_on", "Next audit"),
        Binding("e", "export", "Export"),
        Binding("j", "judge", "Your judgement"),
        Binding("escape,b", "dismiss", "Back"),
    ]

    def __init__(self, saved: list[Document], after: Document | None = None) -> None:
        """Without `after`, the time since the last saved audit is read."""
        super().__init__()
        self._saved, self._after = saved, after
        self._comparison: Comparison | None = None
        columns = (
            Column("Verdict", 15),
            Column("Fix"),
            Column("Predicted", 9, right=True),
            Column("Measured", 8, right=True),
        )
        self.table: Rows[FixResult] = Rows(*columns, classes="found")
        self.table.border_title = "The last audit's fixes" + " (demo)" * saved[-1].demo
        self.lead, self.detail = Static("Reading the logs since the last audit…", classes="lead"), Static()

    def compose(self) -> ComposeResult:
        yield self.lead
        with Container(classes="panes"):
            yield Vertical(self.table, classes="lists")
            yield VerticalScroll(self.detail, classes="detail")
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self._compare()

    @work(thread=True, exit_on_error=False)
    def _compare(self) -> None:
        before = self._saved[-1]
        self._after = self._after or run_audit(store.since_then(before, host_of(self).source, time.time())).document
        self._comparison = compare(before, self._after)
        self.app.call_from_thread(self.on_resize)

    def on_resize(self) -> None:
        if (comparison := self._comparison) is None:
            return
        wizard = host_of(self)
        look = wizard.look
        marks = {
            Verdict.WORKED: ("✓", look.good),
            Verdict.PARTLY: ("~", look.accent),
            Verdict.WORSE: ("!", look.bad),
            Verdict.BROKE_THE_JOB: ("!", look.bad),
            Verdict.NO_EFFECT: ("✗", look.bad),
        }
        rows = []
        for fix in comparison.fixes:
            mark, colour = marks.get(fix.verdict, ("·", look.muted))
            rows.append(
                (
                    fix,
                    (
                        Text(f"{mark} {words.verdict_name(fix.verdict)}", colour),
                        look.sentence(fix.title),
                        words.fall(fix.predicted),
                        words.fall(fix.measured),
                    ),
                )
            )
        self.table.show(rows)
        self.table.display = bool(rows)
        wizard.still_open = {fix.id for fix in comparison.fixes if fix.verdict is not Verdict.WORKED}
        weeks = (_week(comparison.before.totals), _week(comparison.after.totals))
        bars = look.before_and_after(("A week before", "A week now"), weeks, self.size.width - 3)
        self.lead.update(
            Group(look.sentence(f"{words.headline(comparison)} {words.verdict_sentence(comparison)}", "bold"), bars)
        )
        self.call_after_refresh(self._describe)

    @on(DataTable.RowHighlighted)
    def _describe(self) -> None:
        comparison, look, fix = self._comparison, host_of(self).look, self.table.selected
        if comparison is None or self._after is None:
            return
        parts: list[RenderableType] = (
            [look.sentence(fix.title, "bold"), look.note(f"{words.fix_detail(fix)}."), ""] if fix else []
        )
        parts += [
            look.sentence(words.cause_sentence(comparison)),
            *(look.sentence(f"Warning: {warning}.", look.bad) for warning in comparison.warnings),
        ]
        audits = [*self._saved[-_TREND:], self._after]
        weeks = [document.at_weekly_rate for document in audits]
        most = max(weeks, key=lambda week: (week.weight, week.tokens))
        trend = (
            (document.until, phrases.share(week, most), phrases.spend(week), "")
            for document, week in zip(audits, weeks, strict=True)
        )
        quality = Table(box=None, header_style=look.muted, pad_edge=False)
        for title in ("", "Before", "Now", ""):
            quality.add_column(title, justify="right" if title else "left")
        for row in words.quality_rows(comparison):
            quality.add_row(*map(Text, row))
        parts += [
            "",
            look.heading("A week's spend at each audit"),
            look.bars(trend, detail_width(self)),
            "",
            look.heading("Quality"),
            quality,
        ]
        self.detail.update(Group(*parts, Text(f"Your judgement: {comparison.note}" * bool(comparison.note))))

    def action_judge(self) -> None:
        def noted(note: str | None) -> None:
            if self._comparison and note:
                self._comparison.note = one_line(note, 1000)
                self._describe()

        self.app.push_screen(Ask("How good were the agent's answers since the fixes?"), noted)

    def action_export(self) -> None:
        if self._comparison and self._after:
            export(
                host_of(self), f"token-audit-{self._after.created[:10]}-comparison.md", words.markdown(self._comparison)
            )

    async def action_go_on(self) -> None:
        wizard = host_of(self)
        wizard.call_later(wizard.go, 1)
        self.dismiss()


def _week(side: Side) -> Amount:
    return Amount(round(side.weekly_tokens), side.weekly_cost, weight=side.weekly_weight)
