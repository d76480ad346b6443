"""How each run went."""

import re
from itertools import pairwise

import numpy as np

from auditui.analysis.arrays import Mask, floats
from auditui.analysis.calls import Calls
from auditui.analysis.ledger import Ledger
from auditui.model.usage import Kind, Run

_RETRY_SECONDS = 600


class RunFacts:
    """Arrays with an entry for each run of the ledger."""

    def __init__(self, ledger: Ledger, calls: Calls, correction: re.Pattern[str]) -> None:
        """`correction` matches a prompt that tells the agent that it was wrong."""
        runs = ledger.runs
        self.undelivered: Mask = floats(runs, "undelivered") > 0
        self.failed: Mask = (floats(runs, "failed") > 0) & ~self.undelivered
        went_well = ~self.failed & ~self.undelivered
        self.silent: Mask = (floats(runs, "silent") > 0) & went_well
        self.delivered: Mask = went_well & ~self.silent
        self.interrupted: Mask = floats(runs, "interrupted") > 0
        self.completed: Mask = ~self.failed & ~self.interrupted
        self.corrects: Mask = np.array([_corrects(run, correction) for run in runs], np.bool_)
        self.repeats: Mask = np.zeros(len(runs), np.bool_)
        self.repeats[1:] = [_repeats(earlier, run) for earlier, run in pairwise(runs)]
        self.calls = calls.count_by_run.astype(np.float64)
        self.failed_calls = calls.sum_by_run(calls.failed)
        ended = np.zeros(len(runs))
        np.maximum.at(ended, ledger.run, ledger.time)
        self.seconds = np.maximum(ended - ledger.run_time, 0)


def _corrects(run: Run, correction: re.Pattern[str]) -> bool:
    return run.kind is Kind.INTERACTIVE and bool(correction.search(run.prompt))


def _repeats(earlier: Run, run: Run) -> bool:
    if run.kind is not Kind.INTERACTIVE or not run.prompt:
        return False
    return run.prompt == earlier.prompt and 0 <= run.time - earlier.time < _RETRY_SECONDS
