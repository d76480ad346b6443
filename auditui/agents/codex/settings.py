"""Codex's settings files, and what they switch on."""

import posixpath

from auditui.agents import context, layers, savers
from auditui.agents.base import Reading
from auditui.agents.nested import array, dig, number, string, table
from auditui.model.setup import Traits
from auditui.model.usage import Action

_DEAD_KEYS = ("max_turns", "max_tool_calls", "model_max_output_tokens")


def read_layers(reading: Reading, projects: list[str]) -> None:
    """The user's own file is read already."""
    trust = {
        reading.disk.name(path): string(entry, "trust_level")
        for path, entry in table(reading.install.config, "projects").items()
    }
    for project in projects:
        folders = context.repository_folders(reading, project)
        if all(trust.get(folder) != "untrusted" for folder in folders):
            for folder in folders:
                layers.add_layer(reading, f"{folder}/.codex/config.toml", project)
    layers.add_layer(reading, f"{reading.root}/managed_config.toml", managed=True)  # its place on Windows
    layers.add_managed_layers(reading, ["/etc/codex/managed_config.toml"])


def read_extensions(reading: Reading, projects: list[str]) -> None:
    """Skills, servers and hooks."""
    install = reading.install
    folders = ["~/.agents", reading.root]
    for project in projects:
        folders += [f"{project}/.agents", f"{project}/.codex"]
    context.load_skills(reading, *(f"{folder}/skills" for folder in folders))
    for entry in array(install.config, "skills", "config"):
        if dig(entry, "enabled") is False:
            install.skills.pop(string(entry, "name"), None)

    def servers_of(project: str) -> layers.Entries:
        return layers.enabled(layers.server_entries(layers.layers_of(install, project), "mcp_servers"))

    called = context.servers_called(install.sessions.items.records.examples())
    layers.add_servers(reading, projects, servers_of, called=called)
    files = {layer.file: layer.data for layer in install.layers}
    for folder in [*folders, *map(posixpath.dirname, files)]:
        if not folder.endswith("/.agents"):
            files[f"{folder}/hooks.json"] = reading.disk.config(f"{folder}/hooks.json")
    for file, data in files.items():
        layers.add_hooks(install, table(data, "hooks"), file)


def describe(reading: Reading) -> None:
    install = reading.install
    config = layers.effective(install)
    install.traits = Traits(
        caps=dict.fromkeys((Action.SHELL, Action.READ, Action.MCP), "tool"),
        job_keeps_builtins=True,
        visible_savers=frozenset(("caveman", "ponytail", "context-mode")),
        light_job_keeps=f"{reading.root}/AGENTS.md",
    )
    install.settings = {
        "model": string(config, "model"),
        "effort": string(config, "model_reasoning_effort"),
        "tier": string(config, "service_tier"),
        "result cap": str(number(config, "tool_output_token_limit") or ""),
    }
    for layer in install.layers:
        for key in _DEAD_KEYS:
            if key in layer.data:
                reading.note_ignored(key, layer.file)
    plugins = [name for name, entry in table(config, "plugins").items() if dig(entry, "enabled") is not False]
    savers.find_installed(reading, plugins)
