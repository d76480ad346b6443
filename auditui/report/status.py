"""The day's status, short enough for an agent to read whole, and the message of an alert."""

from auditui.agents.alerts import AlertJob
from auditui.history.faults import Fault
from auditui.history.status import CategorySpend, Status
from auditui.model.amounts import Amount
from auditui.model.levels import Level, Why
from auditui.report.markup import fenced, text
from auditui.settings import Budget
from auditui.text.mask import one_line
from auditui.text.words import money
from auditui.wording import say

_CATEGORIES_SHOWN = 5
_MODELS_SHOWN = 3
_NAME_BYTES = 32
_WARNING_CHARS = 100


def markdown(status: Status) -> str:
    title = say("status.title", day=status.day, level=status.status)
    lines = [f"# {say('status.demo', title=title) if status.demo else title}", ""]
    if status.faults:
        lines += [f"**{text(_fault_sentence(status.faults[0]))}**", ""]
    lines.append(text(_total_sentence(status)))
    lines.append(text(_budget_sentence(status)))
    if status.warnings:
        lines.append(text(say("status.incomplete", warning=one_line(status.warnings[0], _WARNING_CHARS))))
    if status.categories:
        lines += ["", say("status.by-scenario"), *_share_lines(status.categories, _CATEGORIES_SHOWN)]
        lines += ["", say("status.by-model"), *_share_lines(status.models, _MODELS_SHOWN)]
    return "\n".join(lines) + "\n"


def alert_message(status: Status) -> str:
    if not status.faults:
        return say("alert.ok", day=status.day, tokens=status.total_tokens)
    return say("alert.level", level=status.status, fault=_fault_sentence(status.faults[0]))


def schedule_markdown(jobs: list[AlertJob]) -> str:
    lines = [say("alert.choose"), ""] if len(jobs) > 1 else []
    for job in jobs:
        lines += [text(job.introduction), "", *fenced("\n".join(job.commands)), ""]
    return "\n".join(lines)


def _total_sentence(status: Status) -> str:
    cost = say("status.unpriced") if status.total_cost is None else say("status.cost", cost=money(status.total_cost))
    return say(
        "status.total", tokens=status.total_tokens, sessions=status.session_count, cost=cost, time=status.generated_at
    )


def _budget_sentence(status: Status) -> str:
    limits = [*_limits(status.budget, Level.WARN), *_limits(status.budget, Level.CRITICAL)]
    if not limits:
        return say("status.no-budget")
    if status.budget_is_default:
        return say("status.default-budget", limits=", ".join(limits), tokens=status.unattended_tokens)
    return say("status.budget", limits=", ".join(limits))


def _limits(budget: Budget, level: Level) -> list[str]:
    most_tokens = budget.warn_tokens if level is Level.WARN else budget.critical_tokens
    most_dollars = budget.warn_dollars if level is Level.WARN else budget.critical_dollars
    limits = []
    if most_tokens is not None:
        limits.append(say("status.token-limit", level=level, tokens=most_tokens))
    if most_dollars is not None:
        limits.append(say("status.dollar-limit", level=level, dollars=money(most_dollars)))
    return limits


def _fault_sentence(fault: Fault) -> str:
    name = _short(fault.culprit)
    spend = _spend(fault.spend)
    most = _spend(fault.culprit_spend)
    match fault.why:
        case Why.BUDGET:
            return say("fault.budget", spend=spend, name=name, most=most)
        case Why.JOB_BUDGET:
            return say("fault.job-budget", spend=spend, name=name)
        case Why.UNATTENDED:
            return say("fault.unattended", spend=spend, name=name, most=most)
        case Why.UNUSUAL:
            return say("fault.unusual", spend=spend, usual=_spend(fault.usual), name=name, most=most)
        case Why.JOB_FAILS if fault.runs > 1:
            return say("fault.job-fails", name=name, runs=fault.runs)
        case Why.JOB_FAILS:
            return say("fault.job-failed", name=name)
        case Why.JOB_UNSEEN:
            return say("fault.job-unseen", name=name)
        case Why.NO_USAGE:
            return say("fault.no-usage")
        case Why.UNREADABLE:
            return say("fault.unreadable", agent=name)


def _spend(amount: Amount | None) -> str:
    if amount is None:
        return ""
    if amount.cost is None:
        return say("amount.tokens", tokens=amount.tokens)
    return say("amount.tokens-and-cost", tokens=amount.tokens, cost=amount)


def _share_lines(shares: dict[str, CategorySpend], most: int) -> list[str]:
    """What is not OK comes first."""
    names = sorted(shares, key=lambda name: shares[name].status is Level.OK)
    lines = []
    for name in names[:most]:
        share = shares[name]
        line = say("status.share", name=_short(name), tokens=share.tokens, sessions=share.sessions)
        lines.append(f"- {line}" if share.status is Level.OK else f"- {line}, {share.status}")
    rest = names[most:]
    if rest:
        lines.append("- " + say("status.more", count=len(rest), tokens=sum(shares[name].tokens for name in rest)))
    return lines


def _short(name: str) -> str:
    """Cut by bytes, which bounds its tokens in any script."""
    return one_line(name).encode()[:_NAME_BYTES].decode(errors="ignore")
