"""Finds the entries of the system's schedulers. Each scheduler's module reads its files and writes an edit back."""

import json
import re
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from auditui.jobs.schedulers import cron, launchd, systemd, task_scheduler
from auditui.jobs.schedulers.files import names_in, read_bytes, read_text
from auditui.jobs.system import open_script
from auditui.model.entry import SchedulerEntry
from auditui.model.errors import AuditError
from auditui.scan.disk import Disk
from auditui.wording import say

_CRONTAB_SECONDS = 5
_SYSTEM_CRONTAB = "/etc/crontab"
_CRON_FOLDER = "/etc/cron.d"
_LAUNCHD_FOLDERS = ("~/Library/LaunchAgents", "/Library/LaunchAgents", "/Library/LaunchDaemons")
_PATH = re.compile(r"""[^\s"'=;&|<>()`]*/[^\s"';&|<>()`]+""")


def find_entries(disk: Disk, saved: Path | None) -> list[SchedulerEntry]:
    """`saved` is a file that the user gave, which stands in for the machine's own crontab."""
    entries = read_saved(saved) if saved else cron.read(_own_crontab(disk) or "")
    known = {(entry.name, entry.code.text) for entry in entries if saved}
    return entries + [entry for entry in _installed(disk) if (entry.name, entry.code.text) not in known]


def read_saved(path: Path) -> list[SchedulerEntry]:
    """A crontab, systemd units, a property list or an exported task."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise AuditError(say("saved-jobs.unreadable", file=str(path), cause=error.strerror)) from None
    # Windows writes UTF-16, and JSON's rule for telling it from UTF-8 suits any text that starts in ASCII.
    text = data.decode(json.detect_encoding(data), "replace").replace("\r\n", "\n").replace("\r", "\n")
    try:
        if data.startswith(b"bplist"):
            return launchd.read(data)
        if text.lstrip().startswith("<") and "<plist" in text:
            return launchd.read(text[text.index("<plist") :].encode())
        if text.lstrip().startswith("<"):
            return task_scheduler.read(text)
        if re.search(r"^\s*\[(?:Timer|Service)\]", text, re.MULTILINE):
            return systemd.read_saved(path, text)
    except ValueError as error:
        raise AuditError(say("saved-jobs.unreadable", file=str(path), cause=str(error))) from None
    is_system_wide = path.parent.name == "cron.d" or path.parts[-2:] == ("etc", "crontab")
    return cron.read(text, path.as_posix() if is_system_wide else "")


def text_in_force(disk: Disk, saved: Path | None) -> str | None:
    """All that the schedulers hold at this moment, with the scripts that it names. None where that cannot be known."""
    if saved is None and _own_crontab(disk) is None:
        return None
    texts = [f"{entry.text}\n{entry.code.text}" for entry in find_entries(disk, saved)]
    opened: set[str] = set()
    for text in texts:  # which grows by each script that is found
        for name in {disk.name(path.replace("%h/", "~/")) for path in _PATH.findall(text)} - opened:
            opened.add(name)
            script = open_script(disk, name)
            if script:
                texts.append(script.text)
    return "\n".join(texts)


def _own_crontab(disk: Disk) -> str | None:
    if disk.confined:
        return None
    try:
        listed = subprocess.run(["crontab", "-l"], capture_output=True, timeout=_CRONTAB_SECONDS)
    except FileNotFoundError:
        return ""
    except (OSError, subprocess.TimeoutExpired):
        return None
    return listed.stdout.decode("utf-8", "replace")


def _installed(disk: Disk) -> Iterator[SchedulerEntry]:
    """A copied home has no names outside itself, so nothing of this machine's is read for it."""
    # cron passes over a name with a dot in it.
    files = [f"{_CRON_FOLDER}/{name}" for name in names_in(disk, _CRON_FOLDER) if re.fullmatch(r"[\w-]+", name)]
    for file in [_SYSTEM_CRONTAB, *files]:
        yield from cron.read(read_text(disk, file), file)
    yield from systemd.find(disk)
    for folder in _LAUNCHD_FOLDERS:
        for name in (name for name in names_in(disk, folder) if name.endswith(".plist")):
            with suppress(ValueError):  # launchd does not load a damaged file either
                yield from launchd.read(read_bytes(disk, f"{folder}/{name}"), f"{folder}/{name}")
