"""Codex's levers. It has no limit on steps and no longer cache."""

from auditui.agents.codex.thread import BYTES_PER_LIMIT_TOKEN
from auditui.agents.levers import Key, Levers, Projects
from auditui.model.compaction import Compaction
from auditui.model.errors import Refused
from auditui.model.setup import Server
from auditui.model.steps import Recipe, SetKey
from auditui.model.usage import Action
from auditui.wording import say

_OUTSIDE_THE_CATALOG = ("gpt-5.4-mini", "gpt-5.4")
"""A ChatGPT sign-in is not served these, and with a key they are sent every MCP schema in full."""


class CodexLevers(Levers):
    saver_commands = {
        "caveman": "npx skills add JuliusBrussee/caveman -a codex -g",
        "rtk": "brew install rtk && rtk init -g --codex",
        "context-mode": (
            "codex plugin marketplace add mksglu/context-mode && codex plugin add context-mode@context-mode"
        ),
    }
    # Its summary request is sent without tools, so it misses the cache.
    best_compaction = Compaction(summary=6000, restart=25_000, reread=15_000, steps=4)
    worst_compaction = Compaction(
        summary=10_000, restart=35_000, reread=40_000, steps=12, cached_requests=0, uncached_requests=1
    )

    def after_setting(self) -> str:
        return say("then.new-sessions-only")

    def validator(self) -> list[str]:
        return ["codex", "mcp", "list"]

    def watched_settings(self) -> dict[str, Key]:
        return {
            "ceiling": ("model_auto_compact_token_limit",),
            "goal budget": ("goals", "max_goal_token_budget"),
            "reviewer": ("approvals_reviewer",),
        }

    def is_direct(self) -> bool:
        return self.in_force(("model_provider",)) in (None, "openai")

    def allows_model(self, model: str) -> bool:
        return model not in _OUTSIDE_THE_CATALOG

    def lower_effort(self, model: str, effort: str, projects: Projects) -> Recipe:
        return self.configure({("model_reasoning_effort",): effort}, projects)

    def standard_tier(self, projects: Projects) -> Recipe:
        return self.configure({("service_tier",): "default"}, projects)

    def _server_steps(self, server: Server, projects: Projects, field: str, value: object) -> list[SetKey]:
        """In the strongest file that has an entry for the server, even one that does not say how to start it."""
        key = ("mcp_servers", server.key)
        winners = (self.winner(key, project) for project in projects or list(server.files))
        return [self.set_in(layer.file, (*key, field), value) for layer in winners if layer]

    def drop_servers(self, servers: dict[str, Projects]) -> Recipe:
        steps = []
        for name, projects in servers.items():
            steps += self._server_steps(self.install.servers[name], projects, "enabled", False)
        return self.recipe(steps)

    def filter_server(self, server: Server, tools: list[str]) -> Recipe:
        names = [tool.removeprefix(f"mcp__{server.name}__") for tool in tools]
        return self.recipe(self._server_steps(server, [], "enabled_tools", names))

    def hide_skills(self, names: list[str]) -> Recipe:
        entries = [{"name": name, "enabled": False} for name in names]
        return self.recipe([SetKey(self.install.config_file, ["skills", "config"], entries, extend=True)])

    def cap_results(self, action: Action, chars: int, projects: Projects) -> Recipe:
        return self.configure({("tool_output_token_limit",): chars // BYTES_PER_LIMIT_TOKEN}, projects)

    def limit_context(self, tokens: int, models: list[str], fixed: float, projects: Projects) -> Recipe:
        return self.configure({("model_auto_compact_token_limit",): tokens}, projects)

    def lean_subagents(self, roles: list[str], tools: list[str], projects: Projects) -> Recipe:
        return self.add_instruction(say("codex.no-inherited-history"), projects)

    def bound_goals(self, tokens: int, projects: Projects) -> Recipe:
        return self.configure({("goals", "max_goal_token_budget"): tokens}, projects)

    def stop_reviews(self, projects: Projects) -> Recipe:
        jobs = [job.name for job in self.install.jobs.values() if job.state == "on"]
        if jobs:
            raise Refused(say("codex.jobs-need-reviews", jobs=jobs))
        return self.configure({("approvals_reviewer",): "user"}, projects)
