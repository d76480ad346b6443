"""Sentences about a document that the report and the wizard share."""

from auditui.model.amounts import Amount
from auditui.model.document import Document
from auditui.model.fixes import Experiment, Fix
from auditui.model.scenarios import ScenarioRow
from auditui.model.usage import Kind
from auditui.text.words import code, count, money, percent, price, series, tokens

PART_NAMES = {
    "system": "Built-in prompt",
    "context_files": "Context files",
    "skills": "Skills",
    "tool_schemas": "Tool schemas",
    "conversation": "Conversation",
    "tool_results": "Tool results",
    "unexplained": "Unexplained",
    "output": "Output",
    "reasoning": "Reasoning",
}
KIND_NAMES = {
    Kind.INTERACTIVE: "chat",
    Kind.CRON: "job",
    Kind.HEARTBEAT: "heartbeat",
    Kind.SCRIPTED: "headless",
    Kind.SUBAGENT: "subagent",
    Kind.HOUSEKEEPING: "upkeep",
}
DEMO_NOTICE = "Demo: these figures come from a generated week, not from your agents."


def spend(amount: Amount) -> str:
    if amount.cost is None or amount.unpriced_tokens > amount.tokens / 2:
        return f"{tokens(amount.tokens)} tokens"
    return f"{price(amount)} ({tokens(amount.tokens)} tokens)" if amount.tokens else price(amount)


def share(part: Amount, whole: Amount) -> float:
    return part.weight / whole.weight if whole.weight else part.tokens / max(1, whole.tokens)


def saves(fix: Fix) -> str:
    weekly = fix.weekly_saving
    if weekly.cost is None and not weekly.tokens:
        return f"{tokens(fix.per_request)} tokens a request"
    return f"{spend(weekly)} a week"


def period(document: Document) -> str:
    return document.since if document.since == document.until else f"{document.since} to {document.until}"


def cost_sentence(document: Document) -> str:
    totals = document.totals
    agents = series(entry.title for entry in document.coverage if entry.requests) or series(
        e.title for e in document.coverage
    )
    if not totals.tokens:
        return f"No usage of {agents} was found from {period(document)}, so only the set-up was checked."
    used = (
        f"{agents} used {tokens(totals.tokens)} tokens in "
        f"{count(totals.requests, 'request')} over {count(document.days, 'day')}"
    )
    if totals.cost is None:
        return f"{used}. No price is known for these models, so everything is ranked by tokens."
    unpriced = f", not counting {tokens(totals.unpriced_tokens)} unpriced tokens" if totals.is_partly_priced else ""
    return f"{used}: {money(totals.cost)} API-equivalent{unpriced}."


def _scenario(row: ScenarioRow) -> str:
    name = code(row.name)
    return "the heartbeat" if row.name == "heartbeat" else f"the job {name}" if row.job else name


def where_sentence(document: Document) -> str:
    """Leads with the jobs together when they outweigh any single scenario."""
    if not document.scenarios:
        return ""
    top, jobs = document.scenarios[0], [row for row in document.scenarios if row.kind is Kind.CRON]
    in_jobs = sum(share(row.totals, document.totals) for row in jobs)
    if len(jobs) > 1 and in_jobs > max(0.5, share(top.totals, document.totals)):
        off = sum(row.job is not None and row.job.state != "on" for row in jobs)
        state = (
            ", and all of them are now off"
            if off == len(jobs)
            else f", and {off} of them {'is' if off == 1 else 'are'} now off" * bool(off)
        )
        first = f"{percent(in_jobs)} went to {len(jobs)} scheduled jobs, led by {code(jobs[0].name)}{state}."
    else:
        state = ", which is now off" if top.job and top.job.state != "on" else ""
        first = f"{percent(share(top.totals, document.totals))} went to {_scenario(top)}{state}."
    parts = sorted(document.part_spend.items(), key=lambda part: -share(part[1], document.totals))[:2]
    dearest = " and ".join(
        f"{PART_NAMES[name].lower()} ({percent(share(amount, document.totals))})" for name, amount in parts
    )
    return f"{first} The dearest parts were {dearest}."


def plan_sentence(document: Document) -> str:
    plan = document.plan
    in_off_jobs = sum(
        share(row.totals, document.totals) for row in document.scenarios if row.job and row.job.state != "on"
    )
    if not plan.fixes and in_off_jobs > 0.5:
        return "Nothing else is worth changing. Before you switch those jobs on again, read their findings."
    if not plan.fixes:
        return (
            "Nothing is worth changing."
            if document.totals.tokens
            else "Nothing in the context files is worth changing."
        )
    effort = (
        f"{count(len(plan.fixes), 'fix')}, about {count(sum(fix.minutes for fix in plan.fixes), 'minute')} of work,"
    )
    if not plan.weekly_saving.weight and not plan.weekly_saving.tokens:
        return f"{effort} would make each request smaller."
    outlook = (
        f"{percent(share(plan.weekly_saving, document.weekly))} of the "
        f"{spend(document.weekly)} that the next seven days would take"
    )
    basis = f" That is projected from {count(document.days, 'day')} of logs." * (document.days < 7)
    return f"{effort} should save {spend(plan.weekly_saving)} a week: {outlook}.{basis}"


def experiment_range(experiment: Experiment) -> str:
    low = f"costing {money(-experiment.low)} more" if experiment.low < 0 else f"saving {money(experiment.low)}"
    return f"Expect anything from {low} to saving {money(experiment.high)} a week."
