"""Some of the sessions, runs or items of several installs, in the ledger's order."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import Any, Generic, TypeVar

import numpy as np
from msgspec import Struct
from numpy.typing import DTypeLike, NDArray

from auditui.analysis.arrays import Ints, distinct, joined, narrowed, spans, starts_of
from auditui.model.columns import Nested, Records

R = TypeVar("R", bound=Struct)


class Selection(Generic[R]):
    """A look-up makes one record. To ask something of many, `each` and `column` are far quicker."""

    def __init__(self, sources: Sequence[Records[R]], positions: Ints) -> None:
        """`positions` count through the sources as if those lay end to end."""
        self._sources = sources
        self._starts = [0, *accumulate(map(len, sources))]
        self._positions = narrowed(positions)

    def only(self, chosen: Ints) -> "Selection[R]":
        return Selection(self._sources, self._positions[chosen])

    def __len__(self) -> int:
        return len(self._positions)

    def place_of(self, number: int) -> tuple[int, int]:
        """Which source holds it, and where."""
        position = self._positions.item(number)
        source = bisect_right(self._starts, position) - 1
        return source, position - self._starts[source]

    def __getitem__(self, number: int) -> R:
        source, position = self.place_of(number)
        return self._sources[source][position]

    def __iter__(self) -> Iterator[R]:
        return map(self.__getitem__, range(len(self)))

    def column(self, name: str) -> NDArray[Any]:
        """Of a field that is a number, and no part of the pattern."""
        whole = np.concatenate([np.asarray(source.column(name)) for source in self._sources])
        chosen: NDArray[Any] = whole[self._positions]
        return chosen

    def value(self, number: int, name: str) -> Any:
        """One record's entry in a column."""
        source, position = self.place_of(number)
        return self._sources[source].column(name)[position]

    def values(self, name: str) -> list[Any]:
        """Like `column`, for a field that is no number."""
        whole = list(chain.from_iterable(source.column(name) for source in self._sources))
        return [whole[position] for position in self._positions.tolist()]

    @cached_property
    def examples(self) -> list[R]:
        """A record for each pattern, by its number. The fields that have a column are None in it."""
        return [example for source in self._sources for example in source.examples()]

    @cached_property
    def pattern(self) -> Ints:
        """The number of each record's pattern."""
        numbers = []
        first = 0
        for source in self._sources:
            numbers.append(first + np.asarray(source.pattern))
            first += len(source.examples())
        return narrowed(joined(numbers)[self._positions])

    def example(self, number: int) -> R:
        """Quicker than the record itself, where its pattern is enough."""
        example: R = self.examples[self.pattern.item(number)]
        return example

    def examples_of(self, numbers: Ints | slice = slice(None)) -> list[R]:
        """One for each pattern that these records have."""
        return [self.examples[pattern] for pattern in distinct(self.pattern[numbers]).tolist()]

    def each(self, question: Callable[[R], object], answer_type: DTypeLike = np.bool_) -> NDArray[Any]:
        """The answer for each record. The question is put once for each pattern, and can see only that."""
        answers: NDArray[Any] = np.fromiter(map(question, self.examples), answer_type)[self.pattern]
        return answers


class Contents(Selection[R]):
    """All runs, or all items, of some sessions."""

    def __init__(self, sources: Sequence[Nested[R]], sessions: Ints) -> None:
        lengths = joined(np.diff(source.edges) for source in sources)
        super().__init__([source.records for source in sources], spans(starts_of(lengths)[sessions], lengths[sessions]))
        self.first = narrowed(starts_of(lengths[sessions]))
        """For each session, the number of its first one."""

    def owners(self) -> Ints:
        """The session of each."""
        return np.repeat(np.arange(len(self.first)), np.diff(self.first, append=len(self)))
