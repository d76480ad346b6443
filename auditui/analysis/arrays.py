"""Array types and the few array idioms that the ledger and its replays share."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]
Number = TypeVar("Number", bound=np.number[Any])
_SLICE_LENGTH = 2**14
EVERY_ROW = slice(None)


def as_floats(column: NDArray[Any]) -> Floats:
    """Many columns hold one value throughout, and then take no memory. The result must not be written to."""
    if len(column) and column.min() == column.max():
        return filled(len(column), column.item(0))
    return column.astype(np.float64, copy=False)


def filled(size: int, value: float) -> Floats:
    return np.broadcast_to(np.float64(value), size)


def narrowed(positions: NDArray[Any]) -> Ints:
    """In half the memory, for positions that are kept."""
    return positions.astype(np.int32, copy=False)


def ints(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.int64)


def joined(parts: Iterable[Ints]) -> Ints:
    return np.concatenate([np.empty(0, np.int64), *parts])


def starts_of(lengths: Ints) -> Ints:
    """Where each group starts, when groups of these lengths are laid end to end."""
    return np.cumsum(lengths) - lengths


def spans(starts: Ints, lengths: Ints) -> Ints:
    """The positions from each start on, so many of each."""
    return np.repeat(starts - starts_of(lengths), lengths) + np.arange(lengths.sum())


def combined(*columns: Ints) -> Ints:
    """One number for each position, which is equal where all the columns are."""
    return np.asarray(np.ravel_multi_index(columns, [int(column.max(initial=0)) + 1 for column in columns]))


def between(ordered: Ints, low: int, high: int) -> slice:
    """Where a sorted column holds `low` up to `high`. `np.searchsorted` would copy a narrowed column each time."""
    return slice(bisect_left(ordered.data, low), bisect_left(ordered.data, high))


def positions_of(ordered: Ints, value: int) -> range:
    """Where a sorted column holds this value."""
    return range(len(ordered))[between(ordered, value, value + 1)]


def in_slices(size: int) -> Iterator[slice]:
    """For work with many steps, each of which makes an array."""
    return (slice(start, start + _SLICE_LENGTH) for start in range(0, size, _SLICE_LENGTH))


def distinct(values: NDArray[Number]) -> NDArray[Number]:
    """In order. Sorting is several times quicker than the hashing in `np.unique`."""
    ordered = np.sort(values)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def largest_first(values: Floats, most: int) -> Ints:
    """The positions of the largest values. Of two equal ones, the earlier comes first."""
    least = np.partition(values, -most)[-most] if most < len(values) else -np.inf
    large = np.flatnonzero(values >= least)
    return large[np.argsort(-values[large], kind="stable")[:most]]


def median_of(values: NDArray[Any]) -> float:
    """`np.median` first loads NumPy's masked arrays, which takes longer than all medians of an audit."""
    size = len(values)
    middle = np.sort(values)[(size - 1) // 2 : size // 2 + 1]
    return float(middle.mean())


def without_repeats(table: Floats) -> tuple[Floats, Ints]:
    """The rows that differ from the one above, and for each row its number among those."""
    is_new = np.ones(len(table), np.bool_)
    is_new[1:] = (table[1:] != table[:-1]).any(axis=1)
    return table[is_new], narrowed(np.cumsum(is_new) - 1)


def numbered(values: Floats, step: float) -> tuple[Floats, Ints]:
    """The steps that these values fall in, and the number of each one's. Neighbours mostly share a step."""
    starts = np.floor(values / step) * step
    fewer, number_in_fewer = without_repeats(starts[:, np.newaxis])
    steps, numbers = np.unique(fewer.ravel(), return_inverse=True)
    return steps, numbers[number_in_fewer]


def sums(groups: Ints, values: Any, size: int) -> Floats:
    """The total of the values in each group."""
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def ratio(top: Any, bottom: Any) -> Floats:
    """0 where the divisor is not positive."""
    result: Floats = np.divide(top, bottom, out=np.zeros(np.broadcast(top, bottom).shape), where=np.asarray(bottom) > 0)
    return result


def running(values: Any) -> Floats:
    """Totals before each position, so that `r[b] - r[a]` is the sum from `a` up to `b`."""
    return np.concatenate(([0.0], np.cumsum(values)))


class Members:
    """The positions of each group's members in order, or the `labels` at those positions."""

    def __init__(self, groups: Ints, size: int, labels: Ints | None = None) -> None:
        smallest_type = np.min_scalar_type(size)  # numbers of up to 16 bits are sorted in one pass
        order = np.argsort(groups.astype(smallest_type), kind="stable")
        self.counts = narrowed(np.bincount(groups, minlength=size))
        self._edges = narrowed(running(self.counts)).data
        self._members = narrowed(order if labels is None else labels[order])

    def __getitem__(self, group: int) -> Ints:
        return self._members[self._edges[group] : self._edges[group + 1]]

    def __iter__(self) -> Iterator[Ints]:
        return map(self.__getitem__, range(len(self.counts)))
