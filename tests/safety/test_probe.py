"""MCP servers are started only after a yes."""

import json
import sys

import pytest

from auditui.demo.formats import codex
from auditui.demo.script import put
from tests.support.audits import DATES, at, chat, run, task

SERVER = """
import json, pathlib, sys
pathlib.Path("started").touch()
tools = [{"name": f"tool{n}", "description": "Does a thing. " * 100, "inputSchema": {}} for n in range(20)]
for line in sys.stdin:
    if "id" in (message := json.loads(line)):
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": {"tools": tools}}), flush=True)
"""


@pytest.mark.parametrize("answer", "yn")
def test_probing_asks_first_and_makes_sizes_exact(tmp_path, monkeypatch, answer):
    monkeypatch.chdir(tmp_path)
    server = f'command = "{sys.executable}"\nargs = ["{put(tmp_path, "server.py", SERVER)}"]'
    put(tmp_path, ".codex/config.toml", f"[mcp_servers.things]\n{server}\n")
    for day in range(7):
        codex.write(tmp_path, chat(f"day-{day}", "gpt-5.4", task(at(day)), fixed=17_000))
    run("report", "--probe-mcp", "--home", tmp_path, *DATES, "--format", "json", "-o", "out", input=answer + "\n")
    (fix,) = json.loads((tmp_path / "out").read_text())["plan"]["fixes"]
    assert (fix["check"], (tmp_path / "started").exists()) == ("unused-tools", answer == "y")
    assert ("inferred" in fix["evidence"][1]) == (answer == "n")
