"""Turns one record of a log into a struct, however oddly an agent or a relay wrote it."""

import json
import re
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")
_PLACE = re.compile(r" - at `\$(.+)`$")
_STEP = re.compile(r"\.(?P<key>[^.\[]+)|\[(?P<position>[^\]]+)\]")
_NEVER_DROPPED = ("message", "payload", "info", "usage", "tokens")
"""A record without these would lose its usage in silence, and so would one without a count."""
_MOST_ODD_VALUES = 200


def decoder_of(shape: type[T]) -> "msgspec.json.Decoder[T]":
    """Not strict, since a proxy or an export can write a count as `12.0` or `"12"`."""
    return msgspec.json.Decoder(shape, strict=False)


ANY_JSON: "msgspec.json.Decoder[Any]" = msgspec.json.Decoder()


def decode(decoder: "msgspec.json.Decoder[T]", record: bytes | str) -> T:
    """Agents write JSON that strict parsers refuse (half an emoji, NaN, a BOM), so such a record gets a second try."""
    try:
        return decoder.decode(record)
    except ValueError:
        text = record if isinstance(record, str) else record.decode("utf-8-sig", "replace")
        return _without_odd_values(decoder, json.loads(text, parse_constant=lambda _: None))


def _without_odd_values(decoder: "msgspec.json.Decoder[T]", data: Any) -> T:
    """A value of an unexpected type is dropped, so that it does not take the rest of its record with it."""
    for _ in range(_MOST_ODD_VALUES):
        try:
            return decoder.decode(json.dumps(data, ensure_ascii=False).encode("utf-8", "replace"))
        except msgspec.ValidationError as error:
            place = _PLACE.search(str(error))
            if place is None or str(error).startswith("Expected `int"):
                raise
            _drop(data, place[1])
    raise ValueError("too many odd values")


def _drop(data: Any, place: str) -> None:
    *parents, last = (step["key"] or int(step["position"]) for step in _STEP.finditer(place))
    for step in parents:
        data = data[step]
    if last in _NEVER_DROPPED and data[last] is not None:
        raise ValueError("usage of an unknown form")
    del data[last]
