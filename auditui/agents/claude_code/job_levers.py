"""Changes to a job that calls Claude Code."""

from auditui.agents.claude_code.jobs import EFFORT_VARIABLE, NO_CONTEXT_VARIABLE, SYNTAX
from auditui.agents.context import version_of
from auditui.agents.nested import dig, table
from auditui.agents.system_levers import SystemJobLevers, listed
from auditui.model.errors import Refused
from auditui.model.job import CallOption, Job, JobSource
from auditui.model.steps import Manual, Recipe
from auditui.wording import say

_MEASURED_SINCE = (2, 1, 200)
"""What was measured on 2.1.3xx is not assumed to exist long before it."""
_TOOLS_SINCE = (2, 0, 50)
_SEARCH_TOOL = "ToolSearch"


class ClaudeJobLevers(SystemJobLevers):
    syntax = SYNTAX

    def answers_in_plain_text(self, options: dict[str, list[str]]) -> bool:
        formats = {*options.get("--output-format", []), *options.get("--input-format", [])}
        return formats <= {"text"} and not {"--json-schema", "--bg", "--background", "--cloud"} & set(options)

    def is_sandboxed(self, job: Job) -> bool:
        return any(dig(data, "sandbox", "enabled") for data in self.settings_for(job))

    def by_hand(self, job: Job, change: str) -> Recipe:
        if job.source is JobSource.SESSION:
            return Recipe([Manual(say("job-step.in-claude-session", id=job.id, change=change))])
        return Recipe([Manual(say("job-step.in-claude-desktop", name=job.name, change=change))])

    def _require(self, version: tuple[int, ...]) -> None:
        if self.install.version and version_of(self.install.version) < version:
            raise self.no_lever()

    def limit_tools(self, job: Job, tools: list[str], servers: dict[str, list[str]]) -> Recipe:
        self._require(_TOOLS_SINCE)
        present = job.call.options if job.call else {}
        # Without the search tool, a server that stays is sent with all of its schemas.
        wanted = [*tools, _SEARCH_TOOL] if servers else tools
        kept = [tool for tool in dict.fromkeys(wanted) if job.tools is None or tool in job.tools]
        options = [CallOption("--tools", ",".join(kept))]
        denied = listed(present.get("--disallowedTools", []))
        unused = [f"mcp__{name}" for name in self.unused_servers(job, servers) if f"mcp__{name}" not in denied]
        # `--tools` leaves the servers in place.
        if not servers:
            options.append(CallOption("--strict-mcp-config"))
        elif unused:
            options.append(CallOption("--disallowedTools", ",".join(unused), adds=True))
        return self.set_options(job, *options)

    def drop_context(self, job: Job) -> Recipe:
        self._require(_MEASURED_SINCE)
        return self.set_variable(job, NO_CONTEXT_VARIABLE, "1")

    def isolate(self, job: Job) -> Recipe:
        if job.source is JobSource.SESSION:
            return Recipe([Manual(say("job-step.leave-claude-session", id=job.id))])
        return super().isolate(job)

    def set_effort(self, job: Job, effort: str) -> Recipe:
        self._require(_MEASURED_SINCE)
        if any(EFFORT_VARIABLE in table(data, "env") for data in self.settings_for(job)):
            raise Refused(say("job-refused.overridden", name=EFFORT_VARIABLE))
        if job.call and EFFORT_VARIABLE in job.call.variables:  # which beats the flag
            return self.set_variable(job, EFFORT_VARIABLE, effort)
        return self.set_options(job, CallOption("--effort", effort))
