"""Finds the agents in the chosen homes and reads them. One that cannot be read never stops the others."""

import os
import subprocess
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from auditui.agents import AGENTS
from auditui.agents.base import Agent, Reading
from auditui.model.errors import AuditError, Cancelled
from auditui.model.period import Period
from auditui.model.setup import Install
from auditui.scan.cache import Cache
from auditui.scan.disk import Disk
from auditui.scan.scanner import Progress, Scanner
from auditui.text.words import series


@dataclass(frozen=True)
class Source:
    """What to audit. With no homes, it is this machine's own."""

    homes: tuple[Path, ...] = ()
    agents: tuple[str, ...] = ()
    period: Period = field(default_factory=lambda: Period.last_days(7))
    crontab: Path | None = None
    demo: bool = False

    @property
    def options(self) -> list[str]:
        """The command-line options that choose it again, apart from the period."""
        if self.demo:
            return ["--demo"]
        paths = [("--home", home) for home in self.homes] + [("--crontab", self.crontab)] * bool(self.crontab)
        pairs = [(flag, Disk(Path.home(), {}).name(os.path.abspath(str(path)))) for flag, path in paths]
        return [word for pair in [*pairs, *(("--agent", name) for name in self.agents)] for word in pair]


Site = tuple[Install, Disk]


class NoAgents(AuditError):
    pass


def _own_folder(home: Path, agent: Agent) -> Disk | None:
    """The folder as the agent's own, if that is what it is."""
    usual = next(iter(agent.roots(Disk(home))))
    is_own = home.resolve().name == usual.rpartition("/")[2] or any(next(home.glob(mark), None) for mark in agent.marks)
    return Disk(home, mount=usual) if is_own else None


def find(source: Source) -> list[Site]:
    """The installs that exist, not yet read."""
    sites: list[Site] = []
    looked = []
    for home in dict.fromkeys(home.resolve() for home in source.homes) or [None]:
        if home and not home.is_dir():
            raise AuditError(f"{home} is not a folder. Give --home a home folder, or an agent's own folder.")
        found = len(sites)
        for as_own_folder in (False, True) if home else (False,):
            for agent in (AGENTS[name] for name in source.agents or AGENTS):
                disk = (
                    _own_folder(home, agent)
                    if home and as_own_folder
                    else Disk(home or Path.home(), None if home else os.environ)
                )
                for root, label in agent.roots(disk).items() if disk else []:
                    looked += [] if as_own_folder else [root]
                    if disk and disk.exists(root):
                        labels = [home.name if home and len(source.homes) > 1 else "", label]
                        sites.append((_install(agent, root, "/".join(filter(None, labels)), sites), disk))
            if len(sites) > found:
                break
    if not sites:
        where = f" under {series(map(str, source.homes))}" if source.homes else ""
        raise NoAgents(
            f"No agent found. Looked for {', '.join(dict.fromkeys(looked))}{where}.\n"
            "Name another folder with --home, or see a sample audit with --demo."
        )
    return sites


def _install(agent: Agent, root: str, label: str, others: list[Site]) -> Install:
    if any((install.agent, install.label) == (agent.name, label) for install, _ in others):
        label = f"{label}-{len(others) + 1}"
    return Install(agent.name, root, label, f"{agent.title}/{label}" if label else agent.title)


def _crontab(source: Source) -> str:
    try:
        if source.crontab:
            return source.crontab.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise AuditError(f"Cannot read {source.crontab}: {error.strerror}.") from None
    if source.homes:
        return ""
    try:
        return subprocess.run(["crontab", "-l"], capture_output=True, timeout=5).stdout.decode("utf-8", "replace")
    except (OSError, subprocess.TimeoutExpired):
        return ""


def _note_folders(install: Install, disk: Disk) -> None:
    own_home = "" if disk.confined else disk.folder.as_posix()
    install.home = max(+disk.homes, key=disk.homes.__getitem__, default=own_home)
    install.on_windows = disk.on_windows
    install.missing_projects = sum(not disk.exists(name) for name in {s.project for s in install.sessions} - {""})


def _tell_sessions_apart(install: Install) -> None:
    uses = Counter[str]()
    for session in sorted(
        install.sessions, key=lambda session: (session.started or session.requests[-1].time, -len(session.requests))
    ):
        uses[session.id] += 1
        if uses[session.id] > 1:
            session.logged_id = session.id
            session.id = f"{session.id} ({uses[session.id]})"


def _tell_jobs_apart(install: Install) -> None:
    names = Counter(job.name for job in install.jobs.values())
    for job in (job for job in install.jobs.values() if names[job.name] > 1):
        job.name = f"{job.name[:50]} {job.id[:4]}"


@contextmanager
def _going_on_after(report: Callable[[str], None]) -> Iterator[None]:
    try:
        yield
    except (AuditError, Cancelled):
        raise
    except Exception as error:  # its message could quote a log or a config
        cause = getattr(error, "strerror", None) or f"a form that this version does not know ({type(error).__name__})"
        report(f"only partly read: {cause}")


def read(
    source: Source, cache: Cache, progress: Progress | None = None, meanwhile: Callable[[], object] | None = None
) -> tuple[list[Site], str]:
    """The installs with their sessions and set-up, and the crontab."""
    sites, crontab = find(source), _crontab(source)
    with Scanner(cache, source.period.start, progress, meanwhile) as scanner:
        readings = [Reading(install, disk, scanner, crontab) for install, disk in sites]
        for reading in readings:
            reading.disk.problems = reading.install.problems
            with _going_on_after(partial(reading.disk.complain, reading.root)):
                reading.found = AGENTS[reading.install.agent].logs(reading)
        with _going_on_after(lambda _: None):  # the agent whose log it is meets the fault again, and reports it
            scanner.read_ahead(
                (reader, path) for reading in readings for reader, paths in reading.found.items() for path in paths
            )
        for reading in readings:
            with _going_on_after(partial(reading.disk.complain, reading.root)):
                AGENTS[reading.install.agent].read(reading)
            _note_folders(reading.install, reading.disk)
            _tell_sessions_apart(reading.install)
            _tell_jobs_apart(reading.install)
    return sites, crontab
