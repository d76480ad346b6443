"""Signs that the agent's work got worse. Only the user can judge the answers themselves."""

from auditui.history.audits import Audits
from auditui.history.pairs import Pricer
from auditui.model.comparison import Sign, SignName
from auditui.model.document import Document
from auditui.model.scenarios import Baseline, ScenarioRow
from auditui.model.usage import Kind
from auditui.wording import say

FEWEST_RUNS = 5
_FEWEST_MORE_EVENTS = 3
_MUCH_MORE = 1.5
_MUCH_SLOWER = 2
_NOTICED_SECONDS = 30
_MORE_TROUBLE = 0.1


def of_agents(document: Document, agents: set[str]) -> Baseline:
    """The audit's own figures, or those of some of its agents."""
    if document.setup.keys() == agents:
        return document.baseline
    rows = [row for row in document.scenarios if row.agent in agents]
    tasks = [row.baseline for row in rows if row.kind not in (Kind.SUBAGENT, Kind.HOUSEKEEPING)]
    runs = sum(task.runs for task in tasks)
    if not runs:
        return Baseline()
    all_input = sum(row.totals.input for row in rows)
    figures = Baseline(
        runs=runs,
        input_per_run=all_input / runs,
        output_per_run=sum(row.totals.output for row in rows) / runs,
        reasoning_per_run=sum(row.baseline.reasoning_per_run * row.runs for row in rows) / runs,
        tool_calls_per_run=sum(row.baseline.tool_calls_per_run * row.runs for row in rows) / runs,
        requests_per_run=sum(row.requests for row in rows) / runs,
        cache_hit_rate=sum(row.totals.cache_read for row in rows) / max(1, all_input),
        failed=sum(task.failed for task in tasks),
        interrupted=sum(task.interrupted for task in tasks),
        corrections=sum(task.corrections for task in tasks),
        repeats=sum(task.repeats for task in tasks),
        failed_calls=sum(row.baseline.failed_calls for row in rows),
        seconds_per_run=_middle_seconds(tasks, runs),
    )
    costs = [row.cost for row in rows if row.cost is not None]
    completed = runs - figures.failed - figures.interrupted
    if costs and completed > 0:
        figures.cost_per_completed_task = sum(costs) / completed
    return figures


def _middle_seconds(tasks: list[Baseline], runs: int) -> float:
    """The median of the scenario that holds the middle run."""
    passed = 0
    for task in sorted(tasks, key=lambda task: task.seconds_per_run):
        passed += task.runs
        if 2 * passed >= runs:
            return task.seconds_per_run
    return 0


def signs(audits: Audits, before: Baseline, after: Baseline) -> list[Sign]:
    """A sign is worse only within the same scenarios. The overall rates also move when a job with many runs stops."""
    old_counts = _counts(before)
    new_counts = _counts(after)
    found = []
    for name in old_counts:
        old = old_counts[name] / before.runs if before.runs else None
        new = new_counts[name] / after.runs if after.runs else None
        found.append(Sign(name, old, new, _happens_more(audits, name)))
    old_seconds = before.seconds_per_run if before.runs else None
    new_seconds = after.seconds_per_run if after.runs else None
    found.append(Sign(SignName.RUN_SECONDS, old_seconds, new_seconds, _is_slower(audits)))
    found.append(Sign(SignName.COST_PER_TASK, before.cost_per_completed_task, after.cost_per_completed_task, False))
    return found


def _counts(figures: Baseline) -> dict[SignName, int]:
    return {
        SignName.FAILED: figures.failed,
        SignName.INTERRUPTED: figures.interrupted,
        SignName.CORRECTED: figures.corrections,
        SignName.ASKED_AGAIN: figures.repeats,
        SignName.FAILED_CALLS: figures.failed_calls,
    }


def _in_both(audits: Audits) -> list[tuple[ScenarioRow, ScenarioRow]]:
    return [(old, new) for old, new in audits.pairs if old and new]


def _happens_more(audits: Audits, name: SignName) -> bool:
    expected = 0.0
    happened = 0
    for old, new in _in_both(audits):
        expected += _counts(old.baseline)[name] / old.runs * new.runs
        happened += _counts(new.baseline)[name]
    return happened - expected >= _FEWEST_MORE_EVENTS and happened > _MUCH_MORE * expected


def _is_slower(audits: Audits) -> bool:
    pairs = _in_both(audits)
    runs = sum(new.runs for _, new in pairs)
    expected = sum(old.baseline.seconds_per_run * new.runs for old, new in pairs)
    taken = sum(new.baseline.seconds_per_run * new.runs for _, new in pairs)
    return runs >= FEWEST_RUNS and taken > _MUCH_SLOWER * expected and taken - expected > _NOTICED_SECONDS * runs


def cheaper_but_worse(audits: Audits) -> list[str]:
    """A warning for each such scenario."""
    warnings = []
    for old, new in _in_both(audits):
        if min(old.runs, new.runs) < FEWEST_RUNS:
            continue
        is_cheaper = _cost_per_run(new, audits.new_prices) < _cost_per_run(old, audits.old_prices)
        before = _trouble(old.baseline)
        after = _trouble(new.baseline)
        if is_cheaper and after >= before + _MORE_TROUBLE:
            warnings.append(say("compare.cheaper-but-worse", name=new.name, before=before, after=after))
    return warnings


def _cost_per_run(row: ScenarioRow, prices: Pricer) -> float:
    return row.weight * prices.factor(row) / row.runs


def _trouble(figures: Baseline) -> float:
    """The share of runs that failed, were interrupted, or had to be corrected or repeated."""
    return min(1, (figures.failed + figures.interrupted + figures.corrections + figures.repeats) / figures.runs)
