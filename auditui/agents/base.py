"""What an agent's folder provides, and what it is given to read with."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from msgspec.structs import replace

from auditui.agents.alerts import AlertJob
from auditui.agents.job_levers import JobLevers
from auditui.agents.levers import Levers
from auditui.model.entry import SchedulerEntry
from auditui.model.setup import ContextFile, Install, Layer
from auditui.model.usage import Session
from auditui.scan.conversations import Conversation
from auditui.scan.disk import Disk
from auditui.scan.log import L, Reader
from auditui.scan.scanner import AnyReader, Scanner
from auditui.text.size import checksum
from auditui.wording import templates

T = TypeVar("T")
Logs = dict[AnyReader, list[str]]
"""Paths on this machine, by their reader."""


@dataclass
class Reading:
    """One install while it is being read."""

    install: Install
    disk: Disk
    scanner: Scanner
    entries: list[SchedulerEntry]
    """Those of the system's schedulers."""
    guest: "Callable[[Reading, str, str], Install | None] | None" = None
    """Reads another agent in the same home, by its name and its folder. No folder means its usual one."""
    found: Logs = field(default_factory=dict)
    """What the agent's `logs` gave."""
    real_files: dict[str, ContextFile] = field(default_factory=dict)
    """The context files, by the names that their links lead to."""
    last_answer: float = 0
    last_activity: float = 0
    _id_uses: dict[int, int] = field(default_factory=dict)
    """By the checksum of a session's id, which is a third of its size."""

    @property
    def root(self) -> str:
        return self.install.root

    def each_log(self, reader: type[Reader[L]], paths: Iterable[str], *, however_old: bool = False) -> Iterator[L]:
        """Parses logs, and books what could not be read."""
        paths = list(paths)
        for log in self.scanner.read(reader, paths, however_old=however_old):
            self._note(log.skipped, log.last_answer, log.last_activity)
            if log.problem:
                self.disk.complain(log.path, log.problem)
            yield log
        self.install.has_older_logs |= self.scanner.has_older(paths)

    def logs(self, reader: type[Reader[L]], paths: Iterable[str], *, however_old: bool = False) -> list[L]:
        return list(self.each_log(reader, paths, however_old=however_old))

    def recent(self, conversations: Iterable[Conversation[T]]) -> Iterator[T]:
        """The records of those conversations of a database that reach into the period."""
        for conversation in conversations:
            if conversation.ended and conversation.ended < self.scanner.since:
                self.install.has_older_logs = True
            else:
                self._note(conversation.skipped, conversation.last_answer, conversation.last_activity)
                yield from conversation.records or ()

    def _note(self, skipped: int, last_answer: float, last_activity: float) -> None:
        self.install.skipped_lines += skipped
        if last_answer > self.last_answer:
            self.last_answer = last_answer
        if last_activity > self.last_activity:
            self.last_activity = last_activity

    def note_activity(self, time: float) -> None:
        self.last_activity = max(self.last_activity, time)

    def add(self, session: Session) -> Session:
        """Takes a finished session. Copies and continuations can repeat an id, so a later one gets a number."""
        key = checksum(session.id)
        uses = self._id_uses.get(key, 0) + 1
        self._id_uses[key] = uses
        if uses > 1:
            session = replace(session, id=f"{session.id} ({uses})", logged_id=session.logged_id or session.id)
        self.install.sessions.append(session)
        return session

    def has_session(self, session_id: str) -> bool:
        return checksum(session_id) in self._id_uses

    def release(self) -> None:
        """Lets go of the paths and ids, of which a fleet has tens of megabytes."""
        self.found = {}
        self._id_uses = {}

    def settings(self, name: str) -> dict[str, Any]:
        """Reads the agent's main settings file."""
        self.install.config_file = name
        self.install.config = self.disk.config(name)
        if self.disk.exists(name):
            self.install.layers.append(Layer(name, self.install.config))
        return self.install.config

    def note_ignored(self, setting: str, file: str) -> None:
        if (setting, file) not in self.install.ignored:
            self.install.ignored.append((setting, file))

    def file(self, name: str) -> list[str]:
        """The path of one log, if it is there."""
        return [str(self.disk.path(name))] if self.disk.exists(name) else []


@dataclass(frozen=True)
class Agent:
    name: str
    title: str
    roots: Callable[[Disk], dict[str, str]]
    """Where its folders may be, each with a label. The usual one comes first and has none."""
    marks: tuple[str, ...]
    """Any of these paths shows that a folder is this agent's own."""
    logs: Callable[[Reading], Logs]
    """Its large logs, which are parsed together with all other agents' before `read` asks for them."""
    reader_of: Callable[[str], AnyReader]
    """The reader for the path of a transcript."""
    read: Callable[[Reading], None]
    levers: type[Levers]
    job_levers: type[JobLevers]
    alert: Callable[[Install, list[str], bool], AlertJob | None] | None = None
    """How its own scheduler runs a command and delivers the output with no model. The flag is for Windows."""
    stored_job: Callable[[Disk, str, str], dict[str, Any] | None] = lambda disk, root, job_id: None
    """A job of its own scheduler, as that has it at this moment."""
    other_folders: Callable[[Disk], list[str]] = lambda _: []
    """Folders outside its root that hold logs of the usual install."""

    @property
    def unseen(self) -> tuple[str, ...]:
        """Spend that leaves no trace on disk."""
        return tuple(templates()[f"never-logged.{self.name}"])
