"""Finds the agents in the chosen homes and reads them. One that cannot be read never stops the others."""

import os
import stat
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from auditui.agents import AGENTS
from auditui.agents.base import Agent, Logs, Reading
from auditui.jobs.schedulers import find_entries
from auditui.model.errors import AuditError, Cancelled
from auditui.model.period import Period
from auditui.model.setup import Install
from auditui.scan.cache import Cache
from auditui.scan.disk import Disk, cause_of
from auditui.scan.scanner import Progress, Scanner
from auditui.text.words import series
from auditui.wording import say

_USUAL_DAYS = 7
_UNANSWERED_SECONDS = 1800
"""Work that goes on for longer than this after the last request has made requests that were not read."""
_JOB_NAME_CHARS = 50
_JOB_ID_CHARS = 4


@dataclass(frozen=True)
class Source:
    """What to audit. With no homes, it is this machine's own."""

    homes: tuple[Path, ...] = ()
    agents: tuple[str, ...] = ()
    period: Period = field(default_factory=lambda: Period.last_days(_USUAL_DAYS))
    crontab: Path | None = None
    demo: bool = False

    @property
    def options(self) -> list[str]:
        """The command-line options that choose it again, apart from the period."""
        if self.demo:
            return ["--demo"]
        own_home = Disk(Path.home(), {})
        words = []
        for home in self.homes:
            words += ["--home", own_home.name(os.path.abspath(home))]
        if self.crontab:
            words += ["--crontab", own_home.name(os.path.abspath(self.crontab))]
        for agent in self.agents:
            words += ["--agent", agent]
        return words


Site = tuple[Install, Disk]


class NoAgents(AuditError):
    pass


def find(source: Source) -> list[Site]:
    """The installs that exist, not yet read."""
    agents = [AGENTS[name] for name in source.agents or AGENTS]
    sites: list[Site] = []
    if not source.homes:
        for agent in agents:
            _add_sites(sites, agent, Disk(Path.home(), os.environ), "")
    for home in dict.fromkeys(Path(os.path.realpath(home)) for home in source.homes):
        _check_home(home)
        label = home.name if len(source.homes) > 1 else ""
        found_before = len(sites)
        for agent in agents:
            _add_sites(sites, agent, Disk(home), label)
        if len(sites) == found_before:
            for agent in agents:
                if disk := _as_own_folder(home, agent):
                    _add_sites(sites, agent, disk, label)
    if not sites:
        raise NoAgents(_nothing_found(source, agents))
    return sites


def _check_home(home: Path) -> None:
    try:
        if not stat.S_ISDIR(home.stat().st_mode):
            raise NotADirectoryError
        os.stat(os.path.join(home, "."))  # which needs the right to enter it
    except (FileNotFoundError, NotADirectoryError):
        raise AuditError(say("reading.not-a-folder", home=str(home))) from None
    except OSError as error:
        raise AuditError(say("reading.cannot-read", path=str(home), cause=cause_of(error))) from None


def _as_own_folder(home: Path, agent: Agent) -> Disk | None:
    """The folder as the agent's own, if that is what it is."""
    usual = next(iter(agent.roots(Disk(home))))
    is_own = home.name == usual.rpartition("/")[2] or any(next(home.glob(mark), None) for mark in agent.marks)
    return Disk(home, mount=usual) if is_own else None


def _add_sites(sites: list[Site], agent: Agent, disk: Disk, home_label: str) -> None:
    for root, own_label in agent.roots(disk).items():
        if not disk.exists(root) and (own_label or not agent.other_folders(disk)):
            continue
        label = "/".join(part for part in (home_label, own_label) if part)
        if any(install.agent == agent.name and install.label == label for install, _ in sites):
            label = f"{label}-{len(sites) + 1}"
        title = f"{agent.title}/{label}" if label else agent.title
        sites.append((Install(agent.name, root, label, title), disk))


def _nothing_found(source: Source, agents: list[Agent]) -> str:
    disk = Disk(source.homes[0]) if source.homes else Disk(Path.home(), os.environ)
    folders = ", ".join(root for agent in agents for root in agent.roots(disk))
    if source.homes:
        return say("reading.no-agent-under", folders=folders, homes=series(map(str, source.homes)))
    return say("reading.no-agent", folders=folders)


@contextmanager
def _going_on_after(report: Callable[[str], None]) -> Iterator[None]:
    try:
        yield
    except (AuditError, Cancelled):
        raise
    except Exception as error:  # its message could quote a log or a config
        cause = getattr(error, "strerror", None) or say("unread.unknown-form", error=type(error).__name__)
        report(say("unread.partly", cause=cause))


class _Readings:
    """Reads each install once, whether the audit asks for it first or a host does."""

    def __init__(self, period: Period) -> None:
        self._period = period
        self._all: list[Reading] = []
        self._done: set[int] = set()

    def start(self, reading: Reading) -> Logs:
        reading.guest = self._guest
        reading.disk.problems = reading.install.problems
        self._all.append(reading)
        with _going_on_after(partial(reading.disk.complain, reading.root)):
            reading.found = AGENTS[reading.install.agent].logs(reading)
        return reading.found

    def finish(self, reading: Reading) -> None:
        if id(reading) in self._done:
            return
        self._done.add(id(reading))
        reading.disk.problems = reading.install.problems
        with _going_on_after(partial(reading.disk.complain, reading.root)):
            agent = AGENTS[reading.install.agent]
            agent.read(reading)
            reading.install.settings |= agent.levers(reading.install, reading.disk).watched_values()
        _note_folders(reading.install, reading.disk)
        _tell_jobs_apart(reading.install)
        _warn_of_unread_work(reading, self._period)

    def release(self) -> None:
        """Readings are part of reference cycles, so what they hold would stay until the collector next runs."""
        for reading in self._all:
            reading.release()
        self._all.clear()

    def _guest(self, host: Reading, name: str, folder: str) -> Install | None:
        """A guest that the audit leaves out is read all the same, for the sessions that are the host's."""
        agent = AGENTS[name]
        disk = Disk(host.disk.folder, None if host.disk.confined else host.disk.env, host.disk.mount)
        root = folder or next(iter(agent.roots(disk)))
        if not disk.exists(root):
            return None
        for reading in self._all:
            if (reading.install.agent, reading.root, reading.disk.folder) == (name, root, disk.folder):
                self.finish(reading)
                return reading.install
        reading = Reading(Install(name, root, title=agent.title), disk, host.scanner, host.entries)
        self.start(reading)
        self.finish(reading)
        host.install.problems += reading.install.problems
        host.install.skipped_lines += reading.install.skipped_lines
        return reading.install


def _note_folders(install: Install, disk: Disk) -> None:
    own_home = "" if disk.confined else disk.folder.as_posix()
    install.home = max(disk.homes, key=disk.homes.__getitem__, default=own_home)
    install.copied_to = str(disk.folder) if disk.confined else ""
    install.on_windows = disk.on_windows
    projects = {session.project for session in install.sessions.records.examples()}
    install.missing_projects = sum(not disk.exists(name) for name in projects if name)


def _tell_jobs_apart(install: Install) -> None:
    names = Counter(job.name for job in install.jobs.values())
    for job in install.jobs.values():
        if names[job.name] > 1:
            job.name = f"{job.name[:_JOB_NAME_CHARS]} {job.id[:_JOB_ID_CHARS]}"


def _warn_of_unread_work(reading: Reading, period: Period) -> None:
    """Formats move. The sign is an agent that goes on working after the last request that could be read."""
    active = reading.last_activity
    answered = reading.last_answer
    if active < period.start or answered >= period.end or active - answered <= _UNANSWERED_SECONDS:
        return
    if answered:
        reading.install.warnings.append(say("coverage.newer-store", active=active, answered=answered))
    else:
        reading.install.warnings.append(say("coverage.unread-store", active=active))


def read(
    source: Source, cache: Cache, progress: Progress | None = None, meanwhile: Callable[[], object] | None = None
) -> list[Site]:
    """The installs, with their sessions and set-up."""
    sites = find(source)
    disks = {disk.folder: disk for _, disk in sites}
    entries = {folder: find_entries(disk, source.crontab) for folder, disk in disks.items()}
    with Scanner(cache, source.period.start, progress, meanwhile) as scanner:
        readings = [Reading(install, disk, scanner, entries[disk.folder]) for install, disk in sites]
        order = _Readings(source.period)
        wanted: Logs = {}
        for reading in readings:
            for reader, paths in order.start(reading).items():
                wanted.setdefault(reader, []).extend(paths)
        with _going_on_after(lambda _: None):  # the agent whose log it is meets the fault again, and reports it
            scanner.read_ahead(wanted)
        for reading in readings:
            order.finish(reading)
        order.release()
        scanner.forget_deleted()
    return sites
