"""For each kind of fix: how safe it says it is, what a later audit measures, its evidence, and where it is made."""

import json

import pytest

from auditui.model.amounts import Amount
from auditui.model.setup import Layer
from auditui.model.steps import SetKey
from tests.checks import scenes
from tests.checks.build import at, job, offered, the_fix

RESULTS = "large-tool-results"
SELF_DRIVEN = "self-driven-turns"
CHECK_OF = {
    scenes.idle_server: "unused-tools",
    scenes.partly_used_server: "unused-tools",
    scenes.loaded_schemas: "schemas-not-deferred",
    scenes.idle_skills: "unused-skills",
    scenes.large_skill: "fat-skill",
    scenes.long_session: "long-context",
    scenes.expired_cache: "cache-loss",
    scenes.no_cache: "cache-loss",
    scenes.large_output: RESULTS,
    scenes.large_output_with_no_cap: RESULTS,
    scenes.large_page: RESULTS,
    scenes.many_pages: RESULTS,
    scenes.images: RESULTS,
    scenes.stale_history: "stale-session",
    scenes.polling: "repeated-calls",
    scenes.failing_loop: "repeated-calls",
    scenes.status_from_logs: "status-recomputed",
    scenes.stop_hook: SELF_DRIVEN,
    scenes.idle_goal: SELF_DRIVEN,
    scenes.echoes: SELF_DRIVEN,
    scenes.reviews: SELF_DRIVEN,
    scenes.observer: SELF_DRIVEN,
    scenes.titles: "housekeeping-overhead",
    scenes.hook_text: "injected-text",
    scenes.changing_hook_text: "injected-text",
    scenes.nested_subagents: "costly-subagents",
    scenes.inherited_history: "costly-subagents",
    scenes.large_model: "smaller-model",
    scenes.large_model_for_subagents: "flagship-on-routine",
    scenes.priority: "premium-tier",
    scenes.hard_thinking: "excess-reasoning",
    scenes.narration: "verbose-output",
    scenes.job_on_a_large_model: "flagship-on-routine",
    scenes.job_that_thinks: "excess-reasoning",
    scenes.job_with_long_replies: "verbose-output",
    scenes.job_with_idle_tools: "cron-full-toolset",
    scenes.job_with_context: "cron-full-context",
    scenes.job_in_a_chat: "background-in-chat",
    scenes.quiet_job: "cron-without-precheck",
    scenes.frequent_job: "cron-too-frequent",
    scenes.reminder: "cron-needs-no-model",
    scenes.relay: "cron-needs-no-model",
    scenes.failing: "failing-job",
    scenes.undelivered: "failing-job",
    scenes.twins: "duplicate-job",
    scenes.empty_heartbeat: "empty-heartbeat",
    scenes.archive: "oversized-context",
    scenes.journal: "memory-as-log",
    scenes.imported: "oversized-context",
    scenes.copied: "duplicate-context",
}


def for_scenes(names, *rows):
    return pytest.mark.parametrize(f"scene, {names}", rows, ids=[row[0].__name__ for row in rows])


def fix_in(scene, **more):
    return the_fix(scene(**more), CHECK_OF[scene])


@for_scenes(
    "safety, standing, measure, change, driver",
    (scenes.idle_server, "ask", "planned", "tool_schemas", "server tickets", "servers"),
    (scenes.partly_used_server, "ask", "question", "tool_schemas", "server tickets", "servers"),
    (scenes.loaded_schemas, "ask", "planned", "tool_schemas", "setting deferral", "servers"),
    (scenes.idle_skills, "ask", "planned", "skills", "skill maps, skill pdf, skill rota", "skills"),
    (scenes.large_skill, "habit", "planned", "run-size", "skill orders", "skills"),
    (scenes.long_session, "ask", "planned", "request-size", "setting ceiling", "long-context"),
    (scenes.expired_cache, "safe", "planned", "price", "setting cache lifetime", "cold-resumes"),
    (scenes.no_cache, "habit", "trade-off", "price", "", "cache-misses"),
    (scenes.large_output, "ask", "planned", "tool_results", "setting result cap", "commands"),
    (scenes.large_output_with_no_cap, "habit", "planned", "tool_results", "", "commands"),
    (scenes.large_page, "habit", "planned", "tool_results", "", "tool"),
    (scenes.many_pages, "habit", "planned", "tool_results", "", "tool"),
    (scenes.images, "habit", "planned", "tool_results", "", "images"),
    (scenes.stale_history, "habit", "planned", "request-size", "", "cold-resumes"),
    (scenes.polling, "habit", "planned", "run-size", "", "commands"),
    (scenes.failing_loop, "ask", "planned", "run-size", "setting loop guard", "commands"),
    (scenes.status_from_logs, "habit", "planned", "tool_results", "", "commands"),
    (scenes.stop_hook, "ask", "planned", "run-count", "setting stop hook", "self-driven"),
    (scenes.idle_goal, "ask", "planned", "run-count", "setting goal budget", "self-driven"),
    (scenes.echoes, "habit", "planned", "run-count", "", "self-driven"),
    (scenes.reviews, "ask", "planned", "run-count", "setting reviewer", "self-driven"),
    (scenes.observer, "habit", "planned", "run-count", "", "scripts"),
    (scenes.titles, "ask", "trade-off", "run-count", "setting reviews", "housekeeping"),
    (scenes.hook_text, "habit", "planned", "request-size", "", "injected"),
    (scenes.nested_subagents, "ask", "planned", "run-count", "setting nesting", "subagent-starts"),
    (scenes.inherited_history, "habit", "planned", "run-size", "", "subagent-starts"),
    (scenes.large_model_for_subagents, "ask", "trade-off", "list-price", "setting subagent model", "subagent-starts"),
    (scenes.priority, "ask", "trade-off", "list-price", "setting tier", "tier"),
    (scenes.hard_thinking, "ask", "trade-off", "reasoning", "setting effort", "thinking"),
    (scenes.narration, "habit", "trade-off", "output", "", "writing"),
    (scenes.job_on_a_large_model, "ask", "trade-off", "list-price", "job digest model", "job"),
    (scenes.job_that_thinks, "ask", "trade-off", "reasoning", "job digest effort", "job"),
    (scenes.job_with_idle_tools, "ask", "planned", "run-size", "job digest tools", "job"),
    (scenes.job_with_context, "ask", "question", "context_files", "job digest light", "job"),
    (scenes.job_in_a_chat, "ask", "planned", "run-size", "job digest isolated", "job"),
    (scenes.quiet_job, "ask", "planned", "run-count", "job digest gate", "job"),
    (scenes.frequent_job, "ask", "other-route", "run-count", "job digest schedule", None),
    (scenes.reminder, "safe", "planned", "run-count", "job digest state", "job"),
    (scenes.relay, "ask", "planned", "run-count", "job digest state", "job"),
    (scenes.failing, "habit", "planned", "run-count", "job digest state", "job"),
    (scenes.undelivered, "habit", "planned", "run-count", "job digest delivery", "job"),
    (scenes.twins, "ask", "planned", "run-count", "job digest state", "job"),
    (scenes.empty_heartbeat, "ask", "planned", "run-count", "job digest checklist", "job"),
    (scenes.archive, "ask", "question", "context_files", "file ~/shop/CLAUDE.md", "context-files"),
    (scenes.journal, "ask", "planned", "context_files", "file ~/shop/CLAUDE.md", "context-files"),
    (scenes.imported, "ask", "question", "context_files", "file ~/shop/depots.md", "context-files"),
    (scenes.copied, "safe", "planned", "context_files", "file ~/shop/CLAUDE.md", "context-files"),
)
def test_its_safety_its_measure_and_the_driver_that_it_ends(scene, safety, standing, measure, change, driver):
    document = scene()
    fix = the_fix(document, CHECK_OF[scene])
    changes = [" ".join(filter(None, [each.subject, each.name, each.field])) for each in fix.target.changes]
    assert (fix.safety, fix.standing, fix.target.measure, ", ".join(changes)) == (safety, standing, measure, change)
    assert driver in ([each.cause for each in document.drivers if fix.id in each.fixes] or [None])


def plain(value):
    return value.cost if isinstance(value, Amount) else value


RUN = {"schedule": "every hour", "tokens": 20_700, "cost": 0.125}
MAKE_TEST = {"cost": 0.38, "name": "make test", "results": 1, "size": 20_000, "times": 10}
LAST_RUN = {"time": at(0, 23)}


@for_scenes(
    "subject, in_the_title, facts",
    (scenes.idle_server, "tickets", "5.0k", [{"name": "tickets", "tokens": 5000, "requests": 14, "days": 7}]),
    (scenes.partly_used_server, "tickets", "tickets", [{"used": ["open_issue"], "tools": 5, "days": 7}]),
    (scenes.loaded_schemas, "tool schemas", "5.0k", [{"requests": 14, "used": 0}]),
    (scenes.idle_skills, "skills", "3 577", [{"runs": 7, "days": 7, "names": ["maps", "pdf", "rota"]}]),
    (scenes.large_skill, "orders", "5.0k", [{"loads": 1, "times": 2}]),
    (scenes.long_session, "long sessions", "100% 500k", [{"requests": 102, "tokens": 620_000, "cost": 67.71}]),
    (
        scenes.expired_cache,
        "idle cache",
        "10 404k",
        [{"time": at() + 1805 * turn, "tokens": 39_800 + 100 * turn, "gap": 1805} for turn in (11, 10, 9)],
    ),
    (scenes.no_cache, "house-model", "10", [{"tokens": tokens, "gap": 65} for tokens in (40_900, 40_800, 40_700)]),
    (scenes.large_output, "make test", "1 200k", [MAKE_TEST]),
    (scenes.many_pages, "browse", "20 210k", [{"cost": 0.39, "results": 20, "size": 1000, "times": 210}]),
    (scenes.images, "browse", "10 15.0k", [{"cost": 0.06, "name": "browse", "results": 5, "times": 15}]),
    (scenes.stale_history, "shop", "1", [{"time": at(0, 22) + 10, "tokens": 49_900, "pause": 43_200}]),
    (scenes.polling, "make …", "2", [{"time": at() + 5, "name": "shop", "call": "make …", "times": 4}]),
    (scenes.status_from_logs, "status questions", "1", [{"names": ["wc …", "wc …"], "time": at(), "tokens": 3800}]),
    (scenes.stop_hook, "make check", "5 44%", [{"idle": 5, "runs": 5}, {"runs": 5, "time": at() + 5}]),
    (scenes.idle_goal, "goal", "110 96%", [{"idle": 110, "runs": 110}, {"runs": 110}]),
    (scenes.reviews, "approval reviews", "3 26%", [{"idle": 3, "runs": 3}, {"runs": 1}]),
    (scenes.observer, "notes@market", "50%", [{"runs": 20, "folders": ["~/.notes"]}]),
    (scenes.titles, "title generation", "19%", [{"runs": 2, "tokens": 10_100, "time": at(6) + 5}]),
    (scenes.changing_hook_text, "make lint", "29%", [{"times": 6, "tokens": 1000, "sent": 21}]),
    (scenes.nested_subagents, "nested subagents", "4", [{"runs": 3}]),
    (scenes.inherited_history, "subagents", "1 40.0k 600", [{"time": at() + 5, "tokens": 40_000, "requests": 2}]),
    (scenes.large_model, "gpt-5.5", "100%", [{"share": 0.5, "cheaper": "gpt-5.6-terra"}, {"share": 0.1}]),
    (scenes.large_model_for_subagents, "subagents", "gpt-5.5", [{"runs": 7, "requests": 2}, {"share": 0.5}]),
    (scenes.priority, "priority tier", "14", [{"name": "shop", "requests": 14}]),
    (
        scenes.hard_thinking,
        "house-model",
        "38%",
        [{"runs": 7}, *({"time": at(day), "tokens": 1000 + 100 * day, "calls": 0} for day in (6, 5, 4))],
    ),
    (scenes.narration, "shop", "200", [{"time": at() + 5, "tokens": 200}]),
    (scenes.job_on_a_large_model, "digest", "openai/gpt-5.5", [{"runs": 24, "requests": 2}, {"share": 0.5}, RUN]),
    (scenes.job_that_thinks, "digest", "24", [{"tokens": 1000}] * 3 + [{"cost": 0.155}]),
    (scenes.job_with_long_replies, "digest", "1.0k", [{"tokens": 1000}]),
    (
        scenes.job_with_idle_tools,
        "digest",
        "7.0k",
        [{"runs": 24, "tools": ["exec"]}, {"servers": ["tickets"]}, {"tokens": 38_700}],
    ),
    (scenes.job_with_context, "digest", "2.0k", [{"files": ["AGENTS.md"]}, {"tokens": 24_700}]),
    (scenes.job_in_a_chat, "digest", "20.9k", [{"tokens": 21_800, "runs": 20}, {"tokens": 31_050}]),
    (scenes.quiet_job, "digest", "24", [{"silent": 24, "unchanged": 23}, {"names": ["sh queue.sh"]}, RUN]),
    (scenes.frequent_job, "digest", "10", [{"quiet": 24, "runs": 24}, {"schedule": "every 10 minutes"}]),
    (scenes.reminder, "digest", "digest", [{"runs": 24}, {"tokens": 10_100}]),
    (scenes.relay, "digest", "digest", [{"runs": 24, "command": "sh stock.sh"}, RUN]),
    (scenes.failing, "digest", "16 24", [LAST_RUN, RUN]),
    (scenes.undelivered, "digest", "4 24", [LAST_RUN, RUN]),
    (scenes.twins, "digest", "first", [{"name": "first", "schedule": "every hour"}, RUN]),
    (scenes.empty_heartbeat, "digest", "digest", [{"idle": 24, "runs": 24}, {"tokens": 20_700}]),
    (scenes.archive, scenes.RULES, "903", [{"touched": 0, "runs": 7, "first": 3, "last": 63, "title": "Archive"}]),
    (scenes.journal, scenes.RULES, "2.1k", [{"first": 3, "tokens": 1029}, {"first": 64, "tokens": 1029}]),
    (scenes.imported, "~/shop/depots.md", "904", [{"importer": scenes.RULES, "touched": 0, "runs": 7}]),
    (scenes.copied, scenes.RULES, "603", [{"first": 46, "last": 86, "line": 3, "original": scenes.RULES}]),
)
def test_the_figures_in_its_evidence(scene, subject, in_the_title, facts):
    fix = fix_in(scene)
    words = [word.strip("`,:") for word in fix.evidence[0].split()]
    assert (fix.subject, [word for word in in_the_title.split() if word not in words]) == (subject, [])
    pairs = zip(fix.facts, facts, strict=True)
    assert [{name: plain(fact.values[name]) for name in wanted} for fact, wanted in pairs] == facts


NO_ONE_PLACE = {
    scenes.idle_server,
    scenes.partly_used_server,
    scenes.loaded_schemas,
    scenes.idle_skills,
    scenes.titles,
    scenes.large_model,
}


@pytest.mark.parametrize("scene", [scene for scene in CHECK_OF if scene not in NO_ONE_PLACE])
def test_its_evidence_leads_to_a_place_in_the_logs_or_in_a_file(scene):
    document = scene()
    fix = the_fix(document, CHECK_OF[scene])
    (finding,) = (finding for finding in document.findings if fix.id in finding.fixes)
    places = [fact.place for fact in fix.facts if fact.place]
    assert {place.agent for place in places} == {fix.agent}
    assert places[0].file or finding.scenario in fix.target.scenarios


@for_scenes(
    "settings, key, value",
    (scenes.long_session, {"autoCompactWindow": 900_000}, "autoCompactWindow", 533_000),
    (scenes.expired_cache, {"promptCacheTtl": "5m"}, "promptCacheTtl", "1h"),
    (scenes.large_output, {"env": {"BASH_MAX_OUTPUT_LENGTH": "90000"}}, "BASH_MAX_OUTPUT_LENGTH", "8000"),
    (scenes.loaded_schemas, {"env": {"ENABLE_TOOL_SEARCH": "false"}}, "ENABLE_TOOL_SEARCH", "true"),
    (scenes.stop_hook, {"env": {"CLAUDE_CODE_STOP_HOOK_BLOCK_CAP": "8"}}, "CLAUDE_CODE_STOP_HOOK_BLOCK_CAP", "2"),
    (
        scenes.large_model_for_subagents,
        {"env": {"CLAUDE_CODE_SUBAGENT_MODEL": "gpt-5.5"}},
        "CLAUDE_CODE_SUBAGENT_MODEL",
        "gpt-5.6-terra",
    ),
    (scenes.idle_goal, {"goals": {"max_goal_token_budget": 10**6}}, "max_goal_token_budget", 20_000),
    (scenes.reviews, {"approvals_reviewer": "auto"}, "approvals_reviewer", "user"),
    (scenes.priority, {"service_tier": "priority"}, "service_tier", "default"),
    (scenes.hard_thinking, {"model_reasoning_effort": "high"}, "model_reasoning_effort", "medium"),
    (scenes.nested_subagents, {"agent": {"scout": {"permission": {"task": "allow"}}}}, "task", "deny"),
)
def test_a_setting_is_changed_in_the_project_whose_sessions_had_the_fault(scene, settings, key, value):
    layers = [Layer(f"{project}/settings", settings, project) for project in ("~/shop", "~/blog")]
    steps = [step for step in fix_in(scene, layers=layers).steps if isinstance(step, SetKey)]
    assert [(step.file[:7], step.key[-1], step.value) for step in steps] == [("~/shop/", key, value)]


@for_scenes(
    "words",
    (scenes.job_on_a_large_model, ["--model", "openai/gpt-5.6-terra"]),
    (scenes.job_that_thinks, ["--thinking", "low"]),
    (scenes.job_with_context, ["--light-context"]),
    (scenes.frequent_job, ["--every", "30m"]),
    (scenes.twins, ["--disable"]),
)
def test_a_job_is_changed_as_the_title_says(scene, words):
    assert fix_in(scene).steps[-1].argv == ["openclaw", "cron", "edit", "digest", *words]


@for_scenes(
    "words",
    (scenes.hook_text, ["make lint", "UserPromptSubmit", "~/shop/.claude/settings.json"]),
    (scenes.large_skill, ["~/.claude/skills/orders/SKILL.md"]),
    (scenes.large_page, ["browse"]),
    (scenes.large_model, ["gpt-5.6-terra"]),
    (scenes.observer, ["claude plugin disable notes@market"]),
    (scenes.partly_used_server, ['"include"]', '["open_issue"]']),
    (scenes.job_with_long_replies, ["digest"]),
)
def test_a_step_names_what_is_to_be_changed(scene, words):
    steps = json.dumps([[getattr(step, name) for name in step.__struct_fields__] for step in fix_in(scene).steps])
    assert [word for word in words if word not in steps] == []


@for_scenes(
    "just_enough, too_little",
    (scenes.idle_skills, {"count": 3, "runs": 5}, {"count": 2}),
    (scenes.idle_skills, {"runs": 5}, {"runs": 4}),
    (scenes.large_skill, {"tokens": 2500}, {"tokens": 2499}),
    (scenes.large_skill, {"text": "x" * 3750}, {"text": "x" * 3749}),
    (scenes.large_output, {"tokens": 3500}, {"tokens": 3499}),
    (scenes.polling, {"times": 3}, {"times": 2}),
    (scenes.stale_history, {"hours": 4}, {"hours": 3.9}),
    (scenes.hook_text, {"turns": 5}, {"turns": 4}),
    (scenes.observer, {"runs": 20}, {"runs": 19}),
    (scenes.inherited_history, {"history": 4500}, {"history": 3900}),
)
def test_it_is_offered_from_its_limit_on(scene, just_enough, too_little):
    assert len(offered(scene(**just_enough), CHECK_OF[scene])) == 1
    assert offered(scene(**too_little), CHECK_OF[scene]) == []


@pytest.mark.parametrize(
    "scene",
    [
        scenes.idle_server,
        scenes.partly_used_server,
        scenes.idle_skills,
        scenes.large_output,
        scenes.failing_loop,
        scenes.stop_hook,
        scenes.nested_subagents,
        scenes.large_model_for_subagents,
        scenes.hard_thinking,
    ],
)
def test_a_setting_that_can_change_what_a_job_does_names_the_job(scene):
    assert "`monthly`" in fix_in(scene, beside=job("monthly")).question


@pytest.mark.parametrize("scene", [scenes.idle_server, scenes.idle_skills])
def test_nothing_is_planned_away_while_a_job_has_not_shown_what_it_needs(scene):
    fix = fix_in(scene, beside=job("monthly"))
    assert (fix.standing, fix.facts[-1].values) == ("question", {"jobs": ["monthly"]})


@for_scenes(
    "tokens",
    (scenes.polling, [7134, 14_196, 23_500]),
    (scenes.stale_history, [0.3 * 99_800, 0.6 * 99_800, 99_800]),
    (scenes.large_output, [0.85 * 200_000 - 0.5 * 10_100, 0.87 * 200_000 - 0.3 * 10_100, 0.9 * 200_000]),
    (scenes.inherited_history, [0.3 * 60_000, 0.6 * 60_000, 60_000]),
)
def test_the_tokens_at_both_ends_of_its_range(scene, tokens):
    fix = fix_in(scene)
    assert [fix.range.low.tokens, fix.saving.tokens, fix.range.high.tokens] == pytest.approx(tokens, rel=0.01)
