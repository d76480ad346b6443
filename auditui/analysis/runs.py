"""How each run went."""

import re
from functools import partial

import numpy as np

from auditui.analysis.arrays import Mask
from auditui.analysis.calls import Calls
from auditui.analysis.ledger import Ledger
from auditui.model.usage import Kind, Run

_RETRY_SECONDS = 600


class RunFacts:
    """Arrays with an entry for each run of the ledger."""

    def __init__(self, ledger: Ledger, calls: Calls, correction: re.Pattern[str]) -> None:
        """`correction` matches a prompt that tells the agent that it was wrong."""
        runs = ledger.runs
        self.undelivered: Mask = runs.each(lambda run: run.undelivered)
        self.failed: Mask = runs.each(lambda run: run.failed) & ~self.undelivered
        went_well = ~self.failed & ~self.undelivered
        self.silent: Mask = runs.each(lambda run: run.silent) & went_well
        self.delivered: Mask = went_well & ~self.silent
        self.interrupted: Mask = runs.each(lambda run: run.interrupted)
        self.completed: Mask = ~self.failed & ~self.interrupted
        self.corrects: Mask = runs.each(partial(_corrects, correction))
        self.repeats = _repeats(ledger)
        self.calls = calls.count_by_run
        self.failed_calls = calls.sum_by_run(calls.failed)
        ended = np.zeros(len(runs))
        np.maximum.at(ended, ledger.run, ledger.time)
        self.seconds = np.maximum(ended - ledger.run_time, 0)


def _corrects(correction: re.Pattern[str], run: Run) -> bool:
    return run.kind is Kind.INTERACTIVE and bool(correction.search(run.prompt))


def _repeats(ledger: Ledger) -> Mask:
    """Whether a person sent the prompt of the run before once more."""
    is_typed = ledger.runs.each(lambda run: run.kind is Kind.INTERACTIVE and bool(run.prompt))
    prompts = ledger.runs.each(lambda run: run.prompt, object)
    pauses = np.diff(ledger.run_time)
    repeats = np.zeros(len(prompts), np.bool_)
    repeats[1:] = is_typed[1:] & (prompts[1:] == prompts[:-1]) & (pauses >= 0) & (pauses < _RETRY_SECONDS)
    return repeats
