"""Reads a Codex folder."""

from auditui.agents import context
from auditui.agents.base import Logs, Reading, table
from auditui.agents.codex import settings
from auditui.agents.codex.files import Files
from auditui.agents.codex.jobs import read_jobs
from auditui.agents.codex.limits import read_limits
from auditui.agents.codex.logs import CodexLog
from auditui.model.usage import Frame


def find_logs(reading: Reading) -> Logs:
    found = {
        path
        for folder in ("sessions", "archived_sessions")
        for path in reading.disk.walk(f"{reading.root}/{folder}", "rollout-*.jsonl*")
        if path.endswith((".jsonl", ".jsonl.zst"))
    }
    return {CodexLog: [path for path in found if not (path.endswith(".zst") and path[:-4] in found)]}


def read(reading: Reading) -> None:
    config = reading.settings(f"{reading.root}/config.toml")
    logs = _logs(reading)
    sessions = [log.recorder.session for log in logs]
    projects = context.projects_of(reading, sessions, table(config, "projects"))
    settings.read_layers(reading, projects)
    files = Files(reading)
    for project in projects or [""]:
        files.load(project)
    _inherit_frames(logs)
    context.adopt(reading, sessions, files.complete)
    settings.read_extensions(reading, projects)
    read_jobs(reading)
    settings.describe(reading)
    read_limits(reading.install, [log.meter for log in logs])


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
    for log in logs:
        log.recorder.session.log = log.path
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
