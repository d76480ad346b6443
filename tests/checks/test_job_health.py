"""Jobs that fail, do nothing, do another's work, carry too much or ignore their settings."""

import pytest
from msgspec.structs import replace

from auditui.checks.job_health import has_no_task
from auditui.model.answers import Answers, NeverTouch
from auditui.model.fixes import Safety, Standing
from auditui.model.setup import Skill, Traits
from auditui.model.usage import Kind, Part, Piece
from tests.checks.build import (
    TASK_COST,
    TASK_TOKENS,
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
    saved,
    schema,
    span,
    the_fix,
    why_not,
)


def with_runs(numbers, **marks):
    def act(run, number):
        newsy(run, number)
        for name, value in marks.items():
            setattr(run.runs[0], name, value and number in numbers)

    return act


def test_a_failing_job_is_repaired_by_hand_and_never_switched_off():
    fix = the_fix(job_report(job(), with_runs(range(12, 24), failed=True)), "failing-job")
    assert (fix.safety, fix.standing) == (Safety.HABIT, Standing.PLANNED)
    assert span(fix) == about((0, 6 * TASK_COST, 12 * TASK_COST))


def test_a_job_that_works_again_or_seldom_fails_needs_no_repair():
    assert "did not all fail" in why_not(job_report(job(), with_runs(range(23), failed=True)), "failing-job")
    assert found(job_report(job(), with_runs(range(13, 24), failed=True)), "failing-job") == []


def test_a_job_that_works_and_cannot_deliver_has_its_delivery_mended():
    (fix,) = job_report(job(), with_runs(range(3), undelivered=True), 3).plan.fixes
    assert (fix.check, saved(fix), fix.target.changes[0].field) == ("failing-job", (0, 0), "delivery")
    assert "--disable" not in repr(fix.steps)


def test_a_mended_delivery_does_not_hide_the_runs_that_failed():
    def act(run, number):
        newsy(run, number)
        run.runs[0].failed = number < 5
        run.runs[0].undelivered = number >= 5

    (finding,) = found(job_report(job(), act), "failing-job")
    assert [fact.values.get("failed") for fact in finding.facts if fact.key == "failing-job.also-failed"] == [5]


def test_a_delivery_that_works_again_is_left_alone():
    assert found(job_report(job(), with_runs(range(23), undelivered=True)), "failing-job") == []


def twins(first, second, act=newsy, **more):
    return report([*runs_of(first, act), *runs_of(second, newsy, 20)], first, second, **more)


def test_of_two_jobs_that_do_the_same_the_one_with_fewer_runs_is_paused():
    document = twins(job("b", prompt="Count  the\nstock."), job("a", prompt="Count the stock."))
    fix = the_fix(document, "duplicate-job")
    assert (fix.job, fix.standing, fix.max_delay_minutes) == ("a", Standing.PLANNED, 60)
    assert saved(fix) == about((20 * TASK_TOKENS, 20 * TASK_COST))


def test_a_protected_twin_is_the_one_that_stays():
    document = twins(job("a"), job("b"), answers=Answers(never_touch=NeverTouch(jobs={"b"})))
    assert the_fix(document, "duplicate-job").job == "a"


@pytest.mark.parametrize(
    "difference",
    [
        {"prompt": "Look at Queue.txt."},
        {"cwd": "~/other"},
        {"destination": "another chat"},
        {"skills": ["orders"]},
        {"enabled": False},
    ],
    ids=lambda difference: next(iter(difference)),
)
def test_jobs_that_differ_are_no_twins(difference):
    same = {"prompt": "Look at queue.txt."}
    assert found(twins(job("a", **same), job("b", **(same | difference))), "duplicate-job") == []


@pytest.mark.parametrize(
    ("kept", "act"),
    [
        ({"minutes": 45}, newsy),
        ({}, with_runs([3], failed=True)),
        ({}, with_runs([3], undelivered=True)),
        ({"tools": ["read"]}, newsy),
        ({"gated": True}, newsy),
        ({"light": True}, newsy),
        ({"model": "small"}, newsy),
    ],
    ids=["other times", "failed", "undelivered", "fewer tools", "pre-check", "no context", "other model"],
)
def test_pausing_a_twin_is_a_question_where_the_other_may_not_do_as_well(kept, act):
    assert the_fix(twins(job("a", **kept), job("b"), act), "duplicate-job").standing is Standing.QUESTION


def test_a_morning_and_an_evening_job_are_no_twins():
    assert found(twins(job("a", 720), job("b", 1440)), "duplicate-job") == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize(
    ("text", "is_empty"),
    [
        ("", True),
        ("# Tasks\n\n- [ ]\n* \n```text\n```\n", True),
        ("---\ntitle: Beat\n---\n<!-- Check\nthe mail -->\n- [Help](/help)\n", True),
        ("# Tasks\n- [ ] Check the mail\n", False),
        ("#urgent mail first\n", False),
        ("<!-- a -->\n查看邮件\n<!-- b -->\n", False),
    ],
)
def test_what_counts_as_a_task_in_a_checklist(text, is_empty, newline):
    assert has_no_task(text.replace("\n", newline)) is is_empty


def heartbeat(**fields):
    raw = {"is_shared": False, "own": {}, "key": ["agents", "defaults", "heartbeat"]}
    return job("beat", 30, **({"prompt": "", "kind": Kind.HEARTBEAT, "checklist": "# Tasks\n", "raw": raw} | fields))


def idle(run, number):
    run.read("HEARTBEAT.md", result="# Tasks").reply("")


def test_a_heartbeat_with_no_task_is_stopped_and_gets_no_other_fix():
    (fix,) = job_report(heartbeat(), idle).plan.fixes
    assert (fix.check, saved(fix)) == ("empty-heartbeat", about((24 * TASK_TOKENS, 24 * TASK_COST)))


@pytest.mark.parametrize(
    ("fields", "act"),
    [
        ({"checklist": "- Check the mail"}, idle),
        ({"checklist": None}, idle),
        ({"prompt": "Check the mail"}, idle),
        ({}, quiet),
        ({}, lambda run, number: run.reply("News." if number < 3 else "")),
    ],
    ids=["has a task", "unknown", "has a prompt", "runs a command", "has news"],
)
def test_silence_alone_does_not_make_a_heartbeat_empty(fields, act):
    assert found(job_report(heartbeat(**fields), act), "empty-heartbeat") == []


TOOLS = (
    *(schema(name, 2000) for name in ("exec", "message", "browser", "canvas", "camera")),
    schema("tickets__open_issue", 3000, "tickets"),
)


def with_tools(watch, act=newsy, pieces=TOOLS, **fields):
    return audit_of(install(runs_of(watch, act, pieces=pieces), watch, agent="openclaw", **fields))


def kept_tools(audit):
    (step,) = audit.offer(the_fix(audit.document, "cron-full-toolset").id).recipe.steps
    return set(step.argv[-1].split(","))


def test_a_job_keeps_the_tools_that_it_calls_and_those_for_a_rare_day():
    audit = with_tools(job())
    assert kept_tools(audit) == {"exec", "process", "read", "write", "edit", "message"}
    fix = the_fix(audit.document, "cron-full-toolset")
    assert (fix.standing, saved(fix)) == (Standing.PLANNED, about((48 * 9000, 24 * 0.099)))


def test_a_job_keeps_the_tools_that_its_prompt_or_its_skill_names():
    skills = {"alarm": Skill("alarm", "~/skills/alarm/SKILL.md", "On trouble, use open_issue.")}
    audit = with_tools(job(prompt="Take a picture with the Camera, and follow alarm."), skills=skills)
    assert {"camera", "tickets__*"} <= kept_tools(audit)
    assert the_fix(audit.document, "cron-full-toolset").saving.tokens == 48 * 4000


def test_tools_whose_sizes_are_not_logged_give_a_range():
    guessed = tuple(replace(piece, is_guessed=True) for piece in TOOLS)
    assert the_fix(with_tools(job()).document, "cron-full-toolset").range is None
    fix = the_fix(with_tools(job(), pieces=guessed).document, "cron-full-toolset")
    assert fix.range.low.tokens == pytest.approx(0.6 * fix.saving.tokens, rel=0.01)


def test_a_shorter_list_of_tools_never_adds_one():
    assert kept_tools(with_tools(job(tools=["exec", "browser", "canvas"]))) == {"exec"}


def test_a_job_that_never_had_news_is_asked_which_tools_it_needs():
    document = with_tools(job(minutes=120), lambda run, number: run.call("df /").reply("")).document
    assert the_fix(document, "cron-full-toolset").standing is Standing.QUESTION


def test_the_list_of_skills_and_the_guidance_leave_with_the_tools():
    traits = Traits(job_tools_drop_skills=True, job_tools_drop_system=1500)
    audit = with_tools(job(), pieces=(*TOOLS, Piece(Part.SKILLS, "skills", tokens=500)), traits=traits)
    assert the_fix(audit.document, "cron-full-toolset").saving.tokens == 48 * (9000 + 500 + 1500)


@pytest.mark.parametrize(("tokens", "saving"), [(1400, []), (2000, [(Standing.QUESTION, 48 * 2000)])])
def test_dropping_a_jobs_context_files_is_a_question(tokens, saving):
    document = with_tools(job(), pieces=(Piece(Part.CONTEXT_FILES, "~/AGENTS.md", tokens=tokens),)).document
    assert [(fix.standing, fix.saving.tokens) for fix in offered(document, "cron-full-context")] == saving


def test_a_heartbeat_inside_a_chat_resends_the_chats_history():
    beat = heartbeat(checklist="- Check the mail", isolated=False)
    chat = Chat(at(0, 0)).ask().read("book.txt", 19_800).reply()
    for number in range(20):
        chat.ask("", after=30, kind=Kind.HEARTBEAT, origin="beat").reply(f"News {number}")
    fix = the_fix(report([chat], beat), "background-in-chat")
    assert fix.saving.tokens == pytest.approx(20 * 19_900 + 100 * sum(range(20)), abs=1)


@pytest.mark.parametrize(
    ("fields", "minutes", "findings"),
    [
        ({"model": "maker/house-model-2"}, 60, 1),
        ({"model": "maker/house-model-2", "changed": at(3)}, 60, 0),
        ({"model": "opus"}, 60, 0),
        ({"effort": "low"}, 60, 1),
        ({"effort": "high"}, 60, 0),
        ({"minutes": 1440}, 120, 1),
        ({"minutes": 360}, 120, 0),
    ],
)
def test_a_setting_that_the_runs_do_not_follow(fields, minutes, findings):
    watch = job(**fields)
    assert (
        len(found(report(runs_of(watch, newsy, minutes=minutes, effort="high"), watch), "ignored-setting")) == findings
    )


@pytest.mark.parametrize(("prompt", "keeps_it"), [("Follow alarm.", True), ("Count the stock.", False)])
def test_a_job_that_names_a_skill_keeps_the_tool_that_loads_it(prompt, keeps_it):
    watch = job(prompt=prompt)
    runs = runs_of(watch, newsy, pieces=(schema("Skill", 1000), schema("Browser", 4000)))
    document = report(runs, watch, agent="claude-code", skills={"alarm": Skill("alarm", "~/alarm/SKILL.md", "")})
    (finding,) = found(document, "cron-full-toolset")
    assert finding.at_stake.tokens == 48 * (4000 if keeps_it else 5000)
