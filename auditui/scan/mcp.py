"""Asks a local MCP server for its tools. This runs the user's command, so it happens only on request."""

import os
import signal
import subprocess
import threading
from contextlib import suppress
from typing import IO, Any

from auditui import __version__
from auditui.text import json

DEADLINE_SECONDS = 30
_MOST_PAGES = 50


def _ask(server: "subprocess.Popen[bytes]", number: int | None, method: str, params: dict[str, Any]) -> Any:
    assert server.stdin and server.stdout
    message = {"jsonrpc": "2.0", "method": method, "params": params} | ({"id": number} if number else {})
    server.stdin.write(json.dumps(message) + b"\n")
    server.stdin.flush()
    return _answer(server.stdout, number) if number else None


def _answer(lines: IO[bytes], number: int) -> Any:
    for line in lines:
        with suppress(ValueError):
            reply = json.loads(line)
            if isinstance(reply, dict) and reply.get("id") == number and "method" not in reply:
                return reply["result"]
    raise EOFError


def _stop(server: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError):
        os.killpg(server.pid, signal.SIGKILL) if hasattr(os, "killpg") else server.kill()


def list_tools(command: list[str], env: dict[str, str]) -> dict[str, str]:
    """Each tool's schema as a model is sent it; empty when the server does not answer in time."""
    pipe, schemas = subprocess.PIPE, {}
    with (
        suppress(OSError, ValueError, EOFError, KeyError, TypeError, AttributeError),
        subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=os.environ | env, start_new_session=True
        ) as server,
    ):
        timer = threading.Timer(DEADLINE_SECONDS, _stop, [server])
        timer.start()
        try:
            client = {"name": "auditui", "version": __version__}
            hello = _ask(
                server, 1, "initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
            )
            _ask(server, None, "notifications/initialized", {})
            found = {"instructions": str(hello["instructions"])} if hello.get("instructions") else {}
            cursor: dict[str, str] = {}
            for page in range(2, _MOST_PAGES):
                listing = _ask(server, page, "tools/list", cursor)
                for tool in listing["tools"]:
                    sent = {
                        "name": tool["name"],
                        "description": tool.get("description", ""),
                        "parameters": tool.get("inputSchema"),
                    }
                    found[tool["name"]] = json.dumps(sent).decode()
                if not listing.get("nextCursor"):
                    break
                cursor = {"cursor": listing["nextCursor"]}
            schemas = found
        finally:
            timer.cancel()
            _stop(server)
    return schemas
