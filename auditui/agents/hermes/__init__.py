"""Hermes Agent: totals per session in SQLite, and single requests in a text log."""

from auditui.agents.base import Agent
from auditui.agents.hermes.alerts import alert
from auditui.agents.hermes.job_levers import HermesJobLevers
from auditui.agents.hermes.jobs import stored_job
from auditui.agents.hermes.levers import HermesLevers
from auditui.agents.hermes.logs import HermesReader
from auditui.agents.hermes.setup import find_logs, read
from auditui.scan.disk import Disk


def _roots(disk: Disk) -> dict[str, str]:
    root = disk.variable("HERMES_HOME") or "~/.hermes"
    on_windows = f"{disk.variable('LOCALAPPDATA') or '~/AppData/Local'}/hermes"
    if not disk.variable("HERMES_HOME") and disk.exists(on_windows):
        root = on_windows
    return {root: "", **{profile: profile.rpartition("/")[2] for profile in disk.children(f"{root}/profiles")}}


AGENT = Agent(
    "hermes",
    "Hermes",
    _roots,
    marks=("state.db", "logs/agent.log"),
    logs=find_logs,
    reader_of=lambda _: HermesReader,
    read=read,
    levers=HermesLevers,
    job_levers=HermesJobLevers,
    stored_job=stored_job,
    alert=alert,
)
