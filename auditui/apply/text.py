"""Edits of text in memory. Lines that an edit does not touch keep their bytes."""

import codecs
import re
from collections import Counter
from collections.abc import Callable
from difflib import SequenceMatcher

from auditui.model.errors import AuditError
from auditui.model.steps import Passage
from auditui.text import blocks
from auditui.wording import say

_ENTRY_BREAK = f"\n{blocks.ENTRY_SEPARATOR}\n"


def decode(name: str, content: bytes | None) -> str:
    """With `\\n` line ends."""
    try:
        return (content or b"").decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise AuditError(say("apply.not-utf8", file=name)) from None


def _ended(lines: list[str], newline: str = "\n") -> str:
    """Joined, with a line end after every line but perhaps the last."""
    return "".join(line if line.endswith("\n") else line + newline for line in lines[:-1]) + "".join(lines[-1:])


def keep_untouched(original: str, normal: str, edited: str, newline: str = "\n") -> str:
    """`normal` is `original` in another spelling, line for line. Lines that the edit left alone get the original's."""
    old = blocks.lines_of(original)
    plain = blocks.lines_of(normal)
    if len(old) != len(plain) or original == normal.replace("\n", newline):
        return edited.replace("\n", newline)
    new = blocks.lines_of(edited)
    lines = []
    for kind, first, end, start, stop in SequenceMatcher(None, plain, new, autojunk=False).get_opcodes():
        if kind == "equal":
            lines += old[first:end]
        else:
            lines += [line.replace("\n", newline) for line in new[start:stop]]
    return _ended(lines, newline)


def rewrite(name: str, content: bytes | None, edit: Callable[[str], str]) -> bytes:
    """Edits a file as text with `\\n` line ends, and gives it back its own line ends and byte-order mark."""
    content = content or b""
    normal = decode(name, content)
    original = content.decode("utf-8-sig")
    newline = "\r\n" if "\r\n" in original else "\n"
    edited = keep_untouched(original, normal, edit(normal), newline).encode()
    return codecs.BOM_UTF8 + edited if content.startswith(codecs.BOM_UTF8) else edited


def cut_passages(name: str, text: str, passages: list[Passage]) -> tuple[str, str]:
    """What stays, and what is cut."""
    remaining: dict[str, list[blocks.Block]] = {}
    for block in blocks.split(text):
        remaining.setdefault(block.digest, []).append(block)
    found = []
    for passage in passages:
        same = remaining.get(passage.digest)
        if not same:
            raise AuditError(say("apply.block-is-gone", file=name, title=passage.title))
        found.append(min(same, key=lambda block: abs(block.first_line - passage.first_line)))
        same.remove(found[-1])
    found.sort(key=lambda block: block.first_line)
    gone = {number for block in found for number in range(block.first_line, block.last_line + 1)}
    kept = "".join(line for number, line in enumerate(blocks.lines_of(text), 1) if number not in gone)
    return kept, "".join(block.text.rstrip("\n") + "\n\n" for block in found)


def with_pointer(text: str, pointer: str) -> str:
    """At the end and under a heading of its own, so that no other block changes."""
    lines = text.split("\n")
    while lines and lines[-1] in ("", blocks.ENTRY_SEPARATOR):
        lines.pop()
    gap = _ENTRY_BREAK if _ENTRY_BREAK in text else "\n\n"
    return appended("\n".join(lines), f"## {say('pointer.heading')}\n{pointer}", gap)


def appended(text: str, addition: str, gap: str = "\n\n") -> str:
    start = text.rstrip("\n") + gap if text.strip() else ""
    return start + addition.rstrip("\n") + "\n"


def replace_whole(name: str, text: str, old: str, new: str) -> str:
    """Where `old` stands by itself: `@a.md` is not the start of `@a.md.old`."""
    edited, count = re.subn(rf"(?<!\S){re.escape(old)}(?![\w/-]|\.\w)", lambda _: new, text)
    if not count:
        raise AuditError(say("apply.changed", file=name))
    return edited


def worded_lines(text: str) -> set[str]:
    """The lines that say something, without the blanks at their ends."""
    return {line.rstrip() for line in blocks.lines_of(text)} - {"", blocks.ENTRY_SEPARATOR}


def _whole_lines(text: str) -> list[str]:
    return [line.removesuffix("\n") + "\n" for line in blocks.lines_of(text)]


def _positions(earlier: list[str], later: list[str]) -> dict[int, int]:
    """Where each line of the earlier text that is still there stands in the later."""
    matches = SequenceMatcher(None, earlier, later, autojunk=False).get_matching_blocks()
    return {match.a + offset: match.b + offset for match in matches for offset in range(match.size)}


def _lacks_the_edit(old: Counter[str], ours: Counter[str], now: Counter[str]) -> bool:
    """Whether all that it cut is there and nothing that it added, as after a crash or an undo by hand."""
    added = ours - old
    return old <= now and not worded_lines("".join(added & (now - old)))


def take_back(before: str, written: str, current: str) -> str:
    """Undoes the edit from `before` to `written` in a text that has changed since, and keeps those changes."""
    old = _whole_lines(before)
    ours = _whole_lines(written)
    now = _whole_lines(current)
    if _lacks_the_edit(Counter(old), Counter(ours), Counter(now)):
        return current
    position_now = _positions(ours, now)
    put_back: dict[int, list[str]] = {}
    added = set()
    for kind, first, end, start, stop in SequenceMatcher(None, old, ours, autojunk=False).get_opcodes():
        if kind == "equal":
            continue
        added |= {position_now[line] for line in range(start, stop) if line in position_now}
        previous = next((position_now[line] for line in reversed(range(start)) if line in position_now), -1)
        following = position_now.get(start, previous + 1)
        put_back.setdefault(following, []).extend(old[first:end])
    lines = []
    for position, line in enumerate([*now, ""]):
        lines += put_back.get(position, [])
        if position not in added:
            lines.append(line)
    return "".join(lines)
