"""A week of four agents that are run badly, and the same week after most of the fixes."""

import json
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from auditui.demo import texts
from auditui.demo.formats import claude_code, codex, hermes, openclaw
from auditui.demo.script import HOME, Conversation, Step, Turn, put, size
from auditui.model.period import midnight

_OPUS, _GPT = "claude-opus-4-6", "gpt-5.5"
_WORKSPACE, _STORE = f"{HOME}/.openclaw/workspace", f"{HOME}/store"
_HOUR = 3600
_STOCK_CHECK = "Check the paper stock, and tell me only if something is low"
_TASKS = (
    ("The discount on calendars is wrong at checkout", "store/discounts.py"),
    ("Add gift wrapping as an option for cards", "store/wrapping.py"),
    ("Shipping labels print upside down", "store/labels.py"),
    ("Speed up the search page", "store/search.py"),
)


@dataclass
class Week:
    home: Path
    first_day: date
    fixed: bool

    def write(self) -> None:
        for agent in (self._openclaw, self._claude_code, self._codex, self._hermes):
            agent()

    def _at(self, day: int, hour: float) -> float:
        return midnight(self.first_day + timedelta(days=day)) + hour * _HOUR

    def _files(self, contents: dict[str, str]) -> dict[str, str]:
        for path, text in contents.items():
            put(self.home, path, text)
        return contents

    def _openclaw(self) -> None:
        rare = (
            ("", "", "")
            if self.fixed
            else (f"\n{texts.RELEASES}\n{texts.HISTORY}", f"\n{texts.SAFETY}\n{texts.LETTERS}", texts.JOURNAL)
        )
        files = self._files(
            {
                f"{_WORKSPACE}/AGENTS.md": (
                    f"# Print shop\nYou look after the orders and the web store.\n\n{texts.SAFETY}{rare[0]}"
                ),
                f"{_WORKSPACE}/SOUL.md": f"# Character\nBe brief and friendly.\n{rare[1]}",
                f"{_WORKSPACE}/MEMORY.md": f"# Memory\n- Paper is ordered on Mondays.\n{rare[2]}",
            }
        )
        servers = {"store": "order product coupon", "github": "issue pull branch release", "calendar": "event invite"}
        beat = {"every": "1h", **({"isolatedSession": True, "lightContext": True} if self.fixed else {})}
        config = {
            "meta": {"lastTouchedVersion": "2026.9.6"},
            "agents": {
                "defaults": {"model": {"primary": f"anthropic/{_OPUS}"}, "thinkingDefault": "high", "heartbeat": beat}
            },
            "mcp": {
                "servers": {
                    name: {"command": f"{name}-mcp", "enabled": name == "store" or not self.fixed} for name in servers
                }
            },
            "tools": {"toolSearch": False},
        }
        put(self.home, ".openclaw/openclaw.json", config)
        tools = dict.fromkeys(("read", "edit", "exec", "message"), 900) | dict.fromkeys(
            ("browser", "automations", "sessions", "canvas", "nodes"), 6000
        )
        tools |= {
            tool: 620
            for name, nouns in servers.items()
            if name == "store" or not self.fixed
            for tool in texts.tool_names(name, nouns)
        }
        reports: dict[str, Any] = {}

        def conversation(
            name: str, model: str, turns: list[Turn], sent: dict[str, str], offered: dict[str, int]
        ) -> Conversation:
            fixed = sum(size(text, model) for text in sent.values()) + (
                18_000 / 4.4 + sum(chars / 4.4 + 11 for chars in offered.values())
            ) * (1.16 if "claude" in model else 1)
            made = Conversation(name, model, turns, round(fixed), _WORKSPACE, "high")
            reports[openclaw.session_key(made)] = {
                "systemPrompt": {"chars": 18_000 + sum(map(len, sent.values()))},
                "injectedWorkspaceFiles": [
                    {"name": path.rpartition("/")[2], "injectedChars": len(text)} for path, text in sent.items()
                ],
                "tools": {"entries": [{"name": tool, "schemaChars": chars} for tool, chars in offered.items()]},
            }
            return made

        for_jobs = {path: text for path, text in files.items() if "MEMORY" not in path}
        made = []
        for day in range(7):
            beats = [
                Turn(self._at(day, hour + 0.5), "", [Step(say="NO_REPLY", think=160)], "heartbeat")
                for hour in range(8, 22)
            ]
            turns = sorted([*self._shop_chat(day), *([] if self.fixed else beats)], key=lambda turn: turn.time)
            made.append(conversation(f"chat-{day}", f"anthropic/{_OPUS}", turns, files, tools))
            made += [
                conversation(f"beat-{beat.time}", f"anthropic/{_OPUS}", [beat], {}, tools)
                for beat in beats
                if self.fixed
            ]
            for tick in range(0 if self.fixed else 72):
                steps = [Step("shell", "sh scripts/uptime.sh", "store: up", think=210), Step(say="NO_REPLY", think=120)]
                turn = Turn(self._at(day, tick / 3), "Check that the store is up.", steps, "uptime-watch")
                made.append(conversation(f"uptime-{day}-{tick}", f"openai/{_GPT}", [turn], for_jobs, tools))
            for hour in range(24):
                batch, is_news = day * 3 + sum(hour >= news for news in (9, 13, 17)), hour in (9, 13, 17)
                steps = [
                    Step("shell", "sh scripts/new-orders.sh", f"latest order: {batch}"),
                    Step(say=f"Order {batch} is in." if is_news else "NO_REPLY"),
                ]
                turn = Turn(self._at(day, hour + 0.1), "Tell me about new orders.", steps, "new-orders")
                made += [conversation(f"orders-{day}-{hour}", f"openai/{_GPT}", [turn], for_jobs, tools)] * (
                    is_news or not self.fixed
                )
        jobs = [
            openclaw.job("uptime-watch", 20, "Check that the store is up."),
            openclaw.job("new-orders", 60, "Tell me about new orders."),
        ]
        if self.fixed:
            jobs[0]["payload"], jobs[1]["trigger"] = {"kind": "command"}, {"script": "json({fire: changed})"}
        openclaw.write_databases(self.home, made, jobs, reports)

    def _shop_chat(self, day: int) -> list[Turn]:
        look = [
            Step("shell", "cat logs/store.log", texts.SHOP_LOG, think=400),
            Step(say="Two payments timed out overnight.", think=500),
        ]
        order = [
            Step("store__get_order", f"order {day + 410}", "40 posters, paid", think=250),
            Step(say="It ships tomorrow."),
        ]
        return [
            Turn(self._at(day, 7.9), "Did checkout have trouble overnight?", look),
            Turn(self._at(day, 11.2), f"When does order {day + 410} ship?", order),
            Turn(self._at(day, 11.25), "Thanks!", [Step(say="You are welcome.", think=700)]),
        ]

    def _claude_code(self) -> None:
        rules = f"# Store\nA Python web store. Run the tests with `pytest`.\n\n{texts.STYLE}"
        files = self._files(
            {
                f"{HOME}/.claude/CLAUDE.md": f"# Personal\n\n{texts.STYLE}",
                f"{_STORE}/CLAUDE.md": f"{rules}\n{texts.RELEASES}",
            }
        )
        put(
            self.home,
            ".claude.json",
            {"mcpServers": {name: {"command": f"{name}-mcp"} for name in ("github", "browser")}},
        )
        put(
            self.home, ".claude/settings.json", {"model": _OPUS, "env": {"ENABLE_TOOL_SEARCH": str(self.fixed).lower()}}
        )
        tools = texts.coding_tools(deferred=self.fixed)
        fixed = sum(size(text, _OPUS) for text in (claude_code.SYSTEM, *files.values())) + size(
            json.dumps(tools, separators=(",", ":")), _OPUS, schema=True
        )
        for day in range(5):
            turns = [
                Turn(self._at(day, 9 + 2 * n), prompt, _coding_steps(file, stuck=(day + n) % 3 == 0))
                for n, (prompt, file) in enumerate(_TASKS[day % 2 :][:3])
            ]
            claude_code.write(
                self.home, Conversation(f"store-{day}", _OPUS, turns, fixed, _STORE, "high", files=files), tools
            )
            review = [Step("shell", "git diff", texts.SOURCE[:900], think=300), Step(say="No problems found.")]
            helper = Conversation(
                id=f"review-{day}",
                model=_OPUS,
                turns=[Turn(self._at(day, 9.1), "Review the diff.", review)],
                fixed=fixed,
                project=_STORE,
                effort="high",
                parent=f"store-{day}",
                files=files,
            )
            claude_code.write(self.home, helper, tools)

    def _codex(self) -> None:
        project = f"{HOME}/books"
        files = self._files(
            {f"{project}/AGENTS.md": "# Books\nThe shop's accounts. Totals must match the bank's to the cent.\n"}
        )
        put(self.home, ".codex/config.toml", f'model = "{_GPT}"\nmodel_reasoning_effort = "high"\n')
        guard = "~/.local/bin/stock-changed.sh && " * self.fixed
        put(self.home, "crontab.txt", f"0 8-19 * * * cd {project} && {guard}codex exec '{_STOCK_CHECK}'\n")
        fixed = size(codex.SYSTEM, _GPT) + 1450
        for day in range(7):
            for hour in range(8, 9 if self.fixed else 20):
                steps = [
                    Step("shell", "sh stock.sh", f"matte: {90 - day * 4} reams", think=260),
                    Step(say="Nothing is low.", think=140),
                ]
                turn = Turn(self._at(day, hour), _STOCK_CHECK, steps, "headless")
                codex.write(
                    self.home, Conversation(f"stock-{day}-{hour}", _GPT, [turn], fixed, project, "high", files=files)
                )
            if day % 3 == 1:
                steps = [
                    Step("shell", "cat orders.csv", texts.ORDERS, think=600),
                    *_coding_steps("ledger.py", stuck=False)[2:],
                ]
                turn = Turn(self._at(day, 16), "Reconcile this month's orders with the bank", steps)
                codex.write(self.home, Conversation(f"books-{day}", _GPT, [turn], fixed, project, "high", files=files))

    def _hermes(self) -> None:
        files = self._files({f"{HOME}/.hermes/SOUL.md": "# Helper\nYou help the shop's staff on Telegram.\n"})
        put(self.home, ".hermes/config.yaml", f"model:\n  default: {_GPT}\nagent:\n  reasoning_effort: medium\n")
        prompt, fixed = "Remind the staff to clean the rollers.", size(hermes.system_prompt(files), _GPT)
        made = []
        for day in range(7):
            for hour in () if self.fixed else range(9, 18, 2):
                turn = Turn(
                    self._at(day, hour), prompt, [Step(say="Time to clean the rollers.", think=90)], "clean-rollers"
                )
                made.append(Conversation(f"rollers-{day}-{hour}", _GPT, [turn], fixed + 8030, files=files))
            rota = [Step("read", "rota.md", texts.JOURNAL[:800]), Step(say="The early shift is covered.")]
            made.append(
                Conversation(
                    f"staff-{day}",
                    _GPT,
                    [Turn(self._at(day, 8.3), "Who opens tomorrow?", rota)],
                    fixed + 10_390,
                    files=files,
                )
            )
        script = {"no_agent": True, "script": "rollers.sh"} if self.fixed else {}
        hermes.write(self.home, made, [hermes.job("clean-rollers", "0 9-17/2 * * *", prompt, **script)])


def _coding_steps(file: str, *, stuck: bool) -> list[Step]:
    seed = Step("shell", "./scripts/seed-db.sh", "error: the database is locked", failed=True, think=200)
    return [
        Step("shell", "pytest -v", texts.TEST_OUTPUT, think=500),
        Step("read", file, texts.SOURCE, think=300),
        *[seed] * (5 * stuck),
        *(Step("edit", file, f"Edited, change {n}.", think=350) for n in range(4)),
        Step("shell", f"pytest -q -k {file.rpartition('/')[2][:-3]}", "12 passed", think=100),
        Step(say="Done, and the tests pass.", think=150),
    ]
