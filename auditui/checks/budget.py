"""Step 1: days over the budget."""

from collections.abc import Iterator

from auditui.analysis.budget import day_levels
from auditui.checks.case import EVIDENCE_ROWS, Case, Found
from auditui.checks.checklist import Rule


def daily_budget(case: Case, rule: Rule) -> Iterator[Found]:
    ledger = case.ledger
    if case.install is not ledger.ranked[0].install:  # the budget is for all agents together, so it is checked once
        return
    over = []
    for day in day_levels(ledger, case.settings):
        for excess in day.excesses[:1]:
            line = rule(
                "day",
                day=day.day.isoformat(),
                level=day.level.value,
                tokens=excess.spend.tokens,
                cost=excess.spend,
                share=excess.culprit_spend.tokens / excess.spend.tokens,
                name=excess.culprit.name,
            )
            over.append((excess.spend.tokens, line, excess.culprit))
    short = [rule("short", days=case.days)] * (round(case.days) < rule["baseline_days"])
    if over:
        worst = sorted(over, key=lambda day: -day[0])[:EVIDENCE_ROWS]
        yield Found("daily budget", rule("title", days=len(over)), [line for _, line, _ in worst] + short, worst[0][2])
    elif short:
        yield Found("baseline", short[0], [])
