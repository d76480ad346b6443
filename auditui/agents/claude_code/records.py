"""The fields of a Claude Code transcript that an audit needs. The decoder skips all others unread."""

from typing import Any

from msgspec import Raw, Struct

from auditui.agents.recorder import Count


class CacheSplit(Struct, gc=False):
    ephemeral_1h_input_tokens: Count = 0


class OutputDetails(Struct, gc=False):
    thinking_tokens: Count = 0


class ServerTools(Struct, gc=False):
    web_search_requests: Count = 0


class Usage(Struct, gc=False):
    input_tokens: Count = 0
    cache_read_input_tokens: Count = 0
    cache_creation_input_tokens: Count = 0
    output_tokens: Count = 0
    cache_creation: CacheSplit | None = None
    output_tokens_details: OutputDetails | None = None
    service_tier: Any = None
    speed: Any = None
    inference_geo: Any = None
    server_tool_use: ServerTools | None = None
    iterations: "list[Usage] | None" = None
    # Of an iteration.
    type: str | None = None
    model: str | None = None

    @property
    def input(self) -> tuple[int, int, int]:
        return self.input_tokens or 0, self.cache_read_input_tokens or 0, self.cache_creation_input_tokens or 0

    @property
    def is_empty(self) -> bool:
        return not (self.output_tokens or any(self.input))


class Text(Struct, gc=False):
    type: str = ""
    text: str | None = None


class Block(Text, gc=False):
    id: str | None = None
    name: str | None = None
    input: Any = None
    tool_use_id: str | None = None
    content: str | list[Text] | dict[str, Any] | None = None
    is_error: bool | None = False


class Message(Struct, gc=False):
    id: str | None = None
    model: str | None = None
    content: str | list[Block] | None = None
    usage: Usage | None = None
    stop_reason: str | None = None


def text_of(content: str | list[Text] | list[Block] | dict[str, Any] | None) -> str:
    if isinstance(content, list):
        return "".join([block.text or "" for block in content])
    return content if isinstance(content, str) else ""


class File(Struct):
    path: str = ""
    type: str = ""
    content: str = ""


class Attachment(Struct, rename="camel"):
    type: str = ""
    files: list[File] = []
    path: str = ""
    content: Any = None
    stdout: Any = None
    hook_event: str = ""
    command: Any = None
    blocking_error: Any = None
    snippet: Any = None
    prompt: Any = None
    added_lines: list[str] = []
    system_prompt: list[str] = []
    entries: list[Raw] = []


class Rendered(Struct):
    content: str | list[Text] = ""


class Tool(Struct):
    name: str = ""
    defer_loading: bool = False


class Shape(Struct):
    system: str | list[Text] = ""
    tools: list[Raw] = []


class ModelUsage(Struct, rename="camel"):
    input_tokens: Count = 0
    cache_read_input_tokens: Count = 0
    cache_creation_input_tokens: Count = 0
    output_tokens: Count = 0


class Line(Struct, rename="camel", gc=False):
    type: str = ""
    subtype: str | None = None
    timestamp: str | float | None = None
    uuid: str | None = None
    parent_uuid: str | None = None
    session_id: str | None = None
    agent_id: str | None = None
    cwd: str | None = None
    version: str | None = None
    entrypoint: str | None = None
    turn_origin: str | None = None
    is_sidechain: bool | None = False
    is_meta: bool | None = False
    is_compact_summary: bool | None = False
    message: Message | None = None
    effort: Any = None
    error: Any = None
    hook_infos: Any = None
    requested_model: str | None = None
    request_id: str | None = None
    request_ref: str | None = None
    request_session_id: str | None = None
    scheduled_task_id: str | None = None
    task_id: Any = None
    cron: Any = None
    attachment: Attachment | None = None
    rendered: list[Rendered] | None = None
    id: Any = None
    shape_hash: str | None = None
    shape: Shape | None = None
    model_usage: dict[str, ModelUsage] | None = None

    @property
    def is_scheduled(self) -> bool:
        return bool(self.scheduled_task_id) or self.turn_origin == "scheduled"
