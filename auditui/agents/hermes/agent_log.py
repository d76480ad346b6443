"""Reads `agent.log`, the only record of single requests, background reviews and deleted sessions."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime

from auditui.agents.hermes.turns import Result, Step, Turn, model_name

_RECORD = re.compile(
    r"\ufeff?(?P<time>\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d{3}) \w+ (?:\[(?P<session>\S+)\] )?\S+ "
    r"(?P<kind>API call #|conversation turn: |Turn ended: |[tT]ool |context compression done: |MCP server "
    r"|codex app-server thread started: id=)(?P<rest>.*)"
)
_CALL = re.compile(
    r"(?P<number>\d+): model=(?P<model>\S+) provider=(?P<provider>\S*) in=(?P<prompt>\d{1,12}) out=(?P<output>\d{1,12})"
    r"(?:.*? cache=(?P<read>\d{1,12})/)?"
)
_TURN = re.compile(r"session=(?P<session>\S+) .*?history=(?P<history>\d+) msg=['\"]?(?P<message>.*?)['\"]?\s*$")
_TOOL = re.compile(r"(?P<name>\S+) (?:completed \([\d.]+s, (?P<chars>\d+) chars|(?P<error>returned error))")
_SERVER = re.compile(r"'(.+?)' \(\w+\): registered (\d+) tool")
_REVIEW_PROMPT = "Review the conversation above"
_REVIEW_BUDGET = re.compile(r"budget=\d+/16\b")
_USUAL_ERROR_CHARS = 200
_ZONE_STEP_SECONDS = 900
_WIDEST_ZONE_SECONDS = 15 * 3600
_START_DELAY_SECONDS = 120


class LoggedSession:
    """A session's chat, and the review that can run beside it under the same id."""

    def __init__(self) -> None:
        self.turns: list[Turn] = []
        self.codex_threads: list[str] = []
        self.chat: Turn | None = None
        self.review: Turn | None = None
        self.last_step: Step | None = None
        self.chat_calls = 0
        self.was_compressed = False

    def open(self, turn: Turn) -> Turn:
        self.turns.append(turn)
        if turn.is_review:
            self.review = turn
        else:
            self.chat = turn
        return turn

    def add_call(self, time: float, call: re.Match[str]) -> None:
        prompt = int(call["prompt"])
        read = min(prompt, int(call["read"] or 0))
        step = Step(time, model_name(call["provider"], call["model"]), prompt, read, int(call["output"]))
        turn = self._owner(int(call["number"]), time)
        if not turn.is_review:
            step.after_compression = self.was_compressed
            self.was_compressed = False
        turn.steps.append(step)
        self.last_step = step

    def _owner(self, number: int, time: float) -> Turn:
        """A review numbers its calls from 1, which tells them from the chat's."""
        continues_chat = self.chat is not None and number == self.chat_calls + 1
        if self.review and number == len(self.review.steps) + 1 and not continues_chat:
            return self.review
        self.chat_calls = number
        return self.chat or self.open(Turn(time, ""))

    def end_turn(self, reason: str) -> None:
        if self.review and _REVIEW_BUDGET.search(reason):
            self.review = None
        elif self.chat:
            self.chat.interrupted = reason.startswith("reason=interrupted")
            self.chat.failed = reason.startswith(("reason=max_iterations", "reason=error", "reason=budget"))
            self.chat = None


class AgentLog:
    """The log has no time zone, so its clock is read as UTC until `set_clocks` is called."""

    def __init__(self) -> None:
        self.sessions: dict[str, LoggedSession] = defaultdict(LoggedSession)
        self.tool_counts: dict[str, int] = {}
        self.skipped = 0

    def read(self, lines: Iterable[str]) -> None:
        for line in lines:
            if record := _RECORD.match(line):
                try:
                    time = datetime.fromisoformat(record["time"] + "Z").timestamp()
                    self._record(time, record["session"] or "", record["kind"], record["rest"])
                except ValueError:
                    self.skipped += 1

    def _record(self, time: float, session: str, kind: str, rest: str) -> None:
        if kind == "MCP server ":
            self.tool_counts |= {name: int(count) for name, count in _SERVER.findall(rest)}
        elif kind == "conversation turn: ":
            self._open_turn(time, session, rest)
        elif kind == "context compression done: ":
            self.sessions[session or rest.removeprefix("session=").partition(" ")[0]].was_compressed = True
        elif session:
            _add_to_session(self.sessions[session], time, kind, rest)

    def _open_turn(self, time: float, session: str, rest: str) -> None:
        if found := _TURN.match(rest):
            message = found["message"]
            turn = Turn(time, message, is_first=found["history"] == "0", is_review=message.startswith(_REVIEW_PROMPT))
            self.sessions[session or found["session"]].open(turn)

    def set_clocks(self, starts: dict[str, float]) -> None:
        """A session's first turn, against its stored start, shows the offset of that day."""
        offsets = sorted(self._offsets(starts))
        turns = sorted((turn for session in self.sessions.values() for turn in session.turns), key=lambda t: t.time)
        position = 0
        for turn in turns:
            while position + 1 < len(offsets) and offsets[position + 1][0] <= turn.time:
                position += 1
            offset = offsets[position][1] if offsets else _local_offset(turn.time)
            turn.time -= offset
            for step in turn.steps:
                step.time -= offset

    def _offsets(self, starts: dict[str, float]) -> Iterable[tuple[float, float]]:
        """Each with the clock at which it held."""
        for name, session in self.sessions.items():
            if session.turns and session.turns[0].is_first and name in starts:
                clock = session.turns[0].time
                difference = clock - starts[name]
                offset = round(difference / _ZONE_STEP_SECONDS) * _ZONE_STEP_SECONDS
                if abs(difference) < _WIDEST_ZONE_SECONDS and abs(difference - offset) < _START_DELAY_SECONDS:
                    yield clock, offset


def _add_to_session(session: LoggedSession, time: float, kind: str, rest: str) -> None:
    if kind == "API call #":
        call = _CALL.match(rest)
        if call is None:
            raise ValueError("a cut line")
        session.add_call(time, call)
    elif kind == "Turn ended: ":
        session.end_turn(rest)
    elif kind.startswith("codex"):
        session.codex_threads.append(rest.partition(" ")[0])
    elif session.last_step and (tool := _TOOL.match(rest)):
        chars = int(tool["chars"] or _USUAL_ERROR_CHARS)
        session.last_step.results.append(Result(tool["name"], chars, failed=bool(tool["error"])))


def _local_offset(clock: float) -> float:
    local = datetime.fromtimestamp(clock, UTC).replace(tzinfo=None)
    return round(clock - local.timestamp())
