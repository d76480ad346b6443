"""Conversations as scripts, and what a provider would bill for them."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from auditui.analysis.tokens import count_o200k
from auditui.text.size import RATIOS, estimate, family

HOME = "/home/you"
_CACHE_SECONDS = 300
_STEP_SECONDS = 6
_TOKENS_AROUND_A_REPLY = 5
_TOKENS_AFTER_COMPACTION = 30_000


@dataclass
class Step:
    """One response: a call of `shell`, `read`, `edit` or a tool's own name, or else only words."""

    tool: str = ""
    argument: str = ""
    result: str = ""
    failed: bool = False
    say: str = ""
    think: int = 0


@dataclass
class Turn:
    time: float
    prompt: str
    steps: list[Step]
    kind: str = "chat"
    """`chat`, `headless`, `heartbeat`, `subagent`, or a job's id."""


@dataclass
class Conversation:
    id: str
    model: str
    turns: list[Turn]
    fixed: int = 10_000
    project: str = f"{HOME}/project"
    effort: str = "medium"
    parent: str = ""
    files: dict[str, str] = field(default_factory=dict)
    """The context files that it was sent, by path."""
    ceiling: int = 0
    """The size at which it is compacted; 0 for never."""


@dataclass
class Billed:
    id: str
    time: float
    step: Step
    prompt: int
    read: int
    output: int
    follows_compaction: bool = False

    @property
    def uncached(self) -> int:
        return self.prompt - self.read


def size(text: str, model: str, *, schema: bool = False) -> int:
    prose_ratio, _, schema_ratio, *_ = RATIOS[family(model)]
    return round(count_o200k(text) * (schema_ratio if schema else prose_ratio))


def bill(conversation: Conversation) -> Iterator[tuple[Turn, list[Billed]]]:
    """Each request resends the history, from a cache that lasts five minutes."""
    _, _, _, ratio, *_ = RATIOS[family(conversation.model)]
    prompt = conversation.fixed
    previous: Billed | None = None
    number = 0
    for turn in conversation.turns:
        prompt += round(estimate(turn.prompt) * ratio)
        requests = []
        for position, step in enumerate(turn.steps, 1):
            time = turn.time + position * _STEP_SECONDS
            words = round(estimate(step.say + step.argument) * ratio) + _TOKENS_AROUND_A_REPLY
            request = Billed(f"{conversation.id}-{number}", time, step, prompt, 0, words + step.think)
            if 0 < conversation.ceiling < prompt:
                request.prompt = conversation.fixed + _TOKENS_AFTER_COMPACTION
                request.follows_compaction = True
            elif previous and time - previous.time <= _CACHE_SECONDS:
                request.read = previous.prompt
            requests.append(request)
            previous = request
            number += 1
            prompt = request.prompt + words + round(estimate(step.result) * ratio)
        yield turn, requests


def iso(time: float) -> str:
    return datetime.fromtimestamp(time, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def put(home: Path, name: str, content: str | dict[str, Any]) -> Path:
    """`name` is relative to the home, or a path as the logs write it."""
    path = home / name.removeprefix(f"{HOME}/")
    path.parent.mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, str) else json.dumps(content, indent=2) + "\n"
    path.write_text(text, encoding="utf-8", newline="\n")
    return path


def json_lines(records: Iterable[dict[str, Any]]) -> str:
    return "".join(json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n" for record in records)
