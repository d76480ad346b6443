"""Claude Code's levers. Keys that look right and do nothing are left out on purpose."""

import shlex
from typing import Any

from auditui.agents.claude_code.chain import DESKTOP_CLIENT
from auditui.agents.context import version_of
from auditui.agents.levers import Key, Levers, Projects
from auditui.agents.nested import dig
from auditui.model.errors import Refused
from auditui.model.setup import Hook, Layer
from auditui.model.steps import Manual, Recipe, SetKey, Step
from auditui.model.usage import Action, Session
from auditui.wording import say

CAP_VARIABLES = {
    Action.SHELL: "BASH_MAX_OUTPUT_LENGTH",
    Action.READ: "CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS",
    Action.MCP: "MAX_MCP_OUTPUT_TOKENS",
}
_CHARS_PER_TOKEN = 4
_MEASURED_SINCE = (2, 1, 200)
"""Keys that were measured on 2.1.3xx are not assumed to exist in the versions long before it."""
_COMPACTS_EARLY_BY = 33_000
_MOST_PROJECT_FILES = 8
"""With more projects than this, one rule in the user's settings is the smaller change."""
_OTHER_ROUTES = ("ANTHROPIC_BASE_URL", "CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY")
_WINDOW_VARIABLE = "CLAUDE_CODE_AUTO_COMPACT_WINDOW"
_EFFORT_VARIABLE = "CLAUDE_CODE_EFFORT_LEVEL"
_TURNS_VARIABLE = "CLAUDE_CODE_MAX_TURNS"
_STOP_HOOK_VARIABLE = "CLAUDE_CODE_STOP_HOOK_BLOCK_CAP"


def _local_settings(project: str) -> str:
    return f"{project}/.claude/settings.local.json"


class ClaudeLevers(Levers):
    instructions_name = "CLAUDE.md"
    new_session = "/clear"
    rare_day_tools = ("Bash", "Read", "Edit", "Write")
    skill_tools = ("Skill",)
    saver_commands = {
        "caveman": "claude plugin marketplace add JuliusBrussee/caveman && claude plugin install caveman@caveman",
        "ponytail": "claude plugin marketplace add DietrichGebert/ponytail && claude plugin install ponytail@ponytail",
        "rtk": "brew install rtk && rtk init -g",
        "context-mode": (
            "claude plugin marketplace add mksglu/context-mode && claude plugin install context-mode@context-mode"
        ),
    }

    def _is_old_version(self) -> bool:
        return bool(self.install.version) and version_of(self.install.version) < _MEASURED_SINCE

    def _require_recent_version(self) -> None:
        if self._is_old_version():
            raise Refused(say("refused.old-version", agent=self.install.title, version=self.install.version))

    def _variable(self, name: str, project: str = "") -> str:
        return str(self.in_force(("env", name), project) or self.disk.env.get(name, ""))

    def _set_variable_or_key(self, project: str, variable: str, key: Key, value: Any) -> list[SetKey]:
        """A variable beats the key, in whichever file or shell it is set."""
        if self._variable(variable, project):
            return self.set_for(project, ("env", variable), str(value))
        return self.set_for(project, key, value)

    def file_to_edit(self, layer: Layer | None) -> str:
        """A project's local file beats the one that its team shares."""
        file = super().file_to_edit(layer)
        return _local_settings(layer.project) if layer and layer.project else file

    def reaches(self, session: Session) -> bool:
        return session.client != DESKTOP_CLIENT

    def after_setting(self) -> str:
        return say("then.new-sessions-only")

    def watched_settings(self) -> dict[str, Key]:
        return {"ceiling": ("autoCompactWindow",), "stop hook": ("env", _STOP_HOOK_VARIABLE)}

    def watched_values(self) -> dict[str, str]:
        values = super().watched_values()
        by_variable = {str(dig(layer.data, "env", _WINDOW_VARIABLE) or "") for layer in self.install.layers}
        values["ceiling"] += " ".join(sorted(by_variable - {""}))
        return values

    def loads_any_markdown_in(self, folder: str) -> bool:
        return "/.claude/rules/" in f"{folder}/" or f"{folder}/".startswith(f"{self.install.root}/rules/")

    def is_direct(self) -> bool:
        return not any(map(self._variable, _OTHER_ROUTES))

    def allows_model(self, model: str) -> bool:
        allowed = self.in_force(("availableModels",))
        return not isinstance(allowed, list) or any(str(name) in model for name in allowed)

    def subagent_model(self, model: str, roles: list[str], projects: Projects) -> Recipe:
        return self.configure({("env", "CLAUDE_CODE_SUBAGENT_MODEL"): model}, projects)

    def lower_effort(self, model: str, effort: str, projects: Projects) -> Recipe:
        self._require_recent_version()
        steps = []
        for project in projects or [""]:
            general = self.winner(("effortLevel",), project)
            # A project's general key beats the user's key for one model; the user's general key does not.
            is_general = general is not None and (bool(general.project) or general.managed)
            key = ("effortLevel",) if is_general else ("modelSettings", model, "effortLevel")
            steps += self._set_variable_or_key(project, _EFFORT_VARIABLE, key, effort)
        return self.recipe(steps)

    def standard_tier(self, projects: Projects) -> Recipe:
        return Recipe([Manual(say("claude-code.fast-mode"))])

    def drop_servers(self, servers: dict[str, Projects]) -> Recipe:
        self._require_recent_version()
        rules: dict[str, list[str]] = {}
        for name, projects in servers.items():
            for file in self._files_that_deny(name, projects):
                rules.setdefault(file, []).append(f"mcp__{name}")
        # A deny rule reaches servers of every scope, plugins and connectors alike, and leaves their settings whole.
        return self.recipe(
            [SetKey(file, ["permissions", "deny"], denied, extend=True) for file, denied in rules.items()]
        )

    def _files_that_deny(self, name: str, projects: Projects) -> list[str]:
        """A rule in the user's settings would also hit every project that was not worked on in the period."""
        present = [project for project in projects if self.disk.exists(project)]
        is_only_the_users = not any(self.install.servers[name].files)
        if is_only_the_users and not 0 < len(present) <= _MOST_PROJECT_FILES:
            return [self.install.config_file]
        return [_local_settings(project) for project in present]

    def defer_schemas(self, projects: Projects) -> Recipe:
        if any(self._variable("CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS", project) for project in ["", *projects]):
            raise Refused(say("claude-code.betas-off"))
        recipe = self.configure({("env", "ENABLE_TOOL_SEARCH"): "true"}, projects)
        doubts = []
        # Unless a setting switched it off, Claude Code did so itself, as it does behind a gateway.
        if not self.is_direct() or not self._variable("ENABLE_TOOL_SEARCH"):
            doubts.append(say("claude-code.gateway"))
        if self._limits_turns(projects):
            doubts.append(say("claude-code.turn-limit"))
        recipe.question = " ".join(doubts)
        return recipe

    def _limits_turns(self, projects: Projects) -> bool:
        calls = [job.call for job in self.install.jobs.values() if job.call and job.state == "on"]
        in_a_job = any("--max-turns" in call.options or _TURNS_VARIABLE in call.variables for call in calls)
        return in_a_job or any(self._variable(_TURNS_VARIABLE, project) for project in ["", *projects])

    def hide_skills(self, names: list[str]) -> Recipe:
        self._require_recent_version()
        if self.install.settings.get("skill listing") == "full":
            raise Refused(say("claude-code.full-listing"))
        steps = []
        for name in names:
            project, _, _ = self.install.skills[name].path.partition("/.claude/skills/")
            is_the_users = self.install.skills[name].path.startswith(self.install.root + "/")
            file = self.install.config_file if is_the_users else _local_settings(project)
            if self.in_force(("skillOverrides", name), project) != "off":
                steps.append(self.set_in(file, ("skillOverrides", name), "off"))
        return self.recipe(steps)

    def cap_results(self, action: Action, chars: int, projects: Projects) -> Recipe:
        limit = chars if action is Action.SHELL else chars // _CHARS_PER_TOKEN
        return self.configure({("env", CAP_VARIABLES[action]): str(limit)}, projects)

    def limit_context(self, tokens: int, models: list[str], fixed: float, projects: Projects) -> Recipe:
        steps = []
        for project in projects or [""]:
            window = tokens + _COMPACTS_EARLY_BY
            if self._is_old_version():
                steps += self.set_for(project, ("env", _WINDOW_VARIABLE), str(window))
            else:
                steps += self._set_variable_or_key(project, _WINDOW_VARIABLE, ("autoCompactWindow",), window)
            if self.in_force(("autoCompactEnabled",), project) is False:
                steps += self.set_for(project, ("autoCompactEnabled",), True)
        return self.recipe(steps)

    def longer_cache(self, models: list[str], projects: Projects) -> Recipe:
        self._require_recent_version()
        return self.configure({("promptCacheTtl",): "1h"}, projects)

    def lean_subagents(self, roles: list[str], tools: list[str], projects: Projects) -> Recipe:
        """Only a subagent that the user defined has a file to edit."""
        folders = [self.install.root, *(f"{project}/.claude" for project in projects)]
        files = [f"{folder}/agents/{role}.md" for folder in folders for role in roles]
        line = f"tools: {', '.join(sorted({'Read', *tools}))}"
        steps: list[Step] = [
            Manual(say("claude-code.subagent-tools", file=file), line) for file in files if self.disk.exists(file)
        ]
        if not steps:
            raise Refused(say("claude-code.built-in-subagents"))
        return Recipe(steps)

    def limit_stop_hook(self, blocks: int, projects: Projects) -> Recipe:
        self._require_recent_version()
        return self.configure({("env", _STOP_HOOK_VARIABLE): str(blocks)}, projects)

    def disable_plugin(self, hook: Hook) -> Recipe:
        if not hook.plugin:
            return super().disable_plugin(hook)
        return Recipe([Manual(say("step.run"), f"claude plugin disable {shlex.quote(hook.plugin)}")])
