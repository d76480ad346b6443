"""A job as the system's scheduler holds it. All of this can hold keys, so it never leaves the process."""

from enum import StrEnum

from msgspec import Struct

from auditui.model.schedule import Schedule


class Scheduler(StrEnum):
    CRON = "cron"
    SYSTEMD = "systemd"
    LAUNCHD = "launchd"
    TASK_SCHEDULER = "task-scheduler"


class Dialect(StrEnum):
    """The rules by which a text is cut into commands and words."""

    SHELL = "shell"
    CRON = "cron"
    """The shell's, once each `\\%` has become `%`."""
    SYSTEMD = "systemd"
    WINDOWS = "windows"


class Code(Struct, frozen=True):
    """A command line or a script, and the variables that it starts with."""

    text: str
    dialect: Dialect
    variables: dict[str, str] = {}
    script: str = ""
    """Its file, when it is a script."""


class Output(Struct, frozen=True):
    """Where a command's standard output goes."""

    kind: str = ""
    address: str = ""


class SchedulerEntry(Struct, kw_only=True):
    """One command on a schedule: a crontab line, a timer's service, a launchd job or a task's action."""

    scheduler: Scheduler
    text: str
    """Its crontab line, its units with their drop-ins, its property list or its task's XML."""
    code: Code
    schedule: Schedule
    position: int = 0
    """Where the command starts in a crontab line; else which of the service's or task's commands it is."""
    name: str = ""
    """The service, label or task."""
    file: str = ""
    """Where the command is set. Empty for the user's own crontab, and where that is not known."""
    timer: str = ""
    timer_file: str = ""
    """systemd keeps the schedule in a unit of its own."""
    enabled: bool = True
    folder: str = "~"
    stdin: str = ""
    output: Output = Output()
    user: str = ""
    """Whom it runs as. Only system-wide entries say."""
    has_other_commands: bool = False
    has_condition: bool = False
    """The scheduler itself asks a command whether to run it."""


class CallSyntax(Struct, frozen=True, kw_only=True):
    """How an agent is called without a terminal. A subcommand is listed like a flag."""

    program: str
    package: str
    """Its name for `npx`."""
    headless: tuple[str, ...]
    """Any of these makes it run one prompt and end. The first is the usual one."""
    aliases: dict[str, str] = {}
    """Other spellings of a flag, each with the one that is used everywhere else."""
    one_value: tuple[str, ...] = ()
    optional_value: tuple[str, ...] = ()
    many_values: tuple[str, ...] = ()
    """These take every word up to the next flag."""
    prompt_flag: str = ""
    folder_flag: str = ""
    resume_flags: tuple[str, ...] = ()
    """Any of these continues an earlier session."""
    joins_words: bool = False
    """It takes several loose words as one prompt."""
    stdin_first: bool = False
    """It puts its standard input before the prompt, and not after it."""


class SystemCall(Struct, kw_only=True):
    """The call of an agent that an entry leads to."""

    entry: SchedulerEntry
    code: Code
    """The entry's own command, or the script that holds the call."""
    number: int
    """Which of that code's calls it is."""
    syntax: CallSyntax
    options: dict[str, list[str]]
    variables: dict[str, str]
    home: str = ""
    """What `~` stands for, where that is known."""
    is_indirect: bool = False
    """It runs as another user or behind a program that we do not know, so perhaps not in this home."""
    is_shared: bool = False
    """The same text also serves other jobs."""
    has_company: bool = False
    """The entry does other work too."""
