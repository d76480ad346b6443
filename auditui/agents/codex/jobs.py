"""Codex's automations, and system jobs that call it."""

from typing import Any

from auditui.agents.base import Reading
from auditui.agents.nested import number, string, strings, table
from auditui.agents.system_jobs import claim_runs
from auditui.jobs.clock import rrule_schedule
from auditui.model.entry import CallSyntax, SystemCall
from auditui.model.job import Job
from auditui.model.usage import Kind
from auditui.text.size import digest

SYNTAX = CallSyntax(
    program="codex",
    package="@openai/codex",
    headless=("exec",),
    aliases={
        "e": "exec",
        "--config": "-c",
        "-m": "--model",
        "-p": "--profile",
        "-s": "--sandbox",
        "-a": "--ask-for-approval",
        "-o": "--output-last-message",
        "-i": "--image",
        "-C": "--cd",
    },
    one_value=(
        *("-c", "--model", "--profile", "--sandbox", "--ask-for-approval", "--cd", "--add-dir", "--color"),
        *("--output-last-message", "--output-schema", "--enable", "--disable", "--local-provider", "--remote"),
    ),
    optional_value=("resume", "fork"),
    many_values=("--image",),
    folder_flag="--cd",
    resume_flags=("resume", "fork", "--last", "--all"),
)
EFFORT_KEY = "model_reasoning_effort"
CONTEXT_KEY = "project_doc_max_bytes"
_MILLISECONDS = 1000


def read_jobs(reading: Reading) -> None:
    for file in reading.disk.find(f"{reading.root}/automations", "automation.toml", depth=2):
        job = _automation(reading, file)
        reading.install.jobs[job.id] = job
    for job in claim_runs(reading, SYNTAX):
        if job.call:
            _read_call(reading, job, job.call)


def _automation(reading: Reading, file: str) -> Job:
    data = reading.disk.config(file)
    folder_name = file.removesuffix("/automation.toml").rpartition("/")[-1]
    is_heartbeat = data.get("kind") == "heartbeat"
    return Job(
        string(data, "id") or folder_name,
        string(data, "name"),
        rrule_schedule(string(data, "rrule")),
        Kind.HEARTBEAT if is_heartbeat else Kind.CRON,
        enabled=data.get("status", "ACTIVE") == "ACTIVE",
        prompt=string(data, "prompt"),
        cwd=reading.disk.name(next(iter(strings(data, "cwds")), "")),
        model=string(data, "model"),
        effort=string(data, "reasoning_effort"),
        isolated=not is_heartbeat,
        delivery="app",
        destination=digest(string(data, "target_thread_id")),
        changed=number(data, "updated_at") / _MILLISECONDS,
    )


def overrides(call: SystemCall) -> dict[str, str]:
    """The call's `-c` settings."""
    pairs = (setting.partition("=") for setting in call.options.get("-c", []))
    return {key.strip(): value.strip("\"' ") for key, _, value in pairs}


def _read_call(reading: Reading, job: Job, call: SystemCall) -> None:
    profile = _profile(reading, call)
    given = overrides(call)
    job.model = job.model or given.get("model") or string(profile, "model")
    job.effort = given.get(EFFORT_KEY) or string(profile, EFFORT_KEY)
    job.light = given.get(CONTEXT_KEY, str(profile.get(CONTEXT_KEY))) == "0"
    drops_servers = any(key.startswith("mcp_servers.") and value == "false" for key, value in given.items())
    job.tools = [] if drops_servers else None


def _profile(reading: Reading, call: SystemCall) -> dict[str, Any]:
    names = call.options.get("--profile")
    if not names:
        return {}
    file = f"{reading.root}/{names[-1]}.config.toml"
    if reading.disk.exists(file):
        return reading.disk.config(file)
    if names[-1] not in table(reading.install.config, "profiles"):
        reading.install.ignored.append((f"the profile {names[-1]}, whose file is missing", "crontab"))
    return table(reading.install.config, "profiles", names[-1])
