"""The scripted model, and its ledger of what each request really held. All of it runs inside the sandbox."""

import json
import socket
import subprocess
import time
from pathlib import Path

HOME = Path("/home/demo")
KITS = Path("/opt/shared/recordings")
MODEL_PORT = 8399
MODEL_URL = f"http://127.0.0.1:{MODEL_PORT}"


def put(name, content):
    path = HOME / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2) + "\n")
    return path


def wait(is_done, what, seconds=240):
    deadline = time.monotonic() + seconds
    while not is_done():
        if time.monotonic() > deadline:
            raise TimeoutError(what)
        time.sleep(0.25)


def sent(rows):
    """All that these requests of the ledger held."""
    return "".join((HOME / f"dump/{row['id']}.json").read_text() for row in rows)


def _is_listening():
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", MODEL_PORT)) == 0


class Bench:
    ledger = HOME / "ledger.jsonl"

    def start_model(self, plays):
        put("plays.json", plays)
        self.ledger.touch()
        command = ["/opt/agents/py312/bin/python", Path(__file__).with_name("model.py"), str(MODEL_PORT)]
        subprocess.Popen(command, stderr=(HOME / "model.log").open("w"))
        wait(_is_listening, "the scripted model")

    def rows(self):
        return [json.loads(line) for line in self.ledger.read_text().splitlines()]
