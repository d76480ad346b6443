"""The scripts of a pre-check on OpenClaw, and whether the job may run them."""

import json
import sqlite3
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from auditui.agents.nested import array, dig, merged, string, strings, table
from auditui.jobs import scripts
from auditui.model.job import Job
from auditui.model.setup import Install
from auditui.model.steps import WriteScript
from auditui.scan.database import columns, open_database
from auditui.scan.disk import Disk
from auditui.text.words import shell_path

TRIGGER_MARK = "// An auditui pre-check"
MOST_FILES = 5
"""A trigger may make no more tool calls."""
_TEMPLATES = Path(__file__).with_name("templates")
_ALIASES = {"exec": ("bash", "group:runtime"), "read": ("group:fs",)}


def agent_settings(install: Install, job: Job) -> dict[str, Any]:
    """The settings of the job's agent, over the shared ones."""
    entries = table(install.config, "agents", "entries")
    entries = entries | {string(entry, "id"): entry for entry in array(install.config, "agents", "list")}
    usual = next((name for name, entry in entries.items() if dig(entry, "default")), next(iter(entries), ""))
    shared = merged(table(install.config, "agents", "defaults"), {"tools": table(install.config, "tools")})
    return merged(shared, table(entries, string(job.raw, "agentId") or usual))


def is_listed(tool: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(tool, pattern.lower()) or pattern in _ALIASES.get(tool, ()) for pattern in patterns)


def may_call(install: Install, job: Job, tool: str) -> bool:
    """The job's list of tools binds its trigger too."""
    for rules in (table(install.config, "tools"), table(agent_settings(install, job), "tools")):
        allowed = strings(rules, "allow")
        if is_listed(tool, strings(rules, "deny")) or (allowed and not is_listed(tool, allowed)):
            return False
    return job.tools is None or is_listed(tool, job.tools)


def runs_any_command_here(install: Install, disk: Disk, job: Job) -> bool:
    """Whether the job's commands run on the gateway's machine, with no sandbox and no list of approved ones."""
    settings = agent_settings(install, job)
    policy = table(settings, "tools", "exec")
    is_local = dig(settings, "sandbox", "mode") in (None, "off") and policy.get("host") in (None, "auto", "gateway")
    approvals = _approvals(disk, install.root)
    policies = [policy, table(approvals, "defaults"), *table(approvals, "agents").values()]
    return is_local and all(map(_asks_nothing, policies))


def _asks_nothing(policy: Any) -> bool:
    is_open = dig(policy, "mode") in (None, "full") and dig(policy, "security") in (None, "full")
    return is_open and dig(policy, "ask") != "always"


def _approvals(disk: Disk, root: str) -> dict[str, Any]:
    """Only the policies are selected: the same record holds a token."""
    path = disk.path(f"{root}/state/openclaw.sqlite")
    if path and path.exists():
        fields = "json_extract(raw_json, '$.defaults'), json_extract(raw_json, '$.agents')"
        query = f"SELECT {fields} FROM exec_approvals_config"
        try:
            with open_database(path) as db:
                for defaults, agents in db.execute(query) if columns(db, "exec_approvals_config") else ():
                    return {"defaults": json.loads(defaults or "{}"), "agents": json.loads(agents or "{}")}
        except (OSError, sqlite3.Error, ValueError):
            return {"defaults": {"security": "unknown"}}
    return disk.config(f"{root}/exec-approvals.json")


def file_trigger(root: str, job: Job, files: Sequence[str], sleep_minutes: int) -> list[WriteScript]:
    rules = scripts.required_wake_rules(job, sleep_minutes)
    text = scripts.render(
        _TEMPLATES / "read-trigger.js",
        files=json.dumps(list(files)),
        zone=json.dumps(job.schedule.zone),
        windows=json.dumps([[window.start, window.end] for window in rules.windows]),
        longest_sleep=rules.longest_sleep_seconds,
    )
    return [WriteScript(f"{root}/scripts/{scripts.script_stem(job)}-precheck.js", text)]


def command_trigger(root: str, job: Job, command: str, sleep_minutes: int) -> list[WriteScript]:
    """A shell script that does the work, and last the trigger that runs it."""
    stem = f"{root}/scripts/{scripts.script_stem(job)}-precheck"
    memory = f"{stem}.memory"
    core = scripts.precheck_core(job, command, "", memory, sleep_minutes)
    helper = WriteScript(f"{stem}.sh", scripts.render(_TEMPLATES / "precheck.sh", core=core), memory)
    trigger = scripts.render(
        _TEMPLATES / "exec-trigger.js",
        helper=json.dumps(f"sh {shell_path(helper.file)}"),
        memory=json.dumps(memory),
    )
    return [helper, WriteScript(f"{stem}.js", trigger)]
