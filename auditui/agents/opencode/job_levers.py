"""Changes to a job that calls OpenCode. An agent's `allow` would beat the user's `deny`, so only `deny` is written."""

import posixpath
import re
from collections.abc import Iterator

from auditui.agents.nested import string, table
from auditui.agents.opencode.jobs import NO_PROJECT_VARIABLE, SYNTAX, TOOL_PERMISSIONS, agent_of
from auditui.agents.system_levers import SystemJobLevers
from auditui.jobs.scripts import script_stem
from auditui.model.errors import Refused
from auditui.model.job import CallOption, Job
from auditui.model.steps import Recipe, SetKey, Step
from auditui.wording import say

_USUAL_AGENT = "build"
_EDITING_TOOLS = ("write", "apply_patch", "patch", "multiedit")
_SETTINGS = ("opencode.json", "opencode.jsonc")


class OpenCodeJobLevers(SystemJobLevers):
    syntax = SYNTAX

    def answers_in_plain_text(self, options: dict[str, list[str]]) -> bool:
        return set(options.get("--format", [])) <= {"default"} and not {"--command", "--thinking"} & set(options)

    def _project_folders(self, job: Job) -> Iterator[str]:
        """From the job's folder up to its repository's, as OpenCode looks for settings."""
        if not self.disk.exists(job.cwd):
            raise Refused(say("job-refused.unknown-folder"))
        folder = job.cwd
        while folder not in ("", "/"):
            yield folder
            if self.disk.exists(f"{folder}/.git"):
                return
            folder = posixpath.dirname(folder)

    def _changes_the_usual_agent(self, job: Job) -> bool:
        folders = [self.install.config_file.rpartition("/")[0]]
        for folder in self._project_folders(job):
            folders += [folder, f"{folder}/.opencode"]
        settings = [self.disk.config(f"{folder}/{name}") for folder in folders for name in _SETTINGS]
        for data in [self.install.config, *settings]:
            is_tuned = table(data, "agent", _USUAL_AGENT) or table(data, "mode", _USUAL_AGENT)
            if is_tuned or string(data, "default_agent") not in ("", _USUAL_AGENT):
                return True
        files = [f"{folder}/{kind}/{_USUAL_AGENT}.md" for folder in folders for kind in ("agent", "agents")]
        return any(map(self.disk.exists, files))

    def limit_tools(self, job: Job, tools: list[str], servers: dict[str, list[str]]) -> Recipe:
        agent = script_stem(job)
        present = agent_of(job.call) if job.call else ""
        # An agent of the job's own would lack the rules and the model of the one that it has.
        if present != agent and (present not in ("", _USUAL_AGENT) or self._changes_the_usual_agent(job)):
            raise Refused(say("job-refused.own-agent"))
        denied = self._denied(job, tools, servers)
        rules = table(self.install.config, "agent", agent, "permission") | dict.fromkeys(denied, "deny")
        entry = {"mode": "primary", "hidden": True, "permission": rules}
        old = table(self.install.config, "agent", agent) or None
        steps: list[Step] = [] if old == entry else [SetKey(self.install.config_file, ["agent", agent], entry, old=old)]
        steps += self.set_options(job, CallOption("--agent", agent)).steps
        return Recipe(steps, done=not steps)

    def _denied(self, job: Job, tools: list[str], servers: dict[str, list[str]]) -> list[str]:
        """A server's pattern is left out where it would also match something that stays."""
        kept = {"edit" if tool in _EDITING_TOOLS else tool for tool in tools}
        denied = [tool for tool in TOOL_PERMISSIONS if tool not in kept]
        kept_prefixes = [_tool_prefix(name) for name in servers]
        for prefix in map(_tool_prefix, self.unused_servers(job, servers)):
            if not any(name.startswith(prefix) for name in [*kept_prefixes, *tools]):
                denied.append(f"{prefix}*")
        return denied

    def drop_context(self, job: Job) -> Recipe:
        for folder in self._project_folders(job):
            # The home folder's `.opencode` is the user's, and is loaded either way.
            names = _SETTINGS if folder == "~" else (*_SETTINGS, ".opencode")
            if any(self.disk.exists(f"{folder}/{name}") for name in names):
                raise Refused(say("job-refused.project-rules"))
        recipe = self.set_variable(job, NO_PROJECT_VARIABLE, "1")
        recipe.question = say("job-question.project-rules")
        return recipe

    def set_effort(self, job: Job, effort: str) -> Recipe:
        return self.set_options(job, CallOption("--variant", effort))


def _tool_prefix(server: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", server) + "_"
