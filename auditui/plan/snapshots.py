"""Takes the snapshot of the set-up by which a later audit tells whether a fix was made, and when."""

import numpy as np

from auditui.agents.discovery import Site
from auditui.analysis.ledger import Ledger
from auditui.analysis.tallies import EditTimes
from auditui.jobs.schedule import runs_per_week
from auditui.model.job import Job
from auditui.model.setup import Install
from auditui.model.snapshot import Applied, ItemSnapshot, JobSnapshot, JobState, Snapshot
from auditui.model.targets import JobField, Subject
from auditui.scan.disk import Disk
from auditui.text.mask import one_line
from auditui.text.stored import stored_digest, stored_name

_JOB_NAME_CHARS = 60
_RUN_END_SECONDS = 120
"""Some gateways stamp a job as changed whenever a run of it ends, which is this soon after the run's last request."""


def snapshots(sites: list[Site], ledger: Ledger) -> dict[str, Snapshot]:
    """By install id."""
    last_requests = _last_request_of_jobs(ledger)
    last_log = float(ledger.time[ledger.live].max(initial=0))
    found = {}
    for install, disk in sites:
        jobs = {}
        for job in install.jobs.values():
            jobs[stored_name(job.id)] = _job(job, last_requests.get((install.id, job.id), 0))
        found[install.id] = Snapshot(
            agent=install.agent,
            items=_items(install, disk),
            jobs=jobs,
            settings_edited=disk.modified(install.config_file),
            edits_known_until=last_log if disk.confined else ledger.period.end,
        )
    return found


def edit_times(setup: dict[str, Snapshot], applied: list[Applied], ledger: Ledger) -> EditTimes:
    """The moments of the period at which a fix may have been made."""
    shared = {fix.time for fix in applied}
    for snapshot in setup.values():
        shared.add(snapshot.settings_edited)
        shared.update(item.edited for items in snapshot.items.values() for item in items.values())
    of_jobs = {}
    for scenario in ledger.ranked:
        if scenario.job:
            jobs = setup[scenario.install.id].jobs
            of_jobs[scenario.index] = jobs[stored_name(scenario.job.id)].edited
            if scenario.job.woken_by:
                shared.add(jobs[stored_name(scenario.job.woken_by.id)].edited)
    holds = ledger.period.holds
    return EditTimes(list(filter(holds, shared)), {index: time for index, time in of_jobs.items() if holds(time)})


def _items(install: Install, disk: Disk) -> dict[Subject, dict[str, ItemSnapshot]]:
    files = {}
    for path, file in install.files.items():
        files[stored_name(path)] = ItemSnapshot(chars=len(file.text), edited=disk.modified(path))
    skills = {}
    for name, skill in install.skills.items():
        skills[stored_name(name)] = ItemSnapshot(chars=len(skill.text), edited=disk.modified(skill.path))
    servers = {}
    for name, server in install.servers.items():
        servers[stored_name(name)] = ItemSnapshot(
            digest=stored_digest(server.filter),
            projects=stored_digest(repr(sorted(server.files))),
            edited=disk.modified(server.config),
        )
    settings = {}
    for name, value in install.settings.items():
        settings[stored_name(name)] = ItemSnapshot(
            digest=stored_digest(value), edited=disk.modified(install.config_file)
        )
    return {Subject.FILE: files, Subject.SKILL: skills, Subject.SERVER: servers, Subject.SETTING: settings}


def _job(job: Job, last_request: float) -> JobSnapshot:
    values = {
        JobField.SCHEDULE: job.schedule,
        JobField.TOOLS: job.tools,
        JobField.LIGHT: (job.light, job.cwd),
        JobField.ISOLATED: job.isolated,
        JobField.MODEL: job.model,
        JobField.EFFORT: job.effort,
        JobField.DELIVERY: (job.delivery, job.destination),
    }
    if job.checklist is not None:
        values[JobField.CHECKLIST] = job.checklist
    is_stamp_of_a_run = 0 <= job.changed - last_request <= _RUN_END_SECONDS
    return JobSnapshot(
        name=one_line(job.name or job.id, _JOB_NAME_CHARS),
        state=JobState(job.state),
        source=job.source,
        is_failing=job.is_failing,
        delivery_fails=job.delivery_fails,
        gated=job.gated,
        runs_per_week=runs_per_week(job.schedule) or None,
        digests={field: stored_digest(repr(value)) for field, value in values.items()},
        edited=0 if is_stamp_of_a_run else job.changed,
    )


def _last_request_of_jobs(ledger: Ledger) -> dict[tuple[str, str], float]:
    """By install id and job id."""
    latest = np.zeros(len(ledger.scenarios))
    np.maximum.at(latest, ledger.scenario, ledger.time)
    found = {}
    for scenario in ledger.scenarios:
        if scenario.job:
            found[scenario.install.id, scenario.job.id] = float(latest[scenario.index])
    return found


def flat_fields(setup: dict[str, Snapshot], ledger: Ledger) -> tuple[dict[str, str], dict[str, float]]:
    """The document's `fingerprint` and `changed`: the snapshots as flat tables, for programs that read those."""
    values = {}
    times = {}
    for agent, snapshot in setup.items():
        for key, value, edited in _flat_entries(snapshot):
            values[f"{agent}|{key}"] = value
            if ledger.period.holds(edited) and edited < snapshot.edits_known_until:
                times[f"{agent}|{key}"] = edited
    return values, times


def _flat_entries(snapshot: Snapshot) -> list[tuple[str, str, float]]:
    entries = [("config", "", snapshot.settings_edited)]
    for subject, items in snapshot.items.items():
        for name, item in items.items():
            entries.append((f"{subject}|{name}", item.digest or str(item.chars), item.edited))
    for job in snapshot.jobs.values():
        entries.append((f"job|{job.name}|state", job.state.value, job.edited))
        entries.append((f"job|{job.name}|failing", str(job.is_failing), 0))
        entries.append((f"job|{job.name}|source", job.source.value, 0))
        entries.append((f"job|{job.name}|gate", stored_digest(repr(job.gated)), job.edited))
        for field, digest in job.digests.items():
            entries.append((f"job|{job.name}|{field}", digest, job.edited))
    return entries
