"""Figures for looking closer: the most expensive sessions and results, a scenario's runs, a run's requests."""

import numpy as np

from auditui.analysis.arrays import distinct, ints, largest_first, positions_of, ratio, sums
from auditui.analysis.calls import Calls, public_name
from auditui.analysis.division import cause_of_result
from auditui.analysis.ledger import Ledger
from auditui.analysis.limits import session_name
from auditui.analysis.places import place_of_row, place_of_run, place_of_segment
from auditui.analysis.scenarios import Scenario
from auditui.model.tables import RequestRow, ResultRow, RunRow, SessionRow
from auditui.model.usage import Part
from auditui.text.mask import one_line
from auditui.wording import say

_JUMP_TOKENS = 1000
_JUMP_SHARE = 0.03
_RESULTS_LOOKED_AT = 2000
_GROWTH_STEPS = 60
_INPUT_PARTS = [part for part in Part if part < Part.OUTPUT]


def top_sessions(ledger: Ledger, most: int) -> list[SessionRow]:
    """Most expensive first."""
    value = sums(ledger.session, ledger.value, len(ledger.sessions))
    tokens = sums(ledger.session, ledger.tokens, len(ledger.sessions))
    listed = []
    for session in np.lexsort((-tokens, -np.round(value, 9)))[:most].tolist():
        rows = ints(positions_of(ledger.session, session))
        rows = rows[ledger.billed[rows] > 0]
        first = int(rows[0])
        steps = np.array_split(ledger.prompt[rows], min(len(rows), _GROWTH_STEPS))
        row = SessionRow(
            scenario=ledger.scenarios[int(ledger.scenario[first])].id,
            name=session_name(ledger, first),
            started=float(ledger.time[first]),
            requests=int(ledger.calls[rows].sum()),
            largest_prompt=int(ratio(ledger.prompt[rows], ledger.calls[rows]).max()),
            compactions=int(np.count_nonzero(ledger.cut[rows[1:]])),
            spend=ledger.spend(rows),
            share=round(float(ratio(value[session], value.sum())), 4),
            place=place_of_row(ledger, first),
            growth=[int(step.max()) for step in steps],
        )
        listed.append(row)
    return listed


def top_results(ledger: Ledger, most: int) -> list[ResultRow]:
    """Most expensive first. Results of the same command or file in one scenario count together."""
    value = ledger.segment_value
    results = np.flatnonzero((ledger.segment_part == Part.TOOL_RESULTS) & (value > 0))
    groups: dict[tuple[str, int], list[int]] = {}
    for segment in results[largest_first(value[results], _RESULTS_LOOKED_AT)].tolist():
        item = ledger.example_of(segment)
        scenario = ledger.scenario.item(ledger.segment_start.item(segment))
        groups.setdefault((item.label or item.name, scenario), []).append(segment)
    ranked = sorted(groups.values(), key=lambda segments: -value[segments].sum())
    return [result_row(ledger, segments) for segments in ranked[:most]]


def result_row(ledger: Ledger, group: list[int]) -> ResultRow:
    segments = ints(group)
    largest = int(segments[ledger.segment_tokens[segments].argmax()])
    item = ledger.example_of(largest)
    cause, subject = cause_of_result(item)
    times_sent, spend = ledger.resent(segments)
    return ResultRow(
        name=public_name(item),
        scenario=ledger.scenarios[int(ledger.scenario[ledger.segment_start[largest]])].id,
        results=max(1, int((~ledger.segment_is_leftover[segments]).sum())),
        size=round(ledger.segment_tokens[largest]),
        times_sent=times_sent,
        spend=spend,
        place=place_of_segment(ledger, largest),
        cause=cause,
        subject=one_line(subject),
    )


def top_runs(ledger: Ledger, calls: Calls, scenario: Scenario, most: int) -> list[RunRow]:
    """Most expensive first."""
    scenario_rows = ledger.rows(scenario)
    runs = distinct(ledger.run[scenario_rows])
    value = sums(ledger.run[scenario_rows], ledger.value[scenario_rows], len(ledger.runs))[runs]
    tokens = sums(ledger.run[scenario_rows], ledger.tokens[scenario_rows], len(ledger.runs))[runs]
    listed = []
    for run in runs[np.lexsort((-tokens, -np.round(value, 9)))[:most]].tolist():
        rows = ledger.run_rows[run]
        row = RunRow(
            time=ledger.run_time.item(run),
            requests=len(rows),
            calls=int(calls.count_by_run[run]),
            reasoning=int(ledger.thinking[rows].sum()),
            silent=ledger.runs.example(run).silent,
            failed=ledger.runs.example(run).failed,
            spend=ledger.spend(rows),
            place=place_of_run(ledger, run),
        )
        listed.append(row)
    return listed


def requests_of(ledger: Ledger, run: int, most: int) -> list[RequestRow]:
    """A run with more than `most` requests is thinned to its first, its last and its largest jumps."""
    rows = ledger.run_rows[run]
    follows = (rows > 0) & (ledger.session[rows - 1] == ledger.session[rows])
    jumps = np.where(follows, ledger.prompt[rows] - ledger.prompt[rows - 1], 0)
    largest = largest_first(np.abs(jumps), most)
    tokens = {part: ledger.input_of_run(part, run) for part in _INPUT_PARTS}
    listed = []
    for position in distinct(np.concatenate([[0, len(rows) - 1], largest])).tolist():
        row = int(rows[position])
        parts = {part.key: round(tokens[part][position]) for part in _INPUT_PARTS}
        request = RequestRow(position + 1, int(ledger.prompt[row]), parts, int(jumps[position]), "")
        if abs(request.jump) >= max(_JUMP_TOKENS, _JUMP_SHARE * request.prompt):
            _explain_jump(ledger, row, request)
        else:
            _name_new_result(ledger, row, request)
        listed.append(request)
    return listed


def _name_new_result(ledger: Ledger, row: int, request: RequestRow) -> None:
    for segment in positions_of(ledger.segment_start, row):
        item = ledger.item_of(segment)
        if item and ledger.segment_part[segment] == Part.TOOL_RESULTS:
            request.result = public_name(item)
            request.place = place_of_segment(ledger, segment)
            return


def _explain_jump(ledger: Ledger, row: int, request: RequestRow) -> None:
    new = ints(positions_of(ledger.segment_start, row))
    if ledger.cut[row]:
        request.cause = say("jump.compaction")
    elif abs(ledger.fixed[row] - ledger.fixed[row - 1]) > abs(request.jump) / 2:
        request.cause = say("jump.fixed-part")
    elif request.jump < 0 or not len(new):
        request.cause = say("jump.dropped")
    else:
        largest = int(new[ledger.segment_tokens[new].argmax()])
        item = ledger.item_of(largest)
        request.place = place_of_segment(ledger, largest)
        request.times_sent, _ = ledger.resent(ints([largest]))
        if item:
            request.cause = public_name(item)
        elif ledger.segment_part[largest] == Part.UNEXPLAINED:
            request.cause = say("jump.not-logged")
        else:
            request.cause = say("jump.conversation")
