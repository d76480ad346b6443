"""The rows of the plan's checklist."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from rich.text import Text

from auditui.apply.journal import Record
from auditui.model.answers import NeverTouch
from auditui.model.fixes import Experiment, Fix, Safety, Standing
from auditui.report import phrases
from auditui.tui import decisions
from auditui.tui.lines import BLANK, heading, plain, sentence
from auditui.tui.rows import Heading
from auditui.tui.state import State
from auditui.tui.tracker import FixStatus
from auditui.wording import say

_SPINNER = "◐◓◑◒"
_MARKS = {
    FixStatus.APPLIED: Text("✓", "strong-good"),
    FixStatus.BY_HAND: Text("»", "strong-accent"),
    FixStatus.FAILED: Text("✗", "strong-bad"),
}
_STATUS_STYLES = {
    FixStatus.WORKING: "main",
    FixStatus.APPLIED: "good",
    FixStatus.BY_HAND: "accent",
    FixStatus.FAILED: "bad",
}


class Protected(NamedTuple):
    """One job, server or file that the user marked as never to be touched."""

    name: str
    marked: NeverTouch


Item = Fix | Record | Protected | Experiment


def key_of(item: Item) -> Hashable:
    match item:
        case Fix():
            return item.id
        case Record():
            return item.fix
        case _:
            return item.name


def items(state: State) -> list[Item | Heading]:
    plan = state.document.plan
    shown = {record.path for fix in plan.all_fixes if (record := state.tracker.record_of(fix.id))}
    left_out = [fix for fix in plan.alternatives if fix.standing in (Standing.OTHER_ROUTE, Standing.SMALL)]
    groups: dict[str, Sequence[Item]] = {
        say("plan-page.earlier"): [record for record in state.tracker.records if record.path not in shown],
        say("plan-page.open"): plan.open_choices,
        say("plan-page.dismissed"): plan.rejected,
        say("plan-page.protected"): _protected(state),
        say("plan-page.experiments"): plan.experiments,
        say("plan-page.left-out", fixes=len(left_out)): left_out,
    }
    listed: list[Item | Heading] = list(plan.fixes)
    for title, members in groups.items():
        if members and listed:
            listed.append(Heading(BLANK))
        if members:
            listed += [Heading(heading(title)), *members]
    return listed


def _protected(state: State) -> list[Protected]:
    marked = state.answers.never_touch
    job_names = {row.job.id: row.name for row in state.document.scenarios if row.job}
    jobs = [Protected(job_names.get(job, job), NeverTouch(jobs={job})) for job in sorted(marked.jobs)]
    servers = [Protected(server, NeverTouch(servers={server})) for server in sorted(marked.servers)]
    files = [Protected(file, NeverTouch(files={file})) for file in sorted(marked.files)]
    return jobs + servers + files


def _status(state: State, item: Item) -> FixStatus:
    match item:
        case Fix():
            return state.tracker.status(item)
        case Record():
            return state.tracker.entry(item.fix).status
        case _:
            return FixStatus.WAITING


def mark(state: State, item: Item, beat: int) -> Text:
    status = _status(state, item)
    if status is FixStatus.WORKING:
        return Text(_SPINNER[beat % len(_SPINNER)], "key")
    if status in _MARKS:
        return _MARKS[status]
    is_in_plan = isinstance(item, Fix) and decisions.is_in_plan(state.answers, item)
    return Text("○", "main") if is_in_plan else Text("·", "muted")


def label(state: State, item: Item) -> Text:
    if isinstance(item, Protected):
        return plain(item.name)
    is_left_out = isinstance(item, Fix) and not decisions.is_in_plan(state.answers, item)
    return sentence(item.title, "muted" if is_left_out else "")


def saving(state: State, item: Item) -> Text:
    if not isinstance(item, Fix):
        return BLANK
    return Text(phrases.saves_in_short(item), "good" if decisions.is_in_plan(state.answers, item) else "muted")


def remark(state: State, item: Item) -> Text:
    status = _status(state, item)
    if status is not FixStatus.WAITING:
        return Text(say(f"progress.{status.name.lower()}"), _STATUS_STYLES[status])
    if not isinstance(item, Fix) or not decisions.is_in_plan(state.answers, item):
        return BLANK
    if item.by_hand:
        return Text(say("progress.for-you"), "muted")
    if item.safety is Safety.SAFE:
        return Text(say("progress.safe"), "good")
    return Text(say("progress.waiting") if item.is_answered else say("progress.asks"), "muted")
