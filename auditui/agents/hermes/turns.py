"""A Hermes conversation as turns and steps, which both the text log and the database can supply."""

from msgspec import Struct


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
    spread: bool = False


class Turn(Struct):
    time: float
    message: str
    steps: list[Step] = []
    failed: bool = False
    interrupted: bool = False
    is_first: bool = False
    is_review: bool = False
