"""Finds the fixed part of each session's first prompt."""

import numpy as np

from auditui.analysis.arrays import Floats, Ints, Mask
from auditui.analysis.arrivals import MOST_DENSE, Arrivals
from auditui.analysis.layouts import SizedPrompts
from auditui.analysis.usage import Usage

MUCH_TOKENS = 1500
"""An estimate of this much text is too rough to subtract, and a change this large is no noise."""
LEAST_OF_LOGGED = 0.8
"""The fixed part is no smaller than this share of the pieces that the log shows in it."""
_LEAST_DENSE = 0.3
"""Text has at least this share of the tokens of its estimate."""


def fixed_at_openings(usage: Usage, fixed_prompts: SizedPrompts, arrivals: Arrivals) -> Floats:
    """By session: the first prompt less what was said in it.

    Where much was said, that estimate is too rough, and the fixed prompt's size elsewhere is taken.
    """
    first = usage.session_first
    prompt = usage.prompt[first]
    said = arrivals.expected[first]
    fixed_prompt = fixed_prompts.of_row[first]
    by_subtraction = prompt - said
    continues = usage.sessions.each(lambda session: bool(session.continues))
    is_plain = (said < MUCH_TOKENS) & ~continues

    elsewhere = _known_sizes(fixed_prompts, fixed_prompt[is_plain], by_subtraction[is_plain])[fixed_prompt]
    fits = continues | _could_be(prompt - elsewhere, said)
    is_better_known = ~is_plain & (elsewhere > 0) & fits
    fixed = np.where(is_better_known, elsewhere, by_subtraction)

    fixed = np.maximum(fixed, LEAST_OF_LOGGED * fixed_prompts.logged_tokens[fixed_prompt])
    within_the_prompt: Floats = np.minimum(fixed, prompt)
    return within_the_prompt


def _known_sizes(fixed_prompts: SizedPrompts, plain_prompts: Ints, plain_sizes: Floats) -> Floats:
    """By fixed prompt: what the log shows, if it shows all; else its size in the first plain opening; else 0."""
    measured = np.zeros(len(fixed_prompts.all))
    seen, earliest = np.unique(plain_prompts, return_index=True)
    measured[seen] = plain_sizes[earliest]
    return np.where(fixed_prompts.is_open, measured, fixed_prompts.logged_tokens)


def _could_be(tokens: Floats, estimate: Floats) -> Mask:
    return (_LEAST_DENSE * estimate < tokens) & (tokens < MOST_DENSE * estimate)
