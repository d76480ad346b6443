"""Fills in the scripts that a fix writes. They are templates with `{{name}}` in place of each value."""

import re
import shlex
from pathlib import Path

from auditui.jobs.precheck import WakeRules, wake_rules
from auditui.model.errors import Refused
from auditui.model.job import Job
from auditui.text.mask import one_line
from auditui.text.size import digest
from auditui.text.words import shell_path
from auditui.wording import say

OUR_SCRIPT = re.compile(r"-[0-9a-f]{8}-(?:precheck|send)\.sh$")
PRECHECK_MARK = "# An auditui pre-check"
SENDER_MARK = "# An auditui sender"
"""A script's name outlives its undo, so what it does is told by these."""
HANDED_OVER = re.compile(r"\[Pre-check of job (\w+)\]")
"""How the text starts that a pre-check hands to the model."""
_TEMPLATES = Path(__file__).with_name("templates")
_SLUG_CHARS = 24
_HASH_CHARS = 8


def script_stem(job: Job) -> str:
    """The start of the names of this job's own files."""
    slug = re.sub(r"[^a-z0-9]+", "-", one_line(job.name).lower())[:_SLUG_CHARS].strip("-")
    return f"{slug or 'job'}-{digest(job.id)[:_HASH_CHARS]}"


def render(template: Path, **values: object) -> str:
    """Each value must be quoted already, for the template's language."""
    text = template.read_text(encoding="utf-8")
    return re.sub(r"\{\{(\w+)\}\}", lambda name: str(values[name[1]]), text)


def required_wake_rules(job: Job, sleep_minutes: int) -> WakeRules:
    rules = wake_rules(job.schedule, sleep_minutes)
    if rules is None:
        raise Refused(say("job-refused.unknown-schedule"))
    return rules


def precheck_core(job: Job, command: str, folder: str, memory: str, sleep_minutes: int) -> str:
    """The settings and functions that all pre-checks in the shell have. An empty folder is the current one."""
    rules = required_wake_rules(job, sleep_minutes)
    return render(
        _TEMPLATES / "precheck-core.sh",
        job=shlex.quote(job.id),
        command=shlex.quote(command),
        folder=shell_path(folder or "."),
        memory=shell_path(memory),
        zone=shlex.quote(job.schedule.zone),
        windows=shlex.quote(" ".join(f"{window.start}-{window.end}" for window in rules.windows)),
        longest_sleep=rules.longest_sleep_seconds,
    )


def precheck_wrapper(core: str, quiet_reply: str) -> str:
    return render(_TEMPLATES / "precheck-wrapper.sh", core=core, quiet_reply=shlex.quote(quiet_reply.strip()))


def text_sender(text: str) -> str:
    return render(_TEMPLATES / "send-text.sh", text=shlex.quote(text))


def output_sender(command: str, folder: str, silence: str = "") -> str:
    """`silence` is printed in place of no output."""
    return render(
        _TEMPLATES / "send-output.sh",
        command=shlex.quote(command),
        folder=shell_path(folder or "."),
        silence=shlex.quote(silence),
    )
