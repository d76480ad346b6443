"""Small homes whose weeks can be set side by side."""

from datetime import timedelta

from auditui.demo.formats import claude_code, codex, openclaw
from auditui.demo.script import HOME, Conversation, Step, Turn, put
from auditui.model.amounts import Amount
from auditui.model.fixes import Basis, Fix, Plan
from auditui.model.targets import Target
from tests.support.audits import MONDAY, SONNET, SUNDAY, at, audit, chat, job_runs, task

NEXT_WEEK = (MONDAY + timedelta(7), SUNDAY + timedelta(7))
TOOLS = ("exec", "browser", "canvas", "nodes")
JOB = "openclaw:cron:digest"
STOCK_CHECK = "Check the paper stock"


def news(number):
    return [Step("shell", "sh news.sh", f"item {number}"), Step(say=f"Item {number} is new.")]


def silence(_):
    return [Step("shell", "sh news.sh", "nothing"), Step(say="NO_REPLY")]


def failure(_):
    return [Step("shell", "sh news.sh", "no route"), Step(say="It failed.", failed=True)]


def write_digest(home, *, day=0, runs=168, steps=news, tools=TOOLS, name="digest", model=SONNET, chats=0, **job):
    """A week of one hourly OpenClaw job. `job` holds fields of the job; `gone=True` leaves it out of the list."""
    minutes = job.pop("gap", 168 * 60 / max(1, runs))
    made = job_runs(name, steps, runs, minutes, f"anthropic/{model}", day, fixed=1000 + 2400 * len(tools))
    made += [chat(f"chat-{day + n}", f"anthropic/{SONNET}", task(at(day + n))) for n in range(chats)]
    report = {"systemPrompt": {"chars": 3000}, "tools": {"entries": [{"name": t, "schemaChars": 9000} for t in tools]}}
    listed = openclaw.job(name, job.pop("minutes", 60), "Run digest.", **job.pop("payload", {})) | {"name": "digest"}
    jobs = [] if job.pop("gone", False) else [listed | job]
    openclaw.write_databases(home, made, jobs, {f"agent:main:cron:{name}": report})
    put(home, ".openclaw/openclaw.json", {"meta": {"lastTouchedVersion": "2026.9.6"}})
    return home


def first_week(home, **options):
    return audit(write_digest(home, **options))


def second_week(home, **options):
    return audit(write_digest(home, day=7, **options), *NEXT_WEEK)


def write_coding(home, days, *, project="shop", fixed=10_000, steps=1, model=SONNET):
    """One Claude Code session on each of these days."""
    for day in days:
        work = [Step("read", f"part{n}.py", f"value = {n}\n" * 50) for n in range(steps)]
        turn = task(at(day), "Fix the totals", *work)
        claude_code.write(home, chat(f"{project}-{day}", model, turn, fixed=fixed, project=f"{HOME}/{project}"))
    return home


def write_stock_job(home, day=0, *, hours=1, guard=""):
    """A week of a Codex job in the crontab."""
    put(home, "crontab.txt", f"0 * * * * cd {HOME}/books && {guard}codex exec '{STOCK_CHECK}'\n")
    for hour in range(0, 168, hours):
        turn = Turn(at(day, hour), STOCK_CHECK, silence(hour), "headless")
        codex.write(home, Conversation(f"stock-{day}-{hour}", "gpt-5.5", [turn], 20_000, f"{HOME}/books"))
    return home


def planned(document, *fixes):
    """The audit with a plan of the test's own, so that no test depends on what the checks offer."""
    document.plan = Plan(fixes=list(fixes))
    return document


def fix(measure, share, *changes, name="trial", scenarios=(JOB,), agent="openclaw", **fields):
    target = Target(list(scenarios), measure, share, changes=list(changes))
    usual = {"subject": name, "title": name, "group": "", "basis": Basis.MEASURED, "saving": Amount(), "steps": []}
    usual |= {"weekly_saving": Amount(), "evidence": [], "risk": "", "minutes": 1, "then": "", "validate": ""}
    return Fix(id=f"{name}-0123abcd", check=name, agent=agent, undo="", target=target, **usual | fields)
