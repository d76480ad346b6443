"""Agents list what is typed at them apart from their transcripts. Later prompts than requests mean a missed log."""

from auditui.agents.base import Reading
from auditui.agents.nested import dig, string
from auditui.agents.recorder import time_if_any
from auditui.scan.decoding import ANY_JSON, decode
from auditui.scan.log import LineReader, Log

_NOT_FOR_THE_MODEL = ("/", "!", "#")


class _TypedPrompts(LineReader[Log]):
    LOG = Log
    latest: float = 0

    def feed(self, line: bytes) -> None:
        entry = decode(ANY_JSON, line)
        text = string(entry, "display") or string(entry, "text")
        if text and not text.startswith(_NOT_FOR_THE_MODEL):
            self.note_activity(self.latest)  # the very last one may be waiting for its answer
            self.latest = time_if_any(dig(entry, "timestamp") or dig(entry, "ts"))

    def finish(self) -> Log:
        return Log()


def note_typed_prompts(reading: Reading, file: str) -> None:
    for log in reading.scanner.read(_TypedPrompts, reading.file(file)):
        reading.note_activity(log.last_activity)
