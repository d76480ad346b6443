"""Settings files, and the hooks and MCP servers that they define."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from auditui.agents.base import Reading
from auditui.agents.nested import array, dig, merged, string, strings, table
from auditui.model.setup import Hook, Install, Layer, Server

_TOOL_FILTERS = (("toolFilter", "include"), ("tools", "include"), ("enabled_tools",), ("includeTools",))
_VARIABLE = re.compile(r"\$\{(?P<name>\w+)(?::-(?P<default>[^}]*))?\}")
Entries = dict[str, tuple[Any, str]]
"""Each server's entry and the file that it is in, by the server's key."""


def add_layer(reading: Reading, file: str, project: str = "", *, managed: bool = False) -> None:
    """Call this from the weakest file to the strongest."""
    # In a session that starts in the home folder, the project's file is the user's own.
    is_known = any(layer.file == file for layer in layers_of(reading.install, project))
    if reading.disk.exists(file) and not is_known:
        reading.install.layers.append(Layer(file, reading.disk.config(file), project, managed))


def add_managed_layers(reading: Reading, paths: Iterable[str]) -> None:
    for path in paths:
        add_layer(reading, reading.disk.system_name(path), managed=True)


def layers_of(install: Install, project: str) -> list[Layer]:
    return [layer for layer in install.layers if layer.project in ("", project)]


def effective(install: Install, project: str = "") -> dict[str, Any]:
    """The settings that hold in a project; with none, those that hold where a project has no settings of its own."""
    return merged(*(layer.data for layer in layers_of(install, project)))


def all_strings(install: Install, project: str, *keys: str) -> list[str]:
    """A list to which every layer adds."""
    return [value for layer in layers_of(install, project) for value in strings(layer.data, *keys)]


def add_hooks(install: Install, events: dict[str, Any], file: str, plugin: str = "") -> None:
    """An event lists its hooks, or groups that each list theirs under `hooks`."""
    for event in events:
        for group in array(events, event):
            for hook in array(group, "hooks") or [group]:
                command = string(hook, "command") or string(hook, "url") or string(hook, "prompt")
                if command:
                    install.hooks.append(Hook(str(event), command, file, plugin))


def server_entries(layers: Iterable[Layer], *keys: str) -> Entries:
    """A stronger file adds to a server's entry. The entry is booked to the strongest file that says how to start it."""
    entries: Entries = {}
    for layer in layers:
        for key, entry in table(layer.data, *keys).items():
            below, file = entries.get(str(key), ({}, layer.file))
            if dig(entry, "command") or dig(entry, "url"):
                file = layer.file
            entries[str(key)] = merged(below, table(entry)), file
    return entries


def enabled(entries: Entries) -> Entries:
    return {key: (entry, file) for key, (entry, file) in entries.items() if dig(entry, "enabled") is not False}


def with_underscores(key: str) -> str:
    """As most agents spell a server in the names of its tools."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", key)


def add_servers(
    reading: Reading,
    projects: list[str],
    switched_on: Callable[[str], Entries],
    spell: Callable[[str], str] = with_underscores,
    called: Iterable[str] = (),
) -> None:
    """`switched_on` gives the servers of a project. Those of the empty project are the user's own.

    `called` are the servers that the logs name, whose spelling is followed.
    """
    servers = reading.install.servers
    logged = {_folded(name): name for name in sorted(called)}
    for project in ["", *projects]:
        for key, (entry, file) in switched_on(project).items():
            name = logged.get(_folded(key)) or spell(key)
            if name not in servers:
                servers[name] = _server(name, key, entry, file)
            servers[name].files[project] = file
    for server in list(servers.values()):
        _shorten_files(server, projects)
        if not server.files:
            del servers[server.name]
        server.cwd = _starting_folder(reading, server, projects)


def _starting_folder(reading: Reading, server: Server, projects: list[str]) -> str:
    """A server starts in the project's folder, unless its entry names another."""
    disk = reading.disk
    served = (project for project in projects if server.serves(project) and disk.exists(project))
    project = next(served, "~")
    folder = disk.name(server.cwd, project) or project
    return str(disk.path(folder)) if disk.exists(folder) else ""


def fill_in_variables(
    servers: Iterable[Server], values: Mapping[str, object], shape: re.Pattern[str] = _VARIABLE
) -> None:
    """`shape` finds a variable, with the groups `name` and perhaps `default`. An unknown one stays as it is written."""

    def value_of(variable: re.Match[str]) -> str:
        default = variable.groupdict().get("default")
        return str(values.get(variable["name"]) or (variable[0] if default is None else default))

    for server in servers:
        server.command = [shape.sub(value_of, word) for word in server.command]
        server.env = {name: shape.sub(value_of, value) for name, value in server.env.items()}


def _folded(name: str) -> str:
    """Versions of one agent differ in which signs they replace."""
    return re.sub(r"[^a-z0-9]", "_", name.lower())


def _shorten_files(server: Server, projects: list[str]) -> None:
    """The empty project stays only where it can stand for all."""
    shared = server.files.pop("", None)
    if shared is not None and len(server.files) == len(projects):
        project_files = {project: file for project, file in server.files.items() if file != shared}
        server.files = {"": shared, **project_files}
    elif shared is None and len(server.files) == 1:
        (server.scope,) = server.files


def _server(name: str, key: str, entry: Any, file: str) -> Server:
    program = [string(entry, "command")] if string(entry, "command") else strings(entry, "command")
    variables = table(entry, "env") or table(entry, "environment")
    return Server(
        name,
        file,
        key=key,
        command=[*program, *strings(entry, "args")] if program else [],
        env={str(variable): str(value) for variable, value in variables.items()},
        cwd=string(entry, "cwd"),
        filter=",".join(tool for keys in _TOOL_FILTERS for tool in strings(entry, *keys)),
    )
