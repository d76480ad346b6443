"""The keys behind a ceiling on the context, and behind the levers that stop spend which nobody asked for."""

import pytest

from auditui.model.errors import Refused
from auditui.model.setup import ContextFile
from tests.levers.support import PROJECT, edits, levers_in

HERE = [PROJECT]
CLAUDE = "~/.claude/settings.json"
HERMES = "~/.hermes/config.yaml"
OPENCLAW = "~/.openclaw/openclaw.json"
OPENCODE = "~/.config/opencode/opencode.json"
WINDOW_VARIABLE = "CLAUDE_CODE_AUTO_COMPACT_WINDOW"
LIMIT = "provider.maker.models.large.limit"
OWN_MODEL = {"models": {"providers": {"maker": {"models": [{"id": "other"}, {"id": "large"}]}}}}


def values(recipe):
    return {key: value for _, key, value in edits(recipe)}


def ceiling(levers):
    return values(levers.limit_context(120_000, ["maker/large"], 20_000, HERE))


@pytest.mark.parametrize(
    ("agent", "files", "keys"),
    [
        ("claude-code", {}, ["autoCompactWindow"]),
        ("claude-code", {CLAUDE: {"env": {WINDOW_VARIABLE: "900000"}}}, [f"env.{WINDOW_VARIABLE}"]),
        ("claude-code", {CLAUDE: {"autoCompactEnabled": False}}, ["autoCompactWindow", "autoCompactEnabled"]),
        ("codex", {}, ["model_auto_compact_token_limit"]),
        ("hermes", {}, ["model.context_length", "compression.threshold"]),
        ("opencode", {}, [f"{LIMIT}.input", f"{LIMIT}.context", f"{LIMIT}.output"]),
        (
            "opencode",
            {OPENCODE: {"compaction": {"auto": False}}},
            [f"{LIMIT}.input", f"{LIMIT}.context", f"{LIMIT}.output", "compaction.auto"],
        ),
        ("openclaw", {OPENCLAW: OWN_MODEL}, ["models.providers.maker.models.[large].contextTokens"]),
        ("openclaw-files", {}, ["agents.defaults.contextTokens"]),
    ],
)
def test_a_window_leaves_room_for_the_ceiling_and_compaction_is_on(tmp_path, agent, files, keys):
    found = ceiling(levers_in(tmp_path, agent, files))
    assert list(found) == keys
    assert 120_000 <= int(found[keys[0]]) <= 240_000
    assert False not in found.values()


def test_gemini_takes_a_share_of_its_window(tmp_path):
    found = ceiling(levers_in(tmp_path, "gemini-cli", {}))
    assert found == {"model.compressionThreshold": pytest.approx(0.114, abs=0.03)}


def test_openclaws_catalog_entry_of_a_model_is_never_replaced(tmp_path):
    assert list(ceiling(levers_in(tmp_path, "openclaw", {}))) == ["agents.defaults.compaction.maxActiveTranscriptBytes"]


def test_an_old_claude_code_gets_the_variable(tmp_path):
    assert list(ceiling(levers_in(tmp_path, "claude-code", {}, version="2.0.50"))) == [f"env.{WINDOW_VARIABLE}"]


def test_a_later_hermes_keeps_its_window(tmp_path):
    assert list(ceiling(levers_in(tmp_path, "hermes", {}, settings={"schema": "newer"}))) == [
        "compression.threshold_tokens"
    ]


@pytest.mark.parametrize(
    ("config", "chars"), [("compression:\n  enabled: false\n", 10), ("model: a-name\n", 10), ("", 90_000)]
)
def test_hermes_gets_no_window_that_would_fail_or_cut_a_context_file(tmp_path, config, chars):
    levers = levers_in(tmp_path, "hermes", {HERMES: config})
    levers.install.files = {"~/SOUL.md": ContextFile("~/SOUL.md", "x" * chars)}
    with pytest.raises(Refused):
        ceiling(levers)


@pytest.mark.parametrize(
    ("agent", "lever", "expected"),
    [
        ("claude-code", lambda own: own.limit_stop_hook(2, HERE), {"env.CLAUDE_CODE_STOP_HOOK_BLOCK_CAP": "2"}),
        ("codex", lambda own: own.standard_tier(HERE), {"service_tier": "default"}),
        ("codex", lambda own: own.bound_goals(9000, HERE), {"goals.max_goal_token_budget": 9000}),
        ("codex", lambda own: own.stop_reviews(HERE), {"approvals_reviewer": "user"}),
        ("opencode", lambda own: own.limit_nesting(["scout"], HERE), {"agent.scout.permission.task": "deny"}),
        ("openclaw", lambda own: own.stop_loops(21), {"tools.loopDetection.enabled": True}),
        ("openclaw", lambda own: own.stop_chore("skill review"), {"skills.workshop.autonomous.mode": "off"}),
        ("hermes", lambda own: own.stop_chore("title generation"), {"auxiliary.title_generation.enabled": False}),
        (
            "hermes",
            lambda own: own.stop_loops(9),
            {"tool_loop_guardrails.hard_stop_enabled": True, "tool_loop_guardrails.hard_stop_after.exact_failure": 3},
        ),
    ],
)
def test_the_keys_that_stop_unasked_spend(tmp_path, agent, lever, expected):
    assert values(lever(levers_in(tmp_path, agent, {}))) == expected


@pytest.mark.parametrize(
    ("agent", "lever"),
    [
        ("openclaw", lambda own: own.stop_loops(20)),
        ("openclaw", lambda own: own.stop_chore("other")),
        ("hermes", lambda own: own.stop_chore("other")),
        ("gemini-cli", lambda own: own.lower_effort("gemini-2.5-pro", "low", HERE)),
    ],
)
def test_a_key_that_would_not_help_is_refused(tmp_path, agent, lever):
    with pytest.raises(Refused):
        lever(levers_in(tmp_path, agent, {}))


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("{context_length: 1000000}", {"compression.threshold": 0.12}),
        (
            "{context_length: 400000, max_tokens: 32000}",
            {"model.context_length": 192_000, "compression.threshold": 0.75},
        ),
    ],
)
def test_hermes_keeps_a_large_window_and_leaves_room_for_the_answer_in_a_small_one(tmp_path, model, expected):
    assert ceiling(levers_in(tmp_path, "hermes", {HERMES: f"model: {model}\n"})) == expected


@pytest.mark.parametrize(("tokens", "is_told"), [(160_000, True), (200_000, False)])
def test_openclaws_owner_is_told_when_a_small_window_also_cuts_results(tmp_path, tokens, is_told):
    levers = levers_in(tmp_path, "openclaw", {OPENCLAW: OWN_MODEL})
    assert ("32,000" in levers.limit_context(tokens, ["maker/large"], 20_000, HERE).question) is is_told
