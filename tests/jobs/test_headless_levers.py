"""What each headless agent's levers add to a line. None of them may widen a permission."""

import json

import pytest

from auditui.agents.claude_code.job_levers import ClaudeJobLevers
from auditui.agents.codex.job_levers import CodexJobLevers
from auditui.agents.gemini_cli.job_levers import GeminiJobLevers
from auditui.agents.opencode.job_levers import OpenCodeJobLevers
from auditui.model.errors import Refused
from auditui.model.job import Job, JobSource
from auditui.model.schedule import Schedule
from auditui.model.setup import Server
from auditui.model.steps import Manual
from tests.jobs.support import PROMPT, job_in, levers_of, line_after, put

SERVERS = {
    "mail": Server("mail", "", command=["mail-server"]),
    "maps": Server("maps", ""),
    "far": Server("far", "", scope="~/other"),
}


def prepared(home, kind, call, **fields):
    put(home, "shop/.git/HEAD", "")
    job = job_in(home, f"@hourly cd ~/shop && {call} '{PROMPT}'", kind.syntax)
    return job, levers_of(home, kind, servers=SERVERS, config_file="~/.agent/opencode.json", **fields)


def test_claude_keeps_its_own_denials_and_gains_no_tool(home):
    job, levers = prepared(home, ClaudeJobLevers, "claude --tools Read,Edit --disallowedTools 'Bash(rm *)' -p")
    job.tools = ["Read", "Edit"]
    line = line_after(home, job, levers.limit_tools(job, ["Read", "Bash"], {"mail": []}))
    assert line.endswith(f"--tools=Read --disallowedTools 'Bash(rm *)' -p '{PROMPT}' --disallowedTools=mcp__maps")


def test_claudes_effort_is_set_where_it_wins(home):
    job, levers = prepared(home, ClaudeJobLevers, "CLAUDE_CODE_EFFORT_LEVEL=max claude -p")
    assert "max env CLAUDE_CODE_EFFORT_LEVEL=low claude" in line_after(home, job, levers.set_effort(job, "low"))
    for fields in ({"config": {"env": {"CLAUDE_CODE_EFFORT_LEVEL": "max"}}}, {"version": "2.0.50"}):
        with pytest.raises(Refused):
            levers_of(home, **fields).set_effort(job, "low")


def test_a_server_that_codex_switches_off_needs_no_other_entry(home):
    job, levers = prepared(home, CodexJobLevers, "codex exec")
    settings = line_after(home, job, levers.limit_tools(job, [], {})).split(" -c ")[1:]
    assert [setting.partition("=")[0] for setting in settings] == [
        f"mcp_servers.{key}" for key in ("mail.enabled", "mail.command", "maps.enabled", "maps.url")
    ]


@pytest.mark.parametrize(("call", "asks"), [("codex exec", True), ("codex exec -s danger-full-access", False)])
def test_a_command_leaves_a_sandbox_only_with_consent(home, call, asks):
    job, levers = prepared(home, CodexJobLevers, call)
    assert bool(levers.add_precheck(job, "sh check.sh", 1440).question) == asks
    assert bool(levers.send_output(job, "sh check.sh").question) == asks


def test_gemini_gains_no_server(home):
    job, levers = prepared(home, GeminiJobLevers, "gemini --allowed-mcp-server-names maps far -p")
    line = line_after(home, job, levers.limit_tools(job, [], {"mail": [], "maps": []}))
    assert f"gemini --allowed-mcp-server-names=maps -p '{PROMPT}'" in line


def test_opencode_only_denies(home):
    job, levers = prepared(home, OpenCodeJobLevers, "opencode run")
    rules = levers.limit_tools(job, ["bash", "write"], {"mail": []}).steps[0].value["permission"]
    assert set(rules.values()) == {"deny"}
    assert {"bash", "edit", "mail_*", "maps_*", "task"} & set(rules) == {"maps_*", "task"}


def test_opencode_keeps_the_rules_of_the_project_and_of_its_usual_agent(home):
    job, levers = prepared(home, OpenCodeJobLevers, "opencode run")
    assert levers.drop_context(job).question
    put(home, "shop/opencode.json", json.dumps({"agent": {"build": {"permission": {"bash": "deny"}}}}))
    with pytest.raises(Refused, match="deny rules"):
        levers.drop_context(job)
    with pytest.raises(Refused, match="lose those settings"):
        levers.limit_tools(job, ["bash"], {})


@pytest.mark.parametrize(
    ("kind", "source"),
    [(CodexJobLevers, JobSource.AGENT), (ClaudeJobLevers, JobSource.AGENT), (ClaudeJobLevers, JobSource.SESSION)],
)
def test_a_job_in_an_app_gets_steps_by_hand_that_quote_no_prompt(home, kind, source):
    job = Job("triage", "Triage", Schedule(10), source=source, prompt="My private words")
    levers = levers_of(home, kind)
    steps = [*levers.slow_down(job, Schedule(60)).steps, *levers.isolate(job).steps, *levers.pause(job).steps]
    assert [type(step) for step in steps] == [Manual] * 3
    assert "private" not in str(steps)
    with pytest.raises(Refused):
        levers.add_precheck(job, "true", 1440)
