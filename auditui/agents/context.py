"""Reads the context files, skills and servers that agents share a form for."""

import posixpath
import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from auditui.agents.base import Reading, dig, string, strings, table
from auditui.model.setup import ContextFile, Server, Skill
from auditui.model.usage import Action, Frame, Part, Piece, Session

UNKNOWN_FRAME: Frame = (Piece(Part.UNEXPLAINED, "not logged", elastic=True),)
TALK_FRAME: Frame = (Piece(Part.CONVERSATION, "conversation", elastic=True),)

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(.*?)\n---", re.DOTALL)
_CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)
_IMPORT = re.compile(r"(?<!\S)@([~\w./-]*[\w])")
_LISTED_SKILL = """  <skill>
    <name>{skill.name}</name>
    <description>{skill.description}</description>
    <location>/home/user/{skill.path}</location>
  </skill>
"""
_TOOL_FILTERS = (("toolFilter", "include"), ("tools", "include"), ("enabled_tools",), ("includeTools",))
_SAVER_FOOTPRINTS = {
    "caveman": re.compile(r"caveman"),
    "ponytail": re.compile(r"ponytail"),
    "rtk": re.compile(r"rtk[ -](?:hook|rewrite)|\bRTK\.md"),
    "context-mode": re.compile(r"context-mode"),
}


def front_matter(text: str, key: str) -> str | None:
    """One field of a Markdown file's header. Headers are often not valid YAML, and agents accept them anyway."""
    header = _FRONT_MATTER.match(text)
    found = header and re.search(rf"^{key}:[ \t]*[>|]?-?(.*(?:\n[ \t-].*)*)", header[1], re.MULTILINE)
    return " ".join(found[1].split()).strip("\"'") if found else None


def load_file(reading: Reading, name: str, *, memory: bool = False, imported_by: str = "") -> ContextFile | None:
    """Registers a file as always loaded, unless it is absent or empty."""
    files = reading.install.files
    if name not in files and (text := reading.disk.text(name)) and text.strip():
        files[name] = ContextFile(name, text, memory, imported_by=imported_by)
    return files.get(name)


def first_file(reading: Reading, names: Iterable[str]) -> list[ContextFile]:
    return next(([file] for name in names if (file := load_file(reading, name))), [])


def with_imports(reading: Reading, files: Iterable[ContextFile], hops: int) -> list[ContextFile]:
    """Each file, followed by those that it pulls in with `@path`."""
    loaded: dict[str, ContextFile] = {}

    def follow(file: ContextFile, left: int) -> None:
        loaded[file.path] = file
        for target in _IMPORT.findall(_CODE.sub("", file.text)) if left else []:
            name = reading.disk.name(target, posixpath.dirname(file.path))
            # Agents import any file, but only prose is ours to open: the rest can hold credentials.
            is_prose = name.lower().endswith((".md", ".mdc", ".markdown", ".txt", ".rst"))
            if is_prose and name not in loaded and (imported := load_file(reading, name, imported_by=file.path)):
                imported.imported_as = target
                follow(imported, left - 1)

    for file in files:
        if file.path not in loaded:
            follow(file, hops)
    return list(loaded.values())


def cap(file: ContextFile, chars: int, head: float = 1.0) -> None:
    file.cap, file.head = (chars if 0 < chars < len(file.text) else 0), head


def file_piece(reading: Reading, file: ContextFile) -> Piece:
    return Piece(Part.CONTEXT_FILES, file.path, reading.scanner.cache.keep(file.sent))


def folders_down_to(project: str) -> list[str]:
    parts = project.split("/") if project else []
    return [folder for n in range(len(parts)) if (folder := "/".join(parts[: n + 1]))]


def repository_folders(reading: Reading, project: str) -> list[str]:
    """From the git root down to the project; the project alone outside a repository."""
    folders = folders_down_to(project)
    roots = [n for n, folder in enumerate(folders) if reading.disk.exists(f"{folder}/.git")]
    return folders[roots[-1] :] if roots else folders[-1:]


def load_skills(reading: Reading, *folders: str) -> list[Skill]:
    skills = []
    for name in (name for folder in folders for name in reading.disk.find(folder, "SKILL.md", depth=4)):
        if "/.system/" not in name and (text := reading.disk.text(name)) is not None:
            title = front_matter(text, "name") or name.split("/")[-2]
            skill = Skill(title, name, text, front_matter(text, "description") or "")
            skills.append(reading.install.skills.setdefault(title, skill))
    return skills


def skill_listing(reading: Reading, skills: list[Skill]) -> Frame:
    """A listing that the agent sends and does not log: each skill's name, description and path, in tags."""
    keep = reading.scanner.cache.keep
    return tuple(Piece(Part.SKILLS, skill.name, keep(_LISTED_SKILL.format(skill=skill))) for skill in skills)


def add_servers(reading: Reading, entries: dict[str, Any], config: str, scope: str = "") -> None:
    """`scope` is the one project that they serve, if any."""
    for name, entry in entries.items():
        if isinstance(entry, dict) and dig(entry, "enabled") is not False:
            program = strings(entry, "command") or list(filter(None, [string(entry, "command")]))
            command = [*program, *strings(entry, "args")] if program else []
            env = {str(key): str(value) for key, value in (table(entry, "env") or table(entry, "environment")).items()}
            only = ",".join(tool for key in _TOOL_FILTERS for tool in strings(entry, *key))
            reading.install.servers.setdefault(str(name), Server(str(name), config, scope, command, env, only))


def name_servers(reading: Reading, prefix: Callable[[str], str]) -> None:
    """For agents whose tool names do not show where a server's name ends."""
    servers = {prefix(name): name for name in sorted(reading.install.servers, key=len, reverse=True)}
    starts = tuple(servers)
    for item in (item for session in reading.install.sessions for item in session.items):
        if not item.server and item.action is Action.OTHER and item.name.startswith(starts):
            item.server, item.action = (
                next(servers[start] for start in starts if item.name.startswith(start)),
                Action.MCP,
            )


def spot_savers(reading: Reading, where: str, *settings: object) -> None:
    """Looks for the savers' names among skills, servers and the given hooks or plugins."""
    install = reading.install
    places = {where: repr(settings), **{skill.path: skill.name for skill in install.skills.values()}}
    places |= {server.config + " ": server.name for server in install.servers.values() if "context-mode" in server.name}
    for place, text in places.items():
        for saver, footprint in _SAVER_FOOTPRINTS.items():
            if footprint.search(text):
                install.savers.setdefault(saver, place.strip())


def adopt(reading: Reading, sessions: Iterable[Session], complete: Callable[[Frame, str], Frame]) -> None:
    """Takes parsed sessions into the install. `complete` adds what the log of a project leaves out of a frame."""
    complete = cache(complete)
    for session in sessions:
        if session.requests:
            session.project = reading.disk.name(session.project)
            session.frames = [complete(frame, session.project) for frame in session.frames or [()]]
            reading.install.sessions.append(session)
    latest = max(reading.install.sessions, key=lambda s: (bool(s.version), s.requests[-1].time), default=None)
    reading.install.version = reading.install.version or (latest.version if latest else "")


def version_of(text: str) -> tuple[int, ...]:
    return tuple(int(part) for part in re.findall(r"\d+", text)[:3])
