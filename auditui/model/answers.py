"""What the user decided. No answers give the plan that `auditui report` gives."""

from enum import StrEnum

from msgspec import Struct


class Fate(StrEnum):
    KEEP = "keep"
    MOVE = "move"
    DELETE = "delete"


class Answers(Struct):
    rejected: set[str] = set()
    """Ids of fixes that stay out of the plan."""
    chosen: set[str] = set()
    """Ids of fixes that go in, even if they are small or a better route exists."""
    blocks: dict[str, Fate] = {}
    servers: dict[str, bool] = {}
    """Whether to keep each."""
    cap_chars: int = 0
    questions: dict[str, str] = {}
