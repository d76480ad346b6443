"""What the runs of one job have in common."""

from collections import Counter
from dataclasses import dataclass
from itertools import compress, pairwise

import numpy as np

from auditui.analysis.arrays import Floats, median_of
from auditui.analysis.calls import Calls
from auditui.analysis.ledger import Ledger
from auditui.analysis.outlook import current_runs
from auditui.analysis.scenarios import Scenario
from auditui.jobs.schedule import interval_minutes
from auditui.jobs.ticks import DAY_MINUTES
from auditui.model.job import Job
from auditui.model.period import MINUTE
from auditui.model.usage import Item, Starter

_ROUTINE_SHARE = 0.9
"""Of the runs with no news. A check that skips the others would not see what they looked at."""
_RUNS_FOR_A_RATE = 10
_RECENT_GAPS = 50
_FAR_MORE_OFTEN = 4


@dataclass
class JobRuns:
    """Runs are their numbers in the ledger, oldest first."""

    scenario: Scenario
    job: Job
    """As it is set up. One that was removed is known only by its name."""
    runs: list[int]
    current: list[int]
    """Those since it last changed its model or the size of its prompt."""
    silent: list[int]
    failed: list[int]
    unchanged: list[int]
    """Runs that saw the same results as the run before."""
    routine: list[Item]
    """The calls that it makes when there is no news; empty when those differ from run to run."""
    tools: list[Item]
    """One call of each tool that it used."""
    gaps: Floats
    """Minutes from each run to the next."""

    @property
    def name(self) -> str:
        return self.scenario.name

    @property
    def quiet(self) -> list[int]:
        return sorted({*self.silent, *self.unchanged})

    @property
    def quiet_share(self) -> float:
        """The first run has none before it to equal, so it counts only if it was silent."""
        comparable = len(self.runs) if self.runs[0] in self.silent else len(self.runs) - 1
        return len(self.quiet) / max(1, comparable)

    @property
    def has_had_news(self) -> bool:
        """Whether the logs show what it does when it has something to say."""
        return len(set(self.runs) - {*self.silent, *self.failed}) > 0

    @property
    def outruns_schedule(self) -> bool:
        """Something other than its schedule keeps setting it off. A burst of runs by hand does not count."""
        if self.gaps.sum() <= DAY_MINUTES or len(self.gaps) < _RUNS_FOR_A_RATE:
            return False
        return median_of(self.gaps[-_RECENT_GAPS:]) * _FAR_MORE_OFTEN < interval_minutes(self.job.schedule)


def _routine(made: list[list[Item]]) -> list[Item]:
    asked = [frozenset((item.name, item.call) for item in items) for items in made]
    usual, times = Counter(asked).most_common(1)[0]
    if times < _ROUTINE_SHARE * len(made):
        return []
    example = made[asked.index(usual)]
    return list({item.call: item for item in example}.values())


def _unchanged(made: dict[int, list[Item]], routine: list[Item]) -> list[int]:
    """A run with news goes on to act on it, so runs are compared by what they all look at."""
    looks = {item.call for item in routine}
    seen = {
        run: frozenset((item.call, item.result) for item in items if item.call in looks or not looks)
        for run, items in made.items()
    }
    return [run for before, run in pairwise(made) if seen[run] and seen[run] == seen[before]]


def logged_ticks(ledger: Ledger, scenario: Scenario) -> list[int]:
    """The runs that show what a job does: not the turns that a hook added, nor runs known only from a total."""
    runs = ledger.runs_of(scenario)
    has_transcript = (ledger.calls[ledger.run_first[runs]] > 0).tolist()
    logged = compress(runs, has_transcript)
    return [run for run in logged if ledger.runs.example(run).starter is Starter.USUAL]


def job_runs(ledger: Ledger, calls: Calls, scenario: Scenario) -> JobRuns | None:
    """None for a job that has no such run."""
    runs = logged_ticks(ledger, scenario)
    if not runs:
        return None
    current = set(current_runs(ledger, scenario))
    made = {run: calls.of_run(run) for run in runs}
    silent = [run for run in runs if ledger.runs.example(run).silent]
    routine = _routine([made[run] for run in silent or runs])
    return JobRuns(
        scenario=scenario,
        job=scenario.job or Job(scenario.id, scenario.name, enabled=False),
        runs=runs,
        current=[run for run in runs if run in current] or runs[-1:],
        silent=silent,
        failed=[run for run in runs if ledger.runs.example(run).failed],
        unchanged=_unchanged(made, routine),
        routine=routine,
        tools=list({(item.server, item.name): item for items in made.values() for item in items}.values()),
        gaps=np.diff(ledger.run_time[runs]) / MINUTE,
    )
