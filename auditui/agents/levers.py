"""The settings that can be changed on an agent. Each agent's subclass gives the exact steps of those that it has."""

from typing import Any, ClassVar

from auditui.agents.nested import dig
from auditui.agents.text_levers import TextLevers
from auditui.model.compaction import Compaction
from auditui.model.errors import Refused
from auditui.model.setup import Hook, Layer, Server
from auditui.model.steps import Manual, Recipe, SetKey, Step
from auditui.model.usage import Action, Session
from auditui.text.words import shell_line
from auditui.wording import say

Key = tuple[str, ...]
Projects = list[str]
"""The folders whose sessions a change must reach."""

_MAKERS = ("anthropic", "openai", "openai-codex", "google", "gemini", "claude-cli")
_ROUTES_WITH_DOTS = ("openrouter", "github-copilot", "copilot")


class Levers(TextLevers):
    """A lever raises `Refused`, with the reason, when it cannot make its change exactly."""

    new_session = "/new"
    switch_model = "/model"
    rare_day_tools: tuple[str, ...] = ()
    """A job keeps these whether or not it called them: they are how it raises an alarm and makes a repair."""
    skill_tools: tuple[str, ...] = ()
    saver_commands: ClassVar[dict[str, str]] = {}
    best_compaction = Compaction(summary=6000, restart=50_000, reread=15_000, steps=4)
    worst_compaction = Compaction(summary=10_000, restart=60_000, reread=40_000, steps=12)
    """Both were replayed on real logs of coding sessions."""

    def no_lever(self) -> Refused:
        return Refused(say("refused.no-setting", agent=self.install.title))

    def reaches(self, session: Session) -> bool:
        """A session that ran on another agent takes that one's settings."""
        return not session.ran_on

    # Finding the layer that wins

    def winner(self, key: Key, project: str) -> Layer | None:
        """The strongest file that sets this key for sessions in this project."""
        layers = (layer for layer in reversed(self.install.layers) if layer.project in ("", project))
        return next((layer for layer in layers if dig(layer.data, *key) is not None), None)

    def in_force(self, key: Key, project: str = "") -> Any:
        layer = self.winner(key, project)
        return dig(layer.data, *key) if layer else None

    def file_to_edit(self, layer: Layer | None) -> str:
        """Where a value beats this layer's."""
        if layer and layer.managed:
            raise Refused(say("refused.managed", file=layer.file))
        return layer.file if layer else self.install.config_file

    def set_in(self, file: str, key: Key, value: Any) -> SetKey:
        old = next((dig(layer.data, *key) for layer in self.install.layers if layer.file == file), None)
        return SetKey(file, list(key), value, old=old)

    def set_for(self, project: str, key: Key, value: Any) -> list[SetKey]:
        if self.in_force(key, project) == value:
            return []
        return [self.set_in(self.file_to_edit(self.winner(key, project)), key, value)]

    def _refuse_if_managed(self, step: SetKey) -> None:
        """An administrator's file is never edited, and its value beats any other. Lists that are added to add up."""
        key = [part for part in step.key if isinstance(part, str)]
        for layer in (layer for layer in self.install.layers if layer.managed):
            is_overruled = not (step.extend or step.remove) and dig(layer.data, *key) is not None
            if step.file == layer.file or is_overruled:
                raise Refused(say("refused.managed", file=layer.file))

    def recipe(self, steps: list[SetKey]) -> Recipe:
        """No steps mean that the set-up already says so."""
        unique: list[Step] = []
        for step in steps:
            self._refuse_if_managed(step)
            if step not in unique:
                is_new = step.file != self.install.config_file and not self.disk.exists(step.file)
                guards = self.keep_out_of_git(step.file) if is_new else []
                unique += [guard for guard in guards if guard not in unique]
                unique.append(step)
        return Recipe(unique, self.after_setting(), self.validator(), done=not steps)

    def configure(self, values: dict[Key, Any], projects: Projects | None = None) -> Recipe:
        steps = []
        for project in projects or [""]:
            for key, value in values.items():
                steps += self.set_for(project, key, value)
        return self.recipe(steps)

    def after_setting(self) -> str:
        return say("then.restart", agent=self.install.title)

    def validator(self) -> list[str]:
        """The agent's own command that fails on settings which it cannot start with."""
        return []

    def watched_settings(self) -> dict[str, Key]:
        """The keys that levers change, by the names under which a later audit looks for a change."""
        return {}

    def watched_values(self) -> dict[str, str]:
        values = {}
        for name, key in self.watched_settings().items():
            found = [dig(layer.data, *key) for layer in self.install.layers]
            values[name] = repr(sorted({repr(value) for value in found if value is not None}))
        return values

    # Models

    def route_name(self, model: str, sibling: str) -> str:
        """The sibling as the route of this logged model spells it; empty where that is not known."""
        provider, _, name = model.partition("/")
        if not name:
            return sibling if self.is_direct() and model.startswith(sibling.partition("-")[0]) else ""
        if provider in _MAKERS:
            return f"{provider}/{sibling}"
        if provider in _ROUTES_WITH_DOTS:
            family, _, last = sibling.rpartition("-")
            dotted = f"{family}.{last}" if family[-1:].isdigit() and last.isdigit() else sibling
            return f"{model.rpartition('/')[0]}/{dotted}"
        return ""

    def is_direct(self) -> bool:
        """Whether a model with no provider in its name is reached at its maker's, and not through a gateway."""
        return True

    def allows_model(self, model: str) -> bool:
        return True

    def use_model(self, model: str) -> Recipe:
        name = model.partition("/")[2] or model
        return Recipe([Manual(say("step.switch-model", command=self.switch_model, model=name))])

    def subagent_model(self, model: str, roles: list[str], projects: Projects) -> Recipe:
        raise self.no_lever()

    def lower_effort(self, model: str, effort: str, projects: Projects) -> Recipe:
        raise self.no_lever()

    def standard_tier(self, projects: Projects) -> Recipe:
        raise self.no_lever()

    # What every request carries

    def drop_servers(self, servers: dict[str, Projects]) -> Recipe:
        """Each server's name, with the projects in which it idled."""
        raise self.no_lever()

    def filter_server(self, server: Server, tools: list[str]) -> Recipe:
        """`tools` are spelt as in the logs."""
        raise self.no_lever()

    def defer_schemas(self, projects: Projects) -> Recipe:
        raise self.no_lever()

    def hide_skills(self, names: list[str]) -> Recipe:
        raise self.no_lever()

    # Sessions

    def cap_results(self, action: Action, chars: int, projects: Projects) -> Recipe:
        raise self.no_lever()

    def stop_loops(self, longest: int) -> Recipe:
        """`longest` is the most identical failures that were seen in a row."""
        raise self.no_lever()

    def limit_context(self, tokens: int, models: list[str], fixed: float, projects: Projects) -> Recipe:
        """Compact when a prompt reaches about `tokens`. `fixed` is the size of the part that every prompt has."""
        raise self.no_lever()

    def longer_cache(self, models: list[str], projects: Projects) -> Recipe:
        raise self.no_lever()

    def has_cache_switch(self, model: str) -> bool:
        """Whether a setting of the agent's is why this route never caches. Else it takes another provider."""
        return False

    def use_the_cache(self, model: str) -> Recipe:
        return Recipe([Manual(say("step.route-with-cache", model=model))])

    def fresh_sessions(self) -> Recipe:
        return Recipe([Manual(say("step.new-session", command=self.new_session))])

    # Spend that nobody asked for

    def lean_subagents(self, roles: list[str], tools: list[str], projects: Projects) -> Recipe:
        raise self.no_lever()

    def limit_nesting(self, roles: list[str], projects: Projects) -> Recipe:
        return self.add_instruction(say("instruction.no-nesting"), projects)

    def stop_chore(self, name: str) -> Recipe:
        raise self.no_lever()

    def limit_stop_hook(self, blocks: int, projects: Projects) -> Recipe:
        raise self.no_lever()

    def bound_goals(self, tokens: int, projects: Projects) -> Recipe:
        """`tokens` count uncached input and output."""
        raise self.no_lever()

    def stop_reviews(self, projects: Projects) -> Recipe:
        raise self.no_lever()

    def stop_echoes(self, projects: Projects) -> Recipe:
        return self.add_instruction(say("instruction.no-echo"), projects)

    def disable_plugin(self, hook: Hook) -> Recipe:
        return Recipe([Manual(say("step.remove-hook", event=hook.event, file=hook.file))])

    # Habits and add-ons

    def answer_from_status(self, projects: Projects) -> Recipe:
        command = shell_line(["auditui", "status", "--agent", self.install.agent])
        return self.add_instruction(say("instruction.status", command=command), projects)

    def install_saver(self, name: str) -> Recipe:
        if name not in self.saver_commands or (self.install.on_windows and "brew" in self.saver_commands[name]):
            raise self.no_lever()
        return Recipe([Manual(say("step.install-saver"), self.saver_commands[name])])
