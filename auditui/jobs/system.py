"""Turns the entries of the system's schedulers into the jobs of one agent."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from auditui.jobs.calls import Call, find_calls, script_dialect
from auditui.jobs.scripts import PRECHECK_MARK, SENDER_MARK
from auditui.jobs.words import VARYING
from auditui.model.entry import CallSyntax, Code, SchedulerEntry, SystemCall
from auditui.model.job import Job, JobSource
from auditui.scan.disk import Disk
from auditui.text import harmless
from auditui.text.size import digest
from auditui.wording import say

ID_CHARS = 12
_NAME_DIGEST_CHARS = 4
_PRINTED_FILE = re.compile(r"""\$\((?:cat\s+|<\s*)["']?([^)"']+?)["']?\s*\)""")
_PROMPT_SUFFIXES = (".md", ".txt", ".prompt")
"""Any other file could hold keys, and stays unopened."""
_SCRIPT_NAME = re.compile(r"(?:.*/)?[^./][^/]*?\.(?:sh|bash|zsh|bat|cmd|ps1)", re.IGNORECASE)
_SHELL_SHEBANG = re.compile(rb"#![^\n]*\b(?:ba|da|z|k)?sh\b")
_SHEBANG_BYTES = 100
_SYSTEM_PROGRAMS = ("/usr/bin/", "/usr/sbin/", "/bin/", "/sbin/", "/usr/lib/")


def job_name(prompt: str) -> str:
    """For a job that is known only by its prompt."""
    return harmless.first_words(prompt) or say("names.unnamed-job", id=digest(prompt)[:_NAME_DIGEST_CHARS])


def system_jobs(entries: Iterable[SchedulerEntry], syntax: CallSyntax, disk: Disk, home: str) -> list[Job]:
    """One job for each call of the agent. `home` is what `~` stands for, where that is known."""
    jobs: dict[str, Job] = {}
    # A job that is on comes first, so that it keeps its id when an older copy of its line is left as a comment.
    for entry in sorted(entries, key=lambda entry: not entry.enabled):
        for job in _Site(entry, syntax, disk, home).jobs():
            while job.id in jobs:
                job.id = digest(job.id + job.prompt)[:ID_CHARS]
            jobs[job.id] = job
    calls = [job.call for job in jobs.values() if job.call]
    users = Counter((call.code.script, call.number) for call in calls if call.entry.enabled)
    for call in calls:
        call.is_shared |= bool(call.code.script) and users[call.code.script, call.number] > 1
    return list(jobs.values())


def open_script(disk: Disk, name: str) -> Code | None:
    """A script's text. Of a file with no suffix, only the first line is read unless it names a shell."""
    path = disk.path(name)
    if path is None or name.startswith(_SYSTEM_PROGRAMS):
        return None
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            is_script = _SCRIPT_NAME.fullmatch(name) or _SHELL_SHEBANG.match(file.read(_SHEBANG_BYTES))
    except OSError:
        return None
    text = disk.text(name) if is_script else None
    return Code(text, script_dialect(name), script=name) if text else None


@dataclass
class _Site:
    """One entry, while it is read."""

    entry: SchedulerEntry
    syntax: CallSyntax
    disk: Disk
    home: str

    def jobs(self) -> list[Job]:
        if self.syntax.program not in self.entry.code.text and not re.search(r"[/\\]|\.\w", self.entry.code.text):
            return []
        calls = find_calls(self.entry.code, self.syntax, self._open)
        numbers = Counter[str]()
        jobs = []
        for call in calls:
            script = call.trail.code.script
            jobs.append(self._job(call, numbers[script], has_siblings=len(calls) > 1))
            numbers[script] += 1
        return jobs

    def _open(self, path: str, folders: tuple[str, ...]) -> Code | None:
        is_path = re.search(r"[/\\]", path) or _SCRIPT_NAME.fullmatch(path)
        return open_script(self.disk, self.disk.name(path, self._folder(folders))) if is_path else None

    def _folder(self, changes: Iterable[str]) -> str:
        folder = self.disk.name(self.entry.folder)
        for change in filter(None, changes):
            folder = self.disk.name(change, folder)
        return folder

    def _job(self, call: Call, number: int, *, has_siblings: bool) -> Job:
        setting = call.trail.setting
        options = call.arguments.options
        folder = self._folder([*setting.folders, *options.get(self.syntax.folder_flag, [])])
        stdin = self.entry.stdin if setting.stdin is None else setting.stdin
        argument = self._with_files(call.arguments.prompt, folder)
        stdin = self._with_files(stdin, folder)
        parts = [stdin, argument] if self.syntax.stdin_first else [argument, stdin]
        output = setting.output or self.entry.output
        ours = "".join(self.disk.text(self.disk.name(path)) or "" for path in call.trail.our_scripts)
        job = Job(
            self._id(call, number, folder, stdin),
            job_name(VARYING.sub("", argument or stdin).strip() or f"{self.syntax.program} in {folder}"),
            self.entry.schedule,
            source=JobSource.CRONTAB,
            enabled=self.entry.enabled,
            prompt="\n".join(filter(None, parts)),
            cwd=folder,
            model="".join(options.get("--model", [])[-1:]),
            gated=setting.is_guarded or self.entry.has_condition or PRECHECK_MARK in ours,
            scripted=SENDER_MARK in ours,
            isolated=not any(flag in options for flag in self.syntax.resume_flags),
            delivery=output.kind,
            destination=digest(f"{output.kind} {output.address}"),
        )
        job.call = self._system_call(call, number, has_siblings=has_siblings)
        return job

    def _system_call(self, call: Call, number: int, *, has_siblings: bool) -> SystemCall:
        user = self.entry.user
        is_another_users = bool(user) and not self.home.endswith(f"/{user}")
        return SystemCall(
            entry=self.entry,
            code=call.trail.code,
            number=number,
            syntax=self.syntax,
            options=call.arguments.options,
            variables=call.trail.setting.variables,
            home=self.home,
            is_indirect=call.trail.is_indirect or is_another_users,
            is_shared=call.trail.setting.is_repeated,
            has_company=call.trail.has_company or has_siblings or self.entry.has_other_commands,
        )

    def _id(self, call: Call, number: int, folder: str, stdin: str) -> str:
        """Saved answers and audits hold these, so it is made from what the call's own text says, and nothing more."""
        code = call.trail.code
        alone = find_calls(replace(code, variables={}), self.syntax) if code.variables else []
        prompt = alone[number].arguments.prompt if number < len(alone) else call.arguments.prompt
        return digest(folder + (self._with_files(prompt, folder) or stdin))[:ID_CHARS]

    def _with_files(self, text: str, folder: str) -> str:
        def read(found: re.Match[str]) -> str:
            name = self.disk.name(found[1], folder)
            return (name.endswith(_PROMPT_SUFFIXES) and self.disk.text(name)) or found[0]

        return _PRINTED_FILE.sub(read, text)
