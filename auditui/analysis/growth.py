"""Books the billed growth of each request to what was appended before it. Each share is a segment of the history."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from auditui.analysis.arrays import Floats, Ints, Mask, narrowed, ratio, sums
from auditui.analysis.arrivals import UNLOGGED_TOKENS, USUAL_DENSITY, Arrivals
from auditui.analysis.usage import Usage
from auditui.model.requests import Cut
from auditui.model.usage import Part, Talk
from auditui.text.size import family

NONE = -1
"""For a segment that is no talk, or that has no item."""
_UNLOGGED_TALK_TOKENS = UNLOGGED_TOKENS / 4


@dataclass
class Segments:
    """One entry of each array for each segment."""

    start: Ints
    """The first row that carries it."""
    tokens: Floats
    part: NDArray[np.int8]
    talk: NDArray[np.int8]
    item: NDArray[np.int32]
    """A position among the sent items of `Arrivals`."""

    @classmethod
    def joined(cls, groups: list["Segments"]) -> "Segments":
        """In the order of their rows."""
        order = np.argsort(np.concatenate([group.start for group in groups]), kind="stable")
        names = [field.name for field in fields(cls)]
        return cls(*(np.concatenate([getattr(group, name) for group in groups])[order] for name in names))


def _plain(tokens: Floats, part: Part, talk: int = NONE) -> Segments:
    """A segment for each row that has tokens."""
    rows = narrowed(np.flatnonzero(tokens > 0))
    count = len(rows)
    return Segments(
        rows, tokens[rows], np.full(count, part, np.int8), np.full(count, talk, np.int8), np.full(count, NONE, np.int32)
    )


def share_out(usage: Usage, arrivals: Arrivals, growth: Floats, inheriting: list[int]) -> Segments:
    """`inheriting` are the rows that start from another session's history."""
    thinking = _resent_thinking(usage, arrivals, growth)
    growth = growth - thinking

    has_excess = arrivals.is_jump(growth)
    has_excess[inheriting] = True
    excess = np.where(has_excess, np.maximum(growth - arrivals.expected, 0), 0)
    growth -= excess
    # After a cut, what the log does not show is a summary and whatever was kept beside it.
    is_retold: Mask = usage.cut != Cut.NONE
    is_retold[inheriting] = True

    talk = _talk_share(arrivals, growth)
    groups = [
        _plain(thinking, Part.CONVERSATION, Talk.THINKING),
        _plain(np.where(is_retold, excess, 0), Part.CONVERSATION, Talk.SUMMARIES),
        _plain(np.where(is_retold, 0, excess), Part.UNEXPLAINED),
        _plain(np.where(arrivals.talk_size > 0, 0, talk), Part.CONVERSATION, Talk.PROMPTS),
    ]
    per_estimate = ratio(talk * arrivals.per_estimate, arrivals.talk_size)
    groups += [_plain(sizes * per_estimate, Part.CONVERSATION, kind) for kind, sizes in arrivals.talk.items()]
    return Segments.joined([*groups, _items(arrivals, growth - talk)])


def _resent_thinking(usage: Usage, arrivals: Arrivals, growth: Floats) -> Floats:
    """Some providers bill earlier reasoning as input. Steps with little else in them show which do."""
    thought = arrivals.thought
    expected = arrivals.expected
    is_clear = expected < thought
    seen = np.minimum(thought, growth - expected)
    votes = np.where(seen > thought / 2, 1, -1)[is_clear]
    presumed = [family(model) != "o200k" for model, _ in usage.routes]  # Claude's models do
    resends = sums(usage.route[is_clear], votes, len(usage.routes)) + presumed > 0
    shared = np.minimum(thought, ratio(growth * thought, thought + expected))
    resent = np.where(is_clear, seen, np.where(resends[usage.route], shared, 0))
    return np.where(resent >= 1, resent, 0)


def _talk_share(arrivals: Arrivals, growth: Floats) -> Floats:
    """In proportion to size. Prose is estimated well, so a large surplus is the items': logs are far denser."""
    in_proportion = ratio(growth * arrivals.talk_size, arrivals.expected)
    most = USUAL_DENSITY * arrivals.talk_size + _UNLOGGED_TALK_TOKENS
    has_items = arrivals.expected > arrivals.talk_size
    return np.where(has_items, np.minimum(in_proportion, most), growth)


def _items(arrivals: Arrivals, growth: Floats) -> Segments:
    rows = arrivals.item_row
    per_estimate = ratio(growth, arrivals.expected - arrivals.talk_size)
    parts = arrivals.item_part
    talk = np.where(parts == Part.CONVERSATION, Talk.INJECTED, NONE).astype(np.int8)
    return Segments(rows, arrivals.item_size * per_estimate[rows], parts, talk, np.arange(len(rows), dtype=np.int32))
