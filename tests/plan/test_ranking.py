"""Which fixes enter the plan, in which order, and what the user's answers change."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from auditui.checks import CHECKS
from auditui.model.answers import Answers, NeverTouch
from auditui.model.fixes import Standing
from auditui.model.setup import Layer, Server, Traits
from auditui.model.usage import Action
from auditui.plan import offers
from tests.checks.build import (
    FLAGSHIP,
    Chat,
    about,
    at,
    audit_of,
    found,
    install,
    job,
    job_report,
    newsy,
    offered,
    report,
    runs_of,
    saved,
    schema,
    task,
    the_fix,
    week_of_tasks,
    why_not,
)
from tests.support.audits import comparable

PRECHECK = "cron-without-precheck"
SLOWER = "cron-too-frequent"
SERVERS = {"tickets": Server("tickets", "~/.claude.json")}


def checks_of(fixes):
    return [fix.check for fix in fixes]


def with_idle_server(tokens=5000, **chat):
    return install(week_of_tasks(pieces=(schema("open", tokens, "tickets"),), **chat), servers=SERVERS)


@pytest.fixture
def monitor():
    """48 quiet runs, half an hour apart. A pre-check spares 45 of them, and a slower schedule every other."""
    watch = job(minutes=30)
    return audit_of(install(runs_of(watch, runs=48), watch, agent="openclaw"))


def test_of_two_routes_only_the_better_is_planned(monitor):
    plan = monitor.document.plan
    (best,) = plan.fixes
    (other,) = plan.alternatives
    assert (best.check, other.check, other.standing) == (PRECHECK, SLOWER, Standing.OTHER_ROUTE)
    assert (best.excludes, other.excludes) == ([other.id], [best.id])
    assert (best.saving.cost, other.saving.cost) == about((45 * 0.125, 24 * 0.125))
    assert (plan.saving.cost, plan.weekly_saving.cost) == about((45 * 0.125, 7 * 45 * 0.125))
    assert (plan.weekly_after.cost, plan.weekly_share, plan.minutes) == about((7 * 3 * 0.125, 45 / 48, 3))


def test_rejecting_the_better_route_brings_the_other_in(monitor):
    best = the_fix(monitor.document, PRECHECK)
    plan = monitor.revised(Answers(rejected={best.id})).document.plan
    assert (checks_of(plan.fixes), checks_of(plan.rejected), plan.alternatives) == ([SLOWER], [PRECHECK], [])
    assert (plan.saving.cost, plan.rejected[0].saving.cost) == about((24 * 0.125, 45 * 0.125))
    assert checks_of(monitor.document.plan.fixes) == [PRECHECK]


def test_a_chosen_route_shuts_out_a_better_one(monitor):
    slower = the_fix(monitor.document, SLOWER)
    plan = monitor.revised(Answers(chosen={slower.id})).document.plan
    assert [(fix.check, fix.is_answered) for fix in plan.fixes] == [(SLOWER, True)]
    assert checks_of(plan.alternatives) == [PRECHECK]


def test_a_chosen_value_is_priced_as_its_choice_said(monitor):
    slower = the_fix(monitor.document, SLOWER)
    assert [choice.value for choice in slower.choices] == [60, 120, 240]
    assert [choice.weekly_saving.cost for choice in slower.choices] == about([21, 31.5, 36.75])
    assert [choice.max_delay_minutes for choice in slower.choices] == [60, 120, 240]
    (fix,) = monitor.revised(Answers(chosen={slower.id}, values={slower.id: 120})).document.plan.fixes
    assert (fix.id, fix.value, fix.max_delay_minutes) == (slower.id, 120, 120)
    assert fix.weekly_saving.cost == about(31.5)


def test_a_fix_comes_back_when_a_value_that_withdrew_it_is_given_up():
    chat = Chat().ask()
    for number in range(60):
        chat.read(f"part{number}.py", 10_000)
    layers = [Layer("~/.claude/settings.json", {"autoCompactWindow": 283_000})]
    first = audit_of(install([chat.reply()], layers=layers))
    fix = the_fix(first.document, "long-context")
    already_set = first.revised(Answers(values={fix.id: 250_000}))
    assert offered(already_set.document, "long-context") == []
    assert the_fix(already_set.revised(Answers()).document, "long-context") == fix


def test_the_larger_fix_comes_first_and_the_next_gets_what_is_left():
    watch = job()
    runs = runs_of(watch, pieces=(schema("canvas", 5000),))
    runs[0].runs[0].silent = False
    plan = report(runs, watch).plan
    assert checks_of(plan.fixes) == [PRECHECK, "cron-full-toolset"]
    assert [fix.saving.cost for fix in plan.fixes] == about([21 * 0.18, 3 * 0.055])


def test_a_trade_off_stays_outside_the_total_and_is_priced_on_top_of_it():
    audit = audit_of(with_idle_server(model="gpt-5.5"))
    smaller = the_fix(audit.document, "smaller-model")
    assert audit.document.plan.open_choices == [smaller]
    assert (audit.document.plan.saving.cost, smaller.saving.cost) == about((7 * 0.055, 7 * 0.125 / 2))
    assert audit.revised(Answers(chosen={smaller.id})).document.plan.saving.cost == about(7 * (0.055 + 0.125 / 2))


def test_a_question_enters_the_total_only_when_it_is_answered():
    watch = job(prompt="Tell me when an invoice is overdue.")
    audit = audit_of(install(runs_of(watch), watch, agent="openclaw"))
    question = the_fix(audit.document, PRECHECK)
    assert (question.standing, audit.document.plan.saving.cost) == (Standing.QUESTION, 0)
    assert audit.revised(Answers(chosen={question.id})).document.plan.saving.cost == about(21 * 0.125)


def test_a_habit_claims_only_what_no_setting_saves():
    def loop(day):
        chat = Chat(at(day), pieces=(schema("open", 2000, "tickets"),)).ask()
        for _ in range(42):
            chat.call("deploy status", result="pending")
        return chat.reply()

    plan = report([loop(day) for day in range(7)], servers=SERVERS).plan
    assert checks_of(plan.fixes) == ["repeated-calls", "unused-tools"]
    assert plan.fixes[1].saving.tokens == 7 * 43 * 2000


@pytest.mark.parametrize(
    ("floors", "standing"),
    [
        ({"fix_share": 0.30}, Standing.PLANNED),
        ({"fix_share": 0.31}, Standing.SMALL),
        ({"fix_dollars_a_week": 0.38}, Standing.PLANNED),
        ({"fix_dollars_a_week": 0.39}, Standing.SMALL),
    ],
)
def test_a_fix_below_a_floor_is_planned_only_when_it_is_chosen(floors, standing):
    audit = audit_of(with_idle_server(), limits={"floors": floors})  # $0.385 of $1.26
    fix = the_fix(audit.document, "unused-tools")
    assert (fix.standing, fix.saving.cost) == (standing, about(0.385))
    assert audit.revised(Answers(chosen={fix.id})).document.plan.saving.cost == about(0.385)


@pytest.mark.parametrize(("tokens", "findings"), [(15, 0), (30, 1)])
def test_a_finding_under_a_five_hundredth_of_the_bill_is_not_listed(tokens, findings):
    assert len(found(audit_of(with_idle_server(tokens)).document, "unused-tools")) == findings


def test_a_fix_that_pays_as_expected_and_loses_at_worst_is_withheld():
    """Five misses lose 51,000 tokens, which is $0.969 at most. 103,500 tokens cost $0.776 more to write."""
    chat = Chat(pays_to_write=True)
    for _ in range(6):
        chat.ask(after=30).reply()
    document = report([chat, Chat(at(1), 42_000, pays_to_write=True).ask().reply()])
    assert found(document, "cache-loss")[0].at_stake.cost == about(0.9 * 0.969 - 0.77625)
    assert "could cost more" in why_not(document, "cache-loss")


def test_a_protected_job_or_file_gets_no_fix():
    document = job_report(job(), answers=Answers(never_touch=NeverTouch(jobs={"watch"})))
    assert "never to be touched" in why_not(document, PRECHECK)
    document = audit_of(with_idle_server(), never_touch=NeverTouch(files={"~/.claude/settings.json"})).document
    assert "never to be touched" in why_not(document, "unused-tools")


def test_a_setting_that_reaches_a_job_names_it_and_yields_to_its_protection():
    digest = job("digest")
    chats = [*week_of_tasks(pieces=(schema("open", 5000, "tickets"),)), *runs_of(digest, newsy)]
    audit = audit_of(install(chats, digest, servers=SERVERS))
    assert "digest" in the_fix(audit.document, "unused-tools").question
    protected = audit.revised(Answers(never_touch=NeverTouch(jobs={"digest"})))
    assert "would also hold for `digest`" in why_not(protected.document, "unused-tools")


def test_a_fix_says_what_it_rests_on_and_how_far_its_measure_falls():
    fix = the_fix(audit_of(with_idle_server()).document, "unused-tools")
    assert (fix.basis, fix.safety, fix.range, fix.runs_seen, fix.by_hand) == ("measured", "ask", None, 7, False)
    assert (saved(fix), fix.target.share) == (about((70_000, 0.385)), 1)
    assert list(fix.files) == ["~/.claude/settings.json"]


def test_a_week_from_one_day_of_runs_is_labelled_as_an_estimate(monitor):
    fix = the_fix(monitor.document, PRECHECK)
    assert (fix.basis, fix.job, fix.by_hand, fix.target.share) == ("estimated", "watch", True, 45 / 48)
    assert "projected from" in fix.assumption


def test_ids_stay_the_same_and_never_collide(monkeypatch):
    monkeypatch.setattr(offers, "digest", lambda text: f"00000000{text}")
    ids = offers.FixIds()
    owners = [("one", "a"), ("one", "b"), ("two", "a")]
    given_out = [ids.of("check", *owner) for owner in owners]
    assert given_out[0] == "check-00000000"
    assert len(set(given_out)) == 3
    assert [ids.of("check", *owner) for owner in owners] == given_out


def test_the_same_job_on_two_installs_gets_two_fixes():
    jobs = {"home": job(), "work": job()}
    installs = [install(runs_of(own), own, agent="openclaw", label=label) for label, own in jobs.items()]
    plan = audit_of(*installs).document.plan
    assert len({fix.id for fix in plan.fixes}) == 2
    assert plan.saving.cost == about(2 * 21 * 0.125)


def test_a_broken_check_is_reported_without_its_message_and_ends_nothing(monkeypatch):
    audit = audit_of(with_idle_server())
    monkeypatch.setitem(CHECKS, "large-tool-results", lambda scope, entry: {}["private words"])
    document = audit.revised(Answers(cap_chars=100)).document
    (row,) = (row for row in document.checks if row.outcome == "error")
    assert row.id == "large-tool-results"
    assert "private words" not in repr(row)
    assert checks_of(document.plan.fixes) == ["unused-tools"]
    assert {rule.number: rule.outcome for rule in document.rules if rule.number in (7, 8)} == {7: "finding", 8: "error"}


@pytest.fixture
def mixed_home():
    watch = job(minutes=30)
    gateway = install(runs_of(watch, runs=24, model=FLAGSHIP), watch, agent="openclaw")
    chats = [task(day, pieces=(schema("open", 5000, "tickets"),)) for day in range(3)]
    chats += [Chat(at(day)).ask().call("make", 20_000).reply() for day in range(3)]
    installs = [gateway, install(chats, servers=SERVERS, traits=Traits(caps={Action.SHELL: "shell"}))]
    return installs, audit_of(*installs)


def answers_to(document):
    ids = st.sets(st.sampled_from([fix.id for fix in document.plan.all_fixes]), max_size=3)
    choices = {fix.id: [choice.value for choice in fix.choices] for fix in document.plan.all_fixes if fix.choices}
    return st.builds(
        Answers,
        rejected=ids,
        chosen=ids,
        values=st.fixed_dictionaries({}, optional={name: st.sampled_from(own) for name, own in choices.items()}),
        servers=st.dictionaries(st.just(document.servers[0].id), st.booleans()),
        cap_chars=st.sampled_from([0, 4000]),
        never_touch=st.sampled_from([NeverTouch(), NeverTouch(jobs={"watch"}), NeverTouch(servers={"tickets"})]),
    )


@settings(derandomize=True, database=None, deadline=None, max_examples=12, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_a_revised_audit_equals_a_fresh_one_and_its_plan_adds_up(mixed_home, data):
    installs, audit = mixed_home
    earlier = data.draw(answers_to(audit.document))
    answers = data.draw(answers_to(audit.document))
    document = audit.revised(earlier).revised(answers).document
    assert comparable(document) == comparable(audit_of(*installs, answers=answers).document)
    plan = document.plan
    planned = {fix.id for fix in plan.fixes}
    assert plan.weekly_saving.cost + plan.weekly_after.cost == about(document.weekly.cost)
    assert planned.isdisjoint(answers.rejected)
    assert all(planned.isdisjoint(fix.excludes) for fix in plan.fixes)


def test_each_choice_has_its_label_and_its_own_range():
    fix = the_fix(report(week_of_tasks(model="gpt-5.5")), "smaller-model")
    assert (fix.range.weekly_low.cost, fix.range.weekly_high.cost) == about((0.35 * 0.875, 0.5 * 0.875))
    assert [choice.range.weekly_low.cost for choice in fix.choices] == about([0.35 * 0.875, 0.87 * 0.875])
    assert all(choice.value in choice.label for choice in fix.choices)


def test_a_value_that_could_lose_is_no_choice():
    """A cap of 8,000 characters would have the two files read in further steps. The larger caps leave them whole."""
    chat = Chat(fixed=90_000).ask().call("make test", 20_000).call("cat a.py", 3900).call("cat b.py", 3900).reply()
    fix = the_fix(report([chat], traits=Traits(caps={Action.SHELL: "shell"})), "large-tool-results")
    assert (fix.value, [choice.value for choice in fix.choices]) == (16_000, [16_000, 32_000])


def test_a_fix_that_is_small_so_far_is_planned_when_it_is_large_in_the_coming_week():
    gone = job("gone", prompt="Count the stock.", enabled=False)
    chats = [*week_of_tasks(pieces=(schema("open", 5000, "tickets"),)), *runs_of(gone, newsy, 24, fixed=200_000)]
    fix = the_fix(report(chats, gone, agent="claude-code", servers=SERVERS), "unused-tools")
    assert fix.standing is Standing.PLANNED


def test_a_fix_that_has_shrunk_waits_behind_one_that_is_now_larger():
    """The pre-check leaves three runs of the job, so its tools are then worth less than the chats' idle server."""
    watch = job()
    runs = runs_of(watch, pieces=(schema("canvas", 5000),))
    runs[0].runs[0].silent = False
    chats = [Chat(at(0, hour), pieces=(schema("open", 5000, "tickets"),)).ask().reply() for hour in range(24)]
    plan = audit_of(install(runs, watch, agent="openclaw"), install(chats, servers=SERVERS)).document.plan
    assert checks_of(plan.fixes) == [PRECHECK, "unused-tools", "cron-full-toolset"]
    assert [fix.saving.cost for fix in plan.fixes] == about([21 * 0.18, 24 * 0.05, 3 * 0.055])


def test_a_fix_that_could_lose_on_top_of_a_better_one_is_planned_only_when_it_is_chosen():
    """A longer cache is safe while it holds the idle server's definitions. Without them it can lose."""
    paused = Chat(pieces=(schema("open", 20_000, "tickets"),), pays_to_write=True)
    for _ in range(6):
        paused.ask(after=30).reply()
    others = [Chat(at(1 + number / 2), 4200, pays_to_write=True).ask().reply() for number in range(10)]
    audit = audit_of(install([paused, *others], servers=SERVERS))
    server, cache = the_fix(audit.document, "unused-tools"), the_fix(audit.document, "cache-loss")
    assert (server.standing, cache.standing) == (Standing.PLANNED, Standing.OTHER_ROUTE)
    assert checks_of(audit.revised(Answers(rejected={server.id})).document.plan.fixes) == ["cache-loss"]
    assert checks_of(audit.revised(Answers(chosen={cache.id})).document.plan.fixes) == ["unused-tools", "cache-loss"]
