"""Cheap measures of text, for where a tokenizer would be too slow."""

import hashlib

from xxhash import xxh3_64_intdigest

CHARS_PER_TOKEN = 3.6
IMAGE_TOKENS = 1500.0
_TOKENS_PER_EXTRA_BYTE = 0.15
_SAMPLE_CHARS = 256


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


def text_key(text: str) -> str:
    return f"{checksum(text):x}"
