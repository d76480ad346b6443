"""What is sent and not used. Nothing that is named is taken away."""

import pytest

from auditui.model.answers import Answers, NeverTouch
from auditui.model.fixes import Safety, Standing
from auditui.model.setup import ContextFile, Deferral, Hook, Server, Skill, Traits
from auditui.model.usage import CONFIGURED_SERVERS, Action, Part, Piece
from auditui.text.size import text_key
from tests.checks.build import (
    Chat,
    about,
    at,
    found,
    job,
    offered,
    report,
    saved,
    schema,
    task,
    the_fix,
    week_of_tasks,
    why_not,
)

SERVERS = {"work-tickets": Server("work-tickets", "~/.claude.json")}
SERVER_ID = "claude-code#work-tickets"
TOOLS = tuple(schema(f"{verb}_issue", 1000, "work-tickets") for verb in ("open", "close", "list", "move", "tag"))


def with_server(*jobs, chats=(), **more):
    return report([*week_of_tasks(pieces=TOOLS), *chats], *jobs, agent="claude-code", servers=SERVERS, **more)


def rules(text):
    return {"~/CLAUDE.md": ContextFile("~/CLAUDE.md", text)}


def test_an_idle_server_saves_its_size_times_the_times_sent():
    document = with_server()
    fix = the_fix(document, "unused-tools")
    assert (fix.standing, saved(fix)) == (Standing.PLANNED, about((14 * 5000, 7 * 0.055)))
    assert [(row.tokens, row.requests, row.calls) for row in document.servers] == [(5000, 14, 0)]


@pytest.mark.parametrize(
    "naming",
    [
        lambda: with_server(job("monthly", prompt="File a report in Work Tickets.")),
        lambda: with_server(job("monthly", tools=["mcp__work_tickets__list"])),
        lambda: with_server(files=rules("On a crash, call open_issue.")),
        lambda: with_server(skills={"bugs": Skill("bugs", "~/skills/bugs/SKILL.md", "Use work-tickets.")}),
        lambda: with_server(hooks=[Hook("Stop", "notify work-tickets", "~/.claude/settings.json")]),
        lambda: with_server(chats=[task(prompt="Is work-tickets up?")]),
    ],
    ids=["job", "job's tools", "rule", "skill", "hook", "prompt"],
)
def test_a_server_that_is_named_stays(naming):
    assert why_not(naming(), "unused-tools")


def test_a_longer_word_or_a_web_address_does_not_name_a_server():
    assert offered(with_server(files=rules("See work-tickets.com for homework-tickets.")), "unused-tools")


def test_a_job_with_no_runs_makes_a_question_of_it():
    fix = the_fix(with_server(job("monthly")), "unused-tools")
    assert fix.standing is Standing.QUESTION
    assert "monthly" in fix.question


def test_the_users_word_on_a_server_decides():
    for answers in (Answers(servers={SERVER_ID: True}), Answers(never_touch=NeverTouch(servers={"work-tickets"}))):
        assert found(with_server(answers=answers), "unused-tools") == []
    document = with_server(files=rules("Use work-tickets."), answers=Answers(servers={SERVER_ID: False}))
    assert the_fix(document, "unused-tools").is_answered


def test_too_few_requests_show_nothing_about_a_server():
    assert found(report([task(pieces=TOOLS)], servers=SERVERS), "unused-tools") == []
    assert found(with_server(limits_of={"unused-tools": {"requests": 15}}), "unused-tools") == []


def test_a_server_that_is_called_can_only_lose_the_tools_that_nobody_names():
    caller = Chat(pieces=TOOLS).ask().call("", action=Action.MCP, name="open_issue", server="work-tickets").reply()
    document = with_server(chats=[caller], files=rules("Then call close_issue."))
    (finding,) = found(document, "unused-tools")
    assert (finding.at_stake.tokens, document.plan.fixes) == (16 * 3000, [])


def test_schemas_can_be_deferred_less_what_the_search_costs():
    traits = Traits(deferral=Deferral(None, overhead=500, per_tool=100))
    document = report(week_of_tasks(pieces=TOOLS), traits=traits)
    fix = the_fix(document, "schemas-not-deferred")
    assert (fix.range.low.tokens, fix.saving.tokens) == about((0.7 * 14 * 4000, 14 * 4000))


NAMES = ("orders", "labels", "refunds", "posters", "rota", "taxes")


def hidden(texts=None, **more):
    """The skills that the plan would hide, in a week that used `orders`."""
    skills = {name: Skill(name, f"~/.claude/skills/{name}/SKILL.md", (texts or {}).get(name, "")) for name in NAMES}
    listing = "".join(f"- {name}: {'word ' * 200}\n" for name in NAMES)
    pieces = (Piece(Part.SKILLS, "skills", text_key(listing)),)
    chats = [Chat(at(day), pieces=pieces).ask().read("SKILL.md", skill="orders").reply() for day in range(7)]
    document = report(chats, skills=skills, texts=[listing], **more)
    return {step.key[-1] for fix in offered(document, "unused-skills") for step in fix.steps}


def test_only_skills_that_were_not_used_and_are_not_named_are_hidden():
    assert hidden() == set(NAMES[1:])
    assert hidden({"orders": "Then print labels."}, files=rules("Follow rota.")) == {"refunds", "posters", "taxes"}


def test_a_skill_that_a_named_skill_relies_on_stays():
    assert hidden({"rota": "Then do taxes."}, files=rules("Follow rota.")) == {"labels", "refunds", "posters"}


def test_idle_skills_that_name_only_each_other_are_hidden():
    assert hidden({"rota": "See taxes and rota.", "taxes": "See rota."}) == set(NAMES[1:])


def with_skill_body(tokens, **fields):
    return report([Chat().ask().read("SKILL.md", tokens, skill="orders").reply()], **fields)


def test_a_large_skill_is_split_only_by_its_owner():
    own = {"orders": Skill("orders", "~/.claude/skills/orders/SKILL.md", "step " * 4000)}
    fix = the_fix(with_skill_body(5000, skills=own), "fat-skill")
    assert (fix.safety, saved(fix)) == (Safety.HABIT, about((3500, 0.035)))
    assert "not yours" in why_not(with_skill_body(5000), "fat-skill")
    assert found(with_skill_body(2400, skills=own), "fat-skill") == []


def test_a_server_that_the_user_keeps_is_not_brought_up_again():
    document = with_server(files=rules("Use work-tickets."), answers=Answers(servers={SERVER_ID: True}))
    assert found(document, "unused-tools") == []


def test_a_size_that_is_inferred_from_the_bill_gets_a_range():
    servers = {name: Server(name, "~/.claude.json", files={"": "~/.claude.json"}) for name in ("tickets", "maps")}
    built_in = Piece(Part.TOOL_SCHEMAS, "shell", tokens=1000, is_guessed=True)
    chats = week_of_tasks(pieces=(built_in, CONFIGURED_SERVERS))
    for chat in chats:
        chat.requests[0].fresh += 6000
        chat.requests[1].read += 6000
    document = report(chats, servers=servers, files=rules("Use maps."))
    fix = the_fix(document, "unused-tools")
    assert [row.inferred for row in document.servers] == [True, True]
    assert (fix.basis, fix.range.low.tokens, fix.saving.tokens) == ("estimated", 14 * 1500, 14 * 3000)


def test_two_large_skills_are_two_fixes():
    skills = {name: Skill(name, f"~/.claude/skills/{name}/SKILL.md", "step " * 4000) for name in ("orders", "rota")}
    chats = [Chat().ask().read("SKILL.md", 5000, skill=name).reply() for name in skills]
    assert {fix.subject for fix in offered(report(chats, skills=skills), "fat-skill")} == set(skills)
