"""Changes one key of a JSON or JSON5 text and leaves every other character, comments included, where it is."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

import pyjson5

_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[{}\[\]:,]|[^\s{}\[\]:,/]+)""", re.DOTALL
)


@dataclass
class _Node:
    start: int
    end: int
    member_start: int = 0
    """Where its key starts."""
    comma: int = 0
    """Just past the comma that follows it; 0 for none."""
    children: dict[str | int, "_Node"] = field(default_factory=dict)


def _parse(tokens: list[re.Match[str]]) -> _Node:
    """Takes one value off the end of the reversed tokens of a valid text."""
    opening = tokens.pop()
    node = _Node(opening.start(), opening.end())
    while opening[0] in "{[" and tokens[-1][0] not in "}]":
        start = tokens[-1].start()
        key: str | int = len(node.children)
        if opening[0] == "{":
            name, _ = tokens.pop()[0], tokens.pop()
            key = pyjson5.decode(name) if name[0] in "\"'" else name
        node.children[key] = child = _parse(tokens)
        child.member_start, child.comma = start, tokens.pop().end() if tokens[-1][0] == "," else 0
    if opening[0] in "{[":
        node.end = tokens.pop().end()
    return node


def _indent_at(text: str, position: int) -> str | None:
    """None when something else stands before it on its line."""
    before = text[text.rfind("\n", 0, position) + 1 : position]
    return None if before.strip() else before


def edit_json(text: str, path: list[str | int], value: Any) -> str:
    """None removes the key."""
    text = text if text.strip() else "{}\n"
    parent = node = _parse([token for token in _TOKEN.finditer(text) if token[1]][::-1])
    for depth, key in enumerate(path):
        if key not in node.children:
            if value is None:
                return text
            for inner in reversed(path[depth + 1 :]):
                value = {inner: value}
            if text[node.start] != "{":
                return text[: node.start] + json.dumps({key: value}, ensure_ascii=False) + text[node.end :]
            return _insert(text, node, f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}")
        parent, node = node, node.children[key]
    if value is None:
        return _remove(text, parent, node)
    return text[: node.start] + json.dumps(value, ensure_ascii=False) + text[node.end :]


def _insert(text: str, table: _Node, member: str) -> str:
    if not table.children:
        return text[: table.start + 1] + member + text[table.start + 1 :]
    last = max(table.children.values(), key=lambda child: child.end)
    indent, after = _indent_at(text, last.member_start), last.comma or last.end
    remark = re.match(r"[ \t]*//[^\n]*", text[after:]) if indent is not None else None
    end = after + (remark.end() if remark else 0)
    added = (" " if indent is None else f"\n{indent}") + member + "," * bool(last.comma)
    return text[:after] + "," * (not last.comma) + text[after:end] + added + text[end:]


def _remove(text: str, table: _Node, member: _Node) -> str:
    start, end = member.member_start, member.comma or member.end
    indent = _indent_at(text, start)
    if indent is not None and text[end:].partition("\n")[0].strip() == "":
        start -= len(indent) + 1
    earlier = [child.comma for child in table.children.values() if child.end < member.start]
    text = text[:start] + text[end:]
    # The member before a last one loses its comma.
    return text[: max(earlier) - 1] + text[max(earlier) :] if earlier and not member.comma else text
