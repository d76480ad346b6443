"""Reads a Hermes root or profile."""

from msgspec.structs import replace

from auditui.agents import context, layers
from auditui.agents.base import Logs, Reading, dig, string, strings, table
from auditui.agents.hermes.jobs import read_jobs
from auditui.agents.hermes.logs import HermesStore
from auditui.agents.hermes.prompt import MEMORY, SOUL, USER
from auditui.agents.subscriptions import is_plan
from auditui.model.setup import Deferral, Traits
from auditui.model.usage import CONFIGURED_SERVERS, Action, Frame, Kind, Part, Piece, Session

# Hermes stores no schemas. These are their sizes in 0.19; the billed remainder scales them.
_TOOLSET_TOKENS = {
    "cronjob": 1766,
    "terminal": 1454,
    "session_search": 1312,
    "delegation": 1267,
    "file": 1242,
    "skills": 1092,
    "memory": 595,
    "code_execution": 574,
    "clarify": 421,
    "todo": 288,
    "vision": 184,
}
_WITHHELD = {
    "cron": ("cronjob", "clarify"),
    "subagent": ("cronjob", "clarify", "delegation", "memory", "code_execution"),
}
_TOOLSETS = {
    **dict.fromkeys(("terminal", "process"), "terminal"),
    **dict.fromkeys(("read_file", "write_file", "patch", "search_files"), "file"),
    **dict.fromkeys(("skill_view", "skills_list", "skill_manage"), "skills"),
    **dict.fromkeys(("web_search", "web_extract"), "web"),
    "delegate_task": "delegation",
    "execute_code": "code_execution",
    "vision_analyze": "vision",
    "image_generate": "image_gen",
    "text_to_speech": "tts",
    "send_message": "messaging",
}
_UNSTORED_TOKENS = {"subagent": 190, "cron": 0, "cli": 0, "interactive": 0}
_GATEWAY_TOKENS = 170
_PROJECT_FILES = (".hermes.md", "HERMES.md", "AGENTS.md", "CLAUDE.md", ".cursorrules")
_HEAD_SHARE = 7 / 9
_CHATS = frozenset((Kind.INTERACTIVE, Kind.SCRIPTED, Kind.HOUSEKEEPING))


def find_logs(reading: Reading) -> Logs:
    return {HermesStore: reading.file(f"{reading.root}/state.db") or reading.file(f"{reading.root}/logs/agent.log")}


def read(reading: Reading) -> None:
    install, root = reading.install, reading.root
    config = reading.settings(f"{root}/config.yaml")
    stores = reading.logs(HermesStore, reading.found[HermesStore])
    managed = reading.disk.variable("HERMES_MANAGED_DIR") or reading.disk.system_name("/etc/hermes")
    layers.add_layer(reading, f"{managed}/config.yaml", managed=True)
    for layer in install.layers:
        layers.add_hooks(install, table(layer.data, "hooks"), layer.file)
    read_jobs(reading)
    context.load_file(reading, f"{root}/{SOUL}", readers=_CHATS | {Kind.CRON})
    for name in (MEMORY, USER):
        context.load_file(reading, f"{root}/{name}", memory=True, readers=_CHATS)

    def complete(frame: Frame, project: str) -> Frame:
        return tuple(_locate(reading, piece, project) for piece in frame)

    for store in stores:
        for session in (session for session in store.sessions if session.id in store.platforms):
            _add_tools(reading, session, store.platforms[session.id])
        context.adopt(reading, store.sessions, complete)
    layers.add_servers(reading, [], lambda _: layers.enabled(layers.server_entries(install.layers, "mcp_servers")))
    for store in stores:
        for server in install.servers.values():
            server.tool_count = store.tool_counts.get(server.key, 0)
    _mark_undelivered(reading)
    context.name_servers(reading, lambda server: f"mcp_{server.replace('-', '_')}_")  # as 0.15 writes them
    if not install.sessions and (folder := reading.disk.name(string(config, "terminal", "cwd"))):
        context.first_file(reading, (f"{folder}/{name}" for name in _PROJECT_FILES), folder)
    context.load_skills(reading, f"{root}/skills")
    for name in strings(config, "skills", "disabled"):
        install.skills.pop(name, None)
    _settings(reading, current=all(store.has_model_usage for store in stores))


def _locate(reading: Reading, piece: Piece, project: str) -> Piece:
    if piece.part is not Part.CONTEXT_FILES:
        return piece
    if piece.name.startswith("./"):
        name = reading.disk.name(piece.name, project)
        has_job = any(job.raw.get("workdir") and job.cwd == project for job in reading.install.jobs.values())
        file = context.load_file(reading, name, project, readers=_CHATS | {Kind.CRON} if has_job else _CHATS)
    else:
        name = reading.disk.name(piece.name, reading.root)
        file = context.load_file(reading, name, readers=_CHATS)
    sent = reading.scanner.cache.text(piece.text)
    if file and "[...truncated" in sent:
        context.cap(file, len(sent), _HEAD_SHARE)
    return replace(piece, name=file.path if file else name)


def _mark_undelivered(reading: Reading) -> None:
    """Only the latest run's delivery is on record."""
    latest = {run.origin: run for session in reading.install.sessions for run in session.runs if run.kind is Kind.CRON}
    for job in reading.install.jobs.values():
        if job.id in latest and job.raw.get("last_delivery_error"):
            latest[job.id].undelivered = True


def _add_tools(reading: Reading, session: Session, platform: str) -> None:
    config = reading.install.config
    job = reading.install.jobs.get(session.runs[0].origin) if session.runs else None
    chosen = (job and job.tools) or strings(config, "platform_toolsets", platform)
    off = (*_WITHHELD.get(platform, ()), *strings(config, "agent", "disabled_toolsets"))
    presets = not chosen or any(name.startswith("hermes-") for name in chosen)
    frame: Frame = session.frames[0] if session.frames else ()
    frame = frame or (Piece(Part.SYSTEM, "system prompt", tokens=3000, elastic=True),)
    frame += tuple(
        Piece(Part.TOOL_SCHEMAS, name, tokens=tokens, elastic=True)
        for name, tokens in _TOOLSET_TOKENS.items()
        if name not in off and (presets or name in chosen)
    )
    if unstored := _UNSTORED_TOKENS.get(platform, _GATEWAY_TOKENS):
        frame += (Piece(Part.SYSTEM, "system prompt", tokens=unstored),)
    session.frames = [(*frame, CONFIGURED_SERVERS)]


def _settings(reading: Reading, *, current: bool) -> None:
    install, config, file = reading.install, layers.effective(reading.install), reading.install.config_file
    undeferred = (
        current and bool(install.servers) and dig(config, "tools", "tool_search", "enabled") not in ("on", True)
    )
    install.traits = Traits(
        deferral=Deferral(None, overhead=302) if undeferred else None,
        caps={Action.SHELL: "shell", Action.READ: "read"},
        toolsets=_TOOLSETS,
        light_job_keeps=f"{reading.root}/{SOUL}",
        job_tools_drop_skills=True,
        job_tools_drop_system=700,
    )
    install.settings = {
        "schema": "current" if current else "old",
        "model": string(config, "model") or string(config, "model", "default"),
        "effort": string(config, "agent", "reasoning_effort"),
        "deferral": "off" if undeferred else "on",
        "result cap": repr([dig(config, "tool_output", "max_bytes"), config.get("file_read_max_chars")]),
        "loop guard": "on" if dig(config, "tool_loop_guardrails", "hard_stop_enabled") else "",
        "session reset": string(config, "session_reset", "mode"),
        "subagent model": string(config, "delegation", "model"),
        "reviews": repr(
            [dig(config, "skills", "creation_nudge_interval"), dig(config, "auxiliary", "title_generation", "enabled")]
        ),
    }
    install.ignored += [("agent.max_tool_calls", file)] * ("max_tool_calls" in table(config, "agent"))
    provider = string(config, "model", "provider")
    install.subscription = provider if is_plan(provider) else ""
    context.spot_savers(reading, dig(config, "plugins", "enabled"))
