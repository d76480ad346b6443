"""Who names a tool, a server or a skill. What is named stays, whether or not it was used in the period."""

import re
from collections.abc import Iterable

from auditui.checks.scope import Scope
from auditui.model.job import Job

_SEPARATOR = r"[-_. ]?"


def _pattern(names: Iterable[str]) -> re.Pattern[str]:
    """A name in any case and with any separators, except as part of a longer word or of a web address."""
    spellings = [_SEPARATOR.join(map(re.escape, re.split(r"[-_. ]+", name.strip("-_. ")))) for name in names if name]
    any_of = "|".join(spellings) or "(?!)"
    return re.compile(rf"(?<![a-z0-9])(?:{any_of})(?![a-z0-9]|\.(?:com|org|io|dev|net)\b)", re.IGNORECASE)


def is_named_in(text: str, *names: str) -> bool:
    return bool(_pattern(names).search(text))


def instructions_of(scope: Scope, job: Job) -> str:
    """All that a job is told: its prompt, its checklist, and the skills that those name."""
    told = "\n".join([job.prompt, job.checklist or "", *job.skills])
    skills = (skill.text for name, skill in scope.install.skills.items() if is_named_in(told, name))
    return "\n".join([told, *skills])


class Reliance:
    def __init__(self, scope: Scope) -> None:
        self._texts = {
            job.name: "\n".join([instructions_of(scope, job), *(job.tools or [])]) for job in scope.live_jobs
        }
        self._texts |= {path: file.text for path, file in scope.install.files.items()}
        self._skills = scope.install.skills
        self._hooks = scope.install.hooks
        prompts = {run.prompt for run in scope.ledger.runs.examples_of(scope.runs)}
        self._prompts = "\n".join(prompts)

    def who_names(self, names: list[str], *, except_skills: Iterable[str] = ()) -> str | None:
        """The job or file that does; empty when only a prompt does, and None when nothing does."""
        pattern = _pattern(names)
        skipped = set(except_skills)
        texts = self._texts | {skill.path: skill.text for name, skill in self._skills.items() if name not in skipped}
        texts |= {hook.file: hook.command for hook in self._hooks if pattern.search(hook.command)}
        for owner, text in texts.items():
            if pattern.search(text):
                return owner
        return "" if pattern.search(self._prompts) else None


def jobs_with_no_runs(scope: Scope) -> list[str]:
    """Enabled jobs of which the logs cannot say what they need."""
    seen = {scenario.job.id for scenario in scope.scenarios if scenario.job}
    return [job.name for job in scope.live_jobs if job.id not in seen]
