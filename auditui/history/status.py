"""One day's spend against the budgets. It skips attribution, so that it is cheap enough to run all day."""

from dataclasses import replace
from datetime import UTC, datetime

from msgspec import Struct

from auditui.agents import discovery
from auditui.agents.discovery import Source
from auditui.analysis.arrays import Ints, distinct
from auditui.analysis.prices import Prices
from auditui.analysis.scenarios import group
from auditui.analysis.usage import Usage
from auditui.model.period import Period
from auditui.scan.cache import Cache
from auditui.settings import Budget, cache_folder, load_settings
from auditui.text.mask import one_line

LEVELS = ("OK", "WARN", "CRITICAL")
"""In the order of their exit codes."""


class Share(Struct):
    sessions: int
    tokens: int
    cost: float | None
    status: str = "OK"


class Status(Struct, rename="camel"):
    generated_at: str
    day: str
    status: str
    total_tokens: int
    session_count: int
    categories: dict[str, Share]
    models: dict[str, Share]
    total_cost: float | None
    budget: Budget
    warnings: list[str]
    demo: bool


def read_status(source: Source) -> Status:
    """For the last day of the source's period."""
    day = source.period.last_day
    source = replace(source, period=Period.of_days(day, day))
    settings, cache = load_settings(), Cache(cache_folder())
    sites, _ = discovery.read(source, cache)
    usage = Usage(
        group([install for install, _ in sites], source.period), source.period, Prices(settings.prices, cache)
    )
    cache.save()

    def share(rows: Ints, budget: Budget | None = None) -> Share:
        spend, sessions = usage.spend(rows), len(distinct(usage.session[rows[usage.calls[rows] > 0]]))
        return Share(sessions, spend.tokens, spend.cost, budget.level(spend.tokens, spend.cost) if budget else "OK")

    names = dict.fromkeys(scenario.name for scenario in usage.ranked)
    categories = {
        name: share(usage.rows(*(s for s in usage.ranked if s.name == name)), settings.job_budgets.get(name))
        for name in names
    }
    total = share(usage.live, settings.budget)
    warnings = [one_line(f"Could not read {problem}", 200) for install, _ in sites for problem in install.problems[:1]]
    return Status(
        generated_at=datetime.now(UTC).isoformat(timespec="seconds"),
        day=day.isoformat(),
        status=max((each.status for each in (total, *categories.values())), key=LEVELS.index),
        total_tokens=total.tokens,
        session_count=total.sessions,
        categories=dict(sorted(categories.items(), key=lambda category: -category[1].tokens)),
        models={route: share(rows) for route, rows in usage.by_route(usage.live).items()},
        total_cost=total.cost,
        budget=settings.budget,
        warnings=warnings,
        demo=source.demo,
    )
