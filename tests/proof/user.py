"""Two ways to change an agent: auditui's command line, and one lever by itself."""

import json
import subprocess
import sys
import time
from pathlib import Path

from auditui.agents import AGENTS, discovery
from auditui.apply import files
from auditui.apply.drafts import Drafts
from auditui.model.period import DAY, Period
from auditui.model.steps import EditJob, FileStep, RunCommand
from auditui.scan.cache import Cache
from tests.proof.bench import HOME


class User:
    """Types auditui's commands, and pastes the crontab lines that they print."""

    def __init__(self, agent):
        self._agent = agent
        self._source = ["--agent", agent.name]
        if agent.crontab:
            self._source += ["--crontab", str(agent.crontab)]

    def _run(self, *arguments):
        command = [sys.executable, "-m", "auditui", *arguments]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        with (HOME / "auditui.log").open("a") as log:
            print("$ auditui", *arguments, "\n", done.stdout, done.stderr, file=log)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def report(self):
        """It also saves the audit, for `compare`."""
        return json.loads(self._run("report", "--save", "--format", "json", *self._source))

    def fix(self, check):
        """The one fix of this check, in the plan or outside it."""
        report = self.report()
        plan = report["plan"]
        found = [fix for fix in plan["fixes"] + plan["alternatives"] if fix["check"] == check]
        assert len(found) == 1, [(each["check"], each["title"], each["note"]) for each in report["findings"]]
        return found[0]

    def apply(self, *fixes):
        self._agent.follow(self._run("apply", *(fix["id"] for fix in fixes), "--yes", *self._source))

    def undo(self, fix):
        self._agent.follow(self._run("undo", fix["id"], "--yes"))

    def verdicts(self):
        comparison = json.loads(self._run("compare", "--format", "json", *self._source))
        return {fix["id"]: fix for fix in comparison["fixes"]}


class Levers:
    """For a change that the short logs of a test give auditui no reason to offer."""

    def __init__(self, agent):
        period = Period(time.time() - DAY, time.time() + DAY)
        source = discovery.Source(agents=(agent.name,), period=period, crontab=agent.crontab)
        ((self.install, self.disk),) = discovery.read(source, Cache(HOME / "cache"))
        self.of_settings = AGENTS[agent.name].levers(self.install, self.disk)
        self.of_jobs = AGENTS[agent.name].job_levers(self.install, self.disk)

    def run(self, argv):
        words = [str(self.disk.path(word)) if word.startswith("~/") else word for word in argv]
        done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        assert done.returncode == 0, (argv, done.stdout, done.stderr)

    def carry_out(self, recipe):
        """Returns the edits of a crontab line, which are left to the user."""
        assert recipe.steps
        for change in Drafts(self.disk, [step for step in recipe.steps if isinstance(step, FileStep)]).changes:
            files.write(Path(change.path), change.written, change.mode)
        for step in recipe.steps:
            if isinstance(step, RunCommand):
                self.run(step.argv)
        if recipe.validator:
            self.run(recipe.validator)
        return [step.edit for step in recipe.steps if isinstance(step, EditJob)]

    def undo(self, recipe):
        for step in reversed(recipe.steps):
            if isinstance(step, RunCommand):
                self.run(step.undo)
