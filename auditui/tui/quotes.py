"""The real text behind a figure, as lines."""

from pathlib import Path

from rich.text import Text
from textual.geometry import Size

from auditui.model.quotes import Quote
from auditui.tui.lines import Line, fitted, heading, plain, quoted
from auditui.wording import say

_LINES_AROUND_A_CUT = 2
_ORDINARY_LINE_CHARS = 200


def source_line(quote: Quote, width: int) -> Text:
    path = Path(quote.path)
    if path.is_relative_to(Path.home()):
        path = "~" / path.relative_to(Path.home())
    return fitted(plain(f"{path}:{quote.line}" if quote.line else str(path), "muted"), width)


def _kept_and_lost(quote: Quote) -> tuple[list[str], list[str]]:
    """The lines on each side of the cut. An ordinary line that it runs through counts as lost."""
    line_break = quote.result.rfind("\n", max(0, quote.cut_at - _ORDINARY_LINE_CHARS), quote.cut_at)
    cut = quote.cut_at if line_break < 0 else line_break + 1
    return quote.result[:cut].splitlines(), quote.result[cut:].splitlines()


def _cut_line(quote: Quote, width: int) -> Text:
    return Text(f" {say('quote-page.cut', chars=quote.cap_chars)} ".center(width, "╌"), "strong-accent")


def _numbered(quote: Quote) -> list[Line]:
    lines = quote.text.split("\n")
    digits = len(str(quote.line + len(lines)))
    numbered = enumerate(lines, quote.line)
    return [Text.assemble((f"{number:>{digits}} │ ", "muted"), plain(line)) for number, line in numbered]


def _titled(title: str, text: str, style: str = "") -> list[Line]:
    return [heading(title), *quoted(text, style)] if text else []


def whole(quote: Quote, width: int) -> list[Line]:
    if quote.text:
        return _numbered(quote)
    lines = _titled(say("quote-page.prompt"), quote.prompt) + _titled(say("quote-page.call"), quote.call, "code")
    if quote.cap_chars:
        kept, lost = _kept_and_lost(quote)
        lines += [heading(say("quote-page.result")), *map(plain, kept), _cut_line(quote, width)]
        lines += [plain(line, "muted") for line in lost]
    else:
        lines += _titled(say("quote-page.result"), quote.result)
    lines += _titled(say("quote-page.reply"), quote.reply)
    return lines or [Text(say("quote-page.empty"), "muted")]


def glimpse(quote: Quote, room: Size) -> list[Line]:
    """Of a result that a cap would cut: its start, and the lines around the cut."""
    if not quote.cap_chars:
        return whole(quote, room.width)
    kept, lost = _kept_and_lost(quote)
    before_cut = kept[-_LINES_AROUND_A_CUT:]
    after_cut = lost[:_LINES_AROUND_A_CUT]
    single_lines = 3  # the call, the ellipsis and the cut
    start = kept[:-_LINES_AROUND_A_CUT][: max(0, room.height - single_lines - len(before_cut) - len(after_cut))]

    def short(lines: list[str], style: str = "") -> list[Line]:
        texts = [plain(line, style) for line in lines]
        for text in texts:
            text.truncate(room.width, overflow="ellipsis")
        return list(texts)

    opening = short(quote.call.splitlines()[:1], "code") + short(start) + short(["…"], "muted")
    return [*opening, *short(before_cut), _cut_line(quote, room.width), *short(after_cut, "muted")]
