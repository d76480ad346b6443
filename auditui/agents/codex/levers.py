"""Codex's levers. It has no step limit, no pre-check and no light context of its own."""

from typing import Any

from auditui.agents.base import array
from auditui.agents.codex.logs import BYTES_PER_LIMIT_TOKEN
from auditui.agents.levers import CrontabLevers
from auditui.model import remedies as r
from auditui.model.steps import Manual, Recipe, SetKey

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
