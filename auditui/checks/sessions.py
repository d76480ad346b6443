"""New tasks that began on top of an old one's history."""

from collections.abc import Iterator
from itertools import groupby, pairwise

import numpy as np

from auditui.analysis.arrays import Floats, Ints, ints, ratio
from auditui.analysis.effects import CutHistory
from auditui.analysis.places import place_of_run
from auditui.checks.checklist import CheckEntry, pattern
from auditui.checks.proposal import Assumption, Proposal
from auditui.checks.scope import EVIDENCE_ROWS, Results, Scope
from auditui.model.drivers import Cause
from auditui.model.period import HOUR
from auditui.model.targets import Measure
from auditui.model.usage import Kind, Starter
from auditui.text.terms import terms
from auditui.wording import fact, say

_TRULY_NEW = Assumption(worst=0.3, expected=0.6, best=1.0)
"""The share of these prompts that needed nothing of the history."""
_OPENING_CHARS = 40
_RUNS_RECALLED = 60


def _starts_another_task(scope: Scope, entry: CheckEntry, run: int, earlier: list[int]) -> bool:
    """It says enough to stand alone, and neither its words nor its first calls take up the session's."""
    prompt = scope.ledger.runs.example(run).prompt
    asked = scope.prompt_terms(run)
    if len(asked) < entry["terms"] or pattern(scope.checklist.signals.follow_up).search(prompt[:_OPENING_CHARS]):
        return False
    known: set[str] = set()
    for other in earlier[-_RUNS_RECALLED:]:
        known |= scope.prompt_terms(other) | scope.call_terms(other) | terms(scope.ledger.runs.example(other).reply)
    worked_on = scope.call_terms(run) - asked
    if len(worked_on) >= entry["terms"] and len(worked_on & known) > entry["overlap_after_pause"] * len(worked_on):
        return False
    return len(asked & known) <= entry["overlap"] * len(asked)


def _new_tasks(scope: Scope, entry: CheckEntry) -> Iterator[tuple[int, float]]:
    """Each run with the pause before it. Words alone are a poor guide, so a long pause is needed as well."""
    ledger = scope.ledger
    runs = sorted(run for chat in scope.of_kind(Kind.INTERACTIVE) for run in ledger.runs_of(chat))
    for _, session_runs in groupby(runs, lambda run: ledger.session[ledger.run_first[run]]):
        earlier = []
        for before, run in pairwise(session_runs):
            earlier.append(before)
            pause = ledger.run_time.item(run) - float(ledger.time[ledger.run_rows[before][-1]])
            if pause < entry["pause_hours"] * HOUR or ledger.runs.example(run).starter is not Starter.USUAL:
                continue
            is_heavy = ledger.old[ledger.run_first[run]] >= entry["history_tokens"]
            if is_heavy and _starts_another_task(scope, entry, run, earlier):
                earlier = []
                yield run, pause


def _history_from_before(scope: Scope, starts: Ints) -> tuple[Ints, Floats]:
    """The requests from each start up to the session's next compaction, and how much of their history is stale."""
    ledger = scope.ledger
    is_break = ledger.cut > 0
    is_break[1:] |= ledger.session[1:] != ledger.session[:-1]
    is_start = np.zeros(ledger.size, np.bool_)
    is_start[starts] = True
    latest = np.maximum.accumulate(np.where(is_break | is_start, np.arange(ledger.size), 0))
    rows = np.flatnonzero(is_start[latest])
    return rows, np.minimum(ratio(ledger.old[latest[rows]], ledger.old[rows]), 1)


def stale_session(scope: Scope, entry: CheckEntry) -> Results:
    ledger = scope.ledger
    pauses = dict(_new_tasks(scope, entry))
    if not pauses:
        return
    starts = ledger.run_first[ints(pauses)]
    rows, stale = _history_from_before(scope, starts)
    facts = []
    for run in sorted(pauses, key=lambda run: -ledger.old[ledger.run_first[run]])[:EVIDENCE_ROWS]:
        row = int(ledger.run_first[run])
        values = {"time": ledger.run_time.item(run), "tokens": ledger.old[row], "pause": pauses[run]}
        facts.append(fact("stale-session.task", place_of_run(ledger, run), name=scope.scenario_of(row).name, **values))
    scenarios = scope.scenarios_at(starts)
    title = say("stale-session.title", tasks=len(pauses))
    # After such a pause the cache is cold either way, so a new session has nothing extra to warm up.
    yield Proposal(
        finding=scope.finding(entry, scenarios[0].name, title, facts, scenarios[0]),
        wording="fix-new-session",
        lever=scope.levers.fresh_sessions,
        effects=_TRULY_NEW.effects(lambda share: [CutHistory(rows, 1 - share * stale)]),
        scenarios=scenarios,
        measure=Measure.REQUEST_SIZE,
        causes=(Cause.COLD_RESUMES, Cause.LONG_CONTEXT),
    )
