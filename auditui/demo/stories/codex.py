"""Codex keeps the books on a subscription: an hourly stock check, and two afternoons that use up the limit."""

from auditui.demo import texts
from auditui.demo.formats import codex
from auditui.demo.script import HOME, Conversation, Step, Turn, bill, put, size
from auditui.demo.stories.shop import GPT, Shop, rework, small_task
from auditui.model.period import DAYS_A_WEEK

_BOOKS = f"{HOME}/books"
_STOCK_CHECK = "Check the paper stock, and tell me only if something is low"
_OPEN_HOURS = range(8, 20)
_TOOL_TOKENS = 1450
_BIG_TASKS = ((1, "Port the invoices to the new tax rules", 3), (3, "Rebuild the yearly accounts", 3))
"""The day, the task, and how many subagents it starts."""
_BIG_TASK_HOUR = 13.02
_MODULES_A_SUBAGENT = 19


def write(shop: Shop) -> None:
    rules = "# Books\nThe shop's accounts. Totals must match the bank's to the cent.\n"
    files = shop.put_files({f"{_BOOKS}/AGENTS.md": rules})
    put(shop.home, ".codex/config.toml", f'model = "{GPT}"\nmodel_reasoning_effort = "high"\n')
    put(shop.home, "crontab.txt", f"0 8-19 * * * cd {_BOOKS} && codex exec '{_STOCK_CHECK}'\n")
    fixed = size(codex.SYSTEM, GPT) + _TOOL_TOKENS
    conversations = []

    def log(name: str, turn: Turn, parent: str = "") -> None:
        conversations.append(Conversation(name, GPT, [turn], fixed, _BOOKS, "high", parent, files))

    for day in range(DAYS_A_WEEK):
        for hour in _OPEN_HOURS:
            log(f"stock-{day}-{hour}", _stock_check(shop, day, hour))
        if day % 3 == 2:
            log(f"books-{day}", _reconcile(shop, day))
    for day, task, subagents in _BIG_TASKS:
        log(
            f"port-{day}",
            Turn(shop.at(day, _BIG_TASK_HOUR), task, rework("books", range(_MODULES_A_SUBAGENT), think=350)),
        )
        for number in range(1, subagents + 1):
            modules = range(number * 20, number * 20 + _MODULES_A_SUBAGENT)
            turn = Turn(
                shop.at(day, _BIG_TASK_HOUR + number * 0.08), "Do your share.", rework("books", modules, think=350)
            )
            log(f"port-{day}-{number}", turn, parent=f"port-{day}")
    readings = codex.limit_readings(conversations, _window_size(conversations))
    for conversation in conversations:
        codex.write(shop.home, conversation, readings)


def _window_size(conversations: list[Conversation]) -> int:
    """Each big task takes as many tokens as one window of the subscription holds."""
    big = [conversation for conversation in conversations if conversation.id.startswith("port-")]
    tokens = sum(request.prompt for each in big for _, requests in bill(each) for request in requests)
    return tokens // len(_BIG_TASKS)


def _stock_check(shop: Shop, day: int, hour: int) -> Turn:
    steps = [
        Step("shell", "sh stock.sh", f"matte: {90 - day * 4} reams", think=260),
        Step(say="Nothing is low.", think=140),
    ]
    return Turn(shop.at(day, hour), _STOCK_CHECK, steps, "headless")


def _reconcile(shop: Shop, day: int) -> Turn:
    steps = [Step("shell", "cat orders.csv", texts.ORDERS, think=600), *small_task("ledger.py", stuck=False)]
    return Turn(shop.at(day, 16.2), "Reconcile this month's orders with the bank", steps)
