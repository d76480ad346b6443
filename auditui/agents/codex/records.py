"""The fields of a Codex rollout that an audit needs. The decoder skips all others unread."""

from typing import Any

from msgspec import Raw, Struct, field

from auditui.agents.recorder import Count


class Usage(Struct, gc=False):
    input_tokens: Count = 0
    cached_input_tokens: Count = 0
    cache_write_input_tokens: Count = 0
    output_tokens: Count = 0
    reasoning_output_tokens: Count = 0

    def counts(self) -> tuple[int, int, int]:
        return self.input_tokens or 0, self.cached_input_tokens or 0, self.output_tokens or 0


class Info(Struct, gc=False):
    total_token_usage: Usage | None = None
    last_token_usage: Usage | None = None


class Text(Struct, gc=False):
    type: str = ""
    text: str | None = None


class Labels(Struct, gc=False):
    content_item_kinds: list[str] = []


class Completed(Struct, gc=False):
    type: str = ""
    command: Any = None
    exit_code: Any = None
    server: Any = None
    tool: Any = None


class Settings(Struct, gc=False):
    service_tier: str | None = None
    model: str | None = None


class Payload(Struct, gc=False):
    type: str = ""
    # session_meta
    id: str | None = None
    originator: str | None = None
    model_provider: str | None = None
    thread_source: Any = None
    cwd: str | None = None
    cli_version: str | None = None
    source: Any = None
    forked_from_id: str | None = None
    parent_thread_id: str | None = None
    history_base: Any = None
    base_instructions: Text | str | None = None
    subagent_history_start_ordinal: int | None = None
    # settings and usage
    model: str | None = None
    effort: str | None = None
    thread_settings: Settings | None = None
    thread_id: str | None = None
    response_id: str | None = None
    usage: Usage | None = None
    info: Info | None = None
    rate_limits: Raw = Raw()
    # what the model sees
    role: str | None = None
    content: list[Text] | str | None = None
    labels: Labels | None = field(default=None, name="internal_chat_message_metadata_passthrough")
    name: str | None = None
    namespace: str | None = None
    call_id: str | None = None
    arguments: Any = None
    input: Any = None
    output: list[Text] | str | dict[str, Any] | None = None
    tools: Raw = Raw()
    # events
    item: Completed | None = None
    error: Any = None


class Metadata(Struct, gc=False):
    fallback_token_limit_override: int | None = None


class Line(Struct, gc=False):
    timestamp: str | None = None
    ordinal: int | None = None
    type: str = ""
    payload: Payload | None = None
    metadata: Metadata | None = None
