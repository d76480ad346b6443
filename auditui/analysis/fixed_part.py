"""Divides each billed prompt into a fixed part and a history.

The fixed part is found at a session's first request, and it stays the same until something happens: other tools or
files, another model, a cut, or a prompt that falls or leaps. Only such requests are looked at one by one.
"""

from bisect import bisect_right
from dataclasses import dataclass, field

import numpy as np

from auditui.analysis.arrays import Floats, Ints, Mask, positions_of, running
from auditui.analysis.arrivals import MOST_DENSE, USUAL_DENSITY, Arrivals
from auditui.analysis.layouts import SizedPrompts
from auditui.analysis.openings import LEAST_OF_LOGGED, MUCH_TOKENS, fixed_at_openings
from auditui.analysis.usage import Usage
from auditui.model.requests import Cut

_LEAST_AFTER_A_CHANGE = 0.5
"""Other tools take away at most half of it. A greater fall is the history's."""
_REQUESTS_WHILE_STARTING = 3
"""A slow server's schemas join within this many requests."""
_DUST = 1e-6


@dataclass
class Changes:
    """What happens to the history before a request, by row. Resets are in the column `cut`."""

    dropped: dict[int, float] = field(default_factory=dict)
    """Tokens that went, where the log does not say which."""
    thinned: dict[int, float] = field(default_factory=dict)
    """The share that is left of everything."""
    inherited: dict[int, tuple[int, float]] = field(default_factory=dict)
    """The row whose history a session starts from, and the share of it that fits."""


@dataclass
class _Memory:
    """What one session has shown so far."""

    settled: int
    """Results before this row are no longer larger than they are stored."""
    sizes: dict[int, float] = field(default_factory=dict)
    """The fixed part that each fixed prompt had."""
    raised: float = 0
    """Schemas that joined late, and so can leave again."""
    lowered: float = 0
    """What a request without tools, such as a compaction, took off only for itself."""


class FixedPart:
    def __init__(self, usage: Usage, fixed_prompts: SizedPrompts, arrivals: Arrivals, parents: dict[int, int]) -> None:
        """`parents` has, for each session that starts from another's history, that session."""
        self._usage = usage
        self._fixed_prompts = fixed_prompts
        self._arrivals = arrivals
        self.changes = Changes()
        self.tokens: Floats = fixed_at_openings(usage, fixed_prompts, arrivals)[usage.session]
        self._kept = np.full(usage.size, np.nan)
        """The history that is left before a request, where that is not all of the previous one's."""
        self._kept[usage.session_first] = 0
        growth = np.diff(usage.prompt, prepend=0) / arrivals.scale
        self._oversize = running(self._oversize_of(growth))
        self._can_rise = self._where_tools_can_join()
        events = self._events(growth)
        for session in sorted({*events, *parents}):
            if session in parents:
                self._inherit(session, parents[session])
            self._follow(session, events.get(session, []))

    def growth(self) -> Floats:
        """The tokens that each request is the first to carry."""
        history = (self._usage.prompt - self.tokens) / self._arrivals.scale
        kept = np.where(np.isnan(self._kept), np.roll(history, 1), self._kept)
        growth: Floats = np.maximum(history - kept, 0)
        return growth

    def _oversize_of(self, growth: Floats) -> Floats:
        """An agent can send a result whole for one turn, and cut as it is stored from then on."""
        arrivals = self._arrivals
        items = arrivals.expected - arrivals.talk_size
        for_items = growth - USUAL_DENSITY * arrivals.talk_size - arrivals.thought
        is_oversize = arrivals.has_large_item & ~arrivals.is_first & (for_items > MOST_DENSE * items)
        return np.where(is_oversize, for_items - USUAL_DENSITY * items, 0)

    def _where_tools_can_join(self) -> Mask:
        """Unseen, that is: with a new prompt or while the session starts, and where the log does not list them."""
        usage = self._usage
        position = np.arange(usage.size) - usage.session_first[usage.session]
        is_a_moment_for_it = self._arrivals.is_new_run | (position < _REQUESTS_WHILE_STARTING)
        is_unlisted = self._fixed_prompts.is_open[self._fixed_prompts.of_row]
        can_join: Mask = is_a_moment_for_it & is_unlisted & (usage.cut == Cut.NONE)
        return can_join

    def _events(self, growth: Floats) -> dict[int, list[int]]:
        """By session, the rows at which the fixed part or the history may have changed."""
        arrivals = self._arrivals
        has_changed = _differs(self._fixed_prompts.of_row) | _differs(arrivals.scale) | (self._usage.cut != Cut.NONE)
        falls = growth < 0
        leaps = self._can_rise & arrivals.is_jump(growth) & (growth > MUCH_TOKENS)
        rows = np.flatnonzero(~arrivals.is_first & (has_changed | falls | leaps))
        events: dict[int, list[int]] = {}
        for row, session in zip(rows.tolist(), self._usage.session[rows].tolist(), strict=True):
            events.setdefault(session, []).append(row)
        return events

    def _rows_of(self, session: int) -> range:
        return positions_of(self._usage.session, session)

    def _history(self, row: int) -> float:
        return float((self._usage.prompt.item(row) - self.tokens.item(row)) / self._arrivals.scale.item(row))

    def _inherit(self, session: int, parent: int) -> None:
        """A fork or a review starts from its parent's split, resized to its own first prompt."""
        rows = self._rows_of(session)
        parents_rows = self._rows_of(parent)
        earlier = np.count_nonzero(self._usage.time[parents_rows] <= self._usage.time[rows.start])
        then = parents_rows[max(0, int(earlier) - 1)]
        history = self._history(then)
        room = self._usage.prompt[rows.start] - self.tokens[then] - self._arrivals.expected[rows.start]
        if room > 0 and history > _DUST:
            self.tokens[rows.start : rows.stop] = self.tokens[then]
            self._kept[rows.start] = min(room, history)
            self.changes.inherited[rows.start] = then, min(1.0, room / history)

    def _follow(self, session: int, events: list[int]) -> None:
        rows = self._rows_of(session)
        stops = [*events, rows.stop]
        memory = _Memory(settled=rows.start)
        row = stops[0]
        while row < rows.stop:
            fixed = self._step(row, memory)
            following = row + 1 if memory.lowered else stops[bisect_right(stops, row)]
            self.tokens[row:following] = fixed
            row = following

    def _step(self, row: int, memory: _Memory) -> float:
        """Returns the fixed part of this request, and notes what becomes of the history."""
        prompt: float = self._usage.prompt.item(row)
        scale: float = self._arrivals.scale.item(row)
        expected: float = self._arrivals.expected.item(row)
        fixed, kept = self._after_change(row, memory)
        growth = (prompt - fixed) / scale - kept
        if growth < -_DUST:
            fixed, kept = self._make_room(row, memory, fixed, kept, -growth)
        elif growth > expected:
            fixed += self._rise(row, memory, growth) * scale
        self._kept[row] = kept
        return fixed

    def _rise(self, row: int, memory: _Memory, growth: float) -> float:
        """The prompt grew by more than was appended. Returns how much of that is tools that came back or joined."""
        arrivals = self._arrivals
        expected: float = arrivals.expected.item(row)
        came_back = min(memory.lowered, growth - expected)
        memory.lowered -= came_back
        rest: float = growth - came_back - arrivals.thought.item(row)
        joined = rest - expected
        if self._can_rise[row] and joined > MUCH_TOKENS and arrivals.is_jump(rest, row):
            memory.raised += joined
            return came_back + joined
        return came_back

    def _after_change(self, row: int, memory: _Memory) -> tuple[float, float]:
        """The fixed part and the history that are left after a cut, or a change of tools, files or model."""
        prompt: float = self._usage.prompt.item(row)
        expected: float = self._arrivals.expected.item(row)
        cut = self._usage.cut.item(row)
        fixed: float = self.tokens.item(row - 1)
        kept = self._history(row - 1)
        fixed_prompt = self._fixed_prompts.of_row.item(row)
        has_other_prompt = fixed_prompt != self._fixed_prompts.of_row.item(row - 1)
        if cut == Cut.NONE and not has_other_prompt:
            return fixed, kept
        if cut == Cut.RESET:
            kept = 0
            memory.settled = row
        if has_other_prompt:
            fixed, kept = self._in_other_fixed_prompt(row, memory, fixed, kept)
        fixed = min(max(0.0, fixed), prompt)
        if cut == Cut.THINNED and kept > _DUST:
            room = max(0.0, (prompt - fixed) / self._arrivals.scale.item(row) - expected)
            self.changes.thinned[row] = min(1.0, room / kept)
            kept = min(kept, room)
            memory.settled = row
        if cut == Cut.RESET and not expected and not self._fixed_prompts.all[fixed_prompt].logged:
            return prompt, kept  # nothing is known of what it holds
        return fixed, kept

    def _in_other_fixed_prompt(self, row: int, memory: _Memory, fixed: float, kept: float) -> tuple[float, float]:
        number = self._fixed_prompts.of_row.item(row)
        number_before = self._fixed_prompts.of_row.item(row - 1)
        fixed_prompt = self._fixed_prompts.all[number]
        before = self._fixed_prompts.all[number_before]
        memory.sizes[number_before] = fixed
        memory.raised = 0
        memory.lowered = 0
        if number in memory.sizes:
            return memory.sizes[number], kept
        if not fixed_prompt.is_open and not before.is_open:
            return fixed + fixed_prompt.logged_tokens - before.logged_tokens, kept
        oversize = min(kept, self._oversize.item(row) - self._oversize.item(memory.settled))
        memory.settled = row
        kept -= self._drop(row, oversize)
        history = (kept + self._arrivals.expected.item(row)) * self._arrivals.scale.item(row)
        least = max(_LEAST_AFTER_A_CHANGE * fixed, LEAST_OF_LOGGED * fixed_prompt.logged_tokens)
        return max(self._usage.prompt.item(row) - history, least), kept

    def _make_room(self, row: int, memory: _Memory, fixed: float, kept: float, fall: float) -> tuple[float, float]:
        """The prompt fell although text was appended. Late schemas go first, then history, then the fixed part."""
        scale: float = self._arrivals.scale.item(row)
        wanted = fall + self._arrivals.expected.item(row)
        schemas = min(memory.raised, wanted, fixed / scale) if wanted > MUCH_TOKENS else 0
        memory.raised -= schemas
        history = self._drop(row, min(kept, wanted - schemas))
        still_too_much = max(0.0, fall - schemas - history)
        memory.lowered += still_too_much
        if self._arrivals.is_new_run[row]:
            memory.settled = row
        return max(0.0, fixed - (schemas + still_too_much) * scale), kept - history

    def _drop(self, row: int, tokens: float) -> float:
        if tokens > _DUST:
            self.changes.dropped[row] = self.changes.dropped.get(row, 0) + tokens
        return tokens


def _differs(column: Floats | Ints) -> Mask:
    """For each row, whether it differs from the one before."""
    differs: Mask = column != np.roll(column, 1)
    return differs
