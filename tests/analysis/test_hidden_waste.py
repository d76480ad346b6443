"""Waste that a table of totals does not show."""

import pytest

from auditui.demo.formats import claude_code, openclaw
from auditui.demo.script import Step, Turn, iso, json_lines, put
from tests.support.audits import SONNET, at, audit, chat, findings, fixes, job_runs, lines, task


def claude(home, *turns, edit=lambda records: records, **fields):
    records = edit(list(claude_code.records(chat("one", SONNET, *turns, **fields))))
    put(home, ".claude/projects/p/one.jsonl", json_lines(records))
    return audit(home)


def with_job(home, steps, count=24, minutes=60):
    job = openclaw.job("watch", minutes, "Run watch.")
    openclaw.write_databases(home, job_runs("watch", steps, count, minutes), [job], {})
    return audit(home)


def test_heartbeats_inside_a_chat_are_a_scenario_that_resends_its_history(tmp_path):
    beats = [Turn(at(0, 11 + n / 2), "", [Step(say="NO_REPLY")], "heartbeat") for n in range(20)]
    talk = chat("main", f"anthropic/{SONNET}", task(at(), "Read", Step("read", "notes.md", lines(2000))), *beats)
    openclaw.write_databases(tmp_path, [talk], [], {})
    put(tmp_path, ".openclaw/openclaw.json", {"meta": {"lastTouchedVersion": "2026.9.6"}})
    document = audit(tmp_path)
    assert [(row.kind, row.runs) for row in document.scenarios] == [("heartbeat", 20), ("interactive", 1)]
    (fix,) = fixes(document, "background-in-chat")
    assert fix.steps[0].key[-1] == "isolatedSession"


def test_a_job_that_runs_one_command_to_say_nothing(tmp_path):
    document = with_job(tmp_path, lambda n: [Step("shell", "sh ping.sh", "up"), Step(say="NO_REPLY")], 48)
    (row,) = document.scenarios
    assert (row.runs, row.job.silent_share, row.job.schedule) == (48, 1, "every hour")
    assert row.job.monthly.tokens == pytest.approx(row.job.tokens_per_run * 24 * 30, rel=0.01)
    assert [fix.check for fix in document.plan.fixes] == ["cron-needs-no-model"]
    assert document.plan.saving.tokens == document.totals.tokens
    assert "cron-without-precheck" in {fix.check for fix in document.plan.alternatives}


def test_a_job_that_fails_on_every_run(tmp_path):
    (finding,) = findings(with_job(tmp_path, lambda n: [Step(say="Timed out", failed=True)]), "failing-job")
    assert "failed in 24 of 24" in finding.title


@pytest.mark.parametrize(("minutes", "pays"), [(30, True), (90, False)])
def test_a_longer_cache_is_advised_only_when_it_pays(tmp_path, minutes, pays):
    document = claude(tmp_path, *(task(at(0, n * minutes / 60), "Go on") for n in range(12)), fixed=40_000)
    (finding,) = findings(document, "cache-loss")
    assert "expired 11 times" in finding.title
    assert bool(finding.fixes) is pays


def test_cache_lost_with_no_pause_is_reported_apart(tmp_path):
    def uncached(records):
        for usage in (record["message"]["usage"] for record in records if record["type"] == "assistant"):
            usage["cache_creation_input_tokens"] += usage.pop("cache_read_input_tokens", 0)
        return records

    document = claude(tmp_path, *(task(at() + 30 * n, "Go on") for n in range(8)), edit=uncached, fixed=40_000)
    (finding,) = findings(document, "cache-loss")
    assert "with no pause" in finding.title and not finding.fixes


@pytest.mark.parametrize(("failed", "words"), [(False, "was called 9 times"), (True, "failed 9 times")])
def test_polling_and_failing_loops_cost_whole_requests(tmp_path, failed, words):
    document = claude(tmp_path, task(at(), "Deploy", *[Step("shell", "deploy status", "pending", failed)] * 9))
    assert words in findings(document, "repeated-calls")[0].evidence[0]
    assert fixes(document, "repeated-calls")[0].saving.tokens > 6 * 10_000


def test_testing_after_each_edit_is_not_a_loop(tmp_path):
    rounds = ([Step("edit", "a.py", f"Edited {n}"), Step("shell", "pytest", "1 failed", True)] for n in range(6))
    assert not findings(claude(tmp_path, task(at(), "Fix", *(step for r in rounds for step in r))), "repeated-calls")


def compacted_between(*turns):
    """Each turn starts from an empty history."""
    for number, turn in enumerate(turns):
        yield from [{"type": "system", "subtype": "compact_boundary", "timestamp": iso(turn.time)}] * bool(number)
        yield from claude_code.records(chat(f"part-{number}", SONNET, turn))


def test_the_same_reads_after_each_compaction(tmp_path):
    turns = (task(at() + 60 * n, "Go on", Step("read", "big.py", lines(1500))) for n in range(4))
    document = claude(tmp_path, edit=lambda _: compacted_between(*turns))
    assert "compacting sooner makes this worse" in " ".join(findings(document, "repeated-calls")[0].evidence)


def test_a_large_result_costs_its_size_on_every_request_until_a_compaction(tmp_path):
    def steps(count):
        return (Step("edit", f"file{n}", f"Edited {n}") for n in range(count))

    first, second = (
        task(at(), "Look", Step("shell", "cat app.log", lines(2000)), *steps(4)),
        task(at(1), "Go", *steps(9)),
    )
    document = claude(tmp_path, edit=lambda _: compacted_between(first, second))
    result = document.heaviest[0]
    assert (result.name, result.times_sent) == ("cat app.log", 5)
    assert result.spend.tokens == pytest.approx(5 * result.size, abs=5)
    assert "`cat app.log`" in findings(document, "large-tool-results")[0].evidence[0]
