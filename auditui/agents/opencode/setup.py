"""Reads OpenCode's data folder and set-up."""

from auditui.agents import context
from auditui.agents.base import Logs, Reading
from auditui.agents.opencode import settings
from auditui.agents.opencode.files import frame_of
from auditui.agents.opencode.jobs import read_jobs
from auditui.agents.opencode.logs import OpenCodeStore
from auditui.agents.subscriptions import plan_in_use


def find_logs(reading: Reading) -> Logs:
    disk = reading.disk
    named = disk.name(disk.env.get("OPENCODE_DB", ""), reading.root)
    return {OpenCodeStore: reading.file(named) or list(disk.walk(reading.root, "opencode*.db", depth=1))}


def read(reading: Reading) -> None:
    stores = reading.logs(OpenCodeStore, reading.found[OpenCodeStore])
    sessions = [session for store in stores for session in store.sessions]
    projects = context.projects_of(reading, sessions)
    settings.read_layers(reading, projects)
    settings.read_servers(reading, projects)
    frames = {project: frame_of(reading, project) for project in projects or [""]}
    context.adopt(reading, sessions, lambda frame, project: frame or frames.get(project) or frame_of(reading, project))
    context.name_servers(reading, lambda server: f"{server}_")
    read_jobs(reading)
    settings.describe(reading)
    reading.install.subscription = plan_in_use(reading.install)
