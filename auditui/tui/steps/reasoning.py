"""Step 2: does the work need the reasoning and the model that it gets?"""

from rich.console import Group, RenderableType
from rich.text import Text
from textual.binding import Binding

from auditui.analysis.closeups import dearest_runs
from auditui.model.fixes import Fix
from auditui.model.scenarios import ScenarioRow
from auditui.model.usage import Kind
from auditui.text.words import code, count, percent, tokens
from auditui.tui import choices
from auditui.tui.steps.base import Row, StepView
from auditui.tui.table import Column

_ROWS = 60
_SAMPLES = 5


class Reasoning(StepView):
    HELP = """\
`Reasoning` is output that the model spends on thinking before it answers. It is billed at the output price, the \
dearest there is. The share is of each scenario's output.

Read the sample prompts and ask: does this really need deep reasoning? Space answers. "No" puts lower effort in the \
plan, and "yes" keeps it out, now and next time.

Tab moves to the fixes, which also cover models and service tiers. A ticked fix shows what it adds to the plan; \
one that is not ticked shows what it would save alone."""
    TITLE = "Effort by scenario"
    COLUMNS = (
        Column("Scenario"),
        Column("Effort", 7),
        Column("Reasoning", 9, right=True),
        Column("Needs it?", 9),
        Column("Model", 18, optional=True),
    )
    BINDINGS = [Binding("space", "decide", "Yes/no")]

    def headline(self) -> str:
        findings, base = self.findings(), self.audit.document.baseline
        if not findings:
            return self.nothing_to_fix("Effort and models suit the work; there is nothing to fix here.")
        share = f"Reasoning is {percent(base.reasoning_per_run / max(1, base.output_per_run))} of all output. " * bool(
            base.reasoning_per_run
        )
        return f"{share}{self.main_finding()}"

    def _effort_fixes(self, row: ScenarioRow) -> list[Fix]:
        return [fix for fix in self.fixes_for(self.findings("excess-reasoning")) if row.id in fix.target.scenarios]

    def _needs_it(self, row: ScenarioRow) -> str:
        """A fix that a better one makes needless is still the advice."""
        fixes = self._effort_fixes(row)
        return "" if not fixes else "yes" if all(fix.id in self.wizard.answers.rejected for fix in fixes) else "no"

    def rows(self) -> list[Row]:
        rows = [row for row in self.audit.document.scenarios if row.kind is not Kind.HOUSEKEEPING]
        return [
            (
                row,
                (
                    self.named(row.name, row.id),
                    "/".join(row.efforts) or Text("unknown", self.look.muted),
                    percent(row.baseline.reasoning_per_run / max(1, row.baseline.output_per_run)),
                    Text(self._needs_it(row), self.look.accent),
                    next(iter(row.models)).rpartition("/")[2],
                ),
            )
            for row in sorted(rows, key=lambda row: not self.in_focus(row.id))[:_ROWS]
        ]

    def describe(self, row: ScenarioRow) -> RenderableType:
        audit, look = self.audit, self.look
        runs = dearest_runs(audit.ledger, audit.calls, audit.scenario(row.id), 10 * _SAMPLES, by_reasoning=True)
        samples = list({line.run.prompt: line for line in reversed(runs)}.values())
        samples.sort(key=lambda line: -line.reasoning)
        lines = (
            f"{code(line.run.prompt or line.run.kind.value)}: {tokens(line.reasoning)} reasoning tokens, "
            f"{count(line.calls, 'tool call')}"
            for line in samples[:_SAMPLES]
        )
        question = (
            "Does this really need deep reasoning?"
            if self._effort_fixes(row)
            else "Lower effort would gain little here."
        )
        return Group(
            Text(question, "bold"),
            look.note(f"{code(row.name)} runs on {', '.join(row.models)}. Its prompts:"),
            look.bullets(lines),
        )

    def decide(self, row: ScenarioRow) -> None:
        if fixes := self._effort_fixes(row):
            self.wizard.answer(
                choices.switched(
                    self.audit, self.wizard.answers, [fix.id for fix in fixes], on=self._needs_it(row) == "yes"
                )
            )
