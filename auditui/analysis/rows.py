"""The requests of many sessions, laid end to end as the rows of one table."""

from collections.abc import Sequence
from copy import copy
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from auditui.analysis.arrays import Ints, ints, narrowed, spans, starts_of
from auditui.model.requests import OPTIONS_CODE, PACKED_FIELDS, Options
from auditui.model.sessions import RequestColumn

_RECORD = np.dtype([(name, f"<{code}") for name, code in {**PACKED_FIELDS, "options": OPTIONS_CODE}.items()])


class Rows:
    def __init__(self, installs: Sequence[RequestColumn]) -> None:
        packed = bytearray()
        sizes = []
        for requests in installs:
            for data in requests.data:
                packed += data
                sizes.append(len(data))
        self._records = np.frombuffer(packed, _RECORD)
        self._order: Ints = np.arange(len(self._records))
        self._set_lengths(ints(sizes) // _RECORD.itemsize)
        self._number_options(installs)

    def _set_lengths(self, lengths: Ints) -> None:
        self.lengths = lengths
        """How many rows each session has."""
        self.session_first = starts_of(lengths)
        self.session = narrowed(np.repeat(np.arange(len(lengths)), lengths))

    def _number_options(self, installs: Sequence[RequestColumn]) -> None:
        """A request names its options by their position among its own session's."""
        numbers: dict[Options, int] = {}
        listed: list[int] = []

        @cache
        def start_of(options: tuple[Options, ...]) -> int:
            listed.extend(numbers.setdefault(each, len(numbers)) for each in options)
            return len(listed) - len(options)

        starts = ints(start_of(options) for requests in installs for options in requests.options)
        self.chosen_options = ints(listed)[starts[self.session] + self.column("options")]
        self.options = list(numbers)
        """Those that occur."""

    def column(self, name: str) -> NDArray[Any]:
        """One number of every request."""
        values: NDArray[Any] = self._records[name][self._order]
        return values

    def of_sessions(self, sessions: Ints) -> "Rows":
        """Only the rows of these, in this order."""
        kept = spans(self.session_first[sessions], self.lengths[sessions])
        rows = copy(self)
        rows._order = self._order[kept]
        rows._set_lengths(self.lengths[sessions])
        chosen = self.chosen_options[kept]
        in_order_of_use = list(dict.fromkeys(chosen.tolist()))
        new_numbers = np.zeros(len(self.options), np.int32)
        new_numbers[in_order_of_use] = np.arange(len(in_order_of_use))
        rows.chosen_options = new_numbers[chosen]
        rows.options = [self.options[number] for number in in_order_of_use]
        return rows
