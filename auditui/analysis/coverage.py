"""What an audit really saw of one install, and what it could not."""

from auditui.analysis.arrays import Ints, distinct
from auditui.analysis.price_list import PriceSource
from auditui.analysis.prices import REGION_MARKUPS
from auditui.analysis.usage import Usage
from auditui.model.document import Coverage
from auditui.model.setup import Install
from auditui.model.usage import Kind
from auditui.text.mask import one_line
from auditui.text.words import when
from auditui.wording import say

_MOST_PROBLEMS = 10
_LINE_CHARS = 240
_NOTABLE_SHARE = 0.01
# A reply with this much more text than billed output was logged before its final count.
_UNFINISHED_RATIO = 3
_UNFINISHED_TOKENS = 50


def warnings(install: Install, has_usage: bool) -> list[str]:
    problems = install.problems[:_MOST_PROBLEMS]
    found = [say("coverage.unreadable", problem=one_line(problem, _LINE_CHARS)) for problem in problems]
    if len(install.problems) > len(problems):
        found.append(say("coverage.more-unreadable", files=len(install.problems) - len(problems)))
    found += install.warnings
    if has_usage or install.hosts:
        return found
    if install.has_older_logs or install.sessions:
        return [*found, say("coverage.no-usage-now")]
    return [*found, say("coverage.no-usage-at-all")]


def coverage(usage: Usage, install: Install, unseen: tuple[str, ...]) -> Coverage:
    rows = usage.rows(*(scenario for scenario in usage.scenarios if scenario.install is install))
    notes = [*install.quota, *_count_notes(usage, rows), *_price_notes(usage, install, rows), *install.notes]
    notes += [say("coverage.hosted", host=host) for host in dict.fromkeys(install.hosts)]
    if install.missing_projects:
        notes.append(say("coverage.missing-projects", folders=install.missing_projects))
    return Coverage(
        agent=install.id,
        title=one_line(install.title),
        folder=one_line(install.root, _LINE_CHARS),
        version=one_line(install.version),
        requests=int(usage.calls[rows].sum()),
        first_seen=when(usage.time[rows].min()) if len(rows) else "",
        last_seen=when(usage.time[rows].max()) if len(rows) else "",
        lines_skipped=install.skipped_lines,
        unpriced_models=sorted(usage.by_route(rows[~usage.priced[rows]])),
        warnings=warnings(install, bool(len(rows))),
        notes=notes,
        cannot_see=list(unseen),
    )


def _count_notes(usage: Usage, rows: Ints) -> list[str]:
    notes = []
    unfinished = usage.words[rows] > _UNFINISHED_RATIO * usage.output[rows] + _UNFINISHED_TOKENS
    if unfinished.any():
        notes.append(say("coverage.unfinished-output", responses=int(unfinished.sum())))
    side_runs = usage.run[rows[usage.calls[rows] == 0]].tolist()
    is_record = [usage.runs.example(run).kind is Kind.CRON for run in side_runs]
    if any(is_record):
        notes.append(say("coverage.run-records", runs=sum(is_record)))
    total = usage.tokens[rows].sum()
    spread = usage.tokens[rows][usage.is_share[rows]].sum()
    if spread > _NOTABLE_SHARE * total:
        notes.append(say("coverage.spread", share=spread / total))
    return notes


def _price_notes(usage: Usage, install: Install, rows: Ints) -> list[str]:
    notes = _source_notes(usage, rows[usage.priced[rows] & ~usage.has_logged_price[rows]])
    if models := list(usage.by_route(rows[usage.has_logged_price[rows]])):
        notes.append(say("coverage.logged-cost", models=models))
    if inferred := int(usage.has_inferred_tier[rows].sum()):
        notes.append(say("coverage.tier-from-cost", requests=inferred))
    tiers = {usage.routes[route][1] for route in distinct(usage.route[rows]).tolist()}
    asked = install.settings.get("tier", "")
    if asked in ("fast", "priority") and tiers == {""}:
        notes.append(say("coverage.tier-unlogged", tier=asked))
    if usage.has_assumed_hour[rows].any():
        notes.append(say("coverage.hour-cache"))
    notes += [
        say("coverage.region-unknown", region=name) for name in sorted(usage.regions(rows) - REGION_MARKUPS.keys())
    ]
    return notes


def _source_notes(usage: Usage, rows: Ints) -> list[str]:
    """Names the prices that are not the provider's own for that day."""
    names: dict[PriceSource, list[str]] = {source: [] for source in PriceSource}
    for name, route_rows in usage.by_route(rows).items():
        model, tier = usage.routes[usage.route[route_rows[0]]]
        names[usage.prices.card(model, tier, usage.time[route_rows].min()).source].append(name)
    notes = []
    if names[PriceSource.MAKER]:
        notes.append(say("coverage.makers-price", models=names[PriceSource.MAKER]))
    if names[PriceSource.RESELLER]:
        notes.append(say("coverage.resellers-price", models=names[PriceSource.RESELLER]))
    if names[PriceSource.LATER_TIER]:
        notes.append(say("coverage.later-tier-price", models=names[PriceSource.LATER_TIER]))
    return notes
