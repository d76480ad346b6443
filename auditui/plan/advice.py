"""Runs the checks, ranks their fixes, and ends each part of the bill."""

from copy import copy
from typing import NamedTuple

from msgspec.structs import replace

from auditui.analysis.division import divide
from auditui.checks import CHECKS_BY_ANSWER, run_check
from auditui.checks.checklist import CheckEntry
from auditui.checks.proposal import Proposal
from auditui.checks.savers import experiments
from auditui.checks.scope import Scope
from auditui.model.answers import Answers
from auditui.model.document import CheckRow, Outcome, RuleRow
from auditui.model.drivers import Driver
from auditui.model.fixes import Finding
from auditui.model.snapshot import same_fix
from auditui.plan.endings import driver, pooled
from auditui.plan.offers import Assessment, FixIds, Offer, assess
from auditui.plan.ranking import rank
from auditui.wording import say

_WORST_FIRST = (Outcome.ERROR, Outcome.FINDING, Outcome.MISSING_DATA, Outcome.PASS, Outcome.NOT_APPLICABLE)


class _Checked(NamedTuple):
    """One check on one install."""

    results: list[Finding | Proposal]
    row: CheckRow
    assessment: Assessment


class Advice:
    def __init__(self, scopes: list[Scope], answers: Answers) -> None:
        self.scopes = scopes
        self._base = scopes[0].base
        self._answers = answers
        self._ledger = scopes[0].ledger
        self._checklist = scopes[0].checklist
        self._ids = FixIds()
        self._checked: dict[tuple[str, str], _Checked] = {}
        """By check and install."""
        least = self._checklist.floors.driver_share * self._ledger.total.weight
        self._portions = [pooled(divide(self._ledger, scope.calls.results, scope.scenarios), least) for scope in scopes]
        trials = [trial for scope in scopes for trial in experiments(scope)]
        self._experiments = sorted(trials, key=lambda trial: -trial.high)[:1]  # two at once could not be told apart
        for entry in self._checklist.checks.values():
            for scope in scopes:
                self._assess(scope, entry, *run_check(scope, entry))
        self._rank()

    def revised(self, answers: Answers) -> "Advice":
        """Only the checks that the changed answers touch are run again."""
        advice = copy(self)
        advice._answers = answers
        advice.scopes = [scope.under(answers) for scope in self.scopes]
        advice._checked = dict(self._checked)
        before = self._answers
        stale: set[str] = set()
        for answer, names in CHECKS_BY_ANSWER:
            if answer(answers) != answer(before):
                stale.update(names)
        revalued = {fix_id for fix_id, _ in answers.values.items() ^ before.values.items()}
        for entry in self._checklist.checks.values():
            for scope in advice.scopes:
                checked = self._checked[entry.id, scope.install.id]
                if entry.id in stale or answers.never_touch != before.never_touch:
                    advice._assess(scope, entry, *run_check(scope, entry))
                elif revalued & checked.assessment.proposed:
                    advice._assess(scope, entry, checked.results, checked.row)
        advice._rank()
        return advice

    def _assess(self, scope: Scope, entry: CheckEntry, results: list[Finding | Proposal], row: CheckRow) -> None:
        assessment = assess(scope, entry, results, self._ids)
        if assessment.findings:
            row = replace(row, outcome=Outcome.FINDING)
        self._checked[entry.id, scope.install.id] = _Checked(results, row, assessment)

    def _rank(self) -> None:
        offers = [offer for checked in self._checked.values() for offer in checked.assessment.offers]
        self.offers: dict[str, Offer] = {offer.fix.id: offer for offer in offers}
        answers = replace(
            self._answers,
            rejected=self._named(self._answers.rejected),
            chosen=self._named(self._answers.chosen),
        )
        self.plan = rank(offers, self._ledger, self._base, self._checklist.floors, answers)
        self.plan.experiments = self._experiments

    def _named(self, stored_ids: set[str]) -> set[str]:
        return {fix_id for fix_id in self.offers if any(same_fix(fix_id, stored) for stored in stored_ids)}

    def findings(self) -> list[Finding]:
        """Largest first."""
        found = [finding for checked in self._checked.values() for finding in checked.assessment.findings]
        return sorted(found, key=lambda finding: -finding.at_stake.weight if finding.at_stake else 0)

    def drivers(self) -> list[Driver]:
        """Largest first."""
        found = []
        for scope, portions in zip(self.scopes, self._portions, strict=True):
            together = Assessment()
            for name in self._checklist.checks:
                assessment = self._checked[name, scope.install.id].assessment
                together.findings += assessment.findings
                together.offers += assessment.offers
                together.already_cured |= assessment.already_cured
            found += [driver(scope, portion, together, self.plan) for portion in portions]
        return sorted(found, key=lambda each: -each.share)

    def checks(self) -> list[CheckRow]:
        """Each check's worst outcome on any install."""
        worst = []
        for name in self._checklist.checks:
            rows = [self._checked[name, scope.install.id].row for scope in self.scopes]
            worst.append(min(rows, key=lambda row: _WORST_FIRST.index(row.outcome)))
        return worst

    def rules(self) -> list[RuleRow]:
        checks = self.checks()
        rules = []
        for number in range(1, self._checklist.rule_count + 1):
            rule_checks = [row for row in checks if number in self._checklist.checks[row.id].rules]
            outcome = min((row.outcome for row in rule_checks), key=_WORST_FIRST.index)
            deciding = [row.id for row in rule_checks if row.outcome is outcome]
            rules.append(RuleRow(number, say(f"rules.{number}"), outcome, deciding))
        return rules
