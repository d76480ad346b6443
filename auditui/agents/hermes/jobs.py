"""Hermes's cron jobs."""

import re
from typing import Any

from auditui.agents.base import Reading
from auditui.agents.nested import array, number, string, strings
from auditui.model.job import Job
from auditui.model.schedule import Schedule
from auditui.scan.disk import Disk
from auditui.text.harmless import first_words
from auditui.text.mask import excerpt
from auditui.text.size import digest

CRON_FIELDS = 5
"""croniter puts the seconds after these."""
_NAME_FROM_PROMPT_CHARS = 50
_ERROR_CHARS = 200
_NO_FOLDER = ("auto", "cwd")


def jobs_file(root: str) -> str:
    return f"{root}/cron/jobs.json"


def stored_job(disk: Disk, root: str, job_id: str) -> dict[str, Any] | None:
    """The job's record as it is at this moment."""
    return _stored_jobs(disk, root).get(job_id)


def _stored_jobs(disk: Disk, root: str) -> dict[str, dict[str, Any]]:
    return {data["id"]: data for data in array(disk.config(jobs_file(root)), "jobs") if string(data, "id")}


def read_jobs(reading: Reading) -> None:
    install = reading.install
    install.jobs_file = jobs_file(reading.root)
    for data in _stored_jobs(reading.disk, reading.root).values():
        job = _job(data, install.config)
        folder = string(data, "workdir") or string(install.config, "terminal", "cwd")
        job.cwd = "" if folder in _NO_FOLDER else reading.disk.name(folder)
        install.jobs[job.id] = job
        if "lightContext" in data:
            install.ignored.append((f"lightContext on the job {job.name}", install.jobs_file))


def _job(data: dict[str, Any], config: dict[str, Any]) -> Job:
    delivery, address = _delivery(data)
    delivery_error = string(data, "last_delivery_error")
    provider = string(data, "provider") or string(config, "model", "provider")
    return Job(
        data["id"],
        _name(data),
        _schedule(data, string(config, "timezone")),
        enabled=data.get("enabled") is not False and data.get("state") not in ("paused", "completed"),
        prompt=string(data, "prompt"),
        model=string(data, "model"),
        provider=string(data, "provider_snapshot") if provider in ("", "auto") else provider,
        effort=string(data, "reasoning_effort"),
        tools=strings(data, "enabled_toolsets") or strings(config, "platform_toolsets", "cron") or None,
        gated=bool(data.get("script") or data.get("monitor_script") or data.get("monitor_url")),
        scripted=bool(data.get("no_agent")),
        skills=strings(data, "skills") or (string(data, "skills") or string(data, "skill")).split(),
        delivery=delivery,
        destination=digest(address),
        delivery_fails=bool(delivery_error) and data.get("last_status") == "ok",
        error=excerpt(string(data, "last_error") or delivery_error, _ERROR_CHARS),
        is_failing=data.get("last_status") == "error",
        raw=data,
    )


def _name(data: dict[str, Any]) -> str:
    """Hermes calls a job that was given no name by the start of its prompt, which no export may hold."""
    name = string(data, "name")
    if name == string(data, "prompt")[:_NAME_FROM_PROMPT_CHARS].strip():
        name = first_words(name)
    return name or data["id"]


def _schedule(data: dict[str, Any], zone: str) -> Schedule:
    fields = string(data, "schedule", "expr").split()
    if fields:
        return Schedule(cron=" ".join(fields[:CRON_FIELDS]), zone=zone)
    return Schedule(minutes=number(data, "schedule", "minutes"), zone=zone)


def _delivery(data: dict[str, Any]) -> tuple[str, str]:
    """The kind of place, and the whole address."""
    address = string(data, "deliver") or ",".join(strings(data, "deliver")) or "local"
    if address == "origin" and string(data, "origin", "platform"):
        parts = [data["origin"].get(key) for key in ("platform", "chat_id", "thread_id")]
        address = ":".join(str(part) for part in parts if part)
    kind = re.match(r"[a-z_]*", address.lower())
    return "none" if address == "local" or not kind else kind[0], address
