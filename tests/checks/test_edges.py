"""The conditions that one plain example does not reach: a second job, a second session, a second look."""

import pytest

from auditui.model.answers import Answers, NeverTouch
from auditui.model.period import Period
from auditui.model.setup import ContextFile, Deferral, Hook, Skill, Traits
from auditui.model.steps import WriteScript
from auditui.model.usage import BUILT_IN_TOOLS, Action, Kind, LimitReading, Part, Piece, Starter
from auditui.wording import say
from tests.checks import scenes
from tests.checks.build import (
    FLAGSHIP,
    TASK_COST,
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
    quiet,
    report,
    runs_of,
    schema,
    task,
    the_fix,
    week_of_tasks,
    why_not,
)

PRECHECK = "cron-without-precheck"
SLOWER = "cron-too-frequent"
NO_MODEL = "cron-needs-no-model"
RESULTS = "large-tool-results"
BEAT = {"kind": Kind.HEARTBEAT, "raw": {"is_shared": False, "own": {}, "key": ["agents", "defaults", "heartbeat"]}}
CONTEXT = (Piece(Part.CONTEXT_FILES, "~/AGENTS.md", tokens=2000),)


def reminding(run, number):
    run.reply("Drink water")


def working(run, number):
    for step in range(7):
        run.call(f"make part{number}-{step}")
    run.reply(f"News {number}")


def script_of(audit, check):
    steps = audit.offer(the_fix(audit.document, check).id).recipe.steps
    return "".join(step.text for step in steps if isinstance(step, WriteScript))


def job_audit(own, act, agent="openclaw"):
    return audit_of(install(runs_of(own, act), own, agent=agent))


@pytest.mark.parametrize(
    ("check", "fields", "act", "chat"),
    [
        (NO_MODEL, {"prompt": "Say Drink water"}, reminding, {}),
        (PRECHECK, {}, quiet, {}),
        (SLOWER, {"minutes": 30}, quiet, {}),
        ("cron-full-toolset", {}, newsy, {"pieces": (schema("canvas", 5000),)}),
        ("cron-full-context", {}, newsy, {"pieces": CONTEXT}),
        ("flagship-on-routine", {}, newsy, {"model": FLAGSHIP}),
        ("excess-reasoning", {}, lambda run, number: run.reply(str(number), think=1000), {}),
        ("empty-heartbeat", BEAT | {"prompt": "", "checklist": ""}, lambda run, number: run.reply(""), {}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_costlier_jobs_that_are_in_order_do_not_hide_the_next(check, fields, act, chat):
    busy = job("busy", prompt="Build the site.")
    beat = job("beat", prompt="", checklist="", **BEAT)
    own = job("own", **fields)
    chats = [*runs_of(busy, working), *runs_of(beat, working), *runs_of(own, act, **chat)]
    assert [fix.job for fix in offered(report(chats, busy, beat, own), check)] == ["own"]


def test_a_sender_holds_the_jobs_own_text_or_command():
    assert "Drink water" in script_of(job_audit(job(prompt="Say Drink water"), reminding), NO_MODEL)

    def relay(run, number):
        run.call("sh stock.sh", result=str(number)).reply(str(number))

    assert "sh stock.sh" in script_of(job_audit(job(prompt="Run sh stock.sh"), relay), NO_MODEL)


@pytest.mark.parametrize("fields", [BEAT, {"gated": True}])
def test_a_heartbeat_or_a_job_with_a_precheck_keeps_its_model(fields):
    assert found(job_report(job(prompt="Say Drink water", **fields), reminding), NO_MODEL) == []


def test_a_job_that_is_replaced_gets_no_other_fix_in_the_plan():
    own = job(prompt="Say Drink water")
    document = report(runs_of(own, reminding, pieces=(schema("canvas", 5000),)), own)
    assert the_fix(document, NO_MODEL).excludes == [the_fix(document, "cron-full-toolset").id]
    first, second = job("first"), job("second")
    document = report([*runs_of(first), *runs_of(second, runs=20)], first, second)
    (precheck,) = (fix for fix in offered(document, PRECHECK) if fix.job == "second")
    assert precheck.id in the_fix(document, "duplicate-job").excludes


def test_a_precheck_states_its_delay_and_knows_the_jobs_own_word_for_all_is_well():
    own = job(prompt="Look at the queue. If all is well, say FINE.", delivery="telegram")
    fix = the_fix(job_report(own, lambda run, number: run.call("sh queue.sh", result="empty").reply("FINE")), PRECHECK)
    assert say("job-question.quiet-reply") in fix.question
    assert fix.choices[0].label in f"{fix.risk} {fix.question}"


def test_a_tool_that_is_no_shell_is_not_taken_for_a_command():
    def act(run, number):
        run.call("inbox", result="empty", action=Action.OTHER, name="mail").reply("")

    assert why_not(job_report(job(), act), PRECHECK) == say("refused.no-common-command")


def test_a_checklist_that_watches_the_clock_makes_a_question_of_a_slower_beat():
    beat = job(minutes=30, prompt="", checklist="- Warn me if an invoice is overdue", **BEAT)
    assert the_fix(job_report(beat), SLOWER).standing == "question"


@pytest.mark.parametrize(("minutes", "runs", "findings"), [(10, 2, 1), (30, 11, 0), (30, 12, 1)])
def test_a_less_frequent_job_needs_more_runs_to_be_called_too_frequent(minutes, runs, findings):
    assert len(found(job_report(job(minutes=minutes), runs=runs), SLOWER)) == findings


def test_a_job_that_works_again_is_shown_with_what_its_failures_cost():
    runs = runs_of(job(), newsy)
    for run in runs[:12]:
        run.runs[0].failed = True
    (finding,) = found(report(runs, job()), "failing-job")
    assert finding.at_stake.cost == about(12 * TASK_COST)


@pytest.mark.parametrize(
    ("model", "logged", "findings"),
    [("maker/small-2[1m]", "small-2", 0), ("maker/small-2", "large-2", 1), ("small", "large-2", 0)],
)
def test_a_jobs_model_is_compared_by_its_bare_name(model, logged, findings):
    own = job(model=model)
    assert len(found(report(runs_of(own, newsy, model=logged), own), "ignored-setting")) == findings


@pytest.mark.parametrize(("files", "findings"), [(1, 0), (2, 1)])
def test_a_light_job_that_still_gets_context_files_is_named(files, findings):
    pieces = tuple(Piece(Part.CONTEXT_FILES, f"~/{number}.md", tokens=500) for number in range(files))
    own = job(light=True)
    assert len(found(report(runs_of(own, newsy, pieces=pieces), own), "ignored-setting")) == findings


def test_a_setting_that_does_nothing_is_named_with_its_file():
    (finding,) = found(report([task()], ignored=[("thinking", scenes.SETTINGS)]), "ignored-setting")
    assert (finding.subject, finding.facts[0].values) == ("thinking", {"file": scenes.SETTINGS})


def test_tools_that_are_known_only_as_one_lump_keep_a_fifth_and_get_a_range():
    own = job()
    fix = the_fix(report(runs_of(own, newsy, pieces=(schema(BUILT_IN_TOOLS, 5000),)), own), "cron-full-toolset")
    assert (fix.range.low.tokens, fix.saving.tokens) == (48 * 2400, 48 * 4000)


def test_a_job_that_varies_its_work_and_speaks_keeps_its_context_files():
    own = job()
    assert found(report(runs_of(own, working, pieces=CONTEXT), own), "cron-full-context") == []


def test_a_preview_is_all_that_stays_of_a_capped_result():
    traits = Traits(caps={Action.SHELL: "shell"}, preview_chars=2000)
    assert the_fix(report([scenes.result_of()], traits=traits), RESULTS).range.high.tokens == 0.975 * 200_000


def test_an_agent_with_no_setting_for_its_cap_gets_the_habit():
    document = report([scenes.result_of()], traits=scenes.CAPS, agent="openclaw")
    assert the_fix(document, RESULTS).steps[0].command == say("instruction.small-output")


def test_many_small_results_that_cost_little_or_are_files_get_silence():
    cheap = Chat(fixed=100_000).ask()
    reads = Chat().ask()
    for _ in range(20):
        cheap.call("", 100, action=Action.OTHER, name="browse")
        reads.call("cat notes.md", 1000)
    assert found(report([cheap.reply()]), RESULTS) + found(report([reads.reply()]), RESULTS) == []


def test_a_route_with_no_price_that_never_caches_gets_a_finding_and_no_fix():
    document = report([scenes.pauses(1, caches=False, model="no-such-model"), task()])
    assert why_not(document, "cache-loss") == say("note.cache-price-unknown")


def test_a_route_that_mostly_caches_is_no_headline():
    chat = Chat(fixed=40_000)
    for number in range(10):
        chat.ask().reply(miss=number % 2 == 0)
    assert [finding.is_headline for finding in found(report([chat]), "cache-loss")] == [False]


def test_the_costliest_session_is_quoted_first_and_its_model_gets_the_ceiling():
    def session(day, size):
        chat = Chat(at(day), model=FLAGSHIP).ask().read("book.txt", size)
        for number in range(100):
            chat.read(f"note{number}.md", 100)
        return chat.reply()

    fix = the_fix(report([session(0, 589_900), session(1, 689_900)], agent="opencode"), "long-context")
    assert [fact.values["tokens"] for fact in fix.facts] == [720_000, 620_000]
    assert fix.steps[0].key == ["provider", "openai", "models", "gpt-5.5", "limit", "input"]


def test_idle_turns_of_a_stop_hook_add_up_over_sessions():
    chats = [scenes.pushed_on(Starter.HOOK, 3) for _ in range(2)]
    fix = the_fix(report(chats), "self-driven-turns")
    assert (fix.subject, fix.saving.tokens) == ("Stop", 2 * 10_400)


@pytest.mark.parametrize(("commands", "subject"), [(["make check"], "make check"), (["make a", "make b"], None)])
def test_an_observer_is_put_down_to_a_hook_only_where_one_alone_sees_every_call(commands, subject):
    hooks = [Hook("PostToolUse", command, scenes.SETTINGS) for command in commands]
    document = scenes.observer(hooks=hooks)
    (scripts,) = (row for row in document.scenarios if row.kind is Kind.SCRIPTED)
    assert the_fix(document, "self-driven-turns").subject == (subject or scripts.name)


def test_subagents_get_the_smaller_model_by_their_role():
    main = task()
    helpers = week_of_tasks(model=FLAGSHIP, parent=main.id, role="scout")
    (step,) = the_fix(report([main, *helpers], agent="opencode"), "flagship-on-routine").steps
    assert (step.key, step.value) == (["agent", "scout", "model"], "openai/gpt-5.6-terra")


def test_a_new_task_is_not_charged_with_the_history_of_the_next_session():
    stale = Chat().ask("Migrate the invoices database").read("invoices/schema.sql", 49_800).reply()
    stale.ask("Redesign homepage banner colours", after=720).read("website/banner.css").reply()
    later = Chat(at(2)).ask().read("book.txt", 30_000).call("ls").call("pwd").reply()
    assert the_fix(report([stale, later]), "stale-session").range.high.tokens == pytest.approx(99_800, abs=2)


def test_a_command_that_is_run_after_each_compaction_is_no_reread():
    chat = Chat().ask().call("make test", 5000, result="same").reply()
    for _ in range(3):
        chat.ask().compact().call("make test", 5000, result="same").reply()
    assert found(report([chat]), "repeated-calls") == []


def test_built_in_tools_are_deferred_too_but_for_those_that_always_stay():
    traits = Traits(deferral=Deferral(frozenset({"shell"}), overhead=500))
    chats = week_of_tasks(pieces=(schema("shell", 3000), schema("canvas", 2500)))
    assert the_fix(report(chats, traits=traits), "schemas-not-deferred").saving.tokens == 14 * 2000
    chats = week_of_tasks(pieces=(schema("shell", 3000), schema("canvas", 2400)))
    assert found(report(chats, traits=traits), "schemas-not-deferred") == []


def test_a_window_that_came_close_is_told_with_its_percentage():
    reading = LimitReading(at(0, 11), 300, at(0, 14), 95, False)
    (finding,) = found(report([task()], limits=[reading]), "usage-limit")
    (fact,) = finding.facts
    assert (fact.key, fact.values["percent"], fact.values["share"]) == ("usage-limit.came-close", 0.95, 1)
    assert (fact.values["seconds"], fact.values["name"], bool(fact.place)) == (3595, "shop", True)


SITES = "## Sites\n" + scenes.FACTS[:2000].rpartition("\n")[0] + "\n"


@pytest.mark.parametrize(
    ("original", "can_go"),
    [
        ({}, True),
        ({"cap": 100_000}, False),
        ({"project": "~/blog"}, False),
        ({"readers": frozenset({Kind.INTERACTIVE})}, False),
    ],
    ids=["everyone gets it", "it can be cut", "another project's", "only chats get it"],
)
def test_a_copy_goes_only_if_all_its_readers_get_the_original(original, can_go):
    readers = original.get("readers") and frozenset({Kind.CRON})
    first = ContextFile("~/.claude/CLAUDE.md", f"# Me\n{SITES}", **original)
    second = ContextFile(scenes.RULES, f"# Shop\n{SITES}", project="~/shop", readers=readers or frozenset(Kind))
    (finding,) = found(scenes.with_files(first, second), "duplicate-context")
    key = "duplicate-context.same" if can_go else "duplicate-context.needed"
    assert (bool(finding.fixes), finding.facts[0].key) == (can_go, key)


def test_an_experiments_range_is_for_a_week_however_long_the_period():
    def week_of_tests(days):
        chats = [Chat(at(day)).ask() for day in range(days)]
        for chat in chats:
            for number in range(10):
                chat.call(f"pytest part{number}", 1900)
        return [chat.reply() for chat in chats]

    (week,) = report(week_of_tests(7)).plan.experiments
    (fortnight,) = audit_of(install(week_of_tests(14)), period=Period(at(0, 0), at(14, 0))).document.plan.experiments
    assert (fortnight.low, fortnight.high) == about((week.low, week.high))


def test_a_job_is_protected_by_the_name_in_its_agents_own_record():
    own = job()
    own.raw["name"] = "Night watch"
    document = job_report(own, answers=Answers(never_touch=NeverTouch(jobs={"Night watch"})))
    assert "never to be touched" in why_not(document, PRECHECK)


@pytest.mark.parametrize("mark", ["failed", "silent"])
def test_one_run_that_failed_or_kept_silent_keeps_a_jobs_model(mark):
    own = job(prompt="Say Drink water")
    runs = runs_of(own, reminding)
    setattr(runs[3].runs[0], mark, True)
    assert found(report(runs, own), NO_MODEL) == []


def test_three_jobs_are_twins_only_where_two_do_the_same():
    jobs = [job("a"), job("b", prompt="Count the stock."), job("c")]
    assert the_fix(report([run for own in jobs for run in runs_of(own, newsy)], *jobs), "duplicate-job").job == "c"


def test_a_slower_schedule_says_its_delay_and_is_planned_for_a_silent_job():
    own = job(minutes=10)
    fix = the_fix(job_report(own, lambda run, number: run.call("df /").reply("")), SLOWER)
    assert (fix.standing, "30 minutes" in f"{fix.risk} {fix.question}") == ("planned", True)


def kept_tools(own, act=newsy, pieces=(), **fields):
    pieces = (schema("exec", 500), schema("canvas", 5000), *pieces)
    audit = audit_of(install(runs_of(own, act, pieces=pieces), own, agent="openclaw", **fields))
    (step,) = audit.offer(the_fix(audit.document, "cron-full-toolset").id).recipe.steps
    return set(step.argv[-1].split(","))


def test_a_job_keeps_the_tools_for_a_rare_day_that_its_list_has():
    assert kept_tools(job(tools=["exec", "message", "canvas"])) == {"exec", "message"}


def test_a_job_keeps_a_server_that_it_called():
    def act(run, number):
        run.call("", action=Action.MCP, name="db__find", server="db").reply(f"Order {number}")

    assert "db__*" in kept_tools(job(), act, (schema("db__find", 1000, "db"),))


def test_a_job_keeps_no_tool_for_a_skill_that_it_does_not_name():
    skills = {"draw": Skill("draw", "~/skills/draw/SKILL.md", "Use the canvas.")}
    assert "canvas" not in kept_tools(job(), skills=skills)


def test_a_job_with_a_skill_of_its_own_keeps_the_tool_that_loads_it():
    own = job(skills=["alarm"])
    runs = runs_of(own, newsy, pieces=(schema("Skill", 1000), schema("Browser", 4000)))
    (finding,) = found(report(runs, own, agent="claude-code"), "cron-full-toolset")
    assert finding.at_stake.tokens == 48 * 4000


@pytest.mark.parametrize(("tokens", "safety"), [(1000, "ask"), (1001, "habit")])
def test_a_cap_is_withheld_once_a_jobs_result_takes_half_of_it(tokens, safety):
    own = job()
    runs = runs_of(own, lambda run, number: run.call("sh queue.sh", tokens).reply("News."), 2)
    document = report([scenes.result_of(), *runs], own, agent="claude-code", traits=scenes.CAPS)
    assert the_fix(document, RESULTS).safety == safety


def test_small_results_add_up_by_their_tool_whatever_it_was_asked():
    chat = Chat().ask()
    for number in range(20):
        chat.call(f"page {number}", 1000, action=Action.OTHER, name="browse")
    assert the_fix(report([chat.reply()]), RESULTS).subject == "browse"


def test_a_status_file_takes_the_place_of_the_raw_logs_and_of_the_step_between():
    """The middle request goes, with 12,100 tokens, and the last carries 500 tokens in place of 3,800."""
    assert the_fix(scenes.status_from_logs(), "status-recomputed").range.high.tokens == 12_100 + 3300


@pytest.mark.parametrize(("turns", "has_a_range"), [([1, 1, 1, 1, 2, 3], False), ([1, 1, 1, 2, 3, 4], True)])
def test_a_hooks_text_is_needed_once_only_where_half_of_it_is_repeated(turns, has_a_range):
    chat = Chat()
    for text in turns:
        chat.ask().add(Part.CONVERSATION, 10, "Reminder", "")
        chat.add(Part.CONVERSATION, 1000, "UserPromptSubmit", "", result=text).reply()
    document = report([chat], hooks=[Hook("UserPromptSubmit", "make lint", scenes.SETTINGS)])
    assert bool(the_fix(document, "injected-text").range) == has_a_range


def test_history_that_a_compaction_dropped_is_no_longer_stale():
    chat = Chat().ask("Migrate the invoices database").read("invoices/schema.sql", 49_800).reply()
    chat.ask("Redesign homepage banner colours", after=720).read("website/banner.css").reply()
    chat.ask().compact().read("book.txt", 9000).call("ls").reply()
    assert the_fix(report([chat]), "stale-session").range.high.tokens == pytest.approx(99_800, abs=2)


def test_a_task_about_what_the_last_answer_said_is_a_follow_up():
    chat = Chat().ask("Migrate the invoices database").read("schema.sql", 49_800).reply("Homepage banner colours next?")
    chat.ask("Redesign homepage banner colours", after=720).reply()
    assert found(report([chat]), "stale-session") == []


def test_a_subagent_with_nothing_to_leave_out_gets_no_fix():
    main = task()
    document = report([main, task(parent=main.id, fixed=30_000)], agent="codex")
    assert why_not(document, "costly-subagents") == say("note.subagents-are-lean")


def test_an_idle_server_is_switched_off_only_in_the_projects_that_were_sent_it(home):
    for project in ("shop", "blog"):
        (home / project).mkdir()
    document = report([*week_of_tasks(pieces=scenes.TICKETS), task(project="~/blog")], servers=scenes.SERVERS)
    assert list(the_fix(document, "unused-tools").files) == ["~/shop/.claude/settings.local.json"]


def test_openclaws_ceiling_in_bytes_leaves_out_the_fixed_prompt():
    chat = Chat().ask().read("book.txt", 589_900).reply()
    for _ in range(100):
        chat.ask().reply()
    fix = the_fix(report([chat], agent="openclaw"), "long-context")
    assert fix.steps[0].value == f"{(fix.value - 10_000) * 5.5 / 1024:.0f}kb"


def test_a_block_that_a_job_names_stays():
    document = scenes.archive(beside=job(prompt="Update the archive."))
    assert found(document, "oversized-context") == []


def test_a_copy_stays_when_its_original_is_in_memory_which_the_agent_rewrites():
    memory = ContextFile("~/.claude/MEMORY.md", f"# Me\n{SITES}", memory=True)
    rules = ContextFile(scenes.RULES, f"# Shop\n{SITES}", memory=True)
    assert offered(scenes.with_files(memory, rules), "duplicate-context") == []


def test_two_files_with_rare_text_get_a_fix_each():
    tales = "".join(f"The baker {number} was born in the hills and is fond of the sea.\n" for number in range(60))
    texts = {scenes.RULES: scenes.FACTS, "~/.claude/CLAUDE.md": tales}
    files = [ContextFile(path, f"# Top\nHello.\n## Archive\n{text}") for path, text in texts.items()]
    assert len({fix.id for fix in offered(scenes.with_files(*files), "oversized-context")}) == 2
