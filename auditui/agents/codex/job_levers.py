"""Changes to a job that calls Codex. They are `-c` settings, which beat every file and every profile."""

import re

from auditui.agents.codex.jobs import CONTEXT_KEY, EFFORT_KEY, SYNTAX, overrides
from auditui.agents.system_levers import SystemJobLevers
from auditui.model.errors import Refused
from auditui.model.job import CallOption, Job, JobSource
from auditui.model.steps import Manual, Recipe
from auditui.wording import say


class CodexJobLevers(SystemJobLevers):
    syntax = SYNTAX

    def answers_in_plain_text(self, options: dict[str, list[str]]) -> bool:
        # A resumed thread reads its input only when it is given no prompt.
        flags = {"--json", "--output-last-message", "--output-schema", "--cloud", "resume", "fork"}
        return not flags & set(options)

    def is_sandboxed(self, job: Job) -> bool:
        options = job.call.options if job.call else {}
        if {"--yolo", "--dangerously-bypass-approvals-and-sandbox"} & set(options):
            return False
        modes = [data["sandbox_mode"] for data in self.settings_for(job) if "sandbox_mode" in data]
        modes += options.get("--sandbox", [])
        return not modes or modes[-1] != "danger-full-access" or "--profile" in options

    def by_hand(self, job: Job, change: str) -> Recipe:
        return Recipe([Manual(say("job-step.in-codex-app", name=job.name, change=change))])

    def _override(self, job: Job, settings: dict[str, str]) -> Recipe:
        given = overrides(job.call) if job.call else {}
        changed = [f"{key}={value}" for key, value in settings.items() if given.get(key) != value]
        return self.set_options(job, *(CallOption("-c", setting, adds=True) for setting in changed))

    def limit_tools(self, job: Job, tools: list[str], servers: dict[str, list[str]]) -> Recipe:
        settings = {}
        for server in (self.install.servers[name] for name in self.unused_servers(job, servers)):
            name = server.key or server.name
            if not re.fullmatch(r"[\w-]+", name):
                raise Refused(say("job-refused.needs-quotes"))
            settings[f"mcp_servers.{name}.enabled"] = "false"
            # Codex does not start with a server that has neither, as would be left once the user removes this one.
            if server.command:
                settings[f"mcp_servers.{name}.command"] = "off"
            else:
                settings[f"mcp_servers.{name}.url"] = "http://off.invalid"
        return self._override(job, settings)

    def drop_context(self, job: Job) -> Recipe:
        return self._override(job, {CONTEXT_KEY: "0"})

    def set_effort(self, job: Job, effort: str) -> Recipe:
        if job.source is JobSource.AGENT:
            return self.by_hand(job, say("job-step.effort", effort=effort))
        return self._override(job, {EFFORT_KEY: effort})

    def set_model(self, job: Job, model: str) -> Recipe:
        if job.call and "model" in overrides(job.call) and "--model" not in job.call.options:
            return self._override(job, {"model": model})
        return super().set_model(job, model)
