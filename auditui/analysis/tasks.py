"""What happened in each run: its calls, and for a job, what its runs have in common."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from auditui.analysis.arrays import Floats, Ints, Mask, Members, ints, joined, sums
from auditui.analysis.ledger import Ledger
from auditui.analysis.outlook import current_runs
from auditui.analysis.scenarios import Scenario
from auditui.jobs.schedule import interval_minutes
from auditui.model.usage import Action, Item, Part

_ROUTINE_SHARE = 0.8
_RUNS_FOR_A_RATE = 10


class Calls:
    """The tool results of the period, each with the run whose call it answers."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        start = ledger.segment_start
        asker = np.maximum(start - 1, 0)
        # A result in a session's first request is inherited history, not a call of its own.
        made = (ledger.segment_part == Part.TOOL_RESULTS) & ~ledger.segment_is_remnant & (start > 0)
        made &= (ledger.session[asker] == ledger.session[start]) & (ledger.billed[asker] > 0)
        self.segments: Ints = np.flatnonzero(made)
        self.rows: Ints = asker[self.segments]
        self.runs: Ints = ledger.run[self.rows]
        self.items: list[Item] = [item for n in self.segments.tolist() if (item := ledger.segment_item[n])]

    @cached_property
    def _by_run(self) -> Members:
        return Members(self.runs, len(self._ledger.runs))

    @cached_property
    def _by_scenario(self) -> Members:
        return Members(self._ledger.scenario[self.rows], len(self._ledger.scenarios))

    @cached_property
    def actions(self) -> Ints:
        return ints([item.action for item in self.items])

    @cached_property
    def failed(self) -> Mask:
        return np.array([item.failed for item in self.items], np.bool_)

    @cached_property
    def checksums(self) -> NDArray[np.uint64]:
        """Of the arguments."""
        return np.array([item.call for item in self.items], np.uint64)

    def sum_by_run(self, values: Floats | Mask) -> Floats:
        return sums(self.runs, values, len(self._ledger.runs))

    @property
    def count_by_run(self) -> Ints:
        return self._by_run.counts

    def positions(self, run: int) -> list[int]:
        positions: list[int] = self._by_run[run].tolist()
        return positions

    def of_run(self, run: int) -> list[Item]:
        return [self.items[position] for position in self.positions(run)]

    def within(self, *scenarios: Scenario, doing: Action | None = None) -> Ints:
        """Positions of the calls of these scenarios."""
        positions = np.sort(joined(self._by_scenario[scenario.index] for scenario in scenarios))
        return positions if doing is None else positions[self.actions[positions] == doing]

    def of(self, *scenarios: Scenario) -> list[Item]:
        return [self.items[position] for position in self.within(*scenarios).tolist()]


@dataclass
class JobRuns:
    """A job's runs in the period. Whatever is judged about the job is judged on all of them."""

    scenario: Scenario
    runs: list[int]
    current: list[int]
    silent: list[int]
    failed: list[int]
    unchanged: list[int]
    """Runs that saw the same results as the run before."""
    routine: list[Item]
    """The calls that nearly every run makes, and nothing else; empty when the runs differ."""
    tools: list[Item]
    """One call of each tool that it used."""

    gaps: Floats
    """Minutes from each run to the next."""

    @property
    def outruns_schedule(self) -> bool:
        """Something other than its schedule keeps setting it off. A burst of runs by hand does not count."""
        job = self.scenario.job
        is_lasting = self.gaps.sum() > 24 * 60 and len(self.gaps) >= _RUNS_FOR_A_RATE
        return bool(
            job and is_lasting and np.median(self.gaps[-_RUNS_FOR_A_RATE * 5 :]) * 4 < interval_minutes(job.schedule)
        )

    @property
    def quiet(self) -> list[int]:
        return sorted({*self.silent, *self.unchanged})


def job_runs(ledger: Ledger, calls: Calls, scenario: Scenario) -> JobRuns:
    runs = ledger.runs_of(scenario)
    made = {run: calls.of_run(run) for run in runs}
    asked = {run: frozenset((item.name, item.call) for item in items) for run, items in made.items()}
    seen = {run: frozenset((item.call, item.result) for item in items) for run, items in made.items()}
    usual, times = Counter(asked.values()).most_common(1)[0]
    example = next(made[run] for run in runs if asked[run] == usual)
    # A run that had news goes on to act on it, so it counts as long as it starts like the others.
    alike = sum(usual <= calls_made for calls_made in asked.values()) if usual else times
    return JobRuns(
        scenario,
        runs,
        current_runs(ledger, scenario),
        silent=[run for run in runs if ledger.runs[run].silent],
        failed=[run for run in runs if ledger.runs[run].failed],
        unchanged=[run for before, run in pairwise(runs) if seen[run] and seen[run] == seen[before]],
        routine=list({item.call: item for item in example}.values()) if alike >= _ROUTINE_SHARE * len(runs) else [],
        tools=list({(item.server, item.name): item for items in made.values() for item in items}.values()),
        gaps=np.diff(ledger.run_time[runs]) / 60,
    )
