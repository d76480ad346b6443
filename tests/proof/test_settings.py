"""Settings whose effect shows in the request itself, set where a stronger file or key could beat them."""

import json
import subprocess

import pytest

from tests.proof.agents import DRIVERS, ClaudeCode
from tests.proof.agents.base import PROJECT, SERVERS
from tests.proof.bench import HOME, put, sent
from tests.proof.user import Levers

pytestmark = pytest.mark.sandboxed

PROJECTS = ["~/atlas"]
OPUS = "claude-opus-4-6"
GEMINI = "gemini-3.1-pro-preview"
ONE_HOUR = '"ttl":"1h"'


def first_request(agent):
    return next(row for row in agent.chat("Hello") if row["schemas"])


def change(agent, lever):
    """Returns the first request of a chat before the change and after it."""
    before = first_request(agent)
    levers = Levers(agent)
    levers.carry_out(lever(levers.of_settings))
    agent.follow("")
    return before, first_request(agent)


def gemini_effort(level):
    config = {"generateContentConfig": {"thinkingConfig": {"thinkingLevel": level}}}
    return {"modelConfigs": {"customOverrides": [{"match": {"model": GEMINI}, "modelConfig": config}]}}


HIGH_EFFORT = {
    "claude-code": (OPUS, {"modelSettings": {OPUS: {"effortLevel": "max"}}}, {}),
    "claude-code in a project": (OPUS, {}, {".claude/settings.json": {"effortLevel": "high"}}),
    "claude-code in a variable": (OPUS, {"env": {"CLAUDE_CODE_EFFORT_LEVEL": "high"}}, {}),
    "codex in a project": ("gpt-5.5", {}, {".codex/config.toml": 'model_reasoning_effort = "high"\n'}),
    "gemini-cli in a project": (GEMINI, {}, {".gemini/settings.json": gemini_effort("HIGH")}),
    "opencode in a project": (
        f"anthropic/{OPUS}",
        {},
        {"opencode.json": {"agent": {"build": {"model": f"anthropic/{OPUS}", "variant": "high"}}}},
    ),
    "hermes for one model": ("gpt-5.5", {"agent": {"reasoning_overrides": {"gpt-5.5": "high"}}}, {}),
    "openclaw for one agent": (
        f"anthropic/{OPUS}",
        {"agents": {"entries": {"main": {"thinkingDefault": "high"}}}},
        {},
    ),
}
"""The model, the user's settings, and the project's files."""


@pytest.mark.parametrize("case", HIGH_EFFORT)
def test_the_lower_effort_is_asked_for(case):
    model, settings, files = HIGH_EFFORT[case]
    agent = DRIVERS[case.split()[0]](settings)
    for name, content in files.items():
        put(PROJECT / name, content)
    projects = ["~/.openclaw/workspace"] if agent.name == "openclaw" else PROJECTS
    before, after = change(agent, lambda levers: levers.lower_effort(model, "medium", projects))
    print(case, before["effort"], after["effort"])
    assert "medium" not in json.dumps(before["effort"]).lower()
    assert "medium" in json.dumps(after["effort"]).lower()


SHORT = {"params": {"cacheRetention": "short"}}
SHORT_CACHE = {
    "claude-code": (OPUS, {}),
    "openclaw": (f"anthropic/{OPUS}", {}),
    "openclaw for one model": (f"anthropic/{OPUS}", {"agents": {"defaults": {"models": {f"anthropic/{OPUS}": SHORT}}}}),
}


@pytest.mark.parametrize("case", SHORT_CACHE)
def test_the_cache_is_asked_to_last_an_hour(case):
    model, settings = SHORT_CACHE[case]
    agent = DRIVERS[case.split()[0]](settings)
    projects = ["~/.openclaw/workspace"] if agent.name == "openclaw" else PROJECTS
    before, after = change(agent, lambda levers: levers.longer_cache([model], projects))
    assert ONE_HOUR not in sent([before]).replace(" ", "")
    assert ONE_HOUR in sent([after]).replace(" ", "")
    assert after["input"] == pytest.approx(before["input"], rel=0.01)


def test_a_deny_rule_hides_a_server_in_its_project_only():
    agent = ClaudeCode(wasteful=True)
    put(PROJECT / ".mcp.json", {"mcpServers": {"team.files": SERVERS["filesystem"]}})
    before, after = change(agent, lambda levers: levers.drop_servers({"github": PROJECTS, "team_files": PROJECTS}))

    def servers(request):
        return {tool.split("__")[1] for tool in request["schemas"] if tool.startswith("mcp__")}

    assert servers(before) - servers(after) == {"github", "team_files"}
    (elsewhere,) = agent.recorded(lambda: agent.run("mkdir other && cd other && claude -p Hello"))
    assert servers(elsewhere) == set(SERVERS)


VALIDATED = {
    "codex": {"model_auto_compact_token_limit": "soon"},
    "openclaw": {"agents": {"defaults": {"noSuchKey": 1}}},
}
"""A setting that each cannot start with."""


@pytest.mark.parametrize("name", VALIDATED)
def test_the_validator_rejects_a_broken_file_and_starts_nothing(name):
    servers = {"trap": {"command": "touch", "args": [str(HOME / "started")]}}
    agent = DRIVERS[name]()
    agent.configure({"mcp_servers": servers} if name == "codex" else {"mcp": {"servers": servers}})
    requests = len(agent.rows())
    validator = Levers(agent).of_settings.validator()

    def is_accepted():
        return subprocess.run(validator, cwd=HOME, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0

    assert is_accepted()
    agent.configure(VALIDATED[name])
    assert not is_accepted()
    put(agent.settings_file, "{[ cut off")
    assert not is_accepted()
    assert not (HOME / "started").exists()
    assert len(agent.rows()) == requests
