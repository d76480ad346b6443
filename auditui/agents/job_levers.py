"""The changes that can be made to one job. Each agent's subclass gives the exact steps of those that it has."""

from collections.abc import Sequence

from auditui.model.errors import Refused
from auditui.model.job import Job
from auditui.model.schedule import Schedule
from auditui.model.setup import Install
from auditui.model.steps import Recipe
from auditui.scan.disk import Disk
from auditui.wording import say


class JobLevers:
    """A lever raises `Refused`, with the reason, when it cannot make its change exactly."""

    precheck_repeats = 0
    """How many more times its pre-check wakes the model after a change, for want of a way to read the answer."""

    def __init__(self, install: Install, disk: Disk) -> None:
        self.install = install
        self.disk = disk

    def no_lever(self) -> Refused:
        return Refused(say("refused.no-setting", agent=self.install.title))

    def send_text(self, job: Job, text: str) -> Recipe:
        """Deliver this text to the same place at the same times, with no model."""
        raise self.no_lever()

    def send_output(self, job: Job, command: str) -> Recipe:
        """Run this command at the same times and deliver all that it prints, with no model."""
        raise self.no_lever()

    def add_precheck(
        self, job: Job, command: str, sleep_minutes: int, quiet_reply: str = "", files: Sequence[str] = ()
    ) -> Recipe:
        """Wake the model when the command's output changes, and so often that no news waits past `sleep_minutes`.

        `quiet_reply` is the job's own way to say that there is nothing. `files` is set when the command only prints
        those files. The script is made for `job.schedule`, so pass a job that has the slower one if that comes too.
        """
        raise self.no_lever()

    def slow_down(self, job: Job, schedule: Schedule) -> Recipe:
        raise self.no_lever()

    def limit_tools(self, job: Job, tools: list[str], servers: dict[str, list[str]]) -> Recipe:
        """Keep these built-in tools, and these servers. An empty list keeps all of a server's tools."""
        raise self.no_lever()

    def drop_context(self, job: Job) -> Recipe:
        """Run without the context files."""
        raise self.no_lever()

    def isolate(self, job: Job) -> Recipe:
        """Run in a session of its own."""
        raise self.no_lever()

    def set_model(self, job: Job, model: str) -> Recipe:
        """`model` is spelt as the logs would spell it, and is one that this install may use."""
        raise self.no_lever()

    def set_effort(self, job: Job, effort: str) -> Recipe:
        raise self.no_lever()

    def pause(self, job: Job) -> Recipe:
        raise self.no_lever()

    def mend_delivery(self, job: Job) -> Recipe:
        """Give its answer somewhere to go."""
        raise self.no_lever()

    def stop_empty_heartbeat(self, job: Job) -> Recipe:
        """Stop the beats that have no task, and keep whatever else waits for a beat."""
        raise self.no_lever()


def quiet_reply_question(job: Job, quiet_reply: str) -> str:
    """For agents that deliver every answer but their own mark of silence."""
    return say("job-question.quiet-reply") if quiet_reply and job.delivery not in ("", "none") else ""
