"""Step 4: tools that are sent and not called."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from auditui.analysis.arrays import Ints, joined
from auditui.analysis.changes import CutSlots
from auditui.analysis.layouts import Slot
from auditui.checks.case import Case, Found, NotApplicable, Proposal
from auditui.checks.checklist import Rule
from auditui.model import remedies
from auditui.model.amounts import Amount
from auditui.model.usage import Part


@dataclass
class ServerUse:
    id: str
    name: str
    slots: dict[Slot, Ints]
    calls: Counter[str]
    requests: int
    spend: Amount
    inferred: bool
    is_on: bool

    @property
    def entries(self) -> Ints:
        return joined(self.slots.values())

    @property
    def tokens(self) -> float:
        return self.spend.tokens / self.requests


def server_use(case: Case) -> list[ServerUse]:
    """Each server whose schemas were sent, dearest first."""
    slots: dict[str, dict[Slot, Ints]] = {}
    for slot, entries in case.slots(Part.TOOL_SCHEMAS).items():
        slots.setdefault(slot.server, {})[slot] = entries
    slots.pop("", None)
    calls = (
        Counter((call.server, call.name) for call in case.calls.of(*case.scenarios) if call.server)
        if slots
        else Counter()
    )
    uses = [
        ServerUse(
            f"{case.install.id}#{name}",
            name,
            own,
            Counter({tool: times for (server, tool), times in calls.items() if server == name}),
            *case.ledger.sent(joined(own.values())),
            inferred=any(slot in case.ledger.inferred for slot in own),
            is_on=name in case.install.servers,
        )
        for name, own in slots.items()
    ]
    return sorted(uses, key=lambda use: -use.spend.weight)


def is_kept(case: Case, use: ServerUse) -> bool:
    too_few = use.requests < case.checklist.checks["unused-tools"]["requests"]
    return case.answers.servers.get(use.id, bool(use.calls) or too_few)


def unused_tools(case: Case, rule: Rule) -> Iterator[Found]:
    uses = [use for use in server_use(case) if use.is_on]
    if not uses:
        raise NotApplicable("no MCP schemas are sent")
    if idle := [use for use in uses if not is_kept(case, use)]:
        names, entries = [use.name for use in idle], joined(use.entries for use in idle)
        # Shares of one remainder are guesses, but their sum is not.
        is_guess = any(use.inferred for use in idle) and len(idle) < len(uses)
        proposal = _proposal(case, "drop-inferred" if is_guess else "drop", remedies.DropServers(names), entries, names)
        proposal.asked_for = any(use.id in case.answers.servers for use in idle)
        evidence = [
            rule(
                "server",
                name=use.name,
                tokens=use.tokens,
                inferred=rule("inferred") * use.inferred,
                requests=use.requests,
                days=case.days,
                calls=use.calls.total(),
            )
            for use in idle
        ]
        yield Found(
            ", ".join(names),
            rule("title", names=names, tokens=sum(use.tokens for use in idle)),
            evidence,
            proposal=proposal,
        )
    spare = {use.name: (use, _uncalled(use)) for use in uses if use.calls and is_kept(case, use) and not use.inferred}
    spare = {
        name: (use, entries)
        for name, (use, entries) in spare.items()
        if len(use.calls) <= rule["used_share"] * len(use.slots)
        and case.ledger.sent(entries)[1].tokens >= rule["filtered_tokens"] * use.requests
    }
    if spare:
        remedy = remedies.FilterServers({name: sorted(use.calls) for name, (use, _) in spare.items()})
        proposal = _proposal(case, "filter", remedy, joined(entries for _, entries in spare.values()), list(spare))
        evidence = [
            rule("tools", name=name, used=sorted(use.calls), tools=len(use.slots), days=case.days)
            for name, (use, _) in spare.items()
        ]
        yield Found(", ".join(spare), rule("partly", names=list(spare)), evidence, proposal=proposal)


def _uncalled(use: ServerUse) -> Ints:
    return joined(
        entries for slot, entries in use.slots.items() if not any(name.endswith(slot.name) for name in use.calls)
    )


def _proposal(case: Case, wording: str, remedy: remedies.Remedy, entries: Ints, names: list[str]) -> Proposal:
    watch, key = [f"server|{name}" for name in names], wording.partition("-")[0]
    return Proposal(
        wording=wording,
        remedy=remedy,
        changes=[CutSlots(entries)],
        scenarios=case.carriers(entries),
        measure=Part.TOOL_SCHEMAS.key,
        values={"names": names},
        key=key,
        group="tools",
        watch=watch,
    )


def schemas_not_deferred(case: Case, rule: Rule) -> Iterator[Found]:
    deferral = case.install.traits.deferral
    if deferral is None:
        if not case.install.settings.get("deferral"):
            raise NotApplicable("this version has no setting for it")
        return
    called = {name for call in case.calls.of(*case.scenarios) for name in (call.name, call.server)}
    deferrable = {
        slot: entries
        for slot, entries in case.slots(Part.TOOL_SCHEMAS).items()
        if slot.server or (deferral.always is not None and slot.name not in deferral.always)
    }
    entries = joined(own for slot, own in deferrable.items() if slot.name not in called)
    requests, spend = case.ledger.sent(entries)
    tokens = spend.tokens / max(1, requests)
    overhead = deferral.overhead + deferral.per_tool * len(deferrable)
    if tokens - overhead >= rule["tokens"]:
        change = CutSlots(entries, overhead / tokens)
        proposal = Proposal(
            "defer",
            remedies.DeferSchemas(),
            [change],
            case.carriers(entries),
            Part.TOOL_SCHEMAS.key,
            group="tools",
            watch=["setting|deferral"],
        )
        evidence = [rule("sent", requests=requests, used=sum(slot.name in called for slot in deferrable))]
        yield Found("tool schemas", rule("title", tokens=tokens), evidence, proposal=proposal)
