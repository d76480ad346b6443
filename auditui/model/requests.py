"""Billed model calls. A large home has hundreds of thousands, so a session keeps its own as packed bytes."""

import math
import struct
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import astuple


class Cut(IntEnum):
    """What became of the history just before a request."""

    NONE = 0
    RESET = 1
    """A compaction or a fresh start replaced all of it."""
    THINNED = 2
    """It was compressed throughout."""


class Request(Struct, array_like=True, gc=False):
    """One billed model call. The three input classes are disjoint, and `output` includes `reasoning`.

    Sizes marked "estimated" are o200k tokens guessed from text length.
    """

    key: int
    """A checksum that is equal in every copy of the same call."""
    time: float
    fresh: int
    read: int
    write: int
    output: int
    reasoning: int = 0
    write_1h: int = 0
    run: int = 0
    fixed_prompt: int = 0
    said: float = 0
    """Estimated prompts that were appended since the previous request."""
    reminders: float = 0
    """Likewise, injected text that is too small to be an item."""
    retold: float = 0
    """Likewise, summaries and history that was taken over from elsewhere."""
    words: float = 0
    """Estimated prose in this response."""
    arguments: float = 0
    """Estimated arguments of its tool calls."""
    logged_cost: float = 0
    """Dollars by the agent's own reckoning; 0 where it does not say."""
    searches: int = 0
    """Web searches that the provider ran, which cost extra."""
    calls: int = 1
    """How many calls it stands for; 0 marks side usage, whose number of calls is unknown."""
    cut: Cut = Cut.NONE
    thinks: bool = False
    """The response has a block of thinking, whether or not its tokens are reported."""
    is_share: bool = False
    """Its numbers are a share of a stored total."""
    copy: bool = False
    """The reader knows that it was paid for elsewhere; it is here only as history."""
    model: str = "unknown"
    tier: str = ""
    region: str = ""
    """Set where the request was bound to a region, which costs extra."""
    effort: str = ""

    @property
    def prompt(self) -> int:
        return self.fresh + self.read + self.write


PACKED_FIELDS = {
    "key": "Q",
    "time": "d",
    **dict.fromkeys(("fresh", "read", "write", "output", "reasoning", "write_1h"), "Q"),
    **dict.fromkeys(("run", "fixed_prompt"), "I"),
    **dict.fromkeys(("said", "reminders", "retold", "words", "arguments", "logged_cost"), "f"),
    **dict.fromkeys(("searches", "calls"), "I"),
    "cut": "B",
    **dict.fromkeys(("thinks", "is_share", "copy"), "?"),
}
"""The numbers of a request in their order, each with its `struct` code. The position of its options follows."""
OPTIONS_CODE = "H"
_PACKING = struct.Struct("<" + "".join(PACKED_FIELDS.values()) + OPTIONS_CODE)
_TIME = list(PACKED_FIELDS).index("time")
_CUTS = tuple(Cut)
_NUMBERS = slice(None, len(PACKED_FIELDS))
_OPTIONS = slice(len(PACKED_FIELDS), None)
"""The two kinds of fields that a request has."""


class Options(NamedTuple):
    """The words of a request, which few others differ in."""

    model: str
    tier: str
    region: str
    effort: str


@lru_cache(maxsize=1024)
def _shared(options: tuple[Options, ...]) -> tuple[Options, ...]:
    """The first of all equal values, so that thousands of sessions hold one copy."""
    return options


class Requests(Struct, array_like=True, gc=False):
    """A sequence that cannot be changed. Each look-up makes a new `Request`."""

    data: bytes = b""
    options: tuple[Options, ...] = ()

    def __post_init__(self) -> None:
        self.options = _shared(self.options)

    @classmethod
    def of(cls, requests: Iterable[Request]) -> "Requests":
        positions: dict[tuple[str, ...], int] = {}
        records = []
        for request in requests:
            fields = astuple(request)
            position = positions.setdefault(fields[_OPTIONS], len(positions))
            records.append(_PACKING.pack(*fields[_NUMBERS], position))
        return cls(b"".join(records), tuple([Options(*words) for words in positions]))

    @property
    def last_time(self) -> float:
        """That of the last one; minus infinity if there is none."""
        if not self.data:
            return -math.inf
        time: float = _PACKING.unpack_from(self.data, -_PACKING.size)[_TIME]
        return time

    def __len__(self) -> int:
        return len(self.data) // _PACKING.size

    def __bool__(self) -> bool:
        return bool(self.data)

    def __getitem__(self, position: int) -> Request:
        start = range(0, len(self.data), _PACKING.size)[position]
        return self._unpacked(_PACKING.unpack_from(self.data, start))

    def __iter__(self) -> Iterator[Request]:
        return map(self._unpacked, _PACKING.iter_unpack(self.data))

    def _unpacked(self, record: tuple[Any, ...]) -> Request:
        *values, position = record
        values += self.options[position]
        request = Request(*values)
        request.cut = _CUTS[request.cut]
        return request
