"""A fixed week, small conversations in it, and ways to audit them."""

import shutil
from datetime import UTC, date, datetime

import msgspec
from click.testing import CliRunner

from auditui.agents.discovery import Source
from auditui.cli import main
from auditui.demo.script import Conversation, Step, Turn, bill, put
from auditui.demo.week import Week
from auditui.model.period import Period
from auditui.run import run_audit
from auditui.settings import cache_folder, settings_file

MONDAY, SUNDAY = date(2026, 6, 1), date(2026, 6, 7)
DATES = ("--since", str(MONDAY), "--until", str(SUNDAY))
SONNET = "claude-sonnet-4-6"
KEY = "sk-ant-api03-Zq8xW2vB7nM4kL9pR3tY6uE1"


def at(day=0, hour=10.0):
    return datetime(2026, 6, 1, tzinfo=UTC).timestamp() + day * 86_400 + hour * 3600


def lines(count, word="row"):
    """About eight tokens a line."""
    return "".join(f"{word} {number} holds a plain value\n" for number in range(count))


def task(time, prompt="Fix the rounding of totals", *steps, kind="chat"):
    steps = steps or (Step("shell", f"pytest -k case_{time:.0f}", lines(40), think=30),)
    return Turn(time, prompt, [*steps, *([Step(say="Done.")] if steps[-1].tool else [])], kind)


def chat(name="one", model=SONNET, *turns, **fields):
    return Conversation(name, model, list(turns) or [task(at()), task(at(0, 10.05), "Add a test for it")], **fields)


def job_runs(name, steps, count=24, minutes=60, model=f"anthropic/{SONNET}", day=0, **fields):
    """`steps` gives the steps of a run from its number."""
    turns = (Turn(at(day, n * minutes / 60), f"Run {name}.", steps(n), name) for n in range(count))
    return [Conversation(f"{name}-{day}-{n}", model, [turn], **fields) for n, turn in enumerate(turns)]


def billed(*conversations):
    """The requests and tokens that a provider would bill."""
    requests = [request for talk in conversations for _, made in bill(talk) for request in made]
    return len(requests), sum(request.prompt + request.output for request in requests)


def bad_week(home, *, fixed=False, first_day=MONDAY):
    Week(home, first_day, fixed).write()
    return home


def source(home, first=MONDAY, last=SUNDAY, **fields):
    crontab = home / "crontab.txt"
    return Source((home,), period=Period.of_days(first, last), crontab=crontab if crontab.exists() else None, **fields)


def audit(home, *days, **fields):
    return run_audit(source(home, *days, **fields)).document


def counted(document):
    return document.totals.requests, document.totals.tokens


def findings(document, check):
    return [finding for finding in document.findings if finding.check == check]


def fixes(document, check):
    """In the plan or beside it."""
    return [fix for fix in [*document.plan.fixes, *document.plan.alternatives] if fix.check == check]


def comparable(document):
    return msgspec.to_builtins(msgspec.structs.replace(document, created=""))


def write_settings(text):
    put(settings_file().parent, settings_file().name, text)


def run(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)


def contents(folder):
    """Every file's bytes, SQLite's own lock files aside."""
    files = (file for file in folder.rglob("*") if file.is_file() and not file.name.endswith(("-shm", "-wal")))
    return {file.relative_to(folder): file.read_bytes() for file in files}


def assert_same_as_uncached(home):
    cached = audit(home)
    shutil.rmtree(cache_folder())
    assert comparable(cached) == comparable(audit(home))
    return cached
