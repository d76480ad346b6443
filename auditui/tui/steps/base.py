"""What the steps share: a sentence, a table of what was found, its fixes, and details of the selected row."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace
from rich.console import Group, RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, Vertical, VerticalScroll
from textual.events import DescendantFocus
from textual.widget import Widget
from textual.widgets import DataTable, Static

from auditui.audit import Audit
from auditui.model.document import Outcome
from auditui.model.fixes import Finding, Fix
from auditui.model.scenarios import ScenarioRow
from auditui.report import phrases
from auditui.settings import Question
from auditui.tui import choices
from auditui.tui.host import host_of
from auditui.tui.look import Look, detail_width
from auditui.tui.table import Cell, Column, Rows

if TYPE_CHECKING:
    from auditui.tui.app import Wizard

Row = tuple[Any, Sequence[Cell]]
_NARROW_FIXES = 3
_NEXT_ANSWER = {"": "yes", "yes": "no", "no": ""}


_MOST_SCENARIOS = 100
SAVING = Column("A week", 14, right=True)


class StepView(Vertical):
    HELP = ""
    TITLE = ""
    FIXES_TITLE = "Fixes, and what each saves a week"
    WIDE_FIXES_HEIGHT: str | int = "1fr"
    COLUMNS: tuple[Column, ...] = ()
    BINDINGS = [Binding("space", "decide", "Toggle")]

    def __init__(self, number: int) -> None:
        super().__init__(id=f"step-{number}", classes="step")
        self.number = number
        self.table: Rows[Any] = Rows(*self.COLUMNS, classes="found")
        self.fixes: Rows[Fix | Finding | Question] = Rows(
            Column("", 3), Column(""), SAVING, classes="fixes", show_header=False
        )
        self.table.border_title = self.TITLE
        self.lead, self.detail = Static(classes="lead"), Static()
        self._active: Rows[Any] = self.table

    @classmethod
    def prepare(cls, audit: Audit) -> None:
        """Works out, in the reading worker, whatever would make a key wait."""

    def compose(self) -> ComposeResult:
        yield self.lead
        with Container(classes="panes"):
            yield Vertical(self.table, self.fixes, *self.extra_panes(), classes="lists")
            yield VerticalScroll(self.detail, classes="detail")

    def extra_panes(self) -> list[Widget]:
        """Shown only where there is room."""
        return []

    @property
    def wizard(self) -> "Wizard":
        return host_of(self)

    @property
    def audit(self) -> Audit:
        assert self.wizard.audit
        return self.wizard.audit

    @property
    def look(self) -> Look:
        return self.wizard.look

    @property
    def detail_width(self) -> int:
        return detail_width(self)

    def headline(self) -> str:
        raise NotImplementedError

    def first_of(self, scenarios: list[ScenarioRow]) -> list[ScenarioRow]:
        """A fleet can have thousands, and a table of them all makes every key wait."""
        is_cut = len(scenarios) > _MOST_SCENARIOS
        self.table.border_subtitle = f"{_MOST_SCENARIOS} of {len(scenarios):,}" if is_cut else None
        return scenarios[:_MOST_SCENARIOS]

    def rows(self) -> list[Row]:
        raise NotImplementedError

    def describe(self, item: Any) -> RenderableType:
        raise NotImplementedError

    def decide(self, item: Any) -> None:
        """Space on a row of the upper table."""

    def lead_in(self) -> RenderableType:
        return self.look.sentence(self.headline(), "bold")

    def nothing_to_fix(self, all_is_well: str) -> str:
        """Missing data is never reported as a pass."""
        rows = [row for row in self.audit.document.checks if row.step == self.number]
        missing = next((row for row in rows if row.outcome in (Outcome.MISSING_DATA, Outcome.ERROR)), None)
        return f"Not checked: {missing.detail}." if missing else all_is_well

    def findings(self, *checks: str) -> list[Finding]:
        rules = self.audit.checklist.checks
        return [
            f
            for f in self.audit.document.findings
            if (f.check in checks if checks else rules[f.check].step == self.number)
        ]

    def main_finding(self) -> str:
        """The largest finding that has a fix, or else the largest."""
        findings = self.findings()
        return f"{min(findings, key=lambda finding: not finding.fixes).title}." if findings else ""

    def fixes_for(self, findings: Iterable[Finding]) -> list[Fix]:
        """With the saving that each has in the plan, or alone when it is not in it."""
        plan = self.audit.plan
        known = {fix.id: fix for fix in [*plan.fixes, *plan.alternatives, *plan.rejected]}
        return [known[name] for finding in findings for name in finding.fixes]

    def listed_findings(self) -> list[Finding]:
        return self.findings()

    def is_on(self, fix: Fix) -> bool:
        return choices.is_on(self.audit, self.wizard.answers, fix.id)

    def in_focus(self, *scenarios: str) -> bool:
        return not scenarios or bool(set(scenarios) & set(self.wizard.focus_ids))

    def named(self, name: str, *scenarios: str) -> Text:
        """What is in the focus is marked; the rest is greyed, and stays in the plan."""
        return Text(f"◆ {name}") if self.in_focus(*scenarios) else Text(f"  {name}", self.look.muted)

    def saving(self, fix: Fix) -> Text:
        """Short enough for a column."""
        words = (
            phrases.saves(fix)
            .partition(" (")[0]
            .removesuffix(" a week")
            .replace(" tokens a ", "/")
            .replace(" tokens", " tok")
        )
        return Text(words, self.look.good) if self.is_on(fix) else Text(f"{words} alone", self.look.muted)

    def _why_not(self, fix: Fix) -> str:
        if self.is_on(fix):
            return ""
        return (
            "You rejected it."
            if fix.id in self.wizard.answers.rejected
            else "Not in the plan: it adds little to the ticked fixes, or one of them replaces it."
        )

    def _place(self, fix: Fix) -> float:
        """By its saving alone, so that ticking a fix does not move it."""
        return -next(each.fix.weekly_saving.weight for each in self.audit.candidates if each.fix.id == fix.id)

    def _fix_rows(self) -> list[Row]:
        look, findings = self.look, self.listed_findings()
        rows: list[Row] = [
            (
                fix,
                (
                    look.tick(self.is_on(fix)),
                    look.sentence(fix.title),
                    self.saving(fix),
                ),
            )
            for fix in sorted(self.fixes_for(findings), key=self._place)
        ]
        rows += [
            (finding, (Text(" i", look.muted), look.note(finding.title), ""))
            for finding in findings
            if not finding.fixes
        ]
        asked = (question for question in self.audit.settings.questions if question.step == self.number)
        return rows + [
            (question, (" ?", question.ask, self.wizard.answers.questions.get(question.ask, ""))) for question in asked
        ]

    def show_fixes(self) -> None:
        self.fixes.show(rows := self._fix_rows())
        self.fixes.display = bool(rows)
        # With room to spare, the fixes follow the table closely; without, they get a few lines at its foot.
        is_wide, fits = self.screen.has_class("wide"), self.table.row_count + self.table.styles.gutter.height + 1
        self.table.styles.height = min(fits, self.size.height * 3 // 5) if is_wide and rows else "1fr"
        own = min(len(rows), _NARROW_FIXES) + self.fixes.styles.gutter.height
        self.fixes.styles.height = self.WIDE_FIXES_HEIGHT if is_wide else own if self.table.row_count else "1fr"
        if len(rows) > _NARROW_FIXES and not is_wide:
            self.fixes.border_title = f"{self.FIXES_TITLE} ({len(rows)}; Tab to scroll)"
        else:
            self.fixes.border_title = self.FIXES_TITLE

    def redraw(self) -> None:
        if self.wizard.audit is None:
            return
        self.lead.update(self.lead_in())
        self.table.show(rows := self.rows())
        self.show_fixes()
        self.table.display = bool(rows)
        self.query_one(".panes").display = bool(rows) or self.fixes.display
        self._active = self._active if self._active.display else self.table if rows else self.fixes
        self._describe_selected()

    def take_focus(self) -> None:
        self._active.focus() if self._active.display else self.wizard.set_focus(None)

    def on_resize(self) -> None:
        self.call_after_refresh(self.redraw)

    def on_descendant_focus(self, event: DescendantFocus) -> None:
        if isinstance(event.widget, Rows):
            self._active = event.widget
            self._describe_selected()

    @on(DataTable.RowHighlighted)
    def _highlighted(self, event: DataTable.RowHighlighted) -> None:
        if event.data_table is self.table:
            self.moved()
        self._describe_selected()
        self.query_one(".detail").scroll_home(animate=False)

    def moved(self) -> None:
        """The cursor of the upper table went to another row."""

    @on(DataTable.RowSelected)
    def _selected(self) -> None:
        self.open(self._active.selected)

    def open(self, item: Any) -> None:
        """Enter, or a click on the selected row."""
        self.action_decide()

    def _describe_selected(self) -> None:
        item, look = self._active.selected, self.look
        if isinstance(item, Fix):
            self.detail.update(look.fix(item, self._why_not(item)))
        elif isinstance(item, Finding):
            self.detail.update(
                Group(look.sentence(item.title, "bold"), look.bullets(item.evidence), look.note(item.note))
            )
        elif isinstance(item, Question):
            self.detail.update(
                look.note("Your own question. Space answers yes or no, and the report shows the answer.")
            )
        elif self.wizard.audit:
            self.detail.update("" if item is None else self.describe(item))

    def action_decide(self) -> None:
        item, wizard = self._active.selected, self.wizard
        if isinstance(item, Fix):
            wizard.answer(choices.switched(self.audit, wizard.answers, [item.id], on=not self.is_on(item)))
        elif isinstance(item, Question):
            answer = _NEXT_ANSWER[wizard.answers.questions.get(item.ask, "")]
            wizard.answer(replace(wizard.answers, questions=wizard.answers.questions | {item.ask: answer}))
        elif item is not None and not isinstance(item, Finding):
            self.decide(item)
