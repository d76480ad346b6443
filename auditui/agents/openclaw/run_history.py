"""What OpenClaw records about a job's runs, apart from their transcripts."""

from bisect import bisect_right
from collections import defaultdict

from auditui.agents import context
from auditui.agents.base import Reading, dig
from auditui.agents.openclaw.logs import HistoryFile, StateDatabase, Tick
from auditui.agents.openclaw.transcript import CRON_WAKE
from auditui.agents.recorder import chore
from auditui.model.usage import Kind, Request

_TICK_SLACK_SECONDS = 5


def read_history(reading: Reading) -> None:
    """Adds what only the state database and the run records show: failures and skill reviews."""
    install = reading.install
    states = reading.logs(StateDatabase, reading.file(f"{reading.root}/state/openclaw.sqlite"))
    files = reading.logs(HistoryFile, reading.disk.walk(f"{reading.root}/cron/runs", "*.jsonl"))
    _join_history(
        reading,
        sorted([t for log in states for t in log.ticks] + [t for f in files for t in f.ticks], key=lambda t: t.start),
    )
    for key, time, prompt, cached, output in (review for state in states for review in state.reviews):
        # The summary names no model. A review replays a chat, so it takes that chat's.
        chats = [(r.time, s.id, r.model) for s in install.sessions for r in s.requests if r.calls and r.time <= time]
        _, parent, model = max(chats, default=(0, "", "unknown"))
        request = Request(f"review:{key}@{time}", time, model, prompt - cached, cached, 0, output, calls=0)
        install.sessions += [chore(request.key, parent, "skill review", [request], context.UNKNOWN_FRAME)] * bool(
            prompt
        )


def _join_history(reading: Reading, ticks: list[Tick]) -> None:
    """History knows failures that the transcript does not, such as a timeout, and which job woke the main session."""
    jobs = reading.install.jobs
    by_job = defaultdict(list)
    for tick in ticks:
        job = jobs.get(tick.job)
        by_job[tick.job].append(tick)
        if job and dig(job.raw, "payload", "kind") == "systemEvent":
            by_job[CRON_WAKE].append(tick)
        if job:
            job.error, job.is_failing = tick.error or job.error, tick.failed
            job.delivery_fails = tick.undelivered
    for run in (run for session in reading.install.sessions for run in session.runs if run.kind is Kind.CRON):
        own = by_job[run.origin]
        if position := bisect_right(own, run.time + _TICK_SLACK_SECONDS, key=lambda tick: tick.start):
            tick = own[position - 1]
            if run.origin == CRON_WAKE:
                run.origin = tick.job
            if run.time <= tick.end:
                run.failed |= tick.failed
                run.undelivered = tick.undelivered and not run.failed
