"""What the logs say was appended to the history before each request. All sizes are estimates."""

import numpy as np

from auditui.analysis.arrays import Floats, Mask, as_floats, narrowed, sums
from auditui.analysis.rows import Rows
from auditui.analysis.usage import Usage
from auditui.model.requests import Cut
from auditui.model.usage import Talk
from auditui.text.size import RATIOS, family

MOST_DENSE = 2.5
"""Text has at most this many times the tokens of its estimate: numbers and hashes come close."""
UNLOGGED_TOKENS = 400.0
"""Wrapping and reminders that no log shows add up to this much in a step."""
USUAL_DENSITY = 1.5
"""Prose is estimated well, and has at most this many times the tokens of its estimate."""


class Arrivals:
    """Sizes are in the tokens of each session's first model. `scale` converts them after a switch of tokenizer."""

    def __init__(self, usage: Usage, rows: Rows) -> None:
        self.is_first: Mask = np.zeros(usage.size, np.bool_)
        self.is_first[usage.session_first] = True
        self.is_new_run: Mask = self.is_first | (usage.run != np.roll(usage.run, 1))
        per_estimate = np.array([RATIOS[family(model)].tool_output for model, _ in usage.routes])[usage.route]
        self.per_estimate = as_floats(per_estimate[usage.session_first][usage.session])
        self.scale = as_floats(per_estimate / self.per_estimate)

        follows = ~self.is_first & (usage.cut != Cut.RESET)
        self.talk = {
            Talk.PROMPTS: rows.column("said"),
            Talk.INJECTED: rows.column("reminders"),
            Talk.SUMMARIES: rows.column("retold"),
            Talk.REPLIES: np.where(follows, np.roll(usage.words, 1), 0).astype(np.float32),
            Talk.TOOL_INPUTS: np.where(follows, np.roll(rows.column("arguments"), 1), 0),
        }
        """By kind, in o200k tokens."""
        self.talk_size: Floats = sum(self.talk.values(), np.zeros(usage.size)) * self.per_estimate
        self.thought: Floats = np.where(follows & (usage.cut == Cut.NONE), np.roll(usage.thinking, 1), 0)
        """The previous response's reasoning, which some providers send again."""

        self._read_items(usage)
        self.expected: Floats = self.talk_size + sums(self.item_row, self.item_size, usage.size)
        self.has_large_item: Mask = sums(self.item_row, self.item_is_large, usage.size) > 0

    def _read_items(self, usage: Usage) -> None:
        owner = usage.items.owners()
        rows = usage.session_first[owner] + usage.items.column("at")
        ends = np.append(usage.session_first[1:], usage.size)
        self.sent_items = np.flatnonzero(rows < ends[owner])
        """What follows a session's last request was never sent."""
        self.item_row = narrowed(rows[self.sent_items])
        self.item_part = usage.items.each(lambda item: item.part, np.int8)[self.sent_items]
        estimates = np.maximum(usage.items.column("size")[self.sent_items], 1)
        self.item_size: Floats = estimates * self.per_estimate[self.item_row]
        self.item_is_large: Mask = estimates > UNLOGGED_TOKENS

    def is_jump(self, growth: Floats | float, rows: slice | int = slice(None)) -> Mask:
        """Whether what was appended is far too small for this growth. A large item may be stored cut."""
        is_jump: Mask = (growth > MOST_DENSE * self.expected[rows] + UNLOGGED_TOKENS) & ~self.has_large_item[rows]
        return is_jump
