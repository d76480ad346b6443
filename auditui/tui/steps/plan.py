"""Step 7: the plan."""

from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text
from textual import work
from textual.binding import Binding

from auditui.model.fixes import Experiment, Fix
from auditui.apply import journal
from auditui.plan.apply import Applier, Change, Ease, by_hand
from auditui.plan.undo import recover, undo
from auditui.report import phrases
from auditui.report.audit import recheck_day
from auditui.report.plan import fix_lines
from auditui.tui.screens.dialogs import Confirm
from auditui.tui.steps.base import SAVING, Row, StepView
from auditui.tui.table import Column


class PlanView(StepView):
    HELP = """\
The fixes are in order of what they save in a week. Each saving is on top of the ticked fixes above it, so no token is \
counted twice. A fix that is not ticked shows what it would save alone.

`measured` is arithmetic on your billed tokens; `estimated` also rests on the assumption that the fix names.

Space ticks a fix, and one that you untick stays out next time. `c` copies it, `a` applies it after showing you the \
change, and `u` takes it back. `e` exports the plan as Markdown and saves this audit as the baseline; so does \
quitting here."""
    TITLE = "Fixes, best first"
    COLUMNS = (
        Column("", 3),
        Column("Fix", least=54),
        SAVING,
        Column("Basis", 10, optional=True),
    )
    BINDINGS = [Binding("c", "copy", "Copy"), Binding("a", "apply", "Apply"), Binding("u", "undo", "Undo", show=False)]

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self._appliers: dict[int, Applier] = {}
        self._applied: set[str] = set()

    def headline(self) -> str:
        return phrases.plan_sentence(self.audit.document).partition(": ")[0].rstrip(".") + "."

    def lead_in(self) -> RenderableType:
        audit, look = self.audit, self.look
        unsaved = "The demo saves no baseline" if audit.source.demo else "`e` exports and saves the baseline"
        state = "Baseline saved" if self.wizard.saved_as else unsaved
        lines = [
            super().lead_in(),
            look.note(f"{state}. Re-check on {recheck_day(audit.document)} with `auditui compare`."),
        ]
        if audit.document.weekly.tokens:
            lines.insert(
                1,
                look.before_and_after(
                    ("Next week as it is", "With the plan"),
                    (audit.document.weekly, audit.week_with_plan),
                    self.size.width - 3,
                ),
            )
        return Group(*lines)

    def rows(self) -> list[Row]:
        plan, look = self.audit.plan, self.look
        rows: list[Row] = []
        for fix in [*plan.fixes, *plan.alternatives, *plan.rejected]:
            is_on = self.is_on(fix)
            state = (
                "applied: " if fix.id in self._applied else "still open: " if fix.id in self.wizard.still_open else ""
            )
            title = Text.assemble((state, look.good), look.sentence(fix.title, "" if is_on else look.muted))
            rows.append(
                (
                    fix,
                    (look.tick(is_on), title, self.saving(fix), fix.basis.value),
                )
            )
        return rows + [(trial, ("", look.note(trial.title), "", "experiment")) for trial in plan.experiments]

    def listed_findings(self) -> list[Any]:
        return [
            finding
            for finding in self.findings()
            if finding.title not in {trial.title for trial in self.audit.plan.experiments}
        ]

    def describe(self, trial: Experiment) -> RenderableType:
        look = self.look
        return Group(
            Text(trial.title, "bold"),
            look.bullets([*trial.evidence, phrases.experiment_range(trial)]),
            "",
            look.steps(trial.steps),
        )

    def action_decide(self) -> None:
        """The order changes with the plan, and the cursor stays with its fix."""
        self._following = self.table.selected
        super().action_decide()

    def redraw(self) -> None:
        super().redraw()
        if (
            isinstance(following := getattr(self, "_following", None), Fix)
            and self.audit.answers is self.wizard.answers
        ):
            self._following = None
            self.table.select(lambda item: isinstance(item, Fix) and item.id == following.id)

    def action_copy(self) -> None:
        if isinstance(fix := self.table.selected, Fix):
            self.app.copy_to_clipboard("\n".join(fix_lines(fix, set())))  # by an escape code, so that it works over SSH
            self.notify("Copied as Markdown.")

    def action_apply(self) -> None:
        fix, audit = self.table.selected, self.audit
        if not isinstance(fix, Fix):
            return
        applier = self._appliers.setdefault(id(audit.ledger), Applier(audit.sites))
        candidate = next(each for each in audit.candidates if each.fix.id == fix.id)
        if audit.source.demo or fix.id in self._applied:
            self.notify(
                "The demo has no agent to change." if audit.source.demo else "It is applied already; u takes it back."
            )
        elif applier.ease(candidate) is Ease.BY_HAND:
            self.notify("This one is yours to do, where the agent runs. c copies its steps.")
        else:
            self._prepare(applier, candidate)

    @work(thread=True, group="apply", exit_on_error=False)
    def _prepare(self, applier: Applier, candidate: Any) -> None:
        recover()
        change = applier.prepare(candidate)

        def answered(yes: bool | None) -> None:
            if yes:
                self.wizard.save_baseline()  # the comparison needs the set-up as it was
                self._commit(applier, change)

        self.app.call_from_thread(
            self.app.push_screen, Confirm(f"Apply this? Risk: {candidate.fix.risk}", change.preview), answered
        )

    @work(thread=True, group="apply", exit_on_error=False)
    def _commit(self, applier: Applier, change: Change) -> None:
        applier.commit(change)
        fix = change.candidate.fix
        self._applied.add(fix.id)
        rest = "Its other steps are yours to do. " * bool(by_hand(fix.steps))
        self.app.call_from_thread(self._done, f"Applied. {rest}{fix.then}")

    @work(thread=True, group="apply", exit_on_error=False)
    def action_undo(self) -> None:
        fix, homes = self.table.selected, {str(disk.folder) for _, disk in self.audit.sites}
        records = [
            record
            for record in journal.records()
            if isinstance(fix, Fix) and record.fix == fix.id and record.home in homes
        ]
        for record in records[-1:]:
            undo(record)
            self._applied.discard(record.fix)
        self.app.call_from_thread(self._done, "Undone." if records else "auditui has not applied this fix.")

    def _done(self, message: str) -> None:
        self.notify(message, markup=False)
        self.redraw()
