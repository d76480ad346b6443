"""What is reported, with what evidence and what saving, and what is left alone."""

import json

import pytest

from auditui.demo import texts
from auditui.demo.formats import claude_code, openclaw
from auditui.demo.script import HOME, Step, put, size
from tests.support.audits import SONNET, at, audit, chat, findings, fixes, job_runs, lines, task, write_settings
from tests.support.formats import MODELS, WRITERS

WORKSPACE = ".openclaw/workspace"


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


def test_unused_is_given_with_its_count_and_period(tmp_path):
    with_server(tmp_path)
    assert "in 10 requests over 7 days, called 0 times" in findings(audit(tmp_path), "unused-tools")[0].evidence[0]


def test_a_server_that_is_called_is_not_switched_off(tmp_path):
    with_server(tmp_path, steps=[Step("mcp__tickets__get_issue", "4", "open")])
    assert not any("Switch off" in fix.title for fix in fixes(audit(tmp_path), "unused-tools"))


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


def test_a_cheaper_model_still_pays_for_cache_writes(tmp_path):
    runs = job_runs(
        "digest", lambda n: [Step("shell", f"sh {n}", f"{n}"), Step(say=f"{n}")], model="anthropic/claude-opus-4-6"
    )
    openclaw.write_databases(tmp_path, runs, [openclaw.job("digest", 60, "Run digest.")], {})
    document = audit(tmp_path)
    (finding,) = findings(document, "flagship-on-routine")
    assert finding.at_stake.cost == pytest.approx(0.4 * document.totals.cost, rel=0.01)


def test_a_fresh_session_pays_to_warm_up(tmp_path):
    first = task(at(), "Migrate the invoices database", Step("read", "invoices/schema.sql", lines(3000)))
    steps = (Step("edit", f"website/banner{n}.css", f"Edited {n}") for n in range(8))
    claude_code.write(tmp_path, chat("one", SONNET, first, task(at() + 60, "Redesign homepage banner colours", *steps)))
    (fix,) = fixes(audit(tmp_path), "stale-session")
    assert 0 < fix.saving.tokens < 0.9 * 9 * len(lines(3000)) / 3


@pytest.mark.parametrize("form", WRITERS)
def test_a_healthy_week_of_research_with_no_edits_gets_silence(tmp_path, form):
    def research(day):
        steps = (Step("read", f"docs/topic{day}/part{n}.md", lines(60 + n, f"part{n}"), think=40) for n in range(12))
        return chat(f"day-{day}", MODELS[form], task(at(day), f"Review how module {day} handles retries", *steps))

    WRITERS[form](tmp_path, [research(day) for day in range(7)])
    document = audit(tmp_path)
    assert (document.findings, document.plan.fixes) == ([], [])


def test_a_daily_job_that_does_real_work_gets_silence(tmp_path):
    def steps(n):
        return [Step("shell", "sh news.sh", lines(30 + n)), Step(say=f"Here are today's {n + 3} stories.")]

    job = openclaw.job("briefing", 1440, "Run briefing.", lightContext=True, toolsAllow=["exec"])
    openclaw.write_databases(tmp_path, job_runs("briefing", steps, 7, 1440, fixed=3000), [job], {})
    assert audit(tmp_path).findings == []


def test_no_logs_means_no_findings(tmp_path):
    put(tmp_path, ".hermes/config.yaml", "model: {default: gpt-5.5}\n")
    document = audit(tmp_path)
    assert document.findings == []
    assert "pass" not in {row.outcome for row in document.checks if row.step in (1, 4, 5, 6)}


def test_a_users_limit_overrides_the_checklist(tmp_path):
    with_server(tmp_path)
    write_settings("limits: {unused-tools: {requests: 1000}}")
    assert not findings(audit(tmp_path), "unused-tools")
