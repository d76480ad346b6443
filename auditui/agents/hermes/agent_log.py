"""Reads `agent.log`, the only record of single requests, background reviews and deleted sessions."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from auditui.agents.hermes.turns import Result, Step, Turn

_RECORD = re.compile(
    r"\ufeff?(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d),(\d{3}) \w+ (?:\[(\S+)\] )?\S+ "
    r"(API call #|conversation turn: |Turn ended: |[tT]ool |context compression done: |MCP server )(.*)"
)
_CALL = re.compile(r"(\d+): model=(\S+) provider=(\S*) in=(\d{1,12}) out=(\d{1,12})(?:.*? cache=(\d{1,12})/)?")
_TURN = re.compile(r"session=(\S+) .*?history=(\d+) msg=['\"]?(.*?)['\"]?\s*$")
_TOOL = re.compile(r"(\S+) (?:completed \([\d.]+s, (\d+) chars|(returned error))")
_SERVER = re.compile(r"'(.+?)' \(\w+\): registered (\d+) tool")
_REVIEW_PROMPT, _REVIEW_BUDGET = "Review the conversation above", re.compile(r"budget=\d+/16\b")


class _Threads:
    """A session's chat and the review that can run beside it, under the same id."""

    def __init__(self) -> None:
        self.turns: list[Turn] = []
        self.chat: Turn | None = None
        self.review: Turn | None = None
        self.latest: Turn | None = None
        self.chat_calls = 0
        self.compressed = False

    def open(self, turn: Turn) -> Turn:
        self.turns.append(turn)
        self.chat, self.review = (self.chat, turn) if turn.is_review else (turn, self.review)
        return turn

    def owner(self, number: int, time: float) -> Turn:
        """A review numbers its calls from 1, which tells them from the chat's."""
        if self.review and number == len(self.review.steps) + 1 and not (self.chat and number == self.chat_calls + 1):
            return self.review
        self.chat_calls = number
        return self.chat or self.open(Turn(time, ""))


class AgentLog:
    """Times are the log's local clock read as if it were UTC; the caller knows the offset."""

    def __init__(self) -> None:
        self.sessions: dict[str, _Threads] = defaultdict(_Threads)
        self.tool_counts: dict[str, int] = {}
        self.skipped = 0

    def read(self, lines: Iterable[str]) -> None:
        for line in lines:
            if record := _RECORD.match(line):
                try:
                    time = datetime.fromisoformat(record[1] + "Z").timestamp() + int(record[2]) / 1000
                    self._record(time, record[3] or "", record[4], record[5])
                except ValueError:
                    self.skipped += 1

    def _record(self, time: float, session: str, kind: str, rest: str) -> None:
        if kind == "MCP server ":
            self.tool_counts |= {name: int(count) for name, count in _SERVER.findall(rest)}
        elif kind == "conversation turn: " and (turn := _TURN.match(rest)):
            is_review = turn[3].startswith(_REVIEW_PROMPT)
            self.sessions[session or turn[1]].open(Turn(time, turn[3], is_first=turn[2] == "0", is_review=is_review))
        elif kind == "context compression done: ":
            self.sessions[session or rest.removeprefix("session=").partition(" ")[0]].compressed = True
        elif session and kind == "API call #":
            self._call(self.sessions[session], time, rest)
        elif session and kind == "Turn ended: ":
            self._end(self.sessions[session], rest)
        elif session and (tool := _TOOL.match(rest)) and (latest := self.sessions[session].latest):
            latest.steps[-1].results.append(Result(tool[1], int(tool[2] or 200), bool(tool[3])))

    def _call(self, threads: _Threads, time: float, rest: str) -> None:
        call = _CALL.match(rest)
        if call is None:
            raise ValueError("a cut line")
        threads.latest = turn = threads.owner(int(call[1]), time)
        prompt = int(call[4])
        step = Step(time, model_name(call[3], call[2]), prompt, min(prompt, int(call[6] or 0)), int(call[5]))
        if not turn.is_review:
            step.after_compression, threads.compressed = threads.compressed, False
        turn.steps.append(step)

    def _end(self, threads: _Threads, rest: str) -> None:
        if threads.review and _REVIEW_BUDGET.search(rest):
            threads.review = None
        elif turn := threads.chat:
            turn.interrupted = rest.startswith("reason=interrupted")
            turn.failed = rest.startswith(("reason=max_iterations", "reason=error", "reason=budget"))
            threads.chat = None


def model_name(provider: str | None, model: str | None) -> str:
    named = provider and provider not in ("custom", "auto", "unknown")
    return f"{provider}/{model or 'unknown'}" if named else model or "unknown"
