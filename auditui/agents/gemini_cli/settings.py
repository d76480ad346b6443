"""Gemini CLI's settings files, and the hooks and MCP servers that they switch on."""

import re
from typing import Any

from auditui.agents import layers, savers
from auditui.agents.base import Reading
from auditui.agents.nested import array, dig, number, string, strings, table
from auditui.model.setup import Traits
from auditui.model.usage import Action
from auditui.wording import say

_MANAGED_FOLDERS = ("/etc/gemini-cli", "/Library/Application Support/GeminiCli", "C:/ProgramData/gemini-cli")
_BARE_VARIABLE = re.compile(r"\$(?P<name>\w+)")


def read_layers(reading: Reading, projects: list[str]) -> None:
    reading.settings(f"{reading.root}/settings.json")
    for project in projects:
        layers.add_layer(reading, f"{project}/.gemini/settings.json", project)
    if moved := reading.disk.variable("GEMINI_CLI_SYSTEM_SETTINGS_PATH"):
        layers.add_layer(reading, moved, managed=True)
    else:
        layers.add_managed_layers(reading, (f"{folder}/settings.json" for folder in _MANAGED_FOLDERS))


def read_hooks(reading: Reading) -> None:
    install = reading.install
    for layer in install.layers:
        layers.add_hooks(install, table(layer.data, "hooks"), layer.file)
    for folder in reading.disk.children(f"{reading.root}/extensions"):
        file = f"{folder}/hooks/hooks.json"
        layers.add_hooks(install, table(reading.disk.config(file), "hooks"), file, folder.rpartition("/")[2])


def read_servers(reading: Reading, projects: list[str]) -> None:
    install = reading.install
    switches = reading.disk.config(f"{reading.root}/mcp-server-enablement.json")

    def servers_of(project: str) -> layers.Entries:
        allowed = strings(layers.effective(install, project), "mcp", "allowed")
        excluded = layers.all_strings(install, project, "mcp", "excluded")
        entries = {}
        for key, (entry, file) in layers.server_entries(layers.layers_of(install, project), "mcpServers").items():
            is_switched_off = dig(switches, key.lower(), "enabled") is False or dig(switches, key, "enabled") is False
            if is_switched_off or key in excluded or (allowed and key not in allowed):
                continue
            if dig(entry, "enabled") is False:
                reading.note_ignored(say("ignored.server-enabled-key", name=key), file)
            entries[key] = entry, file
        return entries

    layers.add_servers(reading, projects, servers_of, spell=lambda key: re.sub(r"[^A-Za-z0-9_.:-]", "_", key))
    layers.fill_in_variables(install.servers.values(), reading.disk.env)
    layers.fill_in_variables(install.servers.values(), reading.disk.env, _BARE_VARIABLE)


def _is_effort_lowered(config: dict[str, Any]) -> bool:
    models = table(config, "modelConfigs")
    entries = [*array(models, "customOverrides"), *array(models, "overrides"), *table(models, "customAliases").values()]
    keys = ("modelConfig", "generateContentConfig", "thinkingConfig", "thinkingLevel")
    return any(string(entry, *keys) in ("MINIMAL", "LOW", "MEDIUM") for entry in entries)


def describe(reading: Reading) -> None:
    install = reading.install
    config = layers.effective(install)
    install.traits = Traits(caps={Action.SHELL: "shell"}, job_keeps_builtins=True)
    install.settings = {
        "model": string(config, "model", "name"),
        "effort": "low" if _is_effort_lowered(config) else "high",
        "result cap": str(number(config, "tools", "truncateToolOutputThreshold") or ""),
        "subagent model": string(config, "agents", "overrides", "generalist", "modelConfig", "model"),
    }
    if string(config, "security", "auth", "selectedType") == "oauth-personal":
        install.subscription = "google"
    savers.find_installed(reading, plugins=[])
