"""Add-ons that claim to save tokens: an experiment where the traffic suits one, and those that sit idle."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from auditui.analysis.arrays import ratio, sums
from auditui.analysis.calls import without_folder
from auditui.checks.checklist import CheckEntry, Saver
from auditui.checks.scope import Results, Scope
from auditui.model.errors import Refused
from auditui.model.fixes import Experiment
from auditui.model.period import DAYS_A_WEEK
from auditui.model.usage import Action, Item, Part
from auditui.wording import fact, say

_SMALL_RESULT_TOKENS = 200
_EXAMPLES = 3


class _Reach(NamedTuple):
    value: float
    """The spend that a saver acts on."""
    why: str


def _prose(scope: Scope, entry: CheckEntry, saver: Saver) -> _Reach:
    ledger = scope.ledger
    words = np.minimum(ledger.words, ledger.output)[scope.rows]
    return _Reach(float((words * ledger.output_price[scope.rows]).sum()), say("saver.prose", tokens=words.mean()))


def _coding(scope: Scope, entry: CheckEntry, saver: Saver) -> _Reach:
    ledger = scope.ledger
    rows = scope.rows
    edits = scope.calls.within(*scope.scenarios, doing=Action.EDIT)
    suited = np.array([saver.models in model for model, _ in ledger.routes])
    spend = ledger.spend(rows[np.isin(ledger.run[rows], scope.calls.runs[edits]) & suited[ledger.route[rows]]])
    return _Reach(spend.weight, say("saver.coding", share=scope.share_of_bill(spend)))


def _filtered_commands(scope: Scope, entry: CheckEntry, saver: Saver) -> _Reach:
    ledger = scope.ledger
    calls = scope.calls
    filters = [(re.compile(rf"(?:{command})\b"), share) for command, share in saver.commands.items()]
    any_filter = re.compile("|".join(command.pattern for command, _ in filters))
    positions = calls.within(*scope.scenarios, doing=Action.SHELL)
    positions = positions[ledger.segment_tokens[calls.segments[positions]] > _SMALL_RESULT_TOKENS]

    def filtered_command(item: Item) -> str | None:
        label = without_folder(item.label)
        match = any_filter.match(label)
        return match[0] if match and "<<" not in label else None

    by_command = calls.results.grouped(calls.segments[positions], filtered_command)
    spent = {name: float(ledger.segment_value[segments].sum()) for name, segments in by_command.items()}
    removed = 0.0
    for name, value in spent.items():
        removed += value * next(share for command, share in filters if command.match(name))
    examples = sorted(spent, key=lambda name: -spent[name])[:_EXAMPLES]
    return _Reach(removed, say("saver.commands", names=examples, share=ratio(sum(spent.values()), scope.spend.weight)))


def _result_heavy_sessions(scope: Scope, entry: CheckEntry, saver: Saver) -> _Reach:
    ledger = scope.ledger
    large = (ledger.segment_part == Part.TOOL_RESULTS) & (ledger.segment_tokens >= entry["large_result"])
    results = sums(ledger.session[ledger.segment_start[large]], ledger.segment_value[large], len(ledger.sessions))
    spend = sums(ledger.session[scope.rows], ledger.value[scope.rows], len(ledger.sessions))
    reach = float(spend[results >= entry["full_share"] * spend].sum())
    return _Reach(reach, say("saver.results", share=ratio(reach, scope.spend.weight)))


_REACH: dict[str, Callable[[Scope, CheckEntry, Saver], _Reach]] = {
    "caveman": _prose,
    "ponytail": _coding,
    "rtk": _filtered_commands,
    "context-mode": _result_heavy_sessions,
}


def _at_work(scope: Scope) -> set[str]:
    return {name for session in scope.install.sessions.records.examples() for name in session.savers}


def idle_savers(scope: Scope, entry: CheckEntry) -> Results:
    install = scope.install
    if len(scope.rows) < entry["requests"]:
        return
    for name in sorted((install.savers.keys() & install.traits.visible_savers) - _at_work(scope)):
        title = scope.checklist.savers[name].title
        facts = [fact("saver.where", file=install.savers[name], requests=len(scope.rows))]
        yield scope.finding(entry, title, say("saver.idle", title=title), facts)


def experiments(scope: Scope) -> Iterator[Experiment]:
    entry = scope.checklist.checks["saver-experiment"]
    if len(scope.rows) < entry["requests"] or not scope.spend.cost:
        return
    to_a_week = DAYS_A_WEEK / max(1, scope.days)
    present = {*_at_work(scope), *scope.install.savers}
    for name, saver in scope.checklist.savers.items():
        if name in present:
            continue
        reach = _REACH[name](scope, entry, saver)
        standing = saver.standing_tokens * float(scope.ledger.fixed_price[scope.rows].sum())
        low = (reach.value * saver.low - standing) * to_a_week
        high = (reach.value * saver.high - standing) * to_a_week
        if high >= max(entry["dollars_a_week"], entry["share"] * scope.spend.weight * to_a_week):
            with suppress(Refused):
                title = say("saver.try", title=saver.title, does=say(f"saver-does.{name}"))
                evidence = [reach.why, say("saver.standing", tokens=saver.standing_tokens)]
                yield Experiment(
                    name, scope.install.id, title, low, high, evidence, scope.levers.install_saver(name).steps
                )
