"""How a later audit can tell whether a fix was made, and what it did."""

from enum import StrEnum

from msgspec import Struct


class Measure(StrEnum):
    """What a fix should lower. A part stands for its tokens in a request."""

    REQUEST_SIZE = "request-size"
    RUN_SIZE = "run-size"
    RUN_COUNT = "run-count"
    PRICE = "price"
    LIST_PRICE = "list-price"
    CONTEXT_FILES = "context_files"
    SKILLS = "skills"
    TOOL_SCHEMAS = "tool_schemas"
    TOOL_RESULTS = "tool_results"
    OUTPUT = "output"
    REASONING = "reasoning"


class Subject(StrEnum):
    """A kind of thing in the set-up that a fix changes."""

    FILE = "file"
    SKILL = "skill"
    SERVER = "server"
    SETTING = "setting"
    JOB = "job"


class JobField(StrEnum):
    STATE = "state"
    GATE = "gate"
    SCHEDULE = "schedule"
    TOOLS = "tools"
    LIGHT = "light"
    ISOLATED = "isolated"
    MODEL = "model"
    EFFORT = "effort"
    DELIVERY = "delivery"
    CHECKLIST = "checklist"


class Watch(Struct, frozen=True, omit_defaults=True):
    """One thing that making a fix changes: a file by its path, a job by its id, the others by name."""

    subject: Subject
    name: str
    field: JobField | None = None


class Target(Struct):
    scenarios: list[str]
    measure: Measure
    share: float = 0
    """The fall in that measure that this fix alone predicts."""
    watch: list[str] = []
    """What format 1 has in place of `changes`: keys of the fingerprint."""
    changes: list[Watch] = []
    """Empty for a habit."""
