import os
import time

import pytest

_AGENT_VARIABLES = ("XDG_", "CLAUDE_", "CODEX_", "OPENCLAW_", "HERMES_", "OPENCODE_", "GEMINI_", "NO_COLOR")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test gets an empty home and an empty crontab, and never sees those of the machine."""
    folder, programs = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("bin")
    for name in [name for name in os.environ if name.startswith(_AGENT_VARIABLES)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.setenv("PATH", f"{programs}{os.pathsep}{os.environ['PATH']}")
    # Failing stand-ins, so that no test can reach a real agent.
    for name in ("crontab", "openclaw", "hermes", "claude", "codex", "opencode", "gemini"):
        (programs / name).write_text("#!/bin/sh\nexit 1\n")
        (programs / name).chmod(0o755)
    monkeypatch.chdir(tmp_path_factory.mktemp("work"))
    return folder


@pytest.fixture
def program(home):
    """Replaces a stand-in with a shell script."""

    def write(name, script):
        with open(os.path.join(os.environ["PATH"].split(os.pathsep)[0], name), "w") as file:
            file.write(f"#!/bin/sh\n{script}\n")

    return write


@pytest.fixture(autouse=True)
def time_zone(monkeypatch):
    def choose(zone):
        monkeypatch.setenv("TZ", zone)
        time.tzset()

    choose("UTC")
    return choose
