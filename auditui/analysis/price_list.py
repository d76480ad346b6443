"""Finds a model in the genai-prices list, however a gateway, a cloud or a plan spells it."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from enum import IntEnum
from functools import cache
from typing import Any

from msgspec import Struct

_CLASSES = ("input", "cache_read", "cache_write", "cache_write_1h", "output")
_LOCAL_PROVIDERS = re.compile(r"ollama|lm-?studio|vllm|sglang|llama[.-]?cpp|llamafile|mlx|\blocal(?:host|ai)?\b")
_LOCAL_TAG = re.compile(r":(?:latest|e?[\d.]+b)\b")
"""How Ollama names the size of a model."""
_FREE = re.compile(r"[-:]free$")
_PROVIDER_NAMES = {
    "zai": re.compile(r"z[.-]?ai\b|zhipu|bigmodel"),
    "minimax": re.compile(r"minimax"),
    "moonshotai": re.compile(r"kimi"),
    "anthropic": re.compile(r"claude"),
    "fireworks": re.compile(r"fireworks"),
    "together": re.compile(r"together"),
    "azure": re.compile(r"azure"),
    "deepseek": re.compile(r"deepseek"),
}
"""The spellings that the list does not know itself."""
_BEDROCK_ID = re.compile(r"(?:[a-z-]+\.)?(?:anthropic|amazon|meta|mistral|deepseek|qwen|openai|moonshot|minimax|zai)\.")
_OPTIONS = re.compile(r"\[\w+\]$|:(?:thinking|nitro|floor|exacto|online)$")
_CLOUD_ENDING = re.compile(r"@\w+$|-v\d+(?::\d+)?$")
_HOUR_WRITE_FACTOR = 2
"""Anthropic's price for a one-hour cache write, in input prices. Resellers pass it on, and the list can lack it."""
_SEARCHES_PER_PRICE = 1000


class PriceSource(IntEnum):
    """Where a price comes from."""

    PROVIDER = 0
    """The list has it for the provider in use, or the user gave it."""
    MAKER = 1
    RESELLER = 2
    LATER_TIER = 3
    """The list has the tier only from a later date."""


class Card(Struct, array_like=True):
    """Dollars per million tokens of each class, for prompts above each threshold. No rates mean no price."""

    thresholds: list[int] = []
    rates: list[list[float]] = []
    per_search: float = 0
    varies_within_a_day: bool = False
    source: PriceSource = PriceSource.PROVIDER


def card_of(fresh: Any, read: Any, write: Any, write_1h: Any, output: Any) -> Card:
    """Each price is a number or has tiers. One that is None is that of the plainer class."""
    read = fresh if read is None else read
    write = fresh if write is None else write
    write_1h = write if write_1h is None else write_1h
    prices = (fresh, read, write, write_1h, output)
    thresholds = sorted({0, *(tier.start for price in prices for tier in getattr(price, "tiers", ()))})
    return Card(thresholds, [[_rate(price, threshold) for price in prices] for threshold in thresholds])


def _rate(price: Any, threshold: int) -> float:
    passed = [tier.price for tier in getattr(price, "tiers", ()) if tier.start <= threshold]
    return float(passed[-1] if passed else getattr(price, "base", price) or 0)


def listed_card(model: str, tier: str, time: float) -> Card:
    if _FREE.search(model.lower()):
        return card_of(0, 0, 0, 0, 0)
    found = _find(model.lower())
    if found is None:
        return Card()
    entry, source = found
    moment = datetime.fromtimestamp(time, UTC)
    card = _tier_card(entry, tier, moment) if tier else _card_at(entry, moment, None)
    card.source = max(card.source, source)
    conditions = entry.prices if isinstance(entry.prices, list) else []
    card.varies_within_a_day = any(hasattr(price.constraint, "start_time") for price in conditions)
    return card


def _card_at(entry: Any, moment: datetime, context: dict[str, str] | None) -> Card:
    prices = entry.get_prices(moment, context)
    fresh, read, write, write_1h, output = (getattr(prices, f"{name}_mtok", None) for name in _CLASSES)
    card = card_of(fresh, read, write, write_1h, output)
    if write_1h is None and "claude" in entry.id:
        for rates in card.rates:
            rates[_CLASSES.index("cache_write_1h")] = _HOUR_WRITE_FACTOR * rates[_CLASSES.index("input")]
    card.per_search = _rate(getattr(prices, "web_searches_kcount", None), 0) / _SEARCHES_PER_PRICE
    return card


def _tier_card(entry: Any, tier: str, moment: datetime) -> Card:
    """No price if the list has none for the tier: the standard one would be wrong."""
    variants = [variant for variant in entry.price_variants or () if list(variant.when.values()) == [tier]]
    for variant in variants:
        if variant.constraint is None or variant.constraint.active(moment):
            return _card_at(entry, moment, variant.when)
    dated = [variant for variant in variants if hasattr(variant.constraint, "start_date")]
    if not dated:
        return Card()
    first = min(dated, key=lambda variant: variant.constraint.start_date)
    later = datetime.combine(first.constraint.start_date, datetime.min.time(), UTC)
    in_tier = _card_at(entry, later, first.when).rates[0]
    standard = _card_at(entry, later, None).rates[0]
    markups = [dear / usual if usual else 1 for dear, usual in zip(in_tier, standard, strict=True)]
    card = _card_at(entry, moment, None)
    card.rates = [[rate * markup for rate, markup in zip(rates, markups, strict=True)] for rates in card.rates]
    card.source = PriceSource.LATER_TIER
    return card


@cache
def _find(model: str) -> tuple[Any, PriceSource] | None:
    """A model on the user's own machine has no list price, whatever it is called."""
    from genai_prices import Usage, calc_price

    *providers, name = _OPTIONS.sub("", model).split("/")
    if _LOCAL_TAG.search(name) or any(_LOCAL_PROVIDERS.search(provider) for provider in providers):
        return None
    for provider, spelling, source in _candidates(providers, name):
        try:
            return calc_price(Usage(), spelling, provider_id=provider).model, source
        except LookupError:
            continue
    return None


def _candidates(providers: list[str], name: str) -> Iterator[tuple[str | None, str, PriceSource]]:
    """A provider's id, or None for the model's maker, with a spelling to look for there. The surest come first."""
    plain = _plain_name(name)
    for position, provider in enumerate(providers):
        known = next((known for known, spellings in _PROVIDER_NAMES.items() if spellings.match(provider)), provider)
        source = PriceSource.PROVIDER if position == 0 else PriceSource.MAKER
        if provider != "litellm":  # the list would take it for the maker
            yield known, "/".join([*providers[position + 1 :], name]), source
            yield known, plain, source
    if _BEDROCK_ID.match(name):
        yield "aws", name, PriceSource.PROVIDER
    source = PriceSource.MAKER if providers or _BEDROCK_ID.match(name) else PriceSource.PROVIDER
    maker = "zai" if plain.startswith("glm-") else None  # the list's own choice has the prices of mainland China
    yield maker, name, source
    yield maker, plain, source
    for listed in _resold_as(plain):
        yield "openrouter", listed, PriceSource.RESELLER


def _plain_name(name: str) -> str:
    """As the maker writes it."""
    if prefix := _BEDROCK_ID.match(name):
        name = name[prefix.end() :]
    if "claude-" not in name:
        return name
    name = _CLOUD_ENDING.sub("", name[name.index("claude-") :]).removesuffix("-thinking").replace(".", "-")
    return re.sub(r"^claude-(4(?:-\d)?)-(opus|sonnet|haiku)", r"claude-\2-\1", name)


def _resold_as(name: str) -> list[str]:
    from genai_prices.data_snapshot import get_snapshot

    reseller = get_snapshot().find_provider(None, "openrouter", None)
    return [entry.id for entry in reseller.models if entry.id.lower().endswith(f"/{name}")]
