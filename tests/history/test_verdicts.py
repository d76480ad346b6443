"""Verdicts come from the set-up and from billed tokens."""

import pytest

from auditui.demo.formats import claude_code, openclaw
from auditui.demo.script import Step, json_lines, put
from auditui.history import store
from auditui.history.compare import compare
from auditui.model.snapshot import Applied
from auditui.model.targets import JobField, Measure, Subject, Watch
from tests.history.homes import (
    NEXT_WEEK,
    TOOLS,
    failure,
    first_week,
    fix,
    news,
    planned,
    second_week,
    silence,
    write_coding,
    write_stock_job,
)
from tests.support.audits import SONNET, at, audit, chat, job_runs, task

FEWER_TOOLS = fix(Measure.TOOL_SCHEMAS, 0.75, Watch(Subject.JOB, "digest", JobField.TOOLS))
PRECHECK = fix(Measure.RUN_COUNT, 0.9, Watch(Subject.JOB, "digest", JobField.GATE), name="gate")
SLOWER = fix(Measure.RUN_COUNT, 0.5, Watch(Subject.JOB, "digest", JobField.SCHEDULE), name="slower")
SCRIPT = fix(Measure.RUN_COUNT, 1, Watch(Subject.JOB, "digest", JobField.STATE), name="script")
PAUSE = fix(Measure.RUN_COUNT, 1, Watch(Subject.JOB, "digest", JobField.STATE), name="failing-job")
ONE_TOOL = {"payload": {"toolsAllow": ["exec"]}, "tools": TOOLS[:1]}
GATED = {"trigger": {"script": "json({fire: changed})"}}
AS_SCRIPT = {"payload": {"kind": "command"}, "runs": 0}
LAST_RUN_FAILED = {"state": {"lastStatus": "error"}}
SHOP = "claude-code:interactive:~/shop"


def results(tmp_path, fixes, before=None, **after):
    earlier = planned(first_week(tmp_path / "a", **before or {}), *fixes)
    return compare(earlier, second_week(tmp_path / "b", **after)).fixes


def outcome(result):
    return result.verdict, result.why


@pytest.mark.parametrize(
    ("change", "verdict", "why"),
    [
        ({}, "not-applied", "unchanged"),
        ({"runs": 84}, "not-applied", "unchanged"),
        ({"tools": TOOLS[:1]}, "not-applied", "unchanged"),
        ({"steps": failure}, "not-applied", "unchanged"),
        (ONE_TOOL, "worked", "fell"),
        (ONE_TOOL | {"name": "made-again"}, "worked", "fell"),
        (ONE_TOOL | {"tools": TOOLS[:3]}, "partly", "fell"),
        (ONE_TOOL | {"tools": TOOLS}, "no-effect", "same"),
        (ONE_TOOL | {"tools": (*TOOLS, "a", "b")}, "worse", "rose"),
        (ONE_TOOL | {"steps": lambda n: [news(n)[0]] * 60 + news(n)}, "worse", "cost-rose"),
        (ONE_TOOL | {"runs": 672, "minutes": 15}, "worse", "cost-rose"),
        (ONE_TOOL | {"runs": 0}, "too-few-runs", "few-runs"),
        (ONE_TOOL | {"runs": 0, "chats": 7}, "broke-the-job", "job-stopped"),
        (ONE_TOOL | {"runs": 24, "gap": 60, "chats": 7}, "broke-the-job", "job-stopped"),
        (ONE_TOOL | {"steps": failure}, "broke-the-job", "job-fails"),
        (ONE_TOOL | {"steps": lambda n: failure(n) if n > 160 else news(n)}, "broke-the-job", "job-fails"),
        (ONE_TOOL | {"steps": lambda n: failure(n) if n == 90 else news(n)}, "worked", "fell"),
        (ONE_TOOL | {"steps": silence}, "broke-the-job", "no-messages"),
        (ONE_TOOL | {"steps": lambda n: news(n) if n < 24 else silence(n)}, "broke-the-job", "no-messages"),
        (ONE_TOOL | {"enabled": False}, "broke-the-job", "job-gone"),
        ({"gone": True, "runs": 0}, "broke-the-job", "job-gone"),
    ],
)
def test_a_job_with_fewer_tools(tmp_path, change, verdict, why):
    assert outcome(*results(tmp_path, [FEWER_TOOLS], **change)) == (verdict, why)


@pytest.mark.parametrize(
    ("planned_fix", "before", "change", "verdict", "why"),
    [
        (PRECHECK, silence, GATED | {"runs": 0}, "worked", "fell"),
        (PRECHECK, silence, GATED | {"runs": 7, "steps": silence}, "worked", "fell"),
        (PRECHECK, silence, GATED | {"steps": silence}, "no-effect", "same"),
        (PRECHECK, silence, GATED | {"runs": 48, "gap": 60, "steps": silence}, "no-effect", "same"),
        (PRECHECK, silence, GATED | {"runs": 0} | LAST_RUN_FAILED, "broke-the-job", "job-fails"),
        (PRECHECK, news, GATED | {"runs": 0}, "broke-the-job", "no-messages"),
        (PRECHECK, news, GATED | {"runs": 1, "steps": silence}, "broke-the-job", "no-messages"),
        (SLOWER, news, {"minutes": 120, "runs": 84}, "worked", "fell"),
        (SLOWER, news, {"minutes": 120, "runs": 3, "gap": 120}, "too-few-runs", "under-a-day"),
        (SLOWER, news, {"minutes": 120, "runs": 84, "tools": TOOLS * 3}, "worse", "cost-rose"),
        (SLOWER, news, {"minutes": 30, "runs": 84}, "not-applied", "unchanged"),
        (SLOWER, failure, {"minutes": 120, "runs": 84, "steps": failure}, "no-effect", "job-still-fails"),
        (SCRIPT, news, AS_SCRIPT, "worked", "fell"),
        (SCRIPT, news, AS_SCRIPT | LAST_RUN_FAILED, "broke-the-job", "job-fails"),
        (SCRIPT, news, {"enabled": False, "runs": 0}, "broke-the-job", "job-gone"),
        (PAUSE, failure, {"enabled": False, "runs": 0}, "worked", "fell"),
    ],
)
def test_a_job_that_should_run_less(tmp_path, planned_fix, before, change, verdict, why):
    assert outcome(*results(tmp_path, [planned_fix], {"steps": before}, **change)) == (verdict, why)


def test_pausing_a_job_as_planned_breaks_none_of_its_other_fixes(tmp_path):
    _, other = results(tmp_path, [PAUSE, FEWER_TOOLS], {"steps": failure}, enabled=False, runs=0)
    assert other.verdict == "not-applied"


def test_answers_that_stop_arriving_break_the_job_and_mending_that_works(tmp_path):
    mend = fix(Measure.RUN_SIZE, 0, Watch(Subject.JOB, "digest", JobField.DELIVERY))
    arriving = first_week(tmp_path / "a")
    lost = second_week(tmp_path / "b", **ONE_TOOL)
    (tally,) = lost.scenarios[0].tallies
    tally.undelivered = tally.delivered
    tally.delivered = 0
    lost.setup["openclaw"].jobs["digest"].digests[JobField.DELIVERY] = "another"
    assert outcome(*compare(planned(arriving, FEWER_TOOLS), lost).fixes) == ("broke-the-job", "delivery-fails")
    assert outcome(*compare(planned(lost, mend), arriving).fixes) == ("worked", "delivers-again")


def test_messages_are_counted_and_a_script_says_that_they_cannot_be(tmp_path):
    def daily_news(number):
        return news(number) if number % 24 == 0 else silence(number)

    (gated,) = results(tmp_path, [PRECHECK], {"steps": daily_news}, runs=7, **GATED)
    assert (gated.messages.before, gated.messages.after, gated.messages.is_worse) == (7, 7, False)
    (fewer,) = results(tmp_path, [PRECHECK], runs=7, **GATED)
    assert (fewer.messages.before, fewer.messages.after, fewer.messages.is_worse) == (168, 7, True)
    (script,) = results(tmp_path, [SCRIPT], **AS_SCRIPT)
    assert (script.messages.after, script.unseen) == (None, "script")


def test_savings_are_in_the_plans_order_and_add_up_to_the_fall_in_the_bill(tmp_path):
    before = planned(first_week(tmp_path / "a"), SLOWER, FEWER_TOOLS)
    result = compare(before, second_week(tmp_path / "b", minutes=120, runs=84, **ONE_TOOL))
    slower, fewer_tools = result.fixes
    assert slower.saved.tokens == pytest.approx(before.totals.tokens / 2, rel=0.02)
    assert fewer_tools.saved.tokens == pytest.approx(84 * 2 * 3 * 2400, rel=0.1)
    fall = result.before.weekly.cost - result.after.weekly.cost
    assert 0.9 * fall < result.saved.cost <= fall + 1e-6


def test_a_fall_that_two_measures_show_is_saved_once_and_leaves_a_cheaper_model_its_part(tmp_path):
    lighter = fix(Measure.RUN_SIZE, 0.5, Watch(Subject.JOB, "digest", JobField.LIGHT), name="lighter")
    cheaper = fix(Measure.LIST_PRICE, 0.6, Watch(Subject.JOB, "digest", JobField.MODEL), name="cheaper")
    before = planned(first_week(tmp_path / "a"), FEWER_TOOLS, lighter, cheaper)
    payload = {"toolsAllow": ["exec"], "lightContext": True, "model": "haiku"}
    after = second_week(tmp_path / "b", payload=payload, tools=TOOLS[:1], model="claude-haiku-4-5")
    result = compare(before, after)
    assert result.saved.tokens == pytest.approx(before.totals.tokens - after.totals.tokens, rel=0.001)
    assert result.fixes[2].saved.cost == pytest.approx(2 * after.totals.cost, rel=0.1)


def test_only_the_runs_after_an_edit_count(tmp_path):
    def week(home, day, sizes, **job):
        runs = job_runs("digest", news, 168, day=day)
        for number, run in enumerate(runs):
            run.fixed = sizes(number)
        openclaw.write_files(home, runs, [openclaw.job("digest", 60, "Run.", **job.pop("payload", {})) | job])
        return home

    smaller = fix(Measure.RUN_SIZE, 0.5, Watch(Subject.JOB, "digest", JobField.LIGHT))
    before = planned(audit(week(tmp_path / "a", 0, lambda _: 20_000)), smaller)
    edit = {"updatedAtMs": at(13, -0.5) * 1000, "payload": {"lightContext": True}}
    after = audit(week(tmp_path / "b", 7, lambda n: 20_000 if n < 144 else 10_000, **edit), *NEXT_WEEK)
    (result,) = compare(before, after).fixes
    assert (result.verdict, result.runs, result.made_at) == ("worked", 24, at(13, -0.5))
    assert result.measured == pytest.approx(0.5, abs=0.01)


def test_a_gateway_that_stamps_a_job_after_each_run_does_not_hide_its_runs(tmp_path):
    stamp = {"updatedAtMs": (at(13, 23) + 20) * 1000, "chats": 8}
    (result,) = results(tmp_path, [FEWER_TOOLS], **ONE_TOOL, **stamp)
    assert (result.verdict, result.runs) == ("worked", 168)


def test_a_task_that_fires_only_in_an_open_chat_is_not_broken_for_having_no_runs(tmp_path):
    ticks = (task(at(0, n / 2), "Say hello", Step(say="Hello")) for n in range(48))
    records = (record | {"scheduledTaskId": "hello"} for record in claude_code.records(chat("loop", SONNET, *ticks)))
    put(tmp_path, "a/.claude/projects/p/loop.jsonl", json_lines(records))
    claude_code.write(tmp_path / "b", chat())
    before = audit(tmp_path / "a")
    watch = Watch(Subject.JOB, "hello", JobField.SCHEDULE)
    planned(before, fix(Measure.RUN_COUNT, 0.5, watch, scenarios=[before.scenarios[0].id], agent="claude-code"))
    assert outcome(*compare(before, audit(tmp_path / "b")).fixes) == ("too-few-runs", "job-unseen")


@pytest.mark.parametrize(
    ("crontab", "verdict"),
    [
        ("0 3 1 * * certbot renew\n", "broke-the-job"),
        ("0 * * * * cd ~/books && codex exec 'Count what is left in the store'\n", "too-few-runs"),
        (None, "too-few-runs"),
    ],
)
def test_a_crontab_line_that_is_not_found_has_not_worked(tmp_path, crontab, verdict):
    before = audit(write_stock_job(tmp_path))
    (job,) = before.scenarios
    watch = Watch(Subject.JOB, job.job.id, JobField.STATE)
    planned(before, fix(Measure.RUN_COUNT, 1, watch, scenarios=[job.id], agent="codex"))
    (tmp_path / "crontab.txt").unlink()
    if crontab:
        put(tmp_path, "crontab.txt", crontab)
    assert compare(before, audit(tmp_path, *NEXT_WEEK)).fixes[0].verdict == verdict


class TestFiles:
    RULES = "# Shop\n" + "A plain rule about the shop.\n" * 400
    PATH = Watch(Subject.FILE, "~/shop/CLAUDE.md")

    def shorten(self, name="shorten"):
        return fix(
            Measure.REQUEST_SIZE, 0.2, self.PATH, name=name, scenarios=[SHOP], agent="claude-code", per_request=2000
        )

    def weeks(self, home, text, fixes, **later):
        put(home, "shop/CLAUDE.md", self.RULES)
        before = planned(audit(write_coding(home, range(7))), *fixes)
        put(home, "shop/CLAUDE.md", text)
        return before, audit(write_coding(home, range(7, 14), **later), *NEXT_WEEK)

    @pytest.mark.parametrize(
        ("text", "later", "verdict", "why"),
        [
            ("# Shop\n", {"fixed": 8000}, "worked", "fell"),
            ("# Shop\n", {}, "no-effect", "same"),
            ("# Shop\n", {"fixed": 7000, "model": "claude-opus-4-6"}, "no-effect", "cost-rose"),
            (RULES[:-40], {"fixed": 8000}, "not-applied", "unchanged"),
            (RULES, {"fixed": 8000}, "not-applied", "unchanged"),
        ],
        ids=range(5),
    )
    def test_a_file_that_should_shrink(self, tmp_path, text, later, verdict, why):
        assert outcome(*compare(*self.weeks(tmp_path, text, [self.shorten()], **later)).fixes) == (verdict, why)

    def test_a_file_that_the_later_audit_did_not_load_is_not_taken_for_changed(self, tmp_path):
        before, after = self.weeks(tmp_path, self.RULES, [self.shorten()], project="blog", fixed=5000)
        after.setup["claude-code"].items[Subject.FILE].pop(self.PATH.name, None)
        assert outcome(*compare(before, after).fixes) == ("not-applied", "cannot-tell")

    def test_the_fix_that_auditui_made_explains_the_change_of_a_shared_file(self, tmp_path):
        before, after = self.weeks(tmp_path, "# Shop\n", [self.shorten("one"), self.shorten("two")], fixed=8000)
        after.applied = [Applied("two-0123", store.created(before) + 1)]
        assert [result.verdict for result in compare(before, after).fixes] == ["not-applied", "worked"]

    def test_a_fix_that_was_taken_back_by_hand_is_not_applied(self, tmp_path):
        before, after = self.weeks(tmp_path, self.RULES, [self.shorten()], fixed=8000)
        after.applied = [Applied("shorten-0123abcd", store.created(before) + 1)]
        assert compare(before, after).fixes[0].verdict == "not-applied"

    def test_a_fix_made_after_the_period_is_not_blamed_for_it(self, tmp_path):
        before, after = self.weeks(tmp_path, "# Shop\n", [self.shorten()])
        after.applied = [Applied("shorten-0123abcd", store.created(before) + 1)]
        assert outcome(*compare(before, after).fixes) == ("too-few-runs", "made-after-the-logs")

    def test_runs_that_both_audits_saw_prove_nothing(self, tmp_path):
        before, _ = self.weeks(tmp_path, "# Shop\n", [self.shorten()])
        assert outcome(*compare(before, audit(tmp_path)).fixes) == ("too-few-runs", "same-runs")

    def test_another_way_to_the_same_change_is_not_judged_as_well(self, tmp_path):
        before, after = self.weeks(tmp_path, "# Shop\n", [self.shorten("one")], fixed=8000)
        before.plan.alternatives = [self.shorten("two")]
        assert [result.check for result in compare(before, after).fixes] == ["one"]


def test_a_habit_is_not_credited_with_a_lighter_week(tmp_path):
    habit = fix(Measure.RUN_SIZE, 0.3, scenarios=[SHOP], agent="claude-code")
    before = planned(audit(write_coding(tmp_path, range(7), steps=9)), habit)
    after = audit(write_coding(tmp_path, [7 + n / 2 for n in range(13)]), *NEXT_WEEK)
    assert outcome(*compare(before, after).fixes) == ("not-applied", "habit-not-found")
    after.applied = [Applied(habit.id, store.created(before) + 1)]
    assert compare(before, after).fixes[0].verdict == "worked"


def test_a_heartbeat_that_has_not_beaten_since_does_not_make_its_fix_look_made(tmp_path):
    openclaw.write_files(tmp_path / "a", job_runs("heartbeat", silence, 48, 30), [])
    openclaw.write_files(tmp_path / "b", [chat("later", f"anthropic/{SONNET}", task(at(8)))], [])
    before = audit(tmp_path / "a")
    (beat,) = before.scenarios
    lighter = fix(Measure.RUN_SIZE, 0.5, Watch(Subject.JOB, beat.job.id, JobField.LIGHT), scenarios=[beat.id])
    after = audit(tmp_path / "b", *NEXT_WEEK)
    assert outcome(*compare(planned(before, lighter), after).fixes) == ("not-applied", "cannot-tell")
    after.applied = [Applied(lighter.id, store.created(before) + 1)]
    assert outcome(*compare(before, after).fixes) == ("too-few-runs", "job-unseen")
