"""Step 5: results that are resent, loops, long sessions and lost cache."""

from msgspec.structs import replace
from rich.console import Group, RenderableType
from rich.text import Text
from textual.binding import Binding

from auditui.analysis.closeups import ResultLine
from auditui.audit import Audit
from auditui.checks.results import cap_chars
from auditui.report import phrases
from auditui.text.mask import one_line
from auditui.text.words import code, count, price, tokens
from auditui.tui import choices
from auditui.tui.steps.base import Row, StepView
from auditui.tui.table import Column

_CHECK = "large-tool-results"
_CAPS = (2000, 4000, 8000, 12_000, 16_000, 24_000, 32_000)


class Output(StepView):
    HELP = """\
Whatever a tool returns stays in the conversation and is sent again with every later request. So a result costs its \
size times the number of times it is `sent`, and a long log early in a session is the dearest thing in it.

`-` and `+` change the cap on tool output, and the saving follows. File reads get four times that cap, since reading \
is often the work itself.

The fixes below also cover loops, sessions that outlive their task, lost cache, and subagents that cost more to start \
than to run."""
    TITLE = "Dearest results"
    COLUMNS = (
        Column("Command or file"),
        Column("Size", 6, right=True),
        Column("Sent", 6, right=True),
        Column("Cost", 8, right=True),
        Column("Scenario", 16, optional=True),
    )
    BINDINGS = [Binding("minus", "cap(-1)", "Lower cap"), Binding("plus,equals_sign", "cap(1)", "Raise")]

    @classmethod
    def prepare(cls, audit: Audit) -> None:
        audit.dearest_results  # noqa: B018 - worked out in the reading worker

    @property
    def _cap(self) -> int:
        return cap_chars(self.audit.cases[0].under(self.wizard.answers), self.audit.checklist.checks[_CHECK])

    def headline(self) -> str:
        return self.main_finding() or self.nothing_to_fix(
            "Results are small and sessions are short; there is nothing to fix here."
        )

    def lead_in(self) -> RenderableType:
        look = self.look
        if not self.audit.dearest_results:
            return super().lead_in()
        saving = self.audit.saving_alone(_CHECK)
        gain = f"alone saves {phrases.spend(saving)} a week" if saving.tokens else "cuts nothing that matters"
        cap = Text.assemble(
            ("- ", look.muted),
            (f" Cap at {self._cap:,} characters ", f"bold reverse {look.primary}"),
            (" +  ", look.muted),
            (gain, look.good),
        )
        return Group(super().lead_in(), cap)

    def rows(self) -> list[Row]:
        return [
            (
                line,
                (
                    self.named(one_line(line.label, 200), line.scenario.id),
                    tokens(line.size),
                    f"{line.times_sent:,}×",
                    price(line.spend),
                    line.scenario.name,
                ),
            )
            for line in sorted(self.audit.dearest_results, key=lambda line: not self.in_focus(line.scenario.id))
        ]

    def describe(self, line: ResultLine) -> RenderableType:
        look = self.look
        story = (
            f"In {code(line.scenario.name)} it returned "
            f"{count(line.results, 'result')} of up to {tokens(line.size)} tokens. "
            f"Sending that {count(line.times_sent, 'time')} in all cost {phrases.spend(line.spend)}."
        )
        also = [finding.title for finding in self.findings() if finding.check != _CHECK]
        rest = ("", look.heading("Also in this step"), look.bullets(also)) if also else ()
        return Group(Text(one_line(line.label, 200), "bold"), look.sentence(story), *rest)

    def action_cap(self, direction: int) -> None:
        further = [cap for cap in _CAPS[::direction] if (cap - self._cap) * direction > 0]
        if further:
            answers = choices.reconsidered(self.audit, self.wizard.answers, lambda fix: fix.check == _CHECK)
            self.wizard.answer(replace(answers, cap_chars=further[0]))
