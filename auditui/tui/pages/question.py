"""One question at a time: why it matters, the evidence for deciding, and the priced answers."""

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.geometry import Size

from auditui.model.fixes import Fix, Standing
from auditui.model.scenarios import ScenarioRow
from auditui.report import phrases
from auditui.tui import about, decisions, files, illustrations, options, pictures, values
from auditui.tui.columns import Column
from auditui.tui.drawing import Caption, Pane, SnugPane
from auditui.tui.lines import BLANK, Line, bullets, hanging, height_of, plain, sentence, side_by_side
from auditui.tui.messages import GoOn, Open
from auditui.tui.options import Option, Reply
from auditui.tui.page import StopPage
from auditui.tui.rows import RowList
from auditui.tui.state import State
from auditui.tui.walk import Stop, routes
from auditui.wording import say
from auditui.wording import sentence as fact_sentence

_COLUMN_GAP = 3
_FACTS_CELLS = 44
"""What the facts need beside a picture."""
_PROMPT_SHARE = 0.4
"""Of the lines beside the picture."""
_LEAST_BAR_LINES = 4
"""A title and three bars."""
_OUTLINES = ("job.runs", "job.ran")
"""Facts that only repeat a job's schedule and its cost."""


class QuestionPage(StopPage):
    HELP = say("help.question")
    BINDINGS = [
        Binding("enter,space", "choose", say("key.choose"), key_display="enter"),
        Binding("right,plus,equals_sign", "value(1)", say("key.value"), key_display="←→"),
        Binding("left,minus", "value(-1)", show=False),
        Binding("v", "evidence", say("key.real-thing")),
        Binding("d", "details", say("key.details")),
        Binding("n", "app.next", say("key.skip")),
        Binding("tab", "app.tables", say("key.tables")),
        Binding("o", "edit", say("key.edit")),
    ]

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._stop = state.stop
        self._routes = routes(state.fixes[self._stop.key], state.fixes)
        self._options = options.options(self._routes)
        columns: list[Column[Option]] = [
            Column(self._tick),
            Column(lambda option: sentence(option.label), is_main=True, wraps=True),
            Column(_price, is_number=True),
            Column(self._remark),
        ]
        self.rows: RowList[Option] = RowList(columns, key=lambda option: option.key, id="options")

    @property
    def _asked(self) -> Fix:
        return self._routes[0]

    @property
    def _pointed_at(self) -> Fix:
        option = self.rows.selected
        return option.fix if option and option.fix else self._asked

    def body(self) -> ComposeResult:
        yield Caption(self._draw_question)
        yield SnugPane(self._draw_evidence, id="picture")
        yield self.rows
        yield Caption(self._draw_consequence, id="consequence")
        yield Pane(self._draw_more, id="more")

    def turn_to(self, stop: Stop) -> None:
        """The next question takes this one's place, which is quicker than a new page."""
        self._stop = stop
        self.rows.items = []
        self.clear_notices()
        self.redraw()

    def fill(self) -> None:
        fixes = self.state.fixes
        if self._stop.key in fixes:  # else the answer has just retired it, and the next one is on its way
            self._routes = routes(fixes[self._stop.key], fixes)
            self._options = options.options(self._routes)
        first = options.first_shown(self._options, self.state.answers)
        self.rows.show(self._options, on=None if self.rows.items else first.key)

    def on_screen_resume(self) -> None:
        if self._stop == self.state.stop and self._stop.key not in self.state.fixes:  # retired from a table
            self.post_message(GoOn())

    def show_row(self) -> None:
        self.query_one("#more", Pane).start_over()
        self.query_one("#consequence", Caption).redraw()

    def _tick(self, option: Option) -> Text:
        return Text("✓", "strong-good") if option is options.given(self._options, self.state.answers) else BLANK

    def _remark(self, option: Option) -> Text:
        given = options.given(self._options, self.state.answers)
        if option is given:
            return Text(say("option.given"), "strong-good")
        is_edited = option.fix is not None and option.fix.id in self.state.answers.values
        if given is None and not is_edited and option is options.recommended(self._options):
            return Text(say("option.recommended"), "accent")
        if option.fix and about.is_priced_by_itself(option.fix):
            return Text(say("option.by-itself"), "muted")
        return BLANK

    def _draw_question(self, room: Size) -> list[Line]:
        fix = self._asked
        question = fix.question or say("question-page.do-you-want", title=fix.title)
        why, *_ = fix.evidence
        return [sentence(question, "bold"), sentence(f"{why}.", "muted"), BLANK]

    def _draw_evidence(self, room: Size) -> list[Line]:
        fix = self._asked
        document = self.state.document
        job = illustrations.job_of(fix, document)
        width = min(room.width - _FACTS_CELLS - _COLUMN_GAP, room.width // 2)
        if not job and fix.check != illustrations.CEILING_CHECK:
            width = room.width // 2
            stacked = self._bars_over_facts(room)
            if stacked:
                return stacked
        width = max(width, pictures.week_width(1))
        picture = illustrations.of_fix(fix, document, Size(width, room.height))
        if job and job.job and job.job.week:
            width = pictures.week_width(illustrations.cells_an_hour(width))
        beside = Size(room.width - width - _COLUMN_GAP, room.height)
        facts = self._job_facts(job, beside) if job else self._facts()
        return [side_by_side((width, picture), (_COLUMN_GAP, []), (beside.width, facts))] if picture else facts

    def _bars_over_facts(self, room: Size) -> list[Line]:
        """Half of a narrow page would cut the names of the bars. Empty where the page is wide, or too low for this."""
        whole = about.picture_room(room)
        facts = self._facts()
        left = room.height - height_of(facts, room.width) - 1
        if whole.width <= room.width // 2 or left < _LEAST_BAR_LINES:
            return []
        picture = illustrations.of_fix(self._asked, self.state.document, whole.with_height(left))
        return [*picture, BLANK, *facts] if 0 < len(picture) <= left else []

    def _facts(self) -> list[Line]:
        fix = self._asked
        _, *evidence = fix.evidence
        if fix.check == illustrations.CEILING_CHECK and fix.choices:
            return values.ceilings(fix, self.state.answers)
        return [bullets(evidence)]

    def _job_facts(self, row: ScenarioRow, room: Size) -> list[Line]:
        assert row.job
        facts = []
        prompt = self.state.audit.job_prompt(self._asked.id) if self._asked.id in self.state.fixes else ""
        if prompt:
            label = say("question-page.prompt")
            asked = plain(" ".join(prompt.split()), "accent")
            asked.truncate((room.width - len(label)) * max(1, int(room.height * _PROMPT_SHARE)), overflow="ellipsis")
            facts.append((label, asked))
        cost = phrases.short(row.totals)
        if row.job.id == self._asked.job:
            runs = say("question-page.schedule", schedule=row.job.schedule, cost=cost)
            facts.append((say("question-page.runs"), Text(runs)))
        else:
            facts.append(
                (say("question-page.sets-off"), sentence(say("question-page.other", name=row.name, cost=cost)))
            )
        if row.job.delivery:
            facts.append((say("question-page.delivers"), plain(say("question-page.delivery", place=row.job.delivery))))
        others = [fact for fact in self._asked.facts if fact.key not in _OUTLINES]
        others.sort(key=lambda fact: fact.place is None)
        return [hanging((Text(name, "muted"), text) for name, text in facts), bullets(map(fact_sentence, others))]

    def _draw_consequence(self, room: Size) -> list[Line]:
        """Of the answer under the cursor."""
        option = self.rows.selected or self._options[0]
        strip = values.strip(self._pointed_at, self.state.answers, room.width)
        fix = option.fix
        if fix is None:
            return [*strip, Text(self._outcome(option), "muted")]
        said = [fix.risk] if option.reply is Reply.YES else [fix.question, fix.risk]
        if about.is_priced_by_itself(fix):
            said.append(say("option.if-by-itself"))
        return [*strip, sentence(" ".join(said), "muted")]

    def _draw_more(self, room: Size) -> list[Line]:
        _gap, *lines = about.steps(self._pointed_at) + about.afterwards(self._pointed_at)
        return lines

    def _outcome(self, option: Option) -> str:
        if option.reply is Reply.NO:
            return say("option.if-no")
        if option.reply is Reply.NEVER_TOUCH:
            return say("option.if-never")
        is_counted = self._asked.standing is Standing.PLANNED and not self._asked.is_answered
        return say("option.if-later-counted" if is_counted else "option.if-later")

    def action_choose(self) -> None:
        state = self.state
        option = self.rows.selected
        stop = self._stop

        def go_on() -> None:
            if state.stop == stop:
                self.app.post_message(GoOn())

        if option is None or state.stop != stop:
            return
        is_unchanged = option is options.given(self._options, state.answers)
        if is_unchanged or state.may_change(self._routes):
            state.answer(options.answered(option, self._routes, state.answers), go_on)

    def action_value(self, direction: int) -> None:
        fix = self._pointed_at
        if self.state.may_change([fix]):
            self.state.answer(decisions.next_value(self.state.answers, fix, direction))

    def action_evidence(self) -> None:
        leads = about.leads(self._asked, self.state.document)
        self.post_message(Open(leads[0].subject if leads else self._asked))

    def action_details(self) -> None:
        self.post_message(Open(self._pointed_at))

    def action_edit(self) -> None:
        place = files.file_of(self._pointed_at)
        if place:
            files.edit(self.app, self.state.audit, place)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "value":
            return values.has_other_values(self._pointed_at)
        return action != "edit" or files.file_of(self._pointed_at) is not None


def _price(option: Option) -> Text:
    return Text(phrases.saves_in_short(option.fix), "good") if option.fix else BLANK


class OwnQuestionPage(StopPage):
    """A question from the user's settings."""

    HELP = say("help.own-question")
    BINDINGS = [
        Binding("enter,space", "choose", say("key.choose"), key_display="enter"),
        Binding("n", "app.next", say("key.skip")),
    ]

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._question = state.stop.key
        labels = {"yes": say("key.yes"), "no": say("key.no"), "": say("option.later")}
        self.rows: RowList[str] = RowList([Column(lambda answer: Text(labels[answer]), is_main=True)], key=str)
        self.rows.show(list(labels), on=state.answers.questions.get(self._question, ""))

    def body(self) -> ComposeResult:
        yield Caption(lambda _: [plain(self._question, "bold"), Text(say("help.own-question"), "muted"), BLANK])
        yield self.rows

    def action_choose(self) -> None:
        self.state.answer(decisions.answer_own(self.state.answers, self._question, self.rows.selected or ""))
        self.post_message(GoOn())
