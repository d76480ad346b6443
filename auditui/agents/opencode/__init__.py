"""OpenCode: one SQLite database for all projects."""

from auditui.agents.base import Agent
from auditui.agents.opencode.job_levers import OpenCodeJobLevers
from auditui.agents.opencode.levers import OpenCodeLevers
from auditui.agents.opencode.logs import OpenCodeReader
from auditui.agents.opencode.setup import find_logs, read
from auditui.scan.disk import Disk


def _roots(disk: Disk) -> dict[str, str]:
    return {f"{disk.variable('XDG_DATA_HOME') or '~/.local/share'}/opencode": ""}


AGENT = Agent(
    "opencode",
    "OpenCode",
    _roots,
    marks=("opencode*.db",),
    logs=find_logs,
    reader_of=lambda _: OpenCodeReader,
    read=read,
    levers=OpenCodeLevers,
    job_levers=OpenCodeJobLevers,
)
