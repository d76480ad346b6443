"""Loading tools on demand, against runs that have a narrow list of tools or few steps."""

import pytest

from tests.proof.agents import DRIVERS, ClaudeCode
from tests.proof.agents.base import PROJECT
from tests.proof.bench import put, sent
from tests.proof.user import Levers

pytestmark = pytest.mark.sandboxed

ANSWER = "Allowed directories"
DONE = {"say": "I have looked."}


def defer(agent):
    agent.chat("Hello")
    levers = Levers(agent)
    recipe = levers.of_settings.defer_schemas(["~/atlas"])
    levers.carry_out(recipe)
    agent.follow("")
    return recipe


def test_claude_code_keeps_a_tool_within_reach_but_can_run_out_of_turns():
    agent = ClaudeCode(wasteful=True)
    tool = agent.mcp_call["name"]
    put(".claude/agents/lister.md", f"---\nname: lister\ndescription: Lists folders.\ntools: {tool}\n---\nList them.\n")
    defer(agent)

    def run(flags):
        return agent.recorded(lambda: agent.run(f"cd {PROJECT} && claude -p Look {flags} || true"))

    agent.script({"Look": [{"call": agent.mcp_call}, DONE]})
    for flags in ("--tools Bash", "--disallowedTools ToolSearch"):
        rows = run(flags)
        assert tool in rows[0]["schemas"], flags
        assert ANSWER in sent(rows), flags

    task = {"description": "List", "subagent_type": "lister", "prompt": "List them", "run_in_background": False}
    agent.script({"List them": [{"call": agent.mcp_call}, DONE], "Look": [{"call": {"name": "Agent", "args": task}}]})
    helper = [row for row in run("") if row["play"] == "List them"]
    assert {tool, "ToolSearch"} & set(helper[0]["schemas"])
    assert ANSWER in sent(helper)

    search = {"call": {"name": "ToolSearch", "args": {"query": f"select:{tool}"}}}
    agent.script({"Look": [search, {"call": agent.mcp_call}, DONE]})
    rows = run(f"--allowedTools {tool} --permission-mode dontAsk")
    assert tool not in rows[0]["schemas"]
    assert tool in sent(rows[:1])
    assert ANSWER in sent(rows)
    assert ANSWER not in sent(run("--max-turns 2"))


@pytest.mark.parametrize("name", ["openclaw", "hermes"])
def test_a_job_can_find_its_tool_but_is_not_shown_its_name(name):
    agent = DRIVERS[name](wasteful=True)
    tool = agent.mcp_call["name"]
    other = tool.replace("filesystem__list_allowed_directories", "github__list_issues")
    if name == "openclaw":
        agent.add_job("look", "0 7 * * *", "Look around", toolsAllow=["exec", "filesystem__*"])
        key, arguments = "id", "args"
    else:
        agent.add_job("look", "0 7 * * *", "Look around")
        agent.gateway.edit_job("look", enabled_toolsets=["terminal", "filesystem"])
        key, arguments = "name", "arguments"
    recipe = defer(agent)

    search = {"name": "tool_search", "args": {"query": "list issues directories"}}
    call = {"name": "tool_call", "args": {key: tool, arguments: {}}}
    agent.script({"Look around": [{"call": search}, {"call": call}, DONE]})
    rows = agent.tick("look")
    assert ANSWER in sent(rows)
    assert other not in sent(rows)
    assert tool not in sent(rows[:1])
    assert recipe.question
