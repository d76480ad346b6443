"""A cached audit equals an uncached one, whatever happened to the logs or the cache in between."""

import multiprocessing
import shutil
import subprocess
import sys
import threading

import pytest

from auditui.demo.formats import claude_code
from auditui.model.errors import Cancelled
from auditui.run import run_audit
from auditui.scan import scanner
from auditui.settings import cache_folder
from tests.support.audits import DATES, at, audit, bad_week, billed, chat, comparable, counted, source, task
from tests.support.formats import LINE_FORMATS, MODELS, WRITERS


def assert_same_as_uncached(home):
    cached = audit(home)
    shutil.rmtree(cache_folder())
    assert comparable(cached) == comparable(audit(home))
    return cached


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


@pytest.fixture
def with_workers(monkeypatch):
    monkeypatch.setattr(scanner, "PARALLEL_FROM_BYTES", 0)
    monkeypatch.setattr(scanner, "_LEAST_BATCH_BYTES", 100_000)
    monkeypatch.setattr(threading, "active_count", lambda: 2)  # which rules out forking


def test_spawned_workers_give_the_same_audit(tmp_path, request):
    alone = comparable(audit(bad_week(tmp_path)))
    shutil.rmtree(cache_folder())
    request.getfixturevalue("with_workers")
    assert comparable(audit(tmp_path)) == alone


@pytest.mark.parametrize("interruption", [Cancelled, KeyboardInterrupt])
def test_an_interrupted_audit_leaves_no_worker_and_a_sound_cache(tmp_path, with_workers, interruption):
    def interrupt(done, total):
        if multiprocessing.active_children():
            raise interruption

    with pytest.raises(interruption):
        run_audit(source(bad_week(tmp_path)), progress=interrupt)
    assert not multiprocessing.active_children()
    assert_same_as_uncached(tmp_path)


def test_two_audits_at_once(tmp_path):
    command = [sys.executable, "-m", "auditui", "report", "--home", bad_week(tmp_path), *DATES]
    both = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    first, second = (process.communicate()[0] for process in both)
    assert first == second != b""
    assert_same_as_uncached(tmp_path)
