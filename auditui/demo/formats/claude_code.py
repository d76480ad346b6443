"""A Claude Code 2.1 transcript."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from auditui.demo.script import Billed, Conversation, bill, iso, json_lines, put

SYSTEM = "You are a coding agent. Work in small steps, and check each one before you go on.\n" * 330
_NEVER_CACHED_TOKENS = 3
_TOOLS = {"shell": ("Bash", "command"), "read": ("Read", "file_path"), "edit": ("Edit", "file_path")}


def _response(conversation: Conversation, request: Billed) -> Iterator[dict[str, Any]]:
    step = request.step
    usage = {
        "input_tokens": _NEVER_CACHED_TOKENS,
        "cache_read_input_tokens": request.read,
        "cache_creation_input_tokens": request.uncached - _NEVER_CACHED_TOKENS,
        "output_tokens": request.output,
        "output_tokens_details": {"thinking_tokens": step.think},
    }
    name, key = _TOOLS.get(step.tool, (step.tool, "query"))
    blocks: list[dict[str, Any]] = []
    if step.think:
        blocks.append({"type": "thinking", "thinking": ""})
    if step.say:
        blocks.append({"type": "text", "text": step.say})
    if step.tool:
        blocks.append({"type": "tool_use", "id": f"toolu_{request.id}", "name": name, "input": {key: step.argument}})
    if request.follows_compaction:
        yield {"type": "system", "subtype": "compact_boundary", "timestamp": iso(request.time - 1)}
    for block in blocks:  # one line each, all with the whole usage
        message = {
            "id": f"msg_{request.id}",
            "role": "assistant",
            "model": conversation.model,
            "content": [block],
            "usage": usage,
        }
        yield {
            "type": "assistant",
            "timestamp": iso(request.time),
            "requestRef": "first",
            "effort": conversation.effort,
            "message": message,
        }
    if step.tool:
        result = {
            "type": "tool_result",
            "tool_use_id": f"toolu_{request.id}",
            "content": step.result,
            "is_error": step.failed,
        }
        yield {"type": "user", "timestamp": iso(request.time + 1), "message": {"role": "user", "content": [result]}}


def records(conversation: Conversation, tools: list[dict[str, Any]] | None = None) -> Iterator[dict[str, Any]]:
    """With `tools`, the log says what was sent, as recent versions do."""
    for number, (turn, requests) in enumerate(bill(conversation)):
        common: dict[str, Any] = {
            "sessionId": conversation.parent or conversation.id,
            "cwd": conversation.project,
            "version": "2.1.358",
            "entrypoint": "sdk-cli" if turn.kind == "headless" else "cli",
        }
        if conversation.parent:
            common |= {"isSidechain": True, "agentId": conversation.id}
        yield {
            "type": "user",
            "timestamp": iso(turn.time),
            "message": {"role": "user", "content": turn.prompt},
            **common,
        }
        if tools is not None and number == 0:
            files = [{"path": path, "type": "Project", "content": text} for path, text in conversation.files.items()]
            yield {"type": "attachment", "attachment": {"type": "instructions", "files": files}, **common}
            yield {
                "type": "api-request-shape",
                "shapeHash": "shape",
                "shape": {"system": [{"text": SYSTEM}], "tools": tools},
            }
            yield {"type": "api-request", "id": "first", "shapeHash": "shape"}
        yield from (record | common for request in requests for record in _response(conversation, request))


def write(home: Path, conversation: Conversation, tools: list[dict[str, Any]] | None = None) -> Path:
    name = f"{conversation.parent}/subagents/agent-{conversation.id}" if conversation.parent else conversation.id
    folder = re.sub(r"[^A-Za-z0-9]", "-", conversation.project)
    return put(home, f".claude/projects/{folder}/{name}.jsonl", json_lines(records(conversation, tools)))
