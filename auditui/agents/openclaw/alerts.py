"""The alert as a command job: OpenClaw delivers what it prints, and nothing when it prints nothing."""

import json
import posixpath
import shlex
import subprocess

from auditui.agents.alerts import MINUTES, NAME, AlertJob
from auditui.model.setup import Install
from auditui.wording import say


def alert(install: Install, command: list[str], on_windows: bool) -> AlertJob | None:
    if install.settings.get("storage") != "sqlite":  # earlier versions have no command jobs
        return None
    folder = posixpath.basename(install.root)
    profile = ["--profile", folder.removeprefix(".openclaw-")] if folder.startswith(".openclaw-") else []
    arguments = [*profile, "cron", "add", "--name", NAME, "--every", f"{MINUTES}m", "--session", "isolated"]
    arguments += ["--command-argv", json.dumps(command), "--announce"]
    if on_windows:  # after `--%`, PowerShell leaves the quotes of the JSON alone
        line = f"openclaw.cmd --% {subprocess.list2cmdline(arguments)}"
    else:
        line = shlex.join(["openclaw", *arguments])
    return AlertJob(say("alert.openclaw", agent=install.title), [line])
