"""A reader parses one file and returns a log. Both are records, so that they can be cached."""

import struct
from typing import ClassVar, Generic, TypeVar

from msgspec import Struct

from auditui.text.size import text_key

BAD_RECORD = (ValueError, TypeError, KeyError, IndexError, AttributeError, OverflowError, RecursionError, struct.error)
"""What a record of an unexpected shape can raise on its way through a reader."""


class Log(Struct, array_like=True):
    """What one file holds. Each reader adds its own fields."""

    path: str = ""
    problem: str = ""
    """Why some or all of it could not be read."""
    skipped: int = 0
    """Records that were damaged or unknown."""
    last_answer: float = 0
    """The time of the latest request that was billed, or that is known to have failed."""
    last_activity: float = 0
    """The time of the latest sign of work for which no usage was found."""


L = TypeVar("L", bound=Log)


class Reader(Struct, Generic[L]):
    LOG: ClassVar[type[Log]]

    path: str = ""
    skipped: int = 0
    problem: str = ""
    last_answer: float = 0
    last_activity: float = 0
    texts: dict[str, str | None] = {}
    """The texts that the log names by their keys. None stands for one that the cache has already."""

    def keep(self, text: str) -> str:
        key = text_key(text)
        self.texts[key] = text
        return key

    def note_answer(self, time: float) -> None:
        if time > self.last_answer:
            self.last_answer = time

    def note_activity(self, time: float) -> None:
        if time > self.last_activity:
            self.last_activity = time


class LineReader(Reader[L]):
    """For a file that grows by lines. Its fields are its whole state, so reading resumes where it stopped."""

    lines: int = 0
    offset: int = 0
    """Where in the file this reading starts."""

    @staticmethod
    def is_unneeded(line: bytes) -> bool:
        """A glance that spares the parser a line which `feed` would ignore. Missing one costs only time."""
        return False

    def feed(self, line: bytes) -> None:
        raise NotImplementedError

    def finish(self) -> L:
        """The log so far. More lines can be fed afterwards."""
        raise NotImplementedError


class StoreReader(Reader[L]):
    """For a database or a document, which is opened again whenever it or one of its companions changes."""

    since: float = 0
    """It may leave out what ended before this."""
    only: tuple[str, ...] = ()
    """If given, it may leave out all sessions but these."""

    @classmethod
    def companions(cls, path: str) -> list[str]:
        return [path + "-wal"]

    def load(self, earlier: L | None) -> L:
        """`earlier` is what the last audit read, of which it may take over what has not changed."""
        raise NotImplementedError
