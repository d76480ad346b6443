"""Reads a Codex folder."""

import re
from functools import cache

from auditui.agents import context
from auditui.agents.base import Logs, Reading, array, number, string, strings, table
from auditui.agents.codex.jobs import read_jobs
from auditui.agents.codex.logs import AGENTS_BLOCK, CodexLog
from auditui.model.setup import ContextFile, Traits
from auditui.model.usage import Action, Frame, Part, Piece
from auditui.text.words import duration, when

_PROJECT_DOC_BYTES = 32_768
_WRAPPING = re.compile(
    r"\A.*?<(?:INSTRUCTIONS|user_instructions)>\n|\n?</(?:INSTRUCTIONS|user_instructions)>\s*\Z", re.DOTALL
)
_HEAD_CHARS = 60


def find_logs(reading: Reading) -> Logs:
    found = {
        path
        for folder in ("sessions", "archived_sessions")
        for path in reading.disk.walk(f"{reading.root}/{folder}", "rollout-*.jsonl*")
        if path.endswith((".jsonl", ".jsonl.zst"))
    }
    return {CodexLog: [path for path in found if not (path.endswith(".zst") and path[:-4] in found)]}


def read(reading: Reading) -> None:
    install, disk = reading.install, reading.disk
    file = f"{reading.root}/config.toml"
    config = reading.settings(file)
    logs = _logs(reading)
    project_files = cache(lambda project: _files(reading, project))

    def complete(frame: Frame, project: str) -> Frame:
        files = project_files(project)
        return tuple(
            part
            for piece in frame
            for part in (_split_instructions(reading, piece, files, project) if piece.name == AGENTS_BLOCK else [piece])
        )

    _inherit_frames(logs)
    context.adopt(reading, (log.recorder.session for log in logs), complete)
    projects = list(dict.fromkeys(session.project for session in install.sessions if session.project))
    for project in projects or [*map(disk.name, table(config, "projects")), ""]:
        project_files(project)
    homes = [
        "~/.agents",
        reading.root,
        *(f"{project}/{name}" for project in projects for name in (".agents", ".codex")),
    ]
    context.load_skills(reading, *(f"{home}/skills" for home in homes))
    for entry in array(config, "skills", "config"):
        if table(entry).get("enabled") is False:
            install.skills.pop(string(entry, "name"), None)
    context.add_servers(reading, table(config, "mcp_servers"), file)
    for project in projects:
        local = f"{project}/.codex/config.toml"
        context.add_servers(reading, table(disk.config(local), "mcp_servers"), local, project)
    read_jobs(reading)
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
    install.ignored += [
        (key, file) for key in ("max_turns", "max_tool_calls", "model_max_output_tokens") if key in config
    ]
    if newest := max(logs, key=lambda log: log.quota[0], default=None):
        install.quota = [
            f"{used:g}% of the limit for {duration(minutes * 60)} was used on {when(newest.quota[0])}"
            for minutes, used in newest.quota_windows()
        ]
    plugins = [name for name, entry in table(config, "plugins").items() if table(entry).get("enabled", True)]
    context.spot_savers(reading, file, plugins, config.get("hooks"), disk.config(f"{reading.root}/hooks.json"))


def _logs(reading: Reading) -> list[CodexLog]:
    paths = set(reading.found[CodexLog])
    logs = batch = reading.logs(CodexLog, paths)
    # A fork can replay its ancestors' usage under new times, so they are needed however old they are.
    while wanted := {thread for log in batch for thread in log.ancestors} - {log.thread for log in logs}:
        paths -= {log.path for log in logs}
        named = sorted(path for path in paths if any(thread in path for thread in wanted))
        batch = reading.logs(CodexLog, named, however_old=True)
        logs = logs + batch
    _mark_replays(logs)
    return logs


def _mark_replays(logs: list[CodexLog]) -> None:
    threads: dict[str, list[CodexLog]] = {}
    for log in logs:
        threads.setdefault(log.thread, []).append(log)
    for log in (log for log in logs if log.ancestors):
        ancestors = list(log.ancestors)
        for thread in ancestors:
            ancestors += {a for older in threads.get(thread, []) for a in older.ancestors} - {*ancestors, log.thread}
        replayed = {f"{log.thread}:{mark}" for a in ancestors for older in threads.get(a, []) for mark in older.marks}
        for request in log.recorder.session.requests:
            request.copy = request.key in replayed


def _inherit_frames(logs: list[CodexLog]) -> None:
    """A fork or a rewind copies nothing, so its context is that of the thread it points at."""
    frames: dict[str, Frame] = {}
    for session in sorted((log.recorder.session for log in logs), key=lambda session: session.started):
        if session.continues in frames:
            session.frames = [frames[session.continues]] * len(session.frames)
        if session.frames:
            frames[session.id] = session.frames[-1]


def _files(reading: Reading, project: str) -> list[ContextFile]:
    config = reading.install.config
    names = ("AGENTS.override.md", "AGENTS.md")
    files = context.first_file(reading, (f"{reading.root}/{name}" for name in names))
    budget = int(number(config, "project_doc_max_bytes") if "project_doc_max_bytes" in config else _PROJECT_DOC_BYTES)
    for folder in context.repository_folders(reading, project) if budget else []:
        choices = (f"{folder}/{name}" for name in (*names, *strings(config, "project_doc_fallback_filenames")))
        for file in context.first_file(reading, choices):
            encoded = file.text.encode()
            context.cap(file, max(1, len(encoded[: max(0, budget)].decode(errors="ignore"))))
            budget -= len(encoded)
            files.append(file)
    return files


def _split_instructions(reading: Reading, piece: Piece, files: list[ContextFile], project: str) -> list[Piece]:
    """The log joins all AGENTS.md files in one block; each is found again by how it starts."""
    store = reading.scanner.cache
    text = _WRAPPING.sub("", store.text(piece.text))
    personal, separator, _ = text.partition("--- project-doc ---")
    starts = {0: f"{reading.root}/AGENTS.md"} if separator else {}
    starts[len(personal) + len(separator) if separator else 0] = f"{project}/AGENTS.md"
    position = 0
    for file in files:
        if (found := text.find(file.text.strip()[:_HEAD_CHARS], position)) >= 0:
            earlier = max(start for start in starts if start <= found)
            is_same = found - earlier < 2 * _HEAD_CHARS and (found <= position or position <= earlier)
            starts[earlier if is_same else found] = file.path
            position = found + 1
    edges = sorted(starts)
    return [
        Piece(Part.CONTEXT_FILES, starts[start], store.keep(text[start:end].replace(separator or "\0", "").strip()))
        for start, end in zip(edges, [*edges[1:], len(text)], strict=True)
    ]
