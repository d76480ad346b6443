"""A home with system jobs in it, and a stand-in agent that notes how it was called."""

import json
import os
import re
import subprocess
import sys
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from auditui.agents.claude_code.job_levers import ClaudeJobLevers
from auditui.agents.claude_code.jobs import SYNTAX
from auditui.jobs.rewrite import rewrite
from auditui.jobs.schedulers import cron
from auditui.jobs.system import system_jobs
from auditui.model.setup import Install
from auditui.model.steps import EditJob, WriteScript
from auditui.scan.disk import Disk

needs_shell = pytest.mark.skipif(os.name != "posix", reason="it runs POSIX shell scripts")
PROMPT = "Watch the queue"
_STAND_IN = """#!{python} -S
import json, os, sys
call = {{"args": sys.argv[1:], "stdin": sys.stdin.read(), "cwd": os.getcwd(), "key": os.environ.get("KEY")}}
with open({log!r}, "a") as log:
    print(json.dumps(call), file=log)
os.execl("/bin/sh", "sh", {behaviour!r})
"""


def monday(hour=10.0, day=0):
    return datetime(2026, 6, 1, tzinfo=UTC).timestamp() + day * 86_400 + hour * 3600


def put(home, name, text, mode=0o644):
    path = home / name.removeprefix("~/")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    path.chmod(mode)
    return path


def jobs_in(home, entries, syntax=SYNTAX):
    entries = cron.read(entries) if isinstance(entries, str) else entries
    return system_jobs(entries, syntax, Disk(home), home.as_posix())


def job_in(home, entries, syntax=SYNTAX):
    (job,) = jobs_in(home, entries, syntax)
    return job


def levers_of(home, kind=ClaudeJobLevers, **fields):
    return kind(Install("agent", "~/.agent", title="The agent", **fields), Disk(home))


def reading_of(home, root, entries=(), **fields):
    install = Install("agent", root, title="The agent", **fields)
    scanner = SimpleNamespace(since=0)
    return SimpleNamespace(install=install, disk=Disk(home), root=root, entries=list(entries), scanner=scanner)


def write_scripts(home, recipe):
    return [put(home, step.file, step.text, 0o700) for step in recipe.steps if isinstance(step, WriteScript)]


def line_after(home, job, *recipes):
    for recipe in recipes:
        write_scripts(home, recipe)
    edits = [step.edit for recipe in recipes for step in recipe.steps if isinstance(step, EditJob)]
    return rewrite(job, edits)[-1].new


class Machine:
    """Runs crontab lines at a chosen time, with a `claude` that does what it is told."""

    def __init__(self, home):
        self.home = home
        self.log = put(home, "calls.jsonl", "")
        self.time = monday()
        stand_in = _STAND_IN.format(python=sys.executable, log=str(self.log), behaviour=str(home / "behaviour"))
        put(home, "bin/claude", stand_in, 0o755)
        clock = f"#!{sys.executable} -S\nimport os, sys, time\nnow = int(os.environ['NOW'])\n"
        clock += "print(time.strftime(sys.argv[1][1:].replace('%s', str(now)), time.localtime(now)))\n"
        put(home, "bin/date", clock, 0o755)
        (home / "shop").mkdir(exist_ok=True)
        self.behave("echo NO_REPLY")

    def behave(self, script):
        put(self.home, "behaviour", script)

    @property
    def env(self):
        path = f"{self.home}/bin:{os.environ['PATH']}"
        return {"HOME": str(self.home), "PATH": path, "NOW": f"{self.time:.0f}", "TZ": "UTC"}

    def calls(self):
        return [json.loads(row) for row in self.log.read_text().splitlines()]

    def tick(self, line):
        """The agent's call, or None if it was not woken. `self.result` has the line's output and status."""
        command, *stdin = re.split(r"(?<!\\)%", line.split(None, 1 if line.startswith("@") else 5)[-1])
        before = len(self.calls())
        shell = ["/bin/sh", "-c", command.replace("\\%", "%")]
        options = {"cwd": self.home, "env": self.env, "capture_output": True, "text": True}
        self.result = subprocess.run(shell, input="\n".join(stdin), **options)
        self.time += 60
        return next(iter(self.calls()[before:]), None)
