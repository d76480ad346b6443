"""One fix, finding, cause, limit or session in full, with its evidence to open."""

import sys

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.geometry import Size

from auditui.apply.applier import Preview
from auditui.model.fixes import Fix
from auditui.model.quotes import Place
from auditui.tui import about, bars, files
from auditui.tui.about import Lead
from auditui.tui.applying import change_lines
from auditui.tui.columns import Column
from auditui.tui.drawing import Pane
from auditui.tui.lines import Line, quoted, section, sentence
from auditui.tui.messages import Explained, Open
from auditui.tui.page import BACK_KEY, AuditPage
from auditui.tui.rows import RowList
from auditui.tui.state import State
from auditui.wording import say


class DetailsPage(AuditPage):
    HELP = say("help.details")
    BINDINGS = [
        Binding("enter", "open", say("key.open"), key_display="enter"),
        Binding("pagedown,space", "scroll_pane(1)", say("key.scroll"), key_display="pgup/pgdn", priority=True),
        Binding("pageup", "scroll_pane(-1)", show=False, priority=True),
        Binding("down", "scroll_pane(1)", show=False),
        Binding("up", "scroll_pane(-1)", show=False),
        Binding("o", "edit", say("key.edit")),
        BACK_KEY,
    ]

    def __init__(self, state: State, subject: Explained) -> None:
        super().__init__(state)
        self._subject = subject
        self._preview: Preview | None = None
        self._problem = ""
        self.rows: RowList[Lead] = RowList([Column(lambda lead: lead.label, is_main=True, is_prose=True)], id="leads")
        self.rows.show(about.leads(subject, state.document))

    def top_line(self, width: int) -> Text:
        return bars.title_line(Text(say("key.details"), "bold"), self.state.document, width)

    def body(self) -> ComposeResult:
        yield Pane(self._draw)
        if self.rows.items:
            self.rows.border_title = say("about.evidence")
            yield self.rows

    def on_mount(self) -> None:
        fix = self._subject
        tracker = self.state.tracker
        if isinstance(fix, Fix) and fix.id in self.state.fixes and not tracker.is_made(fix):
            offer = self.state.audit.offer(fix.id)
            self.load(lambda: tracker.preview(offer), self._previewed, self._refused)

    def _previewed(self, preview: Preview) -> None:
        self._preview = preview

    def _refused(self, reason: str) -> None:
        self._problem = reason

    def show_row(self) -> None:
        """The text is about all of the leads, so it stays where it is."""

    def _draw(self, room: Size) -> list[Line]:
        subject = self._subject
        document = self.state.document
        room = room.with_height(sys.maxsize)  # this page is for scrolling, so it leaves no picture out
        if self._problem:
            return [
                sentence(say("about.cannot-apply", reason=self._problem), "bad"),
                *about.lines(subject, document, room),
            ]
        if not isinstance(subject, Fix) or self._preview is None:
            return about.lines(subject, document, room)
        prompt = section(say("about.prompt"), quoted(self._preview.prompt))
        story = about.fix_story(subject, document, room)
        return story + prompt + change_lines(self._preview) + about.afterwards(subject)

    @property
    def _file(self) -> Place | None:
        lead = self.rows.selected
        if lead and isinstance(lead.subject, Place) and lead.subject.file:
            return lead.subject
        return files.file_of(self._subject) if isinstance(self._subject, Fix) else None

    def action_open(self) -> None:
        if self.rows.selected:
            self.post_message(Open(self.rows.selected.subject))

    def on_double_clicked(self) -> None:
        self.action_open()

    def action_edit(self) -> None:
        if self._file:
            files.edit(self.app, self.state.audit, self._file)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "open":
            return bool(self.rows.items)
        return action != "edit" or self._file is not None
