"""Numbers as people read them, and the templates that use them."""

import re
import shlex
import string
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from auditui.model.amounts import Amount
from auditui.model.period import DAY
from auditui.text.mask import one_line

_LISTED = 6


def tokens(count: float) -> str:
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if abs(count) >= size * 0.9995:
            scaled = count / size
            return f"{scaled:.{0 if abs(scaled) >= 99.95 else 1}f}{suffix}"
    return f"{count:.0f}"


def money(dollars: float | None) -> str:
    if dollars is None:
        return "unpriced"
    size = abs(dollars)
    if 0 < size < 0.00005:
        return "<$0.0001"
    places = 0 if size >= 100 else 4 if 0 < size < 0.01 else 2
    return f"{'-' * (dollars < 0)}${size:,.{places}f}"


def price(amount: Amount) -> str:
    """A plus marks a cost that leaves out unpriced tokens."""
    return money(amount.cost) + "+" * amount.is_partly_priced


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def when(time: float) -> str:
    return datetime.fromtimestamp(time).strftime("%Y-%m-%d %H:%M")


def duration(seconds: float) -> str:
    for size, unit in ((86_400, "day"), (3600, "hour"), (60, "minute")):
        if seconds >= size:
            return count(round(seconds / size, 1), unit)
    return count(round(seconds), "second")


def count(number: float, noun: str) -> str:
    if (number, noun) == (1, "time"):
        return "once"
    plural = noun + ("es" if noun.endswith(("x", "s")) else "s")
    return f"{number:,g} {noun if number == 1 else plural}"


def code(text: str) -> str:
    return f"`{one_line(text, 100) or ' '}`"


def shell_path(name: str) -> str:
    """A word quoted for a shell, which must still see a leading tilde."""
    return "~/" + shlex.quote(name[2:]) if name.startswith("~/") else name if name == "~" else shlex.quote(name)


def shell_line(argv: Iterable[str]) -> str:
    return " ".join(map(shell_path, argv))


def with_tilde(command: str, home: str) -> str:
    """A shell command with `~` for the home folder, wherever a shell would expand that back."""
    quoted_or_home = rf"""("(?:\\.|[^"\\])*"|'[^']*')|(?<![^\s<>]){re.escape(home)}(?=/|\s|$)"""
    return re.sub(quoted_or_home, lambda found: found[1] or "~", command) if home else command


def series(parts: Iterable[str]) -> str:
    """`a, b and c`, with a long tail counted instead of listed."""
    listed = list(parts)
    if len(listed) > _LISTED + 1:
        listed[_LISTED:] = [f"{len(listed) - _LISTED} more"]
    return " and ".join(filter(None, [", ".join(listed[:-1]), *listed[-1:]]))


class _Wording(string.Formatter):
    """`{n:tokens}`, `{a:price}`, `{n:percent}`, `{t:when}`, `{s:duration}`, `{x:code}`, `{xs:codes}`, `{n:#run}`."""

    _SPECS: dict[str, Any] = {
        "tokens": tokens,
        "price": price,
        "percent": percent,
        "when": when,
        "duration": duration,
        "days": lambda days: duration(days * DAY),
        "code": code,
        "codes": lambda names: series(map(code, names)),
        "ours": str,
    }

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec in self._SPECS:
            return str(self._SPECS[format_spec](value))
        if format_spec.startswith("#"):
            return count(value, format_spec[1:])
        return one_line(value) if isinstance(value, str) else format(value, format_spec)


fill = _Wording().format
