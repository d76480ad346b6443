"""What pages and background work ask of the app."""

from dataclasses import dataclass
from enum import Enum, auto

from textual.message import Message

from auditui.agents.discovery import Source
from auditui.model.document import Coverage
from auditui.model.drivers import Driver, Limit
from auditui.model.fixes import Experiment, Finding, Fix
from auditui.model.quotes import Place
from auditui.model.scenarios import ScenarioRow
from auditui.model.tables import SessionRow
from auditui.tui.walk import Stop


class TableName(Enum):
    SCENARIOS = auto()
    CAUSES = auto()
    SESSIONS = auto()
    DAYS = auto()
    MODELS = auto()
    BLOCKS = auto()
    SERVERS = auto()
    RESULTS = auto()
    JOBS = auto()
    FINDINGS = auto()
    AGENTS = auto()


Explained = Fix | Finding | Driver | Limit | SessionRow | Coverage | Experiment
"""What has a page of details."""
Subject = Explained | ScenarioRow | Place | TableName
"""What Enter can open."""


@dataclass
class Open(Message):
    subject: Subject


@dataclass
class OpenText(Message):
    """The text at a place, where `Open` would show a run's requests."""

    place: Place


class OpenReceipt(Message):
    pass


@dataclass
class Go(Message):
    to: Stop


class GoOn(Message):
    """To the next stop of the walk."""


@dataclass
class Read(Message):
    """Starts over on this source."""

    source: Source
    days: int = 0
    """Not 0 if its period was chosen as the last so many days."""


@dataclass
class Tell(Message):
    sentence: str
    style: str = "good"


class Changed(Message):
    """The audit, or the state of a fix, is not as it was drawn."""
