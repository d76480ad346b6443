"""Weeks of a job that runs every four hours, made in memory."""

from msgspec.structs import replace

from auditui.history.audits import Audits
from auditui.history.samples import Sample
from auditui.model.period import DAY, Period
from tests.checks.build import Chat, at, audit_of, install, job, schema

RUNS = 42


def runs(name, day, tools, result=400, count=RUNS, failed=(), news=(), lost=(), **chat):
    """`failed`, `news` and `lost` hold the numbers of the runs that fail, speak, and are not delivered."""
    made = []
    for number in range(count):
        run = Chat(at(day, 4 * number), pieces=(schema("canvas", tools),), **chat)
        run.ask("Look.", kind=job().kind, origin=name, failed=number in failed, undelivered=number in lost)
        made.append(run.call("sh queue.sh", result).reply("News." if number in news else ""))
    return made


def week(day=0, tools=10_000, report_tools=0, **options):
    """The job `digest`, and `report` if that has tools."""
    chats = runs("digest", day, tools, **options)
    jobs = [job("digest", 240)]
    if report_tools:
        chats += runs("report", day, report_tools)
        jobs.append(job("report", 240, "Write the report."))
    return audit_of(install(chats, *jobs, agent="openclaw"), period=Period(at(day, 0), at(day + 7, 0))).document


def sample(before=None, after=None, *, days=7, logged_days=None, **new_job):
    """`digest` in a week and in the `days` after it. `before` and `after` go to `week`; `new_job` changes the job."""
    earlier = week(**before or {})
    later = week(7, **after or {})
    earlier.windows["openclaw"] = Period(at(0, 0), at(7, 0))
    later.windows["openclaw"] = Period(at(7, 0), at(7, 0) + (logged_days or days) * DAY)
    jobs = later.setup["openclaw"].jobs
    jobs["digest"] = replace(jobs["digest"], **new_job)
    audits = Audits(earlier, later, [])
    audits.later_period = Period(at(7, 0), at(7, 0) + days * DAY)
    return Sample(audits, *audits.pairs_by_id["openclaw:cron:digest"], since=0)
