"""Token counts of known texts, with the packaged vocabulary and no network."""

import re
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

import msgspec

from auditui.scan.cache import Cache
from auditui.scan.lines import zstd
from auditui.text.size import text_key

if TYPE_CHECKING:
    import tiktoken

_CONTRACTION = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
_LEAD, _UPPER, _LOWER = r"[^\r\n\p{L}\p{N}]?", r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_PATTERN = (
    rf"{_LEAD}{_UPPER}*{_LOWER}+{_CONTRACTION}|{_LEAD}{_UPPER}+{_LOWER}*{_CONTRACTION}"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
_SLICE_CHARS = 50_000  # the tokenizer panics on very long runs of one character
_OLDER_CLAUDE = re.compile(r"claude-(?:[23]|\w+-4(?:[-.][0-6])?(?:$|[-@\[:]\d{6}|\[|-v\d|-thinking|-latest))")

# Tokens of each family per o200k token: English prose, other scripts, JSON schemas, tool output.
RATIOS = {
    "o200k": (1.0, 1.0, 1.0, 1.0),
    "claude-3": (1.13, 1.46, 1.18, 1.2),
    "claude-4.7": (1.54, 1.57, 1.72, 1.45),
}


def vocabulary() -> list[bytes]:
    """The tokens in rank order."""
    packed = (files("auditui.analysis") / "vocabulary" / "o200k_base.msgpack.zst").read_bytes()
    return msgspec.msgpack.decode(zstd.decompress(packed), type=list[bytes])


@cache
def _encoding() -> "tiktoken.Encoding":
    import tiktoken

    ranks = {token: rank for rank, token in enumerate(vocabulary())}
    encoding = tiktoken.Encoding("o200k_base", pat_str=_PATTERN, mergeable_ranks=ranks, special_tokens={})
    ranks.clear()  # 20 MB that the encoder has its own copy of
    return encoding


def count_o200k(text: str) -> int:
    slices = (text[start : start + _SLICE_CHARS] for start in range(0, len(text), _SLICE_CHARS))
    return sum(len(_encoding().encode_ordinary(part)) for part in slices)


@cache
def family(model: str) -> str:
    return "o200k" if "claude" not in model else "claude-3" if _OLDER_CLAUDE.search(model) else "claude-4.7"


class TokenCounter:
    """Counts each distinct text once, ever: loading the vocabulary is the slowest step of a small audit."""

    def __init__(self, store: Cache) -> None:
        self.text = store.text
        self._store = store

    def count(self, text: str, model_family: str = "o200k", *, schema: bool = False) -> float:
        key = f"tokens:{text_key(text)}"
        known = self._store.fact(key)
        if known is None:
            self._store.store_fact(key, known := b"%d" % count_o200k(text))
        english, foreign, json, _ = RATIOS[model_family]
        if schema or text.isascii():
            return int(known) * (json if schema else english)
        foreign_share = min(1.0, 1.25 * (len(text.encode("utf-8", "replace")) / len(text) - 1))
        return int(known) * (english + (foreign - english) * foreign_share)
