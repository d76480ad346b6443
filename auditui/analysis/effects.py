"""What a fix does to the requests of the period. Rows, entries and segments are positions in the ledger."""

from dataclasses import dataclass

from auditui.analysis.arrays import Floats, Ints


@dataclass(frozen=True)
class CutEntries:
    """Keep only this share of some entries of the fixed prompt."""

    entries: Ints
    keep: float = 0.0


@dataclass(frozen=True)
class CutSegments:
    """Keep only this share of some segments of the history."""

    segments: Ints
    keep: Floats | float = 0.0


@dataclass(frozen=True)
class EndSegments:
    """These segments are not sent from row `at` on."""

    segments: Ints
    at: Ints


@dataclass(frozen=True)
class CutHistory:
    """These requests resend only this share of their history."""

    rows: Ints
    keep: Floats | float


@dataclass(frozen=True)
class SkipRequests:
    """Only this share of these requests is still made."""

    rows: Ints
    keep: Floats | float = 0.0


@dataclass(frozen=True)
class CutThinking:
    rows: Ints
    keep: Floats | float


@dataclass(frozen=True)
class CutWords:
    """Keep only this share of the output that is not thinking."""

    rows: Ints
    keep: Floats | float


@dataclass(frozen=True)
class Reprice:
    """Pay this share of the price, which can be more than all of it."""

    rows: Ints
    share: Floats | float


@dataclass(frozen=True)
class AddCost:
    """What the fix itself costs at these requests, such as a summary or a second look. A row can come twice."""

    rows: Ints
    tokens: Floats
    value: Floats


Effect = CutEntries | CutSegments | EndSegments | CutHistory | SkipRequests | CutThinking | CutWords | Reprice | AddCost
