"""Reads OpenCode's data folder and set-up."""

from functools import cache, partial

from msgspec.structs import replace

from auditui.agents import context
from auditui.agents.base import Logs, Reading
from auditui.agents.opencode import settings
from auditui.agents.opencode.files import fixed_prompt_of
from auditui.agents.opencode.jobs import read_jobs
from auditui.agents.opencode.logs import OpenCodeReader
from auditui.agents.subscriptions import plan_in_use


def find_logs(reading: Reading) -> Logs:
    disk = reading.disk
    named = disk.name(disk.env.get("OPENCODE_DB", ""), reading.root)
    return {OpenCodeReader: reading.file(named) or list(disk.walk(reading.root, "opencode*.db", depth=1))}


def read(reading: Reading) -> None:
    install = reading.install
    logs = reading.logs(OpenCodeReader, reading.found[OpenCodeReader])
    sessions = [(session, log.path) for log in logs for session in reading.recent(log.conversations)]
    projects = context.projects_of(reading, (session for session, _ in sessions))
    settings.read_layers(reading, projects)
    settings.read_servers(reading, projects)
    project_fixed_prompt = cache(partial(fixed_prompt_of, reading))
    for project in projects or [""]:
        project_fixed_prompt(project)
    complete = context.Completer(reading, lambda fixed_prompt, project: fixed_prompt or project_fixed_prompt(project))
    prefixes = {f"{name}_": name for name in install.servers}
    for session, path in sessions:
        reading.add(complete(replace(session, items=context.with_servers(session.items, prefixes)), path))
    install.version = context.latest_version(install.sessions)
    read_jobs(reading)
    settings.describe(reading)
    install.subscription = plan_in_use(install)
