"""Writing a file that the user names, and opening one in their editor."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

from textual.app import App, SuspendNotSupported

from auditui.apply import commands
from auditui.audit import Audit
from auditui.history import store
from auditui.model.errors import AuditError
from auditui.model.fixes import Fix
from auditui.model.quotes import Place, Quote
from auditui.tui.background import complain, in_background, tell
from auditui.tui.dialogs import Ask, Confirm
from auditui.wording import say

_USUAL_EDITORS = ("editor", "nano", "vi", "notepad")
_TAKE_A_LINE = ("editor", "nano", "vi", "vim", "nvim", "emacs", "micro", "kak")
"""Editors that open at the line given as `+12`."""


def export(
    app: App[Any], question: str, name: str, content: Callable[[], str], then: Callable[[], object] | None = None
) -> None:
    """Asks where to write, and asks again before it overwrites."""

    def written(path: Path) -> None:
        tell(app, say("notice.wrote", path=str(path)))
        if then:
            then()

    def write(path: Path) -> None:
        in_background(app, lambda: store.write(path, content().encode("utf-8", "replace")), written)

    def named(answer: str | None) -> None:
        if not answer:
            return
        path = Path(os.path.expanduser(answer))
        if os.path.isdir(path):
            path /= name
        if os.path.exists(path):
            app.push_screen(Confirm(say("dialog.overwrite", path=str(path))), lambda yes: write(path) if yes else None)
        else:
            write(path)

    app.push_screen(Ask(question, f"./{name}"), named)


def file_of(fix: Fix) -> Place | None:
    """The lines that a fix is about, or else the first file that it edits."""
    quoted = (fact.place for fact in fix.facts if fact.place and fact.place.file)
    edited = (Place(fix.agent, file=name) for name in fix.files)
    return next(quoted, None) or next(edited, None)


def edit(app: App[Any], audit: Audit, place: Place) -> None:
    in_background(app, lambda: audit.quote(place), lambda quote: open_in_editor(app, quote))


def open_in_editor(app: App[Any], quote: Quote) -> None:
    try:
        command = _editor_command(quote)
        with app.suspend():
            problem = _run(command)
    except SuspendNotSupported:
        problem = say("notice.no-suspend", path=quote.path)
    except AuditError as error:
        problem = str(error)
    if problem:
        complain(app, problem)


def _run(command: list[str]) -> str:
    """Returns what went wrong. An error that passed through `suspend` would leave the terminal unusable."""
    try:
        subprocess.run(command, check=False)
    except OSError as error:
        return say("notice.editor-failed", editor=command[0], cause=error.strerror)
    return ""


def _editor_command(quote: Quote) -> list[str]:
    if not quote.line:
        raise AuditError(say("notice.database", path=quote.path))
    chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ""
    try:
        words = shlex.split(chosen, posix=os.name == "posix")
    except ValueError as error:
        raise AuditError(say("notice.editor-failed", editor=chosen, cause=str(error))) from None
    name, *options = words or [next(filter(shutil.which, _USUAL_EDITORS), "")]
    program = name.strip('"')
    if not commands.is_installed([program]):
        raise AuditError(say("notice.no-editor", path=quote.path))
    if Path(program).stem in _TAKE_A_LINE:
        options.append(f"+{quote.line}")
    return commands.startable([program, *options, os.path.abspath(quote.path)])
