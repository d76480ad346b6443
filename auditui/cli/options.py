"""The options that choose what to audit, and where output goes."""

import functools
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from auditui.model.errors import AuditError
from auditui.model.period import Period

if TYPE_CHECKING:
    from auditui.agents.discovery import Source
    from auditui.model.setup import Server
    from auditui.scan.scanner import Progress

Command = Callable[..., None]
DEFAULT_DAYS = 7
_DAY = click.DateTime(["%Y-%m-%d"])
_QUIET_SECONDS = 0.3
_MB = 1e6
_PROGRESS_WIDTH = 48
_COMMAND_CHARS = 400
_FIRST_YEAR = 1972
_LAST_YEAR = 2099


def _agent_names(_context: click.Context, _option: click.Parameter, start: str) -> list[str]:
    from auditui.agents import AGENTS

    return [name for name in AGENTS if name.startswith(start)]


_PLACE = (
    click.option(
        "--home",
        "homes",
        multiple=True,
        type=click.Path(path_type=Path),
        metavar="DIR",
        help="A home folder, or an agent's own folder, instead of this machine's. Can be repeated.",
    ),
    click.option(
        "--agent",
        "agents",
        multiple=True,
        metavar="NAME",
        shell_complete=_agent_names,
        help="Only this agent. Can be repeated.",
    ),
    click.option(
        "--crontab",
        type=click.Path(path_type=Path),
        metavar="FILE",
        help="A saved `crontab -l`, systemd units, a launchd property list or an exported task.",
    ),
    click.option("--demo", is_flag=True, help="A generated, badly run week instead of real agents."),
)
_PERIOD = (
    click.option(
        "--days",
        type=click.IntRange(1, 3660),
        metavar="N",
        help=f"The last N days, today included.  [default: {DEFAULT_DAYS}]",
    ),
    click.option("--since", type=_DAY, metavar="DATE", help="The first day, as YYYY-MM-DD."),
    click.option("--until", type=_DAY, metavar="DATE", help="The last day, included."),
)
format_option = click.option("--format", "form", type=click.Choice(["md", "json"]), default="md", show_default=True)
output_option = click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Write to this file instead of standard output.",
)
probe_option = click.option(
    "--probe-mcp", is_flag=True, help="Start your local MCP servers to measure their schemas. Asks first."
)


def _period(days: int | None, since: datetime | None, until: datetime | None) -> Period:
    if days and since:
        raise click.UsageError("Give --days or --since, not both.")
    last = until.date() if until else date.fromtimestamp(time.time())
    if not _FIRST_YEAR <= last.year <= _LAST_YEAR or (since and since.year < _FIRST_YEAR):
        raise click.UsageError(f"Dates must lie between {_FIRST_YEAR} and {_LAST_YEAR}.")
    first = since.date() if since else last - timedelta(days=(days or DEFAULT_DAYS) - 1)
    if first > last:
        raise click.UsageError(f"--since {first} is after the last day, {last}.")
    return Period.of_days(first, last)


def with_source(*, lazy: bool = False) -> Callable[[Command], Command]:
    """Adds the SOURCE options, and passes them to the command as one `source`.

    `lazy` is for the group itself, whose source is None when a subcommand follows.
    """

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(
            *arguments: Any,
            homes: tuple[Path, ...],
            agents: tuple[str, ...],
            crontab: Path | None,
            demo: bool,
            **rest: Any,
        ) -> None:
            period = [rest.pop(name) for name in ("days", "since", "until")]
            if lazy and (subcommand := click.get_current_context().invoked_subcommand):
                if any((homes, agents, crontab, demo, *period)):
                    raise click.UsageError(f"Put the options after the command: auditui {subcommand} --home DIR")
                return command(*arguments, source=None, **rest)
            from auditui.agents import AGENTS
            from auditui.agents.discovery import Source

            if unknown := [name for name in agents if name not in AGENTS]:
                raise click.UsageError(f"Unknown agent {unknown[0]!r}. Choose from: {', '.join(AGENTS)}.")
            if demo and homes:
                raise click.UsageError("Give --demo or --home, not both.")
            chosen = _period(*period)
            source = Source(tuple(home.expanduser() for home in homes), tuple(dict.fromkeys(agents)), chosen, crontab)
            return command(*arguments, source=_demo(source) if demo else source, **rest)

        for option in reversed([*_PLACE, *_PERIOD]):
            run = option(run)
        return run

    return decorate


def _demo(source: "Source") -> "Source":
    from auditui.demo import demo_source

    return demo_source(source)


def has_period(context: click.Context) -> bool:
    return any(context.params.get(name) for name in ("days", "since", "until"))


def emit(content: str | bytes, output: Path | None, *, quiet: bool = False) -> None:
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    if output is None:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return
    from auditui.settings import write_atomically
    from auditui.wording import say

    try:
        if output.exists() and not output.is_file():  # such as /dev/stdout
            output.write_bytes(data)
        else:
            write_atomically(output, data)
    except OSError as error:
        raise AuditError(say("command-line.cannot-write", file=str(output), cause=error.strerror)) from None
    if not quiet:
        click.echo(say("command-line.wrote", file=str(output)), err=True)


def styled(text: str, colour: str) -> str:
    return text if os.environ.get("NO_COLOR") else click.style(text, fg=colour)


@contextmanager
def progress_line() -> Iterator["Progress | None"]:
    """On a terminal, and only once the wait is long enough to notice."""
    started = time.monotonic()

    def show(done: int, total: int) -> None:
        if time.monotonic() - started > _QUIET_SECONDS:
            from auditui.wording import say

            click.echo("\r" + say("command-line.reading", done=done / _MB, total=total / _MB), nl=False, err=True)

    try:
        yield show if sys.stderr.isatty() else None
    finally:
        if sys.stderr.isatty():
            click.echo("\r" + " " * _PROGRESS_WIDTH + "\r", nl=False, err=True)


def ask_to_probe(servers: "list[Server]") -> bool:
    from auditui.text.mask import one_line
    from auditui.text.words import shell_line
    from auditui.wording import say

    click.echo(say("probe.would-run"), err=True)
    for server in servers:
        click.echo(f"  {one_line(server.name)}: {one_line(shell_line(server.command), _COMMAND_CHARS)}", err=True)
    return click.confirm(say("probe.confirm"), err=True)
