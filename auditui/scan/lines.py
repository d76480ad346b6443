"""Streams a file of lines, plain or zstd, into a reader."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from io import BytesIO
from itertools import filterfalse
from typing import Any, BinaryIO, NamedTuple

from auditui.model.columns import zstd
from auditui.scan.log import BAD_RECORD, LineReader
from auditui.wording import say

LINE_LIMIT = 32 * 2**20
_CHUNK_BYTES = 2**16  # larger ones fall out of the processor's cache
_SEAL_BYTES = 4096


class ReadingEnd(NamedTuple):
    offset: int
    """Where to resume; 0 for a file that cannot be resumed."""
    is_torn: bool
    """The last line is half-written."""


def seal(file: BinaryIO, offset: int) -> int:
    """A checksum of the start of a file and of the bytes before `offset`: the same as long as it only grows."""
    length = min(offset, _SEAL_BYTES)
    file.seek(0)
    head = file.read(length)
    file.seek(offset - length)
    return zlib.crc32(head + file.read(length))


def stream(reader: LineReader[Any], file: BinaryIO) -> ReadingEnd:
    """Feeds the lines from the file's position on."""
    if not reader.path.endswith(".zst"):
        unread = _feed_chunks(reader, file.read)
        return ReadingEnd(file.tell() - unread, unread > 0)
    try:
        with zstd.ZstdFile(file) as packed:
            return ReadingEnd(0, _feed_chunks(reader, packed.read1) > 0)
    except (EOFError, zstd.ZstdError):
        reader.problem = say("unread.cut-archive")
        return ReadingEnd(0, is_torn=False)


def each_line(path: str) -> Iterator[bytes]:
    with zstd.open(path) if path.endswith(".zst") else open(path, "rb") as file, suppress(EOFError, zstd.ZstdError):
        yield from file


def _feed_chunks(reader: LineReader[Any], read: Callable[[int], bytes]) -> int:
    """Returns the length of a half-written last line, which the next read takes up again."""
    begun: list[bytes] = []  # the pieces of a line that has not ended yet
    begun_size = 0
    while chunk := read(_CHUNK_BYTES):
        lines = BytesIO(chunk).readlines()
        rest = b"" if chunk.endswith(b"\n") else lines.pop()
        if lines:
            reader.lines += len(lines)
            if begun_size + len(lines[0]) > LINE_LIMIT:
                reader.problem = _too_long()
                reader.skipped += 1
                del lines[0]
            elif begun_size:
                lines[0] = b"".join([*begun, lines[0]])
            reader.skipped += _feed(reader, filterfalse(reader.is_unneeded, lines))
            begun = []
            begun_size = 0
        begun_size += len(rest)
        if begun_size <= LINE_LIMIT:
            begun.append(rest)
    if begun_size > LINE_LIMIT:
        reader.problem = _too_long()
    elif begun_size and not _feed(reader, [b"".join(begun)]):  # it is whole, and only lacks its line end
        reader.lines += 1
        return 0
    return begun_size


def _too_long() -> str:
    return say("unread.long-line", megabytes=LINE_LIMIT // 2**20)


def _feed(reader: LineReader[Any], lines: Iterable[bytes]) -> int:
    """Returns the number of bad lines."""
    feed = reader.feed
    bad = 0
    for line in lines:
        try:
            feed(line)
        except BAD_RECORD:
            if not line.isspace():
                bad += 1
            if b"}\r{" in line:
                reader.problem = say("unread.carriage-returns")
    return bad
