"""OpenCode's levers. It has no scheduler, and its step limit does not stop a loop."""

from auditui.agents.base import string, strings
from auditui.agents.levers import CrontabLevers
from auditui.model import remedies as r
from auditui.model.steps import Manual, Recipe, SetKey

_RESTART = "Restart OpenCode."


class OpenCodeLevers(CrontabLevers):
    headless = "opencode run"

    def drop_import(self, remedy: r.DropImport) -> Recipe | None:
        file = remedy.file
        kept = [
            entry
            for entry in strings(self.install.raw.get(file.imported_by), "instructions")
            if entry != file.imported_as
        ]
        pointer = Manual(
            "Mention it in AGENTS.md, so that the agent can open it when needed:",
            f"See {file.path} when a task needs it.",
        )
        return Recipe([SetKey(file.imported_by, ["instructions"], kept), pointer], _RESTART)

    def drop_servers(self, remedy: r.DropServers) -> Recipe | None:
        return Recipe(
            [SetKey(self.install.servers[name].config, ["mcp", name, "enabled"], False) for name in remedy.names],
            _RESTART,
        )

    def hide_skills(self, remedy: r.HideSkills) -> Recipe | None:
        return self.configure({("permission", "skill", name): "deny" for name in remedy.names}, _RESTART)

    def cap_results(self, remedy: r.CapResults) -> Recipe | None:
        return self.configure({("tool_output", "max_bytes"): remedy.chars}, _RESTART)

    def lower_effort(self, remedy: r.LowerEffort) -> Recipe | None:
        # A variant does nothing without a model beside it, and which ones exist depends on the model.
        model = string(self.install.config, "agent", "build", "model") or remedy.model
        return self.configure({("agent", "build", "model"): model, ("agent", "build", "variant"): "low"}, _RESTART)

    def subagent_model(self, remedy: r.SubagentModel) -> Recipe | None:
        return self.configure({("agent", name, "model"): remedy.model for name in ("general", "explore")}, _RESTART)

    def lean_subagents(self, _: r.LeanSubagents) -> Recipe | None:
        rule = "For reading and searching, use the explore subagent: general is sent every MCP tool."
        return Recipe([Manual("Add this rule to AGENTS.md:", rule)])
