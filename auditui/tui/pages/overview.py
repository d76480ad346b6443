"""The first page: what was spent, where it went, any limit that was hit, and what to do first."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.geometry import Size
from textual.message import Message

from auditui.model.drivers import Driver, Limit
from auditui.model.fixes import Fix, Plan, Standing
from auditui.model.period import DAY
from auditui.report import phrases
from auditui.text.words import percent
from auditui.tui import about, bars, choosing, illustrations, pictures
from auditui.tui.columns import Column
from auditui.tui.drawing import Caption
from auditui.tui.lines import BLANK, Line, day_span, heading, plain, sentence, shortened
from auditui.tui.messages import Go, GoOn, Open, OpenReceipt, Read, TableName
from auditui.tui.page import StopPage
from auditui.tui.panes import ListAndDetails
from auditui.tui.pictures import Headline
from auditui.tui.rows import Heading, RowList
from auditui.tui.state import State
from auditui.tui.themes import HUES
from auditui.tui.walk import LIMITS
from auditui.wording import say

_FIRST_FIXES = 3
_FIRST_CAUSES = 3
_LINES_BESIDES_CAUSES = 27
"""A taller terminal lists one more cause for each line beyond these."""
_MOST_CAUSES = 24
_BAR_CELLS = 10
_NAME_CELLS = 28
_NAMES_A_LINE = 4
_SIDE_CELLS = 40
_LINES_UNDER_THE_DAYS = 10
"""For the kinds of token."""
_GAP = Heading(BLANK)


class OverviewRow(NamedTuple):
    label: Text
    message: Callable[[], Message]
    """What Enter does."""
    figure: Text = BLANK
    bar: Text = BLANK
    subject: Fix | Driver | Limit | None = None


class OverviewPage(StopPage):
    HELP = say("help.overview")
    BINDINGS = [
        Binding("enter", "open", say("key.open"), key_display="enter"),
        Binding("7", "app.go(7)", say("key.plan")),
        Binding("c", "receipt", say("key.receipt")),
        Binding("p", "period", say("key.period")),
        Binding("g,space", "agents", say("key.agents")),
        Binding("f", "folder", say("key.folder"), show=False),
    ]

    def __init__(self, state: State) -> None:
        super().__init__(state)
        columns: list[Column[OverviewRow]] = [
            Column(lambda item: item.label, is_main=True, wraps=True),
            Column(lambda item: item.figure, is_number=True),
            Column(lambda item: item.bar),
        ]
        self.rows: RowList[OverviewRow] = RowList(columns, key=lambda item: item.label.plain)

    def top_line(self, width: int) -> Text:
        return bars.source_line(self.state.document, width)

    def body(self) -> ComposeResult:
        yield Caption(self._draw_answer)
        has_usage = bool(self.state.document.totals.tokens)
        yield ListAndDetails(self.rows, self._draw_side, _SIDE_CELLS) if has_usage else self.rows

    def on_resize(self) -> None:
        self.fill()  # a taller terminal lists more causes

    def _draw_answer(self, room: Size) -> list[Line]:
        document = self.state.document
        if not document.totals.tokens:
            return self._no_usage()
        lines: list[Line] = [pictures.headlines(self._headlines()), BLANK, *self._where_it_went(room.width)]
        remarks = [self._pace()]
        if not bars.saves_anything(document):
            remarks.append(phrases.plan_sentence(document))
        if any(remarks):
            lines.append(sentence(" ".join(remarks).strip(), "accent"))
        return [*lines, BLANK]

    def _where_it_went(self, width: int) -> list[Line]:
        """Only what the legend has room to name gets a colour."""
        document = self.state.document
        largest = document.scenarios[: len(HUES)]
        titles = {entry.agent: entry.title for entry in document.coverage}
        labels = []
        for row, hue in zip(largest, HUES, strict=False):
            name = shortened(plain(row.name), max(_NAME_CELLS, width // _NAMES_A_LINE))
            is_shared = any(other.name == row.name and other.agent != row.agent for other in largest)
            agent = plain(f" ({titles[row.agent]})" if is_shared else "")
            labels.append((Text.assemble(name, agent, (f" {percent(row.share)}", "muted")), hue))
        named = labels[: pictures.on_one_line(labels, width)]
        pieces = [(row.share, hue) for row, (_, hue) in zip(largest, named, strict=False)]
        return [pictures.stack([*pieces, (1, "faint")], width), *pictures.legend(named, width)]

    def _pace(self) -> str:
        """Savings are for a week, so a week's cost is given wherever it is not what was spent."""
        document = self.state.document
        weekly = phrases.short(document.weekly)
        if document.is_projected:
            return say("overview.projection", weekly=weekly, seconds=document.days * DAY)
        if weekly == phrases.short(document.totals):
            return ""
        has_stopped_jobs = any(row.job and row.job.state != "on" for row in document.scenarios)
        return say("overview.pace-without-stopped" if has_stopped_jobs else "overview.pace", weekly=weekly)

    def _headlines(self) -> list[Headline]:
        document = self.state.document
        plan = document.plan
        spent = Headline(phrases.short(document.totals), say("overview.spent", seconds=document.days * DAY))
        if not bars.saves_anything(document):
            return [spent]
        saving = say("overview.saving", share=plan.weekly_share)
        fixes = say("overview.one-fix" if len(plan.fixes) == 1 else "overview.fixes", minutes=plan.minutes)
        return [
            spent,
            Headline(phrases.short(plan.weekly_saving), saving, "good"),
            Headline(str(len(plan.fixes)), fixes, "main"),
        ]

    def _no_usage(self) -> list[Line]:
        document = self.state.document
        period = self.state.source.period
        week = self.state.latest_week
        days = day_span(period.first_day, period.last_day)
        return [
            Text(say("overview.no-usage", days=days), "bold"),
            Text(
                say("overview.latest", days=day_span(week.first_day, week.last_day))
                if week
                else say("overview.no-logs")
            ),
            sentence(say("overview.set-up-only", plan=phrases.plan_sentence(document)), "muted"),
            BLANK,
        ]

    def fill(self) -> None:
        items: list[OverviewRow | Heading] = [*self._ways_in(), *self._alerts()]
        for title, section_rows in (
            (say("overview.do-first"), self._fixes()),
            (say("overview.paid-for"), self._causes()),
        ):
            if section_rows:
                items += [_GAP, Heading(heading(title)), *section_rows]
        self.rows.show(items)

    def _ways_in(self) -> list[OverviewRow]:
        state = self.state
        items = []
        if state.latest_week:
            days = day_span(state.latest_week.first_day, state.latest_week.last_day)
            read = partial(Read, replace(state.source, period=state.latest_week))
            items.append(OverviewRow(Text(say("overview.audit-that-week", days=days), "bold"), read))
        if state.has_baseline:
            items.append(OverviewRow(Text(say("overview.receipt"), "bold"), OpenReceipt))
        questions = len(state.walk.questions())
        start = say("overview.start", questions=questions) if questions else say("overview.start-without-questions")
        if not state.document.totals.tokens:
            start = say("overview.set-up")
        return [*items, OverviewRow(Text(start, "bold"), GoOn)]

    def _alerts(self) -> list[OverviewRow]:
        document = self.state.document
        items = []
        for entry in document.coverage:
            reached = [limit for limit in document.limits if limit.agent == entry.agent and limit.reached]
            if reached:
                label = sentence(say("limit.hit", agent=entry.title, times=len(reached)), "strong-bad")
                items.append(OverviewRow(label, partial(Go, LIMITS), subject=reached[-1]))
        warned = [entry for entry in document.coverage if entry.warnings]
        if warned and document.totals.tokens:
            label = sentence(say("overview.warnings", agents=[entry.title for entry in warned]), "accent")
            items.append(OverviewRow(label, partial(Open, warned[0] if len(warned) == 1 else TableName.AGENTS)))
        if document.job_share:
            label = Text(say("overview.jobs", share=document.job_share))
            items.append(OverviewRow(label, partial(Open, TableName.JOBS)))
        return items

    def _fixes(self) -> list[OverviewRow]:
        items = []
        for fix in _first_things(self.state.document.plan):
            is_planned = fix.standing is Standing.PLANNED
            style = "good" if is_planned else "accent"
            label = sentence(fix.title)
            bar = self._bar(fix.weekly_saving.share_of(self.state.document.weekly), style)
            if not is_planned:
                bar = Text(say("overview.decision"), style)
            items.append(OverviewRow(label, partial(Open, fix), Text(phrases.saves_in_short(fix), style), bar, fix))
        return items

    def _causes(self) -> list[OverviewRow]:
        spare_lines = max(0, self.app.size.height - _LINES_BESIDES_CAUSES)
        items = []
        for driver in self.state.document.drivers[: min(_MOST_CAUSES, _FIRST_CAUSES + spare_lines)]:
            figure = Text(phrases.short(driver.spend))
            bar = self._bar(driver.share, "main")
            items.append(OverviewRow(sentence(driver.title), partial(Open, driver), figure, bar, driver))
        return items

    def _bar(self, share: float, style: str) -> Text:
        """All on one scale, on which the largest cause is a whole bar."""
        drivers = self.state.document.drivers
        return pictures.bar(share / drivers[0].share, _BAR_CELLS, style) if drivers and drivers[0].share else BLANK

    def _draw_side(self, room: Size) -> list[Line]:
        document = self.state.document
        item = self.rows.selected
        if item and isinstance(item.subject, Fix):
            return about.fix_story(item.subject, document, room)
        if item and item.subject:
            return about.lines(item.subject, document, room)
        picture = about.picture_room(room)
        by_day = illustrations.days(document, picture.with_height(room.height - _LINES_UNDER_THE_DAYS))
        rest = Size(picture.width, room.height - len(by_day) - 1)
        lines = [*by_day, *about.spaced(illustrations.parts(document, rest))]
        for fix in document.plan.fixes[:1]:
            first = [BLANK, sentence(fix.title, "muted"), *illustrations.of_fix(fix, document, picture)]
            if len(lines) + len(first) < room.height:
                lines += first
        return lines

    def action_open(self) -> None:
        if self.rows.selected:
            self.post_message(self.rows.selected.message())

    def on_double_clicked(self) -> None:
        self.action_open()

    def action_receipt(self) -> None:
        self.post_message(OpenReceipt())

    def action_period(self) -> None:
        choosing.choose_period(self.app, self.state.source)

    def action_folder(self) -> None:
        choosing.choose_folder(self.app, self.state.source)

    def action_agents(self) -> None:
        self.post_message(Open(TableName.AGENTS))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "receipt" or self.state.has_baseline or self.state.source.demo


def _first_things(plan: Plan) -> list[Fix]:
    """A decision that is worth more than the whole plan is never left off the page."""
    first = [*plan.fixes, *plan.open_choices][:_FIRST_FIXES]
    largest = max(plan.open_choices, key=lambda fix: fix.weekly_saving.weight, default=None)
    if largest and largest not in first and largest.weekly_saving.weight > plan.weekly_saving.weight:
        first[-1] = largest
    return first
