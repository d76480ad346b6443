"""What tools return: results that are too large, images, and small results that add up."""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial

import numpy as np

from auditui.analysis.arrays import Ints, Mask, joined
from auditui.analysis.cache_misses import cached_rate
from auditui.analysis.calls import is_file_read, public_name
from auditui.analysis.closeups import result_row
from auditui.analysis.division import cause_of_result
from auditui.analysis.effects import AddCost, CutSegments, Effect
from auditui.checks.checklist import CheckEntry
from auditui.checks.proposal import FOLLOWED, Assumption, Effects, Proposal, first_of
from auditui.checks.scope import EVIDENCE_ROWS, Results, Scope
from auditui.model.drivers import Cause
from auditui.model.facts import Fact
from auditui.model.fixes import Finding
from auditui.model.steps import Recipe
from auditui.model.targets import Measure, Subject, Watch
from auditui.model.usage import Action, Item, Part
from auditui.wording import fact, say

_ASKED_AGAIN = Assumption(worst=0.5, expected=0.3, best=0.0)
"""The share of cut results that the agent asks for a second time."""
_READ_FINISHED = Assumption(worst=1.0, expected=0.75, best=0.5)
"""The share of cut file reads that it finishes in further steps."""
_CAP_MULTIPLES = (1, 2, 4)
_HALF = 0.5


class _Form(Enum):
    TEXT = auto()
    IMAGE = auto()


def large_tool_results(scope: Scope, entry: CheckEntry) -> Results:
    all_results = scope.segments_with_items(Part.TOOL_RESULTS)
    cap = scope.answers.cap_chars or int(entry["cap_chars"])
    caps = scope.install.traits.caps
    results = scope.calls.results
    by_form = results.grouped(all_results, _form)
    texts = by_form.get(_Form.TEXT, joined([]))
    is_large = results.chars(texts) > cap
    large = texts[is_large]
    for setting, segments in results.grouped(large, lambda item: caps.get(item.action)).items():
        yield from _too_large(scope, entry, setting, segments, cap)
    for segments in results.grouped(large, lambda item: None if item.action in caps else item.name).values():
        yield from _too_large(scope, entry, "", segments, cap)
    if _Form.IMAGE in by_form:
        yield from _images(scope, entry, by_form[_Form.IMAGE])
    for segments in results.grouped(texts[~is_large], _source).values():
        if len(segments) >= entry["many"]:
            yield from _adding_up(scope, entry, segments)


def _form(item: Item) -> _Form | None:
    if item.skill or item.action is Action.EDIT:
        return None
    return _Form.IMAGE if item.images else _Form.TEXT


def _source(item: Item) -> str | None:
    """The command or the tool. Files that are read one by one have no source in common."""
    if item.action is Action.READ:
        return None
    return item.label if item.action is Action.SHELL else item.name


def _largest_groups(scope: Scope, segments: Ints) -> list[Fact]:
    ledger = scope.ledger
    groups = scope.calls.results.grouped(segments, lambda item: item.name if item.images else item.label or item.name)
    facts = []
    for group in sorted(groups.values(), key=lambda group: -ledger.segment_value[group].sum())[:EVIDENCE_ROWS]:
        row = result_row(ledger, group.tolist())
        values = {"name": row.name, "results": row.results, "size": row.size, "times": row.times_sent}
        facts.append(fact("large-tool-results.group", row.place, cost=row.spend, **values))
    return facts


def _finding(scope: Scope, entry: CheckEntry, title: str, segments: Ints) -> Finding:
    ledger = scope.ledger
    costliest = int(segments[ledger.segment_value[segments].argmax()])
    scenario = scope.scenario_of(int(ledger.segment_start[costliest]))
    _, spend = ledger.resent(segments)
    subject = public_name(scope.ledger.example_of(costliest))
    return scope.finding(entry, subject, title, _largest_groups(scope, segments), scenario, spend)


def _too_large(scope: Scope, entry: CheckEntry, setting: str, segments: Ints, cap: int) -> Results:
    """A cap cuts whatever passes through it, so the reads that it would cut count against it."""
    ledger = scope.ledger
    is_read = np.array([is_file_read(scope.ledger.example_of(segment)) for segment in segments.tolist()])
    output = segments[~is_read]
    if not len(output) or ledger.segment_tokens[output].max() < entry["tokens"] * cap / entry["cap_chars"]:
        return
    results = int((~ledger.segment_is_leftover[output]).sum())
    title = say("large-tool-results.title", results=results, tokens=ledger.resent(output)[1].tokens)
    finding = _finding(scope, entry, title, output)
    if not setting:
        tool = scope.ledger.example_of(int(output[0]))
        wording = "fix-smaller-output" if tool.action is Action.SHELL else "fix-smaller-results"
        yield _habit(scope, finding, wording, output, tool.name)
    elif ledger.segment_value[segments[is_read]].sum() > _HALF * ledger.segment_value[segments].sum():
        finding.note = say("note.cap-would-cut-reads")
        yield finding
    else:
        yield from (_cap(scope, finding, setting, segments, is_read, cap * multiple) for multiple in _CAP_MULTIPLES)


def _jobs_with_large_results(scope: Scope, setting: str, chars: int) -> bool:
    """The line that a job looks for can be in the part that is cut."""
    caps = scope.install.traits.caps
    calls = scope.calls
    positions = calls.within(*(scenario for scenario in scope.scenarios if scenario.is_job and not scenario.is_off))
    large = positions[calls.items.column("chars")[positions] > _HALF * chars]
    return any(caps.get(call.action) == setting for call in calls.items.examples_of(large))


def _cap(scope: Scope, finding: Finding, setting: str, segments: Ints, is_read: Mask, chars: int) -> Proposal:
    ledger = scope.ledger
    projects = scope.projects_at(ledger.segment_start[segments])
    action = next(action for action, name in scope.install.traits.caps.items() if name == setting)
    lever: Callable[[], Recipe] = partial(scope.levers.add_instruction, say("instruction.small-output"), projects)
    if not _jobs_with_large_results(scope, setting, chars):
        lever = first_of(partial(scope.levers.cap_results, action, chars, projects), lever)
    else:
        is_attended = ledger.is_of(scope.attended)[ledger.segment_start[segments]]
        segments = segments[is_attended]
        is_read = is_read[is_attended]
    left = scope.install.traits.preview_chars if action is Action.SHELL else 0
    ends = [
        _net_of_second_looks(scope, segments, is_read, chars, left or chars, *pair)
        for pair in zip(_ASKED_AGAIN, _READ_FINISHED, strict=True)
    ]
    worst, expected, best = ends
    return Proposal(
        finding=finding,
        wording="fix-cap",
        lever=lever,
        effects=Effects(expected, worst, best),
        scenarios=scope.scenarios_at(ledger.segment_start[segments]),
        measure=Measure.TOOL_RESULTS,
        causes=(Cause.COMMANDS, Cause.TOOL),
        words={"chars": chars, "what": say(f"results-of.{action.name.lower()}"), "again": _ASKED_AGAIN.expected},
        key=setting,
        watch=[Watch(Subject.SETTING, "result cap")],
        reaches_jobs=True,
        value=chars,
        label=f"{chars:,}",
        is_answered=bool(scope.answers.cap_chars),
    )


def _net_of_second_looks(
    scope: Scope, segments: Ints, is_read: Mask, cap: int, left: int, asked_again: float, finished: float
) -> list[Effect]:
    """A second look is one more request, and its result joins the history too."""
    ledger = scope.ledger
    chars = scope.calls.results.chars(segments)
    is_cut = chars > cap
    segments = segments[is_cut]
    is_read = is_read[is_cut]
    chars = chars[is_cut]
    shown = np.minimum(left / chars, 1)
    keep = np.where(is_read, shown + (1 - shown) * finished, shown + asked_again * cap / chars)
    steps = np.where(is_read, finished * np.ceil(chars / cap - 1), asked_again)
    steps[ledger.segment_is_leftover[segments]] = 0
    rows = ledger.segment_start[segments]
    resent = (ledger.prompt[rows] - ledger.new[rows]) * steps
    asked = ledger.output[rows - 1] * steps
    second_looks = AddCost(rows, resent + asked, resent * cached_rate(ledger, rows) + asked * ledger.output_price[rows])
    return [CutSegments(segments, np.minimum(keep, 1)), second_looks]


def _attended(scope: Scope, segments: Ints) -> Ints:
    attended: Ints = segments[scope.ledger.is_of(scope.attended)[scope.ledger.segment_start[segments]]]
    return attended


def _habit(scope: Scope, finding: Finding, wording: str, segments: Ints, name: str) -> Proposal | Finding:
    """An instruction about the tool or command of this name. Where it is followed, it halves these results."""
    segments = _attended(scope, segments)
    if not len(segments):
        finding.note = say("note.only-in-jobs")
        return finding
    rows = scope.ledger.segment_start[segments]
    instruction = say(f"{wording}.instruction", name=name)
    return Proposal(
        finding=finding,
        wording=wording,
        lever=partial(scope.levers.add_instruction, instruction, scope.projects_at(rows)),
        effects=FOLLOWED.effects(lambda followed: [CutSegments(segments, 1 - followed * _HALF)]),
        scenarios=scope.scenarios_at(rows),
        measure=Measure.TOOL_RESULTS,
        causes=(cause_of_result(scope.ledger.example_of(int(segments[0])))[0],),
        words={"name": name},
        key=f"{wording} {name}",
        minutes=2,
    )


def _images(scope: Scope, entry: CheckEntry, segments: Ints) -> Results:
    _, spend = scope.ledger.resent(segments)
    if len(segments) and scope.share(spend) >= entry["adding_up_share"]:
        count = sum(
            scope.ledger.example_of(segment).images for segment in segments[~scope.ledger.segment_is_leftover[segments]]
        )
        title = say("large-tool-results.images", images=count, tokens=spend.tokens)
        finding = _finding(scope, entry, title, segments)
        yield _habit(scope, finding, "fix-images", segments, finding.subject)


def _adding_up(scope: Scope, entry: CheckEntry, segments: Ints) -> Results:
    _, spend = scope.ledger.resent(segments)
    item = scope.ledger.example_of(int(segments[0]))
    if scope.share(spend) >= 2 * entry["adding_up_share"] and not is_file_read(item):
        name = public_name(item) if item.action is Action.SHELL else item.name
        title = say("large-tool-results.many", results=len(segments), name=name, tokens=spend.tokens)
        finding = _finding(scope, entry, title, segments)
        finding.subject = name
        yield _habit(scope, finding, "fix-fewer-results", segments, name)
