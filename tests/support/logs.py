"""Single log records with exact numbers, and what the readers and the ledger make of them."""

from auditui.agents import discovery
from auditui.analysis.coverage import coverage
from auditui.analysis.ledger import Ledger
from auditui.analysis.prices import Prices
from auditui.analysis.tokens import TokenCounter
from auditui.demo.script import iso, json_lines, put
from auditui.scan.cache import Cache
from auditui.settings import cache_folder, load_settings
from tests.support.audits import SONNET, at, source

SHOP = "/home/demo/shop"
WORKSPACE = "/home/demo/.openclaw/workspace"


class Read:
    """A home, read and priced."""

    def __init__(self, home, **options):
        chosen = source(home, **options)
        cache = Cache(cache_folder())
        self.sites = discovery.read(chosen, cache)
        self.installs = [install for install, _ in self.sites]
        self.install = self.installs[0]
        prices = Prices(load_settings().prices, cache)
        self.ledger = Ledger(self.installs, chosen.period, prices, TokenCounter(cache))
        cache.close()
        self.totals = self.ledger.totals(self.ledger.live)
        self.runs = list(self.ledger.runs)
        self.items = list(self.ledger.items)
        self.coverage = [coverage(self.ledger, install, ()) for install in self.installs]
        self.notes = " ".join(note for entry in self.coverage for note in entry.notes)
        self.warnings = " ".join(warning for entry in self.coverage for warning in entry.warnings)

    @property
    def tokens(self):
        """By scenario id."""
        return {scenario.id: self.ledger.spend(self.ledger.rows(scenario)).tokens for scenario in self.ledger.ranked}


def claude_user(content, second=0, **fields):
    return {"type": "user", "timestamp": iso(at() + second), "cwd": SHOP, "message": {"content": content}, **fields}


def claude_reply(key, prompt, output=5, second=1, content="Done.", model=SONNET, usage=None, **fields):
    counts = {"input_tokens": prompt, "output_tokens": output} | (usage or {})
    message = {"id": key, "model": model, "content": content, "usage": counts}
    return {"type": "assistant", "timestamp": iso(at() + second), "cwd": SHOP, "message": message, **fields}


def claude_log(home, *records, name="one", folder=".claude/projects/p"):
    return put(home, f"{folder}/{name}.jsonl", json_lines(records))


def codex_line(kind, second=0, **payload):
    return {"timestamp": iso(at() + second), "type": kind, "payload": payload}


def codex_user(text, second=0):
    content = [{"type": "input_text", "text": text}]
    return codex_line("response_item", second, type="message", role="user", content=content)


def codex_usage(prompt, second=1, output=5):
    usage = {"input_tokens": prompt, "output_tokens": output}
    return codex_line("token_usage_record", second, response_id=f"r{second}", model="gpt-5.5", usage=usage)


def codex_log(home, *records, name="thread-one", root=".codex", **meta):
    opening = codex_line("session_meta", **{"id": name, "cwd": SHOP, "source": "cli"} | meta)
    return put(home, f"{root}/sessions/2026/06/01/rollout-{name}.jsonl", json_lines([opening, *records]))


def openclaw_event(second, **message):
    moment = at() + second
    return {
        "type": "message",
        "id": f"e{second}",
        "timestamp": iso(moment),
        "message": {"timestamp": moment * 1000, **message},
    }


def openclaw_user(text, second=0, **fields):
    return openclaw_event(second, role="user", content=text, **fields)


def openclaw_reply(prompt, second=1, content="Done.", usage=None, **fields):
    counts = {"input": prompt, "output": 5} | (usage or {})
    fields = {"provider": "anthropic", "model": SONNET} | fields
    return openclaw_event(second, role="assistant", content=content, usage=counts, **fields)


def openclaw_log(home, *events, name="one", agent="main", cwd=WORKSPACE):
    header = {"type": "session", "id": name, "timestamp": events[0]["timestamp"], "cwd": cwd}
    return put(home, f".openclaw/agents/{agent}/sessions/{name}.jsonl", json_lines([header, *events]))
