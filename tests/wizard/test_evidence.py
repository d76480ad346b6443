"""Tables, the real text behind a figure, and what must never reach the screen."""

from contextlib import nullcontext

import pytest
from rich.text import Text

from auditui.demo.script import HOME, put
from auditui.report import phrases
from auditui.tui import pictures
from auditui.tui.lines import fitted
from auditui.tui.messages import TableName
from tests.support.audits import KEY, SONNET, at, chat, lines, task
from tests.wizard.conftest import chat_with_a_long_result, polling_home, small_home
from tests.wizard.driving import asynchronous, wizard

MARKUP = "[/b] [bold]x[/] [@click=app.quit]y :smile:"


@asynchronous
async def test_a_result_opens_at_the_line_where_the_cap_would_cut(tmp_path):
    result = "".join(f"{number:04} {'x y ' * 8}..\n" for number in range(1, 2001))  # 40 characters a line
    async with wizard(small_home(tmp_path, chat_with_a_long_result(result)), (200, 24)) as user:
        await user.press("5 v")
        cut = user.lines.index(user.line_with("a cap of 8,000 characters would cut here"))
        assert user.lines[cut - 1].split()[0] == "0200"
        assert user.lines[cut + 1].split()[0] == "0201"
        assert "make report" in user.text
        assert "long.jsonl:3" in user.text
        await user.press("c pagedown")
        assert "0020 x" in user.text


@asynchronous
async def test_a_scenario_opens_its_runs_and_a_run_its_prompt_call_and_result(tmp_path):
    async with wizard(polling_home(tmp_path, "poll", "Look at the queue.", "3 waiting")) as user:
        await user.press("tab enter")
        assert len(user.app.screen.rows.items) == 48
        await user.press("enter")
        assert "Look at the queue." in user.text
        await user.press("down")
        assert "sh look.sh" in user.text
        assert "3 waiting" in user.text


@asynchronous
async def test_a_log_that_is_gone_is_said(tmp_path):
    async with wizard(small_home(tmp_path, chat_with_a_long_result(lines(2000)))) as user:
        next(tmp_path.rglob("*.jsonl")).unlink()
        await user.press("5 v")
        assert user.page == "QuotePage"
        assert "has changed or is gone" in user.text


@asynchronous
async def test_a_block_opens_with_its_line_numbers_and_in_the_editor(shop, home, new_program, monkeypatch):
    new_program("vim", f'echo "$@" > {home}/opened')
    monkeypatch.setenv("VISUAL", "vim -R")
    async with wizard(shop) as user:
        monkeypatch.setattr(user.app, "suspend", nullcontext)
        await user.press("3 tab")
        await user.point_at("Incident history")
        await user.press("enter")
        assert user.line_with("## Incident history").split()[0] == "56"
        await user.press("o")
        assert (home / "opened").read_text() == f"-R +56 {home}/.openclaw/workspace/AGENTS.md\n"
        monkeypatch.setenv("VISUAL", "no-such-editor")
        await user.press("o")
        assert "No editor was found" in user.text


@asynchronous
async def test_text_stays_text_and_secrets_reach_no_screen(tmp_path):
    hostile = f"{MARKUP} \x1b[31m {KEY}"
    source = polling_home(tmp_path, "[/b] [red]job", f"Look. {hostile}", hostile)
    small_home(tmp_path, chat_with_a_long_result(f"{hostile}\n{lines(2000)}", f"curl -H 'x-api-key: {KEY}' [/x]"))
    put(tmp_path, f"{HOME}/project/CLAUDE.md", f"## [/i] Notes\n{hostile}\n")
    walks = ["1 enter", "5 v c", "6 d pagedown", "6 v down", "7 a escape", "7 enter", "7 n", "0 question_mark escape"]
    walks.append("0 tab " + "tab " * len(TableName))
    walks.append("3 tab enter")
    seen = ""
    async with wizard(source, (160, 50)) as user:
        for keys in walks:
            for key in keys.split():
                await user.press(key)
                seen += user.text
    assert MARKUP in seen
    assert "[/b] [red]job" in seen
    assert "[/i] Notes" in seen
    assert KEY[-12:] not in seen
    assert "\x1b" not in seen


@asynchronous
async def test_a_crash_prints_no_local_variables(tmp_path, monkeypatch, capsys):
    def crash(_):
        held = KEY[::-1]
        raise ValueError(len(held))

    with pytest.raises(ValueError):
        async with wizard(small_home(tmp_path)) as user:
            monkeypatch.setattr(type(user.app), "action_next", crash)
            await user.press("n")
    printed = "".join(capsys.readouterr())
    assert "ValueError" in printed
    assert KEY[::-1][:12] not in printed


@asynchronous
async def test_tables_sort_and_search(demo):
    async with wizard(demo) as user:
        await user.press("tab s s")
        runs = [row.runs for row in user.app.screen.rows.items]
        assert runs == sorted(runs, reverse=True)
        assert "uptime-watch" in user.line_with("▸")
        await user.press("S")
        assert [row.runs for row in user.app.screen.rows.items] == sorted(runs)
        await user.press("escape slash")
        await user.pilot.press(*"Books")
        await user.press("enter")
        assert [row.name for row in user.app.screen.rows.items] == ["subagents of books", "books"]
        await user.press("escape")
        assert len(user.app.screen.rows.items) == len(runs)


@asynchronous
async def test_the_most_expensive_result_is_the_first_row(demo):
    async with wizard(demo) as user:
        await user.press("5 tab")
        most = max(user.state.document.results, key=lambda row: row.spend.cost)
        assert user.app.screen.rows.selected == most
        assert phrases.short(most.spend) in user.line_with("▸")


@asynchronous
async def test_a_wider_terminal_never_shows_less_of_a_table_and_no_figure_is_cut(tmp_path):
    project = f"{HOME}/clients/a-very-long-name-of-a-client/and-of-one-of-its-projects/packages/backend"
    put(tmp_path, f"{project}/CLAUDE.md", f"## Notes on the nightly build\n{lines(50)}")
    source = small_home(tmp_path, chat("one", SONNET, task(at()), project=project))
    async with wizard(source) as user:
        await user.press("3 tab")
        [block] = user.state.document.blocks
        shown = []
        for width in (60, 80, 100, 119, 120, 140, 200):
            await user.pilot.resize_terminal(width, 24)
            await user.settle()
            row = user.line_with("▸")
            assert "CLAUDE.md:1" in row
            assert f" {phrases.short(block.spend)} " in row
            shown.append(len("".join(row.split())))
        assert shown == sorted(shown)
        assert "…" not in row


@pytest.mark.parametrize("name", ["src/deep/folder/file.py", "文档/很长的文件夹名称/file.py"])
def test_a_long_name_keeps_its_end(name):
    short = fitted(Text(name), 16)
    assert short.cell_len == 16
    assert short.plain.rstrip().endswith("file.py")


def test_a_chart_marks_only_what_is_over_its_limit():
    chart = pictures.Chart([100, 200, 300, 400], pictures.ChartLine(400, ""), "", "", pictures.ChartLine(200, ""))
    *rows, _ = pictures.area(chart, width=5, height=5)
    assert [row.plain for row in rows] == ["    █", " ▁▁██", "  ███", " ████"]
    assert [sum(span.style == "bad" for span in row.spans) for row in rows] == [1, 2, 0, 0]
