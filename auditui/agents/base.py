"""What an agent's folder provides, and what it is given to read with."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from auditui.agents.levers import Levers
from auditui.model.setup import ContextFile, Install, Layer
from auditui.scan.disk import Disk
from auditui.scan.log import LineLog, Log, StoreLog
from auditui.scan.scanner import Scanner

L = TypeVar("L", bound=Log)
Logs = dict[type[Log], list[str]]
"""Paths on this machine, by their reader."""
_STRAY_LINES = 2


@dataclass
class Reading:
    """One install while it is being read."""

    install: Install
    disk: Disk
    scanner: Scanner
    crontab: str
    found: Logs = field(default_factory=dict)
    """What the agent's `logs` gave."""
    real_files: dict[str, ContextFile] = field(default_factory=dict)
    """The context files, by the names that their links lead to."""

    @property
    def root(self) -> str:
        return self.install.root

    def logs(self, reader: type[L], paths: Iterable[str], *, however_old: bool = False) -> list[L]:
        """Parses logs, and books what could not be read."""
        passed_over = self.scanner.passed_over
        logs = self.scanner.read(reader, paths, however_old=however_old)
        self.install.has_older_logs |= self.scanner.passed_over > passed_over
        for log in logs:
            self.install.skipped_lines += log.skipped + (isinstance(log, LineLog) and log.torn)
            self.install.has_older_logs |= isinstance(log, StoreLog) and log.has_older
            for session in log.sessions if isinstance(log, StoreLog) else []:
                session.log = log.path
            if log.problem:
                self.disk.complain(log.path, log.problem)
            elif isinstance(log, LineLog) and log.skipped > max(_STRAY_LINES, log.lines / 4):
                self.disk.complain(log.path, f"{log.skipped} of its {log.lines} lines are damaged or unknown")
        return logs

    def settings(self, name: str) -> dict[str, Any]:
        """Reads the agent's main settings file."""
        self.install.config_file, self.install.config = name, self.disk.config(name)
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
    reader_of: Callable[[str], type[Log]]
    """The reader for the path of a transcript."""
    read: Callable[[Reading], None]
    levers: type[Levers]
    unseen: tuple[str, ...]
    """Spend that leaves no trace on disk."""


def dig(data: Any, *keys: str) -> Any:
    """A nested value, or None where the path ends early or meets something that is not a table."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def table(data: Any, *keys: str) -> dict[str, Any]:
    value = dig(data, *keys)
    return value if isinstance(value, dict) else {}


def array(data: Any, *keys: str) -> list[Any]:
    value = dig(data, *keys)
    return value if isinstance(value, list) else []


def string(data: Any, *keys: str) -> str:
    value = dig(data, *keys)
    return value if isinstance(value, str) else ""


def strings(data: Any, *keys: str) -> list[str]:
    return [value for value in array(data, *keys) if isinstance(value, str)]


def number(data: Any, *keys: str) -> float:
    value = dig(data, *keys)
    return value if isinstance(value, int | float) and 0 <= value < 1e15 else 0


def merged(*tables: dict[str, Any]) -> dict[str, Any]:
    """Layers of settings, weakest first."""
    result: dict[str, Any] = {}
    for layer in tables:
        for key, value in layer.items():
            below = result.get(key)
            result[key] = merged(below, value) if isinstance(below, dict) and isinstance(value, dict) else value
    return result
