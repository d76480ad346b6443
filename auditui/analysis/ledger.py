"""The usage with every input token traced to a slot of the fixed prompt or to a segment of the history."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from auditui.analysis.arrays import (
    EVERY_ROW,
    Floats,
    Ints,
    Mask,
    Members,
    between,
    distinct,
    filled,
    in_slices,
    ints,
    narrowed,
    ratio,
    running,
    sums,
)
from auditui.analysis.arrivals import Arrivals
from auditui.analysis.fixed_part import FixedPart
from auditui.analysis.grouping import Grouping, group
from auditui.analysis.growth import NONE, share_out
from auditui.analysis.layouts import Layouts, SizedPrompts, Slot
from auditui.analysis.lifetimes import Lifetimes
from auditui.analysis.prices import OUTPUT, READ, Prices
from auditui.analysis.scenarios import Scenario
from auditui.analysis.tokens import TokenCounter
from auditui.analysis.usage import Usage, amount_of
from auditui.model.amounts import Amount
from auditui.model.period import Period
from auditui.model.setup import Install
from auditui.model.usage import Item, Part, Talk
from auditui.text import blocks
from auditui.text.mask import mask

_COST_PLACES = 8
_MANY_REQUESTS = 70_000
"""From here on, memory counts for more than speed: the vocabulary is unloaded, and parts are not kept."""


class Spend(NamedTuple):
    """With an entry for each request."""

    tokens: Floats
    value: Floats

    def plus(self, other: "Spend") -> "Spend":
        return Spend(self.tokens + other.tokens, self.value + other.value)


class Ledger(Usage):
    """A prompt has three layers: the fixed part, the history it resends, and what is new in it.

    The cache serves them in that order, so each layer has its own mean price in each request. The cost of a
    segment is then a difference of two running sums, however many requests carry it.
    """

    def __init__(self, installs: list[Install], period: Period, prices: Prices, counter: TokenCounter) -> None:
        self.counter = counter
        grouping = group(installs, period)
        fixed_prompts = SizedPrompts(grouping, counter)
        self._is_large = len(fixed_prompts.of_row) > _MANY_REQUESTS
        self._parts: dict[Part, Spend] = {}
        if self._is_large:
            _count_context_files(installs, counter)
            counter.unload()
        super().__init__(grouping, period, prices)
        arrivals = Arrivals(self, grouping.rows)
        parents = _continued(grouping)
        del grouping  # it holds every request once more
        self._trace(fixed_prompts, arrivals, parents)
        del arrivals
        self._lay_out(fixed_prompts)
        self._price_layers()

    def _trace(self, fixed_prompts: SizedPrompts, arrivals: Arrivals, parents: dict[int, int]) -> None:
        """For each request, `fixed + scale x (the segments that it carries)` equals its billed prompt."""
        fixed = FixedPart(self, fixed_prompts, arrivals, parents)
        self.fixed = fixed.tokens
        self.scale = arrivals.scale
        changes = fixed.changes
        growth = fixed.growth()
        del fixed  # it holds several columns
        lifetimes = Lifetimes(self, arrivals, share_out(self, arrivals, growth, list(changes.inherited)), changes)
        segments, self.segment_end, self.segment_is_leftover = lifetimes.result()
        self.segment_start = segments.start
        self.segment_tokens = segments.tokens
        self.segment_part: Ints = segments.part
        self.segment_talk: Ints = segments.talk
        """Its kind of talk, or -1 for a segment that is not conversation."""
        self.segment_item = narrowed(np.append(arrivals.sent_items, NONE))[segments.item]
        """The number of its item, or -1."""

    def example_of(self, segment: int) -> Item:
        """Only the pattern of its item, for a segment that has one."""
        return self.items.example(self.segment_item.item(segment))

    def item_of(self, segment: int) -> Item | None:
        number = self.segment_item.item(segment)
        return None if number == NONE else self.items[number]

    def _lay_out(self, fixed_prompts: SizedPrompts) -> None:
        layouts = Layouts(fixed_prompts, self.scenario, self.fixed)
        self.inferred = fixed_prompts.inferred
        self.layout = layouts.of_row
        self.layout_scenario = layouts.scenario
        self.layout_size = layouts.size
        self.layout_scale = ratio(self.fixed, self.layout_size[self.layout])
        self.slots = layouts.slots
        self.entry_layout = layouts.entry_layout
        self.entry_slot = layouts.entry_slot
        self.entry_tokens = layouts.entry_tokens

    def _price_layers(self) -> None:
        history, self.new = self.history(self.segment_tokens, self.segment_end, slice(None))
        self.old = history - self.new
        self.uncached_rate = ratio(self.uncached_cost_at(self.rates(), EVERY_ROW), self.prompt - self.read)
        self.output_price = self.rate(OUTPUT) * self.billed
        self.fixed_price = self._mean_price(self.fixed, self.read)
        self.old_price = self._mean_price(self.old, self.read - self.fixed)
        self.new_price = self._mean_price(self.new, self.read - self.fixed - self.old)

    def _mean_price(self, layer: Floats, cache_left: Floats) -> Floats:
        cached = np.clip(cache_left, 0, layer)
        cost = cached * self.rate(READ) + (layer - cached) * self.uncached_rate
        return ratio(cost, layer) * self.billed

    def history(
        self, tokens: Floats, ends: Ints, chosen: Ints | slice, rows: slice = EVERY_ROW
    ) -> tuple[Floats, Floats]:
        """Tokens of the chosen segments that each request carries, and those that it is the first to carry.

        `rows` are those of whole sessions, which the segments belong to.
        """
        first, stop, _ = rows.indices(self.size)
        edges = stop - first + 1
        sizes = tokens[chosen]
        born = sums(self.segment_start[chosen] - first, sizes, edges)
        ended = sums(ends[chosen] - first, sizes, edges)
        alive = np.cumsum(born - ended)[:-1]
        np.maximum(alive, 0, out=alive)
        new = np.minimum(born[:-1], alive, out=born[:-1])
        alive *= self.scale[rows]
        new *= self.scale[rows]
        return alive, new

    @cached_property
    def route_reads_cache(self) -> Mask:
        return sums(self.route, self.read, len(self.routes)) > 0

    @cached_property
    def route_writes_cache(self) -> Mask:
        return sums(self.route, self.write, len(self.routes)) > 0

    @cached_property
    def thinking_per_request(self) -> Floats:
        """The mean of each run."""
        return ratio(sums(self.run, self.thinking * self.billed, len(self.runs)), self.run_rows.counts)

    def part(self, part: Part) -> Spend:
        spend = self._parts.get(part) or self._work_out(part)
        if not self._is_large:
            self._parts[part] = spend
        return spend

    def _work_out(self, part: Part) -> Spend:
        if part in (Part.OUTPUT, Part.REASONING):
            output = self.reasoning if part is Part.REASONING else self.output - self.reasoning
            return Spend(output * self.billed, output * self.output_price)
        return self._fixed_spend(part).plus(self._history_spend(self.segment_part == part))

    def input_of_run(self, part: Part, run: int) -> Floats:
        """The tokens of this part in each paid request of one run."""
        rows = self.run_rows[run]
        session = self.session.item(rows[0])
        session_rows = between(self.session, session, session + 1)
        segments = between(self.segment_start, session_rows.start, session_rows.stop)
        in_part = segments.start + np.flatnonzero(self.segment_part[segments] == part)
        history, _ = self.history(self.segment_tokens, self.segment_end, in_part, session_rows)
        in_history: Floats = history[rows - session_rows.start]
        return self._fixed_tokens(part, rows) + in_history

    def talk(self, kind: Talk) -> Spend:
        """All kinds add up to the part that is conversation."""
        spend = self._history_spend(self.segment_talk == kind)
        if kind is Talk.SUMMARIES:  # a request that is sent a conversation to summarize has it as its fixed part
            return spend.plus(self._fixed_spend(Part.CONVERSATION))
        return spend

    @cached_property
    def _layout_tokens(self) -> dict[Part, Floats]:
        """How many tokens of each part each layout has."""
        entry_part = ints(slot.part for slot in self.slots).astype(np.int8)[self.entry_slot]
        found = {}
        for part in Part:
            is_in_part = entry_part == part
            found[part] = sums(self.entry_layout[is_in_part], self.entry_tokens[is_in_part], len(self.layout_size))
        return found

    def _fixed_spend(self, part: Part) -> Spend:
        if not self._layout_tokens[part].any():
            return self._nothing
        sent = self._fixed_tokens(part, EVERY_ROW)
        return Spend(sent * self.billed, sent * self.fixed_price)

    def _fixed_tokens(self, part: Part, rows: Ints | slice) -> Floats:
        return self._layout_tokens[part][self.layout[rows]] * self.layout_scale[rows]

    def _history_spend(self, chosen: Mask) -> Spend:
        if not chosen.any():
            return self._nothing
        sent, new = self.history(self.segment_tokens, self.segment_end, np.flatnonzero(chosen))
        return Spend(sent * self.billed, (sent - new) * self.old_price + new * self.new_price)

    @property
    def _nothing(self) -> Spend:
        return Spend(filled(self.size, 0), filled(self.size, 0))

    @cached_property
    def _layout_requests(self) -> Floats:
        return sums(self.layout, self.billed, len(self.layout_size))

    @cached_property
    def _layout_spend(self) -> Floats:
        """For one token in each layout, the four figures of an amount: tokens, value, unpriced tokens and cost."""
        sent = self.layout_scale * self.billed
        value = sent * self.fixed_price
        figures = (sent, value, sent * self._is_unpriced, value * self.priced)
        return np.array([sums(self.layout, figure, len(self.layout_size)) for figure in figures])

    def entries(self, scenarios: Iterable[Scenario]) -> Ints:
        """The entries of the layouts that these scenarios were billed for."""
        is_chosen = self._chosen(scenarios)[self.layout_scenario] & (self._layout_requests > 0)
        return np.flatnonzero(is_chosen[self.entry_layout])

    def sent(self, entries: Ints) -> tuple[int, Amount]:
        """How many requests carried any of these entries, and what the entries cost."""
        layouts = self.entry_layout[entries]
        requests = int(self._layout_requests[distinct(layouts)].sum())
        figures = self._layout_spend[:, layouts] * self.entry_tokens[entries]
        return requests, amount_of(*figures.sum(axis=1).tolist())

    def slots_at(self, entries: Ints) -> dict[Slot, Ints]:
        groups = Members(self.entry_slot[entries], len(self.slots), entries)
        return {self.slots[slot]: groups[slot] for slot in np.flatnonzero(groups.counts).tolist()}

    @cached_property
    def segment_value(self) -> Floats:
        """What each segment cost over its life."""
        later = running(self.scale * self.old_price)
        is_billed = self.billed > 0
        value = self.segment_tokens.copy()
        for some in in_slices(len(value)):
            value[some] *= self._over_life(some, later, is_billed)
        return value

    def _over_life(self, segments: Ints | slice, later: Floats, is_counted: Mask) -> Floats:
        """The value of one token of each. `later` is a running sum of its value once it is old."""
        start = self.segment_start[segments]
        end = self.segment_end[segments]
        first = self.scale[start] * self.new_price[start] * is_counted[start]
        return np.where(end > start, first + later[end] - later[start + 1], 0)

    @cached_property
    def _running_sends(self) -> tuple[Floats, Floats]:
        """Running sums of the billed requests, and of the tokens that they bill for one of a segment."""
        return running(self.billed), running(self.scale * self.billed)

    @cached_property
    def _running_unpriced(self) -> tuple[Floats, Floats]:
        """Running sums of the value and the tokens that unpriced requests have for one token of an old segment."""
        unpriced = self.scale * ~self.priced
        return running(unpriced * self.old_price), running(unpriced * self.billed)

    def resent(self, segments: Ints) -> tuple[int, Amount]:
        """How many times these segments were sent in all, and what that cost."""
        start = self.segment_start[segments]
        end = self.segment_end[segments]
        sizes = self.segment_tokens[segments]
        requests, tokens = self._running_sends
        times = round(float((requests[end] - requests[start]).sum()))
        sent = float(sizes @ (tokens[end] - tokens[start]))
        value = float(self.segment_value[segments].sum())
        if not self._is_unpriced.any():
            return times, amount_of(sent, value, 0, value)
        later_value, unpriced_tokens = self._running_unpriced
        unpriced = float(sizes @ (unpriced_tokens[end] - unpriced_tokens[start]))
        cost = value - float(sizes @ self._over_life(segments, later_value, self._is_unpriced))
        return times, amount_of(sent, value, unpriced, max(0.0, round(cost, _COST_PLACES)))

    @cached_property
    def _is_unpriced(self) -> Mask:
        return ~self.priced


def _count_context_files(installs: list[Install], counter: TokenCounter) -> None:
    """The checks will ask for these, and would load the vocabulary again when memory is fullest."""
    for install in installs:
        for file in install.files.values():
            for block in blocks.split(mask(file.text)):
                counter.count(block.text)


def _continued(grouping: Grouping) -> dict[int, int]:
    """For each session that starts from an earlier one's history, the position of that one."""
    sessions = grouping.sessions
    wanted = {session.continues for session in sessions.examples} - {""}
    if not wanted:
        return {}
    latest: dict[tuple[int, str], int] = {}
    parents = {}
    for position, own_id in enumerate(sessions.values("id")):
        session = sessions.example(position)
        install = grouping.install_of.item(position)
        if (install, session.continues) in latest:
            parents[position] = latest[install, session.continues]
        if (session.logged_id or own_id) in wanted:
            latest[install, session.logged_id or own_id] = position
    return parents
