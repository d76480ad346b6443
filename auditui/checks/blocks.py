"""Every block of the always-loaded files: what it costs, whether runs need it, and whether it repeats another."""

import posixpath
from dataclasses import dataclass

from auditui.analysis.arrays import Ints, joined
from auditui.analysis.tokens import family
from auditui.checks.case import Case
from auditui.model.answers import Answers, Fate
from auditui.model.setup import ContextFile
from auditui.model.steps import Passage
from auditui.model.usage import Kind, Part
from auditui.text import blocks
from auditui.text.mask import mask, one_line
from auditui.text.terms import shingles, terms

_SAMPLED_RUNS = 150
_TOUCH_SHARE = 0.3
_CODE_SHARE = 0.6
_STANDING_LINE_SHARE = 0.3


@dataclass(eq=False)
class BlockFacts:
    file: ContextFile
    block: blocks.Block
    tokens: float
    entries: Ints
    original: "BlockFacts | None" = None
    likeness: float = 0
    reason: str = ""
    """Why few runs need it, as a key of the wording; empty for a block that stays."""
    touched: int = 0

    @property
    def id(self) -> str:
        return f"{self.file.path}#{one_line(self.block.key, 200)}"

    @property
    def passage(self) -> Passage:
        block = self.block
        return Passage(one_line(block.title), block.first_line, block.last_line, block.digest)

    @property
    def is_journal(self) -> bool:
        return self.file.memory and self.block.dated


class Survey:
    def __init__(self, case: Case) -> None:
        self._case = case
        ledger = case.ledger
        slots = {(slot.name, slot.block): entries for slot, entries in case.slots(Part.CONTEXT_FILES).items()}
        sent_files = {name for name, _ in slots}
        model_family = family(next(iter(ledger.by_model(case.rows)), case.install.settings.get("model", "")))
        self.files: dict[str, list[BlockFacts]] = {}
        # With logs, only a file that they show being sent costs anything.
        for file in (file for file in case.install.files.values() if file.path in sent_files or not case.scenarios):
            shown = blocks.split(mask(file.text))
            own = blocks.split(file.text)
            self.files[file.path] = [
                BlockFacts(
                    file,
                    block,
                    ledger.counter.count(twin.text, model_family),
                    slots.get((file.path, twin.key), joined([])),
                )
                for block, twin in zip(own, shown if len(shown) == len(own) else own, strict=True)
            ]
        tasks = [run for own in case.scenarios if own.kind is not Kind.HOUSEKEEPING for run in ledger.runs_of(own)]
        self.sample = tasks[:: max(1, len(tasks) // _SAMPLED_RUNS)]
        self._run_terms: list[set[str]] | None = None
        self._find_duplicates()
        for facts in self.files.values():
            self._judge(facts)

    @property
    def all(self) -> list[BlockFacts]:
        return [block for facts in self.files.values() for block in facts]

    def is_sent(self, block: BlockFacts) -> bool:
        return bool(len(block.entries)) if self._case.scenarios else block.block.text.strip()[:200] in block.file.sent

    def suggestion(self, block: BlockFacts) -> Fate:
        if block.original and block.likeness >= self._case.checklist.checks["duplicate-context"]["same"]:
            return Fate.DELETE
        return Fate.MOVE if block.reason else Fate.KEEP

    def fate(self, block: BlockFacts, answers: Answers) -> Fate:
        return answers.blocks.get(block.id, self.suggestion(block))

    def touched(self, text: str) -> int:
        """How many of the sampled runs were about this text."""
        if self._run_terms is None:
            self._run_terms = [self._case.prompt_terms(run) | self._case.call_terms(run) for run in self.sample]
        own = terms(text)
        return sum(len(own & run) >= max(2, _TOUCH_SHARE * min(len(own), len(run))) for run in self._run_terms)

    def _find_duplicates(self) -> None:
        """The copy that stays must reach every request that the other one did."""
        rule, ledger = self._case.checklist.checks["duplicate-context"], self._case.ledger
        reach = {
            path: set(ledger.entry_layout[joined(b.entries for b in facts)].tolist())
            for path, facts in self.files.items()
        }
        candidates = [block for block in self.all if block.tokens >= rule["tokens"] and self.is_sent(block)]
        candidates.sort(key=lambda block: (-len(reach[block.file.path]), block.file.memory))
        kept: list[tuple[BlockFacts, set[tuple[str, ...]]]] = []
        for block in candidates:
            own = shingles(block.block.body)
            for other, theirs in kept if own else []:
                together = reach[block.file.path] <= reach[other.file.path] and self._may_meet(block.file, other.file)
                # Short entries under different headings can look alike and say different things.
                together &= (
                    block.tokens >= rule["untitled_tokens"] or block.block.title.lower() == other.block.title.lower()
                )
                if together and (likeness := len(own & theirs) / len(own)) >= max(rule["alike"], block.likeness + 1e-9):
                    block.original, block.likeness = other, likeness
            if block.original is None:
                kept.append((block, own))

    def _may_meet(self, file: ContextFile, other: ContextFile) -> bool:
        """With no logs to show it, files are loaded together if one is global or lies at or above the other."""
        folder = posixpath.dirname(other.path)
        return bool(self._case.scenarios) or folder == self._case.install.root or file.path.startswith(folder + "/")

    def _judge(self, facts: list[BlockFacts]) -> None:
        checklist = self._case.checklist
        rule, rare, standing = (
            checklist.checks["oversized-context"],
            checklist.signal("rare_title"),
            checklist.signal("standing_title"),
        )
        is_large = sum(block.tokens for block in facts) >= rule["plain_file"] and len(self.sample) >= rule["runs"]
        for block in (
            block for block in facts if self.suggestion(block) is Fate.KEEP and block.tokens >= rule["marked_block"]
        ):
            title, lines = block.block.title, [line for line in block.block.body.splitlines() if line.strip()]
            orders = sum(bool(checklist.signal("standing_line").search(line)) for line in lines)
            if block.block.dated:
                reason = "dated"
            elif standing.search(title) or title == blocks.TOP or block is facts[0]:
                continue
            elif rare.search(title):
                reason = "marked"
            elif block.tokens >= rule["plain_block"] and _is_mostly_code(block.block.body) and not self.sample:
                reason = "listing"
            elif is_large and block.tokens >= rule["plain_block"] and orders < _STANDING_LINE_SHARE * len(lines):
                reason = "untouched"
            else:
                continue
            block.touched = 0 if reason == "dated" else self.touched(block.block.text)
            is_needed = block.touched > rule["needed_share"] * len(self.sample) * (2 if reason == "marked" else 1)
            block.reason = "" if is_needed else reason
        for journal, least in ((True, checklist.checks["memory-as-log"]["tokens"]), (False, rule["file_total"])):
            movable = [block for block in facts if block.reason and block.is_journal == journal]
            if sum(block.tokens for block in movable) < least:
                for block in movable:
                    block.reason = ""


def _is_mostly_code(text: str) -> bool:
    """With no runs to ask, diagrams and listings are the one kind of unmarked text that is plainly reference."""
    return sum(map(len, text.split("```")[1::2])) > _CODE_SHARE * len(text)


def survey(case: Case) -> Survey:
    if "blocks" not in case.notes:
        case.notes["blocks"] = Survey(case)
    found: Survey = case.notes["blocks"]
    return found
