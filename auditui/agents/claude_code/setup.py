"""Reads a Claude Code folder."""

import os
import posixpath
import re

from msgspec.structs import replace

from auditui.agents import context, layers, savers
from auditui.agents.base import Logs, Reading
from auditui.agents.claude_code import desktop, settings
from auditui.agents.claude_code.files import Files
from auditui.agents.claude_code.jobs import read_jobs
from auditui.agents.claude_code.levers import CAP_VARIABLES
from auditui.agents.claude_code.logs import ClaudeLog, ClaudeReader
from auditui.agents.claude_code.side_usage import side_sessions
from auditui.agents.nested import dig, string, table
from auditui.agents.typed_prompts import note_typed_prompts
from auditui.model.setup import Deferral, Install, Traits
from auditui.model.usage import Action, Kind, Part, Session
from auditui.wording import say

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
_TOOL_SEARCH = Deferral(_ALWAYS_LOADED, overhead=450, per_tool=11)
_LISTING_CAP_CHARS = 7500
_PREVIEW_CHARS = 2300
_AFTER_THE_SESSION = re.compile(r"[/\\]subagents[/\\].*|\.jsonl$")


def find_logs(reading: Reading) -> Logs:
    roots = [reading.root, *desktop.task_roots(reading.disk)]
    return {ClaudeReader: [path for root in roots for path in reading.disk.walk(f"{root}/projects", "*.jsonl")]}


def read(reading: Reading) -> None:
    install = reading.install
    logs = _logs(reading)
    state = reading.disk.config(settings.state_file(reading.root))
    sessions = (session for log in logs for session in log.sessions)
    projects = context.projects_of(reading, sessions, table(state, "projects"))
    settings.read_layers(reading, projects)
    files = Files(reading)
    for project in projects or [""]:
        files.load(project)
    complete = context.Completer(reading, files.complete)
    for log in logs:
        for session in log.sessions:
            reading.add(complete(_with_role(reading, session, log.path), log.path))
    install.version = context.latest_version(install.sessions)
    context.load_skills(reading, f"{reading.root}/skills", *(f"{project}/.claude/skills" for project in projects))
    extensions = settings.Extensions(reading, state, projects)
    extensions.read_hooks()
    extensions.read_servers(_servers_last_sent(install))
    read_jobs(reading, logs, projects)
    _describe(reading)
    for session in side_sessions(logs):
        reading.add(session)
    install.limits = sorted((limit for log in logs for limit in log.limits), key=lambda limit: limit.time)
    install.subscription = settings.subscription(state) or ("subscription" if install.limits else "")
    note_typed_prompts(reading, f"{reading.root}/history.jsonl")


def _logs(reading: Reading) -> list[ClaudeLog]:
    """A closing total covers the session's subagents and a fork's parent, however long ago they ended."""
    paths = reading.found[ClaudeReader]
    logs = reading.logs(ClaudeReader, paths)
    needed = {log.path.removesuffix(".jsonl") for log in logs if log.total}
    needed |= {os.path.join(os.path.dirname(log.path), log.forked_from) for log in logs if log.forked_from}
    older = set(paths) - {log.path for log in logs}
    related = [path for path in older if _AFTER_THE_SESSION.sub("", path) in needed]
    return logs + reading.logs(ClaudeReader, related, however_old=True)


def _with_role(reading: Reading, session: Session, path: str) -> Session:
    """A file beside a subagent's log says what kind it is, and which other subagent started it."""
    if not session.id.startswith("agent-") or session.runs[0].kind is Kind.HOUSEKEEPING:
        return session
    meta = reading.disk.config(reading.disk.name_here(path.removesuffix(".jsonl") + ".meta.json"))
    starter = string(meta, "parentAgentId")
    return replace(session, role=string(meta, "agentType"), parent=f"agent-{starter}" if starter else session.parent)


def _servers_last_sent(install: Install) -> set[str]:
    latest = install.sessions.last_used() or Session()
    return {piece.server for fixed_prompt in latest.fixed_prompts for piece in fixed_prompt}


def _describe(reading: Reading) -> None:
    """Fills in the traits and the effective settings. The latest chat shows what is really in force."""
    install = reading.install
    config = layers.effective(install)
    chats = [position for position, runs in enumerate(install.sessions.runs) if runs[0].kind is Kind.INTERACTIVE]
    latest = install.sessions.last_started(chats or None)
    fixed_prompt = latest.fixed_prompts[-1] if latest else ()
    model = latest.requests[-1].model if latest else ""
    sent = {piece.name for piece in fixed_prompt}
    is_search_forced = str(dig(config, "env", "ENABLE_TOOL_SEARCH")).lower() == "true"
    sends_all_schemas = {"Bash", "Read"} <= sent and "ToolSearch" not in sent and not is_search_forced
    model_effort = string(config, "modelSettings", model, "effortLevel")
    listing = "".join(reading.scanner.cache.text(piece.text) for piece in fixed_prompt if piece.part is Part.SKILLS)
    caps = [config.get("bashOutputMaxChars"), *(dig(config, "env", name) for name in CAP_VARIABLES.values())]
    install.traits = Traits(
        deferral=_TOOL_SEARCH if sends_all_schemas else None,
        caps={Action.SHELL: "shell", Action.READ: "read", Action.MCP: "mcp"},
        preview_chars=_PREVIEW_CHARS,
        visible_savers=frozenset(("caveman", "ponytail", "rtk", "context-mode")),
        job_tools_drop_skills=True,
    )
    install.settings = {
        "model": string(config, "model"),
        "effort": model_effort or string(config, "effortLevel"),
        "tier": "fast" if config.get("fastMode") else "",
        "deferral": "off" if sends_all_schemas else "on",
        "skill listing": "full" if len(listing) > _LISTING_CAP_CHARS else "",
        "result cap": repr(caps),
        "cache lifetime": string(config, "promptCacheTtl"),
        "subagent model": posixpath.basename(string(config, "env", "CLAUDE_CODE_SUBAGENT_MODEL")),
    }
    for layer in install.layers:
        if "maxTurns" in layer.data:
            reading.note_ignored("maxTurns", layer.file)
    logged_effort = latest.requests[-1].effort if latest else ""
    is_overruled = logged_effort and string(install.config, "effortLevel") not in ("", logged_effort)
    if "opus-5" in model and is_overruled and not model_effort:
        reading.note_ignored(say("ignored.effort-level", model=model), install.config_file)
    savers.find_installed(reading, [name for name, is_on in table(config, "enabledPlugins").items() if is_on])
