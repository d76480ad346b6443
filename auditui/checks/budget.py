"""Step 1: days over the budget."""

from collections.abc import Iterator

from auditui.analysis.arrays import sums
from auditui.checks.case import EVIDENCE_ROWS, Case, Found
from auditui.checks.checklist import Rule


def daily_budget(case: Case, rule: Rule) -> Iterator[Found]:
    ledger = case.ledger
    if case.install is not ledger.ranked[0].install:  # the budget is for all agents together, so it is checked once
        return
    over = []
    for day, rows in ledger.by_day(ledger.live).items():
        spend = ledger.spend(rows)
        if (level := case.settings.budget.level(spend.tokens, spend.cost)) != "OK":
            tokens = sums(ledger.scenario[rows], ledger.tokens[rows], len(ledger.scenarios))
            cause, share = ledger.scenarios[int(tokens.argmax())], tokens.max() / spend.tokens
            line = rule(
                "day",
                day=day.isoformat(),
                level=level,
                tokens=spend.tokens,
                cost=spend,
                share=share,
                name=cause.name,
            )
            over.append((spend.tokens, line, cause))
    short = [rule("short", days=case.days)] * (case.days < rule["baseline_days"])
    if over:
        worst = sorted(over, key=lambda day: -day[0])[:EVIDENCE_ROWS]
        yield Found("daily budget", rule("title", days=len(over)), [line for _, line, _ in worst] + short, worst[0][2])
    elif short:
        yield Found("baseline", short[0], [])
