"""A comparison as Markdown, and the sentences about it that the wizard shares."""

from collections.abc import Callable
from datetime import datetime

from auditui.model.amounts import Amount
from auditui.model.comparison import (
    Comparison,
    Direction,
    FixResult,
    ScenarioChange,
    Side,
    Sign,
    SignName,
    Span,
    Unseen,
    Verdict,
)
from auditui.model.period import DAY
from auditui.model.targets import Measure
from auditui.report.markup import table, text
from auditui.report.phrases import kind_name
from auditui.text.words import code, duration, money, percent, price, series, shell_line, tokens
from auditui.wording import say

_SCENARIOS_SHOWN = 15
_SMALLEST_SHOWN = 0.005
_LARGE_NUMBER = 100


def markdown(comparison: Comparison) -> str:
    lines = [*_opening(comparison), *_fixes(comparison), *_scenarios(comparison), *_quality(comparison)]
    return "\n".join(lines) + "\n"


def _opening(comparison: Comparison) -> list[str]:
    paragraphs = [f"# {say('compare.title')}"]
    if comparison.demo:
        paragraphs.append(f"> {say('summary.demo')}")
    paragraphs.append(f"**{text(headline(comparison))}** {text(cause_sentence(comparison))}".rstrip())
    paragraphs.append(text(verdict_sentence(comparison)))
    periods = [
        baseline_sentence(comparison),
        say("compare.before", period=period_sentence(comparison.before)),
        say("compare.after", period=period_sentence(comparison.after)),
    ]
    paragraphs.append("\n".join(f"- {text(sentence)}" for sentence in periods))
    for warning in comparison.warnings:
        paragraphs.append(f"> **{say('compare.warning')}** {text(warning)}.")
    return [f"{paragraph}\n" for paragraph in paragraphs]


def headline(comparison: Comparison) -> str:
    change = comparison.change
    if not comparison.after.spent.tokens:
        return say("compare.no-usage")
    before = amount_in_words(comparison.before.weekly)
    after = amount_in_words(comparison.after.weekly)
    match change.direction:
        case Direction.FELL:
            return say("compare.fell", before=before, after=after, share=abs(change.share or 0))
        case Direction.ROSE:
            return say("compare.rose", before=before, after=after, share=change.share)
        case Direction.SAME:
            return say("compare.same", before=before, after=after)
        case Direction.UNKNOWN:
            return say("compare.too-short")


def cause_sentence(comparison: Comparison) -> str:
    if comparison.change.direction not in (Direction.FELL, Direction.ROSE):
        return ""
    split = comparison.cost or comparison.tokens
    show = money if comparison.cost else tokens
    runs = signed(split.runs, show)
    return say("compare.causes", runs=runs, size=signed(split.size, show), price=signed(split.price, show))


def verdict_sentence(comparison: Comparison) -> str:
    if not comparison.fixes:
        return say("compare.no-fixes")
    sentences = []
    if comparison.verdicts:
        sentences.append(say("compare.verdicts", counts=_counts(comparison.verdicts)))
    if comparison.other_verdicts:
        sentences.append(say("compare.other-verdicts", counts=_counts(comparison.other_verdicts)))
    if any(fix.saved for fix in comparison.fixes):
        saved = _short_amount(comparison.saved)
        promised = _short_amount(comparison.promised)
        if comparison.before.is_projected:
            sentences.append(say("compare.projected-receipt", saved=saved, promised=promised))
        else:
            sentences.append(say("compare.receipt", saved=saved, promised=promised))
    return " ".join(sentences)


def _counts(verdicts: dict[Verdict, int]) -> str:
    return series(f"{number} {verdict_name(verdict)}" for verdict, number in verdicts.items())


def baseline_sentence(comparison: Comparison) -> str:
    origin = comparison.baseline
    sentence = say("compare.baseline", time=datetime.fromisoformat(origin.created).timestamp())
    if origin.name:
        sentence = say("compare.baseline-file", baseline=sentence, name=origin.name)
    if origin.source:
        sentence = say("compare.baseline-source", baseline=sentence, source=shell_line(origin.source))
    return f"{sentence}."


def period_sentence(span: Span) -> str:
    """What was observed, and how its weekly figure relates to that and to the audit's own."""
    spent = amount_in_words(span.spent)
    sentences = [say("compare.observed", since=span.since, until=span.until, spent=spent, seconds=span.days * DAY)]
    if span.is_projected:
        sentences.append(say("compare.projected", weekly=_short_amount(span.weekly)))
    if span.stopped.tokens:
        sentences.append(say("compare.stopped", stopped=_short_amount(span.stopped)))
    return " ".join(sentences)


def verdict_name(verdict: Verdict) -> str:
    names = {
        Verdict.WORKED: say("verdict.worked"),
        Verdict.PARTLY: say("verdict.partly"),
        Verdict.NO_EFFECT: say("verdict.no-effect"),
        Verdict.WORSE: say("verdict.worse"),
        Verdict.NOT_APPLIED: say("verdict.not-applied"),
        Verdict.BROKE_THE_JOB: say("verdict.broke-the-job"),
        Verdict.TOO_FEW_RUNS: say("verdict.too-few-runs"),
    }
    return names[verdict]


def _fixes(comparison: Comparison) -> list[str]:
    if not comparison.fixes:
        return []
    header = [say("column.fix"), say("column.verdict"), say("column.promised") + ">", say("column.saved") + ">"]
    header += [say("column.messages"), say("column.detail")]
    rows = []
    for fix in comparison.fixes:
        saved = _short_amount(fix.saved) if fix.saved else ""
        promised = _short_amount(fix.promised)
        if not fix.is_in_plan:
            promised = say("compare.by-itself", promised=promised)
        rows.append([fix.title, verdict_name(fix.verdict), promised, saved, messages_in_words(fix), fix_detail(fix)])
    return [f"## {say('compare.fixes')}", "", say("compare.fixes-note"), "", *table(header, rows)]


def messages_in_words(fix: FixResult) -> str:
    messages = fix.messages
    if messages is None:
        return ""
    if messages.after is None:
        return say("compare.messages-unseen", before=messages.before)
    if messages.is_worse:
        return say("compare.messages-fell", before=messages.before, after=messages.after)
    return say("compare.messages", before=messages.before, after=messages.after)


def fix_detail(fix: FixResult) -> str:
    detail = fix.reason
    if fix.before is not None and fix.after is not None:
        before = _measured(fix.before, fix.measured_as)
        after = _measured(fix.after, fix.measured_as)
        detail = say("compare.measured", measure=fix.measure, before=before, after=after, reason=fix.reason)
    if fix.shared_with:
        detail = say("compare.shared", detail=detail, others=fix.shared_with)
    if fix.unseen is Unseen.SCRIPT:
        detail = say("compare.script-unseen", detail=detail)
    elif fix.unseen is Unseen.PRECHECK and fix.verdict.saves:
        detail = say("compare.precheck-unseen", detail=detail)
    return detail


def _measured(value: float, measure: Measure) -> str:
    if measure in (Measure.PRICE, Measure.LIST_PRICE):
        return money(value)
    return tokens(value) if value >= _LARGE_NUMBER else f"{value:.3g}"


def _scenarios(comparison: Comparison) -> list[str]:
    header = [say("column.scenario"), say("column.kind"), say("column.before") + ">", say("column.after") + ">"]
    header += [say("column.from-runs") + ">", say("column.from-size") + ">", say("column.from-price") + ">"]
    header.append(say("column.run-size") + ">")
    rows = map(_scenario_row, comparison.scenarios[:_SCENARIOS_SHOWN])
    return [f"## {say('compare.scenarios')}", "", *table(header, rows)]


def _scenario_row(change: ScenarioChange) -> list[str]:
    split = change.cost or change.tokens
    show = money if change.cost else tokens
    causes = [signed(cause, show) for cause in (split.runs, split.size, split.price)]
    sizes = " → ".join(tokens(side.tokens_per_run) for side in (change.before, change.after) if side)
    return [code(change.name), kind_name(change.kind), _weekly(change.before), _weekly(change.after), *causes, sizes]


def _weekly(side: Side | None) -> str:
    if side is None:
        return say("compare.no-runs")
    return tokens(side.weekly_tokens) if side.weekly_cost is None else money(side.weekly_cost)


def _quality(comparison: Comparison) -> list[str]:
    header = ["", say("column.before") + ">", say("column.after") + ">", ""]
    note = say("compare.judgement", note=comparison.note) if comparison.note else say("compare.no-judgement")
    return [f"## {say('compare.quality')}", "", *table(header, quality_rows(comparison)), text(note)]


def quality_rows(comparison: Comparison) -> list[list[str]]:
    rows = [[say("sign.tasks"), f"{comparison.before.quality.runs:,}", f"{comparison.after.quality.runs:,}", ""]]
    return rows + [_sign_row(sign) for sign in comparison.signs]


def _sign_row(sign: Sign) -> list[str]:
    looks: dict[SignName, tuple[str, Callable[[float], str]]] = {
        SignName.FAILED: (say("sign.failed"), percent),
        SignName.INTERRUPTED: (say("sign.interrupted"), percent),
        SignName.CORRECTED: (say("sign.corrected"), percent),
        SignName.ASKED_AGAIN: (say("sign.asked-again"), percent),
        SignName.FAILED_CALLS: (say("sign.failed-calls"), "{:.2f}".format),
        SignName.RUN_SECONDS: (say("sign.run-seconds"), duration),
        SignName.COST_PER_TASK: (say("sign.cost-per-task"), money),
    }
    name, show = looks[sign.name]
    values = [say("sign.unknown") if value is None else show(value) for value in (sign.before, sign.after)]
    return [name, *values, say("sign.worse") if sign.is_worse else ""]


def amount_in_words(amount: Amount) -> str:
    if amount.cost is None:
        return say("amount.tokens", tokens=amount.tokens)
    return say("amount.cost-and-tokens", tokens=amount.tokens, cost=amount)


def _short_amount(amount: Amount) -> str:
    return say("amount.tokens", tokens=amount.tokens) if amount.cost is None else price(amount)


def signed(change: float, show: Callable[[float], str]) -> str:
    if abs(change) < _SMALLEST_SHOWN:
        return "0"
    sign = "+" if change > 0 else "-"
    return sign + show(abs(change))


def fall(share: float | None) -> str:
    return "" if share is None else signed(-share, percent)
