"""Streams a file of lines, plain or zstd, into a reader."""

import json
import sys
import zlib
from typing import IO, TypeVar, cast

import msgspec

from auditui.scan.log import BAD_RECORD, LineLog

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

__all__ = ["LINE_LIMIT", "decode", "decoder_of", "seal", "stream", "zstd"]

T = TypeVar("T")
LINE_LIMIT = 32 * 2**20
_BUFFER = 2**18
_SEAL_BYTES = 4096
_NEWLINE = ord("\n")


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


def seal(path: str, offset: int) -> int:
    """A checksum of the start of a file and of the bytes before `offset`: the same as long as it only grows."""
    with open(path, "rb", buffering=0) as file:
        head = file.read(min(offset, _SEAL_BYTES))
        file.seek(max(0, offset - _SEAL_BYTES))
        return zlib.crc32(head + file.read(min(offset, _SEAL_BYTES)))


def stream(log: LineLog, offset: int = 0) -> int:
    """Feeds the lines from `offset` on, and returns where to resume; 0 for a file that cannot be resumed."""
    if not log.path.endswith(".zst"):
        with open(log.path, "rb", buffering=_BUFFER) as file:
            file.seek(offset)
            unread = _feed(log, file)
            return file.tell() - unread
    try:
        with zstd.open(log.path) as packed:
            _feed(log, cast("IO[bytes]", packed))
    except (EOFError, zstd.ZstdError):
        log.problem = "the compressed file is cut or damaged; what came before that is counted"
    return 0


def _feed(log: LineLog, file: IO[bytes]) -> int:
    """Returns the length of a half-written last line, which the next read takes up again."""
    log.torn = False
    feed, readline, is_unneeded = log.feed, file.readline, log.is_unneeded
    while line := readline(LINE_LIMIT):
        is_whole = line[-1] == _NEWLINE
        if not is_whole and len(line) == LINE_LIMIT:
            size = len(line)
            while line and not line.endswith(b"\n"):
                line = readline(_BUFFER)
                size += len(line)
            log.problem = f"a line is longer than the limit of {LINE_LIMIT >> 20} MB"
            if not line:
                log.torn = True
                return size
            log.skipped += 1
            continue
        log.lines += 1
        if is_whole and is_unneeded(line):
            continue
        try:
            feed(line)
        except BAD_RECORD:
            if line.isspace():
                continue
            if b"}\r{" in line:
                log.problem = "its lines end in a carriage return alone; convert them to LF or CRLF"
            if not is_whole:
                log.torn, log.lines = True, log.lines - 1
                return len(line)
            log.skipped += 1
    return 0
