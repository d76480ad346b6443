"""What the pages show in a small terminal and in a large one, and whether it can be read."""

import re
from itertools import pairwise

import pytest
from rich.text import Text
from textual.geometry import Size

from auditui.model.amounts import Amount
from auditui.model.drivers import Cause
from auditui.run import run_audit
from auditui.tui import bars, illustrations, themes
from auditui.tui.columns import Column
from auditui.tui.dialogs import Notice
from auditui.tui.drawing import paint
from auditui.tui.lines import heading, instruction_lines, plain, sentence, shortened, wrapped
from auditui.tui.rows import RowList
from auditui.wording import say
from auditui.wording.steps import Instruction
from tests.wizard.conftest import polling_home, small_home
from tests.wizard.driving import asynchronous, wizard

SIZES = [(80, 24), (120, 36), (200, 55)]
SMALLEST_CONTRAST = 4.5
SMALLEST_CONTRAST_OF_A_BAR = 3


def luminance(colour):
    channels = [int(colour[start : start + 2], 16) / 255 for start in (1, 3, 5)]
    red, green, blue = (each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(one, other):
    darker, lighter = sorted([luminance(one), luminance(other)])
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("palette", [themes.DARK, themes.LIGHT])
def test_every_colour_can_be_read_on_every_background(palette):
    inks = [palette.text, palette.muted, palette.main, palette.accent, palette.good, palette.bad]
    papers = [palette.background, palette.panel, palette.cursor]
    assert min(contrast(ink, paper) for ink in inks for paper in papers) >= SMALLEST_CONTRAST
    assert min(contrast(hue, palette.background) for hue in palette.hues) >= SMALLEST_CONTRAST_OF_A_BAR


@pytest.mark.parametrize("width", range(4, 60))
def test_wrapping_loses_no_character(width):
    words = "  Compact 長い sessions of a/very/long/path/with/no/space at 300k tokens (Claude Code)"
    lines = wrapped(Text(words), width + 2)
    assert "".join(line.plain for line in lines).replace(" ", "") == words.replace(" ", "")
    assert max(line.cell_len for line in lines) <= width + 2


def test_an_agents_name_is_wrapped_in_one_piece():
    lines = wrapped(Text("Load tools on demand (Claude Code)"), 30)
    assert [line.plain for line in lines] == ["Load tools on demand", "  (Claude Code)"]


def test_a_line_to_paste_keeps_its_indent_when_it_wraps():
    _, block = instruction_lines([Instruction("Add:", "word " * 10)])
    strips = paint(block, themes.painter(True), 30)
    assert [strip.text.index("word") for strip in strips] == [4, 4]


def test_a_shortened_path_keeps_the_name_of_its_file():
    path = shortened(Text("~/projects/shop/lib/session_handler.py"), 24)
    assert path.plain == "~/pro…session_handler.py"


@pytest.mark.parametrize(("first", "second"), [(10, 90), (90, 10), (40, 40), (100, 100)])
def test_no_column_shrinks_as_a_list_grows_wider(first, second):
    columns = [
        Column(lambda _: Text("a" * first), is_main=True),
        Column(lambda _: Text("b" * second), is_second_name=True),
        Column(lambda _: Text("c" * 8)),
        Column(lambda _: Text("d" * 8), is_optional=True),
    ]
    rows = RowList(columns)
    rows.items = [1]
    rows._measure()
    lines = [rows._line(lambda column: column.show(1), width).plain for width in range(40, 240)]
    assert all(len(line) <= width - 3 for width, line in enumerate(lines, 40))
    counts = [[line.count(letter) for letter in "abcd"] for line in lines]
    assert all(one <= other for narrow, wide in pairwise(counts) for one, other in zip(narrow, wide, strict=True))
    assert counts[-1] == [first, second, 8, 8]


def test_a_sign_has_one_width_in_every_terminal():
    assert plain("⚠\ufe0f Rules").cell_len == 7


def test_a_wider_line_of_keys_never_lacks_one():
    hints = [Text("a Apply"), Text("y Copy for my agent"), Text("c Copy")]
    shown = [{hint.plain for hint in hints if hint.plain in bars.keys_line(hints, Text("?"), n)} for n in range(50)]
    assert all(narrow <= wide for narrow, wide in pairwise(shown))
    assert len(shown[-1]) == 3


@pytest.mark.parametrize("size", [*SIZES, (100, 35), (80, 36)])
@asynchronous
async def test_every_question_shows_its_answers_and_their_risk_whole(demo, size):
    async with wizard(demo, size) as user:
        await user.press("2")
        asked = 0
        while user.page == "QuestionPage":
            rows = user.app.screen.rows
            assert rows.max_scroll_y == 0
            assert "…" not in "".join(user.lines[rows.region.y : rows.region.bottom])
            await user.press("home")
            fix = rows.selected.fix
            assert sentence(fix.risk).plain in user.text
            assert ("recommended" in user.text) == (fix in user.plan.fixes)
            assert user.app.screen.query_one("#picture").max_scroll_y == 0
            asked += 1
            await user.press("n")
        assert asked == 11


@asynchronous
async def test_a_question_keeps_the_names_of_its_bars_and_leaves_no_hole(demo):
    async with wizard(demo) as user:
        await user.press("2")
        assert user.line_with("anthropic/claude-opus-4-6")
        await user.pilot.resize_terminal(200, 55)
        await user.settle()
        last_bar = max(number for number, line in enumerate(user.lines) if "▇" in line)
        assert user.app.screen.rows.region.y - last_bar == 2


@asynchronous
async def test_no_fix_cause_or_finding_is_cut_in_the_smallest_terminal(demo):
    async with wizard(demo) as user:
        for keys in ("0", "1 n", "7", "7 tab", "0 c"):
            await user.press(keys)
            for _ in range(6):
                assert "…" not in user.text, keys
                await user.press("pagedown")


@asynchronous
async def test_a_wrapped_row_is_one_row_to_the_cursor_and_the_mouse(demo):
    async with wizard(demo) as user:
        await user.press("7 tab")
        rows = user.app.screen.rows
        rest = next(number for number, line in enumerate(user.lines) if re.match(r" {5}\w", line))
        await user.pilot.click(offset=(8, rest))
        await user.settle()
        assert user.lines[rest - 1].startswith(" ▸")
        chosen = rows.items.index(rows.selected)
        await user.press("down")
        assert rows.items.index(rows.selected) == chosen + 1
        await user.press("end")
        assert user.line_with("▸")


@asynchronous
async def test_every_colour_of_a_stacked_bar_is_named(demo):
    async with wizard(demo) as user:
        for keys, colours in (("0", 4), ("1 n", 4)):
            await user.press(keys)
            bar = next(strip for strip in user.strips if strip.text.count("▇") == 78)
            drawn = {segment.style.color.name for segment in bar if "▇" in segment.text} - {themes.DARK.faint}
            named = {segment.style.color.name for strip in user.strips for segment in strip if "■" in segment.text}
            assert drawn <= named
            assert len(named) == colours


@asynchronous
async def test_two_scenarios_of_one_name_are_told_apart(demo):
    async with wizard(demo) as user:
        first, second, *_ = user.state.document.scenarios
        second.name = first.name
        await user.press("1 0")
        assert "store (Claude Code) 50%" in user.text
        assert "store (OpenClaw) 16%" in user.text


@asynchronous
async def test_the_chart_of_days_says_when_it_leaves_some_out(demo):
    async with wizard(demo, (120, 36)) as user:
        user.state.document.by_day = {f"2026-05-{day:02}": Amount(1, 777, 0, 777) for day in range(1, 21)}
        await user.press("1 0")
        assert f"THE LAST {user.text.count('$777')} DAYS WITH USE" in user.text
        await user.pilot.resize_terminal(200, 55)
        await user.settle()
        assert user.text.count("$777") == 20
        assert "BY DAY" in user.text


@asynchronous
async def test_a_decision_worth_more_than_the_plan_is_on_the_first_page(demo):
    async with wizard(demo) as user:
        assert user.text.count("you decide") == 0
        user.plan.open_choices[-1].weekly_saving = Amount(tokens=1, cost=200, weight=200)
        await user.press("1 0")
        assert "$200" in user.line_with("you decide")


@asynchronous
async def test_the_pace_and_the_table_say_when_a_job_has_stopped(demo):
    async with wizard(demo) as user:
        document = user.state.document
        next(row.job for row in document.scenarios if row.job).state = "off"
        document.weekly = Amount(tokens=1, cost=200, weight=200)
        await user.press("1 0")
        assert "Without the jobs that have stopped, a week costs about $200." in user.text
        await user.pilot.resize_terminal(120, 36)
        await user.press("6 tab")
        assert "now off" in user.line_with("▸")


@asynchronous
async def test_the_top_line_keeps_the_names_of_the_steps_for_a_projected_week(demo):
    async with wizard(demo) as user:
        await user.press("6")
        document = user.state.document
        document.is_projected = True
        document.weekly = Amount(tokens=1, cost=51.24, weight=51.24)
        document.plan.weekly_after = Amount(tokens=1, cost=43.54, weight=43.54)
        line = bars.rail(user.state, 78).plain
        assert sum(say(f"step-name.{step}") in line for step in range(1, 8)) == 7
        assert line.endswith("$43.54/wk est.")


@asynchronous
async def test_a_picture_beside_a_list_is_whole_or_absent(demo):
    async with wizard(demo) as user:
        await user.press("1 n")
        seen = []
        for size in SIZES:
            await user.pilot.resize_terminal(*size)
            await user.settle()
            seen.append(("THE LARGEST SESSION" in user.text, "437 requests" in user.text))
        assert seen == [(False, False), (True, True), (True, True)]


@asynchronous
async def test_details_that_go_on_say_how_to_see_the_rest_and_end_on_no_heading(demo):
    async with wizard(demo) as user:
        await user.press("7")
        assert "shift+↓ for more" in user.text
        side = user.app.screen.query_one("#side")
        side._draw = lambda room: [*[Text("line")] * (room.height - 1), heading("Next"), Text("line")]
        side.redraw()
        await user.settle()
        assert "NEXT" not in user.text
        await user.press("shift+down")
        assert "NEXT" in user.text


@asynchronous
async def test_each_step_that_is_passed_over_takes_one_line(tmp_path):
    async with wizard(small_home(tmp_path)) as user:
        await user.press("n n")
        assert user.page == "PlanPage"
        assert user.app.screen.query_one("#notices").size.height == len(user.app.screen.notices) == 5
        await user.press("5")
        assert "enter" not in user.lines[-1]


@pytest.mark.parametrize(("size", "lines"), [((80, 24), 1), ((120, 36), 4)])
@asynchronous
async def test_steps_that_are_passed_over_leave_a_question_its_room(demo, size, lines):
    async with wizard(demo, size) as user:
        walk = user.state.walk
        walk._live = {stop for stop in walk._live if not stop.is_question or stop.step == 6}
        await user.press("1 n n")
        assert user.state.stop.step == 6
        assert user.app.screen.query_one("#notices").size.height == lines


@asynchronous
async def test_a_dialog_offers_to_scroll_only_when_it_can(demo):
    async with wizard(demo) as user:
        await user.press("question_mark")
        assert "q Quit" in user.text
        assert "↑↓ Scroll " not in user.line_with("esc Close")
        await user.press("escape")
        user.app.push_screen(Notice("Long", [Text("line")] * 40))
        await user.settle()
        assert "↑↓ Scroll" in user.line_with("esc Close")


@asynchronous
async def test_every_table_has_whole_tabs_and_a_way_back(demo):
    async with wizard(demo) as user:
        for _ in range(11):
            await user.press("tab")
            assert "…" not in user.lines[0]
            assert "esc Back" in user.lines[-1]


@asynchronous
async def test_a_wide_table_shows_whole_names_and_the_details_of_its_row(tmp_path):
    name = "look at the queue of the image generator"
    async with wizard(polling_home(tmp_path, name, "Check the queue."), (200, 55)) as user:
        await user.press("tab")
        assert "in 48 runs" in user.text
        assert "OpenClaw" in user.line_with("▸")
        await user.press("tab tab")
        assert "THE SIZE OF EACH REQUEST" in user.text
        await user.press("escape 5 tab")
        assert name in user.line_with("▸")


@asynchronous
async def test_an_empty_table_says_why(tmp_path):
    async with wizard(small_home(tmp_path)) as user:
        await user.press("6 tab")
        assert user.lines[3].strip() == "No scheduled job woke a model on these days."


@asynchronous
async def test_an_applied_fix_says_how_to_undo_it_and_the_closing_page_aligns_its_figures(shop):
    async with wizard(shop) as user:
        await user.press("7")
        await user.point_at("Load tools on demand")
        await user.press("a y")
        assert "It is applied. u undoes it." in user.text
        assert "n Finish" in user.lines[-1]
        await user.press("n")
        waiting = [line for line in user.lines if line.startswith(" ○")]
        assert len(waiting) > 1
        assert len({len(line) for line in waiting}) == 1


@asynchronous
async def test_a_job_with_no_prompt_has_no_heading_for_one(shop):
    async with wizard(shop, (120, 36)) as user:
        await user.press("7")
        await user.point_at("Run heartbeat every")
        await user.press("a")
        assert "Its answers go to" in user.text
        assert "THE JOB'S PROMPT" not in user.text


def test_the_picture_of_a_cause_shows_only_its_own_results(demo):
    document = run_audit(demo).document
    drawn = {}
    for driver in document.drivers:
        if driver.agent == "claude-code":
            drawn[driver.cause] = " ".join(map(str, illustrations.of_driver(driver, document, Size(100, 20))))
    assert "pytest" in drawn[Cause.COMMANDS]
    assert "pytest" not in drawn[Cause.READING]
    assert "part_3.py" in drawn[Cause.READING]
