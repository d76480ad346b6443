"""Audits that 0.1.0 saved still give verdicts. `stored/jobs-1.json` is its audit of the first week of `write_home`."""

from pathlib import Path

import pytest

from auditui.demo.script import put
from auditui.history import store
from auditui.history.compare import compare
from auditui.model.targets import JobField, Subject, Watch
from tests.history.homes import NEXT_WEEK, TOOLS, silence, write_digest, write_stock_job
from tests.support.audits import audit, run

FILE = Path(__file__).parent / "stored/jobs-1.json"


def write_home(home, day=0, stock=None, **digest):
    return write_stock_job(write_digest(home, day=day, steps=silence, **digest), day, **stock or {})


def judged(after):
    return {(fix.agent, fix.check): fix.verdict for fix in compare(store.load(FILE), after).fixes}


def made(after):
    return {name: verdict for name, verdict in judged(after).items() if verdict != "not-applied"}


def test_the_keys_become_typed_values():
    document = store.load(FILE)
    job = document.setup["openclaw"].jobs["digest"]
    assert (job.state, job.gated, job.runs_per_week) == ("on", False, 168)
    changes = [watch for fix in document.plan.all_fixes for watch in fix.target.changes]
    assert Watch(Subject.JOB, "digest", JobField.TOOLS) in changes
    assert [(row.weekly_runs, row.job.silent) for row in document.scenarios] == [(pytest.approx(168), 168)] * 2


def test_an_unchanged_home_shows_no_fix_and_no_change(tmp_path):
    result = compare(store.load(FILE), audit(write_home(tmp_path, 7), *NEXT_WEEK))
    assert (set(result.verdicts), result.change.share) == ({"not-applied"}, pytest.approx(0, abs=0.001))


def test_digests_and_ids_that_come_out_differently_do_not_make_a_fix_look_made(tmp_path):
    after = audit(write_home(tmp_path, 7), *NEXT_WEEK)
    for snapshot in after.setup.values():
        snapshot.jobs = {f"new-{job_id}": job for job_id, job in snapshot.jobs.items()}
        for job in snapshot.jobs.values():
            job.digests = dict.fromkeys(job.digests, "other")
        for setting in snapshot.items[Subject.SETTING].values():
            setting.digest = "other"
    assert judged(after) and made(after) == {}


@pytest.mark.parametrize(
    ("change", "agent", "check"),
    [
        ({"payload": {"toolsAllow": ["exec"]}, "tools": TOOLS[:1]}, "openclaw", "cron-full-toolset"),
        ({"payload": {"kind": "command"}, "runs": 0}, "openclaw", "cron-needs-no-model"),
        ({"minutes": 120, "runs": 84}, "openclaw", "cron-too-frequent"),
        ({"stock": {"guard": "~/changed.sh && ", "hours": 24}}, "codex", "cron-without-precheck"),
    ],
)
def test_a_fix_that_was_made_since_is_judged(tmp_path, change, agent, check):
    assert made(audit(write_home(tmp_path, 7, **change), *NEXT_WEEK)) == {(agent, check): "worked"}


def test_a_damaged_fingerprint_is_named(tmp_path):
    file = put(tmp_path, "audit.json", FILE.read_text().replace("|job|digest|state", "|job|digest|other"))
    assert "audit.json is damaged" in run("compare", file, file).stderr
