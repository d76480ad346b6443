"""Changes to what is sent, as edits of the ledger. Each only lowers costs, and repeating one does nothing."""

from dataclasses import dataclass

from auditui.analysis.arrays import Floats, Ints


@dataclass(frozen=True)
class CutSlots:
    """Keep only this share of some entries of the fixed prompt."""

    entries: Ints
    keep: float = 0.0


@dataclass(frozen=True)
class CapSegments:
    segments: Ints
    tokens: Floats | float = 0.0


@dataclass(frozen=True)
class EndSegments:
    segments: Ints
    at: Ints


@dataclass(frozen=True)
class SkipRequests:
    rows: Ints
    keep: float = 0.0


@dataclass(frozen=True)
class StartFresh:
    """These requests carry no history from before row `since`.

    `share` is the part of that gain which is left after paying to warm a new session up.
    """

    rows: Ints
    since: Ints
    share: float = 1.0


@dataclass(frozen=True)
class CutOutput:
    rows: Ints
    keep: Floats | float
    reasoning: bool


@dataclass(frozen=True)
class Reprice:
    """Pay this share of the price. Shares under one `lever` are alternatives; those of different levers multiply."""

    lever: str
    rows: Ints
    share: Floats | float


Change = CutSlots | CapSegments | EndSegments | SkipRequests | StartFresh | CutOutput | Reprice
