"""The subcommands that change an agent's set-up, and take that back."""

import sys
from typing import TYPE_CHECKING

import click

from auditui.cli.options import progress_line, styled, with_source
from auditui.model.errors import AuditError

if TYPE_CHECKING:
    from auditui.agents.discovery import Source
    from auditui.model.steps import Step
    from auditui.plan.apply import Applier
    from auditui.plan.candidates import Candidate

_YES = click.option("--yes", "-y", is_flag=True, help="Do not ask.")
_FIXES = click.argument("names", nargs=-1, metavar="[FIX]...")


def _recover() -> None:
    from auditui.plan.undo import recover

    for record in recover():
        click.echo(f"Rolled back {record.fix}, which was interrupted.", err=True)


def _show_steps(steps: "list[Step]") -> None:
    from auditui.wording.steps import instructions

    for step in instructions(steps):
        click.echo(f"  {step.sentence}" + "".join(f"\n    {line}" for line in step.block.splitlines()))


@click.command(
    epilog="\b\nExamples:\n  auditui apply                    list the plan's fixes\n"
    "  auditui apply --all --dry-run\n  auditui apply unused-tools"
)
@_FIXES
@click.option("--all", "everything", is_flag=True, help="Every fix of the plan that is a reversible setting.")
@click.option("--dry-run", is_flag=True, help="Show the changes and make none.")
@_YES
@with_source()
def apply(names: tuple[str, ...], everything: bool, dry_run: bool, yes: bool, source: "Source") -> None:
    """Apply fixes, by id or by check. Each is shown first, and can be undone."""
    from auditui.history import store
    from auditui.plan.apply import Applier, Ease
    from auditui.report.phrases import saves
    from auditui.run import run_audit

    if source.demo and not dry_run and (names or everything):
        raise AuditError("The demo has no agent to change. Add --dry-run to see what would be done.")
    if not dry_run:
        _recover()
    with progress_line() as progress:
        audit = run_audit(source, store.load_progress(source).answers, progress)
    applier, candidates = Applier(audit.sites), {candidate.fix.id: candidate for candidate in audit.candidates}
    fixes = {fix.id: fix for fix in [*audit.plan.fixes, *audit.plan.alternatives, *audit.plan.rejected]}
    planned = [fix.id for fix in audit.plan.fixes]
    chosen = [name for name in planned if everything and applier.ease(candidates[name]) is Ease.SETTING]
    for name in names:
        matching = [name] if name in fixes else [each for each in planned if fixes[each].check == name]
        if not matching and (others := [fix.id for fix in fixes.values() if fix.check == name]):
            raise AuditError(f"The plan has no {name} fix. Name one that it left out: {', '.join(others)}.")
        if not matching:
            raise AuditError(f"This audit has no fix {name!r}. `auditui apply` with no fix lists them.")
        chosen += [each for each in matching if each not in chosen]
    failed = False
    for name in chosen:
        click.echo(styled(f"\n{name}: {fixes[name].title}; saves {saves(fixes[name])}", "cyan"))
        try:
            _apply_one(applier, candidates[name], fixes[name].steps, dry_run=dry_run, yes=yes)
        except AuditError as error:
            click.echo(styled(f"  Not applied: {error}", "red"))
            failed = True
    if not names and (rest := [name for name in planned if name not in chosen]):
        click.echo(
            "\nLeft for you; name one to see or apply it:" if everything else "The plan; name a fix, or give --all:"
        )
        for name in rest:
            click.echo(f"  {name}  {fixes[name].title} ({applier.ease(candidates[name]).value})")
    elif not chosen:
        click.echo("The plan has no fixes.")
    sys.exit(failed)


def _apply_one(applier: "Applier", candidate: "Candidate", steps: "list[Step]", *, dry_run: bool, yes: bool) -> None:
    from auditui.plan.apply import Ease, by_hand

    if applier.ease(candidate) is Ease.BY_HAND:
        click.echo("  To do by hand, where the agent runs:")
        _show_steps(steps)
        return
    change = applier.prepare(candidate)
    for line in change.preview.splitlines():
        click.echo("  " + (styled(line, "green" if line[0] == "+" else "red") if line.startswith(("+", "-")) else line))
    click.echo(f"  Risk: {candidate.fix.risk}")
    if not dry_run and (yes or click.confirm("  Apply?")):
        applier.commit(change)
        click.echo(f"  Applied. {candidate.fix.then}".rstrip())
    if rest := by_hand(steps):
        click.echo("  Then, by hand:")
        _show_steps(rest)


@click.command(epilog="\b\nExamples:\n  auditui undo                     list the applied fixes\n  auditui undo --all")
@_FIXES
@click.option("--all", "everything", is_flag=True, help="Every applied fix, the latest first.")
@_YES
def undo(names: tuple[str, ...], everything: bool, yes: bool) -> None:
    """Take applied fixes back, by id or by check. Later edits are never discarded."""
    from auditui.apply import journal
    from auditui.plan.undo import undo as take_back
    from auditui.text.words import when

    _recover()
    records = journal.records()[::-1]
    for name in (name for name in names if not any(name in (r.fix, r.fix.rpartition("-")[0]) for r in records)):
        raise AuditError(f"No applied fix is called {name!r}. `auditui undo` with no fix lists them.")
    failed = False
    for record in records:
        is_chosen = everything or bool({record.fix, record.fix.rpartition("-")[0]} & set(names))
        if is_chosen or not names:
            click.echo(f"{record.fix}  {record.title} (applied {when(record.time)} in {record.home})")
        try:
            if is_chosen and (yes or not sys.stdin.isatty() or click.confirm("  Undo?")):
                take_back(record)
                click.echo("  Undone.")
        except AuditError as error:
            click.echo(styled(f"  Not undone: {error}", "red"))
            failed = True
    if not records:
        click.echo("No fixes have been applied.")
    sys.exit(failed)
