"""Gemini CLI: a JSONL journal per session."""

from auditui.agents.base import Agent
from auditui.agents.gemini_cli.job_levers import GeminiJobLevers
from auditui.agents.gemini_cli.levers import GeminiLevers
from auditui.agents.gemini_cli.logs import DocumentReader, JournalReader
from auditui.agents.gemini_cli.setup import find_logs, read
from auditui.scan.disk import Disk


def _roots(disk: Disk) -> dict[str, str]:
    return {f"{disk.variable('GEMINI_CLI_HOME') or '~'}/.gemini": ""}


AGENT = Agent(
    "gemini-cli",
    "Gemini CLI",
    _roots,
    marks=("tmp/*/chats",),
    logs=find_logs,
    reader_of=lambda path: JournalReader if path.endswith(".jsonl") else DocumentReader,
    read=read,
    levers=GeminiLevers,
    job_levers=GeminiJobLevers,
)
