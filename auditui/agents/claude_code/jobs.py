"""Claude Code's scheduled tasks, and system jobs that call it."""

import re

from auditui.agents import crontab
from auditui.agents.base import Reading, array, string
from auditui.agents.claude_code.logs import ClaudeLog
from auditui.model.job import Job, JobSource, Schedule
from auditui.model.usage import Kind

COMMAND = crontab.Command(
    "claude",
    valued_flags=(
        *("--model", "--effort", "--tools", "--allowedTools", "--allowed-tools", "--disallowedTools", "--max-turns"),
        *("--output-format", "--permission-mode", "--settings", "--mcp-config", "--add-dir", "--agent", "--resume"),
        *("--system-prompt", "--append-system-prompt", "--max-budget-usd", "--session-id"),
    ),
)


def read_jobs(reading: Reading, logs: list[ClaudeLog], projects: list[str]) -> None:
    install = reading.install
    schedules = {task: cron for log in logs for task, cron in log.schedules.items()}
    for project in projects:
        for task in array(reading.disk.config(f"{project}/.claude/scheduled_tasks.json"), "tasks"):
            schedules[string(task, "id")] = string(task, "cron")
    for session in install.sessions:
        for run in (run for run in session.runs if run.kind is Kind.CRON):
            schedule = Schedule(cron=schedules.get(run.origin, ""))
            job = Job(run.origin, crontab.job_name(run.prompt), schedule, source=JobSource.SESSION, prompt=run.prompt)
            job.cwd, job.isolated = session.project, False
            install.jobs[job.id] = job
    crontab.claim_runs(reading, COMMAND)
    for job in (job for job in install.jobs.values() if job.source is JobSource.CRONTAB):
        tools = crontab.flag_value(job.call, "--tools")
        job.tools = None if tools is None else [tool for tool in re.split(r"[ ,]+", tools) if tool]
        job.effort = crontab.flag_value(job.call, "--effort") or ""
        job.light = bool(re.search(r"--bare\b|--safe-mode\b|CLAUDE_CODE_DISABLE_CLAUDE_MDS=1", job.line + job.call))
