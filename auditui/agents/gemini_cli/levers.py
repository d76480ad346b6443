"""Gemini CLI's levers. It has no scheduler, and already stops a loop at the fifth identical call."""

from auditui.agents.levers import CrontabLevers
from auditui.model import remedies as r
from auditui.model.steps import Manual, Recipe, SetKey

_RESTART = "Restart Gemini CLI."


class GeminiLevers(CrontabLevers):
    headless = "gemini -p"
    new_session = "/clear"

    def _add(self, key: list[str | dict[str, str]], values: list[object]) -> Recipe:
        return Recipe([SetKey(self.install.config_file, key, values, extend=True)], _RESTART)

    def drop_servers(self, remedy: r.DropServers) -> Recipe | None:
        return self._add(["mcp", "excluded"], [*remedy.names])

    def filter_servers(self, remedy: r.FilterServers) -> Recipe | None:
        keep = {name: [tool.removeprefix(f"mcp_{name}_") for tool in tools] for name, tools in remedy.keep.items()}
        return Recipe(
            [
                SetKey(self.install.servers[name].config, ["mcpServers", name, "includeTools"], tools)
                for name, tools in keep.items()
            ],
            _RESTART,
        )

    def hide_skills(self, remedy: r.HideSkills) -> Recipe | None:
        return self._add(["skills", "disabled"], [*remedy.names])

    def cap_results(self, remedy: r.CapResults) -> Recipe | None:
        return self.configure({("tools", "truncateToolOutputThreshold"): remedy.chars}, _RESTART)

    def lower_effort(self, remedy: r.LowerEffort) -> Recipe | None:
        if not remedy.model.startswith("gemini-3"):  # earlier models take a budget, not a level
            return None
        config = {"generateContentConfig": {"thinkingConfig": {"thinkingLevel": "LOW"}}}
        return self._add(
            ["modelConfigs", "customOverrides"], [{"match": {"model": remedy.model}, "modelConfig": config}]
        )

    def subagent_model(self, remedy: r.SubagentModel) -> Recipe | None:
        agents = ("generalist", "codebase_investigator")
        return self.configure(
            {("agents", "overrides", name, "modelConfig", "model"): remedy.model for name in agents}, _RESTART
        )

    def lean_subagents(self, _: r.LeanSubagents) -> Recipe | None:
        rule = "For reading and searching, use codebase_investigator: generalist is sent every MCP tool."
        return Recipe([Manual("Add this rule to GEMINI.md:", rule)])
