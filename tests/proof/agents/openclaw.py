"""OpenClaw's gateway. Its scheduler is off, so a job runs only when a test asks for it."""

import json
import os
import subprocess
import threading
import time
from http.server import ThreadingHTTPServer
from pathlib import Path

from tests.proof.agents.base import Agent
from tests.proof.bench import HOME, wait

HEARTBEAT = "heartbeat"
_RECAP = "side: previousRecap"
_SESSION = "agent:main:main"
_OWNER = "1001"
_RELOAD_SECONDS = 10


class OpenClaw(Agent):
    name = "openclaw"
    settings_file = ".openclaw/openclaw.json"
    mcp_call = {"name": "filesystem__list_allowed_directories", "args": {}}
    side_plays = {
        _RECAP: [{"say": "The request was handled."}],
        "side: Pre-compaction memory flush": [{"say": "NO_REPLY"}],
        "heartbeat poll": [{"say": "NO_REPLY"}],
    }

    def __init__(self, settings=None, *, wasteful=False):
        (HOME / "run").mkdir()
        os.environ.update(NODE_NO_WARNINGS="1", NODE_COMPILE_CACHE=str(HOME / "run/compiled"))
        bridge = ["node", Path(__file__).with_name("openclaw_bridge.mjs")]
        self._bridge = subprocess.Popen(bridge, cwd=HOME, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self._delivery = {"mode": "none"}
        super().__init__(settings, wasteful=wasteful)

    def ask(self, *request):
        print(json.dumps(request), file=self._bridge.stdin, flush=True)
        for line in self._bridge.stdout:
            if line.startswith("ANSWER "):
                return json.loads(line.removeprefix("ANSWER "))
            print(line, end="")
        raise EOFError("the gateway stopped")

    def plain_settings(self):
        # The review of skills would come by itself, half a minute after a long turn.
        quiet = {"cron": {"enabled": False}, "skills": {"workshop": {"autonomous": {"mode": "off"}}}}
        return self.ask("baseConfig") | quiet

    def make_wasteful(self):
        return self.ask("plant", False) | self._connect_telegram()

    def _connect_telegram(self):
        """A mock, so that a message counts only when it has really been sent."""
        from tests.proof import alert

        server = ThreadingHTTPServer(("127.0.0.1", alert.TELEGRAM_PORT), alert.Telegram)
        server.handle_error = lambda *_: None
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self._messages = alert.kit.SENT
        self._delivery = {"mode": "announce", "channel": "telegram", "to": _OWNER}
        bot = {"enabled": True, "botToken": "1:stub", "apiRoot": f"http://127.0.0.1:{alert.TELEGRAM_PORT}"}
        return {"channels": {"telegram": bot | {"dmPolicy": "allowlist", "allowFrom": [_OWNER]}}}

    def start(self):
        self.ask("start")

    def follow(self, printed):
        time.sleep(_RELOAD_SECONDS)

    def recorded(self, work):
        """Recaps go to a small model at a time of their own, and are in no transcript."""
        return [row for row in super().recorded(work) if row["play"] != _RECAP]

    def shell(self, command):
        return {"name": "exec", "args": {"command": command}}

    def say(self, prompt, *, is_first):
        if is_first:
            self.ask("send", _SESSION, "/new")
        self.ask("send", _SESSION, prompt)

    def add_job(self, name, schedule, prompt, **payload):
        more = {"schedule": {"kind": "cron", "expr": schedule, "tz": "UTC"}, "delivery": self._delivery}
        return self.ask("rpcJob", name, 0, {"message": prompt, "model": "openai/gpt-5.5", **payload}, more)["id"]

    def job(self, name):
        return next(job for job in self.ask("jobs") if name in (job["name"], job["payload"]["kind"]))

    def patch(self, name, **patch):
        self.ask("rpc", "cron.update", {"id": self.job(name)["id"], "patch": patch})

    def try_job(self, name):
        """Returns its state. A forced run would skip a trigger, so a job that has one is made due."""
        job = self.job(name)
        if job.get("trigger"):
            self.patch(name, state={"nextRunAtMs": int((time.time() - 1) * 1000)})
            self.ask("rpc", "cron.run", {"id": job["id"], "mode": "due"})
            wait(lambda: self._has_run_since(name, job["state"]), f"the trigger of {name}")
        elif job["enabled"]:
            self.ask("force", job)
        return self.job(name)["state"]

    def _has_run_since(self, name, before):
        state = self.job(name)["state"]
        return state.get("triggerEvalCount", 0) > before.get("triggerEvalCount", 0) and not state.get("runningAtMs")

    def run_job(self, name):
        state = self.try_job(name)
        assert state.get("lastStatus") != "error", state

    def told(self):
        return "\n".join(self._messages)
