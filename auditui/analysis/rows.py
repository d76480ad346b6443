"""The requests of many sessions, laid end to end as the rows of one table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from auditui.analysis.arrays import Ints, ints, starts_of
from auditui.model.requests import OPTIONS_CODE, PACKED_FIELDS, Options, Request
from auditui.model.usage import Session

_RECORD = np.dtype([(name, f"<{code}") for name, code in {**PACKED_FIELDS, "options": OPTIONS_CODE}.items()])
_SESSIONS_AT_ONCE = 4096


def lengths_of(sessions: Sequence[Session]) -> Ints:
    return ints([len(session.requests.data) for session in sessions]) // _RECORD.itemsize


def columns_of(sessions: Sequence[Session], *names: str) -> list[NDArray[Any]]:
    """These fields of every request. Only some sessions are unpacked at a time, which keeps memory low."""
    parts: list[list[NDArray[Any]]] = [[np.empty(0, _RECORD[name])] for name in names]
    for start in range(0, len(sessions), _SESSIONS_AT_ONCE):
        data = b"".join([session.requests.data for session in sessions[start : start + _SESSIONS_AT_ONCE]])
        records = np.frombuffer(data, _RECORD)
        for name, own in zip(names, parts, strict=True):
            own.append(records[name].copy())
    return [np.concatenate(own) for own in parts]


def options_of(
    sessions: Sequence[Session], session_of_row: Ints, positions: NDArray[Any]
) -> tuple[list[Options], Ints]:
    """The distinct options, and which of them each row has. `positions` is the column `options`."""
    numbers: dict[Options, int] = {}
    own = [session.requests.options for session in sessions]
    flat = ints([numbers.setdefault(options, len(numbers)) for listed in own for options in listed])
    firsts = starts_of(ints(map(len, own)))
    return list(numbers), flat[firsts[session_of_row] + positions]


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
