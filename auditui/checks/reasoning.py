"""Step 2: effort, model, tier and length of output."""

from collections import Counter
from collections.abc import Iterator
from statistics import median

import numpy as np

from auditui.analysis.arrays import Floats, Ints, joined, ratio
from auditui.analysis.changes import CapSegments, Change, CutOutput, Reprice
from auditui.analysis.scenarios import AUTOMATED, Scenario
from auditui.analysis.tasks import JobRuns, job_runs
from auditui.checks.case import EVIDENCE_ROWS, Case, Found, Proposal
from auditui.checks.checklist import Rule
from auditui.checks.jobs import job_proposal, served_tools, standing_job
from auditui.jobs.schedule import interval_minutes
from auditui.model import remedies
from auditui.model.usage import Kind, Part
from auditui.text.words import count, duration


def _reply_size(case: Case, run: int) -> float:
    return case.ledger.requests[int(case.ledger.run_rows[run][-1])].words


def _reasons_hard(case: Case, rule: Rule, run: int) -> bool:
    ledger = case.ledger
    if ledger.thinking_per_request[run] < rule["reasoning_per_request"]:
        return False
    effort = ledger.requests[ledger.run_first[run]].effort
    return effort in case.checklist.models.high_efforts or not effort


def _reasoning_evidence(case: Case, rule: Rule, runs: list[int]) -> list[str]:
    ledger = case.ledger
    thought = {run: float(ledger.thinking[ledger.run_rows[run]].sum()) for run in runs}
    return [
        rule(
            "run",
            time=ledger.runs[run].time,
            prompt=ledger.runs[run].prompt or ledger.runs[run].kind.value,
            reasoning=thought[run],
            effort=ledger.requests[ledger.run_first[run]].effort or "unlogged",
        )
        for run in sorted(runs, key=lambda run: -thought[run])[:3]
    ]


def excess_reasoning(case: Case, rule: Rule) -> Iterator[Found]:
    ledger = case.ledger
    for job in case.jobs:
        runs = [
            run
            for run in job.current
            if len(ledger.run_rows[run]) <= rule["job_requests"] and _reasons_hard(case, rule, run)
        ]
        if len(runs) > len(job.current) / 2 and (job.routine or job.silent or not job.tools):
            change = CutOutput(joined(ledger.run_rows[run] for run in runs), rule["keep"], reasoning=True)
            proposal = job_proposal(
                job, "job", remedies.JobEffort(standing_job(job), "low"), [change], Part.REASONING.key, "effort"
            )
            title = rule("title", name=job.scenario.name, runs=len(runs))
            yield Found(job.scenario.name, title, _reasoning_evidence(case, rule, runs), job.scenario, proposal)
    small = [
        run
        for scenario in case.of_kind(Kind.INTERACTIVE)
        for run in ledger.runs_of(scenario)
        if case.calls.count_by_run[run] <= rule["calls"]
        and _reasons_hard(case, rule, run)
        and 0 < len(ledger.runs[run].prompt) <= rule["prompt_chars"]
        and _reply_size(case, run) <= rule["reply_tokens"]
    ]
    if small:
        rows = joined(ledger.run_rows[run] for run in small)
        scenarios, model = case.scenarios_at(rows), next(iter(ledger.by_model(rows)))
        change = CutOutput(rows, rule["keep"], reasoning=True)
        is_high = case.install.settings.get("effort", "") in ("", *case.checklist.models.high_efforts)
        remedy = remedies.LowerEffort(model, "medium")
        proposal = Proposal(
            "default", remedy, [change], scenarios, Part.REASONING.key, {"model": model}, watch=["setting|effort"]
        )
        title = rule("title", name=scenarios[0].name if len(scenarios) == 1 else case.install.title, runs=len(small))
        proposal.mended = not is_high
        yield Found(model, title, _reasoning_evidence(case, rule, small), scenarios[0], proposal)


def _on_sibling(case: Case, rule: Rule, runs: list[int]) -> tuple[Reprice, dict[str, object], list[str]] | None:
    """The change to a cheaper sibling, if these runs are routine and on a flagship."""
    ledger = case.ledger
    steps = median(len(ledger.run_rows[run]) for run in runs)
    if steps > rule["requests_per_run"] or median(_reply_size(case, run) for run in runs) > rule["reply_tokens"]:
        return None
    model, rows = next(iter(ledger.by_model(joined(ledger.run_rows[run] for run in runs)).items()))
    cheaper = case.checklist.models.cheaper(model)
    if not cheaper or not ledger.priced[rows].all():
        return None
    cost = ledger.cost_at(ledger.rates_on(cheaper, ledger.routes[int(ledger.route[rows[0]])][1], rows), rows)
    if np.isnan(cost).any():
        return None
    evidence = [
        rule("routine", runs=len(runs), requests=steps, time=ledger.runs[runs[-1]].time),
        rule("price", share=float(ratio(cost.sum(), ledger.value[rows].sum())), cheaper=cheaper),
    ]
    return Reprice("model", rows, ratio(cost, ledger.value[rows])), {"model": model, "cheaper": cheaper}, evidence


def flagship_on_routine(case: Case, rule: Rule) -> Iterator[Found]:
    for job in case.jobs:
        if found := _on_sibling(case, rule, job.current):
            change, values, evidence = found
            remedy = remedies.JobModel(standing_job(job), str(values["cheaper"]), served_tools(job))
            proposal = job_proposal(job, "job", remedy, [change], "list-price", "model", **values)
            yield Found(job.scenario.name, rule("title", **proposal.values), evidence, job.scenario, proposal)
    helpers = case.of_kind(Kind.SUBAGENT)
    if helpers and (
        found := _on_sibling(case, rule, [run for helper in helpers for run in case.ledger.runs_of(helper)])
    ):
        change, values, evidence = found
        remedy_for_all = remedies.SubagentModel(str(values["cheaper"]))
        proposal = Proposal(
            wording="subagents",
            remedy=remedy_for_all,
            changes=[change],
            scenarios=helpers,
            measure="list-price",
            values=values,
            group="subagents",
            watch=["setting|subagent model"],
        )
        yield Found("subagents", rule("title", name=helpers[0].name, **values), evidence, helpers[0], proposal)


def premium_tier(case: Case, rule: Rule) -> Iterator[Found]:
    ledger, chosen = case.ledger, case.install.settings.get("tier", "") in ("priority", "fast")
    watched = [scenario for scenario in case.scenarios if not chosen or scenario.kind is not Kind.INTERACTIVE]
    rows = ledger.rows(*watched)
    changes: list[Change] = []
    evidence, tiers = [], Counter[str]()
    for route, (model, tier) in enumerate(ledger.routes):
        own = rows[(ledger.route[rows] == route) & ledger.priced[rows]]
        if tier in ("priority", "fast") and len(own):
            changes.append(
                Reprice("tier", own, ratio(ledger.cost_at(ledger.rates_on(model, "", own), own), ledger.value[own]))
            )
            tiers[tier] += len(own)
            for scenario in case.scenarios_at(own):
                its = own[ledger.scenario[own] == scenario.index]
                evidence.append(
                    rule("scenario", name=scenario.name, requests=len(its), model=model, time=ledger.time[its].min())
                )
    if changes:
        scenarios = case.scenarios_at(joined(change.rows for change in changes if isinstance(change, Reprice)))
        proposal = Proposal(
            "standard", remedies.StandardTier(), changes, scenarios, "list-price", watch=["setting|tier"]
        )
        tier = tiers.most_common(1)[0][0]
        evidence = evidence[:EVIDENCE_ROWS] + [rule("unchosen")] * (not case.install.settings.get("tier"))
        yield Found(f"{tier} tier", rule("title", requests=tiers.total(), tier=tier), evidence, scenarios[0], proposal)


def verbose_output(case: Case, rule: Rule) -> Iterator[Found]:
    ledger = case.ledger
    words = np.minimum(ledger.words, ledger.output - ledger.thinking)
    is_last = np.append(ledger.run[1:] != ledger.run[:-1], True)
    for scenario in case.notable:
        rows = ledger.rows(scenario)
        replies, between = rows[is_last[rows]], rows[~is_last[rows]]
        if (
            scenario.kind in AUTOMATED
            and scenario.is_job
            and len(replies)
            and np.median(words[replies]) >= rule["reply_tokens"]
        ):
            yield _verbose(case, rule, scenario, "replies", replies, words[replies])
        elif len(between) >= rule["narrated_steps"] and words[between].mean() >= rule["narration_tokens"]:
            yield _verbose(case, rule, scenario, "narration", between, words[between])


def _verbose(case: Case, rule: Rule, scenario: Scenario, wording: str, rows: Ints, words: Floats) -> Found:
    ledger, cut = case.ledger, words * (1 - rule["keep"])
    changes: list[Change] = [CutOutput(rows, 1 - ratio(cut, (ledger.output - ledger.thinking)[rows]), reasoning=False)]
    if wording == "narration":  # it is resent as part of the next request's talk
        spared = np.zeros(ledger.size + 1)
        spared[rows + 1] = cut
        segments = np.flatnonzero(
            (ledger.segment_part == Part.CONVERSATION) & (spared[ledger.segment_start] > 0) & ~ledger.segment_is_remnant
        )
        segments = segments[np.append(np.diff(ledger.segment_start[segments]) > 0, True)[: len(segments)]]
        changes.append(
            CapSegments(
                segments, np.maximum(ledger.segment_tokens[segments] - spared[ledger.segment_start[segments]], 0)
            )
        )
    values: dict[str, object] = {"name": scenario.name, "words": float(words.mean())}
    proposal = Proposal(
        wording, remedies.Remedy(), changes, [scenario], Part.OUTPUT.key, values, scenario.id, scenario.name
    )
    example = rule("example", time=ledger.time[rows[words.argmax()]], words=words.max())
    return Found(scenario.name, rule(wording, **values), [example], scenario, proposal)


def ignored_setting(case: Case, rule: Rule) -> Iterator[Found]:
    for setting, file in dict.fromkeys(case.install.ignored):
        yield Found(setting, rule("dead", setting=setting), [rule("where", file=file)])
    notable = {job.scenario: job for job in case.jobs}
    for scenario in (scenario for scenario in case.scenarios if scenario.is_job and not scenario.is_off):
        job = notable.get(scenario) or job_runs(case.ledger, case.calls, scenario)
        latest = case.ledger.runs[job.runs[-1]].time
        for setting, wanted, logged in _mismatches(case, rule, job) if standing_job(job).changed < latest else []:
            title = rule("job", name=job.scenario.name, setting=setting, wanted=wanted, logged=logged)
            yield Found(job.scenario.name, title, [rule("run", time=latest)], job.scenario)


def _mismatches(case: Case, rule: Rule, runs: JobRuns) -> Iterator[tuple[str, str, str]]:
    ledger, job = case.ledger, standing_job(runs)
    row = int(ledger.run_first[runs.runs[-1]])
    request = ledger.requests[row]
    wanted, logged = job.model.rpartition("/")[2], request.model.rpartition("/")[2]
    if any(character.isdigit() for character in wanted) and wanted.partition("[")[0] not in logged:  # else an alias
        yield "the model", job.model, request.model
    if job.effort and request.effort and job.effort != request.effort:
        yield "the effort", job.effort, request.effort
    files = ledger.slots_at(np.flatnonzero(ledger.entry_layout == ledger.layout[row]))
    names = {slot.name for slot in files if slot.part is Part.CONTEXT_FILES} - {case.install.traits.light_job_keeps}
    if job.light and len(names) > 1:
        yield "run with", "a light context", count(len(names), "context file")
    if runs.outruns_schedule and not job.woken_by:
        yield (
            "run every",
            duration(60 * interval_minutes(job.schedule)),
            f"a usual gap of {duration(60 * float(np.median(runs.gaps)))}",
        )
