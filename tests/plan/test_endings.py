"""The bill divided by cause, and how each part of it ends."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from auditui.model.answers import Answers
from auditui.model.drivers import Cause, Ending
from auditui.model.period import Period
from auditui.model.setup import Server
from auditui.model.usage import Action, Kind, LimitReading, Part, Starter
from auditui.report.phrases import plan_sentence
from auditui.wording import say
from tests.checks.build import (
    MODEL,
    WEEK,
    Chat,
    about,
    at,
    audit_of,
    install,
    job,
    job_report,
    newsy,
    quiet,
    report,
    runs_of,
    schema,
    task,
    the_fix,
    week_of_tasks,
)

NOTHING = "Nothing is worth changing."
SERVERS = {"tickets": Server("tickets", "~/.claude.json")}


def costs(document):
    return {driver.cause: driver.spend.cost for driver in document.drivers if driver.spend.weight > 1e-6}


def driver_of(document, cause):
    (driver,) = (driver for driver in document.drivers if driver.cause is cause)
    return driver


def healthy_week():
    def work(day):
        chat = Chat(at(day)).ask()
        for number in range(8):
            chat.read(f"part{number}.py", 1000)
        return chat.reply()

    return [work(day) for day in range(7)]


def test_a_rounding_error_is_no_unexplained_spend():
    assert [driver.cause for driver in report(healthy_week()).drivers if driver.cause is Cause.UNEXPLAINED] == []


def test_each_listed_result_names_the_cause_that_it_is_booked_to():
    document = report([Chat().ask().read("a.py", 1000).call("make", 400).reply()])
    assert [row.cause for row in document.results] == [Cause.READING, Cause.COMMANDS]


def test_each_token_is_booked_to_what_it_paid_for():
    chat = Chat(pieces=(schema("open", 2000, "tickets"),)).ask().read("a.py", 1000).call("make", 400).reply(think=200)
    assert costs(report([chat])) == about(
        {
            Cause.BUILT_IN: 0.1 + 2 * 0.01,
            Cause.SERVERS: 0.02 + 2 * 0.002,
            Cause.READING: 0.01 + 0.001,
            Cause.COMMANDS: 0.004,
            Cause.THINKING: 0.01,
            Cause.WRITING: 0.015 + 2 * 0.001 + 0.0001,
        }
    )


@pytest.mark.parametrize(("pause", "cause"), [(1, Cause.CACHE_MISSES), (6, Cause.COLD_RESUMES)])
def test_a_lost_cache_is_booked_at_what_it_cost_extra(pause, cause):
    chat = Chat().ask().reply().ask(after=pause).reply(miss=True)
    assert costs(report([chat]))[cause] == about(0.09)


def test_a_premium_tier_is_booked_at_what_it_cost_extra():
    assert costs(report([task(tier="priority")]))[Cause.TIER] == about(0.125)


def test_only_history_beyond_150_000_tokens_is_the_cost_of_length():
    chat = Chat().ask().read("book.txt", 189_900).reply()
    assert costs(report([chat]))[Cause.LONG_CONTEXT] == about(0.5)


def test_a_jobs_subagents_are_part_of_the_job():
    digest = job("digest")
    (run,) = runs_of(digest, newsy, 1)
    (driver,) = report([run, task(parent=run.id)], digest).drivers
    assert (driver.cause, driver.subject, driver.spend.cost, driver.share) == (Cause.JOB, "digest", about(0.25), 1)


def test_a_fleet_of_small_jobs_counts_together():
    jobs = [job(f"small-{number}", prompt=f"Count shelf {number}.") for number in range(25)]
    (driver,) = report([run for each in jobs for run in runs_of(each, newsy, 1)], *jobs).drivers
    assert (driver.subject, driver.spend.cost, driver.is_large) == ("", about(25 * 0.125), True)


STEPS = {
    "read": lambda chat, size: chat.read("a.py", size),
    "command": lambda chat, size: chat.call("make", size, think=size // 10),
    "miss": lambda chat, size: chat.call("make", size, miss=True),
    "image": lambda chat, size: chat.call("", size, action=Action.OTHER, name="screenshot", images=1),
    "skill": lambda chat, size: chat.read("SKILL.md", size, skill="orders"),
    "server": lambda chat, size: chat.call("", size, action=Action.MCP, name="open", server="tickets"),
    "hook": lambda chat, size: chat.add(Part.CONVERSATION, size, "UserPromptSubmit", "brief"),
    "pause": lambda chat, size: chat.reply().ask(after=30),
    "goal": lambda chat, size: chat.reply().ask(starter=Starter.GOAL),
    "compaction": lambda chat, size: chat.reply().ask().compact(),
}
CHATS = st.tuples(
    st.sampled_from([Kind.INTERACTIVE, Kind.INTERACTIVE, Kind.CRON, Kind.SCRIPTED, Kind.SUBAGENT, Kind.HOUSEKEEPING]),
    st.sampled_from([{}, {"tier": "priority"}, {"model": "no-such-model"}, {"pays_to_write": True}, {"caches": False}]),
    st.lists(st.tuples(st.sampled_from(sorted(STEPS)), st.sampled_from([10, 3000, 160_000])), max_size=7),
)


@settings(derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck))
@given(scripts=st.lists(CHATS, min_size=1, max_size=3), late_start=st.sampled_from([0, 12]))
def test_drivers_add_up_to_the_bill(scripts, late_start):
    chats = [task(1, model=MODEL)]
    for kind, options, steps in scripts:
        chat = Chat(pieces=(schema("open", 2000, "tickets"),), **options).ask(kind=kind)
        for name, size in steps:
            STEPS[name](chat, size)
        chats.append(chat.reply())
    document = audit_of(install(chats), period=Period(at() + late_start, WEEK.end)).document
    spends = [driver.spend for driver in document.drivers]
    assert sum(spend.tokens for spend in spends) == pytest.approx(document.totals.tokens, abs=len(spends))
    assert sum(spend.weight for spend in spends) == about(document.totals.weight)
    assert sum(spend.cost or 0 for spend in spends) == about(document.totals.cost)
    assert min(spend.weight for spend in spends) >= 0
    assert sum(document.endings.values()) == pytest.approx(1, abs=0.002)


def test_a_healthy_week_gets_silence():
    document = report(healthy_week())
    assert (document.findings, document.plan.all_fixes) == ([], [])
    assert document.endings[Ending.PRICE_OF_THE_WORK] == about(1)
    assert plan_sentence(document) == NOTHING


def test_a_week_that_ran_into_a_limit_is_not_called_fine():
    document = report(healthy_week(), limits=[LimitReading(at(3, 11), None, None, None, reached=True)])
    assert plan_sentence(document) != NOTHING


def test_a_driver_ends_as_a_fix_and_as_a_choice_once_that_is_rejected():
    audit = audit_of(install(week_of_tasks(pieces=(schema("open", 5000, "tickets"),)), servers=SERVERS))
    fix = the_fix(audit.document, "unused-tools")
    driver = driver_of(audit.document, Cause.SERVERS)
    assert (driver.ending, driver.fixes, driver.reason, driver.share) == (Ending.FIX, [fix.id], fix.title, 0.3056)
    rejected = audit.revised(Answers(rejected={fix.id})).document
    assert driver_of(rejected, Cause.SERVERS).ending is Ending.TRADE_OFF
    assert plan_sentence(rejected) != NOTHING


def test_a_premium_tier_ends_as_a_trade_off():
    document = report(week_of_tasks(tier="priority"))
    assert (document.endings[Ending.TRADE_OFF], document.plan.fixes) == (0.5, [])
    assert plan_sentence(document) != NOTHING


def test_an_unusual_cost_with_no_cure_ends_as_a_cause_unknown():
    chats = [Chat(at(day)).ask().call("ls", miss=True).call("pwd", miss=True).reply() for day in range(7)]
    document = report([*chats, *healthy_week()])
    driver = driver_of(document, Cause.CACHE_MISSES)
    assert (driver.ending, driver.spend.cost, driver.fixes) == (Ending.CAUSE_UNKNOWN, about(7 * 0.09), [])
    assert document.plan.fixes == []
    assert plan_sentence(document) != NOTHING


def test_a_fix_that_takes_a_crumb_of_a_driver_does_not_end_it():
    servers = SERVERS | {"maps": Server("maps", "~/.claude.json")}
    pieces = (schema("open", 2000, "tickets"), schema("route", 40_000, "maps"))
    chats = [Chat(at(day), pieces=pieces).ask().call("", name="route", server="maps").reply() for day in range(7)]
    document = report(chats, servers=servers)
    assert the_fix(document, "unused-tools").standing == "planned"
    assert driver_of(document, Cause.SERVERS).ending is Ending.CAUSE_UNKNOWN


@pytest.mark.parametrize(
    ("days", "ending"), [([0] * 7, Ending.PRICE_OF_THE_WORK), (range(7), Ending.CAUSE_UNKNOWN)], ids=["burst", "daily"]
)
def test_scripts_that_ran_in_one_burst_are_over(days, ending):
    scripts = [Chat(at(day, 15), fixed=50_000).ask(kind=Kind.SCRIPTED).reply() for day in days]
    assert driver_of(report([*scripts, *healthy_week()]), Cause.SCRIPTS).ending is ending


@pytest.mark.parametrize(
    ("fields", "act", "runs", "ending"),
    [
        ({}, newsy, 24, Ending.PRICE_OF_THE_WORK),
        ({}, quiet, 24, Ending.FIX),
        ({}, quiet, 6, Ending.CAUSE_UNKNOWN),
        ({"enabled": False}, quiet, 24, Ending.PRICE_OF_THE_WORK),
        ({"gated": True}, quiet, 24, Ending.PRICE_OF_THE_WORK),
        ({"minutes": 1440}, lambda run, number: run.call("sh queue.sh").reply(""), 7, Ending.PRICE_OF_THE_WORK),
    ],
    ids=["has news", "quiet", "too few runs to tell", "switched off", "has a pre-check", "daily monitor"],
)
def test_how_a_job_ends(fields, act, runs, ending):
    document = job_report(job(**fields), act, runs)
    assert driver_of(document, Cause.JOB).ending is ending
    assert (plan_sentence(document) == NOTHING) == (ending is Ending.PRICE_OF_THE_WORK)


def test_a_job_with_no_cure_gives_the_reason_from_its_finding():
    assert "6 runs cannot show" in driver_of(job_report(job(), quiet, 6), Cause.JOB).reason


def test_a_fleet_of_small_jobs_that_run_in_vain_is_not_in_order():
    jobs = [job(f"small-{number}", prompt=f"Count shelf {number}.") for number in range(21)]
    document = report([run for each in jobs for run in runs_of(each, quiet, 2)], *jobs)
    assert driver_of(document, Cause.JOB).ending is Ending.CAUSE_UNKNOWN


def test_a_job_that_is_in_order_is_told_its_own_reason():
    kinds = [{}, {"gated": True}, {"minutes": 1440}, {"enabled": False}]
    reasons = {driver_of(job_report(job(**fields), newsy, 7), Cause.JOB).reason for fields in kinds}
    assert len(reasons) == len(kinds)


@pytest.mark.parametrize(("unused", "ending"), [(3600, Ending.PRICE_OF_THE_WORK), (6000, Ending.FIX)])
def test_a_fix_ends_a_driver_from_a_tenth_of_it(unused, ending):
    servers = SERVERS | {"maps": Server("maps", "~/.claude.json")}
    pieces = (schema("open", unused, "tickets"), schema("route", 40_000, "maps"))
    chats = [Chat(at(day), 150_000, pieces).ask().call("", name="route", server="maps").reply() for day in range(7)]
    assert driver_of(report(chats, servers=servers), Cause.SERVERS).ending is ending


def test_a_tool_that_fills_the_prompts_is_named_as_the_thing_to_look_at():
    chats = [Chat(at(day), 3000).ask().call("", 3000, action=Action.OTHER, name="browse") for day in range(7)]
    driver = driver_of(report([chat.reply() for chat in chats]), Cause.TOOL)
    assert (driver.ending, driver.subject, "browse" in driver.reason) == (Ending.CAUSE_UNKNOWN, "browse", True)


def test_a_cost_of_an_agent_that_has_stopped_is_over():
    scripts = install([Chat(at(day)).ask(kind=Kind.SCRIPTED).reply() for day in range(7)])
    goes_on = install([task(day) for day in range(28)], agent="codex")
    document = audit_of(scripts, goes_on, period=Period(at(0, 0), at(28, 0))).document
    assert driver_of(document, Cause.SCRIPTS).reason == say("driver.has-stopped")


@pytest.mark.parametrize(
    ("days", "ending"),
    [
        ([2.5] * 20, Ending.PRICE_OF_THE_WORK),
        ([3.5] * 20, Ending.CAUSE_UNKNOWN),
        ([0] * 10 + [1.1] * 10, Ending.CAUSE_UNKNOWN),
        ([0] + [2] * 18 + [5], Ending.PRICE_OF_THE_WORK),
    ],
    ids=["calm for three days", "too recent", "longer than a day", "a few strays"],
)
def test_a_burst_is_short_and_long_past(days, ending):
    scripts = [Chat(at(day), fixed=50_000).ask(kind=Kind.SCRIPTED).reply() for day in days]
    assert driver_of(report([*scripts, *healthy_week()]), Cause.SCRIPTS).ending is ending


@pytest.mark.parametrize(("quiet_runs", "ending"), [(5, Ending.PRICE_OF_THE_WORK), (7, Ending.CAUSE_UNKNOWN)])
def test_a_job_is_in_order_while_most_of_its_runs_have_news(quiet_runs, ending):
    def act(run, number):
        run.call("sh queue.sh").reply("" if number < quiet_runs else f"Order {number}")

    assert driver_of(job_report(job(minutes=120), act, 12), Cause.JOB).ending is ending


def test_one_jobs_finding_is_not_the_reason_of_another():
    idle, busy = job("idle"), job("busy", prompt="Count the stock.")
    document = report([*runs_of(idle, quiet, 6), *runs_of(busy, newsy, 6)], idle, busy)
    endings = {driver.subject: driver.ending for driver in document.drivers}
    assert endings == {"idle": Ending.CAUSE_UNKNOWN, "busy": Ending.PRICE_OF_THE_WORK}


@pytest.mark.parametrize(("tasks", "share", "is_cured"), [(20, 0.311, True), (22, 0.288, False)])
def test_the_built_in_prompt_ends_as_a_fix_only_from_three_tenths_of_it(tasks, share, is_cured):
    loop = Chat().ask()
    for _ in range(42):
        loop.call("deploy status", result="pending")
    document = report([loop.reply(), *(task(1 + number / 20) for number in range(tasks))])
    driver = driver_of(document, Cause.BUILT_IN)
    assert round(the_fix(document, "repeated-calls").saving.cost / driver.spend.cost, 3) == share
    assert (driver.ending is Ending.FIX) == is_cured
