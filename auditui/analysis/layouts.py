"""Splits the fixed part of a prompt into slots, and fits them to its billed size."""

import re
from typing import NamedTuple

import numpy as np

from auditui.analysis.arrays import Floats, Ints, ints
from auditui.analysis.tokens import RATIOS, TokenCounter
from auditui.model.setup import Install
from auditui.model.usage import CONFIGURED_SERVERS, Frame, Part, Piece
from auditui.text import blocks

_LISTED_SKILL = re.compile(r"^[ \t]*- ([^\s:]+(?::[^\s:]+)?)(?::.*)?$\n?", re.MULTILINE)
_MOST_STRETCH = 1.15
"""Logged pieces are stretched this far to meet the bill; what is still missing then is unexplained."""
_MOST_WRAPPING = 1.6
_LEAST_SERVER_TOKENS = 400
_TOKENS_PER_TOOL = 150
_SAME_SIZE = 0.015


class Slot(NamedTuple):
    """The smallest thing that a fix can take out of every request."""

    part: Part
    name: str
    block: str = ""
    server: str = ""


OTHER_TOOLS = Slot(Part.TOOL_SCHEMAS, "other tools")
UNEXPLAINED = Slot(Part.UNEXPLAINED, "not logged")
Sized = list[tuple[Slot, float]]


class Measure:
    """A frame's pieces in one model family's tokens, by how they yield to the billed size."""

    def __init__(self) -> None:
        self.logged: Sized = []
        self.elastic: Sized = []
        self.servers: Sized = []
        self.servers_probed = False
        self.catch_all: Slot | None = None
        self.logged_tokens = 0.0

    @property
    def is_open(self) -> bool:
        return bool(self.elastic or self.catch_all)

    def fit(self, fixed: float) -> Sized:
        if not self.is_open:
            stretch = fixed / max(1.0, self.logged_tokens)
            return (
                _scaled(self.logged, stretch)
                if self.logged and stretch <= _MOST_STRETCH
                else [*self.logged, (UNEXPLAINED, fixed - self.logged_tokens)]
            )
        guessed, rest = _total(self.elastic), fixed - self.logged_tokens
        if rest < guessed / 10 or rest < 0:
            # The files on disk are larger than what was sent then.
            return _scaled([*self.logged, *self.elastic], fixed / (self.logged_tokens + guessed))
        servers = self._served(rest, guessed)
        rest -= _total(servers)
        if guessed and rest <= guessed * (1 if self.catch_all else _MOST_STRETCH):
            return [*self.logged, *servers, *_scaled(self.elastic, rest / guessed)]
        return [*self.logged, *servers, *self.elastic, (self.catch_all or OTHER_TOOLS, rest - guessed)]

    def _served(self, rest: float, guessed: float) -> Sized:
        """Servers get what the built-in tools leave over, unless that is too little to be them."""
        surplus, expected = rest - guessed, _total(self.servers)
        if self.servers_probed:
            # Agents wrap a schema in more or less of their own, which the bill shows.
            return _scaled(self.servers, min(_MOST_WRAPPING, surplus / expected)) if surplus > expected / 2 else []
        if not self.servers or surplus < _LEAST_SERVER_TOKENS * len(self.servers):
            return []
        return _scaled(self.servers, surplus / expected)


def _total(sized: Sized) -> float:
    return sum(tokens for _, tokens in sized)


def _scaled(sized: Sized, factor: float) -> Sized:
    return [(slot, tokens * factor) for slot, tokens in sized]


class Layouts:
    """Each layout is a frame fitted to one size, for one scenario."""

    def __init__(self, counter: TokenCounter) -> None:
        self._counter = counter
        self._measures: dict[tuple[str, str, Frame, str], Measure] = {}
        self._by_identity: dict[tuple[str, str, int, str], Measure] = {}
        self._pieces: dict[tuple[Piece, str], Sized] = {}
        self._fitted: dict[tuple[int, int], list[int]] = {}
        self._numbers: dict[Slot, int] = {}
        self._entries: list[tuple[int, int, float]] = []
        self.sizes: list[float] = []
        self.scenarios: list[int] = []
        self.inferred: set[Slot] = set()
        """Slots sized from the billed remainder."""

    def measure(self, install: Install, project: str, frame: Frame, model_family: str) -> Measure:
        """Sessions share their frames as objects, and hashing one with all its pieces is slow."""
        key = (install.id, project, id(frame), model_family)
        if (measure := self._by_identity.get(key)) is None:
            measure = self._by_identity[key] = self._measure(install, project, frame, model_family)
        return measure

    def _measure(self, install: Install, project: str, frame: Frame, model_family: str) -> Measure:
        key = (install.id, project, frame, model_family)
        if (measure := self._measures.get(key)) is None:
            measure = self._measures[key] = Measure()
            for piece in frame:
                if piece == CONFIGURED_SERVERS:
                    self._add_servers(measure, install, project, model_family)
                elif piece.elastic and not piece.tokens:
                    measure.catch_all = Slot(piece.part, piece.name)
                else:
                    (measure.elastic if piece.elastic else measure.logged).extend(self._slots(piece, model_family))
            measure.logged_tokens = _total(measure.logged)
        return measure

    def _add_servers(self, measure: Measure, install: Install, project: str, model_family: str) -> None:
        servers = [server for server in install.servers.values() if server.serves(project)]
        measure.servers_probed = bool(servers) and all(server.schemas for server in servers)
        usual = float(np.mean([s.tool_count for s in servers if s.tool_count] or [20]))
        for server in servers:
            if server.schemas:
                for tool, schema in server.schemas.items():
                    tokens = self._counter.count(schema, model_family, schema=True)
                    measure.servers.append((Slot(Part.TOOL_SCHEMAS, tool, server=server.name), tokens))
            else:
                slot = Slot(Part.TOOL_SCHEMAS, server.name, server=server.name)
                measure.servers.append((slot, (server.tool_count or usual) * _TOKENS_PER_TOOL))
                self.inferred.add(slot)

    def _slots(self, piece: Piece, model_family: str) -> Sized:
        if (piece, model_family) not in self._pieces:
            self._pieces[piece, model_family] = self._split(piece, model_family)
        return self._pieces[piece, model_family]

    def _split(self, piece: Piece, model_family: str) -> Sized:
        whole, is_schema = Slot(piece.part, piece.name, server=piece.server), piece.part is Part.TOOL_SCHEMAS
        if not piece.text:
            if piece.elastic and not piece.server:
                self.inferred.add(whole)
            return [(whole, piece.tokens * RATIOS[model_family][2 if is_schema else 0])]
        text, count = self._counter.text(piece.text), self._counter.count
        if piece.part is Part.CONTEXT_FILES:
            return [(whole._replace(block=block.key), count(block.text, model_family)) for block in blocks.split(text)]
        tokens = count(text, model_family, schema=is_schema)
        if piece.part is not Part.SKILLS:
            return [(whole, tokens)]
        entries = [
            (Slot(Part.SKILLS, entry[1]), count(entry[0], model_family)) for entry in _LISTED_SKILL.finditer(text)
        ]
        return [*entries, (whole, max(0.0, tokens - _total(entries)))]

    def layout(self, scenario: int, measure: Measure, fixed: float) -> int:
        """Sizes that differ only by the error in an opening message share a layout."""
        fitted = self._fitted.setdefault((scenario, id(measure)), [])
        for number in fitted:
            if abs(self.sizes[number] - fixed) <= _SAME_SIZE * fixed:
                return number
        number = len(self.sizes)
        fitted.append(number)
        self.sizes.append(fixed)
        self.scenarios.append(scenario)
        numbers = self._numbers
        self._entries += [
            (number, numbers.setdefault(slot, len(numbers)), tokens)
            for slot, tokens in measure.fit(fixed)
            if tokens > 0
        ]
        return number

    def table(self) -> tuple[list[Slot], Ints, Ints, Floats]:
        """The distinct slots, then the layout, the slot and the tokens of every entry."""
        layouts, slots, tokens = zip(*self._entries, strict=True) if self._entries else ((), (), ())
        return list(self._numbers), ints(layouts), ints(slots), np.array(tokens, np.float64)
