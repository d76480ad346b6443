"""Reads an OpenClaw state folder, whichever storage eras it holds."""

from auditui.agents import context
from auditui.agents.base import Logs, Reading
from auditui.agents.nested import table
from auditui.agents.openclaw import settings
from auditui.agents.openclaw.fixed_prompts import PromptBuilder
from auditui.agents.openclaw.jobs import read_heartbeats, read_jobs
from auditui.agents.openclaw.logs import DatabaseReader, FileReader
from auditui.agents.openclaw.run_history import RunHistory
from auditui.agents.openclaw.sessions import SessionBuilder, Store, database_of
from auditui.agents.openclaw.workspaces import Workspace, find_workspaces, load_files

SQLITE_SINCE = (2026, 7, 2)
_TRANSCRIPT_DEPTH = 3


def find_logs(reading: Reading) -> Logs:
    """Archives, checkpoints and backups can each hold a request found nowhere else; copies are dropped later."""
    files: list[str] = []
    databases = []
    for folder in reading.disk.children(f"{reading.root}/agents"):
        start = len(str(reading.disk.path(folder)))
        found = reading.disk.walk(folder, "*.jsonl*", _TRANSCRIPT_DEPTH)
        files += (path for path in found if _is_transcript(path[start:]))
        databases += database_of(reading, folder)
    return {FileReader: sorted(files), DatabaseReader: databases}


def _is_transcript(name: str) -> bool:
    return not (".trajectory" in name or "codex-home" in name or "cli-auth" in name or name.endswith(".lock"))


def read(reading: Reading) -> None:
    settings.read_config(reading)
    workspaces = find_workspaces(reading)
    stores = [Store(reading, workspace) for workspace in workspaces.values()]
    version = context.version_of(reading.install.version)
    is_current = any(store.workspace.current for store in stores) or not version or version >= SQLITE_SINCE
    read_jobs(reading, workspaces)
    history = RunHistory(reading)
    builder = SessionBuilder(reading, history, has_siblings=len(workspaces) > 1)
    reports = [report for workspace in workspaces.values() for report in workspace.reports]
    for store in stores:
        workspace = store.workspace
        workspace.current |= is_current and not store.has_files
        load_files(reading, workspace)
        builder.add_store(store, PromptBuilder(reading, workspace, reports, _jobs_without_skills(reading, workspace)))
    builder.finish()
    history.add_lost_runs()
    history.add_reviews()
    read_heartbeats(reading, workspaces)
    history.update_jobs()
    settings.read_extensions(reading)
    settings.describe(reading, list(workspaces.values()))


def _jobs_without_skills(reading: Reading, workspace: Workspace) -> set[str]:
    """Before SQLite, even an allow-list of "*" cost a job the list of skills."""
    with_list = (job for job in reading.install.jobs.values() if "toolsAllow" in table(job.raw, "payload"))
    return {job.id for job in with_list if job.tools or not workspace.current}
