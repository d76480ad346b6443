"""Step 6: what runs while nobody is there."""

import shlex
from collections.abc import Iterator

import numpy as np

from auditui.analysis.arrays import Ints, joined
from auditui.analysis.changes import Change, CutSlots, EndSegments, SkipRequests, StartFresh
from auditui.analysis.layouts import Slot
from auditui.analysis.scenarios import Scenario
from auditui.analysis.tasks import JobRuns
from auditui.checks.case import Case, Found, Proposal
from auditui.checks.checklist import Rule
from auditui.checks.jobs import job_lines, job_proposal, served_tools, standing_job
from auditui.jobs.schedule import in_words, interval_minutes
from auditui.model import remedies
from auditui.model.usage import Action, Item, Kind, Part
from auditui.text.mask import is_verbatim
from auditui.text.size import checksum


def _skip(case: Case, job: JobRuns, runs: list[int], keep: float = 0) -> list[Change]:
    """Leaves out runs; a job's subagents and chores go in the same proportion."""
    ledger = case.ledger
    helpers = ledger.rows(*(scenario for scenario in case.scenarios if scenario.parent is job.scenario))
    changes: list[Change] = [SkipRequests(joined(ledger.run_rows[run] for run in runs), keep)]
    return changes + [SkipRequests(helpers, keep)] * (len(runs) == len(job.runs))


def _found(case: Case, job: JobRuns, title: str, evidence: list[str], proposal: Proposal | None) -> Found:
    return Found(job.scenario.name, title, [*evidence, *job_lines(case, job)], job.scenario, proposal)


def _as_command(call: Item) -> str | None:
    """A shell command that sees what this call saw."""
    if not is_verbatim(call.label):
        return None
    return {Action.SHELL: call.label, Action.READ: f"cat {shlex.quote(call.label)}"}.get(call.action)


def cron_needs_no_model(case: Case, rule: Rule) -> Iterator[Found]:
    for job in case.jobs:
        runs, name = [case.ledger.runs[run] for run in job.runs], job.scenario.name
        if len(runs) < rule["runs"] or job.failed or job.scenario.kind is Kind.HEARTBEAT or standing_job(job).gated:
            continue
        reply, commands = runs[0].reply, [call for call in job.routine if call.action is Action.SHELL]
        remedy: remedies.Remedy
        if not job.tools and not job.silent and reply and all(run.reply == reply for run in runs):
            wording, evidence = "text", rule("said", runs=len(runs), reply=reply)
            remedy = remedies.JobText(standing_job(job), reply) if is_verbatim(reply) else remedies.Remedy()
        elif len(commands) == 1 and _adds_nothing(case, job) and is_verbatim(commands[0].label):
            wording, evidence = "command", rule("ran", runs=len(runs), command=commands[0].label)
            remedy = remedies.JobScript(standing_job(job), commands[0].label)
        else:
            continue
        proposal = job_proposal(job, wording, remedy, _skip(case, job, job.runs), "run-count", "state")
        proposal.replaces_job = True
        yield _found(case, job, rule(wording, name=name), [evidence], proposal)


def _adds_nothing(case: Case, job: JobRuns) -> bool:
    """Every run only looked, and then kept silent or repeated what it saw."""
    routine = {call.call for call in job.routine}
    for run in job.runs:
        calls, reply = case.calls.of_run(run), case.ledger.runs[run].reply
        echoed = any(call.result in (checksum(reply), checksum(reply + "\n")) for call in calls)
        if {call.call for call in calls} != routine or not (case.ledger.runs[run].silent or echoed):
            return False
    return all(call.action in (Action.SHELL, Action.READ) for call in job.routine)


def cron_without_precheck(case: Case, rule: Rule) -> Iterator[Found]:
    for job in case.jobs:
        # The first run has none before it to equal.
        comparable = len(job.runs) - (job.runs[0] not in job.silent)
        if (
            len(job.runs) < rule["runs"]
            or standing_job(job).gated
            or len(job.quiet) < rule["quiet_share"] * max(1, comparable)
        ):
            continue
        commands = [command for call in job.routine if (command := _as_command(call))]
        # A job that repeats its news each time, such as a daily briefing, is wanted even when nothing changed.
        is_watch = len(job.silent) * 2 >= len(job.runs) or interval_minutes(standing_job(job).schedule) < 12 * 60
        if not is_watch:
            continue
        title = rule("title", name=job.scenario.name, quiet=len(job.quiet), runs=len(job.runs))
        evidence = [rule("quiet", silent=len(job.silent), unchanged=len(job.unchanged))]
        if commands and len(commands) == len(job.routine) and job.unchanged:
            remedy = remedies.JobPrecheck(standing_job(job), "; ".join(commands))
            # What the first run would have been compared with is unknown, so it is taken to be like the others.
            changes = _skip(case, job, job.unchanged) + _skip(
                case, job, job.runs[:1], 1 - len(job.unchanged) / (len(job.runs) - 1)
            )
            yield _found(
                case,
                job,
                title,
                evidence,
                job_proposal(job, "precheck", remedy, changes, "run-count", "gate"),
            )
        else:
            found = _found(case, job, title, [*evidence, rule("varied")], None)
            found.at_stake = case.ledger.spend(joined(case.ledger.run_rows[run] for run in job.quiet))
            yield found


def cron_too_frequent(case: Case, rule: Rule) -> Iterator[Found]:
    for job in case.jobs:
        own = standing_job(job)
        # A longer interval does nothing for a job that something else sets off.
        setup = own.woken_by if job.outruns_schedule else own
        if setup is None or setup.gated:
            continue
        minutes, often = interval_minutes(setup.schedule), rule["often_minutes"]
        enough = rule["runs"] if minutes < often else rule["runs_when_less_often"]
        comparable = len(job.runs) - (job.runs[0] not in job.silent)
        is_idle = minutes <= 2 * often and len(job.silent) >= rule["idle_share"] * len(job.runs)
        is_often = minutes <= often and len(job.quiet) >= rule["quiet_share"] * comparable
        if minutes and len(job.runs) >= enough and (is_often or is_idle):
            longer = 30 if minutes <= 20 else 60 if minutes <= 40 else 120
            keep = minutes / longer if setup is own else float(np.minimum(job.gaps / longer, 1).mean())
            remedy, changes = remedies.JobInterval(setup, longer), _skip(case, job, job.runs, keep)
            proposal = job_proposal(job, "rarer", remedy, changes, "run-count", "schedule", minutes=longer)
            values = {"name": job.scenario.name, "schedule": in_words(setup.schedule), "waker": setup.name}
            if setup is not own:
                proposal.values["name"], proposal.watch = setup.name, [f"job|{setup.name}|schedule"]
            evidence = [rule("quiet", quiet=len(job.quiet), runs=len(job.runs))]
            yield _found(case, job, rule("title" if setup is own else "woken", **values), evidence, proposal)


def _current_slots(case: Case, job: JobRuns) -> dict[Slot, Ints]:
    ledger = case.ledger
    layouts = ledger.layout[joined(ledger.run_rows[run] for run in job.current)]
    return ledger.slots_at(np.flatnonzero(np.isin(ledger.entry_layout, layouts)))


def _size(case: Case, entries: Ints) -> float:
    """Tokens in each request that carries them."""
    requests, spend = case.ledger.sent(entries)
    return spend.tokens / max(1, requests)


def cron_full_toolset(case: Case, rule: Rule) -> Iterator[Found]:
    traits = case.install.traits
    for job in (job for job in case.jobs if job.scenario.kind is not Kind.HEARTBEAT):
        servers, slots = served_tools(job), _current_slots(case, job)
        tools = list(dict.fromkeys(traits.toolsets.get(tool.name, tool.name) for tool in job.tools if not tool.server))
        kept = {*tools, *traits.job_always_gets, *(name for names in servers.values() for name in names)}
        unused = {
            slot: entries
            for slot, entries in slots.items()
            if slot.part is Part.TOOL_SCHEMAS and slot.name not in kept and slot.server not in servers
            if slot.server or not traits.job_keeps_builtins
        }
        if _size(case, joined(unused.values())) < rule["tokens"]:
            continue
        lumps = [slot for slot in unused if slot.name == "built-in tools"]
        changes: list[Change] = [
            CutSlots(entries, rule["lump_keep"] * (slot in lumps)) for slot, entries in unused.items()
        ]
        changes += _side_effects(case, slots, kept)
        wording = "tools-inferred" if lumps or any(slot.name in servers for slot in slots) else "tools"
        remedy = remedies.JobTools(standing_job(job), tools, servers)
        proposal = job_proposal(job, wording, remedy, changes, "run-size", "tools")
        called = [tool.name for tool in job.tools]
        evidence = [rule("called" if called else "none", runs=len(job.runs), tools=called)]
        if idle := sorted({slot.server for slot in unused if slot.server}):
            evidence.append(rule("servers", servers=idle))
        yield _found(
            case,
            job,
            rule("title", name=job.scenario.name, tokens=_size(case, joined(unused.values()))),
            evidence,
            proposal,
        )


def _side_effects(case: Case, slots: dict[Slot, Ints], kept: set[str]) -> Iterator[Change]:
    """The list of skills, and the guidance on tools, leave with the tools."""
    traits = case.install.traits
    if traits.job_tools_drop_skills and not any("skill" in name.lower() for name in kept):
        yield CutSlots(joined(entries for slot, entries in slots.items() if slot.part is Part.SKILLS))
    system = joined(entries for slot, entries in slots.items() if slot.part is Part.SYSTEM)
    if traits.job_tools_drop_system and len(system):
        yield CutSlots(system, max(0.4, 1 - traits.job_tools_drop_system / max(1, _size(case, system))))


def cron_full_context(case: Case, rule: Rule) -> Iterator[Found]:
    for job in case.jobs:
        kept = case.install.traits.light_job_keeps
        files = {
            slot: own
            for slot, own in _current_slots(case, job).items()
            if slot.part is Part.CONTEXT_FILES and slot.name != kept
        }
        entries = joined(files.values())
        is_routine = job.routine or not job.tools or len(job.silent) >= rule["quiet_share"] * len(job.runs)
        if is_routine and not standing_job(job).light and _size(case, entries) >= rule["tokens"]:
            proposal = job_proposal(
                job, "light", remedies.JobLight(standing_job(job)), [CutSlots(entries)], Part.CONTEXT_FILES.key, "light"
            )
            names = list(dict.fromkeys(slot.name.rpartition("/")[2] for slot in files))
            title = rule("title", name=job.scenario.name, tokens=_size(case, entries))
            yield _found(case, job, title, [rule("files", files=names)], proposal)


def background_in_chat(case: Case, rule: Rule) -> Iterator[Found]:
    ledger = case.ledger
    for job in case.jobs:
        spans = [ledger.run_rows[run] for run in job.runs]
        firsts = ledger.run_first[job.runs]
        carried = ledger.old[firsts]
        if carried.mean() < rule["tokens"]:
            continue
        rows = joined(spans)
        # Its own turns no longer pile up in the chat either.
        run_end = np.zeros(ledger.size, np.int64)
        run_end[rows] = np.repeat([span[-1] + 1 for span in spans], [len(span) for span in spans])
        own = np.flatnonzero((run_end[ledger.segment_start] > 0) & ~ledger.segment_is_remnant)
        changes: list[Change] = [
            StartFresh(rows, np.repeat(firsts, [len(span) for span in spans])),
            EndSegments(own, run_end[ledger.segment_start[own]]),
        ]
        proposal = job_proposal(job, "isolate", remedies.JobIsolate(standing_job(job)), changes, "run-size", "isolated")
        proposal.mended = job.scenario.kind is Kind.HEARTBEAT and standing_job(job).isolated
        peak = rule("peak", tokens=carried.max(), time=ledger.time[firsts[carried.argmax()]], runs=len(job.runs))
        yield _found(case, job, rule("title", name=job.scenario.name, tokens=carried.mean()), [peak], proposal)


def failing_job(case: Case, rule: Rule) -> Iterator[Found]:
    for job in case.jobs:
        if len(job.failed) >= max(rule["runs"], rule["share"] * len(job.runs)):
            setup = standing_job(job)
            proposal = job_proposal(
                job, "pause", remedies.JobPause(setup), _skip(case, job, job.failed), "run-count", "state"
            )
            proposal.replaces_job, proposal.mended = True, not set(job.runs[-3:]) & set(job.failed)
            evidence = [rule("latest", time=case.ledger.runs[job.failed[-1]].time)] + [
                rule("error", error=setup.error)
            ] * bool(setup.error)
            yield _found(
                case,
                job,
                rule("title", name=job.scenario.name, failed=len(job.failed), runs=len(job.runs)),
                evidence,
                proposal,
            )


def housekeeping_overhead(case: Case, rule: Rule) -> Iterator[Found]:
    ledger = case.ledger
    chores: dict[str, list[Scenario]] = {}
    for scenario in case.of_kind(Kind.HOUSEKEEPING):
        chores.setdefault(ledger.runs[ledger.runs_of(scenario)[0]].name, []).append(scenario)
    for name, scenarios in chores.items():
        rows, runs = ledger.rows(*scenarios), sum(len(ledger.runs_of(scenario)) for scenario in scenarios)
        spend = ledger.spend(rows)
        share = spend.weight / case.spend.weight if case.spend.weight else spend.tokens / case.spend.tokens
        if share >= rule["share"]:
            proposal = Proposal(
                wording="stop",
                remedy=remedies.StopChore(name),
                changes=[SkipRequests(rows)],
                scenarios=scenarios,
                measure="run-count",
                values={"name": name},
                key=name,
                watch=["setting|reviews"],
            )
            evidence = [rule("runs", runs=runs, tokens=spend.tokens / runs, time=ledger.time[rows].max())]
            yield Found(name, rule("title", name=name, share=share), evidence, scenarios[0], proposal)
