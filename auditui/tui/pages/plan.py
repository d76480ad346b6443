"""The plan as a checklist that does the work."""

from collections.abc import Hashable
from datetime import date

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.geometry import Size

from auditui.apply.journal import Record
from auditui.model.fixes import Experiment, Fix
from auditui.report import for_agent, phrases
from auditui.tui import about, bars, decisions, files, pictures, plan_items, values
from auditui.tui.applying import Applying
from auditui.tui.background import tell
from auditui.tui.columns import Column
from auditui.tui.drawing import Caption
from auditui.tui.lines import BLANK, Line, instruction_lines, plain, section, sentence, spread
from auditui.tui.messages import Open
from auditui.tui.page import StopPage
from auditui.tui.panes import ListAndDetails
from auditui.tui.plan_items import Item, Protected
from auditui.tui.rows import RowList
from auditui.tui.state import State
from auditui.tui.tracker import FixStatus
from auditui.wording import say
from auditui.wording.steps import Instruction

_BEAT_SECONDS = 0.15
_CRAMPED_LINES = 8


class PlanPage(StopPage):
    HELP = say("help.plan")
    BINDINGS = [
        Binding("a", "apply", say("key.apply")),
        Binding("A", "apply_safe", say("key.apply-safe")),
        Binding("u", "undo", say("key.undo")),
        Binding("space", "toggle_fix", say("key.in-or-out")),
        Binding("n", "app.next", say("key.finish")),
        Binding("enter", "open", say("key.details"), key_display="enter"),
        Binding("right,plus,equals_sign", "value(1)", say("key.value"), key_display="←→"),
        Binding("left,minus", "value(-1)", show=False),
        Binding("y", "copy_plan", say("key.for-agent")),
        Binding("Y", "save_plan", say("key.file-for-agent"), show=False),
        Binding("c", "copy", say("key.copy")),
        Binding("o", "edit", say("key.edit")),
        Binding("x", "protect", say("key.never-touch")),
    ]

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._applying = Applying(state)
        self._beat = 0
        self._wanted: Hashable = state.stop.key or None
        columns: list[Column[Item]] = [
            Column(lambda item: plan_items.mark(state, item, self._beat)),
            Column(lambda item: plan_items.label(state, item), is_main=True, wraps=True),
            Column(lambda item: plan_items.saving(state, item), is_number=True),
            Column(lambda item: plan_items.remark(state, item)),
        ]
        self.rows: RowList[Item] = RowList(columns, key=plan_items.key_of)

    @property
    def _fix(self) -> Fix | None:
        return self.rows.selected if isinstance(self.rows.selected, Fix) else None

    @property
    def _record(self) -> Record | None:
        item = self.rows.selected
        if isinstance(item, Fix):
            return self.state.tracker.record_of(item.id)
        return item if isinstance(item, Record) else None

    def body(self) -> ComposeResult:
        yield Caption(self._draw_bill)
        yield ListAndDetails(self.rows, self._draw_side)

    def on_mount(self) -> None:
        self.set_interval(_BEAT_SECONDS, self._spin)

    def _spin(self) -> None:
        if self.state.tracker.is_busy:
            self._beat += 1
            self.rows.refresh()

    def fill(self) -> None:
        self.rows.show(plan_items.items(self.state), on=self._wanted)
        self._wanted = None

    def _draw_bill(self, room: Size) -> list[Line]:
        document = self.state.document
        plan = document.plan
        if not bars.saves_anything(document):
            return [*self._no_saving(), BLANK]
        applied = sum(self.state.tracker.status(fix) is FixStatus.APPLIED for fix in plan.fixes)
        key = "plan-page.projected" if document.is_projected else "plan-page.saving"
        saving = Text(say(key, saving=phrases.short(plan.weekly_saving), share=plan.weekly_share), "bold")
        count = Text(say("plan-page.applied", applied=applied, fixes=len(plan.fixes)), "good" if applied else "muted")
        before = (say("plan-page.as-it-is"), document.weekly)
        after = (say("plan-page.with-plan"), plan.weekly_after)
        return [spread(saving, count, room.width), *pictures.before_and_after(before, after, room.width), BLANK]

    def _no_saving(self) -> list[Line]:
        document = self.state.document
        lines: list[Line] = [sentence(phrases.plan_sentence(document), "bold")]
        if not document.totals.tokens:
            lines.append(sentence(phrases.cost_sentence(document), "accent"))
        if not self.rows.items:
            lines += [sentence(said) for said in phrases.open_sentences(document)]
        if document.findings:
            lines.append(sentence(say("plan-page.findings", findings=len(document.findings)), "muted"))
        return lines

    def _draw_side(self, room: Size) -> list[Line]:
        item = self.rows.selected
        match item:
            case Fix():
                return self._about_fix(item, room)
            case Record():
                applied = Text(say("plan-page.applied-at", time=item.time), "muted")
                return [sentence(item.title, "bold"), *self._problem(item.fix), applied]
            case Protected():
                return [plain(item.name, "bold"), Text(say("plan-page.is-protected"), "muted")]
            case Experiment():
                return about.lines(item, self.state.document, room)
        return []

    def _problem(self, fix_id: str) -> list[Line]:
        problem = self.state.tracker.entry(fix_id).problem
        return [sentence(problem, "bad")] if problem else []

    def _about_fix(self, fix: Fix, room: Size) -> list[Line]:
        """What matters now comes first, as a narrow terminal shows only a few lines."""
        entry = self.state.tracker.entry(fix.id)
        lines: list[Line] = [sentence(fix.title, "bold"), *self._problem(fix.id)]
        if entry.status in (FixStatus.APPLIED, FixStatus.BY_HAND):
            if entry.status is FixStatus.APPLIED:
                lines.append(sentence(say("plan-page.is-applied"), "good"))
            return lines + section(say("about.left"), instruction_lines(entry.left)) + about.check_and_undo(fix)
        lines.append(about.saving(fix))
        if room.height > _CRAMPED_LINES:
            lines += values.every_value(fix, self.state.answers, room.width) + about.spaced(about.caution(fix))
        else:
            lines += values.strip(fix, self.state.answers, room.width) + about.caution(fix)
        return about.with_why(lines + about.steps(fix), fix, self.state.document, room)

    def action_apply(self) -> None:
        if self._fix:
            self.clear_notices()
            self._applying.one(self._fix)

    def action_apply_safe(self) -> None:
        self.clear_notices()
        self._applying.all_safe()

    def action_undo(self) -> None:
        self.clear_notices()
        if self._record:
            self._applying.undo(self._record)
        elif self._fix and not self.state.tracker.is_busy:
            self.state.tracker.forget_steps(self._fix)
            self.redraw()

    def action_toggle_fix(self) -> None:
        state = self.state
        item = self.rows.selected
        if isinstance(item, Protected):
            state.answer(decisions.release(state.answers, item.marked))
        elif isinstance(item, Fix) and decisions.is_in_plan(state.answers, item):
            if state.may_change([item]):
                state.answer(decisions.no(state.answers, [item]))
        elif isinstance(item, Fix):
            rivals = [state.fixes[other] for other in item.excludes]
            if state.may_change(rivals):
                state.answer(decisions.yes(state.answers, item))

    def action_value(self, direction: int) -> None:
        if self._fix and self.state.may_change([self._fix]):
            self.state.answer(decisions.next_value(self.state.answers, self._fix, direction))

    def action_protect(self) -> None:
        if self._fix and self.state.may_change([self._fix]):
            self.state.answer(decisions.protect(self.state.answers, decisions.touched_by(self._fix)))
            tell(self.app, say("notice.protected"))

    def action_open(self) -> None:
        if isinstance(self.rows.selected, Fix | Experiment):
            self.post_message(Open(self.rows.selected))

    def on_double_clicked(self) -> None:
        self.action_open()

    def action_copy(self) -> None:
        if self._fix is None:
            return
        steps = self.state.tracker.entry(self._fix.id).left
        if any(step.block for step in steps):
            self.app.copy_to_clipboard(_to_paste(steps))
            tell(self.app, say("notice.copied-steps"))
        else:
            self.app.copy_to_clipboard(for_agent.markdown(self.state.document, [self._fix]))
            tell(self.app, say("notice.copied", fixes=1))

    def _still_to_make(self) -> list[Fix]:
        return [fix for fix in self.state.document.plan.fixes if not self.state.tracker.is_made(fix)]

    def _task_for_an_agent(self) -> str:
        return for_agent.markdown(self.state.document, self._still_to_make())

    def action_copy_plan(self) -> None:
        def copy() -> None:
            self.app.copy_to_clipboard(self._task_for_an_agent())
            tell(self.app, say("notice.copied", fixes=len(self._still_to_make())))

        self.state.when_settled(copy)

    def action_save_plan(self) -> None:
        name = f"token-audit-{date.today()}-task.md"
        self.state.when_settled(lambda: files.export(self.app, say("dialog.for-agent"), name, self._task_for_an_agent))

    def action_edit(self) -> None:
        place = files.file_of(self._fix) if self._fix else None
        if place:
            files.edit(self.app, self.state.audit, place)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        fix = self._fix
        status = self.state.tracker.status(fix) if fix else None
        match action:
            case "apply":
                return fix is not None and self._record is None
            case "undo":
                return self._record is not None or status is FixStatus.BY_HAND
            case "toggle_fix":
                return isinstance(self.rows.selected, Fix | Protected)
            case "value":
                return fix is not None and values.has_other_values(fix)
            case "edit":
                return fix is not None and files.file_of(fix) is not None
            case "protect":
                return fix is not None and bool(decisions.names_in(decisions.touched_by(fix)))
            case "apply_safe" | "copy_plan" | "save_plan":
                return bool(self.state.document.plan.fixes)
            case "open":
                return isinstance(self.rows.selected, Fix | Experiment)
            case "copy":
                return fix is not None
        return True


def _to_paste(steps: list[Instruction]) -> str:
    """One block as it is. Several keep the sentences that say where each goes."""
    blocks = [step.block for step in steps if step.block]
    if len(blocks) == 1:
        return blocks[0]
    return "\n\n".join(f"{step.sentence}\n{step.block}".strip() for step in steps)
