"""OpenCode's settings files, and the MCP servers that they switch on."""

import fnmatch
import re

from auditui.agents import context, layers, savers
from auditui.agents.base import Reading
from auditui.agents.nested import number, string, table
from auditui.model.setup import Layer, Traits
from auditui.model.usage import Action
from auditui.wording import say

_NAMES = ("opencode.json", "opencode.jsonc")
_MANAGED_FOLDERS = ("/etc/opencode", "/Library/Application Support/opencode", "C:/ProgramData/opencode")
_VARIABLE = re.compile(r"\{env:(?P<name>\w+)\}")


def config_folders(reading: Reading) -> list[str]:
    """The global folder, and the one that a variable adds to it."""
    disk = reading.disk
    folders = [f"{disk.variable('XDG_CONFIG_HOME') or '~/.config'}/opencode", disk.variable("OPENCODE_CONFIG_DIR")]
    return [folder for folder in dict.fromkeys(folders) if folder]


def read_layers(reading: Reading, projects: list[str]) -> None:
    install = reading.install
    usual, *added = config_folders(reading)
    for name in ("config.json", *_NAMES):
        layers.add_layer(reading, f"{usual}/{name}")
    layers.add_layer(reading, reading.disk.variable("OPENCODE_CONFIG"))
    for project in projects:
        folders = context.repository_folders(reading, project)
        for folder in [*folders, *(f"{folder}/.opencode" for folder in folders)]:
            for name in _NAMES:
                layers.add_layer(reading, f"{folder}/{name}", project)
    for folder in added:
        for name in _NAMES:
            layers.add_layer(reading, f"{folder}/{name}")
    own_files = [layer.file for layer in layers.layers_of(install, "")]
    install.config_file = own_files[-1] if own_files else f"{usual}/opencode.json"
    install.config = layers.effective(install)
    install.raw = {layer.file: layer.data for layer in install.layers}
    layers.add_managed_layers(reading, (f"{folder}/{name}" for folder in _MANAGED_FOLDERS for name in _NAMES))


def read_servers(reading: Reading, projects: list[str]) -> None:
    def servers_of(project: str) -> layers.Entries:
        own_layers = layers.layers_of(reading.install, project)
        entries = layers.enabled(layers.server_entries(own_layers, "mcp"))
        return {key: entry for key, entry in entries.items() if not _has_no_tools(own_layers, key)}

    layers.add_servers(reading, projects, servers_of)
    layers.fill_in_variables(reading.install.servers.values(), reading.disk.env, _VARIABLE)


def _has_no_tools(own_layers: list[Layer], key: str) -> bool:
    """Whether the last rule for all of a server's tools takes them away, and no later one gives some back."""
    prefix = f"{layers.with_underscores(key)}_"
    is_off = False
    for layer in own_layers:
        rules = [*table(layer.data, "tools").items(), *table(layer.data, "permission").items()]
        for pattern, rule in rules:
            refuses = rule is False or rule == "deny"
            if pattern.endswith("*") and fnmatch.fnmatchcase(prefix, pattern):
                is_off = refuses
            elif pattern.startswith(prefix) and not refuses:
                is_off = False
    return is_off


def describe(reading: Reading) -> None:
    install = reading.install
    config = layers.effective(install)
    install.traits = Traits(
        caps={Action.SHELL: "shell"},
        job_tools_drop_skills=True,
        light_job_keeps=f"{config_folders(reading)[0]}/AGENTS.md",
    )
    install.settings = {
        "model": string(config, "model"),
        "effort": string(config, "agent", "build", "variant"),
        "result cap": str(number(config, "tool_output", "max_bytes") or ""),
        "subagent model": string(config, "agent", "general", "model"),
    }
    for name, agent in table(config, "agent").items():
        if string(agent, "variant") and not string(agent, "model"):
            reading.note_ignored(say("ignored.variant", name=name), install.config_file)
    savers.find_installed(reading, config.get("plugin"))
