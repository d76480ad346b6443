"""How a saved audit spells the names and values that a later audit looks up."""

from auditui.text.mask import one_line
from auditui.text.size import digest

_NAME_CHARS = 400
_DIGEST_CHARS = 8


def stored_name(name: str) -> str:
    return one_line(name, _NAME_CHARS)


def stored_digest(value: str) -> str:
    return digest(value)[:_DIGEST_CHARS]
