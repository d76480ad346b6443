"""The same requests on a smaller model, or on the standard tier."""

from collections.abc import Callable
from functools import partial
from statistics import median
from typing import NamedTuple

import numpy as np

from auditui.analysis.arrays import Floats, Ints, ratio
from auditui.analysis.effects import Reprice
from auditui.analysis.places import place_of_row, place_of_run
from auditui.analysis.tiers import PREMIUM_TIERS, price_share, standard_share
from auditui.checks.checklist import CheckEntry
from auditui.checks.job_proposals import job_finding, job_proposal
from auditui.checks.proposal import Assumption, Effects, Proposal
from auditui.checks.scope import EVIDENCE_ROWS, Results, Scope
from auditui.model.drivers import Cause
from auditui.model.facts import Fact
from auditui.model.fixes import Finding, Standing
from auditui.model.steps import Recipe
from auditui.model.targets import JobField, Measure, Subject, Watch
from auditui.model.usage import Kind, Starter
from auditui.wording import fact, say

_TOKENS_NEEDED = Assumption(worst=1.3, expected=1.0, best=1.0)
"""What the smaller model uses for the same work, against the larger."""


class _Sibling(NamedTuple):
    model: str
    cheaper: str
    rows: Ints
    price: Floats
    """Of each request, as a share of what it cost."""

    @property
    def effects(self) -> Effects:
        return _TOKENS_NEEDED.effects(lambda needed: [Reprice(self.rows, self.price * needed)])

    @property
    def words(self) -> dict[str, object]:
        return {"model": self.model, "cheaper": self.cheaper}


def _siblings(scope: Scope, rows: Ints) -> list[_Sibling]:
    """The next models down from the one that cost most, as far as this route is known to serve and allow them."""
    ledger = scope.ledger
    models = ledger.by_model(rows)
    if not models:
        return []
    model, model_rows = next(iter(models.items()))
    _, tier = ledger.routes[int(ledger.route[model_rows[0]])]
    found = []
    for sibling in scope.checklist.models.cheaper(model):
        cheaper = scope.levers.route_name(model, sibling)
        price = (
            price_share(ledger, model_rows, cheaper, tier) if cheaper and scope.levers.allows_model(cheaper) else None
        )
        if price is not None and price.mean() * _TOKENS_NEEDED.worst < 1:
            found.append(_Sibling(model, cheaper, model_rows, price))
    return found


def _price_fact(scope: Scope, sibling: _Sibling) -> Fact:
    value = scope.ledger.value[sibling.rows]
    return fact("smaller-model.price", share=ratio((value * sibling.price).sum(), value.sum()), cheaper=sibling.cheaper)


def _routine_fact(scope: Scope, entry: CheckEntry, runs: list[int]) -> Fact | None:
    """None for runs that take many steps or answer at length."""
    ledger = scope.ledger
    steps = median(len(ledger.run_rows[run]) for run in runs)
    reply = median(ledger.words[ledger.run_rows[run][-1]] for run in runs)
    if steps > entry["requests_per_run"] or reply > entry["reply_tokens"]:
        return None
    return fact("flagship-on-routine.routine", place_of_run(ledger, runs[-1]), runs=len(runs), requests=steps)


def _trade_off(
    finding: Finding, wording: str, lever: Callable[[], Recipe], sibling: _Sibling, scope: Scope
) -> Proposal:
    return Proposal(
        finding=finding,
        wording=wording,
        lever=lever,
        effects=sibling.effects,
        scenarios=scope.scenarios_at(sibling.rows),
        measure=Measure.LIST_PRICE,
        causes=(),
        standing=Standing.TRADE_OFF,
        words=sibling.words,
        value=sibling.cheaper,
        label=sibling.cheaper,
    )


def flagship_on_routine(scope: Scope, entry: CheckEntry) -> Results:
    yield from _routine_jobs(scope, entry)
    yield from _routine_subagents(scope, entry)


def _routine_jobs(scope: Scope, entry: CheckEntry) -> Results:
    for job in scope.jobs:
        routine = _routine_fact(scope, entry, job.current)
        siblings = _siblings(scope, scope.rows_of_runs(job.current)) if routine else []
        if not routine or not siblings:
            continue
        title = say("flagship-on-routine.title", name=job.name, model=siblings[0].model)
        finding = job_finding(scope, entry, job, title, [routine, _price_fact(scope, siblings[0])])
        for sibling in siblings:
            lever = partial(scope.job_levers.set_model, job.job, sibling.cheaper)
            effects = sibling.effects
            proposal = job_proposal(job, finding, "fix-job-model", lever, effects, Measure.LIST_PRICE, JobField.MODEL)
            proposal.standing = Standing.TRADE_OFF
            proposal.words |= sibling.words
            proposal.value = proposal.label = sibling.cheaper
            yield proposal


def _routine_subagents(scope: Scope, entry: CheckEntry) -> Results:
    ledger = scope.ledger
    runs = [run for helper in scope.of_kind(Kind.SUBAGENT) for run in ledger.runs_of(helper)]
    runs = [run for run in runs if ledger.runs.example(run).starter is Starter.USUAL]
    routine = _routine_fact(scope, entry, runs) if runs else None
    siblings = _siblings(scope, scope.rows_of_runs(runs)) if routine else []
    if not routine or not siblings:
        return
    rows = siblings[0].rows
    scenario = scope.scenarios_at(rows)[0]
    title = say("flagship-on-routine.title", name=scenario.name, model=siblings[0].model)
    finding = scope.finding(entry, "subagents", title, [routine, _price_fact(scope, siblings[0])], scenario)
    for sibling in siblings:
        lever = partial(scope.levers.subagent_model, sibling.cheaper, scope.roles_at(rows), scope.projects_at(rows))
        proposal = _trade_off(finding, "fix-subagent-model", lever, sibling, scope)
        proposal.causes = (Cause.SUBAGENT_STARTS,)
        proposal.watch = [Watch(Subject.SETTING, "subagent model")]
        proposal.reaches_jobs = True
        yield proposal


def smaller_model(scope: Scope, entry: CheckEntry) -> Results:
    siblings = _siblings(scope, scope.ledger.rows(*scope.of_kind(Kind.INTERACTIVE)))
    if not siblings:
        return
    rows = siblings[0].rows
    spend = scope.ledger.spend(rows)
    if scope.share(spend) < entry["share"]:
        return
    title = say("smaller-model.title", model=siblings[0].model, share=scope.share_of_bill(spend))
    facts = [_price_fact(scope, sibling) for sibling in siblings]
    finding = scope.finding(entry, siblings[0].model, title, facts, scope.scenarios_at(rows)[0])
    for sibling in siblings:
        yield _trade_off(finding, "fix-chat-model", partial(scope.levers.use_model, sibling.cheaper), sibling, scope)


def premium_tier(scope: Scope, entry: CheckEntry) -> Results:
    ledger = scope.ledger
    premium = [number for number, (_, tier) in enumerate(ledger.routes) if tier in PREMIUM_TIERS]
    rows = scope.rows[np.isin(ledger.route[scope.rows], premium)]
    if not len(rows):
        return
    scenarios = scope.scenarios_at(rows)
    _, tier = ledger.routes[int(ledger.route[rows[0]])]
    facts = []
    for scenario in scenarios[:EVIDENCE_ROWS]:
        scenario_rows = rows[ledger.scenario[rows] == scenario.index]
        facts.append(
            fact(
                "premium-tier.scenario",
                place_of_row(ledger, scenario_rows[0]),
                name=scenario.name,
                requests=len(scenario_rows),
            )
        )
    title = say("premium-tier.title", requests=len(rows), tier=tier)
    yield Proposal(
        finding=scope.finding(entry, f"{tier} tier", title, facts, scenarios[0]),
        wording="fix-tier",
        lever=partial(scope.levers.standard_tier, scope.projects_at(rows)),
        effects=Effects([Reprice(rows, standard_share(ledger, rows))]),
        scenarios=scenarios,
        measure=Measure.LIST_PRICE,
        causes=(Cause.TIER,),
        standing=Standing.TRADE_OFF,
        watch=[Watch(Subject.SETTING, "tier")],
    )
