"""The usage with every input token traced to a slot of the fixed prompt or to a segment of the history."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from auditui.analysis.arrays import Floats, Ints, Mask, Members, distinct, ints, ratio, running, sums
from auditui.analysis.growth import Trace
from auditui.analysis.layouts import Layouts, Slot
from auditui.analysis.prices import OUTPUT, READ, Prices
from auditui.analysis.scenarios import Grouping, Scenario
from auditui.analysis.tokens import TokenCounter
from auditui.analysis.usage import Usage, amount_of
from auditui.model.amounts import Amount
from auditui.model.period import Period
from auditui.model.usage import Part, Talk


class Ledger(Usage):
    """A prompt has three layers: the fixed part, the history it resends, and what is new in it.

    The cache serves them in that order, so each layer has its own mean price in each request. The cost of a
    segment is then a difference of two running sums, however many requests carry it.
    """

    def __init__(self, grouping: Grouping, period: Period, prices: Prices, counter: TokenCounter) -> None:
        layouts = Layouts(counter)
        trace = Trace(grouping, layouts)
        super().__init__(grouping, period, prices)
        self.counter = counter
        self.fixed, self.scale = np.array(trace.fixed, np.float64), np.array(trace.scale, np.float64)
        self.layout, self.layout_scenario = ints(trace.layout), ints(layouts.scenarios)
        self.layout_size = np.array(layouts.sizes, np.float64)
        self.stretch = ratio(self.fixed, self.layout_size[self.layout])
        self.slots, self.entry_layout, self.entry_slot, self.entry_tokens = layouts.table()
        self.inferred = layouts.inferred

        self.segment_start, self.segment_end = ints(trace.start), ints(trace.end)
        self.segment_tokens, self.segment_part = np.array(trace.tokens), np.array(trace.part, np.int64)
        self.segment_talk: Ints = np.where(self.segment_part == Part.CONVERSATION, np.array(trace.talk, np.int64), -1)
        """Its kind of talk, or -1 for a segment that is not conversation."""
        self.segment_item = trace.item
        self.segment_is_remnant: Mask = np.zeros(len(trace.start), np.bool_)
        self.segment_is_remnant[trace.remnants] = True

        history, self.new = self.history(self.segment_tokens, self.segment_end)
        self.old = history - self.new
        everything = np.arange(self.size)
        uncached_rate = ratio(self.uncached_cost_at(self.rates, everything), self.prompt - self.read)
        cache, prices_of_layers = self.read, []
        for layer in (self.fixed, self.old, self.new):
            cached = np.minimum(cache, layer)
            cache = cache - cached
            prices_of_layers.append(
                ratio(cached * self.rates[:, READ] + (layer - cached) * uncached_rate, layer) * self.billed
            )
        self.fixed_price, self.old_price, self.new_price = prices_of_layers
        self.output_price = self.rates[:, OUTPUT] * self.billed
        self.uncached_rate = uncached_rate

    def history(self, tokens: Floats, ends: Ints, chosen: Ints | slice = slice(None)) -> tuple[Floats, Floats]:
        """Tokens of the chosen segments that each request carries, and those that it is the first to carry."""
        born = sums(self.segment_start[chosen], tokens[chosen], self.size + 1)
        alive = np.maximum(np.cumsum(born - sums(ends[chosen], tokens[chosen], self.size + 1))[:-1], 0)
        return alive * self.scale, np.minimum(born[:-1], alive) * self.scale

    @cached_property
    def segment_has_skill(self) -> Mask:
        return np.array([item is not None and item.skill != "" for item in self.segment_item], np.bool_)

    @cached_property
    def thinking(self) -> Floats:
        """Reasoning as billed, or as estimated where the provider does not report it."""
        return np.where(self.reasoning > 0, self.reasoning, np.minimum(self.thought, self.output))

    @cached_property
    def thinking_per_request(self) -> Floats:
        """The mean of each run."""
        return ratio(sums(self.run, self.thinking * self.billed, len(self.runs)), self.run_rows.counts)

    @cached_property
    def parts(self) -> tuple[Floats, Floats]:
        """Tokens and value by part and request."""
        tokens, value = np.zeros((len(Part), self.size)), np.zeros((len(Part), self.size))
        entry_part = ints(slot.part for slot in self.slots)[self.entry_slot]
        for part in distinct(np.append(entry_part, self.segment_part)).tolist():
            own = entry_part == part
            fixed = (
                sums(self.entry_layout[own], self.entry_tokens[own], len(self.layout_size))[self.layout] * self.stretch
            )
            alive, new = self.history(self.segment_tokens, self.segment_end, np.flatnonzero(self.segment_part == part))
            tokens[part] = (fixed + alive) * self.billed
            value[part] = fixed * self.fixed_price + (alive - new) * self.old_price + new * self.new_price
        for part, output in ((Part.OUTPUT, self.output - self.reasoning), (Part.REASONING, self.reasoning)):
            tokens[part], value[part] = output * self.billed, output * self.output_price
        return tokens, value

    @cached_property
    def talk(self) -> tuple[Floats, Floats]:
        """Tokens and value by kind of talk and request. They add up to the conversation in `parts`."""
        tokens = np.zeros((len(Talk), self.size))
        value = np.zeros((len(Talk), self.size))
        for kind in Talk:
            alive, new = self.history(self.segment_tokens, self.segment_end, np.flatnonzero(self.segment_talk == kind))
            tokens[kind] = alive * self.billed
            value[kind] = (alive - new) * self.old_price + new * self.new_price
        for split, whole in zip((tokens, value), self.parts, strict=True):
            split[Talk.SUMMARIES] += np.maximum(whole[Part.CONVERSATION] - split.sum(axis=0), 0)
        return tokens, value

    def part_amounts(self, rows: Ints) -> dict[Part, Amount]:
        tokens, value = self.parts
        return {part: self.amount(tokens[part, rows], value[part, rows], rows) for part in Part}

    @cached_property
    def _entry_spend(self) -> Floats:
        return self.entry_spend(self.billed)

    def entry_spend(self, times: Floats) -> Floats:
        """Requests, tokens, value, unpriced tokens and cost of each entry, with each request counted so many times."""
        sent, value = self.stretch * times, self.stretch * self.fixed_price * times
        weights = (times, sent, value, sent * ~self.priced, value * self.priced)
        spend = np.array([sums(self.layout, weight, len(self.layout_size))[self.entry_layout] for weight in weights])
        spend[1:] *= self.entry_tokens
        return spend

    def entries(self, scenarios: Iterable[Scenario]) -> Ints:
        """The entries of the layouts that these scenarios were billed for."""
        within = self._chosen(scenarios)
        return np.flatnonzero(within[self.layout_scenario[self.entry_layout]] & (self._entry_spend[0] > 0))

    def sent(self, entries: Ints) -> tuple[int, Amount]:
        """How many requests carried any of these entries, and what the entries cost."""
        _, first = np.unique(self.entry_layout[entries], return_index=True)
        return int(self._entry_spend[0, entries[first]].sum()), amount_of(
            *self._entry_spend[1:, entries].sum(axis=1).tolist()
        )

    def slots_at(self, entries: Ints) -> dict[Slot, Ints]:
        groups = Members(self.entry_slot[entries], len(self.slots), entries)
        return {self.slots[slot]: groups[slot] for slot in np.flatnonzero(groups.counts).tolist()}

    @cached_property
    def _segment_spend(self) -> Floats:
        """Times sent, then tokens, value, unpriced tokens and cost over each segment's life."""
        start, end = self.segment_start, self.segment_end
        sent, old, new = self.scale * self.billed, self.scale * self.old_price, self.scale * self.new_price
        first_and_later = (
            (self.billed,) * 2,
            (sent, sent),
            (new, old),
            (sent * ~self.priced,) * 2,
            (new * self.priced, old * self.priced),
        )
        spend = np.empty((len(first_and_later), len(start)))
        for life, (first, later) in zip(spend, first_and_later, strict=True):
            total = running(later)
            np.subtract(total.take(end), (total[:-1] - first + later).take(start), out=life)
        spend[:, end <= start] = 0
        spend[1:] *= self.segment_tokens
        return spend

    @property
    def segment_value(self) -> Floats:
        value: Floats = self._segment_spend[2]
        return value

    def resent(self, segments: Ints) -> tuple[int, Amount]:
        """How many times these segments were sent in all, and what that cost."""
        times, *spend = self._segment_spend[:, segments].sum(axis=1).tolist()
        return round(times), amount_of(*spend)
