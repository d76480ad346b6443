"""The stops that ask nothing: what filled a limit, where the money went, and what a quiet step checked."""

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.geometry import Size

from auditui.model.document import CheckRow, Outcome
from auditui.model.drivers import Driver, Limit
from auditui.model.fixes import Finding
from auditui.report import phrases
from auditui.text.words import duration, percent
from auditui.tui import about, illustrations, pictures
from auditui.tui.columns import Column
from auditui.tui.drawing import Caption, Pane
from auditui.tui.lines import BLANK, Line, check_name, moment, plain, sentence, side_by_side, step_name
from auditui.tui.messages import Open
from auditui.tui.page import StopPage
from auditui.tui.panes import ListAndDetails
from auditui.tui.rows import RowList
from auditui.tui.state import State
from auditui.tui.walk import checks_of
from auditui.wording import say

_BAR_CELLS = 12
_COLUMN_GAP = 4
_LINES_AROUND_THE_CHART = 4
_MARKS = {
    Outcome.PASS: Text("✓", "good"),
    Outcome.FINDING: Text("!", "strong-accent"),
    Outcome.NOT_APPLICABLE: Text("·", "muted"),
    Outcome.MISSING_DATA: Text("-", "muted"),
    Outcome.ERROR: Text("✗", "bad"),
}


class _Listing(StopPage):
    BINDINGS = [
        Binding("n", "app.next", say("key.next")),
        Binding("enter", "open", say("key.evidence"), key_display="enter"),
    ]

    def on_double_clicked(self) -> None:
        self.action_open()

    def action_open(self) -> None:
        raise NotImplementedError


class LimitsPage(_Listing):
    HELP = say("help.limits")

    def __init__(self, state: State) -> None:
        super().__init__(state)
        titles = {entry.agent: entry.title for entry in state.document.coverage}
        columns: list[Column[Limit]] = [
            Column(lambda limit: Text(moment(limit.peak_at)), say("limits.when")),
            Column(_peak, say("limits.peak"), is_number=True),
            Column(_time_to_fill, say("limits.filled-in"), is_number=True),
            Column(_main_use, say("limits.mostly"), is_main=True),
            Column(lambda limit: Text(phrases.window_name(limit)), say("limits.window"), is_optional=True),
            Column(lambda limit: plain(titles[limit.agent]), say("table.agent"), is_optional=True),
        ]
        self.rows: RowList[Limit] = RowList(columns)

    def body(self) -> ComposeResult:
        yield Caption(self._draw_headline)
        yield Pane(self._draw_window, id="picture")
        yield self.rows

    def fill(self) -> None:
        notable = [limit for limit in self.state.document.limits if limit.reached or limit.came_close]
        self.rows.show(sorted(notable, key=lambda limit: (not limit.reached, -limit.peak_at)))

    def _draw_headline(self, room: Size) -> list[Line]:
        findings = [finding for finding in self.state.document.findings if finding.check == "usage-limit"]
        return [sentence(" ".join(f"{finding.title}." for finding in findings), "bold")]

    def _draw_window(self, room: Size) -> list[Line]:
        limit = self.rows.selected
        if limit is None:
            return []
        half = Size((room.width - _COLUMN_GAP) // 2, room.height - _LINES_AROUND_THE_CHART)
        chart = (half.width, illustrations.filling(limit, half))
        shares = (half.width, illustrations.what_filled(limit, half))
        return [sentence(phrases.filled_by(limit), "muted"), BLANK, side_by_side(chart, (_COLUMN_GAP, []), shares)]

    def action_open(self) -> None:
        if self.rows.selected:
            self.post_message(Open(self.rows.selected))


def _peak(limit: Limit) -> Text:
    if limit.reached:
        return Text(say("limit.used-up"), "bad")
    return Text(say("limits.percent", percent=limit.peak_percent or 0), "accent")


def _time_to_fill(limit: Limit) -> Text:
    return BLANK if limit.first_use is None else Text(duration(limit.peak_at - limit.first_use))


def _main_use(limit: Limit) -> Text:
    return plain(limit.scenarios[0].name) if limit.scenarios else Text(say("limits.elsewhere"), "muted")


class CostsPage(_Listing):
    HELP = say("help.costs")

    def __init__(self, state: State) -> None:
        super().__init__(state)
        columns: list[Column[Driver]] = [
            Column(lambda driver: sentence(driver.title), say("table.cause"), is_main=True, wraps=True),
            Column(lambda driver: Text(phrases.short(driver.spend)), say("table.cost"), is_number=True),
            Column(lambda driver: Text(percent(driver.share), "muted"), is_number=True),
            Column(_ending, say("table.ending")),
            Column(self._bar, is_optional=True),
        ]
        self.rows: RowList[Driver] = RowList(columns, key=lambda driver: driver.title)

    def _bar(self, driver: Driver) -> Text:
        largest = self.state.document.drivers[0].share or 1
        return pictures.bar(driver.share / largest, _BAR_CELLS, about.ENDING_STYLES[driver.ending])

    def body(self) -> ComposeResult:
        yield Caption(self._draw_headline)
        yield ListAndDetails(self.rows, self._draw_side)

    def fill(self) -> None:
        self.rows.show(self.state.document.drivers)

    def _draw_headline(self, room: Size) -> list[Line]:
        document = self.state.document
        endings = [(ending, document.endings.get(ending, 0), style) for ending, style in about.ENDING_STYLES.items()]
        labels = [
            (Text(f"{say(f'ending-name.{name}')} {percent(share)}"), style) for name, share, style in endings if share
        ]
        return [
            sentence(phrases.cost_sentence(document), "bold"),
            pictures.stack([(share, style) for _, share, style in endings], room.width),
            *pictures.legend(labels, room.width),
            BLANK,
        ]

    def _draw_side(self, room: Size) -> list[Line]:
        return about.lines(self.rows.selected, self.state.document, room) if self.rows.selected else []

    def action_open(self) -> None:
        if self.rows.selected:
            self.post_message(Open(self.rows.selected))


def _ending(driver: Driver) -> Text:
    return Text(say(f"ending-name.{driver.ending}"), about.ENDING_STYLES[driver.ending])


class CheckedPage(_Listing):
    HELP = say("help.checked")

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._step = state.stop.step
        columns: list[Column[CheckRow | Finding]] = [
            Column(_check_mark),
            Column(_check_label, is_main=True, wraps=True),
            Column(_at_stake, is_number=True),
        ]
        self.rows: RowList[CheckRow | Finding] = RowList(columns)

    def body(self) -> ComposeResult:
        yield Caption(lambda _: [Text(say("checked.title", step=step_name(self._step)), "bold"), BLANK])
        yield ListAndDetails(self.rows, self._draw_side)

    def fill(self) -> None:
        document = self.state.document
        items: list[CheckRow | Finding] = []
        for check in checks_of(document, self._step):
            items.append(check)
            items += [finding for finding in document.findings if finding.check == check.id]
        self.rows.show(items)

    def _draw_side(self, room: Size) -> list[Line]:
        item = self.rows.selected
        if not isinstance(item, Finding):
            principle = Text(say(f"step-why.{self._step}"), "muted")
            return (
                [sentence(say("checked.reason", detail=item.detail)), principle]
                if item and item.detail
                else [principle]
            )
        lines = about.lines(item, self.state.document, room)
        for fix in (self.state.fixes[fix_id] for fix_id in item.fixes):
            standing = say(f"standing.{fix.standing}")
            lines.append(sentence(say("checked.fix", title=fix.title, standing=standing), "good"))
        return lines

    def action_open(self) -> None:
        if isinstance(self.rows.selected, Finding):
            self.post_message(Open(self.rows.selected))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "open" or isinstance(self.rows.selected, Finding)


def _at_stake(item: CheckRow | Finding) -> Text:
    return Text(phrases.short(item.at_stake)) if isinstance(item, Finding) and item.at_stake else BLANK


def _check_mark(item: CheckRow | Finding) -> Text:
    return BLANK if isinstance(item, Finding) else _MARKS[item.outcome]


def _check_label(item: CheckRow | Finding) -> Text:
    if isinstance(item, Finding):
        return sentence(f"  {item.title}")
    outcome = say(f"checked.{item.outcome.name.lower()}", detail=item.detail)
    return Text.assemble((f"{check_name(item.id)}: ", "bold"), sentence(outcome, "muted"))
