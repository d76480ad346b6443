"""Runs an agent's own command."""

import re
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
_BATCH_FILES = (".cmd", ".bat")
_READ_BY_CMD = re.compile(r'["%!^&|<>\r\n]')


def is_installed(argv: list[str]) -> bool:
    return bool(argv and shutil.which(argv[0]))


def startable(argv: list[str]) -> list[str]:
    """With the program's path. Raises `AuditError` unless the program would get exactly these words.

    On Windows, npm installs a program as a batch file. cmd.exe reads its words as code, some even inside quotes.
    """
    name, *words = argv
    program = shutil.which(name)
    if program is None:
        raise AuditError(say("apply.not-installed", program=name))
    sign = _READ_BY_CMD.search(" ".join(words))
    if sign and program.lower().endswith(_BATCH_FILES):
        raise AuditError(say("apply.read-as-code", program=name, sign=repr(sign[0])))
    return [program, *words]


def run(argv: list[str]) -> None:
    command = startable(argv)
    shown = shell_line(argv[:_WORDS_SHOWN])
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", timeout=_WAIT_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise AuditError(say("apply.too-slow", command=shown, seconds=_WAIT_SECONDS)) from None
    except OSError as error:
        raise AuditError(say("apply.command-failed", command=shown, cause=error.strerror)) from None
    if done.returncode:
        cause = one_line(done.stderr or done.stdout, _CAUSE_CHARS)
        raise AuditError(say("apply.command-failed", command=shown, cause=cause))
