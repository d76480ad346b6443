"""Changes one key of a JSON, TOML or YAML text, and leaves its comments and layout as they are."""

import io
import posixpath
from typing import Any

import pyjson5
import yaml

from auditui.apply.json_edit import edit_json
from auditui.apply.text import keep_untouched
from auditui.model.errors import AuditError
from auditui.model.steps import SetKey
from auditui.scan.disk import parse_config
from auditui.wording import say

Key = list[str | dict[str, str]]
Path = list[str | int]
"""A key with list positions in place of ids."""

_YAML_TRUTHS = ("on", "off", "yes", "no")
_UNFOLDED_WIDTH = 100_000
_USUAL_INDENT = 2


def _unshared(data: Any) -> Any:
    """YAML aliases make one table stand in two places. Here each place has its own."""
    if isinstance(data, dict):
        return {key: _unshared(value) for key, value in data.items()}
    if isinstance(data, list):
        return [_unshared(value) for value in data]
    return data


def parse(name: str, text: str) -> Any:
    try:
        return _unshared(parse_config(text, posixpath.splitext(name)[1]) or {})
    except (ValueError, RecursionError, yaml.YAMLError, pyjson5.Json5Exception):
        raise AuditError(say("apply.cannot-edit", file=name)) from None


def _locate(data: Any, key: Key) -> tuple[Path | None, Any]:
    """The path, or None when an entry with that id is gone; and the value that is there."""
    path: Path = []
    for part in key:
        if isinstance(part, dict):
            ids = [entry.get("id") if isinstance(entry, dict) else None for entry in data or []]
            if part["id"] not in ids:
                return None, None
            path.append(ids.index(part["id"]))
            data = data[path[-1]]
        else:
            path.append(part)
            data = data.get(part) if isinstance(data, dict) else None
    return path, data


def value_at(name: str, text: str, key: Key) -> Any:
    _, value = _locate(parse(name, text), key)
    return value


def _assign(data: Any, path: Path, value: Any) -> None:
    for part in path[:-1]:
        if isinstance(part, str) and data.get(part) is None:
            data[part] = {}
        data = data[part]
    if value is None:
        data.pop(path[-1], None)
    else:
        data[path[-1]] = value


def _edit_toml(text: str, path: Path, value: Any) -> str:
    import tomlkit

    document = tomlkit.parse(text)
    _assign(document, path, value)
    return tomlkit.dumps(document)


def _yaml_editor(text: str) -> Any:
    """One that writes with this text's own quotes and indents."""
    from ruamel.yaml import YAML
    from ruamel.yaml.util import load_yaml_guess_indent

    editor = YAML()
    editor.preserve_quotes = True
    editor.width = _UNFOLDED_WIDTH
    editor.allow_duplicate_keys = True
    _, sequence, offset = load_yaml_guess_indent(text, yaml=editor)
    nested_keys = [line for line in text.splitlines() if line.startswith(" ") and line.lstrip(" ")[:1].isalpha()]
    mapping = min((len(line) - len(line.lstrip(" ")) for line in nested_keys), default=_USUAL_INDENT)
    offset = offset or 0
    sequence = max(sequence or 0, offset + len("- "))
    editor.indent(mapping=mapping, sequence=sequence, offset=offset)
    return editor


def _edit_yaml(text: str, path: Path, value: Any) -> str:
    from ruamel.yaml.scalarstring import SingleQuotedScalarString

    editor = _yaml_editor(text)

    def dumped(data: Any) -> str:
        out = io.StringIO()
        editor.dump(data, out)
        return out.getvalue()

    data = editor.load(text)
    if not data:  # empty, or only comments
        data = {}
        _assign(data, path, value)
        start = text.rstrip("\n") + "\n" if text.strip() else ""
        return start + yaml.safe_dump(data, allow_unicode=True)
    normal = dumped(data)
    # Agents read YAML 1.1, where a bare `on` is true.
    _assign(data, path, SingleQuotedScalarString(value) if value in _YAML_TRUTHS else value)
    return keep_untouched(text, normal, dumped(data))


_EDITORS = {".toml": _edit_toml, ".yaml": _edit_yaml, ".yml": _edit_yaml}


def set_value(name: str, text: str, key: Key, value: Any) -> str:
    """None removes the key. The result is parsed again, and refused unless it differs by this one key."""
    expected = parse(name, text)
    path, present = _locate(expected, key)
    if path is None:
        raise AuditError(say("apply.changed", file=name))
    if present == value:
        return text
    editor = _EDITORS.get(posixpath.splitext(name)[1], edit_json)
    try:
        _assign(expected, path, _unshared(value))
        edited = editor(text, path, value)
    except Exception:  # the editors' errors share no class, and their messages quote the file
        edited = None
    if edited is None or _without_empty_tables(parse(name, edited)) != _without_empty_tables(expected):
        raise AuditError(say("apply.cannot-edit", file=name))
    return edited


def _without_empty_tables(data: Any) -> Any:
    if not isinstance(data, dict):
        return data
    pruned = {key: _without_empty_tables(value) for key, value in data.items()}
    return {key: value for key, value in pruned.items() if value != {}}


def apply_step(text: str, step: SetKey) -> str:
    value = step.value
    if step.extend or step.remove:
        present = value_at(step.file, text, step.key) or []
        if not isinstance(present, list):
            raise AuditError(say("apply.cannot-edit", file=step.file))
        if step.remove:
            value = [entry for entry in present if entry not in step.value]
        else:
            value = present + [entry for entry in step.value if entry not in present]
    return set_value(step.file, text, step.key, value)


def take_back(name: str, step: SetKey, before: str, text: str) -> tuple[str, bool]:
    """Puts one key back unless it was edited since. Also returns whether nothing of the fix is left.

    The step has the whole value that the fix left, and `before` is the text that the fix found.
    """
    former = value_at(name, before, step.key)
    path, present = _locate(parse(name, text), step.key)
    if path is None:
        return text, True
    if present in (former, step.value):
        wanted = former
    elif (step.extend or step.remove) and isinstance(present, list):
        # A list that was set whole is not taken apart: what is left of an allow-list would allow too little.
        wanted = _list_without_fix(former, step.value or [], present)
    else:
        return text, False
    text = set_value(name, text, step.key, wanted)
    return _without_new_tables(name, before, text, step.key), True


def _list_without_fix(former: list[Any] | None, ours: list[Any], present: list[Any]) -> list[Any] | None:
    old = former or []
    kept = [entry for entry in present if entry in old or entry not in ours]
    taken_out = [entry for entry in old if entry not in ours and entry not in kept]
    if former is None and not kept:
        return None
    return kept + taken_out


def _without_new_tables(name: str, before: str, text: str, key: Key) -> str:
    """A table that was made only to hold this key goes with it."""
    for length in reversed(range(1, len(key))):
        table = key[:length]
        if value_at(name, text, table) == {} and value_at(name, before, table) is None:
            text = set_value(name, text, table, None)
    return text
