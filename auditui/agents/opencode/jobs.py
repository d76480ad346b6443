"""System jobs that call OpenCode."""

from auditui.agents.base import Reading
from auditui.agents.nested import table
from auditui.agents.system_jobs import claim_runs
from auditui.model.entry import CallSyntax, SystemCall
from auditui.model.job import Job

SYNTAX = CallSyntax(
    program="opencode",
    package="opencode-ai",
    headless=("run",),
    aliases={"-m": "--model", "-c": "--continue", "-s": "--session", "-f": "--file", "-p": "--password"},
    one_value=(
        *("--model", "--agent", "--variant", "--title", "--session", "--format", "--dir", "--command"),
        *("--attach", "--port", "--password", "--username", "--log-level"),
    ),
    many_values=("--file",),
    folder_flag="--dir",
    resume_flags=("--continue", "--session", "--fork"),
    joins_words=True,
)
NO_PROJECT_VARIABLE = "OPENCODE_DISABLE_PROJECT_CONFIG"
TOOL_PERMISSIONS = ("bash", "edit", "read", "glob", "grep", "task", "todowrite", "webfetch", "websearch", "skill")
"""The built-in tools, by the names of their permissions."""


def read_jobs(reading: Reading) -> None:
    for job in claim_runs(reading, SYNTAX):
        if job.call:
            _read_call(reading, job, job.call)


def agent_of(call: SystemCall) -> str:
    return "".join(call.options.get("--agent", [])[-1:])


def _read_call(reading: Reading, job: Job, call: SystemCall) -> None:
    rules = table(reading.install.config, "agent", agent_of(call), "permission")
    if rules.get("*") == "deny":
        job.tools = [tool for tool, rule in rules.items() if rule != "deny"]
    elif "deny" in rules.values():
        job.tools = [tool for tool in TOOL_PERMISSIONS if rules.get(tool) != "deny"]
    job.effort = "".join(call.options.get("--variant", [])[-1:])
    job.light = call.variables.get(NO_PROJECT_VARIABLE) in ("1", "true")
