"""A Codex rollout."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from auditui.demo.script import Billed, Conversation, bill, iso, json_lines, put

SYSTEM = "You are a coding agent in a terminal. Prefer small patches, and say what you checked.\n" * 240
_WINDOW_MINUTES = 300
Readings = dict[str, dict[str, Any]]
"""What the provider said about the subscription's limit, by request."""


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
    if step.tool == "edit":
        call["name"] = "apply_patch"
    if step.say:
        yield "response_item", _message("assistant", step.say)
    if step.tool:
        yield "response_item", call
    yield "token_usage_record", {"response_id": f"resp_{request.id}", "model": model, "usage": usage}
    if step.tool:
        output = (
            f"Wall time: {request.time % 9:.2f} seconds\nProcess exited "
            f"with code {int(step.failed)}\nOutput:\n{step.result}"
        )
        yield "response_item", {"type": "function_call_output", "call_id": request.id, "output": output}


def limit_readings(conversations: list[Conversation], tokens_a_window: int) -> Readings:
    """A window opens with the first request after the last one closed, and fills with every prompt."""
    requests = [request for each in conversations for _, made in bill(each) for request in made]
    readings = {}
    resets_at = 0.0
    used = 0
    for request in sorted(requests, key=lambda request: request.time):
        if request.time >= resets_at:
            resets_at = request.time + 60 * _WINDOW_MINUTES
            used = 0
        used += request.prompt
        percent = min(100, 100 * used // tokens_a_window)
        window = {"used_percent": percent, "window_minutes": _WINDOW_MINUTES, "resets_at": resets_at}
        readings[request.id] = {"primary": window, "plan_type": "plus"}
    return readings


def _line(time: float, kind: str, payload: dict[str, Any]) -> dict[str, Any]:
    return {"timestamp": iso(time), "type": kind, "payload": payload}


def _source(conversation: Conversation) -> object:
    if conversation.parent:
        return {"subagent": {"thread_spawn": {"parent_thread_id": conversation.parent}}}
    return "exec" if conversation.turns[0].kind == "headless" else "cli"


def records(conversation: Conversation, readings: Readings | None = None) -> Iterator[dict[str, Any]]:
    started = conversation.turns[0].time
    meta = {"id": conversation.id, "cwd": conversation.project, "cli_version": "0.177.4"}
    yield _line(
        started, "session_meta", {**meta, "source": _source(conversation), "base_instructions": {"text": SYSTEM}}
    )
    if conversation.files:
        text = "\n\n".join(conversation.files.values())
        block = f"# AGENTS.md instructions for {conversation.project}\n\n<INSTRUCTIONS>\n{text}\n</INSTRUCTIONS>"
        yield _line(started, "response_item", _message("user", block))
    for turn, requests in bill(conversation):
        yield _line(turn.time, "turn_context", {"model": conversation.model, "effort": conversation.effort})
        yield _line(turn.time, "response_item", _message("user", turn.prompt))
        for request in requests:
            for kind, payload in _response(conversation.model, request):
                yield _line(request.time, kind, payload)
            if readings:
                yield _line(request.time, "event_msg", {"type": "token_count", "rate_limits": readings[request.id]})


def write(home: Path, conversation: Conversation, readings: Readings | None = None) -> Path:
    started = datetime.fromtimestamp(conversation.turns[0].time, UTC)
    name = f"{started:%Y/%m/%d}/rollout-{started:%Y-%m-%dT%H-%M-%S}-{conversation.id}.jsonl"
    return put(home, f".codex/sessions/{name}", json_lines(records(conversation, readings)))
