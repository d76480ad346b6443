"""Hermes's levers. Its `config set` stores lists as strings, so settings are edited in the file."""

from auditui.agents.hermes.logs import REVIEW
from auditui.agents.levers import Key, Levers, Projects
from auditui.agents.nested import number
from auditui.model.compaction import Compaction
from auditui.model.errors import Refused
from auditui.model.setup import Server
from auditui.model.steps import Manual, Recipe, SetKey
from auditui.model.usage import Action
from auditui.wording import say

_TITLES = "title generation"
_LEAST_SHARE = 0.75
_LARGE_WINDOW = 512_000
"""In a smaller window, compression never starts before the least share of it."""
_FILE_CHARS_PER_WINDOW_TOKEN = 0.24
_IDENTICAL_FAILURES = 3


class HermesLevers(Levers):
    instructions_name = "SOUL.md"
    rare_day_tools = ("terminal", "read_file", "send_message")
    skill_tools = ("skill_view",)
    saver_commands = {
        "caveman": "npx -y github:JuliusBrussee/caveman -- --only hermes",
        "ponytail": "hermes plugins install DietrichGebert/ponytail --enable",
        "rtk": "brew install rtk && rtk init --agent hermes",
    }
    # It keeps the first and the newest messages, and cuts old results before it asks for the summary.
    best_compaction = Compaction(
        summary=3000, restart=45_000, reread=0, steps=0, cached_requests=0, uncached_requests=0.05, kept_share=0.25
    )
    worst_compaction = Compaction(
        summary=8000, restart=60_000, reread=20_000, steps=6, cached_requests=0, uncached_requests=0.3, kept_share=0.5
    )

    @property
    def _is_after_0_19(self) -> bool:
        return self.install.settings["schema"] == "newer"

    def after_setting(self) -> str:
        return say("hermes.restart")

    def watched_settings(self) -> dict[str, Key]:
        return {"ceiling": ("compression",), "cache lifetime": ("prompt_caching", "cache_ttl")}

    def is_direct(self) -> bool:
        """A model is logged without its provider only on a custom endpoint."""
        return False

    def subagent_model(self, model: str, roles: list[str], projects: Projects) -> Recipe:
        return self.configure({("delegation", "model"): model.partition("/")[2] or model})

    def lower_effort(self, model: str, effort: str, projects: Projects) -> Recipe:
        name = model.partition("/")[2] or model
        if self.in_force(("agent", "reasoning_overrides", name)):
            return self.configure({("agent", "reasoning_overrides", name): effort})
        return self.configure({("agent", "reasoning_effort"): effort})

    def drop_servers(self, servers: dict[str, Projects]) -> Recipe:
        return self.configure({("mcp_servers", self.install.servers[name].key, "enabled"): False for name in servers})

    def filter_server(self, server: Server, tools: list[str]) -> Recipe:
        names = [tool.removeprefix(f"mcp__{server.name}__").removeprefix(f"mcp_{server.name}_") for tool in tools]
        return self.configure({("mcp_servers", server.key, "tools", "include"): names})

    def defer_schemas(self, projects: Projects) -> Recipe:
        recipe = self.configure({("tools", "tool_search", "enabled"): "on"})
        recipe.question = say("question.unseen-tools", servers=list(self.install.servers))
        return recipe

    def hide_skills(self, names: list[str]) -> Recipe:
        return self.recipe([SetKey(self.install.config_file, ["skills", "disabled"], names, extend=True)])

    def cap_results(self, action: Action, chars: int, projects: Projects) -> Recipe:
        key = ("tool_output", "max_bytes") if action is Action.SHELL else ("file_read_max_chars",)
        return self.configure({key: chars})

    def stop_loops(self, longest: int) -> Recipe:
        guard = "tool_loop_guardrails"
        values: dict[Key, object] = {
            (guard, "hard_stop_enabled"): True,
            (guard, "hard_stop_after", "exact_failure"): _IDENTICAL_FAILURES,
        }
        return self.configure(values)

    def limit_context(self, tokens: int, models: list[str], fixed: float, projects: Projects) -> Recipe:
        if self.in_force(("compression", "enabled")) is False:
            raise Refused(say("hermes.compression-off"))
        if self._is_after_0_19:
            return self.configure({("compression", "threshold_tokens"): tokens})
        window = number(self.in_force(("model", "context_length")))
        if window < _LARGE_WINDOW:
            return self._shrink_window(tokens)
        return self.configure({("compression", "threshold"): round(tokens / window, 3)})

    def _shrink_window(self, tokens: int) -> Recipe:
        # The share applies to what is left once the longest answer is set aside.
        window = round(tokens / _LEAST_SHARE + number(self.in_force(("model", "max_tokens"))))
        # The cap on context files follows the window, unless it is set.
        file_cap = self.in_force(("context_file_max_chars",)) or window * _FILE_CHARS_PER_WINDOW_TOKEN
        for file in self.install.files.values():
            if len(file.sent) > file_cap:
                raise Refused(say("hermes.window-cuts-file", file=file.path))
        if isinstance(self.in_force(("model",)), str):
            raise self.no_lever()
        recipe = self.configure({("model", "context_length"): window, ("compression", "threshold"): _LEAST_SHARE})
        recipe.question = say("hermes.one-window", tokens=window)
        return recipe

    def longer_cache(self, models: list[str], projects: Projects) -> Recipe:
        return self.configure({("prompt_caching", "cache_ttl"): "1h"})

    def has_cache_switch(self, model: str) -> bool:
        return "claude" in model and self.in_force(("model", "provider")) == "custom"

    def use_the_cache(self, model: str) -> Recipe:
        if not self.has_cache_switch(model):
            return super().use_the_cache(model)
        step = Manual(say("hermes.cache-marks", file=self.install.config_file), "api_mode: anthropic_messages")
        return Recipe([step], self.after_setting())

    def stop_chore(self, name: str) -> Recipe:
        if name == REVIEW:
            return self.configure({("skills", "creation_nudge_interval"): 0, ("memory", "nudge_interval"): 0})
        if name == _TITLES:
            return self.configure({("auxiliary", "title_generation", "enabled"): False})
        raise self.no_lever()
