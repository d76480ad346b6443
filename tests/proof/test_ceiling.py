"""A long session, lived before and after the ceiling that auditui offers for it."""

import sysconfig
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.proof.agents import DRIVERS
from tests.proof.agents.base import PROJECT
from tests.proof.bench import put
from tests.proof.spend import TOLERANCE, keeps_promise, spend
from tests.proof.user import User

pytestmark = pytest.mark.sandboxed

STEPS = 108
STEP_CHARS = 14_000
SUMMARY_CHARS = 12_000
STEPS_READ_AGAIN = 6
"""After a summary. In real coding sessions, that was up to 21,000 tokens."""
HEADINGS = ("Decisions", "Open TODOs", "Constraints/Rules", "Pending user asks", "Exact identifiers")
"""OpenClaw rejects a summary without these."""


class Session(NamedTuple):
    agent: str
    asks_for_summary: str
    """Words of the request in which the agent does."""
    settings: dict = {}
    turns: int = 3
    is_pasted: bool = False
    """The text comes in prompts, for an agent that shrinks old tool results by itself."""
    waits_for_a_turn: bool = False
    leeway: float = TOLERANCE
    """How far from the ceiling it may compact."""


NO_REVIEWS = {"skills": {"creation_nudge_interval": 0}, "memory": {"nudge_interval": 0}}
SMALL_WINDOW = {"model": {"context_length": 500_000, "max_tokens": 32_000}}
UNLISTED_MODEL = {"models": {"providers": {"anthropic": {"models": []}}}}
SESSIONS = {
    "claude-code": Session("claude-code", "create a detailed summary", {"model": "claude-opus-4-6[1m]"}),
    "codex": Session("codex", "CONTEXT CHECKPOINT", {"model": "gpt-6.1-sol"}),
    "opencode": Session("opencode", "context summarization agent"),
    "gemini-cli": Session("gemini-cli", "distilling chat history", turns=27, is_pasted=True, waits_for_a_turn=True),
    "hermes": Session("hermes", "You are a summarization agent", NO_REVIEWS),
    "hermes-by-window": Session("hermes", "You are a summarization agent", NO_REVIEWS | SMALL_WINDOW),
    "openclaw": Session("openclaw", "<conversation>", turns=27, waits_for_a_turn=True),
    "openclaw-by-bytes": Session("openclaw", "<conversation>", UNLISTED_MODEL, 27, waits_for_a_turn=True, leeway=1 / 3),
}


def source_code():
    """Real text, since some agents guess tokens from characters."""
    modules = sorted(Path(sysconfig.get_path("stdlib")).glob("[a-z]*.py"))
    text = "".join(module.read_text() for module in modules).encode("ascii", "ignore").decode()
    return [text[start : start + STEP_CHARS] for start in range(0, STEPS * STEP_CHARS, STEP_CHARS)]


def write_script(agent, session):
    """Returns the user's prompts."""
    parts = source_code()
    per_turn = STEPS // session.turns
    prompts = []
    steps = []
    for first in range(0, STEPS, per_turn):
        pasted = ""
        for number in range(first, first + per_turn):
            file = put(PROJECT / f"part{number}.py", f"part = {number}\n" if session.is_pasted else parts[number])
            steps.append({"call": agent.shell(f"cat {file}")})
            pasted += parts[number].replace("@", "") if session.is_pasted else ""
        steps.append({"say": "These parts are in order."})
        prompts.append(f"Review the next parts.\n{pasted}".strip())
    notes = "".join(f"Part {n} was read, and its functions need no change.\n" for n in range(1000))[:SUMMARY_CHARS]
    sections = "".join(f"## {heading}\nNone.\n" for heading in HEADINGS)
    summary = {"say": f"<summary>\n## Goal\nReview the next parts.\n{notes}\n{sections}</summary>"}
    again = [] if session.waits_for_a_turn else steps[:STEPS_READ_AGAIN]
    agent.script({f"side: {session.asks_for_summary}": [summary, *again], "in order": steps})
    return prompts


@pytest.mark.parametrize("name", SESSIONS)
def test_it_compacts_near_the_ceiling_and_saves_what_was_said(name):
    session = SESSIONS[name]
    agent = DRIVERS[session.agent](session.settings)
    user = User(agent)
    prompts = write_script(agent, session)
    before = agent.chat(*prompts)
    fix = user.fix("long-context")
    user.apply(fix)
    after = agent.chat(*prompts)

    sizes = [row["input"] for row in after if row["play"] == "in order"]
    falls = [(size, following) for size, following in pairwise(sizes) if following < size * 0.7]
    print(f"\n{name}: {fix['question']} It compacted at {falls}.")
    print(
        "Its own requests:",
        [(row["input"], row["cached"]) for row in after if row["play"] not in ("in order", "ahead")][:20],
    )
    assert keeps_promise(f"{name}, {fix['title']}", fix, spend(before) - spend(after))
    assert len(sizes) == STEPS + session.turns
    turn = max(row["input"] for row in before) / session.turns if session.waits_for_a_turn else 0
    assert falls
    for size, _ in falls:
        assert (1 - session.leeway) * fix["value"] <= size <= (1 + session.leeway) * fix["value"] + turn
    assert user.verdicts()[fix["id"]]["verdict"] == "worked"
