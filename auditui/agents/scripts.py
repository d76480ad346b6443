"""Shell text for fixes: scripts that stand in for a model, quoted paths and cron fields."""

import re
import shlex

from auditui.model.job import Job
from auditui.text.size import digest
from auditui.text.words import shell_path


def script_name(job: Job, purpose: str) -> str:
    slug = re.sub(r"[^a-z0-9]+", "-", job.name.lower()).strip("-")[:32].strip("-") or "job"
    return f"{slug}-{digest(job.id)[:4]}-{purpose}.sh"


def say(text: str) -> str:
    return f"#!/bin/sh\nprintf '%s\\n' {shlex.quote(text)}\n"


def watch(command: str, cwd: str, *, unchanged: str, changed: str) -> str:
    """Runs the command, then `unchanged` if its output and status equal the last run's, else `changed`."""
    return "\n".join(
        [
            "#!/bin/sh",
            'seen="$(cd "$(dirname "$0")" && pwd)/$(basename "$0").seen"',
            *([f"cd {shell_path(cwd)} || exit"] if cwd else []),
            f"output=$(bash -c {shlex.quote(command)} 2>&1)",
            """now=$(printf '%s %s' "$?" "$output" | cksum)""",
            f"""if [ "$now" = "$(cat "$seen" 2>/dev/null)" ]; then {unchanged}; fi""",
            """printf '%s' "$now" > "$seen\"""",
            changed,
            "",
        ]
    )


def report_changes(command: str, cwd: str, silence: str = "exit 0") -> str:
    return watch(command, cwd, unchanged=silence, changed="""printf '%s\\n' "$output\"""")


def guard(command: str, cwd: str) -> str:
    """Succeeds only when something changed, for `guard && agent`."""
    return watch(command, cwd, unchanged="exit 1", changed="exit 0")


def slower_cron(expression: str, minutes: int) -> str | None:
    """The same hours and days with a longer step in the minute field; None where that cannot be written."""
    fields = expression.split()
    if len(fields) != 5 or minutes not in (30, 60):
        return None
    return " ".join(["*/30" if minutes == 30 else "0", *fields[1:]])
