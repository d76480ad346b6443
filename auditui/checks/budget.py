"""Days over the budget, and windows of a subscription that ran out."""

from auditui.analysis.budget import DayLevel, day_levels
from auditui.checks.checklist import CheckEntry
from auditui.checks.scope import EVIDENCE_ROWS, NotApplicable, Results, Scope
from auditui.model.drivers import Limit
from auditui.model.facts import Fact
from auditui.model.period import DAY
from auditui.wording import fact, say


def _day_fact(day: DayLevel) -> Fact:
    excess = day.excesses[0]
    values = {"level": excess.level.value, "tokens": excess.spend.tokens, "name": excess.culprit.name}
    return fact("daily-budget.day", day=day.day.isoformat(), **values)


def daily_budget(scope: Scope, entry: CheckEntry) -> Results:
    ledger = scope.ledger
    if scope.install is not ledger.ranked[0].install:  # the budget is for all agents together, so it is checked once
        return
    over = [day for day in day_levels(ledger, scope.settings) if day.excesses]
    worst = sorted(over, key=lambda day: -day.excesses[0].spend.tokens)[:EVIDENCE_ROWS]
    facts = [_day_fact(day) for day in worst]
    if over:
        yield scope.finding(entry, "daily budget", say("daily-budget.title", days=len(over)), facts, worst[0].culprit)
    if scope.days < entry["baseline_days"] - 1:
        yield scope.finding(entry, "baseline", say("daily-budget.short", seconds=scope.days * DAY), [])


def _window_fact(limit: Limit) -> Fact:
    if not limit.scenarios or limit.first_use is None:
        return fact("usage-limit.elsewhere", time=limit.peak_at)
    session = limit.sessions[0]
    return fact(
        "usage-limit.ran-out" if limit.reached else "usage-limit.came-close",
        session.place,
        time=limit.peak_at,
        seconds=limit.peak_at - limit.first_use,
        percent=(limit.peak_percent or 100) / 100,
        cost=limit.spend,
        name=limit.scenarios[0].name,
        share=limit.scenarios[0].share,
        model=limit.models[0].name,
        subagents=limit.subagent_share,
    )


def usage_limit(scope: Scope, entry: CheckEntry) -> Results:
    if not scope.limits:
        raise NotApplicable(say("outcome.no-limits"))
    reached = [limit for limit in scope.limits if limit.reached]
    close = [limit for limit in scope.limits if limit.came_close]
    if not reached and not close:
        return
    if reached:
        title = say("usage-limit.title", agent=scope.install.title, times=len(reached))
    else:
        title = say("usage-limit.close", agent=scope.install.title, times=len(close))
    latest = [*reversed(reached), *reversed(close)][:EVIDENCE_ROWS]
    yield scope.finding(entry, "usage limit", title, map(_window_fact, latest))
