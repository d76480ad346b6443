"""Hermes's levers. Its `config set` stores lists as strings, so settings are edited in the file."""

from typing import Any

from auditui.agents.hermes.logs import REVIEW
from auditui.agents.levers import Levers
from auditui.model import remedies as r
from auditui.model.steps import Recipe, SetKey, Step

_RESTART = "Restart the gateway, then type `/new` in each chat."
_AT_ONCE = "The gateway picks it up at once."


def _bare(model: str) -> str:
    """Hermes names the provider apart from the model."""
    return model.partition("/")[2] or model


class HermesLevers(Levers):
    after_file_edit = "Type `/new` in each chat: a running session keeps the old text."
    saver_commands = {
        "caveman": "npx -y github:JuliusBrussee/caveman -- --only hermes",
        "ponytail": "hermes plugins install DietrichGebert/ponytail --enable",
        "rtk": "brew install rtk && rtk init --agent hermes",
    }

    def _set(self, values: dict[tuple[str, ...], Any]) -> Recipe:
        return self.configure(values, _RESTART)

    def drop_servers(self, remedy: r.DropServers) -> Recipe | None:
        return self._set({("mcp_servers", name, "enabled"): False for name in remedy.names})

    def filter_servers(self, remedy: r.FilterServers) -> Recipe | None:
        keep = {
            name: [tool.removeprefix(f"mcp__{name}__").removeprefix(f"mcp_{name}_") for tool in tools]
            for name, tools in remedy.keep.items()
        }
        return self._set({("mcp_servers", name, "tools", "include"): tools for name, tools in keep.items()})

    def defer_schemas(self, _: r.DeferSchemas) -> Recipe | None:
        return self._set({("tools", "tool_search", "enabled"): "on"})

    def hide_skills(self, remedy: r.HideSkills) -> Recipe | None:
        step: Step = SetKey(self.install.config_file, ["skills", "disabled"], remedy.names, extend=True)
        return Recipe([step], _RESTART)

    def cap_results(self, remedy: r.CapResults) -> Recipe | None:
        return self._set(
            {("tool_output", "max_bytes") if remedy.setting == "shell" else ("file_read_max_chars",): remedy.chars}
        )

    def stop_loops(self, _: r.StopLoops) -> Recipe | None:
        guard = "tool_loop_guardrails"
        return self._set({(guard, "hard_stop_enabled"): True, (guard, "hard_stop_after", "exact_failure"): 2})

    def fresh_sessions(self, remedy: r.FreshSessions) -> Recipe | None:
        recipe = super().fresh_sessions(remedy)
        if (
            recipe
            and self.install.settings["session reset"] in ("", "none")
            and self.install.settings["schema"] == "current"
        ):
            daily = self._set({("session_reset", "mode"): "daily", ("session_reset", "at_hour"): 4})
            return Recipe([*daily.steps, *recipe.steps], "Restart the gateway.")
        return recipe

    def lower_effort(self, remedy: r.LowerEffort) -> Recipe | None:
        return self._set({("agent", "reasoning_effort"): remedy.effort})

    def subagent_model(self, remedy: r.SubagentModel) -> Recipe | None:
        return self._set({("delegation", "model"): _bare(remedy.model)})

    def stop_chore(self, remedy: r.StopChore) -> Recipe | None:
        if remedy.name == REVIEW:
            return self._set({("skills", "creation_nudge_interval"): 0, ("memory", "nudge_interval"): 0})
        return (
            self._set({("auxiliary", "title_generation", "enabled"): False})
            if remedy.name == "title generation"
            else None
        )
