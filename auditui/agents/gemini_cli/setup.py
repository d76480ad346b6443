"""Reads a Gemini CLI folder. Project files are logged; the system prompt, with global files and skills, is not."""

from functools import cache

from msgspec.structs import replace

from auditui.agents import context
from auditui.agents.base import Logs, Reading, dig, number, string, strings, table
from auditui.agents.gemini_cli.jobs import read_jobs
from auditui.agents.gemini_cli.logs import GeminiDocument, GeminiJournal
from auditui.agents.recorder import PROMPT_CHARS
from auditui.model.setup import ContextFile, Traits
from auditui.model.usage import CONFIGURED_SERVERS, Action, Frame, Kind, Part, Piece, Session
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
    config = reading.settings(f"{root}/settings.json")
    folders = {
        string(slug): disk.name(path) for path, slug in table(disk.config(f"{root}/projects.json"), "projects").items()
    }
    chats = [(log.path, log.chat) for log in reading.logs(GeminiJournal, reading.found[GeminiJournal])]
    chats += [(log.path, log.chat) for log in reading.logs(GeminiDocument, reading.found[GeminiDocument])]
    by_slug: dict[str, list[Session]] = {}
    for path, chat in chats:
        by_slug.setdefault(path.replace("\\", "/").rpartition("/chats/")[0].rpartition("/")[2], []).append(chat.session)
    _servers(reading, install.config_file, "")
    for slug, sessions in by_slug.items():
        project = disk.name((disk.text(f"{root}/tmp/{slug}/.project_root") or "").strip()) or folders.get(slug, "")
        _adopt(reading, slug, project, sessions)
    if not install.sessions:
        for project in [*folders.values(), ""]:
            _project_files(reading, project)
            _unlogged(reading, "", project)
    context.name_servers(reading, lambda server: f"mcp_{server}_")
    read_jobs(reading)
    levels = repr(dig(config, "modelConfigs"))
    install.traits = Traits(caps={Action.SHELL: "shell"}, job_keeps_builtins=True)
    install.settings = {
        "model": string(config, "model", "name"),
        "effort": "low" if "'LOW'" in levels or "'MEDIUM'" in levels else "high",
        "result cap": str(number(config, "tools", "truncateToolOutputThreshold") or ""),
        "subagent model": string(config, "agents", "overrides", "generalist", "modelConfig", "model"),
    }
    context.spot_savers(reading, install.config_file, config.get("hooks"))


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
    _servers(reading, f"{project}/.gemini/settings.json", project)
    on_disk, unlogged = _project_files(reading, project), cache(lambda: _unlogged(reading, slug, project))

    def complete(frame: Frame, _: str) -> Frame:
        logged = tuple(
            replace(piece, name=reading.disk.name(piece.name)) if piece.part is Part.CONTEXT_FILES else piece
            for piece in frame
        )
        return (*(logged or (context.file_piece(reading, file) for file in on_disk)), *unlogged())

    context.adopt(reading, sessions, complete)


def _context_files(reading: Reading, folders: list[str]) -> list[ContextFile]:
    config = reading.install.config
    names = strings(config, "context", "fileName") or [string(config, "context", "fileName") or "GEMINI.md"]
    files = (context.load_file(reading, f"{folder}/{name}") for folder in folders for name in names)
    return context.with_imports(reading, filter(None, files), _IMPORT_HOPS)


def _project_files(reading: Reading, project: str) -> list[ContextFile]:
    return _context_files(reading, context.repository_folders(reading, project))


def _unlogged(reading: Reading, slug: str, project: str) -> Frame:
    root, install = reading.root, reading.install
    files = _context_files(reading, [root])
    files += filter(None, [context.load_file(reading, f"{root}/tmp/{slug}/memory/MEMORY.md", memory=True)])
    skills = context.load_skills(
        reading, f"{root}/skills", "~/.agents/skills", *[f"{project}/.gemini/skills"] * bool(project)
    )
    for name in strings(install.config, "skills", "disabled"):
        install.skills.pop(name, None)
    listing = context.skill_listing(reading, [skill for skill in skills if skill.name in install.skills])
    return (*(context.file_piece(reading, file) for file in files), *listing, *_BUILT_IN, CONFIGURED_SERVERS)


def _servers(reading: Reading, file: str, project: str) -> None:
    install = reading.install
    switches = reading.disk.config(f"{reading.root}/mcp-server-enablement.json")
    off = {
        *strings(install.config, "mcp", "excluded"),
        *(name for name in switches if dig(switches, name, "enabled") is False),
    }
    servers = {
        name: table(entry) for name, entry in table(reading.disk.config(file), "mcpServers").items() if name not in off
    }
    context.add_servers(reading, {name: entry | {"enabled": True} for name, entry in servers.items()}, file, project)
    install.ignored += [
        (f'"enabled": false on the server {name}', file)
        for name, entry in servers.items()
        if entry.get("enabled") is False
    ]
