"""Text that hooks, plugins and reminders add again and again. Each copy stays in the history."""

import numpy as np

from auditui.analysis.arrays import Ints
from auditui.analysis.effects import CutSegments
from auditui.analysis.places import place_of_segment
from auditui.checks.checklist import CheckEntry
from auditui.checks.proposal import Assumption, Effects, Proposal
from auditui.checks.scope import Results, Scope
from auditui.model.drivers import Cause
from auditui.model.fixes import Finding
from auditui.model.setup import Hook
from auditui.model.steps import Manual, Recipe
from auditui.model.targets import Measure
from auditui.model.usage import Part
from auditui.text import harmless
from auditui.wording import fact, say

_TEXT_CUT = Assumption(worst=0.25, expected=0.5, best=0.75)
"""The share of a text that differs each time which its owner can do without."""


def injected_text(scope: Scope, entry: CheckEntry) -> Results:
    ledger = scope.ledger
    injected = scope.segments_with_items(Part.CONVERSATION)
    sources = scope.calls.results.grouped(injected, lambda item: (item.name, item.label))
    for (event, command), segments in sources.items():
        times_sent, spend = ledger.resent(segments)
        added = segments[~ledger.segment_is_leftover[segments]]
        if scope.share(spend) < entry["share"] or len(added) < entry["times"]:
            continue
        hooks = [hook for hook in scope.install.hooks if hook.event == event]
        hooks = [hook for hook in hooks if hook.command == command] or hooks
        name = _name(hooks, event, command)
        place = place_of_segment(ledger, int(added[-1]))
        size = ledger.segment_tokens[added].mean()
        facts = [fact("injected-text.copies", place, times=len(added), tokens=size, sent=times_sent)]
        title = say("injected-text.title", name=name, event=event, share=scope.share_of_bill(spend))
        scenario = scope.scenarios_at(ledger.segment_start[segments])[0]
        finding = scope.finding(entry, name, title, facts, scenario, spend)
        if hooks or command:
            yield _proposal(scope, finding, event, hooks, segments)
        else:
            finding.note = say("note.no-hook-found")
            yield finding


def _name(hooks: list[Hook], event: str, command: str) -> str:
    if len(hooks) == 1:
        return hooks[0].plugin or harmless.command(hooks[0].command) or event
    return harmless.command(command) or event


def _repeats(scope: Scope, segments: Ints) -> Ints:
    """Copies of a text that the same prompt already holds."""
    ledger = scope.ledger
    held_until: dict[int, int] = {}
    is_repeat = []
    for segment in segments.tolist():
        item = ledger.item_of(segment)
        text = item.result if item else 0
        is_repeat.append(held_until.get(text, 0) > ledger.segment_start[segment])
        if not is_repeat[-1]:
            held_until[text] = int(ledger.segment_end[segment])
    repeats: Ints = segments[np.array(is_repeat)]
    return repeats


def _proposal(scope: Scope, finding: Finding, event: str, hooks: list[Hook], segments: Ints) -> Proposal:
    repeats = _repeats(scope, segments)
    where = sorted({hook.file for hook in hooks}) or [scope.install.config_file]
    if 2 * len(repeats) >= len(segments):
        wording = "fix-hook-once"
        effects = Effects([CutSegments(repeats)])
        step = say("step.hook-once", name=finding.subject, event=event, files=where)
    else:
        wording = "fix-hook-shorter"
        effects = _TEXT_CUT.effects(lambda cut: [CutSegments(segments, 1 - cut)])
        step = say("step.hook-shorter", name=finding.subject, event=event, files=where)
    return Proposal(
        finding=finding,
        wording=wording,
        lever=lambda: Recipe([Manual(step)], scope.levers.after_setting()),
        effects=effects,
        scenarios=scope.scenarios_at(scope.ledger.segment_start[segments]),
        measure=Measure.REQUEST_SIZE,
        causes=(Cause.INJECTED,),
        words={"name": finding.subject},
        key=f"{event} {finding.subject}",
        minutes=5,
    )
