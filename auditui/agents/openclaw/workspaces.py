"""An OpenClaw install runs several agents, each with a workspace of context files and skills."""

from dataclasses import dataclass, field
from typing import Any

from auditui.agents import context
from auditui.agents.base import Reading
from auditui.agents.nested import array, dig, merged, number, string, table
from auditui.agents.openclaw.logs import Report
from auditui.model.setup import ContextFile
from auditui.model.usage import Kind

_CHAT = ("AGENTS", "SOUL", "TOOLS", "IDENTITY", "USER", "HEARTBEAT", "BOOTSTRAP", "MEMORY")
_CRON = ("AGENTS", "SOUL", "TOOLS", "IDENTITY", "USER")
_DROPPED_SINCE_SQLITE = ("TOOLS", "HEARTBEAT")
_FILE_CAP_CHARS = 20_000
_TOTAL_CAP_CHARS = 60_000
_USER_CAP_CHARS = 4000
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
        stems: tuple[str, ...] = _CHAT
        if kind is Kind.SUBAGENT and self.current:
            stems = ("AGENTS",)
        elif kind in (Kind.SUBAGENT, Kind.CRON):
            stems = _CRON
        return [f"{stem}.md" for stem in stems if not (self.current and stem in _DROPPED_SINCE_SQLITE)]

    def settings(self, config: dict[str, Any]) -> dict[str, Any]:
        """An agent's own keys beat the defaults."""
        return merged(table(config, "agents", "defaults"), self.entry)


def find_workspaces(reading: Reading) -> dict[str, Workspace]:
    """By agent id, the default agent first."""
    config = reading.install.config
    listed = {}
    for entry in array(config, "agents", "list"):
        if agent := string(entry, "id"):
            listed[agent] = Workspace(agent, "", entry, ["agents", "list", {"id": agent}])
    for agent, entry in table(config, "agents", "entries").items():
        listed[agent] = Workspace(agent, "", table(entry), ["agents", "entries", agent])
    marked = [agent for agent, workspace in listed.items() if workspace.entry.get("default")]
    default = [*marked, *listed, "main"][0]
    with_logs = [folder.rpartition("/")[2] for folder in reading.disk.children(f"{reading.root}/agents")]
    workspaces = {}
    for agent in dict.fromkeys([default, *listed, *with_logs]):
        workspace = listed.get(agent) or Workspace(agent, "", {}, [])
        workspace.folder = _folder(reading, workspace, is_default=agent == default, has_siblings=len(listed) > 1)
        workspaces[agent] = workspace
    return workspaces


def _folder(reading: Reading, workspace: Workspace, *, is_default: bool, has_siblings: bool) -> str:
    """Versions differ in what a shared folder means, so the first place that exists is taken."""
    disk = reading.disk
    agents = table(reading.install.config, "agents")
    shared = disk.name(string(agents, "defaults", "workspace")) or disk.variable("OPENCLAW_WORKSPACE_DIR")
    is_owner = is_default and not (has_siblings and dig(agents, "ownership") == "explicit")
    usual = [f"{reading.root}/workspace-{workspace.agent}"]
    if is_default:
        usual.insert(0 if is_owner else 1, f"{reading.root}/workspace")
    named = []
    if configured := string(workspace.entry, "workspace"):
        named = [disk.name(configured)]
    elif shared and is_owner:
        below = f"{shared}/{workspace.agent}"
        named = [below] if has_siblings and disk.exists(f"{below}/AGENTS.md") else [shared]
    elif shared:
        named = [f"{shared}/{workspace.agent}"]
    places = [*named, *usual]
    return next(filter(disk.exists, places), places[0])


def load_files(reading: Reading, workspace: Workspace) -> None:
    settings = workspace.settings(reading.install.config)
    reported = workspace.reports[-1].file_cap if workspace.reports else 0
    file_cap = int(number(settings, "bootstrapMaxChars") or reported or _FILE_CAP_CHARS)
    budget = int(number(settings, "bootstrapTotalMaxChars") or _TOTAL_CAP_CHARS)
    for name in workspace.file_names(Kind.INTERACTIVE):
        readers = frozenset(kind for kind in Kind if name in workspace.file_names(kind))
        path = f"{workspace.folder}/{name}"
        file = context.load_file(reading, path, workspace.folder, memory=name == "MEMORY.md", readers=readers)
        if file is None:
            continue
        limit = min(file_cap, _USER_CAP_CHARS) if name == "USER.md" and workspace.current else file_cap
        context.cap(file, max(1, min(limit, budget)), _HEAD_SHARE)
        budget -= len(file.sent)
        workspace.files[name] = file
    context.load_skills(reading, f"{workspace.folder}/skills", f"{workspace.folder}/.agents/skills")
