"""Prices the period again with changes applied. Changes commute, so no token is ever claimed twice."""

from collections.abc import Iterable
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np

from auditui.analysis.arrays import Floats, Ints, running, sums
from auditui.analysis.changes import (
    CapSegments,
    Change,
    CutOutput,
    CutSlots,
    EndSegments,
    Reprice,
    SkipRequests,
    StartFresh,
)
from auditui.analysis.ledger import Ledger
from auditui.analysis.usage import amount_of
from auditui.model.amounts import Amount


def _lowered(values: Any, where: Ints, to: Any) -> Any:
    values = values.copy()
    values[where] = np.minimum(values[where], to)
    return values


class Replay:
    """The ledger under some changes. `after` makes a new one, and works out again only the layers that changed."""

    def __init__(self, ledger: Ledger, week: Floats) -> None:
        """`week` is how many times each request is expected to recur in the coming week."""
        self._ledger, self._week = ledger, week
        self._entries, self._segments, self._ends = ledger.entry_tokens, ledger.segment_tokens, ledger.segment_end
        self._fresh_starts: tuple[StartFresh, ...] = ()
        self._kept = np.ones(ledger.size)
        self._thinking, self._words = ledger.thinking, ledger.output - ledger.thinking
        self._shares: dict[str, Floats] = {}
        self._fixed, self._old, self._new = ledger.fixed, ledger.old, ledger.new
        self._total()

    def after(self, changes: Iterable[Change]) -> "Replay":
        replay, kinds = copy(self), set()
        for change in changes:
            replay._apply(change)
            kinds.add(type(change))
        ledger = self._ledger
        if CutSlots in kinds:
            cut = sums(ledger.entry_layout, ledger.entry_tokens - replay._entries, len(ledger.layout_size))
            replay._fixed = np.maximum(ledger.fixed - cut[ledger.layout] * ledger.stretch, 0)
        if kinds & {CapSegments, EndSegments, StartFresh}:
            replay._resend()
        replay._total()
        return replay

    def _apply(self, change: Change) -> None:
        ledger = self._ledger
        match change:
            case CutSlots(entries, keep):
                self._entries = _lowered(self._entries, entries, ledger.entry_tokens[entries] * keep)
            case CapSegments(segments, tokens):
                self._segments = _lowered(self._segments, segments, tokens)
            case EndSegments(segments, at):
                self._ends = _lowered(self._ends, segments, at)
            case SkipRequests(rows, keep):
                self._kept = _lowered(self._kept, rows, keep)
            case StartFresh():
                self._fresh_starts += (change,)
            case CutOutput(rows, keep, reasoning=True):
                self._thinking = _lowered(self._thinking, rows, ledger.thinking[rows] * keep)
            case CutOutput(rows, keep):
                self._words = _lowered(self._words, rows, (ledger.output - ledger.thinking)[rows] * keep)
            case Reprice(lever, rows, share):
                self._shares = self._shares | {
                    lever: _lowered(self._shares.get(lever, np.ones(ledger.size)), rows, share)
                }

    def _resend(self) -> None:
        ledger = self._ledger
        history, self._new = ledger.history(self._segments, self._ends)
        sent = history.copy()
        if self._fresh_starts:
            born = running(sums(ledger.segment_start, self._segments, ledger.size))
            for start in self._fresh_starts:
                rows = start.rows
                recent = np.minimum(history[rows], (born[rows + 1] - born[start.since]) * ledger.scale[rows])
                sent[rows] = np.minimum(sent[rows], history[rows] - start.share * (history[rows] - recent))
        self._old = np.maximum(sent - self._new, 0)

    def _total(self) -> None:
        ledger, output = self._ledger, self._thinking + self._words
        self.tokens = (self._fixed + self._old + self._new + output) * ledger.billed * self._kept
        value = self._fixed * ledger.fixed_price + self._old * ledger.old_price + self._new * ledger.new_price
        self.value = (value + output * ledger.output_price) * self._kept
        for share in self._shares.values():
            self.value *= share

    def saving_over(self, before: "Replay") -> tuple[Amount, Amount]:
        """What the period would have cost less, and what the coming week should."""
        tokens, value = np.maximum(before.tokens - self.tokens, 0), np.maximum(before.value - self.value, 0)
        return self._ledger.amount(tokens, value), self._ledger.amount(tokens * self._week, value * self._week)

    @cached_property
    def _weekly_entries(self) -> Floats:
        return self._ledger.entry_spend(self._week)[1:]

    def weekly_entry_spend(self, entries: Ints) -> Amount:
        """What these entries of the fixed prompt will cost in a week, with no change made."""
        return amount_of(*self._weekly_entries[:, entries].sum(axis=1).tolist())

    def weekly_spend(self, rows: Ints) -> Amount:
        return self._ledger.amount(self.tokens[rows] * self._week[rows], self.value[rows] * self._week[rows], rows)
