"""Claude Code works on the web store: short tasks, and two sessions that grow for a whole day."""

import json

from auditui.demo import texts
from auditui.demo.formats import claude_code
from auditui.demo.script import HOME, Conversation, Step, Turn, put, size
from auditui.demo.stories.shop import OPUS, Shop, rework, small_task

_STORE = f"{HOME}/store"
_TASKS = (
    ("The discount on calendars is wrong at checkout", "store/discounts.py"),
    ("Add gift wrapping as an option for cards", "store/wrapping.py"),
    ("Shipping labels print upside down", "store/labels.py"),
    ("Speed up the search page", "store/search.py"),
)
_TASKS_A_DAY = 3
_WORKDAYS = 5
_LONG_SESSIONS = ((2, "Move the store to the new payment service", 19), (4, "Translate the store into Spanish", 14))
"""The day, the task, and how many turns it takes."""
_MODULES_A_TURN = 7
_HOURS_A_TURN = 0.11
"""The next prompt comes while the cache is still warm."""
_COMPACTS_AT = 300_000
_COMPACT_WINDOW = 333_000


def write(shop: Shop) -> None:
    files = _write_settings(shop)
    tools = texts.coding_tools(deferred=shop.fixed)
    fixed = sum(size(text, OPUS) for text in (claude_code.SYSTEM, *files.values()))
    fixed += size(json.dumps(tools, separators=(",", ":")), OPUS, schema=True)

    def log(name: str, turns: list[Turn], parent: str = "") -> None:
        conversation = Conversation(name, OPUS, turns, fixed, _STORE, "high", parent, files)
        if shop.fixed:
            conversation.ceiling = _COMPACTS_AT
        claude_code.write(shop.home, conversation, tools)

    review = [Step("shell", "git diff", texts.SOURCE[:900], think=300), Step(say="No problems found.")]
    for day in range(_WORKDAYS):
        log(f"store-{day}", _short_tasks(shop, day))
        log(f"review-{day}", [Turn(shop.at(day, 9.1), "Review the diff.", review)], parent=f"store-{day}")
    for day, task, turns in _LONG_SESSIONS:
        log(f"long-{day}", _long_task(shop, day, task, turns))


def _write_settings(shop: Shop) -> dict[str, str]:
    """Returns the context files."""
    servers = {name: {"command": f"{name}-mcp"} for name in ("github", "browser")}
    put(shop.home, ".claude.json", {"mcpServers": servers})
    settings: dict[str, object] = {"model": OPUS, "env": {"ENABLE_TOOL_SEARCH": "true" if shop.fixed else "false"}}
    if shop.fixed:
        settings["autoCompactWindow"] = _COMPACT_WINDOW
    put(shop.home, ".claude/settings.json", settings)
    rules = f"# Store\nA Python web store. Run the tests with `pytest`.\n\n{texts.STYLE}\n{texts.RELEASES}"
    return shop.put_files({f"{HOME}/.claude/CLAUDE.md": f"# Personal\n\n{texts.STYLE}", f"{_STORE}/CLAUDE.md": rules})


def _short_tasks(shop: Shop, day: int) -> list[Turn]:
    first = day % 2
    turns = []
    for number, (prompt, file) in enumerate(_TASKS[first : first + _TASKS_A_DAY]):
        is_stuck = (day + number) % 3 == 0
        turns.append(Turn(shop.at(day, 9 + 2 * number), prompt, small_task(file, stuck=is_stuck)))
    return turns


def _long_task(shop: Shop, day: int, task: str, count: int) -> list[Turn]:
    turns = []
    for number in range(count):
        modules = range(number * _MODULES_A_TURN, (number + 1) * _MODULES_A_TURN)
        prompt = "Good, go on with the next parts" if number else task
        tests = Step("shell", "pytest -v", f"{texts.TEST_OUTPUT}Finished in {number + 40} seconds.", think=180)
        steps = [tests, *rework("store", modules, think=180)]
        turns.append(Turn(shop.at(day, 15 + number * _HOURS_A_TURN), prompt, steps))
    return turns
