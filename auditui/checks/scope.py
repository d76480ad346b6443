"""What a check is given: one install's share of the ledger, its levers, and the user's answers."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from auditui.agents.job_levers import JobLevers
from auditui.agents.levers import Levers
from auditui.analysis.arrays import Ints, Mask, distinct, joined, narrowed
from auditui.analysis.calls import Calls
from auditui.analysis.job_runs import JobRuns, job_runs
from auditui.analysis.layouts import Slot
from auditui.analysis.ledger import Ledger
from auditui.analysis.outlook import days_seen
from auditui.analysis.replay import Replay
from auditui.analysis.scenarios import Scenario
from auditui.checks.checklist import CheckEntry, Checklist
from auditui.checks.proposal import Proposal
from auditui.model.amounts import Amount
from auditui.model.answers import Answers, NeverTouch
from auditui.model.drivers import Limit
from auditui.model.facts import Fact
from auditui.model.fixes import Finding
from auditui.model.job import Job
from auditui.model.setup import Install
from auditui.model.usage import Kind, Part
from auditui.settings import Settings
from auditui.text.mask import one_line
from auditui.text.terms import terms
from auditui.wording import sentence

T = TypeVar("T")
EVIDENCE_ROWS = 5
_CALLS_READ_FOR_TERMS = 40
_SUBJECT_CHARS = 200


class NotApplicable(Exception):
    """The check has nothing to look at on this set-up. Its message says why."""


@dataclass(eq=False)
class Scope:
    install: Install
    levers: Levers
    job_levers: JobLevers
    ledger: Ledger
    base: Replay
    """The period with no fix made."""
    calls: Calls
    limits: list[Limit]
    checklist: Checklist
    settings: Settings
    answers: Answers
    neighbours: list[Install] = field(default_factory=list)
    """The other installs that are audited with it."""
    _shared: dict[object, Any] = field(default_factory=dict)

    def once(self, work: Callable[["Scope"], T]) -> T:
        """The result of work that several checks share and no answer changes."""
        if work not in self._shared:
            self._shared[work] = work(self)
        result: T = self._shared[work]
        return result

    def under(self, answers: Answers) -> "Scope":
        scope = copy(self)
        scope.answers = answers
        return scope

    def finding(
        self,
        entry: CheckEntry,
        subject: str,
        title: str,
        facts: Iterable[Fact],
        scenario: Scenario | None = None,
        at_stake: Amount | None = None,
    ) -> Finding:
        """`at_stake` is its size where no proposal shows that. With neither, it is listed whatever its size."""
        facts = list(facts)
        return Finding(
            check=entry.id,
            agent=self.install.id,
            subject=one_line(subject, _SUBJECT_CHARS),
            scenario=scenario.id if scenario else "",
            title=title,
            evidence=[sentence(fact) for fact in facts],
            at_stake=at_stake,
            facts=facts,
        )

    @property
    def never_touch(self) -> NeverTouch:
        return self.settings.never_touch.together_with(self.answers.never_touch)

    def is_protected(self, job: Job) -> bool:
        return bool({job.id, job.name, job.raw.get("name")} & self.never_touch.jobs)

    @cached_property
    def live_jobs(self) -> list[Job]:
        """The user's own jobs that can wake a model, whether or not they ran in the period."""
        return [job for job in self.install.jobs.values() if job.state == "on" and not job.builtin]

    @cached_property
    def scenarios(self) -> list[Scenario]:
        return [scenario for scenario in self.ledger.ranked if scenario.install is self.install]

    def of_kind(self, *kinds: Kind) -> list[Scenario]:
        return [scenario for scenario in self.scenarios if scenario.kind in kinds]

    @cached_property
    def rows(self) -> Ints:
        return narrowed(self.ledger.rows(*self.scenarios))

    @cached_property
    def attended(self) -> list[Scenario]:
        """Chats and their subagents."""
        return [each for each in self.scenarios if (each.parent or each).kind in (Kind.INTERACTIVE, Kind.SUBAGENT)]

    @cached_property
    def spend(self) -> Amount:
        return self.ledger.spend(self.rows)

    def share(self, amount: Amount) -> float:
        """Of this install's cost. Limits are judged by it, so that another agent's spend hides nothing."""
        return amount.share_of(self.spend)

    def share_of_bill(self, amount: Amount) -> float:
        """Of all agents' cost, as the reader is told it."""
        return amount.share_of(self.ledger.total)

    @cached_property
    def days(self) -> float:
        return days_seen(self.ledger, self.install)

    @cached_property
    def notable(self) -> list[Scenario]:
        """Those in which a finding could reach the floor. A fleet can have thousands of one-off jobs below it."""
        ledger = self.ledger
        is_large = np.zeros(len(ledger.scenarios), np.bool_)
        for column in (ledger.tokens, ledger.value):
            is_large |= ledger.reach(column) >= self.checklist.floors.finding_share * column.sum()
        return [scenario for scenario in self.scenarios if is_large[scenario.index]]

    @cached_property
    def jobs(self) -> list[JobRuns]:
        """The notable ones."""
        found = (job_runs(self.ledger, self.calls, scenario) for scenario in self.notable if scenario.is_job)
        return [job for job in found if job]

    @cached_property
    def follows_settings(self) -> Mask:
        """For each row, whether its session takes this agent's settings."""
        by_session = self.ledger.sessions.each(self.levers.reaches)
        follows: Mask = by_session[self.ledger.session]
        return follows

    @cached_property
    def runs(self) -> Ints:
        return distinct(self.ledger.run[self.rows])

    def rows_of_runs(self, runs: Iterable[int]) -> Ints:
        return joined(self.ledger.run_rows[run] for run in runs)

    def segments_with_items(self, part: Part | None = None) -> Ints:
        """Those of this install's sessions that hold a result, a skill's body or injected text."""
        ledger = self.ledger
        is_chosen = ledger.segment_item >= 0
        if part is not None:
            is_chosen &= ledger.segment_part == part
        segments = np.flatnonzero(is_chosen)
        of_install: Ints = segments[ledger.is_of(self.scenarios)[ledger.segment_start[segments]]]
        return of_install

    @cached_property
    def _slots(self) -> dict[Slot, Ints]:
        return self.ledger.slots_at(self.ledger.entries(self.scenarios))

    def slots(self, part: Part) -> dict[Slot, Ints]:
        """Each slot of this part that was sent, with its entries."""
        return {slot: entries for slot, entries in self._slots.items() if slot.part is part}

    def scenario_of(self, row: int) -> Scenario:
        return self.ledger.scenarios[int(self.ledger.scenario[row])]

    def scenarios_at(self, rows: Ints) -> list[Scenario]:
        """Most expensive first."""
        present = set(distinct(self.ledger.scenario[rows]).tolist())
        return [scenario for scenario in self.scenarios if scenario.index in present]

    def carriers(self, entries: Ints) -> list[Scenario]:
        """The scenarios whose requests carry any of these entries."""
        present = set(distinct(self.ledger.layout_scenario[self.ledger.entry_layout[entries]]).tolist())
        return [scenario for scenario in self.scenarios if scenario.index in present]

    def projects_at(self, rows: Ints) -> list[str]:
        sessions = self.ledger.sessions.examples_of(self.ledger.session[rows])
        return sorted({session.project for session in sessions} - {""})

    def projects_of(self, scenarios: list[Scenario]) -> list[str]:
        return self.projects_at(self.ledger.rows(*scenarios))

    def roles_at(self, rows: Ints) -> list[str]:
        sessions = self.ledger.sessions.examples_of(self.ledger.session[rows])
        return sorted({session.role for session in sessions} - {""})

    def rows_carrying(self, entries: Ints) -> Ints:
        return self.rows[np.isin(self.ledger.layout[self.rows], self.ledger.entry_layout[entries])]

    def prompt_terms(self, run: int) -> set[str]:
        return terms(self.ledger.runs.example(run).prompt)

    def call_terms(self, run: int) -> set[str]:
        """What a run's first calls worked on."""
        calls = [self.calls.items.example(position) for position in self.calls.positions(run)[:_CALLS_READ_FOR_TERMS]]
        return terms(" ".join({call.label for call in calls} | {call.server for call in calls}))


Results = Iterator[Finding | Proposal]
Check = Callable[[Scope, CheckEntry], Results]
