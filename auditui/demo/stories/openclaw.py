"""OpenClaw looks after the orders: a daily chat, a heartbeat inside it, and three monitors."""

from collections.abc import Iterator
from typing import Any

from auditui.demo import texts
from auditui.demo.formats import openclaw
from auditui.demo.script import HOME, Conversation, Step, Turn, put, size
from auditui.demo.stories.shop import GPT, OPUS, Shop
from auditui.model.period import DAYS_A_WEEK

_WORKSPACE = f"{HOME}/.openclaw/workspace"
_CHAT_MODEL = f"anthropic/{OPUS}"
_JOB_MODEL = f"openai/{GPT}"
_SERVERS = {"store": "order product coupon", "github": "issue pull branch release", "calendar": "event invite"}
_SILENCE = "NO_REPLY"
_UPTIME_PROMPT = "Check that the store is up. Tell me when it goes down, and when it is back."
_ORDERS_PROMPT = "Tell me about new orders."
_BACKUP_PROMPT = "Warn me if the last backup is older than 26 hours."
_OUTAGES = ((1, 7), (4, 45))
"""The day and the half hour at which the store is down."""
_ORDER_HOURS = (9, 13, 17)

_SYSTEM_CHARS = 30_000
_CHARS_A_TOKEN = 4.4
_TOKENS_AROUND_A_TOOL = 11
_CLAUDE_TOKENS_A_TOKEN = 1.16
_SMALL_TOOL_CHARS = 900
_LARGE_TOOL_CHARS = 2400
_SERVER_TOOL_CHARS = 380


def write(shop: Shop) -> None:
    files = _write_workspace(shop)
    _write_config(shop)
    for_jobs = {path: text for path, text in files.items() if "MEMORY" not in path}
    log = _Log(_tools(deferred=shop.fixed))
    for day in range(DAYS_A_WEEK):
        chat = _chat(shop, day)
        for beat in _heartbeats(shop, day):
            if shop.fixed:
                log.add(_CHAT_MODEL, [beat], files)
            else:
                chat.append(beat)
        log.add(_CHAT_MODEL, sorted(chat, key=lambda turn: turn.time), files)
        for run in (*_uptime_runs(shop, day), *_order_runs(shop, day), *_backup_runs(shop, day)):
            log.add(_JOB_MODEL, [run], for_jobs)
    openclaw.write_databases(shop.home, log.conversations, _jobs(shop), log.reports)


class _Log:
    """Conversations, and OpenClaw's own reports on what their prompts held."""

    def __init__(self, tools: dict[str, int]) -> None:
        self.conversations: list[Conversation] = []
        self.reports: dict[str, Any] = {}
        self._tools = tools
        self._file_tokens: dict[tuple[str, str], int] = {}

    def add(self, model: str, turns: list[Turn], files: dict[str, str]) -> None:
        name = f"{turns[0].kind}-{len(self.conversations)}"
        conversation = Conversation(name, model, turns, self._fixed_tokens(model, files), _WORKSPACE, "high")
        self.conversations.append(conversation)
        injected = [{"name": path.rpartition("/")[2], "injectedChars": len(text)} for path, text in files.items()]
        self.reports[openclaw.session_key(conversation)] = {
            "systemPrompt": {"chars": _SYSTEM_CHARS + sum(map(len, files.values()))},
            "injectedWorkspaceFiles": injected,
            "tools": {"entries": [{"name": tool, "schemaChars": chars} for tool, chars in self._tools.items()]},
        }

    def _fixed_tokens(self, model: str, files: dict[str, str]) -> int:
        tokens = (_SYSTEM_CHARS + sum(self._tools.values())) / _CHARS_A_TOKEN
        tokens += len(self._tools) * _TOKENS_AROUND_A_TOOL
        if model == _CHAT_MODEL:
            tokens *= _CLAUDE_TOKENS_A_TOKEN
        for path, text in files.items():
            if (path, model) not in self._file_tokens:
                self._file_tokens[path, model] = size(text, model)
            tokens += self._file_tokens[path, model]
        return round(tokens)


def _write_workspace(shop: Shop) -> dict[str, str]:
    agents = f"# Print shop\nYou look after the orders and the web store.\n\n{texts.SAFETY}"
    memory = "# Memory\n- Paper is ordered on Mondays.\n"
    return shop.put_files(
        {
            f"{_WORKSPACE}/AGENTS.md": f"{agents}\n{texts.RELEASES}\n{texts.HISTORY}",
            f"{_WORKSPACE}/SOUL.md": f"# Character\nBe brief and friendly.\n\n{texts.SAFETY}\n{texts.LETTERS}",
            f"{_WORKSPACE}/MEMORY.md": f"{memory}{texts.JOURNAL}",
        }
    )


def _write_config(shop: Shop) -> None:
    heartbeat: dict[str, object] = {"every": "1h"}
    defaults = {"model": {"primary": _CHAT_MODEL}, "thinkingDefault": "high", "heartbeat": heartbeat}
    config = {
        "meta": {"lastTouchedVersion": "2026.9.6"},
        "agents": {"defaults": defaults},
        "mcp": {"servers": {name: {"command": f"{name}-mcp", "enabled": True} for name in _SERVERS}},
        "tools": {} if shop.fixed else {"toolSearch": False},
    }
    if shop.fixed:
        heartbeat["isolatedSession"] = True
    put(shop.home, ".openclaw/openclaw.json", config)


def _tools(*, deferred: bool) -> dict[str, int]:
    """The size of each tool that is sent, in characters."""
    tools = dict.fromkeys(("read", "edit", "exec", "message"), _SMALL_TOOL_CHARS)
    if deferred:
        return tools | {"tool_search": _LARGE_TOOL_CHARS}
    tools |= dict.fromkeys(("browser", "automations", "sessions", "canvas", "nodes"), _LARGE_TOOL_CHARS)
    for server, nouns in _SERVERS.items():
        tools |= dict.fromkeys(texts.tool_names(server, nouns), _SERVER_TOOL_CHARS)
    return tools


def _jobs(shop: Shop) -> list[dict[str, Any]]:
    uptime = openclaw.job("uptime-watch", 30, _UPTIME_PROMPT)
    orders = openclaw.job("new-orders", 60, _ORDERS_PROMPT)
    backup = openclaw.job("backup-age", 120, _BACKUP_PROMPT)
    for job in (uptime, orders, backup):
        job["delivery"] = {"mode": "announce", "channel": "telegram", "to": "shop"}
    if shop.fixed:
        for job in (uptime, orders):
            job["trigger"] = {"script": "json({fire: changed})"}
    return [uptime, orders, backup]


def _chat(shop: Shop, day: int) -> list[Turn]:
    look = [
        Step("shell", "cat logs/store.log", texts.SHOP_LOG, think=400),
        Step(say="Two payments timed out overnight.", think=500),
    ]
    turns = [Turn(shop.at(day, 7.9), "Did checkout have trouble overnight?", look)]
    for hour in (11, 14, 16):
        order = 400 + day * 20 + hour
        steps = [Step("store__get_order", f"order {order}", "40 posters, paid", think=250), Step(say="Tomorrow.")]
        turns.append(Turn(shop.at(day, hour + 0.2), f"When does order {order} ship?", steps))
    turns.append(Turn(shop.at(day, 16.25), "Thanks!", [Step(say="You are welcome.", think=700)]))
    return turns


def _heartbeats(shop: Shop, day: int) -> Iterator[Turn]:
    for hour in range(8, 22):
        yield Turn(shop.at(day, hour + 0.5), "", [Step(say=_SILENCE, think=160)], "heartbeat")


def _uptime_runs(shop: Shop, day: int) -> Iterator[Turn]:
    for tick in range(48):
        state = "up"
        answer = _SILENCE
        if (day, tick) in _OUTAGES:
            state = "down"
            answer = "The store is down."
        elif (day, tick - 1) in _OUTAGES:
            answer = "The store is back."
        is_daily_wake = tick == 0
        if answer != _SILENCE or is_daily_wake or not shop.fixed:
            steps = [Step("shell", "sh scripts/uptime.sh", f"store: {state}", think=210), Step(say=answer, think=120)]
            yield Turn(shop.at(day, tick / 2), _UPTIME_PROMPT, steps, "uptime-watch")


def _order_runs(shop: Shop, day: int) -> Iterator[Turn]:
    latest = day * len(_ORDER_HOURS)
    for hour in range(24):
        answer = _SILENCE
        if hour in _ORDER_HOURS:
            latest += 1
            answer = f"Order {latest} is in."
        if answer != _SILENCE or not shop.fixed:
            steps = [Step("shell", "sh scripts/new-orders.sh", f"latest order: {latest}"), Step(say=answer)]
            yield Turn(shop.at(day, hour + 0.1), _ORDERS_PROMPT, steps, "new-orders")


def _backup_runs(shop: Shop, day: int) -> Iterator[Turn]:
    """Its alarm is that the output has not changed, which only its owner can tell from its prompt."""
    for hour in range(1, 24, 2):
        steps = [Step("shell", "cat backups/latest", f"backup number {day + 1}", think=120), Step(say=_SILENCE)]
        yield Turn(shop.at(day, hour + 0.3), _BACKUP_PROMPT, steps, "backup-age")
