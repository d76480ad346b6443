"""Token counts of known texts, with the packaged vocabulary and no network."""

from functools import cache
from importlib.resources import files
from itertools import count
from typing import TYPE_CHECKING

import msgspec

from auditui.model.columns import zstd
from auditui.scan.cache import Cache
from auditui.text.size import RATIOS, text_key

if TYPE_CHECKING:
    import tiktoken

_CONTRACTION = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_PATTERN = (
    rf"{_LEAD}{_UPPER}*{_LOWER}+{_CONTRACTION}|{_LEAD}{_UPPER}+{_LOWER}*{_CONTRACTION}"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
_SLICE_CHARS = 50_000  # the tokenizer panics on very long runs of one character
_SCRIPT_SHARE_PER_BYTE = 1.25
"""Text that is all in another script has about 0.8 more bytes than characters for each, as spaces have none."""


def vocabulary() -> list[bytes]:
    """The tokens in rank order."""
    packed = (files("auditui.analysis") / "vocabulary" / "o200k_base.msgpack.zst").read_bytes()
    return msgspec.msgpack.decode(zstd.decompress(packed), type=list[bytes])


@cache
def _encoding() -> "tiktoken.Encoding":
    import tiktoken

    ranks = dict(zip(vocabulary(), count()))
    encoding = tiktoken.Encoding("o200k_base", pat_str=_PATTERN, mergeable_ranks=ranks, special_tokens={})
    ranks.clear()  # 20 MB that the encoder has its own copy of
    return encoding


def count_o200k(text: str) -> int:
    slices = (text[start : start + _SLICE_CHARS] for start in range(0, len(text), _SLICE_CHARS))
    return sum(len(_encoding().encode_ordinary(part)) for part in slices)


class TokenCounter:
    """Counts each distinct text once, ever: loading the vocabulary is the slowest step of a small audit."""

    def __init__(self, store: Cache) -> None:
        self.text = store.text
        self._store = store

    def count(self, text: str, model_family: str = "o200k", *, schema: bool = False) -> float:
        tokens = self._o200k(text)
        ratios = RATIOS[model_family]
        if schema:
            return tokens * ratios.json
        if text.isascii():
            return tokens * ratios.english
        extra_bytes = len(text.encode("utf-8", "replace")) / len(text) - 1
        other_share = min(1.0, _SCRIPT_SHARE_PER_BYTE * extra_bytes)
        return tokens * (ratios.english + (ratios.other_scripts - ratios.english) * other_share)

    def _o200k(self, text: str) -> int:
        key = f"tokens:{text_key(text)}"
        known = self._store.fact(key)
        if known is None:
            known = b"%d" % count_o200k(text)
            self._store.store_fact(key, known)
        return int(known)

    def unload(self) -> None:
        """Frees the vocabulary's 70 MB. A text that was not counted before loads it again."""
        _encoding.cache_clear()
