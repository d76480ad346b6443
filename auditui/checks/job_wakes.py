"""Jobs that wake a model more often than there is something to judge."""

import re
from functools import partial

import numpy as np

from auditui.analysis.calls import public_name
from auditui.analysis.job_runs import JobRuns
from auditui.analysis.places import place_of_run
from auditui.checks.checklist import CheckEntry, pattern
from auditui.checks.job_proposals import job_finding, job_proposal, skip_runs, with_cold_starts
from auditui.checks.proposal import Effects, Proposal, Route, refusal
from auditui.checks.scope import Results, Scope
from auditui.jobs import precheck
from auditui.jobs.commands import freezes_a_date
from auditui.jobs.schedule import added_delay_minutes, in_words, interval_minutes, runs_per_week, slower
from auditui.jobs.ticks import DAY_MINUTES
from auditui.model.fixes import Finding, Safety, Standing
from auditui.model.job import Job
from auditui.model.period import MINUTE
from auditui.model.targets import JobField, Measure, Subject, Watch
from auditui.model.usage import Action, Item, Kind
from auditui.text.mask import is_verbatim
from auditui.text.size import checksum
from auditui.text.words import duration, shell_path, with_tilde
from auditui.wording import fact, say

_SLEEP_MINUTES = (1440, 720, 360, 120)
_INTERVAL_MINUTES = (30, 60, 120, 240)
_LEAST_SLOWDOWN = 1.5
"""An interval that is not this many times as long is not worth a change."""
_LONGEST_DELAY_MINUTES = DAY_MINUTES
_MOST_OTHER_WORDS = 7
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\W_]+")
_LOOKS_BACK = re.compile(r"--(?:since|after|last|newer)\b|-(?:[acm]min|[acm]time|newer\w*)\b|\bago\b")


def _other_words(prompt: str, literal: str) -> list[str] | None:
    """The words of a prompt around a text that it holds; None when it does not hold that text."""
    before, found, after = " ".join(prompt.split()).partition(" ".join(literal.split()))
    return _WORD.findall(f"{before} {after}") if found else None


def _only_asks_to_send(scope: Scope, words: list[str]) -> bool:
    return all(pattern(scope.checklist.signals.only_sending).fullmatch(word) for word in words)


def _could_ask_for_more(scope: Scope, words: list[str]) -> bool:
    text = " ".join(words)
    has_number = any(character.isdigit() for character in text)
    return len(words) > _MOST_OTHER_WORDS or has_number or bool(pattern(scope.checklist.signals.condition).search(text))


def cron_needs_no_model(scope: Scope, entry: CheckEntry) -> Results:
    for job in scope.jobs:
        if len(job.runs) < entry["runs"] or job.failed or job.silent:
            continue
        if job.scenario.kind is Kind.HEARTBEAT or job.job.gated or job.job.skills:
            continue
        proposal = _echoed_output(scope, entry, job) if job.tools else _fixed_text(scope, entry, job)
        if proposal:
            proposal.route = Route.REPLACES_THE_JOB
            proposal.minutes = 3
            yield proposal


def _fixed_text(scope: Scope, entry: CheckEntry, job: JobRuns) -> Proposal | None:
    """The same answer all week is no proof: the prompt must hold that answer, and ask for nothing else."""
    replies = {scope.ledger.runs.example(run).reply for run in job.runs}
    reply = replies.pop()
    if replies or not reply:
        return None
    facts = [fact("cron-needs-no-model.said", place_of_run(scope.ledger, job.runs[-1]), runs=len(job.runs))]
    finding = job_finding(scope, entry, job, say("cron-needs-no-model.text", name=job.name), facts)
    effects = Effects(skip_runs(scope, job, job.runs))
    lever = partial(scope.job_levers.send_text, job.job, reply)
    proposal = job_proposal(job, finding, "fix-send-text", lever, effects, Measure.RUN_COUNT, JobField.STATE)
    words = _other_words(job.job.prompt, reply) if is_verbatim(reply) else None
    if words is None or _could_ask_for_more(scope, words):
        proposal.lever = refusal(say("refused.prompt-asks-for-more"))
    elif _only_asks_to_send(scope, words):
        proposal.safety = Safety.SAFE
    return proposal


def _answers_with_its_output(scope: Scope, run: int) -> bool:
    reply = scope.ledger.runs.example(run).reply
    calls = scope.calls.of_run(run)
    return len(calls) == 1 and calls[0].result in (checksum(reply), checksum(reply + "\n"))


def _echoed_output(scope: Scope, entry: CheckEntry, job: JobRuns) -> Proposal | None:
    """Every run passed on the output of one command, which is all that its prompt asks for."""
    if len(job.routine) != 1 or job.routine[0].action is not Action.SHELL or not is_verbatim(job.routine[0].label):
        return None
    command = job.routine[0].label
    words = _other_words(job.job.prompt, command)
    if words is None or not _only_asks_to_send(scope, words):
        return None
    if not all(_answers_with_its_output(scope, run) for run in job.runs):
        return None
    latest = place_of_run(scope.ledger, job.runs[-1])
    facts = [fact("cron-needs-no-model.ran", latest, runs=len(job.runs), command=public_name(job.routine[0]))]
    finding = job_finding(scope, entry, job, say("cron-needs-no-model.command", name=job.name), facts)
    lever = partial(scope.job_levers.send_output, job.job, with_tilde(command, scope.install.home))
    effects = Effects(skip_runs(scope, job, job.runs))
    return job_proposal(job, finding, "fix-send-output", lever, effects, Measure.RUN_COUNT, JobField.STATE)


def _as_command(call: Item) -> str | None:
    """A shell command that sees what this call saw."""
    if not is_verbatim(call.label):
        return None
    if call.action is Action.READ:
        return f"cat {shell_path(call.label)}"
    return call.label if call.action is Action.SHELL else None


def _depends_on_the_clock(scope: Scope, job: JobRuns) -> bool:
    """Whether its words suggest that the same output can be fine now and an alarm an hour later."""
    return bool(pattern(scope.checklist.signals.clock).search(f"{job.job.prompt}\n{job.job.checklist or ''}"))


def _spoke_up_unprompted(job: JobRuns) -> bool:
    """After a silent run, it saw the same results and had news all the same."""
    silent = set(job.silent)
    unchanged = set(job.unchanged) - set(job.failed)
    pairs = zip(job.runs, job.runs[1:], strict=False)
    return any(before in silent and run in unchanged and run not in silent for before, run in pairs)


def _why_no_precheck(scope: Scope, job: JobRuns, looks: list[Item]) -> str:
    if job.scenario.is_off:
        return say("note.job-is-off")
    commands = [_as_command(call) for call in looks]
    if not commands or not job.unchanged or None in commands:
        return say("refused.no-common-command")
    times = [scope.ledger.run_time.item(run) for run in job.runs]
    if any(freezes_a_date(command, job.job.prompt, times) for command in commands if command):
        return say("refused.dated-command")
    if _spoke_up_unprompted(job):
        return say("refused.news-without-change")
    return ""


def _mostly_speaks(job: JobRuns) -> bool:
    return len(job.silent) < len(job.runs) / 2


def _wants_every_run(job: JobRuns) -> bool:
    """A pre-check wakes the model daily in any case, and a briefing is wanted even when nothing changed."""
    minutes = interval_minutes(job.job.schedule)
    if _mostly_speaks(job):
        return minutes >= DAY_MINUTES / 2
    return minutes >= DAY_MINUTES and not job.outruns_schedule


def cron_without_precheck(scope: Scope, entry: CheckEntry) -> Results:
    for job in scope.jobs:
        if len(job.runs) < entry["runs"] or job.job.gated or job.quiet_share < entry["quiet_share"]:
            continue
        if _wants_every_run(job):
            continue
        title = say("cron-without-precheck.title", name=job.name, quiet=len(job.quiet), runs=len(job.runs))
        looks = [call for call in job.routine if not call.skill]
        facts = [fact("cron-without-precheck.quiet", silent=len(job.silent), unchanged=len(job.unchanged))]
        if looks:
            latest = place_of_run(scope.ledger, job.quiet[-1])
            facts.append(fact("cron-without-precheck.looks", latest, names=[public_name(call) for call in looks]))
        finding = job_finding(scope, entry, job, title, facts)
        finding.at_stake = scope.ledger.spend(scope.rows_of_runs(job.quiet))
        finding.note = _why_no_precheck(scope, job, looks)
        if finding.note:
            yield finding
        else:
            yield from (_precheck(scope, job, finding, looks, minutes) for minutes in _SLEEP_MINUTES)


def _usual_answer(scope: Scope, job: JobRuns) -> str:
    """What a job that never keeps silent says when all is well, such as "OK"; empty if it has no such answer."""
    replies = {scope.ledger.runs.example(run).reply for run in job.unchanged}
    reply = replies.pop()
    is_named = is_verbatim(reply) and _other_words(job.job.prompt, reply) is not None
    return reply if is_named and not replies and not job.silent else ""


def _precheck(scope: Scope, job: JobRuns, finding: Finding, looks: list[Item], sleep_minutes: int) -> Proposal:
    runs = [scope.ledger.runs[run] for run in job.runs]
    unchanged = set(job.unchanged)
    usual_answer = _usual_answer(scope, job)
    woken = precheck.woken(
        job.job.schedule,
        times=[run.time for run in runs],
        changed=[run not in unchanged for run in job.runs],
        silent=[not run.failed and (run.silent or bool(usual_answer and run.reply == usual_answer)) for run in runs],
        sleep_minutes=sleep_minutes,
        repeats=scope.job_levers.precheck_repeats,
    )
    skipped = [run for run, is_woken in zip(job.runs, woken, strict=True) if not is_woken]
    kept = [run for run, is_woken in zip(job.runs, woken, strict=True) if is_woken]
    command = with_tilde("\n".join(_as_command(call) or "" for call in looks), scope.install.home)
    files = [call.label for call in looks] if all(call.action is Action.READ for call in looks) else []
    lever = partial(scope.job_levers.add_precheck, job.job, command, sleep_minutes, usual_answer, files)
    effects = with_cold_starts(scope, skip_runs(scope, job, skipped), kept)
    proposal = job_proposal(job, finding, "fix-precheck", lever, effects, Measure.RUN_COUNT, JobField.GATE)
    proposal.route = Route.FEWER_RUNS
    proposal.minutes = 3
    proposal.delay_minutes = sleep_minutes
    proposal.value = sleep_minutes
    proposal.label = duration(MINUTE * sleep_minutes)
    proposal.words["delay"] = MINUTE * sleep_minutes
    # Its usual answer may be a sign of life that somebody looks for.
    if _depends_on_the_clock(scope, job) or usual_answer:
        proposal.standing = Standing.QUESTION
    return proposal


def _seldom_has_news(entry: CheckEntry, job: JobRuns, minutes: float) -> bool:
    often = entry["often_minutes"]
    if len(job.runs) < (entry["runs"] if minutes < often else entry["runs_when_less_often"]):
        return False
    if minutes <= often:
        return job.quiet_share >= entry["quiet_share"]
    return minutes <= 2 * often and len(job.silent) >= entry["idle_share"] * len(job.runs)


def cron_too_frequent(scope: Scope, entry: CheckEntry) -> Results:
    for job in scope.jobs:
        # A longer interval does nothing for a job that something else sets off.
        clock = job.job.woken_by if job.outruns_schedule else job.job
        minutes = interval_minutes(clock.schedule) if clock else 0
        if clock is None or clock.gated or not minutes or not _seldom_has_news(entry, job, minutes):
            continue
        if clock is job.job:
            title = say("cron-too-frequent.title", name=job.name, schedule=in_words(clock.schedule))
        else:
            title = say("cron-too-frequent.woken", name=job.name, waker=clock.name, schedule=in_words(clock.schedule))
        facts = [fact("cron-too-frequent.quiet", quiet=len(job.quiet), runs=len(job.runs))]
        finding = job_finding(scope, entry, job, title, facts)
        longer = [interval for interval in _INTERVAL_MINUTES if interval >= _LEAST_SLOWDOWN * minutes]
        attempts = [_slower(scope, job, finding, clock, interval) for interval in longer]
        proposals = [proposal for proposal in attempts if proposal]
        if proposals:
            yield from proposals
        else:
            finding.at_stake = scope.ledger.spend(scope.rows_of_runs(job.quiet))
            finding.note = say("refused.no-slower-schedule")
            yield finding


def _slower(scope: Scope, job: JobRuns, finding: Finding, clock: Job, minutes: int) -> Proposal | None:
    schedule = slower(clock.schedule, minutes)
    if schedule is None:
        return None
    delay = added_delay_minutes(clock.schedule, schedule)
    if delay > _LONGEST_DELAY_MINUTES:
        return None
    if clock is job.job:
        keep = runs_per_week(schedule) / runs_per_week(clock.schedule)
    else:
        keep = float(np.minimum(job.gaps / minutes, 1).mean())
    effects = with_cold_starts(scope, skip_runs(scope, job, job.runs, keep), job.runs)
    lever = partial(scope.job_levers.slow_down, clock, schedule)
    proposal = job_proposal(job, finding, "fix-interval", lever, effects, Measure.RUN_COUNT, JobField.SCHEDULE)
    proposal.job = clock
    proposal.watch = [Watch(Subject.JOB, clock.id, JobField.SCHEDULE)]
    proposal.route = Route.FEWER_RUNS
    proposal.delay_minutes = delay
    proposal.value = minutes
    proposal.label = duration(MINUTE * minutes)
    proposal.words = {"name": clock.name, "schedule": in_words(schedule), "delay": MINUTE * delay}
    if any(_LOOKS_BACK.search(call.label) for call in job.routine):
        proposal.lever = refusal(say("refused.looks-back"))
    elif _depends_on_the_clock(scope, job) or _mostly_speaks(job):
        proposal.standing = Standing.QUESTION
    return proposal
