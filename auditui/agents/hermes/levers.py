"""Hermes's levers. Its `config set` stores lists as strings, so settings are edited in the file."""

from typing import Any

from auditui.agents import scripts
from auditui.agents.base import string
from auditui.agents.hermes.logs import REVIEW
from auditui.agents.levers import Levers
from auditui.model import remedies as r
from auditui.model.job import Job
from auditui.model.steps import Recipe, RunCommand, SetKey, Step, WriteScript

_RESTART = "Restart the gateway, then type `/new` in each chat."
_AT_ONCE = "The gateway picks it up at once."


def _bare(model: str) -> str:
    """Hermes names the provider apart from the model."""
    return model.partition("/")[2] or model


class HermesLevers(Levers):
    after_file_edit = "Type `/new` in each chat: a running session keeps the old text."
    saver_commands = {
        "caveman": "npx -y github:JuliusBrussee/caveman -- --only hermes",
        "ponytail": "hermes plugins install DietrichGebert/ponytail --enable",
        "rtk": "brew install rtk && rtk init --agent hermes",
    }

    def _set(self, values: dict[tuple[str, ...], Any]) -> Recipe:
        return self.configure(values, _RESTART)

    def _field(self, job: Job, name: str, value: Any) -> Recipe | None:
        """`hermes cron edit` has no flag for these."""
        step = SetKey(self.install.jobs_file, ["jobs", {"id": job.id}, name], value)
        return Recipe([step], _AT_ONCE, done=job.raw.get(name) == value) if job.raw else None

    def _cron(
        self, job: Job, flags: list[str], undo: list[str], verbs: tuple[str, str] = ("edit", "edit")
    ) -> Recipe | None:
        profile = ["-p", self.install.root.rpartition("/")[2]] * ("/profiles/" in self.install.root)
        do, back = (["hermes", *profile, "cron", verb, job.id] for verb in verbs)
        return Recipe([RunCommand([*do, *flags], [*back, *undo])], _AT_ONCE) if job.raw else None

    def _with_script(self, job: Job, purpose: str, text: str, *, no_agent: bool) -> Recipe | None:
        name = scripts.script_name(job, purpose)
        undo = ["--agent"] * no_agent + ["--script", string(job.raw, "script")]
        recipe = self._cron(job, ["--no-agent"] * no_agent + ["--script", name], undo)
        if recipe:
            recipe.steps.insert(0, WriteScript(f"{self.install.root}/scripts/{name}", text))
        return recipe

    def drop_servers(self, remedy: r.DropServers) -> Recipe | None:
        return self._set({("mcp_servers", name, "enabled"): False for name in remedy.names})

    def filter_servers(self, remedy: r.FilterServers) -> Recipe | None:
        keep = {
            name: [tool.removeprefix(f"mcp__{name}__").removeprefix(f"mcp_{name}_") for tool in tools]
            for name, tools in remedy.keep.items()
        }
        return self._set({("mcp_servers", name, "tools", "include"): tools for name, tools in keep.items()})

    def defer_schemas(self, _: r.DeferSchemas) -> Recipe | None:
        return self._set({("tools", "tool_search", "enabled"): "on"})

    def hide_skills(self, remedy: r.HideSkills) -> Recipe | None:
        step: Step = SetKey(self.install.config_file, ["skills", "disabled"], remedy.names, extend=True)
        return Recipe([step], _RESTART)

    def cap_results(self, remedy: r.CapResults) -> Recipe | None:
        return self._set(
            {("tool_output", "max_bytes") if remedy.setting == "shell" else ("file_read_max_chars",): remedy.chars}
        )

    def stop_loops(self, _: r.StopLoops) -> Recipe | None:
        guard = "tool_loop_guardrails"
        return self._set({(guard, "hard_stop_enabled"): True, (guard, "hard_stop_after", "exact_failure"): 2})

    def fresh_sessions(self, remedy: r.FreshSessions) -> Recipe | None:
        recipe = super().fresh_sessions(remedy)
        if (
            recipe
            and self.install.settings["session reset"] in ("", "none")
            and self.install.settings["schema"] == "current"
        ):
            daily = self._set({("session_reset", "mode"): "daily", ("session_reset", "at_hour"): 4})
            return Recipe([*daily.steps, *recipe.steps], "Restart the gateway.")
        return recipe

    def lower_effort(self, remedy: r.LowerEffort) -> Recipe | None:
        return self._set({("agent", "reasoning_effort"): remedy.effort})

    def subagent_model(self, remedy: r.SubagentModel) -> Recipe | None:
        return self._set({("delegation", "model"): _bare(remedy.model)})

    def stop_chore(self, remedy: r.StopChore) -> Recipe | None:
        if remedy.name == REVIEW:
            return self._set({("skills", "creation_nudge_interval"): 0, ("memory", "nudge_interval"): 0})
        return (
            self._set({("auxiliary", "title_generation", "enabled"): False})
            if remedy.name == "title generation"
            else None
        )

    def job_text(self, remedy: r.JobText) -> Recipe | None:
        return self._with_script(remedy.job, "say", scripts.say(remedy.text), no_agent=True)

    def job_script(self, remedy: r.JobScript) -> Recipe | None:
        return self._with_script(
            remedy.job, "watch", scripts.report_changes(remedy.command, remedy.job.cwd), no_agent=True
        )

    def job_precheck(self, remedy: r.JobPrecheck) -> Recipe | None:
        asleep = """echo '{"wakeAgent": false}'; exit 0"""
        text = scripts.watch(
            remedy.command, remedy.job.cwd, unchanged=asleep, changed="echo 'It has changed since the last run.'"
        )
        return self._with_script(remedy.job, "changed", text, no_agent=False)

    def job_tools(self, remedy: r.JobTools) -> Recipe | None:
        toolsets = ["browser" if name.startswith("browser_") else name for name in remedy.tools]
        # Without `no_mcp` or a server's name, every server stays.
        return self._field(remedy.job, "enabled_toolsets", [*dict.fromkeys(toolsets), *(remedy.servers or ["no_mcp"])])

    def job_light(self, remedy: r.JobLight) -> Recipe | None:
        # A job always gets SOUL.md; only the project file that `workdir` brings can go.
        folder = string(remedy.job.raw, "workdir")
        return self._cron(remedy.job, ["--workdir", ""], ["--workdir", folder]) if folder else None

    def job_model(self, remedy: r.JobModel) -> Recipe | None:
        return self._field(remedy.job, "model", _bare(remedy.model))

    def job_interval(self, remedy: r.JobInterval) -> Recipe | None:
        schedule = remedy.job.schedule
        slower = scripts.slower_cron(schedule.cron, remedy.minutes) if schedule.cron else f"every {remedy.minutes}m"
        before = schedule.cron or f"every {schedule.minutes:.0f}m"
        return self._cron(remedy.job, ["--schedule", slower], ["--schedule", before]) if slower else None

    def job_pause(self, remedy: r.JobPause) -> Recipe | None:
        return self._cron(remedy.job, [], [], ("pause", "resume"))
