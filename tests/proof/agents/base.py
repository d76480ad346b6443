"""What the drivers have in common."""

import shutil
import subprocess

from auditui.agents.nested import merged
from tests.proof.bench import HOME, Bench, put

PROJECT = HOME / "atlas"
_MCP_BIN = "/opt/agents/npm/mcp/node_modules/.bin"
SERVERS = {
    "github": {"command": f"{_MCP_BIN}/mcp-server-github", "args": []},
    "playwright": {"command": f"{_MCP_BIN}/playwright-mcp", "args": []},
    "filesystem": {"command": f"{_MCP_BIN}/mcp-server-filesystem", "args": [str(PROJECT)]},
}


class Agent(Bench):
    name = ""
    settings_file = ""
    crontab = None
    silence = "NO_REPLY"
    mcp_call = {}
    """A call of the server `filesystem`."""
    side_plays = {}
    """Answers to the requests that the agent makes for itself."""

    def __init__(self, settings=None, *, wasteful=False):
        """A wasteful set-up has idle servers and skills, and context files that repeat each other."""
        PROJECT.mkdir()
        subprocess.run(["git", "init", "-q"], cwd=PROJECT, check=True)
        self.start_model(self.side_plays)
        self.settings = self.plain_settings()
        if wasteful:
            self.settings = merged(self.settings, self.make_wasteful())
        self.configure(settings or {})
        self.start()

    def configure(self, more):
        self.settings = merged(self.settings, more)
        put(self.settings_file, self.settings)

    def script(self, plays):
        put("plays.json", self.side_plays | plays)

    def recorded(self, work):
        """The requests of a piece of work, which starts with an empty cache."""
        put("forget", "")
        before = len(self.rows())
        work()
        return self.rows()[before:]

    def chat(self, *prompts):
        """The requests of one new session."""

        def talk():
            for number, prompt in enumerate(prompts):
                self.say(prompt, is_first=number == 0)

        return self.recorded(talk)

    def tick(self, job):
        """The requests of one tick of a job's schedule."""
        return self.recorded(lambda: self.run_job(job))

    def forget_prechecks(self):
        """Their next tick is as their first."""
        for memory in [*HOME.glob(".*/scripts/*.memory"), *HOME.glob(".local/state/auditui-jobs/*")]:
            shutil.rmtree(memory)

    # What each driver adds

    def plain_settings(self):
        raise NotImplementedError

    def make_wasteful(self):
        """Writes the files, and returns the settings."""
        raise NotImplementedError

    def start(self):
        """Starts its gateway, if it has one."""

    def follow(self, printed):
        """Does what auditui's output leaves to the user: pastes a crontab line, or restarts."""
        raise NotImplementedError

    def shell(self, command):
        """A call of its shell tool."""
        raise NotImplementedError

    def say(self, prompt, *, is_first):
        raise NotImplementedError

    def add_job(self, name, schedule, prompt):
        raise NotImplementedError

    def run_job(self, name):
        """Fails if the run does."""
        raise NotImplementedError

    def told(self):
        """All that jobs have delivered."""
        raise NotImplementedError
