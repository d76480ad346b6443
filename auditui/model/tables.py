"""Rows for looking closer: sessions, blocks, servers and results in the document; runs and requests on request."""

from msgspec import Struct

from auditui.model.amounts import Amount
from auditui.model.answers import Fate
from auditui.model.drivers import Cause
from auditui.model.quotes import Place


class SessionRow(Struct):
    scenario: str
    name: str
    started: float
    requests: int
    largest_prompt: int
    compactions: int
    spend: Amount
    share: float
    place: Place
    growth: list[int]
    """The size of its prompt from first request to last, in equal steps."""


class BlockRow(Struct):
    """A section of a file that is always loaded."""

    id: str
    """Its key in the answers."""
    title: str
    tokens: int
    spend: Amount | None
    fate: Fate
    """What the plan does with it."""
    remark: str
    place: Place


class ServerRow(Struct):
    id: str
    """Its key in the answers."""
    agent: str
    name: str
    tokens: int
    """In each request that carries it."""
    inferred: bool
    requests: int
    calls: int
    spend: Amount
    remark: str
    can_go: bool = False
    """Nothing keeps it, so a fix that names it switches it off."""


class ResultRow(Struct):
    """The results of one command, file or tool in one scenario."""

    name: str
    scenario: str
    results: int
    size: int
    """Tokens of the largest, which `place` points at."""
    times_sent: int
    spend: Amount
    place: Place
    cause: Cause | None = None
    subject: str = ""
    """With `cause`, it names the driver that such results belong to."""


class RunRow(Struct):
    time: float
    requests: int
    calls: int
    reasoning: int
    silent: bool
    failed: bool
    spend: Amount
    place: Place


class RequestRow(Struct):
    number: int
    prompt: int
    parts: dict[str, int]
    jump: int
    cause: str
    """What explains a large change in the prompt; empty for a small one."""
    times_sent: int = 0
    place: Place | None = None
    """The result that caused the jump, and how often it was sent in all."""
    result: str = ""
    """Where there is no jump: the call whose result is new in it. `place` is then that result's."""
