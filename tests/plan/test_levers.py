"""The steps of a fix are those of this agent and version, for this user's jobs."""

import shlex
import subprocess

import pytest

from auditui.agents import AGENTS, scripts
from auditui.demo import texts
from auditui.demo.formats import claude_code, openclaw
from auditui.demo.script import Step, Turn, put
from auditui.model import remedies
from auditui.model.setup import Install, Server
from auditui.model.steps import Manual, RunCommand, SetKey, WriteScript
from auditui.wording.steps import instructions
from auditui.report.audit import markdown
from tests.support.audits import SONNET, at, audit, bad_week, chat, findings, fixes, job_runs, lines, task

CURRENT = {"meta": {"lastTouchedVersion": "2026.9.6"}}


def with_job(home, name="watch", command="sh ping.sh", **payload):
    runs = job_runs("watch", lambda n: [Step("shell", command, "up"), Step(say="NO_REPLY")])
    tools = [{"name": tool, "schemaChars": 9000} for tool in ("exec", "browser", "canvas", "nodes")]
    job = openclaw.job("watch", 60, "Run watch.", **payload) | {"name": name}
    openclaw.write_databases(home, runs, [job], {"agent:main:cron:watch": {"tools": {"entries": tools}}})
    put(home, ".openclaw/openclaw.json", CURRENT)
    return audit(home)


def test_every_fix_has_steps_a_check_and_a_way_back_and_stays_with_its_agent(tmp_path):
    plan = audit(bad_week(tmp_path)).plan
    assert {fix.agent for fix in plan.fixes} == {"openclaw", "claude-code", "codex", "hermes"}
    folders = {"openclaw": ".openclaw", "claude-code": ".claude", "codex": ".codex", "hermes": ".hermes"}
    for fix in [*plan.fixes, *plan.alternatives]:
        assert fix.steps and fix.validate and fix.undo and fix.evidence
        assert bool(fix.assumption) == (fix.basis == "estimated")
        assert not any(folder in repr(fix.steps) for agent, folder in folders.items() if agent != fix.agent)


@pytest.mark.parametrize(("version", "step"), [("2.1.358", SetKey), ("1.0.80", Manual)])
def test_a_key_is_offered_only_to_a_version_that_has_it(version, step):
    install = Install("claude-code", "~/.claude", version=version, config_file="~/.claude/settings.json")
    assert type(AGENTS["claude-code"].levers(install).recipe(remedies.DropServers(["tickets"])).steps[0]) is step


def test_a_connector_is_switched_off_where_that_works():
    servers = {"claude_ai_Mail": Server("claude_ai_Mail", "")}
    install = Install("claude-code", "~/.claude", servers=servers, config_file="~/.claude/settings.json")
    (step,) = AGENTS["claude-code"].levers(install).recipe(remedies.DropServers(["claude_ai_Mail"])).steps
    assert (step.key, step.value) == (["permissions", "deny"], ["mcp__claude_ai_Mail"])


def test_an_empty_heartbeat_block_is_reported_with_its_effective_interval(tmp_path):
    beats = [Turn(at(0, n / 2), "", [Step(say="NO_REPLY")], "heartbeat") for n in range(8)]
    openclaw.write_databases(tmp_path, [chat("main", f"anthropic/{SONNET}", *beats)], [], {})
    put(tmp_path, ".openclaw/openclaw.json", {"agents": {"defaults": {"heartbeat": {}}}})
    job = audit(tmp_path).scenarios[0].job
    assert (job.state, job.schedule) == ("on", "every 30 minutes")


def test_a_model_that_is_set_and_not_used_is_a_finding(tmp_path):
    (finding,) = findings(with_job(tmp_path, model="anthropic/claude-haiku-4-5"), "ignored-setting")
    assert "claude-haiku-4-5" in finding.title and SONNET in finding.title


def test_an_allow_list_holds_the_tools_that_the_job_used(tmp_path):
    (step,) = fixes(with_job(tmp_path), "cron-full-toolset")[0].steps
    assert step.argv == ["openclaw", "cron", "edit", "watch", "--tools", "exec"]


def test_hostile_names_and_commands_stay_single_words_in_a_shell(tmp_path):
    (fix,) = fixes(with_job(tmp_path, "a'; touch $(id) `x`", "echo 'it'\"'\"'s $HOME'"), "cron-needs-no-model")
    script = next(step for step in fix.steps if isinstance(step, WriteScript))
    command = next(step for step in fix.steps if isinstance(step, RunCommand))
    assert len(shlex.split(instructions([command])[0].block)) == len(command.argv)
    put(tmp_path, "job.sh", script.text)
    (tmp_path / ".openclaw/workspace").mkdir()
    done = subprocess.run(["sh", tmp_path / "job.sh"], capture_output=True, text=True, env={"HOME": tmp_path})
    assert done.stdout == "it's $HOME\n"


def test_a_precheck_passes_only_when_the_output_changes(tmp_path):
    guard, passed = put(tmp_path, "guard.sh", scripts.guard("cat state", str(tmp_path))), []
    for state in ("a", "a", "b", "b"):
        put(tmp_path, "state", state)
        passed.append(subprocess.run(["sh", guard]).returncode == 0)
    assert passed == [True, False, True, False]


def test_a_saver_is_an_experiment_with_a_range_and_no_promise(tmp_path):
    for day in range(7):
        steps = [Step("shell", f"pytest tests/part{n}", texts.TEST_OUTPUT[: 7000 + n], think=20) for n in range(30)]
        claude_code.write(tmp_path, chat(f"day-{day}", "claude-opus-4-6", task(at(day), "Fix the suite", *steps)))
    document = audit(tmp_path)
    (trial,) = document.plan.experiments
    assert (trial.name, trial.low < trial.high) == ("rtk", True)
    assert "rtk init" in markdown(document)
    assert not fixes(document, "saver-experiment")


def test_a_saver_that_does_not_suit_the_traffic_is_not_offered(tmp_path):
    steps = [Step("read", f"part{n}.md", lines(100 + n)) for n in range(30)]
    claude_code.write(tmp_path, chat("one", "claude-opus-4-6", task(at(), "Read", *steps)))
    assert "rtk" not in {trial.name for trial in audit(tmp_path).plan.experiments}
