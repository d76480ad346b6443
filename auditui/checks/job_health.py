"""Jobs that fail, do nothing, do another's work, or ignore their settings."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from auditui.analysis.arrays import median_of
from auditui.analysis.effects import SkipRequests
from auditui.analysis.job_runs import JobRuns, job_runs
from auditui.analysis.places import place_of_run
from auditui.analysis.scenarios import Scenario
from auditui.checks.checklist import CheckEntry
from auditui.checks.job_proposals import job_finding, job_proposal, skip_runs
from auditui.checks.proposal import Assumption, Effects, Proposal, Route
from auditui.checks.scope import Results, Scope
from auditui.jobs.schedule import in_words, interval_minutes
from auditui.jobs.ticks import DAY_MINUTES
from auditui.model.fixes import Standing
from auditui.model.job import Job
from auditui.model.period import MINUTE
from auditui.model.steps import Manual, Recipe
from auditui.model.targets import JobField, Measure
from auditui.model.usage import Action, Kind, Part
from auditui.wording import fact, say

_LATEST_RUNS = 3
_STAYS_SAVED = Assumption(worst=0.0, expected=0.5, best=1.0)
"""A job that is repaired costs again what it cost, and one that is paused costs nothing."""
_COMMENT = re.compile(r"<!--.*?-->|\A---\n.*?\n---", re.DOTALL)
_NOT_A_TASK = re.compile(r"#+(?: .*)?|(?:[-*+] *)?(?:\[[ xX]?]|\[[^]]*]\([^)]*\))?|```\w*|-{3,}")
"""A heading, an empty item, a bare link, a fence or a rule."""


def failing_job(scope: Scope, entry: CheckEntry) -> Results:
    for job in scope.jobs:
        undelivered = [run for run in job.runs if scope.ledger.runs.example(run).undelivered]
        if len(job.failed) >= max(entry["runs"], entry["share"] * len(job.runs)):
            yield from _failing(scope, entry, job)
        elif len(undelivered) >= entry["runs"] and _is_still_undelivered(job, undelivered):
            yield _undelivered(scope, entry, job, undelivered)


def _is_still_undelivered(job: JobRuns, undelivered: list[int]) -> bool:
    finished = set(job.runs) - {*job.failed, *job.silent}
    return job.job.delivery_fails or max(finished, default=None) == undelivered[-1]


def _failing(scope: Scope, entry: CheckEntry, job: JobRuns) -> Results:
    """Pausing it is the owner's call: a job that is left on recovers by itself when its provider does."""
    latest = job.failed[-1]
    facts = [fact("failing-job.latest", place_of_run(scope.ledger, latest), time=scope.ledger.run_time.item(latest))]
    title = say("failing-job.title", name=job.name, failed=len(job.failed), runs=len(job.runs))
    finding = job_finding(scope, entry, job, title, facts)
    if not set(job.runs[-_LATEST_RUNS:]) <= set(job.failed):
        finding.at_stake = scope.ledger.spend(scope.rows_of_runs(job.failed))
        finding.note = say("note.works-again")
        yield finding
        return
    effects = _STAYS_SAVED.effects(lambda saved: skip_runs(scope, job, job.failed, 1 - saved))
    recipe = Recipe([Manual(say("step.repair-job", name=job.name))])
    proposal = job_proposal(job, finding, "fix-repair", lambda: recipe, effects, Measure.RUN_COUNT, JobField.STATE)
    proposal.route = Route.REPLACES_THE_JOB
    proposal.is_repair = True
    proposal.minutes = 10
    yield proposal


def _undelivered(scope: Scope, entry: CheckEntry, job: JobRuns, runs: list[int]) -> Proposal:
    place = place_of_run(scope.ledger, runs[-1])
    facts = [fact("failing-job.undelivered-at", place, time=scope.ledger.run_time.item(runs[-1]))]
    if job.failed:
        latest_failure = place_of_run(scope.ledger, job.failed[-1])
        facts.append(fact("failing-job.also-failed", latest_failure, failed=len(job.failed)))
    title = say("failing-job.undelivered", name=job.name, failed=len(runs), runs=len(job.runs))
    finding = job_finding(scope, entry, job, title, facts)
    lever = partial(scope.job_levers.mend_delivery, job.job)
    proposal = job_proposal(job, finding, "fix-delivery", lever, Effects([]), Measure.RUN_COUNT, JobField.DELIVERY)
    proposal.is_repair = True
    proposal.minutes = 2
    return proposal


def has_no_task(checklist: str) -> bool:
    text = _COMMENT.sub("", "\n".join(checklist.splitlines()))
    return all(_NOT_A_TASK.fullmatch(line.strip()) for line in text.splitlines())


def empty_heartbeat(scope: Scope, entry: CheckEntry) -> Results:
    """Silence alone is no evidence, since a monitor that is silent all week is doing its job."""
    for job in scope.jobs:
        checklist = job.job.checklist
        if job.scenario.kind is not Kind.HEARTBEAT or checklist is None or job.job.prompt or not has_no_task(checklist):
            continue
        only_read = [run for run in job.silent if all(call.action is Action.READ for call in scope.calls.of_run(run))]
        if len(only_read) < max(entry["runs"], entry["share"] * len(job.runs)):
            continue
        facts = [fact("empty-heartbeat.idle", idle=len(only_read), runs=len(job.runs))]
        finding = job_finding(scope, entry, job, say("empty-heartbeat.title", name=job.name), facts)
        lever = partial(scope.job_levers.stop_empty_heartbeat, job.job)
        effects = Effects([SkipRequests(scope.rows_of_runs(only_read))])
        proposal = job_proposal(job, finding, "fix-heartbeat", lever, effects, Measure.RUN_COUNT, JobField.CHECKLIST)
        proposal.route = Route.REPLACES_THE_JOB
        yield proposal


def duplicate_job(scope: Scope, entry: CheckEntry) -> Results:
    twins: dict[tuple[object, ...], list[JobRuns]] = {}
    for each in scope.jobs:
        job = each.job
        if job.state == "on" and job.prompt and job.kind is Kind.CRON:
            # Case counts, since it can tell two files apart.
            same_work = (" ".join(job.prompt.split()), job.cwd, job.destination, tuple(job.skills))
            twins.setdefault(same_work, []).append(each)
    for group in twins.values():
        # The job that stays is the protected one, or else the one that runs most often.
        first, *copies = sorted(group, key=lambda each: (not scope.is_protected(each.job), -len(each.runs), each.name))
        for copy in copies:
            same_times = copy.job.schedule == first.job.schedule
            if same_times or interval_minutes(first.job.schedule) < DAY_MINUTES / 2:
                yield _duplicate(scope, entry, first, copy, same_times)


def _duplicate(scope: Scope, entry: CheckEntry, first: JobRuns, copy: JobRuns, same_times: bool) -> Proposal:
    facts = [fact("duplicate-job.other", name=first.name, schedule=in_words(first.job.schedule))]
    finding = job_finding(scope, entry, copy, say("duplicate-job.title", name=copy.name, other=first.name), facts)
    lever = partial(scope.job_levers.pause, copy.job)
    effects = Effects(skip_runs(scope, copy, copy.runs))
    proposal = job_proposal(copy, finding, "fix-duplicate-job", lever, effects, Measure.RUN_COUNT, JobField.STATE)
    proposal.route = Route.REPLACES_THE_JOB
    proposal.words["other"] = first.name
    proposal.delay_minutes = min(DAY_MINUTES, round(float(first.gaps.max(initial=0))))
    if not same_times or not _can_stand_in(scope, first, copy):
        proposal.standing = Standing.QUESTION
    return proposal


def _means(job: Job) -> tuple[object, ...]:
    tools = None if job.tools is None else set(job.tools)
    return job.model, job.provider, job.effort, tools, job.light, job.gated, job.isolated


def _can_stand_in(scope: Scope, first: JobRuns, copy: JobRuns) -> bool:
    """It has the same means as its copy, and each of its answers has arrived."""
    has_lost_news = first.job.delivery_fails or any(scope.ledger.runs.example(run).undelivered for run in first.runs)
    return _means(first.job) == _means(copy.job) and not first.failed and not has_lost_news


def ignored_setting(scope: Scope, entry: CheckEntry) -> Results:
    for setting, file in dict.fromkeys(scope.install.ignored):
        title = say("ignored-setting.dead", setting=setting)
        yield scope.finding(entry, setting, title, [fact("ignored-setting.where", file=file)])
    notable = {job.scenario: job for job in scope.jobs}
    for scenario in filter(_is_live_job, scope.scenarios):
        job = notable.get(scenario) or job_runs(scope.ledger, scope.calls, scenario)
        if job is None:
            continue
        latest = job.runs[-1]
        time = scope.ledger.run_time.item(latest)
        if job.job.changed < time:
            for title in _mismatches(scope, job):
                facts = [fact("ignored-setting.run", place_of_run(scope.ledger, latest), time=time)]
                yield scope.finding(entry, job.name, title, facts, scenario)


def _is_live_job(scenario: Scenario) -> bool:
    return scenario.is_job and not scenario.is_off


def _mismatches(scope: Scope, runs: JobRuns) -> Iterator[str]:
    ledger = scope.ledger
    job = runs.job
    row = int(ledger.run_first[runs.runs[-1]])
    request = ledger.options_at(row)
    wanted = job.model.rpartition("/")[2].partition("[")[0]
    is_alias = not any(character.isdigit() for character in wanted)
    if not is_alias and wanted not in request.model:
        yield say("ignored-setting.model", name=runs.name, wanted=job.model, logged=request.model)
    if job.effort and request.effort and job.effort != request.effort:
        yield say("ignored-setting.effort", name=runs.name, wanted=job.effort, logged=request.effort)
    if job.light:
        slots = ledger.slots_at(np.flatnonzero(ledger.entry_layout == ledger.layout[row]))
        files = {slot.name for slot in slots if slot.part is Part.CONTEXT_FILES}
        files.discard(scope.install.traits.light_job_keeps)
        if len(files) > 1:
            yield say("ignored-setting.light", name=runs.name, files=len(files))
    if runs.outruns_schedule and not job.woken_by:
        gap = MINUTE * median_of(runs.gaps)
        yield say("ignored-setting.interval", name=runs.name, schedule=in_words(job.schedule), gap=gap)
