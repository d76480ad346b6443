"""Claude Code: a JSONL file per session and per subagent."""

from auditui.agents.base import Agent
from auditui.agents.claude_code.desktop import task_stores
from auditui.agents.claude_code.job_levers import ClaudeJobLevers
from auditui.agents.claude_code.levers import ClaudeLevers
from auditui.agents.claude_code.logs import ClaudeReader
from auditui.agents.claude_code.setup import find_logs, read
from auditui.scan.disk import Disk


def _roots(disk: Disk) -> dict[str, str]:
    return {disk.variable("CLAUDE_CONFIG_DIR") or "~/.claude": ""}


AGENT = Agent(
    "claude-code",
    "Claude Code",
    _roots,
    marks=("projects/*/*.jsonl", "statsig", "shell-snapshots"),
    logs=find_logs,
    reader_of=lambda _: ClaudeReader,
    read=read,
    levers=ClaudeLevers,
    job_levers=ClaudeJobLevers,
    other_folders=task_stores,
)
