"""What the user decided. No answers give the plan that `auditui report` gives."""

from enum import StrEnum

from msgspec import Struct, field


class Fate(StrEnum):
    KEEP = "keep"
    MOVE = "move"
    DELETE = "delete"
    """Only an exact copy is ever deleted. Any other block with this answer is moved."""


class NeverTouch(Struct, forbid_unknown_fields=True):
    """Jobs by name or id, servers by name, and files by their path from `~`."""

    jobs: set[str] = set()
    servers: set[str] = set()
    files: set[str] = set()

    def together_with(self, other: "NeverTouch") -> "NeverTouch":
        return NeverTouch(self.jobs | other.jobs, self.servers | other.servers, self.files | other.files)


class Answers(Struct):
    rejected: set[str] = set()
    """Ids of fixes that stay out of the plan."""
    chosen: set[str] = set()
    """Ids of fixes that the user said yes to. They go in, even if they are small or a better route exists."""
    blocks: dict[str, Fate] = {}
    servers: dict[str, bool] = {}
    """Whether to keep each."""
    cap_chars: int = 0
    """A cap on tool results to offer in place of the usual one."""
    questions: dict[str, str] = {}
    values: dict[str, int | str] = {}
    """The value that was chosen for a fix, by its id."""
    never_touch: NeverTouch = field(default_factory=NeverTouch)

    @property
    def standing(self) -> "Answers":
        """What holds from one audit to the next: every no, and no yes."""
        return Answers(
            rejected=self.rejected,
            blocks={name: fate for name, fate in self.blocks.items() if fate is Fate.KEEP},
            servers={name: keep for name, keep in self.servers.items() if keep},
            never_touch=self.never_touch,
        )
