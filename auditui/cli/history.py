"""`auditui history`."""

import click

from auditui.cli.options import emit, format_option


@click.command(epilog="\b\nExamples:\n  auditui history\n  auditui history --format json")
@format_option
def history(form: str) -> None:
    """Show the spend week by week with the fixes that were made, and list the saved audits."""
    from auditui.history import store, trend
    from auditui.report.history import markdown
    from auditui.wording import say

    audits, problems = store.saved()
    for problem in problems:
        click.echo(say("history.warning", problem=problem), err=True)
    trends = trend.history(audits)
    emit(markdown(trends) if form == "md" else store.as_json(trends), None)
