"""One home folder as an agent sees it, wherever it is mounted now."""

import fnmatch
import os
import posixpath
import re
import stat
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pyjson5
import yaml

from auditui.settings import YAML_LOADER

TEXT_LIMIT = 32 * 2**20
NESTING_LIMIT = 200
_SOMEONES_HOME = re.compile(r"(?:~|\$HOME|\$\{HOME\}|/root|(?:/mnt/[a-z]|[A-Za-z]:|/var)?/(?:home|Users)/[^/]+)(?=/|$)")


def parse_config(text: str, suffix: str) -> Any:
    if suffix == ".toml":
        return tomllib.loads(text)
    if suffix in (".yaml", ".yml"):
        return yaml.load(text, YAML_LOADER)
    return pyjson5.decode(text, maxdepth=NESTING_LIMIT) if text.strip() else {}


class Disk:
    """Maps the paths in logs and configs to `~/...` names, and those names to files that we may read.

    A copied home is confined: nothing outside it is read, and this machine's variables do not apply.
    `mount` is the name of the folder itself: `~`, or an agent's usual folder when only that was copied.
    """

    def __init__(self, folder: Path, env: Mapping[str, str] | None = None, mount: str = "~") -> None:
        self.folder = folder.resolve()
        self.confined = env is None
        self.env = env or {}
        self.mount = mount
        self.problems: list[str] = []
        self.homes = Counter[str]()
        """The home folders that logged paths start with."""
        self._prefixes = {folder.as_posix(), self.folder.as_posix()}
        self._names: dict[str, str] = {}
        self._paths: dict[str, Path | None] = {}

    def name(self, logged: str, base: str = "~") -> str:
        """The name of a path that was written on any machine; a relative one starts from `base`."""
        if not logged:
            return ""
        path = logged.replace("\\", "/")
        if not re.match(r"/|~|\$\{?HOME|[A-Za-z]:", path):
            return posixpath.normpath(f"{base}/{path}")
        if path not in self._names:
            self._names[path] = posixpath.normpath(self._reroot(path))
        return self._names[path]

    def _reroot(self, path: str) -> str:
        for prefix in self._prefixes:
            if path == prefix or path.startswith(prefix + "/"):
                return self.mount + path[len(prefix) :]
        home = _SOMEONES_HOME.match(path)
        if home and (self.confined or path[0] in "~$"):
            self.homes[home[0]] += path[0] not in "~$"
            return "~" + path[home.end() :]
        if self.confined:
            # A home in an unusual place, such as /srv/bot: the longest tail of the path that the copy holds.
            parts = path.strip("/").split("/")
            for start in range(1, len(parts)):
                tail = "/".join(parts[start:])
                for name in (f"~/{tail}", f"{self.mount}/{tail}"):
                    if ".." not in parts and self.path(name) and self.exists(name):
                        return name
        return path

    def path(self, name: str) -> Path | None:
        """Where a name is on this machine, or None when that is out of bounds."""
        if name not in self._paths:
            inside = name == self.mount or name.startswith(self.mount + "/")
            path = self.folder / name[len(self.mount) + 1 :] if inside else Path(name)
            allowed = "\0" not in name and (inside or not self.confined) and self._allows(path)
            self._paths[name] = path if allowed and name else None
        return self._paths[name]

    def _allows(self, path: Path) -> bool:
        return not self.confined or Path(os.path.realpath(path)).is_relative_to(self.folder)

    def exists(self, name: str) -> bool:
        path = self.path(name)
        return path is not None and os.path.exists(path)

    def modified(self, name: str) -> float:
        path = self.path(name)
        return os.path.getmtime(path) if path and os.path.exists(path) else 0

    def complain(self, name: str | Path, cause: str) -> None:
        problem = f"{self.name(str(name))}: {cause}"
        if problem not in self.problems:
            self.problems.append(problem)

    def text(self, name: str) -> str | None:
        """A text file with `\\n` line ends; None when it is absent, or unreadable and then complained about."""
        path = self.path(name)
        if path is None:
            return None
        try:
            status = path.stat()
            if not stat.S_ISREG(status.st_mode):
                self.complain(name, "not a regular file")
            elif status.st_size > TEXT_LIMIT:
                self.complain(name, f"larger than the limit of {TEXT_LIMIT >> 20} MB")
            else:
                text = path.read_text(encoding="utf-8-sig", errors="replace")
                if "\0" not in text:
                    return text
                self.complain(name, "not UTF-8 text")
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            self.complain(name, error.strerror or "unreadable")
        return None

    def data(self, name: str) -> Any:
        """A JSON5, TOML or YAML file, by its suffix."""
        text = self.text(name)
        suffix = posixpath.splitext(name)[1]
        try:
            return None if text is None else parse_config(text, suffix)
        except (ValueError, RecursionError, yaml.YAMLError, pyjson5.Json5Exception) as error:
            # The parsers' own messages quote the file, keys included, so only the place is passed on.
            place = re.search(r"line \d+|near \d+", getattr(error, "message", None) or str(error))
            where = f" ({place[0].replace('near', 'character')})" if place else ""
            self.complain(name, f"not valid {suffix[1:].upper() or 'JSON'}{where}")
            return None

    def config(self, name: str) -> dict[str, Any]:
        data = self.data(name)
        if data is not None and not isinstance(data, dict):
            self.complain(name, "not a table of settings")
        return data if isinstance(data, dict) else {}

    def children(self, name: str) -> list[str]:
        """Names of the folders in a folder."""
        path = self.path(name)
        entries = self._entries(str(path)) if path else []
        return [f"{name}/{entry.name}" for entry in entries if os.path.isdir(entry.path)]

    def walk(self, name: str, pattern: str, depth: int = 6) -> Iterator[str]:
        """Paths on this machine of the files below a folder whose names match, in a stable order."""
        root = self.path(name)
        matches = re.compile(fnmatch.translate(pattern)).match
        pending = [(str(root), depth)] if root else []
        visited = [os.path.realpath(root)] if root else []
        while pending:
            folder, levels = pending.pop()
            for entry in self._entries(folder):
                if entry.is_symlink():
                    target = Path(os.path.realpath(entry.path))
                    is_new = not any(map(target.is_relative_to, visited))
                    if not (is_new and os.path.exists(target) and self._allows(target)):
                        continue
                    visited.append(str(target))
                if entry.is_dir():
                    pending += [(entry.path, levels - 1)] * (levels > 1 and entry.name not in (".git", "node_modules"))
                elif matches(entry.name):
                    yield entry.path

    def find(self, name: str, pattern: str, depth: int = 6) -> list[str]:
        """Like `walk`, as names."""
        start = len(str(self.path(name)))
        return sorted(name + path[start:].replace(os.sep, "/") for path in self.walk(name, pattern, depth))

    def _entries(self, folder: str) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(folder) as entries:
                return sorted(entries, key=lambda entry: entry.name)
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            self.complain(folder, error.strerror or "unreadable")
            return []
