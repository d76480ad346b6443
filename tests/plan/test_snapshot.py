"""What an audit notes of the set-up, so that a later one can tell whether a fix was made, and when."""

import os

import pytest

from auditui.demo.script import put
from auditui.model.job import JobSource
from auditui.model.schedule import Schedule
from auditui.model.setup import ContextFile, Server, Skill
from auditui.model.targets import JobField, Subject
from auditui.model.usage import Kind
from tests.checks.build import at, job, newsy, report, runs_of, week_of_tasks

SETTINGS = "~/.claude/settings.json"
RULES = "~/CLAUDE.md"
SKILL = "~/.claude/skills/pdf/SKILL.md"
SERVERS = "~/.claude.json"
LAST_REQUEST = at(0, 23) + 10


def touch(home, name, time):
    os.utime(put(home, name.removeprefix("~/"), ""), (time, time))


def set_up(**changes):
    usual = {
        "files": {RULES: ContextFile(RULES, "Be kind.")},
        "skills": {"pdf": Skill("pdf", SKILL, "Read it.\n")},
        "servers": {"db": Server("db", SERVERS)},
        "settings": {"ceiling": "none"},
    }
    return report(week_of_tasks(), **usual | changes)


def items(document):
    return document.setup["claude-code"].items


def test_each_thing_has_its_size_and_the_time_of_its_own_file(home):
    for day, name in enumerate([RULES, SKILL, SERVERS, SETTINGS], 1):
        touch(home, name, at(day))
    document = set_up()
    found = {subject: (item.chars, item.edited) for subject, own in items(document).items() for item in own.values()}
    assert found == {"file": (8, at(1)), "skill": (9, at(2)), "server": (0, at(3)), "setting": (0, at(4))}
    assert (document.setup["claude-code"].settings_edited, document.fingerprint[f"claude-code|file|{RULES}"]) == (
        at(4),
        "8",
    )
    assert (document.changed["claude-code|config"], document.changed["claude-code|skill|pdf"]) == (at(4), at(2))


def test_in_a_copied_home_a_time_after_the_last_log_may_be_that_of_the_copy(home):
    touch(home, RULES, at(6, 20))
    document = set_up()
    assert (document.setup["claude-code"].edits_known_until, document.changed) == (at(6) + 10, {})


@pytest.mark.parametrize(
    ("changes", "subject", "field"),
    [
        ({"settings": {"ceiling": "200000"}}, Subject.SETTING, "digest"),
        ({"servers": {"db": Server("db", SERVERS, filter="find")}}, Subject.SERVER, "digest"),
        ({"servers": {"db": Server("db", SERVERS, files={"~/shop": SERVERS})}}, Subject.SERVER, "projects"),
    ],
)
def test_another_value_gives_another_digest(changes, subject, field):
    (old,) = items(set_up())[subject].values()
    (new,) = items(set_up(**changes))[subject].values()
    assert [name for name in ("digest", "projects") if getattr(old, name) != getattr(new, name)] == [field]


def job_report(**fields):
    watch = job(**fields)
    return report(runs_of(job(), newsy), watch)


def noted(**fields):
    return job_report(**fields).setup["openclaw"].jobs["watch"]


@pytest.mark.parametrize(
    ("fields", "changed"),
    [
        ({"schedule": Schedule(120)}, JobField.SCHEDULE),
        ({"tools": ["exec"]}, JobField.TOOLS),
        ({"light": True}, JobField.LIGHT),
        ({"isolated": False}, JobField.ISOLATED),
        ({"model": "small"}, JobField.MODEL),
        ({"effort": "low"}, JobField.EFFORT),
        ({"destination": "another chat"}, JobField.DELIVERY),
    ],
)
def test_each_field_of_a_job_has_a_digest_of_its_own(fields, changed):
    old = noted().digests
    assert [field for field, digest in noted(**fields).digests.items() if digest != old[field]] == [changed]


def test_a_jobs_state_and_health_are_noted():
    fields = {"source": JobSource.CRONTAB, "is_failing": True, "delivery_fails": True, "gated": True}
    document = job_report(enabled=False, **fields)
    snapshot = document.setup["openclaw"].jobs["watch"]
    assert {name: getattr(snapshot, name) for name in fields} == fields
    assert (snapshot.name, snapshot.state, snapshot.runs_per_week) == ("watch", "off", 168)
    flat = [document.fingerprint[f"openclaw|job|watch|{name}"] for name in ("state", "failing", "source")]
    assert flat == ["off", "True", "crontab"]
    assert document.fingerprint["openclaw|job|watch|gate"] != job_report().fingerprint["openclaw|job|watch|gate"]


@pytest.mark.parametrize(("seconds", "is_an_edit"), [(-1, True), (0, False), (120, False), (121, True)])
def test_a_stamp_just_after_a_run_is_no_edit(seconds, is_an_edit):
    stamp = LAST_REQUEST + seconds
    assert noted(changed=stamp).edited == (stamp if is_an_edit else 0)


def runs_by_edit(document):
    return [(tally.start, tally.runs) for tally in document.scenarios[0].tallies]


@pytest.mark.parametrize("name", [RULES, SETTINGS])
def test_runs_are_counted_apart_before_and_after_an_edit_of_a_file(home, name):
    touch(home, name, at(2, 0))
    assert runs_by_edit(set_up(settings={})) == [(0, 2), (at(2, 0), 5)]


def test_runs_are_counted_apart_after_an_edit_of_their_job_or_of_the_one_that_wakes_it():
    edit = at(0, 9.5)
    assert runs_by_edit(job_report(changed=edit)) == [(0, 10), (edit, 14)]
    waker = job("waker", changed=edit)
    woken = job("woken", woken_by=waker, kind=Kind.HEARTBEAT, raw={})
    assert runs_by_edit(report(runs_of(woken, newsy), woken, waker)) == [(0, 10), (edit, 14)]
