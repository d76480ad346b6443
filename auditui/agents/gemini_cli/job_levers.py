"""Changes to a job that calls Gemini CLI."""

from auditui.agents.gemini_cli.jobs import SERVERS_FLAG, SYNTAX
from auditui.agents.nested import dig
from auditui.agents.system_levers import SystemJobLevers, listed
from auditui.model.job import CallOption, Job
from auditui.model.steps import Recipe

_NO_SERVER = "none"
"""The list cannot be empty, so a name that no server has stands for none."""


class GeminiJobLevers(SystemJobLevers):
    syntax = SYNTAX

    def answers_in_plain_text(self, options: dict[str, list[str]]) -> bool:
        return set(options.get("--output-format", [])) <= {"text"}

    def is_sandboxed(self, job: Job) -> bool:
        given = {*job.call.options, *job.call.variables} if job.call else set()
        in_settings = any(dig(data, "tools", "sandbox") for data in self.settings_for(job))
        return in_settings or bool({"-s", "--sandbox", "GEMINI_SANDBOX"} & given)

    def limit_tools(self, job: Job, tools: list[str], servers: dict[str, list[str]]) -> Recipe:
        # The flag beats the settings' own lists, so it names only servers that are on.
        kept = [server.key or name for name, server in self.install.servers.items() if name in servers]
        if job.call and SERVERS_FLAG in job.call.options:
            kept = [name for name in kept if name in listed(job.call.options[SERVERS_FLAG])]
        return self.set_options(job, CallOption(SERVERS_FLAG, ",".join(kept) or _NO_SERVER))
