"""The single files, servers, skills and results that cost the most."""

from typing import NamedTuple

import numpy as np

from auditui.analysis.arrays import Ints, ints, joined, largest_first
from auditui.analysis.calls import public_name
from auditui.analysis.ledger import Ledger
from auditui.model.document import Heavy
from auditui.model.usage import Part
from auditui.text.mask import one_line

_LISTED = 12
_NAME_CHARS = 120


class _Source(NamedTuple):
    """A context file, or a server with all its tools."""

    install: str
    part: Part
    name: str
    inferred: bool


def heaviest(ledger: Ledger) -> list[Heavy]:
    found = [*_in_the_fixed_prompt(ledger), *_in_the_history(ledger)]
    found.sort(key=lambda heavy: -heavy.spend.weight)
    return found[:_LISTED]


def _in_the_fixed_prompt(ledger: Ledger) -> list[Heavy]:
    entries_of: dict[_Source, list[Ints]] = {}
    for install in dict.fromkeys(scenario.install.id for scenario in ledger.ranked):
        scenarios = [scenario for scenario in ledger.ranked if scenario.install.id == install]
        for slot, entries in ledger.slots_at(ledger.entries(scenarios)).items():
            if slot.part is Part.CONTEXT_FILES or slot.server:
                source = _Source(install, slot.part, slot.server or slot.name, slot in ledger.inferred)
                entries_of.setdefault(source, []).append(entries)
    found = []
    for source, all_entries in entries_of.items():
        times_sent, spend = ledger.sent(joined(all_entries))
        name = one_line(source.name, _NAME_CHARS)
        found.append(Heavy(source.part.key, name, round(spend.tokens / times_sent), times_sent, spend, source.inferred))
    return found


def _in_the_history(ledger: Ledger) -> list[Heavy]:
    has_a_name = (ledger.segment_part != Part.CONVERSATION) & (ledger.segment_part != Part.UNEXPLAINED)
    segments = np.flatnonzero(has_a_name)
    by_cost = segments[largest_first(ledger.segment_value[segments], _LISTED)]
    found = []
    for segment in by_cost.tolist():
        item = ledger.item_of(segment)
        times_sent, spend = ledger.resent(ints([segment]))
        if item and times_sent:
            name = public_name(item)
            found.append(Heavy(item.part.key, name, round(ledger.segment_tokens[segment]), times_sent, spend))
    return found
