"""Asks a local MCP server for its tools. This runs the user's command, so it happens only on request."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from auditui import __version__
from auditui.model.setup import Server
from auditui.text import json

DEADLINE_SECONDS = 30
_MOST_PAGES = 50
_CLIENT = {"name": "auditui", "version": __version__}
_HANDSHAKE = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": _CLIENT}
_STATELESS = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
    "io.modelcontextprotocol/clientInfo": _CLIENT,
}
"""From this version of the protocol on there is no handshake, and every request carries these."""
_NO_ANSWER = (OSError, ValueError, EOFError, KeyError, TypeError, AttributeError)


class _Client:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self._input = process.stdin
        self._output = process.stdout
        self._last_id = 0
        self._with_every_request: dict[str, Any] = {}

    def _send(self, message: dict[str, Any]) -> None:
        self._input.write(json.dumps({"jsonrpc": "2.0", **message}) + b"\n")
        self._input.flush()

    def _ask(self, method: str, params: dict[str, Any]) -> Any:
        """None when the server refuses."""
        self._last_id += 1
        self._send({"id": self._last_id, "method": method, "params": params | self._with_every_request})
        for line in self._output:
            with suppress(ValueError):
                reply = json.loads(line)
                if isinstance(reply, dict) and reply.get("id") == self._last_id and "method" not in reply:
                    return reply.get("result")
        raise EOFError

    def _greet(self) -> Any:
        greeting = self._ask("initialize", _HANDSHAKE)
        if greeting is not None:
            self._send({"method": "notifications/initialized", "params": {}})
            return greeting
        self._with_every_request = {"_meta": _STATELESS}
        return self._ask("server/discover", {})

    def schemas(self) -> dict[str, str]:
        instructions = self._greet().get("instructions")
        found = {"instructions": str(instructions)} if instructions else {}
        page: dict[str, Any] = {}
        for _ in range(_MOST_PAGES):
            listing = self._ask("tools/list", page)
            for tool in listing["tools"]:
                description = tool.get("description", "")
                sent = {"name": tool["name"], "description": description, "parameters": tool.get("inputSchema")}
                found[tool["name"]] = json.dumps(sent).decode()
            if not listing.get("nextCursor"):
                break
            page = {"cursor": listing["nextCursor"]}
        return found


def _start(server: Server, folder: Path | None) -> "subprocess.Popen[bytes]":
    env = os.environ | server.env
    program, *arguments = server.command
    if os.path.dirname(program):
        program = os.path.join(folder or "", program)
    return subprocess.Popen(
        [shutil.which(program, path=env.get("PATH")) or program, *arguments],  # which finds `npx.cmd` for `npx`
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=folder,
        env=env,
        start_new_session=sys.platform != "win32",
    )


def _stop(process: "subprocess.Popen[bytes]") -> None:
    """Ends its children too: a launcher such as npx leaves the work to one."""
    with suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
        else:
            os.killpg(process.pid, signal.SIGKILL)
    with suppress(OSError):
        process.kill()


def list_tools(server: Server) -> dict[str, str]:
    """Each tool's schema as a model is sent it; empty when the server does not answer in time."""
    schemas: dict[str, str] = {}
    with suppress(*_NO_ANSWER), _start(server, Path(server.cwd) if server.cwd else None) as process:
        timer = threading.Timer(DEADLINE_SECONDS, _stop, [process])
        timer.start()
        try:
            schemas = _Client(process).schemas()
        finally:
            timer.cancel()
            _stop(process)
    only = server.filter.split(",")
    is_plain_list = server.filter and "*" not in server.filter
    return {name: schema for name, schema in schemas.items() if not is_plain_list or name in (*only, "instructions")}
