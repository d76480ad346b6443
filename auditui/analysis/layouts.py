"""Splits the fixed part of a prompt into slots, and fits them to its billed size."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from auditui.analysis.arrays import Floats, Ints, Mask, combined, ints, narrowed, ratio, sums
from auditui.analysis.grouping import Grouping
from auditui.analysis.tokens import TokenCounter
from auditui.model.setup import Install
from auditui.model.usage import CONFIGURED_SERVERS, FixedPrompt, Part, Piece
from auditui.text import blocks
from auditui.text.size import RATIOS, family

_LISTED_SKILL = re.compile(r"^[ \t]*- ([^\s:]+(?::[^\s:]+)?)(?::.*)?$\n?", re.MULTILINE)
_MOST_SCALE = 1.15
"""Logged pieces are stretched this far to meet the bill; what is still missing then is unexplained."""
_MOST_WRAPPING = 1.6
"""An agent's own wrapping makes a schema at most this many times as large."""
_LEAST_OF_GUESSED = 0.1
"""Where less than this share is left for the built-in pieces, the files on disk have grown since."""
_LEAST_SERVER_TOKENS = 400
_TOKENS_PER_TOOL = 150
_USUAL_TOOL_COUNT = 20
_SAME_SIZE = 0.02
"""Sizes within this share differ only by the error in an opening message."""


class Slot(NamedTuple):
    """The smallest thing that a fix can take out of every request."""

    part: Part
    name: str
    block: str = ""
    server: str = ""


OTHER_TOOLS = Slot(Part.TOOL_SCHEMAS, "other tools")
UNEXPLAINED = Slot(Part.UNEXPLAINED, "not logged")
Sized = list[tuple[Slot, float]]


@dataclass
class SizedPrompt:
    """A fixed prompt's pieces in one model family's tokens, by how they yield to the billed size."""

    logged: Sized = field(default_factory=list)
    guessed: Sized = field(default_factory=list)
    servers: Sized = field(default_factory=list)
    are_servers_probed: bool = False
    catch_all: Slot | None = None
    logged_tokens: float = 0

    @property
    def is_open(self) -> bool:
        """The log does not show all of it."""
        return bool(self.guessed or self.catch_all)

    def fit(self, fixed: float) -> Sized:
        rest = fixed - self.logged_tokens
        if not self.is_open:
            scale = fixed / max(1.0, self.logged_tokens)
            if self.logged and scale <= _MOST_SCALE:
                return _scaled(self.logged, scale)
            return [*self.logged, (UNEXPLAINED, rest)]
        guessed = _total(self.guessed)
        if rest < _LEAST_OF_GUESSED * guessed:
            return _scaled([*self.logged, *self.guessed], fixed / (self.logged_tokens + guessed))
        servers = self._fit_servers(rest - guessed)
        rest -= _total(servers)
        most = guessed if self.catch_all else guessed * _MOST_SCALE
        if guessed and rest <= most:
            return [*self.logged, *servers, *_scaled(self.guessed, rest / guessed)]
        return [*self.logged, *servers, *self.guessed, (self.catch_all or OTHER_TOOLS, rest - guessed)]

    def _fit_servers(self, surplus: float) -> Sized:
        """Servers get what the built-in tools leave over, unless that is too little to be them."""
        expected = _total(self.servers)
        least = expected / 2 if self.are_servers_probed else _LEAST_SERVER_TOKENS * len(self.servers)
        if not self.servers or surplus < least:
            return []
        scale = surplus / expected
        return _scaled(self.servers, min(_MOST_WRAPPING, scale) if self.are_servers_probed else scale)


def _total(sized: Sized) -> float:
    return sum(tokens for _, tokens in sized)


def _scaled(sized: Sized, factor: float) -> Sized:
    return [(slot, tokens * factor) for slot, tokens in sized]


class SizedPrompts:
    """The fixed prompt of every request, with its pieces counted."""

    def __init__(self, grouping: Grouping, counter: TokenCounter) -> None:
        self._counter = counter
        self._numbers: dict[tuple[str, str, FixedPrompt, str], int] = {}
        self._slots: dict[tuple[Piece, str], Sized] = {}
        self.all: list[SizedPrompt] = []
        self.inferred: set[Slot] = set()
        """Slots sized from the billed remainder."""
        self.of_row: Ints = self._number_rows(grouping)
        self.is_open: Mask = np.array([fixed_prompt.is_open for fixed_prompt in self.all], np.bool_)
        self.logged_tokens: Floats = np.array([fixed_prompt.logged_tokens for fixed_prompt in self.all], np.float64)

    def _number_rows(self, grouping: Grouping) -> Ints:
        """Only a row that differs from the one before it is looked up."""
        session = grouping.rows.session
        position = narrowed(grouping.rows.column("fixed_prompt"))
        chosen = grouping.rows.chosen_options
        families = [family(options.model) for options in grouping.rows.options]
        is_new = np.ones(len(session), np.bool_)
        is_new[1:] = (session[1:] != session[:-1]) | (position[1:] != position[:-1]) | (chosen[1:] != chosen[:-1])
        # Sessions share their fixed prompts as objects, and hashing one with all its pieces is slow.
        by_identity: dict[tuple[int, int, str], int] = {}
        patterns = grouping.sessions.pattern.data
        fixed_prompts = grouping.sessions.values("fixed_prompts")
        numbers = []
        for owner, place, option in zip(session[is_new].data, position[is_new].data, chosen[is_new].data, strict=True):
            fixed_prompt = fixed_prompts[owner][place]
            key = (patterns[owner], id(fixed_prompt), families[option])
            if key not in by_identity:
                install = grouping.installs[grouping.install_of[owner]]
                project = grouping.sessions.example(owner).project
                by_identity[key] = self._number(install, project, fixed_prompt, families[option])
            numbers.append(by_identity[key])
        return narrowed(ints(numbers)[np.cumsum(is_new) - 1])

    def _number(self, install: Install, project: str, fixed_prompt: FixedPrompt, model_family: str) -> int:
        key = (install.id, project, fixed_prompt, model_family)
        if key not in self._numbers:
            self._numbers[key] = len(self.all)
            self.all.append(self._sized(install, project, fixed_prompt, model_family))
        return self._numbers[key]

    def _sized(self, install: Install, project: str, fixed_prompt: FixedPrompt, model_family: str) -> SizedPrompt:
        sized = SizedPrompt()
        for piece in fixed_prompt:
            if piece == CONFIGURED_SERVERS:
                self._add_servers(sized, install, project, model_family)
            elif piece.is_guessed and not piece.tokens:
                sized.catch_all = Slot(piece.part, piece.name)
            elif piece.is_guessed:
                sized.guessed += self._slots_of(piece, model_family)
            else:
                sized.logged += self._slots_of(piece, model_family)
        sized.logged_tokens = _total(sized.logged)
        return sized

    def _add_servers(self, sized: SizedPrompt, install: Install, project: str, model_family: str) -> None:
        servers = [server for server in install.servers.values() if server.serves(project)]
        sized.are_servers_probed = bool(servers) and all(server.schemas for server in servers)
        known_counts = [server.tool_count for server in servers if server.tool_count]
        usual_count = float(np.mean(known_counts or [_USUAL_TOOL_COUNT]))
        for server in servers:
            for tool, schema in server.schemas.items():
                tokens = self._counter.count(schema, model_family, schema=True)
                sized.servers.append((Slot(Part.TOOL_SCHEMAS, tool, server=server.name), tokens))
            if not server.schemas:
                slot = Slot(Part.TOOL_SCHEMAS, server.name, server=server.name)
                sized.servers.append((slot, (server.tool_count or usual_count) * _TOKENS_PER_TOOL))
                self.inferred.add(slot)

    def _slots_of(self, piece: Piece, model_family: str) -> Sized:
        if (piece, model_family) not in self._slots:
            self._slots[piece, model_family] = self._split(piece, model_family)
        return self._slots[piece, model_family]

    def _split(self, piece: Piece, model_family: str) -> Sized:
        whole = Slot(piece.part, piece.name, server=piece.server)
        is_schema = piece.part is Part.TOOL_SCHEMAS
        if not piece.text:
            if piece.is_guessed and not piece.server:
                self.inferred.add(whole)
            ratios = RATIOS[model_family]
            return [(whole, piece.tokens * (ratios.json if is_schema else ratios.english))]
        text = self._counter.text(piece.text)
        count = self._counter.count
        if piece.part is Part.CONTEXT_FILES:
            return [(whole._replace(block=block.key), count(block.text, model_family)) for block in blocks.split(text)]
        tokens = count(text, model_family, schema=is_schema)
        if piece.part is not Part.SKILLS:
            return [(whole, tokens)]
        listed = [
            (Slot(Part.SKILLS, entry[1]), count(entry[0], model_family)) for entry in _LISTED_SKILL.finditer(text)
        ]
        return [*listed, (whole, max(0.0, tokens - _total(listed)))]


class Layouts:
    """A layout is a fixed prompt fitted to one size, for one scenario. An entry is one slot of one layout."""

    def __init__(self, fixed_prompts: SizedPrompts, scenario: Ints, fixed: Floats) -> None:
        """`scenario` and `fixed` are those of each row."""
        size_class = (np.log1p(fixed) / np.log1p(_SAME_SIZE)).astype(np.int64)
        kinds = combined(scenario, fixed_prompts.of_row, size_class)
        _, first_rows, layout = np.unique(kinds, return_index=True, return_inverse=True)
        self.of_row = narrowed(layout)
        self.scenario: Ints = scenario[first_rows]
        self.size: Floats = ratio(sums(layout, fixed, len(first_rows)), np.bincount(layout))
        numbers: dict[Slot, int] = {}
        layouts = []
        slots = []
        sizes = []
        for number, (fixed_prompt, size) in enumerate(
            zip(fixed_prompts.of_row[first_rows].tolist(), self.size.tolist(), strict=True)
        ):
            for slot, tokens in fixed_prompts.all[fixed_prompt].fit(size):
                if tokens > 0:
                    layouts.append(number)
                    slots.append(numbers.setdefault(slot, len(numbers)))
                    sizes.append(tokens)
        self.slots = list(numbers)
        self.entry_layout = narrowed(ints(layouts))
        self.entry_slot = narrowed(ints(slots))
        self.entry_tokens: Floats = np.array(sizes, np.float64)
