"""Whether a text may hold a rule or a preference.

No list of words can find every rule. So a text counts as free of rules only when it is in a language whose ways of
giving an order are listed, and shows none of them.
"""

import re

from auditui.checks.checklist import Signals, pattern
from auditui.text.blocks import Block

_CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)
_WORD = re.compile(r"[^\W\d_]{2,}")
_KNOWN_WORD_SHARE = 0.06
"""Small words such as "the" and "и" make up far more than this of any prose in their language."""
_FEW_WORDS = 12
_WORDS_IN_A_SENTENCE = 4
_OTHER_LETTER = re.compile(r"[^\W\d_A-Za-zА-яЁё\u3040-\u30ff\u4e00-\u9fff]")
"""A letter that English, Russian, Japanese and Chinese lack."""
_LEANS_ON_ITS_FILE = re.compile(r"(?<!\S)@[~\w./-]*\w\.\w+|\]\(#|\]\[|^\[[^\]]+\]: ", re.MULTILINE)
"""An import, or a link that only works inside this file."""


def gives_an_order(signals: Signals, text: str) -> bool:
    return bool(pattern(signals.rule_word).search(text) or pattern(signals.order).search(_CODE.sub("", text)))


def is_in_a_known_language(signals: Signals, text: str) -> bool:
    """Tables and listings with next to no prose pass."""
    known_word = pattern(signals.known_language)
    lines = [line for line in _CODE.sub("", text).splitlines() if not line.lstrip().startswith("#")]
    if any(_is_foreign(line) and not known_word.search(line) for line in lines):
        return False
    prose = "\n".join(lines)
    words = len(_WORD.findall(prose))
    return words < _FEW_WORDS or len(known_word.findall(prose)) >= _KNOWN_WORD_SHARE * words


def _is_foreign(line: str) -> bool:
    """One sentence in another language can be the rule of a long text."""
    return bool(_OTHER_LETTER.search(line)) and len(_WORD.findall(line)) >= _WORDS_IN_A_SENTENCE


def may_hold_a_rule(signals: Signals, block: Block) -> bool:
    if any(pattern(signals.rule_title).search(title) for title in (*block.under, block.title)):
        return True
    return gives_an_order(signals, block.body) or not is_in_a_known_language(signals, block.body)


def leans_on_its_file(block: Block) -> bool:
    return bool(_LEANS_ON_ITS_FILE.search(_CODE.sub("", block.text)))
