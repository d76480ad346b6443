"""Cheap measures of text, for where a tokenizer would be too slow."""

import hashlib
import re
from functools import cache
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

CHARS_PER_TOKEN = 3.6
IMAGE_TOKENS = 1500.0
_TOKENS_PER_EXTRA_BYTE = 0.15
_SAMPLE_CHARS = 256
_OLDER_CLAUDE = re.compile(r"claude-(?:[23]|\w+-4(?:[-.][0-6])?(?:$|[-@\[:]\d{6}|[\[@:]|-v\d|-thinking|-latest))")


class Ratios(NamedTuple):
    """A family of models' tokens for each o200k token."""

    english: float
    other_scripts: float
    json: float
    tool_output: float


RATIOS = {
    "o200k": Ratios(1.0, 1.0, 1.0, 1.0),
    "claude-3": Ratios(1.13, 1.46, 1.18, 1.2),
    "claude-4.7": Ratios(1.54, 1.57, 1.72, 1.45),
}


@cache
def family(model: str) -> str:
    """Which tokenizer a model has."""
    if "claude-" not in model.rpartition("/")[2]:
        return "o200k"
    return "claude-3" if _OLDER_CLAUDE.search(model) else "claude-4.7"


def estimate(text: str) -> float:
    """Rough o200k tokens. Only proportions matter: billed growth sets the scale."""
    if text.isascii():
        return len(text) / CHARS_PER_TOKEN
    sample = text[:: len(text) // _SAMPLE_CHARS + 1]
    extra_bytes = len(sample.encode("utf-8", "replace")) / len(sample) - 1
    return len(text) * (1 / CHARS_PER_TOKEN + extra_bytes * _TOKENS_PER_EXTRA_BYTE)


def digest(text: str) -> str:
    """Saved audits and undo records hold these, so the method is fixed."""
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:16]


def checksum(content: str | bytes) -> int:
    """Far quicker than a digest, and kept only in the cache."""
    if isinstance(content, str):  # in the encoding that is closest to how Python holds it
        content = content.encode("ascii" if content.isascii() else "utf-16", "replace")
    return xxh3_64_intdigest(content)


def checksum_of(*values: object) -> int:
    return checksum(repr(values))


def text_key(text: str) -> str:
    return f"{checksum(text):x}"
