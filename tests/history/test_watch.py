"""A fix that was made is followed through later saves, and shows in the trend."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from auditui.history import compare, store, trend, watch
from auditui.model.period import Period
from auditui.model.snapshot import Applied
from auditui.model.targets import JobField, Measure, Subject, Watch
from auditui.run import run_audit
from tests.history.homes import NEXT_WEEK, TOOLS, first_week, fix, planned, second_week, silence, write_digest
from tests.support.audits import MONDAY, SUNDAY, at, audit, run, source

FEWER_TOOLS = fix(Measure.TOOL_SCHEMAS, 0.75, Watch(Subject.JOB, "digest", JobField.TOOLS))
ONE_TOOL = {"payload": {"toolsAllow": ["exec"]}, "tools": TOOLS[:1]}


def save(document, day, *fixes):
    """As if on that day."""
    document.created = datetime.fromtimestamp(at(day, 0), UTC).isoformat()
    return store.save(planned(document, *fixes))


def since_baseline(home):
    return compare.since_baseline(source(home), lambda later: run_audit(later).document)


def test_a_second_save_does_not_replace_the_baseline_of_a_fix_that_waits(tmp_path):
    first = save(first_week(tmp_path), 7, FEWER_TOOLS)
    save(first_week(tmp_path, payload=ONE_TOOL["payload"]), 7.01)
    write_digest(tmp_path, day=7, **ONE_TOOL)
    result = since_baseline(tmp_path)
    assert result.baseline.name == first.name
    assert [(each.id, each.verdict, each.runs) for each in result.fixes] == [(FEWER_TOOLS.id, "worked", 168)]


def test_a_fix_that_was_taken_back_frees_the_baseline(tmp_path):
    save(first_week(tmp_path), 7, FEWER_TOOLS)
    save(first_week(tmp_path, payload=ONE_TOOL["payload"]), 7.01)
    latest = save(second_week(tmp_path), 14)
    result = since_baseline(tmp_path)
    assert (result.baseline.name, result.fixes) == (latest.name, [])


def test_with_no_fix_made_the_latest_audit_with_usage_is_the_baseline(tmp_path):
    save(first_week(tmp_path), 7, FEWER_TOOLS)
    second = save(second_week(tmp_path), 14, FEWER_TOOLS)
    save(audit(tmp_path, MONDAY + timedelta(14), SUNDAY + timedelta(14)), 21)
    assert since_baseline(tmp_path).baseline.name == second.name


def test_a_verdict_that_a_save_settled_is_shown_for_a_week(tmp_path, monkeypatch):
    save(first_week(tmp_path), 7, FEWER_TOOLS)
    second = save(second_week(tmp_path, **ONE_TOOL), 14)
    monkeypatch.setattr("time.time", lambda: at(15))
    result = since_baseline(tmp_path)
    assert (result.baseline.name, result.verdicts) == (second.name, {"worked": 1})
    monkeypatch.setattr("time.time", lambda: at(22))
    assert since_baseline(tmp_path).fixes == []


def test_a_fix_with_no_runs_stays_under_watch_and_frees_the_baseline(tmp_path):
    save(first_week(tmp_path, steps=silence), 7, FEWER_TOOLS)
    unused = write_digest(tmp_path, runs=0, minutes=10**6, day=42, chats=7, **ONE_TOOL)
    latest = save(audit(unused, MONDAY + timedelta(42), SUNDAY + timedelta(42)), 49)
    result = since_baseline(tmp_path)
    assert (result.baseline.name, result.verdicts) == (latest.name, {"too-few-runs": 1})


def test_a_record_belongs_to_the_last_audit_that_offered_its_fix(tmp_path):
    document = first_week(tmp_path)
    paths = [save(document, 7, FEWER_TOOLS), save(document, 8, FEWER_TOOLS), save(document, 9)]
    (watched,) = watch.made_fixes(store.saved()[0], [Applied("trial-0123", at(9, 1))])
    assert (watched.audit.path, watched.made_at) == (paths[1], at(9, 1))


def test_a_baseline_is_kept_once_unless_it_is_stale(tmp_path):
    stale = save(first_week(tmp_path), 7, FEWER_TOOLS)
    document = planned(audit(tmp_path), FEWER_TOOLS)
    kept = store.keep_baseline(document, FEWER_TOOLS.id)
    assert kept != stale
    assert store.keep_baseline(document, FEWER_TOOLS.id) == kept
    assert len(store.saved()[0]) == 2


def test_saving_over_an_audit_loses_none_of_its_fixes(tmp_path):
    document = planned(first_week(tmp_path), FEWER_TOOLS)
    first = store.save(document)
    assert store.save(document, over=first) == first
    assert store.save(planned(document), over=first) != first
    assert store.find_fix(store.load(first), FEWER_TOOLS.id)


def test_the_trend_counts_each_day_once_and_marks_the_fix(tmp_path):
    before = first_week(tmp_path)
    save(before, 7, FEWER_TOOLS)
    save(audit(tmp_path, MONDAY + timedelta(3), SUNDAY), 7.1, FEWER_TOOLS)
    after = second_week(tmp_path, **ONE_TOOL)
    save(after, 14)
    save(
        audit(write_digest(tmp_path, day=21, runs=84, gap=60, **ONE_TOOL), *(d + timedelta(14) for d in NEXT_WEEK)), 28
    )
    (found,) = trend.history(store.saved()[0]).trends
    assert [week.spent.tokens for week in found.weeks[:3]] == [before.totals.tokens, after.totals.tokens, 0]
    assert [week.days for week in found.weeks] == pytest.approx([7, 7, 0, 3.5], abs=0.05)
    assert found.weeks[2].daily is None
    assert found.weeks[3].daily.tokens == pytest.approx(found.weeks[1].daily.tokens, rel=0.02)
    assert [[mark.verdict for mark in week.fixes] for week in found.weeks] == [[], ["worked"], [], []]
    assert "1 fix made" in run("history").stdout
    assert len(json.loads(run("history", "--format", "json").stdout)["trends"][0]["audits"]) == 4


def test_the_later_period_starts_where_the_baseline_stopped_seeing(tmp_path):
    document = first_week(tmp_path)
    save(document, 6.5)
    assert store.since_then(document, source(tmp_path), at(9, 0)).period == Period(at(6.5, 0) + 1, at(9, 0) + 1)
