"""Splits a Markdown file into the blocks that a person would keep, move or delete as a whole."""

import re
from bisect import bisect_left
from collections import Counter
from functools import cache, lru_cache
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from auditui.text.size import digest

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

TOP = "(top of the file)"
ENTRY_SEPARATOR = "§"
"""Stands on a line of its own between the entries of some memory files."""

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
_DATE_REACH_CHARS = 40
_JOURNAL_ENTRIES = 5
_CHAPTER_LEVEL = 2
_LONG_CHAPTER_CHARS = 6000


class Block(Struct, frozen=True):
    key: str
    """The title, numbered when it repeats. It survives edits to the text."""
    title: str
    first_line: int
    last_line: int
    text: str
    dated: bool = False
    """Its entries are a journal."""
    under: tuple[str, ...] = ()
    """The headings above its own, outermost first. The file's first heading is its title, and is left out."""

    @property
    def digest(self) -> str:
        return digest(self.text.strip(ENTRY_SEPARATOR + " \t\n"))

    @property
    def body(self) -> str:
        return self.text.partition("\n")[2] if self.text.startswith("#") else self.text


class _Heading(NamedTuple):
    level: int
    title: str
    under: tuple[str, ...]


class _Lines(NamedTuple):
    first: int
    end: int
    dated: bool = False


def lines_of(text: str) -> list[str]:
    """Lines with their endings, counted as an editor counts them."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("zero", {"html": True}).enable(["heading", "fence", "html_block"])
    return parser.disable(["normalize", "inline", "text_join"])


def _headings(text: str) -> dict[int, _Heading]:
    """By line, from 0."""
    found: dict[int, _Heading] = {}
    if "#" not in text:
        return found
    above: list[_Heading] = []
    for token, inline in pairwise(_parser().parse(text)):
        if token.type == "heading_open" and token.map and inline.content:
            level = len(token.markup)
            above = [heading for heading in above if heading.level < level]
            heading = _Heading(level, inline.content, tuple(outer.title for outer in above))
            found[token.map[0]] = heading
            is_the_files_title = len(found) == 1
            if not is_the_files_title:
                above.append(heading)
    return found


def _chapter_starts(lines: list[str], headings: dict[int, _Heading]) -> list[int]:
    """Cuts at the first two levels of heading, and at the next inside a very long chapter."""
    level = max(_CHAPTER_LEVEL, min((heading.level for heading in headings.values()), default=1))
    starts = sorted({0, *(line for line, heading in headings.items() if heading.level <= level)})
    sections = [line for line, heading in headings.items() if heading.level == level + 1]
    for first, end in pairwise([*starts, len(lines)]):
        if sum(map(len, lines[first:end])) > _LONG_CHAPTER_CHARS:
            starts += sections[bisect_left(sections, first + 1) : bisect_left(sections, end)]
    return sorted(starts)


def _is_dated(line: str) -> bool:
    return bool(_DATE.search(line[:_DATE_REACH_CHARS]))


def starts_an_entry(line: str) -> bool:
    return line.strip() not in ("", ENTRY_SEPARATOR) and line[0] not in "# \t"


def _split_journals(lines: list[str], first: int, end: int) -> list[_Lines]:
    """Separates runs of dated entries from the standing facts around them."""
    entries = [number for number in range(first, end) if starts_an_entry(lines[number])]
    if len(entries) < _JOURNAL_ENTRIES:
        return [_Lines(first, end)]
    following = dict(pairwise([*entries, end]))
    parts = []
    start = first
    for is_dated, group in groupby(entries, lambda number: _is_dated(lines[number])):
        journal = list(group)
        if is_dated and len(journal) >= _JOURNAL_ENTRIES:
            begin = first if journal[0] == entries[0] else journal[0]
            parts.append(_Lines(start, begin))
            start = following[journal[-1]]
            parts.append(_Lines(begin, start, dated=True))
    parts.append(_Lines(start, end))
    return [part for part in parts if part.first < part.end]


def _title(heading: _Heading, part: _Lines, *, starts_the_chapter: bool) -> str:
    if not heading.title:
        return "dated entries" if part.dated else TOP
    if part.dated and not starts_the_chapter:
        return f"{heading.title}: dated entries"
    return heading.title


@lru_cache(maxsize=512)
def split(text: str) -> tuple[Block, ...]:
    lines = lines_of(text)
    headings = _headings(text)
    blocks = []
    seen = Counter[str]()
    for chapter, chapter_end in pairwise([*_chapter_starts(lines, headings), len(lines)]):
        heading = headings.get(chapter, _Heading(0, "", ()))
        for part in _split_journals(lines, chapter, chapter_end):
            title = _title(heading, part, starts_the_chapter=part.first == chapter)
            seen[title] += 1
            block = Block(
                key=title if seen[title] == 1 else f"{title} #{seen[title]}",
                title=title,
                first_line=part.first + 1,
                last_line=part.end,
                text="".join(lines[part.first : part.end]),
                dated=part.dated or _is_dated(heading.title),
                under=heading.under,
            )
            blocks.append(block)
    return tuple(block for block in blocks if block.text.strip())
