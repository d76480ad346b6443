"""The levers of agents whose jobs are calls from the system's scheduler."""

import shlex
from collections.abc import Sequence
from typing import Any

from auditui.agents.job_levers import JobLevers
from auditui.jobs import scripts
from auditui.jobs.rewrite import option_words, rewrite
from auditui.jobs.schedule import in_words
from auditui.model.entry import CallSyntax
from auditui.model.errors import Refused
from auditui.model.job import CallOption, Job, JobEdit, JobSource
from auditui.model.schedule import Schedule
from auditui.model.steps import EditJob, Manual, Recipe, WriteScript
from auditui.wording import say

_SCRIPTS = "~/.local/bin"
_MEMORIES = "~/.local/state/auditui-jobs"
"""Apart from auditui's own folders, so that removing auditui loses no job and no mail."""


class SystemJobLevers(JobLevers):
    syntax: CallSyntax

    def answers_in_plain_text(self, options: dict[str, list[str]]) -> bool:
        """Whether a call with these options takes text on its input, and gives the answer and no more as its output."""
        raise NotImplementedError

    def is_sandboxed(self, job: Job) -> bool:
        """Whether the agent runs this job's commands in a sandbox, which a script would stand outside of."""
        return False

    def settings_for(self, job: Job) -> list[dict[str, Any]]:
        """Weakest first."""
        layers = (layer for layer in self.install.layers if layer.project in ("", job.cwd))
        return [self.install.config, *(layer.data for layer in layers)]

    def by_hand(self, job: Job, change: str) -> Recipe:
        """For a job that the agent itself keeps, and offers no command for."""
        raise self.no_lever()

    def edit(self, job: Job, edit: JobEdit, summary: str) -> Recipe:
        if job.source is JobSource.UNKNOWN:
            return self._edit_unseen(edit, summary)
        if job.call is None:
            raise self.no_lever()
        if not rewrite(job, [edit]):
            return Recipe([], done=True)
        changes_all = job.call.has_company and (edit.pause or edit.schedule)
        question = say("job-question.other-commands") if changes_all else ""
        return Recipe([EditJob(job.id, edit, summary)], question=question)

    def set_options(self, job: Job, *options: CallOption) -> Recipe:
        if not options:
            return Recipe([], done=True)
        flags = [" ".join(option_words(option, joined=option.flag in self.syntax.many_values)) for option in options]
        summary = say("job-step.options", flags=flags)
        return self.edit(job, JobEdit(options=list(options)), summary)

    def set_variable(self, job: Job, name: str, value: str) -> Recipe:
        return self.edit(job, JobEdit(variables={name: value}), say("job-step.variable", name=name, value=value))

    def _edit_unseen(self, edit: JobEdit, summary: str) -> Recipe:
        words = [f"{name}={value}" for name, value in edit.variables.items()]
        for option in edit.options:
            words += option_words(option, joined=option.flag in self.syntax.many_values)
        if edit.wrapper or edit.schedule:
            raise Refused(say("job-refused.not-found"))
        return Recipe([Manual(say("job-step.unseen", program=self.syntax.program, change=summary), shlex.join(words))])

    def _wrap(self, job: Job, script: WriteScript, summary: str) -> Recipe:
        if job.call is None:
            raise Refused(say("job-refused.not-found"))
        if self.install.on_windows:
            raise Refused(say("job-refused.windows"))
        if not self.answers_in_plain_text(job.call.options):
            raise Refused(say("job-refused.not-plain-text"))
        recipe = self.edit(job, JobEdit(wrapper=script.file), summary)
        return Recipe([script, *recipe.steps])

    def _own_folder(self, job: Job) -> str:
        """A wrapper starts in the agent's folder, unless a flag takes the agent elsewhere."""
        if job.call is None or self.syntax.folder_flag not in job.call.options:
            return ""
        if "$" in job.cwd:
            raise Refused(say("job-refused.unknown-folder"))
        return job.cwd

    def _send(self, job: Job, text: str) -> Recipe:
        script = WriteScript(f"{_SCRIPTS}/{scripts.script_stem(job)}-send.sh", text)
        return self._wrap(job, script, say("job-step.sender", file=script.file))

    def send_text(self, job: Job, text: str) -> Recipe:
        return self._send(job, scripts.text_sender(text))

    def send_output(self, job: Job, command: str) -> Recipe:
        recipe = self._send(job, scripts.output_sender(command, self._own_folder(job)))
        recipe.question = self._sandbox_question(job)
        return recipe

    def _sandbox_question(self, job: Job) -> str:
        return say("job-question.sandbox") if self.is_sandboxed(job) else ""

    def add_precheck(
        self, job: Job, command: str, sleep_minutes: int, quiet_reply: str = "", files: Sequence[str] = ()
    ) -> Recipe:
        stem = scripts.script_stem(job)
        memory = f"{_MEMORIES}/{stem}"
        core = scripts.precheck_core(job, command, self._own_folder(job), memory, sleep_minutes)
        script = WriteScript(f"{_SCRIPTS}/{stem}-precheck.sh", scripts.precheck_wrapper(core, quiet_reply), memory)
        recipe = self._wrap(job, script, say("job-step.precheck", file=script.file))
        recipe.question = self._sandbox_question(job)
        return recipe

    def slow_down(self, job: Job, schedule: Schedule) -> Recipe:
        change = say("job-step.schedule", schedule=in_words(schedule))
        if job.source in (JobSource.AGENT, JobSource.SESSION):
            return self.by_hand(job, change)
        if job.gated:
            raise Refused(say("job-refused.gated"))
        return self.edit(job, JobEdit(schedule=schedule), change)

    def isolate(self, job: Job) -> Recipe:
        if job.source in (JobSource.AGENT, JobSource.SESSION):
            return self.by_hand(job, say("job-step.own-session"))
        flags = [flag for flag in self.syntax.resume_flags if job.call is None or flag in job.call.options]
        return self.edit(job, JobEdit(without=flags), say("job-step.without", flags=flags))

    def set_model(self, job: Job, model: str) -> Recipe:
        if job.source is JobSource.AGENT:
            return self.by_hand(job, say("job-step.model", model=model))
        return self.set_options(job, CallOption("--model", model))

    def pause(self, job: Job) -> Recipe:
        if job.source in (JobSource.AGENT, JobSource.SESSION):
            return self.by_hand(job, say("job-step.pause"))
        return self.edit(job, JobEdit(pause=True), say("job-step.pause"))

    def unused_servers(self, job: Job, kept: dict[str, list[str]]) -> list[str]:
        """Those that the job's folder has on, and that it does not need."""
        unused = []
        for name, server in self.install.servers.items():
            projects = server.files or [server.scope]
            if name not in kept and any(not each or f"{job.cwd}/".startswith(f"{each}/") for each in projects):
                unused.append(name)
        return unused


def listed(values: Sequence[str]) -> list[str]:
    """The names in a flag's values, which can be set apart by commas or spaces."""
    return " ".join(values).replace(",", " ").split()
