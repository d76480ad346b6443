"""The tool calls of the period, each with the run that made it."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import TypeVar

import numpy as np

from auditui.analysis.arrays import Floats, Ints, Mask, Members, distinct, joined, narrowed, sums
from auditui.analysis.ledger import Ledger
from auditui.analysis.scenarios import Scenario
from auditui.model.usage import Action, Item, Part
from auditui.text import harmless
from auditui.text.mask import one_line

_CHANGE_OF_FOLDER = re.compile(r"(?:cd \S+ *(?:&&|;) *)+")
_PRINTS_A_FILE = re.compile(r"(?:cat|nl|head|bat|less|type|sed -n|Get-Content) (?![<>])", re.IGNORECASE)
_DATA_FILE = re.compile(r"\.(?:log|out|jsonl|ndjson|csv|tsv|lock|har|dump)\b|\blogs?/")

Key = TypeVar("Key")


def without_folder(command: str) -> str:
    change = _CHANGE_OF_FOLDER.match(command)
    return command[change.end() :] if change else command


def public_name(item: Item) -> str:
    """What an export may call it: its command or path as far as that is harmless, or else its tool."""
    return harmless.command(without_folder(item.label)) or one_line(item.name)


@lru_cache(maxsize=1024)
def _reads_a_file(action: Action, label: str) -> bool:
    if action is Action.SHELL:
        label = without_folder(label)
        return bool(_PRINTS_A_FILE.match(label)) and not _DATA_FILE.search(label)
    return action is Action.READ and not _DATA_FILE.search(label)


def is_file_read(item: Item) -> bool:
    """Whether it opens a document or source file on purpose. Cut short, such a read has to be finished."""
    return _reads_a_file(item.action, item.label)


class Results:
    """The tool results of all sessions. Those that share a pattern are judged only once."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def chars(self, segments: Ints) -> Ints:
        return self._ledger.items.only(self._ledger.segment_item[segments]).column("chars")

    def grouped(self, segments: Ints, key: Callable[[Item], Key | None]) -> dict[Key, Ints]:
        """These results by what `key` says of their tool and call. It leaves one out by saying None."""
        items = self._ledger.items
        patterns = items.pattern[self._ledger.segment_item[segments]]
        numbers: dict[Key | None, int] = {}
        group_of_pattern = np.zeros(len(items.examples), np.int64)
        for pattern in distinct(patterns).tolist():
            group_of_pattern[pattern] = numbers.setdefault(key(items.examples[pattern]), len(numbers))
        groups = Members(group_of_pattern[patterns], len(numbers), segments)
        return {name: groups[number] for name, number in numbers.items() if name is not None}


class Calls:
    """A position counts the calls of the whole period. `segments` hold their results, and `rows` made them."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        start = ledger.segment_start
        asker = np.maximum(start - 1, 0)
        # A result in a session's first request is inherited history, not a call of its own.
        made = (ledger.segment_part == Part.TOOL_RESULTS) & ~ledger.segment_is_leftover & (start > 0)
        made &= (ledger.session[asker] == ledger.session[start]) & (ledger.billed[asker] > 0)
        self.segments = narrowed(np.flatnonzero(made))
        self.rows: Ints = asker[self.segments]
        self.runs: Ints = ledger.run[self.rows]
        self.items = ledger.items.only(ledger.segment_item[self.segments])
        self.results = Results(ledger)

    @cached_property
    def _by_run(self) -> Members:
        return Members(self.runs, len(self._ledger.runs))

    @cached_property
    def _by_scenario(self) -> Members:
        return Members(self._ledger.scenario[self.rows], len(self._ledger.scenarios))

    @cached_property
    def actions(self) -> Ints:
        return self.items.each(lambda item: item.action, np.int8)

    @cached_property
    def failed(self) -> Mask:
        return self.items.each(lambda item: item.failed)

    def sum_by_run(self, values: Floats | Mask) -> Floats:
        return sums(self.runs, values, len(self._ledger.runs))

    @property
    def count_by_run(self) -> Ints:
        return self._by_run.counts

    def positions(self, run: int) -> list[int]:
        positions: list[int] = self._by_run[run].tolist()
        return positions

    def of_run(self, run: int) -> list[Item]:
        return [self.items[position] for position in self.positions(run)]

    def within(self, *scenarios: Scenario, doing: Action | None = None) -> Ints:
        """Positions of the calls of these scenarios."""
        positions = np.sort(joined(self._by_scenario[scenario.index] for scenario in scenarios))
        return positions if doing is None else positions[self.actions[positions] == doing]

    def examples(self, *scenarios: Scenario) -> list[Item]:
        """One for each pattern among the calls of these scenarios."""
        return self.items.examples_of(self.within(*scenarios))
