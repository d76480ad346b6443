"""What an audit really saw of one install, and what it could not."""

from auditui.analysis.arrays import distinct
from auditui.analysis.usage import Usage
from auditui.model.document import Coverage
from auditui.model.setup import Install
from auditui.text.mask import one_line
from auditui.text.words import count, percent, when

_MOST_PROBLEMS = 10
_NOTABLE_SHARE = 0.01
_UNFINISHED_RATIO, _UNFINISHED_TOKENS = 3, 50


def warnings(install: Install, has_usage: bool) -> list[str]:
    found = [f"Could not read {one_line(problem, 240)}" for problem in install.problems[:_MOST_PROBLEMS]]
    if more := len(install.problems[_MOST_PROBLEMS:]):
        found.append(f"Could not read {count(more, 'more file')}")
    if not has_usage:
        advice = (
            "Its logs are from another time: choose one with --days or --since"
            if install.has_older_logs or install.sessions
            else "Its logs may be elsewhere, or in a form that this version does not know"
        )
        found.append(f"Installed, but no usage was found in the period, so this is not a clean bill. {advice}")
    return found


def coverage(usage: Usage, install: Install, unseen: tuple[str, ...]) -> Coverage:
    rows = usage.rows(*(scenario for scenario in usage.scenarios if scenario.install is install))
    notes = [one_line(line, 200) for line in install.quota]
    if unfinished := int((usage.words[rows] > _UNFINISHED_RATIO * usage.output[rows] + _UNFINISHED_TOKENS).sum()):
        notes.append(
            f"Output is a lower bound: {count(unfinished, 'response')} had more text than logged output tokens"
        )
    spread = usage.tokens[rows][usage.spread[rows] > 0].sum()
    if spread > _NOTABLE_SHARE * usage.tokens[rows].sum():
        notes.append(
            f"Only totals were stored for {percent(spread / usage.tokens[rows].sum())} of the tokens; "
            "their split by time is estimated"
        )
    if install.missing_projects:
        notes.append(
            f"Context files were not checked in {count(install.missing_projects, 'project folder')} "
            "that the logs name and the disk lacks"
        )
    return Coverage(
        agent=install.id,
        title=one_line(install.title),
        folder=one_line(install.root, 200),
        version=one_line(install.version),
        requests=int(usage.calls[rows].sum()),
        first_seen=when(usage.time[rows].min()) if len(rows) else "",
        last_seen=when(usage.time[rows].max()) if len(rows) else "",
        lines_skipped=install.skipped_lines,
        unpriced_models=sorted(
            {one_line(usage.routes[route][0]) for route in distinct(usage.route[rows][~usage.priced[rows]]).tolist()}
        ),
        warnings=warnings(install, bool(len(rows))),
        notes=notes,
        cannot_see=list(unseen),
    )
