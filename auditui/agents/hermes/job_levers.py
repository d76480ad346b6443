"""Changes to a job of Hermes's. The gateway picks each of them up at once."""

from collections.abc import Sequence
from pathlib import Path

from auditui.agents.hermes.jobs import CRON_FIELDS, jobs_file
from auditui.agents.job_levers import JobLevers, quiet_reply_question
from auditui.agents.nested import string
from auditui.jobs import scripts
from auditui.model.errors import Refused
from auditui.model.job import Job
from auditui.model.schedule import Schedule
from auditui.model.steps import Manual, Recipe, RunCommand, SetKey, WriteScript
from auditui.text.words import shell_line
from auditui.wording import say

_TEMPLATES = Path(__file__).with_name("templates")
_NO_SERVERS = "no_mcp"
_OFF_BY_DEFAULT = ("moa", "homeassistant", "rl")


class HermesJobLevers(JobLevers):
    def _cron(self, verb: str, job: Job) -> list[str]:
        if not job.raw:
            raise Refused(say("job-refused.not-found"))
        folder, _, name = self.install.root.rpartition("/")
        profile = []
        if folder.endswith("/profiles"):
            profile = ["-p", name]
        elif self.disk.exists(f"{self.install.root}/active_profile"):  # which a bare `hermes` would use
            profile = ["-p", "default"]
        return ["hermes", *profile, "cron", verb, job.id]

    def _edit(self, job: Job, key: list[str], flags: list[str], undo: list[str]) -> RunCommand:
        edit = self._cron("edit", job)
        return RunCommand([*edit, *flags], [*edit, *undo], job.id, key)

    def _set_field(self, job: Job, name: str, value: object) -> Recipe:
        """`hermes cron edit` has no flag for these."""
        if not job.raw:
            raise Refused(say("job-refused.not-found"))
        if job.raw.get(name) == value:
            return Recipe([], done=True)
        return Recipe(
            [SetKey(jobs_file(self.install.root), ["jobs", {"id": job.id}, name], value, old=job.raw.get(name))]
        )

    def _feeds_another(self, job: Job) -> bool:
        sources = (other.raw.get("context_from") or () for other in self.install.jobs.values() if other.enabled)
        return any(job.id in ids for ids in sources)

    def _attach(self, job: Job, name: str, text: str, *, replaces_model: bool, memory: str = "") -> Recipe:
        if job.gated:
            raise Refused(say("job-refused.has-script"))
        if job.raw.get("context_from") or self._feeds_another(job):
            raise Refused(say("job-refused.chained"))
        flags = ["--script", name]
        undo = ["--script", ""]
        if replaces_model:
            flags.insert(0, "--no-agent")
            undo.insert(0, "--agent")
        script = WriteScript(f"{self.install.root}/scripts/{name}", text, memory)
        return Recipe([script, self._edit(job, ["script"], flags, undo)])

    def _folder(self, job: Job) -> str:
        """Where the model's commands run. A script always runs on the gateway's own machine."""
        if string(self.install.config, "terminal", "backend") not in ("", "local"):
            raise Refused(say("job-refused.remote-terminal"))
        return job.cwd or "~"

    def send_text(self, job: Job, text: str) -> Recipe:
        stem = scripts.script_stem(job)
        if self.install.on_windows:
            script = scripts.render(_TEMPLATES / "send-text.py.txt", text=repr(text))
            return self._attach(job, f"{stem}-send.py", script, replaces_model=True)
        return self._attach(job, f"{stem}-send.sh", scripts.text_sender(text), replaces_model=True)

    def send_output(self, job: Job, command: str) -> Recipe:
        stem = scripts.script_stem(job)
        if self.install.on_windows:
            values = {"command": repr(command), "folder": repr(self._folder(job))}
            script = scripts.render(_TEMPLATES / "send-output.py.txt", **values)
            return self._attach(job, f"{stem}-send.py", script, replaces_model=True)
        script = scripts.output_sender(command, self._folder(job))
        return self._attach(job, f"{stem}-send.sh", script, replaces_model=True)

    def add_precheck(
        self, job: Job, command: str, sleep_minutes: int, quiet_reply: str = "", files: Sequence[str] = ()
    ) -> Recipe:
        stem = f"{scripts.script_stem(job)}-precheck"
        rules = scripts.required_wake_rules(job, sleep_minutes)
        text = scripts.render(
            _TEMPLATES / "precheck.py.txt",
            job=repr(job.id),
            command=repr(command),
            folder=repr(self._folder(job)),
            quiet_reply=repr(quiet_reply.strip()),
            zone=repr(job.schedule.zone),
            windows=[(window.start, window.end) for window in rules.windows],
            longest_sleep=rules.longest_sleep_seconds,
        )
        memory = f"{self.install.root}/scripts/{stem}.memory"
        recipe = self._attach(job, f"{stem}.py", text, replaces_model=False, memory=memory)
        recipe.question = quiet_reply_question(job, quiet_reply)
        return recipe

    def slow_down(self, job: Job, schedule: Schedule) -> Recipe:
        if job.gated and not job.scripted:
            raise Refused(say("job-refused.gated"))
        old = string(job.raw, "schedule", "expr")
        if schedule.cron and old:
            new = " ".join([schedule.cron, *old.split()[CRON_FIELDS:]])
            key = ["schedule", "expr"]
        elif schedule.minutes and job.schedule.minutes:
            old = f"every {job.schedule.minutes:.0f}m"
            new = f"every {schedule.minutes:.0f}m"
            key = ["schedule", "minutes"]
        else:
            raise Refused(say("job-refused.schedule"))
        return Recipe([self._edit(job, key, ["--schedule", new], ["--schedule", old])])

    def limit_tools(self, job: Job, tools: list[str], servers: dict[str, list[str]]) -> Recipe:
        present = job.tools or []
        # Without `no_mcp` or a server's name, every server stays.
        kept_servers = self._kept_servers(list(servers), present) or [_NO_SERVERS]
        return self._set_field(job, "enabled_toolsets", [*self._kept_toolsets(tools, present), *kept_servers])

    def _kept_toolsets(self, tools: list[str], present: list[str]) -> list[str]:
        """Those of these tools, as far as the job has them now."""
        names = ["browser" if tool.startswith("browser_") else tool for tool in tools]
        toolsets = dict.fromkeys(self.install.traits.toolsets.get(name, name) for name in names)
        is_preset = not present or any(name.startswith("hermes-") or name == "all" for name in present)
        return [name for name in toolsets if name in present or (is_preset and name not in _OFF_BY_DEFAULT)]

    def _kept_servers(self, wanted: list[str], present: list[str]) -> list[str]:
        """The keys of these servers, as far as the job has them now."""
        if _NO_SERVERS in present:
            return []
        keys = {name: server.key or name for name, server in self.install.servers.items()}
        allowed = [key for key in keys.values() if key in present] or list(keys.values())
        return [keys[name] for name in wanted if keys.get(name) in allowed]

    def drop_context(self, job: Job) -> Recipe:
        """A job always gets SOUL.md. Only the project file that `workdir` brings can go."""
        folder = string(job.raw, "workdir")
        if not folder:
            raise self.no_lever()
        step = self._edit(job, ["workdir"], ["--workdir", ""], ["--workdir", job.cwd])
        can_use_folder = job.tools is None or bool(set(job.tools) - {_NO_SERVERS})
        return Recipe([step], question=say("job-question.workdir", folder=job.cwd) if can_use_folder else "")

    def set_model(self, job: Job, model: str) -> Recipe:
        """The logs put the provider in front. A router's own names have a slash too, and keep it."""
        return self._set_field(job, "model", model.removeprefix(f"{job.provider}/"))

    def set_effort(self, job: Job, effort: str) -> Recipe:
        # Older versions pass over the field in silence. A null in it is a sign that Hermes itself wrote it.
        if all(other.raw.get("reasoning_effort", "") is not None for other in self.install.jobs.values()):
            raise self.no_lever()
        return self._set_field(job, "reasoning_effort", effort)

    def pause(self, job: Job) -> Recipe:
        step = RunCommand(self._cron("pause", job), self._cron("resume", job), job.id, ["enabled"])
        return Recipe([step], question=say("job-question.feeds-another") if self._feeds_another(job) else "")

    def mend_delivery(self, job: Job) -> Recipe:
        command = shell_line([*self._cron("edit", job), "--deliver", "PLATFORM:CHAT_ID"])
        return Recipe([Manual(say("job-step.hermes-delivery"), command)])
