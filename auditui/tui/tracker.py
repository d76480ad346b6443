"""What has become of each fix in one reading of the logs. `preview`, `make` and `take_back` are slow."""

import threading
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from auditui.agents.discovery import Source
from auditui.apply import journal, undo
from auditui.apply.applier import Applier, Preview
from auditui.apply.journal import Record
from auditui.apply.undone import Undone
from auditui.model.fixes import Fix
from auditui.model.snapshot import same_fix
from auditui.plan.offers import Offer
from auditui.wording.steps import Instruction


class FixStatus(Enum):
    WAITING = auto()
    WORKING = auto()
    APPLIED = auto()
    BY_HAND = auto()
    """The user has been given the steps that auditui cannot take."""
    FAILED = auto()


@dataclass
class FixState:
    status: FixStatus = FixStatus.WAITING
    problem: str = ""
    """Why it could not be applied or undone."""
    left: list[Instruction] = field(default_factory=list)
    """What the user still has to do."""


class FixTracker:
    def __init__(self, source: Source) -> None:
        self.entries: dict[str, FixState] = {}
        """By fix."""
        self.records: list[Record] = []
        """The fixes that stand applied in these homes, from any run."""
        self.problems: list[str] = []
        self._homes = source.homes or (Path.home(),)
        self._applier = Applier(source.crontab)
        self._made: dict[str, Offer] = {}
        self._lock = threading.Lock()
        self._read_records()

    def _read_records(self) -> None:
        records, self.problems = journal.read_all()
        applied = [record for record in records if record.state == journal.APPLIED]
        self.records = [record for record in applied if any(map(record.is_of, self._homes))]

    def record_of(self, fix_id: str) -> Record | None:
        return next((record for record in reversed(self.records) if same_fix(record.fix, fix_id)), None)

    def entry(self, fix_id: str) -> FixState:
        if fix_id in self.entries:
            return self.entries[fix_id]
        return FixState(FixStatus.APPLIED if self.record_of(fix_id) else FixStatus.WAITING)

    def status(self, fix: Fix) -> FixStatus:
        return self.entry(fix.id).status

    def is_made(self, fix: Fix) -> bool:
        return self.status(fix) is FixStatus.WORKING or self.record_of(fix.id) is not None

    def was_made_here(self, record: Record) -> bool:
        """In this reading, so that the audit still describes the set-up without it."""
        return record.fix in self._made

    @property
    def is_busy(self) -> bool:
        return any(entry.status is FixStatus.WORKING for entry in self.entries.values())

    def preview(self, offer: Offer) -> Preview:
        with self._lock:
            return self._applier.preview(offer)

    def make(self, offer: Offer) -> FixState:
        with self._lock:
            preview = self._applier.preview(offer)
            self._applier.apply(offer)
            self._made[offer.fix.id] = offer
            self._read_records()
        status = FixStatus.BY_HAND if offer.fix.by_hand or preview.by_hand else FixStatus.APPLIED
        return FixState(status, left=preview.by_hand)

    def take_back(self, record: Record) -> Undone:
        with self._lock:
            undone = undo.undo(record)
            self._forget(record.fix)
            self._read_records()
        return undone

    def forget_steps(self, fix: Fix) -> None:
        """For a fix whose steps the user was given, and has not carried out."""
        with self._lock:
            self._forget(fix.id)
        self.entries.pop(fix.id, None)

    def _forget(self, fix_id: str) -> None:
        offer = self._made.pop(fix_id, None)
        if offer:
            self._applier.note_undone(offer)
