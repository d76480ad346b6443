"""One day's spend against the budgets. It is cheap enough to run all day."""

from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

from msgspec import Struct

from auditui.agents.discovery import Source
from auditui.analysis.arrays import Ints, distinct
from auditui.analysis.budget import UNATTENDED_BUDGET, Excess, could_be_unusual, day_levels, usual_day
from auditui.analysis.scenarios import Scenario
from auditui.analysis.usage import Usage
from auditui.history.days import DayTotals, PastDays, day_totals, read_usage
from auditui.history.faults import Fault, check_budget_names, failing_jobs, unseen_usage
from auditui.model.amounts import Amount
from auditui.model.levels import Level, Why, worst
from auditui.model.period import Period
from auditui.scan.cache import Cache
from auditui.settings import Budget, Settings, cache_folder, load_settings
from auditui.text.mask import one_line
from auditui.wording import say

_USUAL_DAYS = (7, 21)
"""How far back the usual day is looked for. After a holiday, a week is not enough."""
_PROBLEM_CHARS = 185


class CategorySpend(Struct):
    sessions: int
    tokens: int
    cost: float | None
    status: Level = Level.OK


class Status(Struct, rename="camel"):
    generated_at: str
    day: str
    status: Level
    total_tokens: int
    session_count: int
    categories: dict[str, CategorySpend]
    models: dict[str, CategorySpend]
    total_cost: float | None
    budget: Budget
    warnings: list[str]
    demo: bool
    budget_is_default: bool
    """If so, it applies to unattended spend only."""
    unattended_tokens: int
    faults: list[Fault]
    """Why it is not OK, the worst first."""


def read_status(source: Source) -> Status:
    """For the last day of the source's period."""
    day = source.period.last_day
    settings = load_settings()
    with closing(Cache(cache_folder())) as cache:
        return _of_one_day(replace(source, period=Period.of_days(day, day)), settings, cache)


def _of_one_day(source: Source, settings: Settings, cache: Cache) -> Status:
    installs, usage = read_usage(source, settings, cache)
    today = day_totals(usage, usage.live)
    past = PastDays(source, settings, cache)
    if not source.agents and not source.demo:  # else the budget may be for a job that is not in view
        check_budget_names(settings.job_budgets, installs, today, past)

    unreadable = [install for install in installs if install.problems]
    faults = _over_budget(usage, settings, today, past)
    faults += failing_jobs(installs, today, past)
    faults += [Fault(Level.UNKNOWN, Why.UNREADABLE, one_line(install.title)) for install in unreadable]
    faults += unseen_usage(installs, today, past, source.period)
    faults.sort(key=lambda fault: -fault.level.severity)

    total = _share(usage, usage.live)
    problems = [one_line(install.problems[0], _PROBLEM_CHARS) for install in unreadable]
    return Status(
        generated_at=datetime.now(UTC).isoformat(timespec="seconds"),
        day=source.period.last_day.isoformat(),
        status=worst(fault.level for fault in faults),
        total_tokens=total.tokens,
        session_count=total.sessions,
        categories=_categories(usage, faults),
        models={route: _share(usage, rows) for route, rows in usage.by_route(usage.live).items()},
        total_cost=total.cost,
        budget=settings.budget or UNATTENDED_BUDGET,
        warnings=[say("status.unreadable", problem=problem) for problem in problems],
        demo=source.demo,
        budget_is_default=settings.budget is None,
        unattended_tokens=total.tokens - today.attended.tokens,
        faults=faults,
    )


def _over_budget(usage: Usage, settings: Settings, today: DayTotals, past: PastDays) -> list[Fault]:
    earlier: list[Amount] = []
    if settings.budget is None and could_be_unusual(today.attended):
        for count in _USUAL_DAYS:
            if usual_day(earlier) is None:
                earlier = [day.attended for day in past.latest(count)]
    return [_fault(excess) for day in day_levels(usage, settings, earlier) for excess in day.excesses]


def _fault(excess: Excess) -> Fault:
    return Fault(
        level=excess.level,
        why=excess.why,
        culprit=excess.culprit.name,
        spend=excess.spend,
        culprit_spend=excess.culprit_spend,
        budget=excess.budget,
        usual=excess.usual,
    )


def _share(usage: Usage, rows: Ints) -> CategorySpend:
    spend = usage.spend(rows)
    logged_requests = rows[usage.calls[rows] > 0]
    return CategorySpend(len(distinct(usage.session[logged_requests])), spend.tokens, spend.cost)


def _categories(usage: Usage, faults: list[Fault]) -> dict[str, CategorySpend]:
    """By scenario name, the most tokens first."""
    by_name: dict[str, list[Scenario]] = {}
    for scenario in usage.ranked:
        by_name.setdefault(scenario.name, []).append(scenario)
    shares = {name: _share(usage, usage.rows(*scenarios)) for name, scenarios in by_name.items()}
    for fault in faults:
        if fault.why in (Why.JOB_BUDGET, Why.JOB_FAILS) and fault.culprit in shares:
            share = shares[fault.culprit]
            share.status = worst([share.status, fault.level])
    return dict(sorted(shares.items(), key=lambda entry: -entry[1].tokens))
