"""Every block of the always-loaded files: what it costs, and whether runs need it."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from auditui.analysis.arrays import Ints, joined
from auditui.checks.checklist import pattern
from auditui.checks.reliance import is_named_in
from auditui.checks.rules_in_text import leans_on_its_file, may_hold_a_rule
from auditui.checks.scope import Scope
from auditui.model.quotes import Place
from auditui.model.setup import ContextFile
from auditui.model.steps import Passage
from auditui.model.usage import Kind, Part
from auditui.text import blocks
from auditui.text.mask import flat, mask, one_line
from auditui.text.size import digest, family
from auditui.text.terms import terms

_SAMPLED_RUNS = 150
_TOUCH_SHARE = 0.3
_LEAST_SHARED_TERMS = 2
_CODE_SHARE = 0.6
_LISTING = re.compile(r"```(.*?)(?:```|\Z)", re.DOTALL)
_OPENING_CHARS = 200
_KEY_CHARS = 200
_DIGEST_CHARS = 4
"""Too few to work a phone number out from."""
_MARKED_LEEWAY = 2
"""A heading that says "seldom needed" is evidence too, so such a block may come up this many times as often."""


class Rarity(StrEnum):
    """Why few runs seem to need a block."""

    DATED = "dated"
    MARKED = "marked"
    LISTING = "listing"
    UNTOUCHED = "untouched"


@dataclass(eq=False)
class Section:
    file: ContextFile
    block: blocks.Block
    tokens: float
    entries: Ints
    """Its entries in the ledger; none if it was never sent."""
    rarity: Rarity | None = None
    touched: int = 0
    """How many of the sampled runs were about it."""
    must_stay: bool = False
    """It may hold a rule, or works only inside its file."""

    @property
    def id(self) -> str:
        """Exports hold it. Headings that differ only in what is masked are told apart by a digest."""
        name = one_line(self.block.key, _KEY_CHARS)
        if name != flat(self.block.key, _KEY_CHARS):
            name += f" {digest(self.block.key)[:_DIGEST_CHARS]}"
        return f"{self.file.path}#{name}"

    @property
    def passage(self) -> Passage:
        block = self.block
        return Passage(one_line(block.title), block.first_line, block.last_line, block.digest)

    @property
    def is_journal(self) -> bool:
        return self.file.memory and self.block.dated

    def place(self, agent: str) -> Place:
        return Place(agent, file=self.file.path, first_line=self.block.first_line, last_line=self.block.last_line)


class Sections:
    """No answer changes these, so the checks on context share one for each install."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        ledger = scope.ledger
        sent = {(slot.name, slot.block): entries for slot, entries in scope.slots(Part.CONTEXT_FILES).items()}
        sent_files = {name for name, _ in sent}
        tasks = [
            run
            for scenario in scope.scenarios
            if scenario.kind is not Kind.HOUSEKEEPING
            for run in ledger.runs_of(scenario)
        ]
        self.sample = tasks[:: max(1, len(tasks) // _SAMPLED_RUNS)]
        self._family = family(next(iter(ledger.by_model(scope.rows)), scope.install.settings.get("model", "")))
        self.files: dict[str, list[Section]] = {}
        for path, file in scope.install.files.items():
            # With logs, only a file that they show being sent costs anything.
            if path in sent_files or not scope.scenarios:
                self.files[path] = self._split(file, sent)
                self._find_rare(self.files[path])

    def _split(self, file: ContextFile, sent: dict[tuple[str, str], Ints]) -> list[Section]:
        """The ledger knows a file by its masked text."""
        unmasked = blocks.split(file.text)
        masked = blocks.split(mask(file.text))
        sections = []
        for block, twin in zip(unmasked, masked if len(masked) == len(unmasked) else unmasked, strict=True):
            tokens = self._scope.ledger.counter.count(twin.text, self._family)
            sections.append(Section(file, block, tokens, sent.get((file.path, twin.key), joined([]))))
        return sections

    @property
    def all(self) -> list[Section]:
        return [section for sections in self.files.values() for section in sections]

    def is_sent(self, section: Section) -> bool:
        if self._scope.scenarios:
            return bool(len(section.entries))
        return section.block.text.strip()[:_OPENING_CHARS] in section.file.sent

    @cached_property
    def _run_terms(self) -> list[set[str]]:
        return [self._scope.prompt_terms(run) | self._scope.call_terms(run) for run in self.sample]

    @cached_property
    def _in_use(self) -> str:
        """The tools that runs call, and what jobs are told."""
        calls = self._scope.calls.examples(*self._scope.scenarios)
        names = {name for call in calls for name in (call.name, call.server)}
        return "\n".join([*names, *(job.prompt for job in self._scope.live_jobs)])

    def touched(self, text: str) -> int:
        """How many of the sampled runs were about this text."""
        in_text = terms(text)
        enough = (max(_LEAST_SHARED_TERMS, _TOUCH_SHARE * min(len(in_text), len(run))) for run in self._run_terms)
        return sum(len(in_text & run) >= least for run, least in zip(self._run_terms, enough, strict=True))

    def _rarity(self, section: Section, is_in_a_large_file: bool) -> Rarity | None:
        entry = self._scope.checklist.checks["oversized-context"]
        block = section.block
        if block.dated:
            return Rarity.DATED
        if block.title == blocks.TOP or block.first_line == 1:
            return None
        if pattern(self._scope.checklist.signals.reference_title).search(block.title):
            return Rarity.MARKED
        if section.tokens < entry["plain_block"]:
            return None
        if not self.sample:
            listings = _LISTING.findall(block.body)
            is_mostly_code = sum(map(len, listings)) > _CODE_SHARE * len(block.body)
            return Rarity.LISTING if is_mostly_code else None
        return Rarity.UNTOUCHED if is_in_a_large_file and len(self.sample) >= entry["runs"] else None

    def _find_rare(self, sections: list[Section]) -> None:
        entry = self._scope.checklist.checks["oversized-context"]
        is_large = sum(section.tokens for section in sections) >= entry["plain_file"]
        for section in sections:
            rarity = self._rarity(section, is_large) if section.tokens >= entry["marked_block"] else None
            if rarity is None:
                continue
            if rarity is not Rarity.DATED:
                section.touched = self.touched(section.block.text)
                allowed = entry["needed_share"] * len(self.sample)
                if rarity is Rarity.MARKED:
                    allowed *= _MARKED_LEEWAY
                if section.touched > allowed or is_named_in(self._in_use, section.block.title):
                    continue
            section.rarity = rarity
            section.must_stay = self.must_stay(section.block)

    def must_stay(self, block: blocks.Block) -> bool:
        return may_hold_a_rule(self._scope.checklist.signals, block) or leans_on_its_file(block)
