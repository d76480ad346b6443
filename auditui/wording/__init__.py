"""Every sentence that a user reads is a template in `en.yaml`, filled with typed values by `say`."""

from functools import cache
from numbers import Integral, Real
from typing import Any

import yaml

from auditui.model.facts import Fact
from auditui.model.quotes import Place
from auditui.settings import WORDING_FILE, YAML_LOADER
from auditui.text.mask import one_line
from auditui.text.words import fill

_LONGEST_NAME = 100


@cache
def templates() -> dict[str, Any]:
    """By `section.name`."""
    sections = yaml.load(WORDING_FILE.read_text(encoding="utf-8"), YAML_LOADER)
    found = {}
    for section, sentences in sections.items():
        for name, template in sentences.items():
            found[f"{section}.{name}"] = template
    return found


def has_template(key: str) -> bool:
    return key in templates()


def say(key: str, /, **values: object) -> str:
    """A key that has no template, or a template that lacks a value, raises `KeyError`."""
    return fill(templates()[key], **values)


def headings(key: str) -> list[str]:
    """Those of a table's columns."""
    return list(templates()[key])


def _storable(value: object) -> object:
    if isinstance(value, str):
        return one_line(value, _LONGEST_NAME)
    if isinstance(value, list):
        return [_storable(each) for each in value]
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real) or hasattr(value, "dtype"):
        return round(float(value), 4)  # type: ignore[arg-type]
    return value


def fact(key: str, place: Place | None = None, /, **values: object) -> Fact:
    """A line of evidence. Its names are masked, since the document holds them beside the sentence."""
    return Fact(key, {name: _storable(value) for name, value in values.items()}, place)


def sentence(fact: Fact) -> str:
    return say(fact.key, **fact.values)
