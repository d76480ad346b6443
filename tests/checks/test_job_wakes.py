"""Jobs that wake a model too often. Every alarm must still arrive."""

import pytest

from auditui.model.fixes import Safety, Standing
from auditui.model.schedule import Schedule
from auditui.model.steps import WriteScript
from auditui.model.usage import Action, Kind
from tests.checks.build import (
    TASK_COST,
    TASK_TOKENS,
    about,
    audit_of,
    found,
    install,
    job,
    job_report,
    newsy,
    offered,
    quiet,
    report,
    runs_of,
    saved,
    span,
    task,
    the_fix,
    why_not,
)

PRECHECK = "cron-without-precheck"
SLOWER = "cron-too-frequent"
NO_MODEL = "cron-needs-no-model"


def looking_with(command, **call):
    return lambda run, number: run.call(command, result="empty", **call).reply("")


def test_a_precheck_spares_all_but_the_first_run_its_repeat_and_the_last_of_the_day():
    fix = the_fix(job_report(job()), PRECHECK)
    assert saved(fix) == about((21 * TASK_TOKENS, 21 * TASK_COST))
    assert fix.weekly_saving.cost == about(7 * 21 * TASK_COST)
    assert (fix.standing, fix.safety, fix.max_delay_minutes) == (Standing.PLANNED, Safety.ASK, 1440)
    assert {choice.value: choice.weekly_saving.cost for choice in fix.choices} == about(
        {1440: 7 * 21 * TASK_COST, 720: 7 * 20 * TASK_COST, 360: 7 * 18 * TASK_COST, 120: 7 * 11 * TASK_COST}
    )


def test_a_precheck_keeps_the_runs_that_saw_a_change():
    def act(run, number):
        run.call("sh queue.sh", result="one letter" if number >= 10 else "empty")
        if number == 10:
            run.call("sh forward.sh")
        run.reply("A letter came." if number == 10 else "")

    assert saved(the_fix(job_report(job(), act), PRECHECK)) == about((19 * TASK_TOKENS, 19 * TASK_COST))


def news_at_ten(run, number):
    run.call("sh queue.sh", result="empty").reply("The shop opens." if number == 10 else "")


@pytest.mark.parametrize(
    ("act", "reason"),
    [
        (looking_with("grep ERROR app-2026-06-01.log"), "holds a date"),
        (looking_with("cat reports/2026-06.csv"), "holds a date"),
        (news_at_ten, "output stayed the same"),
        (looking_with("", action=Action.OTHER, name="browser"), "no plain command"),
        (looking_with("curl https://shop.example/a-very-long…"), "no plain command"),
        (lambda run, number: run.call(f"sh look{number % 2}.sh", result="").reply(""), "no plain command"),
        (lambda run, number: run.call("df /").reply(""), "no plain command"),
        (lambda run, number: run.reply(""), "no plain command"),
    ],
    ids=["day", "month", "news", "no shell", "cut command", "two commands", "moving figure", "no call"],
)
def test_a_precheck_is_refused_where_it_could_miss_news(act, reason):
    assert reason in why_not(job_report(job(), act), PRECHECK)


def test_a_date_that_the_prompt_gives_is_no_frozen_date():
    watch = job(prompt="Look for errors in app-2026-06-01.log.")
    assert offered(job_report(watch, looking_with("grep ERROR app-2026-06-01.log")), PRECHECK)


def test_a_precheck_reads_a_file_in_the_home_folder_as_the_job_did():
    def act(run, number):
        run.read("~/my notes/inbox.md", result="empty").call("sh queue.sh", result="empty").reply("")

    watch = job()
    audit = audit_of(install(runs_of(watch, act), watch, agent="openclaw"))
    steps = audit.offer(the_fix(audit.document, PRECHECK).id).recipe.steps
    assert "cat ~/" in "".join(step.text for step in steps if isinstance(step, WriteScript))


@pytest.mark.parametrize("prompt", ["Warn me if the backup is older than a day.", "Сообщи, если счёт просрочен."])
def test_a_job_that_watches_the_clock_gets_only_questions(prompt):
    document = job_report(job(minutes=30, prompt=prompt))
    assert {fix.check for fix in document.plan.open_choices} == {PRECHECK, SLOWER}
    assert document.plan.fixes == []


def test_a_sign_of_life_is_not_silenced_without_asking():
    watch = job(prompt="Look at the queue. If all is well, say FINE.")
    document = job_report(watch, lambda run, number: run.call("sh queue.sh", result="empty").reply("FINE"))
    fix = the_fix(document, PRECHECK)
    assert (fix.standing, fix.saving.cost) == (Standing.QUESTION, about(21 * TASK_COST))


def test_a_job_with_news_in_every_run_gets_silence():
    assert [finding for finding in job_report(job(minutes=10), newsy).findings if finding.scenario] == []


def test_a_daily_briefing_is_wanted_even_when_nothing_changed():
    def act(run, number):
        run.call("sh stock.sh", result="40 reams").reply("There are 40 reams.")

    assert found(job_report(job(minutes=1440), act, 7), PRECHECK) == []


def test_a_daily_monitor_has_no_run_to_spare():
    assert found(job_report(job(minutes=1440), quiet, 7), PRECHECK) == []


def test_few_runs_cannot_show_what_a_job_needs():
    assert "19 runs" in why_not(job_report(job(), runs=19), PRECHECK)
    assert offered(job_report(job(), runs=20), PRECHECK)


def test_a_job_that_is_off_gets_no_fix():
    document = job_report(job(minutes=30, enabled=False))
    assert "now off" in why_not(document, PRECHECK)
    assert document.plan.all_fixes == []


def test_a_job_with_a_precheck_is_left_alone():
    document = job_report(job(minutes=10, gated=True))
    assert found(document, PRECHECK) + found(document, SLOWER) == []


@pytest.mark.parametrize(("minutes", "slower", "kept"), [(10, 30, 1 / 3), (20, 30, 2 / 3), (30, 60, 1 / 2)])
def test_a_slower_schedule_states_its_delay_and_saves_the_runs_between(minutes, slower, kept):
    fix = the_fix(job_report(job(minutes=minutes)), SLOWER)
    assert (fix.value, fix.max_delay_minutes, fix.range) == (slower, slower, None)
    assert fix.saving.cost == about(24 * (1 - kept) * TASK_COST)


def test_a_slower_schedule_pays_for_the_cache_that_frequent_runs_kept_warm():
    """A warm run costs $0.035, and a cold one $0.09 more. One run in 15 stays."""
    watch = job(minutes=2)
    runs = runs_of(watch, runs=30)
    for run in runs:
        run.requests[0].fresh = 0
        run.requests[0].read = 10_000
    fix = the_fix(report(runs, watch), SLOWER)
    assert span(fix) == about((1.05 - 2 * 0.125, 1.05 - 2 * 0.125, 1.05 - 2 * 0.08))


@pytest.mark.parametrize("command", ["journalctl --since -10min", "find inbox -mmin -10", "last -s '10 minutes ago'"])
def test_a_command_that_looks_back_is_not_run_less_often(command):
    assert "looks back" in why_not(job_report(job(minutes=10), looking_with(command)), SLOWER)


@pytest.mark.parametrize(("minutes", "news", "is_found"), [(30, 7, 1), (30, 8, 0), (60, 1, 1), (60, 2, 0), (90, 0, 0)])
def test_only_a_frequent_job_with_little_news_is_too_frequent(minutes, news, is_found):
    def act(run, number):
        (newsy if number >= 24 - news else quiet)(run, number)

    assert len(found(job_report(job(minutes=minutes), act), SLOWER)) == is_found


def test_a_job_that_another_sets_off_is_slowed_through_that_one():
    waker = job("waker", 5)
    woken = job("woken", 120, woken_by=waker, kind=Kind.HEARTBEAT, raw={})
    fix = the_fix(report(runs_of(woken, runs=300, minutes=5), woken, waker), SLOWER)
    assert (fix.job, fix.value, fix.saving.cost) == ("waker", 30, about(250 * TASK_COST))


def reminding(run, number):
    run.reply("Drink some water")


@pytest.mark.parametrize(
    ("prompt", "safety"),
    [
        ("Send exactly this text: Drink some water", Safety.SAFE),
        ("Отправь мне этот текст: Drink some water", Safety.SAFE),
        ("Kirjoita minulle: Drink some water", Safety.ASK),
    ],
)
def test_a_job_that_only_sends_its_text_needs_no_model(prompt, safety):
    fix = the_fix(job_report(job(prompt=prompt), reminding), NO_MODEL)
    assert (fix.safety, saved(fix)) == (safety, about((24 * 10_100, 24 * 0.105)))


@pytest.mark.parametrize(
    "prompt",
    [
        "Remind me to stay healthy.",
        "Say Drink some water unless I am away",
        "Say Drink some water above 25 degrees",
        "Sano Drink some water mutta juhlana kerro minulle jotain aivan muuta",
    ],
)
def test_a_job_whose_prompt_could_ask_for_more_keeps_its_model(prompt):
    assert "keeps its model" in why_not(job_report(job(prompt=prompt), reminding), NO_MODEL)


def test_few_runs_are_enough_only_where_behaviour_cannot_change():
    assert offered(job_report(job(prompt="Say Drink some water"), reminding, 3), NO_MODEL)
    assert "3 runs" in why_not(job_report(job(prompt="Sano Drink some water"), reminding, 3), NO_MODEL)


def echoing(run, number):
    run.call("sh stock.sh", result=f"{number} reams\n").reply(f"{number} reams")


def test_a_job_that_passes_on_a_commands_output_needs_no_model_and_nothing_else():
    digest = job(prompt="Run sh stock.sh and send me its output")
    runs = runs_of(digest, echoing)
    document = report([*runs, task(parent=runs[0].id)], digest)
    assert [(fix.check, fix.saving.cost) for fix in document.plan.fixes] == [(NO_MODEL, about(25 * TASK_COST))]


@pytest.mark.parametrize(
    ("fields", "act"),
    [
        ({"prompt": "Run sh stock.sh and order more if it is low"}, echoing),
        ({"prompt": "Run sh stock.sh", "skills": ["orders"]}, echoing),
        ({"prompt": "Send a.txt"}, lambda run, number: run.read("a.txt", result="Hi").reply("Hi")),
        ({"prompt": "Run sh queue.sh"}, newsy),
        ({"prompt": "Run sh queue.sh"}, quiet),
        ({"prompt": "Say 1 or 0"}, lambda run, number: run.reply(str(number % 2))),
    ],
    ids=["has a condition", "has a skill", "no command", "own words", "silent", "two answers"],
)
def test_a_job_that_judges_keeps_its_model(fields, act):
    assert found(job_report(job(**fields), act), NO_MODEL) == []


def test_a_cron_expression_keeps_its_hours_when_it_is_slowed():
    watch = job(schedule=Schedule(cron="*/10 0-8 * * *"))
    fix = the_fix(report(runs_of(watch, minutes=10), watch), SLOWER)
    assert (fix.max_delay_minutes > 0, fix.saving.cost) == (True, about(16 * TASK_COST))
