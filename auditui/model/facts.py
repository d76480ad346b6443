"""Evidence as typed values."""

from typing import Any

from msgspec import Struct

from auditui.model.quotes import Place


class Fact(Struct, omit_defaults=True):
    """The key of a sentence, and the numbers and names that fill it."""

    key: str
    values: dict[str, Any] = {}
    place: Place | None = None
    """Where the real text is."""
