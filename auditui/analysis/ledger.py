"""The usage with every input token traced to a slot of the fixed prompt or to a segment of the history."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from auditui.analysis.arrays import Floats, Ints, Mask, Members, distinct, ints, ratio, running, sums
from auditui.analysis.arrivals import Arrivals
from auditui.analysis.fixed_part import FixedPart
from auditui.analysis.growth import NONE, share_out
from auditui.analysis.layouts import Layouts, SizedFrames, Slot
from auditui.analysis.lifetimes import Lifetimes
from auditui.analysis.prices import OUTPUT, READ, Prices
from auditui.analysis.scenarios import Grouping, Scenario
from auditui.analysis.tokens import TokenCounter
from auditui.analysis.usage import Usage, amount_of
from auditui.model.amounts import Amount
from auditui.model.period import Period
from auditui.model.usage import Part, Talk

# The first rows of `entry_spend`.
_TIMES = 0
_TOKENS = 1
_COST_PLACES = 8
_MANY_REQUESTS = 30_000
"""From here on, the ledger needs the memory that the vocabulary holds."""


class Ledger(Usage):
    """A prompt has three layers: the fixed part, the history it resends, and what is new in it.

    The cache serves them in that order, so each layer has its own mean price in each request. The cost of a
    segment is then a difference of two running sums, however many requests carry it.
    """

    def __init__(self, grouping: Grouping, period: Period, prices: Prices, counter: TokenCounter) -> None:
        self.counter = counter
        frames = SizedFrames(grouping, counter)
        if len(frames.of_row) > _MANY_REQUESTS:
            counter.unload()
        super().__init__(grouping, period, prices)
        self._trace(grouping, frames)
        self._lay_out(frames)
        self._price_layers()

    def _trace(self, grouping: Grouping, frames: SizedFrames) -> None:
        """For each request, `fixed + scale x (the segments that it carries)` equals its billed prompt."""
        arrivals = Arrivals(self, grouping.rows)
        fixed = FixedPart(self, frames, arrivals, _continued(grouping))
        self.fixed = fixed.tokens
        self.scale = arrivals.scale
        changes = fixed.changes
        growth = fixed.growth()
        del fixed  # it holds several columns
        lifetimes = Lifetimes(self, arrivals, share_out(self, arrivals, growth, list(changes.inherited)), changes)
        segments, self.segment_end, self.segment_is_remnant = lifetimes.result()
        self.segment_start = segments.start
        self.segment_tokens = segments.tokens
        self.segment_part: Ints = segments.part.astype(np.int64)
        self.segment_talk: Ints = segments.talk.astype(np.int64)
        """Its kind of talk, or -1 for a segment that is not conversation."""
        items = arrivals.items
        self.segment_item = [None if item == NONE else items[item] for item in segments.item.data]

    def _lay_out(self, frames: SizedFrames) -> None:
        layouts = Layouts(frames, self.scenario, self.fixed)
        self.inferred = frames.inferred
        self.layout = layouts.of_row
        self.layout_scenario = layouts.scenario
        self.layout_size = layouts.size
        self.stretch = ratio(self.fixed, self.layout_size[self.layout])
        self.slots = layouts.slots
        self.entry_layout = layouts.entry_layout
        self.entry_slot = layouts.entry_slot
        self.entry_tokens = layouts.entry_tokens

    def _price_layers(self) -> None:
        history, self.new = self.history(self.segment_tokens, self.segment_end)
        self.old = history - self.new
        self.uncached_rate = ratio(self.uncached_cost_at(self.rates, slice(None)), self.prompt - self.read)
        self.output_price = self.rates[:, OUTPUT] * self.billed
        self.fixed_price = self._mean_price(self.fixed, self.read)
        self.old_price = self._mean_price(self.old, self.read - self.fixed)
        self.new_price = self._mean_price(self.new, self.read - self.fixed - self.old)

    def _mean_price(self, layer: Floats, cache_left: Floats) -> Floats:
        cached = np.clip(cache_left, 0, layer)
        cost = cached * self.rates[:, READ] + (layer - cached) * self.uncached_rate
        return ratio(cost, layer) * self.billed

    def history(self, tokens: Floats, ends: Ints, chosen: Ints | slice = slice(None)) -> tuple[Floats, Floats]:
        """Tokens of the chosen segments that each request carries, and those that it is the first to carry."""
        sizes = tokens[chosen]
        born = sums(self.segment_start[chosen], sizes, self.size + 1)
        alive = np.maximum(np.cumsum(born - sums(ends[chosen], sizes, self.size + 1))[:-1], 0)
        return alive * self.scale, np.minimum(born[:-1], alive) * self.scale

    @cached_property
    def segment_has_skill(self) -> Mask:
        return np.array([item is not None and item.skill != "" for item in self.segment_item], np.bool_)

    @cached_property
    def thinking_per_request(self) -> Floats:
        """The mean of each run."""
        return ratio(sums(self.run, self.thinking * self.billed, len(self.runs)), self.run_rows.counts)

    @cached_property
    def parts(self) -> tuple[Floats, Floats]:
        """Tokens and value by part and request."""
        tokens = np.zeros((len(Part), self.size))
        value = np.zeros((len(Part), self.size))
        for part in distinct(self._entry_part).tolist():
            tokens[part], value[part] = self._fixed_spend(part)
        for part in distinct(self.segment_part).tolist():
            own_tokens, own_value = self._history_spend(self.segment_part == part)
            tokens[part] += own_tokens
            value[part] += own_value
        for part, output in ((Part.OUTPUT, self.output - self.reasoning), (Part.REASONING, self.reasoning)):
            if output.any():
                tokens[part] = output * self.billed
                value[part] = output * self.output_price
        return tokens, value

    @cached_property
    def talk(self) -> tuple[Floats, Floats]:
        """Tokens and value by kind of talk and request. They add up to the conversation in `parts`."""
        tokens = np.zeros((len(Talk), self.size))
        value = np.zeros((len(Talk), self.size))
        for kind in distinct(self.segment_talk).tolist():
            if kind != NONE:
                tokens[kind], value[kind] = self._history_spend(self.segment_talk == kind)
        if Part.CONVERSATION in self._entry_part:  # a request that is sent a conversation to summarize
            own_tokens, own_value = self._fixed_spend(Part.CONVERSATION)
            tokens[Talk.SUMMARIES] += own_tokens
            value[Talk.SUMMARIES] += own_value
        return tokens, value

    @cached_property
    def _entry_part(self) -> Ints:
        return ints(slot.part for slot in self.slots)[self.entry_slot]

    def _fixed_spend(self, part: int) -> tuple[Floats, Floats]:
        own = self._entry_part == part
        by_layout = sums(self.entry_layout[own], self.entry_tokens[own], len(self.layout_size))
        sent = by_layout[self.layout] * self.stretch
        return sent * self.billed, sent * self.fixed_price

    def _history_spend(self, chosen: Mask) -> tuple[Floats, Floats]:
        sent, new = self.history(self.segment_tokens, self.segment_end, np.flatnonzero(chosen))
        return sent * self.billed, (sent - new) * self.old_price + new * self.new_price

    def part_amounts(self, rows: Ints) -> dict[Part, Amount]:
        tokens, value = self.parts
        return {part: self.amount(tokens[part, rows], value[part, rows], rows) for part in Part}

    @cached_property
    def _entry_spend(self) -> Floats:
        return self.entry_spend(self.billed)

    def entry_spend(self, times: Floats) -> Floats:
        """Requests, tokens, value, unpriced tokens and cost of each entry, with each request counted so many times."""
        sent = self.stretch * times
        value = sent * self.fixed_price
        weights = (times, sent, value, sent * ~self.priced, value * self.priced)
        spend = np.array([sums(self.layout, weight, len(self.layout_size))[self.entry_layout] for weight in weights])
        spend[_TOKENS:] *= self.entry_tokens
        return spend

    def entries(self, scenarios: Iterable[Scenario]) -> Ints:
        """The entries of the layouts that these scenarios were billed for."""
        within = self._chosen(scenarios)
        return np.flatnonzero(within[self.layout_scenario[self.entry_layout]] & (self._entry_spend[_TIMES] > 0))

    def sent(self, entries: Ints) -> tuple[int, Amount]:
        """How many requests carried any of these entries, and what the entries cost."""
        _, first = np.unique(self.entry_layout[entries], return_index=True)
        requests = int(self._entry_spend[_TIMES, entries[first]].sum())
        return requests, amount_of(*self._entry_spend[_TOKENS:, entries].sum(axis=1).tolist())

    def slots_at(self, entries: Ints) -> dict[Slot, Ints]:
        groups = Members(self.entry_slot[entries], len(self.slots), entries)
        return {self.slots[slot]: groups[slot] for slot in np.flatnonzero(groups.counts).tolist()}

    @cached_property
    def segment_value(self) -> Floats:
        """What each segment cost over its life."""
        first = self.scale * self.new_price
        later = running(self.scale * self.old_price)
        return self._over_life(slice(None), first, later) * self.segment_tokens

    def _over_life(self, segments: Ints | slice, first: Floats, later: Floats) -> Floats:
        """`first` is per row, for the request that brings a segment. `later` is a running sum, for the others."""
        start = self.segment_start[segments]
        end = self.segment_end[segments]
        return np.where(end > start, first[start] + later[end] - later[start + 1], 0)

    @cached_property
    def _running_sends(self) -> tuple[Floats, Floats]:
        """Running sums of the billed requests, and of the tokens that they bill for one of a segment."""
        return running(self.billed), running(self.scale * self.billed)

    @cached_property
    def _running_unpriced(self) -> tuple[Floats, Floats, Floats]:
        """For one token of a segment on unpriced requests: its first value, and running sums of value and tokens."""
        unpriced = self.scale * ~self.priced
        return unpriced * self.new_price, running(unpriced * self.old_price), running(unpriced * self.billed)

    def resent(self, segments: Ints) -> tuple[int, Amount]:
        """How many times these segments were sent in all, and what that cost."""
        start = self.segment_start[segments]
        end = self.segment_end[segments]
        sizes = self.segment_tokens[segments]
        requests, tokens = self._running_sends
        times = round(float((requests[end] - requests[start]).sum()))
        sent = float(sizes @ (tokens[end] - tokens[start]))
        value = float(self.segment_value[segments].sum())
        if self._is_all_priced:
            return times, amount_of(sent, value, 0, value)
        first_value, later_value, unpriced_tokens = self._running_unpriced
        unpriced = float(sizes @ (unpriced_tokens[end] - unpriced_tokens[start]))
        cost = value - float(sizes @ self._over_life(segments, first_value, later_value))
        return times, amount_of(sent, value, unpriced, max(0.0, round(cost, _COST_PLACES)))

    @cached_property
    def _is_all_priced(self) -> bool:
        return bool(self.priced.all())


def _continued(grouping: Grouping) -> dict[int, int]:
    """For each session that starts from an earlier one's history, the position of that one."""
    wanted = {session.continues for session in grouping.sessions} - {""}
    latest: dict[tuple[str, str], int] = {}
    parents = {}
    for position, session in enumerate(grouping.sessions if wanted else []):
        install = grouping.installs[position].id
        if (install, session.continues) in latest:
            parents[position] = latest[install, session.continues]
        if (session.logged_id or session.id) in wanted:
            latest[install, session.logged_id or session.id] = position
    return parents
