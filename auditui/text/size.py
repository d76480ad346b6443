"""Cheap measures of text, for where a tokenizer would be too slow."""

import hashlib

from xxhash import xxh3_64_intdigest as checksum_of_bytes

__all__ = ["CHARS_PER_TOKEN", "IMAGE_TOKENS", "checksum", "checksum_of_bytes", "digest", "estimate", "tokens_in"]

CHARS_PER_TOKEN = 3.6
IMAGE_TOKENS = 1500.0
_TOKENS_PER_EXTRA_BYTE = 0.15


def tokens_in(chars: int, utf8_bytes: int) -> float:
    """Rough o200k tokens. Only proportions matter: billed growth sets the scale."""
    return chars / CHARS_PER_TOKEN + (utf8_bytes - chars) * _TOKENS_PER_EXTRA_BYTE


def estimate(text: str) -> float:
    return tokens_in(len(text), len(text if text.isascii() else text.encode("utf-8", "replace")))


def digest(text: str) -> str:
    """Saved audits and undo records hold these, so the method is fixed."""
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:16]


def checksum(text: str) -> int:
    """Far quicker than a digest, and never kept outside the cache."""
    return checksum_of_bytes(text.encode("utf-8", "replace"))
