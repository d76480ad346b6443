"""References to the logs and files, and the real text behind them. A quote is shown on screen and never stored."""

from msgspec import Struct


class Place(Struct, frozen=True, omit_defaults=True):
    """A run or a result in a session, or else lines of a file."""

    agent: str
    """The install's id."""
    session: str = ""
    run: int | None = None
    item: int | None = None
    """Positions among the session's runs and items."""
    file: str = ""
    first_line: int = 0
    last_line: int = 0


class Quote(Struct):
    path: str
    """The log or file on this machine."""
    line: int = 0
    """0 where it has no lines, as in a database."""
    prompt: str = ""
    call: str = ""
    result: str = ""
    reply: str = ""
    text: str = ""
    """The lines of a file."""
    cap_chars: int = 0
    """The cap on offer that would cut this result; 0 for none."""
    cut_at: int = 0
    """Where in `result` it would cut. Masking can move that."""
