"""Reads the context files and skills that agents share a form for."""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from msgspec.structs import replace

from auditui.agents.base import Reading
from auditui.model.sessions import Sessions
from auditui.model.setup import ContextFile, Skill
from auditui.model.usage import Action, FixedPrompt, Item, Kind, Part, Piece, Session
from auditui.scan.names import folders_down_to, shared_folder

EVERY_KIND = frozenset(Kind)

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(.*?)\n---", re.DOTALL)
_CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)
_IMPORT = re.compile(r"(?<!\S)@([~\w./-]*[\w])")
_PROSE_SUFFIXES = (".md", ".mdc", ".markdown", ".txt", ".rst")
_SKILL_DEPTH = 4
_LISTED_SKILL = """  <skill>
    <name>{skill.name}</name>
    <description>{skill.description}</description>
    <location>/home/user/{skill.path}</location>
  </skill>
"""


def front_matter(text: str, key: str) -> str | None:
    """One field of a Markdown file's header. Headers are often not valid YAML, and agents accept them anyway."""
    header = _FRONT_MATTER.match(text)
    if header is None:
        return None
    found = re.search(rf"^{key}:[ \t]*[>|]?-?(.*(?:\n[ \t-].*)*)", header[1], re.MULTILINE)
    return " ".join(found[1].split()).strip("\"'") if found else None


def is_prose(name: str) -> bool:
    """Agents import any file, but only prose is ours to open: the rest can hold credentials."""
    return name.lower().endswith(_PROSE_SUFFIXES)


def load_file(
    reading: Reading, name: str, project: str = "", *, memory: bool = False, readers: frozenset[Kind] = EVERY_KIND
) -> ContextFile | None:
    """Registers a file as always loaded, unless it is absent or empty. All names of one file give one record."""
    if not reading.disk.exists(name):
        return None
    real_name = reading.disk.real_name(name)
    if file := reading.real_files.get(real_name):
        file.project = shared_folder(file.project, project)
        file.readers |= readers
        if name != file.path and name not in file.other_names:
            file.other_names.append(name)
        return file
    text = reading.disk.text(name)
    if not text or text.isspace():
        return None
    file = ContextFile(name, text, memory, readers=readers, project=project)
    reading.install.files[name] = file
    reading.real_files[real_name] = file
    return file


def load_files(reading: Reading, names: Iterable[str], project: str = "") -> list[ContextFile]:
    files = (load_file(reading, name, project) for name in names)
    return [file for file in files if file]


def first_file(reading: Reading, names: Iterable[str], project: str = "") -> list[ContextFile]:
    for name in names:
        if file := load_file(reading, name, project):
            return [file]
    return []


def each_once(files: Iterable[ContextFile]) -> list[ContextFile]:
    return list({file.path: file for file in files}.values())


def with_imports(reading: Reading, files: Iterable[ContextFile], hops: int) -> list[ContextFile]:
    """Each file, followed by those that it pulls in with `@path`."""
    loaded: dict[str, ContextFile] = {}

    def follow(file: ContextFile, hops_left: int) -> None:
        loaded[file.path] = file
        if hops_left == 0:
            return
        for target in _IMPORT.findall(_CODE.sub("", file.text)):
            name = reading.disk.name(target, posixpath.dirname(file.path))
            known_before = len(reading.install.files)
            imported = load_file(reading, name, file.project, readers=file.readers) if is_prose(name) else None
            if imported is None or imported.path in loaded:
                continue
            if len(reading.install.files) > known_before:  # a file that is also loaded by itself has no importer
                imported.imported_by = file.path
                imported.imported_as = target
            follow(imported, hops_left - 1)

    for file in files:
        if file.path not in loaded:
            follow(file, hops)
    return list(loaded.values())


def cap(file: ContextFile, chars: int, head: float = 1.0) -> None:
    file.cap = chars if 0 < chars < len(file.text) else 0
    file.head = head


def file_piece(reading: Reading, file: ContextFile) -> Piece:
    return Piece(Part.CONTEXT_FILES, file.path, reading.scanner.cache.keep(file.sent))


def repository_folders(reading: Reading, project: str) -> list[str]:
    """From the git root down to the project; the project alone outside a repository."""
    folders = folders_down_to(project)
    for position in reversed(range(len(folders))):
        if reading.disk.exists(f"{folders[position]}/.git"):
            return folders[position:]
    return folders[-1:]


def load_skills(reading: Reading, *folders: str) -> list[Skill]:
    skills = []
    for folder in folders:
        for name in reading.disk.find(folder, "SKILL.md", _SKILL_DEPTH):
            is_bundled = "/.system/" in name
            text = None if is_bundled else reading.disk.text(name)
            if text is not None:
                title = front_matter(text, "name") or posixpath.basename(posixpath.dirname(name))
                skill = Skill(title, name, text, front_matter(text, "description") or "")
                skills.append(reading.install.skills.setdefault(title, skill))
    return skills


def skill_listing(reading: Reading, skills: list[Skill]) -> FixedPrompt:
    """A listing that the agent sends and does not log: each skill's name, description and path, in tags."""
    keep = reading.scanner.cache.keep
    return tuple(Piece(Part.SKILLS, skill.name, keep(_LISTED_SKILL.format(skill=skill))) for skill in skills)


def with_servers(items: Sequence[Item], prefixes: dict[str, str]) -> Sequence[Item]:
    """For agents whose tool names do not show where a server's name ends. `prefixes` has the server of each."""
    starts = tuple(sorted(prefixes, key=len, reverse=True))
    named = []
    for item in items:
        if item.action is Action.OTHER and item.part is Part.TOOL_RESULTS and item.name.startswith(starts):
            prefix = next(start for start in starts if item.name.startswith(start))
            item = replace(item, server=prefixes[prefix], action=Action.MCP)
        named.append(item)
    return tuple(named)


def servers_called(items: Iterable[Item]) -> set[str]:
    return {item.server for item in items}


class Completer:
    """Finishes parsed sessions with what only the disk knows."""

    def __init__(self, reading: Reading, complete: Callable[[FixedPrompt, str], FixedPrompt]) -> None:
        """`complete` adds what the log of a project leaves out of a fixed prompt."""
        self._disk = reading.disk
        self._complete = cache(complete)

    def __call__(self, session: Session, log: str) -> Session:
        project = self._disk.name(session.project)
        fixed_prompts = tuple(self._complete(fixed_prompt, project) for fixed_prompt in session.fixed_prompts or [()])
        return replace(session, project=project, fixed_prompts=fixed_prompts, log=log)


def latest_version(sessions: Sessions) -> str:
    latest = sessions.last_used(lambda session: session.version)
    return latest.version if latest else ""


def projects_of(reading: Reading, sessions: Iterable[Session], named_in_settings: Iterable[str] = ()) -> list[str]:
    """The folders in which these sessions ran. With no sessions, those that the settings name stand in."""
    logged = [session.project for session in sessions if session.requests]
    names = map(reading.disk.name, dict.fromkeys(logged or named_in_settings))
    return [name for name in dict.fromkeys(names) if name]


def version_of(text: str) -> tuple[int, ...]:
    """Major, minor and patch."""
    return tuple(int(part) for part in re.findall(r"\d+", text)[:3])
