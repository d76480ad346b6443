"""OpenClaw's cron jobs and heartbeats, and which runs are theirs."""

import re
import sqlite3
from typing import Any

from auditui.agents.base import Reading, array, dig, merged, number, string, strings, table
from auditui.agents.openclaw.workspaces import Workspace
from auditui.agents.recorder import epoch
from auditui.model.job import Job, Schedule
from auditui.model.usage import Kind
from auditui.scan.database import columns, open_database
from auditui.text import json

_UNIT_MINUTES = {"ms": 1 / 60_000, "s": 1 / 60, "m": 1, "": 1, "h": 60, "d": 1440}


def heartbeat_id(agent: str) -> str:
    return f"heartbeat:{agent}"


def read_jobs(reading: Reading, workspaces: dict[str, Workspace]) -> None:
    install = reading.install
    default = next(iter(workspaces.values()))
    for data in _stored_jobs(reading):
        if string(data, "id") and dig(data, "payload", "kind") != "heartbeat":
            install.jobs[data["id"]] = _job(data, workspaces.get(string(data, "agentId"), default).folder)


def read_heartbeats(reading: Reading, workspaces: dict[str, Workspace]) -> None:
    """A heartbeat is a job once its runs are seen."""
    install, default = reading.install, next(iter(workspaces.values()))
    beating = {run.origin for session in install.sessions for run in session.runs if run.kind is Kind.HEARTBEAT}
    for agent, workspace in workspaces.items():
        if heartbeat_id(agent) in beating:
            name = "heartbeat" if workspace is default else f"{agent} heartbeat"
            install.jobs[heartbeat_id(agent)] = job = _heartbeat(install.config, workspace, name)
            wakers = (
                other
                for other in install.jobs.values()
                if other.enabled and other.raw.get("wakeMode") == "now" and not other.isolated
            )
            job.woken_by = next((other for other in wakers if other.cwd == job.cwd and other.schedule.minutes), None)


def _stored_jobs(reading: Reading) -> list[Any]:
    for path in reading.file(f"{reading.root}/state/openclaw.sqlite"):
        try:
            with open_database(path) as db:
                if "job_json" in columns(db, "cron_jobs"):
                    return [json.loads(row[0]) for row in db.execute("SELECT job_json FROM cron_jobs")]
        except (OSError, sqlite3.Error, ValueError) as error:
            reading.disk.complain(path, str(error))
    return array(reading.disk.config(f"{reading.root}/cron/jobs.json"), "jobs")


def _job(data: dict[str, Any], workspace: str) -> Job:
    payload, schedule = table(data, "payload"), table(data, "schedule")
    tools = strings(payload, "toolsAllow")
    return Job(
        data["id"],
        string(data, "name") or data["id"],
        Schedule(number(schedule, "everyMs") / 60_000, string(schedule, "expr"), string(schedule, "tz")),
        enabled=data.get("enabled") is not False,
        prompt=string(payload, "message") or string(payload, "text"),
        cwd=workspace,
        model=string(payload, "model"),
        effort=string(payload, "thinking"),
        tools=None if "toolsAllow" not in payload or "*" in tools else tools,
        light=payload.get("lightContext") is True,
        gated=bool(data.get("trigger")),
        scripted=payload.get("kind") in ("command", "script"),
        isolated=data.get("sessionTarget", "isolated") == "isolated",
        builtin="declarationKey" in data,
        changed=number(data, "updatedAtMs") / 1000,
        error=string(data, "state", "lastError"),
        is_failing=dig(data, "state", "lastStatus") == "error",
        raw=data,
    )


def _heartbeat(config: dict[str, Any], workspace: Workspace, name: str) -> Job:
    beat = merged(table(config, "agents", "defaults", "heartbeat"), table(workspace.entry, "heartbeat"))
    parts = re.findall(r"(\d+(?:\.\d+)?)(ms|[smhd]?)", str(beat.get("every", "30m")))
    minutes = sum(float(amount) * _UNIT_MINUTES[unit] for amount, unit in parts)
    return Job(
        heartbeat_id(workspace.agent),
        name,
        Schedule(minutes),
        Kind.HEARTBEAT,
        enabled=minutes > 0,
        cwd=workspace.folder,
        model=string(beat, "model"),
        light=beat.get("lightContext") is True,
        isolated=beat.get("isolatedSession") is True,
        changed=_last_touched(config),
        raw={"key": [*(workspace.key if "heartbeat" in workspace.entry else ["agents", "defaults"]), "heartbeat"]},
    )


def _last_touched(config: dict[str, Any]) -> float:
    try:
        return epoch(string(config, "meta", "lastTouchedAt"))
    except ValueError:
        return 0
