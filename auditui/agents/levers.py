"""Turns a remedy into exact steps. The levers here suit any agent; each agent's subclass adds its own."""

import posixpath
import re
import shlex
from collections.abc import Callable
from typing import Any

from auditui.agents import scripts
from auditui.model import remedies as r
from auditui.model.job import Job, JobSource
from auditui.model.setup import Install
from auditui.model.steps import (
    DeleteText,
    EditCrontab,
    Manual,
    MoveText,
    Recipe,
    ReplaceText,
    SetKey,
    Step,
    WriteScript,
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

    def in_folder(self, job: Job) -> str:
        return f"cd {shell_path(job.cwd)} && " if job.cwd else ""

    def add_flags(self, job: Job, *flags: str) -> Recipe | None:
        if job.source not in (JobSource.CRONTAB, JobSource.UNKNOWN):
            return None
        words = shlex.join(flags)
        if job.source is JobSource.UNKNOWN:
            return Recipe([Manual(f"Add these flags where the job calls `{self.headless}`:", words)])
        call = job.call
        for flag in (flag for flag in flags if flag in ("--model", "--effort", "--variant", "--tools", "--agent")):
            names = "--model|-m" if flag == "--model" else flag
            call = re.sub(rf"""\s(?:{names})[ =]("[^"]*"|'[^']*'|\S+)""", "", call)
        return self._edit(job, job.call, f"{call} {words}")

    def add_variable(self, job: Job, assignment: str) -> Recipe | None:
        if job.source is JobSource.CRONTAB:
            return self._edit(job, job.call, f"env {assignment} {job.call}")
        return Recipe([Manual("Set this for the job:", assignment)]) if job.source is JobSource.UNKNOWN else None

    def _edit(self, job: Job, old: str, new: str, script: WriteScript | None = None) -> Recipe:
        wrapper = job.wrapper if old == job.call else ""
        edit = EditCrontab(old, new, job.call if wrapper else job.line, wrapper)
        return Recipe([script, edit] if script else [edit])

    def _with_script(self, job: Job, purpose: str, text: str, *, keep_call: bool) -> Recipe | None:
        script = WriteScript(f"~/.local/bin/{scripts.script_name(job, purpose)}", text)
        call = shell_path(script.file)
        if job.source is JobSource.CRONTAB:
            return self._edit(job, job.call, f"{call} && {job.call}" if keep_call else call, script)
        if job.source is JobSource.UNKNOWN:
            how = "Put this in front of" if keep_call else "Run this instead of"
            return Recipe([script, Manual(f"{how} the job's call of `{self.headless}`:", call + " &&" * keep_call)])
        if keep_call:
            return None
        line = f"{job.schedule.cron or '0 * * * *'} {call}"
        return Recipe([script, Manual(f"Delete the task {code(job.name)}, and add this with `crontab -e`:", line)])

    def job_text(self, remedy: r.JobText) -> Recipe | None:
        return self._with_script(remedy.job, "say", scripts.say(remedy.text), keep_call=False)

    def job_script(self, remedy: r.JobScript) -> Recipe | None:
        text = scripts.report_changes(remedy.command, remedy.job.cwd)
        return self._with_script(remedy.job, "watch", text, keep_call=False)

    def job_precheck(self, remedy: r.JobPrecheck) -> Recipe | None:
        return self._with_script(remedy.job, "changed", scripts.guard(remedy.command, remedy.job.cwd), keep_call=True)

    def job_interval(self, remedy: r.JobInterval) -> Recipe | None:
        job = remedy.job
        schedule = scripts.slower_cron(job.schedule.cron, remedy.minutes)
        if job.source is not JobSource.CRONTAB:
            return Recipe([Manual(f"Schedule the task {code(job.name)} every {remedy.minutes} minutes instead.")])
        return self._edit(job, job.line.split()[0] + " ", schedule.split()[0] + " ") if schedule else None

    def job_model(self, remedy: r.JobModel) -> Recipe | None:
        return self.add_flags(remedy.job, "--model", remedy.model)

    def job_pause(self, remedy: r.JobPause) -> Recipe | None:
        minute = remedy.job.line.partition(" ")[0]
        return self._edit(remedy.job, minute, f"# {minute}") if remedy.job.source is JobSource.CRONTAB else None
