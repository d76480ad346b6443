"""The figures of a scenario or of the whole period, as the document holds them."""

import re
from itertools import pairwise
from statistics import median

import numpy as np

from auditui.analysis.arrays import Floats, Ints, distinct, floats, ints, joined, ratio
from auditui.analysis.ledger import Ledger
from auditui.analysis.prices import FRESH
from auditui.analysis.replay import Replay
from auditui.analysis.scenarios import Scenario
from auditui.analysis.tasks import Calls
from auditui.jobs.schedule import in_words
from auditui.model.amounts import Amount
from auditui.model.document import Heavy
from auditui.model.job import Schedule
from auditui.model.scenarios import Baseline, JobFacts, ScenarioRow, Tally
from auditui.model.usage import Kind, Part
from auditui.text.mask import one_line

_RETRY_SECONDS = 600
_HEAVIEST = 12


def whole_parts(tokens: Floats, total: int) -> dict[str, int]:
    """Rounded so that they add up to the total."""
    edges = np.round(np.cumsum(tokens * ratio(total, tokens.sum())))
    return dict(zip((part.key for part in Part), np.diff(edges, prepend=0).astype(int).tolist(), strict=True))


class Figures:
    def __init__(self, ledger: Ledger, calls: Calls, base: Replay, correction: re.Pattern[str]) -> None:
        self._ledger, self._calls, self._base = ledger, calls, base
        runs = ledger.runs
        self._helpers: dict[Scenario | None, list[Scenario]] = {}
        for scenario in ledger.ranked:
            self._helpers.setdefault(scenario.parent, []).append(scenario)
        self._failed, self._interrupted = floats(runs, "failed"), floats(runs, "interrupted")
        self._corrects = ints(run.kind is Kind.INTERACTIVE and bool(correction.search(run.prompt)) for run in runs)
        again = (
            a.prompt == b.prompt != "" and b.kind is Kind.INTERACTIVE and 0 <= b.time - a.time < _RETRY_SECONDS
            for a, b in pairwise(runs)
        )
        self._repeats = np.append(0, ints(again))[: len(runs)]
        self._failed_calls = calls.sum_by_run(calls.failed)
        ended = np.zeros(len(runs))
        np.maximum.at(ended, ledger.run, ledger.time)
        self._seconds = np.maximum(ended - floats(runs, "time"), 0)
        self._session_start = np.array([session.started or session.requests[0].time for session in ledger.sessions])

    def baseline(self, rows: Ints, tasks: Ints) -> Baseline:
        """`tasks` are the runs to divide by; `rows` may also hold their subagents and chores."""
        ledger, count = self._ledger, max(1, len(tasks))
        runs, spend = distinct(ledger.run[rows]), ledger.spend(rows)
        completed = float((self._failed[tasks] + self._interrupted[tasks] == 0).sum())
        return Baseline(
            runs=len(tasks),
            input_per_run=round(float(ledger.prompt[rows].sum()) / count, 1),
            output_per_run=round(float(ledger.output[rows].sum()) / count, 1),
            reasoning_per_run=round(float(ledger.thinking[rows].sum()) / count, 1),
            tool_calls_per_run=round(float(self._calls.count_by_run[runs].sum()) / count, 2),
            requests_per_run=round(float(ledger.calls[rows].sum()) / count, 2),
            cache_hit_rate=round(float(ratio(ledger.read[rows].sum(), ledger.prompt[rows].sum())), 4),
            cost_per_completed_task=round(spend.cost / completed, 6) if spend.cost is not None and completed else None,
            failed=int(self._failed[tasks].sum()),
            interrupted=int(self._interrupted[tasks].sum()),
            corrections=int(self._corrects[tasks].sum()),
            repeats=int(self._repeats[tasks].sum()),
            failed_calls=int(self._failed_calls[runs].sum()),
            seconds_per_run=round(float(median(self._seconds[tasks].tolist())), 1) if len(tasks) else 0,
        )

    def overall(self) -> Baseline:
        ledger = self._ledger
        tasks = [scenario for scenario in ledger.ranked if scenario.kind not in (Kind.SUBAGENT, Kind.HOUSEKEEPING)]
        return self.baseline(ledger.live, distinct(ledger.run[ledger.rows(*tasks)]))

    def scenario(self, scenario: Scenario, changes: list[float]) -> ScenarioRow:
        """`changes` are the times at which the set-up changed."""
        ledger, rows = self._ledger, self._ledger.rows(scenario)
        runs, totals, weekly = distinct(ledger.run[rows]), ledger.totals(rows), self._base.weekly_spend(rows)
        efforts = {ledger.requests[row].effort for row in ledger.run_first[runs].tolist()}
        helpers = self._helpers.get(scenario, [])
        return ScenarioRow(
            id=scenario.id,
            agent=scenario.install.id,
            kind=scenario.kind,
            name=scenario.name,
            runs=len(runs),
            requests=totals.requests,
            tokens=totals.tokens,
            cost=totals.cost,
            totals=totals,
            parts=whole_parts(ledger.parts[0][:, rows].sum(axis=1), totals.tokens),
            baseline=self.baseline(rows, runs),
            weekly=weekly,
            models={route: ledger.totals(own) for route, own in ledger.by_route(rows).items()},
            efforts=sorted(set(map(one_line, efforts)) - {""}),
            parent=scenario.parent.id if scenario.parent else "",
            with_helpers=ledger.spend(ledger.rows(scenario, *helpers)) if helpers else None,
            job=self._job(scenario, runs.tolist(), totals.tokens, weekly) if scenario.is_job else None,
            tallies=self._tallies(rows, changes, by_run=scenario.is_job),
        )

    def _job(self, scenario: Scenario, runs: list[int], tokens: int, weekly: Amount) -> JobFacts:
        job = scenario.job
        return JobFacts(
            schedule=one_line(in_words(job.schedule if job else Schedule())),
            state=job.state if job else "removed",
            silent_share=round(sum(self._ledger.runs[run].silent for run in runs) / len(runs), 4),
            tokens_per_run=round(tokens / len(runs), 1),
            monthly=weekly.per(7 / 30),
            tools_called=sorted(set(map(one_line, {call.name for call in self._calls.of(scenario)}))),
        )

    def _tallies(self, rows: Ints, changes: list[float], *, by_run: bool) -> list[Tally]:
        """A chat keeps the context that it started with, so it counts from its start; a job's run from its own."""
        ledger = self._ledger
        edges = [0.0, *changes]
        starts = ledger.run_time[ledger.run[rows]] if by_run else self._session_start[ledger.session[rows]]
        stretch = np.searchsorted(edges, starts, side="right") - 1
        tallies = []
        for number in distinct(stretch).tolist():
            own = rows[stretch == number]
            runs, totals = distinct(ledger.run[own]), ledger.totals(own)
            parts = ledger.parts[0][:, own].sum(axis=1)
            hidden = ledger.thinking[own].sum() - parts[Part.REASONING]  # reasoning that the provider does not report
            parts[[Part.OUTPUT, Part.REASONING]] += (-hidden, hidden)
            listed = round(float((ledger.tokens[own] * ledger.rates[own, FRESH]).sum()), 6)
            split = list(whole_parts(parts, totals.tokens).values())
            tallies.append(
                Tally(edges[number], len(runs), totals.requests, totals.tokens, totals.weight, split, listed)
            )
        return tallies

    def heaviest(self) -> list[Heavy]:
        """The dearest single files, servers, skills and results."""
        ledger = self._ledger
        groups: dict[tuple[str, Part, str, bool], list[Ints]] = {}
        for install in dict.fromkeys(scenario.install.id for scenario in ledger.ranked):
            for slot, entries in ledger.slots_at(
                ledger.entries(s for s in ledger.ranked if s.install.id == install)
            ).items():
                if slot.part is Part.CONTEXT_FILES or slot.server:
                    groups.setdefault(
                        (install, slot.part, slot.server or slot.name, slot in ledger.inferred), []
                    ).append(entries)
        found = []
        for (_, part, name, inferred), own in groups.items():
            times, spend = ledger.sent(joined(own))
            found.append(Heavy(part.key, one_line(name, 120), round(spend.tokens / times), times, spend, inferred))
        appended = np.flatnonzero(
            (ledger.segment_part != Part.CONVERSATION) & (ledger.segment_part != Part.UNEXPLAINED)
        )
        for segment in appended[np.argsort(-ledger.segment_value[appended], kind="stable")[:_HEAVIEST]].tolist():
            times, spend = ledger.resent(ints([segment]))
            if (item := ledger.segment_item[segment]) and times:
                found.append(
                    Heavy(
                        item.part.key,
                        one_line(item.label or item.name, 120),
                        round(ledger.segment_tokens[segment]),
                        times,
                        spend,
                    )
                )
        return sorted(found, key=lambda heavy: -heavy.spend.weight)[:_HEAVIEST]
