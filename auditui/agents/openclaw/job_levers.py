"""Changes to a job or a heartbeat of OpenClaw's. Jobs change through its command line, heartbeats in its settings."""

from collections.abc import Sequence
from typing import Any

from auditui.agents.context import version_of
from auditui.agents.job_levers import JobLevers, quiet_reply_question
from auditui.agents.nested import dig, string, strings, table
from auditui.agents.openclaw import precheck
from auditui.agents.openclaw.jobs import CHECKLIST_FILE
from auditui.agents.openclaw.levers import program_for
from auditui.jobs import scripts
from auditui.model.errors import Refused
from auditui.model.job import Job
from auditui.model.period import MINUTE
from auditui.model.schedule import Schedule
from auditui.model.steps import Manual, MoveText, Passage, Recipe, RunCommand, SetKey, Step, WriteScript
from auditui.model.usage import Kind
from auditui.text import blocks
from auditui.text.words import shell_line, shell_path
from auditui.wording import say

_LIGHT_CONTEXT_SINCE = (2026, 3)
_TOOL_LISTS_SINCE = (2026, 4)
_ISOLATED_BEATS_SINCE = (2026, 3, 22)
_TRIGGER_TOOLS = ("exec", "read")
_NO_TASKS = "# No tasks"
"""OpenClaw skips a beat whose checklist has only headings, and still wakes for queued events."""
_PAYLOAD_FLAGS = {"model": "--model", "thinking": "--thinking", "timeoutSeconds": "--timeout-seconds"}
_KEPT_BY_UNDO = {*_PAYLOAD_FLAGS, "kind", "message", "lightContext", "fallbacks", "toolsAllow", "toolsAllowIsDefault"}


class OpenClawJobLevers(JobLevers):
    precheck_repeats = 1

    @property
    def _is_current(self) -> bool:
        """The versions that keep transcripts in SQLite also have command jobs, triggers and the `--clear` flags."""
        return self.install.settings.get("storage") == "sqlite"

    @property
    def _program(self) -> list[str]:
        return program_for(self.install.root)

    def _require(self, version: tuple[int, ...]) -> None:
        if not self._is_current and version_of(self.install.version) < version:
            raise self.no_lever()

    def _cron_edit(self, job: Job) -> list[str]:
        if job.builtin or job.kind is Kind.HEARTBEAT:
            raise self.no_lever()
        if not job.raw:
            raise Refused(say("job-refused.not-found"))
        return [*self._program, "cron", "edit", job.id]

    def _edit(self, job: Job, key: list[str], flags: list[str], undo: list[str], *first: Step) -> Recipe:
        edit = self._cron_edit(job)
        step = RunCommand([*edit, *flags], [*edit, *undo], job.id, key)
        return Recipe([*first, step], say("job-step.gateway-must-run"))

    def _edit_turn(self, job: Job, key: list[str], flags: list[str], undo: list[str], *first: Step) -> Recipe:
        """For what only a job with a turn of its own has."""
        if dig(job.raw, "payload", "kind") != "agentTurn":
            raise self.no_lever()
        return self._edit(job, key, flags, undo, *first)

    def _set_beat(self, job: Job, name: str, value: Any) -> Recipe:
        if job.raw["is_shared"]:
            raise Refused(say("job-refused.shared-heartbeat"))
        old = job.raw["own"].get(name)
        if old == value:
            return Recipe([], done=True)
        step = SetKey(self.install.config_file, [*job.raw["key"], name], value, old=old)
        return Recipe([step], validator=[*self._program, "config", "validate"])

    def _require_own_shell(self, job: Job) -> None:
        if self.install.on_windows:
            raise Refused(say("job-refused.windows"))
        if not precheck.may_call(self.install, job, "exec"):
            raise Refused(say("job-refused.no-exec"))
        if not precheck.runs_any_command_here(self.install, self.disk, job):
            raise Refused(say("job-refused.exec-policy"))

    def _replace_model(self, job: Job, text: str) -> Recipe:
        payload = table(job.raw, "payload")
        if not self._is_current or not job.isolated or not string(job.raw, "delivery", "mode"):
            raise Refused(say("job-refused.delivery-would-change"))
        if self.install.on_windows:
            raise Refused(say("job-refused.windows"))
        if job.gated or not set(payload) <= _KEPT_BY_UNDO:
            raise Refused(say("job-refused.not-exact"))
        script = WriteScript(f"{self.install.root}/scripts/{scripts.script_stem(job)}-send.sh", text)
        flags = ["--command", f"sh {shell_path(script.file)}"]
        return self._edit_turn(job, ["payload", "argv"], flags, _flags_of_its_turn(job), script)

    def send_text(self, job: Job, text: str) -> Recipe:
        return self._replace_model(job, scripts.text_sender(text))

    def send_output(self, job: Job, command: str) -> Recipe:
        self._require_own_shell(job)  # a command job is bound by no policy
        return self._replace_model(job, scripts.output_sender(command, job.cwd, silence="NO_REPLY"))

    def add_precheck(
        self, job: Job, command: str, sleep_minutes: int, quiet_reply: str = "", files: Sequence[str] = ()
    ) -> Recipe:
        if not self._is_current or dig(self.install.config, "cron", "triggers", "enabled") is False:
            raise self.no_lever()
        if job.gated:
            raise Refused(say("job-refused.has-script"))
        if job.raw.get("pacing"):
            raise Refused(say("job-refused.unknown-schedule"))
        if 0 < len(files) <= precheck.MOST_FILES and precheck.may_call(self.install, job, "read"):
            written = precheck.file_trigger(self.install.root, job, files, sleep_minutes)
        else:
            self._require_own_shell(job)
            written = precheck.command_trigger(self.install.root, job, command, sleep_minutes)
        flags = ["--trigger-script", written[-1].file]
        recipe = self._edit_turn(job, ["trigger"], flags, ["--clear-trigger"], *written)
        recipe.question = quiet_reply_question(job, quiet_reply)
        return recipe

    def slow_down(self, job: Job, schedule: Schedule) -> Recipe:
        every = f"{schedule.minutes:g}m"
        if job.kind is Kind.HEARTBEAT and schedule.minutes:
            return self._set_beat(job, "every", every)
        if job.gated:
            raise Refused(say("job-refused.gated"))
        if schedule.minutes and job.schedule.minutes:
            old = f"{round(job.schedule.minutes * MINUTE)}s"
            return self._edit(job, ["schedule", "everyMs"], ["--every", every], ["--every", old])
        if not (schedule.cron and job.schedule.cron):
            raise Refused(say("job-refused.schedule"))
        zone = ["--tz", job.schedule.zone] if job.schedule.zone else []
        # Left to itself, OpenClaw moves a run at the top of each hour by up to five minutes.
        stagger_ms = dig(job.raw, "schedule", "staggerMs")
        stagger = ["--stagger", f"{stagger_ms}ms"] if stagger_ms else ["--exact"]
        flags = ["--cron", schedule.cron, *zone, *stagger]
        return self._edit(job, ["schedule", "expr"], flags, ["--cron", job.schedule.cron, *zone, *stagger])

    def limit_tools(self, job: Job, tools: list[str], servers: dict[str, list[str]]) -> Recipe:
        self._require(_TOOL_LISTS_SINCE)
        if servers and not self._is_current:  # there, one tool of a server brings in all servers
            raise self.no_lever()
        if job.gated and not string(job.raw, "trigger", "script").startswith(precheck.TRIGGER_MARK):
            raise Refused(say("job-refused.own-trigger"))
        wanted = [*tools, *_TRIGGER_TOOLS] if self._is_current else [*tools, "exec"]
        for server, names in servers.items():
            wanted += [f"{server}__{name.removeprefix(f'{server}__')}" for name in names or ["*"]]
        kept = self._within(job, list(dict.fromkeys(wanted)))
        if kept == job.tools:
            return Recipe([], done=True)
        if not kept and not self._is_current:  # there, an empty list means every tool
            raise self.no_lever()
        undo = ["--clear-tools"] if job.tools is None else ["--tools", ",".join(job.tools)]
        return self._edit_turn(job, ["payload", "toolsAllow"], ["--tools", ",".join(kept)], undo)

    def _within(self, job: Job, wanted: list[str]) -> list[str]:
        """What is wanted of the job's present list, and nothing beyond it."""
        if job.tools is None:
            return wanted
        covered = [tool for tool in wanted if precheck.is_listed(tool, job.tools)]
        narrower = [tool for tool in job.tools if precheck.is_listed(tool, wanted)]
        # A group can hold a wanted tool that no entry names.
        groups = [tool for tool in job.tools if tool.startswith("group:")] if covered != wanted else []
        return list(dict.fromkeys([*covered, *narrower, *groups]))

    def drop_context(self, job: Job) -> Recipe:
        self._require(_LIGHT_CONTEXT_SINCE)
        if job.kind is Kind.HEARTBEAT:
            return self._set_beat(job, "lightContext", True)
        return self._edit_turn(job, ["payload", "lightContext"], ["--light-context"], ["--no-light-context"])

    def isolate(self, job: Job) -> Recipe:
        if job.kind is Kind.HEARTBEAT:
            self._require(_ISOLATED_BEATS_SINCE)
            return self._set_beat(job, "isolatedSession", True)
        if dig(job.raw, "payload", "kind") == "systemEvent":
            flags = ["--session", "isolated", "--message", "TEXT", "--announce", "--channel", "CHANNEL", "--to", "CHAT"]
            return Recipe([Manual(say("job-step.own-turn"), shell_line([*self._cron_edit(job), *flags]))])
        undo = ["--session", string(job.raw, "sessionTarget")]
        return self._edit_turn(job, ["sessionTarget"], ["--session", "isolated"], undo)

    def _set_payload(self, job: Job, field: str, value: str, default: str) -> Recipe:
        flag = _PAYLOAD_FLAGS[field]
        old = string(job.raw, "payload", field)
        can_clear = self._is_current and not old  # in older versions, undo gives the field its default
        undo = [f"--clear-{field}"] if can_clear else [flag, old or default]
        if not all(undo):
            raise self.no_lever()
        return self._edit_turn(job, ["payload", field], [flag, value], undo)

    def set_model(self, job: Job, model: str) -> Recipe:
        if job.kind is Kind.HEARTBEAT:
            return self._set_beat(job, "model", model)
        settings = precheck.agent_settings(self.install, job)
        return self._set_payload(job, "model", model, string(settings, "model") or string(settings, "model", "primary"))

    def set_effort(self, job: Job, effort: str) -> Recipe:
        default = string(precheck.agent_settings(self.install, job), "thinkingDefault")
        return self._set_payload(job, "thinking", effort, default)

    def pause(self, job: Job) -> Recipe:
        if job.kind is not Kind.HEARTBEAT:
            return self._edit(job, ["enabled"], ["--disable"], ["--enable"])
        recipe = self._set_beat(job, "every", "0m")
        recipe.question = say("job-question.queued-events")
        return recipe

    def mend_delivery(self, job: Job) -> Recipe:
        flags = ["--announce", "--channel", "CHANNEL", "--to", "CHAT"]
        return Recipe([Manual(say("job-step.openclaw-delivery"), shell_line([*self._cron_edit(job), *flags]))])

    def stop_empty_heartbeat(self, job: Job) -> Recipe:
        if job.kind is not Kind.HEARTBEAT or job.checklist is None:
            raise Refused(say("job-refused.unknown-checklist"))
        if job.prompt:
            raise Refused(say("job-refused.own-prompt"))
        monitor = table(job.raw, "monitor")
        recipe = self._empty_scratch(monitor) if monitor else self._empty_file(job.cwd, job.checklist)
        recipe.question = say("job-question.heartbeat-tasks")
        return recipe

    def _empty_scratch(self, monitor: dict[str, Any]) -> Recipe:
        scratch = [*self._program, "cron", "scratch", monitor["id"]]
        if string(monitor, "scratch").strip():
            return Recipe([Manual(say("job-step.comment-scratch"), shell_line(scratch))])
        step = RunCommand([*scratch, "--set", _NO_TASKS], [*scratch, "--unset"], monitor["id"], ["scratch"])
        return Recipe([step], say("job-step.gateway-must-run"))

    def _empty_file(self, workspace: str, text: str) -> Recipe:
        file = f"{workspace}/{CHECKLIST_FILE}"
        if not self.disk.exists(file):  # with no file, every beat runs
            return Recipe([WriteScript(file, f"{_NO_TASKS}\n")])
        parts = [Passage(CHECKLIST_FILE, part.first_line, part.last_line, part.digest) for part in blocks.split(text)]
        if not parts:
            return Recipe([], done=True)
        notes = "HEARTBEAT-notes.md"
        return Recipe([MoveText(file, parts, f"{workspace}/{notes}", f"{_NO_TASKS}. The former text is in {notes}")])


def _flags_of_its_turn(job: Job) -> list[str]:
    """Those that give a command job its model back, as it is now."""
    payload = table(job.raw, "payload")
    flags = ["--message", job.prompt]
    for field, flag in _PAYLOAD_FLAGS.items():
        if field in payload:
            flags += [flag, str(payload[field])]
    if "fallbacks" in payload:
        flags += ["--fallbacks", ",".join(strings(payload, "fallbacks"))]
    if "lightContext" in payload:
        flags.append("--light-context" if job.light else "--no-light-context")
    return flags
