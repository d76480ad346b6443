"""A Hermes conversation as turns and steps, which both the text log and the database can supply."""

import sqlite3

from msgspec import Struct

from auditui.agents.nested import number
from auditui.agents.recorder import LARGEST_COUNT

COUNTERS = (
    "api_call_count",
    "input_tokens",
    "cache_read_tokens",
    "cache_write_tokens",
    "output_tokens",
    "reasoning_tokens",
)
COSTS = ("actual_cost_usd", "estimated_cost_usd")


class Result(Struct):
    tool: str
    chars: int = 0
    failed: bool = False
    arguments: str = ""
    text: str | None = None
    """Known only from the database."""


class Step(Struct):
    """One request. Its usage is known only from the log, and `prompt` includes cached tokens."""

    time: float
    model: str = ""
    prompt: int = 0
    read: int = 0
    output: int = 0
    reply: str = ""
    thinking: bool = False
    results: list[Result] = []
    after_compression: bool = False
    calls: int = 1
    is_share: bool = False


class Turn(Struct):
    time: float
    message: str
    steps: list[Step] = []
    added: str = ""
    """What plugins and memory added to the message."""
    end: float = 0
    failed: bool = False
    interrupted: bool = False
    is_first: bool = False
    is_review: bool = False


class Totals(Struct):
    """In the order of `COUNTERS`."""

    calls: int = 0
    fresh: int = 0
    read: int = 0
    write: int = 0
    output: int = 0
    reasoning: int = 0
    cost: float = 0

    @classmethod
    def of(cls, rows: list[sqlite3.Row]) -> "Totals":
        counts = [sum(int(row[name] or 0) for row in rows) for name in COUNTERS]
        if not all(0 <= count < LARGEST_COUNT for count in counts):
            raise ValueError("not a token count")
        cost = sum(number(row["actual_cost_usd"]) or number(row["estimated_cost_usd"]) for row in rows)
        calls, fresh, read, write, output, reasoning = counts
        return cls(calls, fresh, read, write, output, reasoning, cost)


def model_name(provider: str | None, model: str | None) -> str:
    name = str(model or "unknown")
    if not provider or provider in ("custom", "auto", "unknown"):
        return name
    return f"{provider}/{name}"
