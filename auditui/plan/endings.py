"""Ends each part of the bill as a fix, a trade-off, the price of the work, or a cause unknown."""

from auditui.analysis.arrays import joined
from auditui.analysis.closeups import result_row
from auditui.analysis.division import Portion
from auditui.analysis.places import place_of_row
from auditui.checks.scope import Scope
from auditui.model.amounts import total
from auditui.model.drivers import Cause, Driver, Ending
from auditui.model.facts import Fact
from auditui.model.fixes import Fix, Plan, Standing
from auditui.plan.offers import Assessment, Offer
from auditui.plan.uncured import Conclusion, without_a_cure
from auditui.text.mask import one_line
from auditui.wording import fact, say, sentence

_LEAST_CURE = 0.1
"""A fix ends a driver only if it saves this share of it."""
_LEAST_CURE_OF_BUILT_IN = 0.3
"""Any fix that spares a request also spares some of the built-in prompt, so that takes more."""
_SCENARIOS_LISTED = 5
_OPEN_CHOICES = (Standing.TRADE_OFF, Standing.QUESTION, Standing.REJECTED)


def pooled(portions: list[Portion], least: float) -> list[Portion]:
    """Small jobs, scripts and tools count together by cause, so that a fleet of them is not overlooked."""
    kept = []
    small: dict[Cause, list[Portion]] = {}
    for portion in sorted(portions, key=lambda portion: -portion.spend.weight):
        if portion.subject and portion.spend.weight < least:
            small.setdefault(portion.cause, []).append(portion)
        else:
            kept.append(portion)
    for cause, members in small.items():
        scenarios = list(dict.fromkeys(scenario for member in members for scenario in member.scenarios))
        rows = joined(member.rows for member in members)
        kept.append(Portion(cause, total(member.spend for member in members), scenarios, rows))
    return kept


def _acts_on(offer: Offer, portion: Portion) -> bool:
    return portion.cause in offer.proposal.causes and not set(portion.scenarios).isdisjoint(offer.proposal.scenarios)


def _is_enough(portion: Portion, fixes: list[Fix]) -> bool:
    least = _LEAST_CURE_OF_BUILT_IN if portion.cause is Cause.BUILT_IN else _LEAST_CURE
    return bool(fixes) and sum(fix.saving.weight for fix in fixes) >= least * portion.spend.weight


def _cures(portion: Portion, offers: list[Offer], plan: Plan) -> tuple[Ending, list[Fix]]:
    """The fixes that end this driver, the best first; none where no fix takes a real share of it."""
    acting = {offer.fix.id: offer.proposal for offer in offers if _acts_on(offer, portion)}
    fixes = [fix for fix in plan.all_fixes if fix.id in acting]
    if portion.cause is Cause.JOB:  # a job's own fix says more about it than a setting for all
        fixes.sort(key=lambda fix: not fix.job)
    planned = [fix for fix in fixes if fix.standing is Standing.PLANNED]
    choices = [fix for fix in fixes if fix.standing in _OPEN_CHOICES]
    if _is_enough(portion, planned):
        return Ending.FIX, planned
    if _is_enough(portion, choices):
        return Ending.TRADE_OFF, sorted(choices, key=lambda fix: -fix.saving.weight)
    return Ending.FIX, [fix for fix in planned if acting[fix.id].is_repair]


def _facts(scope: Scope, portion: Portion) -> list[Fact]:
    ledger = scope.ledger
    facts = []
    if len(portion.segments):
        costliest = portion.segments[ledger.segment_value[portion.segments].argmax()]
        largest = result_row(ledger, [int(costliest)])
        values = {"name": largest.name, "size": largest.size, "times": largest.times_sent}
        facts.append(fact("driver.largest-result", largest.place, results=len(portion.segments), **values))
    rows = ledger.rows(*portion.scenarios[:1])
    if len(rows):
        row = int(rows[ledger.value[rows].argmax()])
        name = portion.scenarios[0].name
        if name == portion.subject:
            facts.append(fact("driver.dearest-request", place_of_row(ledger, row), time=ledger.time[row]))
        else:
            facts.append(fact("driver.mostly-in", place_of_row(ledger, row), name=name))
    return facts


def _title(scope: Scope, portion: Portion) -> str:
    form = "named" if portion.subject else "title"
    title = say(f"driver-{portion.cause}.{form}", name=portion.subject)
    return say("names.with-agent", title=title, agent=scope.install.title) if scope.neighbours else title


def driver(scope: Scope, portion: Portion, assessment: Assessment, plan: Plan) -> Driver:
    """`assessment` is that of all checks on this install."""
    ending, fixes = _cures(portion, assessment.offers, plan)
    conclusion = Conclusion(ending, fixes[0].title) if fixes else without_a_cure(scope, portion, assessment)
    share = scope.share_of_bill(portion.spend)
    facts = _facts(scope, portion)
    return Driver(
        agent=scope.install.id,
        cause=portion.cause,
        subject=one_line(portion.subject),
        title=_title(scope, portion),
        spend=portion.spend,
        share=share,
        scenarios=[scenario.id for scenario in portion.scenarios[:_SCENARIOS_LISTED]],
        ending=conclusion.ending,
        reason=conclusion.reason,
        is_large=share >= scope.checklist.floors.driver_share,
        fixes=[fix.id for fix in fixes],
        evidence=[sentence(each) for each in facts],
        facts=facts,
    )


def ending_shares(drivers: list[Driver]) -> dict[Ending, float]:
    return {ending: round(sum(each.share for each in drivers if each.ending is ending), 4) for ending in Ending}
