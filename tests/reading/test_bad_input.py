"""Files as people save and break them: the rest is audited, and what was left out is named."""

import codecs
import json
import os
import random
import re
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from auditui.demo.formats import claude_code, codex
from auditui.demo.script import put
from auditui.model.columns import zstd
from auditui.scan import lines
from auditui.scan.lines import LINE_LIMIT
from auditui.settings import cache_folder
from tests.support.audits import DATES, audit, bad_week, billed, chat, comparable, counted, run, write_settings
from tests.support.formats import DATABASE_FORMATS, LINE_FORMATS, MODELS, WRITERS

_ODD_VALUES = (None, -5, 1e400, 10**30, "", "text", [], {}, [[None]], True, {"type": 3}, "\ud83d")


def written(home, form):
    """The conversation, and the file that holds it."""
    WRITERS[form](home, [talk := chat("one", MODELS[form])])
    files = (file for file in home.rglob("*") if file.suffix in (".jsonl", ".db", ".sqlite"))
    return talk, max(files, key=lambda file: file.stat().st_size)


def warnings(document):
    return " ".join(warning for entry in document.coverage for warning in entry.warnings)


def test_a_bom_crlf_and_an_odd_folder_name_change_nothing(tmp_path):
    clean, saved = bad_week(tmp_path / "clean"), bad_week(tmp_path / "Мой дом [1]")
    for file in (file for file in saved.rglob("*.*") if file.is_file() and file.suffix not in (".db", ".sqlite")):
        file.write_bytes(codecs.BOM_UTF8 + file.read_bytes().replace(b"\n", b"\r\n"))
    one, other = audit(clean), audit(saved)
    assert (one.totals, one.parts, one.findings) == (other.totals, other.parts, other.findings)
    assert one.plan.saving == other.plan.saving
    assert not warnings(other)


def test_windows_paths_find_their_files_in_a_copied_home(tmp_path):
    put(tmp_path, "shop/CLAUDE.md", "# Shop\n" + "Keep prices in cents.\n" * 200)
    claude_code.write(tmp_path, chat(project="C:\\Users\\Some One\\shop"))
    assert audit(tmp_path).heaviest[0].name == "~/shop/CLAUDE.md"


def test_comments_and_trailing_commas_are_read_where_the_agent_allows_them(tmp_path):
    put(tmp_path, ".openclaw/openclaw.json", "// mine\n{agents: {defaults: {workspace: '~/desk',},},}")
    put(tmp_path, "desk/AGENTS.md", "# Rules\nBe brief.\n")
    assert list(audit(tmp_path).context_files) == ["~/desk/AGENTS.md"]


@pytest.mark.parametrize("form", LINE_FORMATS)
@pytest.mark.parametrize(
    "bad", [b'{"type": "assis', b"\xff\xfe\x00junk\n", b"[1, 2]\n", b'{"type":' + b"[" * 100_000 + b"\n"], ids=range(4)
)
def test_a_bad_line_is_skipped_and_counted(tmp_path, form, bad):
    talk, file = written(tmp_path, form)
    file.write_bytes(file.read_bytes() + b'\n{"type": "from-the-future"}\n' + bad)
    document = audit(tmp_path)
    assert (counted(document), document.coverage[0].lines_skipped) == (billed(talk), 1)


@pytest.mark.parametrize("spelling", [r"\1.0", r'"\1"'])
@pytest.mark.parametrize("form", LINE_FORMATS)
def test_counts_written_as_decimals_or_text_are_counted(tmp_path, form, spelling):
    talk, file = written(tmp_path, form)
    file.write_text(re.sub(r'(?<=":)(\d+)(?=[,}])', spelling, file.read_text()))
    assert counted(audit(tmp_path)) == billed(talk)


def test_a_log_that_is_mostly_unreadable_is_a_warning(tmp_path):
    _, file = written(tmp_path, "codex")
    file.write_text(file.read_text() + "junk\n" * 30)
    assert "30 of its 45 lines are damaged" in warnings(audit(tmp_path))


def test_a_line_past_the_limit_is_refused_and_the_next_one_read(tmp_path):
    talk, file = written(tmp_path, "codex")
    file.write_bytes(b"x" * (LINE_LIMIT + 5) + b"\n" + file.read_bytes())
    document = audit(tmp_path)
    assert counted(document) == billed(talk)
    assert "longer than the limit of 32 MB" in warnings(document)


def test_a_line_that_never_ends_is_refused_until_it_does(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "LINE_LIMIT", 100_000)
    talk, file = written(tmp_path, "codex")
    *first, last = file.read_bytes().splitlines(keepends=True)
    for end in (b"", b"\n" + last):
        file.write_bytes(b"".join(first) + b"x" * 300_000 + end)
        document = audit(tmp_path)
        assert "longer than the limit" in warnings(document) and document.coverage[0].lines_skipped == 1
    assert counted(document) == billed(talk)


@pytest.mark.parametrize("form", LINE_FORMATS)
def test_lines_are_the_same_wherever_a_chunk_ends(tmp_path, monkeypatch, form):
    written(tmp_path, form)
    whole = comparable(audit(tmp_path))
    for size in (1, 7, 333):
        shutil.rmtree(cache_folder())
        monkeypatch.setattr(lines, "_CHUNK_BYTES", size)
        assert comparable(audit(tmp_path)) == whole


def test_a_log_with_bare_carriage_returns_is_named_with_the_cause(tmp_path):
    _, file = written(tmp_path, "claude-code")
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r"))
    assert f"{file.name}: its lines end in a carriage return alone" in warnings(audit(tmp_path))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_folder_name_that_is_not_utf8(tmp_path):
    talk, file = written(tmp_path / "home", "claude-code")
    file.parent.rename(file.parent.with_name(odd := os.fsdecode(b"caf\xe9")))
    assert counted(audit(tmp_path / "home")) == counted(audit(tmp_path / "home")) == billed(talk)
    result = run("report", "--home", (tmp_path / "home").rename(tmp_path / odd), *DATES, "--save")
    assert result.exit_code == 1 and "not UTF-8" in result.output


def test_a_cut_archive_is_named(tmp_path):
    talk, file = written(tmp_path, "codex")
    other = codex.write(tmp_path, chat("two", "gpt-5.5"))
    file.with_name("rollout-cut.jsonl.zst").write_bytes(zstd.compress(other.read_bytes())[:-20])
    other.unlink()
    document = audit(tmp_path)
    assert document.totals.tokens >= billed(talk)[1]
    assert "rollout-cut.jsonl.zst: the compressed file is cut" in warnings(document)


@pytest.mark.parametrize("form", DATABASE_FORMATS)
def test_a_corrupt_database_is_named_and_other_agents_are_audited(tmp_path, form):
    _, file = written(tmp_path, form)
    file.write_bytes(b"not a database" * 100)
    claude_code.write(tmp_path, talk := chat())
    document = audit(tmp_path)
    assert counted(document) == billed(talk)
    assert f"{file.name}: file is not a database" in warnings(document)


def test_a_locked_database_is_named_and_read_once_it_is_free(tmp_path):
    talk, file = written(tmp_path, "opencode")
    with closing(sqlite3.connect(file)) as agent:
        agent.execute("BEGIN EXCLUSIVE")
        assert "database is locked" in warnings(audit(tmp_path))
    assert counted(audit(tmp_path)) == billed(talk)


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid() == 0, reason="file modes bind neither Windows nor root")
def test_a_read_only_folder_is_read_and_a_forbidden_file_is_named(tmp_path):
    talk, file = written(tmp_path, "openclaw")
    file.parent.chmod(0o555)
    claude_code.write(tmp_path, chat()).chmod(0)
    document = audit(tmp_path)
    file.parent.chmod(0o755)
    assert counted(document) == billed(talk)
    assert "Permission denied" in warnings(document)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such pipes")
def test_loops_pipes_and_empty_files_do_not_stop_an_audit(tmp_path):
    talk, file = written(tmp_path, "claude-code")
    (file.parent / "loop").symlink_to(file.parent)
    (file.parent / "self.jsonl").symlink_to(file.parent / "self.jsonl")
    (file.parent / "empty.jsonl").touch()
    os.mkfifo(file.parent / "pipe.jsonl")
    os.mkfifo(tmp_path / ".claude/settings.json")
    put(tmp_path, ".claude/CLAUDE.md", "See @other.md")
    put(tmp_path, ".claude/other.md", "See @CLAUDE.md")
    document = audit(tmp_path)
    assert counted(document) == billed(talk)
    assert warnings(document).count("not a regular file") == 2


def test_a_broken_config_is_named_with_its_line(tmp_path):
    talk, _ = written(tmp_path, "codex")
    put(tmp_path, ".codex/config.toml", 'model = "a"\nbroken\n')
    document = audit(tmp_path)
    assert counted(document) == billed(talk)
    assert "config.toml: not valid TOML (line 2)" in warnings(document)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [("budget: [", "line"), ("budgte: {}", "budgte"), ("limits: {unused-tools: {x: 1}}", "has no limit `x`")],
)
def test_bad_settings_name_the_cause(tmp_path, settings, cause):
    written(tmp_path, "codex")
    write_settings(settings)
    result = run("report", "--home", tmp_path, *DATES)
    assert (result.exit_code, cause in result.output, "settings.yaml" in result.output) == (1, True, True)


def _mutated(text, chance):
    data = json.loads(text)
    holder, key = None, None
    inner = data
    while isinstance(inner, dict | list) and inner and (holder is None or chance.random() < 0.75):
        holder, key = inner, chance.choice(list(inner) if isinstance(inner, dict) else range(len(inner)))
        inner = holder[key]
    holder[key] = chance.choice(_ODD_VALUES)
    return json.dumps(data)


def _mutate_database(file, chance):
    with closing(sqlite3.connect(file)) as db, db:
        for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            rows = db.execute(f"SELECT rowid, * FROM {table}")
            names = [column[0] for column in rows.description]
            for row in rows.fetchall():
                n = chance.randrange(1, len(row))
                if names[n] not in ("id", "session_id", "seq") and chance.random() < 0.4:
                    is_json = str(row[n]).startswith('{"')
                    value = _mutated(row[n], chance) if is_json else chance.choice([None, -1, "x", b"\xff", 1e300])
                    db.execute(f"UPDATE {table} SET {names[n]} = ? WHERE rowid = ?", (value, row[0]))


@pytest.mark.parametrize("form", WRITERS)
def test_mutated_logs_never_break_an_audit(tmp_path, form):
    for seed in range(25):
        chance, home = random.Random(seed), tmp_path / str(seed)
        _, file = written(home, form)
        if form in DATABASE_FORMATS:
            _mutate_database(file, chance)
        else:
            changed = (_mutated(line, chance) if chance.random() < 0.4 else line for line in file.open())
            file.write_text("\n".join(list(changed)) + "\n")
        document = audit(home)
        assert sum(document.parts.values()) == document.totals.tokens >= 0, seed
        assert min(document.parts.values()) >= 0, seed
        assert all(row.outcome != "error" for row in document.checks), seed
        assert comparable(audit(home)) == comparable(document), seed
