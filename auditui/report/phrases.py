"""Sentences about a document that the reports and the wizard share."""

from datetime import date, timedelta

from auditui.model.amounts import Amount
from auditui.model.document import Document
from auditui.model.drivers import Driver, Ending, Limit
from auditui.model.fixes import Experiment, Fix, Range
from auditui.model.period import DAY, DAYS_A_WEEK
from auditui.model.usage import Kind
from auditui.text.words import money, price, series, shell_line, tokens
from auditui.wording import say

_DRIVERS_NAMED = 2
_MOSTLY = 0.5


def _is_priced(amount: Amount) -> bool:
    return amount.cost is not None and amount.unpriced_tokens <= _MOSTLY * amount.tokens


def short(amount: Amount) -> str:
    """For a column: its cost, or its tokens where most have no price."""
    if _is_priced(amount) or not amount.tokens:
        return price(amount)
    return say("amount.tokens", tokens=amount.tokens)


def spend(amount: Amount) -> str:
    if _is_priced(amount) and amount.tokens > 0:
        return say("amount.cost-and-tokens", cost=amount, tokens=amount.tokens)
    return short(amount)


def span(estimate: Range) -> str:
    return say("amount.range", low=short(estimate.weekly_low), high=short(estimate.weekly_high))


def _has_no_week(fix: Fix) -> bool:
    """As for an agent with no logs."""
    weekly = fix.weekly_saving
    return weekly.cost is None and not weekly.tokens and not weekly.weight


def saves_in_short(fix: Fix) -> str:
    """For a column of weekly savings."""
    weekly = fix.weekly_saving
    if _has_no_week(fix):
        return say("saves.a-request", tokens=fix.per_request)
    return short(weekly) if weekly.weight or weekly.tokens else say("saves.repair")


def saves(fix: Fix) -> str:
    """A whole sentence."""
    weekly = fix.weekly_saving
    if _has_no_week(fix):
        return say("saves.unknown-week", tokens=fix.per_request)
    if not weekly.weight and not weekly.tokens:
        return say("saves.nothing")
    if fix.range:
        return say("saves.estimate", amount=spend(weekly), range=span(fix.range))
    return say(f"saves.{fix.basis}", amount=spend(weekly))


def kind_name(kind: Kind) -> str:
    return say(f"kind.{kind}")


def part_name(part: str) -> str:
    return say(f"part.{part}")


def period(document: Document) -> str:
    if document.since == document.until:
        return document.since
    return say("summary.period", since=document.since, until=document.until)


def command(document: Document, *words: str) -> str:
    """One of our commands, on the same homes and days as this audit."""
    days = [] if document.demo else ["--since", document.since, "--until", document.until]
    return shell_line(["auditui", *words, *document.source, *days])


def apply_command(document: Document, *words: str) -> str:
    """The demo has no agent to change, so there it only shows the change."""
    return command(document, "apply", *words, *(["--dry-run"] if document.demo else []))


def fix_command(document: Document, fix: Fix, *words: str) -> str:
    """It names the fix's value where there is a choice, as that may be the user's own."""
    value = ["--value", str(fix.value)] if len(fix.choices) > 1 else []
    return apply_command(document, fix.id, *value, *words)


def recheck_day(document: Document) -> date:
    return date.fromisoformat(document.created[:10]) + timedelta(days=DAYS_A_WEEK)


def cost_sentence(document: Document) -> str:
    totals = document.totals
    if not totals.tokens:
        agents = series(entry.title for entry in document.coverage)
        return say("summary.no-usage", agents=agents, period=period(document))
    with_usage = {row.agent for row in document.scenarios}
    values = {
        "agents": series(entry.title for entry in document.coverage if entry.agent in with_usage),
        "tokens": totals.tokens,
        "requests": totals.requests,
        "seconds": document.days * DAY,
    }
    if totals.cost is None:
        return say("summary.unpriced", **values)
    if totals.is_partly_priced:
        return say("summary.partly-priced", cost=money(totals.cost), unpriced=totals.unpriced_tokens, **values)
    return say("summary.cost", cost=totals, **values)


def window_name(limit: Limit) -> str:
    return say("limit.window", seconds=60 * limit.window_minutes) if limit.window_minutes else say("limit.unnamed")


def limit_sentences(document: Document) -> list[str]:
    """One for each agent whose limit was hit, with what filled its latest window."""
    sentences = []
    for entry in document.coverage:
        reached = [limit for limit in document.limits if limit.agent == entry.agent and limit.reached]
        if reached:
            sentences.append(f"{say('limit.hit', agent=entry.title, times=len(reached))} {filled_by(reached[-1])}")
    return sentences


def filled_by(limit: Limit) -> str:
    if not limit.scenarios or limit.first_use is None:
        return say("limit.elsewhere", time=limit.peak_at)
    return say(
        "limit.ran-out" if limit.reached else "limit.came-close",
        time=limit.peak_at,
        seconds=limit.peak_at - limit.first_use,
        percent=(limit.peak_percent or 0) / 100,
        name=limit.scenarios[0].name,
        share=limit.scenarios[0].share,
        model=limit.models[0].name,
    )


def where_sentence(document: Document) -> str:
    if not document.scenarios:
        return ""
    top = document.scenarios[0]
    jobs = [row for row in document.scenarios if row.job]
    if len(jobs) > 1 and document.job_share > max(_MOSTLY, top.share):
        first = say("summary.jobs", share=document.job_share, jobs=len(jobs), name=jobs[0].name)
    elif top.job:
        first = say("summary.job" if top.job.state == "on" else "summary.job-off", share=top.share, name=top.name)
    else:
        first = say("summary.scenario", share=top.share, name=top.name)
    if document.job_share > _MOSTLY:
        return first
    named = (_with_share(driver) for driver in document.drivers[:_DRIVERS_NAMED])
    return f"{first} {say('summary.drivers', drivers='; '.join(named))}"


def _with_share(driver: Driver) -> str:
    return say("summary.driver", title=driver.title, share=driver.share)


def plan_sentence(document: Document) -> str:
    plan = document.plan
    if not plan.fixes:
        return _no_plan_sentence(document)
    values = {"fixes": len(plan.fixes), "minutes": plan.minutes}
    if not document.totals.tokens:
        return say("summary.smaller-requests", **values)
    if plan.weekly_saving.weight <= 0 and plan.weekly_saving.tokens <= 0:
        return say("summary.only-repairs", **values)
    return say(
        "summary.projected-plan" if document.is_projected else "summary.plan",
        saving=spend(plan.weekly_saving),
        share=plan.weekly_share,
        week=short(document.weekly),
        seconds=document.days * DAY,
        **values,
    )


def _no_plan_sentence(document: Document) -> str:
    if not document.totals.tokens:
        return say("summary.no-fix-without-usage")
    if any(driver.ending is not Ending.PRICE_OF_THE_WORK for driver in document.drivers):
        return say("summary.no-sure-fix")
    if document.plan.open_choices:
        return say("summary.only-choices")
    if any(limit.reached for limit in document.limits):
        return say("summary.work-exceeds-limit")
    return say("summary.nothing-to-change")


def open_sentences(document: Document) -> list[str]:
    """What the plan's total leaves out: the largest choice, and the largest cost with no known cure."""
    sentences = []
    planned = {fix.id for fix in document.plan.fixes}
    headlines = [finding for finding in document.findings if finding.is_headline and planned.isdisjoint(finding.fixes)]
    for finding in headlines[:1]:
        sentences.append(f"{finding.title}.")
    for fix in document.plan.open_choices[:1]:
        sentences.append(say("summary.choice", title=fix.title, saving=saves_in_short(fix)))
    unknown = [driver for driver in document.drivers if driver.ending is Ending.CAUSE_UNKNOWN and driver.is_large]
    for driver in unknown[:1]:
        sentences.append(say("summary.unknown", title=driver.title, share=driver.share, reason=driver.reason))
    return sentences


def experiment_range(experiment: Experiment) -> str:
    if experiment.low < 0:
        return say("saver.may-cost", low=money(-experiment.low), high=money(experiment.high))
    return say("saver.may-save", low=money(experiment.low), high=money(experiment.high))


def size(count: float, *, inferred: bool) -> str:
    return say("amount.inferred", tokens=count) if inferred else tokens(count)
