"""Savings add up, whatever is switched on."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from auditui.checks import function_for
from auditui.model.answers import Answers
from auditui.plan.ranking import conflict
from auditui.run import run_audit
from tests.support.audits import bad_week, source

seeded = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))


@pytest.fixture
def audit(tmp_path):
    return run_audit(source(bad_week(tmp_path)))


def some_of(audit, data):
    return [audit.candidates[n] for n in data.draw(st.lists(st.integers(0, len(audit.candidates) - 1), unique=True))]


def saving(audit, candidates):
    changes = [change for candidate in candidates for change in candidate.proposal.changes]
    return audit.base.after(changes).saving_over(audit.base)[0]


@seeded
@given(data=st.data())
def test_one_more_fix_never_lowers_the_total_nor_takes_it_past_the_spend(audit, data):
    chosen = some_of(audit, data)
    fewer, more, spend = saving(audit, chosen[:-1]), saving(audit, chosen), audit.document.totals
    assert fewer.tokens <= more.tokens + 1 <= spend.tokens + 1
    assert fewer.cost <= more.cost + 1e-6 <= spend.cost + 1e-6
    assert saving(audit, [*reversed(chosen), *chosen]).cost == pytest.approx(more.cost, abs=1e-5)


@seeded
@given(data=st.data())
def test_under_any_answers_the_fixes_add_up_and_exclude_no_other(audit, data):
    rejected, chosen = ({each.fix.id for each in some_of(audit, data)} for _ in range(2))
    plan = audit.revised(Answers(rejected, chosen - rejected)).plan
    taken = [each for each in audit.candidates if each.fix.id in {fix.id for fix in plan.fixes}]
    assert sum(fix.saving.cost for fix in plan.fixes) == pytest.approx(plan.saving.cost, abs=1e-4)
    assert plan.saving.cost <= audit.document.totals.cost
    assert not any(conflict(one, other) for one in taken for other in taken)
    assert {fix.id for fix in plan.rejected} == rejected


def test_rejecting_the_script_brings_the_gentler_route_in(audit):
    def route(plan):
        return {fix.check for fix in plan.fixes if fix.group == "uptime-watch"}

    script = next(fix.id for fix in audit.plan.fixes if fix.group == "uptime-watch")
    assert route(audit.plan) == {"cron-needs-no-model"}
    assert "cron-without-precheck" in route(audit.revised(Answers(rejected={script})).plan)


def test_every_check_has_a_function_and_every_rule_a_check(audit):
    checks = audit.checklist.checks
    assert all(callable(function_for(name)) for name in checks)
    assert {number for rule in checks.values() for number in rule.rules} == set(range(1, 15))
    assert "error" not in {row.outcome for row in audit.document.checks}
