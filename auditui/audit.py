"""The `Audit` that every front end shows."""

from collections.abc import Iterable
from copy import copy
from datetime import datetime
from functools import cached_property, partial

import msgspec

from auditui import __version__
from auditui.agents import AGENTS
from auditui.agents.discovery import Site, Source
from auditui.analysis.baseline import Figures, is_mostly_projected, whole_parts
from auditui.analysis.closeups import ResultLine, dearest_results
from auditui.analysis.coverage import coverage
from auditui.analysis.heaviest import heaviest
from auditui.analysis.ledger import Ledger
from auditui.analysis.outlook import outlook, weekly_factors
from auditui.analysis.prices import Prices
from auditui.analysis.replay import Replay
from auditui.analysis.scenarios import Scenario, group
from auditui.analysis.calls import Calls
from auditui.analysis.tokens import TokenCounter
from auditui.checks import run_check
from auditui.checks.blocks import survey
from auditui.checks.case import Case
from auditui.checks.checklist import Rule, load_checklist
from auditui.model.amounts import Amount
from auditui.model.answers import Answers
from auditui.model.document import FORMAT, CheckRow, Document, Outcome, RuleRow
from auditui.model.fixes import Plan
from auditui.apply import journal
from auditui.plan.candidates import Candidate, Judged, judge
from auditui.plan.fingerprint import applied_in, edit_times, flat_fields, snapshots
from auditui.plan.ranking import rank
from auditui.scan.cache import Cache
from auditui.settings import Settings
from auditui.text.mask import one_line

_RESULTS_LISTED = 40
_WORST_FIRST = (Outcome.ERROR, Outcome.FINDING, Outcome.MISSING_DATA, Outcome.PASS, Outcome.NOT_APPLICABLE)
_CHECKS_BY_ANSWER = {
    "blocks": ("oversized-context", "duplicate-context", "memory-as-log"),
    "servers": ("unused-tools",),
    "cap_chars": ("large-tool-results",),
}


class Audit:
    def __init__(
        self, source: Source, sites: list[Site], crontab: str, settings: Settings, cache: Cache, answers: Answers
    ) -> None:
        self.source, self.sites, self.settings, self.answers = source, sites, settings, answers
        self.checklist = load_checklist(settings)
        installs = [install for install, _ in sites]
        self.ledger = ledger = Ledger(
            group(installs, source.period), source.period, Prices(settings.prices, cache), TokenCounter(cache)
        )
        self.calls = Calls(ledger)
        self.base = Replay(ledger, weekly_factors(ledger))
        self.cases = [
            Case(install, ledger, self.calls, self.checklist, settings, answers, len(installs) > 1)
            for install in installs
        ]
        self._results: dict[tuple[str, int], tuple[list[Judged], CheckRow]] = {}
        self._check(self.checklist.checks.values())
        self._facts = self._describe()

    def revised(self, answers: Answers) -> "Audit":
        """The same audit under other answers. Only the checks that those touch are run again."""
        audit = copy(self)
        audit.__dict__.pop("document", None)
        audit.answers, audit._results = answers, dict(self._results)
        audit.cases = [case.under(answers) for case in self.cases]
        stale = [
            name
            for field, names in _CHECKS_BY_ANSWER.items()
            for name in names
            if getattr(answers, field) != getattr(self.answers, field)
        ]
        audit._check(self.checklist.checks[name] for name in stale)
        return audit

    def _check(self, rules: Iterable[Rule]) -> None:
        for rule in rules:
            for number, (case, (_, disk)) in enumerate(zip(self.cases, self.sites, strict=True)):
                found, row = run_check(case, rule)
                judged = [
                    one
                    for each in found
                    if (one := judge(case, rule, each, self.base, partial(journal.file_digest, disk)))
                ]
                row.outcome = Outcome.FINDING if judged else row.outcome
                self._results[rule.id, number] = judged, row
        self._judged = [one for judged, _ in self._results.values() for one in judged]
        self.candidates: list[Candidate] = [one.candidate for one in self._judged if one.candidate]
        spend = self.ledger.total, self.base.weekly_spend(self.ledger.live)
        self.plan, self._after = rank(self.candidates, self.base, spend, self.checklist.outline.floors, self.answers)
        trials = [one.experiment for one in self._judged if one.experiment]
        self.plan.experiments = sorted(trials, key=lambda trial: -trial.high)[:1]  # two at once could not be told apart

    def _describe(self) -> Document:
        """Everything in the document that no answer changes."""
        ledger, period = self.ledger, self.source.period
        figures = Figures(ledger, self.calls, self.checklist.signal("correction"))
        totals = ledger.totals(ledger.live)
        routes = ledger.by_route(ledger.live)
        setup = snapshots(self.sites, ledger)
        applied = applied_in(self.source)
        values, times = flat_fields(setup, ledger)
        scenarios = figures.scenarios(edit_times(setup, applied, ledger))
        return Document(
            format=FORMAT,
            version=__version__,
            created=datetime.now().astimezone().isoformat(timespec="seconds"),
            demo=self.source.demo,
            since=period.first_day.isoformat(),
            until=period.last_day.isoformat(),
            start=period.start,
            end=period.end,
            days=max(case.days for case in self.cases),
            source=self.source.options,
            totals=totals,
            side_usage=ledger.totals(ledger.live[ledger.calls[ledger.live] == 0]),
            weekly=self.base.weekly_spend(ledger.live),
            parts=whole_parts(ledger.parts[0].sum(axis=1), totals.tokens),
            part_spend={part.key: amount for part, amount in ledger.part_amounts(ledger.live).items()},
            baseline=figures.overall(),
            by_day={day.isoformat(): ledger.spend(rows) for day, rows in ledger.by_day(ledger.live).items()},
            by_model={route: ledger.totals(rows) for route, rows in routes.items()},
            rates={route: ledger.mean_rates(rows) for route, rows in routes.items()},
            scenarios=scenarios,
            heaviest=heaviest(ledger),
            findings=[],
            plan=Plan(),
            checks=[],
            rules=[],
            coverage=[coverage(ledger, install, AGENTS[install.agent].unseen) for install, _ in self.sites],
            fingerprint=values,
            context_files={
                one_line(path, 200): round(sum(block.tokens for block in blocks))
                for case in self.cases
                if not case.scenarios
                for path, blocks in survey(case).files.items()
            },
            changed=times,
            windows={agent: window.period for agent, window in outlook(ledger).windows.items()},
            is_projected=is_mostly_projected(scenarios),
            setup=setup,
            applied=applied,
        )

    def scenario(self, name: str) -> Scenario:
        return next(scenario for scenario in self.ledger.scenarios if scenario.id == name)

    def saving_alone(self, check: str) -> Amount:
        """What one check's fixes would save in a week, with no others."""
        changes = [change for each in self.candidates if each.fix.check == check for change in each.proposal.changes]
        return self.base.after(changes).saving_over(self.base)[1]

    @property
    def week_with_plan(self) -> Amount:
        return self._after.weekly_spend(self.ledger.live)

    @cached_property
    def dearest_results(self) -> list[ResultLine]:
        return dearest_results(self.ledger, _RESULTS_LISTED)

    @cached_property
    def document(self) -> Document:
        checks = []
        for name in self.checklist.checks:
            rows = [row for (check, _), (_, row) in self._results.items() if check == name]
            checks.append(min(rows, key=lambda row: _WORST_FIRST.index(row.outcome)))
        rules = []
        for number, title in enumerate(self.checklist.outline.rules, 1):
            own = [row for row in checks if number in self.checklist.checks[row.id].rules]
            outcome = min((row.outcome for row in own), key=_WORST_FIRST.index)
            rules.append(RuleRow(number, title, outcome, [row.id for row in own if row.outcome is outcome]))
        listed = (one for one in self._judged if one.experiment is None or one.experiment in self.plan.experiments)
        findings = sorted(
            (one.finding for one in listed), key=lambda finding: -(finding.at_stake.weight if finding.at_stake else 0)
        )
        questions = {question.ask: self.answers.questions.get(question.ask, "") for question in self.settings.questions}
        return msgspec.structs.replace(
            self._facts, findings=findings, plan=self.plan, checks=checks, rules=rules, questions=questions
        )
