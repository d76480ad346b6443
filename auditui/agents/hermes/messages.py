"""Turns the rows of Hermes's `messages` table into turns. They hold texts, and no usage."""

import re
import sqlite3
from collections.abc import Iterable

from auditui.agents.hermes.turns import Result, Step, Turn
from auditui.agents.nested import array, dig, string
from auditui.agents.recorder import parse_arguments

LOOP_WARNING = "\n\n[Tool loop warning"
_SUMMARIES = ("[CONTEXT COMPACTION", "[PRIOR CONTEXT")
_FAILED = re.compile(r'"exit_code": ?-?[1-9]|"error": ?"[^"]')
_STATUS_CHARS = 200
"""A result's status is within this much of its start or its end."""


class _Transcript:
    def __init__(self) -> None:
        self.turns: list[Turn] = []
        self._calls: dict[str, Result] = {}
        self._was_compressed = False

    def add(self, row: sqlite3.Row) -> None:
        stored = str(row["content"] or "")
        text = str(row["api_content"] or stored)
        time = float(row["timestamp"] or 0)
        if text.startswith(_SUMMARIES):
            self._was_compressed = True
        elif row["role"] == "user" and stored and stored in text:
            self.turns.append(Turn(time, stored, added=text.replace(stored, "", 1).strip(), end=time))
        elif row["role"] == "user":
            self.turns.append(Turn(time, text, end=time))
        elif row["role"] == "tool":
            self._result(row["tool_call_id"], text)
        elif row["role"] == "assistant" and text != "Operation interrupted.":
            self._response(row, time, text)

    def _result(self, call_id: str, text: str) -> None:
        result = self._calls.get(call_id)
        if result and result.text is None:
            result.text = text
            result.chars = len(text)
            end = text.partition(LOOP_WARNING)[0][-_STATUS_CHARS:]
            result.failed = bool(_FAILED.search(text[:_STATUS_CHARS]) or _FAILED.search(end))

    def _response(self, row: sqlite3.Row, time: float, text: str) -> None:
        made = {
            string(call, "id"): Result(
                string(call, "function", "name"), arguments=str(dig(call, "function", "arguments"))
            )
            for call in array(parse_arguments(row["tool_calls"]))
        }
        if any(call_id in self._calls for call_id in made):  # compression inserts the rows that it keeps again
            return
        self._calls |= made
        step = Step(time, reply=text, thinking=bool(row["reasoning"]), results=list(made.values()))
        step.after_compression = self._was_compressed
        self._was_compressed = False
        if not self.turns:
            self.turns.append(Turn(time, ""))
        self.turns[-1].steps.append(step)
        self.turns[-1].end = time


def stored_turns(rows: Iterable[sqlite3.Row]) -> list[Turn]:
    transcript = _Transcript()
    for row in rows:
        transcript.add(row)
    return transcript.turns
