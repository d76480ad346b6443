"""Groups runs into scenarios."""

from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from auditui.analysis.arrays import Ints, combined
from auditui.analysis.grouping import Grouping
from auditui.analysis.naming import project_names, without_addresses
from auditui.model.job import Job
from auditui.model.setup import Install
from auditui.model.usage import HELPER_KINDS, Kind, Run, Session
from auditui.text.mask import one_line
from auditui.wording import say

AUTOMATED = (Kind.CRON, Kind.HEARTBEAT, Kind.SCRIPTED)
NAME_CHARS = 60
_ID_CHARS = 300


@dataclass(eq=False)
class Scenario:
    index: int
    id: str
    install: Install
    kind: Kind
    name: str
    job: Job | None = None
    parent: "Scenario | None" = None

    @property
    def is_job(self) -> bool:
        return self.kind in (Kind.CRON, Kind.HEARTBEAT) or self.job is not None

    @property
    def is_off(self) -> bool:
        """A job that is disabled, removed or turned into a script spends nothing from here on."""
        if self.parent:
            return self.parent.is_off
        return self.is_job and (self.job is None or self.job.state != "on")


def find_scenarios(grouping: Grouping) -> tuple[list[Scenario], Ints]:
    """All scenarios, and the index of each run's."""
    runs = grouping.runs
    sessions = grouping.sessions
    session_of_run = runs.owners()
    # Runs that have one pattern, in sessions that have one pattern, share a scenario. A helper's depends on its time.
    alike = combined(sessions.pattern[session_of_run], runs.pattern)
    helpers = np.flatnonzero(runs.each(lambda run: run.kind in HELPER_KINDS))
    alike[helpers] = -1 - helpers
    _, firsts, group_of_run = np.unique(alike, return_index=True, return_inverse=True)
    grouper = _Grouper(grouping)
    indexes = np.zeros(len(firsts), np.int32)
    for run in np.sort(firsts).tolist():
        install, position = sessions.place_of(session_of_run.item(run))
        indexes[group_of_run[run]] = grouper.scenario(grouping.installs[install], position, runs[run]).index
    scenarios = list(grouper.scenarios.values())
    _tell_helpers_apart(scenarios)
    return scenarios, indexes[group_of_run]


def _tell_helpers_apart(scenarios: list[Scenario]) -> None:
    """A helper whose chat left no log is named after its project, and so can have the name of that project's others."""
    taken = {(scenario.install.id, scenario.name) for scenario in scenarios if scenario.parent}
    for scenario in scenarios:
        if scenario.kind in HELPER_KINDS and not scenario.parent and (scenario.install.id, scenario.name) in taken:
            scenario.name = say("scenario.without-parent", name=scenario.name)


class _Grouper:
    def __init__(self, grouping: Grouping) -> None:
        self.scenarios: dict[tuple[str, Kind, str], Scenario] = {}
        self._projects = project_names({session.project for session in grouping.sessions.examples_of()})
        self._parents: dict[str, dict[str, int]] = {}
        self._examples = {install.id: install.sessions.records.examples() for install in grouping.installs}
        self._tasks: dict[tuple[str, int], list[Run]] = {}

    def _session(self, install: Install, position: int) -> Session:
        """Only its pattern, which is quick to look up."""
        return self._examples[install.id][install.sessions.records.pattern[position]]

    def scenario(self, install: Install, position: int, run: Run) -> Scenario:
        """`position` is that of the run's session in the install."""
        session = self._session(install, position)
        parent = None
        origin = run.origin or session.project
        if run.kind in HELPER_KINDS:
            parent = self._parent(install, position, run)
            # Saved audits are matched by id, so this form stays as it is.
            origin = f"{run.name or 'subagents'}@{parent.id.partition(':')[2] if parent else session.project}"
        key = (install.id, run.kind, origin)
        if key not in self.scenarios:
            job = install.jobs.get(run.origin) if run.kind in AUTOMATED else None
            name = one_line(without_addresses(self._name(session, run, job, parent)), NAME_CHARS)
            shown_origin = origin if run.kind is Kind.CRON else without_addresses(origin)
            identity = one_line(f"{install.id}:{run.kind}:{shown_origin}", _ID_CHARS)
            self.scenarios[key] = Scenario(len(self.scenarios), identity, install, run.kind, name, job, parent)
        return self.scenarios[key]

    def _name(self, session: Session, run: Run, job: Job | None, parent: Scenario | None) -> str:
        project = self._projects.get(session.project) or session.project.rpartition("/")[2]
        if run.kind in HELPER_KINDS:
            helper = run.name or say("scenario.subagents")
            return say("scenario.helper", helper=helper, parent=parent.name if parent else project)
        if job:
            return job.name or job.id
        if run.name:
            return run.name
        if run.kind is Kind.HEARTBEAT:
            return run.kind.value
        if run.origin:
            return run.origin
        return say("scenario.headless", project=project) if run.kind is Kind.SCRIPTED else project

    def _parent(self, install: Install, session: int, run: Run) -> Scenario | None:
        """The scenario of the task that was under way, however many helpers lie in between."""
        visited = set()
        current: int | None = session
        while current is not None and current not in visited:
            visited.add(current)
            if tasks := self._tasks_in(install, current):
                position = bisect_right(tasks, run.time, key=lambda task: task.time)
                return self.scenario(install, current, tasks[max(0, position - 1)])
            current = self._parents_in(install).get(self._session(install, current).parent)
        return None

    def _tasks_in(self, install: Install, session: int) -> list[Run]:
        key = (install.id, session)
        if key not in self._tasks:
            self._tasks[key] = [run for run in install.sessions.runs[session] if run.kind not in HELPER_KINDS]
        return self._tasks[key]

    def _parents_in(self, install: Install) -> dict[str, int]:
        """The positions of the sessions that started another, by their ids."""
        if install.id not in self._parents:
            named = {session.parent for session in self._examples[install.id]}
            ids = install.sessions.records.column("id")
            self._parents[install.id] = {name: position for position, name in enumerate(ids) if name in named}
        return self._parents[install.id]
