"""The requests of many sessions, laid end to end as the rows of one table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from auditui.analysis.arrays import Ints, ints, starts_of
from auditui.model.requests import OPTIONS_CODE, PACKED_FIELDS, Options, Request, Requests
from auditui.model.usage import Session

_RECORD = np.dtype([(name, f"<{code}") for name, code in {**PACKED_FIELDS, "options": OPTIONS_CODE}.items()])


class Rows:
    def __init__(self, requests: Sequence[Requests]) -> None:
        """`requests` are those of each session."""
        packed = [own.data for own in requests]
        self.records: NDArray[Any] = np.frombuffer(b"".join(packed), _RECORD)
        """It has a column for each number of a request."""
        lengths = ints(map(len, packed)) // _RECORD.itemsize
        self.session: Ints = np.repeat(np.arange(len(lengths)), lengths)
        self.session_first: Ints = starts_of(lengths)
        listed = [own.options for own in requests]
        numbers: dict[Options, int] = {}
        flat = ints([numbers.setdefault(options, len(numbers)) for own in listed for options in own])
        self.options = list(numbers)
        """Those that occur."""
        self.chosen_options: Ints = flat[starts_of(ints(map(len, listed)))[self.session] + self.records["options"]]


class RequestRows:
    """The request of each row, as its reader gave it. For many rows, the ledger's columns are far quicker."""

    def __init__(self, sessions: Sequence[Session], session_of_row: Ints, first_rows: Ints) -> None:
        self._sessions = sessions
        self._session_of_row = session_of_row
        self._first_rows = first_rows

    def __len__(self) -> int:
        return len(self._session_of_row)

    def __getitem__(self, row: int) -> Request:
        row = range(len(self))[row]
        session = self._session_of_row.item(row)
        return self._sessions[session].requests[row - self._first_rows.item(session)]
