"""OpenClaw's levers. Its schema is strict and differs by version, and an unknown key stops the gateway."""

import posixpath
from typing import Any

from msgspec.structs import replace

from auditui.agents.levers import Key, Levers, Projects
from auditui.agents.nested import array, dig, string, strings, table
from auditui.model.compaction import Compaction
from auditui.model.errors import Refused
from auditui.model.setup import Server
from auditui.model.steps import Recipe, SetKey, Step
from auditui.wording import say

Path = list[str | dict[str, str]]

_DEFAULTS = ("agents", "defaults")
_RESERVED_TOKENS = 20_000
_TRANSCRIPT_BYTES_PER_TOKEN = 5.5
"""Real chats of over 200,000 tokens had 5 to 6.2. One of many short turns has far more."""
_KILOBYTE = 1024
_FULL_RESULTS_FROM = 200_000
"""With a smaller window, it cuts each tool result at half the length."""
_CACHE_KEY = ("params", "cacheRetention")
_OLD_WINDOW_SHARE = 0.63
"""Before SQLite, it compacts at this share of `contextTokens`."""
_GUARD_BLOCKS_AT = 20
_SKILL_REVIEW = "skill review"
_INCLUDE_DEPTH = 10
_PROFILE_PREFIX = ".openclaw-"


def program_for(root: str) -> list[str]:
    """The start of a command for the install in this folder."""
    folder = posixpath.basename(root)
    if folder.startswith(_PROFILE_PREFIX):
        return ["openclaw", "--profile", folder.removeprefix(_PROFILE_PREFIX)]
    return ["openclaw"]


def _value(data: Any, path: Path) -> Any:
    for part in path:
        if isinstance(part, str):
            data = dig(data, part)
        else:
            data = next((entry for entry in array(data) if dig(entry, "id") == part["id"]), None)
    return data


class OpenClawLevers(Levers):
    running_sessions_keep_old_text = False
    rare_day_tools = ("exec", "process", "read", "write", "edit", "message")
    saver_commands = {
        "caveman": "npx -y github:JuliusBrussee/caveman -- --only openclaw",
        "ponytail": "clawhub install ponytail",
    }
    # It compacts between turns, and may first send the whole chat once more, uncached, to update its memory.
    best_compaction = Compaction(summary=3000, restart=50_000, reread=0, steps=0, only_between_runs=True)
    worst_compaction = Compaction(
        summary=8000,
        restart=70_000,
        reread=20_000,
        steps=6,
        cached_requests=0,
        uncached_requests=1,
        only_between_runs=True,
    )

    @property
    def _is_current(self) -> bool:
        return self.install.settings["storage"] == "sqlite"

    def in_force(self, key: Key, project: str = "") -> Any:
        return dig(self.install.config, *key)

    def set_for(self, project: str, key: Key, value: Any) -> list[SetKey]:
        return self._set(list(key), self.in_force(key), value)

    def _set(self, path: Path, old: Any, value: Any) -> list[SetKey]:
        return [] if old == value else [SetKey(self.install.config_file, path, value, old=old)]

    def _agents_in(self, projects: Projects) -> list[tuple[Path, dict[str, Any]]]:
        """Where the entry of each agent that works in these folders is, and what it holds."""
        entries: dict[str, tuple[Path, dict[str, Any]]] = {}
        for entry in array(self.install.config, "agents", "list"):
            name = str(dig(entry, "id"))
            entries[name] = ["agents", "list", {"id": name}], table(entry)
        for name, entry in table(self.install.config, "agents", "entries").items():
            entries[name] = ["agents", "entries", name], table(entry)
        return [entry for name, entry in entries.items() if self.install.workspaces.get(name) in projects]

    def _set_for_agents(self, key: Key, value: Any, projects: Projects) -> Recipe:
        """An agent's own key beats the shared one, which is changed only for agents that have none."""
        agents = self._agents_in(projects)
        steps = []
        for path, entry in agents:
            if dig(entry, *key) is not None:
                steps += self._set([*path, *key], dig(entry, *key), value)
        if not agents or any(dig(entry, *key) is None for _, entry in agents):
            steps += self.set_for("", (*_DEFAULTS, *key), value)
        return self.recipe(steps)

    def in_its_file(self, step: Step) -> Step:
        """Follows `$include` down the key. Keys beside an include beat it, and a later include beats an earlier one."""
        if not isinstance(step, SetKey) or step.file != self.install.config_file:
            return step
        for _ in range(_INCLUDE_DEPTH):
            included = self._included(step)
            if included is None:
                break
            step = included
        return step

    def _included(self, step: SetKey) -> SetKey | None:
        data: Any = self.disk.config(step.file)
        found = None
        for depth, part in enumerate(step.key):
            rest = step.key[depth:]
            names = strings(data, "$include") or [string(data, "$include")]
            files = [self.disk.name(name, posixpath.dirname(step.file)) for name in names if name]
            if files:
                holders = [file for file in files if _value(self.disk.data(file), rest) is not None]
                is_beside = _value(data, [part]) is not None
                if holders or not is_beside:
                    found = replace(step, file=(holders or files)[-1], key=rest)
            data = _value(data, [part])
        return found if data is None else None

    def after_setting(self) -> str:
        return ""

    def validator(self) -> list[str]:
        return [*program_for(self.install.root), "config", "validate"]

    def watched_values(self) -> dict[str, str]:
        providers = table(self.install.config, "models", "providers")
        windows = [dig(model, "contextTokens") for entry in providers.values() for model in array(entry, "models")]
        ceilings = [windows, self.in_force((*_DEFAULTS, "contextTokens")), self.in_force((*_DEFAULTS, "compaction"))]
        return {"ceiling": repr(ceilings), "cache lifetime": repr(self._cache_lifetimes())}

    def _defaults_and_agents(self) -> list[Any]:
        config = self.install.config
        listed = array(config, "agents", "list")
        return [table(config, *_DEFAULTS), *listed, *table(config, "agents", "entries").values()]

    def _cache_lifetimes(self) -> list[Any]:
        """It can be set for all, for an agent, or for a model of either."""
        owners = self._defaults_and_agents()
        models = [model for owner in owners for model in table(owner, "models").values()]
        lifetimes = [dig(place, *_CACHE_KEY) for place in [*owners, *models]]
        return [lifetime for lifetime in lifetimes if lifetime]

    def user_instructions(self) -> str:
        workspace = next(iter(self.install.workspaces.values()), f"{self.install.root}/workspace")
        return f"{workspace}/{self.instructions_name}"

    def allows_model(self, model: str) -> bool:
        """Every run on a model outside a list fails. Which agent's list holds is not known here, so all must allow."""
        config = self.install.config
        lists = [strings(owner, "modelPolicy", "allow") for owner in self._defaults_and_agents()]
        if not any(lists):
            lists = [list(table(config, *_DEFAULTS, "models"))]
        wildcard = f"{model.partition('/')[0]}/*"
        return all(model in allowed or wildcard in allowed for allowed in lists if allowed)

    def subagent_model(self, model: str, roles: list[str], projects: Projects) -> Recipe:
        moved = [job.name for job in self.install.jobs.values() if job.state == "on" and job.isolated and not job.model]
        if any(not job.builtin for job in self.install.jobs.values() if job.name in moved):
            raise Refused(say("openclaw.subagent-model-moves-jobs", jobs=moved))
        return self._set_for_agents(("subagents", "model"), model, projects)

    def lower_effort(self, model: str, effort: str, projects: Projects) -> Recipe:
        return self._set_for_agents(("thinkingDefault",), effort, projects)

    def drop_servers(self, servers: dict[str, Projects]) -> Recipe:
        if self._is_current:
            keys = [("mcp", "servers", self.install.servers[name].key, "enabled") for name in servers]
            return self.configure(dict.fromkeys(keys, False))
        rules = [f"{name}__*" for name in servers]
        return self.recipe([SetKey(self.install.config_file, ["tools", "deny"], rules, extend=True)])

    def filter_server(self, server: Server, tools: list[str]) -> Recipe:
        if not self._is_current:
            raise self.no_lever()
        names = [tool.removeprefix(f"{server.name}__") for tool in tools]
        return self.configure({("mcp", "servers", server.key, "toolFilter", "include"): names})

    def defer_schemas(self, projects: Projects) -> Recipe:
        recipe = self.configure({("tools", "toolSearch"): None})
        if self.install.servers:
            recipe.question = say("question.unseen-tools", servers=list(self.install.servers))
        return recipe

    def hide_skills(self, names: list[str]) -> Recipe:
        return self.configure({("skills", "entries", name, "enabled"): False for name in names})

    def stop_loops(self, longest: int) -> Recipe:
        if longest <= _GUARD_BLOCKS_AT:
            raise self.no_lever()
        return self.configure({("tools", "loopDetection", "enabled"): True})

    def limit_context(self, tokens: int, models: list[str], fixed: float, projects: Projects) -> Recipe:
        """A new entry for a model would replace the catalog's, so only entries that exist are changed."""
        if not self._is_current:
            return self.configure({(*_DEFAULTS, "contextTokens"): round(tokens / _OLD_WINDOW_SHARE / 1000) * 1000})
        entries: list[Path] = []
        for provider, _, name in (model.partition("/") for model in models):
            entries.append(["models", "providers", provider, "models", {"id": name}])
        doubts = [say("openclaw.rejected-summary")]
        if all(_value(self.install.config, entry) for entry in entries):
            window = tokens + _RESERVED_TOKENS
            recipe = self._set_each([[*entry, "contextTokens"] for entry in entries], window)
            if window < _FULL_RESULTS_FROM:
                doubts.append(say("openclaw.shorter-results"))
        else:
            size = f"{(tokens - fixed) * _TRANSCRIPT_BYTES_PER_TOKEN / _KILOBYTE:.0f}kb"
            recipe = self.configure({(*_DEFAULTS, "compaction", "maxActiveTranscriptBytes"): size})
            doubts.append(say("openclaw.by-bytes"))
        recipe.question = " ".join(doubts)
        return recipe

    def _set_each(self, paths: list[Path], value: Any) -> Recipe:
        steps = []
        for path in paths:
            steps += self._set(path, _value(self.install.config, path), value)
        return self.recipe(steps)

    def longer_cache(self, models: list[str], projects: Projects) -> Recipe:
        agents: list[Path] = [path for path, _ in self._agents_in(projects)] or [[]]
        places = [self._cache_place(agent, model) for agent in agents for model in models]
        recipe = self._set_each([[*place, *_CACHE_KEY] for place in places], "long")
        # OpenAI then keeps prompts for a day, and Gemini stores them for a fee.
        used = {options.model for listed in self.install.sessions.requests.options for options in listed}
        others = sorted(model for model in used if "claude" not in model)
        if others and any("models" not in place for place in places):
            recipe.question = say("openclaw.other-caches", models=others)
        return recipe

    def _cache_place(self, agent: Path, model: str) -> Path:
        """The strongest that sets it, or else the narrowest. A new entry for a model would shut out the others."""
        for_the_model: Path = [*_DEFAULTS, "models", model]
        for place in (agent, [*agent, "models", model]):
            if agent and _value(self.install.config, [*place, *_CACHE_KEY]) is not None:
                return place
        return [*_DEFAULTS] if _value(self.install.config, for_the_model) is None else for_the_model

    def stop_chore(self, name: str) -> Recipe:
        if name != _SKILL_REVIEW:
            raise self.no_lever()
        return self.configure({("skills", "workshop", "autonomous", "mode"): "off"})
