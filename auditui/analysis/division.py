"""Divides an install's bill by cause. Whole runs come first, then surcharges, then what the other prompts held."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from auditui.analysis.arrays import Floats, Ints, joined, narrowed, ratio, sums
from auditui.analysis.cache_misses import find_misses
from auditui.analysis.calls import Results, is_file_read
from auditui.analysis.ledger import Ledger, Spend
from auditui.analysis.scenarios import Scenario
from auditui.analysis.tiers import standard_share
from auditui.analysis.usage import amount_of
from auditui.model.amounts import Amount
from auditui.model.drivers import Cause
from auditui.model.usage import Action, Item, Kind, Part, Starter, Talk

LONG_CONTEXT_TOKENS = 150_000
"""History beyond this size of prompt counts as the cost of length, whatever it holds."""

_TOKENS = 0
_VALUE = 1
"""The two lines of a spend or a share, which have a column for each request."""
LEAST_MISS_TOKENS = 4000
_PAUSE_SECONDS = 300
_ROUNDING_DOLLARS = 1e-9
_CAUSE_OF_PART = {
    Part.CONTEXT_FILES: Cause.CONTEXT_FILES,
    Part.SKILLS: Cause.SKILLS,
    Part.UNEXPLAINED: Cause.UNEXPLAINED,
}
_CAUSE_OF_TALK = {
    Talk.PROMPTS: Cause.PROMPTS,
    Talk.SUMMARIES: Cause.WRITING,
    Talk.THINKING: Cause.THINKING,
    Talk.TOOL_INPUTS: Cause.WRITING,
    Talk.REPLIES: Cause.WRITING,
    Talk.INJECTED: Cause.INJECTED,
}


@dataclass
class Portion:
    """The spend that one cause explains."""

    cause: Cause
    spend: Amount
    scenarios: list[Scenario]
    """Largest first."""
    rows: Ints
    """The requests that it is in."""
    subject: str = ""
    segments: Ints = field(default_factory=lambda: joined([]))
    """The results that make it up, if it is made of results."""


def divide(ledger: Ledger, results: Results, scenarios: list[Scenario]) -> list[Portion]:
    """`scenarios` are those of one install."""
    portions = []
    rows = ledger.rows(*scenarios)
    is_taken = np.zeros(ledger.size, np.bool_)
    for cause, subject, cause_rows in _whole_runs(ledger, scenarios):
        cause_rows = cause_rows[~is_taken[cause_rows]]
        is_taken[cause_rows] = True
        account = _Account(ledger, cause_rows).book(ledger.tokens[cause_rows], ledger.value[cause_rows])
        portions.append(account.portion(cause, subject))
    rest = rows[~is_taken[rows]]
    if len(rest):
        portions += _Work(ledger, results, rest).portions()
    return [portion for portion in portions if portion.spend.tokens or portion.spend.weight]


def _whole_runs(ledger: Ledger, scenarios: list[Scenario]) -> Iterator[tuple[Cause, str, Ints]]:
    """Runs that nobody was there to ask for. A job's subagents and chores are part of the job."""
    families: dict[Scenario, list[Scenario]] = {}
    for scenario in scenarios:
        head = scenario.parent or scenario
        if head.is_job or head.kind is Kind.SCRIPTED:
            families.setdefault(head, []).append(scenario)
    for head, members in families.items():
        if head.is_job:
            yield Cause.JOB, head.name, ledger.rows(*members)
    rows = ledger.rows(*scenarios)
    starters = ledger.runs.each(lambda run: run.starter, np.int8)
    yield Cause.SELF_DRIVEN, "", rows[starters[ledger.run[rows]] != Starter.USUAL]
    yield Cause.HOUSEKEEPING, "", ledger.rows(*(each for each in scenarios if each.kind is Kind.HOUSEKEEPING))
    for head, members in families.items():
        if not head.is_job:
            yield Cause.SCRIPTS, head.name, ledger.rows(*members)


class _Account:
    """What is booked to one cause. It keeps sums only, since a large home has many causes and very many requests."""

    def __init__(self, ledger: Ledger, rows: Ints) -> None:
        self._ledger = ledger
        self._rows = rows
        self._is_in = np.zeros(len(rows), np.bool_)
        self._tokens = np.zeros(len(ledger.scenarios))
        self._value = np.zeros(len(ledger.scenarios))
        """Both by scenario."""
        self._unpriced_tokens = 0.0
        self._cost = 0.0

    def book(self, tokens: Floats, value: Floats) -> "_Account":
        """Both have an entry for each of its rows."""
        scenario = self._ledger.scenario[self._rows]
        priced = self._ledger.priced[self._rows]
        self._is_in |= (value > 0) | (tokens > 0)
        self._tokens += sums(scenario, tokens, len(self._tokens))
        self._value += sums(scenario, value, len(self._value))
        self._unpriced_tokens += float(tokens[~priced].sum())
        self._cost += float(value[priced].sum())
        return self

    def scenarios(self) -> list[Scenario]:
        """Largest first."""
        weights = self._value if self._value.any() else self._tokens
        present = np.flatnonzero(weights > 0)
        largest_first = present[np.argsort(-weights[present], kind="stable")]
        return [self._ledger.scenarios[index] for index in largest_first.tolist()]

    def portion(self, cause: Cause, subject: str = "") -> Portion:
        spend = amount_of(float(self._tokens.sum()), float(self._value.sum()), self._unpriced_tokens, self._cost)
        return Portion(cause, spend, self.scenarios(), narrowed(self._rows[self._is_in]), subject)


def cause_of_result(item: Item) -> tuple[Cause, str]:
    if item.images:
        return Cause.IMAGES, item.name
    if item.skill:
        return Cause.SKILLS, ""
    if is_file_read(item):
        return Cause.READING, ""
    if item.action in (Action.SHELL, Action.READ, Action.EDIT):
        return Cause.COMMANDS, ""
    return Cause.TOOL, item.name


class _Work:
    """The requests that somebody asked for, by what they paid for."""

    def __init__(self, ledger: Ledger, results: Results, rows: Ints) -> None:
        self._ledger = ledger
        self._results = results
        self._rows = rows
        self._accounts: dict[Cause, _Account] = {}
        self._booked_value = np.zeros(len(rows))

    def portions(self) -> list[Portion]:
        """Surcharges have a value and no tokens of their own."""
        ledger = self._ledger
        standard = self._book_tier()
        self._book_output(standard)
        input_kept = self._book_lost_caches(standard)
        self._book_fixed_part(input_kept)
        all_results = self._own(ledger.part(Part.TOOL_RESULTS))
        history_kept = self._book_length(input_kept, all_results)
        for talk, cause in _CAUSE_OF_TALK.items():
            self._book(cause, self._own(ledger.talk(talk)) * history_kept)
        results = all_results * history_kept
        self._book_fees(results)
        by_tool = self._split_results(results)
        booked = [account.portion(cause) for cause, account in self._accounts.items()]
        return [*booked, *by_tool]

    def _own(self, spend: Spend) -> Floats:
        return np.array([spend.tokens[self._rows], spend.value[self._rows]])

    def _book(self, cause: Cause, spend: Floats) -> None:
        if cause not in self._accounts:
            self._accounts[cause] = _Account(self._ledger, self._rows)
        self._accounts[cause].book(spend[_TOKENS], spend[_VALUE])
        self._booked_value += spend[_VALUE]

    def _book_surcharge(self, cause: Cause, value: Floats) -> None:
        self._book(cause, np.array([np.zeros(len(value)), value]))

    def _book_tier(self) -> Floats:
        """Returns the share of the tokens and of the value that is left."""
        share = standard_share(self._ledger, self._rows)
        self._book_surcharge(Cause.TIER, self._ledger.value[self._rows] * (1 - share))
        return np.array([np.ones(len(share)), share])

    def _book_lost_caches(self, standard: Floats) -> Floats:
        """Returns the share of the input that is left."""
        ledger = self._ledger
        rows = self._rows
        misses = find_misses(ledger, rows, LEAST_MISS_TOKENS)
        input_value = ledger.value[rows] - ledger.output[rows] * ledger.output_price[rows]
        positions = np.searchsorted(rows, misses.rows)
        paused = misses.gap > _PAUSE_SECONDS
        cold = sums(positions, np.where(paused, misses.extra, 0), len(rows))
        missed = sums(positions, np.where(paused, 0, misses.extra), len(rows))
        self._book_surcharge(Cause.COLD_RESUMES, cold * standard[_VALUE])
        self._book_surcharge(Cause.CACHE_MISSES, missed * standard[_VALUE])
        return standard * np.array([np.ones(len(rows)), 1 - ratio(cold + missed, input_value)])

    def _book_length(self, input_kept: Floats, results: Floats) -> Floats:
        """Returns the share of the history that is left."""
        ledger = self._ledger
        rows = self._rows
        history = ledger.old[rows] + ledger.new[rows]
        beyond = np.minimum(ratio(np.maximum(ledger.prompt[rows] - LONG_CONTEXT_TOKENS, 0), history), 1)
        held = self._own(ledger.part(Part.CONVERSATION)) + results
        self._book(Cause.LONG_CONTEXT, held * input_kept * beyond)
        kept: Floats = input_kept * (1 - beyond)
        return kept

    def _book_fixed_part(self, input_kept: Floats) -> None:
        ledger = self._ledger
        for part, cause in _CAUSE_OF_PART.items():
            self._book(cause, self._own(ledger.part(part)) * input_kept)
        is_served = np.array([bool(slot.server) for slot in ledger.slots], np.bool_)[ledger.entry_slot]
        served = sums(ledger.entry_layout, np.where(is_served, ledger.entry_tokens, 0), len(ledger.layout_size))
        schemas = self._own(ledger.part(Part.TOOL_SCHEMAS))
        served_tokens = served[ledger.layout[self._rows]] * ledger.layout_scale[self._rows]
        served_share = np.minimum(ratio(served_tokens, schemas[_TOKENS]), 1)
        self._book(Cause.SERVERS, schemas * served_share * input_kept)
        built_in = (self._own(ledger.part(Part.SYSTEM)) + schemas * (1 - served_share)) * input_kept
        in_subagent = ledger.is_of(each for each in ledger.ranked if each.kind is Kind.SUBAGENT)[self._rows]
        self._book(Cause.SUBAGENT_STARTS, np.where(in_subagent, built_in, 0))
        self._book(Cause.BUILT_IN, np.where(in_subagent, 0, built_in))

    def _book_output(self, standard: Floats) -> None:
        ledger = self._ledger
        rows = self._rows
        each = np.array([np.ones(len(rows)), ledger.output_price[rows]]) * standard
        self._book(Cause.THINKING, each * ledger.thinking[rows])
        self._book(Cause.WRITING, each * (ledger.output[rows] - ledger.thinking[rows]))

    def _split_results(self, results: Floats) -> list[Portion]:
        """Each tool gets the share that its results have of the cost of all results."""
        ledger = self._ledger
        is_own = np.zeros(ledger.size, np.bool_)
        is_own[self._rows] = True
        all_segments = np.flatnonzero((ledger.segment_part == Part.TOOL_RESULTS) & is_own[ledger.segment_start])
        groups = self._results.grouped(all_segments, cause_of_result)
        weights = ledger.segment_value if ledger.segment_value[all_segments].any() else ledger.segment_tokens
        whole = ledger.amount(results[_TOKENS], results[_VALUE], self._rows)
        if not groups:  # they came before the period
            self._book(Cause.COMMANDS, results)
        portions = []
        of_all = weights[all_segments].sum()
        for (cause, subject), segments in groups.items():
            share = float(ratio(weights[segments].sum(), of_all))
            if cause is Cause.SKILLS:
                self._book(cause, results * share)
            elif share > 0:
                starts = ledger.segment_start[segments]
                where = _Account(ledger, starts).book(weights[segments], weights[segments]).scenarios()
                portions.append(Portion(cause, whole.per(1 / share), where, self._rows, subject, segments))
        return portions

    def _book_fees(self, results: Floats) -> None:
        """Fees that belong to no token, such as those for web searches."""
        booked = self._booked_value + results[_VALUE]
        fees = self._ledger.value[self._rows] - booked
        self._book_surcharge(Cause.UNEXPLAINED, np.where(fees > _ROUNDING_DOLLARS, fees, 0))
