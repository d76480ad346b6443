"""Subagents that cost more to start than they do in work, and chains of them that only pass a task on."""

from functools import partial
from statistics import fmean
from typing import NamedTuple

import numpy as np

from auditui.analysis.arrays import Ints, ints, joined
from auditui.analysis.effects import CutEntries, CutSegments, Effect, SkipRequests
from auditui.analysis.places import place_of_row
from auditui.checks.checklist import CheckEntry
from auditui.checks.proposal import FOLLOWED, Assumption, Proposal, refusal
from auditui.checks.scope import NotApplicable, Results, Scope
from auditui.model.drivers import Cause
from auditui.model.facts import Fact
from auditui.model.targets import Measure, Subject, Watch
from auditui.model.usage import BUILT_IN_TOOLS, Kind, Part, Starter
from auditui.wording import fact, say

_QUOTED = 3
_OWN_TASK_TOKENS = 2000
"""A first prompt with more than this beyond its fixed part holds inherited history."""
_HANDOVER_GONE = Assumption(worst=0.7, expected=0.9, best=1.0)
"""The share of the hand-overs that goes once a subagent has to do its task itself."""


class _Start(NamedTuple):
    row: int
    tokens: float
    work: float
    requests: int


def costly_subagents(scope: Scope, entry: CheckEntry) -> Results:
    ledger = scope.ledger
    runs = [run for helper in scope.of_kind(Kind.SUBAGENT) for run in ledger.runs_of(helper)]
    runs = [run for run in runs if ledger.runs.example(run).starter is Starter.USUAL]
    if not runs:
        raise NotApplicable(say("outcome.no-subagents"))
    yield from _chains(scope, entry, runs)
    yield from _heavy_starts(scope, entry, runs)


def _parents(scope: Scope) -> dict[str, str]:
    """The id of the session that started each subagent's."""
    sessions = scope.install.sessions.records
    parents = [session.parent for session in sessions.examples()]
    pairs = zip(sessions.column("id"), sessions.pattern, strict=True)
    return {session_id: parents[pattern] for session_id, pattern in pairs if parents[pattern]}


def _depths(parents: dict[str, str]) -> dict[str, int]:
    """How many subagents deep each session is."""
    depths = {}
    for session in parents:
        above = [session]
        while above[-1] in parents and parents[above[-1]] not in above:
            above.append(parents[above[-1]])
        depths[session] = len(above) - 1
    return depths


def _chains(scope: Scope, entry: CheckEntry, runs: list[int]) -> Results:
    ledger = scope.ledger
    parents = _parents(scope)
    depths = _depths(parents)
    deepest = max(depths.values(), default=0)
    if deepest < entry["depth"]:
        return
    in_between = {parent for session, parent in parents.items() if depths[session] > 1}
    ids = ledger.sessions.values("id")
    idle = [run for run in runs if scope.calls.count_by_run[run] <= 1]
    passing = [run for run in idle if ids[ledger.session[ledger.run_first[run]]] in in_between]
    if len(passing) < entry["depth"]:
        return
    rows = scope.rows_of_runs(passing)
    scenarios = scope.scenarios_at(rows)
    facts = [fact("costly-subagents.passed-on", place_of_row(ledger, int(rows[-1])), runs=len(passing))]
    yield Proposal(
        finding=scope.finding(
            entry, "nested subagents", say("costly-subagents.chain", depth=deepest), facts, scenarios[0]
        ),
        wording="fix-nesting",
        lever=partial(scope.levers.limit_nesting, scope.roles_at(rows), scope.projects_at(rows)),
        effects=_HANDOVER_GONE.effects(lambda gone: [SkipRequests(rows, 1 - gone)]),
        scenarios=scenarios,
        measure=Measure.RUN_COUNT,
        causes=(Cause.SUBAGENT_STARTS, Cause.PROMPTS, Cause.WRITING, Cause.TOOL),
        key="nesting",
        watch=[Watch(Subject.SETTING, "nesting")],
        reaches_jobs=True,
    )


def _starts_with_little_work(scope: Scope, entry: CheckEntry, runs: list[int]) -> list[_Start]:
    ledger = scope.ledger
    starts = []
    for run in runs:
        rows = ledger.run_rows[run]
        tokens = float(ledger.prompt[rows[0]])
        work = float(ledger.prompt[rows].max() - tokens + ledger.output[rows[-1]])
        if tokens >= entry["startup_tokens"] and work <= entry["work_share"] * tokens:
            starts.append(_Start(int(rows[0]), tokens, work, len(rows)))
    return starts


def _start_fact(scope: Scope, start: _Start) -> Fact:
    return fact(
        "costly-subagents.start",
        place_of_row(scope.ledger, start.row),
        time=scope.ledger.time[start.row],
        name=scope.scenario_of(start.row).name,
        tokens=start.tokens,
        requests=start.requests,
    )


def _heavy_starts(scope: Scope, entry: CheckEntry, runs: list[int]) -> Results:
    ledger = scope.ledger
    starts = _starts_with_little_work(scope, entry, runs)
    if not starts:
        return
    facts = [_start_fact(scope, start) for start in starts[:_QUOTED]]
    tokens = fmean(start.tokens for start in starts)
    title = say("costly-subagents.title", runs=len(starts), tokens=tokens, work=fmean(start.work for start in starts))
    firsts = ints(start.row for start in starts)
    at_stake = ledger.spend(scope.rows_of_runs(ledger.run[firsts].tolist()))
    finding = scope.finding(entry, "subagents", title, facts, scope.scenarios_at(firsts)[0], at_stake)
    helpers = scope.of_kind(Kind.SUBAGENT)
    toolsets = scope.install.traits.toolsets
    called = sorted({toolsets.get(call.name, call.name) for call in scope.calls.examples(*helpers)})
    idle = _idle_schemas(scope, called)
    inherited = np.flatnonzero(np.isin(ledger.segment_start, firsts[ledger.new[firsts] > 2 * _OWN_TASK_TOKENS]))

    def given(followed: float) -> list[Effect]:
        return [CutEntries(idle, 1 - followed), CutSegments(inherited, 1 - followed)]

    lever = partial(scope.levers.lean_subagents, scope.roles_at(firsts), called, scope.projects_at(firsts))
    yield Proposal(
        finding=finding,
        wording="fix-lean-subagents",
        lever=lever if len(idle) or len(inherited) else refusal(say("note.subagents-are-lean")),
        effects=FOLLOWED.effects(given),
        scenarios=helpers,
        measure=Measure.RUN_SIZE,
        causes=(Cause.SUBAGENT_STARTS,),
        minutes=5,
    )


def _idle_schemas(scope: Scope, called: list[str]) -> Ints:
    if scope.install.traits.job_keeps_builtins:
        return joined([])
    slots = scope.ledger.slots_at(scope.ledger.entries(scope.of_kind(Kind.SUBAGENT)))
    kept = {*called, BUILT_IN_TOOLS}
    return joined(
        entries for slot, entries in slots.items() if slot.part is Part.TOOL_SCHEMAS and slot.name not in kept
    )
