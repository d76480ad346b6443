"""`auditui` and `auditui report`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from auditui import __version__
from auditui.cli.apply import apply, undo
from auditui.cli.auditing import audit_document
from auditui.cli.compare import compare
from auditui.cli.history import history
from auditui.cli.options import emit, has_period, output_option, probe_option, with_source
from auditui.cli.status import status
from auditui.model.errors import AuditError

if TYPE_CHECKING:
    from auditui.agents.discovery import Source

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
        except BrokenPipeError:
            raise  # click ends quietly when a reader such as `head` has had enough
        except OSError as error:
            raise click.ClickException(_in_words(error)) from None


def _in_words(error: OSError) -> str:
    from auditui.wording import say

    cause = error.strerror or type(error).__name__
    if error.filename:
        return say("command-line.cannot-use", file=str(error.filename), cause=cause)
    return say("command-line.system-error", cause=cause)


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
    from auditui.wording import say

    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise AuditError(say("command-line.no-terminal"))
    from auditui.tui import run_wizard

    run_wizard(source, probe=probe_mcp, resume=not has_period(context))


@main.command(
    epilog="\b\nExamples:\n  auditui report --days 30 -o plan.md\n  auditui report --agent codex --format json"
)
@with_source()
@click.option(
    "--format",
    "form",
    type=click.Choice(["md", "json", "agent"]),
    default="md",
    show_default=True,
    help="`agent` writes the plan's fixes as a task for your agent.",
)
@click.option(
    "--fix", "names", multiple=True, metavar="FIX", help="With --format agent: only this fix. Can be repeated."
)
@output_option
@click.option("--save", is_flag=True, help="Keep it as the baseline for `auditui compare`.")
@probe_option
def report(
    source: "Source", form: str, names: tuple[str, ...], output: Path | None, save: bool, probe_mcp: bool
) -> None:
    """Run the whole audit with no questions, and write the fix plan."""
    if names and form != "agent":
        raise click.UsageError("--fix needs --format agent.")
    document = audit_document(source, probe=probe_mcp)  # first, so that reading does not wait for these imports
    from auditui.history import store
    from auditui.plan.naming import named
    from auditui.report import audit, for_agent
    from auditui.wording import say

    if save:
        click.echo(say("command-line.saved", file=str(store.save(document))), err=True)
    if form == "json":
        emit(store.as_json(document), output)
    elif form == "agent":
        fixes = named(document.plan, names) if names else document.plan.fixes
        emit(for_agent.markdown(document, fixes), output)
    else:
        emit(audit.markdown(document), output)


main.add_command(compare)
main.add_command(status)
main.add_command(history)
main.add_command(apply)
main.add_command(undo)
