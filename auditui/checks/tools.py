"""Tools that are sent and not called."""

from collections import Counter
from dataclasses import dataclass
from functools import partial

import numpy as np

from auditui.analysis.arrays import Ints, joined
from auditui.analysis.effects import CutEntries
from auditui.analysis.layouts import Slot
from auditui.checks.checklist import CheckEntry
from auditui.checks.proposal import Assumption, Effects, Proposal
from auditui.checks.reliance import Reliance, jobs_with_no_runs
from auditui.checks.scope import NotApplicable, Results, Scope
from auditui.model.amounts import Amount
from auditui.model.drivers import Cause
from auditui.model.facts import Fact
from auditui.model.fixes import Finding, Safety, Standing
from auditui.model.tables import ServerRow
from auditui.model.targets import Measure, Subject, Watch
from auditui.model.usage import Part
from auditui.text.mask import one_line
from auditui.wording import fact, say

_GUESS_IS_OFF_BY = 0.5
"""A size that was inferred from the bill can be half of that, or hold half of what was booked to the other servers."""
_SPARED_AFTER_SEARCHES = Assumption(worst=0.7, expected=1.0, best=1.0)
"""How much is left of the gain once the agent has searched for the tools that it needs."""


@dataclass
class ServerUse:
    id: str
    name: str
    slots: dict[Slot, Ints]
    calls: Counter[str]
    requests: int
    spend: Amount
    inferred: bool
    named_by: str | None
    """The job or file that names it or one of its tools; empty for a prompt."""

    @property
    def entries(self) -> Ints:
        return joined(self.slots.values())

    @property
    def tokens(self) -> float:
        return self.spend.tokens / self.requests


def _short_name(tool: Slot) -> str:
    """Without its server's name."""
    return tool.name.rpartition("__")[2]


def server_uses(scope: Scope) -> list[ServerUse]:
    """Each server that is on and whose schemas were sent, most expensive first."""
    slots: dict[str, dict[Slot, Ints]] = {}
    for slot, entries in scope.slots(Part.TOOL_SCHEMAS).items():
        if slot.server in scope.install.servers:
            slots.setdefault(slot.server, {})[slot] = entries
    if not slots:
        return []
    made = scope.calls.items.only(scope.calls.within(*scope.scenarios))
    served = np.flatnonzero(made.each(lambda call: bool(call.server))).tolist()
    calls = Counter((call.server, call.name) for call in map(made.example, served))
    reliance = scope.once(Reliance)
    uses = []
    for name, server_slots in slots.items():
        requests, spend = scope.ledger.sent(joined(server_slots.values()))
        # A tool whose name is one plain word, such as `search`, would be named by any text.
        tools = [_short_name(slot) for slot in server_slots if "_" in _short_name(slot)]
        use = ServerUse(
            id=f"{scope.install.id}#{name}",
            name=name,
            slots=server_slots,
            calls=Counter({tool: times for (server, tool), times in calls.items() if server == name}),
            requests=requests,
            spend=spend,
            inferred=any(slot in scope.ledger.inferred for slot in server_slots),
            named_by=reliance.who_names([name, scope.install.servers[name].key, *tools]),
        )
        uses.append(use)
    return sorted(uses, key=lambda use: -use.spend.weight)


def _is_protected(scope: Scope, use: ServerUse) -> bool:
    return bool({use.name, scope.install.servers[use.name].key} & scope.never_touch.servers)


def _why_it_stays(scope: Scope, use: ServerUse) -> str:
    """Empty for a server that can go."""
    answer = scope.answers.servers.get(use.id)
    if _is_protected(scope, use) or answer is True:
        return say("server.kept-by-you")
    if answer is False:
        return ""
    if use.calls:
        return say("server.called")
    if use.named_by is not None:
        return say("server.named-by", name=use.named_by) if use.named_by else say("server.named-in-prompt")
    if use.requests < scope.checklist.checks["unused-tools"]["requests"]:
        return say("server.too-few-requests")
    return ""


def server_rows(scope: Scope) -> list[ServerRow]:
    return [
        ServerRow(
            id=use.id,
            agent=scope.install.id,
            name=one_line(use.name),
            tokens=round(use.tokens),
            inferred=use.inferred,
            requests=use.requests,
            calls=use.calls.total(),
            spend=use.spend,
            remark=_why_it_stays(scope, use) or say("server.idle"),
            can_go=not _why_it_stays(scope, use),
        )
        for use in scope.once(server_uses)
    ]


def _server_fact(scope: Scope, use: ServerUse) -> Fact:
    return fact(
        "unused-tools.inferred" if use.inferred else "unused-tools.server",
        name=use.name,
        tokens=use.tokens,
        requests=use.requests,
        days=scope.days,
    )


def _idle_finding(scope: Scope, entry: CheckEntry, uses: list[ServerUse]) -> Finding:
    names = [use.name for use in uses]
    title = say("unused-tools.title", names=names, tokens=sum(use.tokens for use in uses))
    return scope.finding(entry, ", ".join(names), title, [_server_fact(scope, use) for use in uses])


def unused_tools(scope: Scope, entry: CheckEntry) -> Results:
    uses = scope.once(server_uses)
    if not uses:
        raise NotApplicable(say("outcome.no-servers"))
    idle = [use for use in uses if not _why_it_stays(scope, use)]
    if idle:
        yield _switch_off(scope, entry, idle, [use for use in uses if use not in idle])
    for use in uses:
        if use in idle or _is_protected(scope, use) or scope.answers.servers.get(use.id):
            continue
        if use.calls:
            yield from _filter(scope, entry, use)
        elif use.named_by is not None:
            finding = _idle_finding(scope, entry, [use])
            finding.at_stake = use.spend
            finding.note = _why_it_stays(scope, use)
            yield finding


def _switch_off(scope: Scope, entry: CheckEntry, idle: list[ServerUse], kept: list[ServerUse]) -> Proposal:
    entries = joined(use.entries for use in idle)
    # Shares of one billed remainder are guesses, but their sum is not.
    if any(use.inferred for use in idle) and kept:
        others = joined(use.entries for use in kept if use.inferred)
        effects = Effects(
            expected=[CutEntries(entries)],
            worst=[CutEntries(entries, _GUESS_IS_OFF_BY)],
            best=[CutEntries(entries), CutEntries(others, 1 - _GUESS_IS_OFF_BY)],
        )
    else:
        effects = Effects([CutEntries(entries)])
    projects = {use.name: scope.projects_at(scope.rows_carrying(use.entries)) for use in idle}
    finding = _idle_finding(scope, entry, idle)
    unseen = jobs_with_no_runs(scope)
    if unseen:
        finding = scope.finding(
            entry, finding.subject, finding.title, [*finding.facts, fact("job.unseen", jobs=unseen)]
        )
    return Proposal(
        finding=finding,
        wording="fix-servers",
        lever=partial(scope.levers.drop_servers, projects),
        effects=effects,
        scenarios=scope.carriers(entries),
        measure=Measure.TOOL_SCHEMAS,
        causes=(Cause.SERVERS, Cause.JOB),
        standing=Standing.QUESTION if unseen else Standing.PLANNED,
        words={"names": list(projects)},
        key="drop",
        watch=[Watch(Subject.SERVER, name) for name in projects],
        minutes=2,
        reaches_jobs=True,
        is_answered=any(use.id in scope.answers.servers for use in idle),
    )


def _filter(scope: Scope, entry: CheckEntry, use: ServerUse) -> Results:
    """Which of its tools a prompt means cannot be told, so this stays a question."""
    if use.inferred or len(use.calls) > entry["used_share"] * len(use.slots):
        return
    reliance = scope.once(Reliance)
    kept = {slot.name for slot in use.slots if any(name.endswith(slot.name) for name in use.calls)}
    kept |= {slot.name for slot in use.slots if reliance.who_names([_short_name(slot)]) is not None}
    entries = joined(slot_entries for slot, slot_entries in use.slots.items() if slot.name not in kept)
    is_relied_on = any(use.named_by == job.name for job in scope.live_jobs)
    if is_relied_on or scope.ledger.sent(entries)[1].tokens < entry["filtered_tokens"] * use.requests:
        return
    facts = [fact("unused-tools.tools", used=sorted(use.calls), tools=len(use.slots), days=scope.days)]
    yield Proposal(
        finding=scope.finding(entry, use.name, say("unused-tools.partly", name=use.name), facts),
        wording="fix-filter",
        lever=partial(scope.levers.filter_server, scope.install.servers[use.name], sorted(kept)),
        effects=Effects([CutEntries(entries)]),
        scenarios=scope.carriers(entries),
        measure=Measure.TOOL_SCHEMAS,
        causes=(Cause.SERVERS,),
        standing=Standing.QUESTION,
        words={"name": use.name, "tools": sorted(kept)},
        key=f"filter {use.name}",
        watch=[Watch(Subject.SERVER, use.name)],
        minutes=2,
        reaches_jobs=True,
    )


def schemas_not_deferred(scope: Scope, entry: CheckEntry) -> Results:
    deferral = scope.install.traits.deferral
    if deferral is None:
        if not scope.install.settings.get("deferral"):
            raise NotApplicable(say("outcome.no-such-setting"))
        return
    called = {name for call in scope.calls.examples(*scope.scenarios) for name in (call.name, call.server)}
    deferrable = {
        slot: entries
        for slot, entries in scope.slots(Part.TOOL_SCHEMAS).items()
        if slot.server or (deferral.always is not None and slot.name not in deferral.always)
    }
    entries = joined(slot_entries for slot, slot_entries in deferrable.items() if slot.name not in called)
    requests, spend = scope.ledger.sent(entries)
    tokens = spend.tokens / max(1, requests)
    overhead = deferral.overhead + deferral.per_tool * len(deferrable)
    if tokens - overhead < entry["tokens"]:
        return
    facts = [fact("schemas-not-deferred.sent", requests=requests, used=sum(slot.name in called for slot in deferrable))]
    scenarios = scope.carriers(entries)
    yield Proposal(
        finding=scope.finding(entry, "tool schemas", say("schemas-not-deferred.title", tokens=tokens), facts),
        wording="fix-defer",
        lever=partial(scope.levers.defer_schemas, scope.projects_of(scenarios)),
        effects=_SPARED_AFTER_SEARCHES.effects(
            lambda share: [CutEntries(entries, 1 - share * (1 - overhead / tokens))]
        ),
        scenarios=scenarios,
        measure=Measure.TOOL_SCHEMAS,
        causes=(Cause.SERVERS, Cause.BUILT_IN, Cause.JOB),
        safety=Safety.SAFE,
        watch=[Watch(Subject.SETTING, "deferral")],
    )
