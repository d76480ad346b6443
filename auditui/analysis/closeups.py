"""Figures for looking closer than the document does: single runs, requests and results."""

from typing import NamedTuple

import numpy as np

from auditui.analysis.arrays import distinct, ints, joined, sums
from auditui.analysis.ledger import Ledger
from auditui.analysis.scenarios import Scenario
from auditui.analysis.tasks import Calls
from auditui.model.amounts import Amount
from auditui.model.usage import Part, Run

_JUMP_TOKENS, _JUMP_SHARE = 1000, 0.03
_RESULTS_LOOKED_AT = 2000


class RunLine(NamedTuple):
    number: int
    run: Run
    requests: int
    calls: int
    reasoning: int
    spend: Amount


class RequestLine(NamedTuple):
    number: int
    parts: dict[Part, float]
    prompt: int
    jump: int
    cause: str
    """What explains a large change in the prompt; empty for a small one."""


class ResultLine(NamedTuple):
    label: str
    scenario: Scenario
    results: int
    size: int
    times_sent: int
    spend: Amount


def dearest_runs(
    ledger: Ledger, calls: Calls, scenario: Scenario, most: int, *, by_reasoning: bool = False
) -> list[RunLine]:
    own = ledger.rows(scenario)
    weight = sums(
        ledger.run[own],
        (ledger.thinking if by_reasoning else ledger.value + ledger.tokens * 1e-12)[own],
        len(ledger.runs),
    )
    runs = distinct(ledger.run[own])
    lines = []
    for run in runs[np.argsort(-np.round(weight[runs], 9), kind="stable")[:most]].tolist():
        rows = ledger.run_rows[run]
        lines.append(
            RunLine(
                number=run,
                run=ledger.runs[run],
                requests=len(rows),
                calls=int(calls.count_by_run[run]),
                reasoning=int(ledger.thinking[rows].sum()),
                spend=ledger.spend(rows),
            )
        )
    return lines


def requests_of(ledger: Ledger, run: int, most: int) -> list[RequestLine]:
    """A longer run is thinned to its largest jumps."""
    rows = ledger.run_rows[run]
    follows = (rows > 0) & (ledger.session[rows - 1] == ledger.session[rows])
    jumps = np.where(follows, ledger.prompt[rows] - ledger.prompt[rows - 1], 0)
    shown = distinct(np.concatenate([[0, len(rows) - 1], np.argsort(-np.abs(jumps), kind="stable")[:most]]))
    lines = []
    for position in shown.tolist():
        row, jump = int(rows[position]), int(jumps[position])
        is_large = abs(jump) >= max(_JUMP_TOKENS, _JUMP_SHARE * ledger.prompt[row])
        parts = {part: float(ledger.parts[0][part, row]) for part in list(Part)[: Part.OUTPUT]}
        lines.append(
            RequestLine(
                position + 1, parts, int(ledger.prompt[row]), jump, _cause(ledger, row, jump) if is_large else ""
            )
        )
    return lines


def _cause(ledger: Ledger, row: int, jump: int) -> str:
    if ledger.requests[row].cut:
        return "compaction"
    if abs(ledger.fixed[row] - ledger.fixed[row - 1]) > abs(jump) / 2:
        return "other tools or files"
    new = np.arange(*np.searchsorted(ledger.segment_start, [row, row + 1]))
    if jump < 0 or not len(new):
        return "history dropped"
    largest = int(new[ledger.segment_tokens[new].argmax()])
    if item := ledger.segment_item[largest]:
        return item.label or item.name
    return "not logged" if ledger.segment_part[largest] == Part.UNEXPLAINED else "conversation"


def dearest_results(ledger: Ledger, most: int) -> list[ResultLine]:
    """Results of the same command or file in one scenario count together."""
    results = np.flatnonzero((ledger.segment_part == Part.TOOL_RESULTS) & (ledger.segment_value > 0))
    groups: dict[tuple[str, int], list[int]] = {}
    for segment in results[np.argsort(-ledger.segment_value[results], kind="stable")[:_RESULTS_LOOKED_AT]].tolist():
        if item := ledger.segment_item[segment]:
            groups.setdefault(
                (item.label or item.name, int(ledger.scenario[ledger.segment_start[segment]])), []
            ).append(segment)
    value = ledger.segment_value
    lines = []
    for (label, scenario), found in sorted(groups.items(), key=lambda group: -sum(value[n] for n in group[1]))[:most]:
        own = ints(found)
        made = max(1, int((~ledger.segment_is_remnant[own]).sum()))
        lines.append(
            ResultLine(
                label, ledger.scenarios[scenario], made, round(ledger.segment_tokens[own].max()), *ledger.resent(own)
            )
        )
    return lines


def schemas_sent(ledger: Ledger, calls: Calls, scenario: Scenario) -> dict[str, tuple[int, int]]:
    """Tokens a request and calls, by server. The built-in tools have the empty name."""
    slots = ledger.slots_at(ledger.entries([scenario]))
    servers = dict.fromkeys(slot.server for slot in slots if slot.part is Part.TOOL_SCHEMAS)
    made = [call.server for call in calls.of(scenario)]
    sent = {
        name: ledger.sent(
            joined(own for slot, own in slots.items() if slot.part is Part.TOOL_SCHEMAS and slot.server == name)
        )
        for name in servers
    }
    return {name: (round(spend.tokens / requests), made.count(name)) for name, (requests, spend) in sent.items()}
