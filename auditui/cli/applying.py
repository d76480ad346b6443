"""Chooses the fixes that `auditui apply` was asked for, shows each, and makes it."""

from typing import NamedTuple

import click
from msgspec.structs import replace

from auditui.agents.discovery import Source
from auditui.apply.applier import Applier, Preview
from auditui.audit import Audit
from auditui.cli.options import progress_line, styled
from auditui.cli.undoing import print_instructions, roll_back_interrupted
from auditui.history import store
from auditui.model.errors import AuditError
from auditui.model.fixes import Fix, Plan, Safety
from auditui.plan.naming import named
from auditui.report.phrases import saves
from auditui.run import run_audit
from auditui.wording import say


class Wish(NamedTuple):
    """What the command line asks for."""

    names: tuple[str, ...]
    everything: bool
    value: str | None
    dry_run: bool
    yes: bool


def apply_fixes(source: Source, wish: Wish) -> bool:
    """Whether none of them failed."""
    if source.demo and not wish.dry_run and (wish.names or wish.everything):
        raise AuditError(say("apply.demo"))
    if not wish.dry_run:
        roll_back_interrupted()
    with progress_line() as progress:
        audit = run_audit(source, store.load_progress(source).answers, progress)
    if wish.value is not None:
        audit = _with_value(audit, wish.names, wish.value)
    plan = audit.document.plan
    chosen = _chosen(plan, wish)
    applier = Applier(source.crontab)
    went_well = True
    for fix in chosen:
        click.echo(styled("\n" + say("apply.heading", id=fix.id, title=fix.title, saves=saves(fix)), "cyan"))
        try:
            _show_and_make(audit, applier, fix, wish)
        except AuditError as error:
            click.echo(styled("  " + say("apply.failed", cause=str(error)), "red"))
            went_well = False
    if not wish.names:
        _list_the_rest(plan, chosen)
    return went_well


def _with_value(audit: Audit, names: tuple[str, ...], wanted: str) -> Audit:
    fixes = named(audit.document.plan, names)
    if len(fixes) != 1:
        raise AuditError(say("apply.value-needs-one-fix"))
    fix = fixes[0]
    offered = [fix.value, *(choice.value for choice in fix.choices)]
    values = {str(value): value for value in offered if value is not None}
    if wanted not in values:
        raise AuditError(say("apply.unknown-value", id=fix.id, value=wanted, values=", ".join(values) or "-"))
    return audit.revised(replace(audit.answers, values=audit.answers.values | {fix.id: values[wanted]}))


def _chosen(plan: Plan, wish: Wish) -> list[Fix]:
    fixes = []
    if wish.everything and wish.yes and not wish.dry_run:
        fixes = [fix for fix in plan.fixes if fix.safety is Safety.SAFE]
    elif wish.everything:
        fixes = [fix for fix in plan.fixes if fix.safety is not Safety.HABIT]
    return fixes + [fix for fix in named(plan, wish.names) if fix not in fixes]


def _show_and_make(audit: Audit, applier: Applier, fix: Fix, wish: Wish) -> None:
    offer = audit.offer(fix.id)
    preview = applier.preview(offer)
    _show(fix, preview)
    if wish.dry_run or fix.safety is Safety.HABIT:
        _show_what_is_left(preview)
        applier.note_shown(offer)
        return
    if not wish.yes and not click.confirm("  " + say("apply.confirm" if preview.changes else "apply.confirm-steps")):
        return
    store.keep_baseline(audit.document, fix.id)
    applier.apply(offer)
    if preview.changes:
        click.echo("  " + say("apply.applied"))
    _show_what_is_left(preview)
    if fix.then:
        click.echo(f"  {fix.then}")


def _show(fix: Fix, preview: Preview) -> None:
    if preview.prompt:
        click.echo("  " + say("apply.prompt"))
        for line in preview.prompt.splitlines():
            click.echo(f"    > {line}")
    if preview.delivery:
        click.echo("  " + say("apply.delivery", delivery=preview.delivery))
    print_instructions(preview.changes)
    click.echo("  " + say("apply.risk", risk=fix.risk))
    if fix.question:
        click.echo(styled(f"  {fix.question}", "yellow"))


def _show_what_is_left(preview: Preview) -> None:
    if preview.by_hand:
        click.echo("  " + say("apply.by-hand"))
        print_instructions(preview.by_hand)


def _list_the_rest(plan: Plan, chosen: list[Fix]) -> None:
    rest = [fix for fix in plan.fixes if fix not in chosen]
    if not plan.fixes:
        click.echo(say("apply.empty"))
    elif rest:
        click.echo(say("apply.left") if chosen else say("apply.plan"))
    for fix in rest:
        click.echo("  " + say("apply.listed", id=fix.id, title=fix.title, kind=say(f"safety.{fix.safety}")))
    if plan.open_choices:
        click.echo(say("apply.outside"))
    for fix in plan.open_choices:
        click.echo("  " + say("apply.listed", id=fix.id, title=fix.title, kind=say(f"standing.{fix.standing}")))
