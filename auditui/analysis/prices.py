"""API list prices, from genai-prices or the user's settings. A model that neither knows is unpriced, never free."""

import os
from functools import cached_property
from importlib.util import find_spec

import msgspec
import numpy as np

from auditui.analysis.arrays import Floats, Members, numbered
from auditui.analysis.price_list import Card, card_of, listed_card
from auditui.model.period import DAY
from auditui.scan.cache import Cache
from auditui.settings import Price

TOKEN_CLASSES = 5
FRESH, READ, WRITE, WRITE_1H, OUTPUT = range(TOKEN_CLASSES)
MILLION = 1e6
REGION_MARKUPS = {"": 1.0, "us": 1.1}
_HALF_HOUR = 1800


class Prices:
    """Loading the list is slow, so each look-up is cached for as long as the same list is installed."""

    def __init__(self, users_prices: dict[str, Price], store: Cache) -> None:
        self._own = users_prices
        self._store = store
        library = find_spec("genai_prices")
        self._installed = os.stat(library.origin).st_mtime_ns if library and library.origin else 0

    @cached_property
    def edition(self) -> str:
        """The list's name and version."""
        key = f"edition:{self._installed}"
        known = self._store.fact(key)
        if known is None:
            from importlib.metadata import version

            known = version("genai-prices").encode()
            self._store.store_fact(key, known)
        return f"genai-prices {known.decode()}"

    def card(self, model: str, tier: str, time: float) -> Card:
        """The prices on the day of this time."""
        return self._card(model, tier, time // DAY * DAY)

    def _card(self, model: str, tier: str, time: float) -> Card:
        names = (f"{model} ({tier})", model, model.partition("/")[2])
        price = next((self._own[name] for name in names if name in self._own), None)
        if price:
            return card_of(price.input, price.cache_read, price.cache_write, price.cache_write_1h, price.output)
        key = f"price:{self._installed}:{model}:{tier}:{time}"
        known = self._store.fact(key)
        if known is None:
            known = msgspec.msgpack.encode(listed_card(model, tier, time))
            self._store.store_fact(key, known)
        return msgspec.msgpack.decode(known, type=Card)

    def rates(self, model: str, tier: str, times: Floats, prompts: Floats) -> Floats:
        """Dollars per token for each request and token class; NaN for an unpriced model.

        A long prompt reprices its whole request, and a price holds from its date, so both are looked at per request.
        """
        rates = np.full((len(times), TOKEN_CLASSES), np.nan)
        if not len(times):
            return rates
        step = _HALF_HOUR if self.card(model, tier, times[0]).varies_within_a_day else DAY
        moments, moment = numbered(times, step)
        for start, chosen in zip(moments.tolist(), Members(moment, len(moments)), strict=True):
            card = self._card(model, tier, start)
            if card.rates:
                passed = np.maximum(np.searchsorted(card.thresholds, prompts[chosen]) - 1, 0)
                per_token = np.array(card.rates) / MILLION
                rates[chosen] = per_token.take(passed, axis=0)
        return rates
