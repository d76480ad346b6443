"""MCP servers are started only after a yes."""

import json
import sys

import pytest

from auditui.demo.formats import codex
from auditui.demo.script import put
from auditui.model.setup import Server
from auditui.scan import mcp
from auditui.scan.mcp import list_tools
from tests.support.audits import DATES, at, chat, run, task
from tests.support.logs import Read, claude_log, claude_reply

SERVER = """
import json, pathlib, sys
pathlib.Path(__file__).with_name("started").touch()
tools = [{"name": f"tool{n}", "description": "Does a thing. " * 100, "inputSchema": {}} for n in range(20)]
for line in sys.stdin:
    if "id" in (message := json.loads(line)):
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": {"tools": tools}}), flush=True)
"""


@pytest.mark.parametrize("answer", "yn")
def test_probing_asks_first_and_makes_sizes_exact(tmp_path, answer):
    server = f"command = '{sys.executable}'\nargs = ['{put(tmp_path, 'server.py', SERVER)}']"
    put(tmp_path, ".codex/config.toml", f"[mcp_servers.things]\n{server}\n")
    for day in range(7):
        codex.write(tmp_path, chat(f"day-{day}", "gpt-5.4", task(at(day)), fixed=17_000))
    run(
        "report",
        "--probe-mcp",
        "--home",
        tmp_path,
        *DATES,
        "--format",
        "json",
        "-o",
        tmp_path / "out",
        input=answer + "\n",
    )
    (fix,) = json.loads((tmp_path / "out").read_text())["plan"]["fixes"]
    assert (fix["check"], (tmp_path / "started").exists()) == ("unused-tools", answer == "y")
    assert ("inferred" in fix["evidence"][1]) == (answer == "n")


STATELESS_SERVER = """
import json, os, sys
for message in map(json.loads, sys.stdin):
    reply = {"error": {"code": -32601, "message": "Unknown"}}
    if "_meta" in message["params"]:
        reply = {"result": {"tools": [{"name": os.environ["TOOL"]}]}}
    print(json.dumps({"jsonrpc": "2.0", "id": message["id"]} | reply), flush=True)
"""


def test_a_server_starts_in_its_project_with_its_variables_and_needs_no_handshake(tmp_path):
    put(tmp_path, "shop/server.py", STATELESS_SERVER)
    entry = {"command": sys.executable, "args": ["server.py"], "env": {"TOOL": "${UNSET:-look}"}}
    put(tmp_path, "shop/.mcp.json", {"mcpServers": {"things": entry}})
    claude_log(tmp_path, claude_reply("a", 1000))
    assert list(list_tools(Read(tmp_path).install.servers["things"])) == ["look"]


def test_a_server_that_never_answers_is_ended(monkeypatch):
    monkeypatch.setattr(mcp, "DEADLINE_SECONDS", 0.1)
    assert list_tools(Server("slow", "", command=[sys.executable, "-c", "import time; time.sleep(600)"])) == {}
