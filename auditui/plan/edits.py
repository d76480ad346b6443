"""Carries steps out on the contents of files, in memory. Lines that a step does not touch keep their bytes."""

import codecs
import copy
import io
import posixpath
from collections.abc import Callable
from difflib import SequenceMatcher
from typing import Any

import pyjson5
import yaml

from auditui.model.errors import AuditError
from auditui.model.steps import Passage, SetKey
from auditui.plan.json_edit import edit_json
from auditui.scan.disk import parse_config
from auditui.text import blocks

POINTER_HEADING = "## Read when needed"
_MEMORY_SEPARATOR = "\n§\n"


def _keep_untouched(original: str, normal: str, edited: str, newline: str = "\n") -> str:
    """`normal` is `original` in another spelling, line for line. Lines that the edit left alone get the original's."""
    old, plain, new = blocks.lines_of(original), blocks.lines_of(normal), blocks.lines_of(edited)
    if len(old) != len(plain):
        return edited.replace("\n", newline)
    parts = [
        "".join(old[first:end]) if kind == "equal" else "".join(new[start:stop]).replace("\n", newline)
        for kind, first, end, start, stop in SequenceMatcher(None, plain, new, autojunk=False).get_opcodes()
    ]
    return "".join(
        part if part.endswith("\n") or not any(parts[n + 1 :]) or not part else part + newline
        for n, part in enumerate(parts)
    )


def rewrite(name: str, content: bytes | None, edit: Callable[[str], str]) -> bytes:
    """Edits a file as text with `\\n` line ends, and gives it back its own line ends and byte-order mark."""
    content = content or b""
    try:
        original = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise AuditError(f"{name} is not UTF-8, so it is left for you to edit.") from None
    normal = original.replace("\r\n", "\n")
    edited = _keep_untouched(original, normal, edit(normal), "\r\n" if "\r\n" in original else "\n")
    return codecs.BOM_UTF8 * content.startswith(codecs.BOM_UTF8) + edited.encode()


def _parse(name: str, text: str) -> Any:
    try:
        return parse_config(text, posixpath.splitext(name)[1]) or {}
    except (ValueError, yaml.YAMLError, pyjson5.Json5Exception):
        raise AuditError(f"{name} cannot be edited safely, so it is left for you to edit.") from None


def _locate(name: str, data: Any, key: list[str | dict[str, str]]) -> tuple[list[str | int], Any]:
    """The key with list positions for ids, and the value that is there."""
    path: list[str | int] = []
    for part in key:
        if isinstance(part, dict):
            matching = [
                n for n, entry in enumerate(data or []) if isinstance(entry, dict) and entry.get("id") == part["id"]
            ]
            if not matching:
                raise AuditError(f"{name} no longer has the entry {part['id']}.")
            path.append(matching[0])
            data = data[matching[0]]
        else:
            path.append(part)
            data = data.get(part) if isinstance(data, dict) else None
    return path, data


def value_at(name: str, content: bytes | None, key: list[str | dict[str, str]]) -> Any:
    return _locate(name, _parse(name, (content or b"").decode("utf-8-sig", "replace")), key)[1]


def same_settings(name: str, one: bytes | None, other: bytes | None) -> bool:
    """An empty table counts as none, as it does for the agents."""

    def pruned(data: Any) -> Any:
        return {k: inner for k, v in data.items() if (inner := pruned(v)) != {}} if isinstance(data, dict) else data

    return bool(pruned(value_at(name, one, [])) == pruned(value_at(name, other, [])))


def _assign(data: Any, path: list[str | int], value: Any) -> None:
    for part in path[:-1]:
        if isinstance(part, str) and data.get(part) is None:
            data[part] = {}
        data = data[part]
    if value is None:
        data.pop(path[-1], None)
    else:
        data[path[-1]] = value


def _edit_toml(text: str, path: list[str | int], value: Any) -> str:
    import tomlkit

    document = tomlkit.parse(text)
    _assign(document, path, value)
    return tomlkit.dumps(document)


def _edit_yaml(text: str, path: list[str | int], value: Any) -> str:
    from ruamel.yaml import YAML
    from ruamel.yaml.scalarstring import SingleQuotedScalarString
    from ruamel.yaml.util import load_yaml_guess_indent

    editor = YAML()
    editor.preserve_quotes, editor.width, editor.allow_duplicate_keys = True, 100_000, True
    _, sequence, offset = load_yaml_guess_indent(text, yaml=editor)
    steps = [
        len(line) - len(line.lstrip(" "))
        for line in text.splitlines()
        if line.lstrip(" ")[:1].isalpha() and line[0] == " "
    ]
    editor.indent(mapping=min(steps, default=2), sequence=max(sequence or 2, (offset or 0) + 2), offset=offset or 0)

    def dumped(data: Any) -> str:
        editor.dump(data, out := io.StringIO())
        return out.getvalue()

    data = editor.load(text)
    if not data:  # empty, or only comments
        _assign(data := {}, path, value)
        return text + "\n" * bool(text and not text.endswith("\n")) + yaml.safe_dump(data, allow_unicode=True)
    normal = dumped(data)
    # Agents read YAML 1.1, where a bare `on` is true.
    _assign(data, path, SingleQuotedScalarString(value) if value in ("on", "off", "yes", "no") else value)
    return _keep_untouched(text, normal, dumped(data))


def set_key(text: str, step: SetKey) -> str:
    """The result is parsed again, and refused unless it differs from the original by this one key."""
    expected = _parse(step.file, text)
    path, present = _locate(step.file, expected, step.key)
    value = step.value
    if step.extend:
        present = present if isinstance(present, list) else []
        value = [*present, *(entry for entry in value if entry not in present)]
    editors = {".toml": _edit_toml, ".yaml": _edit_yaml, ".yml": _edit_yaml}
    editor = editors.get(posixpath.splitext(step.file)[1], edit_json)
    try:
        _assign(expected, path, copy.deepcopy(value))
        edited = editor(text, path, value)
    except Exception:  # the editors' errors share no class, and their messages quote the file
        edited = None
    if edited is None or _parse(step.file, edited) != expected:
        raise AuditError(f"{step.file} cannot be edited safely, so it is left for you to edit.")
    return edited


def cut_passages(name: str, text: str, passages: list[Passage]) -> tuple[str, str]:
    """What stays, and what is cut."""
    remaining, found = list(blocks.split(text)), []
    for passage in passages:
        same = [block for block in remaining if block.digest == passage.digest]
        if not same:
            raise AuditError(f"{name} no longer has the block “{passage.title}” as it was audited.")
        found.append(min(same, key=lambda block: abs(block.first_line - passage.first_line)))
        remaining.remove(found[-1])
    gone = {number for block in found for number in range(block.first_line, block.last_line + 1)}
    kept = "".join(line for number, line in enumerate(blocks.lines_of(text), 1) if number not in gone)
    return kept, "".join(
        block.text.rstrip("\n") + "\n\n" for block in sorted(found, key=lambda block: block.first_line)
    )


def with_pointer(text: str, pointer: str) -> str:
    """Pointers go under a heading of their own at the end, so that no other block changes."""
    body, last = text.rstrip("§\n"), blocks.split(text)[-1:]
    if last and last[0].text.startswith(POINTER_HEADING):
        return f"{body}\n{pointer}\n"
    gap = "" if not body else _MEMORY_SEPARATOR if _MEMORY_SEPARATOR in text else "\n\n"
    return f"{body}{gap}{POINTER_HEADING}\n{pointer}\n"


def appended(text: str, addition: str) -> str:
    return text.rstrip("\n") + "\n\n" * bool(text.strip()) + addition.rstrip("\n") + "\n"
