"""A Codex rollout."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from auditui.demo.script import Billed, Conversation, bill, iso, json_lines, put

SYSTEM = "You are a coding agent in a terminal. Prefer small patches, and say what you checked.\n" * 240


def _message(role: str, text: str) -> dict[str, Any]:
    return {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}


def _response(model: str, request: Billed) -> Iterator[tuple[str, dict[str, Any]]]:
    step = request.step
    command = f"cat {step.argument}" if step.tool == "read" else step.argument
    call = {
        "type": "function_call",
        "name": "exec_command",
        "arguments": json.dumps({"cmd": command}),
        "call_id": request.id,
    }
    usage = {
        "input_tokens": request.prompt,
        "cached_input_tokens": request.read,
        "output_tokens": request.output,
        "reasoning_output_tokens": step.think,
    }
    if step.say:
        yield "response_item", _message("assistant", step.say)
    if step.tool:
        yield "response_item", call | ({"name": "apply_patch"} if step.tool == "edit" else {})
    yield "token_usage_record", {"response_id": f"resp_{request.id}", "model": model, "usage": usage}
    if step.tool:
        output = (
            f"Wall time: {request.time % 9:.2f} seconds\nProcess exited "
            f"with code {int(step.failed)}\nOutput:\n{step.result}"
        )
        yield "response_item", {"type": "function_call_output", "call_id": request.id, "output": output}


def records(conversation: Conversation) -> Iterator[dict[str, Any]]:
    def line(time: float, kind: str, payload: dict[str, Any]) -> dict[str, Any]:
        return {"timestamp": iso(time), "type": kind, "payload": payload}

    first = conversation.turns[0]
    spawned = {"subagent": {"thread_spawn": {"parent_thread_id": conversation.parent}}}
    source = spawned if conversation.parent else "exec" if first.kind == "headless" else "cli"
    meta = {"id": conversation.id, "cwd": conversation.project, "cli_version": "0.177.4", "source": source}
    yield line(first.time, "session_meta", meta | {"base_instructions": {"text": SYSTEM}})
    if conversation.files:
        text = "\n\n".join(conversation.files.values())
        block = f"# AGENTS.md instructions for {conversation.project}\n\n<INSTRUCTIONS>\n{text}\n</INSTRUCTIONS>"
        yield line(first.time, "response_item", _message("user", block))
    for turn, requests in bill(conversation):
        yield line(turn.time, "turn_context", {"model": conversation.model, "effort": conversation.effort})
        yield line(turn.time, "response_item", _message("user", turn.prompt))
        yield from (
            line(request.time, *entry) for request in requests for entry in _response(conversation.model, request)
        )


def write(home: Path, conversation: Conversation) -> Path:
    started = iso(conversation.turns[0].time)[:19]
    name = f"{started[:10].replace('-', '/')}/rollout-{started.replace(':', '-')}-{conversation.id}.jsonl"
    return put(home, f".codex/sessions/{name}", json_lines(records(conversation)))
