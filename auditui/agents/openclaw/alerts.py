"""The alert as a command job: OpenClaw delivers what it prints, and nothing when it prints nothing."""

import json
import posixpath
import shlex
import subprocess
from typing import Any, NamedTuple

from auditui.agents.alerts import MINUTES, NAME, AlertJob
from auditui.agents.nested import array
from auditui.model.setup import Install
from auditui.wording import say

_CHANNELS = ("telegram", "whatsapp")
"""Those on which a sender's id is also the address of their chat."""


class _Chat(NamedTuple):
    channel: str
    address: str


_TO_FILL_IN = _Chat("CHANNEL", "CHAT_ID")


def alert(install: Install, command: list[str], on_windows: bool) -> AlertJob | None:
    """The chat must be named: OpenClaw will not send to the latest one, which may be someone else's."""
    if install.settings.get("storage") != "sqlite":  # earlier versions have no command jobs
        return None
    chat = _owners_chat(install.config) or _TO_FILL_IN
    folder = posixpath.basename(install.root)
    profile = ["--profile", folder.removeprefix(".openclaw-")] if folder.startswith(".openclaw-") else []
    arguments = [*profile, "cron", "add", "--name", NAME, "--every", f"{MINUTES}m", "--session", "isolated"]
    arguments += ["--command-argv", json.dumps(command), "--announce", "--channel", chat.channel, "--to", chat.address]
    if on_windows:  # after `--%`, PowerShell leaves the quotes of the JSON alone
        line = f"openclaw.cmd --% {subprocess.list2cmdline(arguments)}"
    else:
        line = shlex.join(["openclaw", *arguments])
    if chat is _TO_FILL_IN:
        return AlertJob(say("alert.openclaw-fill-in", agent=install.title), [line])
    return AlertJob(say("alert.openclaw", agent=install.title), [line])


def _owners_chat(config: dict[str, Any]) -> _Chat | None:
    """That of the first owner, or else of the only person who may write to the agent."""
    for owner in array(config, "commands", "ownerAllowFrom"):
        channel, _, sender = str(owner).partition(":")
        if channel in _CHANNELS and _is_an_address(sender):
            return _Chat(channel, sender)
    chats = []
    for channel in _CHANNELS:
        chats += [_Chat(channel, str(sender)) for sender in array(config, "channels", channel, "allowFrom")]
    return chats[0] if len(chats) == 1 and _is_an_address(chats[0].address) else None


def _is_an_address(sender: str) -> bool:
    return sender.removeprefix("+").isdigit()
