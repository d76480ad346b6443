"""Reads a Gemini CLI folder. Project files are logged; the system prompt, with global files and skills, is not."""

from functools import cache

from msgspec.structs import replace

from auditui.agents import context, layers
from auditui.agents.base import Logs, Reading, string, strings, table
from auditui.agents.gemini_cli import settings
from auditui.agents.gemini_cli.jobs import read_jobs
from auditui.agents.gemini_cli.logs import GeminiDocument, GeminiJournal
from auditui.agents.recorder import PROMPT_CHARS
from auditui.model.setup import ContextFile
from auditui.model.usage import CONFIGURED_SERVERS, Frame, Kind, Part, Piece, Session
from auditui.text.mask import excerpt

# Sizes in 0.72; the billed remainder scales them.
_BUILT_IN = (
    Piece(Part.SYSTEM, "system prompt", tokens=6500, elastic=True),
    Piece(Part.TOOL_SCHEMAS, "built-in tools", tokens=3300, elastic=True),
)
_IMPORT_HOPS = 5
_MATCHED_CHARS = 40


def find_logs(reading: Reading) -> Logs:
    found = reading.disk.walk(f"{reading.root}/tmp", "*.json*", depth=4)
    paths = [path for path in found if "/chats/" in path.replace("\\", "/")]
    return {
        GeminiJournal: [path for path in paths if path.endswith(".jsonl")],
        GeminiDocument: [path for path in paths if path.endswith(".json")],
    }


def read(reading: Reading) -> None:
    install, disk, root = reading.install, reading.disk, reading.root
    folders = {
        string(slug): disk.name(path) for path, slug in table(disk.config(f"{root}/projects.json"), "projects").items()
    }
    chats = [(log.path, log.chat) for log in reading.logs(GeminiJournal, reading.found[GeminiJournal])]
    chats += [(log.path, log.chat) for log in reading.logs(GeminiDocument, reading.found[GeminiDocument])]
    by_slug: dict[str, list[Session]] = {}
    roles = {agent: role for _, chat in chats for agent, role in chat.roles.items()}
    for path, chat in chats:
        chat.session.role = roles.get(chat.session.id, "")
        chat.session.log = path
        by_slug.setdefault(path.replace("\\", "/").rpartition("/chats/")[0].rpartition("/")[2], []).append(chat.session)
    for slug in by_slug:
        folders[slug] = disk.name((disk.text(f"{root}/tmp/{slug}/.project_root") or "").strip()) or folders.get(
            slug, ""
        )
    projects = [project for project in dict.fromkeys(folders[slug] for slug in by_slug or folders) if project]
    settings.read_layers(reading, projects)
    settings.read_hooks(reading)
    settings.read_servers(reading, projects)
    for slug, sessions in by_slug.items():
        _adopt(reading, slug, folders[slug], sessions)
    if not install.sessions:
        for project in [*projects, ""]:
            _project_files(reading, project)
            _unlogged(reading, "", project)
    context.name_servers(reading, lambda server: f"mcp_{server}_")
    read_jobs(reading)
    settings.describe(reading)


def _adopt(reading: Reading, slug: str, project: str, sessions: list[Session]) -> None:
    # No field marks a headless run, but only what is typed at a terminal reaches logs.json.
    history = reading.disk.data(f"{reading.root}/tmp/{slug}/logs.json")
    typed = (
        {excerpt(string(entry, "message"), PROMPT_CHARS)[:_MATCHED_CHARS] for entry in history}
        if isinstance(history, list)
        else set()
    )
    typed_in = {string(entry, "sessionId") for entry in history} if isinstance(history, list) else set()
    for session in sessions:
        session.project = project
        if session.id not in typed_in and not any(run.prompt[:_MATCHED_CHARS] in typed for run in session.runs):
            for run in (run for run in session.runs if run.kind is Kind.INTERACTIVE):
                run.kind = Kind.SCRIPTED
    on_disk, unlogged = _project_files(reading, project), cache(lambda: _unlogged(reading, slug, project))

    def complete(frame: Frame, _: str) -> Frame:
        logged = tuple(
            replace(piece, name=reading.disk.name(piece.name)) if piece.part is Part.CONTEXT_FILES else piece
            for piece in frame
        )
        return (*(logged or (context.file_piece(reading, file) for file in on_disk)), *unlogged())

    context.adopt(reading, sessions, complete)


def _context_files(reading: Reading, folder: str, scope: str, project: str) -> list[ContextFile]:
    config = layers.effective(reading.install, project)
    names = strings(config, "context", "fileName") or [string(config, "context", "fileName") or "GEMINI.md"]
    files = context.load_files(reading, (f"{folder}/{name}" for name in names), scope)
    return context.with_imports(reading, files, _IMPORT_HOPS)


def _project_files(reading: Reading, project: str) -> list[ContextFile]:
    folders = context.repository_folders(reading, project)
    return context.each_once(file for folder in folders for file in _context_files(reading, folder, folder, project))


def _unlogged(reading: Reading, slug: str, project: str) -> Frame:
    root, install = reading.root, reading.install
    files = _context_files(reading, root, "", project)
    files += filter(None, [context.load_file(reading, f"{root}/tmp/{slug}/memory/MEMORY.md", project, memory=True)])
    skills = context.load_skills(
        reading, f"{root}/skills", "~/.agents/skills", *[f"{project}/.gemini/skills"] * bool(project)
    )
    for name in strings(install.config, "skills", "disabled"):
        install.skills.pop(name, None)
    listing = context.skill_listing(reading, [skill for skill in skills if skill.name in install.skills])
    return (*(context.file_piece(reading, file) for file in files), *listing, *_BUILT_IN, CONFIGURED_SERVERS)
