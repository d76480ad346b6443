"""Fixes made straight from their steps, with no audit behind them."""

import os
import shutil
import subprocess
from types import SimpleNamespace

import pytest

from auditui.agents.text_levers import TextLevers
from auditui.apply import journal, undo
from auditui.apply.applier import Applier
from auditui.model.setup import Install
from auditui.model.steps import FileStep, MoveText, Passage, Recipe
from auditui.scan.disk import Disk
from auditui.text import blocks

posix_only = pytest.mark.skipif(os.name == "nt", reason="it needs sh, file modes or symlinks")


def offer(home, *steps, name="check-1", validator=(), agent="hermes", is_copy=False, **install_fields):
    install = Install(agent, f"~/.{agent}", **install_fields)
    levers = TextLevers(install, Disk(home, None if is_copy else {}))
    edited = {step.file for step in steps if isinstance(step, FileStep)}
    fix = SimpleNamespace(
        id=name,
        title=f"The fix {name}",
        agent=agent,
        by_hand=False,
        files={file: levers.file_digest(file) for file in edited},
        target=SimpleNamespace(changes=[]),
    )
    return SimpleNamespace(
        fix=fix,
        recipe=Recipe(list(steps), validator=list(validator)),
        proposal=SimpleNamespace(job=None),
        scope=SimpleNamespace(install=install, levers=levers),
    )


def make(home, *steps, **options):
    """Applies the steps as one fix, and gives its record."""
    Applier(None).apply(offer(home, *steps, **options))
    return journal.records()[-1]


def undo_whole(record):
    undone = undo.undo(record)
    assert undone.is_whole, undone
    return undone


def read(path):
    return path.read_text(encoding="utf-8-sig")


def append(path, text):
    path.write_bytes(path.read_bytes() + text.encode())


def passages(text, *titles):
    chosen = [block for block in blocks.split(text) if block.title in titles]
    return [Passage(block.title, block.first_line, block.last_line, block.digest) for block in chosen]


def move(home, *titles, file="NOTES.md", to="NOTES.reference.md"):
    return MoveText(f"~/{file}", passages(read(home / file), *titles), f"~/{to}", f"Read {to} for {titles[0]}.")


def snapshot(folder):
    """Every folder, and every file's bytes and permissions."""
    return {
        path.relative_to(folder).as_posix(): (path.read_bytes(), path.stat().st_mode) if path.is_file() else None
        for path in folder.rglob("*")
    }


def git(folder, *arguments):
    if not shutil.which("git"):
        pytest.skip("it needs git")
    return subprocess.run(["git", "-C", folder, *arguments], check=True, capture_output=True, text=True).stdout


def repository(folder, *tracked):
    git(folder, "init", "--quiet")
    if tracked:
        git(folder, "add", "--force", *tracked)


def seen_by_git(folder):
    """The files that `git add --all` would pick up."""
    return git(folder, "ls-files", "--others", "--exclude-standard", "-z").split("\0")[:-1]
