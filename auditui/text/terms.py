"""Offline likeness of texts, in any script."""

import re

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
# These are slow to compile, so that is left to their first use.
_PAIRS = f"[{_CJK}](?=[{_CJK}](?<=(..)))"  # overlapping; a leading class makes the search quick
_UNITS = rf"[{_CJK}]|[^\W{_CJK}]+"
_STEM = 6
_LETTER = "[a-z\u00df-\u1fff]"
_STEMS = f"({_LETTER}{_LETTER}{{3,{_STEM - 1}}}+){_LETTER}*+"
_COMMON = """
    about after again also always another anything because been before being between both could does done each every
    file files first from have here home into just keep know like make more most much must need never next only other
    over please same should show some something still such take tell than thank thanks that their them then there these
    they thing this those through under until used user using very want were what when where which while will with
    without would your будет было быть ваш всегда всех если есть когда который можно надо нужно очень перед после
    пожалуйста потом потому почему спасибо также только чтобы этого этой этом этот
"""
_COMMON_STEMS = frozenset(word[:_STEM] for word in _COMMON.split())


def terms(text: str) -> set[str]:
    """Distinctive word stems; for Chinese, Japanese and Korean, pairs of characters."""
    found = set(re.findall(_STEMS, text.lower())) - _COMMON_STEMS
    if not text.isascii():
        found.update(re.findall(_PAIRS, text))
    return found


def shingles(text: str) -> set[tuple[str, ...]]:
    """Overlapping triples of words: two texts that share most of them say the same thing."""
    units = re.findall(_UNITS, text.lower())
    return set(zip(units, units[1:], units[2:], strict=False))
