"""The report's tables of figures."""

from auditui.model.document import Document
from auditui.model.drivers import Limit, Share
from auditui.model.scenarios import Baseline, ScenarioRow
from auditui.report import phrases
from auditui.report.markup import bar, table
from auditui.text.words import code, duration, money, percent, price, tokens, when
from auditui.wording import headings, say

_ROWS_SHOWN = 10
_DAYS_SHOWN = 31
_WINDOWS_SHOWN = 40
_SHARES_SHOWN = 2
_UNKNOWN = "?"


def _name(document: Document, row: ScenarioRow) -> str:
    return f"{code(row.name)} ({row.agent})" if len(document.coverage) > 1 else code(row.name)


def limits(document: Document) -> list[str]:
    notable = [limit for limit in document.limits if limit.reached or limit.came_close]
    if not notable:
        return []
    rows = [_limit_row(limit) for limit in notable[-_WINDOWS_SHOWN:]]
    return [*table(headings("columns.limits"), rows), say("details.limits-note"), ""]


def _shares(shares: list[Share]) -> str:
    return ", ".join(f"{code(each.name)} {percent(each.share)}" for each in shares[:_SHARES_SHOWN])


def _limit_row(limit: Limit) -> list[str]:
    return [
        when(limit.peak_at),
        phrases.window_name(limit),
        say("limit.used-up") if limit.reached else percent((limit.peak_percent or 0) / 100),
        _UNKNOWN if limit.first_use is None else duration(limit.peak_at - limit.first_use),
        _shares(limit.sessions),
        _shares(limit.models),
        _shares(limit.efforts),
        percent(limit.subagent_share),
        _UNKNOWN if limit.unlogged_share is None else percent(limit.unlogged_share),
    ]


def scenarios(document: Document) -> list[str]:
    shown = document.scenarios[:_ROWS_SHOWN]
    if not shown:
        return []
    lines = table(headings("columns.scenarios"), [_scenario_row(document, row) for row in shown])
    if len(document.scenarios) > len(shown):
        lines += [say("details.more-scenarios", scenarios=len(document.scenarios) - len(shown)), ""]
    runs = [_baseline_row(say("details.all-tasks"), document.baseline)]
    runs += [_baseline_row(code(row.name), row.baseline) for row in shown]
    return [*lines, *_sessions(document), *table(headings("columns.baseline"), runs), *_jobs(document)]


def _scenario_row(document: Document, row: ScenarioRow) -> list[str]:
    return [
        _name(document, row),
        phrases.kind_name(row.kind),
        f"{row.runs:,}",
        tokens(row.tokens),
        price(row.totals),
        percent(row.share),
        price(row.with_helpers) if row.with_helpers else "",
    ]


def _baseline_row(name: str, run: Baseline) -> list[str]:
    return [
        name,
        tokens(run.input_per_run),
        tokens(run.output_per_run),
        tokens(run.reasoning_per_run),
        f"{run.tool_calls_per_run:.1f}",
        f"{run.requests_per_run:.1f}",
        percent(run.cache_hit_rate),
        _UNKNOWN if run.cost_per_completed_task is None else money(run.cost_per_completed_task),
    ]


def _sessions(document: Document) -> list[str]:
    rows = []
    for session in document.sessions[:_ROWS_SHOWN]:
        counts = [f"{session.requests:,}", tokens(session.largest_prompt), str(session.compactions)]
        rows.append([code(session.name), *counts, phrases.short(session.spend), percent(session.share)])
    return table(headings("columns.sessions"), rows)


def _jobs(document: Document) -> list[str]:
    rows: list[list[str]] = []
    for row in document.scenarios:
        job = row.job
        if job and len(rows) < _ROWS_SHOWN:
            month = phrases.spend(job.monthly) if job.state == "on" else say(f"job-state.is-{job.state}")
            silent = say("details.silent-runs", silent=job.silent, runs=row.runs)
            rows.append([code(row.name), job.schedule, silent, tokens(job.tokens_per_run), month])
    return table(headings("columns.jobs"), rows)


def parts(document: Document) -> list[str]:
    if not document.totals.tokens:
        files = sorted(document.context_files.items(), key=lambda file: -file[1])
        return table(headings("columns.files"), [[code(path), tokens(size)] for path, size in files[:_ROWS_SHOWN]])
    causes = [
        [each.title, phrases.short(each.spend), percent(each.share), bar(each.share)] for each in document.drivers
    ]
    spends = [(phrases.part_name(part), amount) for part, amount in document.part_spend.items()]
    spends += [(say(f"talk.{talk}"), amount) for talk, amount in document.conversation.items()]
    by_part = [[name, tokens(amount.tokens), price(amount)] for name, amount in spends if amount.tokens]
    heaviest = []
    for heavy in document.heaviest[:_ROWS_SHOWN]:
        size = phrases.size(heavy.size, inferred=heavy.inferred)
        heaviest.append(
            [code(heavy.name), phrases.part_name(heavy.part), size, f"{heavy.times_sent:,}", price(heavy.spend)]
        )
    return [
        say("details.parts-note"),
        "",
        *table(headings("columns.causes"), causes[: 2 * _ROWS_SHOWN]),
        *table(headings("columns.parts"), by_part),
        *table(headings("columns.heaviest"), heaviest),
    ]


def days_and_models(document: Document) -> list[str]:
    if not document.totals.tokens:
        return []
    most = max(amount.tokens for amount in document.by_day.values())
    days = [[day, tokens(each.tokens), price(each), bar(each.tokens / most)] for day, each in document.by_day.items()]
    models = []
    for model, totals in document.by_model.items():
        models.append([code(model), f"{totals.requests:,}", tokens(totals.tokens), price(totals)])
    return [*table(headings("columns.days"), days[-_DAYS_SHOWN:]), *table(headings("columns.models"), models)]
