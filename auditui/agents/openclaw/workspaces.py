"""An OpenClaw install runs several agents, each with a workspace of context files and skills."""

from dataclasses import dataclass, field
from typing import Any

from auditui.agents import context
from auditui.agents.base import Reading, array, number, string, table
from auditui.agents.openclaw.logs import Report
from auditui.model.setup import ContextFile
from auditui.model.usage import Kind

_CHAT = ("AGENTS", "SOUL", "TOOLS", "IDENTITY", "USER", "HEARTBEAT", "BOOTSTRAP", "MEMORY")
_CRON = ("AGENTS", "SOUL", "TOOLS", "IDENTITY", "USER")
_DROPPED_SINCE_SQLITE = ("TOOLS", "HEARTBEAT")
_FILE_CAP, _TOTAL_CAP, _USER_CAP = 20_000, 60_000, 4000
_HEAD_SHARE = 0.75


@dataclass
class Workspace:
    agent: str
    folder: str
    entry: dict[str, Any]
    key: list[Any]
    """Where its entry is in the config."""
    current: bool = False
    """Its transcripts are in SQLite, which marks the versions that load fewer files."""
    files: dict[str, ContextFile] = field(default_factory=dict)
    reports: list[Report] = field(default_factory=list)

    def file_names(self, kind: Kind) -> list[str]:
        for_subagents = ("AGENTS",) if self.current else _CRON
        stems = {Kind.SUBAGENT: for_subagents, Kind.CRON: _CRON}.get(kind, _CHAT)
        return [f"{stem}.md" for stem in stems if not (self.current and stem in _DROPPED_SINCE_SQLITE)]


def find_workspaces(reading: Reading) -> dict[str, Workspace]:
    """By agent id, the default agent first."""
    config, disk, root = reading.install.config, reading.disk, reading.root
    entries: dict[str, tuple[Any, list[Any]]] = {
        string(entry, "id"): (entry, ["agents", "list", {"id": entry["id"]}])
        for entry in array(config, "agents", "list")
        if string(entry, "id")
    }
    entries |= {
        name: (entry, ["agents", "entries", name]) for name, entry in table(config, "agents", "entries").items()
    }
    default = next(
        (name for name, (entry, _) in entries.items() if table(entry).get("default")), next(iter(entries), "main")
    )
    shared = string(config, "agents", "defaults", "workspace") or disk.env.get("OPENCLAW_WORKSPACE_DIR", "")
    workspaces = {}
    for agent in dict.fromkeys(
        [default, *entries, *(name.rpartition("/")[2] for name in disk.children(f"{root}/agents"))]
    ):
        entry, key = entries.get(agent, ({}, []))
        usual = f"{root}/workspace" if agent == default else f"{root}/workspace-{agent}"
        named = disk.name(string(entry, "workspace") or (shared if agent == default else ""))
        folder = named if named and (disk.exists(named) or not disk.exists(usual)) else usual
        workspaces[agent] = Workspace(agent, folder, table(entry), key)
    return workspaces


def load_files(reading: Reading, workspace: Workspace) -> None:
    defaults = table(reading.install.config, "agents", "defaults")
    reported = workspace.reports[-1].file_cap if workspace.reports else 0
    most = int(number(defaults, "bootstrapMaxChars") or reported or _FILE_CAP)
    budget = int(number(defaults, "bootstrapTotalMaxChars") or _TOTAL_CAP)
    for name in workspace.file_names(Kind.INTERACTIVE):
        readers = frozenset(kind for kind in Kind if name in workspace.file_names(kind))
        path = f"{workspace.folder}/{name}"
        if file := context.load_file(reading, path, workspace.folder, memory=name == "MEMORY.md", readers=readers):
            limit = min(most, _USER_CAP) if name == "USER.md" and workspace.current else most
            context.cap(file, max(1, min(limit, budget)), _HEAD_SHARE)
            budget -= len(file.sent)
            workspace.files[name] = file
    context.load_skills(reading, f"{workspace.folder}/skills", f"{workspace.folder}/.agents/skills")
