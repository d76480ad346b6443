"""The whole plan on a wasteful set-up, through the command line.

All fixes are applied, and then undone one by one from the last. What the same work costs more after each undo is
what that fix saved on top of those before it, which is what the plan predicts.
"""

from typing import NamedTuple

import pytest

from tests.proof.agents import DRIVERS
from tests.proof.agents.base import PROJECT
from tests.proof.agents.openclaw import HEARTBEAT
from tests.proof.bench import HOME, put, sent
from tests.proof.spend import Spend, keeps_promise, spend
from tests.proof.user import User

pytestmark = pytest.mark.sandboxed

QUESTION = "Why are tile imports slow?"
WATCH = "Watch the render queue and the inbox, and speak up only if there is news"
REMINDER = "Time to stretch."
BRIEFING = "Prepare the morning briefing"
OUTAGE = "The renderer is down"
ALARM = "The renderer had stopped, and I have started it again."
LETTER = "The invoice is overdue"
ENOUGH_RUNS = 20


class Job(NamedTuple):
    schedule: str
    prompt: str
    runs: int


JOBS = {
    "watch": Job("*/10 * * * *", WATCH, ENOUGH_RUNS),
    "remind": Job("0 * * * *", f"Reply with exactly this text: {REMINDER}", 2),
    "brief": Job("15 7 * * *", BRIEFING, 1),
}


class Work(NamedTuple):
    chats: Spend
    background: Spend

    @property
    def total(self):
        return self.chats + self.background


def set_up(name):
    agent = DRIVERS[name](wasteful=True)
    log = "".join(f"tile {n * 37 % 9000} imported in {n % 800} ms from region {n % 19}\n" for n in range(520))
    put(PROJECT / "import.log", log)
    put(PROJECT / "status", "The renderer is up\n")
    put(PROJECT / "inbox", "")
    put(PROJECT / "watch.sh", f"cd {PROJECT}; cat status inbox; : > inbox\n")

    def run(command):
        return {"call": agent.shell(command)}

    looks = [run(f"{program} {PROJECT}/import.log") for program in ("cat", "wc -l", "head -n 2")]
    agent.script(
        {
            OUTAGE: [run(f"echo 'The renderer is up' > {PROJECT}/status"), {"say": ALARM}],
            LETTER: [{"say": "A letter has come."}],
            QUESTION: [*looks, {"call": agent.mcp_call}, {"say": "Region 7 is slow."}],
            WATCH: [run(f"sh {PROJECT}/watch.sh"), {"say": agent.silence}],
            REMINDER: [{"say": REMINDER}],
            BRIEFING: [run(f"wc -l {PROJECT}/import.log"), {"say": "520 tiles came in."}],
        }
    )
    for job_name, job in JOBS.items():
        agent.add_job(job_name, job.schedule, job.prompt)
    return agent


def work(agent, *, is_quick=False):
    """Quick work runs one chat, and counts it twice. It also stops ticking once two ticks in a row cost the same."""
    agent.forget_prechecks()
    chat = spend(agent.chat(QUESTION))
    chats = chat + (chat if is_quick else spend(agent.chat(QUESTION)))
    runs = {name: job.runs for name, job in JOBS.items()}
    if agent.name == "openclaw":
        runs[HEARTBEAT] = ENOUGH_RUNS
    background = Spend()
    for name, count in runs.items():
        ticks = []
        while len(ticks) < count:
            ticks.append(ticks[-1] if is_quick and has_settled(ticks) else spend(agent.tick(name)))
        background = sum(ticks, background)
    return Work(chats, background)


def has_settled(ticks):
    """A pre-check wakes the model on its first two ticks at most."""
    return len(ticks) > 2 and ticks[-1].tokens == pytest.approx(ticks[-2].tokens, rel=0.01)


def live_a_rare_day(agent):
    assert agent.tick("watch") == []
    put(PROJECT / "status", f"{OUTAGE}\n")
    agent.tick("watch")
    assert ALARM in agent.told()
    assert (PROJECT / "status").read_text() == "The renderer is up\n"
    put(PROJECT / "inbox", f"{LETTER}\n")
    assert LETTER in sent(agent.tick("watch"))
    assert (PROJECT / "inbox").read_text() == ""
    reminders = agent.told().count(REMINDER)
    assert agent.tick("remind") == []
    assert agent.told().count(REMINDER) == reminders + 1


def contents(agent, fixes):
    """Of the crontab, and of each file that the fixes edit."""
    paths = [HOME / name.removeprefix("~/") for fix in fixes for name in fix["files"]]
    if agent.crontab:
        paths.append(agent.crontab)
    return {path: path.read_text() for path in paths if path.exists()}


@pytest.mark.parametrize("name", DRIVERS)
def test_the_plan_saves_what_it_says_and_loses_nothing(name):
    agent = set_up(name)
    user = User(agent)
    before = work(agent)
    plan = user.report()["plan"]
    planned = [fix for fix in plan["fixes"] if fix["safety"] != "habit"]
    questions = [fix for fix in plan["alternatives"] if fix["standing"] == "question"]
    fixes = planned + questions
    originals = contents(agent, fixes)

    user.apply(*fixes)
    with_fix = work(agent)
    live_a_rare_day(agent)
    verdicts = user.verdicts()  # only now has the job with a pre-check run often enough to be judged

    missed = []
    for fix in reversed(fixes):
        if fix is planned[-1]:
            with_plan = with_fix
        user.undo(fix)
        without = work(agent, is_quick=True)
        verdict = verdicts[fix["id"]]
        label = f"{name}, {fix['title']} ({verdict['verdict']}, {verdict['why']})"
        is_judged_well = verdict["verdict"] == "worked" or verdict["why"] == "under-a-day"  # as runs a day must be
        if not keeps_promise(label, fix, without.total - with_fix.total) or not is_judged_well:
            missed.append(fix["id"])
        with_fix = without

    promised = {unit: sum(fix["saving"][unit] for fix in planned) for unit in ("tokens", "cost")}
    cut = 1 - with_plan.background.tokens / before.background.tokens
    label = f"{name}, the whole plan ({cut:.1%} of background tokens)"
    assert keeps_promise(label, {"saving": promised}, before.total - with_plan.total)
    assert not missed
    assert cut > 0.84
    assert without.total.tokens == pytest.approx(before.total.tokens, rel=0.01)
    assert {path: path.read_text() for path in originals} == originals
