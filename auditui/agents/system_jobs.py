"""Matches an agent's headless runs to the jobs of the system's schedulers. A run bears no mark of its job."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache

from msgspec.structs import replace

from auditui.agents.base import Reading
from auditui.jobs.schedule import minutes_after_tick
from auditui.jobs.scripts import HANDED_OVER
from auditui.jobs.system import ID_CHARS, job_name, system_jobs
from auditui.jobs.words import VARYING
from auditui.model.entry import CallSyntax, Scheduler
from auditui.model.job import Job, JobSource
from auditui.model.sessions import PlacedRun
from auditui.model.usage import Kind, Run
from auditui.text.mask import ELLIPSIS, MASK, mask
from auditui.text.size import digest

_COMPARED_CHARS = 200
"""Less than a run's excerpt holds, since the values of dates and variables can be longer than their names."""
_MASKED_CHARS = 2000
_REPEATS_OF_A_JOB = 3
_ON_TIME_MINUTES = 5
_MINUTE_SECONDS = 60


@dataclass(frozen=True)
class _Candidate:
    job: Job
    fixed: list[str]
    """The start of its prompt, cut at each part that varies."""

    @classmethod
    def of(cls, job: Job) -> "_Candidate":
        marked = mask(VARYING.sub(MASK, job.prompt[:_MASKED_CHARS]))
        pieces = _flat(marked).split(MASK)
        fixed = []
        room = _COMPARED_CHARS
        for piece in pieces:
            fixed.append(piece[:room].strip())
            room -= len(piece[:room])
        return cls(job, fixed)

    def fit(self, prompt: str, project: str) -> tuple[bool, int] | None:
        """Greater is better, and None is no fit."""
        is_here = self.job.cwd == project
        certain_chars = sum(map(len, self.fixed))
        # A long input in front of the prompt can fill the whole excerpt, and then only the folder tells.
        if self._starts(prompt.removesuffix(ELLIPSIS), is_cut=prompt.endswith(ELLIPSIS) and is_here):
            return (is_here, certain_chars) if is_here or (certain_chars and _is_vague(self.job.cwd)) else None
        return None

    def _starts(self, prompt: str, *, is_cut: bool) -> bool:
        first, *later = self.fixed
        if not prompt.startswith(first):
            return is_cut and first.startswith(prompt)
        place = len(first)
        for piece in later:
            found = prompt.find(piece, place)
            if found < 0:
                return is_cut
            place = found + len(piece)
        return True


def _flat(text: str) -> str:
    return " ".join(text.split())


def _is_vague(folder: str) -> bool:
    return folder == "~" or "$" in folder


def claim_runs(reading: Reading, syntax: CallSyntax) -> list[Job]:
    """Registers and returns the agent's system jobs, and turns their headless runs into cron runs."""
    install = reading.install
    headless = install.sessions.runs_where(lambda run: run.kind is Kind.SCRIPTED)
    # The system's own entries are many, and matter only if they explain a run.
    entries = [entry for entry in reading.entries if headless or (entry.enabled and not entry.user)]
    jobs = system_jobs(entries, syntax, reading.disk, _home(reading))
    claimed, unclaimed = _match(jobs, headless)
    kept = [job for job in jobs if job.id in claimed or (job.enabled and job.call and not job.call.is_indirect)]
    for job in kept:
        _learn_from_runs(job, claimed.get(job.id, []))
        install.jobs[job.id] = job
    _group_repeats(reading, [placed for placed in unclaimed if placed.run.time >= reading.scanner.since])
    install.sessions.store_runs(headless)
    return kept


def _home(reading: Reading) -> str:
    disk = reading.disk
    if not disk.confined:
        return disk.folder.as_posix()
    return max(+disk.homes, key=disk.homes.__getitem__, default="")


def _match(jobs: list[Job], runs: list[PlacedRun]) -> tuple[dict[str, list[PlacedRun]], list[PlacedRun]]:
    candidates = [_Candidate.of(job) for job in jobs]

    @cache
    def best_fits(prompt: str, project: str) -> list[Job]:
        handed = HANDED_OVER.search(prompt)
        named = [job for job in jobs if handed and job.id == handed[1]]
        fits = [(candidate.fit(_flat(prompt), project), candidate.job) for candidate in candidates]
        best = max((fit for fit, _ in fits if fit), default=None)
        return named or [job for fit, job in fits if fit and fit == best]

    claimed = defaultdict(list)
    unclaimed = []
    runs_at_tick = Counter[tuple[str, float]]()
    for placed in runs:
        run = placed.run
        fitting = best_fits(run.prompt, placed.project)
        if not fitting:
            unclaimed.append(placed)
            continue
        job = _by_time(fitting, run, runs_at_tick) if len(fitting) > 1 else fitting[0]
        run.kind = Kind.CRON
        run.origin = job.id
        run.name = job.name
        claimed[job.id].append(placed)
    return claimed, unclaimed


def _by_time(jobs: list[Job], run: Run, runs_at_tick: Counter[tuple[str, float]]) -> Job:
    """Of jobs with one prompt, the one whose tick has just passed and has not had its run."""
    waited = {job.id: minutes_after_tick(job.schedule, run.time) for job in jobs}
    tick = {job.id: run.time // _MINUTE_SECONDS - waited[job.id] for job in jobs}

    def unlikeliness(job: Job) -> tuple[bool, int, float, bool]:
        is_late = waited[job.id] > _ON_TIME_MINUTES and not job.schedule.minutes
        return is_late, runs_at_tick[job.id, tick[job.id]], waited[job.id], not job.enabled

    chosen = min(jobs, key=unlikeliness)
    runs_at_tick[chosen.id, tick[chosen.id]] += 1
    return chosen


def _learn_from_runs(job: Job, runs: list[PlacedRun]) -> None:
    projects = {placed.project for placed in runs}
    if _is_vague(job.cwd) and len(projects) == 1:
        job.cwd = projects.pop() or job.cwd
    if job.schedule.zone and job.call and job.call.entry.scheduler is Scheduler.CRON:
        # Debian's cron passes over CRON_TZ, and only the runs show which cron this is.
        local = replace(job.schedule, zone="")
        times = [placed.run.time for placed in runs]
        on_time_here = sum(minutes_after_tick(local, time) <= _ON_TIME_MINUTES for time in times)
        on_time_there = sum(minutes_after_tick(job.schedule, time) <= _ON_TIME_MINUTES for time in times)
        if on_time_here >= max(_REPEATS_OF_A_JOB, on_time_there + 1):
            job.schedule = local


def _group_repeats(reading: Reading, runs: list[PlacedRun]) -> None:
    """A headless prompt that keeps coming is a job of some scheduler that we cannot see."""
    keys = [digest(project + re.sub(r"\d+", "", run.prompt))[:ID_CHARS] for _, run, project in runs]
    repeats = Counter(keys)
    jobs = reading.install.jobs
    for (_, run, project), key in zip(runs, keys, strict=True):
        if repeats[key] < _REPEATS_OF_A_JOB or not run.prompt:
            continue
        if key not in jobs:
            name = job_name(run.prompt)
            jobs[key] = Job(key, name, kind=Kind.SCRIPTED, source=JobSource.UNKNOWN, prompt=run.prompt, cwd=project)
        run.origin = key
        run.name = jobs[key].name
