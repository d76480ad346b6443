"""Lists that take little memory. A fleet has hundreds of thousands of sessions, runs and results."""

import pickle
import sys
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, chain, islice, starmap
from operator import add, attrgetter, itemgetter
from typing import Any, Generic, Protocol, TypeVar, overload

from msgspec import Struct

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

__all__ = ["Compressed", "Nested", "Records", "zstd"]

T = TypeVar("T")
R = TypeVar("R", bound=Struct)
_QUICKEST_LEVEL = 1


class Column(Protocol):
    """A `list` and an `array` are columns too."""

    def extend(self, values: list[Any], /) -> None: ...

    def __getitem__(self, position: int, /) -> Any: ...

    def __iter__(self) -> Iterator[Any]: ...


class _ByPosition(Sequence[T]):
    """A sequence that makes each of its values when it is asked for."""

    def _at(self, position: int) -> T:
        raise NotImplementedError

    @overload
    def __getitem__(self, position: int) -> T: ...

    @overload
    def __getitem__(self, position: slice) -> list[T]: ...

    def __getitem__(self, position: int | slice) -> T | list[T]:
        chosen = range(len(self))[position]
        if isinstance(chosen, range):
            return [self._at(each) for each in chosen]
        return self._at(chosen)


class Records(_ByPosition[R]):
    """Structs, taken apart. Each look-up makes a new one.

    A field that differs from one record to the next has a column. The other fields together are the record's pattern,
    which is held once: a thousand runs of a job have a thousand times and one pattern.
    """

    def __init__(self, shape: type[R], **columns: Column) -> None:
        self._shape = shape
        self._columns = columns
        in_pattern = [name for name in shape.__struct_fields__ if name not in columns]
        self._pattern_of = attrgetter(*in_pattern)
        self._in_field_order = itemgetter(*map([*columns, *in_pattern].index, shape.__struct_fields__))
        self._patterns: list[tuple[Any, ...]] = []
        self._numbers: dict[tuple[Any, ...], int] = {}
        self._examples: list[R] = []
        self.pattern = array("i")
        """The number of each record's pattern."""

    def extend(self, records: Sequence[R]) -> None:
        for name, column in self._columns.items():
            values = list(map(attrgetter(name), records))
            if isinstance(column, array):
                column.fromlist(values)  # twice as quick as `extend`
            else:
                column.extend(values)
        self.pattern.fromlist(self._numbers_of(records))

    def _numbers_of(self, records: Sequence[R]) -> list[int]:
        known = self._numbers
        numbers = [known.setdefault(pattern, len(known)) for pattern in map(self._pattern_of, records)]
        newest_first = list(islice(reversed(known), len(known) - len(self._patterns)))
        self._patterns += reversed(newest_first)
        return numbers

    def change_pattern(self, position: int, record: R) -> None:
        (self.pattern[position],) = self._numbers_of([record])

    def column(self, name: str) -> Any:
        return self._columns[name]

    def examples(self) -> list[R]:
        """A record for each pattern, by its number. The fields that have a column are None in it."""
        blanks = (None,) * len(self._columns)
        for pattern in self._patterns[len(self._examples) :]:
            self._examples.append(self._shape(*self._in_field_order(blanks + pattern)))
        return self._examples

    def where(self, test: Callable[[R], object]) -> list[int]:
        """The positions of the records whose pattern passes the test."""
        passing = {number for number, example in enumerate(self.examples()) if test(example)}
        if not passing:
            return []
        return [position for position, number in enumerate(self.pattern) if number in passing]

    def __len__(self) -> int:
        return len(self.pattern)

    def _at(self, position: int) -> R:
        in_columns = tuple([column[position] for column in self._columns.values()])
        return self._shape(*self._in_field_order(in_columns + self._patterns[self.pattern[position]]))

    def __iter__(self) -> Iterator[R]:
        in_columns = zip(*self._columns.values(), strict=True)
        patterns = map(self._patterns.__getitem__, self.pattern)
        return starmap(self._shape, map(self._in_field_order, map(add, in_columns, patterns)))


class _Slice(_ByPosition[R]):
    def __init__(self, records: Records[R], start: int, stop: int) -> None:
        self._records = records
        self._positions = range(start, stop)

    def __len__(self) -> int:
        return len(self._positions)

    def _at(self, position: int) -> R:
        return self._records._at(self._positions[position])

    def __iter__(self) -> Iterator[R]:
        return map(self._records._at, self._positions)


class Nested(Generic[R]):
    """A column of lists. Their records lie end to end."""

    def __init__(self, records: Records[R]) -> None:
        self.records = records
        self.edges = array("i", [0])
        """List `n` runs from edge `n` up to edge `n + 1`."""

    def extend(self, lists: list[Sequence[R]]) -> None:
        self.edges.extend(accumulate(map(len, lists), initial=self.edges.pop()))
        self.records.extend(list(chain.from_iterable(lists)))

    def __getitem__(self, position: int) -> Sequence[R]:
        return _Slice(self.records, self.edges[position], self.edges[position + 1])

    def __iter__(self) -> Iterator[Sequence[R]]:
        return map(self.__getitem__, range(len(self.edges) - 1))

    def owner_of(self, position: int) -> int:
        """The list that holds the record at this position."""
        return bisect_right(self.edges, position) - 1


class Compressed(Generic[T]):
    """A column that is read from end to end, or seldom. What is added at once is compressed as one page."""

    def __init__(self) -> None:
        self._pages: list[bytes] = []
        self._edges = [0]
        self._open: tuple[int, list[T]] = (-1, [])
        """The page that was looked at last, with its number."""

    def extend(self, values: list[T]) -> None:
        self._pages.append(zstd.compress(pickle.dumps(values), _QUICKEST_LEVEL))
        self._edges.append(self._edges[-1] + len(values))

    def _unpacked(self, page: bytes) -> list[T]:
        values: list[T] = pickle.loads(zstd.decompress(page))
        return values

    def __getitem__(self, position: int) -> T:
        wanted = bisect_right(self._edges, position) - 1
        number, values = self._open
        if number != wanted:
            values = self._unpacked(self._pages[wanted])
            self._open = (wanted, values)
        return values[position - self._edges[wanted]]

    def __iter__(self) -> Iterator[T]:
        return chain.from_iterable(map(self._unpacked, self._pages))
