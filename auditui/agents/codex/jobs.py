"""Codex's automations, and system jobs that call it."""

import re

from auditui.agents import crontab
from auditui.agents.base import Reading, string, strings, table
from auditui.model.job import Job, JobSource, Schedule
from auditui.model.usage import Kind

COMMAND = crontab.Command(
    "codex",
    subcommands=("exec", "e", "resume"),
    valued_flags=("-m", "--model", "-p", "--profile", "-c", "--config", "-s", "--sandbox", "-o", "--output-schema"),
    folder_flags=("-C", "--cd"),
)
_RRULE_MINUTES = {"MINUTELY": 1, "HOURLY": 60, "DAILY": 1440, "WEEKLY": 10_080}


def read_jobs(reading: Reading) -> None:
    install, disk = reading.install, reading.disk
    for name in disk.find(f"{reading.root}/automations", "automation.toml", depth=2):
        data = disk.config(name)
        rule = dict(re.findall(r"(\w+)=([^;]+)", string(data, "rrule")))
        minutes = _RRULE_MINUTES.get(rule.get("FREQ", ""), 0) * int("0" + re.sub(r"\D", "", rule.get("INTERVAL", "1")))
        times = len(rule.get("BYDAY", "").split(",")) if rule.get("FREQ") == "WEEKLY" else 1
        job = Job(string(data, "id") or name.split("/")[-2], string(data, "name"), Schedule(minutes / times))
        job.kind = Kind.HEARTBEAT if data.get("kind") == "heartbeat" else Kind.CRON
        job.enabled, job.isolated = data.get("status", "ACTIVE") == "ACTIVE", job.kind is Kind.CRON
        job.prompt, job.model, job.effort = (
            string(data, "prompt"),
            string(data, "model"),
            string(data, "reasoning_effort"),
        )
        job.cwd = disk.name(next(iter(strings(data, "cwds")), ""))
        install.jobs[job.id] = job
    crontab.claim_runs(reading, COMMAND)
    for job in (job for job in install.jobs.values() if job.source is JobSource.CRONTAB):
        profile = crontab.flag_value(job.call, "-p", "--profile")
        file = f"{reading.root}/{profile}.config.toml"
        own = disk.config(file) if profile else {}
        if profile and not disk.exists(file) and profile not in table(install.config, "profiles"):
            install.ignored.append((f"the profile {profile}, whose file is missing", "crontab"))
        job.model = job.model or string(own, "model")
        effort = re.search(r"model_reasoning_effort=\W*(\w+)", job.call)
        job.effort = effort[1] if effort else string(own, "model_reasoning_effort")
        job.light = own.get("project_doc_max_bytes") == 0 or "project_doc_max_bytes=0" in job.call
        job.tools = [] if re.search(r"mcp_servers\.\S+\.enabled=false", job.call) else None
