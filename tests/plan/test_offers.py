"""What a fix says of itself, and the rules that withhold it."""

import pytest
from msgspec.structs import replace

from auditui.model.answers import Answers, NeverTouch
from auditui.model.errors import AuditError
from auditui.model.fixes import Plan
from auditui.model.job import Job
from auditui.model.period import Period
from auditui.model.sessions import Sessions
from auditui.model.setup import ContextFile, Layer, Server, Skill, Traits
from auditui.model.steps import Manual, ReplaceText, RunCommand, WriteScript
from auditui.model.targets import Measure
from auditui.model.usage import Action, Starter
from auditui.plan.naming import named
from auditui.plan.public_steps import public_step
from auditui.wording import say
from tests.apply.support import repository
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
    schema,
    task,
    the_fix,
    week_of_tasks,
    why_not,
)
from tests.history.homes import fix as plain_fix
from tests.support.audits import KEY

SETTINGS = "~/.claude/settings.json"
SERVERS = {"tickets": Server("tickets", "~/.claude.json")}
IDLE = (schema("open", 5000, "tickets"),)
PRECHECK = "cron-without-precheck"


def paused_chat():
    """A longer cache is its one fix, and is safe."""
    chat = Chat(fixed=40_000, pays_to_write=True)
    for _ in range(11):
        chat.ask(after=30).reply()
    return chat


def with_large_result():
    chat = Chat().ask().call("make test", 20_000)
    for number in range(9):
        chat.call(f"part{number}.py", 10, action=Action.EDIT)
    return chat.reply()


def test_a_fix_carries_its_findings_evidence_and_its_place_in_the_audit():
    document = job_report(job())
    fix = the_fix(document, PRECHECK)
    (finding,) = found(document, PRECHECK)
    assert (fix.agent, fix.subject, fix.group, fix.step) == ("openclaw", "watch", "watch", 6)
    assert (fix.evidence, fix.facts) == ([finding.title, *finding.evidence], finding.facts)
    assert (fix.target.scenarios, fix.then) == (["openclaw:cron:watch"], say("job-step.gateway-must-run"))
    assert finding.at_stake == fix.saving


def test_a_fix_names_the_validator_that_checks_it():
    chats = [Chat(at(day), effort="high").ask("Thanks").reply(think=1000) for day in range(7)]
    fix = the_fix(report(chats, agent="codex"), "excess-reasoning")
    assert (fix.validator, "codex mcp list" in fix.validate, fix.job) == (["codex", "mcp", "list"], True, "")


def test_a_safe_fix_has_no_question_until_git_tracks_its_file(home):
    safe = the_fix(report([paused_chat()]), "cache-loss")
    assert (safe.safety, safe.question, safe.by_hand, safe.files) == ("safe", "", False, {SETTINGS: ""})
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").write_text("{}")
    repository(home / ".claude", "settings.json")
    shared = the_fix(report([paused_chat()]), "cache-loss")
    assert shared.safety == "ask"
    assert shared.question.endswith(f"? {say('question.shared-files', files=[SETTINGS])}")
    assert shared.files[SETTINGS] != ""


def test_a_safe_setting_that_changes_no_job_stays_safe_beside_one():
    digest = job("digest")
    document = report([paused_chat(), *runs_of(digest, newsy, 2)], digest, agent="claude-code")
    assert the_fix(document, "cache-loss").safety == "safe"


def test_a_file_outside_the_copied_home_is_edited_by_hand():
    assert the_fix(report([paused_chat()], config_file="/etc/agent/settings.json"), "cache-loss").by_hand


def test_a_habit_has_its_own_words_and_watches_no_setting():
    chat = Chat().ask().reply()
    for _ in range(5):
        chat.ask(starter=Starter.HOOK, started_by="make check").reply()
    setting = the_fix(report([chat]), "self-driven-turns")
    habit = the_fix(report([chat], agent="gemini-cli"), "self-driven-turns")
    assert (setting.safety, setting.by_hand, [watch.name for watch in setting.target.changes]) == (
        "ask",
        False,
        ["stop hook"],
    )
    assert (habit.safety, habit.by_hand, habit.target.changes) == ("habit", True, [])
    assert habit.title != setting.title


def test_a_habit_is_not_held_back_by_a_protected_job():
    digest = job("digest")
    chats = [with_large_result(), *runs_of(digest, newsy, 2)]
    answers = Answers(never_touch=NeverTouch(jobs={"digest"}))
    fix = the_fix(report(chats, digest, agent="claude-code", answers=answers), "large-tool-results")
    assert (fix.safety, "digest" in fix.question) == ("habit", False)


def test_titles_name_the_agent_only_beside_another_and_not_for_a_job():
    own = install([task(hours / 24, pieces=IDLE) for hours in range(7)], servers=SERVERS)
    watch = job()
    gateway = install(runs_of(watch), watch, agent="openclaw")
    alone = audit_of(own).document
    both = audit_of(own, gateway).document
    title = the_fix(alone, "unused-tools").title
    assert the_fix(both, "unused-tools").title == say("names.with-agent", title=title, agent="claude-code")
    assert the_fix(both, PRECHECK).title == the_fix(audit_of(gateway).document, PRECHECK).title
    assert all("claude-code" not in driver.title for driver in alone.drivers)
    assert all(driver.agent in driver.title for driver in both.drivers)
    assert sum(driver.share for driver in both.drivers) == pytest.approx(1, abs=0.001)


def digest_report(act, **chat):
    """The task beside it is no part of the job's measure."""
    digest = job("digest")
    return report([*runs_of(digest, act, **chat), task()], digest)


def thinking(run, number):
    run.reply(str(number), think=1000)


def wordy(run, number):
    run.reply(str(number), words=1000, think=50)


@pytest.mark.parametrize(
    ("check", "act", "chat", "measure", "fall"),
    [
        ("flagship-on-routine", newsy, {"model": FLAGSHIP}, Measure.LIST_PRICE, 0.5),
        ("excess-reasoning", thinking, {"effort": "high"}, Measure.REASONING, 0.6),
        ("verbose-output", wordy, {}, Measure.OUTPUT, 0.3),
    ],
)
def test_the_predicted_fall_is_a_share_of_the_fixs_own_measure(check, act, chat, measure, fall):
    target = the_fix(digest_report(act, **chat), check).target
    assert (target.measure, target.share) == (measure, about(fall))


def test_what_has_stopped_gets_a_finding_and_no_fix():
    gone = install(week_of_tasks(pieces=IDLE), servers=SERVERS)
    goes_on = install([task(day) for day in range(28)], agent="codex")
    document = audit_of(gone, goes_on, period=Period(at(0, 0), at(28, 0))).document
    assert why_not(document, "unused-tools") == say("note.has-stopped")


def test_a_finding_that_is_withheld_does_not_hide_the_checks_next_one():
    jobs = [job("a", prompt="Look at a."), job("b", prompt="Look at b.")]
    for few, many in (jobs, jobs[::-1]):
        chats = [*runs_of(few, runs=10, fixed=90_000), *runs_of(many)]
        assert the_fix(report(chats, *jobs), PRECHECK).job == many.id


def test_findings_and_drivers_come_largest_first():
    document = report([with_large_result(), *week_of_tasks(pieces=IDLE, model="gpt-5.5")], servers=SERVERS)
    stakes = [finding.at_stake.weight for finding in document.findings]
    shares = [driver.share for driver in document.drivers]
    assert len(set(stakes)) >= 3
    assert (stakes, shares) == (sorted(stakes, reverse=True), sorted(shares, reverse=True))


def test_a_fix_that_the_user_asked_for_or_that_repairs_a_job_has_no_floor():
    answers = Answers(servers={"claude-code#tickets": False})
    tiny = week_of_tasks(pieces=(schema("open", 15, "tickets"),))
    assert the_fix(report(tiny, servers=SERVERS, answers=answers), "unused-tools").standing == "planned"
    digest = job("digest")
    runs = runs_of(digest, newsy, 3)
    for run in runs:
        run.runs[0].undelivered = True
    document = report(runs, digest, limits_of={"floors": {"finding_share": 1, "fix_share": 1}})
    assert the_fix(document, "failing-job").standing == "planned"


def test_a_finding_with_no_fix_has_the_same_floor():
    chat = Chat(fixed=40_000)
    for _ in range(4):
        chat.ask().call("ls", miss=True).reply()
    assert len(found(report([chat]), "cache-loss")) == 1
    assert found(report([chat], limits_of={"floors": {"finding_share": 0.9}}), "cache-loss") == []


def test_a_cause_whose_one_cure_is_set_already_is_the_price_of_the_work():
    layers = [Layer("~/.codex/config.toml", {"service_tier": "default"})]
    driver = report(week_of_tasks(tier="priority"), agent="codex", layers=layers).drivers[0]
    assert (driver.cause, driver.ending, driver.reason) == ("tier", "price-of-the-work", say("driver.already-set"))


def test_a_driver_says_where_most_of_it_is():
    (driver, *_) = report([with_large_result()], traits=Traits(caps={Action.SHELL: "shell"})).drivers
    largest, mostly_in = driver.facts
    assert (driver.cause, driver.scenarios) == ("commands", ["claude-code:interactive:~/shop"])
    assert (largest.values["size"], largest.values["times"], mostly_in.values["name"]) == (20_000, 10, "shop")
    assert largest.place and mostly_in.place and len(driver.evidence) == 2


def test_a_jobs_driver_is_called_by_the_jobs_name():
    assert "watch" in job_report(job()).drivers[0].title


def test_each_rule_has_the_worst_outcome_of_its_checks_and_names_those():
    rules = report(week_of_tasks(pieces=IDLE), servers=SERVERS).rules
    assert [rule.number for rule in rules] == list(range(1, 15))
    assert (rules[6].outcome, rules[6].checks) == ("finding", ["unused-tools"])
    assert rules[8].outcome == "pass"


def test_an_answer_under_a_shorter_id_of_an_older_version_still_holds():
    audit = audit_of(install(week_of_tasks(pieces=IDLE, model="gpt-5.5"), servers=SERVERS))
    tools, model = (the_fix(audit.document, check).id for check in ("unused-tools", "smaller-model"))
    plan = audit.revised(Answers(rejected={tools[:-4]}, chosen={model[:-4]})).document.plan
    assert ([fix.id for fix in plan.rejected], [fix.id for fix in plan.fixes]) == ([tools], [model])


def test_a_fixs_id_does_not_depend_on_the_other_fixes():
    first, second = job("a", prompt="Look at a."), job("b", prompt="Look at b.")
    both = offered(report([*runs_of(first), *runs_of(second)], first, second), PRECHECK)
    alone = [the_fix(job_report(each), PRECHECK).id for each in (first, second)]
    assert sorted(fix.id for fix in both) == sorted(alone)


def test_a_name_must_stand_for_one_fix_or_for_a_check_of_the_plan():
    first, second, beside = (plain_fix(Measure.OUTPUT, 0, name=name) for name in ("cap", "cap", "model"))
    second.id = "cap-0123ffff"
    plan = Plan(fixes=[first, second], alternatives=[beside])
    assert named(plan, ["cap-0123f", "cap", beside.id]) == [second, first, beside]
    with pytest.raises(AuditError, match=f"{first.id}, {second.id}"):
        named(plan, ["cap-0123"])
    with pytest.raises(AuditError, match=beside.id):
        named(plan, ["model"])
    with pytest.raises(AuditError, match="cap-9"):
        named(plan, ["cap-9"])


MAIL = Job("15551234567890", "mail", prompt=" Read my mail\n")
EDIT = ["agent", "edit", MAIL.id]
HIDDEN = Manual(say("step.private-command"))


@pytest.mark.parametrize(
    ("step", "shown"),
    [
        (RunCommand([*EDIT, "--off"], [*EDIT, "--on"]), RunCommand([*EDIT, "--off"], [*EDIT, "--on"])),
        (RunCommand([*EDIT, "--off"], [*EDIT, "Read my mail"]), RunCommand([*EDIT, "--off"], [])),
        (RunCommand([*EDIT, "--message=Read my mail"], []), HIDDEN),
        (RunCommand([*EDIT, KEY], []), HIDDEN),
        (WriteScript("~/a.sh", "echo private", "~/memory"), WriteScript("~/a.sh", "", "~/memory")),
    ],
)
def test_an_export_shows_a_step_without_its_prompt_its_script_or_a_secret(step, shown):
    assert public_step(step, MAIL) == shown


def test_an_export_masks_the_text_that_a_step_replaces():
    step = public_step(ReplaceText("~/a.md", f"old {KEY}", f"new {KEY}"), None)
    assert (step.old[:4], step.new[:4], KEY in repr(step)) == ("old ", "new ", False)


def test_the_plan_holds_its_steps_as_an_export_may_show_them():
    reminder = job(prompt="Say Drink some water")
    fix = the_fix(job_report(reminder, lambda run, number: run.reply("Drink some water")), "cron-needs-no-model")
    script, command = fix.steps
    assert (script.text, command.undo) == ("", [])


@pytest.mark.parametrize(("own_chats", "is_offered"), [(10, True), (8, False)])
def test_a_setting_is_withheld_when_over_a_tenth_of_its_saving_is_out_of_its_reach(own_chats, is_offered):
    made = install([task(number / 2, pieces=IDLE) for number in range(own_chats + 1)], servers=SERVERS)
    first, *others = made.sessions
    made.sessions = Sessions([replace(first, client="local-agent"), *others])
    assert bool(offered(audit_of(made).document, "unused-tools")) == is_offered


def test_a_cure_that_is_refused_for_another_reason_is_not_called_set_already():
    driver = report(week_of_tasks(tier="priority"), agent="hermes").drivers[0]
    assert (driver.cause, driver.ending) == ("tier", "cause-unknown")


def test_a_setting_that_reaches_no_job_is_not_held_back_by_a_protected_one():
    digest = job("digest")
    answers = Answers(never_touch=NeverTouch(jobs={"digest"}))
    document = report([paused_chat(), *runs_of(digest, newsy, 2)], digest, agent="claude-code", answers=answers)
    assert the_fix(document, "cache-loss").standing == "planned"


def test_a_finding_that_is_too_small_does_not_hide_the_checks_next_one():
    skills = {name: Skill(name, f"~/.claude/skills/{name}/SKILL.md", "step " * 4000) for name in ("small", "large")}
    sizes = {"small": 2500, "large": 50_000}
    chats = [Chat().ask().read("SKILL.md", size, skill=name).reply() for name, size in sizes.items()]
    document = report(chats, skills=skills, limits_of={"floors": {"finding_share": 0.1}})
    assert the_fix(document, "fat-skill").subject == "large"


def test_without_logs_fixes_are_in_the_order_of_what_they_take_from_a_request():
    def file(folder, thing, lines):
        text = "".join(f"The {thing} {number} is in the {folder}.\n" for number in range(lines))
        return ContextFile(f"~/{folder}/CLAUDE.md", f"# Top\nHello.\n## Archive\n{text}")

    files = [file("cellar", "barrel", 50), file("garden", "tree", 200), file("tower", "bell", 100)]
    plan = report([], files={each.path: each for each in files}).plan
    assert [fix.group.split("/")[1] for fix in plan.open_choices] == ["garden", "tower", "cellar"]
    assert [(fix.saving.cost, fix.weekly_saving.cost) for fix in plan.open_choices] == [(None, None)] * 3
