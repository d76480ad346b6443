"""The two audits that are compared, with what every part of a verdict needs to look up in them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from auditui.history import store
from auditui.history.pairs import Pair, Pricer, match
from auditui.model.document import Document
from auditui.model.period import Period
from auditui.model.snapshot import Applied, JobSnapshot, JobState, Snapshot


class JobPair(NamedTuple):
    old: JobSnapshot | None
    new: JobSnapshot | None


@dataclass
class Audits:
    before: Document
    after: Document
    applied: list[Applied]
    """The fixes that auditui has made in the later audit's homes."""
    only: tuple[str, ...] = ()
    """The agents that the user asked for; empty for all."""

    @cached_property
    def agents(self) -> set[str]:
        """The ids of the installs that both cover. No other is compared."""
        return installs_of(self.before, self.only) & installs_of(self.after, self.only)

    @cached_property
    def pairs(self) -> list[Pair]:
        old_rows = [row for row in self.before.scenarios if row.agent in self.agents]
        new_rows = [row for row in self.after.scenarios if row.agent in self.agents]
        return match(old_rows, new_rows)

    @cached_property
    def pairs_by_id(self) -> dict[str, Pair]:
        """By the id in the earlier audit."""
        return {pair.old.id: pair for pair in self.pairs if pair.old}

    @cached_property
    def old_prices(self) -> Pricer:
        return Pricer(self.before, self.before, self.after)

    @cached_property
    def new_prices(self) -> Pricer:
        return Pricer(self.after, self.before, self.after)

    @cached_property
    def later_period(self) -> Period:
        """The time that the later audit could see."""
        return Period(self.after.start, max(self.after.start, store.seen_until(self.after)))

    def logged(self, agent: str) -> Period | None:
        """The part of the later period in which the home kept logs; None if it has none."""
        windows = self.after.windows
        if agent in windows:
            return windows[agent]
        if not windows:
            return None
        return Period(min(each.start for each in windows.values()), max(each.end for each in windows.values()))

    def earlier_days(self, agent: str) -> float:
        window = self.before.windows.get(agent)
        return window.days if window else 0

    def job(self, agent: str, job_id: str) -> JobPair:
        """A job that was made again, or replaced by a script, is found by its name."""
        old = self.before.setup[agent].jobs.get(job_id)
        new = self.after.setup[agent].jobs.get(job_id)
        if old and (new is None or new.state is JobState.OFF):
            new = self._live_jobs_by_name[agent].get(old.name, new)
        return JobPair(old, new)

    @cached_property
    def _live_jobs_by_name(self) -> dict[str, dict[str, JobSnapshot]]:
        return {agent: _live_by_name(snapshot) for agent, snapshot in self.after.setup.items()}


def installs_of(document: Document, agents: tuple[str, ...]) -> set[str]:
    """The ids of its installs of these agents, or of all."""
    return {name for name, snapshot in document.setup.items() if not agents or snapshot.agent in agents}


def _live_by_name(snapshot: Snapshot) -> dict[str, JobSnapshot]:
    return {job.name: job for job in snapshot.jobs.values() if job.state is not JobState.OFF}
