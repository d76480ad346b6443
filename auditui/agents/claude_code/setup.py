"""Reads a Claude Code folder. Recent logs say what was loaded; for older ones the loading rules are followed."""

import fnmatch
import os
import posixpath
import re
from functools import cache
from typing import Any

from msgspec.structs import replace

from auditui.agents import context
from auditui.agents.base import Logs, Reading, dig, merged, string, strings, table
from auditui.agents.claude_code.jobs import read_jobs
from auditui.agents.claude_code.levers import CAP_VARIABLES
from auditui.agents.claude_code.logs import DEFERRED_LISTING, ClaudeLog
from auditui.agents.claude_code.side_usage import side_sessions
from auditui.model.setup import ContextFile, Deferral, Traits
from auditui.model.usage import CONFIGURED_SERVERS, Action, Frame, Kind, Part, Piece

_ALWAYS_LOADED = frozenset(
    [
        "Bash",
        "Agent",
        "Workflow",
        "ScheduleWakeup",
        "Read",
        "ReportFindings",
        "ListAgents",
        "Skill",
        "Edit",
        "Write",
        "AskUserQuestion",
    ]
)
_MEMORY_LINES, _MEMORY_CHARS = 200, 25_000
_UNLOGGED_SYSTEM = Piece(Part.SYSTEM, "system prompt", tokens=2700, elastic=True)
_UNLOGGED_TOOLS = Piece(Part.TOOL_SCHEMAS, "built-in tools", tokens=11_500, elastic=True)
_LISTING_CAP_CHARS = 7500


def find_logs(reading: Reading) -> Logs:
    return {ClaudeLog: list(reading.disk.walk(f"{reading.root}/projects", "*.jsonl"))}


def read(reading: Reading) -> None:
    install, disk = reading.install, reading.disk
    reading.settings(f"{reading.root}/settings.json")
    logs = _logs(reading)
    project_files = cache(lambda project: _files(reading, project))

    def complete(frame: Frame, project: str) -> Frame:
        files = project_files(project)
        frame = tuple(_locate(reading, piece) if piece.part is Part.CONTEXT_FILES else piece for piece in frame)
        parts, names = {piece.part for piece in frame}, {piece.name for piece in frame}
        if Part.TOOL_SCHEMAS in parts:
            return frame
        if Part.CONTEXT_FILES not in parts:
            frame += tuple(context.file_piece(reading, file) for file in files)
        frame += (_UNLOGGED_SYSTEM,) * ("system prompt" not in names)
        return (*frame, _UNLOGGED_TOOLS) + (CONFIGURED_SERVERS,) * (DEFERRED_LISTING not in names)

    context.adopt(reading, (chain.session for log in logs for chain in log.chains.values()), complete)
    projects = list(dict.fromkeys(session.project for session in install.sessions if session.project))
    state = disk.config(state_file(reading.root))
    for project in projects or [*map(disk.name, table(state, "projects")), ""]:
        project_files(project)
    context.load_skills(reading, f"{reading.root}/skills", *(f"{project}/.claude/skills" for project in projects))
    _servers(reading, state, projects)
    read_jobs(reading, logs, projects)
    _settings(reading)
    install.sessions += side_sessions(logs)


def state_file(root: str) -> str:
    return "~/.claude.json" if root == "~/.claude" else f"{root}/.claude.json"


def _logs(reading: Reading) -> list[ClaudeLog]:
    paths = reading.found[ClaudeLog]
    logs = reading.logs(ClaudeLog, paths)
    # A closing total covers the session's subagents and a fork's parent, however long ago they ended.
    needed = {log.path.removesuffix(".jsonl") for log in logs if log.cost_state}
    needed |= {os.path.join(os.path.dirname(log.path), log.forked_from) for log in logs if log.forked_from}
    older = set(paths) - {log.path for log in logs}
    related = [path for path in older if re.split(r"[/\\]subagents[/\\]|\.jsonl$", path)[0] in needed]
    return logs + reading.logs(ClaudeLog, related, however_old=True)


def _locate(reading: Reading, piece: Piece) -> Piece:
    name = reading.disk.name(piece.name)
    if name.endswith("/memory/MEMORY.md"):
        _memory(reading, name)
    elif name.endswith(".md"):
        context.load_file(reading, name)
    return replace(piece, name=name)


def _memory(reading: Reading, name: str) -> None:
    if file := context.load_file(reading, name, memory=True):
        context.cap(file, min(_MEMORY_CHARS, len("".join(file.text.splitlines(keepends=True)[:_MEMORY_LINES]))))


def _files(reading: Reading, project: str) -> list[ContextFile]:
    def rules(folder: str) -> list[str]:
        names = reading.disk.find(f"{folder}/rules", "*.md")
        return [name for name in names if context.front_matter(reading.disk.text(name) or "", "paths") is None]

    names = [f"{reading.root}/CLAUDE.md", *rules(reading.root)]
    for folder in context.folders_down_to(project):
        names += [f"{folder}/CLAUDE.md", f"{folder}/.claude/CLAUDE.md", *rules(f"{folder}/.claude")]
        names.append(f"{folder}/CLAUDE.local.md")
    excluded = strings(reading.install.config, "claudeMdExcludes")
    names = [name for name in names if not any(fnmatch.fnmatch(name, pattern) for pattern in excluded)]
    files = [file for name in dict.fromkeys(names) if (file := context.load_file(reading, name))]
    return context.with_imports(reading, files, hops=4)


def _servers(reading: Reading, state: dict[str, Any], projects: list[str]) -> None:
    install, disk, config = reading.install, reading.disk, state_file(reading.root)
    entries = {disk.name(path): entry for path, entry in table(state, "projects").items()}
    denied = {rule.removeprefix("mcp__") for rule in strings(install.config, "permissions", "deny")}

    def add(servers: dict[str, Any], file: str, scope: str, off: set[str]) -> None:
        on = {name: entry for name, entry in servers.items() if name not in off | denied}
        context.add_servers(
            reading, {name: {**table(entry), "enabled": True} for name, entry in on.items()}, file, scope
        )
        install.ignored += [
            (f'"disabled": true on the server {name}', file) for name in on if dig(on[name], "disabled")
        ]

    off_in = {project: set(strings(entries.get(project), "disabledMcpServers")) for project in projects}
    add(table(state, "mcpServers"), config, "", set.intersection(*off_in.values()) if projects else set())
    for project in projects:
        local = merged(*(disk.config(f"{project}/.claude/{name}.json") for name in ("settings", "settings.local")))
        off = off_in[project] | {rule.removeprefix("mcp__") for rule in strings(local, "permissions", "deny")}
        add(table(entries.get(project), "mcpServers"), config, project, off)
        off |= {*strings(local, "disabledMcpjsonServers"), *strings(install.config, "disabledMcpjsonServers")}
        add(table(disk.config(f"{project}/.mcp.json"), "mcpServers"), f"{project}/.mcp.json", project, off)
    # Plugins and account connectors are in none of these files, so the latest session stands in for them.
    latest = max(install.sessions, key=lambda session: session.requests[-1].time, default=None)
    sent = {piece.server for frame in (latest.frames if latest else []) for piece in frame}
    add({name: {} for name in sorted(sent) if name.startswith(("plugin_", "claude_ai_"))}, "", "", set())


def _settings(reading: Reading) -> None:
    install, config = reading.install, reading.install.config
    file = install.config_file
    chats = [s for s in install.sessions if s.runs[0].kind is Kind.INTERACTIVE] or install.sessions
    latest = max(chats, key=lambda session: session.started, default=None)
    frame, model = (latest.frames[-1], latest.requests[-1].model) if latest else ((), "")
    names = {piece.name for piece in frame}
    tool_search = str(dig(config, "env", "ENABLE_TOOL_SEARCH")).lower()
    undeferred = {"Bash", "Read"} <= names and "ToolSearch" not in names and tool_search != "true"
    own_effort = string(config, "modelSettings", model, "effortLevel")
    listing = "".join(reading.scanner.cache.text(piece.text) for piece in frame if piece.part is Part.SKILLS)
    install.traits = Traits(
        deferral=Deferral(_ALWAYS_LOADED, overhead=450, per_tool=11) if undeferred else None,
        caps={Action.SHELL: "shell", Action.READ: "read", Action.MCP: "mcp"},
        preview_chars=2300,
        visible_savers=frozenset(("caveman", "ponytail", "rtk", "context-mode")),
        job_tools_drop_skills=True,
    )
    install.settings = {
        "model": string(config, "model"),
        "effort": own_effort or string(config, "effortLevel"),
        "tier": "fast" if config.get("fastMode") else "",
        "deferral": "off" if undeferred else "on",
        "skill listing": "full" if len(listing) > _LISTING_CAP_CHARS else "",
        "result cap": repr(
            [config.get("bashOutputMaxChars"), *(dig(config, "env", name) for name in CAP_VARIABLES.values())]
        ),
        "cache lifetime": string(config, "promptCacheTtl"),
        "subagent model": posixpath.basename(string(config, "env", "CLAUDE_CODE_SUBAGENT_MODEL")),
    }
    if "maxTurns" in config:
        install.ignored.append(("maxTurns", file))
    logged = latest.requests[-1].effort if latest else ""
    if "opus-5" in model and not own_effort and logged and string(config, "effortLevel") not in ("", logged):
        install.ignored.append((f"effortLevel, which {model} does not read from user settings", file))
    plugins = [name for name, enabled in table(config, "enabledPlugins").items() if enabled]
    context.spot_savers(reading, file, plugins, config.get("hooks"))
