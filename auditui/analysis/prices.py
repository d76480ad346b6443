"""API list prices, from genai-prices or the user's settings. A model that neither knows is unpriced, never free."""

import os
from datetime import UTC, datetime
from importlib.util import find_spec
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from auditui.analysis.arrays import Floats, distinct
from auditui.model.period import DAY
from auditui.scan.cache import Cache
from auditui.settings import Price

FRESH, READ, WRITE, WRITE_1H, OUTPUT = range(5)
_CONTEXTS = {
    "fast": {"speed": "fast", "service_tier": "fast"},
    "priority": {"service_tier": "priority"},
    "flex": {"service_tier": "flex"},
}
_LOCAL_PROVIDERS = ("ollama", "lmstudio", "vllm", "llamacpp")
_HALF_HOUR = 1800


class Card(Struct, array_like=True):
    """Dollars per million tokens of each class, for prompts above each threshold."""

    thresholds: list[int] = []
    rates: list[list[float]] = []
    varies_within_a_day: bool = False


def _card(*prices: Any) -> Card:
    """From the input, cache read, cache write, one-hour write and output prices; the cache prices may be None."""
    fresh, read, write, write_1h, output = prices
    write = fresh if write is None else write
    classes = [fresh, fresh if read is None else read, write, write if write_1h is None else write_1h, output]
    thresholds = sorted({0, *(tier.start for price in classes for tier in getattr(price, "tiers", ()))})

    def rate(price: Any, threshold: int) -> float:
        passed = [tier.price for tier in getattr(price, "tiers", ()) if tier.start <= threshold]
        return float(passed[-1] if passed else getattr(price, "base", price) or 0)

    return Card(thresholds, [[rate(price, threshold) for price in classes] for threshold in thresholds])


def _list_card(model: str, tier: str, time: float) -> Card:
    import genai_prices

    provider, _, name = model.partition("/") if "/" in model else ("", "", model)
    for provider_id in [] if provider in _LOCAL_PROVIDERS else dict.fromkeys([provider or None, None]):
        try:
            found = genai_prices.calc_price(
                genai_prices.Usage(input_tokens=1),
                name,
                provider_id=provider_id,
                genai_request_timestamp=datetime.fromtimestamp(time, UTC),
                price_context=_CONTEXTS.get(tier),
            )
        except LookupError:
            continue
        keys = ("input", "cache_read", "cache_write", "cache_write_1h", "output")
        card = _card(*(getattr(found.model_price, f"{key}_mtok", None) for key in keys))
        conditions = found.model.prices if isinstance(found.model.prices, list) else []
        card.varies_within_a_day = any(hasattr(price.constraint, "start_time") for price in conditions)
        return card
    return Card()


class Prices:
    def __init__(self, own: dict[str, Price], store: Cache) -> None:
        self._own, self._store = own, store
        library = find_spec("genai_prices")
        self._edition = os.stat(library.origin).st_mtime_ns if library and library.origin else 0

    def _card(self, model: str, tier: str, time: float) -> Card:
        if own := self._own.get(model) or self._own.get(model.partition("/")[2]):
            return _card(own.input, own.cache_read, own.cache_write, own.cache_write_1h, own.output)
        key = f"price:{self._edition}:{model}:{tier}:{time}"
        known = self._store.fact(key)
        if known is None:
            self._store.store_fact(key, known := msgspec.msgpack.encode(_list_card(model, tier, time)))
        return msgspec.msgpack.decode(known, type=Card)

    def rates(self, model: str, tier: str, times: Floats, prompts: Floats) -> Floats:
        """Dollars per token for each request and token class; NaN for an unpriced model.

        A long prompt reprices its whole request, and a price holds from its date, so both are looked at per request.
        """
        rates = np.full((len(times), 5), np.nan)
        step = _HALF_HOUR if len(times) and self._card(model, tier, times[0] // DAY * DAY).varies_within_a_day else DAY
        slots = times // step * step
        for slot in distinct(slots):
            card = self._card(model, tier, slot)
            if card.rates:
                chosen = slots == slot
                passed = np.maximum(np.searchsorted(card.thresholds, prompts[chosen]) - 1, 0)
                rates[chosen] = np.array(card.rates)[passed] / 1e6
        return rates
