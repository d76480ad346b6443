"""Step 5: calls that are made again and again."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from auditui.analysis.arrays import ints, joined, running
from auditui.analysis.changes import CapSegments, Change, SkipRequests
from auditui.checks.case import EVIDENCE_ROWS, Case, Found, Proposal
from auditui.checks.checklist import Rule
from auditui.model import remedies
from auditui.model.usage import Action
from auditui.text.mask import one_line


def _streaks(case: Case, rule: Rule) -> list[list[int]]:
    """Calls within one run that got the same result, with no edit between them. Testing after each edit is work."""
    calls = case.calls
    positions = calls.within(*case.scenarios)
    is_edit = ((calls.actions == Action.EDIT) & ~calls.failed)[positions]
    stretches = np.cumsum(is_edit | (np.diff(calls.runs[positions], prepend=-1) != 0)).astype(np.uint64)
    # Most calls are made once in their stretch, and arrays rule those out quickly.
    _, kind, times = np.unique(calls.checksums[positions] + stretches, return_inverse=True, return_counts=True)
    again = times[kind] >= rule["repeats"]
    streaks: dict[tuple[int, int, int], list[int]] = {}
    for position, stretch in zip(positions[again].tolist(), stretches[again].tolist(), strict=True):
        item = calls.items[position]
        # An error message can differ by a time or an id and still be the same failure.
        key = (stretch, item.call, item.chars // 40 if item.failed else item.result)
        streaks.setdefault(key, []).append(position)
    return [streak for streak in streaks.values() if len(streak) >= rule["repeats"]]


def _rereads(case: Case, rule: Rule) -> list[tuple[str, list[int]]]:
    """Files that were read, unchanged, after one compaction after another."""
    ledger, calls = case.ledger, case.calls
    compactions = running(ledger.cut > 0).astype(np.int64)[1:]
    positions = calls.within(*case.scenarios, doing=Action.READ)
    per_session = np.bincount(ledger.session, np.diff(compactions, prepend=0))
    positions = positions[per_session[ledger.session[calls.rows[positions]]] >= rule["rereads"]]
    reads: dict[tuple[int, int, int], dict[int, int]] = {}
    for position, row in zip(positions.tolist(), calls.rows[positions].tolist(), strict=True):
        item = calls.items[position]
        reads.setdefault((int(ledger.session[row]), item.call, item.result), {})[int(compactions[row])] = position
    again = [list(eras.values())[1:] for eras in reads.values() if len(eras) > rule["rereads"]]
    return [(calls.items[positions[0]].label, positions) for positions in again]


def repeated_calls(case: Case, rule: Rule) -> Iterator[Found]:
    ledger, calls = case.ledger, case.calls
    streaks = sorted(_streaks(case, rule), key=lambda streak: -ledger.value[calls.rows[streak]].sum())
    needless = ints(position for streak in streaks for position in streak[int(rule["attempts"]) :])
    # A request is saved only if it made no other call.
    made, repeated = np.bincount(calls.rows, minlength=ledger.size), Counter(calls.rows[needless].tolist())
    rows = ints(row for row, times in repeated.items() if times == made[row])
    if len(rows):
        evidence = []
        for streak in streaks[:EVIDENCE_ROWS]:
            item, row = calls.items[streak[0]], int(calls.rows[streak[0]])
            values = {
                "time": ledger.time[row],
                "name": case.scenario_of(row).name,
                "label": item.label or item.name,
                "times": len(streak),
            }
            evidence.append(rule("failing" if item.failed else "polling", **values))
        failing = [len(streak) for streak in streaks if calls.items[streak[0]].failed]
        remedy = (
            remedies.StopLoops(max(failing))
            if failing and 2 * sum(failing) >= sum(map(len, streaks))
            else remedies.Remedy()
        )
        changes: list[Change] = [SkipRequests(rows), CapSegments(calls.segments[needless])]
        proposal = Proposal("stop", remedy, changes, case.scenarios_at(rows), "run-size", watch=["setting|loop guard"])
        first = calls.items[streaks[0][0]]
        yield Found(
            one_line(first.label or first.name),
            rule("title", requests=len(rows)),
            evidence,
            case.scenario_of(int(rows[0])),
            proposal,
        )
    rereads = _rereads(case, rule)
    steps = ledger.run_rows.counts
    endless = sorted(case.runs[steps[case.runs] > rule["steps"]].tolist(), key=lambda run: -steps[run])
    if rereads or endless:
        evidence = [rule("rereads", label=label, times=len(positions)) for label, positions in rereads[:3]]
        for run in endless[:3]:
            own = ledger.run_rows[run]
            evidence.append(
                rule(
                    "long",
                    time=ledger.runs[run].time,
                    name=case.scenario_of(int(own[0])).name,
                    requests=len(own),
                    cost=ledger.spend(own),
                )
            )
        tails = joined(ledger.run_rows[run][int(rule["steps"]) :] for run in endless)
        at_stake = (
            ledger.spend(tails) if endless else ledger.resent(calls.segments[[p for _, own in rereads for p in own]])[1]
        )
        yield Found("long runs", rule("other"), evidence, at_stake=at_stake)
