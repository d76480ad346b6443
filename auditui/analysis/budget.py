"""Judges a day's spend. `status` and the audit share it, so that they agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from statistics import median

import numpy as np

from auditui.analysis.arrays import Ints, Mask, Members, sums
from auditui.analysis.scenarios import AUTOMATED, Scenario
from auditui.analysis.usage import Usage
from auditui.model.amounts import Amount
from auditui.model.levels import Level, Why, worst
from auditui.settings import Budget, Settings

UNATTENDED_BUDGET = Budget(warn_tokens=3_000_000, critical_tokens=5_000_000)
"""It suits what runs by itself. An ordinary day of coding takes several times as much, mostly from the cache."""
_WARN_TIMES_USUAL = 4
_CRITICAL_TIMES_USUAL = 8
_DAYS_FOR_A_USUAL_DAY = 3
_LEAST_USUAL_DOLLARS = 1.0
"""Many times a few cents is still no reason for an alert."""


@dataclass(frozen=True)
class Excess:
    """Spend that is over one limit."""

    level: Level
    why: Why
    spend: Amount
    """What was judged: the whole day, one scenario, or the unattended or the attended work."""
    culprit: Scenario
    culprit_spend: Amount
    budget: Budget | None = None
    usual: Amount | None = None
    """The usual day, where that was the limit."""


@dataclass(frozen=True)
class DayLevel:
    day: date
    tokens: int
    cost: float | None
    excesses: list[Excess]
    """The worst first."""

    @property
    def level(self) -> Level:
        return worst(excess.level for excess in self.excesses)

    @property
    def why(self) -> Why | None:
        return self.excesses[0].why if self.excesses else None

    @property
    def culprit(self) -> Scenario | None:
        return self.excesses[0].culprit if self.excesses else None


def day_levels(usage: Usage, settings: Settings, earlier: Sequence[Amount] = ()) -> list[DayLevel]:
    """For each day with usage. `earlier` holds the attended spend of days before the period."""
    days = usage.by_day(usage.live)
    is_attended = attended(usage)
    attended_spend = {day: usage.spend(rows[is_attended[rows]]) for day, rows in days.items()}
    levels = []
    for day, rows in days.items():
        found = _over_job_budgets(usage, rows, settings.job_budgets)
        if settings.budget is None:
            other_days = [spend for other, spend in attended_spend.items() if other != day]
            found.append(_over(usage, rows[~is_attended[rows]], UNATTENDED_BUDGET, Why.UNATTENDED))
            found.append(_unusual(usage, rows[is_attended[rows]], usual_day([*earlier, *other_days])))
        else:
            found.append(_over(usage, rows, settings.budget, Why.BUDGET))
        excesses = sorted(filter(None, found), key=lambda excess: -excess.level.severity)
        spend = usage.spend(rows)
        levels.append(DayLevel(day, spend.tokens, spend.cost, excesses))
    return levels


def attended(usage: Usage) -> Mask:
    """For each request, whether a person's prompt set it off. A helper counts with the task that it served."""
    by_scenario = [(scenario.parent or scenario).kind not in AUTOMATED for scenario in usage.scenarios]
    return np.array(by_scenario, np.bool_)[usage.scenario]


def could_be_unusual(spend: Amount) -> bool:
    """A small day is worth no alert, however much smaller the usual one is."""
    return UNATTENDED_BUDGET.level(spend.tokens, spend.cost) is not Level.OK


def usual_day(days: Sequence[Amount]) -> Amount | None:
    """The middle of the days with any work; None if there are too few of those."""
    worked = [day for day in days if day.tokens]
    if len(worked) < _DAYS_FOR_A_USUAL_DAY:
        return None
    tokens = round(median(day.tokens for day in worked))
    if not all(_is_priced(day) for day in worked):
        return Amount(tokens, cost=None, unpriced_tokens=tokens)
    cost = median(day.cost or 0 for day in worked)
    return Amount(tokens, cost, weight=cost)


def _is_priced(spend: Amount) -> bool:
    return bool(spend.cost) and not spend.is_partly_priced


def _over(usage: Usage, rows: Ints, budget: Budget, why: Why) -> Excess | None:
    spend = usage.spend(rows)
    level = budget.level(spend.tokens, spend.cost)
    if level is Level.OK:
        return None
    is_over_in_tokens = budget.level(spend.tokens, None) is level
    culprit, culprit_spend = _largest(usage, rows, by_tokens=is_over_in_tokens)
    return Excess(level, why, spend, culprit, culprit_spend, budget=budget)


def _over_job_budgets(usage: Usage, rows: Ints, budgets: dict[str, Budget]) -> list[Excess | None]:
    """Scenarios of the same name share a budget."""
    if not budgets:
        return []
    numbers = {name: number for number, name in enumerate(budgets)}
    without_budget = len(budgets)
    number_of_scenario = np.array([numbers.get(scenario.name, without_budget) for scenario in usage.scenarios])
    rows_of = Members(number_of_scenario[usage.scenario[rows]], len(budgets) + 1, rows)
    return [_over(usage, rows_of[numbers[name]], budget, Why.JOB_BUDGET) for name, budget in budgets.items()]


def _unusual(usage: Usage, rows: Ints, usual: Amount | None) -> Excess | None:
    """By cost where that is known, since tokens from the cache are many and cheap."""
    spend = usage.spend(rows)
    if usual is None or not could_be_unusual(spend):
        return None
    by_cost = _is_priced(spend) and _is_priced(usual)
    times_usual = spend.weight / max(usual.weight, _LEAST_USUAL_DOLLARS) if by_cost else spend.tokens / usual.tokens
    if times_usual <= _WARN_TIMES_USUAL:
        return None
    level = Level.CRITICAL if times_usual > _CRITICAL_TIMES_USUAL else Level.WARN
    culprit, culprit_spend = _largest(usage, rows, by_tokens=not by_cost)
    return Excess(level, Why.UNUSUAL, spend, culprit, culprit_spend, usual=usual)


def _largest(usage: Usage, rows: Ints, *, by_tokens: bool) -> tuple[Scenario, Amount]:
    column = usage.tokens if by_tokens else usage.value
    index = int(sums(usage.scenario[rows], column[rows], len(usage.scenarios)).argmax())
    return usage.scenarios[index], usage.spend(rows[usage.scenario[rows] == index])
