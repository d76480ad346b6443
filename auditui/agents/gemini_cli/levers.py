"""Gemini CLI's levers. It already stops a loop at the fifth identical call."""

from auditui.agents.levers import Key, Levers, Projects
from auditui.model.compaction import Compaction
from auditui.model.setup import Server
from auditui.model.steps import Recipe, SetKey
from auditui.model.usage import Action
from auditui.wording import say

_WINDOW_TOKENS = 1_048_576
_ONLY_LOW_AND_HIGH = "gemini-3-pro"
_BUILT_IN_SUBAGENTS = ["generalist", "codebase_investigator"]


class GeminiLevers(Levers):
    instructions_name = "GEMINI.md"
    new_session = "/clear"
    # It checks only when a prompt starts, and then makes two requests: one for the summary, one to check it.
    best_compaction = Compaction(
        summary=4000, restart=20_000, reread=0, steps=0, uncached_requests=0.7, only_between_runs=True
    )
    worst_compaction = Compaction(
        summary=10_000,
        restart=35_000,
        reread=20_000,
        steps=6,
        uncached_requests=1,
        kept_share=0.35,
        only_between_runs=True,
    )

    def _add(self, key: Key, values: list[object], project: str = "") -> SetKey:
        return SetKey(self.file_to_edit(self.winner(key, project)), list(key), values, extend=True)

    def watched_settings(self) -> dict[str, Key]:
        return {"ceiling": ("model", "compressionThreshold")}

    def subagent_model(self, model: str, roles: list[str], projects: Projects) -> Recipe:
        keys = [("agents", "overrides", role, "modelConfig", "model") for role in roles or _BUILT_IN_SUBAGENTS]
        return self.configure(dict.fromkeys(keys, model), projects)

    def lower_effort(self, model: str, effort: str, projects: Projects) -> Recipe:
        if not model.startswith("gemini-3"):  # earlier models take a budget, not a level
            raise self.no_lever()
        if effort == "medium" and model.startswith(_ONLY_LOW_AND_HIGH):
            raise self.no_lever()
        config = {"generateContentConfig": {"thinkingConfig": {"thinkingLevel": effort.upper()}}}
        override = {"match": {"model": model}, "modelConfig": config}
        return self.recipe([self._add(("modelConfigs", "customOverrides"), [override], each) for each in projects])

    def drop_servers(self, servers: dict[str, Projects]) -> Recipe:
        """A project's own server is excluded in that project, and the user's in the user's settings."""
        names: dict[str, list[object]] = {}
        for name, projects in servers.items():
            server = self.install.servers[name]
            for file in dict.fromkeys(server.files.get(each) or server.files.get("") for each in projects or [""]):
                if file:
                    names.setdefault(file, []).append(server.key)
        return self.recipe(
            [SetKey(file, ["mcp", "excluded"], excluded, extend=True) for file, excluded in names.items()]
        )

    def filter_server(self, server: Server, tools: list[str]) -> Recipe:
        names = [tool.removeprefix(f"mcp_{server.name}_") for tool in tools]
        key = ("mcpServers", server.key, "includeTools")
        return self.recipe([self.set_in(file, key, names) for file in server.files.values()])

    def hide_skills(self, names: list[str]) -> Recipe:
        return self.recipe([self._add(("skills", "disabled"), [*names])])

    def cap_results(self, action: Action, chars: int, projects: Projects) -> Recipe:
        return self.configure({("tools", "truncateToolOutputThreshold"): chars}, projects)

    def limit_context(self, tokens: int, models: list[str], fixed: float, projects: Projects) -> Recipe:
        return self.configure({("model", "compressionThreshold"): round(tokens / _WINDOW_TOKENS, 3)}, projects)

    def lean_subagents(self, roles: list[str], tools: list[str], projects: Projects) -> Recipe:
        if not self.install.servers:
            raise self.no_lever()
        return self.add_instruction(say("gemini-cli.lean-subagent"), projects)
