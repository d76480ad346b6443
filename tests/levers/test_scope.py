"""Where a setting lands when a project has its own, its exact number, and how a later audit sees the change."""

import json

import pytest
import tomlkit

from auditui.model.errors import Refused
from auditui.model.job import Job
from auditui.model.setup import ContextFile, Hook, Server
from auditui.model.steps import Manual
from auditui.model.usage import Action
from auditui.wording import say
from tests.apply.support import make, passages, repository
from tests.checks.build import install, task
from tests.jobs.support import job_in
from tests.levers.support import PROJECT, edits, levers_in

HERE = [PROJECT]
CLAUDE = "~/.claude/settings.json"
OPENCLAW = "~/.openclaw/openclaw.json"
OPENCODE = "~/.config/opencode/opencode.json"
HERMES = "~/.hermes/config.yaml"
PROJECT_FILES = {
    "claude-code": f"{PROJECT}/.claude/settings.local.json",
    "codex": f"{PROJECT}/.codex/config.toml",
    "gemini-cli": f"{PROJECT}/.gemini/settings.json",
    "opencode": f"{PROJECT}/opencode.json",
}
LIMIT = "provider.maker.models.large.limit"
OWN_MODEL = {"models": {"providers": {"maker": {"models": [{"id": "large"}]}}}}


def nested(key, value):
    for part in reversed(key.split(".")):
        value = {part: value}
    return value


def values(recipe):
    return {key: value for _, key, value in edits(recipe)}


def ceiling(levers):
    return levers.limit_context(120_000, ["maker/large"], 20_000, HERE)


def effort(levers):
    return levers.lower_effort("gemini-3-pro", "low", HERE)


def cap(levers):
    return levers.cap_results(Action.SHELL, 8000, HERE)


def helper(levers):
    return levers.subagent_model("maker/small", ["scout"], HERE)


def cache(levers):
    return levers.longer_cache(["anthropic/claude-sonnet-4-6"], HERE)


@pytest.mark.parametrize(
    ("agent", "lever", "key", "value"),
    [
        ("claude-code", helper, "env.CLAUDE_CODE_SUBAGENT_MODEL", "maker/small"),
        ("claude-code", effort, "env.CLAUDE_CODE_EFFORT_LEVEL", "low"),
        ("claude-code", cap, "env.BASH_MAX_OUTPUT_LENGTH", "8000"),
        ("claude-code", lambda own: own.cap_results(Action.MCP, 8002, HERE), "env.MAX_MCP_OUTPUT_TOKENS", "2000"),
        ("claude-code", cache, "promptCacheTtl", "1h"),
        ("claude-code", ceiling, "autoCompactWindow", 153_000),
        ("claude-code", ceiling, "env.CLAUDE_CODE_AUTO_COMPACT_WINDOW", "153000"),
        ("claude-code", lambda own: own.defer_schemas(HERE), "env.ENABLE_TOOL_SEARCH", "true"),
        ("claude-code", lambda own: own.limit_stop_hook(2, HERE), "env.CLAUDE_CODE_STOP_HOOK_BLOCK_CAP", "2"),
        ("codex", cap, "tool_output_token_limit", 2000),
        ("codex", ceiling, "model_auto_compact_token_limit", 120_000),
        ("codex", lambda own: own.standard_tier(HERE), "service_tier", "default"),
        ("codex", lambda own: own.bound_goals(9000, HERE), "goals.max_goal_token_budget", 9000),
        ("codex", lambda own: own.stop_reviews(HERE), "approvals_reviewer", "user"),
        ("gemini-cli", helper, "agents.overrides.scout.modelConfig.model", "maker/small"),
        ("gemini-cli", ceiling, "model.compressionThreshold", 0.114),
        ("opencode", helper, "agent.scout.model", "maker/small"),
        ("opencode", cap, "tool_output.max_bytes", 8000),
        ("opencode", ceiling, f"{LIMIT}.input", 140_000),
        ("opencode", lambda own: own.limit_nesting(["scout"], HERE), "agent.scout.permission.task", "deny"),
    ],
)
def test_a_projects_own_value_is_changed_in_the_project(tmp_path, agent, lever, key, value):
    file = PROJECT_FILES[agent]
    settings = nested(key, "before")
    text = tomlkit.dumps(settings) if agent == "codex" else json.dumps(settings)
    recipe = lever(levers_in(tmp_path, agent, {file: text}))
    assert edits(recipe)[0] == (file, key, value)
    assert (recipe.steps[0].old, type(recipe.steps[0].value)) == ("before", type(value))


@pytest.mark.parametrize(
    ("agent", "settings", "key"),
    [
        ("claude-code", {"autoCompactEnabled": False}, "autoCompactEnabled"),
        ("opencode", {"compaction": {"auto": False}}, "compaction.auto"),
    ],
)
def test_a_project_that_switched_compaction_off_gets_it_back(tmp_path, agent, settings, key):
    file = PROJECT_FILES[agent]
    assert edits(ceiling(levers_in(tmp_path, agent, {file: settings})))[-1] == (file, key, True)


@pytest.mark.parametrize(
    ("agent", "files", "install", "expected"),
    [
        ("claude-code", {}, {"version": "2.1.199"}, {"env.CLAUDE_CODE_AUTO_COMPACT_WINDOW": "153000"}),
        ("claude-code", {}, {"version": "2.1.200"}, {"autoCompactWindow": 153_000}),
        ("opencode", {}, {}, {f"{LIMIT}.input": 140_000, f"{LIMIT}.context": 172_000, f"{LIMIT}.output": 32_000}),
        (
            "opencode",
            {OPENCODE: nested(f"{LIMIT}.output", 8000)},
            {},
            {f"{LIMIT}.input": 140_000, f"{LIMIT}.context": 172_000},
        ),
        ("openclaw", {OPENCLAW: OWN_MODEL}, {}, {"models.providers.maker.models.[large].contextTokens": 140_000}),
        ("openclaw", {}, {}, {"agents.defaults.compaction.maxActiveTranscriptBytes": "537kb"}),
        ("openclaw-files", {}, {}, {"agents.defaults.contextTokens": 190_000}),
        ("hermes", {}, {"settings": {"schema": "newer"}}, {"compression.threshold_tokens": 120_000}),
        ("hermes", {HERMES: "model: {context_length: 512000}"}, {}, {"compression.threshold": 0.234}),
    ],
)
def test_the_numbers_for_a_ceiling_of_120_000_tokens(tmp_path, agent, files, install, expected):
    assert values(ceiling(levers_in(tmp_path, agent, files, **install))) == expected


@pytest.mark.parametrize(
    ("agent", "question"),
    [
        ("hermes", say("hermes.one-window", tokens=160_000)),
        ("openclaw", f"{say('openclaw.rejected-summary')} {say('openclaw.by-bytes')}"),
    ],
)
def test_a_ceiling_with_a_side_effect_asks_about_it(tmp_path, agent, question):
    assert ceiling(levers_in(tmp_path, agent, {})).question == question


@pytest.mark.parametrize(
    ("agent", "files", "lever", "name"),
    [
        ("claude-code", {}, lambda own: own.limit_stop_hook(2, HERE), "stop hook"),
        ("codex", {}, lambda own: own.bound_goals(9000, HERE), "goal budget"),
        ("codex", {}, lambda own: own.stop_reviews(HERE), "reviewer"),
        ("opencode", {}, lambda own: own.limit_nesting([], HERE), "nesting"),
        ("hermes", {}, cache, "cache lifetime"),
        ("openclaw", {}, cache, "cache lifetime"),
        (
            "openclaw",
            {OPENCLAW: {"agents": {"defaults": {"models": {"anthropic/claude-sonnet-4-6": {}}}}}},
            cache,
            "cache lifetime",
        ),
        ("claude-code", {CLAUDE: {"env": {"CLAUDE_CODE_AUTO_COMPACT_WINDOW": "900000"}}}, ceiling, "ceiling"),
        ("openclaw", {OPENCLAW: OWN_MODEL}, ceiling, "ceiling"),
        ("openclaw-files", {}, ceiling, "ceiling"),
    ],
)
def test_a_later_audit_sees_the_change_under_its_name_and_no_other(tmp_path, agent, files, lever, name):
    levers = levers_in(tmp_path, agent, files)
    before = levers.watched_values()
    make(tmp_path, *lever(levers).steps)
    after = levers_in(tmp_path, agent, {}).watched_values()
    assert [each for each in after if after[each] != before[each]] == [name]


@pytest.mark.parametrize(
    ("agent", "then", "validator"),
    [
        ("claude-code", say("then.new-sessions-only"), []),
        ("codex", say("then.new-sessions-only"), ["codex", "mcp", "list"]),
        ("gemini-cli", say("then.restart", agent="Gemini CLI"), []),
        ("hermes", say("hermes.restart"), []),
        ("openclaw", "", ["openclaw", "config", "validate"]),
    ],
)
def test_a_setting_says_when_it_holds_and_what_checks_it(tmp_path, agent, then, validator):
    recipe = effort(levers_in(tmp_path, agent, {}))
    assert (recipe.then, recipe.validator) == (then, validator)


@pytest.mark.parametrize(
    ("agent", "lever", "expected"),
    [
        ("hermes", lambda own: own.cap_results(Action.READ, 8000, HERE), {"file_read_max_chars": 8000}),
        (
            "hermes",
            lambda own: own.stop_chore("background review"),
            {"skills.creation_nudge_interval": 0, "memory.nudge_interval": 0},
        ),
        (
            "hermes",
            lambda own: own.subagent_model("openrouter/maker/small", [], HERE),
            {"delegation.model": "maker/small"},
        ),
        (
            "hermes",
            lambda own: own.filter_server(Server("db", "", key="db"), ["mcp__db__find"]),
            {"mcp_servers.db.tools.include": ["find"]},
        ),
    ],
)
def test_hermess_other_keys(tmp_path, agent, lever, expected):
    assert values(lever(levers_in(tmp_path, agent, {}))) == expected


def test_hermes_caches_behind_a_custom_endpoint_only_in_anthropics_own_format(tmp_path):
    levers = levers_in(tmp_path, "hermes", {HERMES: "model: {provider: custom}"})
    assert levers.use_the_cache("claude-opus-4-6").steps[0].command == "api_mode: anthropic_messages"
    assert levers.use_the_cache("qwen3").steps == [Manual(say("step.route-with-cache", model="qwen3"))]
    assert not levers_in(tmp_path, "hermes", {HERMES: "model: {provider: zai}"}).has_cache_switch("claude-opus-4-6")


def test_a_shared_key_of_openclaws_is_changed_only_for_agents_that_have_none(tmp_path):
    entries = {"main": {"thinkingDefault": "high"}, "ops": {}, "far": {"thinkingDefault": "high"}}
    folders = {"main": PROJECT, "ops": PROJECT, "far": "~/far"}
    levers = levers_in(tmp_path, "openclaw", {OPENCLAW: {"agents": {"entries": entries}}}, workspaces=folders)
    assert [(".".join(step.key), step.old) for step in effort(levers).steps] == [
        ("agents.entries.main.thinkingDefault", "high"),
        ("agents.defaults.thinkingDefault", None),
    ]


@pytest.mark.parametrize("fields", [{"model": "a/b"}, {"isolated": False}, {"builtin": True}, {"scripted": True}])
def test_a_job_that_would_not_follow_the_subagents_model_is_no_reason_to_refuse(tmp_path, fields):
    levers = levers_in(tmp_path, "openclaw", {}, jobs={"q": Job("q", "backup", **fields)})
    assert values(helper(levers)) == {"agents.defaults.subagents.model": "maker/small"}


@pytest.mark.parametrize(
    ("agent", "lever", "command"),
    [
        (
            "claude-code",
            lambda own: own.disable_plugin(Hook("Stop", "x", CLAUDE, "a b")),
            "claude plugin disable 'a b'",
        ),
        ("codex", lambda own: own.install_saver("rtk"), "brew install rtk && rtk init -g --codex"),
        (
            "codex",
            lambda own: own.answer_from_status(HERE),
            say("instruction.status", command="auditui status --agent codex"),
        ),
    ],
)
def test_a_step_by_hand_gives_the_text_to_copy(tmp_path, agent, lever, command):
    (step,) = lever(levers_in(tmp_path, agent, {})).steps
    assert step.command == command


@pytest.mark.parametrize(
    ("agent", "lever", "text"),
    [
        ("opencode", lambda own: own.use_model("a/b/c"), say("step.switch-model", command="/models", model="b/c")),
        ("codex", lambda own: own.use_model("small"), say("step.switch-model", command="/model", model="small")),
        ("claude-code", lambda own: own.fresh_sessions(), say("step.new-session", command="/clear")),
        (
            "claude-code",
            lambda own: own.disable_plugin(Hook("Stop", "x", CLAUDE)),
            say("step.remove-hook", event="Stop", file=CLAUDE),
        ),
    ],
)
def test_a_habit_names_the_agents_own_command(tmp_path, agent, lever, text):
    assert lever(levers_in(tmp_path, agent, {})).steps == [Manual(text)]


def test_homebrew_is_not_suggested_on_windows(tmp_path):
    levers = levers_in(tmp_path, "codex", {}, on_windows=True)
    assert len(levers.install_saver("caveman").steps) == 1
    for name in ("rtk", "ponytail"):
        with pytest.raises(Refused):
            levers.install_saver(name)


def test_only_a_subagent_with_a_file_gets_a_shorter_tool_list(tmp_path):
    files = {"~/.claude/agents/scout.md": "", f"{PROJECT}/.claude/agents/tester.md": ""}
    levers = levers_in(tmp_path, "claude-code", files)
    steps = levers.lean_subagents(["scout", "tester"], ["Grep"], HERE).steps
    assert steps == [Manual(say("claude-code.subagent-tools", file=file), "tools: Grep, Read") for file in files]
    with pytest.raises(Refused):
        levers.lean_subagents(["Explore"], ["Grep"], HERE)


@pytest.mark.parametrize("agent", ["opencode", "gemini-cli"])
def test_a_leaner_subagent_is_suggested_only_where_servers_weigh_on_it(tmp_path, agent):
    levers = levers_in(tmp_path, agent, {})
    with pytest.raises(Refused):
        levers.lean_subagents(["general"], [], HERE)
    levers.install.servers = {"db": Server("db", "")}
    assert levers.lean_subagents(["general"], [], HERE).steps[0].command == say(f"{agent}.lean-subagent")


def test_claude_hides_no_skill_twice_and_none_from_a_full_listing(tmp_path):
    files = {f"{PROJECT}/.claude/skills/pdf/SKILL.md": "Reads a PDF."}
    files[PROJECT_FILES["claude-code"]] = {"skillOverrides": {"pdf": "off"}}
    levers = levers_in(tmp_path, "claude-code", files)
    assert levers.hide_skills(["pdf"]).done
    levers.install.settings["skill listing"] = "full"
    with pytest.raises(Refused):
        levers.hide_skills(["pdf"])


@pytest.mark.parametrize(
    ("agent", "lever", "settings"),
    [
        ("claude-code", lambda own, projects: own.lower_effort("any", "low", projects), {"effortLevel": "high"}),
        ("claude-code", lambda own, projects: own.limit_context(1, [], 0, projects), {"autoCompactWindow": 9}),
        (
            "gemini-cli",
            lambda own, projects: own.lower_effort("gemini-3-pro", "low", projects),
            {"modelConfigs": {"customOverrides": []}},
        ),
    ],
)
def test_each_project_gets_the_change_where_its_own_value_stands(tmp_path, agent, lever, settings):
    levers = levers_in(tmp_path, agent, {PROJECT_FILES[agent]: settings})
    files = [file for file, _, _ in edits(lever(levers, [PROJECT, "~/blog"]))]
    assert files == [PROJECT_FILES[agent], levers.install.config_file]


def test_a_project_that_has_the_value_already_needs_no_step(tmp_path):
    files = {PROJECT_FILES["codex"]: 'model_reasoning_effort = "low"'}
    assert effort(levers_in(tmp_path, "codex", files)).done


def test_a_projects_file_that_is_about_other_keys_is_left_alone(tmp_path):
    files = {PROJECT_FILES["codex"]: 'model = "large"', "~/etc/codex/managed_config.toml": 'model = "large"'}
    assert edits(effort(levers_in(tmp_path, "codex", files))) == [
        ("~/.codex/config.toml", "model_reasoning_effort", "low")
    ]


def test_a_list_is_added_to_beside_an_administrators(tmp_path):
    files = {"~/etc/claude-code/managed-settings.json": {"permissions": {"deny": ["Bash"]}}}
    levers = levers_in(tmp_path, "claude-code", files, servers={"db": Server("db", "")})
    assert values(levers.drop_servers({"db": []})) == {"permissions.deny+": ["mcp__db"]}


def test_codex_switches_off_every_server_that_is_named(tmp_path):
    config = '[mcp_servers.a]\ncommand = "x"\n[mcp_servers.b]\ncommand = "x"\n'
    recipe = levers_in(tmp_path, "codex", {"~/.codex/config.toml": config}).drop_servers({"a": HERE, "b": HERE})
    assert list(values(recipe)) == ["mcp_servers.a.enabled", "mcp_servers.b.enabled"]


def test_opencode_lowers_the_effort_beside_the_model_that_a_project_pinned(tmp_path):
    file = PROJECT_FILES["opencode"]
    levers = levers_in(tmp_path, "opencode", {file: {"agent": {"build": {"model": "a/b", "variant": "max"}}}})
    assert edits(effort(levers)) == [(file, "agent.build.variant", "low")]


@pytest.mark.parametrize(
    ("agent", "files", "lever", "key"),
    [
        (
            "opencode",
            {},
            lambda own, model: own.limit_context(1, [model], 0, HERE),
            "provider.a.models.b/c.limit.input",
        ),
        (
            "openclaw",
            {OPENCLAW: {"models": {"providers": {"a": {"models": [{"id": "b/c"}]}}}}},
            lambda own, model: own.limit_context(1, [model], 0, HERE),
            "models.providers.a.models.[b/c].contextTokens",
        ),
        (
            "hermes",
            {HERMES: "agent: {reasoning_overrides: {b/c: high}}"},
            lambda own, model: own.lower_effort(model, "low", HERE),
            "agent.reasoning_overrides.b/c",
        ),
    ],
)
def test_a_routers_model_keeps_the_slash_in_its_name(tmp_path, agent, files, lever, key):
    assert key in values(lever(levers_in(tmp_path, agent, files), "a/b/c"))


def test_an_allow_list_of_one_listed_agent_holds_also_with_a_routers_name(tmp_path):
    agents = {"list": [{"id": "main", "modelPolicy": {"allow": ["a/*"]}}]}
    levers = levers_in(tmp_path, "openclaw", {OPENCLAW: {"agents": agents}})
    assert (levers.allows_model("a/b/c"), levers.allows_model("b/c")) == (True, False)


@pytest.mark.parametrize(
    ("agent", "files"), [("gemini-cli", {}), ("codex", {"~/.codex/config.toml": 'model_provider = "openai"'})]
)
def test_on_the_makers_own_route_a_sibling_keeps_its_name(tmp_path, agent, files):
    levers = levers_in(tmp_path, agent, files)
    assert (levers.route_name("gpt-5.5", "gpt-5-mini"), levers.allows_model("gpt-5-mini")) == ("gpt-5-mini", True)
    assert levers.route_name("openrouter/openai/gpt-5.5", "gpt-5-mini") == "openrouter/openai/gpt-5-mini"


@pytest.mark.parametrize(
    ("model", "agents", "is_asked"),
    [
        ("openai/gpt-5.5", {}, True),
        ("openai/gpt-5.5", {"defaults": {"models": {"anthropic/claude-sonnet-4-6": {}}}}, False),
        ("anthropic/claude-opus-4-6", {}, False),
    ],
)
def test_a_longer_cache_that_also_reaches_another_makers_model_is_asked_about(tmp_path, model, agents, is_asked):
    used = install([task(model=model)]).sessions
    levers = levers_in(tmp_path, "openclaw", {OPENCLAW: {"agents": agents}}, sessions=used)
    assert cache(levers).question == (say("openclaw.other-caches", models=[model]) if is_asked else "")


@pytest.mark.parametrize(
    ("line", "is_asked"),
    [
        ("@daily claude -p Look --max-turns 3", True),
        ("@daily CLAUDE_CODE_MAX_TURNS=3 claude -p Look", True),
        ("# @daily claude -p Look --max-turns 3", False),
        ("@daily claude -p Look", False),
    ],
)
def test_tool_search_is_asked_about_where_a_job_has_few_turns(tmp_path, line, is_asked):
    files = {CLAUDE: {"env": {"ENABLE_TOOL_SEARCH": "false"}}}
    levers = levers_in(tmp_path, "claude-code", files, jobs={"job": job_in(tmp_path, line)})
    assert levers.defer_schemas(HERE).question == (say("claude-code.turn-limit") if is_asked else "")


def test_hermes_gets_a_small_window_when_its_own_cap_keeps_the_files_whole(tmp_path):
    levers = levers_in(tmp_path, "hermes", {HERMES: "context_file_max_chars: 90000"})
    levers.install.files = {"~/SOUL.md": ContextFile("~/SOUL.md", "x" * 90_000)}
    assert values(ceiling(levers))["model.context_length"] == 160_000


@pytest.mark.parametrize(
    ("agent", "files", "projects", "wording", "file"),
    [
        ("claude-code", {}, HERE, "create-instructions", "~/.claude/CLAUDE.md"),
        ("claude-code", {f"{PROJECT}/CLAUDE.md": "Hi"}, HERE, "add-instruction", f"{PROJECT}/CLAUDE.md"),
        ("claude-code", {f"{PROJECT}/CLAUDE.md": "Hi"}, [PROJECT, "~/b"], "create-instructions", "~/.claude/CLAUDE.md"),
        ("opencode", {f"{PROJECT}/AGENTS.md": "Hi"}, [], "create-instructions", "~/.config/opencode/AGENTS.md"),
    ],
)
def test_an_instruction_goes_in_the_narrowest_file_that_is_loaded(tmp_path, agent, files, projects, wording, file):
    recipe = levers_in(tmp_path, agent, files).add_instruction("Be brief.", projects)
    assert recipe.steps == [Manual(say(f"step.{wording}", file=file), "Be brief.")]
    assert recipe.then == say("then.new-session")


def test_openclaws_instruction_goes_in_the_workspace_and_holds_at_once(tmp_path):
    recipe = levers_in(tmp_path, "openclaw", {}, workspaces={"main": PROJECT}).stop_echoes([])
    step = Manual(say("step.create-instructions", file=f"{PROJECT}/AGENTS.md"), say("instruction.no-echo"))
    assert (recipe.steps, recipe.then) == ([step], "")


def test_a_pointer_says_what_the_moved_text_is_about(tmp_path):
    text = "# Notes\nHello.\n\n## Ports\nThe shop is on 81.\n"
    recipe = levers_in(tmp_path, "codex", {}).move_text(ContextFile("~/AGENTS.md", text), passages(text, "Ports"))
    assert recipe.steps[0].pointer == say("pointer.reference", file="~/AGENTS.reference.md", topics="Ports")
    assert recipe.then == say("then.new-session")


def test_an_ignore_rule_is_added_only_where_git_would_see_the_file(tmp_path):
    levers = levers_in(tmp_path, "claude-code", {f"{PROJECT}/.gitignore": "old.json\n"})
    repository(tmp_path / "project", ".gitignore")
    (rule,) = levers.keep_out_of_git(f"{PROJECT}/new.json")
    assert (rule.file, rule.line, rule.hides) == (f"{PROJECT}/.git/info/exclude", "/new.json", f"{PROJECT}/new.json")
    assert levers.keep_out_of_git(f"{PROJECT}/old.json") == []


def test_opencodes_instruction_goes_in_the_file_that_stands_in_for_its_own(tmp_path):
    levers = levers_in(tmp_path, "opencode", {})
    levers.install.files = {"~/.claude/CLAUDE.md": ContextFile("~/.claude/CLAUDE.md", "Hi")}
    assert levers.user_instructions() == "~/.claude/CLAUDE.md"


def test_a_new_private_file_is_refused_in_a_linked_worktree(tmp_path):
    levers = levers_in(tmp_path, "claude-code", {"~/main/a.txt": "a"})
    repository(tmp_path / "main", "a.txt")
    (tmp_path / "project/.git").write_text(f"gitdir: {tmp_path / 'main/.git'}\n")
    with pytest.raises(Refused) as refusal:
        levers.keep_out_of_git(f"{PROJECT}/new.json")
    assert str(refusal.value) == say("refused.worktree", file=f"{PROJECT}/new.json")


def test_openclaw_gives_each_model_its_ceiling_and_only_once(tmp_path):
    models = [{"id": "a", "contextTokens": 9}, {"id": "b"}, {"id": "c", "contextTokens": 140_000}]
    levers = levers_in(tmp_path, "openclaw", {OPENCLAW: {"models": {"providers": {"maker": {"models": models}}}}})
    steps = levers.limit_context(120_000, ["maker/a", "maker/b", "maker/c"], 0, HERE).steps
    assert [(step.key[-2], step.old) for step in steps] == [({"id": "a"}, 9), ({"id": "b"}, None)]
