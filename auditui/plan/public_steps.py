"""A step as an export may show it: without a job's prompt, its commands, or anything shaped like a secret."""

from msgspec.structs import replace

from auditui.model.job import Job
from auditui.model.steps import Manual, ReplaceText, RunCommand, Step, WriteScript
from auditui.text.mask import for_screen, one_line
from auditui.wording import say

_LONGEST_WORD = 200


def _is_public(argv: list[str], job: Job | None) -> bool:
    """Our own flags and values pass, and so does the job's id. Its prompt does not, nor what masking would change."""
    prompt = job.prompt.strip() if job else ""
    words = [word for word in argv if not job or word != job.id]
    if prompt and any(prompt in word for word in words):
        return False
    return all(one_line(word, _LONGEST_WORD) == word for word in words)


def public_step(step: Step, job: Job | None) -> Step:
    match step:
        case WriteScript():
            return replace(step, text="")
        case RunCommand() if not _is_public(step.argv, job):
            return Manual(say("step.private-command"))
        case RunCommand() if not _is_public(step.undo, job):
            return replace(step, undo=[])
        case ReplaceText():
            return replace(step, old=for_screen(step.old), new=for_screen(step.new))
    return step
