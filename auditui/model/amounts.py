"""Tokens and what they cost."""

from collections.abc import Iterable

from msgspec import Struct

_SHARE_PLACES = 4
_NOTICEABLE_SHARE = 0.005


class Amount(Struct):
    tokens: int = 0
    cost: float | None = 0.0
    """API-equivalent dollars for the priced tokens; None when none of them is priced."""
    unpriced_tokens: int = 0
    weight: float = 0.0
    """What it is ranked by: its cost, with unpriced tokens at the mean price of the others."""

    @property
    def is_partly_priced(self) -> bool:
        return self.cost is not None and self.unpriced_tokens > _NOTICEABLE_SHARE * self.tokens

    def share_of(self, whole: "Amount") -> float:
        """By cost, or by tokens where nothing has a cost."""
        share = self.weight / whole.weight if whole.weight else self.tokens / max(1, whole.tokens)
        return round(share, _SHARE_PLACES)

    def per(self, count: float) -> "Amount":
        return Amount(
            round(self.tokens / count),
            self.cost and self.cost / count,
            round(self.unpriced_tokens / count),
            self.weight / count,
        )


class Totals(Amount):
    requests: int = 0
    fresh_input: int = 0
    cache_read: int = 0
    cache_write: int = 0
    output: int = 0
    reasoning: int = 0
    cache_write_1h: int = 0

    @property
    def input(self) -> int:
        return self.fresh_input + self.cache_read + self.cache_write


def total(amounts: Iterable[Amount]) -> Amount:
    """Its cost is unknown only when that of every part is."""
    parts = list(amounts)
    costs = [part.cost for part in parts if part.cost is not None]
    return Amount(
        tokens=sum(part.tokens for part in parts),
        cost=round(sum(costs), 6) if costs or not parts else None,
        unpriced_tokens=sum(part.unpriced_tokens for part in parts),
        weight=round(sum(part.weight for part in parts), 6),
    )
