"""`auditui apply` and `auditui undo`: their options. The work is in `applying` and `undoing`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from auditui.cli.options import with_source

if TYPE_CHECKING:
    from auditui.agents.discovery import Source

_APPLY_EXAMPLES = """\b
Examples:
  auditui apply                    list the plan's fixes
  auditui apply --all --dry-run    show each change, and make none
  auditui apply --all --yes        make the safe fixes
  auditui apply --all              also ask the question of each other fix
  auditui apply unused-tools       make the fixes of one check
"""
_UNDO_EXAMPLES = """\b
Examples:
  auditui undo                     list the applied fixes
  auditui undo --all
  auditui undo unused-tools --home /mnt/server
"""
_fixes_argument = click.argument("names", nargs=-1, metavar="[FIX]...")


@click.command(epilog=_APPLY_EXAMPLES)
@_fixes_argument
@click.option("--all", "everything", is_flag=True, help="Every fix of the plan. With --yes, only the safe ones.")
@click.option("--value", help="Another of the fix's values, such as a ceiling or an interval. For one fix.")
@click.option("--dry-run", is_flag=True, help="Show the changes and make none.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask. For a fix that you name, this answers its question.")
@with_source()
def apply(
    names: tuple[str, ...], everything: bool, value: str | None, dry_run: bool, yes: bool, source: "Source"
) -> None:
    """Apply fixes, by id or by check. Each is shown first, and can be undone."""
    from auditui.cli.applying import Wish, apply_fixes

    sys.exit(0 if apply_fixes(source, Wish(names, everything, value, dry_run, yes)) else 1)


@click.command(epilog=_UNDO_EXAMPLES)
@_fixes_argument
@click.option("--all", "everything", is_flag=True, help="Every applied fix of one home, the latest first.")
@click.option("--home", type=click.Path(path_type=Path), metavar="DIR", help="The home that they were applied to.")
@click.option("--forget", is_flag=True, help="Keep the change, and drop its undo record.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
def undo(names: tuple[str, ...], everything: bool, home: Path | None, forget: bool, yes: bool) -> None:
    """Take applied fixes back, by id or by check. Later edits are never discarded."""
    from auditui.cli.undoing import list_applied, undo_fixes

    if not names and not everything:
        list_applied(home)
    elif not undo_fixes(names, home, forget=forget, ask=not yes and sys.stdin.isatty()):
        sys.exit(1)
