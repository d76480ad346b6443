"""Functions from evidence to findings and proposals. Their limits are in `checklists/`."""

from collections.abc import Callable

from auditui.checks import (
    budget,
    cache,
    ceiling,
    context,
    effort,
    injected,
    job_health,
    job_load,
    job_wakes,
    loops,
    models,
    results,
    savers,
    self_driven,
    sessions,
    skills,
    subagents,
    tools,
)
from auditui.checks.checklist import CheckEntry
from auditui.checks.proposal import Proposal
from auditui.checks.scope import Check, NotApplicable, Scope
from auditui.model.answers import Answers
from auditui.model.document import CheckRow, Outcome
from auditui.model.fixes import Finding
from auditui.wording import say

CHECKS: dict[str, Check] = {
    "daily-budget": budget.daily_budget,
    "usage-limit": budget.usage_limit,
    "excess-reasoning": effort.excess_reasoning,
    "flagship-on-routine": models.flagship_on_routine,
    "smaller-model": models.smaller_model,
    "premium-tier": models.premium_tier,
    "verbose-output": effort.verbose_output,
    "ignored-setting": job_health.ignored_setting,
    "long-context": ceiling.long_context,
    "oversized-context": context.oversized_context,
    "duplicate-context": context.duplicate_context,
    "truncated-context": context.truncated_context,
    "memory-as-log": context.memory_as_log,
    "injected-text": injected.injected_text,
    "fat-skill": skills.fat_skill,
    "unused-skills": skills.unused_skills,
    "unused-tools": tools.unused_tools,
    "schemas-not-deferred": tools.schemas_not_deferred,
    "large-tool-results": results.large_tool_results,
    "repeated-calls": loops.repeated_calls,
    "stale-session": sessions.stale_session,
    "cache-loss": cache.cache_loss,
    "costly-subagents": subagents.costly_subagents,
    "status-recomputed": loops.status_recomputed,
    "cron-needs-no-model": job_wakes.cron_needs_no_model,
    "cron-without-precheck": job_wakes.cron_without_precheck,
    "cron-too-frequent": job_wakes.cron_too_frequent,
    "cron-full-toolset": job_load.cron_full_toolset,
    "cron-full-context": job_load.cron_full_context,
    "background-in-chat": job_load.background_in_chat,
    "failing-job": job_health.failing_job,
    "empty-heartbeat": job_health.empty_heartbeat,
    "duplicate-job": job_health.duplicate_job,
    "self-driven-turns": self_driven.self_driven_turns,
    "housekeeping-overhead": self_driven.housekeeping_overhead,
    "saver-experiment": savers.idle_savers,
}

CHECKS_BY_ANSWER: list[tuple[Callable[[Answers], object], tuple[str, ...]]] = [
    (lambda answers: answers.blocks, ("oversized-context", "duplicate-context", "memory-as-log")),
    (lambda answers: answers.servers, ("unused-tools",)),
    (lambda answers: answers.cap_chars, ("large-tool-results",)),
]
"""The answers that checks read, each with the checks to run again when it changes."""


def _nothing_to_check(scope: Scope, entry: CheckEntry) -> tuple[Outcome, str] | None:
    if entry.needs in ("usage", "jobs") and not scope.scenarios:
        return Outcome.MISSING_DATA, say("outcome.no-usage")
    if entry.needs == "jobs" and not any(scenario.is_job for scenario in scope.scenarios):
        if scope.live_jobs:
            return Outcome.MISSING_DATA, say("outcome.jobs-without-runs")
        return Outcome.NOT_APPLICABLE, say("outcome.no-jobs")
    if entry.needs == "files" and not scope.install.files:
        if scope.install.missing_projects:
            return Outcome.MISSING_DATA, say("outcome.no-project-folders")
        return Outcome.NOT_APPLICABLE, say("outcome.no-files")
    return None


def run_check(scope: Scope, entry: CheckEntry) -> tuple[list[Finding | Proposal], CheckRow]:
    """The outcome is `pass` even with findings, since the floors may yet drop them all."""
    skipped = _nothing_to_check(scope, entry)
    if skipped:
        outcome, reason = skipped
        if scope.neighbours and outcome is Outcome.MISSING_DATA:  # it is shown beside the others' findings
            reason = say("outcome.of-one-agent", agent=scope.install.title, reason=reason)
        return [], CheckRow(entry.id, entry.step, outcome, reason)
    try:
        return list(CHECKS[entry.id](scope, entry)), CheckRow(entry.id, entry.step, Outcome.PASS)
    except NotApplicable as reason:
        return [], CheckRow(entry.id, entry.step, Outcome.NOT_APPLICABLE, str(reason))
    except Exception as error:  # one broken check must not end the audit; its message could quote a log
        return [], CheckRow(entry.id, entry.step, Outcome.ERROR, say("outcome.error", kind=type(error).__name__))
