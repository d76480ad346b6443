"""The set-up as sizes, states and digests: enough to tell later whether a fix was made, and no config value."""

from auditui.agents.discovery import Site
from auditui.analysis.scenarios import NAME_CHARS
from auditui.jobs.schedule import in_words
from auditui.model.entry import Entry
from auditui.model.job import Job
from auditui.text.mask import one_line
from auditui.text.size import digest

CRONTAB = "crontab|"
"""Followed by a schedule in words, the number of crontab lines with it that call no agent."""


def _job_fields(job: Job) -> dict[str, object]:
    return {
        "gate": job.gated,
        "schedule": job.schedule,
        "tools": job.tools,
        "light": (job.light, job.cwd),
        "isolated": job.isolated,
        "model": job.model,
        "effort": job.effort,
    }


def fingerprint(sites: list[Site], crontab: list[Entry]) -> tuple[dict[str, str], dict[str, float]]:
    """The values, and when each last changed where the disk or the agent records that."""
    values: dict[str, str] = {}
    times: dict[str, float] = {}
    for install, disk in sites:
        own: dict[str, tuple[str, float]] = {}
        for path, file in install.files.items():
            own[f"file|{path}"] = str(len(file.text)), disk.modified(path)
        for name, skill in install.skills.items():
            own[f"skill|{name}"] = str(len(skill.text)), disk.modified(skill.path)
        for name, server in install.servers.items():
            own[f"server|{name}"] = digest(server.filter)[:8], disk.modified(server.config)
        for name, value in install.settings.items():
            own[f"setting|{name}"] = digest(value)[:8], disk.modified(install.config_file)
        own["config"] = "", disk.modified(install.config_file)
        for job in install.jobs.values():
            key = f"job|{one_line(job.name or job.id, NAME_CHARS)}"
            own[f"{key}|state"] = job.state, job.changed
            own[f"{key}|failing"], own[f"{key}|source"] = (str(job.is_failing), 0), (job.source.value, 0)
            own |= {
                f"{key}|{field}": (digest(repr(value))[:8], job.changed) for field, value in _job_fields(job).items()
            }
        values |= {fingerprint_key(install.id, key): value for key, (value, _) in own.items()}
        times |= {fingerprint_key(install.id, key): time for key, (_, time) in own.items() if time}
    agent_lines = {job.call.entry.text for install, _ in sites for job in install.jobs.values() if job.call}
    for entry in (entry for entry in crontab if entry.enabled and not entry.user and entry.text not in agent_lines):
        key = CRONTAB + one_line(in_words(entry.schedule))
        values[key] = str(int(values.get(key, 0)) + 1)
    return values, times


def fingerprint_key(install: str, key: str) -> str:
    return one_line(f"{install}|{key}", 400)
