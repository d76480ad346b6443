"""OpenClaw: JSONL transcripts until mid-2026, SQLite since."""

from auditui.agents.base import Agent
from auditui.agents.openclaw.alerts import alert
from auditui.agents.openclaw.job_levers import OpenClawJobLevers
from auditui.agents.openclaw.jobs import stored_job
from auditui.agents.openclaw.levers import OpenClawLevers
from auditui.agents.openclaw.logs import DatabaseReader, FileReader
from auditui.agents.openclaw.setup import find_logs, read
from auditui.scan.disk import Disk


def _roots(disk: Disk) -> dict[str, str]:
    home = disk.variable("OPENCLAW_HOME") or "~"
    roots = {disk.variable("OPENCLAW_STATE_DIR") or f"{home}/.openclaw": ""}
    for folder in disk.children(home):
        name = folder.rpartition("/")[2]
        if name.startswith(".openclaw-") or (name == ".clawdbot" and not _is_link(disk, folder)):
            roots.setdefault(folder, name.removeprefix(".openclaw-").lstrip("."))
    return roots


def _is_link(disk: Disk, folder: str) -> bool:
    """The migration leaves the former folder as a link to the new one."""
    path = disk.path(folder)
    return path is not None and path.is_symlink()


AGENT = Agent(
    "openclaw",
    "OpenClaw",
    _roots,
    marks=("openclaw.json", "clawdbot.json", "agents/*/sessions", "agents/*/agent/openclaw-agent.sqlite"),
    logs=find_logs,
    reader_of=lambda path: DatabaseReader if path.endswith(".sqlite") else FileReader,
    read=read,
    levers=OpenClawLevers,
    job_levers=OpenClawJobLevers,
    stored_job=stored_job,
    alert=alert,
)
