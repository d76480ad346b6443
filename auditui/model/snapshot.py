"""An agent's set-up as sizes, states and digests: enough to tell later whether a fix was made, and no private value."""

from enum import StrEnum

from msgspec import Struct

from auditui.model.job import JobSource
from auditui.model.targets import JobField, Subject


class JobState(StrEnum):
    ON = "on"
    OFF = "off"
    SCRIPT = "script"


class ItemSnapshot(Struct, omit_defaults=True):
    """A file or a skill, by its size; or a server or a setting, by a digest."""

    chars: int = 0
    digest: str = ""
    projects: str = ""
    """For a server, a digest of the projects that have it on."""
    edited: float = 0
    """When its file was last written; 0 if unknown."""


class JobSnapshot(Struct, omit_defaults=True):
    name: str
    state: JobState
    source: JobSource = JobSource.AGENT
    is_failing: bool = False
    delivery_fails: bool = False
    gated: bool = False
    runs_per_week: float | None = None
    """By its schedule; None if that is unknown."""
    digests: dict[JobField, str] = {}
    """Of its other settings."""
    edited: float = 0


class Snapshot(Struct, omit_defaults=True):
    agent: str
    """Its name, which profiles and second homes share."""
    items: dict[Subject, dict[str, ItemSnapshot]] = {}
    """By name."""
    jobs: dict[str, JobSnapshot] = {}
    """By id."""
    settings_edited: float = 0
    edits_known_until: float = 0
    """A file's time after this one may be that of a copy of the home, and not of an edit."""
    is_comparable: bool = True
    """False if an older version made the digests, so that the same set-up may give other ones today."""

    def item(self, subject: Subject, name: str) -> ItemSnapshot | None:
        return self.items.get(subject, {}).get(name)


class Applied(Struct):
    """A fix that auditui made, and that has not been undone."""

    fix: str
    time: float


def same_fix(one_id: str, other_id: str) -> bool:
    """The ids of format 1 are the start of the later ones."""
    return one_id.startswith(other_id) or other_id.startswith(one_id)
