"""OpenClaw's triggers lose no mail, and each of its job edits can be made and undone."""

import json
import os
import subprocess
import time
from pathlib import Path

from auditui.agents.openclaw.job_levers import OpenClawJobLevers
from auditui.agents.openclaw.jobs import stored_job
from auditui.jobs.schedule import slower
from tests.jobs.real.common import FETCH_MAIL, carry_out, post, read, sent, undo
from tests.proof.bench import HOME, Bench, put

MODEL = "openai/gpt-5.5"


class Gateway(Bench):
    def __init__(self):
        self.start_model({"Watch": [{"say": "NO_REPLY"}], "Tell": [{"say": "There is a letter."}]})
        (HOME / "run").mkdir()
        os.environ |= {"NODE_NO_WARNINGS": "1", "NODE_COMPILE_CACHE": str(HOME / "run/compiled")}
        bridge = ["node", Path(__file__).with_name("openclaw_bridge.mjs")]
        self.bridge = subprocess.Popen(bridge, cwd=HOME, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, *request):
        print(json.dumps(request), file=self.bridge.stdin, flush=True)
        for line in self.bridge.stdout:
            if line.startswith("ANSWER "):
                return json.loads(line.removeprefix("ANSWER "))
            print(line, end="")
        raise EOFError("the gateway stopped")

    def add(self, name, **payload):
        schedule = {"kind": "cron", "expr": "* * * * *", "tz": "Asia/Tokyo"}
        payload = {"message": f"Watch {name}", "model": MODEL, **payload}
        job_id = self.ask("rpcJob", name, 1, payload, {"schedule": schedule})["id"]
        install, disk = read("openclaw")
        return install.jobs[job_id], OpenClawJobLevers(install, disk)

    def record(self, job):
        return next(each for each in self.ask("jobs") if each["id"] == job.id)

    def patch(self, job, **patch):
        self.ask("rpc", "cron.update", {"id": job.id, "patch": patch})

    def tick(self, job):
        """What the model was sent. A forced run would skip the trigger, so the job is made due."""
        return sent(row for row in self.recorded(lambda: self._run_when_due(job)) if row["play"] in ("Watch", "Tell"))

    def _run_when_due(self, job):
        self.patch(job, state={"nextRunAtMs": int(time.time() * 1000) - 1000})
        before = self.record(job)["state"].get("triggerEvalCount", 0)
        self.ask("rpc", "cron.run", {"id": job.id, "mode": "due"})
        for _ in range(240):
            state = self.record(job)["state"]
            if state.get("triggerEvalCount", 0) > before and not state.get("runningAtMs"):
                print({key: state.get(key) for key in ("lastStatus", "lastError", "lastDeliveryError", "triggerState")})
                return
            time.sleep(0.5)
        raise TimeoutError(state)


def mail_is_never_lost(gateway):
    put("inbox", "")
    job, levers = gateway.add("the mail")
    carry_out(levers.limit_tools(job, [], {}))
    carry_out(levers.add_precheck(job, FETCH_MAIL, 1440))
    assert [bool(gateway.tick(job)) for _ in range(3)] == [True, True, False]

    post("The invoice is overdue")
    gateway.patch(job, payload={"kind": "agentTurn", "model": "nowhere/nothing"})
    assert not gateway.tick(job)
    assert gateway.record(job)["state"]["lastStatus"] == "error"
    gateway.patch(job, payload={"kind": "agentTurn", "model": MODEL})
    assert "The invoice is overdue" in gateway.tick(job)
    assert "The invoice is overdue" not in gateway.tick(job)

    post("The parcel has come")
    gateway.patch(job, delivery={"mode": "announce"}, payload={"kind": "agentTurn", "message": "Tell me"})
    assert "The parcel has come" in gateway.tick(job)
    gateway.patch(job, delivery={"mode": "none"})
    assert "The parcel has come" in gateway.tick(job)

    post("é" * 20_000 + "the far end")
    assert "the far end" in gateway.tick(job)
    post('"' * 45_000)
    assert "news.txt" in gateway.tick(job)


def a_reading_job_needs_no_exec(gateway):
    status = put(".openclaw/workspace/status.txt", "link: up\n")
    job, levers = gateway.add("the link", toolsAllow=["read"])
    carry_out(levers.add_precheck(job, "cat status.txt", 1440, files=["status.txt"]))
    assert [bool(gateway.tick(job)) for _ in range(3)] == [True, True, False]
    status.write_text("link: down\n")
    assert "link: down" in gateway.tick(job)
    status.unlink()
    assert gateway.tick(job)


def edits_are_undone(gateway):
    job, levers = gateway.add("the clock", lightContext=False, timeoutSeconds=90, toolsAllow=["exec", "read", "write"])
    _, disk = read("openclaw")
    recipes = [
        levers.send_text(job, "Drink water"),
        levers.slow_down(job, slower(job.schedule, 60)),
        levers.limit_tools(job, ["read"], {}),
        levers.drop_context(job),
        levers.set_model(job, "anthropic/claude-haiku-4-5"),
        levers.set_effort(job, "low"),
        levers.add_precheck(job, "true", 1440),
        levers.pause(job),
    ]

    def field(key):
        value = stored_job(disk, levers.install.root, job.id)
        for name in key:
            value = value.get(name)
        return value

    for recipe in recipes:
        step = recipe.steps[-1]
        before = field(step.key), field(["payload"])
        carry_out(recipe)
        assert field(step.key) != before[0], step
        if recipe is recipes[0]:
            gateway.ask("force", gateway.record(job))
            assert gateway.record(job)["state"]["lastDiagnosticSummary"] == "Drink water"
        undo(recipe)
        assert (field(step.key), field(["payload"])) == before, step


def an_empty_heartbeat_stops(gateway):
    assert gateway.recorded(lambda: gateway.ask("heartbeat"))
    install, disk = read("openclaw")
    job = install.jobs["heartbeat:main"]
    assert job.checklist == ""
    recipe = OpenClawJobLevers(install, disk).stop_empty_heartbeat(job)
    carry_out(recipe)
    time.sleep(5)  # the recap of the first beat comes by itself
    assert gateway.recorded(lambda: gateway.ask("heartbeat")) == []
    undo(recipe)
    assert "scratch" not in stored_job(disk, install.root, recipe.steps[0].job)


if __name__ == "__main__":
    started = Gateway()
    for prove in (mail_is_never_lost, a_reading_job_needs_no_exec, edits_are_undone, an_empty_heartbeat_stops):
        prove(started)
        print("ok:", prove.__name__, flush=True)
