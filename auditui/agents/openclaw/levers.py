"""OpenClaw's levers. Its schema is strict and differs by version, and an unknown key stops the gateway."""

import json
import posixpath
import shlex
from typing import Any

from auditui.agents import scripts
from auditui.agents.base import dig, number, string, strings, table
from auditui.agents.context import version_of
from auditui.agents.levers import Levers
from auditui.model import remedies as r
from auditui.model.job import Job
from auditui.model.steps import Manual, Recipe, RunCommand, SetKey, Step, WriteScript
from auditui.model.usage import Kind
from auditui.text.words import shell_path

_TRIGGER = """\
const result = await exec({{ command: {command} }});
const text = `${{result?.exitCode ?? ""}} ${{result?.aggregated ?? ""}}`;
let seen = 0;
for (const character of text) seen = (seen * 31 + character.codePointAt(0)) % 4294967291;
json({{ fire: seen !== trigger.state?.seen, state: {{ seen }} }});
"""


class OpenClawLevers(Levers):
    after_file_edit = ""
    saver_commands = {
        "caveman": "npx -y github:JuliusBrussee/caveman -- --only openclaw",
        "ponytail": "clawhub install ponytail",
    }

    @property
    def _is_current(self) -> bool:
        return self.install.settings["storage"] == "sqlite"

    @property
    def _program(self) -> list[str]:
        folder = posixpath.basename(self.install.root)
        return (
            ["openclaw", "--profile", folder.removeprefix(".openclaw-")]
            if folder.startswith(".openclaw-")
            else ["openclaw"]
        )

    def _since(self, *version: int) -> bool:
        return self._is_current or version_of(self.install.version) >= version

    def _set(self, values: list[tuple[list[Any], Any]]) -> Recipe:
        steps: list[Step] = []
        for key, value in values:
            current: Any = self.install.config
            path = ""
            for part in key:
                if isinstance(part, dict):
                    position = next(n for n, entry in enumerate(current) if dig(entry, "id") == part["id"])
                    current, path = current[position], f"{path}[{position}]"
                else:
                    current, path = (
                        dig(current, part),
                        f"{path}[{json.dumps(part)}]" if "." in part else f"{path}.{part}",
                    )
            verb = ["unset", path[1:]] if value is None else ["set", path[1:], json.dumps(value), "--strict-json"]
            if current != value:
                steps.append(SetKey(self.install.config_file, key, value, via=[*self._program, "config", *verb]))
        return Recipe(steps, validator=[*self._program, "config", "validate"], done=not steps)

    def _default(self, *key: str, to: Any) -> Recipe:
        return self._set([(["agents", "defaults", *key], to)])

    def _beat(self, job: Job, key: str, value: Any) -> Recipe:
        return self._set([([*job.raw["key"], key], value)])

    def _edit(self, job: Job, flags: list[str], undo: list[str], script: WriteScript | None = None) -> Recipe | None:
        if job.builtin or not job.raw or job.kind is Kind.HEARTBEAT:
            return None
        edit = [*self._program, "cron", "edit", job.id]
        step = RunCommand([*edit, *flags], [*edit, *undo])
        return Recipe([script, step] if script else [step], "The gateway must be running; the edit applies at once.")

    def _edit_turn(
        self, job: Job, flags: list[str], undo: list[str], script: WriteScript | None = None
    ) -> Recipe | None:
        return self._edit(job, flags, undo, script) if dig(job.raw, "payload", "kind") == "agentTurn" else None

    def defer_schemas(self, _: r.DeferSchemas) -> Recipe | None:
        return self._set([(["tools", "toolSearch"], None)])

    def drop_servers(self, remedy: r.DropServers) -> Recipe | None:
        if self._is_current:
            return self._set([(["mcp", "servers", name, "enabled"], False) for name in remedy.names])
        denied = strings(self.install.config, "tools", "deny")
        return self._set(
            [(["tools", "deny"], list(dict.fromkeys([*denied, *(f"{name}__*" for name in remedy.names)])))]
        )

    def filter_servers(self, remedy: r.FilterServers) -> Recipe | None:
        if not self._is_current:
            return None
        keys = {name: [tool.removeprefix(f"{name}__") for tool in tools] for name, tools in remedy.keep.items()}
        return self._set([(["mcp", "servers", name, "toolFilter", "include"], tools) for name, tools in keys.items()])

    def hide_skills(self, remedy: r.HideSkills) -> Recipe | None:
        return self._set([(["skills", "entries", name, "enabled"], False) for name in remedy.names])

    def stop_loops(self, remedy: r.StopLoops) -> Recipe | None:
        # Its guard blocks at the twentieth repeat, so it does nothing for shorter loops.
        return self._set([(["tools", "loopDetection", "enabled"], True)]) if remedy.attempts > 20 else None

    def lower_effort(self, remedy: r.LowerEffort) -> Recipe | None:
        return self._default("thinkingDefault", to=remedy.effort)

    def subagent_model(self, remedy: r.SubagentModel) -> Recipe | None:
        return self._default("subagents", "model", to=remedy.model)

    def stop_chore(self, remedy: r.StopChore) -> Recipe | None:
        return (
            self._set([(["skills", "workshop", "autonomous", "mode"], "off")])
            if remedy.name == "skill review"
            else None
        )

    def status_file(self, remedy: r.StatusFile) -> Recipe | None:
        recipe = super().status_file(remedy)
        if recipe and self._is_current:
            command = f"auditui status --agent openclaw --out {shell_path(self.install.root)}/token-status"
            add = f"openclaw cron add --name token-status --every 15m --no-deliver --command {shlex.quote(command)}"
            recipe.steps[0] = Manual("Add a job that needs no model:", add)
        return recipe

    def job_tools(self, remedy: r.JobTools) -> Recipe | None:
        job, served = remedy.job, [tool for tools in remedy.servers.values() for tool in tools]
        if not self._since(2026, 4) or (served and not self._is_current):  # there, one MCP tool brings in all of them
            return None
        undo = ["--tools", ",".join(job.tools)] if job.tools else ["--clear-tools"]
        return self._edit_turn(job, ["--tools", ",".join([*remedy.tools, *served]) or "read"], undo)

    def job_light(self, remedy: r.JobLight) -> Recipe | None:
        if not self._since(2026, 3):
            return None
        if remedy.job.kind is Kind.HEARTBEAT:
            return self._beat(remedy.job, "lightContext", True)
        return self._edit_turn(remedy.job, ["--light-context"], ["--no-light-context"])

    def job_isolate(self, remedy: r.JobIsolate) -> Recipe | None:
        job = remedy.job
        if job.kind is Kind.HEARTBEAT:
            return self._beat(job, "isolatedSession", True) if self._since(2026, 4) else None
        target = string(job.raw, "sessionTarget")
        if dig(job.raw, "payload", "kind") == "systemEvent":
            undo = ["--session", target, "--system-event", job.prompt]
            return self._edit(job, ["--session", "isolated", "--message", job.prompt], undo)
        return self._edit_turn(job, ["--session", "isolated"], ["--session", target])

    def job_interval(self, remedy: r.JobInterval) -> Recipe | None:
        job, every = remedy.job, f"{remedy.minutes}m"
        if job.kind is Kind.HEARTBEAT:
            return self._beat(job, "every", every)
        if not job.schedule.cron:
            return self._edit(job, ["--every", every], ["--every", f"{round(job.schedule.minutes * 60)}s"])
        slower, zone = (
            scripts.slower_cron(job.schedule.cron, remedy.minutes),
            ["--tz", job.schedule.zone] * bool(job.schedule.zone),
        )
        return self._edit(job, ["--cron", slower, *zone], ["--cron", job.schedule.cron, *zone]) if slower else None

    def job_model(self, remedy: r.JobModel) -> Recipe | None:
        job = remedy.job
        if job.kind is Kind.HEARTBEAT:
            return self._beat(job, "model", remedy.model)
        before = job.model or ("" if self._is_current else self.install.settings["model"])
        return self._edit_turn(job, ["--model", remedy.model], ["--model", before] if before else ["--clear-model"])

    def job_effort(self, remedy: r.JobEffort) -> Recipe | None:
        before = remedy.job.effort or ("" if self._is_current else self.install.settings["effort"] or "high")
        undo = ["--thinking", before] if before else ["--clear-thinking"]
        return self._edit_turn(remedy.job, ["--thinking", remedy.effort], undo)

    def job_pause(self, remedy: r.JobPause) -> Recipe | None:
        job = remedy.job
        return (
            self._beat(job, "every", "0m")
            if job.kind is Kind.HEARTBEAT
            else self._edit(job, ["--disable"], ["--enable"])
        )

    def job_precheck(self, remedy: r.JobPrecheck) -> Recipe | None:
        name = scripts.script_name(remedy.job, "changed").removesuffix(".sh") + ".js"
        script = WriteScript(f"{self.install.root}/scripts/{name}", _TRIGGER.format(command=json.dumps(remedy.command)))
        flags = ["--trigger-script", script.file]
        return self._edit(remedy.job, flags, ["--clear-trigger"], script) if self._is_current else None

    def job_text(self, remedy: r.JobText) -> Recipe | None:
        return self._without_model(remedy.job, "say", scripts.say(remedy.text))

    def job_script(self, remedy: r.JobScript) -> Recipe | None:
        text = scripts.report_changes(remedy.command, remedy.job.cwd, silence="echo NO_REPLY; exit 0")
        return self._without_model(remedy.job, "watch", text)

    def _without_model(self, job: Job, purpose: str, text: str) -> Recipe | None:
        script = WriteScript(f"{self.install.root}/scripts/{scripts.script_name(job, purpose)}", text)
        run = f"sh {shell_path(script.file)}"
        if not self._is_current:
            # These versions have no command jobs, so the system's cron takes over.
            recipe = self._edit_turn(job, ["--disable"], ["--enable"])
            every = job.schedule.cron or (
                f"*/{job.schedule.minutes:.0f} * * * *" if 1 <= job.schedule.minutes < 60 else "0 * * * *"
            )
            script.text = script.text.replace("echo NO_REPLY; ", "")
            add = Manual("Add this with `crontab -e`; cron mails you what it prints:", f"{every} {run}")
            return recipe and Recipe([script, add, *recipe.steps])
        payload = table(job.raw, "payload")
        undo = ["--message", job.prompt, *["--light-context"] * job.light]
        for flag, value in (
            ("--model", job.model),
            ("--thinking", job.effort),
            ("--tools", ",".join(job.tools or [])),
            ("--timeout-seconds", f"{number(payload, 'timeoutSeconds') or ''}"),
        ):
            undo += [flag, value] * bool(value)
        return self._edit_turn(job, ["--command", run], undo, script)
