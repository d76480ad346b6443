"""Schedules the alert as auditui says, inside the sandbox: `python -m tests.proof.alert AGENT`. Writes ~/alert.json.

Each gateway talks to a mock Telegram, so a message counts only when it has really been sent.
"""

import json
import os
import re
import subprocess
import sys
import threading
import time
from datetime import UTC, datetime
from http.server import ThreadingHTTPServer
from pathlib import Path

from tests.proof.bench import HOME, KITS, Bench, put

sys.path.insert(0, str(KITS / "hermes/kit"))
import kit

TICKS = 3
PLAYS = {"Hello": [{"say": "Hello to you."}]}
SETTINGS = ".config/auditui/settings.yaml"
TELEGRAM_PORT = 8398


class Hermes:
    def __init__(self):
        put("case/plays.yaml", PLAYS)
        kit.configure({"model": {"default": "gpt-5.5", **kit.STUB}})
        self.recording = kit.Recording(datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S"))
        put("shims/hermes", f'#!/bin/sh\nexec {" ".join(self.recording.command())} "$@"\n').chmod(0o755)
        os.environ["PATH"] = f"{HOME / 'shims'}:{os.environ['PATH']}"
        self.recording.start_gateway()
        self.recording.say("", "Hello", quiet=2)

    def requests(self):
        return len(kit.read(kit.RUN / "ledger.jsonl").splitlines())

    def tick(self):
        (job,) = self.recording.jobs()
        self.recording.until(job["next_run_at"])
        assert self.recording.jobs()[0]["last_status"] == "ok"


class Telegram(kit.Telegram):
    """OpenClaw sends JSON where the mock reads a form."""

    def do_POST(self):
        kit.parse_qsl = lambda body: json.loads(body or "{}").items()
        super().do_POST()

    def do_GET(self):
        self.do_POST()


class OpenClaw(Bench):
    def __init__(self):
        self.start_model(PLAYS)
        server = ThreadingHTTPServer(("127.0.0.1", TELEGRAM_PORT), Telegram)
        server.handle_error = lambda *_: None
        threading.Thread(target=server.serve_forever, daemon=True).start()
        (HOME / "run").mkdir()
        os.environ |= {"NODE_NO_WARNINGS": "1", "NODE_COMPILE_CACHE": str(HOME / "run/compiled")}
        script = Path(__file__).with_name("alert_bridge.mjs")
        self.bridge = subprocess.Popen(["node", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self._ask("jobs")
        user = {"id": 1001, "is_bot": False, "first_name": "Anna"}
        message = {"message_id": 1, "date": int(time.time()), "text": "Hello", "from": user}
        kit.UPDATES.append({"update_id": 1, "message": message | {"chat": {"id": 1001, "type": "private"}}})
        kit.wait(lambda: any("Hello to you" in text for text in kit.SENT), "the answer in Telegram")

    def _ask(self, *request):
        print(json.dumps(request), file=self.bridge.stdin, flush=True)
        for line in self.bridge.stdout:
            if line.startswith("ANSWER "):
                return json.loads(line.removeprefix("ANSWER "))
            print(line, end="", file=sys.stderr)
        raise EOFError("the gateway stopped")

    def requests(self):
        """Recaps of the chat go to a model at a time of their own."""
        return len([row for row in self.rows() if "previousRecap" not in json.dumps(row)])

    def tick(self):
        self._ask("force", self._job())
        assert self._job()["state"]["lastStatus"] == "ok"

    def _job(self):
        return next(job for job in self._ask("jobs") if job["name"] == "auditui-alert")


def auditui(*arguments):
    command = [sys.executable, "-m", "auditui", *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def messages_of_a_tick(gateway):
    sent = len(kit.SENT)
    gateway.tick()
    time.sleep(2)
    return kit.SENT[sent:]


def main(agent):
    gateway = {"openclaw": OpenClaw, "hermes": Hermes}[agent]()
    commands = re.search(r"```\n(.*?)```", auditui("status", "--schedule"), re.DOTALL)[1]
    subprocess.run(["sh", "-e", "-c", commands], check=True)
    requests = gateway.requests()
    messages = []
    for settings in ("", "budget: {critical_tokens: 1000}", ""):
        put(SETTINGS, settings)
        messages.append([messages_of_a_tick(gateway) for _ in range(TICKS)])
    culprit = next(iter(json.loads(auditui("status", "--format", "json"))["categories"]))
    put("alert.json", {"messages": messages, "culprit": culprit, "model_requests": gateway.requests() - requests})


if __name__ == "__main__":
    main(sys.argv[1])
