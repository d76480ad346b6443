"""The two shapes of log that a reader can subclass. Both are records, so that they can be cached."""

import re
from typing import ClassVar

from msgspec import Struct

from auditui.model.usage import Session
from auditui.text.size import digest

BAD_RECORD = (ValueError, TypeError, KeyError, IndexError, AttributeError, OverflowError, RecursionError)
"""What a record of an unexpected shape can raise on its way through a reader."""


def of_type(pattern: bytes) -> re.Pattern[bytes]:
    """Finds `"type":"` and then the pattern. It is searched for by its `y`, which is far rarer than a quote."""
    return re.compile(rb'ype":"(?<="type":")' + pattern)


class Log(Struct):
    path: str = ""
    skipped: int = 0
    problem: str = ""
    texts: dict[str, str] = {}
    """The scanner moves these to the cache, where equal texts are stored once."""

    def keep(self, text: str) -> str:
        key = digest(text)
        self.texts[key] = text
        return key


class LineLog(Log):
    """A file that grows by lines. Its fields are the reader's whole state, so reading resumes where it stopped."""

    UNNEEDED: ClassVar[re.Pattern[bytes] | None] = None
    """Finds, among a line's first top-level keys, a type that is not worth parsing."""

    lines: int = 0
    torn: bool = False
    """The last line is half-written."""

    def feed(self, line: bytes) -> None:
        raise NotImplementedError


class StoreLog(Log):
    """A database or document that is read again whenever it or one of its companions changes."""

    sessions: list[Session] = []
    has_older: bool = False

    @classmethod
    def companions(cls, path: str) -> list[str]:
        return [path + "-wal"]

    def load(self, since: float) -> None:
        raise NotImplementedError
