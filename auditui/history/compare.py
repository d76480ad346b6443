"""Sets two audits side by side, at constant prices and per week."""

from auditui.history.pairs import Pair, Pricer, match
from auditui.history.verdicts import verdicts
from auditui.model.comparison import Comparison, ScenarioChange, Side, Span, Split
from auditui.model.document import FORMAT, Document
from auditui.model.scenarios import Baseline, ScenarioRow
from auditui.text.mask import one_line
from auditui.text.words import code, percent

_FEWEST_RUNS = 5
_WORSE_BY = 0.1


def _side(rows: list[ScenarioRow], runs: int, document: Document, pricer: Pricer) -> Side:
    tokens, weight, week = sum(row.tokens for row in rows), sum(map(pricer.weight, rows)), 7 / max(1, document.days)
    cost = sum(map(pricer.cost, rows)) * week if any(row.cost is not None for row in rows) or not rows else None
    return Side(runs, tokens, tokens / max(1, runs), tokens * week, cost, weight * week)


def _split(before: Side | None, after: Side | None, *, money: bool) -> Split:
    """First the number of runs at the old size and price, then their size, then the price of a token."""
    old, new = ((side.weekly_cost or 0 if money else side.weekly_tokens) if side else 0 for side in (before, after))
    if not before or not after or not before.tokens or not after.tokens:
        return Split(runs=new - old)
    old_rate = old / before.weekly_tokens
    at_old_size = after.weekly_tokens * before.tokens_per_run / after.tokens_per_run * old_rate
    at_old_price = after.weekly_tokens * old_rate
    return Split(at_old_size - old, at_old_price - at_old_size, new - at_old_price)


def _change(pair: Pair, before: Document, after: Document, pricer: Pricer) -> ScenarioChange:
    old, new = (
        _side([row], row.runs, document, pricer) if row else None
        for row, document in zip(pair, (before, after), strict=True)
    )
    row = pair[1] or pair[0]
    assert row
    is_priced = all(side.weekly_cost is not None for side in (old, new) if side)
    return ScenarioChange(
        name=row.name,
        kind=row.kind,
        agent=row.agent,
        before=old,
        after=new,
        cost=_split(old, new, money=True) if is_priced else None,
        tokens=_split(old, new, money=False),
    )


def _sum(splits: list[Split]) -> Split:
    return Split(sum(s.runs for s in splits), sum(s.size for s in splits), sum(s.price for s in splits))


def trouble(baseline: Baseline) -> float:
    """The share of runs that failed, were interrupted, or had to be corrected or repeated."""
    return (baseline.failed + baseline.interrupted + baseline.corrections + baseline.repeats) / max(1, baseline.runs)


def _warnings(pairs: list[Pair], changes: list[ScenarioChange], before: Document, after: Document) -> list[str]:
    found = [f"{entry.title}: {warning}" for entry in after.coverage for warning in entry.warnings]
    for (old, new), change in zip(pairs, changes, strict=True):
        if old and new and change.before and change.after and min(old.runs, new.runs) >= _FEWEST_RUNS:
            is_cheaper = (
                change.after.weekly_weight / change.after.weekly_tokens * change.after.tokens_per_run
                < change.before.weekly_weight / change.before.weekly_tokens * change.before.tokens_per_run
            )
            if is_cheaper and trouble(new.baseline) >= trouble(old.baseline) + _WORSE_BY:
                rates = (
                    f"{percent(trouble(new.baseline))} of its runs had trouble, "
                    f"against {percent(trouble(old.baseline))}"
                )
                found.append(f"{code(new.name)} is cheaper but worse: {rates}")
    if min(before.baseline.runs, after.baseline.runs) < _FEWEST_RUNS:
        found.append("There are too few runs to judge quality")
    if after.days < 7:
        found.append(f"The later period has {after.days:g} of seven days, so its weekly figures are projections")
    return found


def compare(before: Document, after: Document, note: str = "") -> Comparison:
    pricer, pairs = Pricer(before, after), match(before, after)
    changes = [_change(pair, before, after, pricer) for pair in pairs]
    spans = [
        Span(d.since, d.until, d.days, _side(d.scenarios, d.baseline.runs, d, pricer), d.baseline)
        for d in (before, after)
    ]
    costs = [_split(change.before, change.after, money=True) for change in changes]
    return Comparison(
        format=FORMAT,
        demo=before.demo or after.demo,
        before=spans[0],
        after=spans[1],
        cost=_sum(costs) if all(span.totals.weekly_cost is not None for span in spans) else None,
        tokens=_sum([change.tokens for change in changes]),
        scenarios=changes,
        fixes=verdicts(before, after, pairs, pricer),
        warnings=_warnings(pairs, changes, before, after),
        note=one_line(note, 1000),
    )
