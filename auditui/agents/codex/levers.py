"""Codex's levers. It has no step limit, no pre-check and no light context of its own."""

import json
from typing import Any

from auditui.agents.base import array
from auditui.agents.codex.logs import BYTES_PER_LIMIT_TOKEN
from auditui.agents.levers import CrontabLevers
from auditui.model import remedies as r
from auditui.model.job import Job, JobSource
from auditui.model.steps import Manual, Recipe, SetKey
from auditui.text.words import code

_NEW_THREADS = "It applies to threads that start afterwards."


class CodexLevers(CrontabLevers):
    headless = "codex exec"
    saver_commands = {
        "caveman": "npx skills add JuliusBrussee/caveman -a codex -g",
        "rtk": "brew install rtk && rtk init -g --codex",
        "context-mode": "codex plugin marketplace add mksglu/context-mode",
    }

    def _set(self, key: str, value: Any) -> Recipe:
        return self.configure({(key,): value}, _NEW_THREADS)

    def _server_key(self, name: str, key: str, value: Any) -> SetKey:
        return SetKey(self.install.servers[name].config, ["mcp_servers", name, key], value)

    def _overrides(self, job: Job, *pairs: str) -> Recipe | None:
        return self.add_flags(job, *(word for pair in pairs for word in ("-c", pair)))

    def _in_app(self, job: Job, change: str) -> Recipe | None:
        text = f"In the Codex app, open the automation {code(job.name)} and {change}."
        return Recipe([Manual(text)]) if job.source is JobSource.AGENT else None

    def _unused_servers(self, job: Job, used: dict[str, list[str]]) -> list[str]:
        servers = (server for server in self.install.servers.values() if server.scope in ("", job.cwd))
        return [f"mcp_servers.{server.name}.enabled=false" for server in servers if server.name not in used]

    def drop_servers(self, remedy: r.DropServers) -> Recipe | None:
        return Recipe([self._server_key(name, "enabled", False) for name in remedy.names], _NEW_THREADS)

    def filter_servers(self, remedy: r.FilterServers) -> Recipe | None:
        return Recipe(
            [self._server_key(name, "enabled_tools", keep) for name, keep in remedy.keep.items()], _NEW_THREADS
        )

    def hide_skills(self, remedy: r.HideSkills) -> Recipe | None:
        entries = [{"name": name, "enabled": False} for name in remedy.names]
        done = all(entry in array(self.install.config, "skills", "config") for entry in entries)
        return Recipe(
            [SetKey(self.install.config_file, ["skills", "config"], entries, extend=True)], _NEW_THREADS, done=done
        )

    def cap_results(self, remedy: r.CapResults) -> Recipe | None:
        return self._set("tool_output_token_limit", remedy.chars // BYTES_PER_LIMIT_TOKEN)

    def lower_effort(self, remedy: r.LowerEffort) -> Recipe | None:
        return self._set("model_reasoning_effort", remedy.effort)

    def standard_tier(self, _: r.StandardTier) -> Recipe | None:
        return self._set("service_tier", "default")

    def lean_subagents(self, _: r.LeanSubagents) -> Recipe | None:
        rule = 'Spawn subagents with fork_turns "none" and a task that stands alone.'
        return Recipe([Manual(f"Add this rule to `{self.install.root}/AGENTS.md`:", rule)])

    def job_tools(self, remedy: r.JobTools) -> Recipe | None:
        off = self._unused_servers(remedy.job, remedy.servers)
        return self._overrides(remedy.job, *off) if off else None

    def job_light(self, remedy: r.JobLight) -> Recipe | None:
        return self._overrides(remedy.job, "project_doc_max_bytes=0")

    def job_effort(self, remedy: r.JobEffort) -> Recipe | None:
        in_app = self._in_app(remedy.job, f"set its reasoning to {remedy.effort}")
        return in_app or self._overrides(remedy.job, f"model_reasoning_effort={json.dumps(remedy.effort)}")

    def job_model(self, remedy: r.JobModel) -> Recipe | None:
        # A model outside Codex's catalog is sent every MCP schema in full, which can cost more than it saves.
        off = [word for pair in self._unused_servers(remedy.job, remedy.servers) for word in ("-c", pair)]
        in_app = self._in_app(remedy.job, f"set its model to {remedy.model}")
        return in_app or self.add_flags(remedy.job, "--model", remedy.model, *off)

    def job_isolate(self, remedy: r.JobIsolate) -> Recipe | None:
        in_app = self._in_app(remedy.job, "make it a standalone automation, which starts a new thread each time")
        return in_app or Recipe([Manual("Take `resume` out of the job's command.")])

    def job_pause(self, remedy: r.JobPause) -> Recipe | None:
        return self._in_app(remedy.job, "pause it") or super().job_pause(remedy)
