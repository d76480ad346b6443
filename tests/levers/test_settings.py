"""A lever's steps are exact: the key that works, in the layer that wins, and nothing wider."""

import pytest

from auditui.model.errors import Refused
from auditui.model.job import Job
from auditui.model.steps import AddLine, Manual, SetKey
from auditui.model.usage import Action
from tests.apply.support import make, repository, seen_by_git
from tests.levers.support import PROJECT, edits, levers_in

HERE = [PROJECT]
CLAUDE = "~/.claude/settings.json"
CLAUDE_TEAM = f"{PROJECT}/.claude/settings.json"
CLAUDE_LOCAL = f"{PROJECT}/.claude/settings.local.json"
CLAUDE_MANAGED = "~/etc/claude-code/managed-settings.json"
CODEX = "~/.codex/config.toml"
CODEX_PROJECT = f"{PROJECT}/.codex/config.toml"
CODEX_MANAGED = "~/etc/codex/managed_config.toml"
GEMINI = "~/.gemini/settings.json"
GEMINI_PROJECT = f"{PROJECT}/.gemini/settings.json"
GEMINI_MANAGED = "~/etc/gemini-cli/settings.json"
OPENCODE = "~/.config/opencode/opencode.json"
OPENCODE_PROJECT = f"{PROJECT}/opencode.json"
OPENCODE_MANAGED = "~/etc/opencode/opencode.json"
HERMES = "~/.hermes/config.yaml"
OPENCLAW = "~/.openclaw/openclaw.json"
DB = {"db": {"command": "x"}}
CODEX_DB = '[mcp_servers.db]\ncommand = "x"\n'
HERMES_DB = "mcp_servers:\n  db:\n    command: x\n"


def effort(levers):
    return levers.lower_effort("gemini-3-pro", "low", HERE)


def cap(levers):
    return levers.cap_results(Action.SHELL, 8000, HERE)


def drop(levers):
    return levers.drop_servers({"db": HERE})


def hide(levers):
    return levers.hide_skills(["pdf"])


def cache(levers):
    return levers.longer_cache(["maker/large"], HERE)


def helper(levers):
    return levers.subagent_model("maker/small", ["scout"], HERE)


def defer(levers):
    return levers.defer_schemas(HERE)


def only(tool):
    return lambda levers: levers.filter_server(levers.install.servers["db"], [tool])


def skill(folder):
    return {f"{folder}/.claude/skills/pdf/SKILL.md": "Reads a PDF."}


def cases(agent, *rows):
    return [pytest.param(agent, *row, id=f"{agent}-{row[0].__name__}-{number}") for number, row in enumerate(rows)]


EFFORT_VARIABLE = "CLAUDE_CODE_EFFORT_LEVEL"
LOW_THINKING = {"generateContentConfig": {"thinkingConfig": {"thinkingLevel": "LOW"}}}
LOW_OVERRIDE = {"match": {"model": "gemini-3-pro"}, "modelConfig": LOW_THINKING}
EXACT_STEPS = [
    *cases(
        "claude-code",
        (effort, {CLAUDE: {"effortLevel": "high"}}, (CLAUDE, "modelSettings.gemini-3-pro.effortLevel", "low")),
        (effort, {CLAUDE_TEAM: {"effortLevel": "high"}}, (CLAUDE_LOCAL, "effortLevel", "low")),
        (effort, {CLAUDE: {"env": {EFFORT_VARIABLE: "max"}}}, (CLAUDE, f"env.{EFFORT_VARIABLE}", "low")),
        (cap, {}, (CLAUDE, "env.BASH_MAX_OUTPUT_LENGTH", "8000")),
        (drop, {f"{PROJECT}/.mcp.json": {"mcpServers": DB}}, (CLAUDE_LOCAL, "permissions.deny+", ["mcp__db"])),
        (drop, {"~/.claude.json": {"mcpServers": DB}}, (CLAUDE_LOCAL, "permissions.deny+", ["mcp__db"])),
        (hide, skill("~"), (CLAUDE, "skillOverrides.pdf", "off")),
        (hide, skill(PROJECT), (CLAUDE_LOCAL, "skillOverrides.pdf", "off")),
        (cache, {}, (CLAUDE, "promptCacheTtl", "1h")),
        (helper, {}, (CLAUDE, "env.CLAUDE_CODE_SUBAGENT_MODEL", "maker/small")),
        (defer, {}, (CLAUDE, "env.ENABLE_TOOL_SEARCH", "true")),
    ),
    *cases(
        "codex",
        (effort, {}, (CODEX, "model_reasoning_effort", "low")),
        (
            effort,
            {CODEX: 'model_reasoning_effort = "low"', CODEX_PROJECT: 'model_reasoning_effort = "high"'},
            (CODEX_PROJECT, "model_reasoning_effort", "low"),
        ),
        (cap, {}, (CODEX, "tool_output_token_limit", 2000)),
        (drop, {CODEX: CODEX_DB}, (CODEX, "mcp_servers.db.enabled", False)),
        (drop, {CODEX: CODEX_DB, CODEX_PROJECT: CODEX_DB}, (CODEX_PROJECT, "mcp_servers.db.enabled", False)),
        (
            drop,
            {CODEX: CODEX_DB, CODEX_PROJECT: "[mcp_servers.db]\nenabled = true\n"},
            (CODEX_PROJECT, "mcp_servers.db.enabled", False),
        ),
        (only("mcp__db__find"), {CODEX: CODEX_DB}, (CODEX, "mcp_servers.db.enabled_tools", ["find"])),
        (hide, {}, (CODEX, "skills.config+", [{"name": "pdf", "enabled": False}])),
    ),
    *cases(
        "gemini-cli",
        (effort, {}, (GEMINI, "modelConfigs.customOverrides+", [LOW_OVERRIDE])),
        (
            cap,
            {GEMINI_PROJECT: {"tools": {"truncateToolOutputThreshold": 90_000}}},
            (GEMINI_PROJECT, "tools.truncateToolOutputThreshold", 8000),
        ),
        (drop, {GEMINI: {"mcpServers": DB}}, (GEMINI, "mcp.excluded+", ["db"])),
        (drop, {GEMINI_PROJECT: {"mcpServers": DB}}, (GEMINI_PROJECT, "mcp.excluded+", ["db"])),
        (only("mcp_db_find"), {GEMINI: {"mcpServers": DB}}, (GEMINI, "mcpServers.db.includeTools", ["find"])),
        (hide, {}, (GEMINI, "skills.disabled+", ["pdf"])),
        (helper, {}, (GEMINI, "agents.overrides.scout.modelConfig.model", "maker/small")),
    ),
    *cases(
        "opencode",
        (effort, {OPENCODE: {"agent": {"build": {"model": "a/b"}}}}, (OPENCODE, "agent.build.variant", "low")),
        (cap, {}, (OPENCODE, "tool_output.max_bytes", 8000)),
        (drop, {OPENCODE: {"mcp": DB}}, (OPENCODE, "mcp.db.enabled", False)),
        (drop, {OPENCODE: {"mcp": DB}, OPENCODE_PROJECT: {"mcp": DB}}, (OPENCODE_PROJECT, "mcp.db.enabled", False)),
        (hide, {OPENCODE: {"permission": {"bash": "deny"}}}, (OPENCODE, "permission.skill.pdf", "deny")),
        (helper, {}, (OPENCODE, "agent.scout.model", "maker/small")),
    ),
    *cases(
        "hermes",
        (effort, {}, (HERMES, "agent.reasoning_effort", "low")),
        (
            effort,
            {HERMES: "agent:\n  reasoning_overrides:\n    gemini-3-pro: high\n"},
            (HERMES, "agent.reasoning_overrides.gemini-3-pro", "low"),
        ),
        (cap, {}, (HERMES, "tool_output.max_bytes", 8000)),
        (drop, {HERMES: HERMES_DB}, (HERMES, "mcp_servers.db.enabled", False)),
        (only("mcp_db_find"), {HERMES: HERMES_DB}, (HERMES, "mcp_servers.db.tools.include", ["find"])),
        (hide, {}, (HERMES, "skills.disabled+", ["pdf"])),
        (cache, {}, (HERMES, "prompt_caching.cache_ttl", "1h")),
        (helper, {}, (HERMES, "delegation.model", "small")),
        (defer, {}, (HERMES, "tools.tool_search.enabled", "on")),
    ),
    *cases(
        "openclaw",
        (effort, {}, (OPENCLAW, "agents.defaults.thinkingDefault", "low")),
        (
            effort,
            {OPENCLAW: {"agents": {"list": [{"id": "main", "workspace": PROJECT, "thinkingDefault": "high"}]}}},
            (OPENCLAW, "agents.list.[main].thinkingDefault", "low"),
        ),
        (
            effort,
            {OPENCLAW: {"agents": {"entries": {"main": {"workspace": PROJECT, "thinkingDefault": "high"}}}}},
            (OPENCLAW, "agents.entries.main.thinkingDefault", "low"),
        ),
        (drop, {OPENCLAW: {"mcp": {"servers": DB}}}, (OPENCLAW, "mcp.servers.db.enabled", False)),
        (
            only("db__find"),
            {OPENCLAW: {"mcp": {"servers": DB}}},
            (OPENCLAW, "mcp.servers.db.toolFilter.include", ["find"]),
        ),
        (hide, {}, (OPENCLAW, "skills.entries.pdf.enabled", False)),
        (cache, {}, (OPENCLAW, "agents.defaults.params.cacheRetention", "long")),
        (helper, {}, (OPENCLAW, "agents.defaults.subagents.model", "maker/small")),
        (defer, {OPENCLAW: {"tools": {"toolSearch": False}}}, (OPENCLAW, "tools.toolSearch", None)),
    ),
    *cases("openclaw-files", (drop, {OPENCLAW: {"mcp": {"servers": DB}}}, (OPENCLAW, "tools.deny+", ["db__*"]))),
]


@pytest.mark.parametrize(("agent", "lever", "files", "expected"), EXACT_STEPS)
def test_the_exact_step(tmp_path, agent, lever, files, expected):
    recipe = lever(levers_in(tmp_path, agent, files))
    assert (edits(recipe), recipe.done) == ([expected], False)


MANAGED = [
    *cases(
        "claude-code",
        (effort, {CLAUDE_MANAGED: {"effortLevel": "high"}}),
        (cap, {CLAUDE_MANAGED: {"env": {"BASH_MAX_OUTPUT_LENGTH": "90000"}}}),
        (hide, skill("~") | {CLAUDE_MANAGED: {"skillOverrides": {"pdf": "on"}}}),
    ),
    *cases(
        "codex",
        (effort, {CODEX_MANAGED: 'model_reasoning_effort = "high"'}),
        (drop, {CODEX_MANAGED: CODEX_DB}),
        (drop, {CODEX: CODEX_DB, CODEX_MANAGED: "[mcp_servers.db]\nenabled = true\n"}),
        (only("find"), {CODEX_MANAGED: CODEX_DB}),
    ),
    *cases(
        "gemini-cli",
        (cap, {GEMINI_MANAGED: {"tools": {"truncateToolOutputThreshold": 90_000}}}),
        (drop, {GEMINI_MANAGED: {"mcpServers": DB}}),
        (only("find"), {GEMINI_MANAGED: {"mcpServers": DB}}),
    ),
    *cases("opencode", (drop, {OPENCODE_MANAGED: {"mcp": DB}})),
]


@pytest.mark.parametrize(("agent", "lever", "files"), MANAGED)
def test_what_an_administrator_sets_is_refused(tmp_path, agent, lever, files):
    with pytest.raises(Refused, match="administrator"):
        lever(levers_in(tmp_path, agent, files))


@pytest.mark.parametrize(
    ("agent", "lever", "files"),
    [
        ("opencode", hide, {OPENCODE: {"permission": "deny"}}),
        ("opencode", hide, {OPENCODE: {"permission": {"skill": "ask"}}}),
        ("claude-code", defer, {CLAUDE_TEAM: {"env": {"CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS": "1"}}}),
        ("openclaw-files", only("find"), {OPENCLAW: {"mcp": {"servers": DB}}}),
        ("codex", cache, {}),
    ],
)
def test_a_key_that_would_replace_a_rule_or_do_nothing_is_refused(tmp_path, agent, lever, files):
    with pytest.raises(Refused):
        lever(levers_in(tmp_path, agent, files))


@pytest.mark.parametrize("lever", [effort, drop, hide, cache])
def test_a_key_is_offered_only_to_a_version_that_has_it(tmp_path, lever):
    with pytest.raises(Refused, match=r"1\.0\.80"):
        lever(levers_in(tmp_path, "claude-code", {}, version="1.0.80"))


def test_a_step_holds_the_old_value_and_a_value_in_force_needs_none(tmp_path):
    levers = levers_in(tmp_path, "hermes", {HERMES: "agent:\n  reasoning_effort: high\n"})
    assert effort(levers).steps[0].old == "high"
    recipe = levers.lower_effort("any", "high", HERE)
    assert (recipe.steps, recipe.done) == ([], True)


def test_another_projects_setting_is_left_alone(tmp_path):
    levers = levers_in(tmp_path, "codex", {CODEX_PROJECT: 'model_reasoning_effort = "high"'})
    assert edits(levers.lower_effort("any", "low", ["~/blog"])) == [(CODEX, "model_reasoning_effort", "low")]


@pytest.mark.parametrize("agent", ["claude-code", "codex", "gemini-cli", "opencode", "hermes", "openclaw"])
def test_a_ceiling_is_watched_and_once_set_is_not_offered_again(tmp_path, agent):
    def ceiling(levers):
        return levers.limit_context(120_000, ["maker/large"], 20_000, HERE)

    before = levers_in(tmp_path, agent, {})
    make(tmp_path, *ceiling(before).steps)
    after = levers_in(tmp_path, agent, {})
    assert ceiling(after).done
    assert after.watched_values()["ceiling"] != before.watched_values()["ceiling"]


def test_no_model_is_pinned_for_the_sake_of_a_variant(tmp_path):
    assert [type(step) for step in effort(levers_in(tmp_path, "opencode", {})).steps] == [Manual]


def test_a_server_of_a_project_that_is_gone_is_not_denied_everywhere(tmp_path):
    levers = levers_in(tmp_path, "claude-code", {f"{PROJECT}/.mcp.json": {"mcpServers": DB}})
    assert edits(levers.drop_servers({"db": ["~/gone"]})) == []


def test_a_new_local_settings_file_stays_out_of_git(tmp_path):
    levers = levers_in(tmp_path, "claude-code", {CLAUDE_TEAM: {"effortLevel": "high"}})
    repository(tmp_path / "project", ".claude/settings.json")
    steps = effort(levers).steps
    assert [type(step) for step in steps] == [AddLine, SetKey]
    make(tmp_path, *steps)
    assert seen_by_git(tmp_path / "project") == []
    assert (levers.is_shared(CLAUDE_TEAM), levers.is_shared(CLAUDE_LOCAL)) == (True, False)


@pytest.mark.parametrize(("variables", "asks"), [({}, False), ({"ANTHROPIC_BASE_URL": "https://gate.example"}, True)])
def test_tool_search_behind_a_gateway_is_a_question(tmp_path, variables, asks):
    levers = levers_in(tmp_path, "claude-code", {CLAUDE: {"env": {"ENABLE_TOOL_SEARCH": "false"} | variables}})
    assert bool(defer(levers).question) == asks


@pytest.mark.parametrize(
    ("agent", "lever"), [("openclaw", helper), ("codex", lambda levers: levers.stop_reviews(HERE))]
)
def test_a_setting_that_would_break_or_move_a_job_is_refused(tmp_path, agent, lever):
    levers = levers_in(tmp_path, agent, {}, jobs={"q": Job("q", "backup")})
    with pytest.raises(Refused, match="backup"):
        lever(levers)
    levers.install.jobs["q"].enabled = False
    assert len(lever(levers).steps) == 1


@pytest.mark.parametrize(
    ("agent", "files", "allowed", "refused"),
    [
        ("claude-code", {CLAUDE: {"availableModels": ["haiku"]}}, "claude-haiku-4-5", "claude-sonnet-4-6"),
        ("codex", {}, "gpt-5.5", "gpt-5.4-mini"),
        ("openclaw", {OPENCLAW: {"agents": {"defaults": {"models": {"a/one": {}}}}}}, "a/one", "a/two"),
        ("openclaw", {OPENCLAW: {"agents": {"defaults": {"modelPolicy": {"allow": ["a/*"]}}}}}, "a/two", "b/two"),
        (
            "openclaw",
            {OPENCLAW: {"agents": {"entries": {"x": {}, "y": {"modelPolicy": {"allow": ["a/one"]}}}}}},
            "a/one",
            "a/two",
        ),
    ],
)
def test_a_model_outside_an_allow_list_is_not_allowed(tmp_path, agent, files, allowed, refused):
    levers = levers_in(tmp_path, agent, files)
    assert (levers.allows_model(allowed), levers.allows_model(refused)) == (True, False)


def test_a_model_is_spelt_as_its_route_spells_it(tmp_path):
    levers = levers_in(tmp_path, "claude-code", {})
    routes = {
        "claude-opus-4-6": "claude-haiku-4-5",
        "anthropic/claude-opus-4-6": "anthropic/claude-haiku-4-5",
        "openrouter/anthropic/claude-opus-4.6": "openrouter/anthropic/claude-haiku-4.5",
        "github-copilot/claude-opus-4.6": "github-copilot/claude-haiku-4.5",
        "my-proxy/claude-opus-4-6": "",
        "us.anthropic.claude-opus-4-6-v1": "",
    }
    assert {model: levers.route_name(model, "claude-haiku-4-5") for model in routes} == routes


@pytest.mark.parametrize(
    ("agent", "files"),
    [
        ("claude-code", {CLAUDE: {"env": {"CLAUDE_CODE_USE_VERTEX": "1"}}}),
        ("codex", {CODEX: 'model_provider = "azure"'}),
        ("hermes", {}),
    ],
)
def test_no_model_name_is_guessed_behind_a_gateway(tmp_path, agent, files):
    assert levers_in(tmp_path, agent, files).route_name("gpt-5.5", "gpt-5-mini") == ""


HIGH = {"defaults": {"thinkingDefault": "high"}}


@pytest.mark.parametrize(
    ("agents", "included", "file", "key"),
    [
        ({"$include": "./a.json5"}, {"a.json5": HIGH}, "a.json5", ["defaults", "thinkingDefault"]),
        ({"$include": "./a.json5"}, {"a.json5": {}}, "a.json5", ["defaults", "thinkingDefault"]),
        ({"$include": ["a.json", "b.json"]}, {"a.json": HIGH, "b.json": {}}, "a.json", ["defaults", "thinkingDefault"]),
        (
            {"$include": ["a.json", "b.json"]},
            {"a.json": HIGH, "b.json": HIGH},
            "b.json",
            ["defaults", "thinkingDefault"],
        ),
        ({"$include": "a.json"} | HIGH, {"a.json": HIGH}, "openclaw.json", ["agents", "defaults", "thinkingDefault"]),
        (
            {"$include": "parts/a.json"},
            {"parts/a.json": {"defaults": {"$include": "b.json"}}, "parts/b.json": HIGH["defaults"]},
            "parts/b.json",
            ["thinkingDefault"],
        ),
    ],
)
def test_a_key_is_set_in_the_included_file_that_wins(tmp_path, agents, included, file, key):
    files = {OPENCLAW: {"agents": agents}} | {f"~/.openclaw/{name}": data for name, data in included.items()}
    levers = levers_in(tmp_path, "openclaw", files)
    step = levers.in_its_file(effort(levers).steps[0])
    assert (step.file, step.key) == (f"~/.openclaw/{file}", key)


@pytest.mark.parametrize(("root", "profile"), [("~/.openclaw", []), ("~/.openclaw-work", ["--profile", "work"])])
def test_the_validator_looks_at_the_profile_that_was_edited(tmp_path, root, profile):
    levers = levers_in(tmp_path, "openclaw", {}, root=root)
    assert effort(levers).validator == ["openclaw", *profile, "config", "validate"]


def test_an_include_in_a_list_entry_is_followed(tmp_path):
    own = {"id": "main", "workspace": PROJECT, "params": {"$include": "main.json"}}
    files = {
        OPENCLAW: {"agents": {"list": [{"id": "other"}, own]}},
        "~/.openclaw/main.json": {"cacheRetention": "short"},
    }
    levers = levers_in(tmp_path, "openclaw", files)
    step = levers.in_its_file(cache(levers).steps[0])
    assert (step.file, step.key) == ("~/.openclaw/main.json", ["cacheRetention"])


@pytest.mark.parametrize(("projects", "files"), [(8, 8), (9, 1), (0, 1)])
def test_the_users_own_server_is_denied_once_when_it_idles_in_many_projects(tmp_path, projects, files):
    names = [f"~/shop{number}" for number in range(projects)]
    readmes = {f"{name}/README.md": "" for name in names}
    levers = levers_in(tmp_path, "claude-code", readmes | {"~/.claude.json": {"mcpServers": DB}})
    edited = [file for file, _, _ in edits(levers.drop_servers({"db": names}))]
    assert (len(edited), CLAUDE in edited) == (files, files == 1)


SHORT_CACHE = {"params": {"cacheRetention": "short"}}
ONE_MODEL = {"models": {"maker/large": SHORT_CACHE}}


@pytest.mark.parametrize(
    ("agents", "place"),
    [
        ({"defaults": ONE_MODEL}, "defaults.models.maker/large"),
        ({"defaults": {"models": {"maker/large": {}}}}, "defaults.models.maker/large"),
        ({"defaults": ONE_MODEL, "entries": {"main": ONE_MODEL}}, "entries.main.models.maker/large"),
        ({"entries": {"main": ONE_MODEL | SHORT_CACHE}}, "entries.main"),
    ],
)
def test_openclaws_cache_is_lengthened_where_that_wins(tmp_path, agents, place):
    levers = levers_in(tmp_path, "openclaw", {OPENCLAW: {"agents": agents}}, workspaces={"main": PROJECT})
    assert edits(cache(levers)) == [(OPENCLAW, f"agents.{place}.params.cacheRetention", "long")]


@pytest.mark.parametrize(
    ("agent", "files", "is_asked"),
    [
        ("hermes", {HERMES: HERMES_DB}, True),
        ("openclaw", {OPENCLAW: {"tools": {"toolSearch": False}, "mcp": {"servers": DB}}}, True),
        ("openclaw", {OPENCLAW: {"tools": {"toolSearch": False}}}, False),
        ("claude-code", {CLAUDE: {"env": {"ENABLE_TOOL_SEARCH": "false", "CLAUDE_CODE_MAX_TURNS": "3"}}}, True),
        ("claude-code", {CLAUDE: {"env": {"ENABLE_TOOL_SEARCH": "false"}}}, False),
    ],
)
def test_deferral_is_asked_where_it_hides_a_tool_or_takes_a_scarce_turn(tmp_path, agent, files, is_asked):
    assert bool(defer(levers_in(tmp_path, agent, files)).question) is is_asked


def test_gemini_gets_the_effort_that_the_fix_names(tmp_path):
    levers = levers_in(tmp_path, "gemini-cli", {})
    ((_, _, (override,)),) = edits(levers.lower_effort("gemini-3.1-pro-preview", "medium", HERE))
    assert override["modelConfig"]["generateContentConfig"]["thinkingConfig"]["thinkingLevel"] == "MEDIUM"
    with pytest.raises(Refused):
        levers.lower_effort("gemini-3-pro-preview", "medium", HERE)
