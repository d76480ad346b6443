"""Hermes's gateway, with a mock Telegram. A job runs only when a test makes it due."""

import sys
import time
from datetime import UTC, datetime

import yaml

from auditui.agents.nested import merged
from tests.proof.agents.base import Agent
from tests.proof.bench import HOME, KITS, wait

_NEVER = "2099-01-01T00:00:00+00:00"


class Hermes(Agent):
    name = "hermes"
    settings_file = ".hermes/config.yaml"
    silence = "[SILENT]"
    mcp_call = {"name": "mcp__filesystem__list_allowed_directories", "args": {}}
    side_plays = {
        "side: \n\nAssistant: ": [{"say": "Everyday questions"}],
        "side: Review the conversation above": [{"say": "Nothing to save."}],
    }

    def __init__(self, settings=None, *, wasteful=False):
        sys.path.insert(0, str(KITS / "hermes/kit"))
        import kit

        class Gateway(kit.Recording):
            """The kit's, without a scripted model of its own."""

            def start_stub(self): ...

            def script(self, override): ...

        self._kit = kit
        self.gateway = Gateway(datetime.now(UTC).isoformat())
        super().__init__(settings, wasteful=wasteful)

    def configure(self, more):
        self.settings = merged(self.settings, more)
        self._kit.configure(self.settings)

    def plain_settings(self):
        return {"model": {"default": "gpt-5.5", "context_length": 1_000_000, **self._kit.STUB}}

    def make_wasteful(self):
        import family

        family.plant(False)
        return yaml.safe_load((HOME / self.settings_file).read_text())

    def start(self):
        self._hold_jobs()
        self.gateway.start_gateway()

    def follow(self, printed):
        self.gateway.stop_gateway()
        self.start()

    def shell(self, command):
        return {"name": "terminal", "args": {"command": command}}

    def say(self, prompt, *, is_first):
        if is_first:
            self.gateway.say("", "/new")
        self.gateway.say("", prompt, quiet=3)

    def add_job(self, name, schedule, prompt):
        return self.gateway.job(name, schedule, prompt, next_run_at=_NEVER)

    def job(self, name):
        return next(job for job in self.gateway.jobs() if job["name"] == name)

    def _hold_jobs(self):
        for job in self.gateway.jobs():
            self.gateway.edit_job(job["name"], next_run_at=_NEVER)

    def try_job(self, name):
        """Returns its record."""
        before = self.job(name)
        if before["enabled"]:
            self.gateway.edit_job(name, next_run_at=datetime.now(UTC).isoformat())
            wait(lambda: self.job(name)["repeat"]["completed"] > before["repeat"]["completed"], f"a run of {name}")
            self._hold_jobs()
            time.sleep(1)  # a run is named by its second
        return self.job(name)

    def run_job(self, name):
        job = self.try_job(name)
        assert job["last_status"] != "error", job

    def told(self):
        return "\n".join(self._kit.SENT)
