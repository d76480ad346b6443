"""The real text behind a figure, as lines."""

from rich.text import Text
from textual.geometry import Size

from auditui.model.quotes import Quote
from auditui.tui.lines import Line, fitted, heading, plain, quoted
from auditui.wording import say

_LINES_AROUND_A_CUT = 2


def source_line(quote: Quote, width: int) -> Text:
    return fitted(plain(f"{quote.path}:{quote.line}" if quote.line else quote.path, "muted"), width)


def _cut_line(quote: Quote, width: int) -> Text:
    return Text(f" {say('quote-page.cut', chars=quote.cap_chars)} ".center(width, "╌"), "strong-accent")


def _numbered(quote: Quote) -> list[Line]:
    lines = quote.text.split("\n")
    digits = len(str(quote.line + len(lines)))
    numbered = enumerate(lines, quote.line)
    return [Text.assemble((f"{number:>{digits}} ", "muted"), plain(line)) for number, line in numbered]


def _titled(title: str, text: str, style: str = "") -> list[Line]:
    return [heading(title), *quoted(text, style)] if text else []


def whole(quote: Quote, width: int) -> list[Line]:
    if quote.text:
        return _numbered(quote)
    lines = _titled(say("quote-page.prompt"), quote.prompt) + _titled(say("quote-page.call"), quote.call, "code")
    if quote.cap_chars:
        lines += _titled(say("quote-page.result"), quote.result[: quote.cut_at])
        lines += [_cut_line(quote, width), *quoted(quote.result[quote.cut_at :], "muted")]
    else:
        lines += _titled(say("quote-page.result"), quote.result)
    lines += _titled(say("quote-page.reply"), quote.reply)
    return lines or [Text(say("quote-page.empty"), "muted")]


def glimpse(quote: Quote, room: Size) -> list[Line]:
    """Of a result that a cap would cut: its start, and the lines around the cut."""
    if not quote.cap_chars:
        return whole(quote, room.width)
    kept = quote.result[: quote.cut_at].splitlines()
    lost = quote.result[quote.cut_at :].splitlines()
    before_cut = kept[-_LINES_AROUND_A_CUT:]
    after_cut = lost[:_LINES_AROUND_A_CUT]
    single_lines = 3  # the call, the ellipsis and the cut
    start = kept[:-_LINES_AROUND_A_CUT][: max(0, room.height - single_lines - len(before_cut) - len(after_cut))]

    def short(lines: list[str], style: str = "") -> list[Line]:
        return [fitted(plain(line, style), room.width) for line in lines]

    opening = short(quote.call.splitlines()[:1], "code") + short(start) + short(["…"], "muted")
    return [*opening, *short(before_cut), _cut_line(quote, room.width), *short(after_cut, "muted")]
