"""Chooses the records that `auditui undo` was asked for, and takes their fixes back."""

from pathlib import Path

import click

from auditui.apply import journal, undo
from auditui.apply.journal import Record
from auditui.cli.options import styled
from auditui.model.errors import AuditError
from auditui.model.snapshot import same_fix
from auditui.text.words import series
from auditui.wording import say
from auditui.wording.steps import Instruction


def print_instructions(instructions: list[Instruction]) -> None:
    for instruction in instructions:
        click.echo(f"  {instruction.sentence}")
        for line in instruction.block.splitlines():
            click.echo(f"    {line}")


def roll_back_interrupted() -> None:
    for sentence in undo.recover():
        click.echo(sentence, err=True)


def _records(home: Path | None) -> list[Record]:
    """The latest first."""
    roll_back_interrupted()
    records, problems = journal.read_all()
    for problem in problems:
        click.echo(problem, err=True)
    return [record for record in reversed(records) if home is None or record.is_of(home)]


def _heading(record: Record) -> str:
    return say("undo.listed", id=record.fix, title=record.title, time=record.time, home=record.home)


def list_applied(home: Path | None) -> None:
    records = _records(home)
    for record in records:
        click.echo(_heading(record))
    if not records:
        click.echo(say("undo.none"))


def _is_called(record: Record, name: str) -> bool:
    check, _, _ = name.rpartition("-")
    return record.check == name or (record.check == check and same_fix(record.fix, name))


def _require_one_meaning(name: str, records: list[Record]) -> None:
    called = [record for record in records if _is_called(record, name)]
    if not called:
        raise AuditError(say("undo.unknown", name=name))
    ids = sorted({record.fix for record in called if record.check != name})
    if not all(same_fix(fix, max(ids, key=len)) for fix in ids):
        raise AuditError(say("apply.ambiguous", name=name, others=", ".join(ids)))


def _of_one_home(records: list[Record]) -> list[Record]:
    """With no home named, that is this machine's, or else the only one."""
    of_this_home = [record for record in records if record.is_of(Path.home())]
    homes = sorted({record.home for record in records})
    if not of_this_home and len(homes) > 1:
        raise AuditError(say("undo.several-homes", homes=series(homes)))
    return of_this_home or records


def undo_fixes(names: tuple[str, ...], home: Path | None, *, forget: bool, ask: bool) -> bool:
    """No names stand for all fixes. Returns whether none failed."""
    records = _records(home)
    for name in names:
        _require_one_meaning(name, records)
    if names:
        records = [record for record in records if any(_is_called(record, name) for name in names)]
    if not records:
        click.echo(say("undo.none"))
    went_well = True
    for record in _of_one_home(records):
        click.echo(_heading(record))
        if ask and not click.confirm("  " + say("undo.confirm-forget" if forget else "undo.confirm")):
            continue
        if forget:
            undo.forget(record)
            click.echo("  " + say("undo.forgotten"))
        elif not _take_back(record):
            went_well = False
    return went_well


def _take_back(record: Record) -> bool:
    try:
        undone = undo.undo(record)
    except AuditError as error:
        click.echo(styled("  " + say("undo.failed", cause=str(error)), "red"))
        return False
    if undone.is_whole:
        click.echo("  " + say("undo.done"))
    elif undone.kept:
        click.echo("  " + say("undo.partly"))
    for sentence in [*undone.kept, *undone.notes]:
        click.echo(f"  {sentence}")
    if undone.by_hand:
        click.echo("  " + say("undo.by-hand"))
        print_instructions(undone.by_hand)
    return not undone.kept
