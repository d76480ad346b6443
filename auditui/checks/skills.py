"""Step 3: skills that are too big when used, or listed and never used."""

from collections.abc import Iterator

import numpy as np

from auditui.analysis.arrays import ints, joined
from auditui.analysis.changes import CapSegments, CutSlots
from auditui.checks.case import Case, Found, NotApplicable, Proposal
from auditui.checks.checklist import Rule
from auditui.model import remedies
from auditui.model.setup import Skill
from auditui.model.steps import Passage
from auditui.model.usage import Part
from auditui.text import blocks
from auditui.text.mask import one_line

_ROUTER_SECTION_CHARS = 1200
_MOST_SECTIONS = 30


def skill_loads(case: Case) -> dict[str, list[int]]:
    """The segments that hold each skill's body."""
    ledger = case.ledger
    loads: dict[str, list[int]] = {}
    own = ledger.is_of(case.scenarios)[ledger.segment_start]
    for segment in np.flatnonzero(own & ledger.segment_has_skill).tolist():
        if item := ledger.segment_item[segment]:
            loads.setdefault(item.skill, []).append(segment)
    return loads


def _sections(skill: Skill) -> list[Passage]:
    large = [
        block
        for block in blocks.split(skill.text)
        if len(block.text) > _ROUTER_SECTION_CHARS and block.title != blocks.TOP
    ]
    can_route = 1 < len(large) <= _MOST_SECTIONS
    return [Passage(one_line(b.title), b.first_line, b.last_line, b.digest) for b in large] if can_route else []


def fat_skill(case: Case, rule: Rule) -> Iterator[Found]:
    ledger = case.ledger
    for name, found in skill_loads(case).items():
        segments = ints(found)
        segments = segments[ledger.segment_tokens[segments] >= rule["tokens"]]
        if not len(segments):
            continue
        skill, tokens = case.install.skills.get(name), float(ledger.segment_tokens[segments].max())
        loads = segments[~ledger.segment_is_remnant[segments]]
        first, (times, spend) = int(ledger.segment_start[segments[0]]), ledger.resent(segments)
        scenario = case.scenario_of(first)
        evidence = [rule("loaded", loads=len(loads), time=ledger.time[first], scenario=scenario.name, times=times)]
        proposal = None
        if skill:  # a bundled skill is not the user's to split
            change = CapSegments(segments, ledger.segment_tokens[segments] * rule["keep"])
            scenarios = case.scenarios_at(ledger.segment_start[segments])
            remedy = remedies.SplitSkill(skill, _sections(skill))
            proposal = Proposal(
                "split", remedy, [change], scenarios, "run-size", {"name": name}, name, skill.path, [f"skill|{name}"]
            )
            proposal.mended = len(skill.text) < rule["tokens"] * 1.5
        yield Found(one_line(name), rule("title", name=name, tokens=tokens), evidence, scenario, proposal, spend)


def unused_skills(case: Case, rule: Rule) -> Iterator[Found]:
    listed = {
        slot.name: entries for slot, entries in case.slots(Part.SKILLS).items() if slot.name in case.install.skills
    }
    if not listed:
        raise NotApplicable("no listing of your own skills is logged")
    used = {name.rpartition("/")[2].rpartition(":")[2] for name in skill_loads(case)}
    folders = {name: case.install.skills[name].path.split("/")[-2] for name in listed}
    idle = sorted(name for name in listed if not {name, folders[name]} & used)
    if len(idle) >= rule["skills"] and len(case.runs) >= rule["runs"]:
        entries = joined(listed[name] for name in idle)
        requests, spend = case.ledger.sent(entries)
        remedy, watch = remedies.HideSkills(idle), [f"skill|{name}" for name in idle]
        proposal = Proposal(
            wording="hide",
            remedy=remedy,
            changes=[CutSlots(entries)],
            scenarios=case.carriers(entries),
            measure=Part.SKILLS.key,
            values={"skills": len(idle)},
            watch=watch,
        )
        evidence = [rule("period", runs=len(case.runs), days=case.days, names=idle)]
        yield Found(
            "skills", rule("title", skills=len(idle), tokens=spend.tokens / requests), evidence, proposal=proposal
        )
