"""System jobs that call OpenCode."""

from auditui.agents import crontab
from auditui.agents.base import Reading, table
from auditui.model.job import JobSource

COMMAND = crontab.Command(
    "opencode",
    subcommands=("run",),
    valued_flags=("-m", "--model", "--agent", "--variant", "--title", "-s", "--session", "-f", "--file", "--format"),
    folder_flags=("--dir",),
)


def read_jobs(reading: Reading) -> None:
    install = reading.install
    crontab.claim_runs(reading, COMMAND)
    for job in (job for job in install.jobs.values() if job.source is JobSource.CRONTAB):
        permission = table(install.config, "agent", crontab.flag_value(job.call, "--agent") or "", "permission")
        job.tools = (
            [tool for tool, rule in permission.items() if rule == "allow"] if permission.get("*") == "deny" else None
        )
        job.effort = crontab.flag_value(job.call, "--variant") or ""
        job.light = "OPENCODE_DISABLE_PROJECT_CONFIG=1" in job.line
