"""Cheap measures of text, for where a tokenizer would be too slow."""

import hashlib
import zlib

CHARS_PER_TOKEN = 3.6
IMAGE_TOKENS = 1500.0
_TOKENS_PER_EXTRA_BYTE = 0.15


def estimate(text: str) -> float:
    """Rough o200k tokens. Only proportions matter: billed growth sets the scale."""
    tokens = len(text) / CHARS_PER_TOKEN
    if text.isascii():
        return tokens
    return tokens + (len(text.encode("utf-8", "replace")) - len(text)) * _TOKENS_PER_EXTRA_BYTE


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:16]


def checksum(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "replace"))
