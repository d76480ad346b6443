"""System jobs that call Gemini CLI."""

from auditui.agents.base import Reading
from auditui.agents.system_jobs import claim_runs
from auditui.model.entry import CallSyntax

SERVERS_FLAG = "--allowed-mcp-server-names"
SYNTAX = CallSyntax(
    program="gemini",
    package="@google/gemini-cli",
    headless=("--prompt",),
    aliases={"-p": "--prompt", "-m": "--model", "-o": "--output-format", "-e": "--extensions", "-r": "--resume"},
    one_value=("--prompt", "--model", "--approval-mode", "--output-format", "--session-id", "--session-file"),
    optional_value=("--resume", "--worktree"),
    many_values=(SERVERS_FLAG, "--allowed-tools", "--extensions", "--include-directories", "--policy"),
    prompt_flag="--prompt",
    resume_flags=("--resume",),
    joins_words=True,
    stdin_first=True,
)


def read_jobs(reading: Reading) -> None:
    for job in claim_runs(reading, SYNTAX):
        if job.call:
            job.tools = [] if SERVERS_FLAG in job.call.options else None
            job.model = job.model or job.call.variables.get("GEMINI_MODEL", "")
