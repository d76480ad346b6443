"""Splits a Markdown file into the blocks that a person would keep, move or delete as a whole."""

import re
from collections import Counter
from functools import lru_cache
from itertools import groupby, pairwise

from msgspec import Struct

from auditui.text.size import digest

_HEADING = re.compile(r"(#{1,6})[ \t]+(.*\S)")
_FENCE = re.compile(r"\s*(```|~~~)")
_MONTHS = (
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b"
    r"|(?:январ|феврал|март|апрел|ма[йяе]\b|июн|июл|август|сентябр|октябр|ноябр|декабр)"
)
_DATE = re.compile(
    rf"\b(?:19|20)\d\d[-/.]\d\d?\b|\b\d\d?[./]\d\d?[./]\d{{2,4}}\b|^\W*\d\d\.\d\d\b|\d+\s*[年月]\s*\d+"
    rf"|\b(?:day|week|session|entry|день|неделя|запись)\s*[#№]?\d+|\b\d\d?(?:-го|st|nd|rd|th)? (?:{_MONTHS})"
    rf"|\b(?:{_MONTHS})\w*\.? \d|第\s*\d+\s*[天日周]|\b(?:in|в) (?:19|20)\d\d\b",
    re.IGNORECASE,
)
_DATE_REACH = 40
_JOURNAL_ENTRIES = 5
_SEPARATORS = ("", "§")
_MANY_CHAPTERS_CHARS = 6000
TOP = "(top of the file)"


class Block(Struct, frozen=True):
    key: str
    """The title, numbered when it repeats. It survives edits to the text."""
    title: str
    first_line: int
    last_line: int
    text: str
    dated: bool = False
    """Its entries are a journal."""

    @property
    def digest(self) -> str:
        return digest(self.text.strip("§ \t\n"))

    @property
    def body(self) -> str:
        return self.text.partition("\n")[2] if _HEADING.match(self.text) else self.text


def lines_of(text: str) -> list[str]:
    """Lines with their endings, counted as an editor counts them."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _headings(lines: list[str]) -> dict[int, tuple[int, str]]:
    found, fenced = {}, False
    for number, line in enumerate(lines):
        if _FENCE.match(line):
            fenced = not fenced
        elif not fenced and (heading := _HEADING.match(line)):
            found[number] = len(heading[1]), heading[2]
    return found


def _chapter_starts(lines: list[str], headings: dict[int, tuple[int, str]]) -> list[int]:
    """Cuts at the first two heading levels, and at the third inside a very long chapter."""
    top = min((level for level, _ in headings.values()), default=1)
    starts = sorted({0, *(n for n, (level, _) in headings.items() if level <= max(2, top))})
    for first, end in pairwise([*starts, len(lines)]):
        if sum(map(len, lines[first:end])) > _MANY_CHAPTERS_CHARS:
            starts += [n for n, (level, _) in headings.items() if first < n < end and level == max(2, top) + 1]
    return sorted(starts)


def _is_dated(line: str) -> bool:
    return bool(_DATE.search(line[:_DATE_REACH]))


def _split_journals(lines: list[str], first: int, end: int) -> list[tuple[int, int, bool]]:
    """Separates runs of dated entries from the standing facts around them."""
    entries = [n for n in range(first, end) if lines[n].strip() not in _SEPARATORS and lines[n][0] not in "# \t"]
    spans, start = [], first
    for dated, group in groupby(entries, lambda n: _is_dated(lines[n])):
        run = list(group)
        if dated and len(run) >= _JOURNAL_ENTRIES:
            begin = first if run[0] == entries[0] else run[0]
            stop = next((n for n in entries if n > run[-1]), end)
            spans += [(start, begin, False), (begin, stop, True)]
            start = stop
    return [span for span in [*spans, (start, end, False)] if span[0] < span[1]]


@lru_cache(maxsize=512)
def split(text: str) -> tuple[Block, ...]:
    lines = lines_of(text)
    headings = _headings(lines)
    blocks, seen = [], Counter[str]()
    for chapter, chapter_end in pairwise([*_chapter_starts(lines, headings), len(lines)]):
        heading = headings.get(chapter, (0, ""))[1]
        for first, end, dated in _split_journals(lines, chapter, chapter_end):
            title = heading or TOP
            if dated and (first != chapter or not heading):
                title = f"{heading}: dated entries" if heading else "dated entries"
            seen[title] += 1
            key = title if seen[title] == 1 else f"{title} #{seen[title]}"
            blocks.append(Block(key, title, first + 1, end, "".join(lines[first:end]), dated or _is_dated(heading)))
    return tuple(block for block in blocks if block.text.strip())
