"""Reads a Gemini CLI folder. Project files are logged; the system prompt, with global files and skills, is not."""

from collections import defaultdict

from msgspec.structs import replace

from auditui.agents import context, layers
from auditui.agents.base import Logs, Reading
from auditui.agents.gemini_cli import settings
from auditui.agents.gemini_cli.jobs import read_jobs
from auditui.agents.gemini_cli.logs import DocumentReader, GeminiLog, JournalReader
from auditui.agents.nested import array, dig, string, strings, table
from auditui.agents.recorder import PROMPT_CHARS, time_if_any
from auditui.model.setup import ContextFile
from auditui.model.usage import BUILT_IN_TOOLS, CONFIGURED_SERVERS, FixedPrompt, Kind, Part, Piece, Session
from auditui.scan.names import with_slashes
from auditui.text.mask import excerpt

# Sizes in 0.72; the billed remainder scales them.
_BUILT_IN = (
    Piece(Part.SYSTEM, "system prompt", tokens=6500, is_guessed=True),
    Piece(Part.TOOL_SCHEMAS, BUILT_IN_TOOLS, tokens=3300, is_guessed=True),
)
_IMPORT_HOPS = 5
_MATCHED_CHARS = 40
_CHAT_DEPTH = 4


def find_logs(reading: Reading) -> Logs:
    found = reading.disk.walk(f"{reading.root}/tmp", "*.json*", _CHAT_DEPTH)
    paths = [path for path in found if "/chats/" in with_slashes(path)]
    return {
        JournalReader: [path for path in paths if path.endswith(".jsonl")],
        DocumentReader: [path for path in paths if path.endswith(".json")],
    }


def read(reading: Reading) -> None:
    disk = reading.disk
    logs = reading.logs(JournalReader, reading.found[JournalReader])
    logs += reading.logs(DocumentReader, reading.found[DocumentReader])
    by_slug: dict[str, list[GeminiLog]] = defaultdict(list)
    for log in logs:
        own_folder = with_slashes(log.path).rpartition("/chats/")[0]
        by_slug[own_folder.rpartition("/")[2]].append(log)
    listed = table(disk.config(f"{reading.root}/projects.json"), "projects")
    folders = {string(slug): disk.name(path) for path, slug in listed.items()}
    for slug in by_slug:
        named = disk.text(f"{reading.root}/tmp/{slug}/.project_root") or ""
        folders[slug] = disk.name(named.strip()) or folders.get(slug, "")
    projects = [project for project in dict.fromkeys(folders[slug] for slug in by_slug or folders) if project]
    settings.read_layers(reading, projects)
    settings.read_hooks(reading)
    settings.read_servers(reading, projects)
    roles = {agent: role for log in logs for agent, role in log.roles.items()}
    for slug, own_logs in by_slug.items():
        _add_sessions(reading, _Project(reading, slug, folders[slug]), own_logs, roles)
    if not logs:
        for project in [*projects, ""]:
            _Project(reading, "", project)
    read_jobs(reading)
    settings.describe(reading)


class _Project:
    """What the requests of one project carry, and what was typed there."""

    def __init__(self, reading: Reading, slug: str, folder: str) -> None:
        self._reading = reading
        self.folder = folder
        files = []
        for each in context.repository_folders(reading, folder):
            files += self._context_files(each, scope=each)
        self._on_disk = context.each_once(files)
        self._unlogged = self._system_prompt(f"{reading.root}/tmp/{slug}/memory/MEMORY.md")
        typed = array(reading.disk.data(f"{reading.root}/tmp/{slug}/logs.json")) if slug else []
        self._typed = {excerpt(string(entry, "message"), PROMPT_CHARS)[:_MATCHED_CHARS] for entry in typed}
        self._typed_in = {string(entry, "sessionId") for entry in typed}
        prompts = [entry for entry in typed if not string(entry, "message").startswith(("/", "!"))]
        if len(prompts) > 1:  # the very last one may be waiting for its answer
            reading.note_activity(time_if_any(dig(prompts[-2], "timestamp")))

    def _context_files(self, folder: str, scope: str) -> list[ContextFile]:
        config = layers.effective(self._reading.install, self.folder)
        names = strings(config, "context", "fileName") or [string(config, "context", "fileName") or "GEMINI.md"]
        files = context.load_files(self._reading, (f"{folder}/{name}" for name in names), scope)
        return context.with_imports(self._reading, files, _IMPORT_HOPS)

    def _system_prompt(self, memory_file: str) -> FixedPrompt:
        reading = self._reading
        files = self._context_files(reading.root, scope="")
        if memory := context.load_file(reading, memory_file, self.folder, memory=True):
            files.append(memory)
        folders = [f"{reading.root}/skills", "~/.agents/skills"]
        if self.folder:
            folders.append(f"{self.folder}/.gemini/skills")
        skills = context.load_skills(reading, *folders)
        for name in layers.all_strings(reading.install, self.folder, "skills", "disabled"):
            reading.install.skills.pop(name, None)
        listing = context.skill_listing(reading, [skill for skill in skills if skill.name in reading.install.skills])
        return (*(context.file_piece(reading, file) for file in files), *listing, *_BUILT_IN, CONFIGURED_SERVERS)

    def complete(self, fixed_prompt: FixedPrompt, _: str) -> FixedPrompt:
        pieces = [self._named(piece) if piece.part is Part.CONTEXT_FILES else piece for piece in fixed_prompt]
        pieces = pieces or [context.file_piece(self._reading, file) for file in self._on_disk]
        return (*pieces, *self._unlogged)

    def _named(self, piece: Piece) -> Piece:
        name = self._reading.disk.name(piece.name)
        file = self._reading.real_files.get(self._reading.disk.real_name(name))
        return replace(piece, name=file.path if file else name)

    def is_headless(self, session: Session) -> bool:
        """No field marks a headless run, but only what is typed at a terminal is listed."""
        if session.id in self._typed_in:
            return False
        return not any(run.prompt[:_MATCHED_CHARS] in self._typed for run in session.runs)


def _add_sessions(reading: Reading, project: _Project, logs: list[GeminiLog], roles: dict[str, str]) -> None:
    complete = context.Completer(reading, project.complete)
    prefixes = {f"mcp_{name}_": name for name in reading.install.servers}
    for log in logs:
        session = log.session
        if not session.requests:
            continue
        runs = session.runs
        if project.is_headless(session):
            runs = tuple(replace(run, kind=Kind.SCRIPTED) if run.kind is Kind.INTERACTIVE else run for run in runs)
        items = context.with_servers(session.items, prefixes)
        session = replace(session, project=project.folder, runs=runs, items=items, role=roles.get(session.id, ""))
        reading.add(complete(session, log.path))
