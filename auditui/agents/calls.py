"""What a tool call shows of itself, whichever agent made it."""

import re
import shlex
from typing import Any

from auditui.model.usage import Action, Item, Part
from auditui.text.mask import excerpt
from auditui.text.size import checksum

LABEL_CHARS = 200
_LABEL_KEYS = ("command", "cmd", "file_path", "path", "filePath", "url", "pattern", "skill", "name")
_SHELL_FLAGS = (["-c"], ["-lc"])
_SKILL_FILE = re.compile(r"([\w.-]+)[/\\]SKILL\.md")


def label_of(arguments: Any) -> str:
    """The command, path or name among a call's arguments."""
    if not isinstance(arguments, dict):
        return ""
    for key in _LABEL_KEYS:
        value = arguments.get(key)
        if isinstance(value, str):
            return value
        if isinstance(value, list) and value:
            is_script = value[1:2] in _SHELL_FLAGS
            return str(value[-1]) if is_script else shlex.join(map(str, value))
    return ""


def unanswered(at: int, tool: str, action: Action, arguments: Any, encoded: bytes, project: str) -> Item:
    """The item of a call whose result is still to come. `encoded` is its arguments as JSON."""
    label = label_of(arguments)
    identity: str | bytes = encoded
    if label and action is Action.SHELL:
        folder = arguments.get("workdir")
        if folder and isinstance(folder, str) and folder not in (".", project):
            label = f"cd {shlex.quote(folder)} && {label}"
        identity = label  # the other arguments, such as a description, do not change what runs
    item = Item(at, Part.TOOL_RESULTS, 0, tool, 0, excerpt(label, LABEL_CHARS), action, checksum(identity))
    if "SKILL.md" in label and action is not Action.EDIT and (named := _SKILL_FILE.search(label)):
        item.skill = named[1]
    return item


def server_in(tool: str) -> str:
    """For the usual spelling, `mcp__<server>__<tool>`; empty for other tools."""
    if not tool.startswith("mcp__"):
        return ""
    return tool.removeprefix("mcp__").partition("__")[0]
