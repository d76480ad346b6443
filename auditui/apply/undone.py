"""What came of taking a fix back."""

from dataclasses import dataclass, field

from auditui.wording.steps import Instruction


@dataclass
class Undone:
    kept: list[str] = field(default_factory=list)
    """What is left of the fix, and why. It is undone only if this and `by_hand` are empty."""
    by_hand: list[Instruction] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def is_whole(self) -> bool:
        return not self.kept and not self.by_hand
