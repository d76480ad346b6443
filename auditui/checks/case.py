"""What a check is given, and what it gives back."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from auditui.analysis.arrays import Ints, ints
from auditui.analysis.changes import Change
from auditui.analysis.layouts import Slot
from auditui.analysis.ledger import Ledger
from auditui.analysis.outlook import days_seen
from auditui.analysis.scenarios import Scenario
from auditui.analysis.tasks import Calls, JobRuns, job_runs
from auditui.checks.checklist import Checklist, Rule
from auditui.model.amounts import Amount
from auditui.model.answers import Answers
from auditui.model.remedies import Remedy
from auditui.model.setup import Install
from auditui.model.usage import Kind, Part
from auditui.settings import Settings
from auditui.text.terms import terms

EVIDENCE_ROWS = 5
_CALLS_READ_FOR_TERMS = 40


class NotApplicable(Exception):
    """The check has nothing to look at on this set-up."""


@dataclass
class Proposal:
    wording: str
    """Its key under the check's `fixes`."""
    remedy: Remedy
    changes: list[Change]
    scenarios: list[Scenario]
    measure: str
    values: dict[str, object] = field(default_factory=dict)
    key: str = ""
    """Tells it from the check's other fixes, and stays the same from one audit to the next."""
    group: str = ""
    watch: list[str] = field(default_factory=list)
    replaces_job: bool = False
    """It excludes every other fix of its group."""
    per_request: int = 0
    asked_for: bool = False
    """The user's own answers shaped it, so no floor applies."""
    mended: bool = False
    """The set-up or the latest runs show that it is no longer needed."""


@dataclass
class Trial:
    """An add-on worth an experiment, with the range of dollars that it may save in a week."""

    name: str
    low: float
    high: float


@dataclass
class Found:
    subject: str
    title: str
    evidence: list[str]
    scenario: Scenario | None = None
    proposal: Proposal | None = None
    at_stake: Amount | None = None
    """Its size where no proposal shows that. With neither, it is listed whatever its size."""
    trial: Trial | None = None


@dataclass
class Case:
    """One install's share of the ledger."""

    install: Install
    ledger: Ledger
    calls: Calls
    checklist: Checklist
    settings: Settings
    answers: Answers
    has_company: bool
    """Other installs are audited with it."""
    notes: dict[str, Any] = field(default_factory=dict)
    """What several checks share and no answer changes."""

    def under(self, answers: Answers) -> "Case":
        case = copy(self)
        case.answers = answers
        return case

    @cached_property
    def scenarios(self) -> list[Scenario]:
        return [scenario for scenario in self.ledger.ranked if scenario.install is self.install]

    def of_kind(self, *kinds: Kind) -> list[Scenario]:
        return [scenario for scenario in self.scenarios if scenario.kind in kinds]

    @cached_property
    def rows(self) -> Ints:
        return self.ledger.rows(*self.scenarios)

    @cached_property
    def spend(self) -> Amount:
        return self.ledger.spend(self.rows)

    @cached_property
    def days(self) -> float:
        return days_seen(self.ledger, self.install)

    @cached_property
    def notable(self) -> list[Scenario]:
        """Those in which a finding could reach the floor. A fleet can have thousands of one-off jobs below it."""
        ledger, floor = self.ledger, self.checklist.outline.floors.finding_share
        is_large = np.zeros(len(ledger.scenarios), np.bool_)
        for column in (ledger.tokens, ledger.value):
            is_large |= ledger.reach(column) >= floor * column.sum()
        return [scenario for scenario in self.scenarios if is_large[scenario.index]]

    @cached_property
    def jobs(self) -> list[JobRuns]:
        """The notable ones."""
        return [job_runs(self.ledger, self.calls, scenario) for scenario in self.notable if scenario.is_job]

    @cached_property
    def runs(self) -> Ints:
        return ints(run for scenario in self.scenarios for run in self.ledger.runs_of(scenario))

    @cached_property
    def _slots(self) -> dict[Slot, Ints]:
        return self.ledger.slots_at(self.ledger.entries(self.scenarios))

    def slots(self, part: Part) -> dict[Slot, Ints]:
        """Each slot of this part that was sent, with its entries."""
        return {slot: entries for slot, entries in self._slots.items() if slot.part is part}

    def scenario_of(self, row: int) -> Scenario:
        return self.ledger.scenarios[int(self.ledger.scenario[row])]

    def scenarios_at(self, rows: Ints) -> list[Scenario]:
        return [self.ledger.scenarios[index] for index in sorted(set(self.ledger.scenario[rows].tolist()))]

    def carriers(self, entries: Ints) -> list[Scenario]:
        """The scenarios whose requests carry any of these entries."""
        ledger = self.ledger
        return [ledger.scenarios[n] for n in sorted(set(ledger.layout_scenario[ledger.entry_layout[entries]].tolist()))]

    def prompt_terms(self, run: int) -> set[str]:
        return terms(self.ledger.runs[run].prompt)

    def call_terms(self, run: int) -> set[str]:
        """What a run's first calls worked on."""
        calls = self.calls.of_run(run)[:_CALLS_READ_FOR_TERMS]
        return terms(" ".join({call.label for call in calls} | {call.server for call in calls}))


Check = Callable[[Case, Rule], Iterator[Found]]
