"""Which runs count as saved, and how many it takes to tell."""

import pytest

from auditui.history.audits import Audits
from auditui.history.measures import measure
from auditui.history.samples import Sample
from auditui.model.comparison import Reason
from auditui.model.period import Period
from auditui.model.targets import Measure, Subject, Watch
from tests.checks.build import Chat, about, at, audit_of, install, task
from tests.history.homes import fix
from tests.history.weeks import sample

SETTING = Watch(Subject.SETTING, "ceiling")
FEWER_RUNS = fix(Measure.RUN_COUNT, 0.5, SETTING)
SMALLER_RUNS = fix(Measure.RUN_SIZE, 0.5, SETTING)


def job_that_ran(weekly_runs, runs_since, **options):
    job = sample(after={"count": runs_since}, **options)
    job.old.weekly_runs = weekly_runs
    return job


@pytest.mark.parametrize(
    ("change", "cost_change"),
    [({}, 0), ({"runs_per_week": 21}, -0.5), ({"gated": True}, -0.5), ({"runs_per_week": 21, "days": 0.5}, 0)],
    ids=["a quiet week", "a slower schedule", "a pre-check", "under a day"],
)
def test_fewer_runs_lower_the_cost_only_where_the_job_was_changed(change, cost_change):
    assert measure(SMALLER_RUNS, [job_that_ran(42, 21, **change)]).cost_change == about(cost_change)


def test_a_job_that_no_longer_runs_costs_nothing():
    found = measure(FEWER_RUNS, [job_that_ran(42, 0)])
    assert (found.before, found.after, found.cost_change, found.is_per_task) == (6, 0, -1, False)


@pytest.mark.parametrize(
    ("weekly_runs", "days", "is_enough"),
    [([7], 2, True), ([7], 1.9, False), ([7], 1, False), ([7, 7], 1, True), ([2], 7, True), ([1], 7, False)],
)
def test_a_count_of_runs_is_judged_once_two_were_due(weekly_runs, days, is_enough):
    found = measure(FEWER_RUNS, [job_that_ran(runs, 0, days=days) for runs in weekly_runs])
    assert (found is not Reason.FEW_RUNS) == is_enough


def chore(before, after):
    """Each week is given as its number of tasks and of chores."""

    def week(day, tasks, chores):
        chats = [task(day + number / 2) for number in range(tasks)]
        chats += [Chat(chat.time, parent=chat.id).ask(name="review").reply() for chat in chats[:chores]]
        return audit_of(install(chats), period=Period(at(day, 0), at(day + 7, 0))).document

    audits = Audits(week(0, *before), week(7, *after), [])
    (pair,) = (pair for pair in audits.pairs if pair.old.parent)
    return Sample(audits, *pair, since=0)


@pytest.mark.parametrize(("tasks", "is_enough"), [([3], False), ([4], True), ([2, 2], True)])
def test_a_chore_is_judged_once_the_tasks_should_have_set_it_off(tasks, is_enough):
    found = measure(FEWER_RUNS, [chore((8, 2), (count, 0)) for count in tasks])
    assert (found is not Reason.FEW_RUNS) == is_enough


def test_chores_that_come_half_as_often_cost_half():
    found = measure(FEWER_RUNS, [chore((8, 4), (4, 1)), chore((8, 4), (8, 2))])
    assert (found.fall, found.cost_change, found.runs) == about((0.5, -0.5, 12))


def test_the_runs_of_a_job_that_was_removed_since_are_still_measured():
    job = job_that_ran(42, 21)
    job.audits.after.setup["openclaw"].jobs.clear()
    found = measure(SMALLER_RUNS, [job])
    assert (found.runs, found.cost_change) == about((21, 0))
