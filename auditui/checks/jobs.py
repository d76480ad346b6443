"""What the checks on jobs have in common."""

from auditui.analysis.changes import Change
from auditui.analysis.tasks import JobRuns
from auditui.checks.case import Case, Proposal
from auditui.jobs.schedule import in_words
from auditui.model.job import Job
from auditui.model.remedies import Remedy
from auditui.text.words import fill


def standing_job(runs: JobRuns) -> Job:
    """The job as it is set up; one that was removed is known only by its name."""
    return runs.scenario.job or Job(runs.scenario.id, runs.scenario.name, enabled=False)


def served_tools(runs: JobRuns) -> dict[str, list[str]]:
    servers: dict[str, list[str]] = {}
    for tool in (tool for tool in runs.tools if tool.server):
        servers.setdefault(tool.server, []).append(tool.name)
    return servers


def job_proposal(
    runs: JobRuns, wording: str, remedy: Remedy, changes: list[Change], measure: str, field: str, /, **values: object
) -> Proposal:
    """`field` is the job's setting that the fix changes."""
    scenario = runs.scenario
    values = {"name": scenario.name, **values}
    return Proposal(
        wording=wording,
        remedy=remedy,
        changes=changes,
        scenarios=[scenario],
        measure=measure,
        values=values,
        key=scenario.id,
        group=scenario.name,
        watch=[f"job|{scenario.name}|{field}"],
    )


def job_lines(case: Case, runs: JobRuns) -> list[str]:
    each = case.ledger.spend(case.ledger.rows(runs.scenario)).per(len(runs.runs))
    words = "It runs {schedule}, at {tokens:tokens} tokens ({cost:price}) a run"
    words = words.replace("It runs", "It is scheduled", 1) if runs.outruns_schedule else words
    job, words = standing_job(runs), words.replace("runs", "ran", 1) if runs.scenario.is_off else words
    facts = fill(words, schedule=in_words(job.schedule), tokens=each.tokens, cost=each)
    # A crontab line has no name of its own, so its prompt is what its owner knows it by.
    return [facts] + [fill("Its prompt is {prompt:code}", prompt=job.prompt)] * bool(job.call)
