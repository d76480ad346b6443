"""The two shapes of log that a reader can subclass. Both are records, so that they can be cached."""

import operator
from collections.abc import Callable
from typing import Self, cast

from msgspec import DecodeError, Struct, msgpack
from msgspec.structs import replace

from auditui.model.usage import Session
from auditui.text.size import text_key

BAD_RECORD = (ValueError, TypeError, KeyError, IndexError, AttributeError, OverflowError, RecursionError)
"""What a record of an unexpected shape can raise on its way through a reader."""


def deferred(work: Callable[[], str]) -> str:
    """Stands in for a text until its log is packed, so that one which is overwritten before then costs nothing."""
    return cast("str", work)


class Log(Struct):
    path: str = ""
    skipped: int = 0
    problem: str = ""
    texts: dict[str, str] = {}
    """The scanner moves these to the cache, where equal texts are stored once."""

    def keep(self, text: str) -> str:
        key = text_key(text)
        self.texts[key] = text
        return key

    def pack(self) -> bytes:
        """Without its path, which need not be valid Unicode."""
        return msgpack.encode(replace(self, path=""), enc_hook=operator.call)

    @classmethod
    def unpack(cls, state: bytes, path: str) -> Self | None:
        try:
            log = msgpack.decode(state, type=cls)
        except DecodeError:
            return None
        log.path = path
        return log


class LineLog(Log):
    """A file that grows by lines. Its fields are the reader's whole state, so reading resumes where it stopped."""

    lines: int = 0
    torn: bool = False
    """The last line is half-written."""

    @staticmethod
    def is_unneeded(line: bytes) -> bool:
        """A glance that spares the parser a line which `feed` would ignore. Missing one costs only time."""
        return False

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
