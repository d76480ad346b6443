"""Decides who paid for each request, and groups runs into scenarios."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import compress

import numpy as np

from auditui.analysis.arrays import Floats, Ints, Mask, floats, ints, sums
from auditui.analysis.naming import project_names, without_addresses
from auditui.analysis.rows import Rows
from auditui.model.job import Job
from auditui.model.period import Period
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


@dataclass
class Grouping:
    """The sessions that spent something in the period, oldest first."""

    sessions: list[Session]
    installs: list[Install]
    """That of each session."""
    rows: Rows
    scenarios: list[Scenario]
    run_scenario: Ints
    """The scenario of each run of each session."""
    is_billed: Mask
    """For each request: it lies in the period, and is no copy."""
    output: Floats
    """For each request, the largest count among its copies, since one can predate the final count."""


def group(installs: list[Install], period: Period) -> Grouping:
    sessions = [session for install in installs for session in install.sessions]
    owners = np.repeat(np.arange(len(installs)), [len(install.sessions) for install in installs])
    sizes = ints([len(session.requests.data) for session in sessions])
    order = np.lexsort((-sizes, floats(sessions, "started")))  # of two copies, the fuller comes first
    sessions = [sessions[position] for position in order.tolist()]
    owners = owners[order]
    rows = Rows([session.requests for session in sessions])

    time = rows.records["time"]
    is_original, output = _originals(rows)
    is_billed = is_original & (period.start <= time) & (time < period.end)
    for owner in np.unique(owners[rows.session[time < period.start]]).tolist():
        installs[owner].has_older_logs = True

    has_spent = sums(rows.session, is_billed, len(sessions)) > 0
    is_kept = has_spent[rows.session]
    kept = list(compress(sessions, has_spent.tolist()))
    kept_installs = [installs[owner] for owner in owners[has_spent].tolist()]
    if len(kept) < len(sessions):
        rows = Rows([session.requests for session in kept])
    grouper = _Grouper({session.project for session in kept})
    run_scenario = ints(
        grouper.scenario(install, session, run).index
        for install, session in zip(kept_installs, kept, strict=True)
        for run in session.runs
    )
    scenarios = list(grouper.scenarios.values())
    return Grouping(kept, kept_installs, rows, scenarios, run_scenario, is_billed[is_kept], output[is_kept])


def _originals(rows: Rows) -> tuple[Mask, Floats]:
    """Forks, resumes, backups and migrations repeat requests. The first session to hold one paid for it."""
    key = rows.records["key"].copy()
    candidates = np.flatnonzero(~rows.records["copy"])
    by_key = candidates[np.argsort(key[candidates], kind="stable")]
    is_first = np.ones(len(by_key), np.bool_)
    is_first[1:] = key[by_key[1:]] != key[by_key[:-1]]
    is_original = np.zeros(len(key), np.bool_)
    is_original[by_key[is_first]] = True
    largest = rows.records["output"].astype(np.float64)
    if len(by_key):
        largest[by_key[is_first]] = np.maximum.reduceat(largest[by_key], np.flatnonzero(is_first))
    return is_original, largest


class _Grouper:
    def __init__(self, projects: set[str]) -> None:
        self.scenarios: dict[tuple[int, Kind, str], Scenario] = {}
        self._projects = project_names(projects)
        self._sessions: dict[int, dict[str, Session]] = {}
        self._tasks: dict[int, list[Run]] = {}

    def scenario(self, install: Install, session: Session, run: Run) -> Scenario:
        parent = None
        origin = run.origin or session.project
        if run.kind in HELPER_KINDS:
            parent = self._parent(install, session, run)
            # Saved audits are matched by id, so this form stays as it is.
            origin = f"{run.name or 'subagents'}@{parent.id.partition(':')[2] if parent else session.project}"
        key = (id(install), run.kind, origin)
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

    def _parent(self, install: Install, session: Session, run: Run) -> Scenario | None:
        """The scenario of the task that was under way, however many helpers lie in between."""
        visited = set()
        current: Session | None = session
        while current and id(current) not in visited:
            visited.add(id(current))
            if id(current) not in self._tasks:
                self._tasks[id(current)] = [other for other in current.runs if other.kind not in HELPER_KINDS]
            if tasks := self._tasks[id(current)]:
                position = bisect_right(tasks, run.time, key=lambda task: task.time)
                return self.scenario(install, current, tasks[max(0, position - 1)])
            current = self._parents_in(install).get(current.parent)
        return None

    def _parents_in(self, install: Install) -> dict[str, Session]:
        if id(install) not in self._sessions:
            named = {session.parent for session in install.sessions}
            self._sessions[id(install)] = {session.id: session for session in install.sessions if session.id in named}
        return self._sessions[id(install)]
