"""Numbers as people read them, and the templates that use them."""

import re
import shlex
import string
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from auditui.model.amounts import Amount
from auditui.model.period import DAY, HOUR
from auditui.text.mask import one_line

_LISTED = 6
_CODE_CHARS = 260
"""Enough for a whole path, which its reader may have to open."""
_TOKEN_UNITS = ((1e9, "B"), (1e6, "M"), (1e3, "k"))
_TIME_UNITS = ((DAY, "day"), (HOUR, "hour"), (60, "minute"))
_WHOLE_FROM = 100
"""From this size, a number is shown without decimals."""
_CENT = 0.01
_SMALLEST_DOLLARS = 0.0001


def tokens(count: float) -> str:
    for size, suffix in _TOKEN_UNITS:
        scaled = count / size
        if abs(round(scaled, 1)) >= _WHOLE_FROM:
            return f"{scaled:.0f}{suffix}"
        if abs(round(scaled, 3)) >= 1:
            return f"{scaled:.1f}{suffix}"
    return f"{count:.0f}"


def money(dollars: float | None) -> str:
    if dollars is None:
        return "unpriced"
    if dollars < 0:
        return f"-{money(-dollars)}"
    if dollars >= _WHOLE_FROM:
        return f"${dollars:,.0f}"
    if dollars == 0 or dollars >= _CENT:
        return f"${abs(dollars):.2f}"
    if dollars < _SMALLEST_DOLLARS / 2:
        return f"<${_SMALLEST_DOLLARS}"
    return f"${dollars:.4f}"


def price(amount: Amount) -> str:
    """A plus marks a cost that leaves out unpriced tokens."""
    cost = money(amount.cost)
    return f"{cost}+" if amount.is_partly_priced else cost


def percent(share: float) -> str:
    rounded = f"{share:.0%}"
    return "<1%" if share > 0 and rounded == "0%" else rounded


def when(time: float) -> str:
    return datetime.fromtimestamp(time).strftime("%Y-%m-%d %H:%M")


def duration(seconds: float) -> str:
    for size, unit in _TIME_UNITS:
        if seconds >= size:
            return count(round(seconds / size, 1), unit)
    return count(round(seconds), "second")


def count(number: float, noun: str) -> str:
    if number == 1:
        return "once" if noun == "time" else f"1 {noun}"
    ending = "es" if noun.endswith(("x", "s")) else "s"
    return f"{number:,.12g} {noun}{ending}"


def code(text: str) -> str:
    return f"`{one_line(text, _CODE_CHARS) or ' '}`"


def shell_path(name: str) -> str:
    """A word quoted for a shell, which must still see a leading tilde."""
    if name.startswith("~/"):
        return "~/" + shlex.quote(name.removeprefix("~/"))
    return name if name == "~" else shlex.quote(name)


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
    if len(listed) <= 1:
        return "".join(listed)
    *others, last = listed
    return f"{', '.join(others)} and {last}"


class _Wording(string.Formatter):
    """`{n:tokens}`, `{a:price}`, `{n:percent}`, `{t:when}`, `{s:duration}`, `{x:code}`, `{xs:codes}`, `{n:#run}`.

    A string with no format is a name from outside, and is masked. `{x:ours}` is for our own text, which is not.
    """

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
