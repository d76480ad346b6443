"""Reads the schedulers' folders. Most of their files are other programs', so one that cannot be read is no fault."""

import os

from auditui.scan.disk import Disk


def names_in(disk: Disk, folder: str) -> list[str]:
    """Links are listed too, wherever they lead."""
    path = disk.path(folder)
    try:
        return sorted(os.listdir(path)) if path else []
    except OSError:
        return []


def read_bytes(disk: Disk, name: str) -> bytes:
    path = disk.path(name)
    try:
        return path.read_bytes() if path and path.is_file() else b""
    except OSError:
        return b""


def read_text(disk: Disk, name: str) -> str:
    return read_bytes(disk, name).decode("utf-8-sig", "replace").replace("\r\n", "\n")
