"""Each scenario's runs, divided at the changes to the set-up, so that a fix is judged on what came after it."""

from dataclasses import dataclass

import numpy as np

from auditui.analysis.arrays import Floats, Ints, ratio
from auditui.analysis.groups import Pairs
from auditui.analysis.ledger import Ledger
from auditui.analysis.prices import FRESH
from auditui.analysis.runs import RunFacts
from auditui.model.scenarios import Tally
from auditui.model.usage import Part


@dataclass
class EditTimes:
    shared: list[float]
    """Of the changes that can reach any scenario."""
    of_jobs: dict[int, float]
    """By scenario index: when that job was edited. It divides only its own runs and those of its helpers."""


def rounded_to_total(tokens: Floats, totals: Floats) -> Ints:
    """Whole numbers by part and group, such that each group's parts add up to its total."""
    scaled = tokens * ratio(totals, tokens.sum(axis=0))
    edges = np.round(np.cumsum(scaled, axis=0))
    return np.diff(edges, axis=0, prepend=0).astype(np.int64)


def tallies(ledger: Ledger, facts: RunFacts, edits: EditTimes) -> dict[int, list[Tally]]:
    """By scenario index, oldest first."""
    starts, start_of_run = np.unique(_latest_edit_before_each_run(ledger, edits), return_inverse=True)
    groups = Pairs(ledger, start_of_run[ledger.run])
    tokens = groups.sum(ledger.tokens)
    parts = np.array([groups.sum(ledger.part(part).tokens) for part in Part])
    unreported_reasoning = groups.sum(ledger.thinking) - parts[Part.REASONING]
    parts[Part.REASONING] += unreported_reasoning
    parts[Part.OUTPUT] -= unreported_reasoning
    whole_parts = rounded_to_total(parts, tokens).T.tolist()
    requests = groups.sum(ledger.calls)
    weight = groups.sum(ledger.value)
    list_weight = groups.sum(ledger.tokens * ledger.rate(FRESH))
    failed = groups.sum_of_runs(facts.failed)
    undelivered = groups.sum_of_runs(facts.undelivered)
    delivered = groups.sum_of_runs(facts.delivered)
    found: dict[int, list[Tally]] = {}
    for group, scenario in enumerate(groups.scenarios):
        tally = Tally(
            start=float(starts[groups.numbers[group]]),
            runs=int(groups.runs_in_each.counts[group]),
            requests=int(requests[group]),
            tokens=int(tokens[group]),
            weight=round(float(weight[group]), 6),
            parts=whole_parts[group],
            list_weight=round(float(list_weight[group]), 6),
            failed=int(failed[group]),
            undelivered=int(undelivered[group]),
            delivered=int(delivered[group]),
        )
        found.setdefault(scenario, []).append(tally)
    return found


def _latest_edit_before_each_run(ledger: Ledger, edits: EditTimes) -> Floats:
    """0 where there is none."""
    opened = np.zeros(len(ledger.runs))
    opened[ledger.run] = ledger.session_start(ledger.session)
    tasks = [scenario.parent or scenario for scenario in ledger.scenarios]
    follows_edits = [task.is_job or task.install.traits.chats_follow_edits for task in tasks]
    started = np.where(np.array(follows_edits, np.bool_)[ledger.run_scenario], ledger.run_time, opened)

    shared = np.array([0.0, *sorted(edits.shared)])
    latest_shared = shared[np.searchsorted(shared, started, side="right") - 1]
    job_edit = np.array([edits.of_jobs.get(task.index, 0.0) for task in tasks])[ledger.run_scenario]
    latest: Floats = np.maximum(latest_shared, np.where(job_edit <= started, job_edit, 0.0))
    return latest
