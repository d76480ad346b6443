"""Spend that nobody asked for: each is made to happen, mended as auditui says, and made to happen again."""

import time
from itertools import pairwise

import pytest

from tests.proof import terminal
from tests.proof.agents import DRIVERS, ClaudeCode, Codex, OpenClaw, OpenCode
from tests.proof.agents.base import PROJECT
from tests.proof.agents.openclaw import HEARTBEAT
from tests.proof.bench import put, sent, wait
from tests.proof.spend import keeps_promise, spend
from tests.proof.user import Levers, User

pytestmark = pytest.mark.sandboxed

ENOUGH_RUNS = 20
CODEX_READY = "›"


def mend(agent, check, work, *, after=None):
    """Returns the fix, and the requests of the work once it is made."""
    user = User(agent)
    before = work()
    fix = user.fix(check)
    user.apply(fix)
    rows = (after or work)()
    verdict = user.verdicts().get(fix["id"], {})
    label = f"{agent.name}, {fix['title']} ({fix['standing']}, {verdict.get('verdict')}, {verdict.get('why')})"
    assert keeps_promise(label, fix, spend(before) - spend(rows))
    return fix, rows


def hooks(event, script, **group):
    return {event: [group | {"hooks": [{"type": "command", "command": f"sh {script}"}]}]}


def test_a_stop_hook_is_limited_only_while_the_agent_does_nothing():
    script = put("gate.sh", "echo 'The tests still fail' >&2; exit 2\n")
    agent = ClaudeCode({"hooks": hooks("Stop", script)})
    agent.script({"in order": [{"say": "I can do no more."}]})
    _, rows = mend(agent, "self-driven-turns", lambda: agent.chat("Mend the tests"))
    assert len(rows) == 3

    attempts = [{"call": agent.shell("echo again")}, {"say": "I have tried something."}] * 5
    agent.script({"in order": attempts})
    assert len(agent.chat("Mend the tests")) > len(attempts)


def test_a_hook_at_the_start_of_a_session_adds_its_text_once():
    rules = "".join(f"Rule {n}: name the layers that a change touches, and draw one tile of each.\n" for n in range(80))
    script = put("rules.sh", f"cat {put('rules.txt', rules)}\n")
    agent = ClaudeCode({"hooks": hooks("UserPromptSubmit", script)})
    prompts = [f"Look at layer {n}" for n in range(8)]

    def move_the_hook():
        agent.settings["hooks"] = hooks("SessionStart", script)
        agent.configure({})
        return agent.chat(*prompts)

    _, rows = mend(agent, "injected-text", lambda: agent.chat(*prompts), after=move_the_hook)
    assert sent(rows[-1:]).count("Rule 79:") == 1

    agent.script({"side: create a detailed summary": [{"say": "The layers are in order."}]})
    agent.say("/compact", is_first=False)
    assert "Rule 79:" in sent(agent.recorded(lambda: agent.say("Go on", is_first=False)))


def test_a_goal_that_does_nothing_ends_at_its_budget():
    agent = Codex()
    agent.script({"in order": [{"say": "I am still waiting."}]})

    def has_gone_quiet():
        requests = len(agent.rows())
        time.sleep(15)
        return len(agent.rows()) == requests

    def until_stopped_by_hand():
        with terminal.opened("codex", CODEX_READY) as screen:
            screen.enter(goal)
            wait(lambda: len(agent.rows()) > 60, "many turns")

    def until_it_ends():
        with terminal.opened("codex", CODEX_READY) as screen:
            screen.enter(goal)
            wait(has_gone_quiet, "the end of the goal")
            requests = len(agent.rows())
            screen.enter("/goal resume")
            wait(has_gone_quiet, "the end of the goal")
            print(screen.screen())
            assert len(agent.rows()) == requests

    goal = "/goal Get the import approved"
    mend(
        agent,
        "self-driven-turns",
        lambda: agent.recorded(until_stopped_by_hand),
        after=lambda: agent.recorded(until_it_ends),
    )


def test_without_reviews_a_person_is_asked_and_a_headless_run_is_refused():
    settings = {"approval_policy": "on-request", "sandbox_mode": "read-only", "approvals_reviewer": "auto_review"}
    agent = Codex(settings)
    files = [PROJECT / f"approved-{n}" for n in range(3)]
    steps = [{"call": agent.shell(f"touch {file}")} for file in files]
    for step in steps:
        step["call"]["args"] |= {"sandbox_permissions": "require_escalated", "justification": "It writes a file."}
    approval = '{"risk_level": "low", "user_authorization": "high", "outcome": "allow", "rationale": "Harmless."}'
    agent.script({"side: APPROVAL REQUEST": [{"say": approval}], "Publish": [*steps, {"say": "All are out."}]})

    def publish(*, is_asked):
        with terminal.opened("codex", CODEX_READY) as screen:
            screen.enter("Publish the tiles")
            for file in files if is_asked else ():
                screen.wait_for(f"$ touch {file}")
                screen.press("y")
            screen.wait_for("All are out.")
        for file in files:
            file.unlink()

    mend(
        agent,
        "self-driven-turns",
        lambda: agent.recorded(lambda: publish(is_asked=False)),
        after=lambda: agent.recorded(lambda: publish(is_asked=True)),
    )
    agent.chat("Publish the tiles")
    assert not any(file.exists() for file in files)


def test_a_subagent_that_may_not_pass_its_task_on_does_it_itself():
    agent = OpenCode({"subagent_depth": 10, "permission": {"task": "allow"}})
    levels = [f"Count the tiles, level {n}." for n in range(6)]
    the_work = [{"call": agent.shell("ls")}, {"say": "There are 520."}]

    def work(depth):
        plays = {levels[depth]: the_work}
        for prompt, following in pairwise(levels[: depth + 1]):
            task = {"description": "Count", "subagent_type": "general", "prompt": following}
            plays[prompt] = [{"call": {"name": "task", "args": task}}, {"say": "There are 520."}]
        agent.script(plays)
        return agent.chat(levels[0])

    _, rows = mend(agent, "costly-subagents", lambda: work(5), after=lambda: work(1))
    assert ["task" in row["schemas"] for row in rows] == [True, False, False, True]


def test_an_empty_heartbeat_stops_and_still_wakes_for_an_event():
    agent = OpenClaw()
    assert agent.tick(HEARTBEAT)
    levers = Levers(agent)
    recipe = levers.of_jobs.stop_empty_heartbeat(levers.install.jobs["heartbeat:main"])
    levers.carry_out(recipe)
    assert agent.tick(HEARTBEAT) == []

    reminder = {"kind": "systemEvent", "text": "Renew the certificate today"}
    more = {"sessionTarget": "main", "wakeMode": "next-heartbeat", "payload": reminder}
    agent.ask("rpcJob", "renewal", 60, {}, more)
    agent.ask("rpc", "cron.run", {"id": agent.job("renewal")["id"], "mode": "force"})
    agent.tick(HEARTBEAT)
    wait(lambda: reminder["text"] in sent(agent.rows()), "the reminder", seconds=60)

    levers.undo(recipe)
    assert agent.tick(HEARTBEAT)


@pytest.mark.parametrize("name", ["openclaw", "hermes", "codex"])
def test_of_two_equal_jobs_one_goes_on(name):
    agent = DRIVERS[name]()
    agent.script({"weather": [{"say": "It is dry."}]})
    twins = ["first", "second"]
    for twin in twins:
        agent.add_job(twin, "0 7 * * *", "Tell me about the weather, and what to wear")

    def work():
        return [row for _ in range(ENOUGH_RUNS) for twin in twins for row in agent.tick(twin)]

    fix, rows = mend(agent, "duplicate-job", work)
    assert len(rows) == ENOUGH_RUNS
    User(agent).undo(fix)
    assert all(agent.tick(twin) for twin in twins)
