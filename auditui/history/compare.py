"""Sets two audits side by side, at constant prices and per week. Every front end starts here."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from auditui.agents.discovery import Source
from auditui.apply.journal import applied_in
from auditui.history import quality, spend, store, watch
from auditui.history.audits import Audits, installs_of
from auditui.history.store import Saved
from auditui.history.verdicts import verdicts
from auditui.model.amounts import total
from auditui.model.comparison import Comparison, FixResult, Origin, Span, Verdict
from auditui.model.document import FORMAT, Document
from auditui.model.errors import AuditError
from auditui.model.period import Period
from auditui.model.snapshot import same_fix
from auditui.text.mask import one_line
from auditui.wording import say

RunAudit = Callable[[Source], Document]
_NOTE_CHARS = 1000


def since_baseline(
    source: Source,
    run_audit: RunAudit,
    *,
    period: Period | None = None,
    note: str = "",
    saved: list[Saved] | None = None,
) -> Comparison:
    """The baseline of the source's homes against the time since it, or against `period`.

    `saved` spares reading the saved audits again. With none of these homes, it raises `AuditError`.
    """
    audits = store.of_source(source, saved)
    fitting = [audit for audit in audits if installs_of(audit.document, source.agents)]
    if not fitting:
        raise AuditError(say("compare.no-baseline-of-agent") if audits else say("compare.no-baseline"))
    watched = watch.made_fixes(audits, applied_in(source.homes))
    baseline = watch.baseline(fitting, watched)
    after = audit_since(baseline.document, source, run_audit, period)
    others = [each for each in watched if each.audit is not baseline]
    carried = watch.carried_over(others, after, time.time())
    if baseline is not audits[-1]:  # its fixes may have been made by hand since
        carried += verdicts(Audits(audits[-1].document, after, after.applied))
    return compare(baseline.document, after, note, name=baseline.path.name, agents=source.agents, carried=carried)


def audit_since(before: Document, source: Source, run_audit: RunAudit, period: Period | None = None) -> Document:
    later = store.since_then(before, source, time.time())
    return run_audit(replace(later, period=period) if period else later)


def compare(
    before: Document,
    after: Document,
    note: str = "",
    *,
    name: str = "",
    agents: tuple[str, ...] = (),
    carried: Sequence[FixResult] = (),
) -> Comparison:
    """`name` is that of the earlier audit's file. `carried` holds results for the fixes of other audits."""
    audits = Audits(before, after, after.applied, agents)
    if not audits.agents:
        raise AuditError(say("compare.no-common-agent", before=list(before.setup), after=list(after.setup)))
    old = spend.span(audits, before, audits.old_prices)
    new = spend.span(audits, after, audits.new_prices)
    scenarios = spend.scenario_changes(audits)
    judged = verdicts(audits)
    measured = [fix for fix in judged if fix.saved]
    fixes = _with_carried(judged, carried)
    is_priced = old.weekly.cost is not None and new.weekly.cost is not None
    return Comparison(
        format=FORMAT,
        demo=before.demo or after.demo,
        baseline=Origin(one_line(name), before.created, before.source),
        before=old,
        after=new,
        change=spend.overall_change(audits, old, new),
        promised=total(fix.promised for fix in measured if fix.is_in_plan),
        saved=total(fix.saved for fix in measured if fix.saved),
        cost=spend.cost_split(audits) if is_priced else None,
        tokens=spend.added([scenario.tokens for scenario in scenarios]),
        scenarios=scenarios,
        fixes=fixes,
        verdicts=_counted([fix for fix in fixes if fix.is_in_plan]),
        other_verdicts=_counted([fix for fix in fixes if not fix.is_in_plan]),
        signs=quality.signs(audits, old.quality, new.quality),
        warnings=_warnings(audits, old, new),
        note=one_line(note, _NOTE_CHARS),
    )


def _counted(fixes: list[FixResult]) -> dict[Verdict, int]:
    counts = Counter(fix.verdict for fix in fixes)
    return {verdict: counts[verdict] for verdict in Verdict if counts[verdict]}


def _with_carried(judged: list[FixResult], carried: Sequence[FixResult]) -> list[FixResult]:
    """Each fix once. A result that shows it made replaces one that does not."""
    fixes = list(judged)
    for result in carried:
        if result.verdict is Verdict.NOT_APPLIED:
            continue
        position = next((n for n, fix in enumerate(fixes) if same_fix(fix.id, result.id)), None)
        if position is None:
            fixes.append(result)
        elif fixes[position].verdict is Verdict.NOT_APPLIED:
            fixes[position] = result
    return fixes


def _warnings(audits: Audits, before: Span, after: Span) -> list[str]:
    found = []
    for entry in audits.after.coverage:
        if entry.agent in audits.agents:
            found += [say("compare.coverage", agent=entry.title, warning=warning) for warning in entry.warnings]
    for entry in [*audits.before.coverage, *audits.after.coverage]:
        if entry.agent not in audits.agents and not audits.only:
            found.append(say("compare.left-out", agent=entry.title))
    found += quality.cheaper_but_worse(audits)
    if min(before.quality.runs, after.quality.runs) < quality.FEWEST_RUNS:
        found.append(say("compare.few-runs"))
    return found
