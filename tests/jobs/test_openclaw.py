import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from auditui.agents.openclaw.job_levers import OpenClawJobLevers
from auditui.agents.openclaw.jobs import read_heartbeats, read_jobs, stored_job
from auditui.agents.openclaw.workspaces import Workspace
from auditui.jobs.schedule import runs_per_week
from auditui.model.errors import Refused
from auditui.model.schedule import Schedule
from auditui.model.sessions import Sessions
from auditui.model.steps import Manual, MoveText
from auditui.model.usage import Kind, Run, Session
from tests.jobs.support import Machine, monday, needs_shell, put, reading_of, write_scripts

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="it runs a trigger, which is JavaScript")
HOST = """
const { execSync } = require("node:child_process");
const [file, state] = process.argv.slice(1);
const text = (path) => require("node:fs").readFileSync(path, "utf8");
const Now = class extends Date { constructor() { super(Now.now()); } static now() { return process.env.NOW * 1000; } };
const given = {
  trigger: { state: JSON.parse(state) },
  exec: async ({ command }) => ({ exitCode: 0, aggregated: execSync(command, { encoding: "utf8" }).trim() }),
  read: async ({ path }) => ({ content: text(path) }),
  json: (result) => console.log(JSON.stringify(result)),
  Date: Now,
};
new (async () => {}).constructor(...Object.keys(given), text(file))(...Object.values(given));
"""


def openclaw(home, config=None, agents=("main",), beat_minutes=30, storage="sqlite", root="~/.openclaw", **payload):
    config = config or {}
    record = {
        "id": "mail",
        "schedule": {"kind": "cron", "expr": "0 * * * *", "tz": "Asia/Tokyo"},
        "delivery": {"mode": "announce", "channel": "telegram", "to": "42"},
        "payload": {"kind": "agentTurn", "message": "Read my private mail", **payload},
    }
    put(home, f"{root}/cron/jobs.json", json.dumps({"jobs": [record]}))
    entries = config.get("agents", {}).get("entries", {})
    workspaces = {}
    for agent in agents:
        key = ["agents", "entries", agent] if agent in entries else []
        workspaces[agent] = Workspace(agent, "~/shop", entries.get(agent, {}), key, current=storage == "sqlite")
    times = [monday(number * beat_minutes / 60) for number in range(5)]
    runs = [Run(Kind.HEARTBEAT, time, origin=f"heartbeat:{agent}") for agent in agents for time in times]
    fields = {"config": config, "version": "2026.5.2", "settings": {"storage": storage}}
    reading = reading_of(home, root, sessions=Sessions([Session(runs=runs)]), **fields)
    read_jobs(reading, workspaces)
    read_heartbeats(reading, workspaces)
    return reading.install.jobs, OpenClawJobLevers(reading.install, reading.disk)


class Gateway:
    """Runs the trigger, and keeps its state only after a run that succeeds."""

    def __init__(self, home, recipe):
        self.machine = Machine(home)
        self.trigger = write_scripts(home, recipe)[-1]
        self.state = None

    def tick(self, succeeds=True):
        node = ["node", "-e", HOST, self.trigger, json.dumps(self.state)]
        printed = subprocess.run(node, cwd=self.machine.home / "shop", env=self.machine.env, capture_output=True)
        result = json.loads(printed.stdout)
        self.machine.time += 60
        self.state = result["state"] if succeeds else self.state
        return result.get("message", "nothing handed") if result["fire"] else ""


def mail_gateway(home, command="cat inbox; : > inbox"):
    put(home, "shop/inbox", "")
    jobs, levers = openclaw(home)
    return Gateway(home, levers.add_precheck(jobs["mail"], command, 1440))


@needs_shell
@needs_node
def test_consumed_mail_outlives_a_failed_run(home):
    gateway = mail_gateway(home)
    assert [bool(gateway.tick()) for _ in range(3)] == [True, True, False]
    put(home, "shop/inbox", "Invoice overdue")
    assert "Invoice overdue" in gateway.tick(succeeds=False)
    assert "Invoice overdue" in gateway.tick()
    assert "Invoice overdue" not in gateway.tick()
    gateway.machine.time = monday(23 - 9)
    assert [bool(gateway.tick()) for _ in range(2)] == [True, True]


@needs_shell
@needs_node
def test_a_letter_that_comes_again_and_again_is_counted(home):
    gateway = mail_gateway(home)
    handed = []
    for letter in ["The parcel is here"] * 4 + [""]:
        put(home, "shop/inbox", letter)
        handed.append(gateway.tick())
    assert ["The parcel is here" in each for each in handed] == [True, True, False, False, True]
    assert "2 more times" in handed[-1]


@needs_shell
@needs_node
def test_a_broken_command_or_a_missing_helper_wakes_the_model(home):
    gateway = mail_gateway(home, "no-such-program")
    assert all(gateway.tick() for _ in range(4))
    next(home.glob(".openclaw/scripts/*.sh")).unlink()
    assert ".memory/pending" in gateway.tick()


@needs_shell
@needs_node
def test_a_job_that_may_only_read_gets_a_trigger_that_only_reads(home):
    jobs, levers = openclaw(home, toolsAllow=["read"])
    with pytest.raises(Refused, match="may not use"):
        levers.add_precheck(jobs["mail"], "cat status", 1440)
    gateway = Gateway(home, levers.add_precheck(jobs["mail"], "cat status", 1440, files=["status"]))
    assert "exec" not in gateway.trigger.read_text()
    put(home, "shop/status", "up")
    assert [bool(gateway.tick()) for _ in range(3)] == [True, True, False]
    put(home, "shop/status", "down")
    assert gateway.tick().endswith("down")
    assert [bool(gateway.tick()) for _ in range(2)] == [True, False]
    gateway.machine.time = monday(23 - 9)
    assert gateway.tick()


@pytest.mark.parametrize(
    "config",
    [
        {"tools": {"exec": {"mode": "allowlist"}}},
        {"tools": {"deny": ["group:runtime"]}},
        {"agents": {"entries": {"main": {"sandbox": {"mode": "all"}}}}},
    ],
)
def test_no_script_gets_around_a_policy(home, config):
    jobs, levers = openclaw(home, config)
    with pytest.raises(Refused):
        levers.add_precheck(jobs["mail"], "true", 1440)
    with pytest.raises(Refused):
        levers.send_output(jobs["mail"], "true")


@pytest.mark.parametrize(
    ("present", "kept"),
    [
        (["*"], "message,exec,read,mail__list"),
        (["message", "browser"], "message"),
        (["exec", "browser", "mail__*"], "exec,mail__list"),
    ],
)
def test_a_tool_list_keeps_exec_and_never_grows(home, present, kept):
    jobs, levers = openclaw(home, toolsAllow=present)
    assert levers.limit_tools(jobs["mail"], ["message"], {"mail": ["list"]}).steps[0].argv[-1] == kept


def test_a_reminder_keeps_its_delivery_or_stays_as_it_is(home):
    jobs, levers = openclaw(home, root="~/.openclaw-work", model="big")
    step = levers.send_text(jobs["mail"], "Take the pills").steps[-1]
    assert step.argv[:7] == ["openclaw", "--profile", "work", "cron", "edit", "mail", "--command"]
    assert "private" not in str(step.argv) and "pills" not in str(step.argv)
    assert step.undo[6:] == ["--message", "Read my private mail", "--model", "big"]
    jobs, levers = openclaw(home, storage="jsonl")
    with pytest.raises(Refused, match="same place"):
        levers.send_text(jobs["mail"], "Take the pills")


def test_a_slower_job_keeps_its_zone(home):
    jobs, levers = openclaw(home)
    (step,) = levers.slow_down(jobs["mail"], Schedule(cron="0 */2 * * *")).steps
    assert step.argv[4:] == ["--cron", "0 */2 * * *", "--tz", "Asia/Tokyo", "--exact"]


def profiles(*modes):
    return {"auth": {"profiles": {mode: {"provider": "anthropic", "mode": mode} for mode in modes}}}


@pytest.mark.parametrize(
    ("config", "beat_minutes", "runs"),
    [
        ({}, 30, 336),
        ({}, 60, 168),
        (profiles("token"), 1, 168),
        (profiles("api_key"), 60, 336),
        (profiles("oauth") | {"agents": {"defaults": {"heartbeat": {"every": "15m"}}}}, 60, 672),
        ({"agents": {"defaults": {"heartbeat": {"activeHours": {"start": "08:00", "end": "20:00"}}}}}, 30, 168),
    ],
)
def test_a_heartbeats_effective_times(home, config, beat_minutes, runs):
    jobs, _ = openclaw(home, config, beat_minutes=beat_minutes)
    assert runs_per_week(jobs["heartbeat:main"].schedule) == runs


def test_only_agents_with_a_heartbeat_of_their_own_beat_once_one_has(home):
    entries = {"main": {}, "ops": {"heartbeat": {"every": "10m"}}}
    jobs, levers = openclaw(home, {"agents": {"entries": entries}}, agents=entries)
    assert [jobs[f"heartbeat:{agent}"].enabled for agent in entries] == [False, True]
    (step,) = levers.slow_down(jobs["heartbeat:ops"], Schedule(60)).steps
    assert (step.key, step.value, step.old) == (["agents", "entries", "ops", "heartbeat", "every"], "60m", "10m")


def test_a_setting_that_two_agents_share_is_not_changed_for_one(home):
    jobs, levers = openclaw(home, agents=("main", "ops"))
    with pytest.raises(Refused, match="Several agents"):
        levers.drop_context(jobs["heartbeat:ops"])


def test_an_empty_checklist_file_keeps_its_text_elsewhere(home):
    put(home, "shop/HEARTBEAT.md", "# Tasks\n\n## See also\n\n- [The manual](/manual)\n")
    jobs, levers = openclaw(home, storage="jsonl")
    (step,) = levers.stop_empty_heartbeat(jobs["heartbeat:main"]).steps
    assert isinstance(step, MoveText) and step.pointer.startswith("# ")
    assert (step.passages[0].first_line, step.passages[-1].last_line) == (1, 5)


@pytest.mark.parametrize("scratch", [None, "See the manual"])
def test_a_checklist_in_the_database_is_read_and_never_overwritten(home, scratch):
    monitor = {"id": "m1", "declarationKey": "heartbeat:main", "payload": {"kind": "heartbeat"}}
    with closing(sqlite3.connect(put(home, ".openclaw/state/openclaw.sqlite", ""))) as db, db:
        db.executescript("CREATE TABLE cron_jobs (job_json); CREATE TABLE cron_job_scratch (job_id, content)")
        db.execute("INSERT INTO cron_jobs VALUES (?)", [json.dumps(monitor)])
        db.execute("INSERT INTO cron_job_scratch VALUES ('m1', ?)", [scratch])
    jobs, levers = openclaw(home)
    assert jobs["heartbeat:main"].checklist == (scratch or "")
    assert stored_job(levers.disk, "~/.openclaw", "m1").get("scratch") == scratch
    (step,) = levers.stop_empty_heartbeat(jobs["heartbeat:main"]).steps
    assert isinstance(step, Manual) == bool(scratch)
