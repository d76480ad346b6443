"""The figures of each scenario and of the whole period, as the document holds them."""

import re
from datetime import timedelta
from itertools import takewhile
from statistics import median

import numpy as np

from auditui.analysis.arrays import Floats, Ints, Mask, ratio, sums
from auditui.analysis.calls import Calls
from auditui.analysis.groups import Groups, Pairs
from auditui.analysis.ledger import Ledger
from auditui.analysis.outlook import outlook, weekly_factors
from auditui.analysis.runs import RunFacts
from auditui.analysis.scenarios import Scenario
from auditui.analysis.tallies import EditTimes, rounded_to_total, tallies
from auditui.jobs.schedule import in_words
from auditui.model.amounts import Amount, Totals
from auditui.model.period import DAYS_A_WEEK, HOUR, midnight
from auditui.model.scenarios import Baseline, JobFacts, JobWeek, ScenarioRow
from auditui.model.schedule import Schedule
from auditui.model.usage import Kind, Part
from auditui.text.mask import one_line
from auditui.text.stored import stored_name

_JOBS_WITH_A_WEEK = 30
_HOURS_A_WEEK = 24 * DAYS_A_WEEK
_LARGEST_BYTE = 255
_WEEKS_A_MONTH = 30 / DAYS_A_WEEK
_PROJECTED_SHARE = 0.25
"""With more of its cost projected than this, the whole week is called projected."""
_PART_KEYS = [part.key for part in Part]


def is_mostly_projected(rows: list[ScenarioRow]) -> bool:
    projected = sum(row.weekly.weight for row in rows if row.is_projected)
    return projected > _PROJECTED_SHARE * sum(row.weekly.weight for row in rows)


class Figures:
    def __init__(self, ledger: Ledger, calls: Calls, correction: re.Pattern[str]) -> None:
        self._ledger = ledger
        self._calls = calls
        self._facts = RunFacts(ledger, calls, correction)
        self._by_scenario = Groups(ledger, ledger.scenario, len(ledger.scenarios))
        self._tokens_by_part = np.array([self._by_scenario.sum(ledger.part(part).tokens) for part in Part])
        """By part and scenario."""

    def parts(self) -> dict[str, int]:
        """The tokens of each part, rounded so that they add up to the total."""
        total = np.array(self._ledger.total.tokens, np.float64)
        whole = rounded_to_total(self._tokens_by_part.sum(axis=1), total)
        return dict(zip(_PART_KEYS, whole.tolist(), strict=True))

    def overall(self) -> Baseline:
        """A task is a run that is no helper's. What its helpers spent counts with it."""
        ledger = self._ledger
        is_helper = [scenario.kind in (Kind.SUBAGENT, Kind.HOUSEKEEPING) for scenario in ledger.scenarios]
        is_task = ~np.array(is_helper, np.bool_)[ledger.run_scenario]
        together = Groups(ledger, np.zeros(ledger.size, np.int64), 1)
        return self._baselines(together, together.totals(), is_task)[0]

    def scenarios(self, edits: EditTimes) -> list[ScenarioRow]:
        """The most expensive first."""
        ledger = self._ledger
        groups = self._by_scenario
        ahead = outlook(ledger)
        totals = groups.totals()
        baselines = self._baselines(groups, totals, np.ones(len(ledger.runs), np.bool_))
        weekly = groups.amounts(weekly_factors(ledger))
        pace = groups.amounts(ahead.pace)
        weekly_runs = groups.sum_of_runs(self._pace_of_runs())
        parts = rounded_to_total(self._tokens_by_part, groups.sum(ledger.tokens)).T.tolist()
        models = self._models()
        efforts = self._efforts()
        with_helpers = self._with_helpers()
        jobs = self._jobs(totals, weekly)
        tallied = tallies(ledger, self._facts, edits)
        rows = []
        for scenario in ledger.ranked:
            index = scenario.index
            row = ScenarioRow(
                id=scenario.id,
                agent=scenario.install.id,
                kind=scenario.kind,
                name=scenario.name,
                runs=baselines[index].runs,
                requests=totals[index].requests,
                tokens=totals[index].tokens,
                cost=totals[index].cost,
                totals=totals[index],
                parts=dict(zip(_PART_KEYS, parts[index], strict=True)),
                baseline=baselines[index],
                weekly=weekly[index],
                models=models[index],
                efforts=efforts[index],
                parent=scenario.parent.id if scenario.parent else "",
                with_helpers=with_helpers.get(index),
                job=jobs.get(index),
                tallies=tallied[index],
                stopped=pace[index] if ahead.is_stopped[index] else None,
                weekly_runs=round(float(weekly_runs[index]), 3),
                is_projected=bool(ahead.is_projected[index]),
                projected_from_runs=int(ahead.runs_counted[index]),
                share=totals[index].share_of(ledger.total),
            )
            rows.append(row)
        return rows

    def _baselines(self, groups: Groups, totals: list[Totals], is_task: Mask) -> list[Baseline]:
        facts = self._facts
        tasks = groups.sum_of_runs(is_task)
        thinking = groups.sum(self._ledger.thinking)
        calls = groups.sum_of_runs(facts.calls)
        failed_calls = groups.sum_of_runs(facts.failed_calls)
        completed = groups.sum_of_runs(facts.completed & is_task)
        failed = groups.sum_of_runs(facts.failed & is_task)
        interrupted = groups.sum_of_runs(facts.interrupted & is_task)
        corrections = groups.sum_of_runs(facts.corrects & is_task)
        repeats = groups.sum_of_runs(facts.repeats & is_task)
        found = []
        for group, runs in enumerate(groups.runs_in_each):
            total = totals[group]
            count = max(1, int(tasks[group]))
            seconds = facts.seconds[runs[is_task[runs]]].tolist()
            baseline = Baseline(
                runs=int(tasks[group]),
                input_per_run=round(total.input / count, 1),
                output_per_run=round(total.output / count, 1),
                reasoning_per_run=round(float(thinking[group]) / count, 1),
                tool_calls_per_run=round(float(calls[group]) / count, 2),
                requests_per_run=round(total.requests / count, 2),
                cache_hit_rate=round(total.cache_read / max(1, total.input), 4),
                failed=int(failed[group]),
                interrupted=int(interrupted[group]),
                corrections=int(corrections[group]),
                repeats=int(repeats[group]),
                failed_calls=int(failed_calls[group]),
                seconds_per_run=round(median(seconds), 1) if seconds else 0,
            )
            if total.cost is not None and completed[group]:
                baseline.cost_per_completed_task = round(total.cost / float(completed[group]), 6)
            found.append(baseline)
        return found

    def _pace_of_runs(self) -> Floats:
        ledger = self._ledger
        pace = sums(ledger.run, outlook(ledger).pace, len(ledger.runs))
        return ratio(pace, ledger.run_rows.counts)

    def _models(self) -> dict[int, dict[str, Totals]]:
        """By scenario index, the most expensive model first."""
        ledger = self._ledger
        rows_by_name = ledger.by_route(ledger.live)
        number_of_request = np.zeros(ledger.size, np.int64)
        for number, rows in enumerate(rows_by_name.values()):
            number_of_request[rows] = number
        names = list(rows_by_name)
        pairs = Pairs(ledger, number_of_request)
        totals = pairs.totals()
        found: dict[int, dict[str, Totals]] = {}
        for group in sorted(range(pairs.count), key=lambda group: -totals[group].weight):
            models = found.setdefault(pairs.scenarios[group], {})
            models[names[pairs.numbers[group]]] = totals[group]
        return found

    def _efforts(self) -> list[list[str]]:
        """By scenario index: those that its runs began with."""
        ledger = self._ledger
        found = []
        for runs in self._by_scenario.runs_in_each:
            efforts = set(ledger.efforts(ledger.run_first[runs]))
            found.append(sorted({one_line(effort) for effort in efforts if effort}))
        return found

    def _with_helpers(self) -> dict[int, Amount]:
        """By scenario index, for those that have helpers."""
        ledger = self._ledger
        task_of_scenario = np.array([(scenario.parent or scenario).index for scenario in ledger.scenarios], np.int64)
        spend = Groups(ledger, task_of_scenario[ledger.scenario], len(ledger.scenarios)).amounts()
        parents = {scenario.parent.index for scenario in ledger.ranked if scenario.parent}
        return {index: spend[index] for index in parents}

    def _jobs(self, totals: list[Totals], weekly: list[Amount]) -> dict[int, JobFacts]:
        """By scenario index."""
        found = {}
        jobs = [scenario for scenario in self._ledger.ranked if scenario.is_job]
        for rank, scenario in enumerate(jobs):
            runs = self._by_scenario.runs_in_each[scenario.index]
            facts = self._job(scenario, runs, totals[scenario.index], weekly[scenario.index])
            if rank < _JOBS_WITH_A_WEEK:
                facts.week = self._week(scenario, runs)
            found[scenario.index] = facts
        return found

    def _job(self, scenario: Scenario, runs: Ints, totals: Totals, weekly: Amount) -> JobFacts:
        facts = self._facts
        job = scenario.job
        silent = np.count_nonzero(facts.silent[runs])
        delivered = runs[facts.delivered[runs]]
        latest_first = runs[np.argsort(-self._ledger.run_time[runs], kind="stable")]
        latest_failures = list(takewhile(bool, facts.failed[latest_first]))
        tools = {call.name for call in self._calls.examples(scenario)}
        return JobFacts(
            schedule=one_line(in_words(job.schedule if job else Schedule())),
            state=job.state if job else "removed",
            silent_share=round(int(silent) / len(runs), 4),
            tokens_per_run=round(totals.tokens / len(runs), 1),
            monthly=weekly.per(1 / _WEEKS_A_MONTH),
            tools_called=sorted({one_line(tool) for tool in tools}),
            id=stored_name(job.id) if job else "",
            delivery=one_line(job.delivery) if job else "",
            silent=int(silent),
            failed=int(np.count_nonzero(facts.failed[runs])),
            undelivered=int(np.count_nonzero(facts.undelivered[runs])),
            delivered=len(delivered),
            failed_in_a_row=len(latest_failures),
            last_delivered=float(self._ledger.run_time[delivered].max(initial=0)),
        )

    def _week(self, scenario: Scenario, runs: Ints) -> JobWeek:
        last_day = outlook(self._ledger).windows[scenario.install.id].period.last_day
        start = midnight(last_day - timedelta(days=DAYS_A_WEEK - 1))
        with_news = runs[self._facts.delivered[runs] | self._facts.undelivered[runs]]
        run_time = self._ledger.run_time
        return JobWeek(start, _by_hour(run_time[runs], start), _by_hour(run_time[with_news], start))


def _by_hour(times: Floats, start: float) -> bytes:
    counts, _ = np.histogram(times, bins=_HOURS_A_WEEK, range=(start, start + _HOURS_A_WEEK * HOUR))
    return bytes(np.minimum(counts, _LARGEST_BYTE).tolist())
