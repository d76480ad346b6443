"""OpenClaw's config file, and what it switches on."""

import posixpath
import re
from typing import Any

from auditui.agents import context, layers, savers
from auditui.agents.base import Reading
from auditui.agents.nested import dig, merged, string, strings, table
from auditui.agents.openclaw.workspaces import Workspace
from auditui.agents.subscriptions import plan_in_use
from auditui.model.setup import Deferral, Layer, Traits
from auditui.wording import say

_SEARCH_TOOLS = frozenset(("tool_search", "tool_describe", "tool_call"))
_ALWAYS_LOADED = frozenset(
    ["read", "write", "edit", "apply_patch", "exec", "process", "ls", "sessions_yield", "agents_wait"]
)
_TOOL_SEARCH = Deferral(_ALWAYS_LOADED, overhead=1500)
_TOOL_GUIDANCE_TOKENS = 2300
_EARLIER_TOOL_GUIDANCE_TOKENS = 300
_INCLUDE_DEPTH = 10


def read_config(reading: Reading) -> None:
    install = reading.install
    usual = f"{reading.root}/openclaw.json"
    names = (reading.disk.variable("OPENCLAW_CONFIG_PATH"), usual, f"{reading.root}/clawdbot.json")
    file = next(filter(reading.disk.exists, names), usual)
    install.config = _with_includes(reading, reading.settings(file), file, _INCLUDE_DEPTH)
    for layer in install.layers:
        layer.data = install.config
    install.version = string(install.config, "meta", "lastTouchedVersion")


def _with_includes(reading: Reading, data: Any, file: str, depth: int) -> Any:
    if isinstance(data, list):
        return [_with_includes(reading, value, file, depth) for value in data]
    if not isinstance(data, dict) or depth == 0:
        return data
    included = []
    for written in strings(data, "$include") or [string(data, "$include")]:
        name = reading.disk.name(written, posixpath.dirname(file))
        if name and name != file:
            included.append(_with_includes(reading, reading.disk.data(name), name, depth - 1))
    written_here = {
        key: _with_includes(reading, value, file, depth) for key, value in data.items() if key != "$include"
    }
    if len(included) == 1 and isinstance(included[0], list) and not written_here:
        return included[0]
    return merged(*map(table, included), written_here)


def read_extensions(reading: Reading) -> None:
    """Skills and servers."""
    install = reading.install
    added = map(reading.disk.name, strings(install.config, "skills", "load", "extraDirs"))
    context.load_skills(reading, f"{reading.root}/skills", "~/.agents/skills", *added)
    for name, entry in table(install.config, "skills", "entries").items():
        if dig(entry, "enabled") is False:
            install.skills.pop(name, None)
    servers = layers.enabled(layers.server_entries([Layer(install.config_file, install.config)], "mcp", "servers"))
    layers.add_servers(reading, [], lambda _: servers, spell=lambda key: re.sub(r"[^A-Za-z0-9_-]", "-", key))
    layers.fill_in_variables(install.servers.values(), reading.disk.env)


def describe(reading: Reading, workspaces: list[Workspace]) -> None:
    """The settings are those of the default agent, which comes first."""
    install = reading.install
    config = install.config
    install.workspaces = {workspace.agent: workspace.folder for workspace in workspaces}
    agent_settings = workspaces[0].settings(config)
    is_current = any(workspace.current for workspace in workspaces)
    sends_all_schemas = is_current and dig(config, "tools", "toolSearch") is False
    deferral = ""
    if is_current:
        deferral = "off" if sends_all_schemas else "on"
    install.traits = Traits(
        deferral=_TOOL_SEARCH if sends_all_schemas else None,
        job_always_gets=_SEARCH_TOOLS,
        job_tools_drop_skills=True,
        chats_follow_edits=True,
        job_tools_drop_system=_TOOL_GUIDANCE_TOKENS if is_current else _EARLIER_TOOL_GUIDANCE_TOKENS,
    )
    install.settings = {
        "storage": "sqlite" if is_current else "jsonl",
        "model": string(agent_settings, "model") or string(agent_settings, "model", "primary"),
        "effort": string(agent_settings, "thinkingDefault"),
        "deferral": deferral,
        "loop guard": "on" if dig(config, "tools", "loopDetection", "enabled") else "",
        "subagent model": string(agent_settings, "subagents", "model"),
        "reviews": string(config, "skills", "workshop", "autonomous", "mode"),
    }
    _describe_prices(reading, agent_settings)
    for job in install.jobs.values():
        if "wakeAgent" in table(job.raw, "payload"):
            reading.note_ignored(say("ignored.wake-agent", name=job.name), say("ignored.job-list"))
    plugins = table(config, "plugins", "entries")
    savers.find_installed(reading, [name for name, entry in plugins.items() if dig(entry, "enabled") is not False])


def _describe_prices(reading: Reading, agent_settings: dict[str, Any]) -> None:
    install = reading.install
    model = install.settings["model"]
    parameters = merged(table(agent_settings, "params"), table(agent_settings, "models", model, "params"))
    if agent_settings.get("fastModeDefault") is True or parameters.get("fastMode") is True:
        install.settings["tier"] = "fast"
    if parameters.get("cacheRetention") == "long":
        install.hour_cache_set = reading.disk.modified(install.config_file)
    install.subscription = install.subscription or plan_in_use(install)
    for profile in table(install.config, "auth", "profiles").values():
        provider = string(profile, "provider")
        if model.startswith(f"{provider}/") and string(profile, "mode") in ("oauth", "token"):
            install.subscription = install.subscription or provider
