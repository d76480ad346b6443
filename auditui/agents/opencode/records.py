"""The fields of OpenCode's messages and parts that an audit needs, in both generations of its tables."""

from typing import Any

from msgspec import Struct, field

from auditui.agents.nested import array, dig, string
from auditui.agents.recorder import Count


class Cache(Struct):
    read: Count = 0
    write: Count = 0


class Tokens(Struct):
    """All five are disjoint: `output` is without reasoning."""

    input: Count = 0
    output: Count = 0
    reasoning: Count = 0
    cache: Cache = field(default_factory=Cache)


class Time(Struct):
    created: float


class State(Struct):
    status: str = ""
    input: Any = None
    output: str | None = None
    content: Any = None
    error: Any = None
    metadata: Any = None
    structured: Any = None
    attachments: Any = None

    @property
    def text(self) -> str:
        listed = "".join(string(block, "text") for block in array(self.content))
        return self.output or listed or string(self.error) or string(self.error, "message")

    @property
    def images(self) -> int:
        files = [*array(self.attachments), *array(self.content)]
        return sum(string(file, "mime").startswith("image/") for file in files)

    @property
    def has_failed(self) -> bool:
        return self.status == "error" or bool(dig(self.metadata, "exit") or dig(self.structured, "exit"))


class Part(Struct):
    type: str = ""
    text: str = ""
    synthetic: bool = False
    mime: str = ""
    tool: str = ""
    name: str = ""
    """OpenCode 2's word for the tool."""
    state: State | None = None


class Message(Struct):
    time: Time
    role: str = ""
    tokens: Tokens = field(default_factory=Tokens)
    cost: Any = None
    provider: str = field(default="", name="providerID")
    model_id: str = field(default="", name="modelID")
    variant: str | None = None
    summary: Any = None
    error: Any = None
    # OpenCode 2
    model: Any = None
    text: str = ""
    content: list[Part] = []
    files: list[Part] = []

    @property
    def model_name(self) -> str:
        provider = self.provider or string(self.model, "providerID")
        model = self.model_id or string(self.model, "id") or string(self.model, "modelID") or "unknown"
        return f"{provider}/{model}" if provider else model

    @property
    def effort(self) -> str:
        variant = self.variant or string(self.model, "variant")
        return "" if variant == "default" else variant
