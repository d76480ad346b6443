"""The fields of OpenClaw's transcript events that an audit needs. The decoder skips all others unread."""

from typing import Any

from msgspec import Struct, field

from auditui.agents.recorder import Count


class Cost(Struct, gc=False):
    total: Any = None


class Usage(Struct, rename="camel", gc=False):
    input: Count = 0
    output: Count = 0
    cache_read: Count = 0
    cache_write: Count = 0
    cache_write_1h: Count = field(default=0, name="cacheWrite1h")
    reasoning_tokens: Count = 0
    cost: Cost | None = None


class Block(Struct, gc=False):
    type: str = ""
    text: str | None = None
    id: str | None = None
    name: str | None = None
    arguments: Any = None


class Details(Struct, rename="camel", gc=False):
    exit_code: Any = None


class Message(Struct, rename="camel", gc=False):
    role: str = ""
    content: str | list[Block] | None = None
    timestamp: float | str | None = None
    provider: str | None = None
    model: str | None = None
    api: str | None = None
    usage: Usage | None = None
    response_id: str | None = None
    idempotency_key: str | None = None
    stop_reason: str | None = None
    tool_call_id: str | None = None
    is_error: bool | None = False
    details: Details | list[Any] | str | None = None
    provenance: Any = None
    own: Any = field(default=None, name="__openclaw")

    @property
    def blocks(self) -> list[Block]:
        return self.content if isinstance(self.content, list) else []

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join([block.text for block in self.content if block.text])
        return self.content or ""

    @property
    def images(self) -> int:
        return [block.type for block in self.blocks].count("image")


class Event(Struct, rename="camel", gc=False):
    type: str = ""
    id: str | None = None
    timestamp: str | float | None = None
    cwd: str | None = None
    message: Message | None = None
    thinking_level: str | None = None
    summary: Any = None
    custom_type: Any = None
    content: Any = None
