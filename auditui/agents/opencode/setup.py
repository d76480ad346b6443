"""Reads OpenCode's set-up. Its database records nothing of the fixed prompt, so that is rebuilt from the disk."""

import fnmatch
import posixpath
import re
from functools import cache
from typing import Any

from auditui.agents import context
from auditui.agents.base import Logs, Reading, dig, merged, number, string, strings, table
from auditui.agents.opencode.jobs import read_jobs
from auditui.agents.opencode.logs import OpenCodeStore
from auditui.model.setup import ContextFile, Skill, Traits
from auditui.model.usage import CONFIGURED_SERVERS, Action, Frame, Part, Piece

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
_SYSTEM = Piece(Part.SYSTEM, "system prompt", tokens=1830, elastic=True)


def find_logs(reading: Reading) -> Logs:
    disk = reading.disk
    named = disk.name(disk.env.get("OPENCODE_DB", ""), reading.root)
    return {OpenCodeStore: reading.file(named) or list(disk.walk(reading.root, "opencode*.db", depth=1))}


def read(reading: Reading) -> None:
    install, disk = reading.install, reading.disk
    folder = (
        disk.name(disk.env.get("OPENCODE_CONFIG_DIR", ""))
        or f"{disk.name(disk.env.get('XDG_CONFIG_HOME', '')) or '~/.config'}/opencode"
    )
    names = [f"{folder}/{name}" for name in ("config.json", "opencode.json", "opencode.jsonc")]
    files = [name for name in [*names, disk.name(disk.env.get("OPENCODE_CONFIG", ""))] if disk.exists(name)]
    layers = [disk.config(file) for file in files]
    install.config_file, install.config = (files or names[1:2])[-1], merged(*layers)
    for file, layer in zip(files, layers, strict=True):
        context.add_servers(reading, {name: table(install.config, "mcp", name) for name in table(layer, "mcp")}, file)
    stores = reading.logs(OpenCodeStore, reading.found[OpenCodeStore])
    project_frame = cache(lambda project: _frame(reading, folder, project))
    context.adopt(
        reading,
        (session for store in stores for session in store.sessions),
        lambda frame, project: frame or project_frame(project),
    )
    if not install.sessions:
        project_frame("")
    context.name_servers(reading, lambda server: re.sub(r"[^\w-]", "_", server) + "_")
    read_jobs(reading)
    install.traits = Traits(
        caps={Action.SHELL: "shell"}, job_tools_drop_skills=True, light_job_keeps=f"{folder}/AGENTS.md"
    )
    install.settings = {
        "model": string(install.config, "model"),
        "effort": string(install.config, "agent", "build", "variant"),
        "result cap": str(number(install.config, "tool_output", "max_bytes") or ""),
        "subagent model": string(install.config, "agent", "general", "model"),
    }
    for name, agent in table(install.config, "agent").items():
        if string(agent, "variant") and not string(agent, "model"):
            install.ignored.append(
                (f"the variant of the agent {name}, which has no model beside it", install.config_file)
            )
    context.spot_savers(reading, install.config_file, install.config.get("plugin"))


def _frame(reading: Reading, folder: str, project: str) -> Frame:
    disk, install = reading.disk, reading.install
    local = {name: disk.config(name) for name in (f"{project}/opencode.json", f"{project}/opencode.jsonc") if project}
    for name, config in local.items():
        context.add_servers(reading, table(config, "mcp"), name, project)
    nearest_first = context.repository_folders(reading, project)[::-1]
    files = context.first_file(reading, [f"{folder}/AGENTS.md", "~/.claude/CLAUDE.md"])
    for name in ("AGENTS.md", "CLAUDE.md", "CONTEXT.md"):
        if found := [file for each in nearest_first if (file := context.load_file(reading, f"{each}/{name}"))]:
            files += found
            break
    for name, config in {install.config_file: install.config, **local}.items():
        files += _instructions(reading, name, config, project)
    roots = [folder, "~/.claude", "~/.agents", *([f"{project}/.opencode", f"{project}/.claude"] if project else [])]
    skills = context.load_skills(reading, *(f"{root}/skills" for root in roots))
    hidden = [skill for skill in skills if _is_denied(merged(install.config, *local.values()), skill)]
    for skill in hidden:
        install.skills.pop(skill.name, None)
    listing = context.skill_listing(reading, [skill for skill in skills if skill not in hidden])
    denied = {name for name, rule in table(install.config, "permission").items() if rule == "deny"}
    tools = (
        Piece(Part.TOOL_SCHEMAS, name, tokens=size, elastic=True)
        for name, size in _TOOL_TOKENS.items()
        if name not in denied
    )
    unique = {file.path: file for file in files}.values()
    return (_SYSTEM, *(context.file_piece(reading, file) for file in unique), *listing, *tools, CONFIGURED_SERVERS)


def _instructions(reading: Reading, config_file: str, config: dict[str, Any], project: str) -> list[ContextFile]:
    files = []
    for pattern in (pattern for pattern in strings(config, "instructions") if "://" not in pattern):
        name = reading.disk.name(pattern, project or "~")
        base = posixpath.dirname(re.split(r"[*?\[]", name)[0])
        depth = 6 if "**" in name else name[len(base) :].count("/")
        names = [
            found
            for found in reading.disk.find(base, posixpath.basename(name), depth)
            if fnmatch.fnmatch(found, name.replace("**/", "*"))
        ]
        for file in (
            file
            for found in names
            if found.endswith((".md", ".mdc", ".txt")) and (file := context.load_file(reading, found))
        ):
            # Only an entry that names this one file can be taken out for it.
            file.imported_by, file.imported_as = (config_file, pattern) if len(names) == 1 else ("", "")
            files.append(file)
    reading.install.raw[config_file] = config
    return files


def _is_denied(config: dict[str, Any], skill: Skill) -> bool:
    return "deny" in (dig(config, "permission", "skill"), dig(config, "permission", "skill", skill.name))
