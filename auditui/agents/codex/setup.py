"""Reads a Codex folder."""

from collections import defaultdict

from msgspec.structs import replace

from auditui.agents import context
from auditui.agents.base import Logs, Reading
from auditui.agents.codex import settings
from auditui.agents.codex.files import Files
from auditui.agents.codex.jobs import read_jobs
from auditui.agents.codex.limits import read_limits
from auditui.agents.codex.logs import CodexLog, CodexReader, count_key
from auditui.agents.nested import table
from auditui.agents.typed_prompts import note_typed_prompts
from auditui.model.requests import Requests
from auditui.model.usage import FixedPrompt, Session


def find_logs(reading: Reading) -> Logs:
    found: set[str] = set()
    for folder in ("sessions", "archived_sessions"):
        found.update(reading.disk.walk(f"{reading.root}/{folder}", "rollout-*.jsonl*"))
    plain = {path for path in found if path.endswith(".jsonl")}
    packed = {path for path in found if path.endswith(".jsonl.zst") and path.removesuffix(".zst") not in plain}
    return {CodexReader: sorted(plain | packed)}


def read(reading: Reading) -> None:
    install = reading.install
    config = reading.settings(f"{reading.root}/config.toml")
    logs = sorted(_logs(reading), key=lambda log: log.session.started)
    projects = context.projects_of(reading, (log.session for log in logs), table(config, "projects"))
    settings.read_layers(reading, projects)
    files = Files(reading)
    for project in projects or [""]:
        files.load(project)
    _add_sessions(reading, logs, context.Completer(reading, files.complete))
    install.version = context.latest_version(install.sessions)
    settings.read_extensions(reading, projects)
    read_jobs(reading)
    settings.describe(reading)
    read_limits(install, [log.meter for log in logs])
    note_typed_prompts(reading, f"{reading.root}/history.jsonl")


def _logs(reading: Reading) -> list[CodexLog]:
    """A fork can replay its ancestors' usage under new times, so they are needed however old they are."""
    unread = set(reading.found[CodexReader])
    logs: list[CodexLog] = []
    batch = reading.logs(CodexReader, unread)
    while batch:
        logs += batch
        unread -= {log.path for log in batch}
        wanted = {thread for log in batch for thread in log.ancestors}
        named = [path for path in unread if any(thread in path for thread in wanted)]
        batch = reading.logs(CodexReader, named, however_old=True)
    return logs


def _add_sessions(reading: Reading, logs: list[CodexLog], complete: context.Completer) -> None:
    """The logs come oldest first."""
    threads = defaultdict(list)
    for log in logs:
        threads[log.session.id].append(log)
    last_fixed_prompts: dict[str, FixedPrompt] = {}
    for log in logs:
        session = _with_replays_marked(log, threads)
        if (
            session.continues in last_fixed_prompts
        ):  # a fork or a rewind copies nothing, so its context is that thread's
            session = replace(
                session, fixed_prompts=(last_fixed_prompts[session.continues],) * len(session.fixed_prompts)
            )
        if session.requests:
            last_fixed_prompts[session.id] = session.fixed_prompts[-1]
            reading.add(complete(session, log.path))


def _with_replays_marked(log: CodexLog, threads: dict[str, list[CodexLog]]) -> Session:
    session = log.session
    if not log.ancestors:
        return session
    replayed: set[int] = set()
    visited = {session.id}
    pending = list(log.ancestors)
    while pending:
        thread = pending.pop()
        if thread not in visited:
            visited.add(thread)
            for ancestor in threads.get(thread, []):
                replayed.update(count_key(session.id, mark) for mark in ancestor.marks)
                pending += ancestor.ancestors
    marked = (replace(request, copy=request.key in replayed) for request in session.requests)
    return replace(session, requests=Requests.of(marked))
