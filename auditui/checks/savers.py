"""Add-ons that claim to save tokens: one experiment where the traffic suits it, and those that sit idle."""

import re
from collections.abc import Callable, Iterator

import numpy as np

from auditui.analysis.arrays import ratio, sums
from auditui.checks.case import Case, Found, Trial
from auditui.checks.checklist import Rule, Saver
from auditui.model.usage import Action, Part
from auditui.text.words import fill

Reach = tuple[float, dict[str, object]]
"""The spend that a saver acts on, and the values for the sentence that says why it suits."""

_PREFIX = r"(?:cd \S+ *(?:&&|;) *)?"
_SMALL_RESULT_TOKENS = 200


def _prose(case: Case, rule: Rule, saver: Saver) -> Reach:
    ledger, rows = case.ledger, case.rows
    words = np.minimum(ledger.words, ledger.output)[rows]
    return float((words * ledger.output_price[rows]).sum()), {"per_request": words.mean()}


def _coding(case: Case, rule: Rule, saver: Saver) -> Reach:
    ledger, calls = case.ledger, case.calls
    edits = calls.within(*case.scenarios, doing=Action.EDIT)
    suited = np.array([saver.models in model for model, _ in ledger.routes])
    rows = case.rows[np.isin(ledger.run[case.rows], calls.runs[edits]) & suited[ledger.route[case.rows]]]
    return float(ledger.value[rows].sum()), {"share": float(ratio(ledger.value[rows].sum(), case.spend.weight))}


def _filtered_commands(case: Case, rule: Rule, saver: Saver) -> Reach:
    ledger, calls = case.ledger, case.calls
    pattern = re.compile(
        _PREFIX + "(?:" + "|".join(f"(?P<c{n}>{command})" for n, command in enumerate(saver.commands)) + r")\b"
    )
    rates, positions = list(saver.commands.values()), calls.within(*case.scenarios, doing=Action.SHELL)
    positions = positions[ledger.segment_tokens[calls.segments[positions]] > _SMALL_RESULT_TOKENS]
    spent: dict[str, float] = {}
    removed = 0.0
    for position, value in zip(
        positions.tolist(), ledger.segment_value[calls.segments[positions]].tolist(), strict=True
    ):
        label = calls.items[position].label
        if "<<" not in label and (match := pattern.match(label)) and (group := match.lastgroup):
            spent[match[group]] = spent.get(match[group], 0) + value
            removed += value * rates[int(group[1:])]
    examples = sorted(spent, key=lambda name: -spent[name])[:3]
    return removed, {"examples": examples, "share": float(ratio(sum(spent.values()), case.spend.weight))}


def _result_heavy_sessions(case: Case, rule: Rule, saver: Saver) -> Reach:
    ledger, size = case.ledger, len(case.ledger.sessions)
    large = (ledger.segment_part == Part.TOOL_RESULTS) & (ledger.segment_tokens >= rule["large_result"])
    results = sums(ledger.session[ledger.segment_start[large]], ledger.segment_value[large], size)
    spend = sums(ledger.session[case.rows], ledger.value[case.rows], size)
    reach = float(spend[results >= rule["full_share"] * spend].sum())
    return reach, {"share": float(ratio(reach, case.spend.weight))}


_REACH: dict[str, Callable[[Case, Rule, Saver], Reach]] = {
    "caveman": _prose,
    "ponytail": _coding,
    "rtk": _filtered_commands,
    "context-mode": _result_heavy_sessions,
}


def saver_experiment(case: Case, rule: Rule) -> Iterator[Found]:
    ledger, requests = case.ledger, len(case.rows)
    active = {name for session in case.install.sessions for name in session.savers}
    for name, saver in case.checklist.savers.items() if requests >= rule["requests"] else []:
        if name in case.install.savers and name not in active and name in case.install.traits.visible_savers:
            evidence = [rule("where", file=case.install.savers[name], requests=requests)]
            yield Found(saver.title, rule("idle", title=saver.title), evidence)
        elif name not in {*active, *case.install.savers} and case.spend.cost:
            reach, values = _REACH[name](case, rule, saver)
            standing = saver.standing_tokens * float(ledger.fixed_price[case.rows].sum())
            low, high = ((reach * share - standing) * 7 / max(1, case.days) for share in (saver.low, saver.high))
            if high >= max(rule["dollars_a_week"], rule["share"] * case.spend.weight * 7 / max(1, case.days)):
                evidence = [fill(saver.suits, **values), rule("standing", tokens=saver.standing_tokens)]
                yield Found(saver.title, rule("try", title=saver.title), evidence, trial=Trial(name, low, high))
