"""OpenCode's levers. An `allow` would beat the user's own `deny`, so a permission is only ever set to `deny`."""

import posixpath

from auditui.agents.levers import Key, Levers, Projects
from auditui.agents.nested import strings
from auditui.model.compaction import Compaction
from auditui.model.errors import Refused
from auditui.model.setup import ContextFile
from auditui.model.steps import Manual, Recipe, SetKey
from auditui.model.usage import Action
from auditui.wording import say

_BUILT_IN_SUBAGENTS = ["general", "explore"]
_RESERVED_TOKENS = 20_000
_OUTPUT_TOKENS = 32_000
"""The most that it ever asks a model for."""


class OpenCodeLevers(Levers):
    switch_model = "/models"
    rare_day_tools = ("bash", "read", "edit", "write")
    skill_tools = ("skill",)
    # Its summary request is small, since tool results are cut short in it.
    best_compaction = Compaction(
        summary=3000, restart=20_000, reread=15_000, steps=4, cached_requests=0, uncached_requests=0.1
    )
    worst_compaction = Compaction(
        summary=10_000, restart=40_000, reread=40_000, steps=12, cached_requests=0, uncached_requests=0.4
    )

    def user_instructions(self) -> str:
        """A new AGENTS.md would stop the file of another agent, which stands in for it, from loading."""
        personal = (file.path for file in self.install.files.values() if not file.project and not file.imported_by)
        return next(personal, f"{posixpath.dirname(self.install.config_file)}/{self.instructions_name}")

    def watched_settings(self) -> dict[str, Key]:
        return {"nesting": ("agent",), "instructions": ("instructions",)}

    def watched_values(self) -> dict[str, str]:
        """A provider's entry can hold a key, so only its models are looked at."""
        providers = self.in_force(("provider",))
        names = providers if isinstance(providers, dict) else {}
        limits = [self.in_force(("provider", name, "models")) for name in names]
        return super().watched_values() | {"ceiling": repr(limits)}

    def loads_any_markdown_in(self, folder: str) -> bool:
        patterns = (pattern for layer in self.install.layers for pattern in strings(layer.data, "instructions"))
        return any("*" in pattern for pattern in patterns)

    def drop_import(self, file: ContextFile) -> Recipe:
        recipe = self.recipe([SetKey(file.imported_by, ["instructions"], [file.imported_as], remove=True)])
        pointer = say("pointer.import", file=file.path)
        recipe.steps.append(Manual(say("step.add-instruction", file=self.user_instructions()), pointer))
        return recipe

    def subagent_model(self, model: str, roles: list[str], projects: Projects) -> Recipe:
        return self.configure({("agent", role, "model"): model for role in roles or _BUILT_IN_SUBAGENTS}, projects)

    def lower_effort(self, model: str, effort: str, projects: Projects) -> Recipe:
        """A variant does nothing without a model beside it, and a model there would beat every project's own."""
        if all(self.in_force(("agent", "build", "model"), project) for project in projects):
            return self.configure({("agent", "build", "variant"): effort}, projects)
        return Recipe([Manual(say("opencode.variant", effort=effort))])

    def drop_servers(self, servers: dict[str, Projects]) -> Recipe:
        steps = []
        for name, projects in servers.items():
            key = ("mcp", self.install.servers[name].key)
            for project in projects or [""]:
                steps.append(self.set_in(self.file_to_edit(self.winner(key, project)), (*key, "enabled"), False))
        return self.recipe(steps)

    def hide_skills(self, names: list[str]) -> Recipe:
        if isinstance(self.in_force(("permission", "skill")), str) or isinstance(self.in_force(("permission",)), str):
            raise Refused(say("opencode.one-rule"))
        return self.configure({("permission", "skill", name): "deny" for name in names})

    def cap_results(self, action: Action, chars: int, projects: Projects) -> Recipe:
        return self.configure({("tool_output", "max_bytes"): chars}, projects)

    def limit_context(self, tokens: int, models: list[str], fixed: float, projects: Projects) -> Recipe:
        values: dict[Key, object] = {}
        for provider, _, name in (model.partition("/") for model in models):
            limit = ("provider", provider, "models", name, "limit")
            output = self.in_force((*limit, "output")) or _OUTPUT_TOKENS
            values[*limit, "input"] = tokens + _RESERVED_TOKENS
            values[*limit, "context"] = tokens + _RESERVED_TOKENS + _OUTPUT_TOKENS
            values[*limit, "output"] = output
        if any(self.in_force(("compaction", "auto"), project) is False for project in projects):
            values["compaction", "auto"] = True
        return self.configure(values, projects)

    def lean_subagents(self, roles: list[str], tools: list[str], projects: Projects) -> Recipe:
        if "general" not in roles or not self.install.servers:
            raise self.no_lever()
        return self.add_instruction(say("opencode.lean-subagent"), projects)

    def limit_nesting(self, roles: list[str], projects: Projects) -> Recipe:
        keys = [("agent", role, "permission", "task") for role in roles or _BUILT_IN_SUBAGENTS]
        return self.configure(dict.fromkeys(keys, "deny"), projects)
