"""Claude Desktop runs each of its own tasks on Claude Code, with a folder of its own for the logs."""

from auditui.scan.disk import Disk

_SESSIONS = "Claude/local-agent-mode-sessions"
_TASK_DEPTH = 4
"""Organization, account, sometimes `agent`, and the task."""


def task_stores(disk: Disk) -> list[str]:
    """On macOS, Windows, Windows from the Store, and Linux."""
    packages = f"{disk.variable('LOCALAPPDATA') or '~/AppData/Local'}/Packages"
    from_store = [folder for folder in disk.children(packages) if "claude" in folder.rpartition("/")[2].lower()]
    folders = [
        "~/Library/Application Support",
        disk.variable("APPDATA") or "~/AppData/Roaming",
        *(f"{folder}/LocalCache/Roaming" for folder in from_store),
        disk.variable("XDG_CONFIG_HOME") or "~/.config",
    ]
    return [f"{folder}/{_SESSIONS}" for folder in folders if disk.exists(f"{folder}/{_SESSIONS}")]


def task_roots(disk: Disk) -> list[str]:
    """The folders that each stand for `~/.claude` in one task."""
    roots = []
    folders = task_stores(disk)
    for _ in range(_TASK_DEPTH):
        below = [child for folder in folders for child in disk.children(folder)]
        folders = []
        for folder in below:
            if disk.exists(f"{folder}/.claude/projects"):
                roots.append(f"{folder}/.claude")
            else:
                folders.append(folder)
    return roots
