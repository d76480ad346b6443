"""One home folder as an agent sees it, wherever it is mounted now."""

import fnmatch
import os
import posixpath
import re
import stat
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pyjson5
import yaml

from auditui.scan import names
from auditui.settings import YAML_LOADER
from auditui.wording import say

TEXT_LIMIT_MB = 32
NESTING_LIMIT = 200
_NEVER_ENTERED = (".git", "node_modules")
_PLACE_OF_ERROR = re.compile(r"line (?P<line>\d+)|near (?P<character>\d+)")


def parse_config(text: str, suffix: str) -> Any:
    if suffix == ".toml":
        return tomllib.loads(text)
    if suffix in (".yaml", ".yml"):
        return yaml.load(text, YAML_LOADER)
    return pyjson5.decode(text, maxdepth=NESTING_LIMIT) if text.strip() else {}


def _parse_failure(error: Exception, suffix: str) -> str:
    """The parsers' own messages quote the file, keys included, so only the place is passed on."""
    form = suffix.removeprefix(".").upper() or "JSON"
    place = _PLACE_OF_ERROR.search(getattr(error, "message", None) or str(error))
    if place is None:
        return say("unread.invalid", form=form)
    if place["line"]:
        return say("unread.invalid-at-line", form=form, line=place["line"])
    return say("unread.invalid-at-character", form=form, character=place["character"])


def cause_of(error: Exception) -> str:
    """The system's own words for a failure."""
    return getattr(error, "strerror", None) or str(error)


class Disk:
    """Maps the paths in logs and configs to `~/...` names, and those names to files that we may read.

    A copied home is confined: nothing outside it is read, and this machine's variables do not apply.
    `mount` is the name of the folder itself: `~`, or an agent's usual folder when only that was copied.
    """

    def __init__(self, folder: Path, env: Mapping[str, str] | None = None, mount: str = "~") -> None:
        self.folder = Path(os.path.realpath(folder))
        self.confined = env is None
        self.env = env or {}
        self.mount = mount
        self.problems: list[str] = []
        self.homes = Counter[str]()
        """The home folders that logged paths start with."""
        self._windows_paths = 0
        self._other_paths = 0
        self._prefixes = {folder.as_posix(), self.folder.as_posix()}
        self._names: dict[str, str] = {}
        self._paths: dict[str, Path | None] = {}

    @property
    def on_windows(self) -> bool:
        """A copied home is judged by the paths that its logs and settings hold."""
        if self.confined:
            return self._windows_paths > self._other_paths
        return sys.platform == "win32"

    def name(self, logged: str, base: str = "~") -> str:
        """The name of a path that was written on any machine; a relative one starts from `base`."""
        if not logged:
            return ""
        if logged in self._names:
            return self._names[logged]
        path = names.with_slashes(logged)
        if not names.is_absolute(path):
            return posixpath.normpath(f"{base}/{path}")
        self._names[logged] = posixpath.normpath(self._reroot(path))
        return self._names[logged]

    def variable(self, variable: str) -> str:
        """The name of the path that a variable holds; empty if it is not set."""
        return self.name(self.env.get(variable, ""))

    def system_name(self, path: str) -> str:
        """The name of a system-wide file. A copy has it only if the system's folders were copied into it."""
        if self.confined:
            return f"{self.mount}/{path.removeprefix('C:').lstrip('/')}"
        return path

    def _reroot(self, path: str) -> str:
        if home := names.own_home_of(path):
            return "~" + path.removeprefix(home)
        if names.is_windows_path(path):
            self._windows_paths += 1
        else:
            self._other_paths += 1
        for prefix in self._prefixes:
            if names.is_within(path, prefix):
                return self.mount + path.removeprefix(prefix)
        if not self.confined:
            return path
        if home := names.home_of(path):
            self.homes[home] += 1
            return "~" + path.removeprefix(home)
        return self._longest_tail(path) or path

    def _longest_tail(self, path: str) -> str:
        """For a home in an unusual place, such as /srv/bot: the longest end of the path that the copy holds."""
        parts = path.strip("/").split("/")
        if ".." in parts:
            return ""
        for start in range(1, len(parts)):
            tail = "/".join(parts[start:])
            for name in (f"~/{tail}", f"{self.mount}/{tail}"):
                if self.exists(name):
                    return name
        return ""

    def path(self, name: str) -> Path | None:
        """Where a name is on this machine, or None when that is out of bounds."""
        if name not in self._paths:
            self._paths[name] = None  # a link that leads back to itself ends here
            self._paths[name] = self._locate(name)
        return self._paths[name]

    def _locate(self, name: str) -> Path | None:
        if not name or "\0" in name:
            return None
        if not names.is_within(name, self.mount):
            return Path(name) if os.path.isabs(name) and not self.confined else None
        path = self.folder / name.removeprefix(self.mount).lstrip("/")
        if not self.confined or self._holds(path):
            return path
        return self._follow_into_copy(name, path)

    def _holds(self, path: str | Path) -> bool:
        return os.path.join(os.path.realpath(path), "").startswith(os.path.join(self.folder, ""))

    def _follow_into_copy(self, name: str, path: Path) -> Path | None:
        """An absolute link still points into the original home. The copy can hold the same file."""
        parent, _, last = name.rpartition("/")
        if not self._holds(path.parent):
            folder = self.path(parent)
            return folder and self.path(f"{self.name_here(folder)}/{last}")
        target = self.name(os.readlink(path), parent) if os.path.islink(path) else ""
        if self.exists(target):
            return self.path(target)
        self.complain(name, say("unread.link-leaves"))
        return None

    def name_here(self, path: str | Path) -> str:
        """The name of a path on this machine."""
        if Path(path).is_relative_to(self.folder):
            return posixpath.normpath(f"{self.mount}/{Path(path).relative_to(self.folder).as_posix()}")
        return Path(path).as_posix()

    def real_name(self, name: str) -> str:
        """The same for all names of one file."""
        path = self.path(name)
        return self.name_here(os.path.realpath(path)) if path else name

    def exists(self, name: str) -> bool:
        path = self.path(name)
        return path is not None and os.path.exists(path)

    def modified(self, name: str) -> float:
        path = self.path(name)
        return os.path.getmtime(path) if path and os.path.exists(path) else 0

    def complain(self, name: str | Path, cause: str) -> None:
        """`name` can also be a path on this machine."""
        problem = f"{self.name_here(name)}: {cause}"
        if problem not in self.problems:
            self.problems.append(problem)

    def text(self, name: str) -> str | None:
        """A text file with `\\n` line ends; None when it is absent, or unreadable and then complained about."""
        path = self.path(name)
        if path is None:
            return None
        try:
            return _read_text(path)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            self.complain(name, cause_of(error))
            return None

    def data(self, name: str) -> Any:
        """A JSON5, TOML or YAML file, by its suffix."""
        text = self.text(name)
        suffix = posixpath.splitext(name)[1]
        try:
            return None if text is None else parse_config(text, suffix)
        except (ValueError, RecursionError, yaml.YAMLError, pyjson5.Json5Exception) as error:
            self.complain(name, _parse_failure(error, suffix))
            return None

    def config(self, name: str) -> dict[str, Any]:
        data = self.data(name)
        if data is not None and not isinstance(data, dict):
            self.complain(name, say("unread.not-settings"))
        return data if isinstance(data, dict) else {}

    def children(self, name: str) -> list[str]:
        """Names of the folders in a folder."""
        folders = []
        for entry in self._entries(name):
            child = f"{name}/{entry.name}"
            if entry.is_symlink():
                # Links in a home lead anywhere. Whoever goes on to read this one complains, if it leads outside.
                if not os.path.isfile(entry.path):
                    folders.append(child)
            elif entry.is_dir():
                folders.append(child)
        return sorted(folders)

    def walk(self, name: str, pattern: str, depth: int = 6) -> Iterator[str]:
        """Paths on this machine of the files below a folder whose names match, in a stable order."""
        for _, files, links in self._matches(name, pattern, depth):
            yield from files
            yield from links.values()

    def find(self, name: str, pattern: str, depth: int = 6) -> list[str]:
        """Like `walk`, as names."""
        found = []
        for folder, files, links in self._matches(name, pattern, depth):
            found += [f"{folder}/{file}" for file in [*map(os.path.basename, files), *links]]
        return sorted(found)

    def _matches(self, root: str, pattern: str, depth: int) -> Iterator[tuple[str, list[str], dict[str, str]]]:
        """Each folder's name, the paths of its files that match, and by name those that its matching links lead to."""
        matches = re.compile(fnmatch.translate(pattern)).match
        pending = [(root, depth)]
        visited = [self.real_name(root)]
        while pending:
            folder, levels = pending.pop()
            files = []
            others = []
            for entry in self._entries(folder):
                if entry.is_symlink() or entry.is_dir():
                    others.append(entry)
                elif matches(entry.name):
                    files.append(entry.path)
            links = {}
            for entry in sorted(others, key=lambda entry: entry.name):
                path = entry.path
                if entry.is_symlink() and (matches(entry.name) or not os.path.isfile(path)):
                    path = self._new_target(f"{folder}/{entry.name}", visited)
                if os.path.isdir(path):
                    if levels > 1 and entry.name not in _NEVER_ENTERED:
                        pending.append((f"{folder}/{entry.name}", levels - 1))
                elif path and matches(entry.name):
                    links[entry.name] = path
            yield folder, sorted(files), links

    def _new_target(self, link: str, visited: list[str]) -> str:
        """The path that a link leads to; empty if there is nothing, or nothing that a walk has not seen."""
        target = self.real_name(link)
        if not self.exists(link) or any(names.is_within(target, earlier) for earlier in visited):
            return ""
        visited.append(target)
        return str(self.path(link))

    def _entries(self, name: str) -> Iterator[os.DirEntry[str]]:
        """In any order."""
        path = self.path(name)
        if path is None:
            return
        try:
            with os.scandir(path) as entries:
                yield from entries
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            self.complain(name, cause_of(error))


def _read_text(path: Path) -> str:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise OSError(say("unread.not-a-file"))
    if status.st_size > TEXT_LIMIT_MB * 2**20:
        raise OSError(say("unread.too-large", megabytes=TEXT_LIMIT_MB))
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if "\0" in text:
        raise OSError(say("unread.not-text"))
    return text
