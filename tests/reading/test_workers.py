"""Reading in worker processes changes nothing but the time."""

import multiprocessing
import shutil
import threading

import pytest

from auditui.analysis import arrays, ledger, tokens
from auditui.model.errors import Cancelled
from auditui.run import run_audit
from auditui.scan import scanner
from auditui.settings import cache_folder
from tests.support.audits import (
    assert_same_as_uncached,
    audit,
    bad_week,
    comparable,
    source,
)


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


def test_a_home_that_counts_as_large_gets_the_same_audit_and_one_load_of_the_vocabulary(tmp_path, request, monkeypatch):
    usual = comparable(audit(bad_week(tmp_path)))
    shutil.rmtree(cache_folder())
    request.getfixturevalue("with_workers")
    monkeypatch.setattr(scanner, "_MANY_LOGS", 3)
    monkeypatch.setattr(ledger, "_MANY_REQUESTS", 0)
    monkeypatch.setattr(arrays, "_SLICE_LENGTH", 7)
    assert comparable(audit(tmp_path)) == usual
    assert tokens._encoding.cache_info().currsize == 0


@pytest.mark.parametrize("interruption", [Cancelled, KeyboardInterrupt])
def test_an_interrupted_audit_leaves_no_worker_and_a_sound_cache(tmp_path, with_workers, interruption):
    def interrupt(done, total):
        if multiprocessing.active_children():
            raise interruption

    with pytest.raises(interruption):
        run_audit(source(bad_week(tmp_path)), progress=interrupt)
    assert not multiprocessing.active_children()
    assert_same_as_uncached(tmp_path)


def test_progress_knows_the_size_of_all_agents_logs_from_the_start(tmp_path, with_workers):
    totals = set()
    run_audit(source(bad_week(tmp_path)), progress=lambda done, total: totals.add(total))
    assert min(totals) > 0.9 * max(totals)
