"""A week later: what was promised beside what was saved, and the signs of quality."""

from datetime import date

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.geometry import Size

from auditui.agents.discovery import Source
from auditui.history import compare, store
from auditui.model.comparison import Comparison, FixResult, Verdict
from auditui.model.document import Document
from auditui.model.snapshot import same_fix
from auditui.report import comparison as words
from auditui.run import run_audit
from auditui.text.mask import one_line
from auditui.tui import bars, files, receipt
from auditui.tui.columns import Column
from auditui.tui.dialogs import Ask, Notice
from auditui.tui.drawing import Caption
from auditui.tui.lines import BLANK, Line, bullets, plain, section, sentence
from auditui.tui.messages import Go
from auditui.tui.page import BACK_KEY, AuditPage
from auditui.tui.panes import ListAndDetails
from auditui.tui.rows import RowList
from auditui.tui.state import State
from auditui.tui.walk import OVERVIEW, PLAN
from auditui.wording import say

_NOTE_CHARS = 1000


def _document(source: Source) -> Document:
    answers = None if source.demo else store.load_progress(source).answers.standing
    return run_audit(source, answers).document


def _comparison(source: Source) -> Comparison:
    if not source.demo:
        return compare.since_baseline(source, _document)
    from auditui.demo import demo_weeks

    before, after = map(_document, demo_weeks(source))
    return compare.compare(before, after)


class ReceiptPage(AuditPage):
    HELP = say("help.receipt")
    BINDINGS = [
        Binding("s", "save_image", say("key.save-image")),
        Binding("j", "judge", say("key.judge")),
        Binding("enter", "open", say("key.details"), key_display="enter"),
        BACK_KEY,
        Binding("n", "go_on", say("key.next-audit")),
        Binding("e", "export", say("key.export")),
    ]

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.comparison: Comparison | None = None
        self._problem = ""
        columns: list[Column[FixResult]] = [
            Column(receipt.mark),
            Column(lambda fix: sentence(fix.title), say("receipt.fix-column"), is_main=True, wraps=True),
            Column(receipt.promised, say("receipt.promised-column"), is_number=True),
            Column(lambda fix: receipt.saved(fix) or receipt.verdict(fix), say("receipt.saved-column"), is_number=True),
            Column(lambda fix: Text(words.messages_in_words(fix), "muted"), say("receipt.messages"), is_optional=True),
        ]
        self.rows: RowList[FixResult] = RowList(columns)

    def top_line(self, width: int) -> Text:
        return bars.title_line(Text(say("receipt.title"), "bold"), self.state.document, width)

    def body(self) -> ComposeResult:
        yield Caption(self._draw_opening)
        yield ListAndDetails(self.rows, self._draw_side)

    def on_mount(self) -> None:
        self.load(lambda: _comparison(self.state.source), self._compared, self._failed)

    def _compared(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.fill()
        self.query_one(ListAndDetails).place_details()

    def _failed(self, reason: str) -> None:
        self._problem = reason

    def fill(self) -> None:
        self.rows.show(receipt.in_order(self.comparison) if self.comparison else [])

    def _draw_opening(self, room: Size) -> list[Line]:
        if self._problem:
            return [sentence(self._problem, "bad")]
        if self.comparison is None:
            return [Text(say("receipt.reading"), "muted")]
        return [*receipt.opening(self.comparison, room.width, is_roomy=not self.has_class("short")), BLANK]

    def _draw_side(self, room: Size) -> list[Line]:
        return self._details(room.width, asks=True)

    def _details(self, width: int, *, asks: bool) -> list[Line]:
        """A dialog does not ask for the user's judgement, as the key for it does not work there."""
        comparison = self.comparison
        if comparison is None:
            return []
        lines: list[Line] = [receipt.quality_in_short(comparison)]
        fix = self.rows.selected
        if fix:
            lines.append(sentence(fix.title, "bold"))
            lines.append(Text.assemble(receipt.verdict(fix), ": ", sentence(f"{words.fix_detail(fix)}.")))
            if fix.messages:
                lines.append(Text(say("receipt.messages-of", messages=words.messages_in_words(fix)), "muted"))
        else:
            lines.append(sentence(words.verdict_sentence(comparison)))
        return lines + self._background(comparison, width, asks=asks)

    def _background(self, comparison: Comparison, width: int, *, asks: bool) -> list[Line]:
        lines = section(say("receipt.signs"), receipt.quality(comparison, width))
        if comparison.note:
            lines.append(plain(comparison.note))
        elif asks:
            lines.append(sentence(say("receipt.ask"), "accent"))
        periods = [
            words.cause_sentence(comparison),
            say("compare.before", period=words.period_sentence(comparison.before)),
            say("compare.after", period=words.period_sentence(comparison.after)),
            words.baseline_sentence(comparison),
        ]
        lines += section(say("receipt.basis"), [bullets(filter(None, periods))])
        return lines + [sentence(say("about.warning", warning=warning), "accent") for warning in comparison.warnings]

    def action_open(self) -> None:
        """A fix that is still to be made opens in the plan."""
        fix = self.rows.selected
        if self.comparison is None:
            return
        still_offered = [each for each in self.state.fixes if fix and same_fix(each, fix.id)]
        if fix and still_offered and fix.verdict is Verdict.NOT_APPLIED:
            self.post_message(Go(PLAN._replace(key=still_offered[0])))
        else:
            self.app.push_screen(Notice(say("receipt.title"), self._details(0, asks=False)))

    def on_double_clicked(self) -> None:
        self.action_open()

    def action_judge(self) -> None:
        def noted(note: str | None) -> None:
            if self.comparison and note:
                self.comparison.note = one_line(note, _NOTE_CHARS)
                self.redraw()

        self.app.push_screen(Ask(say("receipt.judge")), noted)

    def action_save_image(self) -> None:
        comparison = self.comparison
        dark = self.app.current_theme.dark
        if comparison:
            name = f"token-audit-{date.today()}-receipt.svg"
            files.export(self.app, say("dialog.save-image"), name, lambda: receipt.image(comparison, dark=dark))

    def action_export(self) -> None:
        comparison = self.comparison
        if comparison:
            name = f"token-audit-{date.today()}-comparison.md"
            files.export(self.app, say("dialog.export"), name, lambda: words.markdown(comparison))

    def action_go_on(self) -> None:
        self.post_message(Go(self.state.walk.after(OVERVIEW)))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.comparison is not None or action not in ("save_image", "judge", "open", "export")
