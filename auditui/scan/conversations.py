"""A database is read one conversation at a time, so that after a change only what changed is read again."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, TypeVar

from msgspec import Struct

from auditui.scan.log import BAD_RECORD, StoreReader

T = TypeVar("T")


class Conversation(Struct, Generic[T], array_like=True):
    id: str
    stamp: int
    """A checksum that changes with any of its rows."""
    ended: float = 0
    records: list[T] | None = None
    """None as long as no audit's period has reached back to it."""
    skipped: int = 0
    last_answer: float = 0
    last_activity: float = 0


def refresh(
    reader: StoreReader[Any],
    stamps: dict[str, int],
    earlier: Iterable[Conversation[T]],
    end_of: Callable[[str], float],
    read: Callable[[str], list[T]],
) -> list[Conversation[T]]:
    """`stamps` has every conversation of the database. `read` counts what it skips and sees on the reader."""
    unchanged = {known.id: known for known in earlier if stamps.get(known.id) == known.stamp}
    skipped_elsewhere = reader.skipped
    conversations = []
    for name, stamp in stamps.items():
        if reader.only and name not in reader.only:
            continue
        conversation = unchanged.get(name) or Conversation(name, stamp)
        try:
            if name not in unchanged:
                conversation.ended = end_of(name)
            if conversation.records is None and conversation.ended >= reader.since:
                _fill(conversation, reader, read)
        except BAD_RECORD:
            conversation.records = []
            conversation.skipped = 1
        conversations.append(conversation)
    reader.skipped = skipped_elsewhere
    reader.last_answer = reader.last_activity = 0
    return conversations


def _fill(conversation: Conversation[T], reader: StoreReader[Any], read: Callable[[str], list[T]]) -> None:
    reader.skipped = reader.last_answer = reader.last_activity = 0
    conversation.records = read(conversation.id)
    conversation.skipped = reader.skipped
    conversation.last_answer = reader.last_answer
    conversation.last_activity = reader.last_activity


def all_records(conversations: Iterable[Conversation[T]]) -> Iterator[T]:
    for conversation in conversations:
        yield from conversation.records or ()
