"""Step 3: the files and skills that every request carries."""

from typing import NamedTuple

from msgspec.structs import replace
from rich.console import Group, RenderableType
from rich.text import Text
from textual.binding import Binding

from auditui.analysis.arrays import joined
from auditui.audit import Audit
from auditui.checks.blocks import BlockFacts, Survey, survey
from auditui.checks.skills import skill_loads
from auditui.model.answers import Fate
from auditui.model.setup import Skill
from auditui.report import phrases
from auditui.text.mask import mask, one_line, printable
from auditui.text.size import estimate
from auditui.text.words import code, count, price, tokens
from auditui.tui import choices
from auditui.tui.steps.base import Row, StepView
from auditui.tui.table import Column

_NEXT = {Fate.KEEP: Fate.MOVE, Fate.MOVE: Fate.DELETE, Fate.DELETE: Fate.KEEP}
_ROWS = 250
_SHOWN_CHARS = 2500


class Node(NamedTuple):
    """A whole file, or one block of it."""

    survey: Survey
    blocks: list[BlockFacts]
    is_file: bool


class Context(StepView):
    HELP = """\
These files are sent with every request, whatever the task. Ask of each block: do nearly all runs need this?

`keep` leaves it. `move` puts it in a reference file and leaves a one-line pointer, so the agent reads it only when \
needed. `delete` removes it. Space goes through the three, or press `k`, `m` or `d`.

The suggestions come from headings, dates and the words of your prompts, so you know better. Rules of safety and style \
are never suggested for moving. `=` marks a block that repeats another. A skill costs only its listing until \
it is used."""
    TITLE = "Always-loaded files"
    COLUMNS = (
        Column("File and block"),
        Column("Tokens", 6, right=True),
        Column("A week", 8, right=True),
        Column("Decision", 8),
    )
    BINDINGS = [
        Binding("space", "decide", "Keep/move/delete"),
        *(Binding(fate.value[0], f"choose('{fate.value}')", fate.value.capitalize(), show=False) for fate in Fate),
    ]

    @classmethod
    def prepare(cls, audit: Audit) -> None:
        audit.base.weekly_entry_spend(joined([]))

    def headline(self) -> str:
        findings = self.findings()
        if not findings:
            has_files = any(survey(case).files for case in self.audit.cases)
            return self.nothing_to_fix(
                "The context files are lean; there is nothing to fix here."
                if has_files
                else "No context files are loaded."
            )
        spend = self.audit.document.part_spend["context_files"]
        return f"Context files cost {phrases.spend(spend)}. " * bool(spend.tokens) + self.main_finding()

    def _figures(self, blocks: list[BlockFacts]) -> tuple[str, str]:
        entries = joined(block.entries for block in blocks)
        return tokens(sum(block.tokens for block in blocks)), price(self.audit.base.weekly_entry_spend(entries)) if len(
            entries
        ) else ""

    def rows(self) -> list[Row]:
        audit, look = self.audit, self.look
        colours = {Fate.KEEP: look.muted, Fate.MOVE: look.accent, Fate.DELETE: look.bad}
        files = []
        for case in audit.cases:
            for blocks in survey(case).files.values():
                entries = joined(block.entries for block in blocks)
                carriers = [scenario.id for scenario in case.carriers(entries)]
                files.append(
                    (
                        not self.in_focus(*carriers),
                        -audit.base.weekly_entry_spend(entries).weight,
                        survey(case),
                        blocks,
                        carriers,
                    )
                )
        rows: list[Row] = []
        for _, _, found, blocks, carriers in sorted(files, key=lambda file: file[:2]):
            if len(rows) > _ROWS:
                break
            path = self.named(one_line(blocks[0].file.path, 200), *carriers)
            path.stylize("bold")
            rows.append(
                (
                    Node(found, blocks, True),
                    (path, *self._figures(blocks), Text("memory" * blocks[0].file.memory, look.muted)),
                )
            )
            for block in blocks:
                branch, fate = "└" if block is blocks[-1] else "├", found.fate(block, self.wizard.answers)
                title = Text.assemble(
                    (f"  {branch} ", look.muted), ("= " * bool(block.original), look.bad), one_line(block.block.title)
                )
                rows.append(
                    (Node(found, [block], False), (title, *self._figures([block]), Text(fate.value, colours[fate])))
                )
        for case in audit.cases:
            loads = skill_loads(case)
            for name, skill in list(case.install.skills.items())[: _ROWS // 5]:
                use = "used" if name in loads else "unused" if case.scenarios else ""
                rows.append(
                    (
                        skill,
                        (
                            Text.assemble(("  skill ", look.muted), one_line(name)),
                            tokens(estimate(skill.text)),
                            "",
                            Text(use, look.muted),
                        ),
                    )
                )
        return rows

    def describe(self, item: Node | Skill) -> RenderableType:
        look = self.look
        if isinstance(item, Skill):
            return Group(
                Text(one_line(item.path, 200), "bold"),
                look.note("Only its listing is sent until it is used."),
                "",
                _text(item.text),
            )
        block = item.blocks[0]
        if item.is_file:
            cut = (
                f" Only {block.file.cap:,} of its {len(block.file.text):,} characters are sent."
                if block.file.cap
                else ""
            )
            return Group(
                Text(one_line(block.file.path, 200), "bold"),
                look.note(f"{count(len(item.blocks), 'block')}.{cut}"),
                "",
                _text(block.file.text),
            )
        rule = self.audit.checklist.checks["oversized-context"]
        why = (
            rule(block.reason, touched=block.touched, runs=len(item.survey.sample))
            if block.reason
            else "nothing suggests that it is seldom needed"
        )
        why = (
            f"it repeats {code(block.original.block.title)} in {code(block.original.file.path)}"
            if block.original
            else why
        )
        return Group(
            look.note(f"Lines {block.block.first_line}-{block.block.last_line}; {why}."), "", _text(block.block.text)
        )

    def decide(self, item: Node | Skill) -> None:
        if isinstance(item, Node) and not item.is_file:
            self.action_choose(_NEXT[item.survey.fate(item.blocks[0], self.wizard.answers)])

    def action_choose(self, fate: str) -> None:
        item, answers = self.table.selected, self.wizard.answers
        if isinstance(item, Node) and not item.is_file:
            block = item.blocks[0]
            if fate != Fate.KEEP:
                answers = choices.reconsidered(self.audit, answers, lambda fix: block.file.path in fix.files)
            self.wizard.answer(replace(answers, blocks=answers.blocks | {block.id: Fate(fate)}))


def _text(text: str) -> Text:
    return Text(
        printable(mask(text[: _SHOWN_CHARS + 200]))[:_SHOWN_CHARS].rstrip() + "\n…" * (len(text) > _SHOWN_CHARS)
    )
