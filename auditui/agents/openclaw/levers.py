"""OpenClaw's levers. Its schema is strict and differs by version, and an unknown key stops the gateway."""

import json
import posixpath
import shlex
from typing import Any

from auditui.agents.base import dig, strings
from auditui.agents.context import version_of
from auditui.agents.levers import Levers
from auditui.model import remedies as r
from auditui.model.steps import Manual, Recipe, SetKey, Step
from auditui.text.words import shell_path


class OpenClawLevers(Levers):
    after_file_edit = ""
    saver_commands = {
        "caveman": "npx -y github:JuliusBrussee/caveman -- --only openclaw",
        "ponytail": "clawhub install ponytail",
    }

    @property
    def _is_current(self) -> bool:
        return self.install.settings["storage"] == "sqlite"

    @property
    def _program(self) -> list[str]:
        folder = posixpath.basename(self.install.root)
        return (
            ["openclaw", "--profile", folder.removeprefix(".openclaw-")]
            if folder.startswith(".openclaw-")
            else ["openclaw"]
        )

    def _since(self, *version: int) -> bool:
        return self._is_current or version_of(self.install.version) >= version

    def _set(self, values: list[tuple[list[Any], Any]]) -> Recipe:
        steps: list[Step] = []
        for key, value in values:
            current: Any = self.install.config
            path = ""
            for part in key:
                if isinstance(part, dict):
                    position = next(n for n, entry in enumerate(current) if dig(entry, "id") == part["id"])
                    current, path = current[position], f"{path}[{position}]"
                else:
                    current, path = (
                        dig(current, part),
                        f"{path}[{json.dumps(part)}]" if "." in part else f"{path}.{part}",
                    )
            verb = ["unset", path[1:]] if value is None else ["set", path[1:], json.dumps(value), "--strict-json"]
            if current != value:
                steps.append(SetKey(self.install.config_file, key, value, via=[*self._program, "config", *verb]))
        return Recipe(steps, validator=[*self._program, "config", "validate"], done=not steps)

    def _default(self, *key: str, to: Any) -> Recipe:
        return self._set([(["agents", "defaults", *key], to)])

    def defer_schemas(self, _: r.DeferSchemas) -> Recipe | None:
        return self._set([(["tools", "toolSearch"], None)])

    def drop_servers(self, remedy: r.DropServers) -> Recipe | None:
        if self._is_current:
            return self._set([(["mcp", "servers", name, "enabled"], False) for name in remedy.names])
        denied = strings(self.install.config, "tools", "deny")
        return self._set(
            [(["tools", "deny"], list(dict.fromkeys([*denied, *(f"{name}__*" for name in remedy.names)])))]
        )

    def filter_servers(self, remedy: r.FilterServers) -> Recipe | None:
        if not self._is_current:
            return None
        keys = {name: [tool.removeprefix(f"{name}__") for tool in tools] for name, tools in remedy.keep.items()}
        return self._set([(["mcp", "servers", name, "toolFilter", "include"], tools) for name, tools in keys.items()])

    def hide_skills(self, remedy: r.HideSkills) -> Recipe | None:
        return self._set([(["skills", "entries", name, "enabled"], False) for name in remedy.names])

    def stop_loops(self, remedy: r.StopLoops) -> Recipe | None:
        # Its guard blocks at the twentieth repeat, so it does nothing for shorter loops.
        return self._set([(["tools", "loopDetection", "enabled"], True)]) if remedy.attempts > 20 else None

    def lower_effort(self, remedy: r.LowerEffort) -> Recipe | None:
        return self._default("thinkingDefault", to=remedy.effort)

    def subagent_model(self, remedy: r.SubagentModel) -> Recipe | None:
        return self._default("subagents", "model", to=remedy.model)

    def stop_chore(self, remedy: r.StopChore) -> Recipe | None:
        return (
            self._set([(["skills", "workshop", "autonomous", "mode"], "off")])
            if remedy.name == "skill review"
            else None
        )

    def status_file(self, remedy: r.StatusFile) -> Recipe | None:
        recipe = super().status_file(remedy)
        if recipe and self._is_current:
            command = f"auditui status --agent openclaw --out {shell_path(self.install.root)}/token-status"
            add = f"openclaw cron add --name token-status --every 15m --no-deliver --command {shlex.quote(command)}"
            recipe.steps[0] = Manual("Add a job that needs no model:", add)
        return recipe
