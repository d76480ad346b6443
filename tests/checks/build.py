"""Sessions with round numbers, audited straight from memory, so that each saving can be worked out by hand.

A million tokens cost $10 uncached, $1 from the cache and $50 as output. A chat starts at 10,000 tokens, each response
has 100, and the cache lasts five minutes. A plain task is thus two requests: 10,100 tokens for $0.105, then a result
of 400 tokens and a reply, 10,600 tokens for $0.02.
"""

from dataclasses import dataclass, field
from functools import cache
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import pytest

from auditui.agents.discovery import Source
from auditui.audit import Audit
from auditui.model.answers import Answers
from auditui.model.document import Document
from auditui.model.job import Job
from auditui.model.period import Period
from auditui.model.requests import Cut, Request
from auditui.model.schedule import Schedule
from auditui.model.sessions import Sessions
from auditui.model.setup import Install
from auditui.model.usage import Action, Item, Kind, Part, Piece, Requests, Run, Session
from auditui.scan.cache import Cache
from auditui.scan.disk import Disk
from auditui.settings import Price, Settings
from auditui.text.size import checksum
from tests.support.audits import MONDAY, SUNDAY, at

MODEL = "house-model"
FLAGSHIP = "openai/gpt-5.5"
PRICE = Price(input=10, output=50, cache_read=1, cache_write=12.5, cache_write_1h=20)
PRICES = {
    MODEL: PRICE,
    "gpt-5.5": PRICE,
    f"{MODEL} (priority)": Price(input=20, output=100, cache_read=2),
    "gpt-5.6-terra": Price(input=5, output=25, cache_read=0.5),
    "gpt-5.6-luna": Price(input=1, output=5, cache_read=0.1),
}
TASK_TOKENS = 20_700
TASK_COST = 0.125
WEEK = Period.of_days(MONDAY, SUNDAY)
_CACHE_SECONDS = 300
_STEP_SECONDS = 5
_TOOL_NAMES = {Action.SHELL: "exec", Action.READ: "read", Action.EDIT: "edit"}
_numbers = count(1)


@cache
def _scratch_folder():
    return TemporaryDirectory(ignore_cleanup_errors=True)


@cache
def store():
    """One cache for all these audits, since opening one takes longer than the audit. It holds no logs."""
    return Cache(Path(_scratch_folder().name))


def about(number):
    return pytest.approx(number, abs=1e-4)


@dataclass
class Chat:
    time: float = at()
    fixed: int = 10_000
    pieces: tuple = ()
    """What every request carries beside the `fixed` system prompt."""
    model: str = MODEL
    effort: str = ""
    tier: str = ""
    caches: bool = True
    pays_to_write: bool = False
    project: str = "~/shop"
    parent: str = ""
    role: str = ""
    id: str = field(default_factory=lambda: f"session-{next(_numbers)}")

    def __post_init__(self):
        self.requests = []
        self.runs = []
        self.items = []
        self.history = 0
        self.cut = Cut.NONE

    def ask(self, prompt="Go on", *, after=0, kind=Kind.INTERACTIVE, **run):
        """`after` is a pause in minutes."""
        self.time += 60 * after
        self.runs.append(Run(Kind.SUBAGENT if self.parent else kind, self.time, prompt, **run))
        return self

    def call(self, label, tokens=400, *, action=Action.SHELL, result=None, think=0, miss=False, name="", **item):
        """With no `result`, it returns something new each time."""
        self._respond(think, miss, arguments=100)
        seen = checksum(str(next(_numbers)) if result is None else result)
        name = name or _TOOL_NAMES[action]
        return self.add(Part.TOOL_RESULTS, tokens, name, label, action=action, result=seen, **item)

    def read(self, path, tokens=400, **more):
        return self.call(path, tokens, action=Action.READ, **more)

    def add(self, part, tokens, name, label, **item):
        self.items.append(Item(len(self.requests), part, tokens, name, 4 * tokens, label, call=checksum(label), **item))
        self.history += tokens
        return self

    def reply(self, text="Done.", *, words=100, think=0, miss=False):
        self._respond(think, miss, words=words)
        self.runs[-1].reply = text
        self.runs[-1].silent = not text
        return self

    def compact(self):
        self.history = 0
        self.cut = Cut.RESET
        return self

    def _respond(self, think, miss, words=0, arguments=0):
        self.time += _STEP_SECONDS
        prompt = self.fixed + sum(piece.tokens for piece in self.pieces) + self.history
        read = 0
        if self.caches and not miss and self.requests and self.time - self.requests[-1].time <= _CACHE_SECONDS:
            read = min(prompt, self.requests[-1].prompt)
        write = prompt - read if self.pays_to_write else 0
        request = Request(next(_numbers), self.time, prompt - read - write, read, write, words + arguments + think)
        request.reasoning = think
        request.thinks = bool(think)
        request.run = len(self.runs) - 1
        request.words = words
        request.arguments = arguments
        request.cut = self.cut
        request.model = self.model
        request.tier = self.tier
        request.effort = self.effort
        self.requests.append(request)
        self.history += words + arguments
        self.cut = Cut.NONE

    def session(self):
        return Session(
            id=self.id,
            started=self.runs[0].time,
            project=self.project,
            parent=self.parent,
            role=self.role,
            requests=Requests.of(self.requests),
            runs=tuple(self.runs),
            items=tuple(self.items),
            fixed_prompts=((Piece(Part.SYSTEM, "system", tokens=self.fixed), *self.pieces),),
        )


def task(day=0, prompt="Fix the totals", **chat):
    return Chat(at(day), **chat).ask(prompt).read("totals.py").reply()


def week_of_tasks(**chat):
    return [task(day, **chat) for day in range(7)]


def schema(name, tokens, server=""):
    return Piece(Part.TOOL_SCHEMAS, name, tokens=tokens, server=server)


def job(name="watch", minutes=60, prompt="Look at the queue and tell me about trouble.", **fields):
    """An OpenClaw job."""
    raw = {"payload": {"kind": "agentTurn", "message": prompt}, "delivery": {"mode": "announce"}}
    fields = {"schedule": Schedule(minutes), "raw": raw, "cwd": "~/shop"} | fields
    return Job(name, name, prompt=prompt, **fields)


def quiet(run, _number):
    run.call("sh queue.sh", result="empty").reply("")


def newsy(run, number):
    run.call("sh queue.sh").reply(f"Order {number} came in.")


def runs_of(job, act=quiet, runs=24, minutes=None, **chat):
    """`act` is given each run, as a chat of its own, and its number."""
    gap = 60 * (minutes or job.schedule.minutes)
    made = [Chat(at(0, 0) + number * gap, **chat) for number in range(runs)]
    for number, run in enumerate(made):
        act(run.ask(job.prompt, kind=job.kind, origin=job.id), number)
    return made


def install(chats, *jobs, agent="claude-code", **fields):
    root = "~/.claude" if agent == "claude-code" else f"~/.{agent}"
    defaults = {"config_file": f"{root}/settings.json", "settings": {"storage": "sqlite"}, "home": "/home/you"}
    made = Install(agent, root, title=agent, **(defaults | fields))
    made.sessions = Sessions(chat.session() for chat in chats)
    made.jobs = {each.id: each for each in jobs}
    return made


def audit_of(*installs, answers=None, period=WEEK, texts=(), **settings):
    """`texts` are those that pieces refer to by their key."""
    for text in texts:
        store().keep(text)
    sites = [(each, Disk(Path.home())) for each in installs]
    source = Source((Path.home(),), period=period)
    audit = Audit(source, sites, Settings(PRICES, **settings), store(), answers or Answers())
    assert_is_whole(audit.document)
    return audit


def assert_is_whole(document):
    """What holds for any audit: no check broke, it can be saved and read again, and each fix can be understood."""
    assert [row.id for row in document.checks if row.outcome == "error"] == []
    saved_audit = msgspec.json.encode(document)
    assert msgspec.json.decode(saved_audit, type=Document).totals == document.totals
    assert b"None" not in saved_audit
    scenarios = {row.id for row in document.scenarios}
    for finding in document.findings:
        assert finding.title and finding.agent in document.setup
        assert not finding.scenario or finding.scenario in scenarios
    for fix in document.plan.all_fixes:
        assert all([fix.title, fix.risk, fix.steps, fix.validate, fix.undo]), fix.id
        assert fix.question or fix.safety != "ask", fix.id
        assert fix.assumption or not fix.range, fix.id
        assert [finding.check for finding in document.findings if fix.id in finding.fixes] == [fix.check]
        assert set(fix.target.scenarios) <= scenarios


def report(chats, *jobs, answers=None, limits_of=None, texts=(), **fields):
    """The document for one agent, which is OpenClaw where there are jobs."""
    fields.setdefault("agent", "openclaw" if jobs else "claude-code")
    return audit_of(install(chats, *jobs, **fields), answers=answers, texts=texts, limits=limits_of or {}).document


def job_report(job, act=quiet, runs=24, **more):
    return report(runs_of(job, act, runs), job, **more)


def found(document, check):
    return [finding for finding in document.findings if finding.check == check]


def offered(document, check):
    """Inside the plan or beside it."""
    return [fix for fix in document.plan.all_fixes if fix.check == check]


def the_fix(document, check):
    (fix,) = offered(document, check)
    return fix


def why_not(document, check):
    """The note of the check's one finding, which must have no fix."""
    (finding,) = found(document, check)
    assert finding.fixes == []
    assert offered(document, check) == []
    return finding.note


def saved(fix):
    return fix.saving.tokens, fix.saving.cost


def span(fix):
    """Dollars at the low end, as expected, and at the high end."""
    return fix.range.low.cost, fix.saving.cost, fix.range.high.cost
