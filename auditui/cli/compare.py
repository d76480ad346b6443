"""`auditui compare`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from auditui.cli.auditing import audit_document
from auditui.cli.options import emit, format_option, has_period, output_option, with_source

if TYPE_CHECKING:
    from auditui.agents.discovery import Source
    from auditui.model.comparison import Comparison
    from auditui.model.period import Period

_MOST_FILES = 2


@click.command(epilog="\b\nExamples:\n  auditui compare\n  auditui compare before.json after.json --format json")
@click.argument("files", nargs=-1, type=click.Path(path_type=Path), metavar="[BEFORE.json [AFTER.json]]")
@click.pass_context
@with_source()
@format_option
@output_option
@click.option("--note", default="", metavar="TEXT", help="Your own judgement of the agent's quality, for the report.")
def compare(
    context: click.Context, files: tuple[Path, ...], source: "Source", form: str, output: Path | None, note: str
) -> None:
    """Show whether the fixes worked: the saved baseline, or BEFORE, against the time since it, or AFTER."""
    from auditui.history.store import as_json
    from auditui.report.comparison import markdown
    from auditui.wording import say

    if len(files) > _MOST_FILES:
        raise click.UsageError(say("compare.too-many-files"))
    period = source.period if has_period(context) else None
    if files:
        comparison = _of_files(files, source, period, note)
    elif source.demo:
        comparison = _of_the_demo(source, note)
    else:
        comparison = _of_the_baseline(source, period, note)
    emit(markdown(comparison) if form == "md" else as_json(comparison), output)


def _of_files(files: tuple[Path, ...], source: "Source", period: "Period | None", note: str) -> "Comparison":
    from auditui.history import compare, store

    first, *others = files
    before = store.load(first)
    after = store.load(others[0]) if others else compare.audit_since(before, source, audit_document, period)
    return compare.compare(before, after, note, name=first.name, agents=source.agents)


def _of_the_demo(source: "Source", note: str) -> "Comparison":
    from auditui.demo import demo_weeks
    from auditui.history import compare

    before, after = map(audit_document, demo_weeks(source))
    return compare.compare(before, after, note)


def _of_the_baseline(source: "Source", period: "Period | None", note: str) -> "Comparison":
    """With no --home, the homes are those of the latest saved audit."""
    from auditui.history import compare, store
    from auditui.wording import say

    audits, problems = store.saved()
    for problem in problems:
        click.echo(say("history.warning", problem=problem), err=True)
    real = [audit for audit in audits if not audit.document.demo]
    if real and not source.homes:
        source = replace(source, homes=store.source_of(real[-1].document).homes)
    return compare.since_baseline(source, audit_document, period=period, note=note, saved=real)
