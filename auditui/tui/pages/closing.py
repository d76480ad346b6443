"""The last page: what was done, what is left, and when to come back."""

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.geometry import Size

from auditui.model.fixes import Fix
from auditui.report import phrases
from auditui.text.words import shell_line
from auditui.tui import bars, pictures
from auditui.tui.drawing import Caption, Pane
from auditui.tui.lines import BLANK, Line, hanging, instruction_lines, plain, section, sentence
from auditui.tui.messages import OpenReceipt
from auditui.tui.page import StopPage
from auditui.tui.pictures import Headline
from auditui.tui.state import State
from auditui.tui.tracker import FixStatus
from auditui.wording import say
from auditui.wording.steps import Instruction

_LONGEST_BLOCK = 3


class ClosingPage(StopPage):
    HELP = say("help.closing")
    BINDINGS = [
        Binding("c", "receipt", say("key.week-later")),
        Binding("down", "scroll_pane(1)", show=False),
        Binding("up", "scroll_pane(-1)", show=False),
    ]

    def body(self) -> ComposeResult:
        yield Caption(self._draw_summary)
        yield Pane(self._draw_fixes)

    def on_mount(self) -> None:
        self.state.save_baseline(self.redraw)

    def _with_status(self, *statuses: FixStatus) -> list[Fix]:
        return [fix for fix in self.state.document.plan.fixes if self.state.tracker.status(fix) in statuses]

    def _draw_summary(self, room: Size) -> list[Line]:
        document = self.state.document
        plan = document.plan
        lines: list[Line] = [sentence(phrases.plan_sentence(document), "bold")]
        if bars.saves_anything(document):
            applied = Headline(
                str(len(self._with_status(FixStatus.APPLIED))), say("closing.of", fixes=len(plan.fixes)), "main"
            )
            before = Headline(
                phrases.short(document.weekly), say("closing.projected" if document.is_projected else "closing.before")
            )
            after = Headline(phrases.short(plan.weekly_after), say("closing.after"), "good")
            lines = [pictures.headlines([applied, before, after])]
        return [*lines, BLANK, *self._when_to_come_back()]

    def _when_to_come_back(self) -> list[Line]:
        document = self.state.document
        if not document.totals.tokens:
            return [Text(say("closing.no-usage"), "accent")]
        day = Text(say("closing.come-back", day=phrases.recheck_day(document)), "strong-accent")
        if document.demo:
            return [day, sentence(say("closing.demo"), "muted")]
        command = plain(shell_line(["auditui", *document.source]), "code")
        saved = say("closing.saved") if self.state.progress.is_finished else say("closing.not-saved")
        return [day, Text(saved, "muted"), command]

    def _draw_fixes(self, room: Size) -> list[Line]:
        tracker = self.state.tracker
        failed: list[Line] = []
        for fix in self._with_status(FixStatus.FAILED):
            failed += [*_listed([fix], Text("✗", "bad")), sentence(tracker.entry(fix.id).problem, "bad")]
        left: list[Line] = []
        for fix in self._with_status(FixStatus.BY_HAND):
            left += [
                *_listed([fix], Text("»", "accent")),
                *instruction_lines(map(_brief, tracker.entry(fix.id).left)),
            ]
        applied = self._with_status(FixStatus.APPLIED)
        done = _listed(applied, Text("✓", "good"))
        done += [sentence(then, "muted") for then in dict.fromkeys(fix.then for fix in applied) if then]
        waiting = _listed(self._with_status(FixStatus.WAITING, FixStatus.WORKING), Text("○", "muted"))
        lines = section(say("closing.failed"), failed) + section(say("about.left"), left)
        return lines + section(say("closing.done"), done) + section(say("closing.waiting"), waiting)

    def action_receipt(self) -> None:
        self.post_message(OpenReceipt())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "receipt" or self.state.source.demo


def _brief(step: Instruction) -> Instruction:
    """A whole script would push everything else off the page."""
    lines = len(step.block.splitlines())
    return step._replace(block=say("closing.long-block", lines=lines)) if lines > _LONGEST_BLOCK else step


def _listed(fixes: list[Fix], mark: Text) -> list[Line]:
    table = hanging([])
    table.add_column(justify="right", no_wrap=True)
    for fix in fixes:
        table.add_row(mark, sentence(fix.title), Text(f" {phrases.saves_in_short(fix)}", "muted"))
    return [table] if fixes else []


def farewell(state: State) -> str:
    """A line for the terminal, once the wizard has closed."""
    if state.saved_as is None:
        return ""
    command = shell_line(["auditui", *state.document.source])
    return say("closing.farewell", day=phrases.recheck_day(state.document), command=command)
