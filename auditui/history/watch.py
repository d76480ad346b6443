"""Follows the fixes that were made through all later saves, until they have a verdict."""

from dataclasses import dataclass
from pathlib import Path

from auditui.history import store
from auditui.history.audits import Audits
from auditui.history.made import Evidence, making
from auditui.history.store import Saved
from auditui.history.verdicts import verdicts
from auditui.model.comparison import FixResult, Reason, Verdict
from auditui.model.document import Document
from auditui.model.fixes import Fix
from auditui.model.period import DAY, WEEK
from auditui.model.snapshot import Applied

_SETTLED_SECONDS = 5 * DAY
"""A verdict from less time than this can still turn, as when a job stops delivering."""
_LONGEST_WAIT_SECONDS = 4 * WEEK
"""A fix in a project that nobody works on never gets a verdict, and must not hold the baseline for ever."""


@dataclass
class Watched:
    """A fix that was made."""

    fix: Fix
    audit: Saved
    """The last one that offered it before that."""
    made_at: float
    """When it was made; if that is unknown, the earliest that it can have been."""
    is_certain: bool = True
    """False while it only looks made, such as a server that the next audit did not find."""
    result: FixResult | None = None
    """The latest verdict that the later saved audits give."""
    settled_at: float | None = None
    """When an audit was saved whose verdict rests on enough time."""


def made_fixes(audits: list[Saved], applied: list[Applied]) -> list[Watched]:
    """`audits` are of the same homes, oldest first."""
    by_auditui = _made_by_auditui(audits, applied)
    found: list[Watched] = []
    for position, audit in enumerate(audits):
        later = [each.document for each in audits[position + 1 :]]
        watched = {each.fix.id: each for each in by_auditui if each.audit is audit}
        if later:
            watched = _made_by_hand(audit, later[0], applied) | watched
        _follow(list(watched.values()), later, applied)
        found.extend(watched.values())
    return found


def baseline(audits: list[Saved], watched: list[Watched]) -> Saved:
    """The latest audit with usage, unless an earlier one still waits for the verdict on a fix."""
    latest = next((audit for audit in reversed(audits) if audit.document.totals.tokens), audits[-1])
    latest_time = store.created(latest.document)
    for each in watched:
        waited = latest_time - store.created(each.audit.document)
        is_waiting = each.is_certain and each.settled_at is None
        if is_waiting and 0 <= waited < _LONGEST_WAIT_SECONDS and any(each.audit is audit for audit in audits):
            return each.audit
    return latest


def carried_over(watched: list[Watched], after: Document, now: float) -> list[FixResult]:
    """The fixes of other audits than the baseline that have no verdict yet, or got it this week."""
    results = []
    fresh: dict[Path, dict[str, FixResult]] = {}
    for each in watched:
        document = each.audit.document
        if each.fix.agent not in after.setup or not _is_in_reach(each, after):
            continue
        if each.settled_at is not None:
            if each.result and now - each.settled_at < WEEK:
                results.append(each.result)
            continue
        if each.audit.path not in fresh:
            fresh[each.audit.path] = {result.id: result for result in verdicts(Audits(document, after, after.applied))}
        result = fresh[each.audit.path].get(each.fix.id)
        if each.result and (result is None or result.verdict is Verdict.TOO_FEW_RUNS):
            result = each.result
        if result and result.verdict is not Verdict.NOT_APPLIED:
            results.append(result)
    return results


def _made_by_auditui(audits: list[Saved], applied: list[Applied]) -> list[Watched]:
    found = []
    for record in applied:
        for audit in reversed(audits):
            fix = store.find_fix(audit.document, record.fix)
            if fix and store.created(audit.document) <= record.time:
                found.append(Watched(fix, audit, record.time))
                break
    return found


def _made_by_hand(audit: Saved, following: Document, applied: list[Applied]) -> dict[str, Watched]:
    """Between one audit and the next."""
    both = _as_of(audit.document, following, applied)
    fixes = [fix for fix in audit.document.plan.all_fixes if fix.agent in both.agents]
    if not any(making(both, fix).evidence >= Evidence.UNSURE for fix in fixes):
        return {}
    results = {result.id: result for result in verdicts(both)}
    found = {}
    for fix in fixes:
        made = making(both, fix)
        if fix.id not in results or made.by_auditui or made.evidence < Evidence.UNSURE:
            continue
        is_certain = made.evidence is Evidence.MADE
        if is_certain or store.find_fix(following, fix.id) is None:
            made_at = results[fix.id].made_at or store.seen_until(audit.document)
            found[fix.id] = Watched(fix, audit, made_at, is_certain)
    return found


def _follow(watched: list[Watched], later_audits: list[Document], applied: list[Applied]) -> None:
    """Gives the fixes of one audit the verdicts that the audits after it show."""
    for later in later_audits:
        waiting = [each for each in watched if each.settled_at is None and _is_in_reach(each, later)]
        if not waiting:
            return
        results = {result.id: result for result in verdicts(_as_of(waiting[0].audit.document, later, applied))}
        for each in waiting:
            result = results.get(each.fix.id)
            if result and result.why is Reason.UNCHANGED:  # it was taken back, or never finished
                each.is_certain = False
            elif result and result.verdict.is_final:
                each.result = result
                each.is_certain |= result.verdict.saves
                if store.seen_until(later) - each.made_at >= _SETTLED_SECONDS:
                    each.settled_at = store.created(later)


def _is_in_reach(watched: Watched, later: Document) -> bool:
    """A fix that only looks made is given up after a while."""
    waited = store.created(later) - store.created(watched.audit.document)
    return watched.is_certain or waited < _LONGEST_WAIT_SECONDS


def _as_of(before: Document, after: Document, applied: list[Applied]) -> Audits:
    return Audits(before, after, [record for record in applied if record.time <= store.created(after) + 1])
