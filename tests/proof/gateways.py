"""Benches for the agents that run a gateway with jobs of their own. Both start from the rig's wasteful set-ups."""

import json
import os
import shutil
import subprocess
import sys
import time
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import yaml

from tests.proof.bench import HOME, KITS, Bench, put, ticks


class OpenClaw(Bench):
    CHAT = ("Why does the bakery checkout fail?", "Prepare the spring landing page.")

    def __init__(self):
        self.start_model(yaml.safe_load((KITS / "openclaw/wasteful/plays.yaml").read_text()))
        (HOME / "run").mkdir()
        os.environ |= {"NODE_NO_WARNINGS": "1", "NODE_COMPILE_CACHE": str(HOME / "run/compiled")}
        script = Path(__file__).with_name("openclaw_bridge.mjs")
        self.bridge = subprocess.Popen(
            ["node", script], cwd=HOME, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.first_intervals = {name: job["schedule"]["everyMs"] / 60_000 for name, job in self._jobs().items()}

    def _ask(self, *request):
        print(json.dumps(request), file=self.bridge.stdin, flush=True)
        for line in self.bridge.stdout:
            if line.startswith("ANSWER "):
                return json.loads(line.removeprefix("ANSWER "))
            print(line, end="", file=sys.stderr)
        raise EOFError("the gateway stopped")

    def _jobs(self):
        own = (job for job in self._ask("jobs") if "declarationKey" not in job or job["payload"]["kind"] == "heartbeat")
        return {"heartbeat" if "declarationKey" in job else job["name"]: job for job in own}

    def _tick(self, name, times=None):
        job = self._jobs()[name]
        for _ in range(times or ticks(self.first_intervals[name], job["schedule"]["everyMs"] / 60_000)):
            self._when_due(job) if job.get("trigger") else self._ask("force", job)

    def _when_due(self, job):
        """A forced run skips the pre-check, so the job is made due instead."""
        self._ask(
            "rpc", "cron.update", {"id": job["id"], "patch": {"state": {"nextRunAtMs": int(time.time() * 1000) - 1000}}}
        )
        before = self._jobs()[job["name"]]["state"].get("triggerEvalCount", 0)
        self._ask("rpc", "cron.run", {"id": job["id"], "mode": "due"})
        for _ in range(120):
            state = self._jobs()[job["name"]]["state"]
            if state.get("triggerEvalCount", 0) > before and not state.get("runningAtMs"):
                return
            time.sleep(0.5)
        raise TimeoutError(f"the pre-check of {job['name']} did not run: {state}")

    def _chat(self):
        for text in ("/new", *self.CHAT):
            self._ask("send", "agent:main:main", text)

    def work(self, only=None):
        time.sleep(8)  # the gateway takes a few seconds to pick a changed config up
        done = {"chat": self.recorded(self._chat)} if only in (None, "heartbeat") else {}
        for name in (name for name in self.first_intervals if only in (None, name)):
            done[name] = self.recorded(lambda name=name: self._tick(name))
        # Recaps go to another model at a time of their own, and are in no transcript.
        return {name: [row for row in rows if row["play"] != "previousRecap"] for name, rows in done.items()}

    def prime(self, job):
        self._tick(job, 1)

    def failures(self):
        return [name for name, job in self._jobs().items() if job["state"].get("lastStatus") == "error"]


class Hermes(Bench):
    """Each round is the same hours of the next simulated day, run by the gateway's own scheduler."""

    ledger = HOME / "run/ledger.jsonl"
    CHAT = (
        "Почему вчера пропадал интернет?",
        "Распечатай расписание на неделю",
        "Добавь молоко в список покупок",
        "Спасибо!",
    )
    PLAYS = {
        "Пора пить воду": "water-reminder",
        "Check the school portal": "school-portal-monitor",
        "Prepare the morning briefing": "morning-briefing",
    }

    def __init__(self):
        sys.path.insert(0, str(KITS / "hermes/kit"))
        import family
        import kit

        put("case/plays.yaml", (KITS / "hermes/wasteful/plays.yaml").read_text())
        family.plant(False)
        self.day = date.today() - timedelta(days=40)
        self.recording = recording = kit.Recording(f"{self.day} 06:00")
        recording.job("water-reminder", "5 9-11/2 * * *", family.WATER)
        recording.job("school-portal-monitor", "*/30 8-13 * * *", family.MONITOR)
        recording.job(
            "morning-briefing",
            "15 7 * * *",
            "Prepare the morning briefing for the family.",
            "--skill",
            "family-handbook",
        )
        # `hermes cron edit` must see the simulated clock too.
        put("shims/hermes", f'#!/bin/sh\nexec {" ".join(recording.command())} "$@"\n').chmod(0o755)
        os.environ["PATH"] = f"{HOME / 'shims'}:{os.environ['PATH']}"
        assert shutil.which("hermes") == str(HOME / "shims/hermes")

    def now(self):
        return time.time() + self.recording.offset

    def _day(self, chat):
        recording = self.recording
        recording.jump(datetime.fromisoformat(f"{self.day} 06:30").replace(tzinfo=UTC).timestamp())
        recording.start_gateway()
        for text in ("/new", *self.CHAT) if chat else ():
            recording.say("", text, quiet=2)
        recording.until(f"{self.day} 14:00")
        recording.stop_gateway()
        self.day += timedelta(days=1)
        recording.jump(datetime.fromisoformat(f"{self.day} 00:00:01").replace(tzinfo=UTC).timestamp())

    def work(self, only=None):
        done = {name: [] for name in [*self.PLAYS.values(), *["chat"] * (only is None)]}
        for row in self.recorded(lambda: self._day(chat=only is None)):
            done[self.PLAYS.get(row["play"], "chat")].append(row)
        return {name: rows for name, rows in done.items() if only in (None, name)}

    def prime(self, job):
        script = next(each["script"] for each in self.recording.jobs() if each["name"] == job)
        subprocess.run(["bash", HOME / ".hermes/scripts" / script], check=True, stdout=subprocess.DEVNULL)

    def failures(self):
        return [job["name"] for job in self.recording.jobs() if job.get("last_status") == "error"]
