"""OpenCode's database records nothing of the fixed prompt, so that is rebuilt from the disk."""

import fnmatch
import posixpath
import re
from typing import Any

from auditui.agents import context, layers
from auditui.agents.base import Reading
from auditui.agents.nested import dig, strings, table
from auditui.agents.opencode.settings import config_folders
from auditui.model.setup import ContextFile, Layer, Skill
from auditui.model.usage import CONFIGURED_SERVERS, FixedPrompt, Part, Piece

# Sizes in 1.19; the billed remainder scales them.
_TOOL_TOKENS = {
    "bash": 1145,
    "task": 767,
    "todowrite": 601,
    "edit": 404,
    "read": 383,
    "webfetch": 286,
    "grep": 272,
    "glob": 231,
    "write": 220,
    "skill": 141,
}
_SYSTEM = Piece(Part.SYSTEM, "system prompt", tokens=1830, is_guessed=True)
_DEEPEST_MATCH = 6


def fixed_prompt_of(reading: Reading, project: str) -> FixedPrompt:
    config = layers.effective(reading.install, project)
    pieces = [_SYSTEM]
    pieces += [context.file_piece(reading, file) for file in _files(reading, project)]
    pieces += context.skill_listing(reading, _skills(reading, project, config))
    for name, tokens in _TOOL_TOKENS.items():
        if table(config, "permission").get(name) != "deny":
            pieces.append(Piece(Part.TOOL_SCHEMAS, name, tokens=tokens, is_guessed=True))
    return (*pieces, CONFIGURED_SERVERS)


def _files(reading: Reading, project: str) -> list[ContextFile]:
    personal = [f"{folder}/AGENTS.md" for folder in reversed(config_folders(reading))]
    files = context.first_file(reading, [*personal, "~/.claude/CLAUDE.md"])
    for name in ("AGENTS.md", "CLAUDE.md", "CONTEXT.md"):
        found = []
        for folder in reversed(context.repository_folders(reading, project)):
            found += context.load_files(reading, [f"{folder}/{name}"], folder)
        if found:
            files += found
            break
    for layer in layers.layers_of(reading.install, project):
        for pattern in strings(layer.data, "instructions"):
            if "://" not in pattern:
                files += _instructions(reading, layer, pattern, project)
    return context.each_once(files)


def _instructions(reading: Reading, layer: Layer, pattern: str, project: str) -> list[ContextFile]:
    wanted = reading.disk.name(pattern, project or "~")
    before_wildcards = re.split(r"[*?\[]", wanted)[0]
    folder = posixpath.dirname(before_wildcards)
    depth = _DEEPEST_MATCH if "**" in wanted else wanted.removeprefix(folder).count("/")
    candidates = reading.disk.find(folder, posixpath.basename(wanted), depth)
    names = [name for name in candidates if fnmatch.fnmatch(name, wanted.replace("**/", "*"))]
    is_relative = wanted != reading.disk.name(pattern)
    files = context.load_files(reading, filter(context.is_prose, names), project if is_relative else layer.project)
    if len(names) == 1:  # only an entry that names this one file can be taken out for it
        for file in files:
            file.imported_by = layer.file
            file.imported_as = pattern
    return files


def _skills(reading: Reading, project: str, config: dict[str, Any]) -> list[Skill]:
    folders = [*config_folders(reading), "~/.claude", "~/.agents"]
    if project:
        folders += [f"{project}/.opencode", f"{project}/.claude"]
    listed = []
    for skill in context.load_skills(reading, *(f"{folder}/skills" for folder in folders)):
        if "deny" in (dig(config, "permission", "skill"), dig(config, "permission", "skill", skill.name)):
            reading.install.skills.pop(skill.name, None)
        else:
            listed.append(skill)
    return listed
