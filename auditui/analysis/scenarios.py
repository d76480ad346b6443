"""Decides who paid for each request, and groups runs into scenarios."""

import posixpath
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field

from auditui.model.job import Job
from auditui.model.period import Period
from auditui.model.setup import Install
from auditui.model.usage import Kind, Request, Run, Session
from auditui.text.mask import one_line

AUTOMATED = (Kind.CRON, Kind.HEARTBEAT, Kind.SCRIPTED)
_HELPERS = (Kind.SUBAGENT, Kind.HOUSEKEEPING)
NAME_CHARS = 60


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
        """A job that is disabled, removed or now a script spends nothing from here on."""
        if self.parent:
            return self.parent.is_off
        return self.is_job and (self.job is None or self.job.state != "on")


@dataclass
class Grouping:
    """The sessions that spent something in the period, oldest first, with the scenario of each of their runs."""

    sessions: list[tuple[Install, Session]] = field(default_factory=list)
    scenarios: list[Scenario] = field(default_factory=list)
    run_scenarios: list[list[int]] = field(default_factory=list)


def _mark_copies(sessions: list[tuple[Install, Session]]) -> None:
    """Forks, resumes, backups and migrations repeat requests. The first session to hold one paid for it."""
    seen: dict[str, dict[str, Request]] = {}
    for install, session in sessions:
        originals = seen.setdefault(install.agent, {})
        for request in session.requests:
            if not request.copy and (original := originals.setdefault(request.key, request)) is not request:
                request.copy = True
                original.output = max(original.output, request.output)  # one copy can predate the final count


def group(installs: list[Install], period: Period) -> Grouping:
    sessions = [(install, session) for install in installs for session in install.sessions if session.requests]
    sessions.sort(key=lambda pair: (pair[1].started or pair[1].requests[-1].time, -len(pair[1].requests)))
    _mark_copies(sessions)
    grouper, result = _Grouper(sessions), Grouping()
    for install, session in sessions:
        install.has_older_logs |= session.requests[0].time < period.start
        if any(period.start <= r.time < period.end and not r.copy for r in session.requests):
            result.sessions.append((install, session))
            result.run_scenarios.append([grouper.scenario(install, session, run).index for run in session.runs])
    result.scenarios = list(grouper.scenarios.values())
    return result


class _Grouper:
    def __init__(self, sessions: list[tuple[Install, Session]]) -> None:
        self.scenarios: dict[tuple[str, Kind, str], Scenario] = {}
        self._sessions = {(install.id, session.id): session for install, session in reversed(sessions)}
        self._projects = _project_names({session.project for _, session in sessions})
        self._tasks: dict[int, list[Run]] = {}

    def scenario(self, install: Install, session: Session, run: Run) -> Scenario:
        parent = self._parent(install, session, run) if run.kind in _HELPERS else None
        origin = run.origin or session.project
        if run.kind in _HELPERS:
            origin = f"{run.name or 'subagents'}@{parent.id.partition(':')[2] if parent else session.project}"
        key = (install.id, run.kind, origin)
        if key not in self.scenarios:
            job = install.jobs.get(run.origin) if run.kind in AUTOMATED else None
            name = one_line(_name(self._projects[session.project], run, job, parent), NAME_CHARS)
            identity = one_line(":".join(key), 300)
            self.scenarios[key] = Scenario(len(self.scenarios), identity, install, run.kind, name, job, parent)
        return self.scenarios[key]

    def _parent(self, install: Install, session: Session, run: Run) -> Scenario | None:
        """The scenario of the task that was under way, however many helpers lie in between."""
        visited = set()
        current: Session | None = session
        while current and id(current) not in visited:
            visited.add(id(current))
            if id(current) not in self._tasks:
                self._tasks[id(current)] = [other for other in current.runs if other.kind not in _HELPERS]
            if tasks := self._tasks[id(current)]:
                position = bisect_right(tasks, run.time, key=lambda task: task.time)
                return self.scenario(install, current, tasks[max(0, position - 1)])
            current = self._sessions.get((install.id, current.parent))
        return None


def _project_names(projects: set[str]) -> dict[str, str]:
    """A folder's own name, with its parent's where two projects share it."""
    own = {project: posixpath.basename(project) or "no project" for project in projects}
    uses = Counter(own.values())
    return {project: name if uses[name] == 1 else "/".join(project.split("/")[-2:]) for project, name in own.items()}


def _name(project: str, run: Run, job: Job | None, parent: Scenario | None) -> str:
    if run.kind in _HELPERS:
        return f"{run.name or 'subagents'} of {parent.name if parent else project}"
    if job:
        return job.name or job.id
    return (
        run.name
        or (run.kind.value if run.kind is Kind.HEARTBEAT else run.origin)
        or project + " (headless)" * (run.kind is Kind.SCRIPTED)
    )
