"""Reads a Hermes root or profile."""

from msgspec.structs import replace

from auditui.agents import context, layers, savers
from auditui.agents.base import Logs, Reading
from auditui.agents.guests import Hosted, add_hosted
from auditui.agents.hermes.fixed_prompts import PromptBuilder
from auditui.agents.hermes.jobs import read_jobs
from auditui.agents.hermes.logs import HermesLog, HermesReader, Transcript
from auditui.agents.hermes.prompt import SOUL
from auditui.agents.nested import dig, string, strings, table
from auditui.agents.subscriptions import is_plan
from auditui.model.setup import Deferral, Traits
from auditui.model.usage import Action, Kind, Session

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
_PROJECT_FILES = (".hermes.md", "HERMES.md", "AGENTS.md", "CLAUDE.md", ".cursorrules")
_TOOL_SEARCH = Deferral(None, overhead=302)
_TOOL_GUIDANCE_TOKENS = 700


def find_logs(reading: Reading) -> Logs:
    return {HermesReader: reading.file(f"{reading.root}/state.db") or reading.file(f"{reading.root}/logs/agent.log")}


def read(reading: Reading) -> None:
    install = reading.install
    reading.settings(f"{reading.root}/config.yaml")
    managed = reading.disk.variable("HERMES_MANAGED_DIR") or reading.disk.system_name("/etc/hermes")
    layers.add_layer(reading, f"{managed}/config.yaml", managed=True)
    config = layers.effective(install)
    log = next(iter(reading.logs(HermesReader, reading.found[HermesReader])), HermesLog(has_model_usage=True))
    transcripts = list(reading.recent(log.conversations))
    _read_extensions(reading, log, transcripts)
    read_jobs(reading)
    _add_sessions(reading, transcripts, log.path)
    folder = reading.disk.name(string(config, "terminal", "cwd"))
    if folder and not install.sessions:
        context.first_file(reading, (f"{folder}/{name}" for name in _PROJECT_FILES), folder)
    _describe(reading, log)


def _read_extensions(reading: Reading, log: HermesLog, transcripts: list[Transcript]) -> None:
    """Hooks, servers and skills."""
    install = reading.install
    for layer in install.layers:
        layers.add_hooks(install, table(layer.data, "hooks"), layer.file)
    servers = layers.enabled(layers.server_entries(install.layers, "mcp_servers"))
    called = context.servers_called(item for transcript in transcripts for item in transcript.session.items)
    layers.add_servers(reading, [], lambda _: servers, called=called)
    layers.fill_in_variables(install.servers.values(), reading.disk.env)
    for server in install.servers.values():
        server.tool_count = log.tool_counts.get(server.key, 0)
    context.load_skills(reading, f"{reading.root}/skills")
    for name in layers.all_strings(install, "", "skills", "disabled"):
        install.skills.pop(name, None)


def _add_sessions(reading: Reading, transcripts: list[Transcript], path: str) -> None:
    prompt_builder = PromptBuilder(reading)
    prefixes = {f"mcp_{name.replace('-', '_')}_": name for name in reading.install.servers}  # as 0.15 writes them
    undelivered = _undelivered(reading, transcripts)
    hosted = []
    for transcript in transcripts:
        session = transcript.session
        if transcript.platform:
            project = reading.disk.name(session.project)
            stored = session.fixed_prompts[0] if session.fixed_prompts else ()
            fixed_prompt = prompt_builder.fixed_prompt(stored, project, transcript.platform, session.runs[0].origin)
            items = context.with_servers(session.items, prefixes)
            session = replace(session, project=project, fixed_prompts=(fixed_prompt,), items=items, log=path)
        if session.id in undelivered:
            session = replace(session, runs=(*session.runs[:-1], replace(session.runs[-1], undelivered=True)))
        if transcript.handovers:
            hosted.append(Hosted(session, transcript.handovers))
        else:
            reading.add(session)
    add_hosted(reading, hosted)


def _undelivered(reading: Reading, transcripts: list[Transcript]) -> set[str]:
    """The ids of the sessions whose answer did not arrive. Only a job's latest delivery is on record."""
    latest: dict[str, Session] = {}
    for session in sorted((transcript.session for transcript in transcripts), key=lambda session: session.started):
        if session.runs[0].kind is Kind.CRON:
            latest[session.runs[0].origin] = session
    failing = (job.id for job in reading.install.jobs.values() if job.raw.get("last_delivery_error"))
    return {latest[job].id for job in failing if job in latest}


def _schema(log: HermesLog) -> str:
    if log.has_prompt_table:
        return "newer"
    return "current" if log.has_model_usage else "old"


def _describe(reading: Reading, log: HermesLog) -> None:
    install = reading.install
    config = layers.effective(install)
    is_search_on = dig(config, "tools", "tool_search", "enabled") in ("on", True)
    sends_all_schemas = log.has_model_usage and not log.has_prompt_table and bool(install.servers) and not is_search_on
    reviews = [
        dig(config, "skills", "creation_nudge_interval"),
        dig(config, "auxiliary", "title_generation", "enabled"),
    ]
    install.traits = Traits(
        deferral=_TOOL_SEARCH if sends_all_schemas else None,
        caps={Action.SHELL: "shell", Action.READ: "read"},
        toolsets=_TOOLSETS,
        light_job_keeps=f"{reading.root}/{SOUL}",
        job_tools_drop_skills=True,
        job_tools_drop_system=_TOOL_GUIDANCE_TOKENS,
    )
    install.settings = {
        "schema": _schema(log),
        "model": string(config, "model") or string(config, "model", "default"),
        "effort": string(config, "agent", "reasoning_effort"),
        "deferral": "off" if sends_all_schemas else "on",
        "result cap": repr([dig(config, "tool_output", "max_bytes"), config.get("file_read_max_chars")]),
        "loop guard": "on" if dig(config, "tool_loop_guardrails", "hard_stop_enabled") else "",
        "session reset": string(config, "session_reset", "mode"),
        "subagent model": string(config, "delegation", "model"),
        "reviews": repr(reviews),
    }
    if string(config, "prompt_caching", "cache_ttl") == "1h":
        install.hour_cache_set = reading.disk.modified(install.config_file)
    if "max_tool_calls" in table(config, "agent"):
        reading.note_ignored("agent.max_tool_calls", install.config_file)
    provider = string(config, "model", "provider")
    if is_plan(provider):
        install.subscription = provider
    savers.find_installed(reading, strings(config, "plugins", "enabled"))
