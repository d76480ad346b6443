"""Sessions whose size is the cost, and the ceiling on context that pays."""

from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import asdict, replace

from auditui.analysis.arrays import Ints, largest_first, median_of, sums
from auditui.analysis.ceilings import Ceilings
from auditui.analysis.effects import Effect
from auditui.analysis.limits import session_name
from auditui.analysis.places import place_of_row
from auditui.checks.checklist import CheckEntry
from auditui.checks.proposal import Effects, Proposal
from auditui.checks.scope import Results, Scope
from auditui.model.compaction import Compaction
from auditui.model.drivers import Cause
from auditui.model.fixes import Finding
from auditui.model.targets import Measure, Subject, Watch
from auditui.text.words import tokens
from auditui.wording import fact, say

_CEILINGS = (500_000, 400_000, 300_000, 250_000, 200_000, 160_000, 120_000)
"""Mildest first."""
_SESSIONS_QUOTED = 3


class _Option(NamedTuple):
    ceiling: int
    effects: Effects
    compactions: int
    gain: float


def _halfway(best: Compaction, worst: Compaction) -> Compaction:
    numbers = {name: value for name, value in asdict(best).items() if not isinstance(value, bool)}
    return replace(best, **{name: (value + getattr(worst, name)) / 2 for name, value in numbers.items()})


def _over(scope: Scope, ceiling: int) -> Ints:
    """The requests that such a ceiling would have held back."""
    rows = scope.rows
    return rows[(scope.ledger.prompt[rows] > ceiling) & scope.follows_settings[rows]]


def _gain(scope: Scope, effects: list[Effect]) -> float:
    period, _ = scope.base.saving_of(effects)
    return scope.share(period)


def _options(scope: Scope, least_gain: float) -> list[_Option]:
    """The ceilings that gain this share even if compaction costs the most."""
    ceilings = Ceilings(scope.ledger, _over(scope, 0), min(_CEILINGS))
    best = scope.levers.best_compaction
    worst = scope.levers.worst_compaction
    options = []
    for ceiling in _CEILINGS:
        low = ceilings.at(ceiling, worst)
        if low is None or _gain(scope, low.effects) < least_gain:
            continue
        expected = ceilings.at(ceiling, _halfway(best, worst))
        high = ceilings.at(ceiling, best)
        if expected and high and expected.compactions:
            effects = Effects(expected.effects, low.effects, high.effects)
            options.append(_Option(ceiling, effects, expected.compactions, _gain(scope, expected.effects)))
    return options


def long_context(scope: Scope, entry: CheckEntry) -> Results:
    if not len(_over(scope, min(_CEILINGS))):
        return
    options = _options(scope, entry["least_share"])
    if not options:
        return
    most = max(option.gain for option in options)
    mildest = next(option for option in options if option.gain >= entry["enough_of_the_gain"] * most)
    finding = _finding(scope, entry, _over(scope, mildest.ceiling), mildest.ceiling)
    for option in sorted(options, key=lambda option: option is not mildest):
        yield _proposal(scope, finding, option)


def _finding(scope: Scope, entry: CheckEntry, large: Ints, ceiling: int) -> Finding:
    ledger = scope.ledger
    sessions, session_of = np.unique(ledger.session[large], return_inverse=True)
    facts = []
    value = sums(session_of, ledger.value[large], len(sessions))
    for number in largest_first(value, _SESSIONS_QUOTED).tolist():
        rows = np.flatnonzero((ledger.session == sessions[number]) & (ledger.billed > 0))
        peak = int(rows[ledger.prompt[rows].argmax()])
        values = {"name": session_name(ledger, peak), "tokens": ledger.prompt[peak], "cost": ledger.spend(rows)}
        facts.append(fact("long-context.session", place_of_row(ledger, peak), requests=len(rows), **values))
    title = say("long-context.title", share=scope.share_of_bill(ledger.spend(large)), ceiling=ceiling)
    return scope.finding(entry, "long sessions", title, facts, scope.scenarios_at(large)[0])


def _proposal(scope: Scope, finding: Finding, option: _Option) -> Proposal:
    ledger = scope.ledger
    large = _over(scope, option.ceiling)
    models = list(ledger.by_model(large))
    fixed = median_of(ledger.fixed[large])
    return Proposal(
        finding=finding,
        wording="fix-ceiling",
        lever=partial(scope.levers.limit_context, option.ceiling, models, fixed, scope.projects_at(large)),
        effects=option.effects,
        scenarios=scope.scenarios_at(large),
        measure=Measure.REQUEST_SIZE,
        causes=(Cause.LONG_CONTEXT, Cause.COLD_RESUMES, Cause.JOB),
        words={"ceiling": option.ceiling, "compactions": option.compactions},
        watch=[Watch(Subject.SETTING, "ceiling")],
        value=option.ceiling,
        label=tokens(option.ceiling),
        compactions=option.compactions,
    )
