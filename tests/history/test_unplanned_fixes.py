"""Fixes that were outside the plan, that share one fall, or whose job left the crontab."""

from auditui.history import store
from auditui.history.compare import compare
from auditui.model.fixes import Plan
from auditui.model.snapshot import Applied
from auditui.model.targets import JobField, Measure, Subject, Watch
from tests.history.homes import NEXT_WEEK, TOOLS, first_week, fix, second_week, write_coding, write_stock_job
from tests.support.audits import audit

TOOL_LIST = Watch(Subject.JOB, "digest", JobField.TOOLS)
FEWER_TOOLS = fix(Measure.TOOL_SCHEMAS, 0.75, TOOL_LIST, name="fewer-tools")
OTHER_TOOLS = fix(Measure.TOOL_SCHEMAS, 0.5, TOOL_LIST, name="other-tools")
SLOWER = fix(Measure.RUN_COUNT, 0.5, Watch(Subject.JOB, "digest", JobField.SCHEDULE), name="slower")
ONE_TOOL = {"payload": {"toolsAllow": ["exec"]}, "tools": TOOLS[:1]}


def judged(tmp_path, plan, applied=(), **week):
    before = first_week(tmp_path / "a")
    before.plan = plan
    after = second_week(tmp_path / "b", **week)
    after.applied = [Applied(each.id, store.created(before) + 1) for each in applied]
    return {result.check: (result.verdict, result.shared_with) for result in compare(before, after).fixes}


def test_a_fix_outside_the_plan_is_judged_only_when_it_was_made(tmp_path):
    plan = Plan(alternatives=[FEWER_TOOLS, SLOWER])
    assert judged(tmp_path, plan, **ONE_TOOL) == {"fewer-tools": ("worked", 0)}


def test_it_gets_no_credit_for_a_change_that_a_planned_fix_explains(tmp_path):
    plan = Plan(fixes=[FEWER_TOOLS], alternatives=[OTHER_TOOLS])
    assert judged(tmp_path, plan, **ONE_TOOL) == {"fewer-tools": ("worked", 0)}


def test_two_fixes_with_one_measure_share_their_fall_and_a_third_does_not(tmp_path):
    plan = Plan(fixes=[FEWER_TOOLS, SLOWER], alternatives=[OTHER_TOOLS])
    results = judged(tmp_path, plan, applied=[FEWER_TOOLS, OTHER_TOOLS], runs=84, minutes=120, **ONE_TOOL)
    assert results == {"fewer-tools": ("worked", 1), "other-tools": ("worked", 1), "slower": ("worked", 0)}


def test_a_line_that_left_the_crontab_is_broken_unless_auditui_replaced_it(tmp_path):
    before = audit(write_stock_job(tmp_path / "a"))
    (row,) = before.scenarios
    watch = Watch(Subject.JOB, row.job.id, JobField.STATE)
    script = fix(Measure.RUN_COUNT, 1, watch, scenarios=[row.id], agent="codex")
    before.plan = Plan(fixes=[script])
    home = write_coding(write_stock_job(tmp_path / "b", -14), range(7, 14))
    (home / "crontab.txt").write_text("0 * * * * sh ~/stock.sh\n")
    after = audit(home, *NEXT_WEEK)
    assert [result.verdict for result in compare(before, after).fixes] == ["broke-the-job"]
    after.applied = [Applied(script.id, store.created(before) + 1)]
    assert [result.verdict for result in compare(before, after).fixes] == ["too-few-runs"]
