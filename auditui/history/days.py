"""The totals of past days. Each is worked out once and kept in the cache, so that `status` reads only today."""

import time
from collections import Counter
from dataclasses import replace
from datetime import date, timedelta

import msgspec
from msgspec import Struct, field

from auditui.agents import discovery
from auditui.agents.discovery import Source
from auditui.analysis.arrays import Ints, distinct
from auditui.analysis.budget import attended
from auditui.analysis.grouping import group
from auditui.analysis.prices import Prices
from auditui.analysis.usage import Usage
from auditui.model.amounts import Amount
from auditui.model.period import Period
from auditui.model.setup import Install
from auditui.scan.cache import Cache
from auditui.settings import Settings
from auditui.text.size import digest


class JobDay(Struct, array_like=True):
    agent: str
    job: str
    runs: int
    failed: int
    """With those whose answer could not be delivered."""


class DayTotals(Struct):
    attended: Amount = field(default_factory=Amount)
    agents: set[str] = set()
    """The installs that logged usage."""
    names: set[str] = set()
    """Of its scenarios."""
    jobs: list[JobDay] = []


def read_usage(source: Source, settings: Settings, cache: Cache) -> tuple[list[Install], Usage]:
    """Without attribution, which takes most of an audit's time."""
    sites = discovery.read(source, cache)
    installs = [install for install, _ in sites]
    usage = Usage(group(installs, source.period), source.period, Prices(settings.prices, cache))
    cache.save()
    return installs, usage


def day_totals(usage: Usage, rows: Ints) -> DayTotals:
    run_numbers = distinct(usage.run[rows])
    runs = Counter(usage.run_scenario[run_numbers].tolist())
    failed: Counter[int] = Counter()
    for number in run_numbers.tolist():
        run = usage.runs[number]
        if run.failed or run.undelivered:
            failed[int(usage.run_scenario[number])] += 1
    totals = DayTotals(attended=usage.spend(rows[attended(usage)[rows]]))
    for index, count in runs.items():
        scenario = usage.scenarios[index]
        totals.agents.add(scenario.install.id)
        totals.names.add(scenario.name)
        if scenario.job:
            totals.jobs.append(JobDay(scenario.install.id, scenario.job.id, count, failed[index]))
    return totals


class PastDays:
    """The days before the last one of a source's period."""

    def __init__(self, source: Source, settings: Settings, cache: Cache) -> None:
        self._source = source
        self._settings = settings
        self._cache = cache

    def latest(self, count: int) -> list[DayTotals]:
        days = [self._source.period.last_day - timedelta(days=back) for back in range(1, count + 1)]
        found = {day: self._kept(day) for day in days}
        missing = [day for day, totals in found.items() if totals is None]
        if missing:
            found |= self._read(missing)
        return [totals for totals in found.values() if totals]

    def _kept(self, day: date) -> DayTotals | None:
        packed = self._cache.fact(self._key(day))
        try:
            return msgspec.msgpack.decode(packed, type=DayTotals) if packed else None
        except msgspec.DecodeError:
            return None

    def _read(self, days: list[date]) -> dict[date, DayTotals]:
        source = replace(self._source, period=Period.of_days(min(days), max(days)))
        installs, usage = read_usage(source, self._settings, self._cache)
        rows_by_day = usage.by_day(usage.live)
        found = {day: day_totals(usage, rows_by_day[day]) if day in rows_by_day else DayTotals() for day in days}
        for day, totals in found.items():
            is_over = Period.of_days(day, day).end <= time.time()
            # Logs that could not be read may come back.
            is_whole = totals.agents or not any(install.problems for install in installs)
            if is_over and is_whole:
                self._cache.store_fact(self._key(day), msgspec.msgpack.encode(totals))
        self._cache.save()
        return found

    def _key(self, day: date) -> str:
        source = self._source
        inputs = (source.options, source.homes, self._settings.prices, Period.of_days(day, day))
        return f"day:{digest(repr(inputs))}"
