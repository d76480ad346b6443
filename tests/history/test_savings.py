"""What a fix is credited with, on weeks whose numbers can be worked out by hand.

A job runs 42 times a week. A run is two requests: 20,700 tokens for $0.125, and its tool definitions twice, once
uncached and once from the cache, which is $11 a million of them.
"""

import pytest

from auditui.demo.script import iso
from auditui.history import store
from auditui.history.compare import compare
from auditui.model.amounts import Amount
from auditui.model.fixes import Plan
from auditui.model.period import Period
from auditui.model.snapshot import Applied, ItemSnapshot
from auditui.model.targets import JobField, Measure, Subject, Watch
from auditui.wording import say
from tests.checks.build import FLAGSHIP, Chat, about, at, audit_of, install, task
from tests.history.homes import JOB, fix, planned
from tests.history.weeks import RUNS, week

REPORT = "openclaw:cron:report"
SERVER = Watch(Subject.SERVER, "tickets")
SETTING = Watch(Subject.SETTING, "ceiling")
FILE = Watch(Subject.FILE, "~/shop/AGENTS.md")


def made(fixes, before=None, **later):
    """The results of fixes that auditui made between two weeks."""
    earlier = planned(week(**before or {}), *fixes)
    earlier.created = iso(at(6, 23))
    after = week(7, **later)
    after.applied = [Applied(each.id, store.created(earlier)) for each in fixes]
    return compare(earlier, after).fixes


def fewer_tools(share=0.5, **fields):
    return fix(Measure.TOOL_SCHEMAS, share, SERVER, **fields)


def saved(result):
    return result.saved.tokens, result.saved.cost


def roughly(*numbers):
    """A week is scaled from the hours that the logs span."""
    return pytest.approx(numbers, rel=0.005)


def outcome(result):
    return result.verdict, result.why


@pytest.mark.parametrize(
    ("tools", "verdict"),
    [
        (11_100, "worse"),
        (10_900, "no-effect"),
        (9100, "no-effect"),
        (8900, "partly"),
        (6600, "partly"),
        (6400, "worked"),
    ],
)
def test_a_fifth_of_the_promised_fall_is_partly_and_seven_tenths_worked(tools, verdict):
    (result,) = made([fewer_tools()], tools=tools)
    assert (result.verdict, result.measured) == (verdict, about(1 - tools / 10_000))
    assert (result.saved.tokens > 0) == (verdict in ("partly", "worked"))


def test_a_result_holds_the_measure_before_and_after_and_the_change_in_cost():
    (result,) = made([fewer_tools()], tools=4000)
    assert (result.before, result.after, result.runs, result.is_per_task) == (10_000, 4000, RUNS, False)
    assert result.cost_change == about(-0.066 / 0.235)


def test_tokens_from_the_fixed_prompt_are_saved_at_their_own_price():
    promise = Amount(1_000_000, 5.5, weight=5.5)
    (result,) = made([fewer_tools(weekly_saving=promise)], tools=4000)
    assert saved(result) == roughly(RUNS * 12_000, RUNS * 0.066)


def test_a_fall_is_divided_as_the_predictions_are():
    large, small = made([fewer_tools(0.45, name="large"), fewer_tools(0.15, name="small")], tools=4000)
    assert (large.saved.tokens, small.saved.tokens) == roughly(RUNS * 9000, RUNS * 3000)
    assert (large.saved.cost, small.saved.cost) == roughly(RUNS * 0.0495, RUNS * 0.0165)


def test_no_more_is_saved_than_the_bill_fell():
    """The definitions lost 12,000 tokens a run, and the result gained 4,000, for $0.04."""
    (result,) = made([fewer_tools()], tools=4000, result=4400)
    assert saved(result) == roughly(RUNS * 8000, RUNS * 0.026)


def test_a_fix_gets_none_of_a_fall_that_its_measure_does_not_show():
    promise = Amount(1_000_000, 5.5, weight=5.5)
    (result,) = made([fewer_tools(weekly_saving=promise)], {"result": 20_400}, tools=4000)
    assert saved(result) == roughly(RUNS * 12_000, RUNS * 0.066)


def test_a_cheaper_model_saves_money_and_no_tokens():
    cheaper = fix(Measure.LIST_PRICE, 0.5, SETTING)
    (result,) = made([cheaper], {"model": FLAGSHIP}, model="openai/gpt-5.6-terra", tools=4000)
    assert (result.verdict, result.measured) == ("worked", 0.5)
    assert saved(result) == roughly(0, RUNS * 0.235 / 2)


@pytest.mark.parametrize("measure", [Measure.TOOL_SCHEMAS, Measure.RUN_SIZE])
def test_each_job_is_credited_by_itself_and_one_that_grew_saves_nothing(measure):
    both = fix(measure, 0.1, SERVER, scenarios=[JOB, REPORT])
    (result,) = made([both], {"report_tools": 2000}, tools=4000, report_tools=3000)
    assert saved(result) == roughly(RUNS * 12_000, RUNS * 0.066)


def test_a_setting_is_blamed_for_the_job_that_it_broke_and_not_for_one_that_failed_before():
    (broke,) = made([fewer_tools()], tools=4000, failed=range(RUNS))
    assert (*outcome(broke), broke.job) == ("broke-the-job", "job-fails", "digest")
    (innocent,) = made([fewer_tools()], {"failed": range(RUNS)}, tools=4000, failed=range(RUNS))
    assert outcome(innocent) == ("worked", "fell")


def by_hand(watch, old, new, *, tools=4000, plan=None, is_comparable=True):
    """The results when the set-up had `old` for this change, and then `new`. None is for what was not loaded."""
    before = week()
    before.plan = plan or Plan(fixes=[fix(Measure.TOOL_SCHEMAS, 0.5, watch, per_request=1000)])
    before.setup["openclaw"].is_comparable = is_comparable
    after = week(7, tools)
    for document, item in ((before, old), (after, new)):
        document.setup["openclaw"].items[watch.subject] = {watch.name: item} if item else {}
    return compare(before, after).fixes


@pytest.mark.parametrize(
    ("watch", "old", "new", "with_a_fall", "without"),
    [
        (SETTING, ItemSnapshot(digest="a"), ItemSnapshot(digest="a"), "unchanged", "unchanged"),
        (SETTING, ItemSnapshot(digest="a"), ItemSnapshot(digest="b"), "fell", "same"),
        (SETTING, None, ItemSnapshot(digest="b"), "fell", "cannot-tell"),
        (SERVER, ItemSnapshot(projects="a"), ItemSnapshot(projects="a"), "unchanged", "unchanged"),
        (SERVER, ItemSnapshot(projects="a"), ItemSnapshot(projects="b"), "fell", "cannot-tell"),
        (SERVER, ItemSnapshot(), ItemSnapshot(projects="b"), "unchanged", "unchanged"),
        (SERVER, ItemSnapshot(), None, "fell", "cannot-tell"),
        (FILE, ItemSnapshot(9000), ItemSnapshot(8350), "unchanged", "unchanged"),
        (FILE, ItemSnapshot(9000), ItemSnapshot(8150), "fell", "same"),
    ],
)
def test_a_change_that_the_set_up_only_hints_at_is_believed_with_a_fall(watch, old, new, with_a_fall, without):
    assert [result.why for result in by_hand(watch, old, new)] == [with_a_fall]
    assert [result.why for result in by_hand(watch, old, new, tools=10_000)] == [without]


@pytest.mark.parametrize(("edited", "why"), [(at(3), "unchanged"), (at(7, 0), "cannot-tell"), (0, "cannot-tell")])
def test_a_digest_from_an_older_version_proves_no_change(edited, why):
    (result,) = by_hand(
        SETTING, ItemSnapshot(digest="a"), ItemSnapshot(digest="b", edited=edited), tools=10_000, is_comparable=False
    )
    assert outcome(result) == ("not-applied", why)


@pytest.mark.parametrize(
    ("in_the_plan", "tools", "judged"),
    [
        ([], 4000, ["beside"]),
        ([], 10_000, []),
        ([fewer_tools(name="planned")], 4000, ["planned"]),
        ([fix(Measure.OUTPUT, 0.5, SETTING, name="planned")], 4000, ["planned", "beside"]),
    ],
)
def test_a_fix_beside_the_plan_that_only_looks_made_needs_a_fall_of_its_own(in_the_plan, tools, judged):
    plan = Plan(fixes=in_the_plan, alternatives=[fewer_tools(name="beside")])
    assert [result.check for result in by_hand(SERVER, ItemSnapshot(), None, tools=tools, plan=plan)] == judged


def test_a_fix_beside_the_plan_is_judged_when_the_plan_changes_something_else():
    beside = fix(Measure.TOOL_SCHEMAS, 0.5, SETTING, name="beside")
    plan = Plan(fixes=[fix(Measure.RUN_COUNT, 1, Watch(Subject.JOB, "digest", JobField.GATE))], alternatives=[beside])
    results = by_hand(SETTING, ItemSnapshot(digest="a"), ItemSnapshot(digest="b"), plan=plan)
    assert [result.verdict for result in results] == ["not-applied", "worked"]


def test_a_habit_is_told_whether_the_audit_finds_it_again():
    habits = [fix(Measure.RUN_SIZE, 0.3, name=check) for check in ("cron-without-precheck", "stale-session")]
    results = compare(planned(week(), *habits), week(7)).fixes
    assert [result.why for result in results] == ["habit-found-again", "habit-not-found"]


@pytest.mark.parametrize(("day", "why"), [(5, "same-runs"), (6, "fell")])
def test_periods_may_share_a_day_and_no_more(day, why):
    before = planned(week(), fewer_tools())
    after = week(day, 4000)
    after.applied = [Applied(fewer_tools().id, store.created(before))]
    assert compare(before, after).fixes[0].why == why


def test_a_result_carries_the_fixs_promise_and_says_in_words_what_was_measured():
    before = week()
    before.plan = Plan(fixes=[fewer_tools(name="planned")], alternatives=[fewer_tools(0.2, name="beside")])
    after = week(7, 4000)
    after.applied = [Applied(each.id, store.created(before)) for each in before.plan.all_fixes]
    results = compare(before, after).fixes
    assert [(each.title, each.predicted, each.is_in_plan) for each in results] == [
        ("planned", 0.5, True),
        ("beside", 0.2, False),
    ]
    result = results[0]
    assert (result.agent, result.subject, result.planned) == ("openclaw", "planned", before.created)
    assert (result.measure, result.reason) == (say("measure.tool_schemas"), say("reason.fell", runs=RUNS))


def test_a_record_from_before_the_audit_is_of_an_earlier_fix():
    before = planned(week(), fix(Measure.TOOL_SCHEMAS, 0.5))
    after = week(7, 4000)
    after.applied = [Applied(before.plan.fixes[0].id, store.created(before) - 1)]
    assert compare(before, after).fixes[0].verdict == "not-applied"


def test_a_fix_of_two_files_counts_as_made_when_one_lost_its_part():
    other = Watch(Subject.FILE, "~/shop/SOUL.md")
    before = planned(week(), fix(Measure.TOOL_SCHEMAS, 0.5, other, FILE, per_request=1000))
    after = week(7, 4000)
    before.setup["openclaw"].items[Subject.FILE] = {other.name: ItemSnapshot(9000), FILE.name: ItemSnapshot(9000)}
    after.setup["openclaw"].items[Subject.FILE] = {other.name: ItemSnapshot(9000), FILE.name: ItemSnapshot(8500)}
    assert compare(before, after).fixes[0].verdict == "worked"


def test_a_fix_of_the_whole_size_gets_what_a_fix_of_one_part_leaves():
    """A run lost 12,000 tokens of definitions and 3,000 of its result."""
    whole, part = made([fix(Measure.RUN_SIZE, 0.1, SETTING, name="whole"), fewer_tools()], {"result": 3400}, tools=4000)
    assert (whole.saved.tokens, part.saved.tokens) == roughly(RUNS * 3000, RUNS * 12_000)


def test_no_more_tokens_are_saved_than_the_bill_fell_when_the_job_also_runs_more_often():
    before = planned(week(), fewer_tools())
    after = week(7, 0)
    before.setup["openclaw"].jobs["digest"].runs_per_week = 35
    before.scenarios[0].weekly_runs = 35
    (result,) = compare(before, after).fixes
    assert result.saved.tokens == pytest.approx(RUNS * (40_700 - 20_700 * 42 / 35), rel=0.005)


def test_a_delivery_that_was_mended_does_not_excuse_a_job_that_is_gone():
    mend = fix(Measure.RUN_COUNT, 0, Watch(Subject.JOB, "digest", JobField.DELIVERY), name="failing-job")
    after = week(7)
    after.setup["openclaw"].jobs.clear()
    assert outcome(*compare(planned(week(), mend), after).fixes) == ("broke-the-job", "job-gone")


@pytest.mark.parametrize(("failed", "verdict"), [(range(0, 42, 2), "broke-the-job"), (range(0, 40, 2), "worked")])
def test_a_job_fails_from_half_of_its_runs(failed, verdict):
    (result,) = made([fewer_tools()], tools=4000, failed=failed)
    assert result.verdict == verdict


@pytest.mark.parametrize(("failed", "verdict"), [(range(39, 42), "broke-the-job"), (range(40, 42), "worked")])
def test_a_job_fails_from_its_last_three_runs(failed, verdict):
    (result,) = made([fewer_tools()], tools=4000, failed=failed)
    assert result.verdict == verdict


@pytest.mark.parametrize(
    ("measure", "changes", "enough"),
    [(Measure.TOOL_SCHEMAS, [SERVER], 1), (Measure.RUN_SIZE, [SERVER], 2), (Measure.RUN_SIZE, [], 10)],
    ids=["a fixed size", "a size that varies", "a habit"],
)
def test_how_many_runs_a_verdict_takes(measure, changes, enough):
    verdicts = [
        made([fix(measure, 0.1, *changes)], tools=4000, count=count)[0].verdict for count in (enough - 1, enough)
    ]
    assert verdicts == ["too-few-runs", "worked"]


def test_a_chore_is_counted_for_each_task_that_sets_it_off():
    def week_of(day, tasks, chores):
        chats = [task(day + number / 2) for number in range(tasks)]
        chats += [Chat(chat.time, parent=chat.id).ask(name="review").reply() for chat in chats[:chores]]
        return audit_of(install(chats), period=Period(at(day, 0), at(day + 7, 0))).document

    before = week_of(0, 12, 12)
    (chore,) = (row for row in before.scenarios if row.parent)
    stop = fix(Measure.RUN_COUNT, 1, SETTING, scenarios=[chore.id], agent="claude-code")
    (result,) = compare(planned(before, stop), week_of(7, 8, 2)).fixes
    assert (result.is_per_task, result.before, result.after, result.runs) == (True, 1, 0.25, 8)
    assert (result.verdict, result.saved.cost) == ("worked", about(9 * 0.105))


def with_messages(sent, before=range(RUNS)):
    own = fix(Measure.TOOL_SCHEMAS, 0.5, Watch(Subject.JOB, "digest", JobField.TOOLS), SERVER)
    (result,) = made([own], {"news": before}, tools=4000, news=sent)
    return result


@pytest.mark.parametrize(
    ("before", "sent", "is_broken"),
    [
        (range(4), (), True),
        (range(2), (), False),
        (range(RUNS), range(22), True),
        (range(RUNS), range(26), False),
        (range(0, RUNS, 3), range(22), False),
    ],
    ids=["four expected", "two expected", "silent for three days", "for less", "it seldom had news"],
)
def test_a_job_has_fallen_silent_only_where_its_earlier_rate_gives_messages(before, sent, is_broken):
    assert (with_messages(sent, before).why == "no-messages") == is_broken


@pytest.mark.parametrize(("sent", "is_worse"), [(range(2, RUNS, 2), True), (range(20, RUNS), False)])
def test_under_half_of_the_expected_messages_is_worse(sent, is_worse):
    messages = with_messages(sent).messages
    assert (messages.before, messages.after, messages.is_worse) == (RUNS, len(sent), is_worse)
    assert messages.expected == pytest.approx(RUNS, rel=0.03)


@pytest.mark.parametrize(
    ("before", "after", "is_broken"),
    [((), range(21), True), ((), range(20), False), (range(21), range(21), False)],
    ids=["half are lost", "fewer", "as before"],
)
def test_delivery_is_broken_once_half_of_the_answers_are_newly_lost(before, after, is_broken):
    everything = range(RUNS)
    (result,) = made([fewer_tools()], {"news": everything, "lost": before}, tools=4000, news=everything, lost=after)
    assert (result.why == "delivery-fails") == is_broken
