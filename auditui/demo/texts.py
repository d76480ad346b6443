"""The files and tool output of the demo: a small print shop with a web store."""

from itertools import cycle
from typing import Any

_PRODUCTS = ("posters", "cards", "calendars", "stickers", "notebooks", "labels", "banners")
_EVENTS = (
    "the paper order came late",
    "a proof was sent again",
    "the cutter was serviced",
    "two parcels were returned",
    "ink ran low",
)


def _lines(count: int, template: str) -> str:
    lines = []
    for n, product, event in zip(range(1, count + 1), cycle(_PRODUCTS), cycle(_EVENTS)):
        varied = {"day": n % 28 + 1, "month": n % 12 + 1, "number": n * 37 % 900 + 20}
        lines.append(template.format(n=n, product=product, event=event, **varied) + "\n")
    return "".join(lines)


SAFETY = """## Safety
- Never refund, cancel or delete an order without a clear yes from the owner.
- Never put a customer's address or card details in a message or a log.
- Take a backup before any change to the live store, and say where it is.
"""
STYLE = """## Code style
- Keep prices in whole cents, and convert only when they are shown.
- Give every public function a one-line docstring that says what it returns.
- Write the failing test first, and keep each commit to one change.
- Prefer early returns to nested conditions, and names that a customer would know.
"""
RELEASES = "## Yearly price change (January only)\n" + _lines(
    45,
    "{n}. Export the old prices of {product}, raise them by the agreed step, "
    "and have line {number} of the sheet checked.",
)
HISTORY = "## Incident history\n" + _lines(
    70, "- 2025-{month:02}-{day:02}: {event}, so {number} orders of {product} shipped a day after the promise."
)
LETTERS = "## Example letters\n" + _lines(
    40, "- Letter {n}: Thank you for your order of {product}. As {event}, it will reach you on day {day} of the month."
)
JOURNAL = _lines(90, "- 2026-{month:02}-{day:02}: {event}; {number} {product} were printed.")
SHOP_LOG = _lines(560, "10:{day:02}:{month:02} INFO GET /store/{product}/{number} 200 in {n} ms")
TEST_OUTPUT = _lines(430, "tests/test_{product}.py::test_order_{n} PASSED")
ORDERS = _lines(500, "{n},{product},{number},paid,2026-{month:02}-{day:02}")
SOURCE = _lines(60, "def price_of_{product}_{n}(count): return count * {number}")
_ACTIONS = ("list", "get", "create", "update", "delete", "search")
_ALWAYS_SENT = ("Bash", "Read", "Edit", "Write", "Agent", "Skill")
_SELDOM_USED = ("WebFetch", "WebSearch", "NotebookEdit", "CronCreate")


def tool_names(server: str, nouns: str) -> list[str]:
    return [f"{server}__{action}_{noun}" for noun in nouns.split() for action in _ACTIONS]


def schema(name: str, sentences: int) -> dict[str, Any]:
    description = f"Runs {name}. " + "Give every required field, and read the result before the next call. " * sentences
    return {
        "name": name,
        "description": description,
        "input_schema": {"type": "object", "properties": {"query": {"type": "string"}}},
    }


def coding_tools(*, deferred: bool) -> list[dict[str, Any]]:
    if deferred:
        return [schema(name, 60) for name in (*_ALWAYS_SENT, "ToolSearch")]
    built_in = [schema(name, 60) for name in (*_ALWAYS_SENT, *_SELDOM_USED)]
    github = tool_names("mcp__github", "issue pull branch release review")
    browser = tool_names("mcp__browser", "tab page cookie frame")
    return built_in + [schema(name, 10) for name in github + browser]


def module(number: int) -> str:
    """A source file, with a length of its own."""
    length = 110 + number * 53 % 170
    return _lines(length, f"def part_{number}_{{product}}_{{n}}(count): return count * {{number}}")
