"""Step 5: prompts that should have come from the cache and did not."""

from collections.abc import Iterator

import numpy as np

from auditui.analysis.arrays import Floats, Ints
from auditui.analysis.changes import Reprice
from auditui.analysis.prices import READ, WRITE, WRITE_1H
from auditui.checks.case import Case, Found, Proposal
from auditui.checks.checklist import Rule
from auditui.model import remedies

_HOUR = 3600


def cache_loss(case: Case, rule: Rule) -> Iterator[Found]:
    ledger, rows = case.ledger, case.rows[case.rows > 0]
    # Only a request that extends the one before it, on the same model, could have been served from the cache.
    whole = (ledger.cut + ledger.spread) == 0
    rows = rows[
        (ledger.session[rows] == ledger.session[rows - 1])
        & (ledger.route[rows] == ledger.route[rows - 1])
        & whole[rows]
    ]
    reusable = np.minimum(ledger.prompt[rows - 1], ledger.prompt[rows])
    lost, gap = reusable - ledger.read[rows], ledger.time[rows] - ledger.time[rows - 1]
    missed = (lost >= rule["tokens"]) & (lost > reusable / 2)
    # For an unpriced model the usual discount of nine tenths stands in, for ranking only.
    cache_rate = np.where(ledger.priced[rows], ledger.rates[rows, READ], 0.1 * ledger.uncached_rate[rows])
    extra = lost * np.maximum(ledger.uncached_rate[rows] - cache_rate, 0)
    is_idle = gap > rule["idle_seconds"]
    for wording, chosen in (("idle", missed & is_idle), ("prefix", missed & ~is_idle)):
        if chosen.sum() < rule["times"] or extra[chosen].sum() <= rule["share"] * case.spend.weight:
            continue
        own = rows[chosen]
        worst = np.flatnonzero(chosen)[np.argsort(-extra[chosen], kind="stable")[:3]].tolist()
        evidence = [
            rule(
                "miss",
                time=ledger.time[rows[n]],
                name=case.scenario_of(rows[n]).name,
                tokens=lost[n],
                gap=max(0, gap[n]),
            )
            for n in worst
        ]
        proposal = None
        if wording == "prefix":
            evidence.insert(0, rule("route" if chosen.mean() > 0.5 else "causes", share=chosen.mean()))
        else:
            survived = gap[~missed & (ledger.read[rows] > 0)]
            evidence += [rule("lifetime", gap=survived.max())] if len(survived) else []
            proposal = _longer_cache(
                case, own[gap[chosen] < _HOUR], extra[chosen][gap[chosen] < _HOUR], lost[chosen][gap[chosen] < _HOUR]
            )
            evidence += [rule("no-gain")] * (proposal is None and bool(ledger.write[own].any()))
        title = rule(wording, times=len(own), tokens=lost[chosen].sum())
        subject = "idle cache" if wording == "idle" else "changing prefix"
        yield Found(
            subject=subject,
            title=title,
            evidence=evidence,
            scenario=case.scenario_of(rows[worst[0]]),
            proposal=proposal,
            at_stake=ledger.amount(lost[chosen], extra[chosen], own),
        )


def _longer_cache(case: Case, recovered: Ints, extra: Floats, lost: Floats) -> Proposal | None:
    """Only where it pays for its dearer writes."""
    ledger, rows = case.ledger, case.rows
    dearer = ledger.rates[:, WRITE_1H] - ledger.rates[:, WRITE]
    short_writes = ledger.write - ledger.write_1h
    if not (dearer[recovered] * short_writes[recovered]).any():
        return None
    helped = short_writes[recovered] > 0
    penalty = (short_writes * dearer)[rows].sum() - (lost * dearer[recovered])[helped].sum()
    gain, spend = float(extra[helped].sum() - penalty), float(ledger.value[rows].sum())
    if gain <= 0:
        return None
    return Proposal(
        "longer",
        remedies.LongerCache(),
        [Reprice("cache", rows, 1 - gain / spend)],
        case.scenarios,
        "price",
        watch=["setting|cache lifetime"],
    )
