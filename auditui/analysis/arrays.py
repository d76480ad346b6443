"""Array types and the few array idioms that the ledger and its replays share."""

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
Number = TypeVar("Number", np.int64, np.float64)


def floats(records: Iterable[Any], name: str) -> Floats:
    return np.fromiter(map(attrgetter(name), records), np.float64)


def as_floats(column: NDArray[Any]) -> Floats:
    """A column of zeros takes no memory until it is written to, and many columns are all zeros."""
    return column.astype(np.float64) if column.any() else np.zeros(len(column))


def ints(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.int64)


def joined(parts: Iterable[Ints]) -> Ints:
    return np.concatenate([np.empty(0, np.int64), *parts])


def starts_of(lengths: Ints) -> Ints:
    """Where each group starts, when groups of these lengths are laid end to end."""
    return np.cumsum(lengths) - lengths


def distinct(values: NDArray[Number]) -> NDArray[Number]:
    """In order. Sorting is several times quicker than the hashing in `np.unique`."""
    ordered = np.sort(values)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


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
        order = np.argsort(groups, kind="stable")
        self.counts: Ints = np.bincount(groups, minlength=size)
        self._edges: list[int] = [0, *np.cumsum(self.counts).tolist()]
        self._members = order if labels is None else labels[order]

    def __getitem__(self, group: int) -> Ints:
        return self._members[self._edges[group] : self._edges[group + 1]]

    def __iter__(self) -> Iterator[Ints]:
        return map(self.__getitem__, range(len(self.counts)))
