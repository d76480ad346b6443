"""The audit as Markdown. Its first screen says what it cost, where that went, and what to do now."""

from datetime import date, timedelta

from auditui.model.document import Document, Outcome
from auditui.model.scenarios import ScenarioRow
from auditui.report import phrases
from auditui.report.markup import bar, fenced, table, text
from auditui.report.phrases import KIND_NAMES, PART_NAMES, share
from auditui.report.plan import plan_lines
from auditui.text.words import code, count, money, percent, price, series, shell_line, tokens

_SCENARIOS_SHOWN = 10
_FINDINGS_SHOWN = 12
_DAYS_SHOWN = 31


def markdown(document: Document) -> str:
    sections = (
        _summary,
        plan_lines,
        _scenarios,
        _parts,
        _unused_files,
        _days_and_models,
        _other_findings,
        _rules,
        _coverage,
        _assumptions,
        _next_week,
    )
    return "\n".join(line for section in sections for line in section(document)).rstrip() + "\n"


def _summary(document: Document) -> list[str]:
    lines = [f"# Token audit, {phrases.period(document)}{' (demo)' * document.demo}", ""]
    lines += [f"> {phrases.DEMO_NOTICE}", ""] * document.demo
    lines += [f"**{text(phrases.cost_sentence(document))}**", ""]
    lines += [text(phrases.where_sentence(document)), ""] if document.scenarios else []
    for entry in document.coverage:
        lines += [
            line
            for warning in entry.warnings[-1:]
            for line in (f"> **Warning, {text(entry.title)}:** {text(warning)}.", "")
        ]
    if first := document.plan.fixes[:3]:
        lines += [
            "Do these first:",
            "",
            *(f"{n}. {text(fix.title)}: saves {phrases.saves(fix)}." for n, fix in enumerate(first, 1)),
            "",
        ]
    return [*lines, text(phrases.plan_sentence(document)), ""]


def _name(row: ScenarioRow, document: Document) -> str:
    return code(row.name) + f" ({row.agent})" * (len(document.coverage) > 1)


def _scenarios(document: Document) -> list[str]:
    rows, rest = document.scenarios[:_SCENARIOS_SHOWN], document.scenarios[_SCENARIOS_SHOWN:]
    if not rows:
        return []
    lines = ["## Where it went", ""]
    lines += table(
        ["Scenario", "Kind", "Runs>", "Tokens>", "Cost>", "Share>", "With helpers>"],
        (
            [
                _name(r, document),
                KIND_NAMES[r.kind],
                f"{r.runs:,}",
                tokens(r.tokens),
                price(r.totals),
                percent(share(r.totals, document.totals)),
                price(r.with_helpers) if r.with_helpers else "",
            ]
            for r in rows
        ),
    )
    if rest:
        lines += [
            f"{count(len(rest), 'smaller scenario')} took the other "
            f"{percent(sum(share(r.totals, document.totals) for r in rest))}.",
            "",
        ]
    lines += ["The baseline, per run:", ""]
    lines += table(
        [
            "Scenario",
            "Input>",
            "Output>",
            "Reasoning>",
            "Tool calls>",
            "Requests>",
            "Cache hits>",
            "Per completed task>",
        ],
        (
            [
                name,
                *map(tokens, (b.input_per_run, b.output_per_run, b.reasoning_per_run)),
                f"{b.tool_calls_per_run:.1f}",
                f"{b.requests_per_run:.1f}",
                percent(b.cache_hit_rate),
                "n/a" if b.cost_per_completed_task is None else money(b.cost_per_completed_task),
            ]
            for name, b in [("All tasks", document.baseline), *((code(row.name), row.baseline) for row in rows)]
        ),
    )
    jobs = [(row, row.job) for row in document.scenarios if row.job][:_SCENARIOS_SHOWN]
    return lines + (
        table(
            ["Job", "Schedule", "Silent>", "Tokens a run>", "Next 30 days>"],
            (
                [
                    code(row.name),
                    job.schedule,
                    percent(job.silent_share),
                    tokens(job.tokens_per_run),
                    phrases.spend(job.monthly)
                    if job.state == "on"
                    else f"now {'a script' if job.state == 'script' else job.state}",
                ]
                for row, job in jobs
            ),
        )
        if jobs
        else []
    )


def _parts(document: Document) -> list[str]:
    if not document.totals.tokens:
        return []
    parts = sorted(
        ((name, a) for name, a in document.part_spend.items() if a.tokens),
        key=lambda part: -share(part[1], document.totals),
    )
    lines = ["## What the tokens were", "", "Totals are billed; their split into parts is estimated.", ""]
    lines += table(
        ["Part", "Tokens>", "Cost>", "Share>", ""],
        (
            [
                PART_NAMES[name],
                tokens(a.tokens),
                price(a),
                percent(share(a, document.totals)),
                bar(share(a, document.totals)),
            ]
            for name, a in parts
        ),
    )
    heaviest = (
        [
            code(h.name),
            PART_NAMES[h.part],
            tokens(h.size) + " (inferred)" * h.inferred,
            f"{h.times_sent:,}",
            price(h.spend),
        ]
        for h in document.heaviest[:8]
    )
    return lines + (
        table(["Dearest single items", "Part", "Size>", "Times sent>", "Cost>"], heaviest) if document.heaviest else []
    )


def _unused_files(document: Document) -> list[str]:
    rows = [
        [code(path), tokens(size)] for path, size in sorted(document.context_files.items(), key=lambda file: -file[1])
    ]
    return (
        ["## Context files with no logged use", "", *table(["File", "Tokens a request>"], rows[:_SCENARIOS_SHOWN])]
        if rows
        else []
    )


def _days_and_models(document: Document) -> list[str]:
    if not document.by_day:
        return []
    most = max(amount.tokens for amount in document.by_day.values())
    days = list(document.by_day.items())[-_DAYS_SHOWN:]
    return [
        "## By day and by model",
        "",
        *table(
            ["Day", "Tokens>", "Cost>", ""],
            ([day, tokens(a.tokens), price(a), bar(a.tokens / most)] for day, a in days),
        ),
        *table(
            ["Model", "Requests>", "Tokens>", "Cost>"],
            ([code(m), f"{t.requests:,}", tokens(t.tokens), price(t)] for m, t in document.by_model.items()),
        ),
    ]


def _other_findings(document: Document) -> list[str]:
    """Findings that no fix above covers. Those on jobs that are off are listed once for each check."""
    plan = document.plan
    planned = {(fix.agent, fix.group) for fix in plan.fixes}
    shown = {fix.id for fix in [*plan.fixes, *plan.rejected]} | {
        f.id for f in plan.alternatives if f.group and (f.agent, f.group) in planned
    }
    titles = {experiment.title for experiment in plan.experiments}
    in_plan = {fix.subject for fix in plan.fixes}
    alike: dict[tuple[str, str], list[int]] = {}
    for number, finding in enumerate(document.findings):
        if (
            not shown & set(finding.fixes)
            and finding.title not in titles
            and not (finding.note and finding.subject in in_plan)
        ):
            alike.setdefault((finding.check, finding.note or str(number)), []).append(number)
    lines = []
    for first, *others in list(alike.values())[:_FINDINGS_SHOWN]:
        finding = document.findings[first]
        size = f" At stake: {phrases.spend(finding.at_stake)}." if finding.at_stake else ""
        note = finding.note or (
            f"It adds too little to the plan; `auditui apply {finding.fixes[0]} --dry-run` shows the fix."
            if finding.fixes
            else ""
        )
        lines.append(f"- {text(f'{finding.title}.{size} {note}'.rstrip())}")
        lines += [f"  - {text(line)}" for line in finding.evidence[:3]]
        lines += [f"  - Likewise: {text(series(code(document.findings[n].subject) for n in others))}"] * bool(others)
    if more := len(list(alike)[_FINDINGS_SHOWN:]):
        lines.append(f"- {count(more, 'smaller finding')} more in `--format json`.")
    return ["## Other findings", "", *lines, ""] if lines else []


def _rules(document: Document) -> list[str]:
    details = {row.id: row.detail for row in document.checks}
    rows = (
        [
            str(rule.number),
            rule.title,
            rule.outcome.value,
            ", ".join(map(code, rule.checks))
            if rule.outcome in (Outcome.FINDING, Outcome.ERROR)
            else details[rule.checks[0]],
        ]
        for rule in document.rules
    )
    asked = [
        f"- {text(question)} {text(answer) or '(not answered)'}" for question, answer in document.questions.items()
    ]
    return [
        f"## The {len(document.rules)} rules",
        "",
        *table(["#>", "Rule", "Outcome", "Detail"], rows),
        *(["Your own questions:", "", *asked, ""] if asked else []),
    ]


def _coverage(document: Document) -> list[str]:
    lines = ["## What could not be seen", ""]
    for entry in document.coverage:
        seen = (
            f"{count(entry.requests, 'request')} from {entry.first_seen} to {entry.last_seen}"
            if entry.requests
            else "no requests"
        )
        notes = [*entry.warnings, *entry.notes]
        notes += [f"{count(entry.lines_skipped, 'unreadable line')} skipped"] * bool(entry.lines_skipped)
        notes += [
            f"No price for {series(map(code, entry.unpriced_models))}; add one under `prices` in the settings"
        ] * bool(entry.unpriced_models)
        notes += [f"Never on disk: {'; '.join(entry.cannot_see)}"] * bool(entry.requests)
        lines += [
            f"- **{text(f'{entry.title} {entry.version}'.strip())}** in {text(code(entry.folder))}: {seen}.",
            *(f"  - {text(note)}." for note in notes),
        ]
    return [*lines, ""]


def _assumptions(document: Document) -> list[str]:
    general = [
        "Costs are API list prices on the day of each request. A subscription's limit cannot be derived from them.",
        "A measured saving is arithmetic on billed tokens. An estimated one also rests on an assumption listed here.",
        "The week ahead repeats the period. A job with less than a day of logs is projected from its schedule.",
    ]
    own = dict.fromkeys(fix.assumption for fix in document.plan.fixes if fix.assumption)
    return (
        ["## Assumptions", "", *(f"- {text(line)}" for line in [*general * bool(document.totals.tokens), *own]), ""]
        if own or document.totals.tokens
        else []
    )


def recheck_day(document: Document) -> date:
    return date.fromisoformat(document.created[:10]) + timedelta(days=7)


def _next_week(document: Document) -> list[str]:
    words = "The wizard saves this audit as the baseline, and so does `auditui report --save`."
    return [
        "## In a week",
        "",
        f"{words} On {recheck_day(document)}, see what worked:",
        "",
        *fenced(shell_line(["auditui", "compare", *document.source]), "sh"),
    ]
