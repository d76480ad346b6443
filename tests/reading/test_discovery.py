"""Which homes, folders and jobs are found."""

from auditui.agents.discovery import Source
from auditui.demo.formats import claude_code, codex
from auditui.demo.script import HOME, put
from auditui.model.period import Period
from auditui.run import run_audit
from tests.apply.support import posix_only
from tests.support.audits import MONDAY, SUNDAY, at, audit, billed, chat, counted, run, task

OWN = Source(period=Period.of_days(MONDAY, SUNDAY))


def test_an_agents_variable_moves_its_folder_but_not_for_a_copied_home(tmp_path, home, monkeypatch):
    codex.write(tmp_path, talk := chat("one", "gpt-5.5"))
    claude_code.write(copy := home / "copy", other := chat("two"))
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / ".codex"))
    assert counted(run_audit(OWN).document) == billed(talk)
    assert counted(audit(copy)) == billed(other)


def test_an_agents_own_folder_serves_as_a_home(tmp_path):
    claude_code.write(tmp_path, talk := chat())
    assert counted(audit((tmp_path / ".claude").rename(tmp_path / "backup"))) == billed(talk)


@posix_only
def test_nothing_outside_a_copied_home_is_read(tmp_path):
    outside = put(tmp_path, "outside.md", "# Elsewhere\nText.\n")
    put(copy := tmp_path / "copy", ".claude/CLAUDE.md", f"See @{outside} and @linked.md")
    (copy / ".claude/linked.md").symlink_to(outside)
    assert list(audit(copy).context_files) == ["~/.claude/CLAUDE.md"]


def test_with_no_agent_it_says_where_it_looked_and_offers_the_demo():
    result = run("report")
    assert result.exit_code == 1
    assert all(word in result.output for word in ("~/.openclaw", "~/.claude", "~/.gemini", "--demo"))


def test_a_crontab_line_is_matched_to_its_runs_through_a_wrapper(home, program):
    put(home, "bin/nightly.sh", "#!/bin/sh\ncd ~/project\nclaude -p 'Summarise the open tickets'\n")
    program("crontab", "echo '0 3 * * * ~/bin/nightly.sh'")
    for day in range(3):
        turn = task(at(day, 3), "Summarise the open tickets", kind="headless")
        claude_code.write(home, chat(f"run-{day}", "claude-haiku-4-5", turn, project=f"{home}/project"))
    claude_code.write(home, chat(project=f"{HOME}/project"))
    jobs = [row for row in run_audit(OWN).document.scenarios if row.job]
    assert [(row.runs, row.job.schedule) for row in jobs] == [(3, "at 03:00 every day")]
