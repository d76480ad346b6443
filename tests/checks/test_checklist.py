"""The checks as a whole, on the logs of every agent."""

import pytest

from auditui.checks import CHECKS
from auditui.checks.checklist import load_checklist
from auditui.demo.script import Step
from auditui.model.errors import AuditError
from auditui.model.period import Period
from auditui.settings import Settings
from tests.checks.build import Chat, about, at, audit_of, found, install, job, week_of_tasks
from tests.support.audits import audit, chat, lines, task, write_settings
from tests.support.formats import MODELS, WRITERS


def test_the_checklist_and_the_code_name_the_same_checks_and_cover_every_rule():
    checklist = load_checklist(Settings())
    assert checklist.checks.keys() == CHECKS.keys()
    assert {number for entry in checklist.checks.values() for number in entry.rules} == set(range(1, 15))


@pytest.mark.parametrize("limits", [{"no-such-check": {"runs": 1}}, {"failing-job": {"no-such-limit": 1}}])
def test_a_limit_that_does_not_exist_is_an_error_that_names_it(limits):
    with pytest.raises(AuditError, match="no-such-"):
        load_checklist(Settings(limits=limits))


def audit_in(form, home, conversations):
    write_settings(f"prices: {{{MODELS[form]}: {{input: 10, output: 50, cache_read: 1}}}}")
    WRITERS[form](home, conversations)
    return audit(home)


@pytest.mark.parametrize("form", WRITERS)
def test_no_check_breaks_on_a_wasteful_week(tmp_path, form):
    steps = [Step("shell", "make test", lines(1000), think=900), *[Step("shell", "make deploy", "no", True)] * 5]
    turns = [task(at(0, hour), f"Fix part {hour}", *steps) for hour in (0, 0.5, 1, 9)]
    main = chat("main", MODELS[form], *turns, fixed=200_000, effort="high")
    helper = chat("helper", MODELS[form], task(at(0, 0.01), kind="subagent"), parent="main", fixed=40_000)
    outcomes = {row.id: row.outcome for row in audit_in(form, tmp_path, [main, helper]).checks}
    assert [name for name, outcome in outcomes.items() if outcome == "error"] == []
    assert outcomes["repeated-calls"] == outcomes["cache-loss"] == "finding"


@pytest.mark.parametrize("form", WRITERS)
def test_a_healthy_week_gets_no_plan_and_only_the_price_of_a_smaller_model(tmp_path, form):
    def research(day):
        steps = (Step("shell", f"cat docs/{day}/part{n}.md", lines(60 + n, f"part{n}"), think=40) for n in range(6))
        return chat(f"day-{day}", MODELS[form], task(at(day), f"Review how module {day} handles retries", *steps))

    document = audit_in(form, tmp_path, [research(day) for day in range(7)])
    assert {finding.check for finding in document.findings} <= {"smaller-model"}
    assert document.plan.fixes == []


def test_what_cannot_be_checked_is_not_passed():
    def outcomes(*installs):
        checks = {row.id: row.outcome for row in audit_of(*installs).document.checks}
        return checks["repeated-calls"], checks["failing-job"], checks["oversized-context"]

    assert outcomes(install([])) == ("missing data", "missing data", "not applicable")
    assert outcomes(install(week_of_tasks())) == ("pass", "not applicable", "not applicable")
    assert outcomes(install(week_of_tasks(), job(), missing_projects=1)) == ("pass", "missing data", "missing data")
    assert outcomes(install(week_of_tasks()), install([], agent="codex"))[0] == "missing data"


def test_a_short_period_is_no_baseline():
    document = audit_of(install(week_of_tasks()), period=Period(at(0, 0), at(2, 0))).document
    assert [finding.subject for finding in found(document, "daily-budget")] == ["baseline"]


def test_the_closer_look_at_a_run_names_what_made_its_prompt_jump():
    costly = Chat(at(1)).ask().call("make test", 20_000).read("a.py").reply()
    looked_at = audit_of(install([*week_of_tasks(), costly]))
    (run,) = looked_at.runs(looked_at.document.scenarios[0].id, 1)
    assert (run.requests, run.calls, run.spend.cost) == (3, 2, about(0.105 + 0.216 + 0.0401))
    requests = looked_at.requests(run.place, 10)
    assert [(request.jump, request.cause) for request in requests] == [(0, ""), (20_100, "make test"), (500, "")]


def test_each_request_of_a_run_shows_what_it_carries_from_its_own_session():
    costly = Chat(at(3)).ask().call("make test", 20_000).reply().ask().call("ls", 30_000).reply()
    looked_at = audit_of(install([*week_of_tasks(), costly]))
    (run,) = looked_at.runs(looked_at.document.scenarios[0].id, 1)
    requests = looked_at.requests(run.place, 10)
    assert [request.parts["tool_results"] for request in requests] == [20_000, 50_000]
    assert [request.parts["system"] for request in requests] == [10_000, 10_000]
    assert [sum(request.parts.values()) for request in requests] == [request.prompt for request in requests]


def test_a_rule_passes_when_its_checks_that_apply_pass():
    rules = audit_of(install(week_of_tasks())).document.rules
    assert {rule.number: rule.outcome for rule in rules if rule.number in (9, 12)} == {9: "pass", 12: "not applicable"}
