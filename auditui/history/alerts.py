"""Remembers the level that was last told, so that an alert goes out only when it changes."""

import sys
from contextlib import closing
from pathlib import Path

from auditui.agents import AGENTS, discovery
from auditui.agents.alerts import AlertJob, system_alert
from auditui.agents.discovery import Source
from auditui.history import store
from auditui.model.levels import Level
from auditui.scan.cache import Cache
from auditui.settings import cache_folder, data_folder
from auditui.text.size import digest


def is_news(source: Source, level: Level) -> bool:
    """Before the first alert, the level counts as OK."""
    path = _told_file(source)
    told = path.read_bytes() if path.exists() else Level.OK.encode()
    return told != level.encode()


def remember(source: Source, level: Level) -> None:
    store.write(_told_file(source), level.encode())


def _told_file(source: Source) -> Path:
    return data_folder() / "alerts" / digest(repr(source.options))


def alert_jobs(source: Source) -> list[AlertJob]:
    """The ways to schedule the alert with no model: one for each agent that can, and the system's for the others."""
    with closing(Cache(cache_folder())) as cache:
        sites = discovery.read(source, cache)
    # A home that was copied here is watched on its own machine, where this Python is not.
    program = ["auditui"] if source.homes else [sys.executable, "-m", "auditui"]
    command = [*program, "status", "--alert"]
    for agent in source.agents:
        command += ["--agent", agent]
    own_jobs = []
    system_jobs = {}
    for install, disk in sites:
        on_windows = install.on_windows or (not disk.confined and sys.platform == "win32")
        own_alert = AGENTS[install.agent].alert
        job = own_alert(install, command, on_windows) if own_alert else None
        if job:
            own_jobs.append(job)
        else:
            system_jobs[on_windows] = system_alert(command, on_windows)
    return [*own_jobs, *system_jobs.values()]
