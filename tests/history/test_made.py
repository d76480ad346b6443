"""What the set-up shows of whether a fix was made, and when."""

import pytest

from auditui.history import store
from auditui.history.audits import Audits
from auditui.history.made import Evidence, Making, making
from auditui.model.snapshot import Applied, ItemSnapshot
from auditui.model.targets import JobField, Measure, Subject, Watch
from tests.history.homes import fix, planned
from tests.history.weeks import week

FILE = Watch(Subject.FILE, "~/shop/AGENTS.md")
SETTING = Watch(Subject.SETTING, "ceiling")
GATE = Watch(Subject.JOB, "digest", JobField.GATE)


def fix_of(watch, **fields):
    return fix(Measure.RUN_SIZE, 0.5, watch, per_request=1000, **fields)


def audits_with(watch=FILE, old=None, new=None):
    audits = Audits(week(count=1), week(7, count=1), [])
    for document, item in ((audits.before, old), (audits.after, new)):
        document.setup["openclaw"].items[watch.subject] = {watch.name: item} if item else {}
    return audits


@pytest.mark.parametrize(("chars", "evidence"), [(9000, Evidence.SAME), (9500, Evidence.OTHER), (5000, Evidence.MADE)])
def test_a_file_that_grew_was_changed_but_not_as_planned(chars, evidence):
    assert making(audits_with(FILE, ItemSnapshot(9000), ItemSnapshot(chars)), fix_of(FILE)).evidence is evidence


@pytest.mark.parametrize(("watch", "time"), [(SETTING, 1234), (FILE, 0)])
def test_a_setting_that_is_gone_dates_from_the_edit_of_the_settings_and_a_file_does_not(watch, time):
    audits = audits_with(watch, ItemSnapshot(9000))
    audits.after.setup["openclaw"].settings_edited = 1234
    assert making(audits, fix_of(watch)) == Making(Evidence.UNSURE, time)


def test_a_job_that_is_not_found_may_have_been_changed():
    audits = audits_with()
    audits.after.setup["openclaw"].jobs.clear()
    assert making(audits, fix_of(GATE)) == Making(Evidence.UNSURE)


@pytest.mark.parametrize("watch", [FILE, GATE])
def test_a_size_or_a_pre_check_is_believed_from_an_older_version_too(watch):
    audits = audits_with(FILE, ItemSnapshot(9000), ItemSnapshot(5000))
    audits.after.setup["openclaw"].jobs["digest"].gated = True
    audits.before.setup["openclaw"].is_comparable = False
    assert making(audits, fix_of(watch)).evidence is Evidence.MADE


@pytest.mark.parametrize(
    ("agent", "seconds_after_the_audit", "evidence"),
    [("openclaw", 60, Evidence.SAME), ("hermes", 60, Evidence.MADE), ("openclaw", -60, Evidence.MADE)],
)
def test_another_fix_explains_a_change_only_if_it_was_made_since_and_for_the_same_agent(
    agent, seconds_after_the_audit, evidence
):
    audits = audits_with(SETTING, ItemSnapshot(digest="a"), ItemSnapshot(digest="b"))
    other = fix_of(SETTING, name="other", agent=agent)
    audits.applied = [Applied(other.id, store.created(planned(audits.before, other)) + seconds_after_the_audit)]
    assert making(audits, fix_of(SETTING)).evidence is evidence
