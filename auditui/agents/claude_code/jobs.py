"""Claude Code's scheduled tasks, Claude Desktop's, and system jobs that call it."""

import re
from typing import Any

from auditui.agents.base import Reading
from auditui.agents.claude_code.logs import ClaudeLog
from auditui.agents.nested import array, string
from auditui.agents.system_jobs import claim_runs
from auditui.agents.system_levers import listed
from auditui.jobs.system import job_name
from auditui.model.entry import CallSyntax, SystemCall
from auditui.model.job import Job, JobSource
from auditui.model.schedule import Schedule
from auditui.model.usage import Kind, Run

SYNTAX = CallSyntax(
    program="claude",
    package="@anthropic-ai/claude-code",
    headless=("--print",),
    aliases={
        "-p": "--print",
        "-c": "--continue",
        "-r": "--resume",
        "-n": "--name",
        "--allowed-tools": "--allowedTools",
        "--disallowed-tools": "--disallowedTools",
    },
    one_value=(
        *("--model", "--fallback-model", "--effort", "--max-turns", "--max-budget-usd", "--autocompact", "--name"),
        *("--output-format", "--input-format", "--json-schema", "--permission-mode", "--permission-prompt-tool"),
        *("--settings", "--setting-sources", "--agent", "--agents", "--session-id", "--plugin-dir", "--debug-file"),
        *("--system-prompt", "--append-system-prompt", "--system-prompt-file", "--append-system-prompt-file"),
    ),
    optional_value=("--resume", "--debug", "--worktree", "--from-pr"),
    many_values=("--tools", "--allowedTools", "--disallowedTools", "--mcp-config", "--add-dir", "--betas", "--file"),
    resume_flags=("--continue", "--resume", "--from-pr", "--fork-session"),
)
NO_CONTEXT_VARIABLE = "CLAUDE_CODE_DISABLE_CLAUDE_MDS"
EFFORT_VARIABLE = "CLAUDE_CODE_EFFORT_LEVEL"
_DESKTOP_FOLDERS = ("~/Library/Application Support/Claude", "~/AppData/Roaming/Claude", "~/.config/Claude")
_DESKTOP_PROMPT = re.compile(r'\s*<scheduled-task name="([^"]+)"')
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)


def read_jobs(reading: Reading, logs: list[ClaudeLog], projects: list[str]) -> None:
    install = reading.install
    tasks = {task: {"cron": cron} for log in logs for task, cron in log.schedules.items()}
    for project in projects:
        stored = array(reading.disk.config(f"{project}/.claude/scheduled_tasks.json"), "tasks")
        tasks |= {string(task, "id"): task for task in stored}
    desktop = _desktop_tasks(reading)
    scheduled = install.sessions.runs_where(lambda run: run.kind is Kind.CRON or _desktop_task_of(run))
    for _, run, project in scheduled:
        named = _desktop_task_of(run)
        if named:
            run.kind = Kind.CRON
            run.origin = named
            run.name = named
        if run.origin in install.jobs:
            continue
        if named or run.origin in desktop:
            install.jobs[run.origin] = _desktop_job(reading, run, desktop.get(run.origin, {}), project)
        else:
            install.jobs[run.origin] = _session_job(run, tasks.get(run.origin), project)
    install.sessions.store_runs(scheduled)
    for job in claim_runs(reading, SYNTAX):
        if job.call:
            _read_call(job, job.call)


def _desktop_task_of(run: Run) -> str:
    named = _DESKTOP_PROMPT.match(run.prompt)
    return named[1] if named and run.kind is not Kind.SUBAGENT else ""


def _session_job(run: Run, task: Any, project: str) -> Job:
    return Job(
        run.origin,
        job_name(run.prompt),
        Schedule(cron=string(task, "cron")),
        source=JobSource.SESSION,
        prompt=string(task, "prompt") or run.prompt,
        cwd=project,
        isolated=False,
    )


def _desktop_tasks(reading: Reading) -> dict[str, dict[str, Any]]:
    tasks: dict[str, dict[str, Any]] = {}
    for folder in _DESKTOP_FOLDERS:
        for sessions in ("claude-code-sessions", "local-agent-mode-sessions"):
            for file in reading.disk.find(f"{folder}/{sessions}", "scheduled-tasks.json", depth=3):
                stored = array(reading.disk.config(file), "scheduledTasks")
                tasks |= {task["id"]: task for task in stored if string(task, "id")}
    return tasks


def _desktop_job(reading: Reading, run: Run, task: dict[str, Any], project: str) -> Job:
    file = reading.disk.name(string(task, "filePath")) or f"{reading.root}/scheduled-tasks/{run.origin}/SKILL.md"
    text = reading.disk.text(file) if file.endswith(".md") else None
    return Job(
        run.origin,
        run.origin,
        Schedule(cron=string(task, "cronExpression")),
        enabled=task.get("enabled") is not False,
        prompt=_FRONT_MATTER.sub("", text).strip() if text else run.prompt,
        cwd=reading.disk.name(string(task, "cwd")) or project,
        model=string(task, "model"),
    )


def _read_call(job: Job, call: SystemCall) -> None:
    tools = call.options.get("--tools")
    job.tools = None if tools is None or listed(tools) == ["default"] else listed(tools)
    job.model = job.model or call.variables.get("ANTHROPIC_MODEL", "")
    job.effort = call.variables.get(EFFORT_VARIABLE) or "".join(call.options.get("--effort", [])[-1:])
    is_bare = "--bare" in call.options or "--safe-mode" in call.options
    job.light = is_bare or call.variables.get(NO_CONTEXT_VARIABLE) in ("1", "true")
