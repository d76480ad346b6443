"""A cached audit equals an uncached one, whatever happened to the logs or the cache in between."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from auditui.demo.formats import claude_code, codex
from auditui.model.errors import AuditError
from auditui.run import run_audit
from auditui.scan import cache, scanner
from auditui.settings import cache_folder
from tests.support.audits import (
    DATES,
    SONNET,
    assert_same_as_uncached,
    at,
    audit,
    bad_week,
    billed,
    chat,
    comparable,
    contents,
    counted,
    source,
    task,
)
from tests.support.formats import LINE_FORMATS, MODELS, WRITERS


@pytest.mark.parametrize("form", LINE_FORMATS)
def test_a_log_that_grows_by_any_number_of_bytes(tmp_path, form):
    WRITERS[form](tmp_path, [talk := chat("one", MODELS[form])])
    file = next(tmp_path.rglob("*.jsonl"))
    whole = file.read_bytes()
    for end in range(0, len(whole), len(whole) // 7):
        file.write_bytes(whole[:end])
        assert_same_as_uncached(tmp_path)
    file.write_bytes(whole)
    assert counted(assert_same_as_uncached(tmp_path)) == billed(talk)


def test_a_log_that_is_truncated_replaced_or_archived(tmp_path):
    file = claude_code.write(tmp_path, chat())
    audit(tmp_path)
    file.write_text("".join(file.read_text().splitlines(keepends=True)[:3]))
    assert counted(assert_same_as_uncached(tmp_path))[0] == 1
    claude_code.write(tmp_path, longer := chat("one", "claude-haiku-4-5", *(task(at(day)) for day in range(5))))
    assert counted(assert_same_as_uncached(tmp_path)) == billed(longer)
    file.rename(file.with_name("archived.jsonl"))
    assert counted(assert_same_as_uncached(tmp_path)) == billed(longer)


def test_a_damaged_or_unwritable_cache_costs_only_time(tmp_path):
    claude_code.write(tmp_path, chat())
    expected = comparable(audit(tmp_path))
    next(cache_folder().glob("scan-*")).write_bytes(b"junk" * 1000)
    assert comparable(audit(tmp_path)) == expected
    shutil.rmtree(cache_folder())
    cache_folder().touch()
    assert comparable(audit(tmp_path)) == expected


def test_two_audits_at_once(tmp_path):
    command = [sys.executable, "-m", "auditui", "report", "--home", bad_week(tmp_path), *DATES]
    both = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    first, second = (process.communicate()[0] for process in both)
    assert first == second != b""
    assert_same_as_uncached(tmp_path)


@pytest.fixture
def parsed(monkeypatch):
    """The paths that were read from the disk, with each log written to the cache as soon as it is read."""
    paths, parse = [], scanner.parse
    monkeypatch.setattr(scanner, "parse", lambda task, sent: paths.append(task.path) or parse(task, sent))
    monkeypatch.setattr(scanner, "_MOST_BATCH_BYTES", 1)
    monkeypatch.setattr(cache, "_BYTES_PER_WRITE", 0)
    return paths


def test_an_interrupted_audit_keeps_what_it_has_read(tmp_path, parsed):
    def interrupt(done, total):
        if len(parsed) == 2:
            raise KeyboardInterrupt

    for name in "abc":
        claude_code.write(tmp_path, chat(name))
    with pytest.raises(KeyboardInterrupt):
        run_audit(source(tmp_path), progress=interrupt)
    audit(tmp_path)
    assert len(parsed) == len(set(parsed)) == 3


def test_a_failed_write_does_not_leave_later_logs_without_their_texts(tmp_path, parsed, monkeypatch):
    for name in "ab":
        codex.write(tmp_path, chat(name, MODELS["codex"]))
    monkeypatch.setattr(cache, "_WAIT_SECONDS", 0)
    cache.Cache(cache_folder())
    with closing(sqlite3.connect(next(cache_folder().glob("scan-*")))) as other_audit:
        other_audit.execute("BEGIN IMMEDIATE")
        run_audit(source(tmp_path), progress=lambda done, total: other_audit.rollback())
    os.unlink(parsed[0])
    audit(tmp_path)
    assert len(parsed) == 2  # the second log came from the cache
    assert_same_as_uncached(tmp_path)


def test_a_cache_that_lost_a_text_is_an_error_and_not_a_wrong_number(tmp_path):
    codex.write(tmp_path, chat("one", MODELS["codex"]))
    audit(tmp_path)
    with closing(sqlite3.connect(next(cache_folder().glob("scan-*")))) as db, db:
        db.execute("DELETE FROM texts")
    with pytest.raises(AuditError, match="cache is locked or damaged"):
        audit(tmp_path)


def test_a_deleted_log_leaves_the_cache(tmp_path):
    claude_code.write(tmp_path, chat("kept"))
    file = claude_code.write(tmp_path, chat("deleted", SONNET, task(at(), "Plan the surprise party")))
    stored = []
    for _ in range(2):
        audit(tmp_path)
        stored.append(b"surprise party" in b"".join(contents(cache_folder()).values()))
        file.unlink(missing_ok=True)
    assert stored == [True, False]
