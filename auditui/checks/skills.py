"""Skills that are too big when used, or listed and never used."""

from functools import partial
from pathlib import PurePosixPath

from auditui.analysis.arrays import Ints, joined
from auditui.analysis.effects import CutEntries, CutSegments
from auditui.analysis.places import place_of_segment
from auditui.checks.checklist import CheckEntry
from auditui.checks.proposal import Assumption, Effects, Proposal
from auditui.checks.reliance import Reliance, is_named_in, jobs_with_no_runs
from auditui.checks.scope import NotApplicable, Results, Scope
from auditui.model.drivers import Cause
from auditui.model.fixes import Standing
from auditui.model.steps import Manual, Recipe
from auditui.model.targets import Measure, Subject, Watch
from auditui.model.usage import Part
from auditui.wording import fact, say

_LEAST_CHARS_PER_TOKEN = 1.5


def _loads(scope: Scope) -> dict[str, Ints]:
    """The segments that hold each skill's body."""
    return scope.calls.results.grouped(scope.segments_with_items(), lambda item: item.skill or None)


def _read_in_part(segments: Ints, keep: float) -> Effects:
    return Assumption.of_what_is_left(keep).effects(lambda left: [CutSegments(segments, left)])


def fat_skill(scope: Scope, entry: CheckEntry) -> Results:
    """A skill is nearly all instructions, and only its author can say which of them every use needs."""
    ledger = scope.ledger
    for name, found in _loads(scope).items():
        segments = found[ledger.segment_tokens[found] >= entry["tokens"]]
        if not len(segments):
            continue
        times_sent, spend = ledger.resent(segments)
        loads = int((~ledger.segment_is_leftover[segments]).sum())
        scenarios = scope.scenarios_at(ledger.segment_start[segments]) or scope.scenarios[:1]
        facts = [fact("fat-skill.loaded", place_of_segment(ledger, int(segments[0])), loads=loads, times=times_sent)]
        title = say("fat-skill.title", name=name, tokens=ledger.segment_tokens[segments].max())
        finding = scope.finding(entry, name, title, facts, scenarios[0], spend)
        skill = scope.install.skills.get(name)
        if skill is None:
            finding.note = say("note.not-your-skill")
            yield finding
            continue
        is_split = len(skill.text) < entry["tokens"] * _LEAST_CHARS_PER_TOKEN
        yield Proposal(
            finding=finding,
            wording="fix-split-skill",
            lever=partial(Recipe, [Manual(say("step.split-skill", file=skill.path))], done=is_split),
            effects=_read_in_part(segments, entry["keep"]),
            scenarios=scenarios,
            measure=Measure.RUN_SIZE,
            causes=(Cause.SKILLS,),
            words={"name": name, "keep": entry["keep"]},
            key=name,
            group=skill.path,
            watch=[Watch(Subject.SKILL, name)],
            minutes=10,
        )


def _idle_skills(scope: Scope, listed: list[str]) -> list[str]:
    skills = scope.install.skills
    used = {name.rpartition("/")[2].rpartition(":")[2] for name in _loads(scope)}
    spellings = {name: [name, PurePosixPath(skills[name].path).parent.name] for name in listed}
    unused = [name for name in listed if not used & set(spellings[name])]
    unused = [name for name in unused if skills[name].path not in scope.never_touch.files]
    reliance = scope.once(Reliance)
    named = [name for name in unused if reliance.who_names(spellings[name], except_skills=unused) is not None]
    idle = set(unused) - set(named)
    while named:  # a skill that stays keeps those that it names
        text = skills[named.pop()].text
        relied_on = {name for name in idle if is_named_in(text, *spellings[name])}
        idle -= relied_on
        named += relied_on
    return sorted(idle)


def unused_skills(scope: Scope, entry: CheckEntry) -> Results:
    listed = {
        slot.name: slot_entries
        for slot, slot_entries in scope.slots(Part.SKILLS).items()
        if slot.name in scope.install.skills
    }
    if not listed:
        raise NotApplicable(say("outcome.no-skills"))
    idle = _idle_skills(scope, list(listed))
    if len(idle) < entry["skills"] or len(scope.runs) < entry["runs"]:
        return
    entries = joined(listed[name] for name in idle)
    requests, spend = scope.ledger.sent(entries)
    facts = [fact("unused-skills.period", runs=len(scope.runs), days=scope.days, names=idle)]
    unseen = jobs_with_no_runs(scope)
    if unseen:
        facts.append(fact("job.unseen", jobs=unseen))
    title = say("unused-skills.title", skills=len(idle), tokens=spend.tokens / requests)
    yield Proposal(
        finding=scope.finding(entry, "skills", title, facts),
        wording="fix-hide-skills",
        lever=partial(scope.levers.hide_skills, idle),
        effects=Effects([CutEntries(entries)]),
        scenarios=scope.carriers(entries),
        measure=Measure.SKILLS,
        causes=(Cause.SKILLS,),
        standing=Standing.QUESTION if unseen else Standing.PLANNED,
        words={"skills": len(idle), "names": idle},
        watch=[Watch(Subject.SKILL, name) for name in idle],
        minutes=2,
        reaches_jobs=True,
    )
