"""What a check asks for, in terms that no agent owns. An agent's levers turn a remedy into steps."""

from msgspec import Struct

from auditui.model.job import Job
from auditui.model.setup import ContextFile, Skill
from auditui.model.steps import Passage


class Remedy(Struct):
    """Its class name, in snake case, is the lever that answers it."""


class TrimFile(Remedy):
    file: ContextFile
    move: list[Passage]
    delete: list[Passage] = []
    journal: bool = False


class DropDuplicates(Remedy):
    copies: dict[str, list[Passage]]


class DropImport(Remedy):
    file: ContextFile


class SplitSkill(Remedy):
    skill: Skill
    sections: list[Passage]


class HideSkills(Remedy):
    names: list[str]


class DropServers(Remedy):
    names: list[str]


class FilterServers(Remedy):
    keep: dict[str, list[str]]


class DeferSchemas(Remedy):
    pass


class CapResults(Remedy):
    setting: str
    chars: int


class StopLoops(Remedy):
    attempts: int


class FreshSessions(Remedy):
    pass


class LongerCache(Remedy):
    pass


class LowerEffort(Remedy):
    model: str
    effort: str


class StandardTier(Remedy):
    pass


class SubagentModel(Remedy):
    model: str


class LeanSubagents(Remedy):
    tools: list[str]


class StopChore(Remedy):
    name: str


class StatusFile(Remedy):
    pass


class InstallSaver(Remedy):
    name: str


class JobRemedy(Remedy):
    job: Job


class JobText(JobRemedy):
    """Deliver a fixed text with no model."""

    text: str


class JobScript(JobRemedy):
    """Run the command with no model, and report only a change or a failure."""

    command: str


class JobPrecheck(JobRemedy):
    """Wake the model only when the command's output changes."""

    command: str


class JobTools(JobRemedy):
    tools: list[str]
    servers: dict[str, list[str]]
    """The servers that it calls, with the tools that it calls on each."""


class JobLight(JobRemedy):
    pass


class JobIsolate(JobRemedy):
    pass


class JobInterval(JobRemedy):
    minutes: int


class JobModel(JobRemedy):
    model: str
    servers: dict[str, list[str]]


class JobEffort(JobRemedy):
    effort: str


class JobPause(JobRemedy):
    pass
