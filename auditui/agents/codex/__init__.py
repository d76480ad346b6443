"""Codex CLI: a JSONL rollout per thread."""

from auditui.agents.base import Agent
from auditui.agents.codex.job_levers import CodexJobLevers
from auditui.agents.codex.levers import CodexLevers
from auditui.agents.codex.logs import CodexReader
from auditui.agents.codex.setup import find_logs, read
from auditui.scan.disk import Disk


def _roots(disk: Disk) -> dict[str, str]:
    return {disk.variable("CODEX_HOME") or "~/.codex": ""}


AGENT = Agent(
    "codex",
    "Codex",
    _roots,
    marks=("sessions/*/*/*/rollout-*", "archived_sessions", "state_*.sqlite"),
    logs=find_logs,
    reader_of=lambda _: CodexReader,
    read=read,
    levers=CodexLevers,
    job_levers=CodexJobLevers,
)
