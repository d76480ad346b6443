"""Hermes Agent: totals per session in SQLite, and single requests in a text log."""

from auditui.agents.base import Agent
from auditui.agents.hermes.levers import HermesLevers
from auditui.agents.hermes.logs import HermesStore
from auditui.agents.hermes.setup import find_logs, read
from auditui.scan.disk import Disk


def _roots(disk: Disk) -> dict[str, str]:
    windows = disk.env.get("LOCALAPPDATA")
    root = disk.name(disk.env.get("HERMES_HOME", "") or (f"{windows}/hermes" if windows else "")) or "~/.hermes"
    return {root: "", **{profile: profile.rpartition("/")[2] for profile in disk.children(f"{root}/profiles")}}


AGENT = Agent(
    "hermes",
    "Hermes",
    _roots,
    marks=("state.db", "logs/agent.log"),
    logs=find_logs,
    reader_of=lambda _: HermesStore,
    read=read,
    levers=HermesLevers,
    unseen=(
        "the closing request after max_turns, /compress, and compression by the gateway before a turn",
        "background reviews that have rotated out of agent.log",
    ),
)
