import ctypes
import os
import time
from pathlib import Path

import pytest

from auditui.scan.disk import Disk

_AGENT_VARIABLES = ("XDG_", "CLAUDE_", "CODEX_", "OPENCLAW_", "HERMES_", "OPENCODE_", "GEMINI_", "NO_COLOR")
_PROGRAMS = ("crontab", "openclaw", "hermes", "claude", "codex", "opencode", "gemini")
_SYSTEM_FOLDERS = ("/etc/", "/Library/", "C:/Program")
_ON_WINDOWS = os.name == "nt"


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test gets an empty home and an empty crontab, and never sees those of the machine."""
    folder = tmp_path_factory.mktemp("home")
    for name in [name for name in os.environ if name.startswith(_AGENT_VARIABLES)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    if _ON_WINDOWS:
        # platformdirs asks Windows itself for these folders, unless its own variables are set.
        for name in ("APPDATA", "WIN_PD_OVERRIDE_APPDATA"):
            monkeypatch.setenv(name, str(folder / "AppData/Roaming"))
        for name in ("LOCALAPPDATA", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
            monkeypatch.setenv(name, str(folder / "AppData/Local"))
    programs = tmp_path_factory.mktemp("bin")
    monkeypatch.setenv("PATH", f"{programs}{os.pathsep}{os.environ['PATH']}")
    for name in _PROGRAMS:
        _write_failing_stand_in(programs, name)
    monkeypatch.chdir(tmp_path_factory.mktemp("work"))
    return folder


@pytest.fixture(autouse=True)
def no_system_settings(monkeypatch):
    """The machine's own scheduled jobs and managed settings would change an audit of the empty home."""
    path_of = Disk.path
    monkeypatch.setattr(
        Disk, "path", lambda disk, name: None if name.startswith(_SYSTEM_FOLDERS) else path_of(disk, name)
    )


def _write_failing_stand_in(folder, name):
    """So that no test can reach a real agent."""
    if _ON_WINDOWS:
        (folder / f"{name}.cmd").write_text("@exit /b 1\n")
    else:
        (folder / name).write_text("#!/bin/sh\nexit 1\n")
        (folder / name).chmod(0o755)


@pytest.fixture
def program(home):
    """Replaces a stand-in with a shell script."""

    def write(name, script):
        if _ON_WINDOWS:
            pytest.skip("its stand-in is a shell script")
        folder = Path(os.environ["PATH"].split(os.pathsep)[0])
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")

    return write


@pytest.fixture(autouse=True)
def time_zone(monkeypatch):
    def choose(zone):
        if not _ON_WINDOWS:
            monkeypatch.setenv("TZ", zone)
            time.tzset()
        elif zone == "UTC":
            monkeypatch.setenv("TZ", "UTC0")
            ctypes.cdll.ucrtbase._tzset()
        else:
            pytest.skip("a process on Windows cannot take a zone by its name")

    choose("UTC")
    return choose
