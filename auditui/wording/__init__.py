"""Every sentence that a user reads is a template in `en.yaml`, filled with typed values by `say`."""

from functools import cache
from pathlib import Path

import yaml

from auditui.settings import YAML_LOADER
from auditui.text.words import fill


@cache
def templates() -> dict[str, str]:
    """By `section.name`."""
    found = {}
    for path in sorted(Path(__file__).parent.glob("en*.yaml")):
        sections = yaml.load(path.read_text(encoding="utf-8"), YAML_LOADER)
        for section, sentences in sections.items():
            for name, template in sentences.items():
                found[f"{section}.{name}"] = template
    return found


def say(key: str, /, **values: object) -> str:
    """A key that has no template, or a template that lacks a value, raises `KeyError`."""
    return fill(templates()[key], **values)
