"""System jobs that call Gemini CLI."""

from auditui.agents import crontab
from auditui.agents.base import Reading
from auditui.model.job import JobSource

COMMAND = crontab.Command(
    "gemini",
    valued_flags=("-m", "--model", "--approval-mode", "-o", "--output-format", "--allowed-mcp-server-names", "-e"),
    prompt_flags=("-p", "--prompt"),
)


def read_jobs(reading: Reading) -> None:
    install = reading.install
    crontab.claim_runs(reading, COMMAND)
    for job in (job for job in install.jobs.values() if job.source is JobSource.CRONTAB):
        job.tools = [] if "--allowed-mcp-server-names" in job.call else None
