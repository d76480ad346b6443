"""Paths as they stand in logs and settings, which were written on any system."""

import posixpath
import re

_SOMEONES_HOME = re.compile(r"(?:/root|(?:/mnt/[a-z]|[A-Za-z]:|/var)?/(?:home|Users)/[^/]+)(?=/|$)")
_OWN_HOME = re.compile(r"(?:~|\$HOME|\$\{HOME\}|%USERPROFILE%)(?=/|$)")
_DRIVE = re.compile(r"[A-Za-z]:")


def with_slashes(path: str) -> str:
    """Programs on Windows differ in their slashes, and in the case of the drive's letter."""
    path = path.replace("\\", "/").removeprefix("//?/")
    return path[0].upper() + path[1:] if is_windows_path(path) else path


def is_windows_path(path: str) -> bool:
    return _DRIVE.match(path) is not None


def is_absolute(path: str) -> bool:
    return path.startswith(("/", "~")) or is_windows_path(path) or _OWN_HOME.match(path) is not None


def own_home_of(path: str) -> str:
    """The start of a path that stands for the home of whoever reads it, such as `$HOME`."""
    found = _OWN_HOME.match(path)
    return found[0] if found else ""


def home_of(path: str) -> str:
    """The start of a path that is somebody's home folder, such as `/home/anna`."""
    found = _SOMEONES_HOME.match(path)
    return found[0] if found else ""


def is_within(name: str, folder: str) -> bool:
    return name == folder or name.startswith(folder + "/")


def shared_folder(one: str, other: str) -> str:
    """The deepest folder that holds both; empty if there is none."""
    while one and not is_within(other, one):
        parent = posixpath.dirname(one)
        one = parent if parent != one else ""
    return one


def folders_down_to(project: str) -> list[str]:
    folders = []
    while project not in ("", "/"):
        folders.append(project)
        project = project.rpartition("/")[0]
    return folders[::-1]
