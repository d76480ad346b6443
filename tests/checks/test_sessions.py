"""The ceiling on context, the cache, results and stale history."""

import pytest

from auditui.model.answers import Answers
from auditui.model.fixes import Safety, Standing
from auditui.model.setup import Layer, Traits
from auditui.model.usage import Action, Starter
from tests.checks.build import (
    Chat,
    about,
    at,
    found,
    job,
    offered,
    report,
    runs_of,
    span,
    the_fix,
    week_of_tasks,
    why_not,
)

RESULTS = "large-tool-results"
CAPS = Traits(caps={Action.SHELL: "shell", Action.READ: "read"})


def growing(steps, size=2900):
    chat = Chat().ask()
    for number in range(steps):
        chat.read(f"part{number}.py", size)
    return chat.reply()


def test_the_ceiling_is_the_mildest_that_takes_most_of_the_gain():
    fix = the_fix(report([growing(300)]), "long-context")
    gains = {choice.value: choice.weekly_saving.cost for choice in fix.choices}
    assert fix.value == max(ceiling for ceiling, gain in gains.items() if gain >= 0.75 * max(gains.values()))
    assert gains[fix.value] < max(gains.values())
    assert 0 < fix.range.low.cost < fix.saving.cost < fix.range.high.cost
    assert (fix.basis, fix.steps[0].value) == ("estimated", fix.value + 33_000)


def test_a_ceiling_is_net_of_its_compaction():
    """One leap to 600,000 tokens, and 100 more requests that would each carry 517,500 fewer."""
    chat = Chat().ask().read("book.txt", 589_900)
    for number in range(100):
        chat.read(f"note{number}.md", 100)
    fix = the_fix(report([chat.reply()]), "long-context")
    summary = 0.5 + 8000 * 50e-6
    cold_prompt = 55_000 * 9e-6
    reading_again = 27_500 * 10e-6 + 8 * (55_000 + 27_500 / 2) * 1e-6
    assert (fix.value, fix.choices[0].compactions) == (500_000, 1)
    assert fix.saving.cost == about(100 * 0.5175 - summary - cold_prompt - reading_again)


def test_a_ceiling_also_ends_the_surcharge_on_long_prompts():
    """This model doubles its price from 272,000 tokens, so what is left of each prompt costs half as much."""
    chat = Chat(model="openai/gpt-5.4").ask().read("book.txt", 589_900)
    for number in range(1000):
        chat.read(f"note{number}.md", 10)
    fix = the_fix(report([chat.reply()]), "long-context")
    dropped = 1000 * 517_500 * 0.5e-6
    mean_prompt_left = 82_500 + 500 * 110
    surcharge = 1000 * mean_prompt_left * 0.25e-6
    assert fix.saving.cost == pytest.approx(dropped + surcharge, rel=0.02)


@pytest.mark.parametrize("steps", [30, 62], ids=["short", "within 200,000"])
def test_no_ceiling_where_it_would_not_pay(steps):
    assert found(report([growing(steps)]), "long-context") == []


def chat_with_pauses(minutes, turns=11, **chat):
    chat = Chat(fixed=40_000, **chat)
    for _ in range(turns):
        chat.ask(after=minutes).reply()
    return chat


def test_a_longer_cache_is_net_of_its_dearer_writes():
    """Ten misses lose 404,500 tokens at $19 a million, and 445,500 tokens cost $7.50 a million more to write."""
    fix = the_fix(report([chat_with_pauses(30, pays_to_write=True)]), "cache-loss")
    assert span(fix) == about(tuple(hits * 7.6855 - 3.34125 for hits in (0.7, 0.9, 1)))
    assert (fix.safety, fix.saving.tokens) == (Safety.SAFE, 0)


@pytest.mark.parametrize(("minutes", "pays_to_write"), [(61, True), (30, False)])
def test_no_longer_cache_where_none_would_have_held(minutes, pays_to_write):
    assert "No longer cache" in why_not(report([chat_with_pauses(minutes, pays_to_write=pays_to_write)]), "cache-loss")


def test_a_longer_cache_that_is_set_already_is_not_offered():
    layers = [Layer("~/.claude/settings.json", {"promptCacheTtl": "1h"})]
    assert "already" in why_not(report([chat_with_pauses(30, pays_to_write=True)], layers=layers), "cache-loss")


@pytest.mark.parametrize(("minutes", "turns"), [(4, 11), (30, 3)])
def test_a_warm_cache_or_two_misses_get_silence(minutes, turns):
    assert found(report([chat_with_pauses(minutes, turns)]), "cache-loss") == []


def test_a_route_that_never_caches_is_a_headline():
    document = report([chat_with_pauses(1, caches=False)])
    (finding,) = found(document, "cache-loss")
    fix = the_fix(document, "cache-loss")
    assert (finding.is_headline, fix.standing) == (True, Standing.TRADE_OFF)
    assert span(fix) == about(tuple(hits * 404_500 * 9e-6 - 1000 * 2.5e-6 for hits in (0.7, 0.9, 1)))


def test_one_quick_miss_does_not_show_that_a_route_never_caches():
    chat = chat_with_pauses(30, pays_to_write=True).ask().reply(miss=True)
    assert [finding.subject for finding in found(report([chat]), "cache-loss")] == ["idle cache"]


def test_a_cache_that_is_lost_with_no_pause_is_reported_with_no_fix():
    chat = Chat(fixed=40_000)
    for _ in range(4):
        chat.ask().call("ls", miss=True).reply()
    (finding,) = found(report([chat]), "cache-loss")
    assert (finding.subject, finding.fixes, finding.at_stake.tokens) == ("changing prefix", [], 123_300)
    assert finding.note


def with_result(label, tokens=20_000, later=9, **call):
    chat = Chat().ask().call(label, tokens, **call)
    for number in range(later):
        chat.call(f"part{number}.py", 10, action=Action.EDIT)
    return chat.reply()


def test_a_cap_is_net_of_second_looks():
    """A tenth stays, and is sent ten times for $0.38 in all. A second look shows as much, and costs $0.015."""
    fix = the_fix(report([with_result("make test")], traits=CAPS), RESULTS)
    assert span(fix) == about(tuple((0.9 - 0.1 * again) * 0.38 - again * 0.015 for again in (0.5, 0.3, 0)))
    assert (fix.value, fix.basis, fix.safety) == (8000, "estimated", Safety.ASK)
    assert [choice.value for choice in fix.choices] == [8000, 16_000, 32_000]


def test_the_users_own_cap_is_offered_and_planned():
    fix = the_fix(report([with_result("make test")], traits=CAPS, answers=Answers(cap_chars=20_000)), RESULTS)
    assert (fix.value, fix.is_answered, fix.steps[0].value) == (20_000, True, "20000")


@pytest.mark.parametrize(
    ("label", "action"),
    [("src/app.py", Action.READ), ("cd shop && sed -n 1,900p app.py", Action.SHELL), ("cat README.md", Action.SHELL)],
)
def test_a_file_that_is_read_on_purpose_gets_no_cap(label, action):
    assert found(report([with_result(label, action=action)], traits=CAPS), RESULTS) == []


def test_a_log_that_is_printed_whole_gets_a_cap():
    assert offered(report([with_result("cat logs/app.txt")], traits=CAPS), RESULTS)


def test_no_cap_where_it_would_mostly_cut_reads():
    chats = [with_result("make test", 5000), with_result("cat app.py")]
    assert "read on purpose" in why_not(report(chats, traits=CAPS), RESULTS)


def test_a_cap_never_cuts_what_a_job_looks_at():
    watch = job()
    runs = runs_of(watch, lambda run, number: run.call("sh queue.sh", 1500).reply("News."), 2)
    fix = the_fix(report([with_result("make test"), *runs], watch, agent="claude-code", traits=CAPS), RESULTS)
    assert fix.safety is Safety.HABIT


def test_with_no_setting_a_large_result_gets_a_habit():
    fix = the_fix(report([with_result("make test")]), RESULTS)
    assert (fix.safety, span(fix)) == (Safety.HABIT, about((0.15 * 0.38, 0.3 * 0.38, 0.5 * 0.38)))


def many(count, **call):
    chat = Chat().ask()
    for number in range(count):
        chat.call(str(number), 1000, action=Action.OTHER, name="browse", **call)
    return chat.reply()


@pytest.mark.parametrize(("count", "images"), [(20, 0), (5, 1)], ids=["small results", "images"])
def test_results_that_add_up_are_named(count, images):
    fix = the_fix(report([many(count, images=images)]), RESULTS)
    assert fix.saving.tokens == 0.3 * 1000 * sum(range(count + 1))


def test_a_few_small_results_get_silence():
    assert found(report([many(19), *week_of_tasks()]), RESULTS) == []


def resumed(prompt, hours=12, history=49_800, **run):
    chat = Chat(at()).ask("Migrate the invoices database").read("invoices/schema.sql", history).reply()
    return chat.ask(prompt, after=60 * hours, **run).read("website/banner.css").reply()


NEW_TASK = "Redesign homepage banner colours"


def test_a_new_task_after_a_night_needs_none_of_the_history():
    """49,900 tokens are sent cold, and then 50,000 from the cache."""
    fix = the_fix(report([resumed(NEW_TASK)]), "stale-session")
    assert fix.safety is Safety.HABIT
    assert span(fix) == pytest.approx((0.3 * 0.549, 0.6 * 0.549, 0.549), abs=0.001)


@pytest.mark.parametrize(
    "chat",
    [
        lambda: resumed(NEW_TASK, hours=3),
        lambda: resumed(NEW_TASK, history=7000),
        lambda: resumed(NEW_TASK, starter=Starter.AGENT),
        lambda: resumed("weiter"),
        lambda: resumed("Now redesign homepage banner colours"),
        lambda: resumed("Index the invoices database columns"),
        lambda: resumed("Migrate staging database tonight"),
    ],
    ids=["short pause", "little history", "no person", "few words", "follow-up", "same subject", "same words"],
)
def test_a_follow_up_is_no_new_task(chat):
    assert found(report([chat()]), "stale-session") == []


def test_a_read_that_a_cap_cuts_is_finished_in_further_steps():
    """The file of 6,000 tokens takes two more steps at worst, each for $0.015, and all of it still arrives."""
    chats = [with_result("make test"), with_result("cat app.py", 6000)]
    fix = the_fix(report(chats, traits=CAPS), RESULTS)
    assert fix.range.low.cost == about(0.85 * 0.38 - 0.5 * 0.015 - 2 * 0.015)


def test_each_route_that_never_caches_is_named_once():
    chats = [chat_with_pauses(1, caches=False, model=model) for model in ("house-model", "gpt-5.5")]
    assert sorted(finding.subject for finding in found(report(chats), "cache-loss")) == ["gpt-5.5", "house-model"]
