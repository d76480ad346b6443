"""What each run of a job carries: tools, context files, and a chat's history."""

from functools import partial

import numpy as np

from auditui.analysis.arrays import Ints, joined, ratio
from auditui.analysis.effects import CutEntries, CutHistory, Effect, EndSegments
from auditui.analysis.job_runs import JobRuns
from auditui.analysis.layouts import Slot
from auditui.analysis.places import place_of_row
from auditui.checks.checklist import CheckEntry
from auditui.checks.job_proposals import called_servers, job_finding, job_proposal
from auditui.checks.proposal import Assumption, Effects
from auditui.checks.reliance import instructions_of, is_named_in
from auditui.checks.scope import Results, Scope
from auditui.model.fixes import Standing
from auditui.model.targets import JobField, Measure
from auditui.model.usage import BUILT_IN_TOOLS, Kind, Part
from auditui.wording import fact, say

_SIZE_IS_RIGHT = Assumption(worst=0.6, expected=1.0, best=1.0)
"""How much of an inferred size really goes."""
_LEAST_SYSTEM_SHARE = 0.4


def _current_slots(scope: Scope, job: JobRuns) -> dict[Slot, Ints]:
    ledger = scope.ledger
    layouts = ledger.layout[scope.rows_of_runs(job.current)]
    return ledger.slots_at(np.flatnonzero(np.isin(ledger.entry_layout, layouts)))


def _entries(slots: dict[Slot, Ints], part: Part) -> Ints:
    return joined(entries for slot, entries in slots.items() if slot.part is part)


def _size(scope: Scope, entries: Ints) -> float:
    """Tokens in each request that carries them."""
    requests, spend = scope.ledger.sent(entries)
    return spend.tokens / max(1, requests)


def _needed(scope: Scope, job: JobRuns, schemas: list[Slot]) -> tuple[list[str], dict[str, list[str]]]:
    """The built-in tools and the servers that it calls, that it is told about, or that raise and mend an alarm."""
    traits = scope.install.traits
    told = instructions_of(scope, job.job)
    offered = {slot.name for slot in schemas if not slot.server} | set(traits.toolsets)
    wanted = [tool.name for tool in job.tools if not tool.server]
    wanted += sorted(name for name in offered if is_named_in(told, name))
    wanted += scope.levers.rare_day_tools
    if job.job.skills or any(is_named_in(told, name) for name in scope.install.skills):
        wanted += scope.levers.skill_tools
    tools = list(dict.fromkeys(traits.toolsets.get(name, name) for name in wanted))
    if job.job.tools is not None:
        called = {traits.toolsets.get(tool.name, tool.name) for tool in job.tools}
        tools = [name for name in tools if name in job.job.tools or name in called]
    servers = called_servers(job)
    for slot in schemas:
        if slot.server and is_named_in(told, slot.server, slot.name, slot.name.rpartition("__")[2]):
            servers[slot.server] = []
    return tools, {name: [] for name in servers}  # an empty list keeps the whole server


def cron_full_toolset(scope: Scope, entry: CheckEntry) -> Results:
    traits = scope.install.traits
    for job in scope.jobs:
        if job.scenario.kind is Kind.HEARTBEAT:
            continue
        slots = _current_slots(scope, job)
        schemas = [slot for slot in slots if slot.part is Part.TOOL_SCHEMAS]
        tools, servers = _needed(scope, job, schemas)
        kept = {*tools, *traits.job_always_gets}
        unused = [slot for slot in schemas if slot.server and slot.server not in servers]
        if not traits.job_keeps_builtins:
            unused += [slot for slot in schemas if not slot.server and slot.name not in kept]
        tokens = _size(scope, joined(slots[slot] for slot in unused))
        if tokens < entry["tokens"]:
            continue
        called = [tool.name for tool in job.tools]
        facts = [
            fact("cron-full-toolset.called" if called else "cron-full-toolset.none", runs=len(job.runs), tools=called)
        ]
        idle = sorted({slot.server for slot in unused if slot.server})
        if idle:
            facts.append(fact("cron-full-toolset.servers", servers=idle))
        finding = job_finding(scope, entry, job, say("cron-full-toolset.title", name=job.name, tokens=tokens), facts)
        cut = partial(_without_tools, scope, entry, slots, unused, kept)
        is_inferred = any(_is_size_a_guess(scope, slot, keeps_a_server=bool(servers)) for slot in unused)
        effects = _SIZE_IS_RIGHT.effects(cut) if is_inferred else Effects(cut(1.0))
        lever = partial(scope.job_levers.limit_tools, job.job, tools, servers)
        proposal = job_proposal(job, finding, "fix-job-tools", lever, effects, Measure.RUN_SIZE, JobField.TOOLS)
        proposal.words["tools"] = [*tools, *servers] or ["-"]
        if not job.has_had_news:
            proposal.standing = Standing.QUESTION
        yield proposal


def _is_size_a_guess(scope: Scope, slot: Slot, *, keeps_a_server: bool) -> bool:
    """All servers together have a billed size, even where each one's share of it is a guess."""
    if slot.server and not keeps_a_server:
        return False
    return slot.name == BUILT_IN_TOOLS or slot in scope.ledger.inferred


def _without_tools(
    scope: Scope, entry: CheckEntry, slots: dict[Slot, Ints], unused: list[Slot], kept: set[str], share: float
) -> list[Effect]:
    """The list of skills, and the guidance on tools, leave with the tools."""
    traits = scope.install.traits
    one_by_one = joined(slots[slot] for slot in unused if slot.name != BUILT_IN_TOOLS)
    lump = joined(slots[slot] for slot in unused if slot.name == BUILT_IN_TOOLS)
    effects: list[Effect] = [CutEntries(one_by_one, 1 - share), CutEntries(lump, 1 - share * (1 - entry["lump_keep"]))]
    if traits.job_tools_drop_skills and not any("skill" in name.lower() for name in kept):
        effects.append(CutEntries(_entries(slots, Part.SKILLS)))
    system = _entries(slots, Part.SYSTEM)
    if traits.job_tools_drop_system and len(system):
        keep = 1 - traits.job_tools_drop_system / max(1, _size(scope, system))
        effects.append(CutEntries(system, max(_LEAST_SYSTEM_SHARE, keep)))
    return effects


def cron_full_context(scope: Scope, entry: CheckEntry) -> Results:
    for job in scope.jobs:
        is_routine = job.routine or not job.tools or len(job.silent) >= entry["quiet_share"] * len(job.runs)
        if job.job.light or not is_routine:
            continue
        slots = _current_slots(scope, job)
        files = [slot for slot in slots if slot.part is Part.CONTEXT_FILES]
        files = [slot for slot in files if slot.name != scope.install.traits.light_job_keeps]
        entries = joined(slots[slot] for slot in files)
        tokens = _size(scope, entries)
        if tokens < entry["tokens"]:
            continue
        names = list(dict.fromkeys(slot.name.rpartition("/")[2] for slot in files))
        title = say("cron-full-context.title", name=job.name, tokens=tokens)
        finding = job_finding(scope, entry, job, title, [fact("cron-full-context.files", files=names)])
        lever = partial(scope.job_levers.drop_context, job.job)
        effects = Effects([CutEntries(entries)])
        proposal = job_proposal(job, finding, "fix-job-light", lever, effects, Measure.CONTEXT_FILES, JobField.LIGHT)
        proposal.words["files"] = names
        proposal.standing = Standing.QUESTION  # only its owner knows which of the rules the job leans on
        yield proposal


def background_in_chat(scope: Scope, entry: CheckEntry) -> Results:
    ledger = scope.ledger
    for job in scope.jobs:
        firsts = ledger.run_first[job.runs]
        carried = ledger.old[firsts]
        if carried.mean() < entry["tokens"]:
            continue
        largest = int(firsts[carried.argmax()])
        peak = fact(
            "background-in-chat.peak",
            place_of_row(ledger, largest),
            tokens=carried.max(),
            time=ledger.time[largest],
            runs=len(job.runs),
        )
        title = say("background-in-chat.title", name=job.name, tokens=carried.mean())
        finding = job_finding(scope, entry, job, title, [peak])
        lever = partial(scope.job_levers.isolate, job.job)
        effects = Effects(_in_own_sessions(scope, job))
        yield job_proposal(job, finding, "fix-isolate", lever, effects, Measure.RUN_SIZE, JobField.ISOLATED)


def _in_own_sessions(scope: Scope, job: JobRuns) -> list[Effect]:
    """Its runs carry no history from before them, and their own turns no longer pile up in the chat."""
    ledger = scope.ledger
    spans = [ledger.run_rows[run] for run in job.runs]
    lengths = [len(span) for span in spans]
    rows = joined(spans)
    from_before = np.repeat(ledger.old[ledger.run_first[job.runs]], lengths)
    keep = np.clip(1 - ratio(from_before, ledger.old[rows]), 0, 1)
    run_end = np.zeros(ledger.size, np.int64)
    run_end[rows] = np.repeat([span[-1] + 1 for span in spans], lengths)
    segments_in_runs = np.flatnonzero((run_end[ledger.segment_start] > 0) & ~ledger.segment_is_leftover)
    return [CutHistory(rows, keep), EndSegments(segments_in_runs, run_end[ledger.segment_start[segments_in_runs]])]
