"""What every agent's bench has in common. All of it runs inside the rig's sandbox."""

import json
import socket
import subprocess
import time
from pathlib import Path

import yaml

from auditui.model.period import Period

HOME = Path("/home/demo")
KITS = Path("/opt/shared/recordings")
MODEL_PORT = 8399
MODEL_URL = f"http://127.0.0.1:{MODEL_PORT}"
MCP_BIN = "/opt/agents/npm/mcp/node_modules/.bin"


def put(name, content):
    path = HOME / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2) + "\n")
    return path


def ticks(first_minutes, minutes):
    """Runs in one round. A job's window is fixed by its first interval, and holds at least two of those."""
    window = 30 if first_minutes <= 10 else max(60, 2 * first_minutes)
    return round(window / minutes)


class Bench:
    """A wasteful set-up, and the same work to run on it again and again."""

    ledger = HOME / "ledger.jsonl"
    crontab = None

    def start_model(self, plays):
        file = put("plays.yaml", yaml.safe_dump(plays, allow_unicode=True, sort_keys=False))
        subprocess.Popen(
            ["stub-model", "--plays", file, "--ledger", self.ledger, "--dump", HOME / "dump"], stderr=subprocess.DEVNULL
        )
        for _ in range(240):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", MODEL_PORT)) == 0:
                    return
            time.sleep(0.25)
        raise TimeoutError("the scripted model did not start")

    def rows(self):
        return [json.loads(line) for line in self.ledger.read_text().splitlines()] if self.ledger.exists() else []

    def recorded(self, work):
        """The requests that a piece of work made."""
        before = len(self.rows())
        work()
        return self.rows()[before:]

    def period(self, since):
        return Period(since, self.now() + 1)

    def now(self):
        return time.time()

    def work(self, only=None):
        """Runs a round, or only one job's part of it. Returns the requests by job name, with "chat" for the rest."""
        raise NotImplementedError

    def prime(self, job):
        """Lets a new pre-check see its first result, as it would once in its life."""

    def failures(self):
        """Jobs whose latest run failed."""
        return []
