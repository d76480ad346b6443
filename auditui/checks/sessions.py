"""Step 5: history that a task did not need, its own session's or a parent's."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise

import numpy as np

from auditui.analysis.arrays import Ints, ints, joined
from auditui.analysis.changes import CapSegments, Change, CutSlots, StartFresh
from auditui.analysis.prices import READ
from auditui.analysis.replay import Replay
from auditui.checks.case import EVIDENCE_ROWS, Case, Found, NotApplicable, Proposal
from auditui.checks.checklist import Rule
from auditui.model import remedies
from auditui.model.usage import Kind, Part
from auditui.text.terms import terms

_OWN_TASK_TOKENS = 1000
_RUNS_REMEMBERED = 64


class _Topic:
    """What a task has been about. Finding terms is slow, so its runs are read newest first, and only while in doubt."""

    def __init__(self, case: Case, least_terms: float) -> None:
        self._runs, self._least_terms = case.ledger.runs, least_terms
        self._asked, self._worked_on = map(lru_cache(_RUNS_REMEMBERED), (case.prompt_terms, case.call_terms))
        self._terms: set[str] = set()
        self.unread: list[int] = []

    def _overlap(self, part: set[str]) -> float:
        return len(part & self._terms) / len(part) if len(part) >= self._least_terms else 0

    def is_left_by(self, run: int, most_overlap: float, *, needs_terms: bool) -> bool:
        asked = self._asked(run)
        if self._overlap(asked) > most_overlap:
            return False
        words = asked | self._worked_on(run)
        if needs_terms and len(words) < self._least_terms:
            return False
        # A prompt in new words is still the same task if the agent then works on the same things.
        parts = words, asked, words - asked
        while max(map(self._overlap, parts)) <= most_overlap:
            if not self.unread:
                return True
            earlier = self.unread.pop()
            self._terms.update(self._asked(earlier), self._worked_on(earlier), terms(self._runs[earlier].reply))
        return False

    def forget(self) -> None:
        self._terms.clear()
        self.unread.clear()


def _switches(case: Case, rule: Rule) -> Iterator[tuple[int, float]]:
    """The runs that began another task, each with the pause before it."""
    ledger, follow_up = case.ledger, case.checklist.signal("follow_up")
    runs = sorted(run for scenario in case.of_kind(Kind.INTERACTIVE) for run in ledger.runs_of(scenario))
    topic = _Topic(case, rule["terms"])
    for _, own in groupby(runs, lambda run: ledger.session[ledger.run_first[run]]):
        topic.forget()
        for before, run in pairwise(own):
            topic.unread.append(before)
            prompt = ledger.runs[run].prompt
            if ledger.old[ledger.run_first[run]] < rule["history_tokens"] or follow_up.search(prompt[:40]):
                continue
            pause = ledger.runs[run].time - float(ledger.time[ledger.run_rows[before][-1]])
            is_late = pause >= rule["pause_hours"] * 3600
            if topic.is_left_by(run, rule["overlap_after_pause" if is_late else "overlap"], needs_terms=not is_late):
                topic.forget()
                yield run, pause


def stale_session(case: Case, rule: Rule) -> Iterator[Found]:
    ledger = case.ledger
    switches = {int(ledger.run_first[run]): (run, pause) for run, pause in _switches(case, rule)}
    if not switches:
        return
    starts = ints(sorted(switches))
    latest = np.zeros(ledger.size, np.int64)
    latest[starts] = starts
    latest = np.maximum.accumulate(latest)
    rows = np.flatnonzero((latest > 0) & (ledger.session[latest] == ledger.session))
    gross = Replay(ledger, ledger.billed).after([StartFresh(rows, latest[rows])]).value
    gain = float((ledger.value - gross)[rows].sum())
    # A new session may have to write the fixed part to the cache again, unless this request already paid for that.
    full_price = np.maximum(ledger.uncached_rate[starts], ledger.rates[starts, READ])
    warm_up = float(
        (
            ledger.fixed[starts] * np.maximum(full_price - ledger.fixed_price[starts], 0) * _cold_share(case, starts)
        ).sum()
    )
    change = StartFresh(rows, latest[rows], max(0.0, 1 - warm_up / gain) if gain > 0 else 0.0)
    evidence = []
    for row in sorted(switches, key=lambda row: -ledger.old[row])[:EVIDENCE_ROWS]:
        run, pause = switches[row]
        late = rule("pause", seconds=pause) * (pause >= rule["pause_hours"] * 3600)
        evidence.append(
            rule(
                "switch",
                time=ledger.runs[run].time,
                name=case.scenario_of(row).name,
                prompt=ledger.runs[run].prompt,
                tokens=ledger.old[row],
                pause=late,
            )
        )
    if compactions := np.count_nonzero(ledger.cut[rows]):
        evidence.append(rule("compacted", times=compactions))
    scenarios = case.scenarios_at(starts)
    proposal = Proposal("fresh", remedies.FreshSessions(), [change], scenarios, "request-size")
    at_stake = ledger.amount(ledger.old[starts], ledger.old[starts] * ledger.old_price[starts], starts)
    yield Found(scenarios[0].name, rule("title", switches=len(switches)), evidence, scenarios[0], proposal, at_stake)


def _cold_share(case: Case, starts: Ints) -> float:
    """How much of its first prompt a new session of these scenarios has really had to pay in full."""
    ledger = case.ledger
    rows = ledger.rows(*case.scenarios_at(starts))
    openings = rows[np.append(True, ledger.session[1:] != ledger.session[:-1])[rows]]
    return float(1 - ledger.read[openings].sum() / ledger.prompt[openings].sum()) if len(openings) > 1 else 0.5


def costly_subagents(case: Case, rule: Rule) -> Iterator[Found]:
    ledger, helpers = case.ledger, case.of_kind(Kind.SUBAGENT)
    if not helpers:
        raise NotApplicable("no subagents ran")
    costly = []
    for run in (run for helper in helpers for run in ledger.runs_of(helper)):
        rows = ledger.run_rows[run]
        startup = float(ledger.prompt[rows[0]])
        work = float(ledger.prompt[rows].max() - startup + ledger.output[rows[-1]])
        if startup >= rule["startup_tokens"] and work <= rule["work_share"] * startup:
            costly.append((int(rows[0]), startup, work, len(rows)))
    if not costly:
        return
    firsts = ints(first for first, *_ in costly)
    called = {case.install.traits.toolsets.get(call.name, call.name) for call in case.calls.of(*helpers)}
    slots = ledger.slots_at(ledger.entries(helpers))
    idle = (
        entries
        for slot, entries in slots.items()
        if slot.part is Part.TOOL_SCHEMAS and slot.name not in {*called, "built-in tools"}
    )
    inherited = np.flatnonzero(np.isin(ledger.segment_start, firsts[ledger.new[firsts] > 2 * _OWN_TASK_TOKENS]))
    changes: list[Change] = [
        CapSegments(inherited, np.where(ledger.segment_part[inherited] == Part.CONVERSATION, _OWN_TASK_TOKENS, 0.0))
    ]
    changes += [] if case.install.traits.job_keeps_builtins else [CutSlots(joined(idle))]
    proposal = Proposal("lean", remedies.LeanSubagents(sorted(called)), changes, helpers, "run-size", group="subagents")
    evidence = [
        rule(
            "run",
            time=ledger.time[first],
            name=case.scenario_of(first).name,
            startup=startup,
            inherited=rule("inherited", tokens=ledger.new[first]) * bool(ledger.new[first] > 2 * _OWN_TASK_TOKENS),
            requests=requests,
        )
        for first, startup, _, requests in costly[:3]
    ]
    title = rule(
        "title", runs=len(costly), startup=np.mean([c[1] for c in costly]), work=np.mean([c[2] for c in costly])
    )
    at_stake = ledger.spend(joined(ledger.run_rows[int(ledger.run[first])] for first in firsts))
    yield Found("subagents", title, evidence, helpers[0], proposal, at_stake)
