"""The marks that token savers leave in logs and settings."""

import re

from auditui.agents.base import Reading
from auditui.model.usage import Action, Item

_ANNOUNCEMENTS = {
    "CAVEMAN MODE ACTIVE": "caveman",
    "PONYTAIL MODE ACTIVE": "ponytail",
    "RTK auto-rewrite": "rtk",
    "<context_window_protection>": "context-mode",
}
_FOOTPRINTS = {
    "caveman": re.compile(r"caveman"),
    "ponytail": re.compile(r"ponytail"),
    "rtk": re.compile(r"rtk[ -](?:hook|rewrite)|\bRTK\.md"),
    "context-mode": re.compile(r"context-mode"),
}


def announced_in(injected: str) -> list[str]:
    return [saver for mark, saver in _ANNOUNCEMENTS.items() if mark in injected]


def at_work_in(item: Item) -> str:
    """The saver that a call or a skill's body belongs to, if any."""
    if "ctx_" in item.name:
        return "context-mode"
    if item.label.startswith("rtk ") and item.action is Action.SHELL:
        return "rtk"
    return item.skill if item.skill in _FOOTPRINTS else ""


def find_installed(reading: Reading, plugins: object) -> None:
    """Looks for the savers' names among the given plugins, and the hooks, skills and servers."""
    install = reading.install
    places = [(install.config_file, repr(plugins))]
    places += [(hook.file, hook.command) for hook in install.hooks]
    places += [(skill.path, skill.name) for skill in install.skills.values()]
    places += [(server.config, server.name) for server in install.servers.values() if "context-mode" in server.name]
    for place, text in places:
        for saver, footprint in _FOOTPRINTS.items():
            if footprint.search(text):
                install.savers.setdefault(saver, place)
