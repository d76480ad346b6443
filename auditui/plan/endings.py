"""Ends each part of the bill as a fix, a trade-off, the price of the work, or a cause unknown."""

from auditui.analysis.arrays import joined
from auditui.analysis.cache_misses import find_misses, pattern_of
from auditui.analysis.outlook import has_stopped
from auditui.analysis.closeups import result_row
from auditui.analysis.division import LEAST_MISS_TOKENS, Portion
from auditui.analysis.places import place_of_row
from auditui.checks.scope import Scope
from auditui.model.amounts import total
from auditui.model.drivers import Cause, Driver, Ending
from auditui.model.facts import Fact
from auditui.model.fixes import Fix, Plan, Standing
from auditui.plan.offers import Assessment, Offer
from auditui.text.mask import one_line
from auditui.wording import fact, say, sentence

_LEAST_CURE = 0.1
"""A fix ends a driver only if it saves this share of it."""
_SCENARIOS_LISTED = 5
_MOSTLY = 0.5
_OPEN_CHOICES = (Standing.TRADE_OFF, Standing.QUESTION, Standing.REJECTED)


def pooled(portions: list[Portion], least: float) -> list[Portion]:
    """Small jobs, scripts and tools count together by cause, so that a fleet of them is not overlooked."""
    kept = [portion for portion in portions if not portion.subject or portion.spend.weight >= least]
    for cause in Cause:
        small = [each for each in portions if each.cause is cause and each.subject and each.spend.weight < least]
        if small:
            small.sort(key=lambda portion: -portion.spend.weight)
            scenarios = list(dict.fromkeys(scenario for portion in small for scenario in portion.scenarios))
            rows = joined(portion.rows for portion in small)
            kept.append(Portion(cause, total(portion.spend for portion in small), scenarios, rows))
    return kept


def _cures(portion: Portion, offers: list[Offer], fixes: list[Fix]) -> list[Fix]:
    """Those of these fixes that act on this driver, if together they take a real share of it."""
    own = set(portion.scenarios)
    acting = {
        offer.fix.id
        for offer in offers
        if portion.cause in offer.proposal.causes and not own.isdisjoint(offer.proposal.scenarios)
        if portion.cause is not Cause.JOB or offer.proposal.job or offer.proposal.scenarios[0] in own
    }
    found = [fix for fix in fixes if fix.id in acting]
    return found if sum(fix.saving.weight for fix in found) >= _LEAST_CURE * portion.spend.weight else []


def _job_verdict(scope: Scope, portion: Portion) -> tuple[Ending, str]:
    ledger = scope.ledger
    rows = ledger.rows(*(scenario for scenario in portion.scenarios if not scenario.is_off))
    if ledger.value[rows].sum() <= _LEAST_CURE * portion.spend.weight:
        return Ending.PRICE_OF_THE_WORK, say("driver-job.is-off")
    quiet = [run for job in scope.jobs if job.scenario in portion.scenarios for run in (*job.quiet, *job.failed)]
    if ledger.value[scope.rows_of_runs(set(quiet))].sum() > _MOSTLY * portion.spend.weight:
        return Ending.CAUSE_UNKNOWN, say("driver-job.unknown")
    return Ending.PRICE_OF_THE_WORK, say("driver-job.fine")


def _verdict(scope: Scope, portion: Portion, already_cured: set[Cause]) -> tuple[Ending, str]:
    """With no cure on offer, a driver is in order only up to the share that is usual for its cause."""
    if portion.cause is Cause.JOB:
        return _job_verdict(scope, portion)
    if has_stopped(scope.ledger, scope.install, scope.ledger.time[portion.rows]):
        return Ending.PRICE_OF_THE_WORK, say("driver.has-stopped")
    usual = scope.checklist.usual_shares[portion.cause]
    if portion.cause is Cause.TOOL and not portion.subject:
        usual = 1
    if scope.share(portion.spend) <= max(usual, scope.checklist.floors.driver_share):
        return Ending.PRICE_OF_THE_WORK, say(f"driver-{portion.cause}.fine")
    if portion.cause in already_cured:
        return Ending.PRICE_OF_THE_WORK, say("driver.already-set")
    if portion.cause is Cause.CACHE_MISSES:
        misses = find_misses(scope.ledger, portion.rows, LEAST_MISS_TOKENS)
        return Ending.CAUSE_UNKNOWN, say(f"cache-pattern.{pattern_of(scope.ledger, misses)}")
    return Ending.CAUSE_UNKNOWN, say(f"driver-{portion.cause}.unknown", name=portion.subject)


def _facts(scope: Scope, portion: Portion) -> list[Fact]:
    ledger = scope.ledger
    facts = []
    if len(portion.segments):
        largest = result_row(ledger, [int(portion.segments[ledger.segment_value[portion.segments].argmax()])])
        values = {"name": largest.name, "size": largest.size, "times": largest.times_sent}
        facts.append(fact("driver.largest-result", largest.place, results=len(portion.segments), **values))
    rows = ledger.rows(*portion.scenarios[:1])
    if len(rows):
        row = int(rows[ledger.value[rows].argmax()])
        facts.append(fact("driver.mostly-in", place_of_row(ledger, row), name=portion.scenarios[0].name))
    return facts


def driver(scope: Scope, portion: Portion, assessment: Assessment, plan: Plan) -> Driver:
    """`assessment` is that of all checks on this install."""
    offers = assessment.offers
    planned = _cures(portion, offers, plan.fixes)
    choices = _cures(portion, offers, [fix for fix in plan.all_fixes if fix.standing in _OPEN_CHOICES])
    if planned:
        ending, reason = Ending.FIX, planned[0].title
    elif choices:
        ending, reason = Ending.TRADE_OFF, choices[0].title
    else:
        ending, reason = _verdict(scope, portion, assessment.already_cured)
    share = portion.spend.share_of(scope.ledger.total)
    facts = _facts(scope, portion)
    name = "named" if portion.subject else "title"
    title = say(f"driver-{portion.cause}.{name}", name=portion.subject)
    return Driver(
        agent=scope.install.id,
        cause=portion.cause,
        subject=one_line(portion.subject),
        title=say("names.with-agent", title=title, agent=scope.install.title) if scope.neighbours else title,
        spend=portion.spend,
        share=share,
        scenarios=[scenario.id for scenario in portion.scenarios[:_SCENARIOS_LISTED]],
        ending=ending,
        reason=reason,
        is_large=share >= scope.checklist.floors.driver_share,
        fixes=[fix.id for fix in planned or choices],
        evidence=[sentence(each) for each in facts],
        facts=facts,
    )


def ending_shares(drivers: list[Driver]) -> dict[Ending, float]:
    return {ending: round(sum(each.share for each in drivers if each.ending is ending), 4) for ending in Ending}
