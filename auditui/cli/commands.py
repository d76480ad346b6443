"""`auditui` and the subcommands that only read."""

import os
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from auditui import __version__
from auditui.cli import changes
from auditui.cli.options import (
    ask_to_probe,
    emit,
    format_option,
    has_period,
    output_option,
    probe_option,
    progress_line,
    with_source,
)
from auditui.model.errors import AuditError

if TYPE_CHECKING:
    from auditui.agents.discovery import Source
    from auditui.model.document import Document

_UNKNOWN_STATUS = 3
_kept: list[object] = []
"""Freeing an audit takes time, and the process is about to end."""
_EXAMPLES = """\b
Examples:
  auditui                          the wizard, on this machine's agents
  auditui --demo                   the wizard, on a generated week
  auditui report -o plan.md --save the same audit with no questions
  auditui --home /mnt/server       a home that was copied or mounted
  auditui compare                  a week later: did the fixes work?
"""


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        # Arrays here are small, and a pool of maths threads only slows the start and makes forking unsafe.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        try:
            return super().invoke(context)
        except AuditError as error:
            raise click.ClickException(str(error)) from None


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    epilog=_EXAMPLES,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="auditui")
@click.pass_context
@with_source(lazy=True)
@probe_option
def main(context: click.Context, source: "Source | None", probe_mcp: bool) -> None:
    """Find out why your AI agents use so many tokens, what to change, and whether it worked.

    With no command, it opens the wizard. An audit is offline and changes nothing.
    """
    if source is None:
        return
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise AuditError("The wizard needs a terminal. Use `auditui report` for the same audit without one.")
    from auditui.tui import run_wizard

    run_wizard(source, probe=probe_mcp, resume=not has_period(context))


def _audit(source: "Source", *, probe: bool = False) -> "Document":
    from auditui.history import store
    from auditui.run import run_audit

    with progress_line() as progress:
        audit = run_audit(source, store.load_progress(source).standing, progress, ask_to_probe if probe else None)
    _kept[:] = [audit]
    return audit.document


@main.command(
    epilog="\b\nExamples:\n  auditui report --days 30 -o plan.md\n  auditui report --agent codex --format json"
)
@with_source()
@format_option
@output_option
@click.option("--save", is_flag=True, help="Keep it as the baseline for `auditui compare`.")
@probe_option
def report(source: "Source", form: str, output: Path | None, save: bool, probe_mcp: bool) -> None:
    """Run the whole audit with no questions, and write the fix plan."""
    document = _audit(source, probe=probe_mcp)  # first, so that reading does not wait for these imports
    from auditui.history import store
    from auditui.report.audit import markdown

    if save:
        click.echo(f"Saved as {store.save(document)}", err=True)
    emit(markdown(document) if form == "md" else store.as_json(document), output)


@main.command(epilog="\b\nExamples:\n  auditui compare\n  auditui compare before.json after.json --format json")
@click.argument("files", nargs=-1, type=click.Path(path_type=Path), metavar="[BEFORE.json [AFTER.json]]")
@click.pass_context
@with_source()
@format_option
@output_option
@click.option("--note", default="", metavar="TEXT", help="Your own judgement of the agent's quality, for the report.")
def compare(
    context: click.Context, files: tuple[Path, ...], source: "Source", form: str, output: Path | None, note: str
) -> None:
    """Show whether the fixes worked: the last saved audit, or BEFORE, against the time since it, or AFTER."""
    from dataclasses import replace

    from auditui.history import compare as comparing
    from auditui.history import store
    from auditui.report.comparison import markdown

    if len(files) > 2:
        raise click.UsageError("Give at most two files.")
    if source.demo and not files:
        from auditui.demo import demo_weeks

        before, after = map(_audit, demo_weeks(source))
    else:
        before = store.load(files[0]) if files else _baseline(source)
        later = store.since_then(before, source, time.time())
        after = (
            store.load(files[1])
            if files[1:]
            else _audit(replace(later, period=source.period) if has_period(context) else later)
        )
    comparison = comparing.compare(before, after, note)
    emit(markdown(comparison) if form == "md" else store.as_json(comparison), output)


def _baseline(source: "Source") -> "Document":
    from auditui.history import store

    audits, problems = store.saved()
    for problem in problems:
        click.echo(f"Warning: {problem}", err=True)
    own = store.of_source(source) if source.homes else [document for _, document in audits if not document.demo]
    if not own:
        raise AuditError("There is no saved audit to compare with. Finish the wizard, or run `auditui report --save`.")
    return own[-1]


@main.command(epilog="\b\nExamples:\n  auditui status --check\n  auditui status --out ~/token-status")
@with_source()
@format_option
@click.option(
    "--out",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Also write status.json and latest.md here.",
)
@click.option("--check", is_flag=True, help="Exit with 0 for OK, 1 for WARN, 2 for CRITICAL, 3 for unknown.")
def status(source: "Source", form: str, out: Path | None, check: bool) -> None:
    """Show today's tokens against the budgets. With --until, that day's."""
    from auditui.history.status import LEVELS, read_status
    from auditui.history.store import as_json
    from auditui.report.status import markdown

    try:
        today = read_status(source)
        for name, content in (("status.json", as_json(today)), ("latest.md", markdown(today))) if out else ():
            emit(content, out and out.expanduser() / name, quiet=True)
    except AuditError as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(_UNKNOWN_STATUS if check else 1)
    if not out or sys.stdout.isatty():  # cron mails whatever a job prints
        emit(markdown(today) if form == "md" else as_json(today), None)
    if check:
        sys.exit(LEVELS.index(today.status) or _UNKNOWN_STATUS * bool(today.warnings))


@main.command()
def history() -> None:
    """List the saved audits."""
    from auditui.history import store
    from auditui.report import phrases
    from auditui.text.mask import printable
    from auditui.text.words import count, shell_line

    audits, problems = store.saved()
    for path, document in audits:
        facts = [phrases.period(document), phrases.spend(document.totals), count(len(document.plan.fixes), "fix")]
        click.echo(
            printable(
                f"{document.created[:16].replace('T', ' ')}  {', '.join(facts)}  {shell_line(document.source)}".rstrip()
                + f"\n  {path}"
            )
        )
    for problem in problems:
        click.echo(f"Warning: {problem}", err=True)
    if not audits:
        click.echo("No saved audits. Finish the wizard, or run `auditui report --save`.")


main.add_command(changes.apply)
main.add_command(changes.undo)
