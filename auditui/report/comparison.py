"""A comparison as Markdown, and the sentences about it that the wizard shares."""

from collections import Counter
from collections.abc import Callable

from auditui.model.comparison import Comparison, FixResult, ScenarioChange, Side, Verdict
from auditui.model.scenarios import Baseline
from auditui.report.markup import table, text
from auditui.report.phrases import DEMO_NOTICE, KIND_NAMES
from auditui.text.words import code, count, duration, money, percent, series, tokens

VERDICT_NAMES = {
    Verdict.WORKED: "worked",
    Verdict.PARTLY: "partly worked",
    Verdict.NO_EFFECT: "no effect",
    Verdict.WORSE: "worse",
    Verdict.NOT_APPLIED: "not applied",
    Verdict.BROKE_THE_JOB: "broke the job",
    Verdict.TOO_FEW_RUNS: "too few runs",
}
_SCENARIOS_SHOWN = 15


def signed(change: float, show: Callable[[float], str]) -> str:
    """Changes too small to show are zero."""
    return "0" if abs(change) < 0.005 else ("+" if change > 0 else "-") + show(abs(change))


def weekly(side: Side | None) -> str:
    return (
        "none" if side is None else tokens(side.weekly_tokens) if side.weekly_cost is None else money(side.weekly_cost)
    )


def headline(comparison: Comparison) -> str:
    old, new = comparison.before.totals, comparison.after.totals
    if not new.tokens:
        return "No usage has been logged since the earlier audit, so nothing can be measured yet."
    volume = f"{tokens(old.weekly_tokens)} to {tokens(new.weekly_tokens)} tokens"
    if comparison.cost is None:
        return f"A week's use went from {volume}."
    return f"A week's cost went from {weekly(old)} to {weekly(new)} at the same prices ({volume})."


def cause_sentence(comparison: Comparison) -> str:
    split, show = (comparison.cost, money) if comparison.cost else (comparison.tokens, tokens)
    causes = (
        ("fewer runs", "more runs", split.runs),
        ("smaller runs", "larger runs", split.size),
        ("cheaper tokens", "dearer tokens", split.price),
    )
    named = [
        f"{down if change < 0 else up} {signed(change, show)}" for down, up, change in causes if abs(change) >= 0.005
    ]
    if not named or not comparison.after.totals.tokens:
        return ""
    return f"Of that: {', '.join(named)}. Fewer runs are a saving only where a fix removed them."


def verdict_sentence(comparison: Comparison) -> str:
    tally = Counter(fix.verdict for fix in comparison.fixes)
    counts = series(f"{tally[verdict]} {name}" for verdict, name in VERDICT_NAMES.items() if tally[verdict])
    return f"Of {count(len(comparison.fixes), 'fix')}: {counts}." if tally else "The earlier audit planned no fixes."


def fall(share: float | None) -> str:
    return "" if share is None else signed(-share, percent)


def fix_detail(fix: FixResult) -> str:
    if fix.before is None or fix.after is None:
        return fix.reason
    show: Callable[[float], str] = (
        (lambda price: f"{money(price)}/M")
        if "price" in fix.measure
        else (lambda n: tokens(n) if n >= 100 else f"{n:.3g}")
    )
    return f"{fix.measure}: {show(fix.before)} to {show(fix.after)}, {fix.reason}"


def quality_rows(comparison: Comparison) -> list[list[str]]:
    def rate(field: str) -> Callable[[Baseline], str]:
        return lambda baseline: percent(getattr(baseline, field) / max(1, baseline.runs))

    measures: dict[str, Callable[[Baseline], str]] = {
        "Tasks": lambda b: f"{b.runs:,}",
        "Failed": rate("failed"),
        "Interrupted": rate("interrupted"),
        "Corrected by you (heuristic)": rate("corrections"),
        "Asked again (heuristic)": rate("repeats"),
        "Failed tool calls a task": lambda b: f"{b.failed_calls / max(1, b.runs):.2f}",
        "Median run time": lambda b: duration(b.seconds_per_run),
        "Cost per completed task": lambda b: (
            "n/a" if b.cost_per_completed_task is None else money(b.cost_per_completed_task)
        ),
    }
    return [[name, show(comparison.before.quality), show(comparison.after.quality)] for name, show in measures.items()]


def _scenario_row(change: ScenarioChange) -> list[str]:
    split, show = (change.cost, money) if change.cost else (change.tokens, tokens)
    state = " (new)" if change.before is None else " (gone)" if change.after is None else ""
    sizes = " to ".join(tokens(side.tokens_per_run) for side in (change.before, change.after) if side)
    causes = (signed(cause, show) for cause in (split.runs, split.size, split.price))
    return [
        code(change.name) + state,
        KIND_NAMES[change.kind],
        weekly(change.before),
        weekly(change.after),
        *causes,
        sizes,
    ]


def by_size(comparison: Comparison) -> list[ScenarioChange]:
    return sorted(comparison.scenarios, key=lambda c: -max(side.weekly_weight for side in (c.before, c.after) if side))


def markdown(comparison: Comparison) -> str:
    before, after = comparison.before, comparison.after
    lines = [f"# Did it work? {before.since} to {before.until}, against {after.since} to {after.until}", ""]
    lines += [f"> {DEMO_NOTICE}", ""] * comparison.demo
    lines += [
        f"**{text(headline(comparison))}** {text(cause_sentence(comparison))}".rstrip(),
        "",
        text(verdict_sentence(comparison)),
        "",
    ]
    lines += [line for warning in comparison.warnings for line in (f"> **Warning:** {text(warning)}.", "")]
    if comparison.fixes:
        lines += [
            "## The fixes",
            "",
            "Predicted is for the fix alone. Measured is billed, and includes other changes to the same runs.",
            "",
        ]
        rows = (
            [fix.title, VERDICT_NAMES[fix.verdict], fall(fix.predicted), fall(fix.measured), fix_detail(fix)]
            for fix in comparison.fixes
        )
        lines += table(["Fix", "Verdict", "Predicted>", "Measured>", "Detail"], rows)
    lines += ["## A week of each scenario", ""]
    header = ["Scenario", "Kind", "Before>", "After>", "From runs>", "From size>", "From price>", "Tokens a run>"]
    lines += table(header, map(_scenario_row, by_size(comparison)[:_SCENARIOS_SHOWN]))
    lines += ["## Quality", "", *table(["", "Before>", "After>"], quality_rows(comparison))]
    lines += [
        f"Your judgement: {text(comparison.note)}"
        if comparison.note
        else "Only you can judge the answers themselves: add that with `--note`."
    ]
    return "\n".join(lines) + "\n"
