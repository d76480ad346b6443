"""The exact steps of a fix, as data that can be shown or carried out."""

from typing import Any

from msgspec import Struct

from auditui.model.job import JobEdit


class _Step(Struct, tag_field="do", omit_defaults=True):
    pass


class SetKey(_Step, tag="set"):
    """Set one key of a JSON, TOML or YAML file; None removes it. A `{"id": ...}` in `key` picks from a list."""

    file: str
    key: list[str | dict[str, str]]
    value: Any
    extend: bool = False
    """Add the values to the list that is there."""
    via: list[str] = []
    """Only in audits of format 1: the agent's own command for this edit."""
    remove: bool = False
    """Take the values out of the list that is there."""
    old: Any = None
    """The value that it replaces; None where there is none, and for a list that is added to or taken from."""


class Passage(Struct):
    """Lines of a file, found again by their digest when other edits have moved them."""

    title: str
    first_line: int
    last_line: int
    digest: str


class MoveText(_Step, tag="move"):
    """Move passages to another file and leave a pointer."""

    file: str
    passages: list[Passage]
    to: str
    pointer: str


class DeleteText(_Step, tag="delete"):
    file: str
    passages: list[Passage]


class ReplaceText(_Step, tag="replace"):
    file: str
    old: str
    new: str


class AddLine(_Step, tag="add-line"):
    file: str
    line: str
    hides: str = ""
    """For an ignore rule of git's, the file that it is for."""


class WriteScript(_Step, tag="script"):
    """Create an executable file."""

    file: str
    text: str = ""
    """It can hold a job's command, so the document leaves it out."""
    memory: str = ""
    """The folder in which it keeps what it has seen. A file in `pending` there is news that no model has had yet."""


class RunCommand(_Step, tag="run"):
    """Run the agent's own command. An argument that starts with `~/` is a path."""

    argv: list[str]
    undo: list[str]
    job: str = ""
    key: list[str] = []
    """The job's id, and the field of its record that changes. Undo leaves that field if it was edited since."""


class EditCrontab(_Step, tag="crontab"):
    """Only in audits of format 1: a change to a crontab line or its wrapper script."""

    old: str
    new: str
    line: str = ""
    """The whole line after this edit and those before it in the plan."""
    wrapper: str = ""


class EditJob(_Step, tag="system-job"):
    """Change a job of the system's scheduler. Its new text is made when it is shown, and the user puts it in place."""

    job: str
    edit: JobEdit
    summary: str
    """The change in a sentence that quotes nothing of the job."""


class Manual(_Step, tag="manual"):
    """A habit or an action that only the owner can take."""

    text: str
    command: str = ""


FileStep = SetKey | MoveText | DeleteText | ReplaceText | AddLine | WriteScript
Step = FileStep | RunCommand | EditCrontab | EditJob | Manual


class Recipe(Struct):
    """What a lever gives: the exact steps of a change on one agent."""

    steps: list[Step]
    then: str = ""
    """What makes it take effect, such as a restart."""
    validator: list[str] = []
    done: bool = False
    """The set-up already says so."""
    question: str = ""
    """What this agent's lever adds to the fix's own question. A fix that has one is never `safe`."""
