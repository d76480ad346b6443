"""Changes one key of a JSON or JSON5 text and leaves every other character, comments included, where it is."""

import json
import re
from collections import deque
from dataclasses import dataclass, field
from typing import Any

import pyjson5

_TOKEN = re.compile(
    r"""
      //[^\n]* | /\*.*?\*/                           # comments, which are passed over
    | (?P<token>
        "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*'        # strings
      | [{}\[\]:,]                                   # signs
      | [^\s{}\[\]:,/]+                              # numbers and bare words
    )""",
    re.DOTALL | re.VERBOSE,
)
_REMARK = re.compile(r"[ \t]*//[^\n]*")


@dataclass
class _Node:
    """Where a value stands in the text."""

    start: int
    end: int
    member_start: int = 0
    """Where its key starts."""
    comma_end: int | None = None
    """Just past the comma that follows it."""
    children: dict[str | int, "_Node"] = field(default_factory=dict)


def _parse(tokens: deque[re.Match[str]]) -> _Node:
    """Takes one value off the tokens of a valid text."""
    opening = tokens.popleft()
    node = _Node(opening.start(), opening.end())
    if opening.group() not in ("{", "["):
        return node
    while tokens[0].group() not in ("}", "]"):
        member_start = tokens[0].start()
        key = _take_key(tokens) if opening.group() == "{" else len(node.children)
        child = _parse(tokens)
        child.member_start = member_start
        if tokens[0].group() == ",":
            child.comma_end = tokens.popleft().end()
        node.children[key] = child
    node.end = tokens.popleft().end()
    return node


def _take_key(tokens: deque[re.Match[str]]) -> str:
    name = tokens.popleft().group()
    tokens.popleft()  # the colon
    return str(pyjson5.decode(name)) if name.startswith(('"', "'")) else name


def _indent_at(text: str, position: int) -> str | None:
    """None when something else stands before it on its line."""
    line_start = text.rfind("\n", 0, position) + 1
    before = text[line_start:position]
    return None if before.strip() else before


def _written(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _replace(text: str, node: _Node, value: Any) -> str:
    return text[: node.start] + _written(value) + text[node.end :]


def edit_json(text: str, path: list[str | int], value: Any) -> str:
    """None removes the key."""
    if not text.strip():
        text = "{}\n"
    node = _parse(deque(match for match in _TOKEN.finditer(text) if match["token"]))
    parent = node
    for depth, key in enumerate(path):
        if key not in node.children:
            return text if value is None else _add(text, node, path[depth:], value)
        parent = node
        node = node.children[key]
    if value is None:
        return _remove(text, parent, node)
    return _replace(text, node, value)


def _add(text: str, table: _Node, path: list[str | int], value: Any) -> str:
    key, *inner_keys = path
    for inner in reversed(inner_keys):
        value = {inner: value}
    if text[table.start] != "{":  # a null stands where the table belongs
        return _replace(text, table, {key: value})
    member = f"{_written(key)}: {_written(value)}"
    if not table.children:
        return text[: table.start + 1] + member + text[table.start + 1 :]
    last = max(table.children.values(), key=lambda child: child.end)
    return _insert_after(text, last, member)


def _insert_after(text: str, last: _Node, member: str) -> str:
    """In the table's own style: on a line of its own or not, and with a closing comma or not."""
    position = last.comma_end or last.end
    head = text[:position]
    tail = text[position:]
    if last.comma_end:
        member += ","
    else:
        head += ","
    indent = _indent_at(text, last.member_start)
    if indent is None:
        return f"{head} {member}{tail}"
    remark = _REMARK.match(tail)
    if remark:  # it stays beside the member that it is about
        head += remark.group()
        tail = tail[remark.end() :]
    return f"{head}\n{indent}{member}{tail}"


def _remove(text: str, table: _Node, member: _Node) -> str:
    head = text[: member.member_start]
    tail = text[member.comma_end or member.end :]
    indent = _indent_at(text, member.member_start)
    rest_of_line, _, _ = tail.partition("\n")
    if indent is not None and not rest_of_line.strip():
        head = head.removesuffix(f"\n{indent}")
    commas = [child.comma_end for child in table.children.values() if child.comma_end]
    if commas and not member.comma_end:  # the member before a last one loses its comma
        head = head[: max(commas) - 1] + head[max(commas) :]
    return head + tail
