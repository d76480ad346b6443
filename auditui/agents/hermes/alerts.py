"""The alert as a job with no agent: Hermes delivers what its script prints, and nothing when it prints nothing."""

import json
import posixpath
import shlex

from auditui.agents.alerts import MINUTES, NAME, AlertJob, powershell_word
from auditui.model.setup import Install
from auditui.text.words import shell_path
from auditui.wording import say

_SCRIPT = f"{NAME}.py"
"""Hermes runs a Python script on every system."""


def alert(install: Install, command: list[str], on_windows: bool) -> AlertJob:
    folder = f"{install.root}/scripts"
    path = f"{folder}/{_SCRIPT}"
    script = f"import subprocess, sys; sys.exit(subprocess.call({json.dumps(command)}))"
    profile = ["-p", posixpath.basename(install.root)] if "/profiles/" in install.root else []
    create = ["hermes", *profile, "cron", "create", f"every {MINUTES}m", "--name", NAME]
    create += ["--no-agent", "--script", _SCRIPT, "--deliver", "origin"]  # with no chat of origin, the home channel
    if on_windows:
        commands = [
            f"New-Item -Force -Path {powershell_word(path)} -Value {powershell_word(script)}",
            "& " + " ".join(map(powershell_word, create)),
        ]
    else:
        commands = [
            f"mkdir -p {shell_path(folder)}",
            f"printf '%s\\n' {shlex.quote(script)} > {shell_path(path)}",
            shlex.join(create),
        ]
    return AlertJob(say("alert.hermes", agent=install.title), commands)
