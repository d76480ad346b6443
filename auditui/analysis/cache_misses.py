"""Prompts that could have come from the cache and did not, and what a warm or a cold token costs."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from auditui.analysis.arrays import Floats, Ints, Mask, ratio
from auditui.analysis.ledger import Ledger
from auditui.analysis.prices import FRESH, READ, WRITE

_LEAST_CACHED_TOKENS = 1024
"""Providers cache no less."""
_USUAL_DISCOUNT = 0.1
"""What a cached token costs against an uncached one. It stands in for a model with no price, for ranking only."""


def cached_rate(ledger: Ledger, rows: Ints) -> Floats:
    """What a token that is sent again costs. On a route that never caches, that is the full price."""
    caches = ledger.route_reads_cache[ledger.route[rows]]
    rate: Floats = np.where(caches, ledger.rate(READ, rows), ledger.rate(FRESH, rows))
    return rate


def uncached_rate(ledger: Ledger, rows: Ints) -> Floats:
    """What a token costs the first time, with the fee for writing it to the cache where the route has one."""
    writes = ledger.route_writes_cache[ledger.route[rows]]
    listed = np.where(writes, ledger.rate(WRITE, rows), ledger.rate(FRESH, rows))
    rate: Floats = np.maximum(listed, ledger.uncached_rate[rows])
    return rate


@dataclass
class Misses:
    """One element for each request that extends the one before it on the same model."""

    rows: Ints
    gap: Floats
    """Seconds since the request before."""
    missed: Mask
    lost: Floats
    """Tokens that were paid for again."""
    extra: Floats
    """What they cost above the price of cached ones."""

    def only(self, chosen: Mask) -> "Misses":
        return Misses(self.rows[chosen], self.gap[chosen], self.missed[chosen], self.lost[chosen], self.extra[chosen])

    @property
    def share_missed(self) -> float:
        return float(ratio(self.missed.sum(), len(self.rows)))


def find_misses(ledger: Ledger, rows: Ints, least_tokens: float) -> Misses:
    rows = rows[rows > 0]
    follows = (ledger.session[rows] == ledger.session[rows - 1]) & (ledger.route[rows] == ledger.route[rows - 1])
    rows = rows[follows & (ledger.cut[rows] == 0) & ~ledger.is_share[rows]]
    reusable = np.minimum(ledger.prompt[rows - 1], ledger.prompt[rows])
    lost = reusable - ledger.read[rows]
    missed = (lost >= least_tokens) & (lost > reusable / 2)
    lost = np.where(missed, lost, 0)
    paid = ledger.uncached_rate[rows]
    cached = np.where(ledger.priced[rows], ledger.rate(READ, rows), _USUAL_DISCOUNT * paid)
    gap = ledger.time[rows] - ledger.time[rows - 1]
    return Misses(rows, gap, missed, lost, lost * np.maximum(paid - cached, 0))


class Pattern(StrEnum):
    """Where most of the missed prompts stopped matching the cache."""

    NOTHING_CACHED = "nothing-cached"
    AT_NEW_PROMPTS = "at-new-prompts"
    AFTER_THE_SET_UP = "after-the-set-up"


def pattern_of(ledger: Ledger, misses: Misses) -> Pattern:
    rows = misses.rows
    half = misses.lost.sum() / 2
    if misses.lost[ledger.read[rows] < _LEAST_CACHED_TOKENS].sum() > half:
        return Pattern.NOTHING_CACHED
    if misses.lost[ledger.run[rows] != ledger.run[rows - 1]].sum() > half:
        return Pattern.AT_NEW_PROMPTS
    return Pattern.AFTER_THE_SET_UP
