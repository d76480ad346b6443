"""What the checks on jobs have in common."""

from collections.abc import Callable

import numpy as np

from auditui.analysis.arrays import Floats, ints, ratio
from auditui.analysis.cache_misses import cached_rate, uncached_rate
from auditui.analysis.effects import Effect, Reprice, SkipRequests
from auditui.analysis.job_runs import JobRuns
from auditui.analysis.places import place_of_run
from auditui.checks.checklist import CheckEntry
from auditui.checks.proposal import Assumption, Effects, Proposal
from auditui.checks.scope import Scope
from auditui.jobs.schedule import in_words
from auditui.model.drivers import Cause
from auditui.model.facts import Fact
from auditui.model.fixes import Finding
from auditui.model.steps import Recipe
from auditui.model.targets import JobField, Measure, Subject, Watch
from auditui.wording import fact

_CACHE_LOST = Assumption(worst=1.0, expected=1.0, best=0.5)
"""The share of a run's cached prompt that only its job's earlier runs kept warm."""
_COLD_ENOUGH = 0.02


def job_finding(scope: Scope, entry: CheckEntry, job: JobRuns, title: str, facts: list[Fact]) -> Finding:
    ledger = scope.ledger
    each = ledger.spend(ledger.rows(job.scenario)).per(len(job.runs))
    latest = place_of_run(ledger, job.runs[-1])
    schedule = in_words(job.job.schedule)
    if job.scenario.is_off:
        outline = fact("job.ran", latest, schedule=schedule, tokens=each.tokens, cost=each)
    else:
        outline = fact("job.runs", latest, schedule=schedule, tokens=each.tokens, cost=each)
    return scope.finding(entry, job.name, title, [*facts, outline], job.scenario)


def job_proposal(
    job: JobRuns,
    finding: Finding,
    wording: str,
    lever: Callable[[], Recipe],
    effects: Effects,
    measure: Measure,
    changes: JobField,
) -> Proposal:
    return Proposal(
        finding=finding,
        wording=wording,
        lever=lever,
        effects=effects,
        scenarios=[job.scenario],
        measure=measure,
        causes=(Cause.JOB,),
        words={"name": job.name},
        key=job.scenario.id,
        group=job.name,
        watch=[Watch(Subject.JOB, job.job.id, changes)],
        job=job.job,
    )


def skip_runs(scope: Scope, job: JobRuns, runs: list[int], keep: float = 0) -> list[Effect]:
    """When all of a job's runs go, its subagents and chores go with them."""
    effects: list[Effect] = [SkipRequests(scope.rows_of_runs(runs), keep)]
    if len(runs) == len(job.runs):
        helpers = [scenario for scenario in scope.scenarios if scenario.parent is job.scenario]
        effects.append(SkipRequests(scope.ledger.rows(*helpers), keep))
    return effects


def with_cold_starts(scope: Scope, effects: list[Effect], runs: list[int]) -> Effects:
    """These runs now come after a long pause, and pay for the prompt that the cache used to hold."""
    ledger = scope.ledger
    rows = ledger.run_first[ints(runs)]
    extra: Floats = ledger.read[rows] * np.maximum(uncached_rate(ledger, rows) - cached_rate(ledger, rows), 0)
    if extra.sum() <= _COLD_ENOUGH * ledger.value[scope.rows_of_runs(runs)].sum():
        return Effects(effects)
    return _CACHE_LOST.effects(lambda lost: [*effects, Reprice(rows, 1 + lost * ratio(extra, ledger.value[rows]))])


def called_servers(job: JobRuns) -> dict[str, list[str]]:
    servers: dict[str, list[str]] = {}
    for tool in job.tools:
        if tool.server:
            servers.setdefault(tool.server, []).append(tool.name)
    return servers
