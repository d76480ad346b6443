"""Claude Code's levers. Keys that look right and do nothing are left out on purpose."""

import posixpath
import shlex
from typing import Any

from auditui.agents.context import version_of
from auditui.agents.levers import CrontabLevers
from auditui.model import remedies as r
from auditui.model.steps import Manual, Recipe, SetKey

CAP_VARIABLES = {
    "shell": "BASH_MAX_OUTPUT_LENGTH",
    "read": "CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS",
    "mcp": "MAX_MCP_OUTPUT_TOKENS",
}
_CHARS_PER_TOKEN = 4
_NEW_SESSIONS = "It applies to sessions that start afterwards."


class ClaudeLevers(CrontabLevers):
    headless = "claude -p"
    new_session = "/clear"
    saver_commands = {
        "caveman": "claude plugin marketplace add JuliusBrussee/caveman && claude plugin install caveman@caveman",
        "ponytail": "claude plugin marketplace add DietrichGebert/ponytail && claude plugin install ponytail@ponytail",
        "rtk": "brew install rtk && rtk init -g",
        "context-mode": (
            "claude plugin marketplace add mksglu/context-mode && claude plugin install context-mode@context-mode"
        ),
    }

    @property
    def _is_current(self) -> bool:
        """Keys measured on 2.1.3xx are not assumed to exist in the versions long before it."""
        return not self.install.version or version_of(self.install.version) >= (2, 1, 200)

    def _set(self, *key: str, to: Any) -> Recipe:
        return self.configure({key: to}, _NEW_SESSIONS)

    def reference_folder(self, file: str) -> str:
        # Everything under rules/ is loaded, so text from there must leave the folder.
        return posixpath.dirname(file).partition("/rules")[0] + "/references"

    def drop_servers(self, remedy: r.DropServers) -> Recipe | None:
        if not self._is_current:
            remove = " && ".join(f"claude mcp remove {shlex.quote(name)}" for name in remedy.names)
            return Recipe([Manual("Note their settings, then remove them in the project's folder:", remove)])
        # A deny rule reaches servers of every scope, plugins and connectors alike, and leaves their settings whole.
        rules = [f"mcp__{name}" for name in remedy.names]
        return Recipe([SetKey(self.install.config_file, ["permissions", "deny"], rules, extend=True)], _NEW_SESSIONS)

    def defer_schemas(self, _: r.DeferSchemas) -> Recipe | None:
        return self._set("env", "ENABLE_TOOL_SEARCH", to="true")

    def hide_skills(self, remedy: r.HideSkills) -> Recipe | None:
        if self.install.settings.get("skill listing") == "full" or not self._is_current:
            return None  # other entries would refill the listing
        return self.configure({("skillOverrides", name): "off" for name in remedy.names}, _NEW_SESSIONS)

    def cap_results(self, remedy: r.CapResults) -> Recipe | None:
        limit = remedy.chars if remedy.setting == "shell" else remedy.chars // _CHARS_PER_TOKEN
        return self._set("env", CAP_VARIABLES[remedy.setting], to=str(limit))

    def longer_cache(self, _: r.LongerCache) -> Recipe | None:
        return self._set("promptCacheTtl", to="1h") if self._is_current else None

    def lower_effort(self, remedy: r.LowerEffort) -> Recipe | None:
        return self._set("modelSettings", remedy.model, "effortLevel", to=remedy.effort) if self._is_current else None

    def standard_tier(self, _: r.StandardTier) -> Recipe | None:
        return Recipe([Manual("Switch fast mode off with `/fast` before you leave work to subagents or a schedule.")])

    def subagent_model(self, remedy: r.SubagentModel) -> Recipe | None:
        return self._set("env", "CLAUDE_CODE_SUBAGENT_MODEL", to=remedy.model)

    def lean_subagents(self, remedy: r.LeanSubagents) -> Recipe | None:
        text = "Add this to the header of each file in `.claude/agents/`, and ask for those agents by name:"
        return Recipe([Manual(text, f"tools: {', '.join(sorted({'Read', *remedy.tools}))}")])
