"""Turns a remedy into exact steps. The levers here suit any agent; each agent's subclass adds its own."""

import posixpath
import re
from collections.abc import Callable
from typing import Any

from auditui.model import remedies as r
from auditui.model.setup import Install
from auditui.model.steps import (
    DeleteText,
    Manual,
    MoveText,
    Recipe,
    ReplaceText,
    SetKey,
    Step,
)
from auditui.text.mask import one_line
from auditui.text.words import code, series, shell_path

_POINTER_TOPIC_CHARS = 50


class Levers:
    """A remedy is answered by the method of the same name. No method, or None, means that there is no lever."""

    new_session = "/new"
    after_file_edit = "Start a new session: a running one keeps the old text."
    saver_commands: dict[str, str] = {}

    def __init__(self, install: Install) -> None:
        self.install = install

    def recipe(self, remedy: r.Remedy) -> Recipe | None:
        name = re.sub(r"(?<!^)(?=[A-Z])", "_", type(remedy).__name__).lower()
        lever: Callable[[r.Remedy], Recipe | None] | None = getattr(self, name, None)
        return lever(remedy) if lever else None

    def configure(self, values: dict[tuple[str, ...], Any], then: str = "") -> Recipe:
        """Sets keys of the agent's main settings, leaving out those that already have the value."""
        steps: list[Step] = []
        for key, value in values.items():
            current: Any = self.install.config
            for part in key:
                current = current.get(part) if isinstance(current, dict) else None
            if current != value:
                steps.append(SetKey(self.install.config_file, list(key), value))
        return Recipe(steps, then, done=not steps)

    def reference_folder(self, file: str) -> str:
        """Where moved text goes: a place that the agent does not load by itself."""
        return posixpath.dirname(file) + "/references"

    def trim_file(self, remedy: r.TrimFile) -> Recipe | None:
        file = remedy.file.path
        stem = posixpath.splitext(posixpath.basename(file))[0].lower()
        target = f"{self.reference_folder(file)}/{stem}-{'journal' if remedy.journal else 'details'}.md"
        beside = posixpath.dirname(file) + "/"
        shown = target if remedy.file.memory or "/." in beside else target.removeprefix(beside)
        topics = series(dict.fromkeys(one_line(passage.title, _POINTER_TOPIC_CHARS) for passage in remedy.move))
        pointer = f"Read {shown} only when a task needs: {topics}."
        if remedy.journal:
            pointer = (
                f"The dated journal is in {shown}. Add new entries there, and read it only when asked about the past."
            )
        steps: list[Step] = [MoveText(file, remedy.move, target, pointer)] if remedy.move else []
        return Recipe(steps + ([DeleteText(file, remedy.delete)] if remedy.delete else []), self.after_file_edit)

    def drop_duplicates(self, remedy: r.DropDuplicates) -> Recipe | None:
        return Recipe([DeleteText(file, passages) for file, passages in remedy.copies.items()], self.after_file_edit)

    def drop_import(self, remedy: r.DropImport) -> Recipe | None:
        written = remedy.file.imported_as
        step = ReplaceText(remedy.file.imported_by, f"@{written}", f"{written} (read it only when a task needs it)")
        return Recipe([step], self.after_file_edit)

    def split_skill(self, remedy: r.SplitSkill) -> Recipe | None:
        folder = posixpath.dirname(remedy.skill.path)
        steps: list[Step] = []
        for number, section in enumerate(remedy.sections, 1):
            slug = re.sub(r"\W+", "-", one_line(section.title, 40).lower()).strip("-")
            name = f"references/{number}-{slug}.md"
            pointer = f"- {one_line(section.title, _POINTER_TOPIC_CHARS)}: read {name} when the task needs it."
            steps.append(MoveText(remedy.skill.path, [section], f"{folder}/{name}", pointer))
        return Recipe(steps) if steps else None

    def fresh_sessions(self, _: r.FreshSessions) -> Recipe | None:
        return Recipe(
            [Manual(f"Type `{self.new_session}` whenever you turn to another task or come back after hours.")]
        )

    def status_file(self, _: r.StatusFile) -> Recipe | None:
        folder = f"{self.install.root}/token-status"
        command = f"auditui status --agent {self.install.agent} --out {shell_path(folder)}"
        rule = f"For questions about token usage, read {folder}/latest.md and nothing else."
        return Recipe(
            [
                Manual("Add this model-free job with `crontab -e`:", f"*/15 * * * * {command}"),
                Manual(f"Add one line to the agent's instructions: {code(rule)}"),
            ]
        )

    def install_saver(self, remedy: r.InstallSaver) -> Recipe | None:
        command = self.saver_commands.get(remedy.name)
        return Recipe([Manual("Install it, and change nothing else for a week:", command)]) if command else None


class CrontabLevers(Levers):
    """For agents whose jobs are lines in the system crontab."""

    headless = ""
    """The start of a headless call, after which flags can be added."""
