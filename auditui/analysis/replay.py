"""Prices the period again with a fix made. Each fix acts on what the others left, so no token is claimed twice."""

from copy import copy
from typing import Any, NamedTuple

import numpy as np

from auditui.analysis.arrays import Floats, Ints, Members, distinct, filled, in_slices, joined, sums
from auditui.analysis.effects import (
    AddCost,
    CutEntries,
    CutHistory,
    CutSegments,
    CutThinking,
    CutWords,
    Effect,
    EndSegments,
    Reprice,
    SkipRequests,
)
from auditui.analysis.ledger import Ledger
from auditui.model.amounts import Amount

_NO_CHANGE = 1e-6


class Saving(NamedTuple):
    """Net of what the fix adds, so it can be below zero."""

    period: Amount
    weekly: Amount
    rows: Ints
    """The paid requests that the fix touches."""
    after: "Replay"


def _at_most(values: Any, where: Ints, most: Any) -> Any:
    lowered = values.copy()
    lowered[where] = np.minimum(values[where], most)
    return lowered


def _times(values: Floats, where: Ints, factor: Floats | float) -> Floats:
    scaled = values.copy()
    scaled[where] *= factor
    return scaled


class Replay:
    """The ledger with some fixes made. Replays share their arrays, so none is ever changed in place."""

    def __init__(self, ledger: Ledger, week: Floats) -> None:
        """`week` is how many times each request is expected to come again in a week."""
        self._ledger = ledger
        self._week = week
        self._rows_by_layout = Members(ledger.layout, len(ledger.layout_size))
        self._entry_tokens = ledger.entry_tokens
        self._segment_tokens = ledger.segment_tokens
        self._segment_end = ledger.segment_end
        self._cut_from_layout = np.zeros(len(ledger.layout_size))
        self._old = ledger.old
        self._new = ledger.new
        whole = filled(ledger.size, 1)
        self._history_kept = self._requests_kept = self._thinking_kept = self._words_kept = self._price_share = whole
        self._added_tokens = self._added_value = filled(ledger.size, 0)
        self._savings: dict[int, tuple[list[Effect], Amount, Amount]] = {}
        self.tokens = ledger.tokens
        self.value = ledger.value

    def with_fix(self, effects: list[Effect]) -> Saving:
        ledger = self._ledger
        after = copy(self)
        after._savings = {}
        rows = distinct(joined([after._apply(effect) for effect in effects]))
        rows = rows[ledger.billed[rows] > 0]
        after.tokens = self.tokens.copy()
        after.value = self.value.copy()
        for some in in_slices(len(rows)):
            after._price(rows[some])
        tokens = self.tokens[rows] - after.tokens[rows]
        value = self.value[rows] - after.value[rows]
        week = self._week[rows]
        period = ledger.amount(tokens, value, rows)
        weekly = ledger.amount(tokens * week, value * week, rows)
        self._savings[id(effects)] = (effects, period, weekly)  # the list is held, so its id stays
        return Saving(period, weekly, rows, after)

    def saving_of(self, effects: list[Effect]) -> tuple[Amount, Amount]:
        """In the period and in a week. Checks and ranking ask this of the same fix, so the answer is kept."""
        if id(effects) not in self._savings:
            self.with_fix(effects)
        _, period, weekly = self._savings[id(effects)]
        return period, weekly

    def weekly_spend(self, rows: Ints) -> Amount:
        week = self._week[rows]
        return self._ledger.amount(self.tokens[rows] * week, self.value[rows] * week, rows)

    def output(self, rows: Ints) -> Floats:
        thinking = self._ledger.thinking[rows]
        words = self._ledger.output[rows] - thinking
        return thinking * self._thinking_kept[rows] + words * self._words_kept[rows]

    def _apply(self, effect: Effect) -> Ints:
        """Returns the rows that have to be priced again."""
        match effect:
            case CutEntries(entries, keep):
                return self._cut_entries(entries, keep)
            case CutSegments(segments, keep):
                tokens = _at_most(self._segment_tokens, segments, self._ledger.segment_tokens[segments] * keep)
                return self._change_segments(segments, tokens, self._segment_end)
            case EndSegments(segments, at):
                return self._change_segments(segments, self._segment_tokens, _at_most(self._segment_end, segments, at))
            case CutHistory(rows, keep):
                self._history_kept = _at_most(self._history_kept, rows, keep)
            case SkipRequests(rows, keep):
                self._requests_kept = _at_most(self._requests_kept, rows, keep)
            case CutThinking(rows, keep):
                self._thinking_kept = _at_most(self._thinking_kept, rows, keep)
            case CutWords(rows, keep):
                self._words_kept = _at_most(self._words_kept, rows, keep)
            case Reprice(rows, share):
                self._price_share = _times(self._price_share, rows, share)
            case AddCost(rows, tokens, value):
                self._added_tokens = self._added_tokens + sums(rows, tokens, self._ledger.size)
                self._added_value = self._added_value + sums(rows, value, self._ledger.size)
        return effect.rows

    def _cut_entries(self, entries: Ints, keep: float) -> Ints:
        ledger = self._ledger
        before = self._entry_tokens[entries]
        self._entry_tokens = _at_most(self._entry_tokens, entries, ledger.entry_tokens[entries] * keep)
        layouts = ledger.entry_layout[entries]
        cut = sums(layouts, before - self._entry_tokens[entries], len(ledger.layout_size))
        self._cut_from_layout = self._cut_from_layout + cut
        return joined(self._rows_by_layout[layout] for layout in distinct(layouts).tolist())

    def _change_segments(self, segments: Ints, tokens: Floats, ends: Ints) -> Ints:
        cut, cut_from_new = self._ledger.history(self._segment_tokens, self._segment_end, segments)
        history_left, new_left = self._ledger.history(tokens, ends, segments)
        cut -= history_left
        cut_from_new -= new_left
        del history_left, new_left
        self._segment_tokens = tokens
        self._segment_end = ends
        self._new = np.maximum(self._new - cut_from_new, 0)
        self._old = np.maximum(self._old - (cut - cut_from_new), 0)
        return np.flatnonzero(cut > _NO_CHANGE)

    def _price(self, rows: Ints) -> None:
        ledger = self._ledger
        from_fixed = np.minimum(
            self._cut_from_layout[ledger.layout[rows]] * ledger.layout_scale[rows], ledger.fixed[rows]
        )
        from_old = ledger.old[rows] - self._old[rows] * self._history_kept[rows]
        from_new = ledger.new[rows] - self._new[rows]
        from_output = ledger.output[rows] - self.output(rows)
        saved = (
            from_fixed * ledger.fixed_price[rows]
            + from_old * ledger.old_price[rows]
            + from_new * ledger.new_price[rows]
            + from_output * ledger.output_price[rows]
        )
        tokens = ledger.tokens[rows] - from_fixed - from_old - from_new - from_output + self._added_tokens[rows]
        value = (ledger.value[rows] - saved + self._added_value[rows]) * self._price_share[rows]
        self.tokens[rows] = tokens * self._requests_kept[rows]
        self.value[rows] = value * self._requests_kept[rows]
