"""Sums over many groups of requests at once. A fleet has thousands of scenarios, and a pass for each is too slow."""

from functools import cached_property

import numpy as np

from auditui.analysis.arrays import Floats, Ints, Mask, Members, sums
from auditui.analysis.usage import Usage, amount_of
from auditui.model.amounts import Amount, Totals


class Groups:
    """The requests that were paid for in the period, each in one group."""

    def __init__(self, usage: Usage, group_of_request: Ints, count: int) -> None:
        self._usage = usage
        self._group = group_of_request[usage.live]
        self.count = count

    def sum(self, by_request: Floats) -> Floats:
        return sums(self._group, by_request[self._usage.live], self.count)

    def sum_of_runs(self, by_run: Floats | Ints | Mask) -> Floats:
        """For groups that hold whole runs."""
        return sums(self._group_of_run, by_run[self._runs], self.count)

    @cached_property
    def runs_in_each(self) -> Members:
        return Members(self._group_of_run, self.count, self._runs)

    @cached_property
    def _runs(self) -> Ints:
        return np.flatnonzero(self._usage.run_rows.counts)

    @cached_property
    def _group_of_run(self) -> Ints:
        first_requests = np.searchsorted(self._usage.live, self._usage.run_first[self._runs])
        return self._group[first_requests]

    def amounts(self, times: Floats | float = 1.0) -> list[Amount]:
        """With each request counted so many times."""
        usage = self._usage
        tokens = usage.tokens * times
        value = usage.value * times
        unpriced = np.where(usage.priced, 0.0, tokens)
        cost = np.where(usage.priced, value, 0.0)
        columns = [self.sum(column).tolist() for column in (tokens, value, unpriced, cost)]
        return [amount_of(*figures) for figures in zip(*columns, strict=True)]

    def totals(self) -> list[Totals]:
        usage = self._usage
        columns = {
            "requests": usage.calls,
            "fresh_input": usage.fresh,
            "cache_read": usage.read,
            "cache_write": usage.write,
            "output": usage.output,
            "reasoning": usage.reasoning,
            "cache_write_1h": usage.write_1h,
        }
        summed = {name: self.sum(column).astype(np.int64).tolist() for name, column in columns.items()}
        found = []
        for group, spend in enumerate(self.amounts()):
            counts = {name: column[group] for name, column in summed.items()}
            found.append(Totals(spend.tokens, spend.cost, spend.unpriced_tokens, spend.weight, **counts))
        return found


class Pairs(Groups):
    """Each scenario's requests, divided again by a number such as their model's."""

    def __init__(self, usage: Usage, number_of_request: Ints) -> None:
        live = usage.live
        shape = (max(1, len(usage.scenarios)), int(number_of_request.max(initial=0)) + 1)
        cells = np.ravel_multi_index((usage.scenario[live], number_of_request[live]), shape)
        used_cells, group_of_live = np.unique(cells, return_inverse=True)
        group_of_request = np.zeros(usage.size, np.int64)
        group_of_request[live] = group_of_live
        super().__init__(usage, group_of_request, len(used_cells))
        scenarios, numbers = np.unravel_index(used_cells, shape)
        self.scenarios: list[int] = scenarios.tolist()
        self.numbers: list[int] = numbers.tolist()
