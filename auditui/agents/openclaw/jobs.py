"""OpenClaw's cron jobs and heartbeats."""

import re
import sqlite3
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median
from typing import Any

from auditui.agents.base import Reading
from auditui.agents.nested import array, dig, merged, number, string, strings, table
from auditui.agents.openclaw.workspaces import Workspace
from auditui.agents.recorder import epoch
from auditui.jobs.ticks import DAY_MINUTES, HOUR_MINUTES
from auditui.model.job import Job
from auditui.model.schedule import ActiveHours, Schedule
from auditui.model.usage import Kind
from auditui.scan.database import columns, open_database, select
from auditui.scan.disk import Disk
from auditui.text import json
from auditui.text.mask import excerpt
from auditui.text.size import digest

CHECKLIST_FILE = "HEARTBEAT.md"
_MINUTE_SECONDS = 60
_MINUTE_MS = 60_000
_SECOND_MS = 1000
_UNIT_MINUTES = {"ms": 1 / _MINUTE_MS, "s": 1 / _MINUTE_SECONDS, "m": 1, "": 1, "h": HOUR_MINUTES, "d": DAY_MINUTES}
_USUAL_BEAT_MINUTES = 30
_SUBSCRIBER_BEAT_MINUTES = 60
_BEAT_SLACK_MINUTES = 5
_ERROR_CHARS = 200


@dataclass
class _Store:
    jobs: dict[str, dict[str, Any]] = field(default_factory=dict)
    has_scratch: bool = False
    """This version keeps a heartbeat's checklist in its database. It is the `scratch` of the heartbeat's record."""


def heartbeat_id(agent: str) -> str:
    return f"heartbeat:{agent}"


def stored_job(disk: Disk, root: str, job_id: str) -> dict[str, Any] | None:
    """The job's record as it is at this moment."""
    return _read_store(disk, root).jobs.get(job_id)


def _read_store(disk: Disk, root: str) -> _Store:
    name = f"{root}/state/openclaw.sqlite"
    path = disk.path(name)
    if path and disk.exists(name):
        try:
            with open_database(path) as db:
                if "job_json" in columns(db, "cron_jobs"):
                    return _database_store(db)
        except (OSError, sqlite3.Error, ValueError) as error:
            disk.complain(name, str(error))
    records = array(disk.config(f"{root}/cron/jobs.json"), "jobs")
    states = table(disk.config(f"{root}/cron/jobs-state.json"), "jobs")
    store = _Store()
    for data in (data for data in records if string(data, "id")):
        store.jobs[data["id"]] = merged(data, {"state": table(states, data["id"], "state")})
    return store


def _database_store(db: sqlite3.Connection) -> _Store:
    store = _Store(has_scratch="content" in columns(db, "cron_job_scratch"))
    for row in db.execute(select(db, "cron_jobs", "job_json", "state_json")):
        data = json.loads(row["job_json"])
        if string(data, "id"):
            store.jobs[data["id"]] = merged(data, {"state": json.loads(row["state_json"] or "{}")})
    if store.has_scratch:
        for row in db.execute("SELECT job_id, content FROM cron_job_scratch WHERE content IS NOT NULL"):
            store.jobs.get(row["job_id"], {})["scratch"] = row["content"]
    return store


def read_jobs(reading: Reading, workspaces: dict[str, Workspace]) -> None:
    default = next(iter(workspaces.values()))
    for data in _read_store(reading.disk, reading.root).jobs.values():
        if dig(data, "payload", "kind") != "heartbeat":
            reading.install.jobs[data["id"]] = _job(data, workspaces.get(string(data, "agentId"), default).folder)


def _job(data: dict[str, Any], workspace: str) -> Job:
    payload = table(data, "payload")
    schedule = table(data, "schedule")
    state = table(data, "state")
    tools = strings(payload, "toolsAllow")
    delivery, destination = _delivery(table(data, "delivery"), string(data, "sessionKey"))
    delivery_error = string(state, "lastDeliveryError")
    return Job(
        data["id"],
        string(data, "name") or data["id"],
        Schedule(number(schedule, "everyMs") / _MINUTE_MS, string(schedule, "expr"), string(schedule, "tz")),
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
        delivery=delivery,
        destination=destination,
        delivery_fails=bool(delivery_error),
        changed=number(data, "updatedAtMs") / _SECOND_MS,
        error=excerpt(string(state, "lastError") or delivery_error, _ERROR_CHARS),
        is_failing=state.get("lastStatus") == "error" and not delivery_error,
        raw=data,
    )


def _delivery(delivery: dict[str, Any], session: str) -> tuple[str, str]:
    mode = string(delivery, "mode")
    if mode == "none":
        return mode, digest(mode)
    address = [str(delivery.get(key, "")) for key in ("mode", "channel", "to", "accountId", "threadId")]
    if not delivery.get("to"):  # it then goes to where the session last spoke
        address.append(session)
    return mode if mode == "webhook" else _channel(string(delivery, "channel")), digest(" ".join(address))


def _channel(name: str) -> str:
    """People also write an address here."""
    return name if name.isalpha() and name not in ("last", "owner") else "chat"


def read_heartbeats(reading: Reading, workspaces: dict[str, Workspace]) -> None:
    """A heartbeat is a job once its runs are seen."""
    install = reading.install
    beats: dict[str, list[float]] = {}
    for _, run, _ in install.sessions.runs_where(lambda run: run.kind is Kind.HEARTBEAT):
        beats.setdefault(run.origin, []).append(run.time)
    store = _read_store(reading.disk, reading.root) if beats else _Store()
    beating = _beating_agents(install.config, workspaces, set(beats))
    for place, (agent, workspace) in enumerate(workspaces.items()):
        if heartbeat_id(agent) not in beats:
            continue
        job = _heartbeat(install.config, workspace, sorted(beats[heartbeat_id(agent)]))
        job.name = f"{agent} heartbeat" if place else "heartbeat"
        job.enabled &= agent in beating
        job.raw["is_shared"] = len(beating) > 1 and "heartbeat" not in workspace.entry
        _read_checklist(reading, job, workspace, store)
        job.woken_by = next((other for other in install.jobs.values() if _wakes(other, job)), None)
        install.jobs[job.id] = job


def _wakes(job: Job, heartbeat: Job) -> bool:
    wakes_at_once = job.enabled and not job.isolated and job.raw.get("wakeMode") == "now"
    return wakes_at_once and job.cwd == heartbeat.cwd and bool(job.schedule.minutes)


def _beating_agents(config: dict[str, Any], workspaces: dict[str, Workspace], seen: set[str]) -> list[str]:
    """Once one agent has a heartbeat of its own, only such agents beat."""
    configured = [agent for agent, workspace in workspaces.items() if "heartbeat" in workspace.entry]
    chosen = string(config, "agents", "defaults", "heartbeat", "agentId")
    if configured or chosen:
        return configured or [chosen]
    # Versions differ in whether the defaults reach every agent, so the runs decide. A removed agent has no entry.
    listed = [agent for agent, workspace in workspaces.items() if workspace.key] or list(workspaces)
    return [agent for agent in listed if heartbeat_id(agent) in seen]


def _heartbeat(config: dict[str, Any], workspace: Workspace, times: list[float]) -> Job:
    beat = merged(table(config, "agents", "defaults", "heartbeat"), table(workspace.entry, "heartbeat"))
    parts = re.findall(r"(\d+(?:\.\d+)?)(ms|[smhd]?)", str(beat.get("every", "")))
    minutes = sum(float(amount) * _UNIT_MINUTES[unit] for amount, unit in parts)
    if "every" not in beat:
        minutes = _default_minutes(config, times)
    owner = workspace.key if "heartbeat" in workspace.entry else ["agents", "defaults"]
    target = string(beat, "target")
    return Job(
        heartbeat_id(workspace.agent),
        "",
        _beat_schedule(minutes, table(beat, "activeHours"), string(config, "agents", "defaults", "userTimezone")),
        Kind.HEARTBEAT,
        enabled=minutes > 0,
        prompt=string(beat, "prompt"),
        cwd=workspace.folder,
        model=string(beat, "model"),
        light=beat.get("lightContext") is True,
        isolated=beat.get("isolatedSession") is True,
        delivery=_channel(target),
        destination=digest(f"{target} {beat.get('to', '')}"),
        changed=_last_touched(config),
        raw={"key": [*owner, "heartbeat"], "own": table(workspace.entry, "heartbeat") or beat},
    )


def _default_minutes(config: dict[str, Any], times: list[float]) -> float:
    """An Anthropic subscription makes it an hour. Its token can also come from a variable, which only the runs show."""
    profiles = table(config, "auth", "profiles")
    of_anthropic = {
        name: each for name, each in profiles.items() if dig(each, "provider") in ("anthropic", "claude-cli")
    }
    order = [*strings(config, "auth", "order", "anthropic"), *strings(config, "auth", "order", "claude-cli")]
    deciding = [of_anthropic[name] for name in order if name in of_anthropic][:1] or list(of_anthropic.values())
    is_subscriber = {each["provider"] == "claude-cli" or each.get("mode") in ("oauth", "token") for each in deciding}
    if len(is_subscriber) == 1:
        return _SUBSCRIBER_BEAT_MINUTES if is_subscriber.pop() else _USUAL_BEAT_MINUTES
    gaps = [(later - earlier) / _MINUTE_SECONDS for earlier, later in pairwise(times)]
    is_hourly = bool(gaps) and abs(median(gaps) - _SUBSCRIBER_BEAT_MINUTES) < _BEAT_SLACK_MINUTES
    return _SUBSCRIBER_BEAT_MINUTES if is_hourly else _USUAL_BEAT_MINUTES


def _beat_schedule(minutes: float, hours: dict[str, Any], user_zone: str) -> Schedule:
    clocks = [re.fullmatch(r"(\d\d?):(\d\d)", string(hours, edge)) for edge in ("start", "end")]
    edges = [int(clock[1]) * HOUR_MINUTES + int(clock[2]) for clock in clocks if clock]
    if len(edges) != len(clocks) or edges == [0, DAY_MINUTES]:
        return Schedule(minutes)
    zone = string(hours, "timezone")
    zones = {"": user_zone, "user": user_zone, "local": ""}
    return Schedule(minutes, zone=zones.get(zone, zone), active=ActiveHours(*edges))


def _read_checklist(reading: Reading, job: Job, workspace: Workspace, store: _Store) -> None:
    monitor = next((data for data in store.jobs.values() if data.get("declarationKey") == job.id), None)
    if store.has_scratch and monitor:
        job.raw["monitor"] = monitor
        job.checklist = string(monitor, "scratch")
    elif not workspace.current and reading.disk.exists(workspace.folder):
        file = f"{workspace.folder}/{CHECKLIST_FILE}"
        job.checklist = reading.disk.text(file) if reading.disk.exists(file) else ""


def _last_touched(config: dict[str, Any]) -> float:
    try:
        return epoch(string(config, "meta", "lastTouchedAt"))
    except ValueError:
        return 0
