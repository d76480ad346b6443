import json
import subprocess
import sys

import pytest

from auditui.agents.hermes.job_levers import HermesJobLevers
from auditui.agents.hermes.jobs import read_jobs, stored_job
from auditui.model.errors import Refused
from auditui.model.schedule import Schedule
from auditui.model.setup import Server
from tests.jobs.support import needs_shell, put, reading_of, write_scripts

# The script reads the clock through `time.time`, which this fixes at noon.
AT_NOON = "import runpy, sys, time; time.time = lambda: 1780315200; runpy.run_path(sys.argv[1])"


def hermes(home, root="~/.hermes", others=(), install=None, **fields):
    record = {"id": "ab12", "name": "Почта", "prompt": "Read the mail", "deliver": "telegram:42", **fields}
    record.setdefault("schedule", {"kind": "cron", "expr": "0 * * * *"})
    put(home, f"{root}/cron/jobs.json", json.dumps({"jobs": [record, *others]}))
    reading = reading_of(home, root, **(install or {}))
    read_jobs(reading)
    return reading.install.jobs["ab12"], HermesJobLevers(reading.install, reading.disk)


class Gateway:
    """Runs the script, and records each tick as Hermes does."""

    def __init__(self, home, command="cat inbox; : > inbox", **options):
        self.home = home
        self.runs = 0
        put(home, "inbox", "")
        job, levers = hermes(home)
        (self.script,) = write_scripts(home, levers.add_precheck(job, command, 1440, **options))

    def tick(self, answer="[SILENT]", is_recorded=True, **outcome):
        printed = subprocess.run([sys.executable, "-c", AT_NOON, self.script], capture_output=True, check=True)
        handed = printed.stdout.decode()
        is_woken = handed.splitlines()[-1] != '{"wakeAgent": false}'
        if is_recorded:
            self.runs += 1
            hermes(self.home, repeat={"completed": self.runs}, **{"last_status": "ok", **outcome})
            report = f"## Prompt\n\n{handed}\n\n## Response\n\n{answer}\n" if is_woken else "skipped"
            put(self.home, f".hermes/cron/output/ab12/{self.runs:03}.md", report)
        return handed if is_woken else ""


@needs_shell
@pytest.mark.parametrize(
    "outcome", [{"last_status": "error"}, {"last_delivery_error": "Chat not found"}, {"is_recorded": False}]
)
def test_consumed_mail_waits_until_it_has_been_delivered(home, outcome):
    gateway = Gateway(home)
    assert [bool(gateway.tick()) for _ in range(2)] == [True, False]
    put(home, "inbox", "Счёт не оплачен")
    assert "Счёт не оплачен" in gateway.tick("A bill", **outcome)
    assert "Счёт не оплачен" in gateway.tick("A bill")
    assert "Счёт не оплачен" not in gateway.tick()
    assert not gateway.tick()
    assert list(home.glob(".hermes/scripts/*.memory/pending/*")) == []


@needs_shell
def test_an_output_that_got_an_answer_is_handed_over_again(home):
    gateway = Gateway(home, "echo The parcel is here", quiet_reply="Nothing")
    assert [bool(gateway.tick(answer)) for answer in ("A parcel", "A parcel", "Nothing", "")] == [True] * 3 + [False]


@needs_shell
@pytest.mark.parametrize("command", ["no-such-program", """echo '{"wakeAgent": false}'; cat missing"""])
def test_a_broken_command_always_wakes(home, command):
    gateway = Gateway(home, command)
    assert gateway.tick() and gateway.tick()


@needs_shell
def test_an_output_that_hermes_blocks_is_kept_and_blocks_no_later_run(home):
    gateway = Gateway(home)
    put(home, "inbox", "A suspicious letter")
    gateway.tick(last_status="error", last_error="Blocked: prompt matches a pattern")
    handed = gateway.tick()
    assert "suspicious" not in handed and "blocked an earlier output" in handed
    assert "A suspicious letter" in next(home.glob(".hermes/scripts/*/pending/*.blocked")).read_text()


def test_a_reminder_on_windows_needs_no_shell(home):
    job, levers = hermes(home, install={"on_windows": True})
    recipe = levers.send_text(job, "Пора пить 'воду'\\")
    (script,) = write_scripts(home, recipe)
    assert subprocess.run([sys.executable, script], capture_output=True).stdout.decode() == "Пора пить 'воду'\\"
    assert recipe.steps[-1].argv[-3:] == ["--no-agent", "--script", script.name]


@pytest.mark.parametrize(
    "setup",
    [
        {"script": "own.sh"},
        {"install": {"config": {"terminal": {"backend": "docker"}}}},
        {"others": [{"id": "cd34", "context_from": ["ab12"]}]},
        {"schedule": {"kind": "once"}},
    ],
)
def test_a_precheck_is_refused_where_it_would_change_the_job(home, setup):
    job, levers = hermes(home, **setup)
    with pytest.raises(Refused):
        levers.add_precheck(job, "true", 1440)


def test_an_edit_names_its_profile_and_the_field_that_it_changes(home):
    job, levers = hermes(home, "~/.hermes/profiles/work", schedule={"expr": "*/5 * * * * 30"})
    (step,) = levers.slow_down(job, Schedule(cron="0 * * * *")).steps
    assert step.argv == ["hermes", "-p", "work", "cron", "edit", "ab12", "--schedule", "0 * * * * 30"]
    assert step.key == ["schedule", "expr"]
    assert step.undo[-1] == stored_job(levers.disk, levers.install.root, step.job)["schedule"]["expr"]


@pytest.mark.parametrize(
    ("present", "kept"),
    [
        (None, ["terminal", "web", "mail"]),
        (["terminal", "file"], ["terminal", "mail"]),
        (["terminal", "no_mcp"], ["terminal", "no_mcp"]),
        (["web", "maps"], ["web", "no_mcp"]),
    ],
)
def test_a_tool_list_never_grows(home, present, kept):
    servers = {name: Server(name, "") for name in ("mail", "maps")}
    job, levers = hermes(home, install={"servers": servers}, enabled_toolsets=present)
    recipe = levers.limit_tools(job, ["terminal", "web"], {"mail": []})
    assert (recipe.steps[0].value if recipe.steps else present) == kept


@pytest.mark.parametrize(
    ("provider", "logged", "written"),
    [
        ("anthropic", "anthropic/claude-haiku-4-5", "claude-haiku-4-5"),
        ("openrouter", "openrouter/anthropic/claude-haiku-4.5", "anthropic/claude-haiku-4.5"),
        ("custom", "qwen/qwen3-8b", "qwen/qwen3-8b"),
    ],
)
def test_a_model_is_spelt_as_its_route_spells_it(home, provider, logged, written):
    job, levers = hermes(home, install={"config": {"model": {"provider": provider}}})
    assert levers.set_model(job, logged).steps[0].value == written


def test_a_failed_delivery_is_no_failed_job(home):
    job, _ = hermes(home, last_status="ok", last_delivery_error="Chat not found", skills=["month-end"])
    assert (job.delivery_fails, job.is_failing, job.delivery, job.skills) == (True, False, "telegram", ["month-end"])
    assert job.destination != hermes(home, deliver="telegram:43")[0].destination
