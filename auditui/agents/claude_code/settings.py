"""Claude Code's settings files, plugins, hooks and MCP servers."""

import posixpath
from collections.abc import Iterator
from typing import Any, NamedTuple

from auditui.agents import layers
from auditui.agents.base import Reading
from auditui.agents.nested import dig, string, strings, table
from auditui.model.setup import Layer, Server
from auditui.wording import say

_MANAGED_FOLDERS = ("/etc/claude-code", "/Library/Application Support/ClaudeCode", "C:/Program Files/ClaudeCode")


class _Plugin(NamedTuple):
    id: str
    """`name@market`."""
    folder: str

    @property
    def manifest(self) -> str:
        return f"{self.folder}/.claude-plugin/plugin.json"


def state_file(root: str) -> str:
    return "~/.claude.json" if root == "~/.claude" else f"{root}/.claude.json"


def read_layers(reading: Reading, projects: list[str]) -> None:
    reading.settings(f"{reading.root}/settings.json")
    for project in projects:
        layers.add_layer(reading, f"{project}/.claude/settings.json", project)
        layers.add_layer(reading, f"{project}/.claude/settings.local.json", project)
    for folder in map(reading.disk.system_name, _MANAGED_FOLDERS):
        additions = reading.disk.find(f"{folder}/managed-settings.d", "*.json", depth=1)
        for file in (f"{folder}/managed-settings.json", *additions):
            layers.add_layer(reading, file, managed=True)


def subscription(state: dict[str, Any]) -> str:
    """A sign-in to the Console, which pays by the token, has an account too."""
    organization = string(state, "oauthAccount", "organizationType")
    if organization.startswith("claude_"):
        return organization.removeprefix("claude_")
    return "subscription" if "subscription" in string(state, "oauthAccount", "billingType") else ""


class Extensions:
    """The hooks and servers of the settings files and of the plugins that are on."""

    def __init__(self, reading: Reading, state: dict[str, Any], projects: list[str]) -> None:
        self._reading = reading
        self._state = state
        self._projects = projects
        self._project_states = {reading.disk.name(path): entry for path, entry in table(state, "projects").items()}
        self._installed = table(reading.disk.config(f"{reading.root}/plugins/installed_plugins.json"), "plugins")
        self._plugin_servers: dict[_Plugin, layers.Entries] = {}

    def _plugins(self, project: str) -> Iterator[_Plugin]:
        for name, is_on in table(layers.effective(self._reading.install, project), "enabledPlugins").items():
            copies = self._installed.get(name)
            if is_on and copies:
                latest = copies[-1] if isinstance(copies, list) else copies
                yield _Plugin(name, self._reading.disk.name(string(latest, "installPath")))

    def _plugin_parts(self, plugin: _Plugin, usual_file: str, key: str) -> list[tuple[dict[str, Any], str]]:
        """A manifest holds a plugin's hooks or servers itself, or names files that do."""
        disk = self._reading.disk
        manifest = disk.config(plugin.manifest)
        named = [usual_file, string(manifest, key), *strings(manifest, key)]
        parts = [(table(manifest, key), plugin.manifest)]
        for file in dict.fromkeys(disk.name(name, plugin.folder) for name in named if name):
            data = disk.config(file)
            parts.append((table(data, key) or data, file))
        return parts

    def read_hooks(self) -> None:
        install = self._reading.install
        for layer in install.layers:
            layers.add_hooks(install, table(layer.data, "hooks"), layer.file)
        in_use = (plugin for project in self._projects or [""] for plugin in self._plugins(project))
        for plugin in dict.fromkeys(in_use):
            for events, file in self._plugin_parts(plugin, "hooks/hooks.json", "hooks"):
                layers.add_hooks(install, events, file, plugin.id)

    def read_servers(self, sent: set[str]) -> None:
        """`sent` are the servers whose schemas the latest session carried."""
        install = self._reading.install
        layers.add_servers(self._reading, self._projects, self._servers_of)
        # Account connectors are in no file, and a copy can lack its plugins' folders.
        for name in sorted(sent - install.servers.keys()):
            if name.startswith(("plugin_", "claude_ai_")) and not self._is_denied(name, ""):
                install.servers[name] = Server(name, "", key=name, files={"": ""})
        for server in install.servers.values():
            self._fill_in_variables(server)

    def _servers_of(self, project: str) -> layers.Entries:
        install = self._reading.install
        file = state_file(install.root)
        project_state = table(self._project_states.get(project))
        entries = _entries(self._state, file)
        for plugin in self._plugins(project):
            entries |= self._servers_of_plugin(plugin)
        if project:
            shared_file = f"{project}/.mcp.json"
            refused = layers.all_strings(install, project, "disabledMcpjsonServers")
            refused += strings(project_state, "disabledMcpjsonServers")
            shared = _entries(self._reading.disk.config(shared_file), shared_file)
            entries |= {key: entry for key, entry in shared.items() if key not in refused}
            entries |= _entries(project_state, file)
        off = strings(project_state, "disabledMcpServers")
        entries = {key: entry for key, entry in entries.items() if key not in off and not self._is_denied(key, project)}
        for key, (entry, defined_in) in entries.items():
            if dig(entry, "disabled"):
                self._reading.note_ignored(say("ignored.server-disabled-key", name=key), defined_in)
        return entries

    def _servers_of_plugin(self, plugin: _Plugin) -> layers.Entries:
        if plugin not in self._plugin_servers:
            name = plugin.id.partition("@")[0]
            self._plugin_servers[plugin] = {
                f"plugin:{name}:{key}": (entry, file)
                for servers, file in self._plugin_parts(plugin, ".mcp.json", "mcpServers")
                for key, entry in servers.items()
                if isinstance(entry, dict)
            }
        return self._plugin_servers[plugin]

    def _is_denied(self, key: str, project: str) -> bool:
        rules = layers.all_strings(self._reading.install, project, "permissions", "deny")
        prefix = f"mcp__{layers.with_underscores(key)}"
        return prefix in rules or f"{prefix}__*" in rules

    def _fill_in_variables(self, server: Server) -> None:
        disk = self._reading.disk
        settings = layers.effective(self._reading.install, server.scope)
        values = {**disk.env, **table(settings, "env")}
        if server.key.startswith("plugin:"):
            folder = posixpath.dirname(server.config).removesuffix("/.claude-plugin")
            values["CLAUDE_PLUGIN_ROOT"] = disk.path(folder)
        layers.fill_in_variables([server], values)


def _entries(data: dict[str, Any], file: str) -> layers.Entries:
    return layers.server_entries([Layer(file, data)], "mcpServers")
