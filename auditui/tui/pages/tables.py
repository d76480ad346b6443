"""The tables, with sorting and search. Blocks, servers, jobs and agents can be decided on here."""

from dataclasses import replace
from typing import Any

from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.geometry import Size
from textual.widgets import Input

from auditui.model.answers import Fate, NeverTouch
from auditui.model.document import Coverage
from auditui.model.scenarios import ScenarioRow
from auditui.model.tables import BlockRow, ServerRow
from auditui.tui import about, decisions, files, tables
from auditui.tui.background import complain
from auditui.tui.columns import Column
from auditui.tui.drawing import Caption
from auditui.tui.lines import BLANK, Line, plain, sentence
from auditui.tui.messages import Explained, Open, Read, TableName
from auditui.tui.page import AuditPage
from auditui.tui.panes import ListAndDetails
from auditui.tui.rows import Heading, RowList
from auditui.tui.state import State
from auditui.wording import has_template, say

_NAMES = list(TableName)
_WITHOUT_DETAILS = (TableName.DAYS, TableName.MODELS, TableName.BLOCKS, TableName.SERVERS, TableName.RESULTS)
_EARLIER = Text("<", "key")
_LATER = Text(">", "key")


def _cells(texts: list[Text]) -> int:
    return sum(text.cell_len for text in texts)


class TablesPage(AuditPage):
    HELP = say("help.tables")
    BINDINGS = [
        Binding("tab,right", "turn(1)", say("key.next-table"), key_display="tab"),
        Binding("shift+tab,left", "turn(-1)", show=False),
        Binding("slash", "search", say("key.find"), key_display="/"),
        Binding("S", "reverse", say("key.reverse"), show=False),
        Binding("escape,b", "leave", say("key.back"), key_display="esc"),
        Binding("enter", "open", say("key.evidence"), key_display="enter"),
        Binding("space", "decide", say("key.decide")),
        Binding("s", "sort", say("key.sort")),
        Binding("down", "to_rows", show=False),
        Binding("x", "protect", say("key.never-touch")),
        Binding("o", "edit", say("key.edit")),
        Binding("k", "fate('keep')", say("key.keep"), show=False),
        Binding("m", "fate('move')", say("key.move"), show=False),
        Binding("d", "fate('delete')", say("key.delete"), show=False),
        Binding("a", "all_agents", say("key.all-agents")),
    ]

    def __init__(self, state: State, name: TableName, *, searches: bool = False) -> None:
        super().__init__(state)
        self._table_name = name
        self._table = tables.table(name, state)
        self._sorted_by: Column[Any] | None = None
        self._is_reversed = False
        self._searches = searches
        self._search = Input(placeholder=say("table.search"), compact=True)
        self.rows: RowList[Any] = RowList(self._table.columns, key=lambda row: self._table.key(row))
        self._list = ListAndDetails(self.rows, self._draw_side)

    def top_line(self, width: int) -> Text:
        """The names of the tables: as many as fit, from some way before the open one."""
        tabs = [self._tab(name) for name in _NAMES]
        position = _NAMES.index(self._table_name)
        if _cells(tabs) <= width:
            return Text.assemble(*tabs)
        room = width - _cells([_EARLIER, _LATER])
        first = 0
        while first < position and _cells(tabs[first : position + 2]) > room:
            first += 1
        end = len(tabs)
        while end > position + 1 and _cells(tabs[first:end]) > room:
            end -= 1
        return Text.assemble(_EARLIER if first else "", *tabs[first:end], _LATER if end < len(tabs) else "")

    def _tab(self, name: TableName) -> Text:
        tab = Text(f" {say(f'table-name.{name.name.lower()}')} ", "badge" if name is self._table_name else "muted")
        tab.stylize(Style(meta={"@click": f"screen.show({_NAMES.index(name)})"}))
        return tab

    def body(self) -> ComposeResult:
        self._search.display = self._searches
        yield self._search
        yield self._list
        yield Caption(self._draw_row, id="about-row")

    def on_mount(self) -> None:
        if self._searches:
            self.call_next(self.action_search)

    def fill(self) -> None:
        rows = list(self._table.rows(self.state.document))
        wanted = self._search.value.casefold().split()
        if wanted:
            rows = [row for row in rows if all(word in self._table.name(row).casefold() for word in wanted)]
        if self._sorted_by and self._sorted_by.order:
            rows.sort(key=self._sorted_by.order, reverse=True)
        elif self._sorted_by:
            rows.sort(key=lambda row: self._table.name(row).casefold())
        if self._is_reversed:
            rows.reverse()
        self.rows.columns = [self._marked(column) for column in self._table.columns]
        self.rows.show(rows or [Heading(Text(self._why_empty(), "muted"))])
        self._list.has_details = bool(rows) and self._table_name not in _WITHOUT_DETAILS
        self._list.place_details()

    def _why_empty(self) -> str:
        if self._search.value:
            return say("table.no-match")
        key = f"table-empty.{self._table_name.name.lower()}"
        return say(key if has_template(key) else "table-empty.other")

    def _draw_side(self, room: Size) -> list[Line]:
        row = self.rows.selected
        if isinstance(row, ScenarioRow):
            return about.scenario(row, room)
        return about.lines(row, self.state.document, room) if isinstance(row, Explained) else []

    def _marked(self, column: Column[Any]) -> Column[Any]:
        if column is not self._sorted_by:
            return column
        is_falling = bool(column.order) != self._is_reversed
        return replace(column, title=f"{column.title} {'▾' if is_falling else '▴'}")

    def _draw_row(self, room: Size) -> list[Line]:
        row = self.rows.selected
        if row is None:
            return [BLANK]
        count = Text(say("table.count", rows=len(self.rows.items)), "muted")
        remark = self._table.remark(row)
        return [Text.assemble(count, plain(self._table.name(row))), sentence(remark, "muted") if remark else BLANK]

    def show_row(self) -> None:
        super().show_row()
        self.query_one("#about-row", Caption).redraw()

    def _from_the_top(self) -> None:
        self.redraw()
        self.rows.action_first()

    def action_show(self, position: int) -> None:
        self._table_name = _NAMES[position]
        self._table = tables.table(self._table_name, self.state)
        self._sorted_by = None
        self._is_reversed = False
        self.rows.items = []
        self._from_the_top()

    def action_turn(self, direction: int) -> None:
        self.action_show((_NAMES.index(self._table_name) + direction) % len(_NAMES))

    def action_sort(self) -> None:
        """By each column of numbers in turn, and then by name."""
        columns = self._table.columns
        order = [column for column in columns if column.order] + [column for column in columns if column.is_main]
        position = order.index(self._sorted_by) + 1 if self._sorted_by else 0
        self._sorted_by = order[position % len(order)]
        self._is_reversed = False
        self._from_the_top()

    def action_reverse(self) -> None:
        self._is_reversed = not self._is_reversed
        self._from_the_top()

    def action_search(self) -> None:
        self._search.display = True
        self._search.focus()

    def on_input_changed(self) -> None:
        self._from_the_top()

    def on_input_submitted(self) -> None:
        self.action_to_rows()

    def action_to_rows(self) -> None:
        self.rows.focus()

    def action_leave(self) -> None:
        if self._search.display:
            self._search.clear()
            self._search.display = False
            self.rows.focus()
        else:
            self.app.pop_screen()

    def action_open(self) -> None:
        subject = self._table.opens(self.rows.selected)
        if subject:
            self.post_message(Open(subject))

    def on_double_clicked(self) -> None:
        self.action_open()

    def action_edit(self) -> None:
        if isinstance(self.rows.selected, BlockRow):
            files.edit(self.app, self.state.audit, self.rows.selected.place)

    def action_decide(self) -> None:
        state = self.state
        row = self.rows.selected
        if isinstance(row, BlockRow):
            self.action_fate(self._next_fate(row))
        elif isinstance(row, ServerRow):
            keep = decisions.is_switched_off(state.document.plan, row)
            state.answer(decisions.keep_server(state.answers, state.document.plan, row, keep=keep))
        elif isinstance(row, Coverage):
            self._leave_out(row)

    def _next_fate(self, block: BlockRow) -> Fate:
        """Between keeping it and what is on offer for it. Only an exact copy can be deleted."""
        if decisions.fate_in_plan(self.state.document.plan, block) is not Fate.KEEP:
            return Fate.KEEP
        return Fate.DELETE if block.fate is Fate.DELETE else Fate.MOVE

    def action_fate(self, fate: str) -> None:
        state = self.state
        block = self.rows.selected
        if not isinstance(block, BlockRow):
            return
        if state.may_change([fix for fix in state.fixes.values() if block.place.file in fix.files]):
            state.answer(decisions.set_fate(state.answers, state.document.plan, block, Fate(fate)))

    def _leave_out(self, entry: Coverage) -> None:
        setup = self.state.document.setup
        others = dict.fromkeys(each.agent for each in setup.values() if each.agent != setup[entry.agent].agent)
        if others:
            self.post_message(Read(replace(self.state.source, agents=tuple(others))))
        else:
            complain(self.app, say("notice.last-agent"))

    def action_all_agents(self) -> None:
        self.post_message(Read(replace(self.state.source, agents=())))

    @property
    def _protectable(self) -> NeverTouch | None:
        row = self.rows.selected
        if isinstance(row, BlockRow):
            return NeverTouch(files={row.place.file})
        if isinstance(row, ServerRow):
            return NeverTouch(servers={row.name})
        if isinstance(row, ScenarioRow) and row.job and self._table_name is TableName.JOBS:
            return NeverTouch(jobs={row.job.id})
        return None

    def action_protect(self) -> None:
        marked = self._protectable
        answers = self.state.answers
        if marked:
            protected = decisions.protect(answers, marked)
            self.state.answer(decisions.release(answers, marked) if protected == answers else protected)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        row = self.rows.selected
        match action:
            case "decide":
                return isinstance(row, BlockRow | ServerRow | Coverage)
            case "fate" | "edit":
                return isinstance(row, BlockRow)
            case "protect":
                return self._protectable is not None
            case "open":
                return row is not None and self._table.opens(row) is not None
            case "all_agents":
                return self._table_name is TableName.AGENTS and bool(self.state.source.agents)
        return True
