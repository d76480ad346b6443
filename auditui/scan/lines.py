"""Streams a file of lines, plain or zstd, into a reader."""

import json
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from io import BytesIO
from itertools import filterfalse
from typing import BinaryIO, TypeVar

import msgspec

from auditui.scan.log import BAD_RECORD, LineLog

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

__all__ = ["LINE_LIMIT", "decode", "decoder_of", "seal", "stream", "zstd"]

T = TypeVar("T")
LINE_LIMIT = 32 * 2**20
_CHUNK_BYTES = 2**16  # larger ones fall out of the processor's cache
_SEAL_BYTES = 4096
_TOO_LONG = f"a line is longer than the limit of {LINE_LIMIT >> 20} MB"


def decoder_of(shape: type[T]) -> "msgspec.json.Decoder[T]":
    """Not strict, since a proxy or an export can write a count as `12.0` or `"12"`."""
    return msgspec.json.Decoder(shape, strict=False)


def decode(decoder: "msgspec.json.Decoder[T]", line: bytes | str) -> T:
    """Agents write JSON that strict parsers refuse (half an emoji, NaN, a BOM), so such a line gets a second try."""
    try:
        return decoder.decode(line)
    except ValueError:
        text = line if isinstance(line, str) else line.decode("utf-8-sig", "replace")
        lenient = json.loads(text, parse_constant=lambda _: None)
        return decoder.decode(json.dumps(lenient, ensure_ascii=False).encode("utf-8", "replace"))


def seal(file: BinaryIO, offset: int) -> int:
    """A checksum of the start of a file and of the bytes before `offset`: the same as long as it only grows."""
    file.seek(0)
    head = file.read(min(offset, _SEAL_BYTES))
    file.seek(max(0, offset - _SEAL_BYTES))
    return zlib.crc32(head + file.read(min(offset, _SEAL_BYTES)))


def stream(log: LineLog, file: BinaryIO, offset: int) -> int:
    """Feeds the lines from `offset` on, and returns where to resume; 0 for a file that cannot be resumed."""
    file.seek(offset)
    if not log.path.endswith(".zst"):
        unread = _feed_chunks(log, file.read)
        return file.tell() - unread
    try:
        with zstd.ZstdFile(file) as packed:
            _feed_chunks(log, packed.read1)
    except (EOFError, zstd.ZstdError):
        log.problem = "the compressed file is cut or damaged; what came before that is counted"
    return 0


def each_line(path: str) -> Iterator[bytes]:
    with zstd.open(path) if path.endswith(".zst") else open(path, "rb") as file, suppress(EOFError, zstd.ZstdError):
        yield from file


def _feed_chunks(log: LineLog, read: Callable[[int], bytes]) -> int:
    """Returns the length of a half-written last line, which the next read takes up again."""
    begun: list[bytes] = []  # the pieces of a line that has not ended yet
    size, log.torn = 0, False
    while chunk := read(_CHUNK_BYTES):
        lines = BytesIO(chunk).readlines()
        rest = b"" if chunk.endswith(b"\n") else lines.pop()
        if lines:
            log.lines += len(lines)
            if size + len(lines[0]) > LINE_LIMIT:
                log.problem, log.skipped = _TOO_LONG, log.skipped + 1
                del lines[0]
            else:
                lines[0] = b"".join([*begun, lines[0]])
            log.skipped += _feed(log, filterfalse(log.is_unneeded, lines))
            begun, size = [], 0
        size += len(rest)
        if size <= LINE_LIMIT:
            begun.append(rest)
    if size > LINE_LIMIT:
        log.problem, log.torn = _TOO_LONG, True
    elif size:
        log.torn = bool(_feed(log, [b"".join(begun)]))
        log.lines += not log.torn
    return size * log.torn


def _feed(log: LineLog, lines: Iterable[bytes]) -> int:
    """Returns the number of bad lines."""
    feed, bad = log.feed, 0
    for line in lines:
        try:
            feed(line)
        except BAD_RECORD:
            bad += not line.isspace()
            if b"}\r{" in line:
                log.problem = "its lines end in a carriage return alone; convert them to LF or CRLF"
    return bad
