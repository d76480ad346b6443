"""Hermes's cron jobs."""

from typing import Any

from auditui.agents.base import Reading, array, number, string, strings
from auditui.model.job import Job, Schedule
from auditui.model.usage import Kind


def read_jobs(reading: Reading) -> None:
    install, file = reading.install, f"{reading.root}/cron/jobs.json"
    install.jobs_file = file
    shared = strings(install.config, "platform_toolsets", "cron")
    for data in array(reading.disk.config(file), "jobs"):
        if string(data, "id"):
            install.jobs[data["id"]] = job = _job(data, shared)
            job.cwd = reading.disk.name(string(data, "workdir") or string(install.config, "terminal", "cwd"))
            install.ignored += [(f"lightContext on the job {job.name}", file)] * ("lightContext" in data)


def _job(data: dict[str, Any], shared_toolsets: list[str]) -> Job:
    fields = string(data, "schedule", "expr").split()
    cron = " ".join(fields[:5])  # croniter puts seconds last
    return Job(
        data["id"],
        string(data, "name") or data["id"],
        Schedule(number(data, "schedule", "minutes"), cron),
        Kind.CRON,
        enabled=data.get("enabled") is not False and data.get("state") not in ("paused", "completed"),
        prompt=string(data, "prompt"),
        model=string(data, "model"),
        tools=strings(data, "enabled_toolsets") or shared_toolsets or None,
        gated=bool(data.get("script") or data.get("monitor_script") or data.get("monitor_url")),
        scripted=bool(data.get("no_agent")),
        error=string(data, "last_error"),
        is_failing=data.get("last_status") == "error",
        raw=data,
    )
