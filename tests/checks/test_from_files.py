"""Checks on what is read from real log and context files."""

import json

import pytest

from auditui.demo import texts
from auditui.demo.formats import claude_code, openclaw
from auditui.demo.script import HOME, Step, Turn, put, size
from tests.support.audits import SONNET, at, audit, chat, findings, fixes, lines, task, write_settings

WORKSPACE = ".openclaw/workspace"


@pytest.fixture(autouse=True)
def own_price(home):
    write_settings(f"prices: {{{SONNET}: {{input: 3, output: 15, cache_read: 0.3, cache_write: 3.75}}}}")


def with_server(home, *, deferred=False, steps=(), sentences=10):
    """Returns the server's tokens a request."""
    put(home, ".claude.json", {"mcpServers": {"tickets": {"command": "tickets-mcp"}}})
    served = [texts.schema(name, sentences) for name in texts.tool_names("mcp__tickets", "issue label board")]
    tools = [texts.schema("Bash", 40), *(tool | {"defer_loading": deferred} for tool in served)]
    sent = [size(json.dumps(tool, separators=(",", ":")), SONNET, schema=True) for tool in tools]
    fixed = size(claude_code.SYSTEM, SONNET) + sum(sent[: 1 if deferred else None])
    for day in range(5):
        claude_code.write(home, chat(f"day-{day}", SONNET, task(at(day), "Fix totals", *steps), fixed=fixed), tools)
    return sum(sent[1:])


@pytest.mark.parametrize("sentences", [10, 40])
def test_a_saving_is_the_size_times_the_times_sent(tmp_path, sentences):
    tokens = with_server(tmp_path, sentences=sentences)
    (fix,) = fixes(audit(tmp_path), "unused-tools")
    assert fix.saving.tokens == pytest.approx(10 * tokens, rel=0.02)
    assert fix.saving.cost == pytest.approx(5 * tokens * (3.75 + 0.3) / 1e6, rel=0.02)  # one write, one read


def test_deferred_schemas_cost_nothing(tmp_path):
    with_server(tmp_path, deferred=True)
    assert not findings(audit(tmp_path), "unused-tools")


def test_the_body_of_a_skill_that_was_never_loaded_costs_nothing(tmp_path):
    put(tmp_path, ".claude/skills/big/SKILL.md", "---\nname: big\ndescription: Big\n---\n" + lines(5000))
    claude_code.write(tmp_path, chat())
    assert not findings(audit(tmp_path), "fat-skill")


def test_a_file_over_its_cap_is_losing_instructions(tmp_path):
    put(tmp_path, ".openclaw/openclaw.json", {"agents": {"defaults": {"bootstrapMaxChars": 3000}}})
    put(tmp_path, f"{WORKSPACE}/AGENTS.md", f"# Start\n{lines(90)}\n## Middle\n{lines(90)}\n## End\n{lines(90)}")
    (finding,) = findings(audit(tmp_path), "truncated-context")
    assert "never reach the model" in finding.evidence[0] and "`Middle`" in finding.evidence[0]


def test_a_missing_project_folder_is_not_checked_rather_than_passed(tmp_path):
    claude_code.write(tmp_path, chat(project=f"{HOME}/gone"))
    assert {row.id: row.outcome for row in audit(tmp_path).checks}["oversized-context"] == "missing data"


@pytest.mark.parametrize(
    "text",
    [
        texts.STYLE,
        "## Заказы\n"
        + "Перед отправкой заказа проверь адрес, состав и оплату, затем сообщи клиенту срок доставки.\n" * 3,
        "## 订单\n" + "发货之前请核对地址、商品和付款状态，然后告诉客户预计的送达时间并记录在表格里。\n" * 3,
    ],
    ids=["english", "russian", "chinese"],
)
def test_a_repeated_block_is_found_in_any_script_with_its_lines(tmp_path, text):
    put(tmp_path, f"{WORKSPACE}/AGENTS.md", f"# Shop\nHello.\n\n{text}")
    put(tmp_path, f"{WORKSPACE}/SOUL.md", f"# Soul\nBe kind.\n\n{text}")
    (finding,) = findings(audit(tmp_path), "duplicate-context")
    assert "lines 4-" in finding.evidence[0] and "line 4" in finding.evidence[0]


def test_without_logs_context_is_priced_per_request_and_rules_of_safety_stay(tmp_path):
    put(tmp_path, f"{WORKSPACE}/AGENTS.md", f"# Shop\nHello.\n\n{texts.SAFETY}{lines(200)}\n{texts.HISTORY}")
    (fix,) = audit(tmp_path).plan.fixes
    assert [passage.title for passage in fix.steps[0].passages] == ["Incident history"]
    assert fix.per_request > 1000 and fix.saving.cost is None


def test_no_logs_means_no_findings(tmp_path):
    put(tmp_path, ".hermes/config.yaml", "model: {default: gpt-5.5}\n")
    document = audit(tmp_path)
    assert document.findings == []
    assert "pass" not in {row.outcome for row in document.checks if row.step in (1, 4, 5, 6)}


@pytest.mark.parametrize(("memory", "is_found"), [(texts.JOURNAL, True), (lines(200), False)], ids=["journal", "facts"])
def test_memory_that_is_a_journal(tmp_path, memory, is_found):
    put(tmp_path, ".openclaw/workspace/MEMORY.md", f"# Memory\n- Paper comes on Mondays.\n{memory}")
    assert bool(findings(audit(tmp_path), "memory-as-log")) is is_found


def test_heartbeats_inside_a_chat_are_a_scenario_that_resends_its_history(tmp_path):
    beats = [Turn(at(0, 11 + n / 2), "", [Step(say="NO_REPLY")], "heartbeat") for n in range(20)]
    talk = chat("main", f"anthropic/{SONNET}", task(at(), "Read", Step("read", "notes.md", lines(2000))), *beats)
    openclaw.write_databases(tmp_path, [talk], [], {})
    put(tmp_path, ".openclaw/openclaw.json", {"meta": {"lastTouchedVersion": "2026.9.6"}})
    document = audit(tmp_path)
    assert [(row.kind, row.runs) for row in document.scenarios] == [("heartbeat", 20), ("interactive", 1)]
    (fix,) = fixes(document, "background-in-chat")
    assert fix.steps[0].key[-1] == "isolatedSession"
