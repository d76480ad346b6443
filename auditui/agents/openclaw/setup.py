"""Reads an OpenClaw state folder, whichever storage eras it holds."""

import os
import posixpath
import re
from functools import lru_cache
from typing import Any

from auditui.agents import context, layers
from auditui.agents.base import Logs, Reading, dig, merged, string, table
from auditui.agents.openclaw.frames import Framer
from auditui.agents.openclaw.jobs import heartbeat_id, read_heartbeats, read_jobs
from auditui.agents.openclaw.logs import AgentDatabase, Entries, Entry, Report, TranscriptFile
from auditui.agents.openclaw.run_history import read_history
from auditui.agents.openclaw.transcript import Transcript
from auditui.agents.openclaw.workspaces import Workspace, find_workspaces, load_files
from auditui.agents.subscriptions import plan_in_use
from auditui.model.setup import Deferral, Layer, Traits
from auditui.model.usage import Kind

SQLITE_SINCE = (2026, 7, 2)
_SEARCH_TOOLS = frozenset(("tool_search", "tool_describe", "tool_call"))
_ALWAYS_LOADED = frozenset(
    ["read", "write", "edit", "apply_patch", "exec", "process", "ls", "sessions_yield", "agents_wait"]
)
_INCLUDE_DEPTH = 10


def find_logs(reading: Reading) -> Logs:
    """Archives, checkpoints and backups can each hold a request found nowhere else; copies are dropped later."""
    folders = reading.disk.children(f"{reading.root}/agents")
    files = (path for folder in folders for path in reading.disk.walk(folder, "*.jsonl*", depth=3))
    return {
        TranscriptFile: [p for p in files if not (".trajectory" in p or "codex-home" in p or p.endswith(".lock"))],
        AgentDatabase: [path for folder in folders for path in _database(reading, folder)],
    }


def _database(reading: Reading, folder: str) -> list[str]:
    return reading.file(f"{folder}/agent/openclaw-agent.sqlite")


def read(reading: Reading) -> None:
    install, disk, root = reading.install, reading.disk, reading.root
    names = (disk.name(disk.env.get("OPENCLAW_CONFIG_PATH", "")), f"{root}/openclaw.json", f"{root}/clawdbot.json")
    file = next(filter(disk.exists, names), names[1])
    install.config = _with_includes(reading, reading.settings(file), file, _INCLUDE_DEPTH)
    install.layers = [Layer(file, install.config) for _ in install.layers]
    install.version = string(install.config, "meta", "lastTouchedVersion")
    workspaces = find_workspaces(reading)
    found = {agent: _read_agent(reading, workspace) for agent, workspace in workspaces.items()}
    known = context.version_of(install.version)
    current = any(workspace.current for workspace in workspaces.values()) or not known or known >= SQLITE_SINCE
    read_jobs(reading, workspaces)
    reports = [report for workspace in workspaces.values() for report in workspace.reports]
    for agent, workspace in workspaces.items():
        transcripts, entries, own = found[agent]
        workspace.current = workspace.current or (current and not transcripts)
        load_files(reading, workspace)
        # Before SQLite, even an allow-list of "*" cost a job the list of skills.
        listed = (job for job in install.jobs.values() if "toolsAllow" in table(job.raw, "payload"))
        framer = Framer(reading, workspace, reports, {job.id for job in listed if job.tools or not workspace.current})
        for transcript in transcripts:
            _name_runs(transcript, workspace, entries, several=len(workspaces) > 1)
            framer.assign(transcript, own.get(transcript.session.id))
        install.sessions += [transcript.session for transcript in transcripts]
    _find_parents(reading, {session: entry for _, entries, _ in found.values() for session, entry in entries.items()})
    read_heartbeats(reading, workspaces)
    read_history(reading)
    context.load_skills(reading, f"{root}/skills", "~/.agents/skills")
    for name in [name for name in install.skills if dig(install.config, "skills", "entries", name, "enabled") is False]:
        del install.skills[name]
    servers = layers.enabled(layers.server_entries([Layer(file, install.config)], "mcp", "servers"))
    layers.add_servers(reading, [], lambda _: servers, spell=lambda key: re.sub(r"[^A-Za-z0-9_-]", "-", key))
    _settings(reading, file, current=any(workspace.current for workspace in workspaces.values()))


def _with_includes(reading: Reading, data: Any, file: str, depth: int) -> Any:
    if not isinstance(data, dict) or depth == 0:
        return data
    include = data.get("$include", [])
    names = [
        reading.disk.name(str(name), posixpath.dirname(file))
        for name in ([include] if isinstance(include, str) else include)
    ]
    layers = [_with_includes(reading, reading.disk.config(name), name, depth - 1) for name in names if name != file]
    return merged(
        *layers, {key: _with_includes(reading, value, file, depth) for key, value in data.items() if key != "$include"}
    )


def _read_agent(reading: Reading, workspace: Workspace) -> tuple[list[Transcript], dict[str, Entry], dict[str, Report]]:
    folder = f"{reading.root}/agents/{workspace.agent}"
    inside = f"{reading.disk.path(folder)}{os.sep}"
    files = reading.logs(TranscriptFile, [path for path in reading.found[TranscriptFile] if path.startswith(inside)])
    transcripts = [transcript for log in files for transcript in log.transcripts]
    for log in files:
        for transcript in log.transcripts:
            transcript.session.log = log.path
    indexes = reading.logs(Entries, reading.file(f"{folder}/sessions/sessions.json"), however_old=True)
    for database in reading.logs(AgentDatabase, _database(reading, folder)):
        transcripts += database.transcripts
        for transcript in database.transcripts:
            transcript.session.log = database.path
        indexes.append(database)
        workspace.current = bool(database.entries)
        reading.install.version = database.version or reading.install.version
    workspace.reports = [report for index in indexes for report in index.reports]
    entries = {entry.session: entry for index in indexes for entry in index.entries}
    own = {e.session: index.reports[e.report] for index in indexes for e in index.entries if e.report >= 0}
    for transcript in transcripts[-1:]:
        reading.disk.name(transcript.session.project)  # which shows the system and the home that it ran in
    transcripts.sort(key=lambda transcript: transcript.session.started)  # as they lie in memory, which is quicker
    return [transcript for transcript in transcripts if transcript.session.requests], entries, own


def _name_runs(transcript: Transcript, workspace: Workspace, entries: dict[str, Entry], *, several: bool) -> None:
    session = transcript.session
    session.project = workspace.folder
    key = entries[session.id].key if session.id in entries else ""
    chat = key.split(":", 2)[-1] or "main"
    for run in session.runs:
        if run.kind is Kind.HEARTBEAT:
            run.origin = heartbeat_id(workspace.agent)
        elif run.kind is Kind.INTERACTIVE and chat.startswith("subagent:"):
            run.kind = Kind.SUBAGENT
        elif run.kind is Kind.INTERACTIVE and chat.startswith("cron:"):  # a follow-up that the scheduler wrote
            run.kind, run.origin = Kind.CRON, chat.split(":")[1]
        elif run.kind is Kind.INTERACTIVE:
            run.origin, run.name = _chat_names(workspace.agent, chat, several)


@lru_cache
def _chat_names(agent: str, chat: str, several: bool) -> tuple[str, str]:
    shown = re.sub(r"\+?\d{3,}(\d{3})", r"…\1", chat.replace(":", " "))  # a chat's key can end in a phone number
    return f"{agent}:{shown}", f"{shown} chat" + f" ({agent})" * several


def _find_parents(reading: Reading, entries: dict[str, Entry]) -> None:
    """A subagent names its parent's key; the parent is the latest session under it that had started by then."""
    sessions = sorted(reading.install.sessions, key=lambda session: session.started)
    latest: dict[str, str] = {}
    for session in sessions:
        entry = entries.get(session.id, Entry(session.id, ""))
        if session.runs[-1].kind is Kind.SUBAGENT:
            session.parent = latest.get(entry.parent_key) or latest.get(session.project, "")
        elif any(run.kind is Kind.INTERACTIVE for run in session.runs):
            latest[session.project] = session.id
        if entry.key:
            latest[entry.key] = session.id


def _settings(reading: Reading, file: str, *, current: bool) -> None:
    install, config = reading.install, reading.install.config
    defaults = table(config, "agents", "defaults")
    undeferred = current and dig(config, "tools", "toolSearch") is False
    install.traits = Traits(
        deferral=Deferral(_ALWAYS_LOADED, overhead=1500) if undeferred else None,
        job_always_gets=_SEARCH_TOOLS,
        job_tools_drop_skills=True,
        job_tools_drop_system=2300 if current else 300,
    )
    install.settings = {
        "storage": "sqlite" if current else "jsonl",
        "model": string(defaults, "model") or string(defaults, "model", "primary"),
        "effort": string(defaults, "thinkingDefault"),
        "deferral": "off" if undeferred else "on" if current else "",
        "loop guard": "on" if dig(config, "tools", "loopDetection", "enabled") else "",
        "subagent model": string(defaults, "subagents", "model"),
        "reviews": string(config, "skills", "workshop", "autonomous", "mode"),
    }
    for job in install.jobs.values():
        if "wakeAgent" in table(job.raw, "payload"):
            install.ignored.append((f"wakeAgent on the job {job.name}", "the job list"))
    plugins = [
        name for name, entry in table(config, "plugins", "entries").items() if dig(entry, "enabled") is not False
    ]
    context.spot_savers(reading, plugins)
    provider = install.settings["model"].partition("/")[0]
    for profile in table(config, "auth", "profiles").values():
        if string(profile, "provider") == provider and string(profile, "mode") in ("oauth", "token"):
            install.subscription = provider
    install.subscription = install.subscription or plan_in_use(install)
