"""The part of the audit document that no answer changes: what was spent, and where."""

from datetime import datetime

from auditui import __version__
from auditui.agents import AGENTS
from auditui.agents.discovery import Site, Source
from auditui.analysis.baseline import Figures, is_mostly_projected
from auditui.analysis.closeups import top_results, top_sessions
from auditui.analysis.coverage import coverage
from auditui.analysis.heaviest import heaviest
from auditui.analysis.ledger import Ledger, Spend
from auditui.analysis.outlook import outlook
from auditui.apply.journal import applied_in
from auditui.checks.checklist import pattern
from auditui.checks.context import file_sizes
from auditui.checks.scope import Scope
from auditui.model.amounts import Amount
from auditui.model.document import FORMAT, Document
from auditui.model.fixes import Plan
from auditui.model.usage import Part, Talk
from auditui.plan.snapshots import edit_times, flat_fields, snapshots

_SESSIONS_LISTED = 20
_RESULTS_LISTED = 40


def describe(source: Source, sites: list[Site], scopes: list[Scope], price_list: str) -> Document:
    ledger = scopes[0].ledger
    period = source.period
    rows = ledger.live
    routes = ledger.by_route(rows)
    setup = snapshots(sites, ledger)
    applied = applied_in(source.homes)
    fingerprint, changed = flat_fields(setup, ledger)
    figures = Figures(ledger, scopes[0].calls, pattern(scopes[0].checklist.signals.correction))
    document = Document(
        format=FORMAT,
        version=__version__,
        created=datetime.now().astimezone().isoformat(timespec="seconds"),
        demo=source.demo,
        since=period.first_day.isoformat(),
        until=period.last_day.isoformat(),
        start=period.start,
        end=period.end,
        days=max(scope.days for scope in scopes),
        source=source.options,
        totals=ledger.totals(rows),
        side_usage=ledger.totals(rows[ledger.calls[rows] == 0]),
        weekly=scopes[0].base.weekly_spend(rows),
        parts=figures.parts(),
        part_spend={part.key: _amount(ledger, ledger.part(part)) for part in Part},
        baseline=figures.overall(),
        by_day={day.isoformat(): ledger.spend(their_rows) for day, their_rows in ledger.by_day(rows).items()},
        by_model={route: ledger.totals(their_rows) for route, their_rows in routes.items()},
        rates={route: ledger.mean_rates(their_rows) for route, their_rows in routes.items()},
        price_list=price_list,
        scenarios=figures.scenarios(edit_times(setup, applied, ledger)),
        heaviest=heaviest(ledger),
        findings=[],
        plan=Plan(),
        checks=[],
        rules=[],
        coverage=[coverage(ledger, install, AGENTS[install.agent].unseen) for install, _ in sites],
        fingerprint=fingerprint,
        changed=changed,
        setup=setup,
        applied=applied,
    )
    _add_details(document, scopes)
    return document


def _add_details(document: Document, scopes: list[Scope]) -> None:
    ledger = scopes[0].ledger
    of_jobs = [scenario for scenario in ledger.ranked if (scenario.parent or scenario).is_job]
    document.job_share = ledger.spend(ledger.rows(*of_jobs)).share_of(document.totals)
    document.conversation = {talk.name.lower(): _amount(ledger, ledger.talk(talk)) for talk in Talk}
    document.sessions = top_sessions(ledger, _SESSIONS_LISTED)
    document.results = top_results(ledger, _RESULTS_LISTED)
    document.limits = [limit for scope in scopes for limit in scope.limits]
    document.context_files = _files_with_no_use(scopes)
    document.windows = {agent: window.period for agent, window in outlook(ledger).windows.items()}
    document.is_projected = is_mostly_projected(document.scenarios)


def _amount(ledger: Ledger, spend: Spend) -> Amount:
    rows = ledger.live
    return ledger.amount(spend.tokens[rows], spend.value[rows], rows)


def _files_with_no_use(scopes: list[Scope]) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for scope in scopes:
        if not scope.scenarios:
            sizes |= file_sizes(scope)
    return sizes
