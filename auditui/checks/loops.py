"""Work that is done again and again: repeated calls, and status questions that are answered from raw logs."""

from collections import Counter
from functools import partial

import numpy as np

from auditui.analysis.arrays import ints, joined, running
from auditui.analysis.calls import public_name
from auditui.analysis.effects import CutSegments, Effect, SkipRequests
from auditui.analysis.places import place_of_run, place_of_segment
from auditui.checks.checklist import CheckEntry, pattern
from auditui.checks.proposal import FOLLOWED, Proposal, first_of
from auditui.checks.scope import EVIDENCE_ROWS, Results, Scope
from auditui.model.drivers import Cause
from auditui.model.facts import Fact
from auditui.model.targets import Measure, Subject, Watch
from auditui.model.usage import Action, Kind
from auditui.wording import fact, say

Streak = list[int]
"""Positions of calls."""

_SAME_ERROR_CHARS = 40
"""An error message can differ by a time or an id and still be the same failure, so its length stands for it."""
_QUOTED = 3


def _streaks(scope: Scope, entry: CheckEntry) -> list[Streak]:
    """Calls within one run that got the same result, with no edit between them. Testing after each edit is work."""
    calls = scope.calls
    positions = calls.within(*(scenario for scenario in scope.scenarios if scenario.kind is not Kind.HOUSEKEEPING))
    is_edit = ((calls.actions == Action.EDIT) & ~calls.failed)[positions]
    is_new_run = np.diff(calls.runs[positions], prepend=-1) != 0
    stretches = np.cumsum(is_edit | is_new_run).astype(np.uint64)
    # Most calls are made once in their stretch, and arrays rule those out quickly.
    checksums = calls.items.column("call")[positions]
    _, kind, times = np.unique(checksums + stretches, return_inverse=True, return_counts=True)
    again = times[kind] >= entry["repeats"]
    streaks: dict[tuple[int, int, int], Streak] = {}
    for position, stretch in zip(positions[again].tolist(), stretches[again].tolist(), strict=True):
        item = calls.items[position]
        outcome = item.chars // _SAME_ERROR_CHARS if item.failed else item.result
        streaks.setdefault((stretch, item.call, outcome), []).append(position)
    long_enough = [streak for streak in streaks.values() if len(streak) >= entry["repeats"]]
    return sorted(long_enough, key=lambda streak: -scope.ledger.value[calls.rows[streak]].sum())


def _streak_fact(scope: Scope, streak: Streak) -> Fact:
    item = scope.calls.items[streak[0]]
    row = int(scope.calls.rows[streak[0]])
    return fact(
        "repeated-calls.failing" if item.failed else "repeated-calls.polling",
        place_of_segment(scope.ledger, int(scope.calls.segments[streak[0]])),
        time=scope.ledger.time[row],
        name=scope.scenario_of(row).name,
        call=public_name(item),
        times=len(streak),
    )


def repeated_calls(scope: Scope, entry: CheckEntry) -> Results:
    yield from _loops(scope, entry)
    yield from _rereads(scope, entry)


def _loops(scope: Scope, entry: CheckEntry) -> Results:
    calls = scope.calls
    streaks = _streaks(scope, entry)
    needless = ints(position for streak in streaks for position in streak[int(entry["attempts"]) :])
    # A request is saved only if it made no other call.
    made = np.bincount(calls.rows, minlength=scope.ledger.size)
    rows = ints(row for row, times in Counter(calls.rows[needless].tolist()).items() if times == made[row])
    if not len(rows):
        return
    facts = [_streak_fact(scope, streak) for streak in streaks[:EVIDENCE_ROWS]]
    scenarios = scope.scenarios_at(rows)
    title = say("repeated-calls.title", requests=len(rows))
    habit = partial(scope.levers.add_instruction, say("instruction.no-loops"), scope.projects_at(rows))
    failing = [len(streak) for streak in streaks if calls.items[streak[0]].failed]
    is_mostly_failing = 2 * sum(failing) >= sum(map(len, streaks))

    def given(followed: float) -> list[Effect]:
        return [SkipRequests(rows, 1 - followed), CutSegments(calls.segments[needless], 1 - followed)]

    yield Proposal(
        finding=scope.finding(entry, public_name(calls.items[streaks[0][0]]), title, facts, scenarios[0]),
        wording="fix-loops",
        lever=first_of(partial(scope.levers.stop_loops, max(failing)), habit) if is_mostly_failing else habit,
        effects=FOLLOWED.effects(given),
        scenarios=scenarios,
        measure=Measure.RUN_SIZE,
        causes=(Cause.COMMANDS, Cause.BUILT_IN, Cause.TOOL),
        watch=[Watch(Subject.SETTING, "loop guard")],
        reaches_jobs=True,
        minutes=2,
    )


def _rereads(scope: Scope, entry: CheckEntry) -> Results:
    """Files that were read, unchanged, after one compaction after another."""
    ledger = scope.ledger
    calls = scope.calls
    compactions_so_far = running(ledger.cut > 0).astype(np.int64)[1:]
    per_session = np.bincount(ledger.session, ledger.cut > 0)
    positions = calls.within(*scope.scenarios, doing=Action.READ)
    positions = positions[per_session[ledger.session[calls.rows[positions]]] >= entry["rereads"]]
    reads: dict[tuple[int, int, int], dict[int, int]] = {}
    for position, row in zip(positions.tolist(), calls.rows[positions].tolist(), strict=True):
        item = calls.items[position]
        same_read = (int(ledger.session[row]), item.call, item.result)
        reads.setdefault(same_read, {})[int(compactions_so_far[row])] = position
    again = [list(each.values())[1:] for each in reads.values() if len(each) > entry["rereads"]]
    if again:
        facts = [
            fact("repeated-calls.rereads", call=public_name(calls.items[repeats[0]]), times=len(repeats))
            for repeats in again
        ]
        _, at_stake = ledger.resent(calls.segments[joined(map(ints, again))])
        yield scope.finding(entry, "re-reads", say("repeated-calls.circles"), facts[:_QUOTED], at_stake=at_stake)


def _reads_of_raw_logs(scope: Scope, entry: CheckEntry, run: int) -> list[int]:
    """The positions of its calls, if this run answered a question about usage by reading logs."""
    signals = scope.checklist.signals
    prompt = scope.ledger.runs.example(run).prompt
    if len(prompt) > entry["prompt_chars"] or not pattern(signals.status_question).search(prompt):
        return []
    made = scope.calls.positions(run)
    reads = [position for position in made if pattern(signals.raw_log).search(scope.calls.items[position].label)]
    is_large = scope.ledger.segment_tokens[scope.calls.segments[reads]].sum() >= entry["tokens"]
    return reads if is_large and len(reads) >= entry["calls"] and 2 * len(reads) > len(made) else []


def status_recomputed(scope: Scope, entry: CheckEntry) -> Results:
    ledger = scope.ledger
    calls = scope.calls
    only_looks = (calls.count_by_run >= entry["calls"]) & (calls.sum_by_run(calls.actions == Action.EDIT) == 0)
    runs = [run for chat in scope.of_kind(Kind.INTERACTIVE) for run in ledger.runs_of(chat) if only_looks[run]]
    reads = {run: _reads_of_raw_logs(scope, entry, run) for run in runs}
    reads = {run: positions for run, positions in reads.items() if positions}
    if not reads:
        return
    facts = []
    for run, positions in list(reads.items())[:EVIDENCE_ROWS]:
        names = [public_name(calls.items[position]) for position in positions[:_QUOTED]]
        values = {"time": ledger.run_time.item(run), "tokens": ledger.segment_tokens[calls.segments[positions]].sum()}
        facts.append(fact("status-recomputed.run", place_of_run(ledger, run), names=names, **values))
    segments = calls.segments[joined(map(ints, reads.values()))]
    left = min(1, entry["summary_tokens"] * len(reads) / ledger.segment_tokens[segments].sum())
    middle_steps = joined(ledger.run_rows[run][1:-1] for run in reads)
    rows = scope.rows_of_runs(reads)
    scenarios = scope.scenarios_at(rows)

    def given(followed: float) -> list[Effect]:
        return [CutSegments(segments, 1 - followed * (1 - left)), SkipRequests(middle_steps, 1 - followed)]

    title = say("status-recomputed.title", runs=len(reads))
    yield Proposal(
        finding=scope.finding(entry, "status questions", title, facts, scenarios[0]),
        wording="fix-status",
        lever=partial(scope.levers.answer_from_status, scope.projects_at(rows)),
        effects=FOLLOWED.effects(given),
        scenarios=scenarios,
        measure=Measure.TOOL_RESULTS,
        causes=(Cause.COMMANDS,),
        minutes=2,
    )
