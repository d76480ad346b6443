"""Prompts that should have come from the cache and did not."""

from functools import partial

import numpy as np

from auditui.analysis.arrays import Floats, largest_first, ratio, sums
from auditui.analysis.cache_misses import Misses, find_misses, pattern_of
from auditui.analysis.effects import Effect, Reprice
from auditui.analysis.places import place_of_row
from auditui.analysis.prices import READ, WRITE, WRITE_1H
from auditui.checks.checklist import CheckEntry
from auditui.checks.proposal import Assumption, Proposal
from auditui.checks.scope import Results, Scope
from auditui.model.drivers import Cause
from auditui.model.fixes import Finding, Safety, Standing
from auditui.model.period import HOUR
from auditui.model.targets import Measure, Subject, Watch
from auditui.wording import fact, say

_MISSES_QUOTED = 3
_NEVER_CACHES = 0.9
"""A route on which this share of the follow-up requests misses has no working cache."""
_HITS = Assumption(worst=0.7, expected=0.9, best=1.0)
"""The share of those misses that a longer or a working cache turns into hits."""


def cache_loss(scope: Scope, entry: CheckEntry) -> Results:
    ledger = scope.ledger
    misses = find_misses(ledger, scope.rows, entry["tokens"])
    is_idle = misses.gap > entry["idle_seconds"]
    is_hopeless = np.zeros(len(misses.rows), np.bool_)
    for model, rows in ledger.by_model(misses.rows).items():
        is_chosen = np.isin(misses.rows, rows)
        if _never_caches(entry, misses.only(is_chosen & ~is_idle)) and _is_notable(
            scope, entry, misses.only(is_chosen)
        ):
            is_hopeless |= is_chosen
            yield _no_cache(scope, entry, model, misses.only(is_chosen & misses.missed))
    idle = misses.only(misses.missed & is_idle & ~is_hopeless)
    if _is_notable(scope, entry, idle):
        yield _expired(scope, entry, idle)
    prefix = misses.only(misses.missed & ~is_idle & ~is_hopeless)
    if _is_notable(scope, entry, prefix):
        title = say("cache-loss.prefix", times=len(prefix.rows), tokens=prefix.lost.sum())
        finding = _finding(scope, entry, "changing prefix", title, prefix)
        finding.note = say(f"cache-pattern.{pattern_of(ledger, prefix)}")
        yield finding


def _never_caches(entry: CheckEntry, follow_ups: Misses) -> bool:
    """Only requests with no pause before them can show it, and it takes several."""
    return len(follow_ups.rows) >= entry["times"] and follow_ups.share_missed >= _NEVER_CACHES


def _is_notable(scope: Scope, entry: CheckEntry, misses: Misses) -> bool:
    return bool(misses.missed.sum() >= entry["times"] and misses.extra.sum() > entry["share"] * scope.spend.weight)


def _finding(scope: Scope, entry: CheckEntry, subject: str, title: str, misses: Misses) -> Finding:
    ledger = scope.ledger
    facts = []
    for worst in largest_first(misses.extra, _MISSES_QUOTED).tolist():
        row = int(misses.rows[worst])
        values = {"time": ledger.time[row], "tokens": misses.lost[worst], "gap": max(0, misses.gap[worst])}
        facts.append(fact("cache-loss.miss", place_of_row(ledger, row), name=scope.scenario_of(row).name, **values))
    at_stake = ledger.amount(misses.lost, misses.extra, misses.rows)
    return scope.finding(entry, subject, title, facts, scope.scenarios_at(misses.rows)[0], at_stake)


def _no_cache(scope: Scope, entry: CheckEntry, model: str, misses: Misses) -> Proposal | Finding:
    ledger = scope.ledger
    rows = misses.rows
    title = say("cache-loss.route", model=model, times=len(rows))
    finding = _finding(scope, entry, model, title, misses)
    finding.is_headline = True
    if not ledger.priced[rows].all():
        finding.note = say("note.cache-price-unknown")
        return finding
    # With a cache, what is new in each prompt costs the fee for writing it.
    fees = (ledger.prompt[rows] - misses.lost) * np.maximum(ledger.rate(WRITE, rows) - ledger.uncached_rate[rows], 0)
    return Proposal(
        finding=finding,
        wording="fix-use-cache",
        lever=partial(scope.levers.use_the_cache, model),
        effects=_HITS.effects(lambda hits: [Reprice(rows, 1 - ratio(hits * misses.extra - fees, ledger.value[rows]))]),
        scenarios=scope.scenarios_at(rows),
        measure=Measure.PRICE,
        causes=(Cause.CACHE_MISSES, Cause.COLD_RESUMES, Cause.JOB),
        standing=Standing.PLANNED if scope.levers.has_cache_switch(model) else Standing.TRADE_OFF,
        words={"model": model},
        key=model,
        minutes=10,
    )


def _expired(scope: Scope, entry: CheckEntry, misses: Misses) -> Proposal | Finding:
    ledger = scope.ledger
    title = say("cache-loss.idle", times=len(misses.rows), tokens=misses.lost.sum())
    finding = _finding(scope, entry, "idle cache", title, misses)
    rows = scope.rows
    dearer = ledger.rate(WRITE_1H) - ledger.rate(WRITE)
    short_writes = ledger.write - ledger.write_1h
    helped = misses.only((misses.gap < HOUR) & (short_writes[misses.rows] * dearer[misses.rows] > 0))
    if not len(helped.rows):
        finding.note = say("note.no-longer-cache")
        return finding
    fees: Floats = (short_writes * dearer)[rows]
    spared = helped.lost * (ledger.rate(WRITE_1H, helped.rows) - ledger.rate(READ, helped.rows))
    gains = sums(np.searchsorted(rows, helped.rows), spared, len(rows))

    def given(hits: float) -> list[Effect]:
        return [Reprice(rows, 1 + ratio(fees - hits * gains, ledger.value[rows]))]

    return Proposal(
        finding=finding,
        wording="fix-longer-cache",
        lever=partial(scope.levers.longer_cache, list(ledger.by_model(helped.rows)), scope.projects_at(helped.rows)),
        effects=_HITS.effects(given),
        scenarios=scope.scenarios,
        measure=Measure.PRICE,
        causes=(Cause.COLD_RESUMES, Cause.JOB),
        safety=Safety.SAFE,
        watch=[Watch(Subject.SETTING, "cache lifetime")],
    )
