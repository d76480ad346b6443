"""Runs an agent's own command."""

import shutil
import subprocess

from auditui.model.errors import AuditError
from auditui.text.mask import one_line
from auditui.text.words import shell_line
from auditui.wording import say

_WAIT_SECONDS = 120
_CAUSE_CHARS = 300
_WORDS_SHOWN = 4
"""Later words can be a job's prompt."""


def is_installed(argv: list[str]) -> bool:
    return bool(argv and shutil.which(argv[0]))


def run(argv: list[str]) -> None:
    program = shutil.which(argv[0])  # this also finds a `.cmd` shim on Windows
    if program is None:
        raise AuditError(say("apply.not-installed", program=argv[0]))
    shown = shell_line(argv[:_WORDS_SHOWN])
    try:
        done = subprocess.run(
            [program, *argv[1:]], stdin=subprocess.DEVNULL, capture_output=True, errors="replace", timeout=_WAIT_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise AuditError(say("apply.too-slow", command=shown, seconds=_WAIT_SECONDS)) from None
    except OSError as error:
        raise AuditError(say("apply.command-failed", command=shown, cause=error.strerror)) from None
    if done.returncode:
        cause = one_line(done.stderr or done.stdout, _CAUSE_CHARS)
        raise AuditError(say("apply.command-failed", command=shown, cause=cause))
